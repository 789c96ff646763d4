package isa

import "slices"

// A use is what a source code means to one operand.
type use uint8

const (
	useNone use = iota
	useRegister
	// useStray is the high half of a VGPR where fake16 has only whole ones. LLVM
	// prints it as a register from v128, with a comment that says it is invalid.
	useStray
	useInline
	useLiteral
	useLiteral64
)

// A regSetKey holds all that decides which codes an operand takes.
type regSetKey struct {
	class                      *RegClass
	inline, literal, literal64 bool
	noAGPRs, written           bool
}

// A codeSet is a register class and its constants, as one processor has them.
type codeSet struct {
	regSetKey
	uses    [codeCount]use
	scalars *scalarMap
	dwords  int
	// vectorAlignment is the multiple at which a tuple of vector registers starts.
	vectorAlignment int
	// highInIndex says that bit 7 of a VGPR's code selects its half.
	highInIndex bool
}

func (t *Target) newCodeSet(key regSetKey) *codeSet {
	c := key.class
	r := &codeSet{regSetKey: key, scalars: t.scalars, dwords: c.Dwords, highInIndex: c.Half && c.VGPRs <= 128}
	if r.dwords == 0 {
		r.dwords = t.WaveSize() / 32
	}
	for code, reg := range t.scalars.regs {
		switch {
		case key.inline && isInlineCode(uint(code), t.chip):
			r.uses[code] = useInline
		case key.literal && code == codeLiteral:
			r.uses[code] = useLiteral
		case key.literal64 && code == codeLiteral64:
			r.uses[code] = useLiteral64
		case r.takesScalar(reg):
			r.uses[code] = useRegister
		}
	}
	step := 1
	if t.chip.AlignedVGPRs && r.dwords > 1 && !c.Unaligned {
		step = 2
	}
	r.vectorAlignment = step
	vgprs := min(c.VGPRs, 256)
	switch {
	case r.highInIndex:
		vgprs *= 2
	case vgprs == 256 && t.chip.Has("1024-addressable-vgprs"):
		vgprs += r.dwords - 1 // a tuple may run on past v255
	case vgprs == 128 && r.dwords == 1 && !key.written:
		for i := vgprs; i < 256; i++ {
			r.uses[codeVector+i] = useStray
		}
	}
	for i := 0; i+r.dwords <= vgprs; i += step {
		r.uses[codeVector+i] = useRegister
	}
	for i := 0; i+r.dwords <= min(c.AGPRs, 256) && !key.noAGPRs; i += step {
		r.uses[codeAcc+codeVector+i] = useRegister
	}
	return r
}

// scalarAlignment returns the multiple at which a tuple of scalar registers starts.
func scalarAlignment(dwords int) int {
	if dwords > 2 {
		return 4
	}
	return max(dwords, 1)
}

func (r *codeSet) takesScalar(reg scalarReg) bool {
	index := int(reg.index)
	aligned := index%scalarAlignment(r.dwords) == 0
	switch reg.file {
	case SGPR:
		return r.class.SGPRs && aligned && index+r.dwords <= r.scalars.sgprs
	case TTMP:
		return r.class.TTMPs && aligned && index+r.dwords <= r.scalars.ttmps
	case Special:
		name := specialName(index, r.dwords)
		if name == "" {
			return false
		}
		anyScalar := r.class.Dwords == 0 && index != LDSDirect
		return anyScalar || specials[index].sourceOnly && r.inline || slices.Contains(r.class.Specials, name)
	}
	return false
}

// describe sets the register of o from its code.
func (r *codeSet) describe(code uint, o *Operand) {
	o.Dwords = r.dwords
	switch {
	case code < codeVector:
		reg := r.scalars.regs[code]
		o.File, o.Index = reg.file, int(reg.index)
	case code >= codeAcc:
		o.File, o.Index = AGPR, int(code&255)
	case r.highInIndex || r.uses[code] == useStray:
		o.File, o.Index, o.Half, o.OpSel = VGPR, int(code&127), true, code&128 != 0
	default:
		o.File, o.Index, o.Half = VGPR, int(code&255), r.class.Half
	}
}

// codeOf returns the code of a register, whether or not the set has it.
func (r *codeSet) codeOf(o *Operand) (uint, bool) {
	if o.Index < 0 || o.Index > 255 {
		return 0, false
	}
	code := uint(o.Index)
	switch {
	case o.File == AGPR:
		return codeAcc | codeVector | code, true
	case o.File != VGPR:
		i := slices.Index(r.scalars.regs[:], scalarReg{o.File, uint8(code)})
		return uint(i), i >= 0 && o.File != 0
	case r.highInIndex && o.OpSel:
		return codeVector | 128 | code, code < 128
	}
	return codeVector | code, code < 128 || !r.highInIndex
}
