package semantics

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// controls holds the signature and the statements of the kinds that have no expression.
var controls = map[Kind][2]string{
	NoEffect:      {"", ""},
	EndsProgram:   {"a?: u64, imm?: u32", "end_program()"},
	SetsRounding:  {"imm: u32", "mode[3:0] = imm"},
	SetsDenormals: {"imm: u32", "mode[7:4] = imm"},
	SetsModeField: {"imm a: u32", `
		if imm[5:0] != 1 { unsupported("it writes only MODE") }
		mode[imm[10:6] + imm[15:11] : imm[10:6]] = a`},
}

// lower says a dag in statements.
func (o *Dag) lower(rec *tdparse.Record) *body {
	b := new(body)
	// Where the result is an integer, clamp matters only to Clamped.
	b.options.IgnoresClamp = o.IgnoresClamp || o.Value != nil && !o.Result.Float() && o.Clamped == nil
	switch o.Kind {
	case Scan:
		b.options.Scope = lang.Vector
		b.signature.Text, b.statements.Text = fmt.Sprintf("d a: %s, b: u32", o.Result), o.scanStatements()
	case Lanewise, Packed, Scalar:
		b.options.Scope = map[Kind]lang.Scope{Lanewise: lang.Vector, Packed: lang.Packed, Scalar: lang.Scalar}[o.Kind]
		b.signature.Text, b.statements.Text = o.computation()
	default:
		b.options.Scope = lang.Scalar
		b.signature.Text, b.statements.Text = controls[o.Kind][0], controls[o.Kind][1]
	}
	b.signature.ErrorAt = func(_ int, message string) error { return record.Errorf(rec, "%s: %s", rec.Name(), message) }
	b.statements.ErrorAt = b.signature.ErrorAt
	return b
}

func (o *Dag) computation() (signature, statements string) {
	var declared []string
	names := map[string]string{ResultName: "d"}
	declare := func(name string, t Type) string {
		if t == Bool && o.Kind == Scalar {
			return "scc"
		}
		declared = append(declared, name+": "+string(t))
		return name
	}
	result := "d"
	if o.Result == Bool {
		result = "flag"
	}
	result = declare(result, o.Result)
	for i, t := range o.Sources {
		names[SourceNames[i]] = declare(SourceNames[i], t)
	}
	statements = result + " = " + o.valueText(names)
	if o.Flag != nil {
		statements += "\n" + declare("flag", Bool) + " = " + o.Flag.text(names)
	}
	return strings.Join(declared, ", "), statements
}

func (o *Dag) valueText(names map[string]string) string {
	if o.Clamped == nil {
		return o.Value.text(names)
	}
	return fmt.Sprintf("clamp ? %s : %s", o.Clamped.operand(names), o.Value.operand(names))
}

func (o *Dag) scanStatements() string {
	return fmt.Sprintf(`
		first = lane & 32
		selected = b & u32(exec >> first) & ((1 << (lane & 31)) - 1)
		d = %s
		for i in 0..31 {
			value = from_lane(a, first + i)
			if selected[i] { d = %s }
		}`, o.Identity, o.valueText(map[string]string{"a": "d", "b": "value"}))
}

var (
	infixes = map[Operator]string{
		Add: "+", Sub: "-", Mul: "*", And: "&", Or: "|", Xor: "^", Shl: "<<", Shr: ">>",
		Eq: "==", Ne: "!=", Lt: "<", Le: "<=", Gt: ">", Ge: ">=",
	}
	renamed = map[Operator]string{AddSat: "saturating_add", SubSat: "saturating_sub", Permute: "permute_bytes"}
)

// text returns the expression in the language, with the given names for its variables.
func (e *Expr) text(names map[string]string) string {
	switch {
	case e.Operator == Variable:
		return names[e.Name]
	case e.Operator == Literal:
		return e.String()
	case e.Operator == Not:
		return "~" + e.Args[0].operand(names)
	case e.Operator == Select:
		return fmt.Sprintf("%s ? %s : %s", e.Args[0].operand(names), e.Args[1].typedOperand(names), e.Args[2].operand(names))
	case e.Operator == Shl || e.Operator == Shr:
		// A dag's count is taken modulo the width.
		mask := int64(e.Type.Bits() - 1)
		count := fmt.Sprintf("(%s & %d)", e.Args[1].operand(names), mask)
		if e.Args[1].Operator == Literal {
			count = strconv.FormatInt(e.Args[1].Value&mask, 10)
		}
		return e.Args[0].typedOperand(names) + " " + infixes[e.Operator] + " " + count
	case infixes[e.Operator] != "":
		return e.Args[0].operand(names) + " " + infixes[e.Operator] + " " + e.Args[1].operand(names)
	}
	name := strings.ToLower(string(e.Operator))
	if e.Operator == Convert {
		name = string(e.Type)
	} else if other, ok := renamed[e.Operator]; ok {
		name = other
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.text(names)
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (e *Expr) operand(names map[string]string) string {
	if infixes[e.Operator] != "" || e.Operator == Select {
		return "(" + e.text(names) + ")"
	}
	return e.text(names)
}

// typedOperand is operand for where no other operand gives a literal its type.
func (e *Expr) typedOperand(names map[string]string) string {
	if e.Operator == Literal {
		return fmt.Sprintf("%s(%s)", e.Type, e)
	}
	return e.operand(names)
}
