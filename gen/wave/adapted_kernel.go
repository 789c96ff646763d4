package wave

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A signature is a definition's operands as an Operation gives them.
type signature struct {
	result       Type
	sources      []Type
	flag, clamps bool
}

// signatureOf returns the signature of statements that need no more than a Frame holds.
func signatureOf(m *translate.Meaning) (s signature, ok bool) {
	var sources [maxSources]Type
	for _, o := range m.Operands {
		t, position := typeOf(o.Type), slices.Index(sourceNames[:], o.Name)
		switch {
		case t == 0 || m.Scope == lang.Packed && o.Type.Bits != 16:
			return s, false
		case o.Name == "d":
			s.result = t
		case o.Name == "flag" && t == Bool:
			s.flag = true
		case position < 0:
			return s, false
		default:
			sources[position] = t
		}
	}
	s.sources = slices.DeleteFunc(slices.Clone(sources[:]), func(t Type) bool { return t == 0 })
	if slices.Contains(sources[:len(s.sources)], 0) {
		return s, false
	}
	readsSCC, setsSCC := 0, 0
	for n := range m.Nodes() {
		_, isState := lang.States[n.Name]
		switch {
		case n.Form == lang.Assign && n.Args[0].Name == "scc":
			setsSCC++
		case n.Form == lang.Apply && n.Primitive.For == nil && m.Native == nil && !slices.Contains([]string{"feature", "dpp"}, n.Primitive.Name):
			return s, false
		case n.Form != lang.Variable || !isState || n.Name == "generation" || m.Native != nil:
		case n.Name == "scc":
			readsSCC++
		case n.Name == "clamp":
			s.clamps = true
		default:
			return s, false
		}
	}
	if s.flag = s.flag || setsSCC > 0; readsSCC > setsSCC {
		s.sources = append(s.sources, Bool)
	}
	if s.result == 0 && s.flag {
		s.result, s.flag = Bool, false
	}
	return s, s.result != 0 && len(s.sources) <= maxSources
}

// A kernelMachine runs statements for a Kernel. The sources are in its first
// three pairs of registers and the result in the fourth, and a bool is in VCC or SCC.
type kernelMachine struct {
	*machine.Lone
	vgprs        [2*maxSources + 2]micro.Register
	sgprs        [micro.SGPRCount]uint32
	meaning      *translate.Meaning
	translations map[*translate.Instruction]*machine.Translation
}

const resultRegister = 2 * maxSources

func newKernelMachine(p translate.Processor) *kernelMachine {
	k := &kernelMachine{translations: map[*translate.Instruction]*machine.Translation{}}
	k.Lone = machine.NewLone(p, func(isa.Op) (*translate.Meaning, error) { return k.meaning, nil }, k.vgprs[:], &k.sgprs)
	return k
}

// anyProcessor runs a kernel on a Frame that no wave made.
type anyProcessor struct{}

func (anyProcessor) Generation() int        { return 12 }
func (anyProcessor) WaveSize() int          { return 64 }
func (anyProcessor) HasFeature(string) bool { return false }

func (x *Frame) machine() *kernelMachine {
	r := x.runner
	if r == nil {
		return newKernelMachine(anyProcessor{})
	}
	if r.inner == nil {
		r.inner = newKernelMachine(r.owner.target)
	}
	r.inner.SetModeRegister(r.Specials[micro.Mode])
	return r.inner
}

func (s signature) instruction(m *translate.Meaning, clamp bool) *translate.Instruction {
	in := &translate.Instruction{Flags: isa.ReadsVCC | isa.WritesVCC, Fields: []translate.Field{{Name: isa.FieldClamp, Value: int64(Bit(clamp))}}}
	for _, o := range m.Operands {
		if o.Type == lang.Bool {
			continue
		}
		operand := isa.Reg(isa.VGPR, resultRegister, o.Type.Words())
		if position := slices.Index(sourceNames[:], o.Name); position >= 0 {
			operand.Index = 2 * position
		}
		operand.Role, _ = lang.RoleOf(o.Name)
		in.Operands = append(in.Operands, operand)
	}
	return in
}

// kernel returns a Kernel that runs the statements.
func (s signature) kernel(m *translate.Meaning, clamp bool) func(*Frame) {
	in := s.instruction(m, clamp)
	return func(x *Frame) {
		k := x.machine()
		if k.translations[in] == nil {
			k.meaning = m
			t, err := k.TranslateUnencoded(*in)
			if err != nil {
				panic("wave: " + err.Error()) // a Kernel has no way to fail
			}
			k.translations[in] = t
		}
		for i, t := range s.sources {
			k.put(2*i, t, x.Src[i])
		}
		k.SetSpecial64(isa.ExecLo, x.Exec)
		k.SetSpecial64(isa.VCCLo, x.In)
		k.SetSpecial64(micro.SCC, -(x.In & 1))
		if err := k.Execute(k.translations[in]); err != nil {
			panic("wave: " + err.Error())
		}
		if s.flag || s.result == Bool {
			x.Out = Select(m.Scope == lang.Scalar, k.Special64(micro.SCC)&1, k.Special64(isa.VCCLo)&x.Exec)
		}
		k.get(x, s.result, m.Scope == lang.Packed)
	}
}

func (k *kernelMachine) put(register int, t Type, from Pair) {
	if t != Bool {
		k.vgprs[register] = *from.Lo
	}
	if t >= U64 {
		k.vgprs[register+1] = *from.Hi
	}
}

func (k *kernelMachine) get(x *Frame, t Type, packed bool) {
	lo, hi := &k.vgprs[resultRegister], &k.vgprs[resultRegister+1]
	for lane := range x.Active() {
		switch {
		case t == Bool:
		case t >= U64:
			x.Dst.Lo[lane], x.Dst.Hi[lane] = lo[lane], hi[lane]
		default:
			x.Dst.Lo[lane] = Select(t >= U32 || packed, lo[lane], lo[lane]&0xffff)
		}
	}
}
