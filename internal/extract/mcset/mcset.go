// Package mcset turns the records of an LLVM target into the tables of package
// mc. It reads what all targets have: Inst bits, Size, operand lists,
// AsmString, predicates and register classes. An instruction that cannot be
// described is left out and listed, so that it is never decoded wrongly.
package mcset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Set is what a target's records say about its machine code. It is plain
// data, and each list is sorted by name.
type Set struct {
	Tables mc.Tables

	Descriptions map[string]string // of the features
	Locations    map[mc.Op]string

	Skipped    []*tdparse.Diagnostic // the instructions that are left out
	Inexact    []*tdparse.Diagnostic // what is kept, though C++ has a say in it
	Collisions []*tdparse.Diagnostic // the instructions that another always hides from the decoder

	// NoByteOrder is the error of a target that does not state one. It is then nothing more than a description.
	NoByteOrder *tdparse.Diagnostic
}

// A NoEncodingsError says that a target, such as X86, encodes its instructions in some other way.
type NoEncodingsError struct{ Target *tdparse.Record }

func (e *NoEncodingsError) Error() string {
	return fmt.Sprintf("there is no decoder or encoder for %s: its records do not give instructions as Inst bits with a Size", e.Target.Name())
}

// Set returns the target without instructions, and with the error as its one warning.
func (e *NoEncodingsError) Set() *Set {
	return &Set{Tables: mc.Tables{Name: e.Target.Name()}, Skipped: []*tdparse.Diagnostic{warning(e.Target, "no encodings", e.Error())}}
}

// Defines reports whether records are those of a target other than AMDGPU.
func Defines(recs *tdparse.Records) bool { return targetOf(recs) != nil && !instset.Defines(recs) }

func targetOf(recs *tdparse.Records) *tdparse.Record {
	for _, r := range recs.DerivedFrom("Target") {
		if r.Value("InstructionSet").Record() != nil {
			return r
		}
	}
	return nil
}

type extractor struct {
	*Set
	recs    *tdparse.Records
	target  *tdparse.Record
	dialect dialect

	featureByField map[string]string
	members        map[tdparse.Value][]*tdparse.Record
	codings        map[*tdparse.Record]*coding
	types          map[string]*coding // by the name that fields use
	described      map[*tdparse.Record]*mc.Instruction
	cuts           map[*tdparse.Record]uint64
}

// Find returns the set of records that [Defines] accepts, or nil if there is none or one is AMDGPU's.
func Find(sets []*tdparse.Records) (*tdparse.Records, error) {
	found := slices.DeleteFunc(slices.Clone(sets), func(recs *tdparse.Records) bool { return !Defines(recs) })
	switch {
	case len(found) == 0 || slices.ContainsFunc(sets, instset.Defines):
		return nil, nil
	case len(found) > 1:
		return nil, fmt.Errorf("both %s and %s define an instruction set; read them one at a time", found[0].Files()[0], found[1].Files()[0])
	}
	return found[0], nil
}

// Extract reads the target that [Defines] finds, with the instructions that keep accepts, or all if it is nil.
func Extract(recs *tdparse.Records, keep func(*tdparse.Record) bool) (*Set, error) {
	target := targetOf(recs)
	x := &extractor{
		Set:  &Set{Descriptions: map[string]string{}, Locations: map[mc.Op]string{}},
		recs: recs, target: target, dialect: dialects[target.Name()],
		members:   map[tdparse.Value][]*tdparse.Record{},
		codings:   map[*tdparse.Record]*coding{},
		types:     map[string]*coding{},
		described: map[*tdparse.Record]*mc.Instruction{},
	}
	x.Tables.Name, x.Tables.Storage, x.Tables.Lengths = target.Name(), x.dialect.storage, x.dialect.lengths
	if err := x.addFeatures(); err != nil {
		return nil, err
	}
	x.addRegisters()
	if !slices.ContainsFunc(recs.DerivedFrom("Instruction"), func(r *tdparse.Record) bool { return isMachineCode(r) && hasEncoding(r) }) {
		return nil, &NoEncodingsError{target}
	}
	x.addInstructions(keep)
	x.addAliases()
	x.addCompressions()
	x.addTypes()
	x.chooseByteOrder()
	return x.Set, nil
}

func warning(r *tdparse.Record, code, message string) *tdparse.Diagnostic {
	return &tdparse.Diagnostic{Pos: record.Position(r), Severity: tdparse.Warning, Code: code, Message: message}
}

// addTypes adds the types that some row uses.
func (x *extractor) addTypes() {
	used := map[string]bool{}
	for _, in := range x.Tables.Instructions {
		for _, f := range in.Fields {
			used[f.Type] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		x.reportUnknown(x.types[name])
	}
	for _, c := range x.Tables.Compressions {
		for _, b := range c.Match {
			used[b.Type] = true
		}
	}
	delete(used, "")
	for _, name := range slices.Sorted(maps.Keys(used)) {
		for _, t := range x.types[name].variants {
			t.Name = name
			x.Tables.Types = append(x.Tables.Types, t)
		}
	}
	slices.SortStableFunc(x.Inexact, func(a, b *tdparse.Diagnostic) int { return cmp.Compare(a.Code, b.Code) })
}

// KeepProcessors drops all processors but the named ones. The instructions
// stay, since a feature can add any of them.
func (s *Set) KeepProcessors(names []string) error {
	for _, name := range names {
		if _, err := mc.NewMachine(&s.Tables, name, ""); err != nil {
			return err
		}
	}
	s.Tables.Processors = slices.DeleteFunc(s.Tables.Processors, func(p mc.Processor) bool {
		return len(names) > 0 && !slices.Contains(names, p.Name)
	})
	return nil
}
