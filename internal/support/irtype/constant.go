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
	case word == "zeroinitializer" || word == "null" && t.Element[0] == 'p' || word == "false" && !t.Float():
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
	if m := irHexFloat.FindStringSubmatch(word); m != nil {
		return t.parseHexFloat(word, m[1], m[2])
	}
	x, err := strconv.ParseFloat(cSuffix.ReplaceAllString(word, "$1"), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a constant of type %s, such as 1.0, -inf or nan", word, t.Element)
	}
	bits, ok := t.round(x)
	if !ok {
		return 0, fmt.Errorf("%s does not fit in %s", word, t.Element)
	}
	return bits, nil
}

// irHexFloat is how IR writes a float that has no short decimal form: as the
// bits of a half (H), of a bfloat (R), or else of the double that equals it.
var irHexFloat = regexp.MustCompile(`^0x([HR]?)([[:xdigit:]]{1,16})$`)

func (t Type) parseHexFloat(word, letter, digits string) (uint64, error) {
	given, _ := strconv.ParseUint(digits, 16, 64) // the pattern has checked them
	if letter != "" {
		if map[string]string{"H": "f16", "R": "bf16"}[letter] != t.Element || given>>16 != 0 {
			return 0, fmt.Errorf("%s is not a constant of type %s", word, t.Element)
		}
		return given, nil
	}
	x, fraction := math.Float64frombits(given), fractionBits[t.Element]
	bits, fits := t.round(x)
	dropped := 52 - fraction // the low bits of the double that the type has no room for
	if math.IsNaN(x) {
		sign, payload := given>>63<<(t.ElementBits-1), given&(1<<52-1)>>dropped
		bits = sign | t.infinity() | payload
	}
	exact := given&(1<<dropped-1) == 0
	if isDenormal := bits&t.infinity() == 0; isDenormal {
		exact = math.Abs(x) == math.Ldexp(float64(bits&(1<<fraction-1)), t.minExponent()-fraction)
	}
	if !fits || !exact {
		return 0, fmt.Errorf("%s, as the bits of a double, is not a value of type %s", word, t.Element)
	}
	return bits, nil
}

// Signalling reports whether the low element of some bits is a signalling NaN.
func (t Type) Signalling(bits uint64) bool {
	if !t.Float() {
		return false
	}
	magnitude, quiet := bits&(1<<(t.ElementBits-1)-1), uint64(1)<<(fractionBits[t.Element]-1)
	return magnitude > t.infinity() && magnitude&quiet == 0
}

func (t Type) infinity() uint64 { return 1<<(t.ElementBits-1) - 1<<fractionBits[t.Element] }

// minExponent is the exponent of the smallest normal value.
func (t Type) minExponent() int { return 2 - 1<<(t.ElementBits-fractionBits[t.Element]-2) }

// round returns the nearest value of the type, unless that overflows.
func (t Type) round(x float64) (bits uint64, fits bool) {
	fraction := fractionBits[t.Element]
	sign := math.Float64bits(x) >> 63 << (t.ElementBits - 1)
	infinity, smallest := t.infinity(), t.minExponent()
	switch {
	case x == 0:
		return sign, true
	case math.IsInf(x, 0):
		return sign | infinity, true
	case math.IsNaN(x):
		return infinity | 1<<(fraction-1), true
	}
	exponent := max(math.Ilogb(x), smallest)
	// The significand's leading one adds to the exponent's field.
	bits = uint64(exponent-smallest)<<fraction + uint64(math.RoundToEven(math.Ldexp(math.Abs(x), fraction-exponent)))
	return sign | bits, bits < infinity
}
