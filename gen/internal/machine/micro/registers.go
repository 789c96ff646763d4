package micro

import (
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Exec is the first word of EXEC.
const Exec = Ref(Specials) + isa.ExecLo*4<<8

// Index returns the register's number in its bank.
func (r Ref) Index() int {
	if r.Bank().IsVector() {
		return int(r>>8) / 4 / len(Register{})
	}
	return int(r>>8) / 4
}

// IsTemporary reports whether r holds a value within one instruction.
func (r Ref) IsTemporary() bool {
	return r.Bank() == VectorTemporaries || r.Bank() == ScalarTemporaries
}

// IsConstant reports whether r is one of the [Constants].
func (r Ref) IsConstant() bool { return r.Bank() == VectorConstants || r.Bank() == ScalarConstants }

// Words returns how many registers an access moves in each lane.
func (op *Op) Words() int { return int(op.Size+3) / 4 }

// HasMask reports whether the operation has a Mask.
func (op *Op) HasMask() bool { return !op.Mask.Bank().IsVector() }

// AccessesMemory reports whether the operation loads or stores.
func (op *Op) AccessesMemory() bool { return Load <= op.Form && op.Form <= Atomic }

// Arguments returns those of Args that the operation has, without the data of a store.
func (op *Op) Arguments() []Pair {
	switch {
	case op.Form == Broadcast, op.Form == Skip, op.Form == Jump:
		return op.Args[:1]
	case op.Form == Shuffle, op.Form == ReadLane, op.AccessesMemory():
		return op.Args[:2]
	}
	n := 0
	for n < len(op.Params) && op.Params[n].Kind != lang.None {
		n++
	}
	return op.Args[:n]
}

// Reads calls f for each register that the operation reads in a wave of so many
// lanes, perhaps twice. It leaves out the registers that a relative access finds.
func (op *Op) Reads(lanes int, f func(Ref)) {
	for _, arg := range op.Arguments() {
		f(arg.Lo)
		f(arg.Hi)
	}
	if op.HasMask() {
		each(op.Mask, lanes/32, f)
	}
	if op.Form == Store || op.Form == StoreOnce || op.Effect == WriteRelative {
		each(op.Args[2].Lo, op.Words(), f)
	}
	for _, r := range op.In {
		f(r)
	}
}

// Writes is Reads for the registers that it writes, in some lanes at least.
func (op *Op) Writes(lanes int, f func(Ref)) {
	switch {
	case op.Form == Load, op.Form == LoadOnce, op.Effect == ReadRelative:
		each(op.Dst.Lo, op.Words(), f)
	case op.Form == Native, op.Form == Atomic:
		each(op.Out[0], lanes/32, f)
		for _, r := range op.Out[1:] {
			f(r)
		}
	case op.Form <= ReadLane, op.Form == Effect && op.Dst.Lo.IsTemporary():
		f(op.Dst.Lo)
		f(op.Dst.Hi)
	}
}

func each(first Ref, count int, f func(Ref)) {
	for i := range count {
		f(first.Plus(i))
	}
}
