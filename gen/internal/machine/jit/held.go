package jit

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// A host is the vector instructions to use, and what their registers are for.
type host struct {
	isWide bool // AVX-512, and not AVX2
	// A chunk is the lanes that one vector register holds.
	chunkLanes, chunkBytes int
	// The first vector registers hold results, in groups that have a register for each chunk.
	groupRegisters int
	// The others hold nothing from one operation to the next. One source that an instruction needs in a register goes to loaded.
	t0, t1, t2, loaded x86.Operand
	k5, k6, k7         x86.Operand // masks of a chunk
	// atBlock is what the registers hold where a jump leads.
	atBlock held
}

const mostGroups = 14

func hostFor(isWide bool) host {
	if isWide {
		return host{true, 16, 64, 28, x86.R(28), x86.R(29), x86.R(30), x86.R(31), x86.R(5), x86.R(6), x86.R(7), held{masks: [4]holding{{ref: micro.Exec, valid: true}}}}
	}
	return host{false, 8, 32, 8, x86.R(8), x86.R(9), x86.R(10), x86.R(11), x86.R(12), x86.R(13), x86.R(14), held{}}
}

// held says which of the wave's registers the host's registers hold.
type held struct {
	groups [mostGroups]holding
	masks  [4]holding // with AVX-512, in k1 to k4, of which the first is kept for EXEC. Memory has them too
}

type holding struct {
	ref     micro.Ref
	valid   bool
	partial bool // only in the lanes of EXEC, which is then held too
	dirty   bool // memory does not have it
	usedAt  int
}

func (h holding) same(other holding) bool {
	return h.valid && other.valid && h.ref == other.ref && h.partial == other.partial
}

// canonical returns one Ref for all views of a VGPR.
func canonical(r micro.Ref) micro.Ref {
	if r.Bank().IsVGPR() {
		return micro.At(micro.Src0VGPRs, r.Index())
	}
	return r
}

func baseOf(bank micro.Bank) x86.Operand {
	switch bank {
	case micro.AGPRs:
		return agprs
	case micro.VectorTemporaries:
		return temporaries
	case micro.SGPRs:
		return sgprs
	case micro.Specials:
		return specials
	case micro.ScalarTemporaries:
		return scalarTemporaries
	}
	return vgprs
}

// home returns where a register is in memory.
func (c *compiler) home(r micro.Ref) x86.Operand {
	switch r.Bank() {
	case micro.VectorConstants:
		return c.pool.vector(*c.constants.Vector(r))
	case micro.ScalarConstants:
		return c.pool.pair(*c.constants.Word(r), 0)
	}
	return x86.At(baseOf(r.Bank()), int(r>>8))
}

// known returns the value of a constant that all lanes share.
func (c *compiler) known(r micro.Ref) (v uint32, ok bool) {
	if !r.IsConstant() {
		return 0, false
	}
	v = *c.constants.Word(r)
	return v, r.Bank() == micro.ScalarConstants || !slices.ContainsFunc(c.constants.Vector(r)[:c.lanes], func(lane uint32) bool { return lane != v })
}

func (c *compiler) touch(h *holding) {
	c.clock++
	h.usedAt = c.clock
}

// leastUsed returns a holding that is free, or else the one that was used longest ago.
func leastUsed(among []holding) (least int) {
	for i, h := range among {
		if h.usedAt < among[least].usedAt {
			least = i
		}
	}
	return least
}

func (c *compiler) groupOf(r micro.Ref) int {
	r = canonical(r)
	return slices.IndexFunc(c.groups[:], func(h holding) bool { return h.valid && h.ref == r })
}

func (c *compiler) register(group, chunk int) x86.Operand { return x86.R(group*c.chunks + chunk) }

// need prepares for an operation to read a register.
func (c *compiler) need(op *micro.Op, r micro.Ref) {
	switch g := c.groupOf(r); {
	case g < 0:
	case c.groups[g].partial && !op.InExec && op.Mask != micro.Exec:
		c.release(g)
	default:
		c.touch(&c.groups[g])
	}
}

// source returns a chunk of a register, wherever it is. A scalar is in every lane.
func (c *compiler) source(r micro.Ref, chunk int) x86.Operand {
	if v, ok := c.known(r); ok {
		return c.filled(v)
	}
	if !r.Bank().IsVector() {
		return c.home(r).Broadcast()
	}
	if g := c.groupOf(r); g >= 0 {
		return c.register(g, chunk)
	}
	return c.home(r).Plus(chunk * c.chunkBytes)
}

func (c *compiler) groupCount() int { return c.groupRegisters / c.chunks }

// newGroup returns a group for a result. It may be one that held a source, unless there are enough.
func (c *compiler) newGroup() int {
	g := leastUsed(c.groups[:c.groupCount()])
	c.release(g)
	c.touch(&c.groups[g])
	return g
}

// prepareResult loads the mask that assign will need. It comes before the first way out of an operation.
func (c *compiler) prepareResult(op *micro.Op) {
	if op.Dst.Lo.Bank() != micro.VectorTemporaries && !c.isEveryLane(op.Mask) {
		c.mask(op.Mask)
	}
}

// assign makes a group the new value of a register, in the lanes of a mask.
func (c *compiler) assign(r, mask micro.Ref, g int) {
	isWhole := r.Bank() == micro.VectorTemporaries || c.isEveryLane(mask)
	switch old := c.groupOf(r); {
	case old < 0:
	case isWhole, mask == micro.Exec && c.groups[old].partial:
		c.groups[old] = holding{}
	default:
		c.release(old)
	}
	if !isWhole && mask != micro.Exec {
		c.merge(c.mask(mask), r, g)
		c.groups[g] = holding{}
		return
	}
	c.groups[g] = holding{ref: canonical(r), valid: true, partial: !isWhole, dirty: true}
	c.touch(&c.groups[g])
}

// merge stores some lanes of a group. It stores all of each chunk, because a load cannot take its value straight from a masked store.
func (c *compiler) merge(mask x86.Operand, r micro.Ref, g int) {
	for chunk := range c.chunks {
		c.mergeChunk(mask, chunk, c.home(r), c.register(g, chunk))
	}
}

func (c *compiler) mergeChunk(mask x86.Operand, chunk int, first, from x86.Operand) {
	to := first.Plus(chunk * c.chunkBytes)
	c.binary(x86.VBlend.Under(c.chunkOf(mask, chunk, c.k7)), c.loaded, to, from)
	c.Vector(x86.VStore, c.loaded, x86.None, to)
}

// store brings memory up to date with a group.
func (c *compiler) store(g int) {
	h := &c.groups[g]
	switch {
	case !h.dirty:
	case h.partial:
		c.merge(c.heldExec(), h.ref, g)
	default:
		for chunk := range c.chunks {
			c.Vector(x86.VStore, c.register(g, chunk), x86.None, c.home(h.ref).Plus(chunk*c.chunkBytes))
		}
	}
	h.dirty = false
}

func (c *compiler) storeAll() {
	for g := range c.groups {
		c.store(g)
	}
}

func (c *compiler) release(g int) {
	c.store(g)
	c.groups[g] = holding{}
}

// become stores and loads so that the host's registers hold what is wanted.
func (c *compiler) become(wanted *held) {
	for g, h := range wanted.groups {
		if !c.groups[g].same(h) || !h.dirty {
			c.store(g)
		}
	}
	for g, h := range wanted.groups {
		for chunk := 0; h.valid && !c.groups[g].same(h) && chunk < c.chunks; chunk++ {
			c.Vector(x86.VLoad, c.register(g, chunk), x86.None, c.home(h.ref).Plus(chunk*c.chunkBytes))
		}
	}
	for i, h := range wanted.masks {
		if h.valid && !c.masks[i].same(h) {
			c.loadMask(maskRegister(i), h.ref)
		}
	}
	c.held = *wanted
}

// A temporarySet has a bit for each vector temporary.
type temporarySet [(micro.MaxVectorTemporaries + 63) / 64]uint64

// liveTemporaries returns, for each operation, the temporaries that a later one may read.
func liveTemporaries(ops []micro.Op, lanes int) []temporarySet {
	after, live := make([]temporarySet, len(ops)), temporarySet{}
	for at := len(ops) - 1; at >= 0; at-- {
		if at+1 < len(ops) && ops[at].Site != ops[at+1].Site {
			live = temporarySet{}
		}
		after[at] = live
		ops[at].Writes(lanes, func(r micro.Ref) {
			if r.Bank() == micro.VectorTemporaries {
				live[r.Index()/64] &^= 1 << (r.Index() % 64)
			}
		})
		ops[at].Reads(lanes, func(r micro.Ref) {
			if r.Bank() == micro.VectorTemporaries {
				live[r.Index()/64] |= 1 << (r.Index() % 64)
			}
		})
	}
	return after
}

func (c *compiler) forgetDead(live *temporarySet) {
	for g, h := range c.groups {
		if !h.valid || h.ref.Bank() == micro.VectorTemporaries && live[h.ref.Index()/64]>>(h.ref.Index()%64)&1 == 0 {
			c.groups[g] = holding{}
		}
	}
}

// forgetOverwritten drops the results that the operations from a position overwrite before they read them.
func (c *compiler) forgetOverwritten(at int) {
	const farthest = 400
	var isRead [len(c.groups)]bool
	for i := at; i < min(at+farthest, len(c.ops)); i++ {
		op := &c.ops[i]
		if op.Form == micro.Jump || op.Form == micro.Effect || writesExec(op, c.lanes) {
			return
		}
		op.Reads(c.lanes, func(r micro.Ref) {
			if g := c.groupOf(r); g >= 0 {
				isRead[g] = true
			}
		})
		op.Writes(c.lanes, func(r micro.Ref) {
			if g := c.groupOf(r); g >= 0 && !isRead[g] && op.Mask == micro.Exec && (c.groups[g].partial || c.version == fullExec) {
				c.groups[g] = holding{}
			}
		})
	}
}

// A pool is the constants that follow the code.
type pool struct {
	label   x86.Label
	words   []uint32
	pairs   map[[2]uint32]x86.Operand
	vectors map[micro.Register]x86.Operand
}

func (p *pool) add(words []uint32) x86.Operand {
	p.words = append(p.words, make([]uint32, -len(p.words)&(min(len(words), 16)-1))...)
	p.words = append(p.words, words...)
	return x86.At(literals, 4*(len(p.words)-len(words)))
}

func (p *pool) pair(low, high uint32) x86.Operand {
	key := [2]uint32{low, high}
	if p.pairs[key] == x86.None {
		p.pairs[key] = p.add(key[:])
	}
	return p.pairs[key]
}

func (p *pool) vector(lanes micro.Register) x86.Operand {
	if p.vectors[lanes] == x86.None {
		p.vectors[lanes] = p.add(slices.Clone(lanes[:]))
	}
	return p.vectors[lanes]
}

// filled returns a constant that has v in every lane.
func (c *compiler) filled(v uint32) x86.Operand {
	if c.isWide {
		return c.pool.pair(v, 0).Broadcast()
	}
	return c.table(func(int) int { return int(v) })
}

// table returns a constant that differs between the lanes.
func (c *compiler) table(of func(lane int) int) x86.Operand {
	var lanes micro.Register
	for lane := range lanes {
		lanes[lane] = uint32(of(lane))
	}
	return c.pool.vector(lanes)
}
