package instset

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/support/spell"
	"github.com/tdgen/tdgen/internal/support/subtarget"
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

func (x *extractor) readProcessors() error {
	x.implies = map[string][]string{}
	for _, r := range x.recs.DerivedFrom("SubtargetFeature") {
		f := isa.Feature{Name: text(r, "Name"), Implies: featureNames(r, "Implies")}
		x.implies[f.Name] = f.Implies
		x.Tables.Features = append(x.Tables.Features, f)
	}
	var known []string
	for _, r := range x.recs.DerivedFrom("Processor") {
		p := isa.Processor{Name: text(r, "Name"), Features: featureNames(r, "Features")}
		// One without a generation, such as "generic", has no encodings.
		if _, err := subtarget.New(x.implies, p.Name, p.Features, ""); err != nil {
			continue
		}
		known = append(known, p.Name)
		if len(x.opts.CPUs) == 0 || slices.Contains(x.opts.CPUs, p.Name) {
			if err := x.addProcessor(r, p); err != nil {
				return err
			}
		}
	}
	for _, cpu := range x.opts.CPUs {
		if !slices.Contains(known, cpu) {
			return fmt.Errorf("unknown processor %q%s", cpu, spell.Hint(cpu, slices.Values(known)))
		}
	}
	slices.SortStableFunc(x.chips, func(a, b *subtarget.Chip) int { return a.Gen - b.Gen })
	return nil
}

func (x *extractor) addProcessor(r *tdparse.Record, p isa.Processor) error {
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
