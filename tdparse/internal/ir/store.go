package ir

import (
	"context"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse/internal/limit"
)

// nodeCost is the memory of a node and of its share of the index.
const nodeCost = 56

// Store holds the values, types and records of one load.
type Store struct {
	limit.Meter
	Types

	nodes    table[Node]
	operands arena
	texts    table[string]
	records  table[*Record]
	events   table[Event]
	interned index
	bodies   slab[Record]
	values   slab[Ref] // of the fields of records
	seed     maphash.Seed
	text     strings.Builder // the block that new strings are cut from

	emptyLayout  Layout
	emptyLineage Lineage
	walk         uint32 // stamps the classes that one search has seen
	unseen       []*Record
}

// NewStore returns an empty Store.
func NewStore(ctx context.Context, limits limit.Set) *Store {
	s := &Store{interned: newIndex(1 << 10), seed: maphash.MakeSeed()}
	s.Limits = limits
	s.Start(ctx)
	s.initTypes()
	s.emptyLayout.index = newIndex(8)
	s.events.append(Event{})
	s.nodes.append(Node{})
	s.nodes.append(Node{Op: OpUnset, flags: incomplete, weight: 1})
	for range 2 {
		s.nodes.append(Node{Op: OpBit, typ: s.BitType.id, weight: 1})
	}
	for i := range Ref(smallInts) {
		s.nodes.append(Node{Op: OpInt, typ: s.IntType.id, Args: [3]Ref{i}, weight: 1})
	}
	return s
}

// Node returns the value that r names.
func (s *Store) Node(r Ref) *Node { return s.nodes.at(uint32(r >> refShift)) }

// Op returns the kind of a value.
func (s *Store) Op(r Ref) Op { return s.Node(r).Op }

// TypeOf returns the type of a value, or nil for Unset.
func (s *Store) TypeOf(r Ref) *Type { return s.NodeType(s.Node(r)) }

// NodeType is TypeOf for a Node at hand.
func (s *Store) NodeType(n *Node) *Type { return *s.types.at(n.typ) }

// Operands returns the operands of a variadic node. They must not be changed.
func (s *Store) Operands(n *Node) []Ref { return s.operands.at(n.Args[0], n.Args[1]) }

// OperandsOf returns the operands of r if it is the variadic op.
func (s *Store) OperandsOf(r Ref, op Op) ([]Ref, bool) {
	if n := s.Node(r); n.Op == op {
		return s.Operands(n), true
	}
	return nil, false
}

func mix(h, x uint64) uint64 {
	hi, lo := bits.Mul64(h^0x9e3779b97f4a7c15, x^0xd6e8feb86659fd93)
	return hi ^ lo
}

func pair(a, b Ref) uint64 { return uint64(a)<<32 | uint64(b) }

// Hash returns a hash of some values.
func Hash(seed uint32, refs []Ref) uint32 {
	h := pair(Ref(len(refs)), Ref(seed))
	for ; len(refs) >= 4; refs = refs[4:] {
		h = mix(h^pair(refs[0], refs[1]), pair(refs[2], refs[3])) + h
	}
	for _, r := range refs {
		h = mix(h, uint64(r))
	}
	return uint32(mix(h, 0))
}

// A search of the index is mostly a miss in the processor's cache. So the first value that has some
// value as its newest operand is not put there, but in that operand, which is likely to be at hand.

// A vacancy is where to record a value that is new: in first, or if that is nil in a slot of the index.
type vacancy struct {
	first     *Ref
	slot, key uint32
}

// Make returns the node with up to three operands. Those it lacks are None.
func (s *Store) Make(op Op, t *Type, a, b, c Ref) Ref {
	r, at := s.find(op, t, a, b, c)
	if r != None {
		return r
	}
	n := Node{Op: op, typ: t.id, Args: [3]Ref{a, b, c}, weight: 1}
	var traits Ref
	if op > OpType {
		traits = s.summarise(&n, n.Args[:])
	}
	return s.add(at, &n, traits)
}

func (s *Store) find(op Op, t *Type, a, b, c Ref) (Ref, vacancy) {
	matches := func(r Ref) bool {
		n := s.Node(r)
		return n.Args[0] == a && n.Args[1] == b && n.Args[2] == c && n.Op == op && n.typ == t.id
	}
	if op > OpType {
		if first := &s.Node(max(a, b, c)).first; *first == None || matches(*first) {
			return *first, vacancy{first: first}
		}
	}
	key := uint32(mix(pair(a, b), pair(c, Ref(t.id<<8)|Ref(op))))
	i := s.interned.first(key)
	for ; s.interned.slots[i].value != 0; i = s.interned.next(i) {
		if found := s.interned.slots[i]; found.key == key && matches(Ref(found.value)) {
			return Ref(found.value), vacancy{}
		}
	}
	return None, vacancy{slot: i, key: key}
}

// MakeN returns the variadic node with a copy of the operands.
func (s *Store) MakeN(op Op, t *Type, operands []Ref) Ref {
	s.Spend(len(operands) / 4)
	matches := func(r Ref) bool {
		n := s.Node(r)
		return n.Op == op && n.typ == t.id && slices.Equal(s.Operands(n), operands)
	}
	newest := None
	if op != OpBits { // whose operands are many, and seldom new
		for _, r := range operands {
			newest = max(newest, r)
		}
	}
	at := vacancy{first: &s.Node(newest).first}
	if *at.first != None {
		if matches(*at.first) {
			return *at.first
		}
		at.first, at.key = nil, Hash(t.id<<8|uint32(op), operands)
		for at.slot = s.interned.first(at.key); s.interned.slots[at.slot].value != 0; at.slot = s.interned.next(at.slot) {
			if found := s.interned.slots[at.slot]; found.key == at.key && matches(Ref(found.value)) {
				return Ref(found.value)
			}
		}
	}
	s.Allocate(4 * len(operands))
	n := Node{Op: op, typ: t.id, Args: [3]Ref{s.operands.add(operands), Ref(len(operands))}}
	return s.add(at, &n, s.summarise(&n, operands))
}

func (s *Store) add(at vacancy, n *Node, traits Ref) Ref {
	s.Allocate(nodeCost)
	s.Spend(8) // a new node costs a miss or two in the cache
	r := Ref(s.nodes.append(*n))<<refShift | traits
	if at.first != nil {
		*at.first = r
	} else {
		s.interned.fill(at.slot, at.key, uint32(r))
	}
	return r
}

// summarise fills in what n derives from its operands, and returns the low bits of its Ref.
func (s *Store) summarise(n *Node, operands []Ref) Ref {
	var traits Ref
	var height int64
	weight := uint64(2 + len(opNames[n.Op]))
	for i, r := range operands {
		operand := s.Node(r)
		traits |= r & abstractBit
		weight += uint64(operand.weight) + 1
		height = max(height, operand.fullHeight())
		if r.Open() {
			n.Mask |= operand.Mask
		}
		if n.flags |= operand.flags & incomplete; !n.Op.Binds() || i < len(operands)-1 {
			n.flags |= operand.flags & allFlags
		}
	}
	n.weight = uint32(min(weight, math.MaxUint32))
	if !n.Op.asCompleteAsOperands() {
		n.flags &^= incomplete
	}
	switch n.Op {
	case OpBits, OpList, OpDag, OpCond, OpSwitch:
	default:
		traits |= abstractBit
		s.addOwnTraits(n)
	}
	if n.Mask != 0 {
		traits |= openBit
	}
	height++
	s.Limits.Depth.Check(height, "the depth of this value")
	n.height, n.flags = uint16(height), n.flags|nodeFlags(height>>16)<<flagBits
	if traits.Concrete() {
		s.Limits.Value.Check(int64(weight), "the size of this value, written out in full,")
	}
	return traits
}

func (s *Store) addOwnTraits(n *Node) {
	switch n.Op {
	case OpVar:
		n.Mask, n.flags = s.NameMask(n.Args[0]), freeVar
	case OpAnonymous:
		n.Mask, n.flags = Pending, freeVar
	case OpCast:
		n.Mask |= Pending
	case OpExists, OpInstances:
		n.Mask |= Pending
		n.flags |= incomplete
	case OpFoldl, OpIsA:
		n.flags |= incomplete
	case OpAnd, OpOr:
		if _, decided := s.ShortCircuit(n.Op, n.Args[0]); decided {
			n.Mask |= Unstable
		}
	}
}

// ShortCircuit returns the result of an !and or !or that its first operand decides.
func (s *Store) ShortCircuit(op Op, first Ref) (Ref, bool) {
	if v, ok := s.Number(first); ok && (op == OpAnd && v == 0 || op == OpOr && v == -1) {
		return s.Int(v), true
	}
	return None, false
}

// NameMask returns the bit that stands for a variable. The parameters of one
// class are bound together, so they share a bit, and no other kind of name has it.
func (s *Store) NameMask(name Ref) Mask {
	n := s.Node(name)
	if n.Mask == 0 {
		const half = (32 - firstNameBit) / 2
		owner, _, qualified := strings.Cut(s.textOf(n), ":")
		var h uint64
		for i := range len(owner) {
			h = mix(h, uint64(owner[i]))
		}
		if n.Mask = 1 << (firstNameBit + h%half); qualified {
			n.Mask <<= half
		}
	}
	return n.Mask
}

// Note returns the spare word of a string or of a variadic node, in which the
// evaluator keeps what it knows about that value. It starts as None.
func (s *Store) Note(r Ref) *Ref { return &s.Node(r).Args[2] }
