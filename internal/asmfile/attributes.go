package asmfile

import (
	"debug/elf"
	"math"
	"strings"

	"github.com/tdgen/tdgen/internal/objfile"
)

func attribute(apply func(*Symbol)) directive {
	return func(a *assembler, s *scanner) {
		s.each(func() {
			if name := s.Name(); s.Fault == nil {
				symbol := a.lookUp(name)
				symbol.declared = true
				apply(symbol)
			}
		})
	}
}

func bind(binding elf.SymBind) directive {
	return attribute(func(s *Symbol) { s.binding, s.hasBinding = binding, true })
}

func show(visibility elf.SymVis) directive {
	return attribute(func(s *Symbol) { s.visibility = visibility })
}

var symbolTypes = map[string]elf.SymType{
	"function": elf.STT_FUNC, "STT_FUNC": elf.STT_FUNC, "object": elf.STT_OBJECT, "STT_OBJECT": elf.STT_OBJECT,
	"common": elf.STT_OBJECT, "STT_COMMON": elf.STT_OBJECT, "tls_object": elf.STT_TLS, "STT_TLS": elf.STT_TLS,
	"notype": elf.STT_NOTYPE, "STT_NOTYPE": elf.STT_NOTYPE,
}

func (a *assembler) setType(s *scanner) {
	symbol := a.lookUp(s.Name())
	s.Accept(",")
	if strings.ContainsAny(s.Peek(0).Text, "@%#") {
		s.Next()
	}
	at := s.Peek(0)
	kind, known := symbolTypes[s.Name()]
	if !known {
		s.Fail(at, "%v is not a type of symbol", at)
	}
	symbol.kind, symbol.declared = max(symbol.kind, kind), true // a later directive cannot make it vaguer
}

func (a *assembler) setSize(s *scanner) {
	name := s.Name()
	s.Expect(",")
	statement, at, size := s.Statement, s.at(), s.Expression()
	a.later(func() *Error {
		n, err := size.Number()
		if symbol := a.lookUp(name); err == nil {
			symbol.size, symbol.hasSize = n, true
		} else if a.Object && symbol.isDefined() { // an excerpt may lack the label that ends a function
			return statement.fault(at, err)
		}
		return nil
	})
}

// declareVariable reads the name and the size that .comm and .amdgpu_lds start with.
func (a *assembler) declareVariable(s *scanner, most int64) (symbol *Symbol, size int64) {
	at := s.Peek(0)
	symbol = a.lookUp(s.Name())
	s.Expect(",")
	size = s.Between(0, most, "the size")
	if symbol.isDefined() && (symbol.index == 0 || symbol.size != size) {
		s.Fail(at, "%v is already defined", symbol)
	}
	if s.Fault == nil {
		symbol.kind, symbol.size, symbol.hasSize, symbol.item = elf.STT_OBJECT, size, true, a.current()
	}
	return symbol, size
}

func (s *Symbol) leaveToLinker(index elf.SectionIndex, alignment int64) {
	if s.index, s.alignment = index, alignment; !s.hasBinding {
		s.binding, s.hasBinding = elf.STB_GLOBAL, true
	}
}

func common(local bool) directive {
	return func(a *assembler, s *scanner) {
		symbol, size := a.declareVariable(s, maxOutput)
		alignment := int64(1)
		if !local {
			alignment <<= s.optional(0, maxAlignmentLog, 0, "the alignment, which is a power of two,")
		}
		switch {
		case s.Fault != nil:
		case a.Object && !local && !symbol.isLocal():
			symbol.leaveToLinker(elf.SHN_COMMON, alignment)
		default:
			a.within(a.sectionNamed(".bss"), 0, func() {
				a.alignTo(s, int(alignment), []byte{0}, math.MaxInt64)
				s.check(whole, a.defineLabel(symbol.Name))
				a.repeat(s, size, []byte{0})
			})
		}
	}
}

func (a *assembler) declareLDS(s *scanner) {
	symbol, _ := a.declareVariable(s, int64(objfile.LDSSize(a.target)))
	at, alignment := s.Peek(1), s.optional(1, 1<<30, wordSize, "the alignment")
	if alignment&(alignment-1) != 0 {
		s.Fail(at, "%d is not a power of two", alignment)
	}
	if s.Fault == nil {
		symbol.leaveToLinker(objfile.SectionLDS, alignment)
	}
}

// listSignificant is for .addrsig, which starts a list of the symbols whose addresses matter, and for .addrsig_sym.
func (a *assembler) listSignificant(s *scanner) {
	if a.significant == nil {
		a.significant = []*Symbol{}
	}
	s.each(func() { a.significant = append(a.significant, a.lookUp(s.Name())) })
}
