package codeobject

import (
	"debug/elf"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tdgen/tdgen/internal/base/reloc"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A Kernel is a function that can be launched.
type Kernel struct {
	Object     *Object
	Name       string
	Entry      uint64 // the address of the first instruction
	Code       []byte // from Entry to the end of the function, before relocation
	Descriptor Descriptor
	Metadata   *Metadata // nil if the object has none for it
}

// Kernels returns the object's kernels, in the order of their descriptors.
func (o *Object) Kernels() ([]*Kernel, error) {
	if o.Version > 6 {
		return nil, fmt.Errorf("code object version %d is not supported; 2 to 6 are", o.Version)
	}
	metadata, err := o.metadata()
	if err != nil {
		return nil, fmt.Errorf("malformed metadata: %w", err)
	}
	relocated, err := o.relocatedEntries()
	if err != nil {
		return nil, err
	}
	var kernels []*Kernel
	for _, section := range o.Sections {
		for _, s := range section.Symbols {
			name, isDescriptor := strings.CutSuffix(s.Name, ".kd")
			k := &Kernel{Object: o, Name: name, Metadata: metadata[name]}
			switch raw := section.from(s.Address); {
			case s.Type == KernelHeader && len(raw) >= KernelHeaderSize:
				k.Descriptor, k.Entry = readHeader(raw, s.Address)
			case isDescriptor && s.Type == elf.STT_OBJECT && len(raw) >= descriptorSize:
				k.Descriptor, k.Entry = readDescriptor(raw, s.Address)
			case s.Type == KernelHeader || isDescriptor && s.Type == elf.STT_OBJECT:
				return nil, fmt.Errorf("the descriptor of %q is cut short", name)
			default:
				continue
			}
			if distance, ok := relocated[s.Address+entryField]; ok {
				k.Entry = s.Address + distance
			}
			kernels = append(kernels, k)
		}
	}
	return kernels, o.findCode(kernels)
}

// Kind says who launches the kernel.
func (k *Kernel) Kind() KernelKind {
	if k.Metadata == nil {
		return ""
	}
	return k.Metadata.Kind
}

// KernelsOf returns the object's constructors or destructors. It is an error if it has a
// table of such functions and no kernel to call them, since a run time would pass over them.
func (o *Object) KernelsOf(kind KernelKind) ([]*Kernel, error) {
	kernels, err := o.Kernels()
	if kernels = slices.DeleteFunc(kernels, func(k *Kernel) bool { return k.Kind() != kind }); err != nil || len(kernels) > 0 {
		return kernels, err
	}
	table := "." + string(kind) + "_array"
	if slices.ContainsFunc(o.Sections, func(s Section) bool { return objfile.IsPartOf(s.Name, table) && s.Size > 0 }) {
		return nil, fmt.Errorf("it has functions in %s, but no kernel whose metadata has the .kind %s to call them", table, kind)
	}
	return nil, nil
}

// relocatedEntries returns the values of the fields, by address, in which the
// descriptors of an unlinked object will hold the distance to their code.
func (o *Object) relocatedEntries() (map[uint64]uint64, error) {
	if o.Linked {
		return nil, nil
	}
	relocations, err := o.relocations()
	distances := map[uint64]uint64{}
	for _, r := range relocations {
		if r.Kind == reloc.Rel64 && r.Undefined == "" {
			distances[r.Place] = r.Symbol + r.Addend - r.Place
		}
	}
	return distances, err
}

// findCode sets each kernel's Code. A function without a size runs to the end of its section.
func (o *Object) findCode(kernels []*Kernel) error {
	ends := map[string]uint64{}
	var code []*Section
	for i := range o.Sections {
		if section := &o.Sections[i]; section.Executable && len(section.Data) > 0 {
			code = append(code, section)
			for _, s := range section.Symbols {
				ends[s.Name] = s.Address + s.Size
			}
		}
	}
	sort.SliceStable(code, func(i, j int) bool { return code[i].Address < code[j].Address })
	for _, k := range kernels {
		if i := sort.Search(len(code), func(i int) bool { return code[i].Address > k.Entry }); i > 0 {
			k.Code = code[i-1].from(k.Entry)
		}
		if k.Code == nil {
			return fmt.Errorf("the kernel %q starts at %#x, where there is no code", k.Name, k.Entry)
		}
		if end := ends[k.Name]; end > k.Entry && end-k.Entry < uint64(len(k.Code)) {
			k.Code = k.Code[:end-k.Entry]
		}
	}
	return nil
}

// within says which member of a container an error is about.
func within(name string, err error) error {
	if name == "" || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
