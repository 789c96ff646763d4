package functions

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/tdgen/tdgen/gen/alu"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

const (
	instructionsTried = 16 // for each operation, with other modifiers and on other processors
	lanesTried        = 8  // in each run of a vector operation
	everyMode         = 128
)

// modeNumbered returns each combination of a rounding, the denormal controls, DX10_CLAMP, IEEE and FP16_OVFL.
// After those it gives f32 other controls than the rest.
func modeNumbered(n uint32, r *rand.Rand) uint32 {
	if n >= everyMode {
		return r.Uint32() & (1<<23 | 0x3ff)
	}
	return n&3*0x5 | n>>2&3*0x50 | n>>4&3<<8 | n>>6<<23
}

// compare runs a function and the engine on the same values, and returns its last trial.
func compare(t *testing.T, f *functions.Function, function reflect.Value) (tr *trial) {
	r := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(f.Name))), 0))
	plain, err := f.Op.Engine()
	must(t, err)
	rounds := uint32(2)
	if slices.ContainsFunc(f.Params, func(v functions.Value) bool { return v.Kind == functions.Mode }) {
		rounds = everyMode/instructionsTried + 2
	}
	for i := range uint32(instructionsTried) {
		tr = newTrial(t, r, f, function, plain)
		for round := range rounds {
			mode := modeNumbered(round*instructionsTried+i, r)
			tr.mode.SetRegister(mode)
			tr.Wave.SetModeRegister(mode)
			if problem := tr.round(); problem != "" {
				t.Errorf("%s on %v under MODE %#x: %s", f.Name, tr.cpu, mode, problem)
				return tr
			}
		}
	}
	return tr
}

// A trial is a function, and one instruction of its operation.
type trial struct {
	*optest.Call
	*rand.Rand
	f        *functions.Function
	function reflect.Value
	cpu      optest.Processor
	mode     *alu.Mode
	fixed    map[functions.Value]any // the arguments that the instruction decides
}

func newTrial(t *testing.T, r *rand.Rand, f *functions.Function, function reflect.Value, plain engine.Operation) *trial {
	def, _ := f.Op.Definition()
	tr := &trial{Rand: r, f: f, function: function, cpu: optest.Processor{Gen: 6 + r.IntN(8)}, fixed: map[functions.Value]any{}}
	for n := range def.Nodes() {
		if n.Form == lang.Apply && n.Primitive.Op == lang.OpFeature && r.IntN(3) == 0 {
			tr.cpu.Features = append(tr.cpu.Features, n.Args[0].Name)
		}
	}
	tr.Call, tr.mode = optest.New(t, tr.cpu, []engine.Operation{plain}, plain.Op), alu.DefaultMode(tr.cpu)
	for _, v := range f.Params {
		switch {
		case v.Kind == functions.Processor:
			tr.fixed[v] = tr.cpu
		case v.Kind == functions.Mode:
			tr.fixed[v] = tr.mode
		case v.Kind == functions.Modifiers:
			tr.fixed[v] = tr.modify(v.Name)
		case v.Kind == functions.Field:
			tr.fixed[v] = r.Int32N(4 << (6 * r.IntN(2)))
			tr.Field(isa.Field(v.Name), int64(tr.fixed[v].(int32)))
		case v.Name == "clamp":
			tr.fixed[v] = tr.coin()
			tr.Field(isa.FieldClamp, int64(lang.Bit(tr.fixed[v].(bool))))
		case v.Name == "imm":
			tr.Set(v.Name, 0, tr.element(v.Type))
		}
	}
	return tr
}

func (tr *trial) coin() bool { return tr.IntN(2) == 0 }

// modify gives an operand those modifiers that the statements apply themselves.
func (tr *trial) modify(name string) alu.Modifiers {
	o, def := tr.Operand(name), tr.Definition
	if asks(def, name, lang.OpOpSel, lang.OpOpSelHi) {
		o.OpSel, o.OpSelHi = tr.coin(), tr.coin()
	}
	if asks(def, name, lang.OpHasNeg, lang.OpHasNegHi, lang.OpHasAbs) {
		o.Neg, o.NegHi, o.Abs = tr.coin(), tr.coin(), tr.coin()
	}
	if asks(def, name, lang.OpIsConstant, lang.OpIsLiteral, lang.OpIsVector) && tr.coin() {
		o.File, o.Value, o.Literal = isa.Constant, tr.Uint64N(65), tr.coin()
	}
	if asks(def, name, lang.OpPresent) && tr.coin() {
		tr.Omit(name)
		return alu.Modifiers{Absent: true}
	}
	return alu.Modifiers{
		OpSel: o.OpSel, OpSelHi: o.OpSelHi, Neg: o.Neg, NegHi: o.NegHi, Abs: o.Abs,
		Vector: o.File == isa.VGPR, Constant: o.File == isa.Constant, Literal: o.Literal,
	}
}

// element returns a value that is often at an edge of its type.
func (tr *trial) element(t lang.Type) uint64 {
	if t = t.Element(); t.HasArithmetic() || t.IsInteger() && t.Bits >= 16 {
		return lanetest.Random(tr.Rand, t.String(), int(t.Bits)) & t.Mask()
	}
	return tr.Uint64() & t.Mask()
}

// round compares some lanes of one run of a vector operation, or as many runs of a scalar one.
func (tr *trial) round() (problem string) {
	runs, lanes := lanesTried, []int{0}
	if tr.Definition.Scope != lang.Scalar {
		runs, lanes = 1, tr.Perm(64)[:lanesTried]
	}
	for range runs {
		var exec uint64
		for _, lane := range lanes {
			exec |= 1 << lane
		}
		tr.Wave.SetSpecial64(isa.ExecLo, exec)
		tr.randomize(lanes)
		arguments := make([][]reflect.Value, len(lanes))
		for i, lane := range lanes {
			arguments[i] = tr.arguments(lane)
		}
		tr.MustRun()
		for i, lane := range lanes {
			for at, result := range tr.function.Call(arguments[i]) {
				v := tr.f.Results[at]
				if want := tr.read(v, lane, result.Type()); !slices.Equal(bytesOf(result), bytesOf(want)) {
					return fmt.Sprintf("%s is %x, and in the engine %x, for %v", v.Name, bytesOf(result), bytesOf(want), arguments[i])
				}
			}
		}
	}
	return ""
}

// wholeType is a value's type, which for an operand of a packed operation is a pair.
func (tr *trial) wholeType(v functions.Value) lang.Type {
	if v.Kind == functions.Operand && tr.Definition.Scope == lang.Packed {
		v.Type.Len = 2
	}
	return v.Type
}

// operand returns the instruction's operand for a value, or nil.
func (tr *trial) operand(v functions.Value) *isa.Operand {
	role, _ := lang.RoleOf(v.Name)
	if v.Kind != functions.Operand || !slices.ContainsFunc(tr.Inst.Operands, func(o isa.Operand) bool { return o.Role == role }) {
		return nil
	}
	return tr.Operand(v.Name)
}

// randomize sets the results too, which must not matter unless they are also parameters.
func (tr *trial) randomize(lanes []int) {
	var last uint64
	for _, lane := range lanes {
		for _, v := range slices.Concat(tr.f.Results, tr.f.Params) {
			switch o, t := tr.operand(v), tr.wholeType(v); {
			case v.Name == "scc":
				tr.SetSCC(tr.coin())
			case v.Name == "m0":
				tr.Wave.Specials[isa.M0] = tr.Uint32()
			case v.Name == "vcc":
				tr.Wave.SetSpecial64(isa.VCCLo, tr.element(lang.U64))
			case v.Name == "exec" && tr.Definition.Scope == lang.Scalar:
				tr.Wave.SetSpecial64(isa.ExecLo, tr.element(lang.U64))
			case o == nil || o.File == isa.Constant:
			case t == lang.Bool:
				tr.Set(v.Name, lane, tr.Uint64())
			default:
				for i := range max(int(t.Len), 1) {
					if tr.IntN(8) > 0 { // so some operands are equal
						last = tr.element(t)
					}
					tr.field(v.Name, lane, i, t, &last)
				}
			}
		}
	}
}

// field returns an element of an operand in its registers, after replacing it with *set if that is not nil.
func (tr *trial) field(name string, lane, i int, t lang.Type, set *uint64) (value uint64) {
	for done, size := 0, int(t.Bits); done < size; {
		at := i*size + done
		word, shift := tr.Word(name, lane, at/32), at%32
		count := min(size-done, 32-shift)
		mask := uint32(1<<count-1) << shift
		if set != nil {
			*word = *word&^mask | uint32(*set>>done)<<shift&mask
		}
		value |= uint64(*word&mask>>shift) << done
		done += count
	}
	return value
}

func (tr *trial) arguments(lane int) []reflect.Value {
	args := make([]reflect.Value, len(tr.f.Params))
	for i, v := range tr.f.Params {
		switch fixed, isFixed := tr.fixed[v]; {
		case isFixed:
			args[i] = reflect.ValueOf(fixed)
		case v.Name == "pc":
			args[i] = reflect.ValueOf(uint64(optest.Address + tr.Inst.Len))
		default:
			args[i] = tr.read(v, lane, tr.function.Type().In(i))
		}
	}
	return args
}

// read returns what the wave holds for a value, as a Go type.
func (tr *trial) read(v functions.Value, lane int, goType reflect.Type) reflect.Value {
	o, t, value := tr.operand(v), tr.wholeType(v), reflect.New(goType).Elem()
	for i := range max(int(t.Len), 1) {
		var bits uint64
		switch {
		case v.Kind != functions.Operand:
			bits = tr.state(v, lane)
		case o == nil:
		case o.File == isa.Constant:
			bits = o.Value >> (i * int(t.Bits)) & t.Mask()
		case t == lang.Bool:
			bits = tr.Get(v.Name, lane)
		default:
			bits = tr.field(v.Name, lane, i, t, nil)
		}
		element := value
		if t.Len != 0 {
			element = value.Index(i)
		}
		setBits(element, uint64(t.Extend(bits)))
	}
	return value
}

func (tr *trial) state(v functions.Value, lane int) uint64 {
	switch {
	case v.Kind == functions.LaneBit:
		return tr.Wave.Special64(isa.VCCLo) >> lane & 1
	case v.Name == "scc":
		return lang.Bit(tr.SCC())
	}
	return map[string]uint64{
		"m0": uint64(tr.Wave.Specials[isa.M0]), "pc": tr.Wave.PC, "lane": uint64(lane), "wave_size": 64,
		"exec": tr.Wave.Special64(isa.ExecLo), "vcc": tr.Wave.Special64(isa.VCCLo),
	}[v.Name]
}

// setBits and bytesOf go by memory, since package reflect would quiet a float32's signalling NaN.
func setBits(v reflect.Value, bits uint64) {
	switch p := v.Addr().UnsafePointer(); v.Type().Size() {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

func bytesOf(v reflect.Value) []byte {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return unsafe.Slice((*byte)(copied.UnsafePointer()), v.Type().Size())
}
