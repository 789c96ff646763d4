package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// assemble gives the temporaries their places, and appends the steps to ops.
func (t *run) assemble(ops []micro.Op) []micro.Op {
	t.findLastUses()
	var vectors [micro.MaxVectorTemporaries]int
	var scalars [micro.MaxScalarTemporaries]int
	heads := make([]int, 0, 8) // the Skips and Atomics that have not ended
	var previous *step         // of the last operation, unless a Skip leads past that
	for i := range t.steps {
		s := &t.steps[i]
		switch {
		case s.dead:
			continue
		case s.Detail == nil:
			head := heads[len(heads)-1]
			previous = nil
			ops[head].Distance, heads = int32(len(ops)-head), heads[:len(heads)-1]
			continue
		case s.Form == micro.Skip || s.Form == micro.Atomic:
			heads = append(heads, len(ops))
		}
		for _, words := range [...][]word{s.out, s.lists} {
			for _, w := range words {
				switch w.bank {
				case micro.VectorTemporaries:
					t.place(&t.temporaries[w.n], vectors[:], i)
				case micro.ScalarTemporaries:
					t.place(&t.temporaries[w.n], scalars[:], i)
				}
			}
		}
		if op := t.op(s); previous != nil && t.widen(&ops[len(ops)-1], &op, previous, s) {
			previous = nil
		} else {
			ops, previous = append(ops, op), s
		}
	}
	return ops
}

// widen makes one copy of 64 bits out of two that copy its words. The host is slow to read as one what was stored as two.
func (t *run) widen(first, second *micro.Op, low, high *step) bool {
	copiesWord := func(s *step) bool { return s.Form == micro.Once && s.Op == move && s.Result == lang.U32 }
	if !copiesWord(low) || !copiesWord(high) || second.Dst.Lo != first.Dst.Lo.Plus(1) || second.Args[0].Lo == first.Dst.Lo {
		return false
	}
	switch from, next := low.in[0][0], high.in[0][0]; {
	case from.bank == literal && next.bank == literal:
		first.Args[0] = t.pair(t.scalarConstant(micro.Join(from.n, next.n), 2))
	case second.Args[0].Lo == first.Args[0].Lo.Plus(1):
		first.Args[0].Hi = second.Args[0].Lo
	default:
		return false
	}
	first.Dst.Hi = second.Dst.Lo
	first.Detail = detailOf(detailKey{form: micro.Once, op: move, params: [3]lang.Type{lang.U64}, result: lang.U64})
	return true
}

func (t *run) findLastUses() {
	repeats := false // the steps of an Atomic run many times, so nothing is free again from there on
	for i := range t.temporaries {
		t.temporaries[i].place = -1
	}
	for i := range t.steps {
		s := &t.steps[i]
		if s.dead || s.Detail == nil {
			continue
		}
		repeats = repeats || s.Form == micro.Atomic
		reads := s.reads()
		for _, words := range append(reads[:], s.out) {
			for _, w := range words {
				if w.isTemporary() && repeats {
					t.temporaries[w.n].lastUse = len(t.steps)
				} else if w.isTemporary() {
					t.temporaries[w.n].lastUse = i
				}
			}
		}
	}
}

// place finds a temporary registers that are free at step now. Each of freeFrom is the first step at which one is.
func (t *run) place(tmp *temporary, freeFrom []int, now int) {
	for first := 0; tmp.place < 0; first++ {
		if first+tmp.words > len(freeFrom) {
			refuse("its semantics hold more than %d values at once", len(freeFrom))
		}
		if block := freeFrom[first : first+tmp.words]; slices.Max(block) <= now {
			tmp.place = first
			for i := range block {
				block[i] = tmp.lastUse + 1
			}
		}
	}
}

func (t *run) ref(w word) micro.Ref {
	switch {
	case w.bank == literal:
		return t.Constants.Scalar(micro.Join(w.n, w.n))
	case w.bank == micro.VectorConstants || w.bank == micro.ScalarConstants:
		return micro.Ref(w.n)
	case w.isTemporary():
		return micro.At(w.bank, t.temporaries[w.n].place+int(w.part))
	}
	return micro.At(w.bank, int(w.n))
}

// pair returns the first two words. Of a narrower value, Hi is Lo.
func (t *run) pair(words []word) micro.Pair {
	if len(words) == 0 {
		return micro.Pair{}
	}
	return micro.Pair{Lo: t.ref(words[0]), Hi: t.ref(words[min(1, len(words)-1)])}
}

func (t *run) op(s *step) micro.Op {
	op := micro.Op{Detail: s.Detail, Mask: t.pair(s.mask).Lo, Size: int32(s.size), InExec: !t.looksBeyondExec}
	for i, words := range s.in {
		op.Args[i] = t.pair(words)
	}
	out := s.out
	if s.Form == micro.Native || s.Form == micro.Atomic {
		mask := len(out) - t.lanes/32
		out, op.Out = out[:mask], []micro.Ref{t.ref(out[mask])}
		for _, w := range out {
			op.Out = append(op.Out, t.ref(w)) // Dst has room for only two
		}
		for _, w := range s.lists {
			op.In = append(op.In, t.ref(w))
		}
	}
	op.Dst = t.pair(out)
	if !slices.ContainsFunc(out, func(w word) bool { return !w.isTemporary() }) {
		op.Spare = ^uint32(0)
	}
	return op
}
