// Package eval turns TableGen statements into records.
//
// Evaluation is by substitution. An expression becomes a value as it is read,
// folded as far as it can be. Inheriting from a class, expanding a multiclass or
// a loop, and completing a def each substitute some variables and fold again.
// The order of all this shows in the output, because anonymous records are
// numbered as they are made, so it is the order that llvm-tblgen has.
package eval

import (
	"context"
	"errors"
	"iter"
	"regexp"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/limit"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// Config configures an Evaluator.
type Config struct {
	Files   *source.Set
	Limits  limit.Set
	Report  func(*source.Problem)
	Found   func(*source.Problem) // if not nil, told of each error that other Rules are unlikely to avoid
	Rules   Rules
	Persist bool     // go on even after an error that other Rules could avoid
	Symbols *Symbols // filled in, if not nil
}

// Evaluator holds the state of one load.
type Evaluator struct {
	*ir.Store
	config    Config
	operators map[string]ir.Op

	// What has been defined. The def that has a name is in that string's note.
	defs []ir.Ref
	names
	outside    *outside // set while a library is being read
	superseded map[ir.Ref]ir.Ref
	hidden     map[ir.Ref]ir.Ref // by name, the def that it means in the other kind of file; see hideDef
	inOverride bool
	anonymous  int64 // the next anonymous record's number

	// What encloses the statement being read.
	within     source.Pos // the start of the innermost statement
	scope      *scope
	lets       []assignment
	loops      []*loop
	defsets    []*defset
	multiclass *multiclass

	place
	callers []place
	depth   int64
	begun   int
	hints   int
	evidence
	recovery

	substitutions
	formulas  formulas
	censuses  map[*ir.Type]census
	coercions coercions
	spreads   coercions
	regexps   map[string]*regexp.Regexp
	stack     []ir.Ref // operands under construction
	text      []byte   // a string under construction
	noRecord  *ir.Record
}

// New returns an Evaluator in which nothing is defined.
func New(ctx context.Context, config Config) *Evaluator {
	e := &Evaluator{
		Store:      ir.NewStore(ctx, config.Limits),
		config:     config,
		operators:  ir.Operators(),
		names:      newNames(),
		superseded: map[ir.Ref]ir.Ref{},
		hidden:     map[ir.Ref]ir.Ref{},
		censuses:   map[*ir.Type]census{},
		regexps:    map[string]*regexp.Regexp{},
		scope:      &scope{},
	}
	e.noRecord = &ir.Record{}
	return e
}

// Run evaluates statements and returns their errors. Its own error is that of the context.
func (e *Evaluator) Run(statements iter.Seq[syntax.Statement]) ([]*source.Problem, error) {
	err := source.Catch(func() {
		e.attempt(func() {
			for s := range statements {
				e.crossLibrary(s.Start())
				e.crossOverride(s.Start())
				e.statement(s)
			}
		})
	})
	e.leaveLibrary()
	e.config.Found = nil // the records outlive it
	if errors.Is(err, errStop) {
		err = nil
	}
	return e.errors, err
}

// Defs returns the defs in the order they were completed.
func (e *Evaluator) Defs() []*ir.Record {
	defs := make([]*ir.Record, len(e.defs))
	for i, def := range e.defs {
		defs[i] = e.DefOf(def)
	}
	return defs
}

// Classes returns the classes in no order.
func (e *Evaluator) Classes() []*ir.Record {
	classes := make([]*ir.Record, 0, len(e.classes))
	for _, class := range e.classes {
		classes = append(classes, class)
	}
	return classes
}

// Multiclasses returns the name and parameters of each multiclass, in no order.
func (e *Evaluator) Multiclasses() []*ir.Record {
	headers := make([]*ir.Record, 0, len(e.multiclasses))
	for _, m := range e.multiclasses {
		headers = append(headers, m.header)
	}
	return headers
}

// Resolve evaluates field i of r as if other fields, by position, had the given values.
func (e *Evaluator) Resolve(r *ir.Record, i int, with map[int]int64) (value ir.Ref, err error) {
	e.Start(context.Background())
	e.config.Report, e.failed = func(*source.Problem) {}, 0
	e.depth, e.callers, e.stack, e.inUse = 0, nil, e.stack[:0], 0
	trial := *r
	trial.Values = append([]ir.Ref(nil), r.Values...)
	e.place = place{record: &trial}
	err = source.Catch(func() {
		for j, v := range with {
			if trial.Values[j] = e.convert(e.Int(v), r.Fields()[j].Type); trial.Values[j] == ir.None {
				fail("%d does not suit the field", v)
			}
		}
		p := e.fieldPass(&trial)
		e.substituteField(p, &trial, i)
		e.release(p)
	})
	return trial.Values[i], err
}

// push starts a run of operands on the stack, and pop ends it. The result of
// pop is good until the next append.
func (e *Evaluator) push(refs ...ir.Ref) (mark int) {
	mark = len(e.stack)
	e.stack = append(e.stack, refs...)
	return mark
}

func (e *Evaluator) pop(mark int) []ir.Ref {
	refs := e.stack[mark:]
	e.stack = e.stack[:mark]
	return refs
}
