// Package waveio is the text side of tdgen run: programs and register values
// in, and register values out.
package waveio

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sort"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/reloc"
)

// The program and its scratch lie far from the small addresses that people try.
const (
	imageAddress   = 0x7000_0000_0000
	scratchAddress = 0x7100_0000_0000
	memoryLimit    = 1 << 30
	ldsSize        = 320 << 10 // the most that any processor has
)

// A shader runs off its end into an epilogue, so only llc's label ends it.
var functionEnd = regexp.MustCompile(`^\.Lfunc_end\d+$`)

// A Program is an assembly file that is loaded for one wave.
type Program struct {
	Wave *engine.Wave

	file    *asmfile.File
	code    []*asmfile.Item // those that have bytes, by address
	program *engine.Program
	group   *engine.Workgroup
	entry   *asmfile.Item
	reached map[uint64]bool // the addresses that Faults has looked at
	ran     map[uint64]isa.Inst
}

// Load assembles a file. It will start at a label, or for "" at the top.
func Load(text []byte, sources asmfile.Sources, entry string, target *isa.Target, operations []engine.Operation) (*Program, error) {
	if id, _ := sources.Declared(text, target.Name()); id != "" {
		if settled, err := target.ForCode(id); err == nil { // otherwise the directive is a fault
			target = settled
		}
	}
	file := asmfile.Assemble(text, target, asmfile.Options{Sources: sources, JoinCode: true, StopsAt: functionEnd.MatchString})
	code := file.Sections[0]
	p := &Program{file: file, reached: map[uint64]bool{}, ran: map[uint64]isa.Inst{}, entry: &asmfile.Item{Section: code}}
	for i := range file.Items {
		it := &file.Items[i]
		if label, ok := it.Label(); ok && label == entry && it.Section == code && p.entry.Text == "" {
			p.entry = it
		}
		if it.Section == code && it.Size > 0 {
			p.code = append(p.code, it)
		}
	}
	if entry != "" && p.entry.Text == "" {
		return nil, fmt.Errorf("there is no label %s", entry)
	}
	image, err := p.image()
	if err != nil {
		return nil, err
	}
	memory := &engine.Sparse{Limit: memoryLimit}
	if err := memory.Store(imageAddress, image); err != nil {
		return nil, err
	}
	// The extra word gives even an empty program an entry.
	words := append(slices.Clone(image[:len(code.Data)]), 0xff, 0xff, 0xff, 0xff)
	if p.program, err = engine.Prepare(target, operations, words, engine.Options{Address: imageAddress, Entry: p.entry.Address()}); err != nil {
		return nil, err
	}
	if p.group, err = p.program.NewWorkgroup(memory, 1, ldsSize); err != nil {
		return nil, err
	}
	p.Wave = p.group.Wave(0)
	p.Wave.SetScratch(scratchAddress, 0)
	if mode, ok := p.declaredMode(text, target); ok {
		p.Wave.SetMode(mode)
	}
	return p, nil
}

// image relocates the file. A symbol that it lacks is a fault of the code that
// names it. In data it is zero, since compilers leave such pointers to a linker.
func (p *Program) image() ([]byte, error) {
	var image []byte
	for _, s := range p.file.Sections {
		if s.Loaded {
			image = append(append(image, make([]byte, int(s.Address)-len(image))...), s.Data...)
		}
	}
	var relocations []reloc.Relocation
	for _, r := range p.file.Relocations {
		placed := r.InImage()
		if placed.Undefined == "" {
			relocations = append(relocations, placed)
		} else if it := p.itemAt(imageAddress + placed.Place); it != nil {
			it.Err = faultAt(it, fmt.Errorf("%s is not defined", placed.Undefined))
		}
	}
	return reloc.Apply(image, imageAddress, relocations)
}

func (p *Program) itemAt(pc uint64) *asmfile.Item {
	address := pc - imageAddress
	i := sort.Search(len(p.code), func(i int) bool { return p.code[i].Address()+uint64(p.code[i].Size) > address })
	if i == len(p.code) {
		return nil
	}
	return p.code[i]
}

// endsAt reports whether an address is the end of the file or of a function.
func (p *Program) endsAt(pc uint64) bool {
	if it := p.itemAt(pc); it != nil {
		_, isLabel := it.Label()
		return isLabel
	}
	return pc == imageAddress+uint64(len(p.file.Sections[0].Data))
}

func faultAt(it *asmfile.Item, err error) *asmfile.Error {
	return &asmfile.Error{Line: it.Line, Column: it.Column, Message: err.Error(), Cause: err}
}

// Faults returns one for each line that the entry leads to and that cannot be
// executed, and for each directive that is wrong. Other functions do not matter.
func (p *Program) Faults() []*asmfile.Error {
	faults := map[*asmfile.Item]*asmfile.Error{}
	for todo := []uint64{p.Wave.PC()}; len(todo) > 0; {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		it := p.itemAt(pc)
		if p.reached[pc] || it == nil || p.endsAt(pc) {
			continue
		}
		p.reached[pc] = true
		inst, err := p.program.Inst(pc)
		if it.Err != nil {
			faults[it] = it.Err
		} else if err != nil {
			faults[it] = faultAt(it, err)
		}
		if target, ok := inst.BranchTarget(pc); ok && it.Err == nil {
			todo = append(todo, target)
		}
		if flow := inst.Flow(); flow.FallsThrough() {
			todo = append(todo, pc+uint64(max(inst.Len(), 4)))
		}
	}
	var all []*asmfile.Error
	for i := range p.file.Items {
		it := &p.file.Items[i]
		if fault := faults[it]; fault != nil {
			all = append(all, fault)
		} else if it.Err != nil && !it.IsInstruction {
			all = append(all, it.Err)
		}
	}
	return all
}

// Run executes up to s_endpgm, the end of the function or the file, or a return
// to a caller that is not in the file. With a limit, it faults after that many steps.
func (p *Program) Run(steps uint64) *asmfile.Error {
	w := p.Wave
	for !w.Ended() && !p.endsAt(w.PC()) {
		pc := w.PC()
		it := p.itemAt(pc)
		if it.Err != nil { // in a function that only a call leads to
			return it.Err
		}
		if steps != 0 && w.Executed() >= steps {
			return faultAt(it, fmt.Errorf("%w: the limit is %d instructions; raise it with -steps", engine.ErrSteps, steps))
		}
		inst, known := p.ran[pc]
		if !known {
			inst, _ = p.program.Inst(pc) // Step has the error
			p.ran[pc] = inst
		}
		err := w.Step()
		if err == nil && w.Waiting() {
			_, err = p.group.Turn(0) // no other wave will come
		}
		if err != nil {
			return faultAt(it, withoutAddress(err))
		}
		if !w.Ended() && p.itemAt(w.PC()) == nil && !p.endsAt(w.PC()) {
			if flow := inst.Flow(); flow.Indirect && !flow.Call {
				return nil
			}
			return faultAt(it, errors.New("this jumps out of the program"))
		}
	}
	return nil
}

// withoutAddress leaves of a fault what the line does not say.
func withoutAddress(err error) error {
	switch fault, ok := errors.AsType[*engine.Fault](err); {
	case !ok:
		return err
	case fault.Lane != engine.NoLane:
		return fmt.Errorf("lane %d: %w", fault.Lane, fault.Err)
	default:
		return fault.Err
	}
}

// Executed returns the instructions that Run executed, once each.
func (p *Program) Executed() []isa.Inst { return slices.Collect(maps.Values(p.ran)) }

// NextLine returns the line of the first instruction after all that the program led to, or 0.
func (p *Program) NextLine() (line int) {
	for _, it := range slices.Backward(p.code) {
		pc := imageAddress + it.Address()
		if _, ran := p.ran[pc]; ran || p.reached[pc] {
			break
		}
		if it.IsInstruction {
			line = it.Line.Number
		}
	}
	return line
}
