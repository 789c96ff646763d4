// Package launchio is the text side of tdgen launch: sizes, arguments and files in, and
// buffers, findings and statistics out.
package launchio

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
	"github.com/tdgen/tdgen/internal/base/element"
)

// The limits of what a command line makes from nothing.
const (
	maxListBytes   = 256 << 20
	maxOutputBytes = min(4<<30, math.MaxInt)
	maxNesting     = 32
)

// An Argument is one ARG of the command line, or a part of one.
type Argument struct {
	Number        string // from 1, such as "2", or "2.1" for a part
	Input, Output string // the files that it is read from and written to, if any

	text   string
	buffer *array.Array // nil unless it is one
	isList bool         // it is printed afterwards
	isRaw  bool         // its file does not say what it holds

	parts []*Argument
	join  func(parts ...launch.Arg) launch.Arg // nil without parts
	value launch.Arg
}

// Args returns what to pass to the kernel.
func Args(arguments []*Argument) (args []launch.Arg) {
	for _, a := range arguments {
		switch {
		case a.join != nil:
			args = append(args, a.join(Args(a.parts)...))
		case a.buffer == nil:
			args = append(args, a.value)
		case a.isList && a.buffer.Type == launch.U8: // the way to write raw bytes
			args = append(args, launch.Buffer(a.buffer.Data).Named("a list of u8"))
		case a.isList:
			args = append(args, a.buffer.Arg().Named("a list of "+string(a.buffer.Type)))
		default:
			args = append(args, a.buffer.Arg().Named(a.text))
		}
	}
	return args
}

// Buffers returns the buffers of numbers among some arguments and their parts, in order.
func Buffers(arguments []*Argument) (buffers []*Argument) {
	for _, a := range arguments {
		if buffers = append(buffers, Buffers(a.parts)...); a.buffer != nil {
			buffers = append(buffers, a)
		}
	}
	return buffers
}

// ParseArguments reads the ARGs of a command line.
func ParseArguments(texts []string) ([]*Argument, error) {
	p := parser{listRoom: maxListBytes, outputRoom: maxOutputBytes}
	return p.parseAll(texts, "")
}

type parser struct{ listRoom, outputRoom int }

func (p *parser) parseAll(texts []string, prefix string) (all []*Argument, err error) {
	for i, text := range texts {
		a := &Argument{Number: fmt.Sprint(prefix, i+1), text: text}
		parts, err := p.parse(a)
		if err != nil {
			return nil, fmt.Errorf("argument %s, %.60q: %w", a.Number, text, err)
		}
		if a.parts, err = p.parseAll(parts, a.Number+"."); err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	return all, nil
}

var list = regexp.MustCompile(`(?s)^\s*(\w+)\[(.*)\]\s*$`)

// parse returns the text of the argument's parts.
func (p *parser) parse(a *Argument) (parts []string, err error) {
	switch text := strings.TrimSpace(a.text); {
	case text == "{}": // an empty struct, such as a functor, has one byte in C++
		a.value = launch.Value[byte](0).As(launch.Raw)
		return nil, nil
	case strings.HasPrefix(text, "{"):
		a.join = launch.Struct
		return splitParts(text)
	case strings.HasPrefix(text, "["):
		a.join = launch.BufferOf
		return splitParts(text)
	case list.MatchString(text):
		a.isList = true
		a.buffer, err = p.parseArray(text)
		return nil, err
	}
	kind, rest, _ := strings.Cut(a.text, ":")
	if rest == "" {
		return nil, errors.New("expected one like i32:-7, bytes:00ff, u32[3,1,4], f32[0*64], in:FILE, out:FILE:BYTES, inout:FILE, local:BYTES, '{ARG,...}' or '[ARG,...]'")
	}
	switch kind {
	case "in":
		a.buffer, a.Input = new(array.Array), rest
	case "inout":
		a.buffer, a.Input, a.Output = new(array.Array), rest, rest
	case "out":
		err = p.parseOutput(a, rest)
	case "local":
		var size int
		size, err = parseCount(rest)
		a.value = launch.Local(size)
	case "bytes":
		var value []byte
		if value, err = hex.DecodeString(strings.TrimPrefix(rest, "0x")); err != nil {
			err = errors.New("expected two hexadecimal digits for each byte")
		}
		a.value = launch.Value(value...)
	default:
		a.value, err = p.parseValue(kind, rest)
	}
	return nil, err
}

// splitParts returns what commas separate between two brackets. A bare number
// continues the vector before it, as in {u32:640,480,f32:1}.
func splitParts(text string) (parts []string, err error) {
	var closers []byte
	start, last := 1, 1 // of this piece, and of the part that it may continue
	for i := range len(text) {
		c := text[i]
		if len(closers) == 1 && (c == ',' || c == closers[0]) {
			if len(parts) == 0 || strings.ContainsAny(text[start:i], ":[{") {
				parts, last = append(parts, ""), start
			}
			parts[len(parts)-1], start = strings.TrimSpace(text[last:i]), i+1
		}
		switch n := len(closers); {
		case n > maxNesting:
			return nil, fmt.Errorf("brackets may nest %d deep", maxNesting)
		case n == 0 && i > 0:
			return nil, fmt.Errorf("%.20q follows the last bracket", text[i:])
		case c == '{':
			closers = append(closers, '}')
		case c == '[':
			closers = append(closers, ']')
		case c == closers[n-1]:
			closers = closers[:n-1]
		}
	}
	if len(closers) > 0 {
		return nil, fmt.Errorf("a %q is missing", closers[len(closers)-1])
	}
	return parts, nil
}

func (p *parser) parseValue(typeName, text string) (launch.Arg, error) {
	t, err := typeNamed(typeName)
	if err != nil {
		return launch.Arg{}, err
	}
	data, err := p.parseList(t, text)
	return launch.Value(data...).As(launch.Type(t)), err
}

// parseArray reads text that matches list.
func (p *parser) parseArray(text string) (*array.Array, error) {
	m := list.FindStringSubmatch(text)
	t, err := typeNamed(m[1])
	if err != nil {
		return nil, err
	}
	data, err := p.parseList(t, m[2])
	return &array.Array{Type: launch.Type(t), Data: data}, err
}

var outputSize = regexp.MustCompile(`(?s)^(.+?):(?:((?:[iuf]|bf)\d+):)?([^:]+)$`)

func (p *parser) parseOutput(a *Argument, rest string) error {
	m := outputSize.FindStringSubmatch(rest)
	if m == nil {
		return errors.New("expected out:FILE:BYTES, or out:FILE:TYPE:SHAPE as in out:y.npy:f32:4x16")
	}
	a.Output, a.buffer = m[1], &array.Array{Type: launch.Type(m[2])}
	size, extents := 1, m[3:]
	if m[2] != "" {
		t, err := typeNamed(m[2])
		if err != nil {
			return err
		}
		size, extents = t.Size(), strings.Split(m[3], "x")
	}
	for _, extent := range extents {
		n, err := parseCount(extent)
		if err != nil {
			return fmt.Errorf("%w; expected out:FILE:BYTES, or out:FILE:TYPE:SHAPE as in out:y.npy:f32:4x16", err)
		}
		if n > p.outputRoom/max(size, 1) {
			return fmt.Errorf("the limit for all outputs is %d bytes", maxOutputBytes)
		}
		if size *= n; m[2] != "" {
			a.buffer.Shape = append(a.buffer.Shape, n)
		}
	}
	p.outputRoom -= size
	a.buffer.Data = make([]byte, size)
	return nil
}

// PrintLists prints each list on a line, in the form in which it was given.
func PrintLists(out io.Writer, arguments []*Argument) error {
	w := bufio.NewWriter(out)
	for _, a := range Buffers(arguments) {
		if !a.isList {
			continue
		}
		t, separator := element.Type(a.buffer.Type), ""
		fmt.Fprintf(w, "%s[", t)
		for number := range slices.Chunk(a.buffer.Data, t.Size()) {
			_, _ = w.Write(t.Append(append(w.AvailableBuffer(), separator...), element.Bits(number))) // the error stays for Flush
			separator = ","
		}
		fmt.Fprintln(w, "]")
	}
	return w.Flush()
}
