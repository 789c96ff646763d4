package engine_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

const codeAddress = 0x4000

// prepare assembles instructions that "; " separates.
func prepare(tb testing.TB, target *isa.Target, text string, opts engine.Options) *engine.Program {
	tb.Helper()
	var code []byte
	for _, inst := range lanetest.Parse(tb, target, strings.ReplaceAll(text, "; ", "\n")) {
		code, _ = target.Encode(code, inst)
	}
	opts.Address = codeAddress
	program, err := engine.Prepare(target, amdgpu.Operations(), code, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return program
}

func gfx13(tb testing.TB, text string) *engine.Program {
	tb.Helper()
	return prepare(tb, lanetest.Target(tb, "gfx1310"), text, engine.Options{VGPRs: 8})
}

// newWorkgroup returns waves with each lane's number in the workgroup in v0, and an address in s[0:1].
func newWorkgroup(tb testing.TB, p *engine.Program, memory engine.Memory, waves int, address uint64) *engine.Workgroup {
	tb.Helper()
	g, err := p.NewWorkgroup(memory, waves, 1024)
	if err != nil {
		tb.Fatal(err)
	}
	start(g, address)
	return g
}

func start(g *engine.Workgroup, address uint64) {
	g.Reset()
	for i := range g.Waves() {
		w := g.Wave(i)
		for lane := range w.Lanes() {
			w.VGPRs()[0][lane] = uint32(i*w.Lanes() + lane)
		}
		w.SGPRs()[0], w.SGPRs()[1] = uint32(address), uint32(address>>32)
	}
}

func mustRun(tb testing.TB, g *engine.Workgroup) {
	tb.Helper()
	if err := g.Run(tb.Context(), 1_000_000); err != nil {
		tb.Fatal(err)
	}
}

const barrier = "s_barrier_signal -1; s_barrier_wait -1; "

// Each lane passes its number through LDS to the same lane of the other wave, which adds it up s2 times.
const exchange = "v_lshlrev_b32 v1, 2, v0; ds_store_b32 v1, v0; " + barrier +
	"v_xor_b32 v2, 128, v1; ds_load_b32 v2, v2; s_mov_b32 s2, 5; " +
	"v_add_nc_u32 v3, v3, v2; s_add_co_u32 s2, s2, -1; s_cmp_lg_u32 s2, 0; s_cbranch_scc1 -4; " +
	"global_store_b32 v1, v3, s[0:1]; s_endpgm"

// Running, watching and stepping take different paths through the machine, and so do the kinds of memory.
func TestEveryWayToRunAgrees(t *testing.T) {
	program := gfx13(t, exchange)
	step := func(tb testing.TB, g *engine.Workgroup) {
		for i := 0; !g.Wave(0).Ended() || !g.Wave(1).Ended(); i++ {
			if w := g.Wave(i % 2); !w.Ended() && !w.Waiting() {
				if err := w.Step(); err != nil {
					tb.Fatal(err)
				}
			}
		}
	}
	watch := func(tb testing.TB, g *engine.Workgroup) {
		g.Observe(engine.Observer{After: func(*engine.Wave, uint64, isa.Inst) {}, Access: func(*engine.Wave, engine.Access) {}})
		mustRun(tb, g)
	}
	for name, run := range map[string]func(testing.TB, *engine.Workgroup){"run": mustRun, "step": step, "watch": watch} {
		buffers := new(engine.Buffers)
		address := buffers.Map("out", make([]byte, 256))
		for _, memory := range []engine.Memory{buffers, new(engine.Sparse)} {
			g := newWorkgroup(t, program, memory, 2, address)
			run(t, g)
			out := make([]byte, 256)
			if err := memory.Load(address, out); err != nil {
				t.Fatal(err)
			}
			for lane := range 64 {
				if got, want := binary.LittleEndian.Uint32(out[4*lane:]), uint32(5*(lane^32)); got != want {
					t.Fatalf("%s on %T: lane %d stored %d, want %d", name, memory, lane, got, want)
				}
			}
			if got, want := g.Wave(1).Executed(), uint64(7+5*4+2); got != want {
				t.Errorf("%s on %T: the wave executed %d instructions, want %d", name, memory, got, want)
			}
		}
	}
}

func TestObserver(t *testing.T) {
	memory := new(engine.Buffers)
	address := memory.Map("data", []byte{1, 2, 3, 4, 0, 0, 0, 0})
	g := newWorkgroup(t, gfx13(t, "s_load_b32 s2, s[0:1], 0; v_mov_b32 v1, s2; global_store_b32 v2, v1, s[0:1] offset:4; s_endpgm"), memory, 1, address)
	g.Wave(0).SetExec(1 << 3)
	var log []string
	g.Observe(engine.Observer{
		Before: func(_ *engine.Wave, pc uint64, inst isa.Inst) {
			log = append(log, fmt.Sprintf("%d %s", pc-codeAddress, inst.Op()))
		},
		After: func(w *engine.Wave, _ uint64, inst isa.Inst) {
			if dst, ok := inst.Operand(isa.Dst); ok {
				v, err := w.Read(dst, 3)
				log = append(log, fmt.Sprintf("%s=%#x", dst, v))
				if err := errors.Join(err, w.Write(dst, 3, v+1)); err != nil {
					t.Error(err)
				}
			}
		},
		Access: func(_ *engine.Wave, a engine.Access) {
			log = append(log, fmt.Sprintf("%s %d %d %d %t %t", a.Space, a.Address-address, a.Data, a.Lane, a.Loads, a.Stores))
		},
	})
	mustRun(t, g)
	want := []string{
		"0 s_load_dword", "global 0 [1 2 3 4] -1 true false", "s2=0x4030201", "8 v_mov_b32", "v1=0x4030202",
		"12 global_store_dword", "global 4 [3 2 3 4] 3 false true", "24 s_endpgm",
	}
	if diff := cmp.Diff(want, log); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		text, message string
		kind          error
		offset        uint64
		lane          int
	}{
		{"v_lshlrev_b32 v1, 2, v0; global_load_b32 v1, v1, s[0:1] offset:1", "offset 125 of data, which has 128 bytes", engine.ErrAccess, 4, 31},
		{"global_store_b32 v1, v0, s[0:1] offset:-1", "offset -1 of data", engine.ErrAccess, 0, 0},
		{"s_load_b32 s2, s[0:1], 128", "offset 128 of data", engine.ErrAccess, 0, engine.NoLane},
		{"ds_load_b32 v1, v0 offset:1000", "offset 1021 of lds, which has 1024", engine.ErrAccess, 0, 21},
		{"global_atomic_add_u32 v1, v0, v0, s[0:1] th:TH_ATOMIC_RETURN", "not aligned", engine.ErrAccess, 0, 1},
		{"s_nop 0; v_mov_b32 v8, 0", "v8 is beyond the wave's 8 VGPRs", engine.ErrRegister, 4, engine.NoLane},
		{"s_nop 0; s_branch -2", "steps", engine.ErrSteps, 4, engine.NoLane},
		{"s_nop 0; s_barrier_wait -1; s_endpgm", "0 of 1 signals", engine.ErrDeadlock, 4, engine.NoLane},
		{"s_nop 0", "no instruction", engine.ErrOutsideCode, 4, engine.NoLane},
	} {
		memory := new(engine.Buffers)
		memory.Map("before", make([]byte, 8))
		err := newWorkgroup(t, gfx13(t, c.text), memory, 1, memory.Map("data", make([]byte, 128))).Run(t.Context(), 10_000)
		fault, ok := errors.AsType[*engine.Fault](err)
		if !ok || !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) || fault.PC != codeAddress+c.offset || fault.Lane != c.lane {
			t.Errorf("%s: got %v, want %q at offset %d in lane %d", c.text, err, c.message, c.offset, c.lane)
		}
	}
}

// Compilers widen scalar loads past the end of their data.
func TestScalarLoadMayEndOutsideItsBuffer(t *testing.T) {
	memory := new(engine.Buffers)
	g := newWorkgroup(t, gfx13(t, "s_mov_b32 s3, -1; s_load_b64 s[2:3], s[0:1], 0; s_endpgm"), memory, 1, memory.Map("data", []byte{1, 2, 3}))
	if mustRun(t, g); [2]uint32(g.Wave(0).SGPRs()[2:]) != [2]uint32{0x030201, 0} {
		t.Errorf("s[2:3] is %#x", g.Wave(0).SGPRs()[2:4])
	}
}

func TestUnreachedBytesNeedNotDecode(t *testing.T) {
	target := lanetest.Target(t, "gfx1310")
	code, _ := target.Encode(nil, lanetest.Parse(t, target, "s_cbranch_scc0 1")[0])
	code, _ = target.Encode(append(code, 0xff, 0xff, 0xff, 0xff), lanetest.Parse(t, target, "s_endpgm")[0])
	program, err := engine.Prepare(target, amdgpu.Operations(), code, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	g := newWorkgroup(t, program, new(engine.Sparse), 1, 0)
	mustRun(t, g)
	g.Reset()
	if err := errors.Join(g.Wave(0).Write(isa.Reg(isa.Special, isa.SCC, 1), 0, 1), g.Run(t.Context(), 0)); !errors.Is(err, isa.ErrUnknown) {
		t.Errorf("reaching them gives %v", err)
	}
}

func TestSpinningWaveLetsAnotherReleaseIt(t *testing.T) {
	const text = "v_readfirstlane_b32 s2, v0; s_cmp_lg_u32 s2, 0; s_cbranch_scc0 3; ds_store_b32 v1, v0; s_endpgm; " +
		"ds_load_b32 v2, v1; v_readfirstlane_b32 s2, v2; s_cmp_lg_u32 s2, 0; s_cbranch_scc0 -5; s_endpgm"
	g := newWorkgroup(t, gfx13(t, text), new(engine.Sparse), 2, 0)
	if mustRun(t, g); g.Wave(0).SGPRs()[2] != 63 {
		t.Errorf("the first wave read %d, want the last lane's 63", g.Wave(0).SGPRs()[2])
	}
}

func TestCancellingStopsAnEndlessLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := newWorkgroup(t, gfx13(t, "s_branch -1"), new(engine.Sparse), 1, 0).Run(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWorkgroupsShareAProgramAndAtomicsAreReal(t *testing.T) {
	const workers, runs = 4, 100
	program := gfx13(t, "global_atomic_add_u32 v2, v1, v0, s[0:1] th:TH_ATOMIC_RETURN; s_endpgm")
	for _, data := range [][]byte{make([]byte, 8)[:4], make([]byte, 8)[1:5]} {
		memory := new(engine.Buffers)
		address := memory.Map("sum", data)
		var running sync.WaitGroup
		for range workers {
			g := newWorkgroup(t, program, memory, 2, address)
			running.Go(func() {
				for range runs {
					start(g, address)
					if err := g.Run(t.Context(), 0); err != nil {
						t.Error(err)
					}
				}
			})
		}
		running.Wait()
		if got, want := binary.LittleEndian.Uint32(data), uint32(workers*runs*63*64/2); got != want {
			t.Errorf("the sum is %d, want %d", got, want)
		}
	}
}

func TestExecutingAllocatesNothing(t *testing.T) {
	memory := new(engine.Buffers)
	address := memory.Map("out", make([]byte, 256))
	text := "global_atomic_add_u32 v2, v1, v0, s[0:1] th:TH_ATOMIC_RETURN; v_exclusive_scan_sum_u32 v4, v0, -1; " + exchange
	g, ctx := newWorkgroup(t, gfx13(t, text), memory, 2, address), t.Context()
	allocations := testing.AllocsPerRun(10, func() {
		if start(g, address); g.Run(ctx, 0) != nil {
			t.Error("it faulted")
		}
	})
	if allocations != 0 {
		t.Errorf("a run allocates %v times", allocations)
	}
}

func TestAWaveCostsItsRegistersAndLittleElse(t *testing.T) {
	program := gfx13(t, "s_endpgm")
	allocated := func(waves int) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		newWorkgroup(t, program, new(engine.Sparse), waves, 0)
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	const vectorRegisters = 8 * 64 * 4
	if extra := (allocated(64)-allocated(1))/63 - vectorRegisters; extra > 4096 {
		t.Errorf("a wave costs %d bytes beyond its vector registers", extra)
	}
}

func TestBadArguments(t *testing.T) {
	target, program := lanetest.Target(t, "gfx1310"), gfx13(t, "s_endpgm")
	w := newWorkgroup(t, program, new(engine.Sparse), 1, 0).Wave(0)
	for name, err := range map[string]error{
		"no target":      second(engine.Prepare(nil, nil, make([]byte, 4), engine.Options{})),
		"no code":        second(engine.Prepare(target, nil, nil, engine.Options{})),
		"too many VGPRs": second(engine.Prepare(target, nil, make([]byte, 4), engine.Options{VGPRs: 1 << 20})),
		"no memory":      second(program.NewWorkgroup(nil, 1, 0)),
		"no waves":       second(program.NewWorkgroup(new(engine.Sparse), 0, 0)),
		"too much LDS":   second(program.NewWorkgroup(new(engine.Sparse), 1, 1<<30)),
		"no such VGPR":   second(w.Read(isa.Reg(isa.VGPR, 7, 2), 0)),
		"no such lane":   w.Write(isa.Reg(isa.VGPR, 0, 1), 32, 0),
		"a constant":     w.Write(isa.Const(1), 0, 0),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func second[T any](_ T, err error) error { return err }

// Each program starts with the lane's number in v0, and leaves its answer in s4.
func TestStateBeyondThePlainRegisters(t *testing.T) {
	const lane3 = "; v_readlane_b32 s4, v1, 3"
	for _, c := range []struct {
		name, target, text string
		want               uint32
	}{
		{"AGPRs", "gfx942", "v_accvgpr_write_b32 a200, v0; v_accvgpr_read_b32 v1, a200" + lane3, 3},
		{"trap registers", "gfx1100", "s_mov_b32 ttmp15, 9; s_mov_b32 s4, ttmp15", 9},
		{"call and return", "gfx900", "s_call_b64 s[30:31], 2; s_add_u32 s4, s4, 1; s_endpgm; s_mov_b32 s4, 6; s_setpc_b64 s[30:31]", 7},
		{"relative SGPRs", "gfx1030", "s_mov_b32 m0, 2; s_movreld_b32 s10, 5; s_mov_b32 m0, 1; s_movrels_b32 s4, s11", 5},
		{"relative VGPRs", "gfx1030", "s_mov_b32 m0, 2; v_movreld_b32 v10, v0; s_mov_b32 m0, 1; v_movrels_b32 v1, v11" + lane3, 3},
		{
			// v2 + 1 is the source v3, which the carry still needs after the sum.
			"indexed result over a source", "gfx900",
			"v_mov_b32 v3, -1; s_mov_b32 s5, 1; s_set_gpr_idx_on s5, gpr_idx(DST); v_add_co_u32 v2, vcc, v3, v0; s_set_gpr_idx_off; " +
				"v_addc_co_u32 v1, vcc, 0, v3, vcc" + lane3, 3,
		},
		{"indexed source", "gfx900", "v_mov_b32 v7, 8; s_mov_b32 s5, 5; s_set_gpr_idx_on s5, gpr_idx(SRC0); v_add_u32 v1, v2, v0; s_set_gpr_idx_off" + lane3, 11},
		{"v1023", "gfx1250", "s_set_vgpr_msb 0xc0; v_mov_b32 v255, v0; s_set_vgpr_msb 3; v_add_nc_u32 v1, v255, v255; s_set_vgpr_msb 0" + lane3, 3},
		{"the LDS aperture", "gfx942", "s_mov_b64 s[6:7], src_shared_base; v_lshlrev_b32 v2, 2, v0; v_mov_b32 v3, s7; flat_store_dword v[2:3], v0; ds_read_b32 v1, v2" + lane3, 3},
		{"the scratch aperture", "gfx1100", "s_mov_b64 s[6:7], src_private_base; v_mov_b32 v3, s7; flat_store_b32 v[2:3], v0 offset:6; scratch_load_b32 v1, off, off offset:6" + lane3, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := newWorkgroup(t, prepare(t, lanetest.LLVMTarget(t, c.target), c.text+"; s_endpgm", engine.Options{}), new(engine.Sparse), 1, 0)
			if mustRun(t, g); g.Wave(0).SGPRs()[4] != c.want {
				t.Errorf("s4 is %d, want %d", g.Wave(0).SGPRs()[4], c.want)
			}
		})
	}
}
