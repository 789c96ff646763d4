package show

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// addProcessors adds the processors of any target, as LLVM's Target.td declares them.
func (x *Index) addProcessors(sets []*tdparse.Records) {
	for _, recs := range sets {
		for _, r := range recs.DerivedFrom("Processor") {
			if name := r.Value("Name").Text(); name != "" && x.processor(name) == nil {
				x.Processors = append(x.Processors, Processor{Name: name, Features: impliedFeatures(r.Value("Features")), Location: Location(r)})
			}
		}
	}
	slices.SortFunc(x.Processors, func(a, b Processor) int { return cmp.Compare(a.Name, b.Name) })
}

// impliedFeatures returns the names of a list of features and of all that they imply, sorted.
func impliedFeatures(list tdparse.Value) []string {
	names, seen := map[string]bool{}, map[*tdparse.Record]bool{}
	for pending := record.Defs(list); len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !seen[f] {
			seen[f], names[f.Value("Name").Text()] = true, true
			pending = append(pending, record.Defs(f.Value("Implies"))...)
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (x *Index) addFeatures(sets []*tdparse.Records) {
	having := map[string][]string{}
	for _, p := range x.Processors {
		for _, name := range p.Features {
			having[name] = append(having[name], p.Name)
		}
	}
	for _, recs := range sets {
		for _, r := range recs.DerivedFrom("SubtargetFeature") {
			name := r.Value("Name").Text()
			f := Feature{Name: name, Record: r.Name(), Doc: r.Value("Desc").Text(), Processors: having[name], Location: Location(r)}
			for _, implied := range record.Defs(r.Value("Implies")) {
				f.Implies = append(f.Implies, implied.Value("Name").Text())
			}
			if name != "" {
				x.Features = append(x.Features, f)
			}
		}
	}
	slices.SortStableFunc(x.Features, func(a, b Feature) int { return cmp.Compare(a.Name, b.Name) })
}
