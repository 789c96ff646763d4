package instset

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

type processors struct {
	implies map[string][]string // has every feature
	chips   []*subtarget.Chip   // the chosen processors, in each of their modes
}

func featureNames(r *tdparse.Record, field string) []string {
	var names []string
	for _, f := range records(r, field) {
		names = append(names, text(f, "Name"))
	}
	return names
}

func (x *extractor) readFeatures() error {
	x.implies = map[string][]string{}
	features := map[string]*tdparse.Record{}
	for _, r := range x.recs.DerivedFrom("SubtargetFeature") {
		f := isa.Feature{Name: text(r, "Name"), Implies: featureNames(r, "Implies")}
		if other := features[f.Name]; other != nil && !slices.Equal(x.implies[f.Name], f.Implies) {
			return record.Redefined(x.recs, fmt.Sprintf("feature %q", f.Name), other, r)
		}
		features[f.Name] = r
		x.implies[f.Name] = f.Implies
		x.Tables.Features = append(x.Tables.Features, f)
	}
	return nil
}

func (x *extractor) readProcessors() error {
	if err := x.readFeatures(); err != nil {
		return err
	}
	first := map[string]*tdparse.Record{}
	var known, cpus []string
	for _, id := range x.opts.CPUs {
		cpus = append(cpus, subtarget.ProcessorOf(id))
	}
	for _, r := range x.recs.DerivedFrom("Processor") {
		p := isa.Processor{Name: text(r, "Name"), Features: featureNames(r, "Features")}
		if other := first[p.Name]; other != nil {
			return record.Redefined(x.recs, fmt.Sprintf("processor %q", p.Name), other, r)
		}
		first[p.Name] = r
		// One without a generation, such as "generic", has no encodings.
		if _, err := subtarget.New(x.implies, p.Name, p.Features, ""); err != nil {
			continue
		}
		known = append(known, p.Name)
		for _, id := range x.opts.CPUs {
			if subtarget.ProcessorOf(id) != p.Name {
				continue
			}
			if _, err := subtarget.New(x.implies, id, p.Features, ""); err != nil {
				return err
			}
		}
		if len(cpus) == 0 || slices.Contains(cpus, p.Name) {
			if err := x.addProcessor(r, p); err != nil {
				return err
			}
		}
	}
	for _, cpu := range cpus {
		if !slices.Contains(known, cpu) {
			return fmt.Errorf("unknown processor %q%s", cpu, spell.Hint(cpu, slices.Values(known)))
		}
	}
	slices.SortStableFunc(x.chips, func(a, b *subtarget.Chip) int { return a.Gen - b.Gen })
	return nil
}

func (x *extractor) addProcessor(r *tdparse.Record, p isa.Processor) (err error) {
	if p.Model, err = x.addModel(r); err != nil {
		return err
	}
	x.Tables.Processors = append(x.Tables.Processors, p)
	modes := subtarget.Modes(x.implies, p.Name, p.Features)
	x.Processors = append(x.Processors, Processor{r, modes})
	x.chips = append(x.chips, modes...)
	if x.opts.Attrs == "" {
		return nil
	}
	chip, err := subtarget.New(x.implies, p.Name, p.Features, x.opts.Attrs)
	x.chips = append(x.chips, chip)
	return err
}

// generationOf returns the generation that an instruction is encoded for, or 0
// if the tables are not to have it.
func (x *extractor) generationOf(real *tdparse.Record, cond *condition) int {
	namespace := text(real, "DecoderNamespace")
	i := slices.IndexFunc(cond.chips, func(c *subtarget.Chip) bool { return c.NamespaceRank(namespace) >= 0 })
	switch gen := subtarget.NamespaceGeneration(namespace); {
	case i < 0 && len(x.opts.CPUs) > 0:
		return 0
	case gen != 0:
		return gen
	case i >= 0:
		return cond.chips[i].Gen
	}
	return subtarget.LastGeneration
}
