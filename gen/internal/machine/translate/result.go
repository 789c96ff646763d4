package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// writeOperand applies the modifiers to an operand's last value, and notes the registers that get it.
func (t *run) writeOperand(declared lang.Operand, v value) {
	if declared.Type == lang.Bool {
		t.writeMask(t.maskOperand(declared), v)
		return
	}
	o := t.operand(declared.Name)
	if o == nil {
		return
	}
	if _, isCondition := t.condition(o); isCondition {
		return
	}
	if o.File == isa.Constant {
		refuse("its semantics write the constant %s", o)
	}
	if o.Role == isa.Dst {
		v = t.modifyResult(v)
	}
	registers := t.registers(o)
	if !registers[0].bank.IsVector() {
		t.writeScalars(declared.Name, registers, v)
		return
	}
	words := t.pack(v)
	if len(registers) == 1 {
		words = t.placePart(declared.Name, o, v.Type, value{Type: lang.U32, words: words[:1]}, t.valueOf(lang.U32, registers[0])).words
	}
	mask := t.active
	if t.semantics.Scope == lang.Scalar {
		mask = t.execMask()
	}
	for i, register := range registers {
		t.writes = append(t.writes, write{to: register, from: words[i], mask: mask.words})
	}
}

func (t *run) writeMask(o *isa.Operand, v value) {
	switch {
	case o == &sccOperand:
		t.writeScalars("scc", t.consecutive(special(micro.SCC), t.lanes/32), v)
	case o != nil && !isNull(o):
		t.writeScalars("a mask", t.registers(o), t.binary(lang.OpAnd, v, t.active).as(t.maskType()))
	}
}

// modifyResult applies omod and then clamp to a float, or to each of several.
func (t *run) modifyResult(v value) value {
	m := t.semantics
	omod := t.inst.setting(isa.FieldOMod)
	scales := omod != 0 && !m.IgnoresOmod && !m.readsField(isa.FieldOMod)
	clamps := t.inst.setting(isa.FieldClamp) != 0 && !m.IgnoresClamp && !m.appliesClamp()
	if !v.Element().HasArithmetic() || !scales && !clamps {
		return v
	}
	if v.Len != 0 {
		for i, element := range v.elements {
			v = t.withElement(v, i, t.modifyResult(element))
		}
		return v
	}
	if scales {
		v = t.apply(lang.OpOmod, v.Type, v, t.u32(omod))
	}
	if clamps {
		v = t.apply(lang.OpClampUnit, v.Type, v)
	}
	return v
}

// placePart returns the register's new word, for a result that SDWA or op_sel may put in a part of it.
func (t *run) placePart(name string, o *isa.Operand, typ lang.Type, result, old value) value {
	if sel := t.sdwaSelect(o.Role); sel != selectDword && o.Role == isa.Dst {
		offset, width := selected(sel)
		part := t.resize(lang.Uint(width), result)
		switch unused := t.inst.setting(isa.FieldDstUnused); {
		case unused > unusedPreserve:
			refuse("an SDWA modifier has a reserved value")
		case unused == unusedSignExtend:
			part = part.as(lang.Int(width))
		}
		return t.insert(old, t.resize(lang.U32, part), offset, width, t.inst.setting(isa.FieldDstUnused) == unusedPreserve)
	}
	if typ.Size() != 16 && (typ.Size() > 16 || !o.Half) {
		return result
	}
	offset := 0
	if o.OpSel && !t.semantics.appliesOpSel(name) {
		offset = 16
	}
	// gfx8 keeps no half, although it shares some encodings with gfx9.
	keeps := t.inst.Flags&isa.KeepsHalf != 0 && !t.semantics.ClearsHalf && t.Processor.Generation() >= 9
	return t.insert(old, result, offset, 16, keeps)
}

// insert moves part up to an offset, among the other bits of old if it keeps them.
func (t *run) insert(old, part value, offset, width int, keeps bool) value {
	placed := t.binary(lang.OpShl, part, t.u32(offset))
	if !keeps {
		return placed
	}
	return t.binary(lang.OpOr, placed, t.binary(lang.OpAnd, old, t.u32(^((1<<width-1)<<offset))))
}
