package depend

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// A span is a run of places, from lo up to hi. A register is two places, one for each half.
type span struct{ lo, hi uint16 }

// The first place of each file. SGPRs and the special registers after them have the numbers of their encodings.
const (
	firstVGPR     = 0
	firstAGPR     = firstVGPR + 2*(1024+32)
	firstSGPR     = firstAGPR + 2*(256+32)
	firstTTMP     = firstSGPR + 2*128
	firstSpecial  = firstTTMP + 2*32
	firstHardware = firstSpecial + 2*256
)

func (s span) overlaps(t span) bool { return s.lo < t.hi && t.lo < s.hi }

func (s span) intersect(t span) span { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }

// signature has a bit for each register, modulo 64, to rule out overlaps quickly.
func (s span) signature() uint64 {
	count := (s.hi+1)/2 - s.lo/2
	if count >= 64 {
		return ^uint64(0)
	}
	ones, first := uint64(1)<<count-1, s.lo/2%64
	return ones<<first | ones>>(64-first)
}

func registers(first uint16, index, dwords int) span {
	return span{first + 2*uint16(index), first + 2*uint16(index+dwords)}
}

// special returns where a special register is. VCC follows the SGPRs, so that primers cover it.
func special(index int, halves uint16) span {
	lo := firstSpecial + 2*uint16(index)
	if index == isa.VCCLo || index == isa.VCCHi {
		lo = firstSGPR + 2*uint16(index)
	}
	return span{lo, lo + halves}
}

// String returns the registers' name in assembly, or "" if they have none.
func (s span) String() string {
	name := func(file isa.File, first uint16) string {
		index := int(s.lo-first) / 2
		dwords := int(s.hi-first+1)/2 - index
		if file == isa.SGPR && index >= isa.VCCLo {
			file = isa.Special
		}
		if file == isa.Special && index == isa.SCC {
			return "scc"
		}
		return isa.Reg(file, index, dwords).String()
	}
	switch {
	case s.lo >= s.hi, s.lo >= firstHardware:
		return ""
	case s.lo < firstAGPR:
		return name(isa.VGPR, firstVGPR)
	case s.lo < firstSGPR:
		return name(isa.AGPR, firstAGPR)
	case s.lo < firstTTMP:
		return name(isa.SGPR, firstSGPR)
	case s.lo < firstSpecial:
		return name(isa.TTMP, firstTTMP)
	}
	return name(isa.Special, firstSpecial)
}

// A use is an operand that is in registers, or a register that a flag implies.
type use struct {
	span
	storage       isa.Storage
	role          isa.Role
	read, written bool
}

type wait struct {
	counter isa.Counters
	count   uint8
}

// An Op is an instruction as the rules see it.
type Op struct {
	Inst    isa.Inst
	Address uint64
	// Leaves says that it goes to another function, and Returns
	// that the caller then counts on every load having finished.
	Leaves, Returns bool
	IsFollowed      bool // the walk goes on in that function

	class     *class
	uses      []use
	signature uint64
	waits     []wait
	waitsFor  isa.Counters
	states    uint8 // the wait states that it stands for
	numbering numbering
	room      [5]use // for the uses of most instructions
}

// A numbering is how the wave's MODE changes the numbers of VGPRs. It has two
// bits for each of src0, src1, src2 and the result.
type numbering struct {
	high    uint8 // the bits above an operand's eight
	indexed uint8 // whether M0 is added
}

// IsBarrier reports whether the instruction lets other waves go on.
func (op *Op) IsBarrier() bool { return op.class.barrier }

// Describe makes op the instruction at an address, for a wave in a state. It
// reuses op's memory. inLDS says that a flat address leads to LDS.
func (w *Walker) Describe(op *Op, in isa.Inst, address uint64, s *State, inLDS bool) {
	*op = Op{Inst: in, Address: address, class: w.classOf(in.Groups(inLDS)), uses: op.room[:0], waits: op.waits[:0], states: 1, numbering: s.numbering}
	format := in.Format()
	if format != isa.FormatSOPP {
		for o := range in.Operands() {
			if o.File != isa.Constant {
				w.addOperand(op, &o)
			}
		}
	}
	w.addImplied(op)
	if format == isa.FormatSOPP || format == isa.FormatSOPK || format == isa.FormatSOPC {
		w.describeControl(op)
	}
	for counter, count := range in.Waits() {
		op.waits, op.waitsFor = append(op.waits, wait{counter, uint8(count)}), op.waitsFor|counter
	}
	for i := range op.uses {
		op.signature |= op.uses[i].signature()
	}
}

func (w *Walker) describeControl(op *Op) {
	imm, _ := op.Inst.Operand(isa.Imm)
	switch op.Inst.Op() {
	case "s_nop":
		op.states = uint8(imm.Value%uint64(w.mostNopCount) + 1)
	case "s_set_vgpr_msb":
		op.numbering.high = uint8(imm.Value)
	case "s_set_gpr_idx_on", "s_set_gpr_idx_mode":
		op.numbering.indexed = uint8(imm.Value)
	case "s_set_gpr_idx_off":
		op.numbering.indexed = 0
	}
	if r, ok := op.Inst.HardwareRegister(); ok {
		_, gets := op.Inst.Operand(isa.Dst)
		op.uses = append(op.uses, use{registers(firstHardware, r.ID, 1), isa.InHardwareRegister, isa.Other, gets, !gets})
	}
}

func (w *Walker) addOperand(op *Op, o *isa.Operand) {
	u := use{role: o.Role, read: o.Read, written: o.Written}
	unknown := o.Relative
	var file span
	switch o.File {
	case isa.VGPR:
		if op.numbering != (numbering{}) {
			if field, moves := op.fieldOf(o); moves {
				o.Index += 256 * int(op.numbering.high>>(2*field)&3)
				unknown = unknown || op.class.vector && op.numbering.indexed>>field&1 != 0
			}
		}
		u.span, u.storage, file = registers(firstVGPR, o.Index, o.Dwords), isa.InVGPR, span{firstVGPR, firstAGPR}
	case isa.AGPR:
		u.span, u.storage, file = registers(firstAGPR, o.Index, o.Dwords), isa.InAGPR, span{firstAGPR, firstSGPR}
	case isa.SGPR:
		u.span, u.storage, file = registers(firstSGPR, o.Index, o.Dwords), isa.InSGPR, registers(firstSGPR, 0, isa.VCCLo)
	case isa.TTMP:
		u.span, u.storage, file = registers(firstTTMP, o.Index, o.Dwords), isa.InSGPR, span{firstTTMP, firstSpecial}
	default:
		if u.span, u.storage = w.specialUse(o); u.storage == 0 {
			return
		}
		file = u.span
	}
	loaded := op.class.loadsHalf && (o.Written || o.Role == isa.Old)
	switch {
	case unknown && w.purpose != Placing:
		return
	case unknown:
		u.span = file
	case o.File != isa.VGPR && o.File != isa.AGPR:
	case loaded && op.class.loadsHighHalf, o.Half && o.OpSel:
		u.lo++
	case loaded, o.Half:
		u.hi = u.lo + 1
	}
	op.uses = append(op.uses, u)
}

// fieldOf returns which part of a numbering applies to an operand.
func (op *Op) fieldOf(o *isa.Operand) (field uint8, moves bool) {
	const src0, src1, src2, result = 0, 1, 2, 3
	format := op.Inst.Format()
	_, swaps := op.Inst.Operand(isa.Dst1)
	switch {
	case o.Role == isa.Scale0 || o.Role == isa.Scale1:
		return 0, false
	case o.Role == isa.Dst, o.Implicit && o.Role != isa.Dst1, swaps && o.Role == isa.Src1,
		o.Role == isa.LDSAddr && op.class.writesLDS, o.Role == isa.Data && (format == isa.FormatMUBUF || format == isa.FormatMTBUF):
		return result, true
	case o.Role == isa.Src1 || o.Role == isa.Data || o.Role == isa.LDSAddr:
		return src1, true
	case o.Role == isa.Src2 || o.Role == isa.Data1 || o.Role == isa.Index:
		return src2, true
	}
	return src0, true
}

func (w *Walker) specialUse(o *isa.Operand) (span, isa.Storage) {
	at := special(o.Index, 2*uint16(o.Dwords))
	switch o.Index {
	case isa.Null, isa.SharedBase, isa.SharedLimit, isa.PrivateBase, isa.PrivateLimit, isa.PopsExitingWaveID:
		return at, 0
	case isa.VCCLo, isa.VCCHi:
		return at, isa.InVCC
	case isa.ExecLo, isa.ExecHi:
		return at, isa.InExec
	case isa.M0:
		return at, isa.InM0
	case isa.SCC:
		return special(isa.SCC, 2), isa.InSCC
	case isa.VCCZ:
		return special(isa.VCCLo, w.maskHalves), isa.InZeroFlag
	case isa.ExecZ:
		return special(isa.ExecLo, w.maskHalves), isa.InZeroFlag
	case isa.LDSDirect:
		return special(isa.M0, 2), isa.InLDSDirect
	case isa.FlatScratchBaseLo, isa.FlatScratchBaseHi:
		return at, isa.InScratchBase
	}
	return at, isa.InOtherScalar
}

// addImplied adds the registers that the flags stand for, unless an operand names them.
func (w *Walker) addImplied(op *Op) {
	flags := op.Inst.Flags()
	if op.Inst.Format() == isa.FormatVOPD {
		flags &^= isa.ReadsVCC // which is an operand, of one half or both
	}
	add := func(at span, storage isa.Storage, read, written isa.Flags) {
		u := use{at, storage, isa.Other, flags&read != 0, flags&written != 0}
		for i := range op.uses {
			if named := &op.uses[i]; named.storage == storage && named.span == at {
				u.read, u.written = u.read && !named.read, u.written && !named.written
			}
		}
		if u.read || u.written {
			op.uses = append(op.uses, u)
		}
	}
	if flags&(isa.ReadsVCC|isa.WritesVCC) != 0 {
		add(special(isa.VCCLo, w.maskHalves), isa.InVCC, isa.ReadsVCC, isa.WritesVCC)
	}
	if flags&isa.WritesExec != 0 {
		add(special(isa.ExecLo, w.maskHalves), isa.InExec, 0, isa.WritesExec)
	}
	if flags&(isa.ReadsM0|isa.WritesM0) != 0 {
		add(special(isa.M0, 2), isa.InM0, isa.ReadsM0, isa.WritesM0)
	}
	if flags&(isa.ReadsSCC|isa.WritesSCC) != 0 {
		add(special(isa.SCC, 2), isa.InSCC, isa.ReadsSCC, isa.WritesSCC)
	}
	if flags&isa.ReadsExec != 0 {
		op.uses = append(op.uses, use{special(isa.ExecLo, w.maskHalves), isa.InActiveLanes, isa.Other, true, false})
	}
}

// covers reports whether a use is one that the party is about.
func (p *party) covers(u *use) bool {
	return u.storage&p.Storage != 0 && (p.Reads && u.read || p.Writes && u.written) && p.roles>>u.role&1 != 0 &&
		int(u.hi-u.lo+1)/2 >= p.LeastDwords && (p.SGPRs == nil || p.namesSGPR(u.span))
}

func (p *party) namesSGPR(s span) bool {
	return slices.ContainsFunc(p.SGPRs, func(n int) bool { return s.overlaps(registers(firstSGPR, n, 1)) })
}

// admits makes the party's tests of an instruction as a whole.
func (p *party) admits(op *Op) bool {
	if p.noScalarIn != 0 && slices.ContainsFunc(op.uses, func(u use) bool { return p.noScalarIn>>u.role&1 != 0 }) {
		return false
	}
	return !p.OverwritesSource || slices.ContainsFunc(op.uses, func(u use) bool {
		return u.read && u.role != isa.Old && op.writes(u.span)
	})
}

// is reports whether the instruction is the party, with any registers.
func (p *party) is(op *Op) bool {
	if !op.class.isIn(p.group) || !p.admits(op) {
		return false
	}
	for i := range op.uses {
		if p.covers(&op.uses[i]) {
			return true
		}
	}
	return p.Storage == 0
}

func (op *Op) isAmong(parties []party) bool {
	for i := range parties {
		if parties[i].is(op) {
			return true
		}
	}
	return false
}

func (op *Op) writes(s span) bool {
	for i := range op.uses {
		if u := &op.uses[i]; u.written && u.overlaps(s) {
			return true
		}
	}
	return false
}
