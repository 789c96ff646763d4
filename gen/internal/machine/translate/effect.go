package translate

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// effects are the primitives that are one call of the machine, on values that all lanes share.
var effects = map[lang.Op]struct {
	kind   micro.EffectKind
	part   string // what a wave needs for it, beyond its registers
	leaves bool   // the wave may not go straight on
}{
	lang.OpClock:             {micro.Clock, "clock", false},
	lang.OpHWReg:             {micro.HardwareRegister, "hardware register but MODE", false},
	lang.OpSetHWReg:          {micro.SetHardwareRegister, "hardware register but MODE", false},
	lang.OpBarrierSignal:     {micro.BarrierSignal, "barriers", false},
	lang.OpBarrierWait:       {micro.BarrierWait, "barriers", true},
	lang.OpBarrierJoin:       {micro.BarrierJoin, "barriers", false},
	lang.OpBarrierLeave:      {micro.BarrierLeave, "barriers", false},
	lang.OpSetBarrierMembers: {micro.SetBarrierMembers, "barriers", false},
	lang.OpBarrierMembers:    {micro.BarrierMembers, "barriers", false},
	lang.OpBarrierSignals:    {micro.BarrierSignals, "barriers", false},
	lang.OpTrap:              {micro.Trap, "trap handler", false},
	lang.OpEndProgram:        {micro.EndProgram, "", true},
	lang.OpYield:             {micro.Yield, "", true},
}

// machinePrimitive returns the result of a primitive that is more than a function of one lane's values.
func (t *run) machinePrimitive(n *lang.Node) value {
	op := n.Primitive.Op
	if _, isEffect := effects[op]; isEffect {
		return t.effect(n)
	}
	switch op {
	case lang.OpLoad:
		return t.load(n)
	case lang.OpStore:
		return t.store(n)
	case lang.OpAtomic:
		return t.atomic(n)
	case lang.OpReadRelative, lang.OpWriteRelative:
		return t.relative(n)
	case lang.OpMatrixLayout, lang.OpMatrix, lang.OpSparseMatrix, lang.OpScaledMatrix:
		return t.describeMatrix(n)
	case lang.OpMatrixProduct:
		return t.matrixProduct(n)
	case lang.OpUnsupported:
		return t.unsupported(errors.New(n.Args[0].Name))
	case lang.OpInvalidAccess:
		return t.invalidAccess(n.Args[0].Name)
	case lang.OpFeature:
		return t.truth(t.Processor.HasFeature(n.Args[0].Name))
	case lang.OpField:
		return t.constant(lang.I32, uint64(t.inst.setting(isa.Field(n.Args[0].Name))))
	}
	if len(n.Args) == 1 && n.Args[0].Form == lang.Text {
		return t.property(op, t.operand(n.Args[0].Name))
	}
	switch args := t.arguments(n.Args); op {
	case lang.OpDPP:
		return value{Type: args[0].Type, words: t.shuffled(args[0].words)}
	case lang.OpFromLane:
		return t.fromLane(args[0], args[1])
	case lang.OpToLane:
		s := step{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.ToLane, Params: [3]lang.Type{lang.U32, lang.U32}}, mask: t.reached().words}
		s.in[0], s.in[1] = t.inEveryLane(args[0].words), t.inEveryLane(args[1].words)
		return value{Type: lang.U32, words: t.add(s, micro.VectorTemporaries, 1)}
	case lang.OpBallot:
		return t.resize(lang.U64, args[0].as(t.maskType()))
	case lang.OpOwnBit:
		return t.laneMask(args[0])
	}
	refuse("the machine lacks the primitive %s", op)
	return value{}
}

// property answers a question about an operand, which may be missing.
func (t *run) property(op lang.Op, o *isa.Operand) value {
	present := o != nil && !isNull(o)
	if o == nil {
		o = new(isa.Operand)
	}
	switch op {
	case lang.OpPresent:
		return t.truth(present)
	case lang.OpIsConstant:
		return t.truth(o.File == isa.Constant)
	case lang.OpIsLiteral:
		return t.truth(o.Literal)
	case lang.OpIsVector:
		return t.truth(o.File == isa.VGPR || o.File == isa.AGPR)
	case lang.OpDwords:
		return t.u32(o.Dwords)
	case lang.OpOpSel:
		return t.truth(o.OpSel)
	case lang.OpOpSelHi:
		return t.truth(o.OpSelHi)
	case lang.OpHasNeg:
		return t.truth(o.Neg)
	case lang.OpHasNegHi:
		return t.truth(o.NegHi)
	case lang.OpHasAbs:
		return t.truth(o.Abs)
	}
	refuse("the machine lacks the primitive %s", op)
	return value{}
}

func (t *run) effect(n *lang.Node) value {
	e := effects[n.Primitive.Op]
	if e.part != "" {
		t.needsMachine(e.part)
	}
	s := step{Detail: &micro.Detail{Form: micro.Effect, Effect: e.kind}}
	for i, arg := range t.arguments(n.Args) {
		if s.in[i], s.Params[i] = arg.words, arg.Type; arg.varies() {
			refuse("the lanes would give %s different values", n.Primitive.Op)
		}
	}
	t.needsLeave = t.needsLeave || e.leaves
	t.alwaysStops = t.alwaysStops || e.kind == micro.EndProgram && t.path.is(1)
	// The machine always writes 64 bits, and a bool as a mask.
	words := t.add(s, micro.ScalarTemporaries, 2)
	if n.Type == lang.Bool {
		return value{Type: n.Type, words: words[:t.lanes/32]}
	}
	return value{Type: n.Type, words: words[:n.Type.Words()]}
}

func (t *run) unsupported(why error) value {
	if t.path.is(1) {
		refuse("%w", why)
	}
	t.add(step{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.Refuse, Err: t.noSemantics(why)}}, 0, 0)
	return value{}
}

func (t *run) invalidAccess(why string) value {
	t.needsMachine("memory")
	s := step{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.FailInLanes, Err: fmt.Errorf("%w: %s", ErrAccess, why)}}
	s.mask = t.reached().words
	t.add(s, 0, 0)
	return value{}
}

// relative records the reading or the writing of the registers that lie some way after an operand's.
func (t *run) relative(n *lang.Node) value {
	o := t.operand(n.Args[0].Name)
	if o == nil || o.File != isa.VGPR && o.File != isa.SGPR {
		refuse("a relative access must count from a VGPR or an SGPR")
	}
	offset := t.expression(n.Args[1])
	if offset.varies() {
		refuse("the lanes would count different numbers of registers")
	}
	isVector, bank := o.File == isa.VGPR, micro.ScalarTemporaries
	if isVector {
		bank = micro.VectorTemporaries
	}
	s := step{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.ReadRelative, Register: *o, Params: [3]lang.Type{lang.U32}}, mask: t.reached().words}
	s.in[0], s.in[1] = offset.words, t.registers(o)[:1]
	if n.Primitive.Op == lang.OpReadRelative {
		s.size = 4 * n.Type.Words()
		words := t.add(s, bank, n.Type.Words())
		if o.Role == isa.Src0 {
			return t.selectPart(n.Args[0].Name, o, n.Type, t.shuffled(words))
		}
		return t.unpack(n.Type, words, 0, false)
	}
	data := t.expression(n.Args[2])
	if !isVector && data.varies() {
		refuse("the lanes would give an SGPR different values")
	}
	if isVector && t.sdwaSelect(o.Role) != selectDword {
		s.size = 4
		old := value{Type: lang.U32, words: t.add(s, bank, 1)}
		data = t.placePart(n.Args[0].Name, o, data.Type, data.word(0), old)
	}
	s.Detail = &micro.Detail{Form: micro.Effect, Effect: micro.WriteRelative, Register: *o, Params: [3]lang.Type{lang.U32}}
	s.size, s.in[2] = 4*len(data.words), t.inOneBlock(data.words, isVector)
	t.add(s, 0, 0)
	return value{}
}
