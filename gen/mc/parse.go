package mc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A spelling is one way to write an instruction: its own syntax, or an alias.
type spelling struct {
	form     *form
	text     []segment
	bindings []Binding // an alias's
	missing  error     // nil if the machine has the features
}

type spellings struct {
	byMnemonic map[string][]spelling
	others     []spelling // those that start with an operand, or have one in their mnemonic
}

func (m *Machine) indexSpellings() *spellings {
	all := &spellings{byMnemonic: map[string][]spelling{}}
	add := func(syntax string, s spelling) {
		if mnemonic := strings.ToLower(firstWord(syntax, "")); mnemonic != "" {
			all.byMnemonic[mnemonic] = append(all.byMnemonic[mnemonic], s)
		} else {
			all.others = append(all.others, s)
		}
	}
	// Of two instructions with one text, the shorter wins, and then the one that would be decoded.
	forms := slices.SortedFunc(maps.Values(m.byOp), func(a, b *form) int {
		return cmp.Or(a.size-b.size, trueFirst(!a.NeverDecoded, !b.NeverDecoded), b.rank()-a.rank(),
			trueFirst(a.preferred, b.preferred), cmp.Compare(a.Op, b.Op))
	})
	for _, f := range forms {
		add(f.Syntax, spelling{form: f, text: f.text, missing: f.missing})
	}
	for _, a := range m.tables.Aliases {
		f := m.byOp[a.Op]
		text, err := splitSyntax(a.Syntax, func(name string) int {
			return slices.IndexFunc(a.Bindings, func(b Binding) bool { return b.Var == name })
		})
		if f == nil || err != nil || len(a.Bindings) != len(f.fields) {
			continue
		}
		s := spelling{form: f, text: text, bindings: a.Bindings, missing: f.missing}
		if !m.holds(a.Requires) {
			s.missing = unsupported(firstWord(a.Syntax, string(a.Op)), a.Requires)
		}
		add(a.Syntax, s)
	}
	return all
}

// firstWord returns the word that a syntax or a text starts with, or else the
// fallback. A word that runs into an operand does not count.
func firstWord(text, fallback string) string {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	if n == 0 || strings.HasPrefix(text[n:], "${") {
		return fallback
	}
	return text[:n]
}

// Parse assembles one instruction, which may be written as one of the target's
// aliases. It keeps the size that the text names: see [Machine.Compress]. Its
// errors are of type [*SyntaxError].
func (m *Machine) Parse(text string) (Inst, error) {
	all, start := m.spellings(), scanner{text: text}
	start.skipSpace()
	mnemonic := firstWord(start.rest(), "")
	named := all.byMnemonic[strings.ToLower(mnemonic)]

	// Of the spellings that fail, the one that gets furthest is the one meant.
	var missing error
	furthest := attempt{scanner: scanner{at: -1}}
	for _, candidates := range [][]spelling{named, all.others} {
		for i := range candidates {
			a := attempt{scanner: start, spelling: &candidates[i]}
			switch ok := a.run(); {
			case ok && a.missing == nil:
				return Inst{a.form, a.word}, nil
			case ok && missing == nil:
				missing = a.missing
			case !ok && a.isCloserThan(&furthest):
				furthest = a
			}
		}
	}
	afterMnemonic := furthest.at >= start.at+max(len(mnemonic), 1)
	switch {
	case missing != nil && (!afterMnemonic || furthest.missing != nil || furthest.field == nil):
		return Inst{}, &SyntaxError{start.at + 1, missing}
	case missing != nil:
		return Inst{}, &SyntaxError{furthest.at + 1, fmt.Errorf("%w (as it is: %w)", furthest.fault(), missing)}
	case afterMnemonic:
		return Inst{}, &SyntaxError{furthest.at + 1, furthest.fault()}
	}
	hint := spell.Hint(mnemonic, slices.Values(slices.Sorted(maps.Keys(all.byMnemonic))))
	return Inst{}, &SyntaxError{start.at + 1, fmt.Errorf("%w %.40q%s", ErrUnknown, firstWord(start.rest(), start.rest()), hint)}
}

// An attempt matches a text against one spelling.
type attempt struct {
	scanner
	*spelling
	word word

	// What was wanted where it failed: a field, some literal text, or else the end.
	field   *field
	literal string
}

// isCloserThan says which of two failed attempts better explains the mistake.
func (a *attempt) isCloserThan(b *attempt) bool {
	if a.at != b.at {
		return a.at > b.at
	}
	return cmp.Or(trueFirst(a.missing == nil, b.missing == nil), trueFirst(!a.metNumberForRegister(), !b.metNumberForRegister())) < 0
}

func (a *attempt) metNumberForRegister() bool {
	return a.field != nil && a.field.typ.Kind == KindRegister && strings.IndexAny(a.rest(), "-0123456789") == 0
}

func (a *attempt) run() bool {
	a.word = a.form.fixed
	codes := map[int]uint64{}
	for _, s := range a.spelling.text {
		if a.literal = s.literal; !a.takeLiteral(s.literal) {
			return false
		}
		if a.literal = ""; s.field < 0 {
			break
		}
		a.field = &a.form.fields[s.field]
		a.skipSpace()
		at := a.at
		code, ok := a.takeOperand(a.field, a.word)
		if earlier, repeated := codes[s.field]; !ok || repeated && code != earlier {
			a.at = at
			return false
		}
		codes[s.field] = code
		a.field.put(&a.word, code)
		a.field = nil
	}
	a.skipSpace()
	return a.rest() == "" && a.bindRest(codes)
}

// bindRest fills in the fields that the text does not mention.
func (a *attempt) bindRest(codes map[int]uint64) bool {
	for i := range a.form.fields {
		f := &a.form.fields[i]
		if _, given := codes[i]; given {
			continue
		}
		code, ok := uint64(0), f.valid(0)
		if a.bindings != nil {
			code, ok = a.bind(f, a.bindings[i])
		}
		if !ok {
			a.field = f
			return false
		}
		f.put(&a.word, code)
	}
	return true
}

func (a *attempt) bind(f *field, b Binding) (code uint64, ok bool) {
	switch {
	case b.Omitted:
		return f.omitted()
	case b.Var != "":
		first := slices.IndexFunc(a.bindings, func(other Binding) bool { return other.Var == b.Var })
		b.Reg, b.Value = a.form.fields[first].value(a.word)
	}
	return f.codeOf(a.word, b.constant())
}

func (a *attempt) fault() error {
	switch {
	case a.field != nil:
		return fmt.Errorf("%w: expected %s", ErrOperand, a.field.wanted(a.word))
	case a.literal != "":
		return fmt.Errorf("%w: expected %q", ErrOperand, strings.TrimSpace(a.literal))
	}
	return fmt.Errorf("%w: expected the end of the instruction", ErrOperand)
}
