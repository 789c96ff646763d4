package tdparse

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/tdparse/internal/eval"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Records holds the classes and defs of one load.
type Records struct {
	store *ir.Store
	files *source.Set
	byID  []Record
	index *Index // nil unless the load was for editing

	classes, multiclasses, defs func() []*Record // by name, sorted on first use
	docs                        sync.Map         // the comments of each *source.File that has been asked about

	mu        sync.Mutex
	evaluator *eval.Evaluator    // for Resolve
	later     map[uint32]*Record // the anonymous defs that Resolve has made
}

func newRecords(e *eval.Evaluator, files *source.Set, symbols *eval.Symbols) *Records {
	rs := &Records{store: e.Store, files: files, byID: make([]Record, e.RecordCount()), evaluator: e, later: map[uint32]*Record{}}
	for id := range rs.byID {
		rs.byID[id] = Record{rs: rs, r: e.RecordAt(uint32(id))}
	}
	defs := e.Defs()
	for i, def := range defs {
		rs.byID[def.ID].order = i
	}
	rs.classes, rs.multiclasses, rs.defs = rs.sorter(e.Classes()), rs.sorter(e.Multiclasses()), rs.sorter(defs)
	if symbols != nil {
		rs.index = newIndex(rs, symbols)
	}
	return rs
}

func (rs *Records) sorter(records []*ir.Record) func() []*Record {
	return sync.OnceValue(func() []*Record {
		type named struct {
			name   string
			record *Record
		}
		byName := make([]named, len(records))
		for i, r := range records {
			byName[i] = named{rs.store.Name(r.Name), rs.wrap(r)}
		}
		slices.SortFunc(byName, func(a, b named) int {
			// Overrides and Libraries can leave two defs with one name. Def finds the earlier.
			return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.record.r.ID, b.record.r.ID))
		})
		sorted := make([]*Record, len(records))
		for i, n := range byName {
			sorted[i] = n.record
		}
		return sorted
	})
}

// wrap returns the one Record that stands for r.
func (rs *Records) wrap(r *ir.Record) *Record {
	if int(r.ID) < len(rs.byID) {
		return &rs.byID[r.ID]
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.later[r.ID] == nil {
		rs.later[r.ID] = &Record{rs: rs, r: r, order: int(r.ID)}
	}
	return rs.later[r.ID]
}

func unwrap(records []*Record) []*ir.Record {
	inner := make([]*ir.Record, len(records))
	for i, r := range records {
		inner[i] = r.r
	}
	return inner
}

func search(records []*Record, name string) *Record {
	i, found := slices.BinarySearchFunc(records, name, func(r *Record, name string) int { return strings.Compare(r.Name(), name) })
	if !found {
		return nil
	}
	return records[i]
}

// Def returns the def with the name, or nil.
func (rs *Records) Def(name string) *Record { return search(rs.defs(), name) }

// Class returns the class with the name, or nil.
func (rs *Records) Class(name string) *Record { return search(rs.classes(), name) }

// Defs returns every def, sorted by name.
func (rs *Records) Defs() []*Record { return slices.Clone(rs.defs()) }

// Classes returns every class, sorted by name.
func (rs *Records) Classes() []*Record { return slices.Clone(rs.classes()) }

// Multiclasses returns every multiclass, sorted by name. Each has a name, a
// location, a comment and parameters, but no fields.
func (rs *Records) Multiclasses() []*Record { return slices.Clone(rs.multiclasses()) }

// DeclarationOrder compares two defs, or two classes, of one load by which was
// defined first. An anonymous def in another's fields comes before that def.
//
//	opcodes := records.DerivedFrom("Opcode")
//	slices.SortFunc(opcodes, tdparse.DeclarationOrder)
func DeclarationOrder(a, b *Record) int {
	return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.r.ID, b.r.ID))
}

// DerivedFrom returns the defs that have the class among their ancestors, sorted by name.
func (rs *Records) DerivedFrom(class string) []*Record {
	if rs.Class(class) == nil {
		return nil
	}
	var derived []*Record
	var last *ir.Lineage // neighbours often have the same parents
	matches := false
	for _, def := range rs.defs() {
		if def.r.Lineage != last {
			last, matches = def.r.Lineage, def.IsA(class)
		}
		if matches {
			derived = append(derived, def)
		}
	}
	return derived
}

// Files returns the path of each file that was read, in that order, the root first.
func (rs *Records) Files() []string {
	var paths []string
	seen := map[string]bool{}
	for _, file := range rs.files.Files() {
		if !seen[file.Path] {
			paths, seen[file.Path] = append(paths, file.Path), true
		}
	}
	return paths
}

// WriteText prints the classes and defs as llvm-tblgen --print-records does.
func (rs *Records) WriteText(w io.Writer) error {
	return diagnose(rs.files, rs.store.WriteText(w, unwrap(rs.classes()), unwrap(rs.defs())))
}

// WriteJSON prints the defs as llvm-tblgen --dump-json does, a piece at a time.
func (rs *Records) WriteJSON(w io.Writer) error {
	return diagnose(rs.files, rs.store.WriteJSON(w, rs.files, unwrap(rs.classes()), unwrap(rs.defs())))
}
