package lang

// These have no For. A test holds the machine to performing each.
var machinePrimitives = []*Primitive{
	// Constants of the processor and the instruction.
	{Op: OpFeature, Name: "feature", Reach: OfInstruction, Params: []Param{tString}, Result: tBool},
	{Op: OpField, Name: "field", Reach: OfInstruction, Params: []Param{tString}, Result: tI32}, // a modifier; zero where the encoding has none
	{Op: OpPresent, Name: "present", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpIsConstant, Name: "is_constant", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpIsLiteral, Name: "is_literal", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpIsVector, Name: "is_vector", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpDwords, Name: "dwords", Reach: OfInstruction, Params: []Param{tOperand}, Result: tU32},

	// Statements that ask for one of an operand's modifiers apply it themselves.
	{Op: OpOpSel, Name: "op_sel", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpOpSelHi, Name: "op_sel_hi", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpHasNeg, Name: "has_neg", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpHasNegHi, Name: "has_neg_hi", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},
	{Op: OpHasAbs, Name: "has_abs", Reach: OfInstruction, Params: []Param{tOperand}, Result: tBool},

	// What DPP makes of a value, and without DPP the value. Statements that ask for it apply it themselves, and not to a.
	{Op: OpDPP, Name: "dpp", Reach: OfLanes, Over: Numbers, Params: one, Result: tT},

	// Other lanes. Lane numbers are taken modulo the wave's size.
	{Op: OpFromLane, Name: "from_lane", Reach: OfLanes, Over: Singles, Params: []Param{tT, tU32}, Result: tT}, // active or not
	{Op: OpToLane, Name: "to_lane", Reach: OfLanes, Params: []Param{tU32, tU32}, Result: tU32},                // the highest active sender wins; zero if none
	{Op: OpBallot, Name: "ballot", Reach: OfLanes, Params: []Param{tBool}, Result: tU64},                      // of active and inactive lanes
	{Op: OpOwnBit, Name: "own_bit", Reach: OfLanes, Params: []Param{tU64}, Result: tBool},                     // each lane's bit of a mask that all share

	// The register that lies a number of registers after an operand's.
	{Op: OpReadRelative, Name: "read_relative", Reach: OfWave, Params: []Param{tOperand, tU32}, Result: tNamed},
	{Op: OpWriteRelative, Name: "write_relative", Reach: OfWave, Over: Integers, Params: []Param{tOperand, tU32, tT}},

	// Memory, in the lanes that reach the statement. T is a whole number of bytes.
	{Op: OpLoad, Name: "load", Reach: OfMemory, Params: []Param{tSpace, tAddress}, Result: tNamed},
	{Op: OpStore, Name: "store", Reach: OfMemory, Over: Numbers | Arrays, Params: []Param{tSpace, tAddress, tT}},
	// The last argument is the new value, computed from OldName. The result is the old one. T has 32 or 64 bits.
	{Op: OpAtomic, Name: "atomic", Reach: OfMemory, Over: Numbers | Arrays, Params: []Param{tSpace, tAddress, tT}, Result: tT},

	// Hardware registers, by their number in a hwreg operand. They hold what was put there.
	{Op: OpHWReg, Name: "hwreg", Reach: OfWave, Params: []Param{tU32}, Result: tU32},
	{Op: OpSetHWReg, Name: "set_hwreg", Reach: OfWave, Params: []Param{tU32, tU32}},
	{Op: OpClock, Name: "clock", Reach: OfWave, Result: tU64}, // the instructions that the wave has executed

	// Barriers: -1 is the workgroup's, 1 to 16 are the named ones, and 0 is none.
	{Op: OpBarrierSignal, Name: "barrier_signal", Reach: OfWave, Params: []Param{tI32}, Result: tBool}, // whether this wave is the first
	{Op: OpBarrierWait, Name: "barrier_wait", Reach: OfWave, Params: []Param{tI32}},                    // any positive number is the barrier that the wave joined
	{Op: OpBarrierJoin, Name: "barrier_join", Reach: OfWave, Params: []Param{tI32}},
	{Op: OpBarrierLeave, Name: "barrier_leave", Reach: OfWave, Result: tBool}, // whether this wave was the last member
	{Op: OpSetBarrierMembers, Name: "set_barrier_members", Reach: OfWave, Params: []Param{tI32, tU32}},
	{Op: OpBarrierMembers, Name: "barrier_members", Reach: OfWave, Params: []Param{tI32}, Result: tU32},
	{Op: OpBarrierSignals, Name: "barrier_signals", Reach: OfWave, Params: []Param{tI32}, Result: tU32},

	{Op: OpEndProgram, Name: "end_program", Reach: OfWave},
	{Op: OpYield, Name: "yield", Reach: OfWave}, // lets other waves run
	{Op: OpTrap, Name: "trap", Reach: OfWave, Params: []Param{tU32}},
	{Op: OpUnsupported, Name: "unsupported", Reach: OfInstruction, Params: []Param{tString}}, // this case has no semantics, and the text says why
	{Op: OpInvalidAccess, Name: "invalid_access", Reach: OfWave, Params: []Param{tString}},   // a fault, if an active lane reaches it
}
