package asmfile

import (
	"errors"
	"fmt"
	"strconv"
)

// A value is a number, or the address of a symbol plus a number.
type value struct {
	n         int64
	symbol    *Symbol
	specifier string // such as "@rel32@lo"
}

// An expression is evaluated late, since it may name what a later line defines.
type expression func() (value, error)

// maxDepth bounds both the nesting of an expression and a chain of definitions.
const maxDepth = 500

// precedence follows the GNU assembler, where bitwise operators bind tighter than sums.
var precedence = map[string]int{
	"||": 1, "&&": 2, "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "+": 4, "-": 4,
	"|": 5, "^": 5, "&": 5, "*": 6, "/": 6, "%": 6, "<<": 6, ">>": 6,
}

func constant(n int64) expression { return func() (value, error) { return value{n: n}, nil } }

func (e expression) number() (int64, error) {
	v, err := e()
	if err == nil && v.symbol != nil {
		err = v.symbol.notANumber()
	}
	return v.n, err
}

// expression parses one.
func (a *assembler) expression(s *scanner) expression { return a.binary(s, 1) }

// number parses an expression whose value is needed at once.
func (a *assembler) number(s *scanner, low, high int64) int64 {
	at := s.peek().at
	switch n, err := a.expression(s).number(); {
	case err != nil:
		s.fail(at, "%v", err)
	case n < low || n > high:
		s.fail(at, "%d is not from %d to %d", n, low, high)
	case s.fault == nil:
		return n
	}
	return low
}

func (a *assembler) binary(s *scanner, lowest int) expression {
	type step struct {
		op    string
		right expression
	}
	first := a.primary(s)
	var steps []step
	for precedence[s.peek().text] >= lowest {
		op := s.next().text
		steps = append(steps, step{op, a.binary(s, precedence[op]+1)})
	}
	if steps == nil {
		return first
	}
	return func() (value, error) {
		left, err := first()
		for i := 0; i < len(steps) && err == nil; i++ {
			var right value
			if right, err = steps[i].right(); err == nil {
				left, err = combine(steps[i].op, left, right)
			}
		}
		return left, err
	}
}

func (a *assembler) primary(s *scanner) expression {
	t := s.peek()
	s.depth++
	defer func() { s.depth-- }()
	switch {
	case s.depth > maxDepth:
		s.fail(t.at, "this expression nests deeper than %d", maxDepth)
	case t.kind == numberToken && t.text[0] == '\'':
		return constant(int64((s.quoted() + "\x00")[0]))
	case t.kind == numberToken:
		n, err := strconv.ParseUint(s.next().text, 0, 64)
		if err != nil {
			s.fail(t.at, "%.40q is not an integer of 64 bits", t.text)
		}
		return constant(int64(n))
	case t.kind == nameToken || t.kind == stringToken:
		if name := s.name(); s.accept("(") {
			return a.call(s, t)
		} else {
			return a.reference(s, name)
		}
	case s.accept("("):
		defer s.expect(")")
		return a.expression(s)
	case s.accept("+"):
		return a.primary(s)
	case s.accept("-"):
		return unary(a.primary(s), func(n int64) int64 { return -n })
	case s.accept("~"):
		return unary(a.primary(s), func(n int64) int64 { return ^n })
	case s.accept("!"):
		return unary(a.primary(s), func(n int64) int64 { return bit(n == 0) })
	}
	s.unexpected("a number or a symbol")
	return constant(0)
}

func unary(operand expression, f func(int64) int64) expression {
	return func() (value, error) {
		n, err := operand.number()
		return value{n: f(n)}, err
	}
}

func (a *assembler) reference(s *scanner, name string) expression {
	symbol, at, specifier := a.lookUp(name), s.peek().at, ""
	for s.accept("@") {
		specifier += "@" + s.name()
	}
	if _, known := specifiers[specifier]; !known && specifier != "" {
		s.fail(at, "unknown relocation %s", specifier)
	}
	return func() (value, error) {
		v, err := a.valueOf(symbol)
		if specifier != "" {
			v.specifier = specifier
		}
		return v, err
	}
}

func (a *assembler) call(s *scanner, name token) expression {
	var operands []expression
	for more := true; more; more = s.accept(",") {
		operands = append(operands, a.expression(s))
	}
	s.expect(")")
	f, known := functions[name.text]
	if !known || f.operands != 0 && f.operands != len(operands) {
		s.fail(name.at, "there is no function %.40s of %d operands", name.text, len(operands))
		return constant(0)
	}
	return func() (_ value, err error) {
		numbers := make([]int64, len(operands))
		for i, operand := range operands {
			if numbers[i], err = operand.number(); err != nil {
				return value{}, err
			}
		}
		return value{n: f.apply(a.target, numbers)}, nil
	}
}

func combine(op string, x, y value) (value, error) {
	switch {
	case x.symbol == nil && y.symbol == nil:
		n, err := arithmetic(op, x.n, y.n)
		return value{n: n, specifier: x.specifier}, err
	case op == "+" && x.symbol == nil:
		return value{x.n + y.n, y.symbol, y.specifier}, nil
	case op == "+" && y.symbol == nil:
		return value{x.n + y.n, x.symbol, x.specifier}, nil
	case op == "-" && y.symbol == nil:
		return value{x.n - y.n, x.symbol, x.specifier}, nil
	case x.symbol == nil || y.symbol != nil && y.symbol.Section == nil:
		return value{}, y.symbol.notANumber()
	case op != "-" || x.symbol.Section == nil || x.specifier+y.specifier != "":
		return value{}, x.symbol.notANumber()
	case x.symbol.Section != y.symbol.Section:
		return value{}, fmt.Errorf("%s and %s are in different sections, so their distance is not known", x.symbol.Name, y.symbol.Name)
	}
	return value{n: int64(x.symbol.Offset-y.symbol.Offset) + x.n - y.n}, nil
}

func arithmetic(op string, x, y int64) (int64, error) {
	if y == 0 && (op == "/" || op == "%") {
		return 0, errors.New("division by zero")
	}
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
	case "^":
		return x ^ y, nil
	case "&&":
		return bit(x != 0 && y != 0), nil
	case "||":
		return bit(x != 0 || y != 0), nil
	}
	holds := map[string]bool{"==": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}
	return -bit(holds[op]), nil // a true comparison is all ones
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
