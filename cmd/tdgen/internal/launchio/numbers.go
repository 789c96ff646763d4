package launchio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/base/element"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// ParseSize reads "X[,Y[,Z]]".
func ParseSize(text string) (launch.Size, error) {
	extents, ok := parseTriple(text, 1)
	if !ok {
		return launch.Size{}, errors.New("expected one to three positive numbers, as in 16,16")
	}
	return launch.Size{X: extents[0], Y: extents[1], Z: extents[2]}, nil
}

// ParseWorkgroup reads the coordinates "X[,Y[,Z]]".
func ParseWorkgroup(text string) ([3]int, error) {
	id, ok := parseTriple(text, 0)
	if !ok {
		return id, errors.New("expected one to three numbers that count from 0, as in 0,1")
	}
	return id, nil
}

func parseTriple(text string, least int) (numbers [3]int, ok bool) {
	for i, part := range strings.Split(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || n < least || i >= len(numbers) {
			return numbers, false
		}
		numbers[i] = n
	}
	return numbers, true
}

func parseCount(text string) (int, error) {
	n, err := irtype.I64.ParseConstant(strings.TrimSpace(text))
	if err != nil || n > math.MaxInt {
		return 0, fmt.Errorf("%.40q is not a possible count", text)
	}
	return int(n), nil
}

func typeNamed(name string) (element.Type, error) {
	if t := element.Type(name); name != "" && t.Size() != 0 {
		return t, nil
	}
	return "", fmt.Errorf("%.20q is not one of i8 to i64, u8 to u64, f16, bf16, f32, f64, bytes, in, out, inout and local", name)
}

// parseList reads values that commas separate. "0*64" stands for 64 zeros.
func (p *parser) parseList(t element.Type, text string) (data []byte, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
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
		if count > p.listRoom/t.Size() {
			return nil, fmt.Errorf("the limit for all lists is %d bytes; use a file", maxListBytes)
		}
		p.listRoom -= count * t.Size()
		data = append(data, slices.Repeat(binary.LittleEndian.AppendUint64(nil, bits)[:t.Size()], count)...)
	}
	return data, nil
}

// parseNumber holds a decimal integer to its type's sign. Hexadecimal gives bits, even a float's.
func parseNumber(t element.Type, word string) (uint64, error) {
	isHex, isNegative := strings.HasPrefix(word, "0x") && !strings.ContainsAny(word, ".pP"), strings.HasPrefix(word, "-")
	as := irtype.Type{Element: string(t), ElementBits: 8 * t.Size()}
	if isHex && t.IsFloat() {
		as.Element = "u" + strconv.Itoa(as.ElementBits)
	}
	bits, err := as.ParseConstant(word)
	if err == nil && !isHex && !t.IsFloat() && bits != 0 && isNegative != (t.IsSigned() && t.Signed(bits) < 0) {
		err = fmt.Errorf("%s does not fit in %s", word, t)
	}
	return bits, err
}
