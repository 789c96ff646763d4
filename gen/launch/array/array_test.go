package array_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
)

// saved returns a file as numpy.lib.format describes it: version 1.0, with the data at byte 128.
func saved(descr, order, shape, data string) []byte {
	return fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n%s", fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }", descr, order, shape), data)
}

func TestAFileIsWrittenAsItWasRead(t *testing.T) {
	for _, c := range []struct {
		descr, shape string
		size         int
		want         launch.Type
	}{
		{"'<f4'", "(2, 3)", 24, launch.F32}, {"'<f2'", "(3,)", 6, launch.F16}, {"'<i8'", "()", 8, launch.I64}, {"'|u1'", "(0, 4)", 0, launch.U8},
		{"'|b1'", "(2,)", 2, launch.U8}, {"'<c8'", "(2,)", 16, launch.F32}, {"'<V2'", "(2, 1, 2)", 8, launch.BF16},
	} {
		file := saved(c.descr, "False", c.shape, "abcdefghijklmnopqrstuvwxyz"[:c.size])
		a, err := array.ReadNPY(file)
		if err != nil {
			t.Fatalf("%s: %v", c.descr, err)
		}
		var written bytes.Buffer
		if err := a.WriteNPY(&written); err != nil || a.Type != c.want || !bytes.Equal(written.Bytes(), file) {
			t.Errorf("%s is read as %s, and written as %q with %v", c.descr, a.Type, &written, err)
		}
	}
}

func TestAnotherReaderAndWriterAgree(t *testing.T) {
	numbers := []float64{1.5, -2, 3, 4}
	var ours, theirs bytes.Buffer
	var got []float64
	if err := errors.Join(array.Of(numbers, 2, 2).WriteNPY(&ours), npy.Read(&ours, &got), npy.Write(&theirs, numbers)); err != nil || !cmp.Equal(got, numbers) {
		t.Errorf("npyio reads %v, with %v", got, err)
	}
	if a, err := array.ReadNPY(theirs.Bytes()); err != nil || array.Compare(a, array.Of(numbers), array.Tolerance{}) != nil {
		t.Errorf("what npyio writes is read as %v, with %v", a, err)
	}
	if a, err := array.ReadNPY(saved("'>i2'", "True", "(1, 2)", "\x00\x01\x02\x00")); err != nil || string(a.Data) != "\x01\x00\x00\x02" {
		t.Errorf("big-endian numbers are read as %v, with %v", a, err)
	}
}

// NumPy 1.24 saves numpy.asfortranarray of the letters, in the shape (2, 3, 2), with this data.
func TestFortransOrderAndVersion3(t *testing.T) {
	file := saved("'|u1'", "True", "(2, 3, 2)", "agciekbhdjfl")
	for _, file := range [][]byte{file, append([]byte("\x93NUMPY\x03\x00\x76\x00\x00\x00"), file[10:]...)} {
		if a, err := array.ReadNPY(file); err != nil || string(a.Data) != "abcdefghijkl" || !cmp.Equal(a.Shape, []int{2, 3, 2}) {
			t.Errorf("version %d is read as %v, with %v", file[6], a, err)
		}
	}
}

var refused = map[string][]byte{
	"not a .npy file":       []byte("1,2,3\n"),
	"damaged or cut short":  saved("'<f4'", "False", "(1,)", "abcd")[:40],
	"header is damaged":     []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff{"),
	"needs 8 bytes":         saved("'<f4'", "False", "(2,)", "abcd"),
	"the shape [-1 -1]":     saved("'<f4'", "False", "(-1, -1)", ""),
	"and there are 0":       saved("'<f4'", "False", "(4294967296, 4294967296)", ""),
	`its type "|O" is not`:  saved("'|O'", "False", "(1,)", "a pickle"),
	"is not an integer, a ": saved("[('a', '<f4')]", "False", "(1,)", "abcd"),
}

func TestBadFilesAreRefused(t *testing.T) {
	for want, file := range refused {
		if _, err := array.ReadNPY(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzReadNPY(f *testing.F) {
	for _, file := range refused {
		f.Add(file)
	}
	f.Add(saved("'<c8'", "False", "(1, 1)", "abcdefgh"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if a, err := array.ReadNPY(file); err == nil {
			if err := array.Compare(a, a, array.Tolerance{}); err != nil {
				t.Errorf("an array differs from itself: %v", err)
			}
		}
	})
}

func TestCompare(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	one := func(x float64) *array.Array { return array.Of([]float64{x}) }
	for i, c := range []struct {
		got, want *array.Array
		tolerance array.Tolerance
		message   string
	}{
		{one(110), one(100), array.Tolerance{Relative: 0.0625, Absolute: 3.75}, ""},
		{one(110), one(100), array.Tolerance{Relative: 0.095}, "[0] is 110, want 100"},
		{one(-nan), one(nan), array.Tolerance{}, ""},
		{one(math.Copysign(0, -1)), one(0), array.Tolerance{}, ""},
		{one(nan), one(1), array.Tolerance{Absolute: inf}, "is nan, want 1"},
		{one(1), one(inf), array.Tolerance{Relative: 1}, "is 1, want inf"},
		{array.Of([]int64{1<<62 + 1}), array.Of([]int64{1 << 62}), array.Tolerance{}, "is 4611686018427387905"},
		{array.Of([]uint32{1<<32 - 1}), array.Of([]int32{1}), array.Tolerance{Absolute: 2}, ""},
		{&array.Array{Data: []byte{0, 0, 0xc0, 0x3f}}, array.Of([]float32{2}), array.Tolerance{}, "is 1.5, want 2"},
		{array.Of([]float32{1}), array.Of([]int32{1}), array.Tolerance{}, "it holds f32, but i32 is wanted"},
		{one(1), array.Of([]float64{1, 2}), array.Tolerance{}, "it has 8 bytes, but 16"},
		{array.Of(make([]int8, 6), 2, 3), array.Of(make([]int8, 6), 3, 2), array.Tolerance{}, "the shape [2 3]"},
		{&array.Array{}, &array.Array{}, array.Tolerance{Absolute: 1}, "raw bytes"},
		{one(1), one(1), array.Tolerance{Relative: nan}, "negative"},
	} {
		if err := array.Compare(c.got, c.want, c.tolerance); (err == nil) != (c.message == "") || !strings.Contains(fmt.Sprint(err), c.message) {
			t.Errorf("case %d gives %v, want %q", i, err, c.message)
		}
	}
}

func ExampleCompare() {
	got, want := array.Of([]float32{1, 2, 3.001, 5}), array.Of([]float32{1, 2, 3, 4}, 2, 2)
	fmt.Println(array.Compare(got, want, array.Tolerance{Relative: 0.01}))
	// Output:
	// 1 of 4 numbers differ
	// 	[1,1] is 5, want 4
}
