package irtype

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// ParseConstant returns the bits of each element of a constant.
func (t Type) ParseConstant(word string) (uint64, error) {
	switch {
	case word == "zeroinitializer" || word == "false" && !t.Float():
		return 0, nil
	case word == "true" && !t.Float():
		return 1, nil
	case t.Float():
		return t.parseFloat(word)
	}
	base := 10 // Go would read 010 as octal
	if strings.ContainsAny(word, "xXbB") {
		base = 0
	}
	n, ok := new(big.Int).SetString(word, base)
	if !ok {
		return 0, fmt.Errorf("%q is not a constant of type %s", word, t.Element)
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(t.ElementBits))
	if n.Cmp(limit) >= 0 || n.Sign() < 0 && new(big.Int).Not(n).BitLen() >= t.ElementBits {
		return 0, fmt.Errorf("%s does not fit in %s", word, t.Element)
	}
	return n.Mod(n, limit).Uint64(), nil
}

var fractionBits = map[string]int{"f16": 10, "bf16": 7, "f32": 23, "f64": 52}

var cSuffix = regexp.MustCompile(`([\d.])f$`) // as in 1.0f

// parseFloat rounds a number to the nearest value of the type.
func (t Type) parseFloat(word string) (uint64, error) {
	x, err := strconv.ParseFloat(cSuffix.ReplaceAllString(word, "$1"), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a constant of type %s, such as 1.0, -inf or nan", word, t.Element)
	}
	fraction := fractionBits[t.Element]
	sign := math.Float64bits(x) >> 63 << (t.ElementBits - 1)
	infinity := uint64(1)<<(t.ElementBits-1) - 1<<fraction
	switch {
	case x == 0:
		return sign, nil
	case math.IsInf(x, 0):
		return sign | infinity, nil
	case math.IsNaN(x):
		return infinity | 1<<(fraction-1), nil
	}
	smallest := 2 - 1<<(t.ElementBits-fraction-2)
	exponent := max(math.Ilogb(x), smallest)
	// The significand's leading one adds to the exponent's field.
	bits := uint64(exponent-smallest)<<fraction + uint64(math.RoundToEven(math.Ldexp(math.Abs(x), fraction-exponent)))
	if bits >= infinity {
		return 0, fmt.Errorf("%s does not fit in %s", word, t.Element)
	}
	return sign | bits, nil
}
