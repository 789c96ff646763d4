package host

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/element"
)

// A source gives the bytes of printf's next argument, or nil if there is none.
type source func(isString bool) []byte

// A conversion has C's parts, and OpenCL's vector size. Five digits bound what a field may take.
var conversion = regexp.MustCompile(`%([-+ #0]*)(\*|\d{0,5})(?:\.(\*|\d{0,5}))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|[ljztL])?([diouxXfFeEgGaAcspn%])`)

const maxField = 99999

type spec struct {
	flags            string
	width, precision int // the precision is negative if there is none
	length           string
	verb             byte
}

// format does what printf does. A conversion that is malformed or has no argument is printed as it is.
func format(text string, next source) (out []byte) {
	for {
		at := conversion.FindStringSubmatchIndex(text)
		if at == nil {
			return append(out, text...)
		}
		part := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		number := func(i int) int {
			if part(i) == "*" {
				return min(max(int(int32(element.Bits(next(false)))), -maxField), maxField)
			}
			n, _ := strconv.Atoi(part(i)) // "" is 0
			return n
		}
		s := spec{flags: part(1), width: number(2), precision: -1, length: part(5), verb: part(6)[0]}
		if s.width < 0 {
			s.flags, s.width = s.flags+"-", -s.width
		}
		if at[2*3] >= 0 {
			s.precision = number(3)
		}
		if out = append(out, text[:at[0]]...); s.verb == '%' {
			out = append(out, '%')
		} else if arg := next(s.verb == 's'); arg == nil {
			out = append(out, part(0)...)
		} else {
			out = append(out, s.vector(arg, max(number(4), 1))...)
		}
		text = text[at[1]:]
	}
}

func (s spec) has(flag string) bool { return strings.Contains(s.flags, flag) }

func (s spec) vector(arg []byte, count int) string {
	size := len(arg) / count
	if count == 3 { // it takes the room of four
		size = len(arg) / 4
	}
	var parts []string
	for i := range count {
		parts = append(parts, s.scalar(arg[i*size:][:size]))
	}
	return strings.Join(parts, ",")
}

func (s spec) scalar(arg []byte) string {
	bits := element.Bits(arg)
	switch s.verb {
	case 'n': // a format is only data, so nothing is stored
		return ""
	case 's':
		text, _, _ := bytes.Cut(arg, []byte{0})
		if s.precision >= 0 {
			text = text[:min(len(text), s.precision)]
		}
		return s.pad("", string(text), false)
	case 'c':
		return s.pad("", string([]byte{byte(bits)}), false)
	case 'p':
		if bits == 0 {
			return s.pad("", "(nil)", false)
		}
		return s.pad("0x", strconv.FormatUint(bits, 16), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		size, isNarrow := map[string]int{"hh": 1, "h": 2, "hl": 4, "": 4}[s.length]
		if !isNarrow {
			size = 8
		}
		return s.integer(bits, 64-8*min(size, len(arg)))
	}
	return s.float(map[int]element.Type{2: "f16", 4: "f32", 8: "f64"}[len(arg)].Value(bits))
}

func (s spec) sign(isNegative bool) string {
	switch {
	case isNegative:
		return "-"
	case s.has("+"):
		return "+"
	case s.has(" "):
		return " "
	}
	return ""
}

func (s spec) integer(bits uint64, unused int) string {
	prefix, base, n := "", 10, bits<<unused>>unused
	switch signed := int64(bits) << unused >> unused; s.verb {
	case 'd', 'i':
		prefix, n = s.sign(signed < 0), uint64(max(signed, -signed))
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; s.has("#") && n != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(n, base)
	if n == 0 && s.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(s.precision-len(digits), 0)) + digits
	if base == 8 && s.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return s.pad(prefix, digits, s.precision < 0)
}

// Go gives a hexadecimal float's exponent two digits, and C only those that it needs.
var shortExponent = strings.NewReplacer("p+0", "p+", "p-0", "p-")

func (s spec) float(x float64) string {
	sign, verb := s.sign(math.Signbit(x)), s.verb|0x20
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return s.pad(sign, "nan", false)
	case math.IsInf(x, 0):
		return s.pad(sign, "inf", false)
	case verb == 'a':
		return s.pad(sign+"0x", shortExponent.Replace(strconv.FormatFloat(x, 'x', s.precision, 64)[2:]), true)
	}
	if s.precision < 0 {
		s.precision = 6
	}
	layout := "%.*"
	if s.has("#") {
		layout = "%#.*"
	}
	return s.pad(sign, fmt.Sprintf(layout+string(verb), s.precision, x), true)
}

// pad fills the field. Zeros, where they are allowed, go between the prefix and the digits.
func (s spec) pad(prefix, body string, takesZeros bool) string {
	if 'A' <= s.verb && s.verb <= 'Z' {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	switch room := max(s.width-len(prefix)-len(body), 0); {
	case s.has("-"):
		return prefix + body + strings.Repeat(" ", room)
	case s.has("0") && takesZeros:
		return prefix + strings.Repeat("0", room) + body
	default:
		return strings.Repeat(" ", room) + prefix + body
	}
}

// wordSource reads arguments as HIP passes them: each fills whole words of eight bytes.
func wordSource(data []byte) source {
	return func(isString bool) []byte {
		size := 8
		if isString {
			text, _, _ := bytes.Cut(data, []byte{0})
			size = len(text)/8*8 + 8
		}
		if len(data) < size {
			return nil
		}
		arg := data[:size]
		data = data[size:]
		return arg
	}
}

// formatWords takes the format itself from the first words.
func formatWords(data []byte) []byte {
	next := wordSource(data)
	text, _, _ := bytes.Cut(next(true), []byte{0})
	return format(string(text), next)
}
