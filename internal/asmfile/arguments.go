package asmfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// An argumentReader reads what follows the name of a macro. There, unlike elsewhere, a space may separate operands.
type argumentReader struct {
	Statement
	rest  string
	fault *Error
}

func argumentsOf(s Statement) *argumentReader {
	return &argumentReader{Statement: s, rest: trimLeft(s.Text[wordLength(s.Text):])}
}

func (r *argumentReader) at() int { return len(r.Text) - len(r.rest) }

func (r *argumentReader) fail(at int, format string, args ...any) {
	if r.fault == nil {
		r.fault, r.rest = r.errorf(at, format, args...), ""
	}
}

func (r *argumentReader) accept(mark string) bool {
	rest, found := strings.CutPrefix(r.rest, mark)
	r.rest = trimLeft(rest)
	return found
}

func (r *argumentReader) name(what string) string {
	name := r.rest[:nameLength(r.rest)]
	if name == "" {
		r.fail(r.at(), "expected the name of %s", what)
	}
	r.accept(name)
	return strings.Trim(name, `"`)
}

// joining are the tokens that join what is on either side of them into one argument, even across spaces.
var joining = strings.Fields("+ - ~ / * . == | || ^ & && ! != < <= << <> > >= >>")

// value reads one argument. Strings in it lose their quotes.
func (r *argumentReader) value() (value string, given bool) {
	var b strings.Builder
	start, depth := r.at(), 0
	for r.rest != "" {
		rest := trimLeft(r.rest)
		t := asmtext.First(rest)
		joins, spaced := depth == 0 && slices.Contains(joining, t.Text), len(rest) < len(r.rest)
		if depth == 0 && (t.Text == "," || spaced && !joins) {
			r.rest = rest
			break
		}
		if depth > 0 {
			b.WriteString(r.rest[:len(r.rest)-len(rest)])
		}
		switch r.rest, given = rest[len(t.Text):], true; {
		case t.Text == "=" || t.Text == `"`:
			r.fail(r.at()-1, "unexpected %v in an argument", &t)
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth = max(depth-1, 0)
		case t.Kind == asmtext.Quoted:
			t.Text = t.Text[1 : len(t.Text)-1]
		case joins:
			r.rest = trimLeft(r.rest)
		}
		b.WriteString(t.Text)
	}
	if depth > 0 {
		r.fail(start, `this argument has a "(" with no ")"`)
	}
	return b.String(), given
}

// argument is value with the forms that .altmacro adds: %expression and <text>.
func (a *assembler) argument(r *argumentReader) (value string, given bool) {
	switch {
	case !a.alternate:
	case strings.HasPrefix(r.rest, "%"):
		a.expanded += len(r.rest)
		if a.count(r.Line, 0); a.stopped {
			r.rest = ""
			return "", false
		}
		fault := a.scan(Statement{Line: r.Line, Column: r.Column + r.at(), Text: r.rest}, func(s *scanner) {
			value = strconv.FormatInt(s.Expr(), 10)
			r.rest = s.rest()
			s.SkipRest()
		})
		if fault != nil && r.fault == nil {
			r.fault = fault
		}
		return value, true
	case strings.HasPrefix(r.rest, "<"):
		var b strings.Builder
		for i := 1; i < len(r.rest); i++ {
			if r.rest[i] == '>' {
				r.rest = trimLeft(r.rest[i+1:])
				return b.String(), true
			}
			if r.rest[i] == '!' && i+1 < len(r.rest) {
				i++
			}
			b.WriteByte(r.rest[i])
		}
		r.fail(r.at(), `this "<" has no ">"`)
	}
	return r.value()
}

func (a *assembler) readParameters(m *macro, s Statement) *Error {
	r := argumentsOf(s)
	m.name = r.name("a macro")
	for r.accept(","); r.rest != ""; r.accept(",") {
		at := r.at()
		p := parameter{name: r.name("a parameter")}
		if _, repeated := m.indexes[p.name]; repeated {
			r.fail(at, "there are two parameters named %.60s", p.name)
		} else if n := len(m.parameters); n > 0 && m.parameters[n-1].vararg {
			r.fail(at, "no parameter can follow a vararg one")
		}
		if r.accept(":") {
			at, qualifier := r.at(), r.name("a qualifier")
			if p.required, p.vararg = qualifier == "req", qualifier == "vararg"; !p.required && !p.vararg {
				r.fail(at, "expected req or vararg, found %.60q", qualifier)
			}
		}
		if r.accept("=") {
			p.initial, _ = r.value()
		}
		m.add(p)
	}
	return r.fault
}

// keyword reads the "name=" that an argument may start with.
func (r *argumentReader) keyword() string {
	n := wordLength(r.rest)
	if rest := trimLeft(r.rest[n:]); n > 0 && rest != "" && asmtext.First(rest).Text == "=" {
		name := r.rest[:n]
		r.rest = trimLeft(rest[1:])
		return name
	}
	return ""
}

func (a *assembler) readArguments(m *macro, s Statement) ([]string, *Error) {
	r := argumentsOf(s)
	arguments, given := make([]string, len(m.parameters)), make([]bool, len(m.parameters))
	for position, byName := 0, false; r.rest != ""; position++ {
		at, keyword := r.at(), r.keyword()
		i, known := m.indexes[keyword]
		switch {
		case keyword != "" && !known:
			r.fail(at, "the macro %.60s has no parameter %.60s", m.name, keyword)
		case position >= len(m.parameters):
			r.fail(at, "too many arguments: the macro %.60s takes %d", m.name, len(m.parameters))
		case keyword == "" && byName:
			r.fail(at, "an argument without a name cannot follow one with a name")
		case keyword == "":
			i = position
		}
		if byName = keyword != ""; r.fault != nil {
			break
		}
		if m.parameters[i].vararg && (!a.alternate || !strings.ContainsAny(r.rest[:min(len(r.rest), 1)], "%<")) {
			arguments[i], given[i], r.rest = r.rest, r.rest != "", ""
		} else if value, ok := a.argument(r); ok {
			arguments[i], given[i] = value, true
		}
		r.accept(",")
	}
	for i, p := range m.parameters {
		if !given[i] && p.required {
			r.fail(0, "the macro %.60s needs a value for %.60s", m.name, p.name)
		} else if !given[i] {
			arguments[i] = p.initial
		}
	}
	return arguments, r.fault
}

// readValues reads the parameter of .irp or .irpc, and the values that it takes.
func (a *assembler) readValues(m *macro, s Statement, byCharacter bool) (values []string, fault *Error) {
	r := argumentsOf(s)
	if m.add(parameter{name: r.name("a parameter")}); !r.accept(",") {
		r.fail(r.at(), `expected ","`)
	}
	at, count := r.at(), 0
	for ; r.rest != "" && len(values) <= maxStatements; r.accept(",") {
		value, given := a.argument(r)
		if values = append(values, value); given {
			count = len(values)
		}
	}
	switch {
	case !byCharacter:
		return values[:count], r.fault
	case count != 1 || len(values[0]) > maxLine:
		r.fail(at, "expected one word or string")
		return nil, r.fault
	}
	return strings.Split(values[0], ""), r.fault
}
