package hazard

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/depend"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
)

// A checker checks one function after another. It keeps a mark for each word
// of a function and a state for each block, but not the instructions.
type checker struct {
	target     *isa.Target
	walker     *depend.Walker
	recent     []description
	renumbered depend.Op

	code    []byte
	address uint64
	marks   []mark      // for each word
	jumps   map[int]int // from the word of a branch to that of its target
	blocks  []block     // by address, counting in words
	fault   error

	subroutines subroutines
}

// A mark is what is known of a word.
type mark uint16

const (
	covered   mark = 1 << iota // it is part of an instruction
	starts                     // it is the first word of one
	leads                      // which a branch goes to or comes before
	reached                    // which a path from the entry goes to
	stops                      // which nothing follows in order
	leaves                     // which goes to unknown code
	returnsTo                  // which is a return by the calling convention
	resumes                    // which comes after a call of a subroutine
	isLink                     // which is a call of one, or a return, that paths go through
)

// lengthShift is where a mark has the number of its instruction's words.
const lengthShift = 10

func newChecker(target *isa.Target) (*checker, error) {
	w, err := depend.NewWalker(target, depend.Checking, finding.Wait|finding.Hazard)
	return &checker{target: target, walker: w}, err
}

func (c *checker) site(word int) Site {
	in, _ := c.target.Decode(c.code[4*word:]) // trace has decoded it
	return Site{c.address + 4*uint64(word), in}
}

func (c *checker) check(code []byte, address uint64) ([]Finding, error) {
	words := (len(code) + 3) / 4
	c.code, c.address, c.fault = code, address, nil
	c.marks, c.jumps, c.blocks = slices.Grow(c.marks[:0], words)[:words], map[int]int{}, c.blocks[:0]
	c.subroutines = subroutines{}
	c.makeRoom(words)
	clear(c.marks)
	c.walker.ExpectNothing()
	c.trace(0, reached)
	for word := range c.marks { // code that only an indirect jump can reach
		if c.marks[word]&covered == 0 {
			c.trace(word, 0)
		}
	}
	c.linkSubroutines()
	returns := slices.ContainsFunc(c.subroutines.returns, func(r link) bool { return c.marks[r.word]&(returnsTo|reached) == returnsTo|reached })
	c.divide(returns)

	byBlock := map[int][]*depend.Violation{}
	var current int
	c.walker.Report = func(v *depend.Violation) { byBlock[current] = append(byBlock[current], v) }
	solve(c.blocks, func(i int, s *depend.State) {
		current = i
		delete(byBlock, i)
		for word := c.blocks[i].start; word < c.blocks[i].end; word += int(c.marks[word] >> lengthShift) {
			c.walker.Step(s, c.describe(word, s))
		}
	})
	var findings []Finding
	for _, i := range slices.Sorted(maps.Keys(byBlock)) {
		for _, v := range byBlock[i] {
			findings = append(findings, c.findingOf(v))
		}
	}
	return findings, c.fault
}

func (c *checker) findingOf(v *depend.Violation) Finding {
	kind := Wait
	if v.Kind == finding.Hazard {
		kind = Hazard
	}
	return Finding{
		Kind: kind, Producer: c.site(int(v.Producer-c.address) / 4), Consumer: c.site(int(v.Consumer-c.address) / 4),
		Repair: v.Repair, Before: v.Before, Message: v.Message(), Note: v.Note, Source: v.Source, Doubtful: v.Doubtful,
	}
}

// trace marks the instructions that a word leads to. Words that no path reaches may be data, so they need not decode.
func (c *checker) trace(first int, how mark) {
	var fresh depend.State
	for pending := []int{first}; len(pending) > 0; {
		word := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		var far farJump
		for lead := leads; word < len(c.marks); {
			if c.marks[word]&starts != 0 {
				c.marks[word] |= leads
				break
			}
			address := c.address + 4*uint64(word)
			in, err := c.target.Decode(c.code[4*word:])
			if err != nil || how != reached && slices.ContainsFunc(c.marks[word:word+in.Len()/4], func(m mark) bool { return m&covered != 0 }) {
				if how == reached {
					c.fault = cmp.Or(c.fault, error(&DecodeError{address, err}))
				}
				break
			}
			for i := range in.Len() / 4 {
				c.marks[word+i] |= covered
			}
			c.marks[word] |= starts | how | lead | mark(in.Len()/4)<<lengthShift
			lead = 0
			c.walker.Expect(c.describe(word, &fresh))
			if flow := in.Flow(); flow == (isa.Flow{}) {
				far.follow(in, address)
			} else {
				if to, ok := c.markJump(word, in, &far); ok {
					pending = append(pending, to)
				}
				if lead = leads; !flow.FallsThrough() {
					c.marks[word] |= stops
					break
				}
			}
			word += in.Len() / 4
		}
	}
}

// markJump notes where an instruction goes, and returns that word if it is in the function.
func (c *checker) markJump(word int, in isa.Inst, far *farJump) (to int, ok bool) {
	flow, address := in.Flow(), c.address+4*uint64(word)
	target, known := in.BranchTarget(address)
	if flow.Indirect && (flow.Branch || flow.Call) {
		target, known = far.target(in, address)
	}
	switch offset := target - c.address; {
	case flow.End:
	case known && offset < uint64(len(c.code)) && offset%4 == 0 && (flow.Branch || flow.Call && offset != 0):
		if flow.Call {
			c.subroutines.addCall(word, in, int(offset/4))
		}
		c.jumps[word] = int(offset / 4)
		return int(offset / 4), true
	case flow.Call || !flow.Conditional:
		c.marks[word] |= leaves
		const returnAddress = 30
		if o, _ := in.Operand(isa.Src0); flow.Branch && !known && o.File == isa.SGPR {
			if c.subroutines.returns = append(c.subroutines.returns, link{word, o.Index}); o.Index == returnAddress {
				c.marks[word] |= returnsTo
			}
		}
	}
	return 0, false
}

// divide makes the blocks of a kernel, or of a function that returns.
func (c *checker) divide(returns bool) {
	for word, m := range c.marks {
		if m&(starts|leads) == starts|leads {
			c.blocks = append(c.blocks, block{start: word})
		}
	}
	for i := range c.blocks {
		b := &c.blocks[i]
		last := b.start
		for b.end = last; b.end < len(c.marks) && c.marks[b.end]&starts != 0 && (b.end == b.start || c.marks[b.end]&leads == 0 && c.marks[last]&stops == 0); {
			last = b.end
			b.end += int(c.marks[last] >> lengthShift)
		}
		b.next = [2]int{noBlock, noBlock}
		if to, jumps := c.jumps[last]; jumps {
			b.next[0] = c.successor(b, to)
		}
		if c.marks[last]&stops == 0 {
			b.next[1] = c.successor(b, b.end)
		}
		if b.start == 0 && returns {
			c.walker.Forget(&b.in)
		} else if c.marks[b.start]&(reached|resumes) != reached {
			b.in.FillLDS()
		}
	}
}

// successor returns the block at a word. What may be data does not lead into what is known to be code.
func (c *checker) successor(from *block, word int) int {
	i, found := slices.BinarySearchFunc(c.blocks, word, func(b block, word int) int { return cmp.Compare(b.start, word) })
	if !found || c.marks[word]&reached != c.marks[from.start]&reached {
		return noBlock
	}
	return i
}

// A farJump follows the way in which a compiler goes further than a branch can:
// s_getpc_b64, the addition of a constant, and s_setpc_b64.
type farJump struct {
	known    bool
	register int
	from     uint64 // the address after s_getpc_b64
	offset   int32
}

func (f *farJump) follow(in isa.Inst, address uint64) {
	if in.Op() == "s_getpc_b64" {
		dst, _ := in.Operand(isa.Dst)
		*f = farJump{known: dst.File == isa.SGPR, register: dst.Index, from: address + uint64(in.Len())}
		return
	}
	if !f.known || !in.Registers().Written.Has(isa.SGPR, f.register) {
		return
	}
	a, _ := in.Operand(isa.Src0)
	b, _ := in.Operand(isa.Src1)
	f.known = a.File == isa.SGPR && a.Index == f.register && b.File == isa.Constant
	switch in.Op() {
	case "s_add_u32", "s_add_u64":
		f.offset += int32(b.Value)
	case "s_sub_u32", "s_sub_u64":
		f.offset -= int32(b.Value)
	default:
		f.known = false
	}
}

// target is unknown where a relocation has yet to fill in the constant, which then leads back into the sequence.
func (f *farJump) target(in isa.Inst, address uint64) (uint64, bool) {
	o, _ := in.Operand(isa.Src0)
	to := f.from + uint64(f.offset)
	return to, f.known && o.File == isa.SGPR && o.Index == f.register && (to < f.from || to > address)
}
