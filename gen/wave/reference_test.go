package wave_test

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// This file says what each operation does, from its name and AMD's manuals. It
// reads neither defs/ nor the code under test.

// A machine is what a float result depends on besides its sources.
type machine struct {
	generation int
	mode       uint32
}

// A meaning is an operation on the values of one lane.
type meaning struct {
	result  string // "b1" for a bit of a lane mask
	sources []string
	packed  bool
	compute func(m machine, clamp bool, s []uint64) (result uint64, flag bool)
}

func width(typ string) int {
	n, _ := strconv.Atoi(strings.TrimLeft(typ, "bfiu"))
	return n
}

func isFloat(typ string) bool { return strings.Contains(typ, "f") }

func truncate(v uint64, typ string) uint64 { return v & (math.MaxUint64 >> (64 - width(typ))) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

var opSyntax = regexp.MustCompile(`^([sv])_(pk_)?(cmp_)?(\w+?)(?:_num)?_(b?[fiub]\d+)(?:_([fiu]\d+))?$`)

// The reference has enough operations to test the modifiers. The tests in defs/semantics cover
// these, whose names it would take for something else.
var (
	beyondReference = regexp.MustCompile(`^(v_cmp_class_|s_(bfe|min|max)_|s_.*_f\d+$|v_(sqrt|exp|log)_f|v_(add|sub|mul|fma)_f64|v_pk_.*_([iub]\d+|f32|f64)$)`)

	referenceConversions = map[string]bool{"v_cvt_f16_f32": true, "v_cvt_f32_f16": true, "v_cvt_u32_u16": true, "v_cvt_i32_i16": true}
)

func meaningOf(op string) (meaning, bool) {
	m := opSyntax.FindStringSubmatch(op)
	if m == nil {
		return meaning{}, false
	}
	name, t := m[4], m[5]
	switch {
	case beyondReference.MatchString(op) || m[6] != "" && !referenceConversions[op]:
		return meaning{}, false
	case m[3] != "":
		return meaning{"b1", []string{t, t}, false, func(m machine, _ bool, s []uint64) (uint64, bool) {
			return bit(m.compare(name, t, s[0], s[1])), false
		}}, true
	case name == "cvt":
		return meaning{t, []string{m[6]}, false, func(on machine, _ bool, s []uint64) (uint64, bool) {
			return on.convert(t, m[6], s[0]), false
		}}, true
	case isFloat(t):
		return floatMeaning(name, t, m[2] != "")
	}
	return integerMeaning(name, t, m[1] == "s")
}

// number returns an integer of a type as a mathematical one.
func number(v uint64, typ string) *big.Int {
	n := new(big.Int).SetUint64(v)
	if typ[0] == 'i' && v>>(width(typ)-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width(typ))))
	}
	return n
}

func wrapped(n *big.Int, typ string) uint64 {
	return truncate(new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64(), typ)
}

// arithmetic returns n, wrapped or saturated, and whether it is out of range.
func arithmetic(n *big.Int, typ string, clamp bool) (uint64, bool) {
	v := wrapped(n, typ)
	overflows := number(v, typ).Cmp(n) != 0
	if clamp && overflows {
		largest := truncate(math.MaxUint64, typ) >> bit(typ[0] == 'i')
		v = truncate(largest+bit(n.Sign() < 0), typ)
	}
	return v, overflows
}

func integerMeaning(name, t string, scalar bool) (meaning, bool) {
	n := uint64(width(t))
	amount := "u" + strconv.Itoa(min(width(t), 32))
	plain := func(f func(a, b, c uint64) uint64, sources ...string) (meaning, bool) {
		return meaning{t, sources, false, func(_ machine, _ bool, s []uint64) (uint64, bool) {
			s = append(s[:len(s):len(s)], 0, 0)
			v := truncate(f(s[0], s[1], s[2]), t)
			return v, v != 0
		}}, true
	}
	sum := func(sign int64, sources ...string) (meaning, bool) {
		return meaning{t, sources, false, func(_ machine, clamp bool, s []uint64) (uint64, bool) {
			total := number(s[0], t)
			for _, v := range s[1:] {
				total.Add(total, new(big.Int).Mul(big.NewInt(sign), number(v, t)))
			}
			return arithmetic(total, t, clamp && !scalar)
		}}, true
	}
	shiftRight := func(v, by uint64) uint64 { return wrapped(new(big.Int).Rsh(number(v, t), uint(by%n)), t) }
	less := func(a, b uint64) bool { return number(a, t).Cmp(number(b, t)) < 0 }
	switch name {
	case "mov", "readfirstlane":
		return plain(func(a, _, _ uint64) uint64 { return a }, t)
	case "not":
		return plain(func(a, _, _ uint64) uint64 { return ^a }, t)
	case "bfrev", "brev":
		return plain(func(a, _, _ uint64) (v uint64) {
			for i := range n {
				v |= a >> i & 1 << (n - 1 - i)
			}
			return v
		}, t)
	case "and":
		return plain(func(a, b, _ uint64) uint64 { return a & b }, t, t)
	case "andn2":
		return plain(func(a, b, _ uint64) uint64 { return a &^ b }, t, t)
	case "or":
		return plain(func(a, b, _ uint64) uint64 { return a | b }, t, t)
	case "xor":
		return plain(func(a, b, _ uint64) uint64 { return a ^ b }, t, t)
	case "mul", "mul_lo":
		return plain(func(a, b, _ uint64) uint64 { return a * b }, t, t)
	case "min":
		return plain(func(a, b, _ uint64) uint64 { return []uint64{b, a}[bit(less(a, b))] }, t, t)
	case "max":
		return plain(func(a, b, _ uint64) uint64 { return []uint64{a, b}[bit(less(a, b))] }, t, t)
	case "cndmask":
		return plain(func(a, b, c uint64) uint64 { return []uint64{a, b}[c] }, t, t, "b1")
	case "cselect":
		return plain(func(a, b, c uint64) uint64 { return []uint64{b, a}[c] }, t, t, "b1")
	case "lshl":
		return plain(func(a, b, _ uint64) uint64 { return a << (b % n) }, t, amount)
	case "lshlrev":
		return plain(func(a, b, _ uint64) uint64 { return b << (a % n) }, amount, t)
	case "lshr", "ashr":
		return plain(func(a, b, _ uint64) uint64 { return shiftRight(a, b) }, t, amount)
	case "lshrrev", "ashrrev":
		return plain(func(a, b, _ uint64) uint64 { return shiftRight(b, a) }, amount, t)
	case "bfe":
		return plain(func(a, b, c uint64) uint64 {
			field := shiftRight(a, b) % (1 << (c % 32))
			if t[0] == 'i' && 2*field >= 1<<(c%32) {
				field -= 1 << (c % 32)
			}
			return field
		}, t, t, t)
	case "bfi":
		return plain(func(a, b, c uint64) uint64 { return c ^ a&(b^c) }, t, t, t)
	case "and_or":
		return plain(func(a, b, c uint64) uint64 { return a&b | c }, t, t, t)
	case "lshl_or":
		return plain(func(a, b, c uint64) uint64 { return a<<(b%32) | c }, t, t, t)
	case "add3":
		return plain(func(a, b, c uint64) uint64 { return a + b + c }, t, t, t)
	case "alignbit":
		return plain(func(a, b, c uint64) uint64 { return (a<<32 + b) >> (c % 32) }, t, t, t)
	case "perm":
		return plain(permute, t, t, t)
	case "add", "add_co":
		return sum(1, t, t)
	case "sub", "sub_co":
		return sum(-1, t, t)
	case "addc":
		return sum(1, t, t, "b1")
	}
	return meaning{}, false
}

func permute(a, b, selectors uint64) (v uint64) {
	var choices [256]byte
	for i := range choices {
		switch {
		case i < 8:
			choices[i] = byte((a<<32 + b) >> (8 * i))
		case i < 12:
			choices[i] = choices[2*(i-8)+1] / 128 * 255
		case i > 12:
			choices[i] = 255
		}
	}
	for i := 0; i < 32; i += 8 {
		v += uint64(choices[byte(selectors>>i)]) << i
	}
	return v
}
