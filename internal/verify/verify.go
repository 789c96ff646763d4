// Package verify checks that the instructions which a selection pattern gives
// compute what the pattern matches.
//
// The source side gets its value from the meanings in defs/meanings, and the
// result side by encoding its instructions and executing them. Both become terms
// over the same inputs, and one more term says where they disagree. That term is
// evaluated on many inputs, or given to z3. An input that makes it true is run on
// the engine before it is reported.
package verify

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// Options say where and how to check.
type Options struct {
	CPUs []string // none for every processor
	// Attrs, as for -mattr, chooses one subtarget. Without it, a processor is
	// checked in each wave size, and with and without true16.
	Attrs string

	// Quick tries each pattern on a few hundred inputs, with its plainest modifiers,
	// in the first subtarget and mode that it is for. It leaves out isCommutable.
	Quick bool

	Z3        string        // the solver's path, if it is to be used
	TimeLimit time.Duration // for the solver, on one pattern and one processor

	// A caller that has these already saves the work of reading them again.
	Patterns     *isel.Set
	Instructions *instset.Set
	Lowerings    *patterns.Set // with the target added
}

// A Checker checks the records of one load. It is safe for concurrent use.
type Checker struct {
	opts       Options
	recs       *tdparse.Records
	patterns   *isel.Set
	set        *instset.Set
	meanings   *meaning.Set
	semantics  []*semantics.Set // the load's own first
	lowerings  []*patterns.Rule // those of Lowering records
	allRules   func() (*patterns.Set, error)
	processors []*processor
	solver     *solver // nil without z3
	printer    record.Printer
	details    sync.Map // see detailsOf
}

// ErrNoTarget is the error for records that are not the AMDGPU target's.
var ErrNoTarget = errors.New("the definitions have no AMDGPU instructions")

var builtinSemantics = sync.OnceValues(func() (*semantics.Set, error) {
	recs, err := load.SharedBuiltin()
	if err != nil {
		return nil, err
	}
	return semantics.Read(recs)
})

// New returns a checker. With [Options.Z3], call [Checker.Close] afterwards.
func New(ctx context.Context, recs *tdparse.Records, opts Options) (*Checker, error) {
	c, err := open(recs, opts)
	if err != nil {
		return nil, err
	}
	if c.set == nil {
		if c.set, err = instset.Extract(recs, instset.Options{CPUs: opts.CPUs, Attrs: opts.Attrs, Facts: load.Facts()}); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(c.chooseProcessors(), ctx.Err()); err != nil {
		return nil, err
	}
	if opts.Z3 != "" {
		c.solver = &solver{path: opts.Z3}
	}
	return c, nil
}

// open returns a checker that has no processors yet.
func open(recs *tdparse.Records, opts Options) (c *Checker, err error) {
	if !instset.Defines(recs) {
		return nil, ErrNoTarget
	}
	c = &Checker{opts: opts, recs: recs, patterns: opts.Patterns, set: opts.Instructions}
	if c.patterns == nil {
		c.patterns = isel.Read(recs)
	}
	if c.meanings, err = meaning.Read(load.Meanings(), recs); err != nil {
		return nil, err
	}
	c.meanings.ReadCpp = c.readCpp
	return c, cmp.Or(c.readSemantics(), c.readLowerings())
}

// Close ends the solver's processes.
func (c *Checker) Close() {
	if c.solver != nil {
		c.solver.close()
	}
}

const maxCppBytes = 64 << 20

// readCpp looks for a file beside the target's own .td files.
func (c *Checker) readCpp(name string) []byte {
	class := c.recs.Class("InstSI")
	text, _ := bounded.ReadFile(filepath.Join(filepath.Dir(record.Position(class).File), filepath.Base(name)), maxCppBytes)
	return text
}

func (c *Checker) readSemantics() error {
	own, err := semantics.Read(c.recs)
	if err != nil {
		return err
	}
	c.semantics = []*semantics.Set{own}
	if slices.ContainsFunc(own.Operations, func(o *semantics.Operation) bool { return o.Builtin }) {
		return own.Check(slices.DeleteFunc(slices.Clone(own.Operations), func(o *semantics.Operation) bool { return o.Builtin }))
	}
	builtin, err := builtinSemantics()
	c.semantics = append(c.semantics, builtin)
	return cmp.Or(err, own.Check(own.Operations))
}

func (c *Checker) operation(op isa.Op) *semantics.Operation {
	for _, set := range c.semantics {
		if o := set.Find(string(op)); o != nil {
			return o
		}
	}
	return nil
}

// Run checks the patterns, the commutable instructions and the lowerings whose
// records keep accepts, or all if it is nil. The results are in the order of the
// processors, and for each in the order of the records.
func (c *Checker) Run(ctx context.Context, keep func(*tdparse.Record) bool) ([]Result, error) {
	subjects := c.subjects(keep)
	var results []Result
	for _, cpu := range c.processors {
		some, err := runAll(ctx, cpu, subjects)
		if err != nil {
			return nil, err
		}
		results = append(results, slices.DeleteFunc(some, func(r Result) bool { return r.Verdict == "" })...)
	}
	return results, nil
}

// Instructions returns the instruction set that results are encoded in.
func (c *Checker) Instructions() *instset.Set { return c.set }
