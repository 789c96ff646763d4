package term

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// ErrCrossesLanes is the error for a term that SMT-LIB is not written for, since a query is about one lane.
var ErrCrossesLanes = errors.New("the term looks at other lanes")

// A Query asks whether some inputs make a term 1.
type Query struct {
	// Text declares the inputs and asserts the term. Terms that differ only in
	// which inputs they have give the same text.
	Text string

	Inputs []*Term
	Names  []string // of the Inputs, in Text

	// Exact is false if Text leaves float arithmetic uninterpreted. It is then
	// still unsatisfiable only if no inputs make the term 1, but a model may be false.
	Exact bool
}

// SMT writes a term of one bit as SMT-LIB.
func (b *Builder) SMT(goal *Term) (*Query, error) {
	w := smtWriter{Builder: b, names: map[*Term]string{}, functions: map[string]bool{}}
	q := new(Query)
	for t := range inOrder(goal) {
		name := fmt.Sprintf("t%d", len(w.names))
		switch {
		case t.crossesLanes():
			return nil, ErrCrossesLanes
		case t.kind == constant:
			name = number(t.Bits(), t.value)
		case t.kind == undefined:
			name = number(t.Bits(), 0)
		case t.kind == input:
			fmt.Fprintf(&w.text, "(declare-const %s %s)\n", name, bitVector(t.Bits()))
			q.Inputs, q.Names = append(q.Inputs, t), append(q.Names, name)
		default:
			formula := w.formula(t) // which may declare a function
			fmt.Fprintf(&w.text, "(define-fun %s () %s %s)\n", name, bitVector(t.Bits()), formula)
		}
		w.names[t] = name
	}
	q.Exact = len(w.functions) == 0
	logic := "QF_UFBV"
	if q.Exact {
		logic = "QF_BV"
	}
	q.Text = fmt.Sprintf("(set-logic %s)\n%s(assert (= %s #b1))\n", logic, &w.text, w.names[goal])
	return q, nil
}

type smtWriter struct {
	*Builder
	text      strings.Builder
	names     map[*Term]string
	functions map[string]bool // the uninterpreted ones that are declared
}

func bitVector(bits int) string            { return fmt.Sprintf("(_ BitVec %d)", bits) }
func number(bits int, value uint64) string { return fmt.Sprintf("(_ bv%d %d)", value, bits) }
func call(f string, args ...string) string { return "(" + f + " " + strings.Join(args, " ") + ")" }
func asBit(condition string) string        { return call("ite", condition, "#b1", "#b0") }
func bitIsSet(x string, at int) string     { return call("=", slice(x, at, 1), "#b1") }

func slice(x string, offset, bits int) string {
	return fmt.Sprintf("((_ extract %d %d) %s)", offset+bits-1, offset, x)
}

// resized truncates x, or extends it as its type says.
func resized(x string, from lang.Type, bits int) string {
	if bits <= int(from.Bits) {
		return slice(x, 0, bits)
	}
	return fmt.Sprintf("((_ %s %d) %s)", bySign(from, "sign_extend", "zero_extend"), bits-int(from.Bits), x)
}

func bySign(t lang.Type, signed, unsigned string) string {
	if t.Kind == lang.Signed {
		return signed
	}
	return unsigned
}

var smtOperators = map[lang.Op]string{
	lang.OpAdd: "bvadd", lang.OpSub: "bvsub", lang.OpMul: "bvmul",
	lang.OpAnd: "bvand", lang.OpOr: "bvor", lang.OpXor: "bvxor", lang.OpConcat: "concat",
}

func (w *smtWriter) formula(t *Term) string {
	var args []string
	for _, arg := range t.arguments() {
		args = append(args, w.names[arg])
	}
	formula := ""
	if t.of.Kind == lang.Float {
		formula = w.floatFormula(t, args)
	} else if t.to.Kind != lang.Float {
		formula = integerFormula(t, args)
	}
	if formula != "" {
		return formula
	}
	name := fmt.Sprintf("|%s %s %s %x|", t.op, t.of, t.to, t.mode)
	if !w.functions[name] {
		var sorts []string
		for _, arg := range t.arguments() {
			sorts = append(sorts, bitVector(arg.Bits()))
		}
		w.functions[name] = true
		fmt.Fprintf(&w.text, "(declare-fun %s (%s) %s)\n", name, strings.Join(sorts, " "), bitVector(t.Bits()))
	}
	return call(name, args...)
}

// integerFormula returns a primitive on integers, or "" if it has no formula.
func integerFormula(t *Term, args []string) string {
	of, bits, x := t.of, int(t.of.Bits), args[0]
	zero, less := number(max(bits, 1), 0), bySign(of, "bvslt", "bvult")
	switch t.op {
	case lang.OpEq:
		return asBit(call("=", args...))
	case lang.OpLt:
		return asBit(call(less, args...))
	case lang.OpSelect:
		return call("ite", call("=", x, "#b1"), args[1], args[2])
	case lang.OpMin:
		return call("ite", call(less, args...), x, args[1])
	case lang.OpMax:
		return call("ite", call(less, args...), args[1], x)
	case lang.OpAbs:
		return call("ite", call(less, x, zero), call("bvneg", x), x)
	case lang.OpResize:
		return resized(x, of, t.Bits())
	case lang.OpDiv:
		return call("ite", call("=", args[1], zero), zero, call(bySign(of, "bvsdiv", "bvudiv"), args...))
	case lang.OpRem:
		return call(bySign(of, "bvsrem", "bvurem"), args...)
	case lang.OpShl, lang.OpShr:
		shift, wide := "bvshl", max(bits, t.args[1].Bits())
		if t.op == lang.OpShr {
			shift = bySign(of, "bvashr", "bvlshr")
		}
		return slice(call(shift, resized(x, of, wide), resized(args[1], lang.Uint(t.args[1].Bits()), wide)), 0, bits)
	case lang.OpMulHigh:
		return slice(call("bvmul", resized(x, of, 2*bits), resized(args[1], of, 2*bits)), bits, bits)
	case lang.OpSaturatingAdd:
		return saturated(call("bvadd", resized(x, of, exactBits), resized(args[1], of, exactBits)), of)
	case lang.OpSaturatingSub:
		return saturated(call("bvsub", resized(x, of, exactBits), resized(args[1], of, exactBits)), of)
	case lang.OpSaturate:
		return saturated(resized(x, of, exactBits), t.to)
	case lang.OpReverse, lang.OpCountOnes, lang.OpLeadingZeros, lang.OpTrailingZeros:
		return bitByBit(t.op, x, bits)
	case lang.OpPermuteBytes:
		return permutedBytes(call("concat", x, args[1]), args[2])
	}
	if operator, ok := smtOperators[t.op]; ok {
		return call(operator, args...)
	}
	return ""
}

// exactBits hold any sum or difference of two integers, as a signed number.
const exactBits = 66

func saturated(exact string, to lang.Type) string {
	bits := int(to.Bits)
	smallest, largest := to.Limits()
	low, high := number(bits, smallest), number(bits, largest)
	return call("ite", call("bvslt", exact, resized(low, to, exactBits)), low,
		call("ite", call("bvsgt", exact, resized(high, to, exactBits)), high, slice(exact, 0, bits)))
}

func bitByBit(op lang.Op, x string, bits int) string {
	formula := number(32, uint64(bits))
	for i := range bits {
		switch bit := slice(x, i, 1); {
		case op == lang.OpLeadingZeros:
			formula = call("ite", bitIsSet(x, i), number(32, uint64(bits-1-i)), formula)
		case op == lang.OpTrailingZeros:
			formula = call("ite", bitIsSet(x, bits-1-i), number(32, uint64(bits-1-i)), formula)
		case op == lang.OpReverse && i == 0:
			formula = bit
		case op == lang.OpReverse:
			formula = call("concat", formula, bit)
		case i == 0:
			formula = resized(bit, lang.Uint(1), 32)
		default:
			formula = call("bvadd", formula, resized(bit, lang.Uint(1), 32))
		}
	}
	return formula
}

func permutedBytes(source, selectors string) string {
	var bytes []string
	for at := 24; at >= 0; at -= 8 {
		chosen := "#xff"
		for selector := range 13 {
			choice := "#x00"
			if selector < 8 {
				choice = slice(source, 8*selector, 8)
			} else if selector < 12 {
				choice = resized(slice(source, 16*(selector-8)+15, 1), lang.Int(1), 8)
			}
			chosen = call("ite", call("=", slice(selectors, at, 8), number(8, uint64(selector))), choice, chosen)
		}
		bytes = append(bytes, chosen)
	}
	return call("concat", call("concat", bytes[:2]...), call("concat", bytes[2:]...))
}

// floatFormula returns a comparison or a flush, on the bits. It returns "" for the rest, which round.
func (w *smtWriter) floatFormula(t *Term, args []string) string {
	if !t.of.HasArithmetic() {
		return ""
	}
	bits, sign := int(t.of.Bits), t.of.SignBit()
	smallestNormal := uint64(1) << FractionBits(t.of)
	magnitude := func(x string) string { return call("bvand", x, number(bits, sign-1)) }
	flushed := func(x string) string {
		return call("ite", call("bvult", magnitude(x), number(bits, smallestNormal)), call("bvand", x, number(bits, sign)), x)
	}
	isNaN := func(x string) string { return call("bvugt", magnitude(x), number(bits, sign-smallestNormal)) }
	// A signed integer in the same order as the numbers, with one zero.
	ordinal := func(x string) string {
		if w.env(t.mode).Of(t.of.Format).FlushIn {
			x = flushed(x)
		}
		return call("ite", bitIsSet(x, bits-1), call("bvneg", magnitude(x)), x)
	}
	comparisons := map[lang.Op]string{lang.OpEq: "=", lang.OpLt: "bvslt", lang.OpLe: "bvsle"}
	switch comparison := comparisons[t.op]; {
	case t.op == lang.OpFlush:
		return flushed(args[0])
	case t.op == lang.OpUnordered:
		return asBit(call("or", isNaN(args[0]), isNaN(args[1])))
	case comparison != "":
		ordered := call("not", call("or", isNaN(args[0]), isNaN(args[1])))
		return asBit(call("and", ordered, call(comparison, ordinal(args[0]), ordinal(args[1]))))
	}
	return ""
}

// FractionBits returns how many bits of a float with arithmetic lie below its exponent.
func FractionBits(t lang.Type) int {
	fraction := 0
	for t.Format.Flush(1<<fraction) == 0 {
		fraction++
	}
	return fraction
}
