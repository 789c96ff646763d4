package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The values of SDWA's selects after the four bytes, and of its dst_unused.
const (
	selectLowWord  = 4
	selectHighWord = 5
	selectDword    = 6

	unusedSignExtend = 1
	unusedPreserve   = 2
)

// operand returns the instruction's operand for a name, or nil.
func (t *run) operand(name string) *isa.Operand {
	role, _ := lang.RoleOf(name)
	return t.inst.operand(role)
}

func isNull(o *isa.Operand) bool { return o.File == isa.Special && o.Index == isa.Null }

// wholeType returns the type of all of an operand, which for a packed operation is two of those declared.
func (t *run) wholeType(declared lang.Operand) lang.Type {
	if t.semantics.Scope == lang.Packed {
		declared.Type.Len = 2
	}
	return declared.Type
}

// view returns the bank through which an operand sees the VGPRs.
func (t *run) view(o *isa.Operand) micro.Bank {
	dst := t.inst.operand(isa.Dst)
	tied := o.Implicit && dst != nil && dst.File == o.File && dst.Index == o.Index
	isBuffer := t.inst.Format == isa.FormatMUBUF || t.inst.Format == isa.FormatMTBUF
	switch {
	case o.Role == isa.Scale0 || o.Role == isa.Scale1:
		return micro.UnmovedVGPRs
	case o.Role == isa.Dst || o.Role == isa.LDSAddr && t.inst.Flags&isa.MayLoad != 0 || tied || isBuffer && o.Role == isa.Data:
		return micro.DstVGPRs
	case o.Role == isa.Src1 && t.inst.operand(isa.Dst1) != nil:
		return micro.DstVGPRs // a swap reads its destination
	case o.Role == isa.Src1 || o.Role == isa.Data:
		return micro.Src1VGPRs
	case o.Role == isa.Src2 || o.Role == isa.Data1:
		return micro.Src2VGPRs
	}
	return micro.Src0VGPRs
}

// registers returns the words of an operand that is stored in the wave.
func (t *run) registers(o *isa.Operand) []word {
	first, count := word{n: uint32(o.Index)}, 0
	end := o.Index + o.Dwords
	switch o.File {
	case isa.VGPR:
		first.bank, count = t.view(o), t.VGPRs
		reach := &t.result.Reach[first.bank]
		if reach[1] == 0 {
			reach[0] = uint16(o.Index)
		}
		reach[0], reach[1] = min(reach[0], uint16(o.Index)), max(reach[1], uint16(end))
	case isa.AGPR:
		first.bank, count = micro.AGPRs, t.AGPRs
	case isa.SGPR:
		first.bank, count = micro.SGPRs, t.SGPRs
	case isa.TTMP:
		first, count = special(micro.TTMP0+o.Index), micro.TTMPs
	case isa.Special:
		first, count = special(SpecialWord(o.Index)), micro.TTMP0
	}
	name := isa.Reg(o.File, o.Index, o.Dwords)
	switch {
	case !t.isModelled(o):
		refuse("the register %s is not modelled", name)
	case end > count && !t.RegistersOnly:
		refuse("%w: %s is beyond the wave's %d %ss", ErrRegister, name, count, o.File)
	case end > count: // package wave promises ErrNoSemantics for all that it cannot execute
		refuse("%s is beyond the wave's %d %ss", name, count, o.File)
	}
	return t.consecutive(first, o.Dwords)
}

// SpecialWord returns where one of isa's special registers starts in the bank of those.
func SpecialWord(index int) int {
	if isa.SharedBase <= index && index <= isa.PrivateLimit {
		return micro.SharedBase + 2*(index-isa.SharedBase)
	}
	return index
}

func (t *run) isModelled(o *isa.Operand) bool {
	switch o.File {
	case isa.VGPR, isa.SGPR:
		return true
	case isa.Special:
		switch o.Index {
		case isa.VCCLo, isa.VCCHi, isa.ExecLo, isa.ExecHi, isa.M0:
			return true
		case isa.LDSDirect, isa.PopsExitingWaveID:
			return false
		}
	}
	return !t.RegistersOnly
}

// condition returns the bool that a source such as src_scc stands for.
func (t *run) condition(o *isa.Operand) (v value, ok bool) {
	mask := func(index int) value {
		return value{Type: t.maskType(), words: t.consecutive(special(index), t.lanes/32)}
	}
	switch {
	case o.File != isa.Special:
	case o.Index == isa.Null:
		return t.truth(false), true
	case o.Index == isa.SCC:
		return mask(micro.SCC).as(lang.Bool), true
	case o.Index == isa.VCCZ:
		return t.isZero(mask(isa.VCCLo)), true
	case o.Index == isa.ExecZ:
		return t.isZero(mask(isa.ExecLo)), true
	}
	return v, false
}

func checkWidth(o *isa.Operand, typ lang.Type, optional bool) {
	if o.File != isa.Special && o.Dwords != typ.Words() && (!optional || o.Dwords > typ.Words()) {
		refuse("its semantics have %d bits where the instruction has %s", typ.Size(), isa.Reg(o.File, o.Index, o.Dwords))
	}
}

// rawWords returns an operand before its modifiers, in as many words as a type has.
func (t *run) rawWords(o *isa.Operand, typ lang.Type, optional bool) []word {
	words := t.consecutive(literalWord(0), typ.Words())
	if o.File == isa.Constant {
		bits := t.constantBits(o, typ)
		// A constant fills an operand of several elements, unless that is a packed pair.
		period := len(words)
		if typ.Len > 2 {
			period = typ.Element().Words()
		}
		for i := range words {
			words[i] = literalWord(uint32(bits >> (i % period * 32)))
		}
	} else if holds, ok := t.condition(o); ok {
		words[0] = t.resize(lang.U32, holds).words[0]
	} else {
		checkWidth(o, typ, optional)
		copy(words, t.registers(o))
	}
	return words
}

// constantBits returns a constant as an operation of the given type reads it.
// It may change the operand's OpSel.
func (t *run) constantBits(o *isa.Operand, typ lang.Type) uint64 {
	const smallestInline, largestInline = 0xfff0, 64 // the inline integers, in 16 bits
	isMixedBF16 := typ == lang.F32 && (o.Type == isa.BF16 || o.Type == isa.V2BF16)
	switch {
	case o.Literal && typ == lang.I64 && o.Value>>32 == 0 && !t.hasLongLiteral():
		return uint64(int32(o.Value))
	case o.Literal || o.Role == isa.Imm:
		return o.Value
	case t.inst.Flags&isa.SDWA != 0 && smallestInline <= o.Value && o.Value <= 0xffff:
		return uint64(int16(o.Value)) // a select can reach all 32 bits
	case typ.Element() != lang.BF16 && !isMixedBF16 || o.Value <= largestInline || o.Value >= smallestInline:
		return o.Value
	}
	// From gfx1250 the hardware supplies an inline float as an f32, so the bf16 is its high half.
	const inverseTwoPi = 0x3e22f983
	whole := o.Value << 16
	if o.Value == inverseTwoPi>>16 {
		whole = inverseTwoPi
	}
	switch packed, fromF32 := o.Type == isa.V2BF16, t.Processor.HasFeature("gfx1250-insts"); {
	case isMixedBF16: // the statements choose its half
		return whole
	case !packed && o.OpSel:
		o.OpSel = false
	case packed && !fromF32 && t.Processor.Generation() >= 11:
		return o.Value<<16 | o.Value // a dot product takes it for both factors, whatever op_sel says
	case !fromF32:
	case packed:
		return whole
	case t.inst.Format == isa.FormatVOP3:
		return whole & 0xffff
	}
	return o.Value
}

// hasLongLiteral reports whether the instruction's literal has 64 bits, which only encodings of one word can carry.
func (t *run) hasLongLiteral() bool {
	switch t.inst.Format {
	case isa.FormatSOP1, isa.FormatSOP2, isa.FormatSOPC, isa.FormatVOP1, isa.FormatVOP2, isa.FormatVOPC:
		return t.inst.Len == 12
	}
	return false
}

// maskOperand returns the registers of a bool, which an encoding may leave out. It is nil if there are none.
func (t *run) maskOperand(declared lang.Operand) *isa.Operand {
	o, implied := t.operand(declared.Name), isa.ReadsVCC
	if role, _ := lang.RoleOf(declared.Name); role == isa.SDst || role == isa.Dst {
		implied = isa.WritesVCC
	}
	switch {
	case t.semantics.Scope == lang.Scalar:
		return &sccOperand
	case o != nil:
		return o
	case t.inst.Flags&implied != 0:
		return &vccOperands[t.lanes/64]
	case !declared.Optional:
		refuse("it has no register for the lane mask of its semantics")
	}
	return nil
}

var (
	sccOperand  = isa.Reg(isa.Special, isa.SCC, 1)
	vccOperands = [...]isa.Operand{isa.Reg(isa.Special, isa.VCCLo, 1), isa.Reg(isa.Special, isa.VCCLo, 2)}
)

// readOperand returns the value with which an operand's variable starts.
func (t *run) readOperand(declared lang.Operand) value {
	if declared.Type == lang.Bool {
		return t.readMask(t.maskOperand(declared))
	}
	typ, o := t.wholeType(declared), t.operand(declared.Name)
	if o == nil {
		if !declared.Optional {
			refuse("it lacks the operand %s of its semantics", declared.Name)
		}
		return t.constant(typ, 0)
	}
	words := t.rawWords(o, typ, declared.Optional)
	if o.Role == isa.Src0 && !t.semantics.uses(lang.OpDPP) {
		words = t.shuffled(words)
	}
	if t.semantics.Scope == lang.Scalar && words[0].bank.IsVector() {
		words = t.inFirstActiveLane(words)
	}
	v := t.selectPart(declared.Name, o, typ, words)
	if t.semantics.appliesSigns(declared.Name) || !o.Neg && !o.Abs && !o.NegHi {
		return v
	}
	if v.Len == 0 {
		return t.changeSign(v, o.Abs, o.Neg)
	}
	for i, element := range v.elements {
		neg := o.Neg
		if i%2 == 1 && t.isPackedFormat() {
			neg = o.NegHi
		}
		v = t.withElement(v, i, t.changeSign(element, o.Abs, neg))
	}
	return v
}

func (t *run) readMask(o *isa.Operand) value {
	switch {
	case o == nil:
		return t.truth(false)
	case t.semantics.Scope == lang.Scalar:
		scc, _ := t.condition(o)
		return scc
	}
	return t.laneMask(value{Type: t.maskType(), words: t.rawWords(o, t.maskType(), false)})
}

func (t *run) isPackedFormat() bool {
	_, hasOpSelHi := t.inst.field(isa.FieldOpSelHi)
	return hasOpSelHi || t.inst.Format == isa.FormatVOP3P
}

// sdwaSelect returns the value of one of SDWA's selects.
func (t *run) sdwaSelect(role isa.Role) int {
	var field isa.Field
	switch role {
	case isa.Src0:
		field = isa.FieldSrc0Sel
	case isa.Src1:
		field = isa.FieldSrc1Sel
	case isa.Dst:
		field = isa.FieldDstSel
	}
	sel, present := t.inst.field(field)
	switch {
	case !present:
		return selectDword
	case sel > selectDword:
		refuse("an SDWA modifier has a reserved value")
	}
	return int(sel)
}

// selected returns the bits that an SDWA select names.
func selected(sel int) (offset, width int) {
	if sel == selectLowWord || sel == selectHighWord {
		return (sel - selectLowWord) * 16, 16
	}
	return sel * 8, 8
}

// selectPart applies SDWA's select and op_sel to an operand that is read.
func (t *run) selectPart(name string, o *isa.Operand, typ lang.Type, words []word) value {
	if sel := t.sdwaSelect(o.Role); sel != selectDword && o.Role != isa.Dst {
		offset, width := selected(sel)
		part := t.unpack(lang.Uint(width), words, offset, false)
		if o.Sext {
			part = part.as(lang.Int(width))
		}
		return t.unpack(typ, t.resize(lang.U32, part).words, 0, false)
	}
	_, hasOpSelHi := t.inst.field(isa.FieldOpSelHi)
	switch {
	case t.semantics.appliesOpSel(name):
	case typ.Len == 2 && hasOpSelHi && o.Role != isa.Dst && !o.Implicit:
		pair := t.unpack(typ, words, 0, false)
		if typ.Bits >= 32 && t.Processor.Generation() >= 12 && !words[0].bank.IsVector() {
			return t.withElement(pair, 1, pair.elements[0]) // both halves get a scalar source's first element
		}
		low, high := pair.elements[lang.Bit(o.OpSel)], pair.elements[lang.Bit(o.OpSelHi)]
		return t.withElement(t.withElement(pair, 0, low), 1, high)
	case !t.inHighHalf(o):
	case o.File == isa.Constant:
		refuse("op_sel on a constant is not modelled")
	case typ.Size() <= 16:
		return t.unpack(typ, words, 16, false)
	case o.Half && typ.Size() == 32:
		return t.unpack(typ, t.unpack(lang.U16, words, 16, false).words, 0, false)
	default:
		refuse("op_sel is undefined on an operand that is wider than 16 bits")
	}
	return t.unpack(typ, words, 0, false)
}

// inHighHalf reports whether op_sel picks an operand's high half. An accumulator that the text leaves out is where the result is.
func (t *run) inHighHalf(o *isa.Operand) bool {
	if dst := t.inst.operand(isa.Dst); o.Implicit && o.File == isa.VGPR && dst != nil && dst.Index == o.Index {
		return dst.OpSel
	}
	return o.OpSel
}
