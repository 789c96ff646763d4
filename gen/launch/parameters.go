package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/base/element"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// describe names what is passed, or what is wanted.
func describe(kind codeobject.ArgKind, size int) string {
	switch kind {
	case codeobject.GlobalBuffer:
		return "a buffer"
	case codeobject.LDSPointer:
		return "a pointer to LDS"
	case codeobject.ByValue:
		return "a value of " + spell.Count(size, "byte")
	}
	return fmt.Sprintf("of the kind %q, which is not supported", kind)
}

// title is how messages refer to an argument, such as 2, or to a part of one, such as "2.1".
func title(number any, names ...string) string {
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) > 0 {
		return fmt.Sprintf("argument %v (%s)", number, spell.Printable(strings.Join(names, ", ")))
	}
	return fmt.Sprintf("argument %v", number)
}

// ArgType returns the type of the numbers that an explicit argument holds or points to, counting
// from 0. It is Raw where the code object does not say, as for a struct or for C without -g.
func (k *Kernel) ArgType(index int) Type {
	if types := k.types(); index >= 0 && index < len(types) {
		if t, pointers := element.OfC(types[index]); pointers <= 1 {
			return Type(t)
		}
	}
	return Raw
}

// listsArguments reports whether the metadata describes the arguments. One that is written by hand may give only their size.
func (k *Kernel) listsArguments() bool {
	m := k.source.Metadata
	return m != nil && (len(m.Args) > 0 || m.KernargSize == 0 && k.source.Descriptor.KernargSize == 0)
}

// parameters returns where each argument goes, and then the hidden ones.
func (k *Kernel) parameters(args []Arg) (explicit, hidden []codeobject.Arg, err error) {
	if !k.listsArguments() {
		explicit, err = k.pack(args)
		return explicit, nil, err
	}
	for _, p := range k.source.Metadata.Args {
		if p.Hidden() {
			hidden = append(hidden, p)
		} else {
			explicit = append(explicit, p)
		}
	}
	if len(args) != len(explicit) {
		var wanted strings.Builder
		for i, p := range explicit {
			fmt.Fprintf(&wanted, "\n\t%s: %s", title(i+1, strings.TrimSpace(k.types()[i]+" "+p.Name)), describe(p.Kind, p.Size))
		}
		return nil, nil, fmt.Errorf("%s takes %s, not %d%s", k.name, spell.Count(len(explicit), "argument"), len(args), &wanted)
	}
	for i, p := range explicit {
		if err := args[i].suits(p, k.types()[i]); err != nil {
			return nil, nil, fmt.Errorf("%s of %s %w", title(i+1, p.Name), k.name, err)
		}
	}
	return explicit, hidden, nil
}

func (a Arg) suits(p codeobject.Arg, typeName string) error {
	for p.Kind != codeobject.ByValue && a.kind == codeobject.ByValue && len(a.fields) == 1 {
		a = a.fields[0] // compilers pass a struct of one pointer as that pointer
	}
	switch {
	case p.Kind == codeobject.GlobalBuffer && a.kind == codeobject.ByValue && bytes.Equal(a.data, make([]byte, 8)):
		return nil
	case a.kind != p.Kind || p.Kind == codeobject.ByValue && a.size() != p.Size:
		return fmt.Errorf("must be %s, not %s", describe(p.Kind, p.Size), describe(a.kind, a.size()))
	case a.size() > p.Size:
		return fmt.Errorf("is a pointer, but its metadata gives it only %s", spell.Count(p.Size, "byte"))
	}
	t, pointers := element.OfC(typeName)
	if p.Kind == codeobject.GlobalBuffer {
		pointers = max(pointers, 1) // metadata that is written by hand may leave out the star
	}
	if given := a.contradiction(t, pointers); given != "" {
		return fmt.Errorf("has the type %s, but is given %s; to pass other bits on purpose, give raw bytes", spell.Printable(typeName), given)
	}
	return nil
}

// contradiction names what the argument has in place of numbers behind so many pointers, or returns "".
func (a Arg) contradiction(t element.Type, pointers int) string {
	if t.Size() == 1 || a.kind == codeobject.LDSPointer || a.address != nil { // in C, bytes may be a part of anything
		return ""
	}
	if a.kind == codeobject.GlobalBuffer {
		if pointers--; pointers < 0 {
			return "a pointer where a number belongs"
		}
	}
	for _, f := range a.fields {
		if given := f.contradiction(t, pointers); given != "" {
			return given
		}
	}
	if pointers > 0 {
		t = "u64"
	}
	// What lacks a type for some 16-bit float keeps it in a u16: Go, old kernels, and for bf16 NumPy.
	isHeldAsBits := a.kind == codeobject.GlobalBuffer && (t == "u16" && a.element.Size() == 2 || t == "bf16" && a.element == "u16")
	if a.element.Matches(t) || isHeldAsBits || a.mayBeFloat && t.Size() == 2 {
		return ""
	}
	return string(a.element)
}

// pack places arguments that no metadata describes. Each but a struct is aligned to
// the largest of 8, 4, 2 and 1 that divides its size.
func (k *Kernel) pack(args []Arg) (parameters []codeobject.Arg, err error) {
	end, largest := 0, 1
	for i, a := range args {
		size, align := a.extent()
		if size == 0 {
			return nil, fmt.Errorf("%s is empty", title(i+1))
		}
		if a.fields == nil {
			align = min(size&-size, 8)
		}
		offset := roundUp(end, align)
		parameters = append(parameters, codeobject.Arg{Kind: a.kind, Offset: offset, Size: size})
		end, largest = offset+size, max(largest, align)
	}
	d := &k.source.Descriptor
	declared := int64(d.KernargSize)
	if m := k.source.Metadata; m != nil {
		declared = cmp.Or(declared, int64(m.KernargSize))
	}
	// The size may include padding, as a struct's does.
	if declared != 0 && (declared < int64(end) || declared > int64(roundUp(end, max(largest, 4)))) {
		return nil, fmt.Errorf("the arguments of %s take %d bytes, but those given take %d", k.name, declared, end)
	}
	if preloaded := 4 * (d.PreloadOffset + d.Preloaded); d.Preloaded > 0 && preloaded > roundUp(end, max(largest, 4)) {
		return nil, fmt.Errorf("%s preloads its arguments up to byte %d, but those given take %d", k.name, preloaded, end)
	}
	return parameters, nil
}
