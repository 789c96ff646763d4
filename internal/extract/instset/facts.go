package instset

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// facts holds what defs/InstructionFacts.td says, and what a user's files add to it.
type facts struct {
	corrections []*correction
	byOp        map[isa.Op][]*correction // filled in as operations come up
	transfers   map[isa.Op]*transfer
	traits      []string // the bits that groups of instructions ask about
}

// A correction is an InstructionCorrection record, which explains the fields.
type correction struct {
	patterns     []string
	since, until int

	set, clear  isa.Flags
	result      string
	roles       map[string]isa.Role
	implied     [][2]isa.Role
	types       map[isa.Role]isa.Type
	relative    []isa.Role
	mixed       bool
	branchStack bool
}

// A transfer is a MemoryOperation record.
type transfer struct {
	isa.Transfer
	half bool // of a register
	used bool // it is in the tables
}

const correctionClass = "InstructionCorrection"

func (x *extractor) readFacts() error {
	x.facts = facts{byOp: map[isa.Op][]*correction{}, transfers: map[isa.Op]*transfer{}}
	for _, recs := range [...]*tdparse.Records{x.opts.Facts, x.recs} {
		if recs == nil || recs.Class(correctionClass) == nil {
			continue
		}
		for _, r := range recs.DerivedFrom(correctionClass) {
			c, err := readCorrection(r)
			if err != nil {
				return err
			}
			x.corrections = append(x.corrections, c)
		}
		for _, r := range recs.DerivedFrom("MemoryOperation") {
			if t := r.Value("Transfer").Record(); t != nil {
				op := isa.Op(text(r, "Op"))
				x.transfers[op] = readTransfer(op, t)
			}
		}
		for _, r := range recs.DerivedFrom("ImageAtomic") {
			op := isa.Op(text(r, "Op"))
			x.transfers[op] = readTransfer(op, r)
		}
	}
	return x.readRules()
}

// A namer looks up the constants of package isa, and keeps the first failure.
type namer struct {
	record *tdparse.Record
	err    error
}

// named returns the constant that prints as name. next steps from one to the next.
func named[T interface {
	~uint8 | ~uint32 | ~uint64
	String() string
}](n *namer, what, name string, next func(T) T) T {
	for v := T(1); v != 0; v = next(v) {
		if v.String() == name {
			return v
		}
	}
	n.err = cmp.Or(n.err, record.Errorf(n.record, "%q is not %s", name, what))
	return 0
}

func successor[T ~uint8](v T) T          { return v + 1 }
func nextBit[T ~uint32 | ~uint64](v T) T { return v << 1 }

func (n *namer) role(name string) isa.Role { return named(n, "a role", name, successor[isa.Role]) }

func (n *namer) flags(field string) (flags isa.Flags) {
	for _, name := range record.Texts(n.record.Value(field)) {
		flags |= named(n, "a flag", name, nextBit[isa.Flags])
	}
	return flags
}

func (n *namer) pairs(field string) (pairs [][2]string) {
	for _, v := range n.record.Value(field).List() {
		if pair := record.Texts(v); len(pair) == 2 {
			pairs = append(pairs, [2]string(pair))
		} else {
			n.err = cmp.Or(n.err, record.Errorf(n.record, "%s has %s, which is not a pair", field, v))
		}
	}
	return pairs
}

func readCorrection(r *tdparse.Record) (*correction, error) {
	n := namer{record: r}
	c := &correction{
		patterns: record.Texts(r.Value("Ops")), since: number(r, "Since"), until: number(r, "Until"),
		set: n.flags("SetFlags"), clear: n.flags("ClearFlags"), result: text(r, "Result"),
		roles: map[string]isa.Role{}, types: map[isa.Role]isa.Type{},
		mixed: flag(r, "MixedSources"), branchStack: flag(r, "UsesBranchStack"),
	}
	for _, pattern := range c.patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, record.Errorf(r, "%q is not a pattern of names", pattern)
		}
	}
	for _, pair := range n.pairs("Roles") {
		c.roles[pair[0]] = n.role(pair[1])
	}
	for _, pair := range n.pairs("Implied") {
		c.implied = append(c.implied, [2]isa.Role{n.role(pair[0]), n.role(pair[1])})
	}
	for _, pair := range n.pairs("Types") {
		c.types[n.role(pair[0])] = named(&n, "a type", pair[1], successor[isa.Type])
	}
	for _, name := range record.Texts(r.Value("Relative")) {
		c.relative = append(c.relative, n.role(name))
	}
	return c, n.err
}

func readTransfer(op isa.Op, r *tdparse.Record) *transfer {
	element, variant := text(r, "Element"), text(r, "Variant")
	return &transfer{half: text(r, "Half") != "", Transfer: isa.Transfer{
		Op: op, Bytes: number(r, "Bytes"), Signed: flag(r, "Signed") || strings.HasPrefix(element, "i"),
		Atomic: isa.AtomicFunction(text(r, "Function")), Element: typeNamed(strings.Replace(element, "u", "i", 1)),
		PairStride: number(r, "PairStride"), LDS: variant == "lds" || variant == "async",
	}}
}

func (c *correction) covers(op isa.Op) bool {
	return slices.ContainsFunc(c.patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, string(op)) // readCorrection has checked the pattern
		return matches
	})
}

// correctionsOf returns the corrections of an operation's encodings in one generation.
func (f *facts) correctionsOf(op isa.Op, generation int) []*correction {
	all, known := f.byOp[op]
	if !known {
		for _, c := range f.corrections {
			if c.covers(op) {
				all = append(all, c)
			}
		}
		f.byOp[op] = all
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *correction) bool { return generation < c.since || generation > c.until })
}

// addTransfer puts an operation's transfer in the tables, if it has one.
func (x *extractor) addTransfer(op isa.Op) {
	if t := x.transfers[op]; t != nil && !t.used {
		t.used = true
		x.Tables.Transfers = append(x.Tables.Transfers, t.Transfer)
	}
}
