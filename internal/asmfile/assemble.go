package asmfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// Options change how a file is assembled.
type Options struct {
	Sources

	// Object says that the file is to be written as an object. It must then meet all that
	// llvm-mc asks, and may leave any symbol to a linker. Otherwise it may be an excerpt.
	Object bool
	// Listing gives each instruction's item the text that llvm-mc prints.
	Listing bool
	// Brief saves memory: an instruction that has no fault and names no symbol gets no item.
	Brief bool
	// ToRun says that the code will be executed or analysed, which takes far more memory than its bytes.
	ToRun bool
	// JoinCode implies ToRun. It puts the code of every executable section in one, and the items in the order of their addresses.
	JoinCode bool
	// StopsAt picks the labels that get a word which is no instruction, so that nothing runs past them.
	StopsAt func(label string) bool
}

// The limits of a file.
const (
	maxStatements = 1 << 22   // once macros are expanded; each is kept, since a later one may change it
	maxOutput     = 256 << 20 // the bytes that directives such as .zero may make of a small file
	maxCodeToRun  = 4 << 20   // of those, in code that is to be run
	maxErrors     = 100_000
	maxTokens     = 1 << 20 // of one directive
	maxPasses     = 16
)

// An assembler makes one pass over a file.
type assembler struct {
	File
	Options
	preprocessor
	layout
	symbolTable
	debugLines
	frames callFrames

	target  *isa.Target // nil in a survey
	survey  *survey
	kernel  *descriptor // the block that is open
	scanner scanner
	tokens  []asmtext.Token

	faults  int
	hints   int // how many unknown mnemonics have had a search for what they meant
	stopped bool
	pending []task

	guessed []int64 // by the pass before
	guesses []guess
}

// A task needs symbols that later lines may define.
type task struct {
	item int
	do   func() *Error
}

// A guess is a number that decides where things are, and is known only when the file has been read.
type guess struct {
	item, at int
	actual   func() (int64, error)
}

// Assemble assembles a file. A statement with a fault has it in its item, and
// the rest is still assembled.
func Assemble(data []byte, target *isa.Target, opts Options) *File {
	text, included, statements := decode(data), map[string][]byte{}, 0
	var guessed []int64
	for pass := 1; ; pass++ {
		a := newAssembler(text, opts, included, guessed)
		a.target, a.id = target, objfile.TargetOf(target)
		a.predefine()
		a.readAll()
		a.addDebugSections()
		a.joinParts()
		wrong := a.checkGuesses()
		if statements += a.statements; wrong != nil && pass < maxPasses && statements <= maxStatements {
			guessed = a.guessed
			continue
		}
		if wrong != nil {
			a.stopAt(a.Items[max(wrong.item, 0)].errorf(wrong.at, "this size depends on itself, and has not settled after %d passes", pass))
		}
		a.finish()
		return &a.File
	}
}

func newAssembler(text string, opts Options, included map[string][]byte, guessed []int64) *assembler {
	a := &assembler{Options: opts, guessed: guessed}
	a.version, a.included, a.macros, a.named = objfile.DefaultVersion, included, map[string]*macro{}, map[string]*Symbol{}
	a.sections, a.parts = map[sectionKey]*Section{}, map[partKey]*part{}
	a.switchTo(a.sectionNamed(".text"), 0)
	a.Sections[0].Align = wordSize
	a.inputs = []input{{lines: &fileLines{rest: text}}}
	if fault := countStatements(text); fault != nil {
		a.stopAt(fault)
	}
	return a
}

func (a *assembler) readAll() {
	for !a.stopped {
		line, text, ok := a.nextLine()
		if !ok {
			break
		}
		if !a.isSkipping() {
			text = a.readLabels(line, text)
		}
		if s := statementOf(line, text); s.Text != "" && !a.stopped && !a.preprocess(s) {
			a.statement(s)
		}
	}
	if a.kernel != nil && !a.stopped {
		a.Items[a.kernel.item].Err = a.Items[a.kernel.item].errorf(0, ".amdhsa_kernel has no .end_amdhsa_kernel")
	}
}

// readLabels defines those that a line starts with, and returns the rest.
func (a *assembler) readLabels(line Line, text span) span {
	for !a.stopped {
		s := statementOf(line, text)
		name, length := labelAt(s.Text)
		if length == 0 {
			break
		}
		if text = (span{s.Text[length:], s.Column - 1 + length}); strings.HasPrefix(trimLeft(text.text), "#") {
			text.text = ""
		}
		if s.Text, s.kind = s.Text[:length], label; strings.TrimSpace(text.text) != "" {
			a.count(line, 0)
		}
		a.add(s, func() *Error {
			err := a.defineLabel(name)
			if a.StopsAt != nil && a.StopsAt(name) {
				a.emit([]byte(undecodable)...)
			}
			return s.fault(0, err)
		})
	}
	return text
}

func (a *assembler) statement(s Statement) {
	name := s.directive()
	switch {
	case a.survey != nil:
		a.survey.look(a, s, name)
	case a.kernel != nil:
		a.add(s, func() *Error { return a.readSetting(s, name) })
	case name == "":
		if s.IsInstruction = true; a.JoinCode && !a.part.section.Executable {
			a.switchTo(a.Sections[0], 0)
		}
		a.add(s, a.instruction)
	case blocks[name].end != "":
		a.readBlock(s, blocks[name])
	default:
		a.add(s, func() *Error { return a.perform(s, name) })
	}
}

// add makes an item of a statement, with the bytes that assemble emits.
func (a *assembler) add(s Statement, assemble func() *Error) {
	if a.survey != nil {
		_ = assemble() // a survey reports nothing
		return
	}
	if n := len(a.Items); n == cap(a.Items) { // append would copy a long list far more often
		a.Items = append(make([]Item, 0, max(min(4*n, maxStatements), n+n/64+1)), a.Items...)
	}
	p, index, tasks := a.part, len(a.Items), len(a.pending)
	a.Items = append(a.Items, Item{Statement: s, Section: p.section, Offset: p.offset()})
	fault := assemble()
	it := &a.Items[index]
	if it.Size = p.offset() - it.Offset; fault == nil && it.Section.holdsOnlyZeros() && !isZero(p.data[len(p.data)-it.Size:]) {
		fault = s.errorf(0, "%s can hold only zeros", it.Section.Name)
	}
	if it.Err = fault; fault != nil {
		if a.faults++; a.faults == maxErrors {
			a.stopAt(&Error{Line: s.Line, Message: "there are too many errors to go on"})
		}
	} else if a.Brief && s.IsInstruction && it.Section.Executable && len(a.pending) == tasks && index > 0 {
		a.Items = a.Items[:index]
	}
}

// report adds an item for a fault of a statement that would have had none.
func (a *assembler) report(fault *Error) {
	if fault != nil {
		a.add(Statement{Line: fault.Line, Column: fault.Column}, func() *Error { return fault })
	}
}

// stopAt gives up on the file, after a fault from which many others would follow.
func (a *assembler) stopAt(fault *Error) {
	if !a.stopped {
		a.stopped, fault.Column = true, max(fault.Column, 1)
		a.report(fault)
	}
}

// current returns the index of the item that is being assembled.
func (a *assembler) current() int { return len(a.Items) - 1 }

// later runs a task for the current item once the whole file has been read.
func (a *assembler) later(do func() *Error) { a.pending = append(a.pending, task{a.current(), do}) }

// guess returns what a number was at the end of the last pass. If it turns out otherwise, there is another.
func (a *assembler) guess(at int, actual func() (int64, error)) int64 {
	if a.guesses = append(a.guesses, guess{a.current(), at, actual}); len(a.guesses) > len(a.guessed) {
		a.guessed = append(a.guessed, 0)
	}
	return a.guessed[len(a.guesses)-1]
}

// checkGuesses corrects them, and returns the first that was wrong.
func (a *assembler) checkGuesses() (wrong *guess) {
	for i := 0; i < len(a.guesses) && !a.stopped; i++ {
		g := &a.guesses[i]
		if n, err := g.actual(); err != nil {
			if it := &a.Items[g.item]; !a.forgives(it.Section) {
				it.Err = cmp.Or(it.Err, it.fault(g.at, err))
			}
		} else if n != a.guessed[i] {
			a.guessed[i], wrong = n, cmp.Or(wrong, g)
		}
	}
	return wrong
}

// forgives reports whether a section's data may be wrong: an excerpt lacks
// labels that its debugging information names, and nothing will read that.
func (a *assembler) forgives(s *Section) bool { return !a.Object && !s.Loaded }

func (a *assembler) finish() {
	size := 0
	for _, s := range a.Sections {
		if s.Loaded {
			size += padding(size, max(s.Align, wordSize))
			s.Address, size = uint64(size), size+len(s.Data)
		}
	}
	if a.stopped {
		for i := range a.Items {
			a.Items[i].Offset, a.Items[i].Size = 0, 0 // a guess may have been wrong
		}
		a.Kernels = nil
		return
	}
	a.settleSymbols()
	for _, t := range a.pending {
		if it := &a.Items[t.item]; it.Err == nil {
			if it.Err = t.do(); it.Err != nil && errors.Is(it.Err, errTooMuchWork) {
				break
			}
		}
	}
	if code := a.Sections[0]; a.JoinCode && len(a.guesses) > 0 {
		order := func(it *Item) int64 { return asmtext.Bit(it.Section == code) * int64(it.Offset+1) }
		slices.SortStableFunc(a.Items, func(x, y Item) int { return cmp.Compare(order(&x), order(&y)) })
	}
}
