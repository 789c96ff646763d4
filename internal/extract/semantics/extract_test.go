package semantics_test

import (
	"testing"

	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/tdparse"
)

func TestErrors(t *testing.T) {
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
