package asmfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// Sources are what a file may use besides its own text.
type Sources struct {
	Path        string           // of the file, if it has one
	IncludeDirs []string         // for .include and .incbin
	Symbols     map[string]int64 // defined before the first line
	// ReadFile reads an included file. If it is nil, to include one is an error.
	ReadFile func(path string) ([]byte, error)
}

// The limits of what macros, loops and included files make of a file.
const (
	maxNesting   = 256
	maxExpansion = 256 << 20 // bytes of text
	maxLine      = 1 << 20   // bytes of a line, once a macro's arguments are in it
)

// A preprocessor turns a file into the statements that are assembled.
type preprocessor struct {
	inputs     []input
	conditions []condition
	macros     map[string]*macro
	included   map[string][]byte // by path, for every pass; nil for a file that is not there

	alternate bool // .altmacro
	macrosOff bool
	uses      int // of macros, for \@

	statements, expanded int // towards their limits
}

// An input is a file, or an expansion that has been begun.
type input struct {
	lines      lineSource
	conditions int // how many were open at its start
}

type lineSource interface {
	// next returns a line that is not blank, with its text without comments, or else a zero Line.
	next() (Line, string, *Error)
}

// fileLines are the lines of a file.
type fileLines struct {
	rest   string
	number int
	origin *origin
}

func (f *fileLines) next() (Line, string, *Error) {
	for f.rest != "" {
		f.number++
		line := Line{Number: f.number, origin: f.origin}
		line.Text, f.rest, _ = strings.Cut(f.rest, "\n")
		text, open := withoutComments(line.Text)
		if open != 0 {
			return f.join(line, text, open)
		}
		if text != "" {
			return line, text, nil
		}
	}
	return Line{}, "", nil
}

// join goes on with a statement that is cut by comments of several lines.
func (f *fileLines) join(line Line, text string, open int) (Line, string, *Error) {
	joined, last := []string{text}, line
	for open != 0 {
		comment, _, ends := strings.Cut(f.rest, "*/")
		if !ends {
			f.rest = ""
			return Line{}, "", &Error{Line: last, Column: open, Message: "this comment does not end"}
		}
		f.number += strings.Count(comment, "\n") + 1
		start := strings.LastIndexByte(comment, '\n') + 1
		last = Line{Number: f.number, origin: f.origin}
		last.Text, f.rest, _ = strings.Cut(f.rest[start:], "\n")
		after := len(comment) + len("*/") - start
		text, open = withoutComments(strings.Repeat(" ", after) + last.Text[after:])
		if len(joined) == 1 && joined[0] == "" {
			line, joined[0] = last, text
		} else {
			joined = append(joined, text)
		}
	}
	// A line of comments alone is no statement, and an empty one stands for it.
	return line, strings.TrimRight(strings.Join(joined, " "), " "), nil
}

// countStatements refuses a long file before any work is spent on it.
func countStatements(text string) *Error {
	if strings.Count(text, "\n") < maxStatements {
		return nil
	}
	for lines, n := (&fileLines{rest: text}), 0; ; {
		line, text, _ := lines.next()
		if line.Number == 0 {
			return nil
		}
		if text == "" {
			continue
		}
		if n++; n > maxStatements {
			return errTooLong(line)
		}
	}
}

func errTooLong(line Line) *Error {
	return &Error{Line: line, Message: fmt.Sprintf("a file may have at most %d statements, with its macros and loops expanded", maxStatements)}
}

// count adds a statement and some bytes of expansion, and stops at either limit.
func (a *assembler) count(line Line, expanded int) {
	a.statements, a.expanded = a.statements+1, a.expanded+expanded
	switch {
	case a.statements > maxStatements:
		a.stopAt(errTooLong(line))
	case a.expanded > maxExpansion:
		a.stopAt(&Error{Line: line, Message: fmt.Sprintf("macros, loops and included files may make at most %d bytes of text", maxExpansion)})
	}
}

// nextOfInput returns the next line of the innermost input.
func (a *assembler) nextOfInput() (line Line, text string, ok bool) {
	source := a.inputs[len(a.inputs)-1].lines
	for !a.stopped {
		line, text, fault := source.next()
		e, isExpansion := source.(*expansion)
		switch {
		case fault != nil:
			a.stopAt(fault)
		case line.Number == 0:
			return line, "", false
		case isExpansion:
			a.count(line, e.work)
		case text != "":
			a.count(line, 0)
		}
		if text != "" {
			return line, text, !a.stopped
		}
	}
	return line, "", false
}

func (a *assembler) nextLine() (Line, span, bool) {
	for len(a.inputs) > 0 && !a.stopped {
		if line, text, ok := a.nextOfInput(); ok {
			return line, span{text: text}, true
		}
		if n := a.inputs[len(a.inputs)-1].conditions; len(a.conditions) > n {
			a.stopAt(a.conditions[len(a.conditions)-1].start.errorf(0, "this condition has no .endif"))
		}
		a.inputs = a.inputs[:len(a.inputs)-1]
	}
	return Line{}, span{}, false
}

// push makes some lines the next ones.
func (a *assembler) push(s Statement, lines lineSource) {
	if len(a.inputs) > maxNesting {
		a.stopAt(s.errorf(0, "macros, loops and included files may nest at most %d deep", maxNesting))
		return
	}
	a.inputs = append(a.inputs, input{lines, len(a.conditions)})
}

// readIncluded reads the file that a directive names. Like llvm-mc, it looks in the working
// directory and then in IncludeDirs. Last, it looks beside the file that has the directive.
func (a *assembler) readIncluded(s *scanner) (path string, data []byte) {
	at, name := s.Peek(0), s.quoted()
	if a.ReadFile == nil {
		s.Fail(at, "no other file can be included here")
	}
	paths := []string{name}
	if !filepath.IsAbs(name) {
		for _, dir := range a.IncludeDirs {
			paths = append(paths, filepath.Join(dir, name))
		}
		paths = append(paths, filepath.Join(filepath.Dir(cmp.Or(s.Line.File(), a.Path)), name))
	}
	for i := 0; i < len(paths) && s.Fault == nil; i++ {
		data, known := a.included[paths[i]]
		if !known {
			var err error
			switch data, err = a.ReadFile(paths[i]); {
			case errors.Is(err, fs.ErrNotExist):
				data = nil
			case err != nil:
				s.FailWith(at, err)
				return "", nil
			case data == nil:
				data = []byte{}
			}
			a.included[paths[i]] = data
		}
		if data != nil {
			return paths[i], data
		}
	}
	s.Fail(at, "cannot find %.200q; name its directory with -I", name)
	return "", nil
}

func (a *assembler) include(s Statement) {
	var path string
	var data []byte
	fault := a.scan(s, func(s *scanner) { path, data = a.readIncluded(s) })
	if fault == nil && IsBinary(data) {
		fault = s.errorf(0, "%s is not text; .incbin includes bytes", path)
	}
	if fault != nil {
		a.stopAt(fault)
	} else if a.count(s.Line, len(data)); !a.stopped {
		a.push(s, &fileLines{rest: decode(data), origin: &origin{path, &Call{Line: s.Line, Column: s.Column}}})
	}
}

// preprocess acts on a statement that decides which others are assembled, and reports whether it was one.
func (a *assembler) preprocess(s Statement) bool {
	name := s.directive()
	if a.condition(s, name) || a.isSkipping() {
		return true
	}
	if m := a.macros[s.Text[:wordLength(s.Text)]]; m != nil && name != assignment && !a.macrosOff {
		a.use(m, s)
		return true
	}
	switch name {
	case ".include":
		a.include(s)
	case ".macro":
		a.defineMacro(s)
	case ".rept", ".rep", ".irp", ".irpc":
		a.loop(s, name)
	case ".exitm":
		a.exitMacro(s)
	case ".purgem":
		a.report(a.scan(s, a.purgeMacro))
	case ".endm", ".endmacro":
		a.report(s.errorf(0, "%s has no .macro", name))
	case ".endr":
		a.report(s.errorf(0, ".endr has no .rept, .irp or .irpc"))
	case ".altmacro", ".noaltmacro":
		a.report(a.scan(s, func(*scanner) { a.alternate = name == ".altmacro" }))
	case ".macros_on", ".macros_off":
		a.report(a.scan(s, func(*scanner) { a.macrosOff = name == ".macros_off" }))
	case ".end":
		a.report(a.scan(s, func(*scanner) {}))
		a.inputs = nil
	case ".abort":
		a.stopAt(s.errorf(0, "the file stops its own assembly"))
	case ".warning", ".print":
		a.report(a.scan(s, func(operands *scanner) {
			w := s.errorf(0, "%s", messageOf(operands))
			if w.Warning = true; len(a.Warnings) < maxErrors {
				a.Warnings = append(a.Warnings, w)
			}
		}))
	default:
		return false
	}
	return true
}

func messageOf(s *scanner) string {
	if s.atEnd() {
		return "the file reaches " + s.Statement.Text
	}
	return s.quoted()
}
