package asmfile

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// A Symbol is a label, a name that .set defines, or one that nothing defines.
type Symbol struct {
	Name    string
	Section *Section // nil unless it stands for a place
	Offset  int

	table      *symbolTable
	item       int           // that defines it
	definition *asmtext.Expr // from .set
	known      *asmtext.Value
	base       *Symbol // the label that the definition is measured from
	evaluating bool
	fixed      bool // it may not be defined again
	replaced   bool // a later .set has taken its name
	predefined bool

	binding    elf.SymBind
	hasBinding bool
	visibility elf.SymVis
	kind       elf.SymType
	size       int64
	hasSize    bool
	declared   bool             // a directive names it, so an object lists it even if nothing defines it
	index      elf.SectionIndex // of a variable that a linker places
	alignment  int64            // likewise
}

// A symbolTable gives names their meaning. It is the [asmtext.Scope] of every expression.
type symbolTable struct {
	named       map[string]*Symbol
	depth       int // of the definitions being evaluated
	evaluations int
	lostLines   bool // some were passed over after a fault, and might have defined anything
}

// maxEvaluations bounds the work on definitions that name symbols which are not yet defined.
const maxEvaluations = 1 << 24

var errTooMuchWork = errors.New("the definitions of symbols take too long to evaluate")

func (s *Symbol) String() string {
	if s == nil {
		return "this"
	}
	return fmt.Sprintf("%.200s", s.Name)
}

func (s *Symbol) isDefined() bool { return s.Section != nil || s.definition != nil || s.index != 0 }

func (s *Symbol) isLocal() bool {
	return s.binding == elf.STB_LOCAL && (s.hasBinding || s.Section != nil || s.definition != nil)
}

// Value returns the symbol's address, or the value of its definition.
func (s *Symbol) Value() (asmtext.Value, error) {
	t := s.table
	switch {
	case s.known != nil:
		return *s.known, nil
	case s.definition == nil:
		return asmtext.Value{Plus: s}, nil
	case s.evaluating:
		return asmtext.Value{}, fmt.Errorf("%v is defined by itself", s)
	case t.depth >= asmtext.MaxDepth:
		return asmtext.Value{}, fmt.Errorf("%v is defined through more than %d other symbols", s, asmtext.MaxDepth)
	}
	if t.evaluations += s.definition.Size(); t.evaluations > maxEvaluations {
		return asmtext.Value{}, errTooMuchWork
	}
	t.depth, s.evaluating = t.depth+1, true
	v, err := s.definition.Value()
	t.depth, s.evaluating = t.depth-1, false
	if label, _ := v.Plus.(*Symbol); err == nil && label != nil && label.Section != nil && v.Minus == nil && v.Specifier == "" {
		// It is a label in its own right, so a relocation names it and not the other.
		s.Section, s.Offset, s.base = label.Section, label.Offset+int(v.N), label
		v = asmtext.Value{Plus: s}
		s.known = &v
	} else if err == nil && v.IsNumber() {
		s.known = &v
	}
	return v, err
}

// Distance returns how far the symbol is after another in its section.
func (s *Symbol) Distance(from asmtext.Symbol) (int64, bool) {
	other := from.(*Symbol)
	return int64(s.Offset - other.Offset), s == other || s.Section != nil && s.Section == other.Section
}

// NotANumber explains why the symbol's address, or its distance from another, cannot be used.
func (s *Symbol) NotANumber(from asmtext.Symbol) error {
	other, _ := from.(*Symbol)
	switch {
	case !s.isDefined() && s.table.lostLines:
		return errFollows
	case !s.isDefined():
		return asmtext.Undefined(s.Name)
	case other == nil:
		return fmt.Errorf("%v is an address, and a number is needed here", s)
	case !other.isDefined():
		return other.NotANumber(nil)
	}
	return fmt.Errorf("%v and %v are in different sections, so their distance is not known", s, other)
}

// Defines reports whether a name is by now a label or has a value.
func (a *assembler) Defines(name string) bool {
	s := a.named[name]
	return s != nil && s.isDefined()
}

// Constant returns the value of a name that is a number, wherever labels turn out to be.
func (a *assembler) Constant(name string) (int64, bool) {
	s := a.named[name]
	if s == nil || s.definition == nil {
		return 0, false
	}
	v, err := s.Value()
	return v.N, err == nil && v.IsNumber() && !v.Measured
}

// Symbol returns what a name means at this line.
func (a *assembler) Symbol(name string) asmtext.Symbol { return a.lookUp(name) }

func (a *assembler) lookUp(name string) *Symbol {
	if name == "." {
		return a.here()
	}
	if a.named[name] == nil {
		a.named[name] = a.newSymbol(name)
	}
	return a.named[name]
}

func (a *assembler) newSymbol(name string) *Symbol {
	s := &Symbol{Name: name, table: &a.symbolTable}
	a.symbols = append(a.symbols, s)
	return s
}

// here returns a label without a name.
func (a *assembler) here() *Symbol {
	return &Symbol{Name: ".", Section: a.part.section, Offset: a.part.offset(), table: &a.symbolTable}
}

func (a *assembler) defineLabel(name string) error {
	isNumber := name != "" && strings.Trim(name, "0123456789") == ""
	if isNumber { // it may be defined many times
		name += "f"
	}
	symbol := a.lookUp(name)
	if symbol.definition != nil && !symbol.fixed {
		symbol = a.replace(symbol)
	}
	if symbol.isDefined() {
		return fmt.Errorf("%v is already defined", symbol)
	}
	symbol.Section, symbol.Offset, symbol.item = a.part.section, a.part.offset(), a.current()
	if symbol.Section.has(elf.SHF_TLS) {
		symbol.kind = elf.STT_TLS
	}
	if isNumber {
		a.named[strings.TrimSuffix(name, "f")+"b"], a.named[name] = symbol, nil
	}
	return nil
}

// replace returns a symbol that takes the name and the attributes of another. Earlier lines keep the one that they saw.
func (a *assembler) replace(old *Symbol) *Symbol {
	s := *old
	s.Section, s.definition, s.known, s.base = nil, nil, nil, nil
	if last := len(a.symbols) - 1; a.symbols[last] == old { // keeps a counter from filling the list
		a.symbols = a.symbols[:last]
	}
	old.replaced, a.named[s.Name], a.symbols = true, &s, append(a.symbols, &s)
	return &s
}

func (a *assembler) assign(name string, definition asmtext.Expr) *Symbol {
	symbol := a.lookUp(name)
	if symbol.isDefined() {
		symbol = a.replace(symbol)
	}
	symbol.definition, symbol.item = &definition, a.current()
	_, _ = symbol.Value() // keeps a counter's chain of definitions short; a use reports any error
	return symbol
}

// set is for .set and its like. What .equiv defines cannot be defined again.
func set(separator string, again bool) directive {
	return func(a *assembler, s *scanner) {
		at, name := s.Peek(0), s.Name()
		if s.Expect(separator); name == "." {
			a.org(s)
			return
		}
		definition, old := s.Expression(), a.lookUp(name)
		switch {
		case old.isDefined() && (old.definition == nil || old.fixed || !again):
			s.Fail(at, "%v is already defined", old)
		case s.Fault != nil || !s.atEnd():
			a.assign(name, asmtext.Late(func() (asmtext.Value, error) { return asmtext.Value{}, errFollows }))
		default:
			symbol := a.assign(name, definition)
			symbol.fixed, symbol.predefined = !again, false
		}
	}
}

// settleSymbols evaluates every definition, now that all are known.
func (a *assembler) settleSymbols() {
	for _, s := range a.symbols {
		if s.definition == nil || s.replaced {
			continue
		}
		v, err := s.Value()
		if undefined, ok := v.Plus.(*Symbol); ok && err == nil && undefined.Section == nil {
			undefined.declared = true
		}
		if err == nil && v.Minus != nil {
			_, err = s.definition.Number()
		}
		if err != nil && a.Object && s.item >= 0 && !isHidden(s) && a.Items[s.item].Err == nil {
			a.Items[s.item].Err = a.Items[s.item].fault(0, err)
		}
	}
}
