package hazard

import (
	"encoding/binary"
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/depend"
)

// mostRecent bounds a checker's cache of descriptions, at about 2 MB.
const mostRecent = 1 << 13

// A description is that of some bytes in a wave whose VGPRs have their usual numbers.
// Each instruction is needed at least twice, and compiled code repeats itself.
type description struct {
	code [3]uint64 // with room for the longest instruction
	op   depend.Op
}

func (c *checker) makeRoom(words int) {
	if size := min(1<<bits.Len(uint(words)), mostRecent); size > len(c.recent) {
		c.recent = make([]description, size)
	}
}

// describe returns the instruction at a word that has been marked. It is valid until the next call.
func (c *checker) describe(word int, s *depend.State) *depend.Op {
	code := c.code[4*word:][:4*int(c.marks[word]>>lengthShift)]
	var key [3]uint64
	for i := 0; i < len(code); i += 4 {
		key[i/8] |= uint64(binary.LittleEndian.Uint32(code[i:])) << (i % 8 * 8)
	}
	const scatter = 0x9e3779b97f4a7c15
	d := &c.recent[(key[0]+key[1]*31)*scatter>>40%uint64(len(c.recent))]
	op := &d.op
	if s.Renumbers() {
		op = &c.renumbered
	}
	if s.Renumbers() || d.code != key || op.Inst.Len() != len(code) {
		in, _ := c.target.Decode(c.code[4*word:]) // trace has decoded it
		c.walker.Describe(op, in, 0, s, false)
		if !s.Renumbers() {
			d.code = key
		}
	}
	op.Address, op.Leaves, op.Returns = c.address+4*uint64(word), c.marks[word]&leaves != 0, c.marks[word]&returnsTo != 0
	op.IsFollowed = c.marks[word]&isLink != 0
	return op
}
