package codeobject

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/reloc"
)

// Assemble makes an unlinked object of assembly as llvm-mc takes it, with labels,
// data, .amdhsa_kernel blocks and .amdgpu_metadata, but no macros. Its error has
// a "line:column: message" for each statement that is wrong.
func Assemble(target *isa.Target, source []byte) (*Object, error) {
	f := asmfile.Assemble(source, target, asmfile.Options{})
	metadata, faults := readYAML(f.Metadata)
	for _, fault := range f.Errors() {
		faults = append(faults, fault)
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	processor, _, _ := strings.Cut(target.Name(), ":")
	o := &Object{Processor: processor, TargetID: target.Name(), Version: cmp.Or(f.Version, 6)}
	symbols := map[*asmfile.Section][]Symbol{}
	for _, label := range f.Labels {
		if !strings.HasPrefix(label.Name, ".L") { // those never reach an object
			symbols[label.Section] = append(symbols[label.Section], Symbol{Name: label.Name, Address: label.Section.Address + uint64(label.Offset), Size: uint64(label.Size), Type: label.Type})
		}
	}
	for _, s := range f.Sections {
		if s.Loaded {
			o.Sections = append(o.Sections, Section{Name: s.Name, Address: s.Address, Size: uint64(len(s.Data)), Data: s.Data, Executable: s.Executable, Symbols: symbols[s]})
			o.segments, o.size = append(o.segments, segment{address: s.Address, data: s.Data}), s.Address+uint64(len(s.Data))
		}
	}
	o.sortSymbols()
	var relocations []reloc.Relocation
	for _, r := range f.Relocations {
		relocations = append(relocations, r.InImage())
	}
	for i := range f.Items {
		if it := &f.Items[i]; it.Size > 0 && it.Section.Executable {
			o.lines = append(o.lines, sourceLine{address: it.Address(), size: uint64(it.Size), number: it.Line.Number})
		}
	}
	slices.SortFunc(o.lines, func(a, b sourceLine) int { return cmp.Compare(a.address, b.address) })
	o.relocations = func() ([]reloc.Relocation, error) { return relocations, nil }
	o.metadata = func() (map[string]*Metadata, error) { return metadata, nil }
	return o, nil
}

func readYAML(blocks []asmfile.Statement) (all map[string]*Metadata, faults []error) {
	all = map[string]*Metadata{}
	for _, s := range blocks {
		var text strings.Builder
		for _, line := range s.Block[:len(s.Block)-1] {
			text.WriteString(line.Text + "\n")
		}
		var d document
		err := yaml.Unmarshal([]byte(text.String()), &d)
		if err == nil {
			err = d.addTo(all)
		}
		if err != nil {
			faults = append(faults, &asmfile.Error{Line: s.Line, Column: s.Column, Message: "in this block: " + err.Error()})
		}
	}
	return all, faults
}

type sourceLine struct {
	address, size uint64
	file          string // "" for the main one
	number        int
}

// Line returns the line that [Assemble] made the code at an address from, or 0.
func (o *Object) Line(address uint64) int {
	i := sort.Search(len(o.lines), func(i int) bool { return o.lines[i].address+o.lines[i].size > address })
	if i < len(o.lines) && o.lines[i].address <= address {
		return o.lines[i].number
	}
	return 0
}
