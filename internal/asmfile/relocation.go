package asmfile

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/base/reloc"
)

// A Relocation is a field that an object leaves to a linker. If it holds a
// distance within its own section, the section's bytes already have that.
type Relocation struct {
	Section *Section
	Offset  int
	Kind    reloc.Kind
	Symbol  *Symbol // nil for none
	Addend  int64

	item, at int
	explicit bool // from .reloc, so the field is not its own
}

// InImage returns the relocation with each section at its address.
func (r Relocation) InImage() reloc.Relocation {
	placed := reloc.Relocation{Place: r.Section.Address + uint64(r.Offset), Kind: r.Kind, Addend: uint64(r.Addend)}
	switch s := r.Symbol; {
	case !r.Section.Loaded:
		return reloc.Relocation{}
	case s == nil || !s.isDefined() && s.binding == elf.STB_WEAK:
		placed.Absolute = true
	case s.Section != nil && s.Section.Loaded:
		placed.Symbol = s.Section.Address + uint64(s.Offset)
	default:
		placed.Undefined = s.Name
	}
	return placed
}

// fill stores the symbol's address, or the distance to it.
func (r Relocation) fill(field []byte, symbol int64) error {
	n, err := r.Kind.Encode(symbol + r.Addend)
	copy(field[:r.Kind.Formula().Size], littleEndian(n, 8))
	return err
}

var (
	specifiers = map[string]reloc.Kind{
		"@abs32@lo": reloc.Abs32Low, "@abs32@hi": reloc.Abs32High, "@abs64": reloc.Abs64,
		"@rel32@lo": reloc.Rel32Low, "@rel32@hi": reloc.Rel32High, "@rel64": reloc.Rel64,
		"@gotpcrel32@lo": reloc.GOTRel32Low, "@gotpcrel32@hi": reloc.GOTRel32High, "@gotpcrel": reloc.GOTRel32,
	}

	// The kinds without a specifier, by the size of the field.
	absoluteKinds = map[int]reloc.Kind{4: reloc.Abs32, 8: reloc.Abs64}
	relativeKinds = map[int]reloc.Kind{4: reloc.Rel32, 8: reloc.Rel64}
)

// Specifies reports whether a suffix such as "@rel32@lo" names a relocation.
func (a *assembler) Specifies(suffix string) bool {
	return specifiers[strings.ToLower(suffix)] != reloc.None
}

// A blank is a field of the current section that an expression will fill.
type blank struct {
	offset, size int
	operand      *asmtext.Blank // nil for data
}

// fixUp fills a blank with the expression at a place in the current statement.
func (a *assembler) fixUp(at int, b blank, e asmtext.Expr) {
	r := Relocation{Section: a.part.section, Offset: b.offset, item: a.current(), at: at}
	a.later(func() *Error {
		v, err := e.Value()
		if err == nil {
			err = a.store(r, b, v)
		}
		if a.forgives(r.Section) {
			return nil
		}
		return a.Items[r.item].fault(at, err)
	})
}

func (a *assembler) store(r Relocation, b blank, v asmtext.Value) error {
	field := r.Section.Data[b.offset:][:b.size]
	clear(field)
	r.Symbol, _ = v.Plus.(*Symbol)
	r.Addend = v.N
	isBranch, relative := b.operand != nil && b.operand.Branch, b.operand != nil && b.operand.Expr.IsRelative()
	switch from, _ := v.Minus.(*Symbol); {
	case from == nil:
	case r.Symbol == nil:
		return from.NotANumber(nil)
	case from.Section != r.Section || relative || isBranch:
		return r.Symbol.NotANumber(from)
	default:
		relative, r.Addend = true, r.Addend+int64(r.Offset-from.Offset)
	}
	switch {
	case v.Specifier != "":
		r.Kind = specifiers[strings.ToLower(v.Specifier)]
	case r.Symbol == nil && isBranch:
		return errors.New("a branch needs a label, or an offset that is known by this line")
	case r.Symbol == nil:
		return put(field, v.N)
	case isBranch:
		r.Kind = reloc.Branch16
	case r.Symbol.Name == "SCRATCH_RSRC_DWORD0" || r.Symbol.Name == "SCRATCH_RSRC_DWORD1": // which a graphics driver supplies
		r.Kind = reloc.Abs32Low
	case relative:
		r.Kind = relativeKinds[b.size]
	default:
		r.Kind = absoluteKinds[b.size]
	}
	f := r.Kind.Formula()
	switch {
	case f.Size > len(field):
		return fmt.Errorf("%s does not fit in %d bytes", v.Specifier, len(field))
	case r.Symbol == nil && (f.Relative || f.Indirect):
		return fmt.Errorf("%s needs an address, and this is a number", v.Specifier)
	case r.Symbol == nil:
		return r.fill(field, 0)
	case r.Kind == reloc.None || r.Section.holdsOnlyZeros() || !r.Symbol.isDefined() && !a.mayLack(r, b, v):
		return r.Symbol.NotANumber(nil)
	case r.Symbol.Section == r.Section && f.Relative && !f.Indirect:
		if err := r.fill(field, int64(r.Symbol.Offset-r.Offset)); err != nil || v.Specifier == "" && r.Symbol.isLocal() {
			return err
		}
	}
	a.Relocations = append(a.Relocations, r)
	return nil
}

// mayLack reports whether another file may define a relocation's symbol. Outside
// an object, a bare name in an instruction is more likely a misspelt register.
func (a *assembler) mayLack(r Relocation, b blank, v asmtext.Value) bool {
	if r.Kind == reloc.Branch16 || isHidden(r.Symbol) && (a.Object || asmtext.IsLocalReference(r.Symbol.Name)) {
		return false
	}
	return a.Object || b.operand == nil || v.Specifier != "" || r.Symbol.declared || r.Kind == reloc.Abs32Low
}

// put stores a number, which may be signed or not.
func put(field []byte, n int64) error {
	if bits := 8 * len(field); bits < 64 && (n < -1<<(bits-1) || n >= 1<<bits) {
		return fmt.Errorf("%d does not fit in %d bits", n, bits)
	}
	for i := range field {
		field[i] = byte(n >> (8 * i))
	}
	return nil
}

// addRelocation reads ".reloc offset, R_AMDGPU_NAME, expression".
func (a *assembler) addRelocation(s *scanner) {
	r := Relocation{Section: a.part.section, item: a.current(), at: s.at(), explicit: true}
	place, value := s.Expression(), asmtext.Constant(0)
	s.Expect(",")
	at, known := s.Peek(0), false
	if r.Kind, known = reloc.Named(s.Name()); !known {
		s.Fail(at, "unknown relocation %v", at)
	}
	if s.Accept(",") {
		value = s.Expression()
	}
	a.later(func() *Error { return a.Items[r.item].fault(r.at, a.placeRelocation(r, place, value)) })
}

func (a *assembler) placeRelocation(r Relocation, place, value asmtext.Expr) error {
	at, err := place.Value()
	v, valueErr := value.Value()
	if err = errors.Join(err, valueErr); err != nil {
		return err
	}
	r.Offset, r.Addend = int(at.N), v.N
	r.Symbol, _ = v.Plus.(*Symbol)
	if label, ok := at.Plus.(*Symbol); ok {
		r.Section, r.Offset = label.Section, r.Offset+label.Offset
	}
	if r.Section == nil || at.Minus != nil || v.Minus != nil || r.Offset < 0 || r.Offset > len(r.Section.Data) ||
		!a.Object && r.Offset+r.Kind.Formula().Size > len(r.Section.Data) {
		return errors.New("a relocation needs a place in a section, and at most one symbol")
	}
	a.Relocations = append(a.Relocations, r)
	return nil
}
