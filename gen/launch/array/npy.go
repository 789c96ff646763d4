package array

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/tdgen/tdgen/gen/launch"
)

// descrs has NumPy's name for each type, without the byte order.
var descrs = map[launch.Type]string{
	launch.I8: "i1", launch.I16: "i2", launch.I32: "i4", launch.I64: "i8",
	launch.U8: "u1", launch.U16: "u2", launch.U32: "u4", launch.U64: "u8",
	launch.F16: "f2", launch.F32: "f4", launch.F64: "f8",
	launch.BF16: "V2", // NumPy has no such type, and this is how the package ml_dtypes saves it
}

// A complex number is read as two floats, and a bool as a byte.
var otherDescrs = map[string]struct {
	launch.Type
	count int
}{"c8": {launch.F32, 2}, "c16": {launch.F64, 2}, "b1": {launch.U8, 1}}

// itemSize returns the bytes of what the shape counts.
func (a *Array) itemSize() int {
	if other := otherDescrs[a.descr]; other.Type == a.Type && other.count > 0 {
		return other.count * a.element().Size()
	}
	return a.element().Size()
}

// ReadNPY reads a file that numpy.save wrote. The array has its own
// copy of the data, in C's order even if the file, as for a.T, is in Fortran's.
func ReadNPY(file []byte) (*Array, error) {
	header, data, err := splitNPY(file)
	if err != nil {
		return nil, err
	}
	descr := strings.Trim(header.Descr.Type, `'"`)
	a := &Array{Shape: append([]int{}, header.Descr.Shape...), Data: slices.Clone(data), descr: strings.TrimLeft(descr, "<>|=")}
	a.Type = otherDescrs[a.descr].Type
	for t, name := range descrs {
		if name == a.descr {
			a.Type = t
		}
	}
	if a.Type == launch.Raw {
		return nil, fmt.Errorf("its type %.60q is not an integer, a bool, or a real or complex float of up to 64 bits", descr)
	}
	if _, err := a.shape(); err != nil {
		return nil, fmt.Errorf("malformed .npy file: %w", err)
	}
	if header.Descr.Fortran {
		a.copyFromFortranOrder(data)
	}
	if strings.HasPrefix(descr, ">") {
		for number := range slices.Chunk(a.Data, a.element().Size()) {
			slices.Reverse(number)
		}
	}
	return a, nil
}

// copyFromFortranOrder fills the array from data in which the first index varies fastest.
func (a *Array) copyFromFortranOrder(data []byte) {
	size, shape := a.itemSize(), slices.DeleteFunc(slices.Clone(a.Shape), func(n int) bool { return n == 1 })
	for from := 0; from < len(data); from += size {
		to, rest := 0, from/size
		for _, extent := range shape {
			to, rest = to*extent+rest%extent, rest/extent
		}
		copy(a.Data[to*size:], data[from:][:size])
	}
}

func splitNPY(file []byte) (header npy.Header, data []byte, err error) {
	const versionAt, lengthAt = 6, 8
	damaged := errors.New("malformed .npy file: its header is damaged or cut short")
	switch {
	case !bytes.HasPrefix(file, npy.Magic[:]):
		return header, nil, errors.New("it is not a .npy file")
	case len(file) < lengthAt+4, file[versionAt] >= 2 && uint64(binary.LittleEndian.Uint32(file[lengthAt:])) > uint64(len(file)):
		return header, nil, damaged // the reader would allocate what the header claims
	}
	defer func() {
		if recover() != nil { // as it does if the dictionary is not as NumPy writes it
			err = damaged
		}
	}()
	start, rest := slices.Clone(file[:lengthAt]), bytes.NewReader(file[lengthAt:])
	if start[versionAt] == 3 { // the reader does not know it, and it only lets the names of fields be UTF-8
		start[versionAt] = 2
	}
	r, err := npy.NewReader(io.MultiReader(bytes.NewReader(start), rest))
	if err != nil {
		return header, nil, fmt.Errorf("malformed .npy file: %w", err)
	}
	return r.Header, file[len(file)-rest.Len():], nil
}

// WriteNPY writes the array as numpy.save does. The library's own writer is not used,
// because it takes a shape only from nested Go types, and does not align the data.
func (a *Array) WriteNPY(w io.Writer) error {
	const prefixSize, align, maxDimensions = 10, 64, 64
	shape, err := a.shape()
	if err != nil {
		return err
	}
	descr, order := descrs[a.Type], "<"
	if a.Shape != nil && otherDescrs[a.descr].Type == a.Type {
		descr = a.descr
	}
	if descr == "" || len(shape) > maxDimensions {
		return fmt.Errorf("a .npy file needs a type, and at most %d dimensions", maxDimensions)
	} else if a.element().Size() == 1 {
		order = "|"
	}
	extents := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		extents += ","
	}
	dictionary := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, descr, extents)
	dictionary += strings.Repeat(" ", align-1-(prefixSize+len(dictionary))%align) + "\n"
	header := binary.LittleEndian.AppendUint16(append(npy.Magic[:], 1, 0), uint16(len(dictionary)))
	if _, err := w.Write(append(header, dictionary...)); err != nil {
		return err
	}
	_, err = w.Write(a.Data)
	return err
}
