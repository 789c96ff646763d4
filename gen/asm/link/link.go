// Package link finishes the kernels of the typed builder, and writes them as files.
//
// It adds the code that loads a kernel's arguments and IDs, and an s_endpgm if the last
// instruction can be passed. It places the waits and s_nops that package hazard
// asks for, gives the branches their offsets, and works out the descriptor and the
// metadata. A kernel keeps the denormals of every type, as a compiler's does.
//
// No GPU has loaded one of these files. Tests run them on package launch, and compare them with ld.lld's.
package link

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/base/reloc"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A Kernel is what a generated package's NewKernel returns.
type Kernel interface{ Draft() *draft.Kernel }

// CodeObject returns a file for ROCm or package launch to load, which is usually
// named NAME.hsaco. Its error is the first mistake in a kernel, as an *asm.Error.
func CodeObject(kernels ...Kernel) ([]byte, error) { return write(kernels, codeobject.WriteLoadable) }

// Relocatable is [CodeObject] for a file that ld.lld is to link with others.
func Relocatable(kernels ...Kernel) ([]byte, error) {
	return write(kernels, codeobject.WriteRelocatable)
}

// Instructions returns a kernel's code as a file would hold it.
func Instructions(kernel Kernel) ([]isa.Inst, error) {
	k := kernel.Draft()
	if k.Err != nil {
		return nil, k.Err
	}
	return finish(k)
}

func write(kernels []Kernel, writer func(*codeobject.Module) ([]byte, error)) ([]byte, error) {
	if len(kernels) == 0 {
		return nil, errors.New("a file needs a kernel")
	}
	o := newObject()
	for _, kernel := range kernels {
		code, err := Instructions(kernel)
		if err != nil {
			return nil, err
		}
		if err := o.add(kernel.Draft(), code); err != nil {
			return nil, kernel.Draft().Site.Blame(err)
		}
	}
	m, err := o.module()
	if err != nil {
		return nil, err
	}
	return writer(m)
}

type object struct {
	target            *isa.Target
	text, descriptors objfile.Section
	symbols           []*objfile.Symbol
	names             map[string]bool
	metadata          []any
}

func newObject() *object {
	return &object{
		text:        objfile.Section{Name: ".text", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR, Align: objfile.EntryAlignment},
		descriptors: objfile.Section{Name: ".rodata", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC, Align: objfile.DescriptorAlignment},
		names:       map[string]bool{},
	}
}

// pad adds s_nop to the code until that has some size.
func (o *object) pad(size int) {
	o.text.Data = append(o.text.Data, strings.Repeat(objfile.Nop, (size-len(o.text.Data))/len(objfile.Nop))...)
}

func (o *object) add(k *draft.Kernel, code []isa.Inst) error {
	descriptorName := k.Name + objfile.DescriptorSuffix
	switch {
	case o.target != nil && objfile.TargetOf(o.target) != objfile.TargetOf(k.Target):
		return fmt.Errorf("this kernel is for %s, and an earlier one for %s", k.Target.ID(), o.target.ID())
	case o.names[k.Name] || o.names[descriptorName]:
		return fmt.Errorf("two kernels are named %q", k.Name)
	}
	o.target, o.names[k.Name], o.names[descriptorName] = k.Target, true, true
	descriptor, err := describe(k)
	if err != nil {
		return err
	}
	o.pad(asmtext.RoundUp(len(o.text.Data), objfile.EntryAlignment))
	entry := &objfile.Symbol{Name: k.Name, Section: &o.text, Value: uint64(len(o.text.Data)), Bind: elf.STB_GLOBAL, Type: elf.STT_FUNC, Visibility: elf.STV_PROTECTED}
	for _, in := range code {
		o.text.Data, _ = k.Target.Encode(o.text.Data, in) // its own target can always encode it
	}
	entry.Size = uint64(len(o.text.Data)) - entry.Value
	d := &o.descriptors
	o.symbols = append(o.symbols, entry, &objfile.Symbol{
		Name: descriptorName, Section: d, Value: uint64(len(d.Data)), Size: objfile.DescriptorSize, Bind: elf.STB_GLOBAL, Type: elf.STT_OBJECT, Visibility: elf.STV_PROTECTED,
	})
	d.Relocations = append(d.Relocations, objfile.Relocation{Offset: len(d.Data) + objfile.EntryField, Kind: reloc.Rel64, Symbol: entry, Addend: objfile.EntryField})
	d.Data, o.metadata = append(d.Data, descriptor...), append(o.metadata, metadataOf(k))
	return nil
}

func (o *object) module() (*codeobject.Module, error) {
	// The hardware fetches ahead, so a compiler ends the code with whole cache lines that do nothing.
	const line = 128
	switch end := asmtext.RoundUp(len(o.text.Data), line); {
	case o.target.Generation() >= 10:
		o.pad(end + 3*line)
	case o.target.HasFeature("gfx90a-insts"):
		o.pad(end + 8*line)
	}
	m := &codeobject.Module{Target: objfile.TargetOf(o.target), Version: 5, Symbols: o.symbols} // which more releases of ROCm load than 6
	if m.Target.IsGeneric() {
		m.Version = 6
	}
	note := objfile.NoteSection()
	var err error
	note.Data, err = objfile.EncodeMetadata(map[string]any{"amdhsa.version": []any{1, 2}, "amdhsa.target": m.Target.WithTriple(), "amdhsa.kernels": o.metadata})
	m.Sections = []*objfile.Section{&o.text, &o.descriptors, &note}
	return m, err
}
