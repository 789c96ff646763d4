// Package instset turns AMDGPU records into the tables of package isa. The
// same code reads the built-in definitions and LLVM's own.
//
// A field that a record lacks has its zero value. An instruction that cannot be
// described in full is left out and listed, so that it is never decoded wrongly.
package instset

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// Options choose what to extract.
type Options struct {
	// CPUs keeps the instructions that these processors have, in either wave
	// size and with or without true16. Each may be a target ID. Without any, everything is kept.
	CPUs []string
	// Attrs, as for -mattr, also keeps what the CPUs have with these features.
	Attrs string
	// Keep, if set, is asked about each instruction. Pseudo may be nil.
	Keep func(real, pseudo *tdparse.Record) bool
	// Facts is defs/InstructionFacts.td, for records that do not include it, as
	// LLVM's do not.
	Facts *tdparse.Records
}

// A Set is an instruction set and the records that it came from.
type Set struct {
	Tables     isa.Tables
	Sources    []Source    // one for each of Tables.Instructions
	Processors []Processor // one for each of Tables.Processors
	Skipped    []Skip
}

// A Processor is the record behind one of the tables' processors, and its modes.
type Processor struct {
	Record *tdparse.Record
	Modes  []*subtarget.Chip // the default one first
}

// A Source is the records behind an instruction.
type Source struct {
	Real   *tdparse.Record
	Pseudo *tdparse.Record // nil if there is none, as for images and VOPD pairs
	// Dropped names the modifiers in the record's text that its encoding has no bits for.
	Dropped []string
}

// A Skip is an instruction that the tables leave out.
type Skip struct {
	Record *tdparse.Record
	Reason string
	// Dropped names the operand that the encoding has no bits for, if that is the reason.
	Dropped string
}

// An extractor holds what is shared between instructions.
type extractor struct {
	Set
	recs *tdparse.Records
	opts Options

	processors
	predicates
	facts
	schedules
	pseudos  map[string]*tdparse.Record // by PseudoInstr
	types    map[*tdparse.Record]*operandType
	members  map[*tdparse.Record]members
	classes  map[string]int // by name, as OperandSpec.Class has them
	specs    map[specKey]int
	layouts  map[layoutKey]int
	families map[familyKey]int

	// fillsUnusedSources says that this version of LLVM writes the inline
	// constant 0, and not s0, where a VOP3 instruction has no source.
	fillsUnusedSources bool
}

// Defines reports whether the records are those of the AMDGPU target.
// SystemZ has a class InstSI too, for its storage-and-immediate format.
func Defines(recs *tdparse.Records) bool {
	return recs.Class("InstSI").Value("VALU").Kind() != tdparse.Missing
}

// Extract builds the tables, which are empty for another target's records. It fails
// for an unknown processor or feature, and for an instruction with bits that have no value.
func Extract(recs *tdparse.Records, opts Options) (*Set, error) {
	x := &extractor{
		recs: recs, opts: opts,
		pseudos:  map[string]*tdparse.Record{},
		types:    map[*tdparse.Record]*operandType{},
		members:  map[*tdparse.Record]members{},
		classes:  map[string]int{},
		specs:    map[specKey]int{},
		layouts:  map[layoutKey]int{},
		families: map[familyKey]int{},

		schedules: schedules{scheduled: map[string]bool{}},
	}
	if err := x.readProcessors(); err != nil {
		return nil, err
	}
	if !Defines(recs) {
		return new(Set), nil
	}
	if err := x.readFacts(); err != nil {
		return nil, err
	}
	var absent []*tdparse.Record
	for _, real := range x.findReals() {
		if opts.Keep != nil && !opts.Keep(real, x.pseudoOf(real)) {
			continue
		}
		switch cond, err := x.conditionOf(real); {
		case err != nil:
			x.skip(real, err)
		case x.generationOf(real, cond) == 0:
			absent = append(absent, real)
		default:
			if err := x.addInstruction(real, cond); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(x.Tables.Transfers, func(a, b isa.Transfer) int { return cmp.Compare(a.Op, b.Op) })
	slices.SortFunc(x.Tables.Schedules, func(a, b isa.Schedule) int { return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Name, b.Name)) })
	x.addAbsent(absent)
	x.addAliases()
	return &x.Set, nil
}

func text(r *tdparse.Record, field string) string { return r.Value(field).Text() }

func flag(r *tdparse.Record, field string) bool { return r.Value(field).Bool() }

func number(r *tdparse.Record, field string) int {
	n, _ := r.Value(field).Int()
	return int(n)
}

// records returns the defs in a list.
func records(r *tdparse.Record, field string) []*tdparse.Record { return record.Defs(r.Value(field)) }
