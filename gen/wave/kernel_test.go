package wave_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func randomMode(r *rand.Rand, standard uint32) uint32 {
	if r.IntN(3) == 0 {
		return standard
	}
	return r.Uint32() & (0x3ff | 1<<23)
}

// randomize gives a register pair values of a type. Narrow ones fill both halves.
func randomize(r *rand.Rand, w *wave.Wave, register int, typ string) {
	for lane := range w.V[register] {
		v := lanetest.Random(r, typ, width(typ))
		if width(typ) == 16 {
			v |= lanetest.Random(r, typ, 16) << 16
		}
		w.V[register][lane], w.V[register+1][lane] = uint32(v), uint32(v>>32)
	}
}

func pair(w *wave.Wave, register, lane int) uint64 {
	return uint64(w.V[register+1][lane])<<32 | uint64(w.V[register][lane])
}

// The kernels of the operations that have a reference here agree with it in each
// generation and MODE. The tests in defs/semantics cover every operation.
func TestKernels(t *testing.T) {
	var waves []*wave.Wave
	generations := []int{8, 9, 11, 12}
	for _, cpu := range []string{"gfx803", "gfx900", "gfx1100", "gfx1250"} {
		waves = append(waves, amdgpu.NewWave(lanetest.Target(t, cpu)))
	}
	compared := 0
	for i, op := range amdgpu.Semantics() {
		if op.Kernel == nil || op.Kind == wave.ExclusiveScan {
			continue
		}
		want, ok := meaningOf(string(op.Op))
		if !ok {
			continue
		}
		compared++
		t.Run(string(op.Op), func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, uint64(i)))
			for round := range 48 {
				w := waves[round%4]
				w.Mode, w.Exec = randomMode(r, 0x3f0), lanetest.Exec(r, w.Lanes())
				if op.Kind == wave.Scalar { // which is computed as lane 0
					w.Exec = 1
				}
				checkKernel(t, r, w, machine{generations[round%4], w.Mode}, op, want)
			}
		})
	}
	if compared < 30 {
		t.Errorf("only %d operations have a kernel and a reference", compared)
	}
}

func checkKernel(t *testing.T, r *rand.Rand, w *wave.Wave, m machine, op wave.Operation, want meaning) {
	for i, typ := range want.sources {
		randomize(r, w, 2*i, typ)
	}
	carries, clamp := r.Uint64(), r.IntN(2) == 0
	w.VCC, w.V[6], w.V[7] = carries, wave.Register{}, wave.Register{}
	w.RunKernel(wave.Select(clamp && op.Clamped != nil, op.Clamped, op.Kernel))
	for lane := range w.Lanes() {
		var result uint64
		var flag bool
		var sources []uint64
		for shift := 0; shift <= 16*int(bit(want.packed)) && w.Exec>>lane&1 == 1; shift += 16 {
			first := len(sources)
			for i, typ := range want.sources {
				sources = append(sources, truncate(wave.Select(typ == "b1", carries>>lane, pair(w, 2*i, lane)>>shift), typ))
			}
			v, f := want.compute(m, clamp, sources[first:])
			result, flag = result|v<<shift, f
		}
		got, gotFlag := pair(w, 6, lane), w.VCC>>lane&1
		if want.result == "b1" {
			got = gotFlag
		}
		if got != result || op.Flag && gotFlag != bit(flag) {
			t.Fatalf("gfx%d, MODE %#x, clamp %t: %#x gives %#x and flag %d, want %#x and %t", m.generation, m.mode, clamp, sources, got, gotFlag, result, flag)
		}
	}
}

// The 16-bit types have shortcuts, whose limits random values would seldom touch.
func TestEvery16BitSource(t *testing.T) {
	w := amdgpu.NewWave(lanetest.Target(t, "gfx900"))
	m := machine{9, w.Mode}
	for _, op := range amdgpu.Semantics() {
		if !slices.Contains([]isa.Op{"v_sqrt_bf16", "v_exp_bf16", "v_log_bf16", "v_cvt_f32_f16", "v_cvt_f16_f32", "v_mul_f16", "v_add_f16"}, op.Op) {
			continue
		}
		want, _ := meaningOf(string(op.Op))
		for first := uint32(0); first < 1<<16; first += 64 {
			for lane := range w.V[0] {
				w.V[0][lane], w.V[2][lane] = first+uint32(lane), 0x3c01
				if want.sources[0] == "f32" { // each half, and the tie above it
					w.V[0][lane] = (first+uint32(lane))<<12 + 112<<23
				}
			}
			w.RunKernel(op.Kernel)
			for lane, got := range w.V[6] {
				sources := []uint64{uint64(w.V[0][lane]), 0x3c01}[:len(want.sources)]
				if v, _ := want.compute(m, false, sources); uint64(got) != v {
					t.Fatalf("%s of %#x is %#x, want %#x", op.Op, sources, got, v)
				}
			}
		}
	}
}

// Rounding a sum to a double and then to a float goes wrong when the first lands on a tie.
func TestFmaRoundsOnce(t *testing.T) {
	w := amdgpu.NewWave(lanetest.Target(t, "gfx900"))
	ops := amdgpu.Semantics()
	fma := ops[slices.IndexFunc(ops, func(op wave.Operation) bool { return op.Op == "v_fma_f32" })]
	// (1+2^-12)^2 is 1 + 2^-11 + 2^-24, halfway between two floats. The addends are 2^-100, -2^-100 and 0.
	w.V[0], w.V[2], w.V[4] = wave.Register{0x3f800800, 0x3f800800, 0x3f800800}, wave.Register{0x3f800800, 0x3f800800, 0x3f800800}, wave.Register{0x0d800000, 0x8d800000}
	w.RunKernel(fma.Kernel)
	if got, want := [3]uint32(w.V[6][:]), [3]uint32{0x3f801001, 0x3f801000, 0x3f801000}; got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
