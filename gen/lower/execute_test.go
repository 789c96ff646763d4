package lower_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// A trial is code that should compute an IR value.
type trial struct {
	target    *isa.Target
	program   []isa.Inst
	arguments []lower.Value
	result    lower.Value
	meaning   *node
	widened   bool // each 16-bit element is an f32 in its own register
	noNaNs    bool
	isLLVMs   bool
}

func loweredTrial(t *testing.T, target *isa.Target, code *lower.Code, meaning *node) trial {
	return trial{
		target: target, program: lanetest.Parse(t, target, code.String()),
		arguments: code.Arguments, result: code.Result, meaning: meaning,
	}
}

const ieeeMode = 1 << 9

// check runs the code on edge cases and random values, in and out of IEEE mode.
func (c trial) check(t *testing.T, rounds int) {
	t.Helper()
	w, r := amdgpu.NewWave(c.target), rand.New(rand.NewPCG(1, uint64(len(c.program))))
	// LLVM does not quiet the sources of max3, so there a signalling NaN hides another source.
	hasMax3 := c.isLLVMs && slices.ContainsFunc(c.program, func(inst isa.Inst) bool { return strings.HasPrefix(string(inst.Op()), "v_max3") })
	standard := w.Mode
	for round := range rounds {
		w.Mode, w.Exec = standard&^wave.Select[uint32](round%2 == 1, ieeeMode, 0), lanetest.Exec(r, w.Lanes())
		if w.Exec == 0 || round < 2 {
			w.Exec = 1<<w.Lanes() - 1
		}
		for i := range 40 {
			w.S[i] = r.Uint32()
			for lane := range w.V[i] {
				w.V[i][lane] = r.Uint32()
			}
		}
		env := environment{map[string]*lanes{}, w.Exec}
		for _, arg := range c.arguments {
			env.arguments[arg.Name] = c.setRandom(r, w, arg, hasMax3 && w.Mode&ieeeMode != 0)
		}
		if err := w.Run(c.program); err != nil {
			t.Fatal(err)
		}
		if problem := c.compare(w, env); problem != "" {
			t.Fatalf("%s on %s, MODE %#x: %s\n%v", c.meaning, c.target.Name(), w.Mode, problem, c.program)
		}
	}
}

// word returns the register that holds a bit of a value.
func word(w *wave.Wave, v lower.Value, lane, bit int) *uint32 {
	if v.Registers.File == isa.SGPR {
		return &w.S[v.Registers.Index+bit/32]
	}
	return &w.V[v.Registers.Index+bit/32][lane]
}

var f32 = lanetest.Formats["f32"]

func (c trial) setRandom(r *rand.Rand, w *wave.Wave, arg lower.Value, quiet bool) *lanes {
	element, bits, count := shape(arg.Type)
	f, isFloat := lanetest.Formats[element]
	values := new(lanes)
	for lane := range values {
		if lane > 0 && arg.Registers.File == isa.SGPR {
			values[lane] = values[0]
			continue
		}
		for i := range count {
			v := lanetest.Random(r, element, bits)
			for isFloat && (c.noNaNs && f.IsNaN(v) || quiet && f.IsSignaling(v)) {
				v = f.Random(r)
			}
			values[lane] = append(values[lane], v)
			size := bits
			if c.widened && bits == 16 {
				size, v = 32, widen(f, v)
			}
			for bit := range size {
				at := i*size + bit
				p := word(w, arg, lane, at)
				*p = *p&^(1<<(at%32)) | uint32(v>>bit&1)<<(at%32)
			}
		}
	}
	return values
}

func widen(f lanetest.Format, v uint64) uint64 {
	if f.IsNaN(v) {
		return f32.Infinity() | v%(1<<f.Fraction)<<(f32.Fraction-f.Fraction)
	}
	return f32.Of(f.Value(v))
}

func (c trial) compare(w *wave.Wave, env environment) string {
	element, bits, _ := shape(c.result.Type)
	if c.meaning.word == "bitcast" { // a NaN is still any NaN
		element, _, _ = shape(c.meaning.args[0].typ)
	}
	for lane, elements := range env.eval(c.meaning)[:w.Lanes()] {
		if env.exec>>lane&1 == 0 {
			continue
		}
		for i, want := range elements {
			f, isFloat := lanetest.Formats[element]
			size := bits
			if c.widened && bits == 16 {
				size, want, f = 32, widen(f, want), f32
			}
			var got uint64
			for bit := range size {
				at := i*size + bit
				got |= uint64(*word(w, c.result, lane, at)>>(at%32)&1) << bit
			}
			if got != want && (!isFloat || !f.IsNaN(got) || !f.IsNaN(want) || strings.Contains(c.meaning.word, "dpp")) {
				var inputs []string
				for _, arg := range c.arguments {
					inputs = append(inputs, fmt.Sprintf("%s=%#x", arg.Name, env.arguments[arg.Name][lane]))
				}
				return fmt.Sprintf("lane %d, element %d is %#x, want %#x, from %s", lane, i, got, want, inputs)
			}
		}
		if c.result.Registers.File == isa.SGPR {
			break
		}
	}
	return ""
}
