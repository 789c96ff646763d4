package alu

// Modifiers is how an instruction spells one operand. A function takes it only
// if the operation gives these bits a meaning of its own, as v_fma_mix_f32 does.
// The zero value is a plain scalar register.
type Modifiers struct {
	OpSel, OpSelHi  bool // the operand's bits of op_sel and op_sel_hi
	Neg, NegHi, Abs bool // Neg is also neg_lo

	Vector   bool // it is in vector registers
	Constant bool // it is an inline constant or a literal
	Literal  bool // it is a literal, so Constant is set too
	Absent   bool // it is optional, and missing, off or null
}
