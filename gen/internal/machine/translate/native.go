package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Native is Go code for an operation with the operands d, flag, a, b and c.
//
// It finds the sources in the operation's Args, after their modifiers and in every
// lane, with a bool as a mask. It writes d to Dst, whose old value is in Detail.In,
// and flag to Detail.Out[0]. Dst may be a source. The lanes to compute are in Mask.
type Native struct {
	Run     func(*micro.Frame, *micro.Op)
	Clamped func(*micro.Frame, *micro.Op) // if not nil, replaces Run under clamp
}

// callNative records the call that stands in for the statements. A scalar operation is lane 0's.
func (t *run) callNative(operands []variable) {
	native, scalar := t.semantics.Native, t.semantics.Scope == lang.Scalar
	s := step{Detail: &micro.Detail{Form: micro.Native, Native: native.Run}, mask: t.active.words}
	if native.Clamped != nil && t.inst.setting(isa.FieldClamp) != 0 {
		s.Native = native.Clamped
	}
	if scalar {
		s.mask = t.laneMask(t.u32(1)).words
	}
	var d, flag *variable
	for i := range operands {
		v := &operands[i]
		switch role, _ := lang.RoleOf(v.name); {
		case role == isa.Dst:
			d, s.lists = v, t.inEveryLane(t.pack(v.value))
		case role == isa.SDst:
			flag = v
		case v.value.Type == lang.Bool:
			s.in[role-isa.Src0], s.Params[role-isa.Src0] = v.value.words, lang.Bool
		default:
			s.in[role-isa.Src0], s.Params[role-isa.Src0] = t.inEveryLane(t.pack(v.value)), v.value.Type
		}
	}
	result := t.newTemporary(micro.VectorTemporaries, max(len(s.lists), 1))
	mask := t.newTemporary(micro.ScalarTemporaries, t.lanes/32)
	s.out = append(append(take(&t.wordPool, len(result)+len(mask))[:0], result...), mask...)
	t.add(s, 0, 0)
	if d != nil {
		d.value, d.assigned = t.unpack(d.value.Type, result, 0, false), true
		if scalar {
			d.value = t.fromLane(d.value, t.u32(0))
		}
	}
	if flag != nil {
		flag.value, flag.assigned = value{Type: lang.Bool, words: mask, perLane: true}, true
		if scalar {
			flag.value = t.not(t.isZero(flag.value.as(t.maskType())))
		}
	}
}

// A Scan is an exclusive scan that was compiled to Go.
type Scan = func(dst, src, masks []uint32, exec uint64, clamp bool)

// Decode returns the semantics of an operation in generated code. Its scan may be nil.
func Decode(code []string, scan Scan) (*Semantics, error) {
	d, err := lang.Decode(code)
	switch {
	case err != nil:
		return nil, err
	case scan == nil:
		return NewSemantics(d, nil), nil
	}
	call := func(clamp bool) func(*micro.Frame, *micro.Op) {
		return func(f *micro.Frame, op *micro.Op) {
			dst, src, masks := f.Vector(op.Dst.Lo), f.Vector(op.Args[0].Lo), f.Vector(op.Args[1].Lo)
			scan(dst[:f.Lanes], src[:f.Lanes], masks[:f.Lanes], f.Mask(op.Mask), clamp)
		}
	}
	return NewSemantics(d, &Native{Run: call(false), Clamped: call(true)}), nil
}
