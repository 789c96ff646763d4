// Package model turns records into builtins, intrinsics and instructions, and
// links them. The same code reads tdgen's definitions and LLVM's.
package model

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// Options chooses a part of the records.
type Options struct {
	CPUs  []string // keep the encodings of these processors; none for all
	Attrs string   // as for -mattr: also keep what the CPUs have with these features
	Files FileSet  // keep the records from these files, and what they need

	// Facts is as for [instset.Options], and comes from load.Facts.
	Facts *tdparse.Records
}

// A Model is what some records define. Each list is sorted by name.
type Model struct {
	Builtins     []*Builtin
	Intrinsics   []*Intrinsic
	Instructions []*Instruction

	Target *tdparse.Records // the records that define the processors; nil if none do
	Set    *instset.Set     // the processors and the encodings

	skipped   []instset.Skip
	contested []Collision // the builtins that two intrinsics claim
	opts      Options
	files     FileSet
	selected  map[*tdparse.Record][]isa.Op // for each intrinsic
}

// SkippedIn returns a warning for each skipped record from some files.
func (m *Model) SkippedIn(files FileSet) []*tdparse.Diagnostic {
	return Warnings(slices.DeleteFunc(slices.Clone(m.skipped), func(s instset.Skip) bool { return !files.Holds(s.Record) }))
}

// Warnings locates skips. The Code of each warning is the reason alone.
func Warnings(skips []instset.Skip) []*tdparse.Diagnostic {
	var warnings []*tdparse.Diagnostic
	for _, s := range skips {
		warnings = append(warnings, &tdparse.Diagnostic{
			Pos: record.Position(s.Record), Severity: tdparse.Warning, Code: s.Reason,
			Message: "skipped " + s.Record.Name() + ": " + s.Reason,
		})
	}
	return warnings
}

// Build reads sets of records, such as a target's and clang's, as one model.
func Build(opts Options, sets ...*tdparse.Records) (*Model, error) {
	m := &Model{Set: new(instset.Set), opts: opts, files: opts.Files}
	for _, recs := range sets {
		if err := m.addTarget(recs); err != nil {
			return nil, err
		}
	}
	if m.Target == nil && len(opts.CPUs) > 0 {
		return nil, errors.New("a processor was named, but the definitions have no AMD GPU processors")
	}
	if err := m.addBuiltinsAndIntrinsics(sets); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) skip(r *tdparse.Record, reason string) {
	m.skipped = append(m.skipped, instset.Skip{Record: r, Reason: reason})
}

// Builtin returns the builtin of a name, or nil.
func (m *Model) Builtin(name string) *Builtin {
	return find(m.Builtins, name, func(b *Builtin) string { return b.Name })
}

// Intrinsic returns the intrinsic of an IR name, or nil.
func (m *Model) Intrinsic(name string) *Intrinsic {
	return find(m.Intrinsics, name, func(i *Intrinsic) string { return i.Name })
}

// Instruction returns the instruction of an operation, or nil.
func (m *Model) Instruction(op isa.Op) *Instruction {
	return find(m.Instructions, op, func(i *Instruction) isa.Op { return i.Op })
}

func find[T any, K cmp.Ordered](sorted []*T, want K, key func(*T) K) *T {
	at, found := slices.BinarySearchFunc(sorted, want, func(item *T, want K) int { return cmp.Compare(key(item), want) })
	if !found {
		return nil
	}
	return sorted[at]
}
