package mc

import (
	"maps"
	"slices"
)

// Decode returns the instruction that code starts with. It allocates nothing.
// Its errors wrap [ErrTruncated], [ErrUnsupported] or [ErrUnknown].
func (m *Machine) Decode(code []byte) (Inst, error) {
	w := load(code)
	if f := m.decoder.find(w); f != nil && f.size <= len(code) {
		if f.refusal != nil {
			return Inst{}, f.refusal
		}
		return Inst{f, w.and(f.extent)}, nil
	}
	return m.decodeRest(w, len(code))
}

// decodeRest handles a word of which n bytes are real, where the tree found
// nothing or something longer.
func (m *Machine) decodeRest(w word, n int) (Inst, error) {
	if n < maxSize {
		have := firstBytes(n)
		for _, f := range m.decoder.forms {
			if f.size > n && w.and(f.mask) == f.fixed.and(have) {
				return Inst{}, ErrTruncated
			}
		}
	}
	if f := m.absent().find(w); f != nil && f.size <= n {
		return Inst{}, f.missing
	}
	return Inst{}, ErrUnknown
}

// Skip returns how many bytes to pass over when code cannot be decoded. That is
// the size which its first bytes stand for, or else the target's smallest. It
// is never more than len(code).
func (m *Machine) Skip(code []byte) int {
	for _, l := range m.tables.Lengths {
		if l.Size > 0 && m.holds(l.Requires) && m.startsWith(code, l.Pattern) {
			return min(l.Size, len(code))
		}
	}
	marks, w := m.sizeMarks(), load(code)
	if len(marks) == 0 {
		return len(code)
	}
	size, evidence := marks[0].size, -1
	for _, mark := range marks {
		if w.and(mark.mask) == mark.fixed && mark.mask.count() > evidence {
			size, evidence = mark.size, mark.mask.count()
		}
	}
	return min(size, len(code))
}

func (m *Machine) startsWith(code []byte, pattern string) bool {
	size := len(pattern) / 8
	if size > len(code) {
		return false
	}
	for i := range 8 * size {
		at := i / 8
		if !m.Has(bigEndian) {
			at = size - 1 - at
		}
		if pattern[i] != '-' && pattern[i]&1 != code[at]>>(7-i%8)&1 {
			return false
		}
	}
	return true
}

// A sizeMark is the bits that all instructions of one size start with.
type sizeMark struct {
	size        int
	mask, fixed word
}

// findSizeMarks returns a mark for each size, the smallest first.
func (m *Machine) findSizeMarks() []sizeMark {
	bySize := map[int]sizeMark{}
	for _, f := range slices.Concat(m.forms, m.undescribed) {
		mark, known := bySize[f.size]
		if !known {
			mark = sizeMark{f.size, f.mask, f.fixed}
		}
		agreeing := word{^(mark.fixed.lo ^ f.fixed.lo), ^(mark.fixed.hi ^ f.fixed.hi)}
		mark.mask = mark.mask.and(f.mask).and(agreeing)
		bySize[f.size] = mark
	}
	marks := slices.SortedFunc(maps.Values(bySize), func(a, b sizeMark) int { return a.size - b.size })
	for i := range marks {
		marks[i].mask = marks[i].mask.and(firstBytes(marks[0].size))
		marks[i].fixed = marks[i].fixed.and(marks[i].mask)
	}
	return marks
}
