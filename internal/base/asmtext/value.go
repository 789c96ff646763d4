package asmtext

import (
	"cmp"
	"errors"
	"fmt"
)

// A Symbol is a label, a name for an expression, or a name that nothing defines.
type Symbol interface {
	// Value returns the symbol's address, or the value of what it names.
	Value() (Value, error)
	// Distance returns how far the symbol is after another, if that is known.
	Distance(from Symbol) (int64, bool)
	// NotANumber explains why the symbol's address cannot be used. If it is
	// a distance that is wanted, from is its other end, and otherwise nil.
	NotANumber(from Symbol) error
}

// Undefined is the error of a name that nothing defines.
type Undefined string

func (name Undefined) Error() string { return fmt.Sprintf("%.200s is not defined", string(name)) }

// A Value is a number, plus the address of one symbol and minus that of another.
type Value struct {
	N           int64
	Plus, Minus Symbol // either may be nil
	Specifier   string // such as "@rel32@lo"
	Measured    bool   // N depends on the distance between labels
}

// IsNumber reports whether the value is just N.
func (v Value) IsNumber() bool { return v.Plus == nil && v.Minus == nil }

func (v Value) number() (int64, error) {
	switch {
	case v.Plus != nil:
		return 0, v.Plus.NotANumber(v.Minus)
	case v.Minus != nil:
		return 0, v.Minus.NotANumber(nil)
	}
	return v.N, nil
}

func combine(op string, x, y Value) (Value, error) {
	result := Value{Specifier: cmp.Or(x.Specifier, y.Specifier), Measured: x.Measured || y.Measured}
	if op == "-" {
		op, y.N, y.Plus, y.Minus = "+", -y.N, y.Minus, y.Plus
	}
	if op != "+" {
		if _, err := x.number(); err != nil {
			return Value{}, err
		}
		n, err := y.number()
		if err == nil {
			result.N, err = arithmetic(op, x.N, n)
		}
		return result, err
	}
	result.N = x.N + y.N
	for _, plus := range [...]*Symbol{&x.Plus, &y.Plus} {
		for _, minus := range [...]*Symbol{&x.Minus, &y.Minus} {
			if *plus == nil || *minus == nil || result.Specifier != "" {
				continue
			}
			if distance, known := (*plus).Distance(*minus); known {
				result.N, result.Measured, *plus, *minus = result.N+distance, true, nil, nil
			}
		}
	}
	if x.Plus != nil && y.Plus != nil || x.Minus != nil && y.Minus != nil {
		_, err := y.number()
		return Value{}, err
	}
	result.Plus, result.Minus = cmp.Or(x.Plus, y.Plus), cmp.Or(x.Minus, y.Minus)
	return result, nil
}

func arithmetic(op string, x, y int64) (int64, error) {
	if y == 0 && (op == "/" || op == "%") {
		return 0, errors.New("division by zero")
	}
	var holds bool
	switch op {
	case "+":
		return x + y, nil
	case "-":
		return x - y, nil
	case "*":
		return x * y, nil
	case "/":
		return x / y, nil
	case "%":
		return x % y, nil
	case "<<":
		return x << uint64(y), nil
	case ">>":
		return int64(uint64(x) >> uint64(y)), nil
	case "&":
		return x & y, nil
	case "|":
		return x | y, nil
	case "!":
		return x | ^y, nil
	case "^":
		return x ^ y, nil
	case "&&":
		return Bit(x != 0 && y != 0), nil
	case "||":
		return Bit(x != 0 || y != 0), nil
	case "==":
		holds = x == y
	case "!=", "<>":
		holds = x != y
	case "<":
		holds = x < y
	case "<=":
		holds = x <= y
	case ">":
		holds = x > y
	case ">=":
		holds = x >= y
	}
	return -Bit(holds), nil // a true comparison is all ones
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// RoundUp returns the first multiple of to that is not below n.
func RoundUp[T ~int | ~int64 | ~uint64](n, to T) T { return (n + to - 1) / to * to }
