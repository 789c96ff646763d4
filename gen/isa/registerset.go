package isa

import (
	"iter"
	"math/bits"
)

// A Register is one register of 32 bits, or [SCC].
type Register struct {
	File  File
	Index int
}

// String returns the register's name in assembly.
func (r Register) String() string { return string(r.appendRun(nil, 1)) }

// appendRun prints n registers that start with r.
func (r Register) appendRun(b []byte, n int) []byte {
	switch r {
	case Register{Special, Mode}:
		return append(b, "mode"...)
	case Register{Special, SCC}:
		return append(b, "scc"...)
	}
	return appendRegister(b, &Operand{File: r.File, Index: r.Index, Dwords: n})
}

// fileStarts gives the first bit of each file in a RegisterSet, and the end of
// the last. There is room for a tuple that starts at v255.
var fileStarts = [...]int{VGPR: 0, AGPR: 320, SGPR: 576, TTMP: 704, Special: 768, Constant: 1024}

// A RegisterSet is a set of registers. It is a value that can be compared with
// ==, and its zero value is empty.
type RegisterSet struct{ words [16]uint64 }

// bit returns false for a register that no processor has.
func (r Register) bit() (int, bool) {
	if r.File < VGPR || r.File > Special || r.Index < 0 {
		return 0, false
	}
	return fileStarts[r.File] + r.Index, r.Index < fileStarts[r.File+1]-fileStarts[r.File]
}

// Has reports whether a register is in the set.
func (s RegisterSet) Has(file File, index int) bool {
	bit, ok := Register{file, index}.bit()
	return ok && s.words[bit/64]>>(bit%64)&1 != 0
}

// Add adds dwords registers of a file, starting at index. It leaves out any that no operand can name.
func (s *RegisterSet) Add(file File, index, dwords int) {
	for i := range dwords {
		if bit, ok := (Register{file, index + i}).bit(); ok {
			s.words[bit/64] |= 1 << (bit % 64)
		}
	}
}

// Union returns the registers that are in either set.
func (s RegisterSet) Union(t RegisterSet) RegisterSet {
	for i, word := range t.words {
		s.words[i] |= word
	}
	return s
}

// Intersect returns the registers that are in both sets.
func (s RegisterSet) Intersect(t RegisterSet) RegisterSet { return s.Minus(s.Minus(t)) }

// Minus returns the registers of s that are not in t.
func (s RegisterSet) Minus(t RegisterSet) RegisterSet {
	for i, word := range t.words {
		s.words[i] &^= word
	}
	return s
}

// Len returns the number of registers.
func (s RegisterSet) Len() (n int) {
	for _, word := range s.words {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the registers, by file and then by index.
func (s RegisterSet) All() iter.Seq[Register] {
	return func(yield func(Register) bool) {
		file := VGPR
		for i, word := range s.words {
			if 64*i == fileStarts[file+1] {
				file++
			}
			for ; word != 0; word &= word - 1 {
				if !yield(Register{file, 64*i + bits.TrailingZeros64(word) - fileStarts[file]}) {
					return
				}
			}
		}
	}
}

// String lists the registers with spaces between them, as in "v[0:2] s4 exec_lo".
func (s RegisterSet) String() string {
	var b []byte
	for r := range s.All() {
		numbered := r.File != Special
		if numbered && s.Has(r.File, r.Index-1) {
			continue // its run has been printed
		}
		n := 1
		for numbered && s.Has(r.File, r.Index+n) {
			n++
		}
		if len(b) > 0 {
			b = append(b, ' ')
		}
		b = r.appendRun(b, n)
	}
	return string(b)
}
