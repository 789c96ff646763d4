package wave

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// kindCode is what the kinds without a kernel do, as [lang.Definition.Code] says it.
var kindCode = map[Kind]string{
	NoEffect:      "1 scalar () (do)",
	EndsProgram:   "1 scalar (a?:u64 imm?:u32) (do (end_program))",
	SetsRounding:  "1 scalar (imm:u32) (do (= mode (or:u32 (and:u32 mode 0xfffffff0:u32) (and:u32 imm 15:u32))))",
	SetsDenormals: "1 scalar (imm:u32) (do (= mode (or:u32 (and:u32 mode 0xffffff0f:u32) (shl:u32 (and:u32 imm 15:u32) 4:u32))))",
	SetsModeField: "1 scalar (a:u32 imm:u32) (do" +
		` (if (not:bool (eq:bool (and:u32 imm 63:u32) 1:u32)) (do (unsupported "no hardware register but MODE is modelled")))` +
		" (var offset:u32) (= offset (and:u32 (shr:u32 imm 6:u32) 31:u32))" +
		" (var mask:u32) (= mask (shl:u32 (sub:u32 (shl:u32 2:u32 (and:u32 (shr:u32 imm 11:u32) 31:u32)) 1:u32) offset))" +
		" (= mode (or:u32 (and:u32 mode (not:u32 mask)) (and:u32 (shl:u32 a offset) mask))))",
}

var kindMeanings = sync.OnceValue(func() map[Kind]*translate.Meaning {
	meanings := map[Kind]*translate.Meaning{}
	for kind, code := range kindCode {
		meanings[kind], _ = translate.Decode([]string{code}, nil) // a test runs each
	}
	return meanings
})

// returns is the jump that compiled functions end with. A Wave has no PC, so it ends the program.
const returns isa.Op = "s_setpc_b64"

// meaning returns what the wave's operations say of op, or nil.
func (r *runner) meaning(op isa.Op) (*translate.Meaning, error) {
	w := r.owner
	for i := len(w.generated) - 1; i >= 0; i-- {
		if w.generated[i].Op == op {
			return generatedMeaning(&w.generated[i])
		}
	}
	for i := len(w.operations) - 1; i >= 0; i-- {
		switch o := &w.operations[i]; {
		case o.Op != op:
		case o.isUnchanged():
			return generatedMeaning(&o.adapted.from)
		case kindCode[o.Kind] != "":
			return kindMeanings()[o.Kind], nil
		default:
			return r.kernelMeaning(o)
		}
	}
	return nil, nil
}

var sourceNames = [maxSources]string{"a", "b", "c"}

// kernelMeaning returns the meaning of an operation that is written in Go.
func (r *runner) kernelMeaning(o *Operation) (*translate.Meaning, error) {
	if o.Kernel == nil || o.Kind < Lanewise || o.Kind > ExclusiveScan || len(o.Sources) > maxSources {
		return nil, errors.New("its Operation needs a Kind, a Kernel and at most three Sources")
	}
	d := &lang.Definition{Scope: Select(o.Kind == Scalar, lang.Scalar, lang.Vector), Body: &lang.Node{Form: lang.Block}, IgnoresClamp: o.IgnoresClamp}
	for i, t := range append([]Type{o.Result}, o.Sources...) {
		if t < Bool || t > F64 {
			return nil, fmt.Errorf("its Operation has the unknown Type %d", t)
		}
		operand := lang.Operand{Name: Select(t == Bool, "flag", "d"), Type: langTypes[t]}
		if i > 0 {
			operand.Name = sourceNames[i-1]
		}
		if o.Kind == Packed {
			operand.Type.Len = 2
		}
		d.Operands = append(d.Operands, operand)
	}
	if o.Flag && o.Result != Bool {
		d.Operands = append(d.Operands, lang.Operand{Name: "flag", Type: lang.Bool})
	}
	native := &translate.Native{Run: r.caller(o, o.Kernel), OfOneWave: true}
	if o.Clamped != nil {
		native.Clamped = r.caller(o, o.Clamped)
	}
	return translate.NewMeaning(d, native), nil
}

// caller returns the function by which the machine calls a kernel.
func (r *runner) caller(o *Operation, kernel func(*Frame)) func(*micro.Frame, *micro.Op) {
	return func(f *micro.Frame, op *micro.Op) {
		if mode := r.Specials[micro.Mode]; mode != r.floatsMode {
			r.floats, r.floatsMode = floatsOf(&f.Env), mode
		}
		pair := func(p micro.Pair) Pair { return Pair{(*Register)(f.Vector(p.Lo)), (*Register)(f.Vector(p.Hi))} }
		x := &r.frame
		x.Floats, x.runner, x.Exec, x.Out, x.Dst = &r.floats, r, f.Mask(op.Mask), 0, pair(op.Dst)
		x.Half.register = x.Dst.Lo
		for i, t := range o.Sources {
			if t == Bool {
				x.In = f.Mask(op.Args[i].Lo) & Select(o.Kind == Scalar, 1, ^uint64(0))
			} else {
				x.Src[i] = pair(op.Args[i])
			}
		}
		for i, old := range op.In { // a kernel may read its destination
			if dst := Select(i == 0, x.Dst.Lo, x.Dst.Hi); dst != (*Register)(f.Vector(old)) {
				*dst = *f.Vector(old)
			}
		}
		kernel(x)
		f.SetMask(op.Out[0], x.Out)
	}
}
