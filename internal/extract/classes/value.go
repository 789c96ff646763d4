package classes

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse"
)

// Kind classifies a Type.
type Kind uint8

// The kinds of Type.
const (
	Bit Kind = iota
	Bits
	Int
	String
	List
	Dag
	Reference // a def, as a member of a class
	Member    // a def, as an entry of an enum
	Name      // a def, of which only the name is kept
	Any       // an argument of a dag, whose Value has the real type
)

// A Type is the type of a field. Equal types are one pointer.
type Type struct {
	Kind  Kind
	Width int    // of Bits
	Elem  *Type  // of a List
	Class *Class // of a Reference
	Enum  *Enum  // of a Member
}

// A Value is a value of a Type. Equal values are one pointer.
type Value struct {
	Type  *Type
	Unset bool

	Int   int64    // of a Bit or an Int
	Words []uint64 // of Bits, the lowest first
	Known []uint64 // of Bits that are known only in part: which ones are
	Text  string   // of a String or a Name
	Def   *Def     // of a Reference
	Entry *Entry   // of a Member

	Elems []*Value // of a List; of a Dag, its operator and then its arguments
	Names []string // of a Dag, one for each of Elems
	Holes bool     // of a List: an element at some depth is unset, and its type has no nil

	lost string // why a part that TableGen has is unset here
}

// Complete reports whether the value is set, with all of its bits.
func (v *Value) Complete() bool { return !v.Unset && v.Known == nil }

// HasNil reports whether the type has a value that can stand for "unset".
func (t *Type) HasNil() bool { return t.Kind == Reference || t.Kind == Dag || t.Kind == Any }

type typedValue struct {
	value tdparse.Value
	as    *Type
}

func (x *extractor) intern(t Type) *Type {
	if x.types[t] == nil {
		x.types[t] = &t
	}
	return x.types[t]
}

// plainKinds are the kinds that have no parts but a width.
var plainKinds = map[tdparse.Kind]Kind{tdparse.Bit: Bit, tdparse.Bits: Bits, tdparse.Int: Int, tdparse.String: String, tdparse.Dag: Dag}

// fieldType returns the type of a class's field, and brings along the class that it names.
func (x *extractor) fieldType(t tdparse.Type) *Type {
	switch t.Kind {
	case tdparse.List:
		return x.intern(Type{Kind: List, Elem: x.fieldType(*t.Elem)})
	case tdparse.Def:
		return x.intern(Type{Kind: Reference, Class: x.class(t.Class)})
	}
	return x.intern(Type{Kind: plainKinds[t.Kind], Width: t.Width})
}

// ownType returns the type of a value that no declaration gives one, or nil if it is not set.
func (x *extractor) ownType(v tdparse.Value) *Type {
	switch v.Kind() {
	case tdparse.List:
		return x.intern(Type{Kind: List, Elem: x.intern(Type{Kind: Any})})
	case tdparse.Def:
		if c := x.bestClass(v.Record()); c != nil {
			return x.intern(Type{Kind: Reference, Class: c})
		}
		return x.intern(Type{Kind: Name})
	case tdparse.Bits:
		return x.intern(Type{Kind: Bits, Width: len(v.Bits())})
	}
	if kind, ok := plainKinds[v.Kind()]; ok {
		return x.intern(Type{Kind: kind})
	}
	return nil
}

// bestClass returns the nearest of a def's classes that the user named, or else
// the nearest that came along, or nil.
func (x *extractor) bestClass(r *tdparse.Record) *Class {
	var best *Class
	for _, ancestor := range r.Superclasses() {
		if c := x.classes[ancestor.Name()]; c != nil && (best == nil || c.named || !best.named) {
			best = c
		}
	}
	return best
}

// The reasons that a value is lost.
const (
	unresolved  = "TableGen leaves it as an expression"
	partialBits = "a list or dag holds bits that are known only in part"
	oddOperator = "the operator of a dag is not a def"
	// A def with two parents that declare one field has the type of the first.
	otherType = "the def gives the field another type than the class does"
)

func (x *extractor) value(v tdparse.Value, t *Type) *Value {
	if t.Kind == Any {
		if own := x.ownType(v); own != nil {
			t = own
		}
	}
	key := typedValue{v, t}
	if known := x.values[key]; known != nil {
		return known
	}
	value := x.convert(v, t)
	value.Type, x.values[key] = t, value
	return value
}

func (x *extractor) convert(v tdparse.Value, t *Type) *Value {
	kind := v.Kind()
	isNumber := kind == tdparse.Bit || kind == tdparse.Bits || kind == tdparse.Int
	switch {
	case kind == tdparse.Missing || kind == tdparse.Unset:
		return &Value{Unset: true}
	case kind == tdparse.Unresolved:
		return &Value{Unset: true, lost: unresolved}
	case t.Kind == Bits && isNumber:
		return bitsValue(v, t.Width)
	case (t.Kind == Bit || t.Kind == Int) && isNumber:
		if n, known := v.Int(); known && (t.Kind == Int || n == 0 || n == 1) {
			return &Value{Int: n}
		}
		if bitsValue(v, len(v.Bits())).Unset && kind == tdparse.Bits {
			return &Value{Unset: true}
		}
	case t.Kind == String && kind == tdparse.String:
		return &Value{Text: v.Text()}
	case t.Kind == List && kind == tdparse.List:
		list := new(Value)
		for _, elem := range v.List() {
			x.appendElem(list, elem, t.Elem)
		}
		return list
	case t.Kind == Dag && kind == tdparse.Dag:
		return x.dag(v)
	case t.Kind == Reference && v.Record().IsA(t.Class.Name):
		return &Value{Def: x.def(t.Class, v.Record())}
	case t.Kind == Member && t.Enum.entries[v.Record()] != nil:
		return &Value{Entry: t.Enum.entries[v.Record()]}
	case t.Kind == Name && kind == tdparse.Def:
		return &Value{Text: v.Record().Name()}
	}
	return &Value{Unset: true, lost: otherType}
}

func (x *extractor) dag(v tdparse.Value) *Value {
	dag, anything := new(Value), x.intern(Type{Kind: Any})
	operator, args := v.Dag()
	for _, arg := range slices.Concat([]tdparse.DagArg{{Name: v.OperatorName(), Value: operator}}, args) {
		x.appendElem(dag, arg.Value, anything)
		dag.Names = append(dag.Names, arg.Name)
	}
	if op := dag.Elems[0]; !op.Unset && operator.Kind() != tdparse.Def {
		dag.Elems[0], dag.lost = &Value{Type: anything, Unset: true}, oddOperator
	}
	return dag
}

func (x *extractor) appendElem(whole *Value, v tdparse.Value, t *Type) {
	elem := x.value(v, t)
	if elem.Known != nil {
		elem = &Value{Type: t, Unset: true, lost: partialBits}
	}
	if whole.lost == "" {
		whole.lost = elem.lost
	}
	whole.Holes = whole.Holes || elem.Holes || elem.Unset && !t.HasNil()
	whole.Elems = append(whole.Elems, elem)
}

// bitsValue converts a bit, bits or an int to a width.
func bitsValue(v tdparse.Value, width int) *Value {
	bits := v.Bits()
	if n, _ := v.Int(); v.Kind() == tdparse.Int {
		// As in TableGen, an int fits if it does as either a signed or an unsigned number.
		if width < 64 && n>>width != 0 && (width == 0 || n>>(width-1) != -1) {
			return &Value{Unset: true, lost: otherType}
		}
		bits = make([]tdparse.BitValue, min(width, 64))
		for i := range bits {
			if n>>i&1 == 1 {
				bits[i].Kind = tdparse.One
			}
		}
	}
	if len(bits) > width {
		return &Value{Unset: true, lost: otherType}
	}
	size := max(1, (width+63)/64)
	value, unknown := &Value{Words: make([]uint64, size), Known: make([]uint64, size)}, 0
	for i := range width {
		word, mask := i/64, uint64(1)<<(i%64)
		switch {
		case i >= len(bits) || bits[i].Kind == tdparse.Zero:
			value.Known[word] |= mask
		case bits[i].Kind == tdparse.One:
			value.Known[word] |= mask
			value.Words[word] |= mask
		default:
			unknown++
		}
	}
	switch unknown {
	case 0:
		value.Known = nil
	case width:
		return &Value{Unset: true}
	}
	return value
}
