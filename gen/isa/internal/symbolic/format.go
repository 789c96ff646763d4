package symbolic

import (
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// Before gfx10, a typed buffer's format is a data format and a number format.
// From gfx10 it is an index in a list of the pairs that are allowed.
const (
	defaultFormat = 1
	numberShift   = 4
	dataMask      = 1<<numberShift - 1

	dataPrefix    = "BUF_DATA_FORMAT_"
	numberPrefix  = "BUF_NUM_FORMAT_"
	unifiedPrefix = "BUF_FMT_"
)

// Sets of number formats, a bit for each.
const (
	normalized = 0b00000011
	integer    = 0b00110000
	float      = 0b10000000
	fixedPoint = 0b00111111
)

var dataFormats = [...]struct {
	name         string
	gfx10, gfx11 int // the number formats that go with it
}{
	{"INVALID", 1, 1},
	{"8", fixedPoint, fixedPoint},
	{"16", fixedPoint | float, fixedPoint | float},
	{"8_8", fixedPoint, fixedPoint},
	{"32", integer | float, integer | float},
	{"16_16", fixedPoint | float, fixedPoint | float},
	{"10_11_11", fixedPoint | float, float},
	{"11_11_10", fixedPoint | float, float},
	{"10_10_10_2", fixedPoint, normalized | integer},
	{"2_10_10_10", fixedPoint, fixedPoint},
	{"8_8_8_8", fixedPoint, fixedPoint},
	{"32_32", integer | float, integer | float},
	{"16_16_16_16", fixedPoint | float, fixedPoint | float},
	{"32_32_32", integer | float, integer | float},
	{"32_32_32_32", integer | float, integer | float},
	{"RESERVED_15", 0, 0},
}

func numberFormats(c *subtarget.Chip) [8]string {
	names := [8]string{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"}
	if c.Gen < 8 {
		names[6] = "SNORM_OGL"
	}
	return names
}

var unifiedLists = sync.OnceValues(func() (gfx10, gfx11 []int64) {
	for data, f := range dataFormats {
		for number := range 8 {
			if f.gfx10>>number&1 != 0 {
				gfx10 = append(gfx10, int64(data|number<<numberShift))
			}
			if f.gfx11>>number&1 != 0 {
				gfx11 = append(gfx11, int64(data|number<<numberShift))
			}
		}
	}
	return gfx10, gfx11
})

// unifiedFormats returns the pair that each unified format stands for.
func unifiedFormats(c *subtarget.Chip) []int64 {
	gfx10, gfx11 := unifiedLists()
	if c.Gen == 10 {
		return gfx10
	}
	return gfx11
}

func appendUnified(b []byte, c *subtarget.Chip, pair int64) []byte {
	if b = append(append(b, unifiedPrefix...), dataFormats[pair&dataMask].name...); pair == 0 {
		return b
	}
	return append(append(b, '_'), numberFormats(c)[pair>>numberShift]...)
}

func bufferFormat(p *Params) {
	if p.Default = defaultFormat; p.Chip.Gen < 10 {
		p.Words = []string{"format", "dfmt", "nfmt"}
	}
}

func printFormat(b []byte, p *Params, v int64) []byte {
	if p.Chip.Gen >= 10 {
		pairs := unifiedFormats(p.Chip)
		if v >= int64(len(pairs)) {
			return printNamed(b, p, v)
		}
		return append(appendUnified(append(b, " format:["...), p.Chip, pairs[v]), ']')
	}
	b = append(b, " format:["...)
	if data := v & dataMask; data != defaultFormat {
		b = append(append(append(b, dataPrefix...), dataFormats[data].name...), ',')
	}
	if number := v >> numberShift & 7; number != 0 {
		b = append(append(append(b, numberPrefix...), numberFormats(p.Chip)[number]...), ',')
	}
	return append(b[:len(b)-1], ']')
}

func parseFormat(s *Scanner, p *Params) int64 {
	if !s.Accept("format", ":") {
		return parseNumberedPair(s)
	}
	if !s.Accept("[") {
		return s.Expr()
	}
	at, c := s.Peek(0), p.Chip
	var v int64
	switch {
	case c.Gen < 10:
		v = parseNamedPair(s, c)
	case strings.HasPrefix(at.Text, unifiedPrefix):
		s.Next()
		v = int64(slices.IndexFunc(unifiedFormats(c), func(pair int64) bool { return string(appendUnified(nil, c, pair)) == at.Text }))
	default:
		v = int64(slices.Index(unifiedFormats(c), parseNamedPair(s, c)))
	}
	if v < 0 {
		s.Fail(at, "this processor has no such format")
	}
	s.Expect("]")
	return v
}

// parseNumberedPair reads dfmt:D, nfmt:N, in either order and with either left out.
func parseNumberedPair(s *Scanner) int64 {
	data, number := int64(-1), int64(-1)
	for range 2 {
		switch {
		case data < 0 && (s.Accept("dfmt", ":") || s.Accept(",", "dfmt", ":")):
			data = s.Between(0, dataMask, "dfmt")
		case number < 0 && (s.Accept("nfmt", ":") || s.Accept(",", "nfmt", ":")):
			number = s.Between(0, 7, "nfmt")
		}
	}
	if data < 0 && number < 0 {
		s.Fail(s.Peek(1), "expected \":\", found %v", s.Peek(1))
	}
	return formatPair(data, number)
}

func parseNamedPair(s *Scanner, c *subtarget.Chip) int64 {
	data, number := int64(-1), int64(-1)
	for more := true; more; more = s.Accept(",") {
		t, old := s.Next(), [2]int64{data, number}
		for i, f := range dataFormats {
			if data < 0 && t.Text == dataPrefix+f.name {
				data = int64(i)
			}
		}
		for i, name := range numberFormats(c) {
			if number < 0 && t.Text == numberPrefix+name {
				number = int64(i)
			}
		}
		if old == [2]int64{data, number} {
			s.Fail(t, "%v is not a format, or is the second of its kind", t)
		}
	}
	return formatPair(data, number)
}

// formatPair takes -1 for a part that was left out.
func formatPair(data, number int64) int64 {
	if data < 0 {
		data = defaultFormat
	}
	return data | max(number, 0)<<numberShift
}
