package codeobject

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/support/asmfile"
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
	indexes := map[*asmfile.Section]int{}
	for _, s := range f.Sections {
		if s.Loaded {
			indexes[s] = len(o.Sections)
			if err := o.place(Section{Name: s.Name, Size: uint64(len(s.Data)), Data: s.Data, Executable: s.Executable}, uint64(s.Align)); err != nil {
				return nil, err
			}
		}
	}
	address := func(s *asmfile.Section, offset int) uint64 { return o.Sections[indexes[s]].Address + uint64(offset) }

	for _, label := range f.Labels {
		if label.Section.Loaded && !strings.HasPrefix(label.Name, ".L") { // those never reach an object
			section := &o.Sections[indexes[label.Section]]
			section.Symbols = append(section.Symbols, Symbol{label.Name, address(label.Section, label.Offset), uint64(label.Size), label.Type})
		}
	}
	o.sortSymbols()
	var relocations []relocation
	for _, r := range f.Relocations {
		rel := relocation{place: address(r.Section, r.Offset), kind: relocationKind(r.Kind), addend: uint64(r.Addend)}
		if s := r.Symbol; s.Section != nil && s.Section.Loaded {
			rel.symbol = address(s.Section, s.Offset)
		} else {
			rel.undefined = s.Name
		}
		relocations = append(relocations, rel)
	}
	for i := range f.Items {
		if it := &f.Items[i]; it.Size > 0 && it.Section.Executable {
			o.lines = append(o.lines, sourceLine{address(it.Section, it.Offset), uint64(it.Size), it.Line.Number})
		}
	}
	o.relocations = func() ([]relocation, error) { return relocations, nil }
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
	number        int
}

// Line returns the line that [Assemble] made the code at an address from, or 0.
func (o *Object) Line(address uint64) int {
	if i := slices.IndexFunc(o.lines, func(l sourceLine) bool { return address-l.address < l.size }); i >= 0 {
		return o.lines[i].number
	}
	return 0
}
