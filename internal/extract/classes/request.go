package classes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// searchableClasses are the classes of LLVM's SearchableTable.td. Their defs ask for code, and are not data.
var searchableClasses = []string{"GenericEnum", "GenericTable", "SearchIndex"}

// A request is what to read from one set of records.
type request struct {
	classes    []*tdparse.Record
	searchable []*tdparse.Record // defs of GenericEnum and GenericTable
}

// resolve returns a request for each set.
func resolve(opts Options, sets []*tdparse.Records) ([]request, error) {
	requests := make([]request, len(sets))
	if len(opts.Names) == 0 {
		for i, recs := range sets {
			requests[i].searchable = searchable(recs, opts.Wanted)
		}
	}
	for _, name := range opts.Names {
		chosen := -1
		var best request
		for i, recs := range sets {
			r, found := requestFor(name, recs, opts.Wanted)
			switch {
			case !found:
			case chosen < 0 || best.empty(sets[chosen], opts.Wanted):
				chosen, best = i, r
			case !r.empty(recs, opts.Wanted):
				return nil, fmt.Errorf("%s and %s are read apart, and each has its own %s; include both from one file, or generate two packages",
					sets[chosen].Files()[0], recs.Files()[0], name)
			}
		}
		if chosen < 0 {
			return nil, UnknownClass(name, opts.Wanted, sets...)
		}
		requests[chosen].classes = append(requests[chosen].classes, best.classes...)
		requests[chosen].searchable = append(requests[chosen].searchable, best.searchable...)
	}
	return requests, nil
}

func requestFor(name string, recs *tdparse.Records, wanted func(*tdparse.Record) bool) (r request, found bool) {
	class, def := recs.Class(name), recs.Def(name)
	switch {
	case class == nil && isSearchable(def):
		r.searchable = []*tdparse.Record{def}
	case class == nil && def.IsA("SearchIndex") && isSearchable(def.Value("Table").Record()):
		r.searchable = []*tdparse.Record{def.Value("Table").Record()}
	case class == nil:
		return r, false
	case slices.Contains(searchableClasses, name) && len(searchable(recs, wanted)) > 0:
		r.searchable = searchable(recs, wanted)
	default:
		r.classes = []*tdparse.Record{class}
		r.searchable = slices.DeleteFunc(searchable(recs, wanted), func(s *tdparse.Record) bool {
			return s != def && s.Value("FilterClass").Text() != name
		})
	}
	return r, true
}

func (r request) empty(recs *tdparse.Records, wanted func(*tdparse.Record) bool) bool {
	return len(r.searchable) == 0 && !slices.ContainsFunc(recs.DerivedFrom(r.classes[0].Name()), wanted)
}

func isSearchable(r *tdparse.Record) bool {
	return (r.IsA("GenericEnum") || r.IsA("GenericTable")) && r.Value("FilterClass").Kind() != tdparse.Missing
}

// searchable returns the wanted enums and tables.
func searchable(recs *tdparse.Records, wanted func(*tdparse.Record) bool) []*tdparse.Record {
	return slices.DeleteFunc(slices.Concat(recs.DerivedFrom("GenericEnum"), recs.DerivedFrom("GenericTable")),
		func(r *tdparse.Record) bool { return !isSearchable(r) || !wanted(r) })
}

// HasTables reports whether a wanted def is a GenericEnum or a GenericTable.
func HasTables(wanted func(*tdparse.Record) bool, sets ...*tdparse.Records) bool {
	return slices.ContainsFunc(sets, func(recs *tdparse.Records) bool { return len(searchable(recs, wanted)) > 0 })
}

// UnknownClass returns the error for a name that is no class. It says what the
// name is, or suggests one, or else lists the classes.
func UnknownClass(name string, wanted func(*tdparse.Record) bool, sets ...*tdparse.Records) error {
	var names []string
	for _, recs := range sets {
		if def := recs.Def(name); def != nil && len(def.Superclasses()) > 0 {
			classes := def.Superclasses()
			return fmt.Errorf("%s is a def, not a class; its class is %s", name, classes[len(classes)-1].Name())
		}
		if slices.ContainsFunc(recs.Multiclasses(), func(m *tdparse.Record) bool { return m.Name() == name }) {
			return fmt.Errorf("%s is a multiclass; name a class of the defs that it makes", name)
		}
		for _, r := range slices.Concat(recs.Classes(), searchable(recs, wanted)) {
			names = append(names, r.Name())
		}
	}
	if hint := spell.Hint(name, slices.Values(names)); hint != "" {
		return fmt.Errorf("unknown class %q%s", name, hint)
	}
	return fmt.Errorf("unknown class %q%s", name, classList(wanted, sets))
}

// NothingToGenerate returns the error for files that need -class, which lists their classes.
func NothingToGenerate(wanted func(*tdparse.Record) bool, sets ...*tdparse.Records) error {
	return errors.New("found no builtin, intrinsic, instruction or GenericTable, so name a class with -class" + classList(wanted, sets))
}

// maxListed is about what fits on a screen.
const maxListed = 30

// classList ends an error with the classes that have the most wanted defs. Those
// of the root's own defs come first, as what it includes is mostly a library.
func classList(wanted func(*tdparse.Record) bool, sets []*tdparse.Records) string {
	counts, own := map[string]int{}, map[string]int{}
	for _, recs := range sets {
		root := recs.Files()[0]
		for _, class := range recs.Classes() {
			if wanted(class) {
				counts[class.Name()] += 0
			}
		}
		for _, def := range recs.Defs() {
			if !wanted(def) {
				continue
			}
			isOwn := !def.Anonymous() && record.Position(def).File == root
			for _, class := range def.Superclasses() {
				if counts[class.Name()]++; isOwn {
					own[class.Name()]++
				}
			}
		}
	}
	if len(counts) == 0 {
		return "; the files have no classes"
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(own[b]-own[a], counts[b]-counts[a], cmp.Compare(a, b))
	})
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, name := range names[:min(len(names), maxListed)] {
		fmt.Fprintf(table, "\n  %s\t%s", name, spell.Count(counts[name], "def"))
	}
	table.Flush()
	if len(names) > maxListed {
		fmt.Fprintf(&text, "\n  and %d more, which 'tdgen list -i FILE.td classes' prints", len(names)-maxListed)
	}
	return "; the classes are" + text.String()
}
