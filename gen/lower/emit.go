package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A register is one or more consecutive registers, which may have no place yet.
type register struct {
	file   isa.File
	dwords int
	at     int
}

const unplaced = -1

func newRegister(file isa.File, dwords int) *register { return &register{file, dwords, unplaced} }

func (r *register) words() []word {
	words := make([]word, r.dwords)
	for i := range words {
		words[i] = word{register: r, index: i}
	}
	return words
}

// A word is 32 bits of a value: a part of a register, or else a constant.
type word struct {
	*register
	index     int
	bits      uint32
	undefined bool // any bits will do
}

func (w word) in(file isa.File) bool { return w.register != nil && w.file == file }

// A source is an instruction's operand.
type source struct {
	words        []word
	half, packed bool
	neg, abs     bool
	scalar       bool // it cannot be a VGPR
}

// An instruction with no op copies its one source.
type instruction struct {
	op      isa.Op
	dst     *register
	dstHalf bool
	carry   *register // a second result, which nothing reads
	apart   bool      // dst may not be a source's register
	sources []source
	fields  map[isa.Field]int64
	old     []word // what dst holds before, as for the lanes that DPP does not write
}

// file returns the registers that an instruction works in.
func (inst *instruction) file() isa.File {
	if strings.HasPrefix(string(inst.op), "s_") {
		return isa.SGPR
	}
	return isa.VGPR
}

// An emitter collects instructions, each with operands that the target can encode.
type emitter struct {
	target    *isa.Target
	arguments []*register
	code      []*instruction
	results   map[string][]word // of what has been emitted, so that a rule may use it twice
}

func (m *emitter) newMask() *register { return newRegister(isa.SGPR, m.target.WaveSize()/32) }

func (m *emitter) copy(to *register, words []word) []word {
	m.code = append(m.code, &instruction{dst: to, sources: []source{{words: words}}})
	return to.words()
}

func (m *emitter) binary(op isa.Op, a, b word) ([]word, error) {
	return m.emit(&instruction{op: op, dst: newRegister(isa.VGPR, 1), sources: []source{{words: []word{a}}, {words: []word{b}}}})
}

// toScalar reads the first active lane of the words that are in VGPRs.
func (m *emitter) toScalar(words []word) []word {
	words = slices.Clone(words)
	for i, w := range words {
		if w.in(isa.VGPR) {
			inst := &instruction{op: "v_readfirstlane_b32", dst: newRegister(isa.SGPR, 1), sources: []source{{words: []word{w}}}}
			m.code, words[i] = append(m.code, inst), inst.dst.words()[0]
		}
	}
	return words
}

// isOperand reports whether words are a constant or an aligned tuple.
func isOperand(words []word) bool {
	return len(words) == 1 || words[0].register == words[1].register &&
		(words[0].register == nil || words[0].dwords%2 == 0 && words[0].index%2 == 0 && words[1].index == words[0].index+1)
}

func (m *emitter) emit(inst *instruction) ([]word, error) {
	key := fmt.Sprint(inst.op, inst.sources, inst.fields, inst.old)
	if words, done := m.results[key]; done {
		return words, nil
	}
	_, isDPP := inst.fields[isa.FieldDPPCtrl]
	if slices.ContainsFunc(inst.old, func(w word) bool { return !w.undefined }) {
		// DPP reads every lane before it writes any, so the copy can be its source too.
		if copied := m.copy(inst.dst, inst.old); isDPP && slices.Equal(inst.old, inst.sources[0].words) {
			inst.sources[0].words = copied
		}
	}
	for i := range inst.sources {
		src := &inst.sources[i]
		if inst.file() == isa.SGPR {
			src.words = m.toScalar(src.words)
		}
		if !isOperand(src.words) || isDPP && !src.words[0].in(isa.VGPR) {
			src.words = m.copy(newRegister(inst.file(), len(src.words)), src.words)
		}
	}
	for {
		// Build also refuses operands that break a rule, such as the constant bus's.
		_, err := m.encode(inst, trialPlaces(inst))
		if err == nil {
			break
		}
		if !m.relieve(inst) {
			return nil, fmt.Errorf("%s cannot encode the call: %w", m.target.Name(), err)
		}
	}
	m.code, m.results[key] = append(m.code, inst), inst.dst.words()
	return inst.dst.words(), nil
}

// trialPlaces gives an instruction's registers places that are as legal as their real ones will be.
func trialPlaces(inst *instruction) func(word) int {
	return func(w word) int {
		return 2 + 2*slices.IndexFunc(inst.sources, func(src source) bool { return src.words[0] == w })
	}
}

// relieve moves one source to where more encodings can read it: a literal to
// an SGPR, or else an SGPR or any constant to a VGPR. It reports whether there was one.
func (m *emitter) relieve(inst *instruction) bool {
	isConstant := func(i int) bool { return inst.sources[i].words[0].register == nil }
	remedies := []struct {
		applies func(source int) bool
		to      isa.File
	}{
		{func(i int) bool { return isConstant(i) && !m.inline(inst, i) }, isa.SGPR},
		{func(i int) bool { return inst.file() == isa.VGPR && inst.sources[i].words[0].in(isa.SGPR) }, isa.VGPR},
		{isConstant, inst.file()},
	}
	for _, remedy := range remedies {
		for i, src := range slices.Backward(inst.sources) {
			if src.scalar && remedy.to == isa.VGPR || !remedy.applies(i) {
				continue
			}
			moved := m.copy(newRegister(remedy.to, len(src.words)), src.words)
			for j := range inst.sources {
				if slices.Equal(inst.sources[j].words, src.words) {
					inst.sources[j].words = moved
				}
			}
			return true
		}
	}
	return false
}

// inline reports whether a constant source needs no literal.
func (m *emitter) inline(inst *instruction, at int) bool {
	trial := *inst
	trial.sources = slices.Clone(inst.sources)
	for i, src := range trial.sources {
		if i != at && !src.scalar && !src.words[0].in(inst.file()) {
			trial.sources[i].words = newRegister(inst.file(), len(src.words)).words()
		}
	}
	built, err := m.encode(&trial, trialPlaces(&trial))
	return err == nil && !slices.ContainsFunc(slices.Collect(built.Operands()), func(o isa.Operand) bool { return o.Literal })
}

// encode builds an instruction, given where each word of a register is.
func (m *emitter) encode(inst *instruction, place func(word) int) (isa.Inst, error) {
	var operands []isa.Operand
	results := []source{{words: inst.dst.words(), half: inst.dstHalf}}
	if inst.carry != nil {
		results = append(results, source{words: inst.carry.words()})
	}
	for _, src := range append(results, inst.sources...) {
		o := isa.Const(0)
		if first := src.words[0]; first.register != nil {
			o = isa.Reg(first.file, place(first), len(src.words))
			o.Half = src.half && first.file == isa.VGPR && m.target.HasFeature("real-true16")
		}
		for i, w := range src.words {
			o.Value |= uint64(w.bits) << (32 * i)
		}
		o.Neg, o.Abs, o.NegHi = src.neg, src.abs, src.neg && src.packed
		operands = append(operands, o)
	}
	return m.target.Build(inst.op, operands, inst.fields)
}
