package translate

import (
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The limits on one instruction.
const (
	maxSteps = 1 << 13
	maxWork  = 1 << 20
	maxDepth = 64
)

// move is the primitive that copies.
const move = lang.OpReinterpret

// A step is a micro-operation whose temporaries have no places yet.
type step struct {
	*micro.Detail // nil for the end of what a Skip or an Atomic covers

	out  []word
	in   [3][]word
	mask []word
	size int

	given  [3]value // the arguments before they were broadcast
	lists  []word   // what becomes Detail.In
	closed bool     // it may not have run, so no later step can reuse its result
	dead   bool
}

// reads yields each list of words that s reads.
func (s *step) reads() [5][]word { return [...][]word{s.in[0], s.in[1], s.in[2], s.mask, s.lists} }

func (s *step) isPure() bool { return s.Detail != nil && s.Form <= micro.ReadLane }

// A temporary is one or more neighbouring registers that a step writes.
type temporary struct {
	words    int
	producer int // in steps
	lastUse  int
	place    int
	live     bool
}

// add records a step, and gives it n words of result.
func (t *run) add(s step, bank micro.Bank, n int) []word {
	if len(t.steps) >= maxSteps {
		refuse("its semantics need more than %d steps", maxSteps)
	}
	if n > 0 {
		s.out = t.newTemporary(bank, n)
	}
	t.steps = append(t.steps, s)
	return s.out
}

// newTemporary returns the words of a result of the next step.
func (t *run) newTemporary(bank micro.Bank, n int) []word {
	t.temporaries = append(t.temporaries, temporary{words: n, producer: len(t.steps)})
	return t.consecutive(word{bank: bank, n: uint32(len(t.temporaries) - 1)}, n)
}

// producer returns the step whose result is exactly v, or nil.
func (t *run) producer(v value) *step {
	if len(v.words) == 0 || !v.words[0].isTemporary() {
		return nil
	}
	s := &t.steps[t.temporaries[v.words[0].n].producer]
	if len(s.out) < len(v.words) || !slices.Equal(s.out[:len(v.words)], v.words) {
		return nil
	}
	return s
}

// addPure is add for a step that an equal one just before it makes needless.
func (t *run) addPure(s step, bank micro.Bank, n int) []word {
	const lookBack = 48
	for i := len(t.steps) - 1; i >= max(0, len(t.steps)-lookBack); i-- {
		earlier := &t.steps[i]
		if earlier.Detail == s.Detail && !earlier.closed &&
			slices.Equal(earlier.in[0], s.in[0]) && slices.Equal(earlier.in[1], s.in[1]) && slices.Equal(earlier.in[2], s.in[2]) {
			return earlier.out
		}
	}
	return t.add(s, bank, n)
}

// emit records a primitive of the form Lanes or Once.
func (t *run) emit(form micro.Form, op lang.Op, result lang.Type, args ...value) value {
	key := detailKey{form: form, op: op, result: result}
	var s step
	for i, arg := range args {
		key.params[i], s.given[i], s.in[i] = arg.Type, arg, arg.words
	}
	s.Detail = detailOf(key)
	hasScalar := false
	for i, arg := range args {
		switch bits, known := arg.known(); {
		case arg.Type == lang.Bool:
		case form == micro.Once && known && arg.Bits > 32:
			s.in[i] = t.scalarConstant(bits, 2) // neighbouring words are found more quickly
		case form == micro.Once:
		case !hasScalar && !known && !arg.varies() && vector.TakesScalar(s.Detail, i):
			hasScalar = true
		default:
			s.in[i] = t.inEveryLane(arg.words)
		}
	}
	bank, words := micro.ScalarTemporaries, result.Words()
	switch {
	case result == lang.Bool && form == micro.Once:
		words = 2
	case result == lang.Bool:
		s.mask, words = t.care.words, t.lanes/32
	case form == micro.Lanes:
		s.mask, bank = t.care.words, micro.VectorTemporaries
	}
	v := value{Type: result, words: t.addPure(s, bank, words)}
	if result == lang.Bool {
		v.words, v.perLane = v.words[:t.lanes/32], form == micro.Lanes
	}
	return v
}

// inEveryLane returns words as vector registers.
func (t *run) inEveryLane(words []word) []word {
	if !slices.ContainsFunc(words, func(w word) bool { return !w.bank.IsVector() }) {
		return words
	}
	vectors := take(&t.wordPool, len(words))
	for i, w := range words {
		switch {
		case w.bank.IsVector():
			vectors[i] = w
		case w.bank == literal:
			vectors[i] = word{bank: micro.VectorConstants, n: uint32(t.Constants.Filled(w.n))}
		default:
			s := step{Detail: detailOf(detailKey{form: micro.Broadcast}), in: [3][]word{words[i : i+1]}, mask: t.care.words}
			vectors[i] = t.addPure(s, micro.VectorTemporaries, 1)[0]
		}
	}
	return vectors
}

// copyWord records the copy of one word to a register, in the lanes of mask if that is a vector.
func (t *run) copyWord(to, from word, mask []word) {
	key := detailKey{form: micro.Once, op: move, params: [3]lang.Type{lang.U32}, result: lang.U32}
	switch {
	case !to.bank.IsVector():
		mask = nil
	case from.bank.IsVector():
		key.form = micro.Lanes
	default:
		key = detailKey{form: micro.Broadcast}
	}
	t.add(step{Detail: detailOf(key), out: t.consecutive(to, 1), in: [3][]word{t.consecutive(from, 1)}, mask: mask}, 0, 0)
}

// inOneBlock returns words as neighbouring registers of a vector or a scalar bank.
func (t *run) inOneBlock(words []word, isVector bool) []word {
	if areConsecutive(words) && words[0].bank != literal && words[0].bank.IsVector() == isVector {
		return words
	}
	bank := micro.ScalarTemporaries
	if isVector {
		bank = micro.VectorTemporaries
	}
	block := t.newTemporary(bank, len(words))
	for i, w := range words {
		t.copyWord(block[i], w, t.care.words)
	}
	return block
}

type detailKey struct {
	form     micro.Form
	op       lang.Op
	params   [3]lang.Type
	result   lang.Type
	space    lang.Space
	inverted bool
}

var details = struct {
	sync.RWMutex
	byKey map[detailKey]*micro.Detail
}{byKey: map[detailKey]*micro.Detail{}}

func detailOf(key detailKey) *micro.Detail {
	details.RLock()
	d := details.byKey[key]
	details.RUnlock()
	if d != nil {
		return d
	}
	d = &micro.Detail{Form: key.form, Op: key.op, Params: key.params, Result: key.result, Space: key.space, Inverted: key.inverted}
	if key.op != lang.NoOp {
		p, generic := resolve(key.op, key.params)
		d.Func = p.For(generic, key.result)
	}
	details.Lock()
	defer details.Unlock()
	details.byKey[key] = d
	return d
}

// resolve returns the row of a primitive that takes the given types, and its T.
func resolve(op lang.Op, params [3]lang.Type) (p *lang.Primitive, generic lang.Type) {
	if i := op.Overloads()[0].GenericIndex(); i >= 0 {
		generic = params[i]
	}
	if p = op.On(generic); p == nil {
		refuse("%s does not take %s", op, generic)
	}
	return p, generic
}
