package isa

import (
	"strings"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
	"github.com/tdgen/tdgen/internal/subtarget"
)

// An attempt tries to put some operands into one form. Parse and
// Build both go through it, so they refuse the same things.
type attempt struct {
	symbolic.Scanner // holds the first fault
	in               Inst
	layout           *layout

	start  *symbolic.Token
	places [maxSlots]*symbolic.Token // where each slot was given, or nil
	codes  [maxSlots]uint16          // the source code of each register that was given

	opSel, opSelHi, negLo, negHi slotSet // the modifiers that came with operands
	literal                      use
}

// A slotSet has a bit for each index in layout.slots.
type slotSet uint32

func (set *slotSet) addIf(s *slot, on bool) {
	if on {
		*set |= 1 << s.index
	}
}

func (set slotSet) has(s *slot) bool { return set>>s.index&1 != 0 }

// An argument is an operand as it was given. One without a File is an export's source that is off.
type argument struct {
	Operand
	typ     Type // at which a constant is given
	forced  use  // by lit() or lit64()
	stray   bool // marked as a register that the operand should not have
	exact   bool // the value must read back as it is, where text may write a 32-bit literal as negative
	isFloat bool
	float   float64
}

// begin starts over. The first token is the mnemonic, and the last is End.
func (a *attempt) begin(f *form, tokens []symbolic.Token) {
	*a = attempt{in: Inst{form: f, bits: words{f.Bits[0], f.Bits[1]}}, layout: f.layout, start: &tokens[0]}
	a.Tokens = tokens[1:]
}

func (a *attempt) chip() *subtarget.Chip { return a.layout.target.chip }

// put writes a slot's bits, and reports whether the encoding can hold them all.
func (a *attempt) put(s *slot, raw uint64) bool {
	s.bits.set(&a.in.bits, raw)
	return s.raw(&a.in.bits) == raw
}

func (a *attempt) setNumber(s *slot, at *symbolic.Token, v int64) {
	if a.Fault != nil {
		return
	}
	a.places[s.index] = at
	switch p := s.params; {
	case v != 0 && p.Min == p.Max:
		a.Fail(at, "%s does not take %s on %s", a.in.form.Mnemonic, p.Name, a.layout.target.name)
	case v < p.Min || v > p.Max:
		a.Fail(at, "%s must be from %d to %d", p.Name, p.Min, p.Max)
	case s.kind.Valid != nil && !s.kind.Valid(p, p.Encode(v)):
		a.Fail(at, "%#x is not a valid %s on %s", v, p.Name, a.layout.target.name)
	case a.put(s, p.Encode(v)):
	case p.Encode(v)&s.constant != s.constant:
		a.Fail(at, "with these operands, %s needs %s", a.in.form.Mnemonic, s.describe(int64(s.constant)))
	default:
		a.Fail(at, "%s cannot encode %s", a.in.form.Mnemonic, s.describe(v))
	}
}

// describe returns a value of a number's slot as text.
func (s *slot) describe(v int64) string {
	return strings.TrimSpace(string(s.kind.Print(nil, s.params, v)))
}

func (a *attempt) setOperand(s *slot, at *symbolic.Token, arg *argument) {
	if a.Fault != nil || arg.File == 0 && s.coding == codedExport {
		return
	}
	a.places[s.index] = at
	if arg.File == Constant {
		a.setConstant(s, at, arg)
	} else {
		a.setRegister(s, at, arg)
	}
	for _, m := range [...]struct {
		name string
		on   bool
		bit  uint8
	}{{"neg", arg.Neg, s.Neg}, {"abs", arg.Abs, s.Abs}, {"sext", arg.Sext, s.Sext}} {
		switch {
		case !m.on:
		case m.bit == 0 || m.name == "neg" && !s.Signs:
			a.Fail(at, "%s of %s does not take the modifier %s", s.Name, a.in.form.Mnemonic, m.name)
		default:
			a.in.bits.setFlag(m.bit)
		}
	}
	a.opSel.addIf(s, arg.OpSel && (arg.File != VGPR || s.regs == nil || !s.regs.highInIndex))
}

func (a *attempt) setRegister(s *slot, at *symbolic.Token, arg *argument) {
	r, o := s.regs, &arg.Operand
	if r == nil {
		a.mismatch(at, "%s must be a constant", s.Name)
		return
	}
	if o.File == Special && (specialName(o.Index, o.Dwords) == "" || !hasSpecial(a.chip(), o.Index)) {
		a.Fail(at, "%s has no such register", a.layout.target.name)
		return
	}
	code, exists := r.codeOf(o)
	anyWidth := o.File == Special && (o.Index == Null || specials[o.Index].sourceOnly)
	switch {
	case o.File == VGPR && o.Half && !r.class.Half && !a.chip().Has("real-true16"):
		a.Fail(at, "half of a register needs target feature real-true16")
	case o.Dwords != r.dwords && !anyWidth, o.Half != (r.class.Half && o.File == VGPR):
		a.Fail(at, "%s must be %v", s.Name, wanted{s})
	case !exists || r.uses[code] != useRegister && (r.uses[code] != useStray || !arg.stray) || !a.putCode(s, code):
		a.Fail(at, "%s cannot be %v: it must be %v", s.Name, bare(*o), wanted{s})
	}
}

// putCode writes a source code in the way that the slot has it.
func (a *attempt) putCode(s *slot, code uint) bool {
	a.codes[s.index] = uint16(code)
	switch s.coding {
	case codedExport:
		return true // where it goes depends on compr
	case codedSource:
		if code < codeVector {
			code |= uint(s.constant) & codeAcc
		}
	case codedSDWA:
		code ^= codeVector
	case codedDualDst:
		code &^= 1
	case codedSDWADst:
		if code == VCCLo {
			return a.put(s, 0)
		}
		return code < 128 && a.put(s, uint64(code|128))
	}
	return a.put(s, uint64(code))
}

// finish fills in what was left out, and checks the whole.
func (a *attempt) finish() {
	end := a.Peek(0)
	for i := range a.layout.slots {
		switch s := &a.layout.slots[i]; {
		case a.Fault != nil:
			return
		case s.kind == nil || s.implicit || a.places[i] != nil:
		case s.constant != 0:
			a.Fail(end, "with these operands, %s needs %s", a.in.form.Mnemonic, s.describe(int64(s.constant)))
		case !s.params.Optional:
			a.Fail(end, "%s is missing", s.params.Name)
		default:
			a.put(s, s.params.Encode(s.params.Default))
		}
	}
	if a.Fault != nil {
		return
	}
	a.placeSelections()
	a.placeExports()
	size := a.layout.measure(&a.in.bits)
	if a.in.size = uint8(size); size > maxSize {
		a.blame(a.layout.offender(&a.in.bits), "these operands have no encoding")
	}
	if a.checkRules(); a.Fault != nil {
		a.Fault.Unread = -1 // this form was meant
	}
}

// placeSelections sets the bits that the operands themselves ask for. They
// come last because they are also elements of op_sel and the like.
func (a *attempt) placeSelections() {
	w, opSel := &a.in.bits, a.layout.field(FieldOpSel)
	explicit := opSel != nil && opSel.value(w) != 0
	for _, s := range a.layout.operands {
		at := a.places[s.index]
		if at == nil {
			continue
		}
		isHalf := s.regs != nil && s.regs.class.Half && a.codes[s.index] >= codeVector
		if explicit && isHalf && s.OpSel != 0 && w.flag(s.OpSel) != a.opSel.has(s) {
			a.blame(opSel, "op_sel disagrees with the .l or .h of %s", s.Name)
		}
		for _, m := range [...]struct {
			set slotSet
			bit uint8
		}{{a.opSel, s.OpSel}, {a.opSelHi, s.OpSelHi}, {a.negLo, s.Neg}, {a.negHi, s.NegHi}} {
			switch {
			case !m.set.has(s):
			case m.bit == 0:
				a.Fail(at, "%s of %s cannot select or negate a half", s.Name, a.in.form.Mnemonic)
			default:
				w.setFlag(m.bit)
			}
		}
	}
}

// placeExports writes an export's sources, and which of them are on.
func (a *attempt) placeExports() {
	exports, enabled := a.layout.exports, uint64(0)
	compressed := len(exports) > 0 && a.in.setting("compr") != 0
	for i, s := range exports {
		home := s
		if compressed {
			home = exports[i/2]
			if first := exports[i&^1]; a.codes[s.index] != a.codes[first.index] && a.places[s.index] != nil {
				a.blame(s, "a compressed export names each register twice")
			}
		}
		if a.places[s.index] != nil {
			a.put(home, uint64(a.codes[s.index]))
			enabled |= 1 << i
			if compressed {
				enabled |= 2 << (i &^ 1)
			}
		}
	}
	if len(exports) > 0 {
		a.put(a.layout.field("en"), enabled)
	}
}

// mismatch records that an operand is of the wrong sort altogether, so that a
// form which has a finer objection to it explains the failure.
func (a *attempt) mismatch(at *symbolic.Token, format string, args ...any) {
	a.Fail(at, format, args...)
	a.Fault.Unread++
}

// blame records a fault at a slot, or at the mnemonic if the slot was not given.
func (a *attempt) blame(s *slot, format string, args ...any) {
	at := a.start
	if s != nil && a.places[s.index] != nil {
		at = a.places[s.index]
	}
	a.Fail(at, format, args...)
}
