package lower

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// maxCallBytes bounds a call's text, and so its depth and the work on it.
const maxCallBytes = 4096

// A syntax is a word, with arguments if it is a call.
type syntax struct {
	word   string
	typ    string // that precedes it, as in IR, spelled as in an intrinsic's name
	column int
	isCall bool
	noNaNs bool
	args   []*syntax
}

func (s *syntax) errorf(format string, args ...any) error {
	return fmt.Errorf("column %d: %w", s.column, fmt.Errorf(format, args...))
}

const (
	irScalar     = `(half|bfloat|float|double|i\d+|ptr)(?:\s+addrspace\((\d+)\))?`
	irAttributes = `((noundef|signext|zeroext|inreg|immarg|nonnull|noalias|nocapture|readonly|readnone|writeonly|align \d+|` +
		`(range|nofpclass|captures|dereferenceable|dereferenceable_or_null)\([^()]*\))\s+)*`
)

var (
	// A word may start with one of IR's sigils, which means nothing here.
	wordSyntax = regexp.MustCompile(`^[@%]?[-+]?[\w.]+([-+]\d+f?)?`)

	// What IR puts around a call and its values only allows more results, so all but nnan can be ignored.
	assignment = regexp.MustCompile(`^%[\w.]+\s*=\s*`)
	callPrefix = regexp.MustCompile(`^((?:(?:tail|musttail|notail)\s+)?call\s+)?` +
		`((?:(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast|fastcc|ccc|amdgpu_gfx)\s+)*)` + irAttributes + `(addrspace\(\d+\)\s+)?[@<\w]`)
	callSuffix      = regexp.MustCompile(`^(#\d+\s*)*(,\s*![\w.]+\s+!\d+\s*)*(;.*)?\s*$`)
	valueAttributes = regexp.MustCompile(`^` + irAttributes)

	typePrefix = regexp.MustCompile(`^(?:` + irScalar + `|<(\d+) x ` + irScalar + `>)\s+[-+@%<\w]`)
)

type parser struct {
	text string
	at   int
}

func parse(text string) (*syntax, error) {
	if len(text) > maxCallBytes {
		return nil, fmt.Errorf("the call is longer than the limit of %d bytes", maxCallBytes)
	}
	p := &parser{text: text}
	prefix := assignment.FindString(p.rest())
	p.at += len(prefix)
	tree, err := p.value(false)
	switch {
	case err != nil:
		return nil, err
	case !tree.isCall:
		return nil, p.expected("'('")
	case !callSuffix.MatchString(p.rest()):
		return nil, p.expected("the end of the call")
	}
	return tree, nil
}

func (p *parser) rest() string {
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], " \t\r\n"))
	return p.text[p.at:]
}

func (p *parser) take(punctuation string) bool {
	found := strings.HasPrefix(p.rest(), punctuation)
	if found {
		p.at += len(punctuation)
	}
	return found
}

func (p *parser) expected(what string) error {
	found := "the end"
	if p.rest() != "" {
		found = fmt.Sprintf("%.12q", p.rest())
	}
	return fmt.Errorf("column %d: expected %s, found %s", p.at+1, what, found)
}

// irType takes a type that is written as in IR, if a value follows it.
func (p *parser) irType() string {
	m := typePrefix.FindStringSubmatch(p.rest())
	if m == nil {
		return ""
	}
	p.at += len(m[0]) - 1
	element, space, count := m[1]+m[4], m[2]+m[5], m[3]
	if element == "ptr" {
		element = "p" + cmp.Or(space, "0")
	}
	if element = irtype.FromWord(element); count == "" {
		return element
	}
	return "v" + count + element
}

// value reads a value. A call that has no flags and no "call" of its own takes noNaNs from the one around it.
func (p *parser) value(noNaNs bool) (*syntax, error) {
	if m := callPrefix.FindStringSubmatch(p.rest()); m != nil && m[1]+m[2] != "" {
		p.at += len(m[0]) - 1
		flags := strings.Fields(m[2])
		noNaNs = slices.Contains(flags, "nnan") || slices.Contains(flags, "fast")
	}
	typ := p.irType()
	if typ != "" {
		attributes := valueAttributes.FindString(p.rest())
		p.at += len(attributes)
	}
	if strings.HasPrefix(typ, "v") && (strings.HasPrefix(p.rest(), "<") || strings.HasPrefix(p.rest(), "splat ")) {
		return p.vectorConstant(typ)
	}
	word := wordSyntax.FindString(p.rest())
	if word == "" {
		return nil, p.expected("a name or a number")
	}
	s := &syntax{word: strings.TrimPrefix(word, "@"), typ: typ, column: p.at + 1, noNaNs: noNaNs}
	p.at += len(word)
	if s.isCall = p.take("("); !s.isCall || p.take(")") {
		return s, nil
	}
	for {
		arg, err := p.value(noNaNs)
		if err != nil {
			return nil, err
		}
		s.args = append(s.args, arg)
		if p.take(")") {
			return s, nil
		}
		if !p.take(",") {
			return nil, p.expected("',' or ')'")
		}
	}
}

// vectorConstant reads splat (half 1.0) or <half 1.0, half 1.0>, as one element of a vector's type.
func (p *parser) vectorConstant(typ string) (*syntax, error) {
	closing := ">"
	if p.take("splat") {
		closing = ")"
	}
	if !p.take("(") && !p.take("<") {
		return nil, p.expected("'('")
	}
	var first *syntax
	for more := true; more; more = p.take(",") {
		element, err := p.value(false)
		if err != nil {
			return nil, err
		}
		first = cmp.Or(first, element)
		if element.isCall || element.word != first.word || strings.HasPrefix(element.word, "%") {
			return nil, element.errorf("a vector's elements must all be one constant")
		}
	}
	if !p.take(closing) {
		return nil, p.expected("'" + closing + "'")
	}
	first.typ = typ
	return first, nil
}
