package lower

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// A place is a physical register.
type place struct {
	file  isa.File
	index int
}

func (w word) place() place { return place{w.file, w.at + w.index} }

// An allocator places the registers of straight-line code, in one pass.
type allocator struct {
	*emitter
	lastUse map[word]int      // a position in code; the result's is its length
	wanted  map[*register]int // where a register would need no move to be the result
	busy    map[place]bool
	result  []word
	out     []isa.Inst
	err     error
}

// assemble returns the code, with the result in the first registers of a file.
func (m *emitter) assemble(result []word, file isa.File) ([]isa.Inst, error) {
	a := &allocator{emitter: m, lastUse: map[word]int{}, wanted: map[*register]int{}, busy: map[place]bool{}, result: result}
	for at, inst := range m.code {
		for _, w := range inst.uses() {
			a.lastUse[w] = at
		}
		for _, w := range inst.dst.words() {
			a.lastUse[w] = at
		}
	}
	for i, w := range result {
		if a.lastUse[w] = len(m.code); w.in(file) && i >= w.index {
			a.wanted[w.register] = i - w.index
		}
	}
	for _, r := range m.arguments {
		for _, w := range r.words() {
			_, a.busy[w.place()] = a.lastUse[w]
		}
	}
	for at, inst := range m.code {
		a.allocate(at, inst)
		if a.err != nil {
			return nil, a.err
		}
	}
	a.moveResult(file)
	return a.out, a.err
}

func (inst *instruction) uses() (words []word) {
	for _, src := range inst.sources {
		words = append(words, src.words...)
	}
	return slices.DeleteFunc(words, func(w word) bool { return w.register == nil })
}

func (a *allocator) allocate(at int, inst *instruction) {
	release := func(words []word) {
		for _, w := range words {
			if a.lastUse[w] == at {
				a.busy[w.place()] = false
			}
		}
	}
	if inst.op == "" {
		// A copy is several moves, so it may reuse its source only by not moving at all.
		from := inst.sources[0].words
		if from[0].in(inst.dst.file) && isOperand(from) && !slices.ContainsFunc(from, func(w word) bool { return a.lastUse[w] > at }) {
			inst.dst.at = from[0].place().index
		}
		a.choose(inst.dst)
		for i, w := range inst.dst.words() {
			a.move(w.place(), from[i])
		}
	}
	if inst.apart {
		a.choose(inst.dst)
	}
	if inst.carry != nil {
		a.choose(inst.carry)
	}
	release(inst.uses())
	a.choose(inst.dst)
	for _, w := range inst.dst.words() {
		a.busy[w.place()] = true
	}
	release(inst.dst.words())
	if inst.op != "" {
		a.append(inst)
	}
}

// choose places a register, unless it has a place.
func (a *allocator) choose(r *register) {
	if r.at != unplaced {
		return
	}
	taken := func(at int) bool {
		return at%r.dwords != 0 || a.busy[place{r.file, at}] || a.busy[place{r.file, at + r.dwords - 1}]
	}
	at, isResult := a.wanted[r]
	if isResult && taken(at) {
		at = len(a.result) // out of the way of the result's other words
	}
	for taken(at) {
		at++
	}
	r.at = at
}

func (a *allocator) append(inst *instruction) {
	built, err := a.encode(inst, func(w word) int { return w.place().index })
	if err != nil && a.err == nil {
		a.err = fmt.Errorf("the call needs more registers than %s has: %w", a.target.Name(), err)
	}
	a.out = append(a.out, built)
}

func (a *allocator) move(to place, from word) {
	if from.undefined || from.register != nil && from.place() == to {
		return
	}
	op := isa.Op("v_mov_b32")
	if to.file == isa.SGPR {
		op = "s_mov_b32"
	}
	a.append(&instruction{op: op, dst: &register{to.file, 1, to.index}, sources: []source{{words: []word{from}}}})
}

// moveResult moves all the result's words into place as if at once.
func (a *allocator) moveResult(file isa.File) {
	pending := slices.Clone(a.result)
	for i := range pending {
		to := place{file, i}
		saved := newRegister(file, 1)
		for j := i + 1; j < len(pending); j++ {
			if pending[j].register == nil || pending[j].place() != to || pending[i].register != nil && pending[i].place() == to {
				continue
			}
			if saved.at == unplaced {
				a.wanted[saved] = len(pending)
				a.choose(saved)
				a.busy[place{file, saved.at}] = true
				a.move(place{file, saved.at}, pending[j])
			}
			pending[j] = saved.words()[0]
		}
		a.move(to, pending[i])
	}
}
