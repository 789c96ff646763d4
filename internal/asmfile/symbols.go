package asmfile

import (
	"debug/elf"
	"fmt"
	"strings"
)

// A Symbol is a label, a name that .set defines, or one that nothing defines.
type Symbol struct {
	Name    string
	Section *Section // nil unless it is a label
	Offset  int
	Size    int
	Type    elf.SymType

	definition expression // from .set
	known      *value     // what definition gives, once that is final
}

func (s *Symbol) defined() bool { return s.Section != nil || s.definition != nil }

func (s *Symbol) notANumber() error {
	if s.Section == nil {
		return fmt.Errorf("%s is not defined", s.Name)
	}
	return fmt.Errorf("%s is an address, and a number is needed here", s.Name)
}

// lookUp returns what a name means at this line. A later line may define it.
func (a *assembler) lookUp(name string) *Symbol {
	if name == "." {
		return &Symbol{Name: name, Section: a.section, Offset: len(a.section.Data)}
	}
	if a.symbols[name] == nil {
		a.symbols[name] = &Symbol{Name: name}
	}
	return a.symbols[name]
}

func (a *assembler) defineLabel(s Statement, name string) *Error {
	if name != "" && strings.Trim(name, "0123456789") == "" { // it may be defined many times
		symbol := a.lookUp(name + "f")
		symbol.Section, symbol.Offset = a.section, len(a.section.Data)
		a.symbols[name+"b"], a.symbols[name+"f"] = symbol, nil
		return nil
	}
	symbol := a.lookUp(name)
	if symbol.Section != nil && a.isRepeated(name) {
		return nil
	}
	if symbol.defined() {
		return s.errorf(0, "%s is already defined", name)
	}
	symbol.Section, symbol.Offset = a.section, len(a.section.Data)
	a.Labels = append(a.Labels, symbol)
	return nil
}

func (a *assembler) isRepeated(label string) bool { return a.RepeatsLabels && a.labels[label] > 1 }

// assign gives a name a new value. Earlier lines keep the one that they saw.
func (a *assembler) assign(name string, definition expression) {
	if a.lookUp(name).defined() {
		a.symbols[name] = &Symbol{Name: name}
	}
	symbol := a.symbols[name]
	symbol.definition = definition
	_, _ = a.valueOf(symbol) // keeps a counter's chain of definitions short; a use reports any error
}

func (a *assembler) valueOf(symbol *Symbol) (value, error) {
	switch {
	case a.isRepeated(symbol.Name):
		return value{}, fmt.Errorf("%s is defined %d times, so it names no one place", symbol.Name, a.labels[symbol.Name])
	case symbol.known != nil:
		return *symbol.known, nil
	case symbol.definition == nil:
		return value{symbol: symbol}, nil
	case a.depth >= maxDepth:
		return value{}, fmt.Errorf("%s is defined by itself, or through more than %d others", symbol.Name, maxDepth)
	}
	a.depth++
	v, err := symbol.definition()
	a.depth--
	if err == nil && (v.symbol == nil || v.symbol.Section != nil) {
		symbol.known = &v
	}
	return v, err
}

// constantNamed returns the value of a name that is by now a plain number.
func (a *assembler) constantNamed(name string) (int64, bool) {
	if a.symbols[name] == nil {
		return 0, false
	}
	v, err := a.valueOf(a.symbols[name])
	return v.n, err == nil && v.symbol == nil
}
