package asmfile

import (
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// A condition is an .if whose .endif has not come.
type condition struct {
	start   Statement
	active  bool // the lines of this branch are assembled
	decided bool // no later branch is
	hasElse bool
}

func (a *assembler) isSkipping() bool {
	return len(a.conditions) > 0 && !a.conditions[len(a.conditions)-1].active
}

type test func(*assembler, *scanner) bool

var tests = map[string]test{
	".if": isTrue, ".ifne": isTrue, ".ifeq": not(isTrue),
	".iflt": isNegative, ".ifge": not(isNegative), ".ifgt": isPositive, ".ifle": not(isPositive),
	".ifdef": isDefined, ".ifndef": not(isDefined), ".ifnotdef": not(isDefined),
	".ifb": isBlank, ".ifnb": not(isBlank), ".ifc": sameTexts, ".ifnc": not(sameTexts), ".ifeqs": sameStrings, ".ifnes": not(sameStrings),
}

func not(t test) test { return func(a *assembler, s *scanner) bool { return !t(a, s) } }

func isTrue(_ *assembler, s *scanner) bool     { return s.Expr() != 0 }
func isNegative(_ *assembler, s *scanner) bool { return s.Expr() < 0 }
func isPositive(_ *assembler, s *scanner) bool { return s.Expr() > 0 }

func isDefined(a *assembler, s *scanner) bool {
	symbol := a.named[s.Name()]
	if symbol == nil || symbol.definition == nil {
		return symbol != nil && symbol.Section != nil
	}
	v, _ := symbol.Value()
	base, isAddress := v.Plus.(*Symbol)
	return !isAddress || base.Section != nil
}

func isBlank(_ *assembler, s *scanner) bool {
	defer s.SkipRest()
	return s.atEnd()
}

func sameTexts(_ *assembler, s *scanner) bool {
	start := s.at()
	for !s.atEnd() && !s.Sees(",") {
		s.Next()
	}
	first := s.Statement.Text[start:s.at()]
	s.Expect(",")
	defer s.SkipRest()
	return strings.TrimSpace(first) == s.rest()
}

func sameStrings(_ *assembler, s *scanner) bool {
	written := func() string {
		if t := s.Peek(0); t.Kind != asmtext.Quoted {
			s.Fail(t, "expected a string, found %v", t)
		}
		return s.Next().Text
	}
	first := written()
	s.Expect(",")
	return first == written()
}

// condition acts on a directive of the .if family, and reports whether it was one.
func (a *assembler) condition(s Statement, name string) bool {
	if t := tests[name]; t != nil {
		a.conditions = append(a.conditions, condition{start: s, decided: a.isSkipping()})
		a.decide(s, t)
		return true
	}
	if name != ".elseif" && name != ".else" && name != ".endif" {
		return false
	}
	last := len(a.conditions) - 1
	switch {
	case last < 0:
		a.report(s.errorf(0, "%s has no .if", name))
	case name == ".endif":
		a.conditions = a.conditions[:last]
		a.report(a.scan(s, func(*scanner) {}))
	case a.conditions[last].hasElse:
		a.report(s.errorf(0, "%s comes after .else", name))
	case name == ".else":
		a.conditions[last].hasElse = true
		a.decide(s, func(*assembler, *scanner) bool { return true })
	default:
		a.decide(s, isTrue)
	}
	return true
}

// decide starts a branch. After a fault in its test, no branch is assembled.
func (a *assembler) decide(s Statement, t test) {
	c := &a.conditions[len(a.conditions)-1]
	if c.active = false; c.decided {
		return
	}
	fault := a.scan(s, func(operands *scanner) { c.active = t(a, operands) })
	c.active, c.decided = c.active && fault == nil, c.active || fault != nil
	a.reportSkipped(fault)
}

// reportSkipped reports a fault because of which some lines are passed over. What they define is then missing.
func (a *assembler) reportSkipped(fault *Error) {
	a.lostLines = a.lostLines || fault != nil
	a.report(fault)
}
