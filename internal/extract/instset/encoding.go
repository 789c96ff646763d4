package instset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

const maxBits = 128

// An encoding is a record's Inst field.
type encoding struct {
	mask, bits [2]uint64
	fields     map[string]ranges
}

func encodingOf(r *tdparse.Record) (encoding, error) {
	inst := r.Value("Inst").Bits()
	size := 8 * number(r, "Size")
	switch {
	case size <= 0 || size > maxBits || size%32 != 0:
		return encoding{}, fmt.Errorf("its Size of %d bytes is not 4, 8, 12 or 16", size/8)
	case len(inst) < size:
		return encoding{}, fmt.Errorf("its Inst has %d bits, but its Size is %d bytes", len(inst), size/8)
	case computesFromOperands(r, inst):
		return encoding{}, errors.New("its Inst computes bits from an operand, and cannot be inverted")
	case hasStuckExpression(r, inst):
		return encoding{}, unresolvedError("its Inst has bits whose expression has no value")
	}
	e := encoding{fields: map[string]ranges{}}
	for at, b := range inst[:size] {
		switch {
		case b.Kind == tdparse.Zero || b.Kind == tdparse.One:
			e.fix(at, b.Kind == tdparse.One)
		case b.Kind == tdparse.Ref && b.Index >= 64:
			return encoding{}, fmt.Errorf("its operand $%s has more than 64 bits", b.Field)
		case b.Kind == tdparse.Ref:
			e.fields[b.Field] = e.fields[b.Field].with(uint8(at), uint8(b.Index))
		}
	}
	return e, nil
}

// computesFromOperands tells two kinds of expression in Inst apart. TableGen
// leaves one that comes to ? as it is, and such a bit is merely unused.
func computesFromOperands(r *tdparse.Record, inst []tdparse.BitValue) bool {
	if !slices.ContainsFunc(inst, func(b tdparse.BitValue) bool { return b.Kind == tdparse.Expr }) {
		return false
	}
	zeros := map[string]int64{}
	for _, list := range operandLists {
		_, args := r.Value(list).Dag()
		for _, arg := range args {
			zeros[arg.Name] = 0
		}
	}
	resolved := r.Resolve("Inst", zeros).Bits()
	for i, b := range inst {
		if b.Kind == tdparse.Expr && (i >= len(resolved) || resolved[i].Kind == tdparse.Zero || resolved[i].Kind == tdparse.One) {
			return true
		}
	}
	return false
}

// hasStuckExpression reports whether Inst has an expression that cannot come to ?,
// such as a number that does not fit its bits.
func hasStuckExpression(r *tdparse.Record, inst []tdparse.BitValue) bool {
	var expressions, unset int
	for _, b := range inst {
		switch b.Kind {
		case tdparse.Expr:
			expressions++
		case tdparse.Unknown:
			unset++
		}
	}
	return expressions > 0 && strings.Count(r.Value("Inst").String(), "?") < unset+expressions
}

func (e *encoding) fix(at int, one bool) {
	e.mask[at/64] |= 1 << (at % 64)
	if one {
		e.bits[at/64] |= 1 << (at % 64)
	}
}

func (e *encoding) isFixed(at uint8) bool { return e.mask[at/64]>>(at%64)&1 != 0 }

// preset makes 1 the default of a bit that is neither fixed nor one of the operands'.
func (d *draft) preset(at uint8) {
	for _, o := range d.operands {
		if slices.ContainsFunc(o.bits, func(r isa.BitRange) bool { return r.At <= at && at < r.At+r.Width }) {
			return
		}
	}
	d.bits[at/64] |= 1 << (at % 64) &^ d.mask[at/64]
}

// ranges says where the bits of one value are.
type ranges []isa.BitRange

// with adds one bit.
func (rs ranges) with(at, from uint8) ranges {
	if n := len(rs) - 1; n >= 0 && rs[n].At+rs[n].Width == at && rs[n].From+rs[n].Width == from {
		rs[n].Width++
		return rs
	}
	return append(rs, isa.BitRange{At: at, Width: 1, From: from})
}

// find returns where one bit of the value is.
func (rs ranges) find(from uint8) (at uint8, ok bool) {
	for _, r := range rs {
		if r.From <= from && from < r.From+r.Width {
			return r.At + from - r.From, true
		}
	}
	return 0, false
}

// at is find for a source modifier, which is never at bit 0.
func (rs ranges) at(from uint8) uint8 {
	at, _ := rs.find(from)
	return at
}

func (rs ranges) has(from uint8) bool {
	_, ok := rs.find(from)
	return ok
}
