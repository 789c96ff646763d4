// Package array holds a kernel's buffers with their types and shapes, so that
// they can come from NumPy's .npy files, go to them, and be compared.
//
//	x, err := array.ReadNPY(file)
//	...
//	err = kernel.Run(ctx, config, x.Arg())
//	...
//	err = array.Compare(x, want, array.Tolerance{Relative: 1e-5})
package array

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/base/element"
)

// An Array is little-endian numbers, with the last index varying fastest.
type Array struct {
	Type  launch.Type
	Shape []int // nil for one dimension
	Data  []byte

	descr string // NumPy's name for the type, if it came from a file
}

// Of returns an array of a slice's own memory.
func Of[T launch.Number](numbers []T, shape ...int) *Array {
	a := &Array{Type: launch.TypeOf[T](), Shape: slices.Clone(shape)}
	a.Data = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*a.element().Size())
	return a
}

// Arg passes the array to a kernel, which reads and writes it in place.
func (a *Array) Arg() launch.Arg { return launch.Buffer(a.Data).As(a.Type) }

func (a *Array) element() element.Type { return element.Type(a.Type) }

// shape returns the array's extents, once it has checked them against its bytes.
func (a *Array) shape() ([]int, error) {
	size := a.element().Size()
	switch {
	case size == 0:
		return nil, fmt.Errorf("%q is not a type", a.Type)
	case len(a.Data)%size != 0:
		return nil, fmt.Errorf("%d bytes are not a whole number of %s", len(a.Data), a.Type)
	case a.Shape == nil:
		return []int{len(a.Data) / size}, nil
	}
	size = a.itemSize()
	total := float64(size) // exact wherever it can equal a length
	for _, n := range a.Shape {
		total *= float64(max(n, 0))
	}
	if total != float64(len(a.Data)) || slices.ContainsFunc(a.Shape, func(n int) bool { return n < 0 }) {
		return nil, fmt.Errorf("the shape %v needs %.0f bytes, and there are %d", a.Shape, total, len(a.Data))
	}
	return a.Shape, nil
}
