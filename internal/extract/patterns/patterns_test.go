package patterns_test

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/tdparse"
)

func extract(recs *tdparse.Records) error {
	_, err := patterns.Extract(recs)
	return err
}

func TestBadSignatures(t *testing.T) {
	lanetest.Refuses(t, extract, [][2]string{
		{`def A : Callee<"a", "i33", []>;`, `"i33" is not a supported type`},
		{`def B : Callee<"b", "i32", ["T"]>;`, `"T" is not a supported type`},
		{`def C : Callee<"c", "T", ["T"]> { let Split = "bytes"; }`, "must be one of"},
		{`def D : Callee<"d", "T", ["T", "i32"]> { let Split = "words"; }`, "to be split"},
		{`def E : Callee<"e", "i32", ["i32"]> { let Trait = "negates"; }`, "from a float T to T"},
		{`def Z : Callee<"llvm.fabs", "i32", []>;`, "already the name of FAbs"},
		{`def G : Callee<"g", "T", ["T"]> { let Builtins = [["g1"]]; }`, "followed by a type"},
		{`def H : Emit<"ds_nop", "i32", []>;`, "not a vector or scalar ALU"},
		{`def I : Emit<"v_mov_b32", "v4i32", []>;`, "wider than an ALU operand"},
	})
}

func TestBadRules(t *testing.T) {
	lanetest.Refuses(t, extract, [][2]string{
		{`def A : Lowering<"i32", (BitReverse $a), (VBfrev $b)>;`, "$b is not in the call"},
		{`def B : Lowering<"i64", (BitReverse $a), (VBfrev $a)>;`, "is i32, but i64 is needed"},
		{`def C : Lowering<"f32", (BitReverse $a), (VBfrev $a)>;`, "cannot return f32"},
		{`def D : Lowering<"i32", (BitReverse $a), (Emit<"s_brev_b32", "i32", ["i32"]> $a)>;`, "must be Uniform"},
		{`def E : Lowering<"i32", (VBfrev $a), (VBfrev $a)>;`, "must start with a Callee"},
		{`def F : Lowering<"f32", (MaxNum $a, $a), (VMaxF32 $a, $a)>;`, "$a appears twice"},
		{`def G : Lowering<"f32", (MaxNum $a, $b), (VMaxF32 $a)>;`, "takes 2 operands, not 1"},
		{`def H : Lowering<"f16", (MaxNum $a, $b), (VMaxF32 $a, $b)>;`, "is f32, but f16 is needed"},
		{`def I : Lowering<"f32", (MaxNum $a, $b), (WithClamp (VMaxF32 $a, $a), $b)>;`, "b must be a constant"},
		{`def J : Lowering<"f32", (MaxNum $a, $b), (WithClamp $a, 1)>;`, "modifies an instruction"},
		{`def K : Lowering<"f16", (MaxNum $a, 0x10000), (VMaxF16 $a, $a)>;`, "not the bit pattern"},
		{`def L : Lowering<"f32", (MaxNum $a, $b), (FNeg (VMaxF32 $a, $b))>;`, "only variables, constants and calls"},
		{`def M : Lowering<"f32", (MaxNum $a, $b), (Add $a, $b)>;`, "Add is not a Callee"},
		{`let MinGeneration = 9, MaxGeneration = 8 in def N : Lowering<"f32", (FNeg $a), (FNeg $a)>;`, "no generation"},
		{`def O : Lowering<"i32", (BitReverse $a), !foldl((VBfrev $a), !range(10), d, i, (VAnd d, d))>;`, "more than 256 parts"},
	})
}

func TestEndlessRules(t *testing.T) {
	set, err := patterns.Extract(lanetest.Snippet(t, `
		def Circle : Lowering<"f32", (MaxNum $a, $b), (MaxNum $b, $a)>;
		def Growth : Lowering<"f32", (MinNum $a, $b), (MinNum (MinNum $a, $a), (FNeg $b))>;`))
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range []string{"llvm.maxnum.f32(a, b)", "llvm.minnum.f32(a, b)"} {
		if _, err := set.Tables().Lower(lanetest.Target(t, "gfx900"), call, lower.Options{}); err == nil || !strings.Contains(err.Error(), "without end") {
			t.Errorf("%s: got %v", call, err)
		}
	}
}
