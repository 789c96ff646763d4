package asmfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A File is an assembled file, much as an unlinked object would hold it.
type File struct {
	Items       []Item
	Sections    []*Section
	Labels      []*Symbol
	Relocations []Relocation // the fields that depend on where sections are loaded
	Metadata    []Statement  // each .amdgpu_metadata
	Version     int          // of the code object, if the file gives one
}

// An Item is a statement with what became of it.
type Item struct {
	Statement
	Err          *Error
	Section      *Section
	Offset, Size int // of its bytes in the section

	inst     isa.Inst
	symbolic string // an instruction's text, if an operand names a symbol
}

// Code returns the item's bytes.
func (it *Item) Code() []byte { return it.Section.Data[it.Offset:][:it.Size] }

// Address returns where the item is in the image.
func (it *Item) Address() uint64 { return it.Section.Address + uint64(it.Offset) }

// AppendInstruction appends an instruction as llvm-mc prints it.
func (it *Item) AppendInstruction(b []byte) []byte {
	if it.symbolic != "" {
		return append(b, it.symbolic...)
	}
	return it.inst.Append(b)
}

// A Section is a run of code or data.
type Section struct {
	Name       string
	Data       []byte
	Align      int
	Address    uint64 // in an image that has the loaded sections one after another
	Executable bool
	Loaded     bool // false for comments and debugging information
}

// Options change how a file is assembled.
type Options struct {
	// JoinCode puts the code of every executable section in one, in the order of the file.
	JoinCode bool
	// StopsAt picks the labels that get a word which is no instruction, so that nothing runs past them.
	StopsAt func(label string) bool
	// RepeatsLabels lets a label be defined twice, as in files that were joined. Using it is then the error.
	RepeatsLabels bool
}

const (
	maxOutput     = 256 << 20 // the bytes that directives such as .zero may make of a small file
	maxStatements = 1 << 22   // each is kept, since a later one may change it
)

type assembler struct {
	File
	Options
	target *isa.Target

	section  *Section
	sections map[string]*Section
	pushed   []*Section
	filled   int // bytes, towards maxOutput

	declared map[string]bool // every name that some line defines
	labels   map[string]int  // how many lines define each
	symbols  map[string]*Symbol
	depth    int // of the definitions being evaluated
	pending  []pending
}

// A pending task needs symbols that later lines may define.
type pending struct {
	item int
	do   func() *Error
}

// Assemble assembles a file. A statement with a fault has it in its item, and
// the rest is still assembled.
func Assemble(data []byte, target *isa.Target, opts Options) *File {
	a := &assembler{
		Options: opts, target: target,
		sections: map[string]*Section{}, declared: map[string]bool{}, labels: map[string]int{}, symbols: map[string]*Symbol{},
	}
	for s, err := range Statements(data) {
		if len(a.Items) == maxStatements {
			a.Items = []Item{{Statement: s, Err: s.errorf(0, "a file may have at most %d statements", maxStatements)}}
			break
		}
		a.Items = append(a.Items, Item{Statement: s, Err: err})
		a.declare(s)
	}
	a.switchTo(".text", "")
	a.predefine()
	for i := range a.Items {
		it := &a.Items[i]
		if it.IsInstruction && a.JoinCode {
			a.section = a.Sections[0]
		}
		it.Section, it.Offset = a.section, len(a.section.Data)
		first := len(a.pending)
		if it.Err == nil {
			it.Err = a.statement(it)
		}
		it.Size = len(it.Section.Data) - it.Offset
		for j := first; j < len(a.pending); j++ {
			a.pending[j].item = i
		}
	}
	for _, task := range a.pending {
		if it := &a.Items[task.item]; it.Err == nil {
			it.Err = task.do()
		}
	}
	size := 0
	for _, s := range a.Sections {
		if s.Loaded {
			size += padding(size, s.Align)
			s.Address, size = uint64(size), size+len(s.Data)
		}
	}
	return &a.File
}

func (a *assembler) declare(s Statement) {
	if name, ok := s.Label(); ok {
		a.declared[name] = true
		a.labels[name]++
	} else if !s.IsInstruction {
		if name, rest := s.directive(); slices.Contains([]string{".set", ".equ", ".comm", ".lcomm"}, name) {
			a.declared[(&scanner{Statement: s, position: rest}).name()] = true
		}
	}
}

// later runs a task once the whole file has been read.
func (a *assembler) later(do func() *Error) { a.pending = append(a.pending, pending{do: do}) }

func (a *assembler) statement(it *Item) *Error {
	if it.IsInstruction {
		return a.instruction(it)
	}
	if name, ok := it.Label(); ok {
		fault := a.defineLabel(it.Statement, name)
		if a.StopsAt != nil && a.StopsAt(name) {
			a.emit([]byte(undecodable)...)
		}
		return fault
	}
	name, rest := it.directive()
	do := directives[name]
	if do == nil {
		return nil
	}
	s := &scanner{Statement: it.Statement, position: rest}
	if do(a, s); s.peek().kind != endToken {
		s.unexpected("the end of the line")
	}
	return s.fault
}

// switchTo makes a section the current one. Its first mention decides what it is for.
func (a *assembler) switchTo(name, flags string) {
	isNamed := func(prefix string) bool { return name == prefix || strings.HasPrefix(name, prefix+".") }
	if a.sections[name] == nil {
		s := &Section{Name: name, Align: 4, Executable: isNamed(".text") || strings.Contains(flags, "x")}
		s.Loaded = s.Executable || strings.Contains(flags, "a") || slices.ContainsFunc([]string{".data", ".rodata", ".bss"}, isNamed)
		if a.JoinCode && s.Executable && len(a.Sections) > 0 {
			s = a.Sections[0]
		} else {
			a.Sections = append(a.Sections, s)
		}
		a.sections[name] = s
	}
	a.section = a.sections[name]
}

// Errors returns the fault of each item that has one.
func (f *File) Errors() (errs []*Error) {
	for i := range f.Items {
		if err := f.Items[i].Err; err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// Code returns the executable sections one after another, each at its alignment.
func (f *File) Code() (code []byte) {
	for _, s := range f.Sections {
		if s.Executable && len(s.Data) > 0 {
			code = append(append(code, make([]byte, padding(len(code), s.Align))...), s.Data...)
		}
	}
	return code
}

func padding(size, align int) int { return (align - size%align) % align }

// Declared returns the processor and the wave size that a file says it is for: "" and 0 if it does not.
func Declared(data []byte) (processor string, waveSize int) {
	for s, err := range Statements(data) {
		if s.IsInstruction || err != nil {
			continue
		}
		switch name, _ := s.directive(); name {
		case ".amdgcn_target", ".amd_amdgpu_isa":
			processor = cmp.Or(processor, processorName.FindString(s.Text))
		case ".amdhsa_kernel":
			for _, line := range s.Block {
				var is32 int
				if _, err := fmt.Sscanf(line.Text, " .amdhsa_wavefront_size32 %v", &is32); err == nil {
					return processor, 64 >> bit(is32 != 0)
				}
			}
		}
	}
	return processor, 0
}

// HasKernel reports whether a line of a file starts an .amdhsa_kernel block.
func HasKernel(data []byte) bool {
	for line := range Lines(data) {
		if strings.Contains(line.Text, ".amdhsa_kernel") {
			return true
		}
	}
	return false
}
