package codeobject

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
)

// Sources are what assembly may use besides its own text. With the zero value, it can read no file.
type Sources struct {
	Path        string           // of the assembly; files that it includes may be beside it
	IncludeDirs []string         // for .include and .incbin, as llvm-mc's -I
	Symbols     map[string]int64 // as llvm-mc's -defsym
	// ReadFile reads an included file, as [os.ReadFile] does. If it is nil, to include one is an error.
	ReadFile func(path string) ([]byte, error)
}

func assemble(target *isa.Target, source []byte, opts asmfile.Options) (*asmfile.File, error) {
	f := asmfile.Assemble(source, target, opts)
	var faults []error
	for _, fault := range f.Errors() {
		faults = append(faults, fault)
	}
	return f, errors.Join(faults...)
}

// AssembleModule assembles a file for [WriteRelocatable] or [WriteLoadable]. Unlike
// [Assemble], it asks for all that llvm-mc does, such as every required key of the metadata.
func (s Sources) AssembleModule(target *isa.Target, source []byte) (*Module, error) {
	f, err := assemble(target, source, asmfile.Options{Sources: asmfile.Sources(s), Object: true, Brief: true})
	if err != nil {
		return nil, err
	}
	return f.Module(), nil
}

// Assemble makes an unlinked object of assembly as llvm-mc takes it. Its error has
// a "line:column: message" for each statement that is wrong.
func Assemble(target *isa.Target, source []byte) (*Object, error) {
	return Sources{}.Assemble(target, source)
}

// Assemble is the function of that name, for a file that includes others or needs symbols.
func (s Sources) Assemble(target *isa.Target, source []byte) (*Object, error) {
	f, err := assemble(target, source, asmfile.Options{Sources: asmfile.Sources(s), ToRun: true})
	if err != nil {
		return nil, err
	}
	m := f.Module()
	file, err := parseELF(relocatable(m))
	if err != nil {
		return nil, err
	}
	o, err := newObject(file)
	if err != nil {
		return nil, err
	}
	o.Processor, o.TargetID = m.Target.Processor, m.Target.String() // a header may have no number for it
	o.addLines(f)
	return o, nil
}

type sourceLine struct {
	address, size uint64
	asmfile.Line
}

func (o *Object) addLines(f *asmfile.File) {
	// Both have the sections of code in one order.
	addresses, sections := map[*asmfile.Section]uint64{}, o.Sections
	for _, s := range f.Sections {
		if i := slices.IndexFunc(sections, func(s Section) bool { return s.Executable }); s.Executable && i >= 0 {
			addresses[s], sections = sections[i].Address, sections[i+1:]
		}
	}
	for i := range f.Items {
		if it := &f.Items[i]; it.Size > 0 && it.Section.Executable {
			o.lines = append(o.lines, sourceLine{addresses[it.Section] + uint64(it.Offset), uint64(it.Size), it.Line})
		}
	}
	slices.SortFunc(o.lines, func(a, b sourceLine) int { return cmp.Compare(a.address, b.address) })
}

// assemblyFrames returns the line that [Assemble] made the code at an address
// from, and then the use of each macro that the line is in. It may return none.
func (o *Object) assemblyFrames(address uint64) []Frame {
	i := sort.Search(len(o.lines), func(i int) bool { return o.lines[i].address+o.lines[i].size > address })
	if i == len(o.lines) || o.lines[i].address > address {
		return nil
	}
	line := o.lines[i].Line
	frames := []Frame{{File: line.File(), Line: line.Number}}
	for _, call := range line.Calls() {
		if call.Macro != "" {
			frames[len(frames)-1].Function = call.Macro
			frames = append(frames, Frame{File: call.Line.File(), Line: call.Line.Number})
		}
	}
	return frames
}

// Line returns the line that [Assemble] made the code at an address from, or 0.
// [Object.Source] also gives its file, and the macros that it is in.
func (o *Object) Line(address uint64) int {
	if frames := o.assemblyFrames(address); frames != nil {
		return frames[0].Line
	}
	return 0
}
