package array

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/base/element"
)

// A Tolerance lets a number differ from the wanted one by Absolute + Relative × |wanted|, as numpy.isclose does.
type Tolerance struct{ Relative, Absolute float64 }

// A Mismatch is the error of arrays whose numbers differ.
type Mismatch struct {
	Count, Total int          // the numbers that differ, and all of them
	First        []Difference // up to ten
}

// A Difference is one number of a [Mismatch].
type Difference struct {
	Index     []int
	Got, Want string
}

func (m *Mismatch) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%d of %d numbers differ", m.Count, m.Total)
	for _, d := range m.First {
		fmt.Fprintf(&b, "\n\t%s is %s, want %s", strings.ReplaceAll(fmt.Sprint(d.Index), " ", ","), d.Got, d.Want)
	}
	if m.Count > len(m.First) {
		b.WriteString("\n\t...")
	}
	return b.String()
}

// Comparable returns an error if [Compare] would, whatever the numbers are. It takes no time, so it can come before a long run.
func Comparable(got, want *Array, tolerance Tolerance) error {
	_, _, err := commonForm(got, want, tolerance)
	return err
}

// commonForm returns the type and the shape in which to compare two arrays. Raw bytes take the other's.
func commonForm(got, want *Array, tolerance Tolerance) (t element.Type, shape []int, err error) {
	if !(tolerance.Relative >= 0 && tolerance.Absolute >= 0) {
		return "", nil, errors.New("a tolerance cannot be negative")
	}
	t = cmp.Or(want.element(), got.element())
	switch {
	case !got.element().Matches(want.element()):
		return "", nil, fmt.Errorf("it holds %s, but %s is wanted", got.Type, want.Type)
	case len(got.Data) != len(want.Data):
		return "", nil, fmt.Errorf("it has %d bytes, but %d are wanted", len(got.Data), len(want.Data))
	case t == "" && tolerance != Tolerance{}:
		return "", nil, errors.New("a tolerance needs numbers, and both sides are raw bytes")
	case len(got.Shape) > 1 && len(want.Shape) > 1 && !slices.Equal(got.Shape, want.Shape):
		return "", nil, fmt.Errorf("it has the shape %v, but %v is wanted", got.Shape, want.Shape)
	}
	model := *want
	if len(got.Shape) > len(want.Shape) {
		model = *got
	}
	model.Type = launch.Type(t)
	if shape, err = model.shape(); model.Shape != nil && model.itemSize() > t.Size() {
		shape = append(slices.Clone(shape), 2) // a complex number's parts
	}
	return t, shape, err
}

// Compare returns a [*Mismatch] if any number is not within a tolerance of the wanted one. A NaN equals
// any NaN, and the two zeros are equal. It is another error if the types, sizes or shapes differ.
func Compare(got, want *Array, tolerance Tolerance) error {
	t, shape, err := commonForm(got, want, tolerance)
	if err != nil || bytes.Equal(got.Data, want.Data) {
		return err
	}
	const shown = 10
	size := t.Size()
	m := &Mismatch{Total: len(got.Data) / size}
	for i := range m.Total {
		x, y := element.Bits(got.Data[i*size:][:size]), element.Bits(want.Data[i*size:][:size])
		if x == y || tolerance.allows(t, x, y) {
			continue
		}
		if m.Count++; m.Count <= shown {
			m.First = append(m.First, Difference{indexOf(i, shape), string(t.Append(nil, x)), string(t.Append(nil, y))})
		}
	}
	if m.Count == 0 {
		return nil
	}
	return m
}

func (tolerance Tolerance) allows(t element.Type, gotBits, wantBits uint64) bool {
	got, want := t.Value(gotBits), t.Value(wantBits)
	distance := math.Abs(got - want)
	switch {
	case t.IsSigned(): // a float64 would round away the difference between large integers
		x, y := t.Signed(gotBits), t.Signed(wantBits)
		distance = float64(uint64(max(x, y) - min(x, y)))
	case !t.IsFloat():
		distance = float64(max(gotBits, wantBits) - min(gotBits, wantBits))
	case math.IsNaN(got) || math.IsNaN(want):
		return math.IsNaN(got) && math.IsNaN(want)
	case math.IsInf(got, 0) || math.IsInf(want, 0):
		return got == want
	}
	return distance <= tolerance.Absolute+tolerance.Relative*math.Abs(want)
}

func indexOf(n int, shape []int) []int {
	index := make([]int, len(shape))
	for i, extent := range slices.Backward(shape) {
		index[i], n = n%extent, n/extent
	}
	return index
}
