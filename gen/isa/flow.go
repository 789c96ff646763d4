package isa

import "math"

// A Flow says where execution goes after an instruction. In the zero Flow it
// goes on to the next one.
type Flow struct {
	Branch      bool // it jumps
	Conditional bool // it jumps or goes on
	Call        bool // it jumps, and saves the address of the next instruction
	Indirect    bool // the target of the branch or call is in a register
	End         bool // the wave ends
}

// FallsThrough reports whether the next instruction may follow, at once or when a call returns.
func (f Flow) FallsThrough() bool { return !f.End && (!f.Branch || f.Conditional) }

// Flow returns where execution goes next. A function's return is an indirect
// branch.
func (in Inst) Flow() Flow {
	if in.form == nil {
		return Flow{}
	}
	flags := in.form.Flags
	_, direct := in.displacement()
	return Flow{
		Branch:      flags&Branch != 0,
		Conditional: flags&Conditional != 0,
		Call:        flags&Call != 0,
		Indirect:    flags&(Branch|Call) != 0 && !direct,
		End:         flags&Return != 0,
	}
}

// opAddPC is the one branch whose displacement is a source, and counts bytes.
const opAddPC Op = "s_add_pc_i64"

// BranchTarget returns where a branch or call at an address jumps to. ok is
// false for an indirect one, and for any other instruction.
func (in Inst) BranchTarget(address uint64) (target uint64, ok bool) {
	bytes, ok := in.displacement()
	if !ok {
		return 0, false
	}
	return address + uint64(in.size) + uint64(bytes), true
}

// displacement returns how many bytes a direct branch jumps, from the instruction after it.
func (in *Inst) displacement() (bytes int64, ok bool) {
	if s := in.number("branch"); s != nil {
		return 4 * s.value(&in.bits), true
	}
	if in.shape().Op != opAddPC {
		return 0, false
	}
	o, _ := in.Operand(Src0)
	if has32BitLiteral := in.size == 8; has32BitLiteral {
		return int64(int32(o.Value)), true
	}
	return int64(o.Value), o.File == Constant
}

// number returns the instruction's Imm if it is of the kind, and otherwise nil.
func (in *Inst) number(kind string) *slot {
	if s := in.shape().layout.byRole[0][Imm]; s != nil && s.Kind == kind {
		return s
	}
	return nil
}

// BranchTo returns the same branch or call, of the same length, changed so that
// it jumps to target when it is at address. It fails with [ErrOperand] if that is
// out of its reach, or if the instruction has no offset to change.
func (in Inst) BranchTo(address, target uint64) (Inst, error) {
	bytes := int64(target - address - uint64(in.size))
	offset := in.number("branch")
	least, most := int64(4*math.MinInt16), int64(4*math.MaxInt16)
	switch {
	case offset != nil:
		offset.bits.set(&in.bits, offset.params.Encode(bytes/4))
	case in.Op() == opAddPC && in.size == 8:
		least, most = math.MinInt32, math.MaxInt32
		in.bits.setDword(1, uint32(bytes))
	case in.Op() == opAddPC && in.size == 12:
		least, most = math.MinInt64, math.MaxInt64
		in.bits.setDword(1, uint32(bytes))
		in.bits.setDword(2, uint32(bytes>>32))
	default:
		return Inst{}, errorf(ErrOperand, "%q has no branch offset", in)
	}
	switch {
	case bytes%4 != 0:
		return Inst{}, errorf(ErrOperand, "%s at %#x cannot branch to %#x: the distance is not a multiple of 4", in.Mnemonic(), address, target)
	case bytes < least || bytes > most:
		return Inst{}, errorf(ErrOperand, "the branch target is out of range: it is %d bytes away, and %s reaches from %d to %d", bytes, in.Mnemonic(), least, most)
	}
	return in, nil
}

// BuildBranch returns the branch or call that jumps to target when it is at
// address, and fails as [Inst.BranchTo] does. operands are those before the
// offset, such as the register that s_call_b64 saves its address in.
func (t *Target) BuildBranch(op Op, address, target uint64, operands ...Operand) (Inst, error) {
	offset := Const(0)
	if op == opAddPC {
		offset = Const(math.MaxInt64) // which takes a 64-bit literal
	}
	in, err := t.Build(op, append(operands[:len(operands):len(operands)], offset), nil)
	if err != nil {
		return Inst{}, err
	}
	return in.BranchTo(address, target)
}
