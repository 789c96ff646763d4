package term

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

const lanes = 32

// A known is a term, beside its values as the primitives give them with nothing simplified.
type known struct {
	term   *Term
	values [lanes]uint64
}

// A maker makes random terms.
type maker struct {
	*Builder
	*rand.Rand
	acrossLanes bool
	inputs      []known
}

func newMaker(seed uint64) *maker {
	b := NewBuilder(Processor{Processor: float.Processor{Generation: 9, HasIEEEMode: true}, Lanes: lanes})
	b.Mode &^= uint32(seed%2) * 0xf0 // flush denormals
	return &maker{Builder: b, Rand: rand.New(rand.NewPCG(seed, 1))}
}

func (m *maker) edge(bits int) uint64 {
	all := lang.Uint(bits).Mask()
	return [...]uint64{0, 1, all, all >> 1, all>>1 + 1, uint64(bits / 2), 0xffff, all << (bits / 2), all >> 1 &^ (all >> 9), m.Uint64()}[m.IntN(10)] & all
}

func (m *maker) leaf(bits int) (k known) {
	if m.IntN(3) == 0 {
		k.term = m.Const(bits, m.edge(bits))
		for lane := range k.values {
			k.values[lane] = k.term.value
		}
		return k
	}
	if at := slices.IndexFunc(m.inputs, func(k known) bool { return k.term.Bits() == bits }); at >= 0 && m.IntN(2) == 0 {
		return m.inputs[at]
	}
	k.term = m.Input(bits)
	for lane := range k.values {
		k.values[lane] = m.edge(bits)
	}
	copy(k.term.Values()[:], k.values[:])
	m.inputs = append(m.inputs, k)
	return k
}

func (m *maker) apply(op lang.Op, of, to lang.Type, args ...known) (k known) {
	var terms []*Term
	for _, arg := range args {
		terms = append(terms, arg.term)
	}
	k.term, args = m.Apply(op, of, to, terms...), append(args, known{}, known{})
	for lane := range k.values {
		k.values[lane] = op.On(of).For(of, to)(m.env(m.Mode), args[0].values[lane], args[1].values[lane], args[2].values[lane]) & to.Mask()
	}
	return k
}

func (m *maker) integerType(bits int) lang.Type {
	return [...]lang.Type{lang.Uint(bits), lang.Uint(bits), lang.Int(bits)}[m.IntN(3)]
}

func oneOf[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *maker) random(bits, depth int) known {
	if depth == 0 {
		return m.leaf(bits)
	}
	t, other := m.integerType(bits), m.integerType(oneOf(m, 1, 16, 32, 64))
	below := func(t lang.Type) known { return m.random(int(t.Bits), m.IntN(depth)) }
	switch kind := m.IntN(12); {
	case kind < 2:
		return m.apply(oneOf(m, lang.OpResize, lang.OpResize, lang.OpResize, lang.OpSaturate), other, t, below(other))
	case kind == 2:
		return m.apply(lang.OpSelect, t, t, below(lang.Bool), below(t), below(t))
	case kind == 3 && m.acrossLanes && bits == lanes:
		condition := below(lang.Bool)
		k := known{term: m.Ballot(condition.term)}
		for lane, holds := range condition.values {
			for i := range k.values {
				k.values[i] |= holds << lane
			}
		}
		return k
	case kind == 3 && m.acrossLanes && bits == 1:
		mask := below(lang.U32)
		k := known{term: m.OwnBit(mask.term)}
		for lane := range k.values {
			k.values[lane] = mask.values[lane] >> lane & 1
		}
		return k
	case kind < 5 && bits >= 32:
		half := lang.Uint(bits / 2)
		return m.apply(lang.OpConcat, half, t, below(half), below(half))
	case kind < 5 && bits == 1:
		f := oneOf(m, lang.F16, lang.BF16, lang.F32, lang.F64)
		return m.apply(oneOf(m, lang.OpEq, lang.OpLt, lang.OpLe, lang.OpUnordered), f, lang.Bool, below(f), below(f))
	case kind == 5 && bits == 1:
		return m.apply(oneOf(m, lang.OpEq, lang.OpNe, lang.OpLt, lang.OpLe), other, lang.Bool, below(other), below(other))
	case kind == 5 && bits == 32:
		if m.IntN(4) == 0 {
			return m.apply(lang.OpPermuteBytes, lang.Type{}, lang.U32, below(t), below(t), below(t))
		}
		return m.apply(oneOf(m, lang.OpCountOnes, lang.OpLeadingZeros, lang.OpTrailingZeros), other, lang.U32, below(other))
	case kind == 6:
		return m.apply(oneOf(m, lang.OpShl, lang.OpShr), t, t, below(t), below(lang.U32))
	case kind == 7:
		return m.apply(oneOf(m, lang.OpNot, lang.OpNeg, lang.OpAbs, lang.OpReverse), t, t, below(t))
	case kind == 8:
		op := oneOf(m, lang.OpAdd, lang.OpSub, lang.OpMul, lang.OpDiv, lang.OpRem, lang.OpMin, lang.OpMax, lang.OpMulHigh, lang.OpSaturatingAdd, lang.OpSaturatingSub)
		return m.apply(op, t, t, below(t), below(t))
	}
	return m.apply(oneOf(m, lang.OpAnd, lang.OpOr, lang.OpXor, lang.OpAndNot), t, t, below(t), below(t))
}

func TestSimplifyingChangesNoValue(t *testing.T) {
	for seed := range uint64(6000) {
		m := newMaker(seed)
		m.acrossLanes = true
		k := m.random(oneOf(m, 1, 16, 32, 64), 6)
		m.Compile(k.term).Run(lanes)
		if got := k.term.Values()[:lanes]; !slices.Equal(got, k.values[:]) {
			t.Fatalf("seed %d: got %x, want %x", seed, got, k.values)
		}
	}
}

// Whatever an undefined term is taken to be, the bits that are not marked stay the same.
func TestUndefinedBitsCoverEveryChange(t *testing.T) {
	partly := 0
	for seed := range uint64(3000) {
		m := newMaker(seed)
		k := m.random(oneOf(m, 16, 32, 64), 4)
		if len(m.inputs) == 0 {
			continue
		}
		input := m.inputs[0].term
		loose := m.Substitute(k.term, map[*Term]*Term{input: m.Undefined(input.Bits())})
		mask := m.UndefinedBits(loose)
		m.Compile(loose, mask).Run(lanes)
		for lane, want := range k.values {
			if differing := (loose.Values()[lane] ^ want) &^ mask.Values()[lane]; differing != 0 {
				t.Fatalf("seed %d: the bits %#x changed, but are not marked", seed, differing)
			}
		}
		if v := mask.Values()[0]; v != 0 && v != mask.Mask() {
			partly++
		}
	}
	if partly < 100 {
		t.Errorf("only %d terms were partly undefined", partly)
	}
}

func TestSMTAgreesWithThePrimitives(t *testing.T) {
	testenv.Slow(t)
	const count = 600
	var script strings.Builder
	for seed := range uint64(count) {
		m := newMaker(seed)
		k := m.random(oneOf(m, 1, 16, 32, 64), 3)
		q, err := m.SMT(m.Not(m.Eq(k.term, m.Const(k.term.Bits(), k.values[0]))))
		if err != nil || !q.Exact {
			t.Fatalf("seed %d: %v, %+v", seed, err, q)
		}
		script.WriteString("(reset)\n" + q.Text)
		for i, in := range q.Inputs {
			fmt.Fprintf(&script, "(assert (= %s %s))\n", q.Names[i], number(in.Bits(), in.Values()[0]))
		}
		script.WriteString("(check-sat)\n")
	}
	z3 := exec.CommandContext(t.Context(), "z3", "-in")
	z3.Stdin = strings.NewReader(script.String())
	out, err := z3.Output()
	answers := strings.Fields(string(out))
	if at := slices.IndexFunc(answers, func(a string) bool { return a != "unsat" }); err != nil || at >= 0 || len(answers) != count {
		t.Errorf("%v: of %d answers, the first that is not unsat is at %d", err, len(answers), at)
	}
}
