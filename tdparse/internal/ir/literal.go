package ir

import (
	"hash/maphash"
	"math"
	"strings"
)

// Int returns an integer.
func (s *Store) Int(v int64) Ref {
	if uint64(v) < smallInts {
		return firstSmallInt + Ref(v)<<refShift
	}
	return s.Make(OpInt, s.IntType, Ref(v), Ref(v>>32), None)
}

// IntOf returns the value of an integer. A bit or bits is not one.
func (s *Store) IntOf(r Ref) (int64, bool) {
	n := s.Node(r)
	if n.Op != OpInt {
		return 0, false
	}
	return int64(pair(n.Args[1], n.Args[0])), true
}

// Number returns the value of an integer, a bit, or bits that are all known.
func (s *Store) Number(r Ref) (int64, bool) {
	switch {
	case r == False:
		return 0, true
	case r == True:
		return 1, true
	case !r.Concrete():
		return 0, false
	}
	bits, ok := s.OperandsOf(r, OpBits)
	if !ok {
		return s.IntOf(r)
	}
	var v int64
	for i, bit := range bits {
		switch bit {
		case True:
			v |= 1 << (i % 64) // bits past 64 wrap round, as they do in llvm-tblgen
		case False:
		default:
			return 0, false
		}
	}
	return v, true
}

// Bits returns a bits value, given its lowest bit first.
func (s *Store) Bits(bits []Ref) Ref { return s.MakeN(OpBits, s.BitsType(int64(len(bits))), bits) }

// BitOf returns the expression for bit i of an int or bits. A value's low bits are
// mostly wanted together, so they are made in a row and only the first is searched for.
func (s *Store) BitOf(v Ref, i int) Ref {
	row := 8
	if t := s.TypeOf(v); t.Kind == KindBits {
		row = min(t.Width, 64)
	}
	if i >= row {
		return s.Make(OpBitOf, s.BitType, v, s.Int(int64(i)), None)
	}
	lowest, at := s.find(OpBitOf, s.BitType, v, s.Int(0), None)
	if lowest == None {
		s.Allocate(nodeCost * (row - 1))
		s.Spend(row)
		n := Node{Op: OpBitOf, typ: s.BitType.id, Args: [3]Ref{v, s.Int(0)}}
		lowest = s.add(at, &n, s.summarise(&n, n.Args[:]))
		for bit := 1; bit < row; bit++ {
			n.Args[1] = s.Int(int64(bit))
			s.nodes.append(n)
		}
	}
	return lowest + Ref(i)<<refShift
}

// List returns a list.
func (s *Store) List(elem *Type, elems []Ref) Ref {
	s.CheckLength(int64(len(elems)))
	return s.MakeN(OpList, s.ListType(elem), elems)
}

// CheckLength aborts if a list may not have n elements.
func (s *Store) CheckLength(n int64) { s.Limits.Elements.Check(n, "the length of this list") }

// CheckText aborts if a string may not have n bytes.
func (s *Store) CheckText(n int64) { s.Limits.String.Check(n, "the length of this string") }

// Dag returns a dag, given its operands as OpDag lists them.
func (s *Store) Dag(operands []Ref) Ref {
	s.Limits.Elements.Check(int64(len(operands)/2-1), "the number of arguments of this dag")
	return s.MakeN(OpDag, s.DagType, operands)
}

// Var returns a reference to a variable.
func (s *Store) Var(name Ref, t *Type) Ref { return s.Make(OpVar, t, name, None, None) }

// TypeArg returns a type as an operand.
func (s *Store) TypeArg(t *Type) Ref { return s.Make(OpType, t, None, None, None) }

// String returns a plain string.
func (s *Store) String(text string) Ref { return s.Text(OpString, text) }

// Text returns an OpString or OpCode that shares the memory of text.
func (s *Store) Text(op Op, text string) Ref {
	key := uint32(maphash.String(s.seed, text))
	i, r := findText(s, op, key, text)
	if r == None {
		r = s.addText(op, i, key, text)
	}
	return r
}

// CopyText is Text for bytes that the caller will reuse.
func (s *Store) CopyText(op Op, text []byte) Ref {
	key := uint32(maphash.Bytes(s.seed, text))
	i, r := findText(s, op, key, text)
	if r != None {
		return r
	}
	if s.text.Cap()-s.text.Len() < len(text) {
		s.text = strings.Builder{}
		s.text.Grow(max(len(text), 1<<15))
	}
	s.text.Write(text)
	return s.addText(op, i, key, s.text.String()[s.text.Len()-len(text):])
}

// findText returns the string, or else None and the slot for it.
func findText[T string | []byte](s *Store, op Op, key uint32, text T) (uint32, Ref) {
	s.Spend(len(text) / 16)
	i := s.interned.first(key)
	for ; s.interned.slots[i].value != 0; i = s.interned.next(i) {
		if found := s.interned.slots[i]; found.key == key {
			if n := s.Node(Ref(found.value)); n.Op == op && s.textOf(n) == string(text) {
				return i, Ref(found.value)
			}
		}
	}
	return i, None
}

func (s *Store) addText(op Op, slot, key uint32, text string) Ref {
	s.CheckText(int64(len(text)))
	s.Allocate(16 + len(text))
	n := Node{Op: op, typ: s.StringType.id, weight: uint32(min(int64(len(text))+2, math.MaxUint32))}
	n.Args[0] = Ref(s.texts.append(text))
	return s.add(vacancy{slot: slot, key: key}, &n, 0)
}

func (s *Store) textOf(n *Node) string { return *s.texts.at(uint32(n.Args[0])) }

// TextOf returns the text of a string or of code.
func (s *Store) TextOf(r Ref) (string, bool) {
	if n := s.Node(r); n.Op == OpString || n.Op == OpCode {
		return s.textOf(n), true
	}
	return "", false
}

// Name returns the text of a string, and any other value in its printed form.
func (s *Store) Name(r Ref) string {
	if text, ok := s.TextOf(r); ok {
		return text
	}
	return s.Brief(r)
}
