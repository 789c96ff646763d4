package semantics

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/tdparse"
)

var (
	waveKinds = map[Kind]wave.Kind{
		Lanewise: wave.Lanewise, Packed: wave.Packed, Scalar: wave.Scalar, Scan: wave.ExclusiveScan,
		NoEffect: wave.NoEffect, EndsProgram: wave.EndsProgram,
		SetsModeField: wave.SetsModeField, SetsRounding: wave.SetsRounding, SetsDenormals: wave.SetsDenormals,
	}
	waveTypes = map[Type]wave.Type{
		Bool: wave.Bool, U16: wave.U16, U32: wave.U32, U64: wave.U64, I16: wave.I16, I32: wave.I32, I64: wave.I64,
		F16: wave.F16, BF16: wave.BF16, F32: wave.F32, F64: wave.F64,
	}
)

// Interpreted returns the operation with kernels that walk its expressions. They
// give the results of generated code, more slowly, and need no Go compiler.
func (o *Operation) Interpreted() wave.Operation {
	op := wave.Operation{
		Op: isa.Op(o.Op), Kind: waveKinds[o.Kind], Formula: o.Formula(), Provenance: o.Provenance(),
		Result: waveTypes[o.Result], Flag: o.Flag != nil, IgnoresClamp: o.IgnoresClamp,
		Kernel: o.kernel(o.Value), Clamped: o.kernel(o.Clamped),
	}
	for _, t := range o.Sources {
		op.Sources = append(op.Sources, waveTypes[t])
	}
	return op
}

func (o *Operation) kernel(value *Expr) func(*wave.Frame) {
	switch {
	case value == nil:
		return nil
	case o.Kind == Scan:
		return func(x *wave.Frame) { o.scan(x, value) }
	}
	return func(x *wave.Frame) {
		x.Out = 0
		for i := range x.Active() {
			l := o.lane(x, i, 0)
			result := l.eval(value)
			if o.Kind == Packed {
				high := o.lane(x, i, 16)
				x.Dst.Lo[i] = uint32(uint16(result)) | uint32(high.eval(value))<<16
				continue
			}
			if l.variables[len(SourceNames)] = result; o.Flag != nil {
				x.Out |= l.eval(o.Flag) << i
			}
			o.store(x, i, result)
		}
	}
}

func (o *Operation) scan(x *wave.Frame, step *Expr) {
	var values [len(wave.Register{})]uint64
	for i, v := range x.Src[0].Lo {
		values[i] = wrap(o.Result, uint64(v))
	}
	wave.Scan(values[:], values[:], x.Src[1].Lo[:], x.Exec, uint64(o.Identity.Value), func(a, b uint64) uint64 {
		l := lane{variables: [4]uint64{a, b}}
		return l.eval(step)
	})
	for i := range x.Active() {
		o.store(x, i, values[i])
	}
}

func (o *Operation) store(x *wave.Frame, i uint, v uint64) {
	switch o.Result.Bits() {
	case 1:
		x.Out |= v << i
	case 16:
		x.Half.Set(i, uint16(v))
	case 32:
		x.Dst.Lo[i] = uint32(v)
	default:
		x.Dst.Lo[i], x.Dst.Hi[i] = uint32(v), uint32(v>>32)
	}
}

// A lane evaluates expressions. Signed values are sign-extended to 64 bits, and
// the others are zero-extended.
type lane struct {
	floats    *wave.Floats
	variables [4]uint64 // $a to $d
}

func (o *Operation) lane(x *wave.Frame, i, shift uint) lane {
	l := lane{floats: x.Floats}
	for n, t := range o.Sources {
		if t == Bool {
			l.variables[n] = x.In >> i & 1
		} else {
			l.variables[n] = wrap(t, uint64(x.Src[n].Hi[i])<<32|uint64(x.Src[n].Lo[i]>>shift))
		}
	}
	return l
}

func wrap(t Type, v uint64) uint64 {
	unused := 64 - t.Bits()
	if t.Signed() {
		return uint64(int64(v<<unused) >> unused)
	}
	return v << unused >> unused
}

func (l *lane) eval(e *Expr) uint64 {
	var args [3]uint64
	for i, arg := range e.Args {
		args[i] = l.eval(arg)
	}
	a, b, c := args[0], args[1], args[2]
	switch {
	case e.Operator == Variable:
		return l.variables[e.Name[0]-'a']
	case e.Operator == Literal:
		return uint64(e.Value)
	case e.Operator == Select:
		return wave.Select(a != 0, b, c)
	case e.Args[0].Type.Float():
		return l.float(e, a, b, c)
	case e.Args[0].Type.Signed():
		return wrap(e.Type, integer(e, int64(a), int64(b), int64(c)))
	}
	return wrap(e.Type, integer(e, a, b, c))
}

func integer[T int64 | uint64](e *Expr, a, b, c T) uint64 {
	width := e.Type.Bits()
	smallest, largest := e.Type.Limits()
	low, high := T(smallest), T(largest)
	switch e.Operator {
	case Add:
		a += b
	case Sub:
		a -= b
	case Mul:
		a *= b
	case AddSat:
		a = min(max(wave.AddSat(a, b, low, high), low), high)
	case SubSat:
		a = min(max(wave.SubSat(a, b, low, high), low), high)
	case Min:
		a = min(a, b)
	case Max:
		a = max(a, b)
	case And:
		a &= b
	case Or:
		a |= b
	case Xor:
		a ^= b
	case Not:
		a = ^a
	case Shl:
		a <<= b & T(width-1)
	case Shr:
		a >>= b & T(width-1)
	case Reverse:
		return bits.Reverse64(uint64(a)) >> (64 - width)
	case Permute:
		return uint64(wave.Permute(uint32(a), uint32(b), uint32(c)))
	case Eq, Ne, Lt, Le, Gt, Ge:
		return compare(e.Operator, a < b, a == b, a > b)
	}
	return uint64(a)
}

func compare(op Operator, less, equal, greater bool) uint64 {
	switch op {
	case Eq, Ne:
		return wave.Bit(equal == (op == Eq))
	case Lt, Le:
		return wave.Bit(less || equal && op == Le)
	}
	return wave.Bit(greater || equal && op == Ge)
}

func (l *lane) arithmetic(t Type) *wave.Float {
	switch t {
	case F16:
		return &l.floats.F16
	case BF16:
		return &l.floats.BF16
	case F32:
		return &l.floats.F32
	}
	return &l.floats.F64
}

func (l *lane) float(e *Expr, a, b, c uint64) uint64 {
	switch f := l.arithmetic(e.Args[0].Type); e.Operator {
	case Convert:
		return l.arithmetic(e.Type).Convert(f, a)
	case Add:
		return f.Add(a, b)
	case Sub:
		return f.Sub(a, b)
	case Mul:
		return f.Mul(a, b)
	case Fma:
		return f.Fma(a, b, c)
	case Min:
		return f.Min(a, b)
	case Max:
		return f.Max(a, b)
	case Sqrt:
		return f.Sqrt(a)
	case Exp2:
		return f.Exp2(a)
	case Log2:
		return f.Log2(a)
	case Unordered:
		return wave.Bit(f.Unordered(a, b))
	default:
		return compare(e.Operator, f.Lt(a, b), f.Eq(a, b), f.Lt(b, a))
	}
}

// Formula says in one line all that the operation does. Two operations with
// the same formula behave alike.
func (o *Operation) Formula() string {
	switch o.Kind {
	case NoEffect:
		return "no effect"
	case EndsProgram:
		return "ends the program"
	case SetsModeField:
		return "writes a field of MODE"
	case SetsRounding:
		return "sets MODE's rounding"
	case SetsDenormals:
		return "sets MODE's denormal handling"
	}
	var text strings.Builder
	if o.Kind == Scan {
		fmt.Fprintf(&text, "exclusive %s scan by %s from %s", o.Result, o.Value, o.Identity)
	} else {
		params := make([]string, len(o.Sources))
		for i, t := range o.Sources {
			params[i] = fmt.Sprintf("%s %s", SourceNames[i], t)
		}
		prefix := map[Kind]string{Packed: "packed ", Scalar: "scalar "}[o.Kind]
		fmt.Fprintf(&text, "%s(%s) %s = %s", prefix, strings.Join(params, ", "), o.Result, o.Value)
	}
	if o.Clamped != nil {
		fmt.Fprintf(&text, "; with clamp %s", o.Clamped)
	}
	if o.Flag != nil {
		fmt.Fprintf(&text, "; flag = %s", o.Flag)
	}
	if o.IgnoresClamp {
		text.WriteString("; ignores clamp")
	}
	return text.String()
}


// Extract returns the operations that are dags.
func Extract(recs *tdparse.Records) ([]*Operation, error) {
	set, err := Read(recs)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(set.Operations, func(o *Operation) bool { return o.Kind == "" }), nil
}
