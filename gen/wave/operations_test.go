package wave_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/sem/lang"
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

func operationOf(t *testing.T, op isa.Op) engine.Operation {
	all := amdgpu.Operations()
	i := slices.IndexFunc(all, func(o engine.Operation) bool { return o.Op == op })
	if i < 0 {
		t.Fatalf("%s has no semantics", op)
	}
	return all[i]
}

// isLanewise reports whether an operation that has a reference computes each lane from that lane alone.
func isLanewise(op engine.Operation) bool {
	return strings.HasPrefix(string(op.Op), "v_") && op.Op != "v_readfirstlane_b32"
}

// A call runs an operation with no encoding, so that the built-in tables need not have one.
type call struct {
	*optest.Call
	want   meaning
	scalar bool
}

func newCall(t *testing.T, op isa.Op, generation int, clamp bool) call {
	want, _ := meaningOf(string(op))
	c := call{optest.New(t, optest.Processor{Gen: generation}, []engine.Operation{operationOf(t, op)}, op), want, op[0] == 's'}
	if clamp {
		c.Field(isa.FieldClamp, 1)
	}
	return c
}

func (c call) declares(name string) bool {
	return slices.ContainsFunc(c.Definition.Operands, func(o lang.Operand) bool { return o.Name == name })
}

func (c call) setSource(i, lane int, v uint64) {
	if c.scalar && c.want.sources[i] == "b1" {
		c.SetSCC(v != 0)
	} else {
		c.Set("abc"[i:i+1], lane, v)
	}
}

// results returns a lane's result, and its flag if the operation has one.
func (c call) results(lane int) (result uint64, flag, hasFlag bool) {
	if c.scalar {
		flag, hasFlag = c.SCC(), strings.Contains(c.Definition.Body.String(), "(= scc")
	} else if hasFlag = c.declares("flag"); hasFlag {
		flag = c.Get("flag", lane) != 0
	}
	if c.want.result == "b1" {
		return bit(flag), false, false
	}
	return c.Get("d", lane), flag, hasFlag
}

// The operations that have a reference here agree with it in each generation and MODE.
func TestOperations(t *testing.T) {
	compared := 0
	for i, op := range amdgpu.Operations() {
		if _, ok := meaningOf(string(op.Op)); !ok || op.Op == "v_readfirstlane_b32" {
			continue
		}
		compared++
		t.Run(string(op.Op), func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, uint64(i)))
			for _, generation := range []int{8, 9, 11, 12} {
				for _, clamp := range []bool{false, isLanewise(op)} {
					c := newCall(t, op.Op, generation, clamp)
					for range 6 {
						c.check(t, r, machine{generation, randomMode(r, 0x3f0)}, clamp)
					}
				}
			}
		})
	}
	if compared < 30 {
		t.Errorf("only %d operations have a reference", compared)
	}
}

func (c call) check(t *testing.T, r *rand.Rand, m machine, clamp bool) {
	want, exec := c.want, choose(c.scalar, 1, lanetest.Exec(r, 64))
	var sources [64][2][]uint64
	for lane := range choose(c.scalar, 1, 64) {
		for i, typ := range want.sources {
			low, high := r.Uint64()&1, uint64(0)
			if typ != "b1" {
				low, high = lanetest.Random(r, typ, width(typ)), lanetest.Random(r, typ, width(typ))
			}
			sources[lane][0], sources[lane][1] = append(sources[lane][0], low), append(sources[lane][1], high)
			c.setSource(i, lane, low|choose(width(typ) == 16 && !c.scalar, high<<16, 0))
		}
		if c.declares("d") {
			c.Set("d", lane, 0)
		}
	}
	c.Wave.SetModeRegister(m.mode)
	c.Wave.SetSpecial64(isa.ExecLo, exec)
	c.MustRun()
	for lane := range choose(c.scalar, 1, 64) {
		var result uint64
		var flag bool
		for half := 0; half <= int(bit(want.packed)) && exec>>lane&1 == 1; half++ {
			var v uint64
			if v, flag = want.compute(m, clamp, sources[lane][half]); isFloat(want.result) {
				v = m.outputModifiers(want.result, v, 0, clamp && (want.result != "bf16" || want.packed))
			}
			result |= v << (16 * half)
		}
		if got, gotFlag, hasFlag := c.results(lane); got != result || hasFlag && gotFlag != flag {
			t.Fatalf("gfx%d, MODE %#x, clamp %t: %#x gives %#x and flag %t, want %#x and %t", m.generation, m.mode, clamp, sources[lane], got, gotFlag, result, flag)
		}
	}
}

// The 16-bit types have shortcuts, whose limits random values would seldom touch.
func TestEvery16BitSource(t *testing.T) {
	for _, op := range []isa.Op{"v_sqrt_bf16", "v_exp_bf16", "v_log_bf16", "v_cvt_f32_f16", "v_cvt_f16_f32", "v_mul_f16", "v_add_f16"} {
		c := newCall(t, op, 9, false)
		sourcesOf := func(n int) []uint64 {
			if c.want.sources[0] == "f32" { // each half, and the tie above it
				return []uint64{uint64(n)<<12 + 112<<23}
			}
			return []uint64{uint64(n), 0x3c01}[:len(c.want.sources)]
		}
		for first := 0; first < 1<<16; first += 64 {
			for lane := range 64 {
				for i, v := range sourcesOf(first + lane) {
					c.setSource(i, lane, v)
				}
			}
			c.MustRun()
			for lane := range 64 {
				sources := sourcesOf(first + lane)
				if want, _ := c.want.compute(machine{9, 0x3f0}, false, sources); c.Get("d", lane) != want {
					t.Fatalf("%s of %#x is %#x, want %#x", op, sources, c.Get("d", lane), want)
				}
			}
		}
	}
}

// Rounding a sum to a double and then to a float goes wrong when the first lands on a tie.
func TestFmaRoundsOnce(t *testing.T) {
	c := newCall(t, "v_fma_f32", 9, false)
	// (1+2^-12)^2 is 1 + 2^-11 + 2^-24, halfway between two floats. The addends are 2^-100, -2^-100 and 0.
	for addend, want := range map[uint64]uint64{0x0d800000: 0x3f801001, 0x8d800000: 0x3f801000, 0: 0x3f801000} {
		for i, v := range []uint64{0x3f800800, 0x3f800800, addend} {
			c.setSource(i, 0, v)
		}
		if c.MustRun(); c.Get("d", 0) != want {
			t.Errorf("with %#x: got %#x, want %#x", addend, c.Get("d", 0), want)
		}
	}
}
