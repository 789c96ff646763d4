package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/tdgen/tdgen/gen/codeobject"
)

// An Arg is one of a kernel's explicit arguments.
type Arg struct {
	kind codeobject.ArgKind
	data []byte // a value, or a buffer's contents
	lds  int
	name string

	isFloat, isInteger bool // neither for bytes or 16 bits, which may stand for anything
}

// Number is the types that buffers and values are made of. A 16-bit float is passed as its bits.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func bytesOf[T Number](data []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(element)))
}

// Buffer passes a pointer to data, which the kernel reads and writes in place.
func Buffer[T Number](data []T) Arg { return Arg{kind: codeobject.GlobalBuffer, data: bytesOf(data)} }

// Value passes a number. Several make a vector, or as bytes a struct.
func Value[T Number](v ...T) Arg {
	one := T(1)
	isFloat := one/2 != 0
	return Arg{kind: codeobject.ByValue, data: bytesOf(slices.Clone(v)), isFloat: isFloat, isInteger: !isFloat && unsafe.Sizeof(one) >= 4}
}

// Local passes a pointer to some bytes of LDS.
func Local(bytes int) Arg { return Arg{kind: codeobject.LDSPointer, lds: bytes} }

// Named returns the argument with a name for messages.
func (a Arg) Named(name string) Arg {
	a.name = name
	return a
}

// size returns how many bytes the argument takes among the others.
func (a Arg) size() int {
	switch a.kind {
	case codeobject.GlobalBuffer:
		return 8
	case codeobject.LDSPointer:
		return 4
	}
	return len(a.data)
}

// contradicts reports whether a float is passed for one of OpenCL's integers, or the reverse.
func (a Arg) contradicts(typeName string) bool {
	return a.isInteger && slices.Contains([]string{"float", "double"}, typeName) ||
		a.isFloat && slices.Contains([]string{"int", "uint", "long", "ulong"}, typeName)
}

// describe names what is passed, or what is wanted.
func describe(kind codeobject.ArgKind, size int) string {
	switch kind {
	case codeobject.GlobalBuffer:
		return "a buffer"
	case codeobject.LDSPointer:
		return "a pointer to LDS"
	case codeobject.ByValue:
		return fmt.Sprintf("a value of %d bytes", size)
	}
	return fmt.Sprintf("of the kind %q", kind)
}

// title is how messages refer to an argument.
func title(index int, names ...string) string {
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) > 0 {
		return fmt.Sprintf("argument %d (%s)", index+1, strings.Join(names, ", "))
	}
	return fmt.Sprintf("argument %d", index+1)
}

// parameters returns where each argument goes, and then the hidden ones.
func (k *Kernel) parameters(args []Arg) (explicit, hidden []codeobject.Arg, err error) {
	if i := slices.IndexFunc(args, func(a Arg) bool { return a.size() == 0 }); i >= 0 && k.source.Metadata == nil {
		return nil, nil, fmt.Errorf("%s is empty", title(i))
	}
	if k.source.Metadata == nil {
		return packed(args), nil, nil
	}
	var wanted []string
	for _, p := range k.source.Metadata.Args {
		if p.Hidden() {
			hidden = append(hidden, p)
			continue
		}
		wanted = append(wanted, fmt.Sprintf("\n\t%s: %s", title(len(explicit), strings.TrimSpace(p.TypeName+" "+p.Name)), describe(p.Kind, p.Size)))
		explicit = append(explicit, p)
	}
	if len(args) != len(explicit) {
		return nil, nil, fmt.Errorf("%s takes %d arguments, not %d%s", k.source.Name, len(explicit), len(args), strings.Join(wanted, ""))
	}
	for i, p := range explicit {
		a := args[i]
		isNull := p.Kind == codeobject.GlobalBuffer && a.kind == codeobject.ByValue && bytes.Equal(a.data, make([]byte, 8))
		if !isNull && (a.kind != p.Kind || p.Kind == codeobject.ByValue && a.size() != p.Size) {
			return nil, nil, fmt.Errorf("%s of %s must be %s, not %s", title(i, p.Name), k.source.Name, describe(p.Kind, p.Size), describe(a.kind, a.size()))
		}
	}
	return explicit, hidden, nil
}

// packed aligns each argument to the largest of 8, 4, 2 and 1 that divides its size.
func packed(args []Arg) (parameters []codeobject.Arg) {
	offset := 0
	for _, a := range args {
		size := a.size()
		offset = roundUp(offset, min(size&-size, 8))
		parameters = append(parameters, codeobject.Arg{Kind: a.kind, Offset: offset, Size: size})
		offset += size
	}
	return parameters
}

// setArguments maps the buffers, places the pointers to LDS, and fills the kernarg segment.
func (d *dispatch) setArguments(args []Arg) error {
	explicit, hidden, err := d.parameters(args)
	if err != nil {
		return err
	}
	descriptor := &d.source.Descriptor
	size := max(int64(descriptor.KernargSize), 4*int64(descriptor.PreloadOffset+descriptor.Preloaded))
	if m := d.source.Metadata; m != nil {
		size = max(size, int64(m.KernargSize))
	}
	for _, p := range slices.Concat(explicit, hidden) {
		size = max(size, int64(p.Offset+p.Size))
	}
	if size > maxKernargSize {
		return fmt.Errorf("the arguments of %s take %d bytes, and the limit is %d", d.source.Name, size, maxKernargSize)
	}
	// Compilers count on being able to load whole words, and the ABI aligns the segment to 16.
	d.kernarg = make([]byte, roundUp(int(size), 16))
	d.kernargAddress = d.share("the arguments", d.kernarg)
	put := func(p codeobject.Arg, n uint64) { copy(d.kernarg[p.Offset:][:p.Size], le.AppendUint64(nil, n)) }

	for i, p := range explicit {
		switch a := args[i]; a.kind {
		case codeobject.GlobalBuffer:
			address := d.share(title(i, p.Name, a.name), a.data)
			if address == 0 {
				return fmt.Errorf("%s is one buffer too many", title(i))
			}
			put(p, address)
		case codeobject.LDSPointer:
			d.lds = roundUp(d.lds, max(cmp.Or(p.PointeeAlign, 16), 4))
			put(p, uint64(d.lds))
			if err := d.addLDS(int64(a.lds)); err != nil {
				return err
			}
		default:
			copy(d.kernarg[p.Offset:][:p.Size], a.data)
			if d.config.Warn != nil && a.contradicts(p.TypeName) {
				d.config.Warn(fmt.Sprintf("%s of %s has the type %s, but is given the bits of another kind of number", title(i, p.Name), d.source.Name, p.TypeName))
			}
		}
	}
	for _, p := range hidden {
		put(p, d.hiddenValue(p.Kind))
	}
	return nil
}

// hiddenValue is zero for offsets and remainders, since the grid starts at 0 and has
// whole workgroups, and for the run time's services, such as printf and the heap.
func (d *dispatch) hiddenValue(kind codeobject.ArgKind) uint64 {
	switch kind {
	case "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z":
		return uint64(d.grid[kind[len(kind)-1]-'x'])
	case "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z":
		return uint64(d.block[kind[len(kind)-1]-'x'])
	case "hidden_grid_dims":
		return uint64(d.dimensions)
	case "hidden_dynamic_lds_size":
		return uint64(d.lds) - uint64(d.source.Descriptor.LDSSize)
	case "hidden_shared_base":
		return uint64(d.sharedAperture)
	case "hidden_private_base":
		return uint64(d.privateAperture)
	case "hidden_queue_ptr":
		return d.queueAddress
	}
	return 0
}
