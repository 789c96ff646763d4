package asmfile

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/base/reloc"
)

// A Relocation is a field that only a loader can fill.
type Relocation struct {
	Section *Section
	Offset  int
	Kind    reloc.Kind
	Symbol  *Symbol
	Addend  int64
	Line    int
}

// InImage returns the relocation with each section at its address.
func (r Relocation) InImage() reloc.Relocation {
	placed := reloc.Relocation{Place: r.Section.Address + uint64(r.Offset), Kind: r.Kind, Addend: uint64(r.Addend)}
	if s := r.Symbol; s.Section != nil && s.Section.Loaded {
		placed.Symbol = s.Section.Address + uint64(s.Offset)
	} else {
		placed.Undefined = s.Name
	}
	return placed
}

var (
	specifiers = map[string]reloc.Kind{
		"@abs32@lo": reloc.Abs32Low, "@abs32@hi": reloc.Abs32High, "@abs64": reloc.Abs64,
		"@rel32@lo": reloc.Rel32Low, "@rel32@hi": reloc.Rel32High, "@rel64": reloc.Rel64,
		"@gotpcrel32@lo": reloc.GOTRel32Low, "@gotpcrel32@hi": reloc.GOTRel32High, "@gotpcrel": reloc.GOTRel32,
	}

	// Without a specifier, an address is absolute in data, and relative in an instruction. These go by size.
	dataKinds    = map[int]reloc.Kind{4: reloc.Abs32, 8: reloc.Abs64}
	literalKinds = map[int]reloc.Kind{4: reloc.Rel32, 8: reloc.Rel64}
)

// A blank is a field of the current section that an expression will fill.
type blank struct {
	offset, size int
	kind         reloc.Kind // None if it cannot hold an address
}

// fixUp fills a blank with the expression at a place in a statement.
func (a *assembler) fixUp(s Statement, at int, b blank, e expression) {
	r := Relocation{Section: a.section, Offset: b.offset, Kind: b.kind, Line: s.Line.Number}
	a.later(func() *Error {
		v, err := e()
		if err == nil {
			err = a.store(r, r.Section.Data[b.offset:][:b.size], v)
		}
		if err != nil {
			return s.errorf(at, "%v", err)
		}
		return nil
	})
}

func (a *assembler) store(r Relocation, field []byte, v value) error {
	clear(field)
	if v.specifier != "" {
		r.Kind = specifiers[v.specifier]
	}
	f, n := r.Kind.Formula(), v.n
	switch {
	case f.Size > len(field):
		return fmt.Errorf("%s does not fit in %d bytes", v.specifier, len(field))
	case v.symbol == nil && v.specifier == "":
		return put(field, n)
	case v.symbol == nil:
	case r.Kind == reloc.None, r.Kind == reloc.Branch16 && v.symbol.Section == nil:
		return v.symbol.notANumber()
	case v.symbol.Section != r.Section || !f.Relative || f.Indirect:
		r.Symbol, r.Addend = v.symbol, n
		a.Relocations = append(a.Relocations, r)
		return nil
	default:
		n += int64(v.symbol.Offset - r.Offset)
	}
	n, err := r.Kind.Encode(n)
	copy(field[:f.Size], littleEndian(n, 8))
	return err
}

// put stores a number, which may be signed or not.
func put(field []byte, n int64) error {
	if bits := 8 * len(field); bits < 64 && (n < -1<<(bits-1) || n >= 1<<bits) {
		return fmt.Errorf("%d does not fit in %d bits", n, bits)
	}
	copy(field, littleEndian(n, 8))
	return nil
}
