package asmfile

import (
	"encoding/binary"
	"fmt"
)

// A Relocation is a field that only a loader can fill.
type Relocation struct {
	Section *Section
	Offset  int
	Kind    uint32 // ELF's number
	Symbol  *Symbol
	Addend  int64
	Line    int
}

// A fieldKind says how a field takes an address.
type fieldKind struct {
	relocation uint32 // ELF's number, or 0 if the field cannot hold an address
	size       int
	relative   bool // to the field's own address
	high       bool // the upper 32 bits
}

var (
	branchField = fieldKind{relocation: 14, size: 2, relative: true}
	specifiers  = map[string]fieldKind{
		"@abs32@lo":      {relocation: 1, size: 4},
		"@abs32@hi":      {relocation: 2, size: 4, high: true},
		"@abs64":         {relocation: 3, size: 8},
		"@rel64":         {relocation: 5, size: 8, relative: true},
		"@gotpcrel":      {relocation: 7, size: 4},
		"@gotpcrel32@lo": {relocation: 8, size: 4},
		"@gotpcrel32@hi": {relocation: 9, size: 4, high: true},
		"@rel32@lo":      {relocation: 10, size: 4, relative: true},
		"@rel32@hi":      {relocation: 11, size: 4, relative: true, high: true},
	}

	// Without a specifier, an address is absolute in data, and relative in an instruction.
	dataFields    = map[int]fieldKind{1: {size: 1}, 2: {size: 2}, 4: {relocation: 6, size: 4}, 8: specifiers["@abs64"]}
	literalFields = map[int]fieldKind{4: {relocation: 4, size: 4, relative: true}, 8: specifiers["@rel64"]}
)

// fixUp fills a field of the current section with the expression at a place in a statement.
func (a *assembler) fixUp(s Statement, at, offset int, kind fieldKind, e expression) {
	section := a.section
	a.later(func() *Error {
		v, err := e()
		if err == nil {
			err = a.store(Relocation{Section: section, Offset: offset, Line: s.Line.Number}, kind, v)
		}
		if err != nil {
			return s.errorf(at, "%v", err)
		}
		return nil
	})
}

func (a *assembler) store(r Relocation, kind fieldKind, v value) error {
	field := r.Section.Data[r.Offset:][:kind.size]
	clear(field)
	if v.specifier != "" {
		if kind = specifiers[v.specifier]; kind.size > len(field) {
			return fmt.Errorf("%s does not fit in %d bytes", v.specifier, len(field))
		}
	}
	switch n := v.n; {
	case v.symbol == nil && kind.high:
		return put(field, n>>32)
	case v.symbol == nil && v.specifier != "" && kind.size == 4:
		return put(field, int64(uint32(n)))
	case v.symbol == nil:
		return put(field, n)
	case kind.relocation == 0, v.symbol.Section == nil && kind == branchField:
		return v.symbol.notANumber()
	case v.symbol.Section != r.Section || !kind.relative:
		r.Kind, r.Symbol, r.Addend = kind.relocation, v.symbol, n
		a.Relocations = append(a.Relocations, r)
		return nil
	}
	distance := int64(v.symbol.Offset-r.Offset) + v.n
	switch words := (distance - 4) / 4; {
	case kind.high:
		return put(field, distance>>32)
	case kind != branchField:
		return put(field, distance)
	case distance%4 != 0:
		return fmt.Errorf("the target of this branch is not a multiple of 4 bytes away")
	case words != int64(int16(words)):
		return fmt.Errorf("the target is %d bytes away, and a branch reaches 128 KiB", distance)
	default:
		return put(field, words)
	}
}

// put stores a number, which may be signed or not.
func put(field []byte, n int64) error {
	if bits := 8 * len(field); bits < 64 && (n < -1<<(bits-1) || n >= 1<<bits) {
		return fmt.Errorf("%d does not fit in %d bits", n, bits)
	}
	copy(field, binary.LittleEndian.AppendUint64(nil, uint64(n)))
	return nil
}
