package asmtext

import (
	"math"
	"slices"
)

// A Scope gives names their meaning.
type Scope interface {
	// Defines reports whether a name is by now a label or has a value.
	Defines(name string) bool
	// Constant returns the value of a name that is a number, wherever labels turn out to be.
	Constant(name string) (int64, bool)
	// Symbol returns what a name means at this line. A later line may define it.
	Symbol(name string) Symbol
	// Function returns one that depends on the processor.
	Function(name string) (Function, bool)
	// Specifies reports whether a suffix such as "@rel32@lo" names a relocation.
	Specifies(suffix string) bool
}

// A Function is one that an expression may call.
type Function struct {
	Operands int // 0 for any number
	Apply    func([]int64) int64
}

// An Expr is a constant, or else is evaluated late, since it may name what a later line defines.
type Expr struct {
	n        int64
	evaluate func() (Value, error) // nil for a constant
	relative bool
	size     int
}

// Constant returns an expression that is a number.
func Constant(n int64) Expr { return Expr{n: n} }

// Late returns an expression that a function evaluates.
func Late(evaluate func() (Value, error)) Expr { return Expr{evaluate: evaluate} }

// IsConstant reports whether the value was known when the expression was read, without measuring between labels.
func (e Expr) IsConstant() bool { return e.evaluate == nil }

// IsRelative reports whether, as an instruction's literal, an address means the
// distance to it. As in llvm-mc, that holds for "x" and "x+4" but not for "x-4".
func (e Expr) IsRelative() bool { return e.relative }

// Size is a measure of the work that each evaluation takes.
func (e Expr) Size() int { return e.size + 1 }

// Value evaluates the expression with what is known by now.
func (e Expr) Value() (Value, error) {
	if e.evaluate == nil {
		return Value{N: e.n}, nil
	}
	return e.evaluate()
}

// Number is Value for an expression that must not be an address.
func (e Expr) Number() (int64, error) {
	v, err := e.Value()
	if err != nil {
		return 0, err
	}
	return v.number()
}

// MaxDepth bounds the nesting of an expression.
const MaxDepth = 500

// precedence follows the GNU assembler, where bitwise operators bind tighter than sums.
func precedence(t *Token) int {
	switch t.Text {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=", "<>", "<", "<=", ">", ">=":
		return 3
	case "+", "-":
		return 4
	case "|", "^", "&", "!":
		return 5
	case "*", "/", "%", "<<", ">>":
		return 6
	}
	return 0
}

// Expression reads one.
func (s *Scanner) Expression() Expr {
	before := len(s.Tokens)
	e := s.binary(1)
	if !e.IsConstant() {
		e.size = before - len(s.Tokens)
	}
	return e
}

func (s *Scanner) binary(lowest int) Expr {
	// A long sum is a list and not a tree, so that evaluating it does not recurse.
	type step struct {
		op    string
		right Expr
	}
	var steps []step
	left := s.Primary()
	relative := left.relative
	for precedence(s.Peek(0)) >= lowest {
		op := s.Next()
		right := s.binary(precedence(op) + 1)
		if steps != nil || !left.IsConstant() || !right.IsConstant() {
			steps, relative = append(steps, step{op.Text, right}), op.Text != "-" && (relative || right.relative)
		} else if n, err := arithmetic(op.Text, left.n, right.n); err != nil {
			s.Fail(op, "%v", err)
		} else {
			left.n = n
		}
	}
	if steps == nil {
		return left
	}
	first, rest := left, steps
	return Expr{relative: relative, evaluate: func() (Value, error) {
		v, err := first.Value()
		for i := 0; i < len(rest) && err == nil; i++ {
			var right Value
			if right, err = rest[i].right.Value(); err == nil {
				v, err = combine(rest[i].op, v, right)
			}
		}
		return v, err
	}}
}

// Primary reads an expression that has no binary operator outside parentheses.
func (s *Scanner) Primary() (e Expr) {
	t := s.Next()
	switch s.depth++; {
	case s.depth > MaxDepth:
		s.Fail(t, "this expression nests deeper than %d", MaxDepth)
	case t.Kind == Integer:
		e = Constant(t.Int)
	case t.Kind == Float && s.Scope != nil:
		e = Constant(int64(math.Float64bits(t.Float)))
	case t.IsWord() && s.Sees("("):
		e = s.call(t)
	case t.IsWord():
		e = s.reference(t, t.Text)
	case t.Kind == Quoted:
		e = s.reference(t, t.Text[1:len(t.Text)-1])
	case t.Text == "(":
		e = s.Expression()
		s.Expect(")")
		e = specified(e, s.specifier())
	case t.Text == "[":
		e = s.Expression()
		s.Expect("]")
	case t.Text == "+":
		e = s.Primary()
	case t.Text == "-":
		e = unary(s.Primary(), func(v Value) (Value, error) { return combine("-", Value{}, v) })
	case t.Text == "~":
		e = unary(s.Primary(), func(v Value) (Value, error) { return combine("^", v, Value{N: -1}) })
	case t.Text == "!":
		e = unary(s.Primary(), func(v Value) (Value, error) {
			n, err := v.number()
			return Value{N: Bit(n == 0), Measured: v.Measured}, err
		})
	default:
		s.Fail(t, "expected a number, found %v", t)
	}
	s.depth--
	return e
}

func unary(operand Expr, apply func(Value) (Value, error)) Expr {
	if operand.IsConstant() {
		v, _ := apply(Value{N: operand.n}) // it fails only for an address
		return Constant(v.N)
	}
	return Expr{relative: operand.relative, evaluate: func() (Value, error) {
		v, err := operand.Value()
		if err != nil {
			return v, err
		}
		return apply(v)
	}}
}

func (s *Scanner) reference(t *Token, name string) Expr {
	if n, ok := versionNamed(name); ok {
		return Constant(n)
	}
	if s.Scope == nil || t.Kind != Quoted && isDigit(name[0]) && !IsLocalReference(name) {
		s.Fail(t, "expected an integer of at most 64 bits, found %v", t)
		return Expr{}
	}
	specifier := s.specifier()
	if n, ok := s.Scope.Constant(name); ok && specifier == "" {
		return Constant(n)
	}
	return specified(Expr{relative: true, evaluate: s.Scope.Symbol(name).Value}, specifier)
}

// specifier reads what names a relocation, if that comes next.
func (s *Scanner) specifier() (specifier string) {
	at := s.Peek(0)
	for parts := 0; parts < 3 && s.Scope != nil && s.Accept("@"); parts++ {
		specifier += "@" + s.Name()
	}
	if specifier != "" && !s.Scope.Specifies(specifier) {
		s.Fail(at, "unknown relocation %.40s", specifier)
	}
	return specifier
}

func specified(e Expr, specifier string) Expr {
	if specifier == "" {
		return e
	}
	return Expr{relative: e.relative, evaluate: func() (Value, error) {
		v, err := e.Value()
		v.Specifier = specifier
		return v, err
	}}
}

// IsLocalReference reports whether a name is like 1b, which is the last "1:", or 1f, which is the next.
func IsLocalReference(name string) bool {
	last := len(name) - 1
	return last > 0 && (name[last] == 'b' || name[last] == 'f') && !slices.ContainsFunc([]byte(name[:last]), func(c byte) bool { return !isDigit(c) })
}

func (s *Scanner) call(name *Token) Expr {
	f, known := s.function(name.Text)
	if !known {
		s.Fail(name, "there is no function %v", name)
		return Expr{}
	}
	s.Expect("(")
	var operands []Expr
	constant := true
	for more := true; more; more = s.Accept(",") {
		operands = append(operands, s.Expression())
		constant = constant && operands[len(operands)-1].IsConstant()
	}
	if s.Expect(")"); f.Operands != 0 && f.Operands != len(operands) {
		s.Fail(name, "%s takes %d operands, not %d", name.Text, f.Operands, len(operands))
		return Expr{}
	}
	e := Late(func() (result Value, err error) {
		numbers := make([]int64, len(operands))
		for i, operand := range operands {
			v, err := operand.Value()
			if err == nil {
				numbers[i], err = v.number()
			}
			if err != nil {
				return Value{}, err
			}
			result.Measured = result.Measured || v.Measured
		}
		result.N = f.Apply(numbers)
		return result, nil
	})
	if constant {
		return Constant(s.Evaluate(name, e))
	}
	return e
}

func (s *Scanner) function(name string) (Function, bool) {
	switch name {
	case "max":
		return Function{0, slices.Max[[]int64]}, true
	case "min":
		return Function{0, slices.Min[[]int64]}, true
	case "alignto":
		return Function{2, func(n []int64) int64 { return RoundUp(n[0], max(n[1], 1)) }}, true
	case "or":
		return Function{0, func(n []int64) (bits int64) {
			for _, operand := range n {
				bits |= operand
			}
			return bits
		}}, true
	}
	if s.Scope == nil {
		return Function{}, false
	}
	return s.Scope.Function(name)
}

// Versions are the parts of s_version's operand, which every expression knows by name.
var Versions = [...]struct {
	Name  string
	Value int64
}{
	{"UC_VERSION_GFX7", 0}, {"UC_VERSION_GFX10", 4}, {"UC_VERSION_GFX11", 6}, {"UC_VERSION_GFX12", 9},
	{"UC_VERSION_W64_BIT", 0x2000}, {"UC_VERSION_W32_BIT", 0x4000}, {"UC_VERSION_MDP_BIT", 0x8000},
}

func versionNamed(name string) (int64, bool) {
	for _, v := range Versions {
		if v.Name == name {
			return v.Value, true
		}
	}
	return 0, false
}

// A Blank is a field of an instruction that an expression will fill.
type Blank struct {
	Expr              Expr
	Column, EndColumn int // of the expression
	Offset, Size      int // of the field, in bytes
	Branch            bool
	Text              string // the instruction as it is printed, with the expression as it was written
}
