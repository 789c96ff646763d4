package mcset_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/tdparse"
)

// toyWith extracts the toy target with some text after it.
func toyWith(t *testing.T, text string, defines ...string) *mcset.Set {
	t.Helper()
	path := filepath.Join(t.TempDir(), "more.td")
	if err := os.WriteFile(path, []byte("include \"Toy.td\"\n"+text), 0o666); err != nil {
		t.Fatal(err)
	}
	recs, err := tdparse.Load(context.Background(), path, tdparse.Options{IncludeDirs: []string{"../../../testdata/toy"}, Defines: defines})
	if err != nil {
		t.Fatal(err)
	}
	set, err := mcset.Extract(recs, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func messages(lists ...[]*tdparse.Diagnostic) (texts []string) {
	for _, d := range slices.Concat(lists...) {
		texts = append(texts, d.Message)
	}
	return texts
}

func TestWhatCannotBeDescribedIsReported(t *testing.T) {
	set := toyWith(t, `
		def A : Instruction<2, (outs), (ins), "a">;
		def B : Short<4, (outs), (ins), "b"> { let Size = 4; }
		def C : Instruction<1, (outs), (ins imm64:$x), "c $x"> { bits<2> x; field bits<8> Inst = {0b0101000, !and(x{0}, x{1})}; }
		def D : Short<6, (outs), (ins), "d $x">;
		def E : Short<7, (outs), (ins imm64:$x), "e $x"> { bits<2> x; let x{1} = 1; let Inst{1-0} = x; }
		def F : Short<1, (outs), (ins), "f"> { let Inst{11-0} = 0; }
		def A0 : Register<"a0", 0>; def A1 : Register<"a1", 0>;
		def Same : RegisterClass<(add A0, A1)>;
		def G : Short<0, (outs Same:$a), (ins), "g $a"> { bits<1> a; let Inst{0} = a; }
		def Odd : Predicate<(add Mul)>;
		let Predicates = [Odd] in def H : Short<4, (outs), (ins), "h">;`, "HIDDEN_OPERAND")
	want := []string{
		"skipped A: it has no Inst bits, or no Size",
		"skipped B: its Size is 4, but Inst has 16 bits and the limit is 128",
		"skipped C: bit 0 of Inst is neither fixed nor one of an operand's first 64",
		"skipped D: its AsmString names $x, which is not an operand",
		"skipped E: it fixes some bits of $x to 1",
		"skipped H: its predicate Odd is not made of features, all_of, any_of and not",
		"skipped HIDDEN: Inst has no bits of its operand $rd",
		"the operand Same is written as <N>, since its registers have no distinct encodings",
		"the operand colour gets its meaning from C++ (decodeColour), so tdgen writes its bits as <N>",
		"F and NOP have the same fixed bits and features, so the decoder cannot always tell them apart",
	}
	if diff := cmp.Diff(want, messages(set.Skipped, set.Inexact, set.Collisions)); diff != "" {
		t.Error(diff)
	}
}

func TestByteOrderMustBeStated(t *testing.T) {
	if stated, unstated := toyWith(t, ""), toyWith(t, "", "NO_ORDER"); stated.NoByteOrder != nil || unstated.NoByteOrder == nil {
		t.Errorf("with an order the error is %v, and without one %v", stated.NoByteOrder, unstated.NoByteOrder)
	}
}

func TestASkippedInstructionIsNotTakenForAnother(t *testing.T) {
	set := toyWith(t, `
		def kind : Operand;
		def ANY : Short<4, (outs), (ins kind:$x), "any $x"> { bits<8> x; let Inst{7-0} = x; }
		def LOST : Short<4, (outs), (ins kind:$x), "lost $x"> { let Inst{7-0} = 0xfd; }`)
	m, err := mc.NewMachine(&set.Tables, "small", "")
	if err != nil {
		t.Fatal(err)
	}
	near, _ := m.Parse("any 252")
	code := near.Encode(nil)
	code[1]++
	if in, err := m.Decode(code); !errors.Is(err, mc.ErrUnknown) || !strings.Contains(err.Error(), "LOST") {
		t.Errorf("%x is %q, with the error %v", code, in, err)
	}
}

// Each case is the operand of an instruction whose low byte is 0xfd.
func TestOperandConventions(t *testing.T) {
	for _, test := range []struct{ operand, bits, want string }{
		{`Operand`, "x", "253"},
		{`Operand<"decodeS8ImmOperand">`, "x", "-3"},
		{`Operand<"DecodeSIMM8">`, "x", "-3"},
		{`Operand<"decodeSImmOperand<8, 2>">`, "x", "-12"},
		{`Operand<"decodeUImmOperand<8, 1>"> { string EncoderMethod = "getImmOpValueSub1"; }`, "x", "254"},
		{`Operand<"DecodeUImmWithOffset<8, 32>">`, "x", "285"},
		{`Operand<"DecodeSImmWithOffsetAndScale<8, 0, 4>">`, "x", "-12"},
		{`Operand<"decodeSImmOperand<8>">`, "{x{7-2}, 0, 1}", "-4"},
		{`RegisterClass<(add R4, R5)>`, "{0b1111110, x{0}}", "r5"},
		{`RegisterClass<(add R7)>`, "0xfd", "sp"},
		{`RegisterClass<(add GPR)>`, "{x{1-0}, 0b111, x{2-0}}", ""}, // its two copies differ
	} {
		if !strings.HasSuffix(test.operand, "}") {
			test.operand += ";"
		}
		set := toyWith(t, "def kind : "+test.operand+`
			def X : Short<4, (outs), (ins kind:$x), "$x"> { bits<8> x; let Inst{7-0} = `+test.bits+"; }")
		m, err := mc.NewMachine(&set.Tables, "small", "")
		if err != nil {
			t.Fatal(err)
		}
		if in, _ := m.Decode([]byte{0x40, 0xfd}); in.String() != test.want {
			t.Errorf("%s is %q, want %q", test.operand, in, test.want)
		}
	}
}
