package monitor_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

type newTarget = func(cpu, attrs string) (*isa.Target, error)

func llvm22(t *testing.T) newTarget {
	testenv.Shared(t, "llvm-22")
	return func(id, attrs string) (*isa.Target, error) {
		cpu, _, _ := strings.Cut(id, ":")
		return llvmtest.Target(t, cpu, attrs).ForCode(id)
	}
}

// run launches a workgroup of 128.
func run(t *testing.T, targets newTarget, cpu, source string, checks launch.Checks, args ...launch.Arg) launch.Findings {
	t.Helper()
	k, err := launch.Open([]byte(source), "", cpu, targets, amdgpu.Operations())
	if err == nil {
		config := launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: 128}, Skip: launch.AllChecks &^ checks}
		err = k.Run(t.Context(), config, args...)
	}
	findings, found := errors.AsType[launch.Findings](err)
	if err != nil && !found {
		t.Fatal(err)
	}
	return findings
}

// A path is code with // for the end of a line. v1 is a work-item's word of LDS,
// v2 that of one in another wave, and s[4:5] points to 1,024 bytes.
type path struct{ name, code, want string }

func testPaths(t *testing.T, targets newTarget, cpu, load, descriptor string, paths []path) {
	for _, p := range paths {
		t.Run(p.name, func(t *testing.T) {
			source := fmt.Sprintf(`
				k:
				%s
				v_lshlrev_b32 v1, 2, v0
				v_xor_b32 v2, 256, v1
				%s
				s_endpgm
				.rodata
				.p2align 6
				.amdhsa_kernel k
				.amdhsa_user_sgpr_kernarg_segment_ptr 1
				.amdhsa_group_segment_fixed_size 2048
				.amdhsa_next_free_vgpr 16
				.amdhsa_next_free_sgpr 16
				%s
				.end_amdhsa_kernel`, load, p.code, descriptor)
			var got []string
			for _, f := range run(t, targets, cpu, strings.ReplaceAll(source, "//", "\n"), launch.Wait|launch.Hazard, launch.Buffer(make([]uint32, 256))) {
				got = append(got, fmt.Sprintf("%s -> %s: %s", f.Other.Inst.Mnemonic(), f.At.Inst.Mnemonic(), f.Message))
			}
			if got := strings.Join(got, "\n"); !regexp.MustCompile("^" + p.want + "$").MatchString(got) {
				t.Errorf("got %q, want %q", got, p.want)
			}
		})
	}
}

func TestPathsThatRun(t *testing.T) {
	const barrier = " // s_barrier_signal -1 // s_barrier_wait -1 // "
	const loop = "s_mov_b32 s6, 0 // again: // %s // s_add_co_u32 s6, s6, 1 // s_cmp_lt_u32 s6, %d // s_cbranch_scc1 again"
	testPaths(t, amdgpu.NewTarget, "gfx1310", "s_load_b64 s[4:5], s[0:1], 0 // s_wait_kmcnt 0", "", []path{
		{"read", "global_load_b32 v3, v1, s[4:5] // v_mov_b32 v4, v3", "global_load_b32 -> v_mov_b32: v3 is read .*; put s_wait_loadcnt 0x0 before this"},
		{"awaited", "global_load_b32 v3, v1, s[4:5] // s_wait_loadcnt 0 // v_mov_b32 v4, v3", ""},
		{"not taken", "global_load_b32 v3, v1, s[4:5] // s_cmp_eq_u32 0, 0 // s_cbranch_scc1 over // v_mov_b32 v4, v3 // over:", ""},
		{"one round", fmt.Sprintf(loop, "v_mov_b32 v4, v3 // ds_load_b32 v3, v1", 1), ""},
		{"two rounds", fmt.Sprintf(loop, "v_mov_b32 v4, v3 // ds_load_b32 v3, v1", 2), "ds_load_b32 -> v_mov_b32: .*"},
		{"own store", "ds_store_b32 v1, v0 // ds_load_b32 v3, v1", ""},
		{"store past a barrier", "ds_store_b32 v1, v0" + barrier + "s_wait_dscnt 0 // ds_load_b32 v3, v2",
			"ds_store_b32 -> ds_load_b32: LDS byte 0x\\w+ is read while another wave's store is outstanding; put s_wait_dscnt 0x0 before the barrier"},
		{"other bytes", "ds_store_b32 v1, v0 // ds_store_b32 v1, v0 offset:512 // s_wait_dscnt 1" + barrier + "ds_load_b32 v3, v2", ""},
		{"two barriers", "ds_store_b32 v1, v0" + barrier + "s_wait_dscnt 0" + barrier + "ds_load_b32 v3, v2", ""},
		{"no lane", fmt.Sprintf(loop, "s_wait_dscnt 0 // ds_store_b32 v1, v0 // s_mov_b32 exec_lo, 0", 2) + " // s_mov_b32 exec_lo, -1" + barrier + "ds_load_b32 v3, v2", ""},
		{"the last of many", fmt.Sprintf(loop, "ds_store_b32 v1, v0 // v_add_nc_u32 v1, 0x200, v1 // v_and_b32 v1, 0x7ff, v1", 101) + " // s_wait_dscnt 1" + barrier + "ds_load_b32 v3, v2", "ds_store_b32 -> ds_load_b32: .*"},
		{"all but the last of many", fmt.Sprintf(loop, "ds_store_b32 v1, v0 // v_add_nc_u32 v1, 0x200, v1 // v_and_b32 v1, 0x7ff, v1", 100) + " // s_wait_dscnt 3" + barrier + "ds_load_b32 v3, v2", ""},
	})
}

func TestAddressesDecide(t *testing.T) {
	const copyTo = "v_readfirstlane_b32 s8, v1 // s_nop 4 // s_add_u32 m0, s8, %d // s_nop 0 // global_load_lds_dword v1, s[4:5] // "
	first, second := fmt.Sprintf(copyTo, 0), fmt.Sprintf(copyTo, 512)
	const flatLoad = "v_mov_b32 v4, %s // v_mov_b32 v5, %s // flat_load_dword v3, v[4:5] // s_waitcnt vmcnt(0) // v_mov_b32 v6, v3"
	testPaths(t, llvm22(t), "gfx950", "s_load_dwordx2 s[4:5], s[0:1], 0 // s_waitcnt lgkmcnt(0)", ".amdhsa_accum_offset 16", []path{
		{"own copy", first + "ds_read_b32 v3, v1", `global_load_lds_dword -> ds_read_b32: LDS byte 0x0 is read while its load is outstanding; put s_waitcnt vmcnt\(0\) before this`},
		{"older copy", first + second + "ds_read_b32 v3, v1", `.* put s_waitcnt vmcnt\(1\) before this`},
		{"overwritten", first + "ds_write_b32 v1, v0", ".* is overwritten while its load .*"},
		{"two buffers", first + second + "s_waitcnt vmcnt(1) // s_barrier // ds_read_b32 v3, v2", ""},
		{"the wrong buffer", first + second + "s_waitcnt vmcnt(1) // s_barrier // ds_read_b32 v3, v2 offset:512", `.* another wave's load .* vmcnt\(0\) before the barrier`},
		{"flat to memory", fmt.Sprintf(flatLoad, "s4", "s5"), ""},
		{"flat to LDS", "s_mov_b64 s[6:7], src_shared_base // " + fmt.Sprintf(flatLoad, "v1", "s7"), `flat_load_dword -> v_mov_b32: .* lgkmcnt\(0\) .*`},
		{"wait states", "v_mov_b32 v3, 0 // v_mov_b32_dpp v4, v3 row_shr:1", "v_mov_b32 -> v_mov_b32: .* after 0 of 2 wait states; put s_nop 1 before this"},
	})
}

var (
	spacer  = regexp.MustCompile(`^\s*(s_wait|s_nop|v_nop)`)
	barrier = regexp.MustCompile(`^\s*s_barrier(_signal|_wait)?\b`)
)

// Each wait, no-op and barrier of a compiled kernel is deleted in turn.
func TestMutantsAreFound(t *testing.T) {
	found, all := 0, 0
	for _, cpu := range []string{"gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"} {
		lines := strings.Split(string(llvmtest.Read(t, llvmtest.Compile(t, cpu, "testdata/exchange.c", "-O2", "-S"))), "\n")
		runs := func(lines []string) launch.Findings {
			data := make([]uint32, 260)
			for i := range data {
				data[i] = uint32(i * i)
			}
			source := strings.Join(lines, "\n")
			return append(run(t, llvm22(t), cpu, source, launch.AllChecks, launch.Buffer(data), launch.Value[uint32](3)),
				run(t, llvm22(t), cpu, source, launch.AllChecks, launch.Buffer(data), launch.Value[uint32](0))...)
		}
		if findings := runs(lines); findings != nil {
			t.Fatalf("%s: %v", cpu, findings)
		}
		atEntry := false // where a function waits by convention
		for i, line := range lines {
			atEntry = strings.HasPrefix(line, "fetch:") || atEntry && (spacer.MatchString(line) || strings.HasPrefix(line, ";"))
			mutant := slices.Delete(slices.Clone(lines), i, i+1)
			switch {
			case strings.Contains(line, "s_barrier_signal"): // which goes with its wait
				wait := i + slices.IndexFunc(mutant[i:], barrier.MatchString)
				mutant = slices.Delete(mutant, wait, wait+1)
			case atEntry, strings.Contains(line, "s_barrier_wait"), !spacer.MatchString(line) && !barrier.MatchString(line):
				continue
			}
			switch isFound := runs(mutant) != nil; {
			case isFound:
				found, all = found+1, all+1
			case barrier.MatchString(line):
				t.Errorf("%s: no race without the barrier on line %d", cpu, i+1)
			default:
				all++
				t.Logf("%s: nothing is found without line %d: %q", cpu, i+1, lines[i-2:i+3])
			}
		}
	}
	if t.Logf("%d of %d mutants are found", found, all); 100*found < 95*all {
		t.Error("that is under 95%")
	}
}
