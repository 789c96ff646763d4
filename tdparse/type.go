package tdparse

import "github.com/tdgen/tdgen/tdparse/internal/ir"

// Type is the declared type of a field.
type Type struct {
	// Kind is that of the field's value once it is set: Bit, Bits, Int, String
	// (for code too), List, Dag or Def.
	Kind  Kind
	Width int     // of Bits
	Elem  *Type   // of a List
	Class *Record // of a Def: the class that it must derive from
}

// FieldType returns the type of a field. Its Kind is Missing if there is no such field.
func (r *Record) FieldType(field string) Type {
	i := r.find(field)
	if i < 0 {
		return Type{}
	}
	return r.rs.typeOf(r.r.Fields()[i].Type)
}

func (rs *Records) typeOf(t *ir.Type) Type {
	switch t.Kind {
	case ir.KindBit:
		return Type{Kind: Bit}
	case ir.KindBits:
		return Type{Kind: Bits, Width: t.Width}
	case ir.KindInt:
		return Type{Kind: Int}
	case ir.KindString:
		return Type{Kind: String}
	case ir.KindDag:
		return Type{Kind: Dag}
	case ir.KindList:
		return Type{Kind: List, Elem: new(rs.typeOf(t.Elem))}
	}
	// A declaration names one class. It is found by name, as it may have been overridden since.
	return Type{Kind: Def, Class: rs.Class(rs.store.Name(t.Classes[0].Name))}
}
