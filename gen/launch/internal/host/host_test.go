package host

import (
	"math"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
)

func words(numbers ...uint64) (data []byte) {
	for _, n := range numbers {
		data = le.AppendUint64(data, n)
	}
	return data
}

// The results are those that the C standard gives. Package launch compares many more with the host's printf.
func TestFormat(t *testing.T) {
	for _, c := range []struct {
		format string
		args   []byte
		want   string
	}{
		{"%d|%5u|%-4x|%lld", words(0xffffffff, 7, 255, 1<<63), "-1|    7|ff  |-9223372036854775808"},
		{"%*d|%.*f", words(0xfffffffd, 1, 1, math.Float64bits(0.25)), "1  |0.2"},
		{"%a %g %p", words(math.Float64bits(1), math.Float64bits(1e6), 16), "0x1p+0 1e+06 0x10"},
		{"%s%n%c", append([]byte("%d and more\x00\x00\x00\x00\x00"), words(0x1000, '!')...), "%d and more!"},
		{"100%% %d %s %y %9999999999d %", nil, "100% %d %s %y %9999999999d %"},
	} {
		if got := string(format(c.format, wordSource(c.args))); got != c.want {
			t.Errorf("%q gives %q, want %q", c.format, got, c.want)
		}
	}
}

func TestRecords(t *testing.T) {
	formats, err := ReadFormats([]string{`1:2:4:4:%d\72%s\n`, "2:1:12 unused"})
	if err != nil {
		t.Fatal(err)
	}
	memory := new(engine.Sparse)
	records, _ := NewRecords(memory, 0, formats)
	var text strings.Builder
	emit := func(m Message) { text.Write(m.Text) }
	_ = memory.Store(0, []byte("\x10\x00\x00\x00size\x01\x00\x00\x00\x07\x00\x00\x00ab\x00\x00\x02\x00\x00\x00"))
	for range 2 { // the second time it is empty
		if err := records.Drain(emit); err != nil || text.String() != "7:ab\n12 unused" {
			t.Errorf("got %q and %v", &text, err)
		}
	}
	if _ = memory.Store(0, []byte{4}); records.Drain(emit) == nil {
		t.Error("a record with an unknown ID is accepted")
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("1:2:4:16:%-*.3d %v3hlf", []byte("\x01\x00\x00\x00abcdefghijklmnopqrstuvwxyz"))
	f.Add("0:0:61,%s %#a", []byte("\x72\x00\x00\x00a\x00\x00\x00\x00\x00\x00\x00bcdefg\x00\x00hijklmno"))
	f.Fuzz(func(t *testing.T, entry string, record []byte) {
		if formats, err := ReadFormats([]string{entry}); err == nil {
			if _, size := formats.read(record); size > len(record) {
				t.Errorf("a record of %d bytes takes %d", len(record), size)
			}
		}
	})
}
