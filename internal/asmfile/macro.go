package asmfile

import (
	"slices"
	"strconv"
	"strings"
)

// A macro is also the body of a loop, which has one parameter or none.
type macro struct {
	name       string
	parameters []parameter
	indexes    map[string]int // of the parameters, by name
	body       []Line         // without comments
	uses       int            // for \+
	broken     bool           // its first line has a fault, so its uses are passed over
}

type parameter struct {
	name, initial    string
	required, vararg bool
}

func (m *macro) add(p parameter) {
	if m.indexes == nil {
		m.indexes = map[string]int{}
	}
	m.indexes[p.name], m.parameters = len(m.parameters), append(m.parameters, p)
}

// readBody reads up to the directive that ends a macro or a loop.
func (a *assembler) readBody(s Statement, opens, closes []string) (body []Line) {
	for depth := 0; ; {
		line, text, ok := a.nextOfInput()
		if !ok {
			a.stopAt(s.errorf(0, "%s has no %s", s.directive(), closes[0]))
			return nil
		}
		inner := statementOf(line, span{text: text})
		switch name := inner.directive(); {
		case slices.Contains(opens, name):
			depth++
		case slices.Contains(closes, name) && depth == 0:
			a.report(a.scan(inner, func(*scanner) {}))
			return body
		case slices.Contains(closes, name):
			depth--
		}
		line.Text = text
		body = append(body, line)
	}
}

func (a *assembler) defineMacro(s Statement) {
	m := &macro{}
	fault := a.readParameters(m, s)
	if fault == nil && a.macros[m.name] != nil {
		fault = s.errorf(0, "the macro %.60s is already defined", m.name)
	}
	a.reportSkipped(fault)
	m.broken, m.body = fault != nil, a.readBody(s, []string{".macro"}, []string{".endm", ".endmacro"})
	if m.name != "" && a.macros[m.name] == nil {
		a.macros[m.name] = m
	}
}

func (a *assembler) purgeMacro(s *scanner) {
	at, name := s.Peek(0), s.Name()
	if a.macros[name] == nil {
		s.Fail(at, "there is no macro %v", at)
	}
	delete(a.macros, name)
}

func (a *assembler) use(m *macro, s Statement) {
	if m.broken {
		return
	}
	arguments, fault := a.readArguments(m, s)
	if a.reportSkipped(fault); fault != nil {
		return
	}
	a.expanded += len(arguments)
	e := &expansion{macro: m, arguments: arguments, rounds: 1, serial: a.uses, count: m.uses, alternate: a.alternate}
	if len(m.body) > 0 {
		e.origin = &origin{m.body[0].File(), &Call{s.Line, s.Column, m.name}}
	}
	a.uses, m.uses = a.uses+1, m.uses+1
	a.push(s, e)
}

func (a *assembler) loop(s Statement, name string) {
	e := &expansion{macro: &macro{}, origin: s.Line.origin, serial: a.uses, alternate: a.alternate}
	var fault *Error
	if name == ".irp" || name == ".irpc" {
		e.arguments, fault = a.readValues(e.macro, s, name == ".irpc")
		e.rounds = int64(len(e.arguments))
	} else {
		e.serial = noSerial
		fault = a.scan(s, func(s *scanner) { e.rounds = s.Between(0, 1<<62, "the count") })
	}
	a.reportSkipped(fault)
	e.body = a.readBody(s, []string{".rept", ".rep", ".irp", ".irpc"}, []string{".endr"})
	switch {
	case fault != nil || len(e.body) == 0:
	case e.rounds > int64((maxStatements-a.statements)/leastStatements(e.body)):
		a.stopAt(errTooLong(s.Line))
	default:
		a.push(s, e)
	}
}

// leastStatements returns how many statements one round of a loop is sure to make,
// so that nested loops with plain counts are refused before they are expanded.
func leastStatements(body []Line) (least int) {
	rounds := []int{1} // of each open loop, times those around it
	for _, line := range body {
		around := rounds[len(rounds)-1]
		switch name := statementOf(line, span{text: line.Text}).directive(); {
		case strings.HasPrefix(name, ".if"), name == ".exitm", name == ".macro", name == ".end":
			return len(body)
		case name == ".rept", name == ".rep", name == ".irp", name == ".irpc":
			words := strings.Fields(line.Text)
			count, err := strconv.ParseUint(words[len(words)-1], 0, 31)
			if err != nil || len(words) != 2 || !strings.HasPrefix(name, ".rep") {
				count = 0
			}
			rounds = append(rounds, int(min(uint64(around)*count, maxStatements)))
		case name == ".endr" && len(rounds) > 1:
			rounds = rounds[:len(rounds)-1]
			around = rounds[len(rounds)-1]
		}
		least = min(least+max(around, 1), maxStatements+1)
	}
	return least
}

// exitMacro leaves the innermost macro or loop.
func (a *assembler) exitMacro(s Statement) {
	a.report(a.scan(s, func(*scanner) {}))
	for i, in := range slices.Backward(a.inputs) {
		if _, ok := in.lines.(*expansion); ok {
			a.inputs, a.conditions = a.inputs[:i], a.conditions[:min(in.conditions, len(a.conditions))]
			return
		}
	}
	a.report(s.errorf(0, ".exitm is not in a macro"))
}

// An expansion gives the lines of a macro or a loop, one at a time.
type expansion struct {
	*macro
	origin    *origin
	arguments []string // of a loop, one for each round
	rounds    int64
	serial    int // the value of \@
	count     int // the value of \+
	alternate bool
	line      int
	work      int // the bytes that the last line took
}

// noSerial leaves \@ as it is, for a macro that is defined in a .rept.
const noSerial = -1

func (e *expansion) next() (Line, string, *Error) {
	if e.line == len(e.body) && e.rounds > 0 {
		e.line, e.rounds, e.count = 0, e.rounds-1, e.count+1
		e.arguments = e.arguments[len(e.parameters):]
	}
	if e.rounds == 0 || len(e.body) == 0 {
		return Line{}, "", nil
	}
	line := e.body[e.line]
	e.line, e.work, line.origin = e.line+1, len(line.Text), e.origin
	if !e.alternate && !strings.Contains(line.Text, `\`) {
		return line, line.Text, nil
	}
	expanded, fits := e.substitute(line.Text)
	if !fits {
		return Line{}, "", &Error{Line: line, Message: "with its arguments, this line is longer than " + strconv.Itoa(maxLine) + " bytes"}
	}
	text, _ := withoutComments(expanded)
	e.work, line.Text = max(e.work, len(expanded)), expanded
	return line, text, nil
}

// substitute puts the arguments in a line.
func (e *expansion) substitute(text string) (string, bool) {
	var b strings.Builder
	for text != "" && b.Len() <= maxLine {
		piece, length := e.piece(text)
		b.WriteString(piece)
		text = text[length:]
	}
	return b.String(), b.Len() <= maxLine
}

// piece returns what the start of a text becomes, and how long that start is.
func (e *expansion) piece(text string) (string, int) {
	switch {
	case strings.HasPrefix(text, `\()`):
		return "", len(`\()`)
	case strings.HasPrefix(text, `\+`):
		return strconv.Itoa(e.count), len(`\+`)
	case strings.HasPrefix(text, `\@`) && e.serial != noSerial:
		return strconv.Itoa(e.serial), len(`\@`)
	}
	name, escaped := strings.CutPrefix(text, `\`)
	length := len(text) - len(name) + wordLength(name)
	name = name[:wordLength(name)]
	if i, ok := e.indexes[name]; ok && (escaped || e.alternate) {
		if e.alternate && strings.HasPrefix(text[length:], "&") {
			length++
		}
		return e.arguments[i], length
	}
	length = max(length, 1)
	return text[:length], length
}
