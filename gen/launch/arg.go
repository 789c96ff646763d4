package launch

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/base/element"
)

// An Arg is one of a kernel's explicit arguments, or a part of one.
type Arg struct {
	kind    codeobject.ArgKind
	data    []byte // a value, or a buffer's contents
	fields  []Arg  // in place of data, for a Struct or a BufferOf
	element element.Type
	name    string

	lds     int
	address *uint64 // of a Pointer

	mayBeFloat bool // it is made of uint16, in which Go holds the bits of 16-bit floats
}

// Number is the types that buffers and values are made of. Bytes may stand for
// anything, and a uint16 for a 16-bit float. Other types must be the kernel's own, apart from their signs.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// A Type is what an argument's bytes stand for.
type Type string

// The types.
const (
	Raw  Type = "" // anything
	I8   Type = "i8"
	I16  Type = "i16"
	I32  Type = "i32"
	I64  Type = "i64"
	U8   Type = "u8"
	U16  Type = "u16"
	U32  Type = "u32"
	U64  Type = "u64"
	F16  Type = "f16"
	BF16 Type = "bf16"
	F32  Type = "f32"
	F64  Type = "f64"
)

// TypeOf returns the Type of a Go type.
func TypeOf[T Number]() Type {
	letter, one := "u", T(1)
	if one/2 != 0 {
		letter = "f"
	} else if -one < 0 {
		letter = "i"
	}
	return Type(fmt.Sprint(letter, 8*unsafe.Sizeof(one)))
}

func argOf[T Number](kind codeobject.ArgKind, numbers []T) Arg {
	t := element.Type(TypeOf[T]())
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*t.Size())
	if t == "u8" {
		t = ""
	}
	return Arg{kind: kind, data: data, element: t, mayBeFloat: t == "u16"}
}

// Buffer passes a pointer to data, which the kernel reads and writes in place.
func Buffer[T Number](data []T) Arg { return argOf(codeobject.GlobalBuffer, data) }

// Value passes a number. Several make a vector.
func Value[T Number](v ...T) Arg { return argOf(codeobject.ByValue, slices.Clone(v)) }

// Local passes a pointer to some bytes of LDS.
func Local(bytes int) Arg { return Arg{kind: codeobject.LDSPointer, lds: bytes} }

// Pointer passes an address: 0 for null, or that of something which is already in
// the memory that is given to [Kernel.Dispatch].
func Pointer(address uint64) Arg { return Arg{kind: codeobject.GlobalBuffer, address: &address} }

// Struct passes any arguments by value, each at its natural alignment. A vector of
// 2, 4, 8 or 16 numbers is aligned to its size, as float4 is, so an array is a Struct of its elements.
func Struct(fields ...Arg) Arg {
	return Arg{kind: codeobject.ByValue, fields: append([]Arg{}, fields...)}
}

// BufferOf passes a pointer to arguments that are laid out as in a [Struct], such as a table of pointers to buffers.
func BufferOf(elements ...Arg) Arg {
	return Arg{kind: codeobject.GlobalBuffer, fields: append([]Arg{}, elements...)}
}

// Named returns the argument with a name for messages.
func (a Arg) Named(name string) Arg {
	a.name = name
	return a
}

// As returns the argument with its bytes taken for another type. As(Raw) passes them whatever the kernel expects.
func (a Arg) As(t Type) Arg {
	a.element, a.mayBeFloat = element.Type(t), false
	return a
}

// extent returns how many bytes the argument takes in a struct, and its alignment there.
func (a Arg) extent() (size, align int) {
	switch {
	case a.kind == codeobject.GlobalBuffer:
		return 8, 8
	case a.kind == codeobject.LDSPointer:
		return 4, 4
	case a.fields != nil:
		_, size, align = layOut(a.fields)
		return size, align
	}
	size, align = len(a.data), max(a.element.Size(), 1)
	if count := size / align; a.element != "" && slices.Contains([]int{2, 4, 8, 16}, count) {
		align *= count
	}
	return size, align
}

func (a Arg) size() int {
	size, _ := a.extent()
	return size
}

// layOut places the fields of a struct.
func layOut(fields []Arg) (offsets []int, size, align int) {
	align = 1
	for _, f := range fields {
		fieldSize, fieldAlign := f.extent()
		offset := roundUp(size, fieldAlign)
		offsets, size, align = append(offsets, offset), offset+fieldSize, max(align, fieldAlign)
	}
	return offsets, roundUp(size, align), align
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }
