// Package waveio is the text side of tdgen run: programs and register values
// in, and register values out.
package waveio

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/internal/support/asmfile"
)

// A Program is the part of an assembly file from an entry to where execution ends.
type Program struct {
	Instructions []isa.Inst
	Faults       []*asmfile.Error // for each line that cannot be executed
	HasUnknown   bool             // the tables lack an instruction
	NextLine     int              // of the first instruction after the end, if any
}

var (
	// A shader runs off its end into an epilogue, so only llc's label ends it.
	functionEnd   = regexp.MustCompile(`^\.Lfunc_end\d+:$`)
	sectionChange = regexp.MustCompile(`^\.(section|text|data|rodata|bss)\b`)
	codeSection   = regexp.MustCompile(`^(\.section\s+"?)?\.text\b`)
	dataDirective = regexp.MustCompile(`^\.(ascii|asciz|byte|short|long|quad|fill|space|zero|[su]leb128)\b`)
)

// ReadProgram reads the program that starts at a label, or for "" at the top.
func ReadProgram(text []byte, entry string, target *isa.Target, operations []wave.Operation) (*Program, error) {
	p, w := new(Program), wave.New(target, operations)
	var endings []isa.Op
	for _, op := range operations {
		if op.Kind == wave.EndsProgram {
			endings = append(endings, op.Op)
		}
	}
	started, ended, inCode := entry == "", false, true
	for s, fault := range asmfile.Statements(text) {
		switch {
		case !started:
			started = s.Text == entry+":"
		case ended && s.IsInstruction:
			p.NextLine = s.Line.Number
			return p, nil
		case ended:
		case fault != nil:
			p.Faults = append(p.Faults, fault)
		case s.IsInstruction:
			ended = slices.Contains(endings, p.add(s, target, w))
		case sectionChange.MatchString(s.Text):
			inCode = codeSection.MatchString(s.Text)
		case inCode && dataDirective.MatchString(s.Text):
			p.fail(s, strings.Fields(s.Text)[0]+" among instructions cannot be executed")
		default:
			ended = functionEnd.MatchString(s.Text)
		}
	}
	if !started {
		return nil, fmt.Errorf("there is no label %s", entry)
	}
	return p, nil
}

func (p *Program) add(s asmfile.Statement, target *isa.Target, w *wave.Wave) isa.Op {
	inst, err := target.Parse(s.Text)
	if fault, ok := errors.AsType[*isa.Error](err); ok {
		s.Column += fault.Column - 1
		p.fail(s, fault.Message)
		p.HasUnknown = p.HasUnknown || errors.Is(err, isa.ErrUnknown)
	} else if err := w.Check(inst); err != nil {
		p.fail(s, err.Error())
	}
	p.Instructions = append(p.Instructions, inst)
	return inst.Op()
}

func (p *Program) fail(s asmfile.Statement, message string) {
	p.Faults = append(p.Faults, &asmfile.Error{Line: s.Line, Column: s.Column, Message: message})
}
