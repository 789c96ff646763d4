package mc

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/base/featureexpr"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

// No record gives a target's byte order, so every target has these two features.
const (
	bigEndian    = "big-endian"
	littleEndian = "little-endian"
)

// wide is the feature by which a target that has two widths chooses 64 bits.
const wide = "64bit"

// A Machine is a processor with some features switched on or off. It is safe
// for concurrent use.
type Machine struct {
	tables      *Tables
	features    featureset.Set
	types       map[string]*operandType
	forms       []form // one for each of the tables' instructions
	undescribed []form
	byOp        map[Op]*form
	decoder     tree

	// What only errors and assembly need is made on first use.
	absent       func() *tree // the instructions that the features leave out
	sizeMarks    func() []sizeMark
	spellings    func() *spellings
	compressions func() map[Op][]*Compression
}

// NewMachine returns the decoder and encoder of a processor. attrs is a
// comma-separated list of features to switch on or off, such as "+m,-c". It
// may also have "+big-endian" or "+little-endian".
func NewMachine(tables *Tables, cpu, attrs string) (*Machine, error) {
	m := &Machine{tables: tables}
	if err := m.chooseFeatures(cpu, attrs); err != nil {
		return nil, err
	}
	if err := m.compile(); err != nil {
		return nil, fmt.Errorf("malformed tables for %s: %w", tables.Name, err)
	}
	m.decoder = m.newTree(func(f *form) bool { return f.missing == nil })
	m.absent = sync.OnceValue(func() *tree { return new(m.newTree(func(f *form) bool { return f.missing != nil })) })
	m.sizeMarks = sync.OnceValue(m.findSizeMarks)
	m.spellings = sync.OnceValue(m.indexSpellings)
	m.compressions = sync.OnceValue(m.indexCompressions)
	return m, nil
}

func (m *Machine) chooseFeatures(cpu, attrs string) error {
	processors := map[string][]string{}
	for _, p := range m.tables.Processors {
		processors[p.Name] = p.Features
	}
	features, known := processors[cpu]
	if !known {
		return fmt.Errorf("unknown %s processor %q%s", m.tables.Name, cpu, spell.Hint(cpu, slices.Values(slices.Sorted(maps.Keys(processors)))))
	}
	implies := featureset.Implications{bigEndian: nil, littleEndian: nil}
	for _, f := range m.tables.Features {
		implies[f.Name] = f.Implies
	}
	m.features = featureset.Set{}
	for _, f := range features {
		m.features.Enable(implies, f)
	}
	if err := m.features.Apply(implies, attrs); err != nil {
		return err
	}
	switch big, little := m.Has(bigEndian), m.Has(littleEndian); {
	case big && little:
		return fmt.Errorf("%s and %s exclude each other", bigEndian, littleEndian)
	case big || !little && m.tables.BigEndian:
		m.features[bigEndian] = true
	default:
		m.features[littleEndian] = true
	}
	return nil
}

// Has reports whether a feature is on.
func (m *Machine) Has(feature string) bool { return m.features[feature] }

// Supports reports whether the machine's features allow an instruction.
func (m *Machine) Supports(op Op) bool {
	f := m.byOp[op]
	return f != nil && f.missing == nil
}

// holds evaluates a condition on features. A malformed one does not hold.
func (m *Machine) holds(condition string) bool {
	holds, err := featureexpr.Eval(condition, m.Has)
	return holds && err == nil
}
