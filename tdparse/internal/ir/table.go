package ir

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

const (
	chunkBits = 13
	chunkSize = 1 << chunkBits
	maxChunks = 1 << 14
)

// table is an append-only array whose elements never move.
type table[T any] struct {
	chunks [maxChunks]*[chunkSize]T
	len    uint32
	memory slab[[chunkSize]T]
}

func (t *table[T]) at(i uint32) *T { return &t.chunks[i>>chunkBits%maxChunks][i%chunkSize] }

// add returns the index of a new, zero element.
func (t *table[T]) add() uint32 {
	if t.len%chunkSize == 0 {
		if t.len == maxChunks*chunkSize {
			full()
		}
		t.chunks[t.len>>chunkBits] = &t.memory.take(1)[0]
	}
	t.len++
	return t.len - 1
}

func (t *table[T]) append(x T) uint32 {
	i := t.add()
	*t.at(i) = x
	return i
}

func full() {
	source.Abort(&source.Problem{Message: "there are more values than one load can number", Fatal: true})
}

const (
	blockBits = 18
	maxBlocks = 1 << (32 - blockBits)
)

// arena stores the operands of variadic nodes, where the collector need not look.
type arena struct {
	blocks [maxBlocks][]Ref
	count  int
	open   int // the block being filled
	used   int
	memory slab[Ref]
}

// add copies refs and returns their address.
func (a *arena) add(refs []Ref) Ref {
	if a.used+len(refs) >= len(a.blocks[a.open]) {
		if a.count == maxBlocks {
			full()
		}
		size := 1 << min(12+a.count, blockBits)
		if a.count++; len(refs) >= size {
			a.blocks[a.count-1] = slices.Clone(refs)
			return Ref(a.count-1) << blockBits
		}
		a.open, a.used = a.count-1, 0
		a.blocks[a.open] = a.memory.take(size)
	}
	address := Ref(a.open<<blockBits | a.used)
	a.used += copy(a.blocks[a.open][a.used:], refs)
	return address
}

func (a *arena) at(address, n Ref) []Ref {
	start := address % (1 << blockBits)
	return a.blocks[address>>blockBits][start : start+n : start+n]
}

// index is an open-addressed hash table from 32-bit keys to 32-bit values,
// which are never zero. A key may repeat: callers probe until they accept one.
type index struct {
	slots []slot
	count int
}

type slot struct{ key, value uint32 }

func newIndex(size int) index { return index{slots: make([]slot, size)} }

// fill sets the empty slot i, which probing for key has reached.
func (x *index) fill(i, key, value uint32) {
	x.slots[i] = slot{key, value}
	if x.count++; x.count*8 > len(x.slots)*5 {
		old := x.slots
		x.slots = make([]slot, 2*len(old))
		clear(x.slots) // a page that is read before it is written faults twice
		for _, s := range old {
			if s.value != 0 {
				x.slots[x.vacancy(s.key)] = s
			}
		}
	}
}

func (x *index) first(key uint32) uint32 { return uint32(uint64(key) * uint64(len(x.slots)) >> 32) }
func (x *index) next(i uint32) uint32    { return (i + 1) & uint32(len(x.slots)-1) }

func (x *index) vacancy(key uint32) uint32 {
	i := x.first(key)
	for x.slots[i].value != 0 {
		i = x.next(i)
	}
	return i
}
