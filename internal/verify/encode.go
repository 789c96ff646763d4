package verify

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
	"github.com/tdgen/tdgen/tdparse"
)

// An encoding is the real instruction that a pseudo is on one chip.
type encoding struct {
	*isa.Instruction
	tables *isa.Tables
	shape  func() *shape
}

// real returns nil for no encoding.
func (e *encoding) real() *isa.Instruction {
	if e == nil {
		return nil
	}
	return e.Instruction
}

// A shape is how an encoding takes its operands.
type shape struct {
	slots  []*isa.OperandSpec // the registers and constants of its text, in order
	fields []field            // the other operands that it has bits for
	ties   map[string]string  // for an output, the input that is the same register
}

// A field is an operand such as clamp or src0_modifiers. It is encoded bit by bit,
// as LLVM does it, so a modifier that the instruction lacks is lost here too.
type field struct {
	name string
	bits []fieldBit
	mask uint64 // the bits of its value that are encoded
}

type fieldBit struct{ at, from int }

var (
	slotReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\d+)`) })
	tie           = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\w+)\s*=\s*\$(\w+)`) })
)

func newEncoding(tables *isa.Tables, inst *isa.Instruction, real *tdparse.Record) *encoding {
	return &encoding{inst, tables, sync.OnceValue(func() *shape {
		s, layout := &shape{ties: map[string]string{}}, &tables.Layouts[inst.Layout]
		for _, match := range slotReference().FindAllStringSubmatch(layout.Syntax, -1) {
			i, _ := strconv.Atoi(match[1])
			if spec := &tables.Operands[layout.Operands[i]]; spec.Role != 0 {
				s.slots = append(s.slots, spec)
			}
		}
		for at, b := range real.Value("Inst").Bits() {
			if b.Kind != tdparse.Ref || at >= 8*layout.Size || slices.ContainsFunc(layout.Operands, func(i int) bool {
				return tables.Operands[i].Role != 0 && tables.Operands[i].Name == b.Field
			}) {
				continue
			}
			i := slices.IndexFunc(s.fields, func(f field) bool { return f.name == b.Field })
			if i < 0 {
				i, s.fields = len(s.fields), append(s.fields, field{name: b.Field})
			}
			s.fields[i].bits, s.fields[i].mask = append(s.fields[i].bits, fieldBit{at, b.Index}), s.fields[i].mask|1<<b.Index
		}
		for _, match := range tie().FindAllStringSubmatch(real.Value("Constraints").Text(), -1) {
			s.ties[match[1]], s.ties[match[2]] = match[2], match[1]
		}
		return s
	})}
}

// The bits of an operand such as src0_modifiers that choose halves.
const (
	modifiersSuffix = "_modifiers"
	opSel           = 4
	opSelHi         = 8 // or, of src0 outside VOP3P, the high half of the result
)

// encode adds an instruction to the program. It returns the operands that it
// writes, or if there are none the register that it sets, such as SCC.
func (p *problem) encode(e *encoding, pseudo *tdparse.Record, args map[string]*isel.Node) ([]held, error) {
	shape := e.shape()
	fields := map[string]uint64{}
	for _, f := range shape.fields {
		if arg := args[f.name]; arg != nil {
			var err error
			if fields[f.name], err = p.known(arg, widthOf(f.mask), strings.HasSuffix(f.name, modifiersSuffix)); err != nil {
				return nil, err
			}
		}
	}
	// Sources come first, so that the registers are numbered as a reader expects.
	operands := make([]isa.Operand, len(shape.slots))
	for _, outputs := range []bool{false, true} {
		for i, slot := range shape.slots {
			if slot.Written == outputs {
				var err error
				if operands[i], err = p.operand(e, slot, args, fields); err != nil {
					return nil, err
				}
			}
		}
	}
	inst, err := p.build(e, operands, args, fields)
	if err != nil {
		return nil, err
	}
	p.compared = append(p.compared, inst.Op())
	if err := p.execute(inst); err != nil {
		return nil, err
	}
	var outputs []held
	for o := range inst.Operands() {
		if o.Written && o.Role != isa.Old {
			outputs = append(outputs, p.contents(o))
		}
	}
	for _, def := range record.Defs(pseudo.Value("Defs")) {
		if index, ok := specials[def.Name()]; ok && len(outputs) == 0 && index != isa.M0 {
			outputs = append(outputs, p.contents(isa.Reg(isa.Special, index, p.Lanes/32)))
		}
	}
	if len(outputs) == 0 {
		return nil, &skip{about: pseudo.Name(), reason: "the instruction has no result"}
	}
	return outputs, nil
}

// classOf returns the registers that a slot takes.
func (p *problem) classOf(e *encoding, slot *isa.OperandSpec) (file isa.File, dwords int, isHalf bool) {
	class := &e.tables.RegClasses[slot.Class-1]
	if file, dwords = isa.SGPR, class.Dwords; class.VGPRs > 0 {
		file = isa.VGPR
	}
	if dwords == 0 {
		file, dwords = isa.SGPR, p.Lanes/32
	}
	return file, dwords, class.Half && file == isa.VGPR
}

func (p *problem) operand(e *encoding, slot *isa.OperandSpec, args map[string]*isel.Node, fields map[string]uint64) (isa.Operand, error) {
	arg := args[slot.Name]
	switch {
	case slot.Class == 0 && arg != nil:
		width := 0
		for _, r := range slot.Bits {
			width += int(r.Width)
		}
		bits, err := p.known(arg, width, false)
		return isa.Const(bits & lang.Uint(max(width, 1)).Mask()), err
	case slot.Class == 0:
		return isa.Const(0), nil
	case slot.Kind == "fixed":
		_, dwords, _ := p.classOf(e, slot)
		return isa.Reg(isa.Special, int(slot.Const), dwords), nil
	case slot.Written:
		return p.destination(e, slot, args[e.shape().ties[slot.Name]], fields)
	case arg != nil && arg.Kind != isel.Instruction && (slot.Inline || slot.Literal):
		v, err := p.leaf(arg)
		if err != nil {
			return isa.Operand{}, err
		}
		if _, ok := v.Terms[0].Constant(); ok && v.immediate && v.Type.Len == 0 {
			return constantFor(slot, p.join(p.widened(p.hold(v), 4)[:4]), fields), nil
		}
	}
	return p.inRegisters(e, slot, arg)
}

func (p *problem) inRegisters(e *encoding, slot *isa.OperandSpec, arg *isel.Node) (isa.Operand, error) {
	h := p.widened(nil, 1)
	if arg != nil {
		var err error
		if h, err = p.result(arg); err != nil {
			return isa.Operand{}, err
		}
	}
	file, dwords, isHalf := p.classOf(e, slot)
	if isHalf {
		return p.placeHalf(h[0]), nil
	}
	return p.place(h, file, dwords), nil
}

// destination returns new registers, which start with the value of the input that is tied to them.
func (p *problem) destination(e *encoding, slot *isa.OperandSpec, tied *isel.Node, fields map[string]uint64) (o isa.Operand, err error) {
	file, dwords, isHalf := p.classOf(e, slot)
	if tied == nil {
		o = p.allocate(file, dwords)
	} else {
		h, err := p.result(tied)
		if err != nil {
			return o, err
		}
		if isHalf && fields["src0"+modifiersSuffix]&opSelHi != 0 {
			h = append(p.widened(nil, 1), h[0])
		}
		o = p.copyOf(p.widened(h, 2*dwords)[:2*dwords], file)
	}
	o.Half = isHalf
	return o, nil
}

// build returns the instruction. Constants that it cannot hold go into registers, as LLVM would put them.
func (p *problem) build(e *encoding, operands []isa.Operand, args map[string]*isel.Node, fields map[string]uint64) (isa.Inst, error) {
	shape, target := e.shape(), p.chip.target
	inst, err := target.BuildAs(e.Instruction, operands, nil)
	for i := len(operands) - 1; i >= 0 && err != nil; i-- {
		if slot := shape.slots[i]; operands[i].File == isa.Constant && slot.Class != 0 {
			if operands[i], err = p.inRegisters(e, slot, args[slot.Name]); err != nil {
				return inst, err
			}
			inst, err = target.BuildAs(e.Instruction, operands, nil)
		}
	}
	if last := len(operands) - 1; err != nil && operands[last].File == isa.SGPR && operands[last].Dwords == 1 {
		// M0 does not count against the limit on scalar sources.
		operands[last] = p.copyTo(isa.Reg(isa.Special, isa.M0, 1), p.contents(operands[last]))
		inst, err = target.BuildAs(e.Instruction, operands, nil)
	}
	if err != nil {
		return inst, cannotEncode(e, err)
	}
	for i, slot := range shape.slots {
		if name := slot.Name + modifiersSuffix; operands[i].Half && operands[i].OpSel && args[name] != nil {
			fields[name] |= opSel
		}
	}
	code, err := target.Encode(nil, inst)
	if err != nil {
		return inst, cannotEncode(e, err)
	}
	for _, f := range shape.fields {
		if value, given := fields[f.name]; given {
			for _, b := range f.bits {
				code[b.at/8] = code[b.at/8]&^(1<<(b.at%8)) | byte(value>>b.from&1)<<(b.at%8)
			}
		}
	}
	if inst, err = target.Decode(code); err != nil {
		return inst, cannotEncode(e, err)
	}
	return inst, nil
}

// constantFor returns a constant of 64 bits as a slot's operand.
func constantFor(slot *isa.OperandSpec, constant *term.Term, fields map[string]uint64) isa.Operand {
	bits, _ := constant.Constant()
	o := isa.Const(bits & typeOfSlot(slot.Type).Mask())
	switch {
	case slot.Mixed:
		o.Value, o.OpSelHi = bits&lang.U32.Mask(), fields[slot.Name+modifiersSuffix]&opSelHi != 0
	case typeOfSlot(slot.Type).Len != 0:
		o.Value = bits & lang.U32.Mask()
	}
	return o
}

// typeOfSlot returns what a register or a pair holds.
func typeOfSlot(t isa.Type) lang.Type {
	pair := func(element lang.Type) lang.Type {
		element.Len = 2
		return element
	}
	switch t {
	case isa.I16:
		return lang.U16
	case isa.I64:
		return lang.U64
	case isa.F16:
		return lang.F16
	case isa.BF16:
		return lang.BF16
	case isa.F32:
		return lang.F32
	case isa.F64:
		return lang.F64
	case isa.V2I16:
		return pair(lang.U16)
	case isa.V2F16, isa.V2F16Splat:
		return pair(lang.F16)
	case isa.V2BF16:
		return pair(lang.BF16)
	}
	return lang.U32
}
