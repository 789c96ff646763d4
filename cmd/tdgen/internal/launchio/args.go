// Package launchio is the text side of tdgen launch: sizes and arguments in, and
// buffers, traces and statistics out.
package launchio

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// The limits of the buffers that a command line makes from nothing.
const (
	maxListBytes   = 256 << 20
	maxOutputBytes = min(4<<30, math.MaxInt)
)

// ParseSize reads "X[,Y[,Z]]".
func ParseSize(text string) (launch.Size, error) {
	var extents [3]int
	for i, part := range strings.Split(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || n < 1 || i >= len(extents) {
			return launch.Size{}, errors.New("expected one to three positive numbers, as in 16,16")
		}
		extents[i] = n
	}
	return launch.Size{X: extents[0], Y: extents[1], Z: extents[2]}, nil
}

// An Argument is one ARG of the command line.
type Argument struct {
	Input, Output string // the files that it is read from and written to, if any
	Data          []byte // a buffer's contents; the caller reads those of Input

	text    string
	arg     launch.Arg  // unless it is a buffer
	element irtype.Type // of a buffer that is printed
	buffer  bool
}

// Arg returns what to pass to the kernel.
func (a *Argument) Arg() launch.Arg {
	if !a.buffer {
		return a.arg
	}
	if a.element.Element != "" {
		return launch.Buffer(a.Data).Named("a list of " + a.element.Element)
	}
	return launch.Buffer(a.Data).Named(a.text)
}

var (
	typeName = regexp.MustCompile(`^(?:[iu](8|16|32|64)|f(16|32|64)|bf(16))$`)
	list     = regexp.MustCompile(`(?s)^(\w+)\[(.*)\]$`)
)

// ParseArguments reads the ARGs of a command line.
func ParseArguments(texts []string) ([]*Argument, error) {
	p := parser{listRoom: maxListBytes, outputRoom: maxOutputBytes}
	var all []*Argument
	for i, text := range texts {
		a := &Argument{text: text}
		if err := p.parse(a); err != nil {
			return nil, fmt.Errorf("argument %d, %.60q: %w", i+1, text, err)
		}
		all = append(all, a)
	}
	return all, nil
}

type parser struct{ listRoom, outputRoom int }

func (p *parser) parse(a *Argument) (err error) {
	if m := list.FindStringSubmatch(a.text); m != nil {
		if a.element, err = typeNamed(m[1]); err == nil {
			a.buffer = true
			a.Data, err = p.parseList(a.element, m[2])
		}
		return err
	}
	kind, rest, _ := strings.Cut(a.text, ":")
	if rest == "" {
		return errors.New("expected one like i32:-7, bytes:00ff, u32[3,1,4], f32[0*64], in:FILE, out:FILE:BYTES, inout:FILE or local:BYTES")
	}
	var value []byte
	switch kind {
	case "in":
		a.buffer, a.Input = true, rest
	case "inout":
		a.buffer, a.Input, a.Output = true, rest, rest
	case "out":
		return p.parseOutput(a, rest)
	case "local":
		var size int
		size, err = parseCount(rest)
		a.arg = launch.Local(size)
	case "bytes":
		if value, err = hex.DecodeString(strings.TrimPrefix(rest, "0x")); err != nil {
			return errors.New("expected two hexadecimal digits for each byte")
		}
		a.arg = launch.Value(value...)
	default:
		var t irtype.Type
		if t, err = typeNamed(kind); err == nil {
			value, err = p.parseList(t, rest)
		}
		if a.arg = launch.Value(value...); err == nil && !strings.Contains(rest, "0x") {
			a.arg = typedValue(t, value)
		}
	}
	return err
}

// typedValue keeps a number's type, so that a float where an integer belongs is noticed.
func typedValue(t irtype.Type, value []byte) launch.Arg {
	switch le, isOne := binary.LittleEndian, 8*len(value) == t.ElementBits; {
	case isOne && t.Element == "f32":
		return launch.Value(math.Float32frombits(le.Uint32(value)))
	case isOne && t.Element == "f64":
		return launch.Value(math.Float64frombits(le.Uint64(value)))
	case isOne && t.ElementBits == 32:
		return launch.Value(le.Uint32(value))
	case isOne && t.ElementBits == 64:
		return launch.Value(le.Uint64(value))
	}
	return launch.Value(value...)
}

func (p *parser) parseOutput(a *Argument, rest string) error {
	colon := strings.LastIndexByte(rest, ':')
	if colon < 1 {
		return errors.New("expected out:FILE:BYTES")
	}
	size, err := parseCount(rest[colon+1:])
	if err != nil {
		return err
	}
	if p.outputRoom -= size; p.outputRoom < 0 {
		return fmt.Errorf("the limit for all outputs is %d bytes", maxOutputBytes)
	}
	a.buffer, a.Output, a.Data = true, rest[:colon], make([]byte, size)
	return nil
}

func parseCount(text string) (int, error) {
	n, err := irtype.Type{Element: "i64", ElementBits: 64}.ParseConstant(strings.TrimSpace(text))
	if err != nil || n > math.MaxInt {
		return 0, fmt.Errorf("%.40q is not a possible count", text)
	}
	return int(n), nil
}

func typeNamed(name string) (irtype.Type, error) {
	m := typeName.FindStringSubmatch(name)
	if m == nil {
		return irtype.Type{}, fmt.Errorf("%.20q is not one of i8 to i64, u8 to u64, f16, bf16, f32, f64, bytes, in, out, inout and local", name)
	}
	bits, err := strconv.Atoi(m[1] + m[2] + m[3])
	return irtype.Type{Element: name, ElementBits: bits}, err
}

// parseList reads values that commas separate. "0*64" stands for 64 zeros.
func (p *parser) parseList(t irtype.Type, text string) (data []byte, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	size := t.ElementBits / 8
	for item := range strings.SplitSeq(text, ",") {
		word, times, repeats := strings.Cut(item, "*")
		count := 1
		if repeats {
			if count, err = parseCount(times); err != nil {
				return nil, err
			}
		}
		bits, err := parseNumber(t, strings.TrimSpace(word))
		if err != nil {
			return nil, err
		}
		if count > p.listRoom/size {
			return nil, fmt.Errorf("the limit for all lists is %d bytes; use a file", maxListBytes)
		}
		p.listRoom -= count * size
		data = append(data, slices.Repeat(binary.LittleEndian.AppendUint64(nil, bits)[:size], count)...)
	}
	return data, nil
}

// parseNumber holds a decimal integer to its type's sign. Hexadecimal gives bits, even a float's.
func parseNumber(t irtype.Type, word string) (uint64, error) {
	isHex, isNegative := strings.HasPrefix(word, "0x") && !strings.ContainsAny(word, ".pP"), strings.HasPrefix(word, "-")
	if isHex && t.Float() {
		t.Element = "u" + strconv.Itoa(t.ElementBits)
	}
	bits, err := t.ParseConstant(word)
	hasTopBit := bits>>(t.ElementBits-1) != 0
	if err == nil && !isHex && (t.Element[0] == 'u' && isNegative && bits != 0 || t.Element[0] == 'i' && hasTopBit && !isNegative) {
		err = fmt.Errorf("%s does not fit in %s", word, t.Element)
	}
	return bits, err
}

// PrintBuffers prints each list on a line, in the form in which it was given.
func PrintBuffers(out io.Writer, arguments []*Argument) error {
	w := bufio.NewWriter(out)
	for _, a := range arguments {
		if a.element.Element == "" {
			continue
		}
		separator := ""
		fmt.Fprint(w, a.element.Element, "[")
		for element := range slices.Chunk(a.Data, a.element.ElementBits/8) {
			var word [8]byte
			copy(word[:], element)
			_, _ = w.Write(appendNumber(append(w.AvailableBuffer(), separator...), a.element, binary.LittleEndian.Uint64(word[:]))) // the error stays for Flush
			separator = ","
		}
		fmt.Fprintln(w, "]")
	}
	return w.Flush()
}

func appendNumber(b []byte, t irtype.Type, bits uint64) []byte {
	switch unused := 64 - t.ElementBits; {
	case t.Element[0] == 'u':
		return strconv.AppendUint(b, bits, 10)
	case t.Element[0] == 'i':
		return strconv.AppendInt(b, int64(bits)<<unused>>unused, 10)
	case t.Element == "f64":
		return appendFloat(b, math.Float64frombits(bits), 64)
	case t.Element == "f16":
		bits = uint64(math.Float32bits(float16.Frombits(uint16(bits)).Float32()))
	case t.Element == "bf16":
		bits <<= 16
	}
	return appendFloat(b, float64(math.Float32frombits(uint32(bits))), 32)
}

// appendFloat prints the fewest digits that give the number back, with an exponent only for extremes.
func appendFloat(b []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, "nan"...)
	case math.IsInf(x, 1):
		return append(b, "inf"...)
	case math.IsInf(x, -1):
		return append(b, "-inf"...)
	case size >= 1 && size < 1e15:
		return strconv.AppendFloat(b, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(b, x, 'g', -1, bits)
}
