package engine

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Func is an operation written in Go. It computes on plain values, and the
// engine supplies what all operations share: finding the operands, EXEC, neg,
// abs, op_sel, 16-bit halves, SDWA, DPP, VOPD pairs, and a float's clamp and omod.
type Func struct {
	Result  Type
	Sources []Type // at most three

	Flag   bool // it also gives a carry, or in a Scalar operation SCC
	Scalar bool // it is computed once, as lane 0
	Packed bool // each operand is two values of 16 or 32 bits, and Run is called for each half

	// Run computes the lanes of a call. Workgroups call it from their own
	// goroutines, and the checks of package launch may call it again with other
	// values, so it should have no effect beyond c.
	Run func(c *Call)
}

// A Type is the type of a [Func]'s operand in one lane.
type Type uint8

// The types. A Bool is a lane's bit of a mask, or SCC in a Scalar operation.
const (
	Bool Type = iota + 1
	U16
	I16
	F16
	BF16
	U32
	I32
	F32
	U64
	I64
	F64
)

var langTypes = [...]lang.Type{
	Bool: lang.Bool, U16: lang.U16, I16: lang.Int(16), F16: lang.F16, BF16: lang.BF16,
	U32: lang.U32, I32: lang.I32, F32: lang.F32, U64: lang.U64, I64: lang.I64, F64: lang.F64,
}

// A Call is one execution of a [Func]. A value is its bits, with zeros above
// them, and a Bool is 0 or 1. The Call is valid only until Run returns.
type Call struct {
	Src  [3][64]uint64 // each source in each lane, active or not
	Dst  [64]uint64    // the result, which starts as what its register holds
	Flag [64]bool

	Exec  uint64 // a bit for each lane to compute
	Mode  uint32 // the MODE register
	Clamp bool   // the instruction has the clamp modifier
}

// Lanes yields the lanes to compute.
func (c *Call) Lanes() iter.Seq[int] { return micro.LanesOf(c.Exec) }

func (f *Func) semantics() (*translate.Semantics, error) {
	const sourceNames = "abc"
	if f.Run == nil || len(f.Sources) > len(sourceNames) {
		return nil, errors.New("its Func needs Run, and at most three Sources")
	}
	d := &lang.Definition{Scope: lang.Vector, Body: &lang.Node{Form: lang.Block}}
	if f.Scalar {
		d.Scope = lang.Scalar
	}
	for i, t := range append([]Type{f.Result}, f.Sources...) {
		if t < Bool || t > F64 {
			return nil, fmt.Errorf("its Func has the unknown Type %d", t)
		}
		operand := lang.Operand{Name: "d", Type: langTypes[t]}
		switch {
		case i > 0:
			operand.Name = sourceNames[i-1 : i]
		case t == Bool && f.Flag:
			return nil, errors.New("its Func has both a Bool result and a Flag")
		case t == Bool:
			operand.Name = "flag"
		}
		if f.Packed {
			if t == Bool || t >= U64 || f.Flag || f.Scalar {
				return nil, errors.New("a Packed Func is not Scalar, has no Flag, and has Types of 16 or 32 bits")
			}
			operand.Type.Len = 2
		}
		d.Operands = append(d.Operands, operand)
	}
	if f.Flag {
		d.Operands = append(d.Operands, lang.Operand{Name: "flag", Type: lang.Bool})
	}
	own := *f
	own.Sources = slices.Clone(f.Sources)
	return translate.NewSemantics(d, &translate.Native{Run: own.caller(false), Clamped: own.caller(true)}), nil
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// caller returns the function by which the machine calls f. It reads all that
// f may need before it writes, because the result's register may be a source's.
func (f *Func) caller(clamp bool) func(*micro.Frame, *micro.Op) {
	result := langTypes[f.Result]
	return func(frame *micro.Frame, op *micro.Op) {
		c, exec := calls.Get().(*Call), frame.Mask(op.Mask)
		defer calls.Put(c)
		var results [64]uint64
		for half := range 1 + int(lang.Bit(f.Packed)) {
			*c = Call{Exec: exec, Clamp: clamp, Mode: *frame.Word(micro.At(micro.Specials, micro.Mode))}
			for i, t := range f.Sources {
				readLanes(&c.Src[i], frame, op.Args[i], langTypes[t], half)
			}
			if result != lang.Bool {
				readLanes(&c.Dst, frame, micro.Pair{Lo: op.In[0], Hi: op.In[len(op.In)-1]}, result, half)
			}
			f.Run(c)
			for lane := range micro.LanesOf(exec) {
				results[lane] |= c.Dst[lane] & result.Mask() << (half * int(result.Bits))
			}
		}
		var flags uint64
		for lane := range micro.LanesOf(exec) {
			// A narrow result's high word is its low one, so the high word is written first.
			frame.Vector(op.Dst.Hi)[lane], frame.Vector(op.Dst.Lo)[lane] = uint32(results[lane]>>32), uint32(results[lane])
			flags |= lang.Bit(f.Flag && c.Flag[lane] || result == lang.Bool && results[lane] != 0) << lane
		}
		frame.SetMask(op.Out[0], flags)
	}
}

func readLanes(into *[64]uint64, frame *micro.Frame, from micro.Pair, t lang.Type, half int) {
	for lane := range frame.Lanes {
		if t == lang.Bool {
			into[lane] = frame.Mask(from.Lo) >> lane & 1
		} else {
			into[lane] = micro.Join(frame.Vector(from.Lo)[lane], frame.Vector(from.Hi)[lane]) >> (half * int(t.Bits)) & t.Mask()
		}
	}
}
