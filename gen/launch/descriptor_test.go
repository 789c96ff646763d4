package launch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

func assembleFor(t *testing.T, cpu, code string, settings ...string) *launch.Kernel {
	t.Helper()
	k, err := launch.Open([]byte(sourceOf(code, settings...)), "", cpu, amdgpu.NewTarget, amdgpu.Operations())
	must(t, err)
	return k
}

// The values are from the table of a compute wave's SGPRs in each manual.
func TestWorkgroupInfo(t *testing.T) {
	const first = 1 << 31
	for cpu, want := range map[string][]uint32{
		"gfx900": {first | 2, 2}, "gfx942": {first | 2, 1<<20 | 2}, "gfx1010": {first | 2, 2},
		"gfx1030": {first | 2, 1<<20 | 2}, "gfx1100": {first | 2, 1<<20 | 2}, "gfx1200": {2, 2},
	} {
		settings, register, lanes := []string{"system_sgpr_workgroup_info 1"}, 3, 32
		switch cpu {
		case "gfx942":
			settings, lanes = append(settings, "accum_offset 8"), 64
		case "gfx900":
			lanes = 64
		case "gfx1200":
			register = 2 // the workgroup's ID takes no SGPR
		}
		var got []uint32
		run(t, assembleFor(t, cpu, "", settings...), atStart(linear(1, 2*lanes), func(w *engine.Wave) { got = append(got, w.SGPRs()[register]) }))
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("on %s, got %#x, want %#x", cpu, got, want)
		}
	}
}

func TestTrapTemporariesOfCDNA3(t *testing.T) {
	var got []string
	config := launch.Config{Grid: launch.Size{X: 2, Y: 1, Z: 2}, Block: launch.Size{X: 128}}
	run(t, assembleFor(t, "gfx942", "", "accum_offset 8", "user_sgpr_dispatch_ptr 1"), atStart(config, func(w *engine.Wave) {
		read := func(file isa.File, index, dwords int) uint64 {
			n, _ := w.Read(isa.Reg(file, index, dwords), 0)
			return n
		}
		if read(isa.TTMP, 6, 2) != read(isa.SGPR, 0, 2) {
			t.Error("ttmp[6:7] is not the address of the dispatch packet")
		}
		got = append(got, fmt.Sprint(read(isa.TTMP, 8, 1), read(isa.TTMP, 9, 1), read(isa.TTMP, 10, 1), read(isa.TTMP, 11, 1)))
	}))
	equal(t, got, []string{"0 0 0 0", "0 0 0 1", "1 0 0 0", "1 0 0 1", "0 0 1 0", "0 0 1 1", "1 0 1 0", "1 0 1 1"})
}

func TestRegistersBeyondTheDescriptor(t *testing.T) {
	for _, c := range []struct {
		cpu, code, setting string
		faults             bool
	}{
		{"gfx900", "s_mov_b32 s31, 1", "", false},
		{"gfx900", "s_mov_b32 s90, 1", "", true},
		{"gfx803", "s_mov_b32 s40, 1", "", true},
		{"gfx1030", "s_mov_b32 s90, 1", "", false},
		{"gfx90a", "v_mov_b32 v3, 1", "accum_offset 4", false},
		{"gfx90a", "v_mov_b32 v4, 1", "accum_offset 4", true}, // it is a0
	} {
		err := assembleFor(t, c.cpu, c.code, c.setting).Run(t.Context(), linear(1, 1))
		if errors.Is(err, engine.ErrRegister) != c.faults || err != nil && !c.faults {
			t.Errorf("on %s, %s gives %v", c.cpu, c.code, err)
		}
	}
}

func TestWhatAKernelNeeds(t *testing.T) {
	_, err := launch.Open([]byte(sourceOf("", "exception_fp_ieee_div_zero 1")), "", "gfx1310", amdgpu.NewTarget, amdgpu.Operations())
	fails(t, err, "traps on arithmetic exceptions")
	_, err = withMetadata("", ".cluster_dims: [2, 1, 1]")
	fails(t, err, "needs clusters of 2,1,1")
	_, err = launch.Open([]byte(sourceOf("")+"\n.section .init_array,\"aw\"\n.quad k"), "", "gfx1310", amdgpu.NewTarget, amdgpu.Operations())
	fails(t, err, "functions in .init_array, but no kernel")

	k, err := withMetadata("", ".max_num_workgroups_x: 4, .uniform_work_group_size: 1")
	must(t, err)
	run(t, k, launch.Config{Global: launch.Size{X: 8}, Block: launch.Size{X: 2}})
	fails(t, k.Run(t.Context(), linear(5, 1)), "at most 4 workgroups in X")
	fails(t, k.Run(t.Context(), launch.Config{Global: launch.Size{X: 7}, Block: launch.Size{X: 2}}), "compiled for whole workgroups")
}

// With ECC on, a load of 16 bits clears the other half of its register (CDNA3, "D16 Instructions").
func TestTheTargetIDDecidesWhatALoadKeeps(t *testing.T) {
	const code = "s_load_dwordx2 s[0:1], s[0:1], 0 / v_mov_b32 v1, 0x12345678 / s_waitcnt lgkmcnt(0) / " +
		"global_load_short_d16 v1, v0, s[0:1] / s_waitcnt vmcnt(0) / global_store_dword v0, v1, s[0:1]"
	newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
	for _, c := range []struct {
		id, mcpu string
		want     uint32 // 0 for an error
	}{
		{"gfx906:sramecc+", "", 7}, {"gfx906:sramecc+", "gfx906", 7}, {"gfx906:sramecc-", "", 0x12340007}, {"gfx906", "gfx906:sramecc+", 7},
		{"gfx908", "", 7}, {"gfx908:sramecc-", "gfx908", 0x12340007}, {"gfx9-generic", "gfx906", 0x12340007},
		{"gfx906:sramecc+", "gfx906:sramecc-", 0}, {"gfx906", "gfx908", 0},
	} {
		source := []byte(fmt.Sprintf(".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n%s", c.id, sourceOf(code)))
		cpu, setting, _ := strings.Cut(c.id, ":sramecc")
		var flags []string
		if setting != "" {
			flags = []string{"-mattr=" + setting + "sramecc"}
		}
		for form, file := range map[string][]byte{"assembly": source, "an object": llvmtest.Read(t, llvmtest.Assemble(t, cpu, llvmtest.Write(t, "k.s", source), flags...))} {
			word := []uint32{0}
			k, err := launch.Open(file, "", c.mcpu, newTarget, amdgpu.Operations())
			if err == nil {
				word[0] = 7
				err = k.Run(t.Context(), linear(1, 1), launch.Buffer(word))
			}
			if word[0] != c.want || (err != nil) != (c.want == 0) {
				t.Errorf("%s for %s on %q gives %#x and %v, want %#x", form, c.id, c.mcpu, word[0], err, c.want)
			}
		}
	}
}

func TestNoFaultIsForgiven(t *testing.T) {
	source := llvmtest.Write(t, "null.cl", []byte("kernel void k(global int *out, constant int *p) { *out = p[0xc4 / 4]; }"))
	k := openCompiled(t, llvmtest.Read(t, llvmtest.Compile(t, "gfx803", source, "-O2")), "")
	fails(t, k.Run(t.Context(), linear(1, 1), launch.Buffer([]int32{0}), launch.Pointer(0)), "at 0xc4", "null pointer")

	k = openCompiled(t, llvmtest.Read(t, llvmtest.Compile(t, "gfx803", "testdata/kernels.c", "-O2")), "generic_pointers")
	fails(t, k.Run(t.Context(), linear(1, 1), launch.Buffer([]uint32{0}), launch.Value[uint32](1)), "invalid memory access", "-mcode-object-version=4")
}
