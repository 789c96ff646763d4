package records

import (
	"errors"
	"testing"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func misfits(t *testing.T, files ...string) []error {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: files, Instructions: true})
	if err != nil {
		t.Fatal(err)
	}
	return misfitsIn(t, in.Records...)
}

func misfitsIn(t *testing.T, records ...*tdparse.Records) []error {
	t.Helper()
	m, err := model.Build(model.Options{Facts: load.Facts()}, records...)
	if err != nil {
		t.Fatal(err)
	}
	behaviour, err := m.Behaviour(t.Context(), load.SharedBuiltin)
	if err != nil {
		t.Fatal(err)
	}
	if len(behaviour.Semantics) == 0 {
		t.Fatal("no instruction has semantics")
	}
	return m.Misfits(behaviour.Semantics)
}

func TestBuiltinSemanticsFitTheirInstructions(t *testing.T) {
	for _, tree := range []string{"built-in", "llvm-22", "llvm-24"} {
		t.Run(tree, func(t *testing.T) {
			var files []string
			if tree != "built-in" {
				files = append(files, testenv.Shared(t, tree+"/llvm/lib/Target/AMDGPU/AMDGPU.td"))
			}
			for _, err := range misfits(t, files...) {
				t.Error(err)
			}
		})
	}
}

func TestMisfits(t *testing.T) {
	lanetest.Refuses(t, func(recs *tdparse.Records) error { return errors.Join(misfitsIn(t, recs)...) }, [][2]string{
		{`def v_and_b32 : VectorOp<"d a: u32", "d = a">;`, "nothing for its operand src1"},
		{`def v_bfrev_b32 : VectorOp<"d a b: u32", "d = a + b">;`, "it has no operand for b"},
		{`def s_brev_b32 : ScalarOp<"d a: u32", "a += 1; d = a">;`, "the statements assign a, which its record says is only read"},
		{`def v_min_f32 : VectorOp<"d a b: f32", "">;`, "its record says that it writes d, and the statements never assign it"},
		{`def v_or_b32 : VectorOp<"d a b: u64", "d = a | b">;`, "d is u64, but the operand has 32 bits"},
		{`def v_mul_f32 : VectorOp<"d a b: i32", "d = a + b">;`, "a is i32, but the operand is F32"},
		{`def v_add_u32 : VectorOp<"d a b: f32", "d = a + b">;`, "a is f32, but the operand is I32"},
		{`def v_lshlrev_b32 : VectorOp<"d a: u32, b: bool", "d = a">;`, "a lane mask is a bool"},
		{`def v_xor_b32 : VectorOp<"d a b: u32", "d = a; if b > 0 { exec = 0 }">;`, "the statements write EXEC"},
		{`def v_mov_b32 : VectorOp<"d a: u32", "d = lds.u32[a]">;`, "the statements load"},
		{`def v_lshrrev_b32 : VectorOp<"d a b: u32", "d = m0">;`, "the statements read m0"},
		{`def s_mov_b32 : ScalarOp<"d a: u32", "d = a; pc = 0">;`, "does not call it a branch"},
		{`def s_and_b32 : ScalarOp<"d a b: u32", "d = a & b">;`, "it may write SCC"},
		{`def v_max_f32 : ScalarOp<"", "">;`, "nothing for its operand vdst"},
	})
}
