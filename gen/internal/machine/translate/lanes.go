package translate

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/dpp"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A shuffle is DPP: each lane takes a source from another lane.
type shuffle struct {
	used  bool
	from  value // the lane to read
	reach int   // which is in the same aligned block of so many
	valid value // false where the source is zero instead
}

// prepareDPP works out an instruction's shuffle, and switches off the lanes that it leaves unwritten.
func (t *run) prepareDPP() {
	in := t.inst
	if t.shuffle.used = in.Flags&(isa.DPP16|isa.DPP8) != 0; !t.shuffle.used {
		return
	}
	source, control := dpp.Source8, in.setting(isa.FieldDPP8)
	enabled, zeroes := ^uint64(0), true
	if in.Flags&isa.DPP16 != 0 {
		source, control = dpp.Source, in.setting(isa.FieldDPPCtrl)
		enabled, zeroes = dpp.Enabled(in.setting(isa.FieldRowMask), in.setting(isa.FieldBankMask)), in.setting(isa.FieldBoundCtrl) != 0
	}
	var inRange uint64
	var sources [64]int
	t.shuffle.reach = 8
	for lane := range t.lanes {
		if sources[lane] = source(control, lane); sources[lane] == dpp.NoLane {
			sources[lane] = lane
		} else {
			inRange |= 1 << lane
		}
		t.shuffle.reach = max(t.shuffle.reach, 1<<bits.Len(uint(sources[lane]^lane)))
	}
	t.shuffle.from = t.laneConstant(func(lane int) int { return sources[lane] })
	valid := t.laneMask(t.constant(lang.U64, inRange))
	if in.setting(isa.FieldFetchInactive) == 0 {
		valid = t.binary(lang.OpAnd, valid, t.readsActiveLane(&sources))
	}
	t.active, t.shuffle.valid = t.binary(lang.OpAnd, t.active, t.laneMask(t.constant(lang.U64, enabled))), valid
	if !zeroes {
		t.active, t.shuffle.valid = t.binary(lang.OpAnd, t.active, valid), t.truth(true)
	}
}

// readsActiveLane returns whether the lane that each reads is active, with no work where all are.
func (t *run) readsActiveLane(sources *[64]int) (reads value) {
	exec := t.execMask()
	allActive := t.apply(lang.OpEq, lang.Bool, exec.as(t.maskType()), t.truth(true).as(t.maskType()))
	t.under(t.not(allActive), func() {
		reads = t.truth(false)
		for i := range exec.words {
			// A lane in the other word gets a position beyond this one's bits.
			position := t.laneConstant(func(lane int) int { return sources[lane] ^ 32*i })
			reads = t.binary(lang.OpOr, reads, t.apply(lang.OpBit, lang.Bool, exec.word(i), position))
		}
	})
	return t.binary(lang.OpOr, allActive, reads)
}

// shuffled applies DPP, if the instruction has it.
func (t *run) shuffled(words []word) []word {
	if !t.shuffle.used {
		return words
	}
	moved := take(&t.wordPool, len(words))
	for i, w := range words {
		moved[i] = t.choose(t.shuffle.valid, t.fromLane(t.valueOf(lang.U32, w), t.shuffle.from), t.u32(0)).words[0]
	}
	return moved
}

// fromLane returns what v is in another lane.
func (t *run) fromLane(v, lane value) value {
	switch {
	case !v.varies():
		return v
	case v.Type == lang.Bool:
		return t.apply(lang.OpEq, lang.Bool, t.fromLane(t.resize(lang.U32, v), lane), t.u32(1))
	case len(v.words) == 2:
		return t.join(v.Type, t.fromLane(v.word(0), lane), t.fromLane(v.word(1), lane))
	}
	s := step{Detail: detailOf(detailKey{form: micro.ReadLane}), in: [3][]word{v.words, lane.words}}
	if !lane.varies() {
		return value{Type: v.Type, words: t.addPure(s, micro.ScalarTemporaries, 1)}
	}
	s.Detail, s.mask, s.size = detailOf(detailKey{form: micro.Shuffle}), t.care.words, t.lanes
	if t.shuffle.used && lane.equal(t.shuffle.from) {
		s.size = t.shuffle.reach
	}
	return value{Type: v.Type, words: t.addPure(s, micro.VectorTemporaries, 1)}
}

// inFirstActiveLane reads vector registers in the first active lane, or in lane 0 if there is none.
func (t *run) inFirstActiveLane(words []word) []word {
	first := t.apply(lang.OpTrailingZeros, lang.U32, t.execMask().as(t.maskType()))
	scalars := take(&t.wordPool, len(words))
	for i, w := range words {
		scalars[i] = t.fromLane(t.valueOf(lang.U32, w), first).words[0]
	}
	return scalars
}
