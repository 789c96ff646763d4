package records

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/tdparse"
)

func TestDagErrors(t *testing.T) {
	lanetest.Refuses(t, func(recs *tdparse.Records) error {
		_, err := semantics.Read(recs)
		return err
	}, [][2]string{
		{`def Div : LaneOperator; def v_a : Binary<U32, (Div $a, $b)>;`, "Div is not one of tdgen's operators"},
		{`def U8 : LaneType; def v_b : Unary<U8, (Not $a)>;`, "U8 is not one of tdgen's types"},
		{`def Two : ScanIdentity; def v_c : ExclusiveScan<Add, U32, Two>;`, "Two is not one of tdgen's identities"},
		{`def v_d : Binary<U32, (Add $a, $c)>;`, "there is no $c here, only $a, $b"},
		{`def v_e : Binary<U32, (Add $a)>;`, "Add takes 2 operands"},
		{`def v_f : Binary<F32, (Xor $a, $b)>;`, "Xor works on integers and Bool, not on f32"},
		{`def v_g : Lanewise<U32, [U32, I32], (Add $a, $b)>;`, "b is i32, but u32 is needed"},
		{`def v_h : Binary<U32, (Lt $a, $b)>;`, "is bool, but u32 is needed"},
		{`def v_i : Unary<U16, (Add $a, 65536)>;`, "65536 is not a value of type u16"},
		{`def v_j : Unary<F32, (Add $a, 1)>;`, "1 is not a value of type f32"},
		{`def v_k : Lanewise<F32, [U32], (F32 $a)>;`, "no conversion from u32 to f32"},
		{`def v_l : Unary<U32, (Add $a, (Add 1, 2))>;`, "is a constant"},
		{`def v_m : Binary<F64, (Add $a, $b)>;`, "floats of up to 32 bits"},
		{`def v_n : Packed<U32, 2, (Add $a, $b)>;`, "16-bit types"},
		{`def v_o : Lanewise<U32, [Bool, U32], (U32 $b)>;`, "only the last source"},
		{`def v_p : Lanewise<U32, [], (U32 1)>;`, "0 sources"},
		{`def v_q : ExclusiveScan<Add, F32, Zero>;`, "not on f32"},
		{`def v_r : ExclusiveScan<Lt, U32, Zero>;`, "is bool"},
		{`def v_s : Unary<U32, (Not "x")>;`, "not a source"},
		{`def v_t : Semantics;`, "must derive from one of"},
		{`def v_u : NoEffect, EndsProgram;`, "both"},
		{`def V_BIG : NoEffect;`, "lower-case"},
		{`def v_v : Unary<F32, (F32 $a)> { let Clamped = (F32 $a); }`, "integer result"},
		{`def v_w : Unary<U32, (Not $a)> { let Flag = (Not $d); }`, "in Flag"},
		{`def v_x : NoEffect; def v_y : NoEffect { let Op = "v_x"; }`, "already has the semantics"},
		{`def v_z : Unary<U32, !foldl((Not $a), !range(10), d, i, (Add d, d))>;`, "more than 256 parts"},
	})
}

// randomDag returns a dag on U32 sources, and the same computation in Go.
func randomDag(r *rand.Rand, depth int) (string, func(a, b uint32) uint32) {
	if depth == 0 {
		if r.IntN(2) == 0 {
			return "$a", func(a, _ uint32) uint32 { return a }
		}
		return "$b", func(_, b uint32) uint32 { return b }
	}
	forms := []struct {
		text string
		of   func(x, y uint32) uint32
	}{
		{"(Add X, Y)", func(x, y uint32) uint32 { return x + y }},
		{"(Sub X, (Not Y))", func(x, y uint32) uint32 { return x - ^y }},
		{"(Mul X, (Or Y, 0x80000001))", func(x, y uint32) uint32 { return x * (y | 0x80000001) }},
		{"(Xor X, (Reverse Y))", func(x, y uint32) uint32 { return x ^ bits.Reverse32(y) }},
		{"(Shl X, Y)", func(x, y uint32) uint32 { return x << (y % 32) }},
		{"(And (Shl 3, X), (Shr Y, 33))", func(x, y uint32) uint32 { return 3 << (x % 32) & (y >> 1) }},
		{"(U32 (Shr (I32 X), (I16 Y)))", func(x, y uint32) uint32 { return uint32(int32(x) >> (y % 32)) }},
		{"(U32 (Shl (U16 X), Y))", func(x, y uint32) uint32 { return uint32(uint16(x) << (y % 16)) }},
		{"(U32 (Max (I16 X), (Sub -5, (I16 Y))))", func(x, y uint32) uint32 { return uint32(max(int16(x), -5-int16(y))) }},
		{"(U32 (Shr (Mul (U64 X), (U64 Y)), 96))", func(x, y uint32) uint32 { return uint32(uint64(x) * uint64(y) >> 32) }},
		{"(SubSat X, Y)", func(x, y uint32) uint32 { return x - min(x, y) }},
		{"(Select (Xor (Ge X, Y), (Not (Ne $a, $a))), 7, 9)", func(x, y uint32) uint32 { return 7 + 2*uint32(lang.Bit(x >= y)) }},
	}
	form := forms[r.IntN(len(forms))]
	left, x := randomDag(r, r.IntN(depth))
	right, y := randomDag(r, depth-1)
	text := strings.NewReplacer(" X,", " "+left+",", " X)", " "+left+")", " Y", " "+right).Replace(form.text)
	return text, func(a, b uint32) uint32 { return form.of(x(a, b), y(a, b)) }
}

func TestDagsKeepTheirMeaning(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	var references []func(a, b uint32) uint32
	for i := range 100 {
		dag, reference := randomDag(r, 1+i%3)
		fmt.Fprintf(&text, "def v_dag%d : Binary<U32, %s>;\n", i, dag)
		references = append(references, reference)
	}
	own := ownOperations(t, text.String())
	for i, reference := range references {
		c := optest.New(t, gfx11, own, isa.Op(fmt.Sprint("v_dag", i)))
		for lane := range 64 {
			c.Set("a", lane, uint64(r.Uint32()))
			c.Set("b", lane, uint64(r.Uint32()))
		}
		c.MustRun()
		for lane := range 64 {
			if want := reference(*c.Word("a", lane, 0), *c.Word("b", lane, 0)); *c.Word("d", lane, 0) != want {
				t.Fatalf("%s gave %#x, want %#x", c.Definition.Body, c.Get("d", lane), want)
			}
		}
	}
}

func TestDagFlagsAndControls(t *testing.T) {
	own := ownOperations(t, `
		def v_pick : Lanewise<U32, [U32, Bool], (Select $b, $a, 0)> { let Flag = (Eq $d, 0); let Clamped = (U32 1); }
		def s_pick : Scalar<U32, [U32, Bool], (Select $b, $a, 0)> { let Flag = (Eq $d, 0); }
		def s_field : SetsModeField; def s_rounding : SetsRounding; def s_denormals : SetsDenormals; def s_stop : EndsProgram;`)
	run := func(op isa.Op, prepare func(c *optest.Call)) *optest.Call {
		c := optest.New(t, gfx11, own, op)
		c.Wave.SetModeRegister(0x3f0)
		prepare(c)
		c.MustRun()
		return c
	}
	mode := func(op isa.Op, imm uint64) uint64 {
		return uint64(run(op, func(c *optest.Call) { c.Set("imm", 0, imm) }).Wave.Specials[micro.Mode])
	}
	vector := run("v_pick", func(c *optest.Call) { c.Set("a", 1, 5); c.Set("a", 2, 6); c.Set("b", 1, 1) })
	clamped := run("v_pick", func(c *optest.Call) { c.Field(isa.FieldClamp, 1) })
	scalar := run("s_pick", func(c *optest.Call) { c.Set("a", 0, 5); c.SetSCC(true) })
	got := [...]uint64{
		vector.Get("d", 1), vector.Get("flag", 1), vector.Get("d", 2), vector.Get("flag", 2), clamped.Get("d", 0), scalar.Get("d", 0), lang.Bit(scalar.SCC()),
		mode("s_field", 1|5<<6|1<<11), mode("s_rounding", 0x15), mode("s_denormals", 5), uint64(run("s_stop", func(*optest.Call) {}).Wave.Status),
	}
	if want := [...]uint64{5, 0, 0, 1, 1, 5, 0, 0x390, 0x3f5, 0x350, uint64(machine.Ended)}; got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
