package verify

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/tdparse"
)

type digest = [sha256.Size]byte

// A Baseline remembers which patterns some records had, and holds none of the records.
type Baseline struct{ known map[digest]bool }

// BaselineOf returns the baseline of a load.
func BaselineOf(recs *tdparse.Records) (Baseline, error) {
	c, err := open(recs, Options{})
	if err != nil {
		return Baseline{}, err
	}
	b := Baseline{map[digest]bool{}}
	for _, s := range c.subjects(nil) {
		b.known[s.fingerprint()] = true
	}
	return b, nil
}

// Changed returns the records of a later load that are worth checking: those that
// are new, or whose fragments, meanings or semantics have changed. It is quicker
// than [Checker.RunSince], which also notices a change to an encoding or a feature.
func (b Baseline) Changed(recs *tdparse.Records, patterns *isel.Set) (map[*tdparse.Record]bool, error) {
	c, err := open(recs, Options{Patterns: patterns})
	if err != nil {
		return nil, err
	}
	changed := map[*tdparse.Record]bool{}
	for _, s := range c.subjects(nil) {
		if !b.known[s.fingerprint()] {
			changed[s.heading().Record] = true
		}
	}
	return changed, nil
}

// RunSince is [Checker.Run] for what a patch to old adds. It returns the results of the
// records that are new or changed, and of those whose verdict became wrong or
// skipped. What was wrong already is left out. Only what changed is given to the solver.
func (c *Checker) RunSince(ctx context.Context, old *tdparse.Records, keep func(*tdparse.Record) bool) ([]Result, error) {
	before, err := c.over(ctx, old)
	if err != nil {
		return nil, err
	}
	known, earlier := map[digest]bool{}, map[string][]*subject{}
	for _, s := range before.subjects(nil) {
		known[s.fingerprint()], earlier[s.key()] = true, append(earlier[s.key()], s)
	}
	subjects := c.subjects(keep)
	for _, s := range subjects {
		s.unchanged = known[s.fingerprint()]
	}
	var news []Result
	for _, cpu := range c.processors {
		results, err := runAll(ctx, cpu, subjects)
		if err != nil {
			return nil, err
		}
		for i, r := range results {
			if r.Verdict == "" {
				continue
			}
			isNew, err := before.lacks(ctx, r, subjects[i].unchanged, earlier[subjects[i].key()])
			if err != nil {
				return nil, err
			}
			if isNew {
				news = append(news, r)
			}
		}
	}
	return news, nil
}

// over returns a checker of other records, for those of c's processors that they have.
func (c *Checker) over(ctx context.Context, recs *tdparse.Records) (*Checker, error) {
	before, err := New(ctx, recs, Options{})
	if err != nil {
		return nil, err
	}
	before.opts.Attrs, before.processors = c.opts.Attrs, nil
	for _, cpu := range c.processors {
		p := before.newProcessor(cpu.name)
		if _, err := p.chips(); err == nil { // or else the patch adds it
			before.processors = append(before.processors, p)
		}
	}
	return before, nil
}

// lacks reports whether a result is news, given the subjects of this older checker that have its key.
func (c *Checker) lacks(ctx context.Context, r Result, unchanged bool, earlier []*subject) (bool, error) {
	cpu := c.processor(r.CPU)
	switch {
	case cpu == nil || !unchanged && r.Verdict != Wrong:
		return true, nil
	case r.Verdict == Tested || r.Verdict == Proved:
		return false, nil
	}
	for _, s := range earlier {
		was, err := s.run(ctx, cpu)
		if err != nil || was.Verdict == r.Verdict {
			return false, err
		}
	}
	return true, nil
}

// fingerprint returns what of a pattern a patch may change without changing its key.
func (c *Checker) fingerprint(p *isel.Pattern) string {
	var text strings.Builder
	for _, r := range p.Mentions() {
		text.WriteString(c.detailsOf(r))
	}
	return text.String()
}

func (c *Checker) detailsOf(r *tdparse.Record) string {
	if known, ok := c.details.Load(r); ok {
		return known.(string)
	}
	var text strings.Builder
	for _, field := range []string{"Opcode", "SelectFunc", "PredicateCode", "ImmediateCode", "XFormFunction", "Fragments", "InOperandList"} {
		if v := r.Value(field); v.Kind() != tdparse.Missing {
			text.WriteString(c.printer.Value(v))
		}
	}
	for _, m := range c.meanings.RecordsOf(r) {
		text.WriteString(m.Value("Statements").Text())
	}
	if r.IsA("Instruction") {
		text.WriteString(c.semanticsID(instset.OpOf(r)))
	}
	sum := sha256.Sum256([]byte(text.String()))
	c.details.Store(r, string(sum[:]))
	return string(sum[:])
}

func (c *Checker) semanticsID(op isa.Op) string {
	if o := c.operation(op); o != nil {
		return o.ID
	}
	return ""
}

// In returns the filter for [Checker.Run] that keeps what some files have a part
// in, even if only by a fragment, a meaning or semantics. With nil it keeps all.
func (c *Checker) In(files []string) func(*tdparse.Record) bool {
	if files == nil || !slices.ContainsFunc(c.recs.Files(), func(file string) bool { return !slices.Contains(files, file) }) {
		return func(*tdparse.Record) bool { return true }
	}
	isOwn := func(r *tdparse.Record) bool {
		return slices.ContainsFunc(r.Locations(), func(p tdparse.Pos) bool { return slices.Contains(files, p.File) })
	}
	hasPart := func(r *tdparse.Record) bool {
		if r.IsA("Instruction") {
			if o := c.operation(instset.OpOf(r)); o != nil && isOwn(o.Record) {
				return true
			}
		}
		return isOwn(r) || slices.ContainsFunc(c.meanings.RecordsOf(r), isOwn)
	}
	kept := map[*tdparse.Record]bool{}
	for _, p := range c.patterns.Patterns {
		kept[p.Record] = slices.ContainsFunc(p.Mentions(), hasPart)
	}
	return func(r *tdparse.Record) bool { return kept[r] || hasPart(r) }
}
