package mc

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// maxSize is the size of the longest instruction, in bytes.
const maxSize = 16

// A word holds an instruction's bytes as memory has them, the first lowest. A
// machine moves each pattern and field to that order once, so that decoding is
// the same for every size and byte order.
type word struct{ lo, hi uint64 }

func load(code []byte) word {
	if len(code) < maxSize {
		var padded [maxSize]byte
		copy(padded[:], code)
		code = padded[:]
	}
	return word{binary.LittleEndian.Uint64(code), binary.LittleEndian.Uint64(code[8:])}
}

func (w word) and(mask word) word { return word{w.lo & mask.lo, w.hi & mask.hi} }

func (w word) count() int { return bits.OnesCount64(w.lo) + bits.OnesCount64(w.hi) }

// or sets bits from a position up. They must not straddle the two halves.
func (w *word) or(at uint8, value uint64) {
	if at < 64 {
		w.lo |= value << at
	} else {
		w.hi |= value << (at - 64)
	}
}

// from returns the bits from a position up to the end of its half.
func (w word) from(at uint8) uint64 {
	if at < 64 {
		return w.lo >> at
	}
	return w.hi >> (at - 64)
}

// firstBytes returns the mask of the first n bytes.
func firstBytes(n int) word { return word{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1} }

// placement returns where in a word each bit of an instruction of some size is.
func (m *Machine) placement(size int) ([]uint8, error) {
	units := []Slice{{Width: 8 * size}}
	if i := slices.IndexFunc(m.tables.Storage, func(s Storage) bool { return s.Size == size && m.holds(s.Requires) }); i >= 0 {
		units = m.tables.Storage[i].Units
	}
	places, next, big := make([]uint8, 8*size), 0, m.Has(bigEndian)
	for _, unit := range units {
		if unit.At < 0 || unit.At+unit.Width > len(places) || next+unit.Width > len(places) {
			return nil, fmt.Errorf("the units of size %d do not fit it", size)
		}
		for i := range unit.Width {
			place := next + i
			if big {
				// The unit's highest bit comes first, and a byte fills from its top.
				place = (next + unit.Width - 1 - i) ^ 7
			}
			places[unit.At+i] = uint8(place)
		}
		next += unit.Width
	}
	return places, nil
}
