package check

import (
	"go/constant"
	"go/token"
	"math"
	"math/big"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// A value is what an expression stands for. One field besides at is set, except
// that a number is also pending.
type value struct {
	at   int
	node *lang.Node

	// pending finishes an expression that takes its type from its context, such as 1 << n.
	pending func(lang.Type) *lang.Node
	number  constant.Value
	isFloat bool // it is pending, and has a float literal

	typ   lang.Type
	space lang.Space
	text  string // with its quotes

	function *Function // of an alias
}

// maxNumberBits bounds the integers of constant expressions, which are exact.
const maxNumberBits = 256

// as returns v, which must have type t or be able to take it.
func (c *checker) as(v value, t lang.Type) *lang.Node {
	n := c.typed(v, t)
	if n.Type != t {
		c.fail(v.at, "this is %s, but %s is needed", n.Type, t)
	}
	return n
}

// typed returns v with its own type, or else with the given one.
func (c *checker) typed(v value, otherwise lang.Type) *lang.Node {
	switch {
	case v.pending != nil:
		return v.pending(otherwise)
	case v.node == nil:
		c.fail(v.at, "a value is needed here")
	case v.node.Type.Kind == lang.None:
		c.fail(v.at, "this gives no value")
	}
	return v.node
}

func (c *checker) integer(v value) *lang.Node {
	n := c.typed(v, lang.U32)
	if !n.Type.IsInteger() {
		c.fail(v.at, "this is %s, but an integer is needed", n.Type)
	}
	return n
}

func (c *checker) constant(at int, t lang.Type, bits uint64) *lang.Node {
	return c.build(at, lang.Node{Form: lang.Const, Type: t, Value: bits & t.Mask()})
}

func (c *checker) truth(at int, holds bool) value {
	return value{at: at, node: c.constant(at, lang.Bool, lang.Bit(holds))}
}

func (c *checker) literal(at int, digits string) value {
	kind, exponents := token.INT, ".eE"
	if strings.HasPrefix(strings.ToLower(digits), "0x") {
		exponents = ".pP"
	}
	if strings.ContainsAny(digits, exponents) {
		kind = token.FLOAT
	} else if len(digits) > 1 && digits[0] == '0' && digits[1] <= '9' {
		c.fail(at, "an integer cannot start with 0")
	}
	return c.number(at, constant.MakeFromLiteral(digits, kind, 0))
}

func (c *checker) number(at int, n constant.Value) value {
	switch {
	case n.Kind() == constant.Unknown:
		c.fail(at, "this is not a number")
	case n.Kind() == constant.Int && constant.BitLen(n) > maxNumberBits:
		c.fail(at, "this constant has more than %d bits", maxNumberBits)
	}
	return value{at: at, number: n, isFloat: n.Kind() == constant.Float, pending: func(t lang.Type) *lang.Node {
		if t.IsFloat() {
			x, _ := constant.Float64Val(constant.ToFloat(n))
			if bits := floatBits(t, x); !math.IsInf(t.Format.Value(bits), 0) && !math.IsNaN(t.Format.Value(bits)) {
				return c.constant(at, t, bits)
			}
		} else if bits, ok := integerBits(t, n); ok {
			return c.constant(at, t, bits)
		}
		c.fail(at, "%s is not a value of type %s", n, t)
		return nil
	}}
}

// integerBits accepts any n whose bits fit: -1 and ~0x80 as a u8, and 0x80 as an i8.
func integerBits(t lang.Type, n constant.Value) (bits uint64, ok bool) {
	if !t.IsInteger() || n.Kind() != constant.Int {
		return 0, false
	}
	exact, _ := new(big.Int).SetString(n.ExactString(), 10)
	room := int(t.Bits)
	if exact.Sign() >= 0 {
		return exact.Uint64(), exact.BitLen() <= room
	}
	if t.Kind == lang.Signed {
		room--
	}
	exact.Not(exact)
	return ^exact.Uint64(), exact.BitLen() <= room
}

var literalFloats = sync.OnceValue(func() *float.Env {
	env, processor := new(float.Env), float.Processor{Generation: 12}
	env.Set(processor, processor.DefaultMode())
	return env
})

// floatBits rounds x to the nearest value of type t.
func floatBits(t lang.Type, x float64) uint64 {
	env := literalFloats()
	return env.Of(t.Format).Convert(env.Of(float.F64), math.Float64bits(x))
}

// special returns inf or nan.
func (c *checker) special(at int, name string) value {
	x := math.Inf(1)
	if name == "nan" {
		x = math.Float64frombits(0x7ff8 << 48)
	}
	return value{at: at, isFloat: true, pending: func(t lang.Type) *lang.Node {
		if !t.IsFloat() {
			c.fail(at, "%s is not a value of type %s", name, t)
		}
		return c.constant(at, t, floatBits(t, x))
	}}
}

// small returns the value of an integer constant, if v is one and it fits.
func (v value) small() (int, bool) {
	if v.number == nil || v.isFloat {
		return 0, false
	}
	n, exact := constant.Int64Val(v.number)
	return int(n), exact && n == int64(int32(n))
}

var operatorTokens = map[string]token.Token{
	"+": token.ADD, "-": token.SUB, "*": token.MUL, "/": token.QUO, "%": token.REM,
	"&": token.AND, "|": token.OR, "^": token.XOR, "<<": token.SHL, ">>": token.SHR,
	"==": token.EQL, "!=": token.NEQ, "<": token.LSS, "<=": token.LEQ, ">": token.GTR, ">=": token.GEQ,
}

// fold computes an operator on two numbers, exactly.
func (c *checker) fold(at int, operator string, x, y value) value {
	op, isFloat := operatorTokens[operator], x.isFloat || y.isFloat
	switch {
	case syntax.Precedence(operator) == syntax.Precedence("=="):
		return c.truth(x.at, constant.Compare(x.number, op, y.number))
	case op == token.ILLEGAL || isFloat && !strings.Contains("+-*/", operator):
		c.fail(at, "%s does not work on these constants", operator)
	case op == token.SHL || op == token.SHR:
		count, ok := y.small()
		if !ok || count < 0 || count > maxNumberBits {
			c.fail(y.at, "a constant cannot be shifted by %s", y.number)
		}
		return c.number(x.at, constant.Shift(x.number, op, uint(count)))
	case (op == token.QUO || op == token.REM) && constant.Sign(y.number) == 0:
		c.fail(at, "this divides by zero")
	case op == token.QUO && !isFloat:
		op = token.QUO_ASSIGN // which is how go/constant is asked for an integer
	}
	return c.number(x.at, constant.BinaryOp(x.number, op, y.number))
}

// typeOf returns the type that e names.
func (c *checker) typeOf(e *syntax.Expr) lang.Type {
	if word := e.Word(); word != "" {
		return c.typeNamed(&syntax.TypeName{Pos: e.Pos, Name: word})
	}
	v := c.expr(e)
	if v.typ.Kind == lang.None {
		c.fail(v.at, "a type is needed here")
	}
	return v.typ
}

// findType returns the type or the alias of a name.
func (c *checker) findType(name string) (lang.Type, bool) {
	if alias := c.aliases[name]; alias.typ.Kind != lang.None {
		return alias.typ, true
	}
	return lang.ParseType(name)
}

func (c *checker) typeNamed(name *syntax.TypeName) lang.Type {
	t, ok := c.findType(name.Name)
	if !ok {
		c.fail(name.Pos.Offset, "%s is not a type", name.Name)
	}
	if name.Length == nil {
		return t
	}
	length, _ := c.expr(name.Length).small()
	array, ok := t.Array(length)
	if !ok {
		c.fail(name.Pos.Offset, "an array holds a constant number of numbers, from 1 to 255 and in at most %d bits", lang.MaxArrayBits)
	}
	return array
}
