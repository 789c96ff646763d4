package codeobject

import "fmt"

// maxImageSize bounds the memory that one object asks for.
const maxImageSize = 1 << 30

// A segment is some bytes of the image. The rest is zeros.
type segment struct {
	address uint64
	data    []byte
}

// A relocation is a field whose value depends on where things are loaded.
type relocation struct {
	place     uint64
	kind      relocationKind
	symbol    uint64
	absolute  bool   // symbol is a number, and does not move with the image
	undefined string // the symbol's name, if the object lacks it
	addend    uint64
}

// A relocationKind is ELF's number for a relocation.
type relocationKind uint32

const (
	none relocationKind = iota
	abs32Low
	abs32High
	abs64
	rel32
	rel64
	abs32
	gotRel32
	gotRel32Low
	gotRel32High
	rel32Low
	rel32High
	_
	imageRelative
	branch16
)

// A formula says how a relocation's value follows from its symbol and addend.
type formula struct {
	size     uint64 // of the field, in bytes
	relative bool   // to the field's own address
	high     bool   // the field takes the upper half
	indirect bool   // the symbol stands for a slot that holds its address
}

var formulas = map[relocationKind]formula{
	abs32Low: {size: 4}, abs32High: {size: 4, high: true}, abs32: {size: 4}, abs64: {size: 8}, imageRelative: {size: 8},
	rel32: {size: 4, relative: true}, rel64: {size: 8, relative: true}, branch16: {size: 2, relative: true},
	rel32Low: {size: 4, relative: true}, rel32High: {size: 4, relative: true, high: true},
	gotRel32: {size: 4, relative: true, indirect: true}, gotRel32Low: {size: 4, relative: true, indirect: true},
	gotRel32High: {size: 4, relative: true, indirect: true, high: true},
}

// Load returns what memory holds once the object is loaded at base: its code
// and variables, with relocations applied. The image may take at most 1 GiB. It
// is an error if the object refers to a symbol that it does not define.
func (o *Object) Load(base uint64) ([]byte, error) {
	if o.size > maxImageSize {
		return nil, fmt.Errorf("the code object needs %d bytes of memory, and the limit is %d", o.size, maxImageSize)
	}
	relocations, err := o.relocations()
	if err != nil {
		return nil, err
	}
	l := loader{base: base, image: make([]byte, alignUp(o.size, 8)), slots: map[uint64]uint64{}}
	for _, s := range o.segments {
		copy(l.image[s.address:], s.data)
	}
	for _, r := range relocations {
		if err := l.apply(r); err != nil {
			return nil, err
		}
	}
	return l.image, nil
}

type loader struct {
	base  uint64
	image []byte
	slots map[uint64]uint64 // the global offset table, which grows at the end of the image
}

func (l *loader) apply(r relocation) error {
	f, known := formulas[r.kind]
	switch {
	case r.kind == none:
		return nil
	case !known:
		return fmt.Errorf("the relocation at %#x has the unknown type %d", r.place, r.kind)
	case r.undefined != "":
		return fmt.Errorf("the code object refers to %q, which it does not define", r.undefined)
	}
	value := r.symbol
	if !r.absolute || r.kind == imageRelative {
		value += l.base
	}
	if f.indirect {
		value = l.slotFor(value)
	}
	if value += r.addend; f.relative {
		value -= l.base + r.place
	}
	if f.high {
		value >>= 32
	}
	if r.kind == branch16 {
		words := (int64(value) - 4) / 4
		if value = uint64(words); words != int64(int16(words)) {
			return fmt.Errorf("the branch at %#x cannot reach its target", r.place)
		}
	}
	field, ok := slice(l.image, r.place, f.size)
	if !ok {
		return fmt.Errorf("the relocation at %#x is outside the code object", r.place)
	}
	copy(field, le.AppendUint64(nil, value))
	return nil
}

// slotFor returns the address of eight bytes that hold an address.
func (l *loader) slotFor(address uint64) uint64 {
	if _, ok := l.slots[address]; !ok {
		l.slots[address] = l.base + uint64(len(l.image))
		l.image = le.AppendUint64(l.image, address)
	}
	return l.slots[address]
}
