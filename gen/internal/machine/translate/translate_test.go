package translate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// An expression is random code, with a plain way to compute it from a lane's three sources.
type expression struct {
	code    string
	compute func(sources [3]uint64) uint64
}

type generator struct{ *rand.Rand }

func (g generator) integerType() lang.Type {
	return lang.Type{Kind: lang.Unsigned + lang.Kind(g.IntN(2)), Bits: []uint8{8, 16, 24, 32, 32, 32, 40, 64, 64}[g.IntN(9)]}
}

func (g generator) bits() uint64 {
	return []uint64{0, 1, 2, 31, 32, 33, 1 << 31, 1<<32 - 1, 1 << 63, ^uint64(0), g.Uint64(), g.Uint64() >> g.IntN(64)}[g.IntN(12)]
}

// apply is a primitive whose T is generic, computed by its own definition in the table.
func apply(name string, generic, result lang.Type, args ...expression) expression {
	f, code := lang.Lookup(name, generic).For(generic, result), "("+name+":"+result.String()
	for _, arg := range args {
		code += " " + arg.code
	}
	return expression{code + ")", func(sources [3]uint64) uint64 {
		var values [3]uint64
		for i, arg := range args {
			values[i] = arg.compute(sources)
		}
		return f(nil, values[0], values[1], values[2]) & result.Mask()
	}}
}

func (g generator) oneOf(names string) string {
	words := strings.Fields(names)
	return words[g.IntN(len(words))]
}

func (g generator) expression(t lang.Type, depth int) expression {
	other := g.integerType()
	below := func(t lang.Type) expression { return g.expression(t, depth-1-g.IntN(2)) }
	switch choice := g.IntN(8); {
	case t == lang.Bool && (depth <= 0 || choice < 4):
		return apply(g.oneOf("eq lt le"), other, t, below(other), below(other))
	case t == lang.Bool && choice == 4:
		return apply("bit", other, t, below(other), below(lang.Uint(6)))
	case t == lang.Bool && choice == 5:
		return apply("not", t, t, below(t))
	case t == lang.Bool:
		return apply(g.oneOf("and or xor eq"), t, t, below(t), below(t))
	case depth <= 0 && choice < 3:
		bits := g.bits() & t.Mask()
		return expression{fmt.Sprintf("%d:%s", bits, t), func([3]uint64) uint64 { return bits }}
	case depth <= 0:
		i := g.IntN(3)
		return apply("resize", lang.U64, t, expression{"abc"[i : i+1], func(sources [3]uint64) uint64 { return sources[i] }})
	case choice == 0:
		return apply("resize", other, t, below(other))
	case choice == 1:
		return apply("resize", lang.Bool, t, below(lang.Bool))
	case choice == 2:
		return apply("select", t, t, below(lang.Bool), below(t), below(t))
	case choice == 3:
		return apply(g.oneOf("shl shr"), t, t, below(t), below([]lang.Type{lang.Uint(6), lang.U32, lang.U64}[g.IntN(3)]))
	case choice == 4:
		return apply(g.oneOf("not neg abs"), t, t, below(t))
	}
	return apply(g.oneOf("add add sub mul and and or xor min max div rem"), t, t, below(t), below(t))
}

// Translation folds, rewrites, fuses and reorders. Whatever it makes of random statements must
// compute what their primitives do one by one, wherever the operands are and whichever overlap.
func TestRandomStatements(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 0))}
	for range 1500 {
		condition, flag := g.expression(lang.Bool, 2), g.expression(lang.Bool, 2)
		yes, no := g.expression(lang.U64, 4), g.expression(lang.U64, 3)
		if g.IntN(2) == 0 {
			condition = expression{"1:bool", func([3]uint64) uint64 { return 1 }}
		}
		code := fmt.Sprintf("1 vector (d:u64 a:u64 b:u64 c:u64 flag:bool) (do (if %s (do (= d %s)) (do (= d %s))) (= flag %s))", condition.code, yes.code, no.code, flag.code)
		c := optest.New(t, optest.Processor{Gen: 11, Lanes: 32 << g.IntN(2)}, []engine.Operation{{Op: "random", Code: []string{code}}}, "random")
		sources := g.placeSources(c)
		exec := []uint64{^uint64(0), g.Uint64()}[g.IntN(2)]
		c.Wave.SetSpecial64(isa.ExecLo, exec)
		var old [64]uint64
		for lane := range c.Wave.Lanes {
			old[lane] = c.Get("d", lane)
		}
		c.MustRun()
		for lane, in := range sources[:c.Wave.Lanes] {
			want := [2]uint64{old[lane], 0}
			if exec>>lane&1 == 1 {
				want = [2]uint64{[]expression{no, yes}[condition.compute(in)].compute(in), flag.compute(in)}
			}
			if got := [2]uint64{c.Get("d", lane), c.Get("flag", lane)}; got != want {
				t.Fatalf("%s\non %v: %#x gives %#x, want %#x", code, c.Inst.Operands, in, got, want)
			}
		}
	}
}

// placeSources makes each source a constant, scalar registers, or vector registers that may overlap the result. It returns their values in each lane.
func (g generator) placeSources(c *optest.Call) (sources [64][3]uint64) {
	names := []string{"a", "b", "c"}
	for _, name := range names {
		switch o := c.Operand(name); g.IntN(6) {
		case 0:
			o.File = isa.Constant
		case 1:
			o.File, o.Index = isa.SGPR, c.Operand("flag").Index+g.IntN(3)
		case 2:
			o.Index = c.Operand("d").Index + g.IntN(3) - 1
		}
		for lane := range 64 {
			c.Set(name, lane, g.bits())
		}
	}
	for lane := range sources {
		for i, name := range names {
			if sources[lane][i] = c.Operand(name).Value; c.Operand(name).File != isa.Constant {
				sources[lane][i] = c.Get(name, lane)
			}
		}
	}
	return sources
}
