package irtype

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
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
	if math.IsNaN(x) {
		quiet, _ := t.nan(0x7ff8 << 48)
		return quiet, nil
	}
	rounded := t.arithmetic().FromFloat64(x)
	if math.IsInf(t.format().Value(rounded), 0) && !math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s does not fit in %s", word, t.Element)
	}
	return rounded, nil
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
	x := math.Float64frombits(given)
	rounded := t.arithmetic().FromFloat64(x)
	exact := t.format().Value(rounded) == x
	if math.IsNaN(x) {
		rounded, exact = t.nan(given)
	}
	if !exact {
		return 0, fmt.Errorf("%s, as the bits of a double, is not a value of type %s", word, t.Element)
	}
	return rounded, nil
}

// Signalling reports whether the low element of some bits is a signalling NaN.
func (t Type) Signalling(value uint64) bool {
	if !t.Float() {
		return false
	}
	value &= 1<<t.ElementBits - 1
	return math.IsNaN(t.format().Value(value)) && t.arithmetic().Quiet(value) != value
}

func (t Type) format() float.Format {
	element, _ := lang.ParseType(t.Element) // the two spell floats alike
	return element.Format
}

// arithmetic rounds to nearest even and keeps denormals, as IR does.
func (t Type) arithmetic() *float.Arithmetic {
	var env float.Env
	processor := float.Processor{Generation: 12}
	env.Set(processor, processor.DefaultMode())
	return env.Of(t.format())
}

// nan returns the NaN that has the sign and the leading payload bits of a double's.
func (t Type) nan(double uint64) (nan uint64, exact bool) {
	infinity := t.arithmetic().FromFloat64(math.Inf(1))
	dropped := 52 - bits.TrailingZeros64(infinity)
	sign, payload := double>>63<<(t.ElementBits-1), double&(1<<52-1)
	return sign | infinity | payload>>dropped, payload&(1<<dropped-1) == 0
}
