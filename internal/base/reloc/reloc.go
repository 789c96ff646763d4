// Package reloc applies AMDGPU relocations, whether an ELF file or the assembler made them.
package reloc

import (
	"encoding/binary"
	"fmt"
)

// A Relocation is a field whose value depends on where things are loaded.
type Relocation struct {
	Place     uint64 // in the image
	Kind      Kind
	Symbol    uint64 // in the image, unless it is Absolute
	Absolute  bool
	Undefined string // the symbol's name, if the object lacks it
	Addend    uint64
}

// A Kind is ELF's number for a relocation.
type Kind uint32

// The kinds.
const (
	None Kind = iota
	Abs32Low
	Abs32High
	Abs64
	Rel32
	Rel64
	Abs32
	GOTRel32
	GOTRel32Low
	GOTRel32High
	Rel32Low
	Rel32High
	_
	ImageRelative
	Branch16
)

var names = map[string]Kind{
	"R_AMDGPU_NONE": None, "R_AMDGPU_ABS32_LO": Abs32Low, "R_AMDGPU_ABS32_HI": Abs32High, "R_AMDGPU_ABS64": Abs64,
	"R_AMDGPU_REL32": Rel32, "R_AMDGPU_REL64": Rel64, "R_AMDGPU_ABS32": Abs32, "R_AMDGPU_GOTPCREL": GOTRel32,
	"R_AMDGPU_GOTPCREL32_LO": GOTRel32Low, "R_AMDGPU_GOTPCREL32_HI": GOTRel32High, "R_AMDGPU_REL32_LO": Rel32Low,
	"R_AMDGPU_REL32_HI": Rel32High, "R_AMDGPU_RELATIVE64": ImageRelative, "R_AMDGPU_REL16": Branch16,
	"BFD_RELOC_NONE": None, "BFD_RELOC_32": Abs32, "BFD_RELOC_64": Abs64,
}

// Named returns the kind that has a name such as R_AMDGPU_ABS64.
func Named(name string) (Kind, bool) {
	k, ok := names[name]
	return k, ok
}

// A Formula says how a relocation's value follows from its symbol and addend.
type Formula struct {
	Size     int  // of the field, in bytes; 0 for an unknown kind
	Relative bool // to the field's own address
	High     bool // the field takes the upper half
	Indirect bool // the symbol stands for a slot that holds its address
}

var formulas = map[Kind]Formula{
	Abs32Low:      {Size: 4},
	Abs32High:     {Size: 4, High: true},
	Abs32:         {Size: 4},
	Abs64:         {Size: 8},
	ImageRelative: {Size: 8},
	Branch16:      {Size: 2, Relative: true},
	Rel32:         {Size: 4, Relative: true},
	Rel32Low:      {Size: 4, Relative: true},
	Rel32High:     {Size: 4, Relative: true, High: true},
	Rel64:         {Size: 8, Relative: true},
	GOTRel32:      {Size: 4, Relative: true, Indirect: true},
	GOTRel32Low:   {Size: 4, Relative: true, Indirect: true},
	GOTRel32High:  {Size: 4, Relative: true, Indirect: true, High: true},
}

// Formula returns how the kind is worked out.
func (k Kind) Formula() Formula { return formulas[k] }

// Encode returns what a field holds for an address, or for a distance if the kind is relative.
func (k Kind) Encode(n int64) (int64, error) {
	if k.Formula().High {
		return n >> 32, nil
	}
	if k != Branch16 {
		return n, nil
	}
	words := (n - 4) / 4 // from the next instruction
	if n%4 != 0 || words != int64(int16(words)) {
		return 0, fmt.Errorf("the target is %d bytes away, and a branch reaches multiples of 4 up to 128 KiB", n)
	}
	return words, nil
}

// Apply relocates an image for an address. It returns the image, with a global
// offset table after it if one is needed.
func Apply(image []byte, base uint64, relocations []Relocation) ([]byte, error) {
	l := loader{base: base, image: image, slots: map[uint64]uint64{}}
	for _, r := range relocations {
		if err := l.apply(r); err != nil {
			return nil, fmt.Errorf("the relocation at %#x: %w", r.Place, err)
		}
	}
	return l.image, nil
}

type loader struct {
	base  uint64
	image []byte
	slots map[uint64]uint64
}

func (l *loader) apply(r Relocation) error {
	f := r.Kind.Formula()
	switch size := uint64(len(l.image)); {
	case r.Kind == None:
		return nil
	case f.Size == 0:
		return fmt.Errorf("its type %d is unknown", r.Kind)
	case r.Undefined != "":
		return fmt.Errorf("the code object does not define %q", r.Undefined)
	case r.Place > size || size-r.Place < uint64(f.Size):
		return fmt.Errorf("the code object has only %d bytes", size)
	}
	value := r.Symbol
	if !r.Absolute || r.Kind == ImageRelative {
		value += l.base
	}
	if f.Indirect {
		value = l.slotFor(value)
	}
	if value += r.Addend; f.Relative {
		value -= l.base + r.Place
	}
	n, err := r.Kind.Encode(int64(value))
	copy(l.image[r.Place:][:f.Size], binary.LittleEndian.AppendUint64(nil, uint64(n)))
	return err
}

// slotFor returns the address of eight bytes that hold an address.
func (l *loader) slotFor(address uint64) uint64 {
	if _, ok := l.slots[address]; !ok {
		l.slots[address] = l.base + uint64(len(l.image))
		l.image = binary.LittleEndian.AppendUint64(l.image, address)
	}
	return l.slots[address]
}
