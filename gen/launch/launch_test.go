package launch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func linear(groups, block int) launch.Config {
	return launch.Config{Grid: launch.Size{X: groups}, Block: launch.Size{X: block}, Workers: 4, Steps: 1 << 24}
}

func run(t testing.TB, k *launch.Kernel, config launch.Config, args ...launch.Arg) {
	t.Helper()
	if err := k.Run(t.Context(), config, args...); err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%.2000s", diff)
	}
}

// fails checks that an error has some texts, in order.
func fails(t *testing.T, err error, texts ...string) {
	t.Helper()
	rest := fmt.Sprint(err)
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found || err == nil {
			t.Errorf("got %v\nwant an error with %q", err, texts)
			return
		}
	}
}

// sourceOf returns a kernel without metadata. Its arguments are at s[0:1], and its lines are separated by " / ".
func sourceOf(code string, settings ...string) string {
	source := "k: " + strings.ReplaceAll(code, " / ", "\n") + "\ns_endpgm\n.rodata\n.amdhsa_kernel k\n"
	for _, setting := range append(settings, "user_sgpr_kernarg_segment_ptr 1", "next_free_vgpr 8", "next_free_sgpr 32") {
		if setting != "" {
			source += ".amdhsa_" + setting + "\n"
		}
	}
	return source + ".end_amdhsa_kernel"
}

func assemble(t testing.TB, code string, settings ...string) *launch.Kernel {
	t.Helper()
	k, err := launch.Open([]byte(sourceOf(code, settings...)), "", "gfx1310", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// atStart returns a config that calls a function with each wave, before its first instruction.
func atStart(config launch.Config, f func(w *engine.Wave)) launch.Config {
	config.Workers = 1
	config.Observe = func([3]int) engine.Observer {
		return engine.Observer{Before: func(w *engine.Wave, _ uint64, _ isa.Inst) {
			if w.Executed() == 0 {
				f(w)
			}
		}}
	}
	return config
}

func TestRegistersAtTheStart(t *testing.T) {
	k := assemble(t, "", "system_sgpr_workgroup_id_y 1", "system_vgpr_workitem_id 1", "float_round_mode_32 3", "fp16_overflow 1")
	var got []string
	run(t, k, atStart(launch.Config{Grid: launch.Size{X: 2, Y: 1, Z: 2}, Block: launch.Size{X: 7, Y: 5}}, func(w *engine.Wave) {
		ttmp := func(i int) uint64 {
			n, _ := w.Read(isa.Reg(isa.TTMP, i, 1), 0)
			return n
		}
		got = append(got, fmt.Sprintf("x %x, zy %x, wave %x, exec %x, v0 %x, mode %x", ttmp(9), ttmp(7), ttmp(8)>>25&31, w.Exec(), w.VGPRs()[0][2], w.Mode()))
	}))
	var want []string
	for _, group := range []string{"x 0, zy 0", "x 1, zy 0", "x 0, zy 10000", "x 1, zy 10000"} {
		want = append(want, group+", wave 0, exec ffffffff, v0 2, mode 8000c3", group+", wave 1, exec 7, v0 1006, mode 8000c3")
	}
	equal(t, got, want)
}

func TestArgumentsArePackedWithoutMetadata(t *testing.T) {
	k := assemble(t, "", "user_sgpr_kernarg_preload_length 6", "group_segment_fixed_size 20")
	var got []uint32
	config := atStart(linear(1, 1), func(w *engine.Wave) { got = append(got, w.SGPRs()[2:8]...) })
	run(t, k, config, launch.Value[int8](-1), launch.Value[uint16](2), launch.Value[uint8](3), launch.Value[int64](-4), launch.Value[float32](1), launch.Local(8))
	equal(t, got, []uint32{0x000200ff, 3, 0xfffffffc, 0xffffffff, 0x3f800000, 32})
}

func TestScratchSize(t *testing.T) {
	var got []uint32
	for _, c := range []struct{ dynamic, stack int }{{0, 0}, {0, 100}, {1, 0}, {1, 100}} {
		config := atStart(linear(1, 1), func(w *engine.Wave) { got = append(got, w.SGPRs()[2]) })
		config.Stack = c.stack
		run(t, assemble(t, "", "user_sgpr_private_segment_size 1", "private_segment_fixed_size 7", fmt.Sprint("uses_dynamic_stack ", c.dynamic)), config)
	}
	equal(t, got, []uint32{8, 108, 16392, 108})
}

const storeEach = "s_load_b64 s[2:3], s[0:1], 0 / s_wait_kmcnt 0 / v_mov_b32 v1, ttmp9 / v_lshlrev_b32 v1, 5, v1 / v_add_nc_u32 v0, v1, v0 / v_lshlrev_b32 v1, 2, v0 / global_store_b32 v1, v0, s[2:3]"

func TestTheEarliestFaultIsReported(t *testing.T) {
	k := assemble(t, storeEach)
	for range 20 {
		err := k.Run(t.Context(), linear(1000, 32), launch.Buffer(make([]byte, 4*(500*32+9)-1)).Named("out"))
		fault, ok := errors.AsType[*launch.Fault](err)
		if !ok || !errors.Is(err, engine.ErrAccess) || fault.Workgroup != [3]int{500} || fault.Lane != 8 ||
			fault.Location.Symbol != "k" || fault.Location.Line != 7 || !strings.Contains(err.Error(), "argument 1 (out)") {
			t.Fatalf("got %v, want lane 8 of workgroup 500", err)
		}
	}
}

func TestMemoryDoesNotGrowWithTheGrid(t *testing.T) {
	k, out := assemble(t, storeEach), make([]uint32, 1000*32)
	allocations := func(groups int) float64 {
		config := linear(groups, 32)
		config.Workers, config.Skip = 1, launch.AllChecks
		return testing.AllocsPerRun(3, func() { run(t, k, config, launch.Buffer(out)) })
	}
	if few, many := allocations(10), allocations(1000); many > few+2 || out[31999] != 31999 {
		t.Errorf("10 workgroups allocate %v times, and 1000 %v times; the last stored %d", few, many, out[31999])
	}
}

func TestAnEndlessKernelStops(t *testing.T) {
	k, config := assemble(t, "s_branch k"), linear(1<<20, 64)
	config.Steps = 10000
	if err := k.Run(t.Context(), config); !errors.Is(err, engine.ErrSteps) {
		t.Errorf("with a limit of steps, got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config.Steps, config.Progress = launch.NoLimit, func(ended, total int) {
		if cancel(); ended != 0 || total != 1<<20 {
			t.Errorf("%d of %d workgroups have ended", ended, total)
		}
	}
	if err := k.Run(ctx, config); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled, got %v", err)
	}
}

func TestStepsHaveADefault(t *testing.T) {
	config := launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: 1}, Skip: launch.AllChecks}
	fails(t, assemble(t, strings.Repeat("s_nop 0 / ", 100)+"s_branch k").Run(t.Context(), config), "may execute 100000000 instructions")
}

func TestTheEarliestSpinnerIsBlamed(t *testing.T) {
	k, config := assemble(t, "s_branch k"), linear(100, 1)
	config.Steps, config.Skip = 100000, launch.AllChecks
	for range 20 {
		fails(t, k.Run(t.Context(), config), "too many steps", "workgroup 0,0,0")
	}
	// The first spins, and the second runs off the end of the code.
	config.Workers = 1
	err := assemble(t, "s_cmp_lt_u32 ttmp9, 1 / s_cbranch_scc1 k / s_branch 9").Run(t.Context(), config)
	fails(t, err, "too many steps", "may be waiting for workgroup 1,0,0", "no instruction", "workgroup 0,0,0")
}

func TestAbsurdSizesAreRefused(t *testing.T) {
	one := launch.Size{X: 1}
	for _, c := range []struct {
		want, setting string
		config        launch.Config
	}{
		{"a grid of 0,1,1", "", launch.Config{Block: one}},
		{"a grid of 65535,65535,65535", "", launch.Config{Grid: launch.Size{X: 65535, Y: 65535, Z: 65535}, Block: one}},
		{"a grid of 4194304,1,1", "", launch.Config{Grid: launch.Size{X: 1 << 22}, Block: launch.Size{X: 1024}}},
		{"in Y and Z is 65535", "", launch.Config{Grid: launch.Size{X: 1, Y: 65536}, Block: one}},
		{"a block of 33,32,1", "", launch.Config{Grid: one, Block: launch.Size{X: 33, Y: 32}}},
		{"a global size of 65536,65536,1", "", launch.Config{Global: launch.Size{X: 1 << 16, Y: 1 << 16}, Block: one}},
		{"not both", "", launch.Config{Global: one, Grid: one, Block: one}},
		{"-1 bytes of LDS", "", launch.Config{Grid: one, Block: one, LDS: -1}},
		{"1 bytes of LDS", "group_segment_fixed_size 65536", launch.Config{Grid: one, Block: one, LDS: 1}},
		{"4294967295 bytes of scratch", "private_segment_fixed_size 0xffffffff", launch.Config{Grid: one, Block: one}},
		{"take 4294967295 bytes", "kernarg_size 0xffffffff", launch.Config{Grid: one, Block: one}},
	} {
		if err := assemble(t, "", c.setting).Run(t.Context(), c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

// BenchmarkWorkgroup measures what it costs to start and end a workgroup of 256 work-items.
func BenchmarkWorkgroup(b *testing.B) {
	const groups = 10000
	k, config := assemble(b, ""), linear(groups, 256)
	config.Workers, config.Skip = 1, launch.AllChecks
	for b.Loop() {
		run(b, k, config)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*groups), "ns/workgroup")
}
