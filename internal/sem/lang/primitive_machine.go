package lang

// These have no For. A test holds the machine to performing each.
var machinePrimitives = []*Primitive{
	// Constants of the processor and the instruction.
	{Name: "feature", Params: []Param{tString}, Result: tBool},
	{Name: "field", Params: []Param{tString}, Result: tI32}, // a modifier; zero where the encoding has none
	{Name: "present", Params: []Param{tOperand}, Result: tBool},
	{Name: "is_constant", Params: []Param{tOperand}, Result: tBool},
	{Name: "is_literal", Params: []Param{tOperand}, Result: tBool},
	{Name: "is_vector", Params: []Param{tOperand}, Result: tBool},
	{Name: "dwords", Params: []Param{tOperand}, Result: tU32},

	// Statements that ask for one of an operand's modifiers apply it themselves.
	{Name: "op_sel", Params: []Param{tOperand}, Result: tBool},
	{Name: "op_sel_hi", Params: []Param{tOperand}, Result: tBool},
	{Name: "has_neg", Params: []Param{tOperand}, Result: tBool},
	{Name: "has_neg_hi", Params: []Param{tOperand}, Result: tBool},
	{Name: "has_abs", Params: []Param{tOperand}, Result: tBool},

	// What DPP makes of a value, and without DPP the value. Statements that ask for it apply it themselves, and not to a.
	{Name: "dpp", Over: Numbers, Params: one, Result: tT},

	// Other lanes. Lane numbers are taken modulo the wave's size.
	{Name: "from_lane", Over: Singles, Params: []Param{tT, tU32}, Result: tT}, // active or not
	{Name: "to_lane", Params: []Param{tU32, tU32}, Result: tU32},              // the highest active sender wins; zero if none
	{Name: "ballot", Params: []Param{tBool}, Result: tU64},                    // of active and inactive lanes
	{Name: "own_bit", Params: []Param{tU64}, Result: tBool},                   // each lane's bit of a mask that all share

	// The register that lies a number of registers after an operand's.
	{Name: "read_relative", Params: []Param{tOperand, tU32}, Result: tNamed},
	{Name: "write_relative", Over: Integers, Params: []Param{tOperand, tU32, tT}},

	// Memory, in the lanes that reach the statement. T is a whole number of bytes.
	{Name: "load", Params: []Param{tSpace, tAddress}, Result: tNamed},
	{Name: "store", Over: Numbers | Arrays, Params: []Param{tSpace, tAddress, tT}},
	// The last argument is the new value, computed from OldName. The result is the old one. T has 32 or 64 bits.
	{Name: "atomic", Over: Numbers | Arrays, Params: []Param{tSpace, tAddress, tT}, Result: tT},

	// Hardware registers, by their number in a hwreg operand. They hold what was put there.
	{Name: "hwreg", Params: []Param{tU32}, Result: tU32},
	{Name: "set_hwreg", Params: []Param{tU32, tU32}},
	{Name: "clock", Result: tU64}, // the instructions that the wave has executed

	// Barriers: -1 is the workgroup's, 1 to 16 are the named ones, and 0 is none.
	{Name: "barrier_signal", Params: []Param{tI32}, Result: tBool}, // whether this wave is the first
	{Name: "barrier_wait", Params: []Param{tI32}},                  // any positive number is the barrier that the wave joined
	{Name: "barrier_join", Params: []Param{tI32}},
	{Name: "barrier_leave", Result: tBool}, // whether this wave was the last member
	{Name: "set_barrier_members", Params: []Param{tI32, tU32}},
	{Name: "barrier_members", Params: []Param{tI32}, Result: tU32},
	{Name: "barrier_signals", Params: []Param{tI32}, Result: tU32},

	{Name: "end_program"},
	{Name: "yield"}, // lets other waves run
	{Name: "trap", Params: []Param{tU32}},
	{Name: "unsupported", Params: []Param{tString}}, // this case has no semantics, and the text says why
}
