// Package tdparse loads LLVM TableGen files and gives access to their records.
//
// [Load] reads a file and all that it includes, and evaluates them to the same
// records as llvm-tblgen does. It reads the language of LLVM 19 to 24. The
// result is read-only, and safe for concurrent use.
//
// Loads share no state, so several may run at once. Bad input gives a
// [*Diagnostic], never a panic, and [Limits] bound what any input can cost.
package tdparse

import (
	"cmp"
	"context"
	"errors"

	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/tdparse/internal/eval"
	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// Options configures Load. The zero value reads files from disk.
type Options struct {
	// IncludeDirs are searched in order for an included file that is not found
	// relative to the working directory.
	IncludeDirs []string

	// Defines are the preprocessor macros that are defined at the start.
	Defines []string

	// ReadFile, if not nil, takes the place of reading from disk. It should give
	// fs.ErrNotExist for a file that it lacks. It is called
	// from one goroutine at a time, and may be called more than once for a file.
	ReadFile func(path string) ([]byte, error)

	// Overrides lists files, by their paths or as they are included. A class,
	// multiclass, def, defvar or defset in one of them, or in what it includes,
	// takes the place of one of the same name in another file, whichever comes
	// first. Values that were already read from the replaced one stay as they are.
	// An earlier def that shares no class with the new one is something else of
	// the same name: it stays among the records, and only these files mean the new one.
	Overrides []string

	// Libraries lists files, as Overrides does, that are read as if nothing came
	// before them. Later files see what they define, except where a name was
	// already taken: that keeps its earlier meaning.
	Libraries []string

	// Limits bounds the work of the load.
	Limits Limits

	// Report, if not nil, is given each warning, and the note that each dump
	// statement makes, in order, just before Load returns.
	Report func(*Diagnostic)

	// Editing, if not nil, asks for what an editor needs.
	Editing *Editing
}

// Editing makes a load keep an [Index]. If the input has errors, Load then returns
// the records that they did not spoil, as well as the error.
type Editing struct {
	// Found, if not nil, is given each error as soon as it is found. It may get one
	// twice, or one that is withdrawn later: those that Load returns are final.
	Found func(*Diagnostic)
}

// Load reads and evaluates the TableGen file at path.
//
// If the input has errors, it returns the first as a *Diagnostic, whose All method
// gives the rest. It also returns the error of ctx, and that of reading path itself.
func Load(ctx context.Context, path string, opts Options) (*Records, error) {
	if opts.ReadFile == nil {
		opts.ReadFile = func(path string) ([]byte, error) { return bounded.ReadFile(path, opts.Limits.resolve().Source.Max) }
	}
	// If the input fails by the rules of one version of LLVM, it may be for
	// another. The attempt that gets furthest is the one reported.
	best := try(ctx, path, &opts, eval.Config{})
	for last := best; last.retry && ctx.Err() == nil; {
		if last = try(ctx, path, &opts, eval.Config{Rules: last.next}); last.progress >= best.progress {
			best = last
		}
	}
	if best.retry { // it stopped early, in the hope of better rules
		best = try(ctx, path, &opts, eval.Config{Rules: best.rules, Persist: true})
	}
	if err := cmp.Or(ctx.Err(), best.err); err != nil {
		return nil, diagnose(best.files, err)
	}
	if opts.Report != nil {
		for _, p := range best.reports {
			opts.Report(newDiagnostic(best.files, p))
		}
	}
	if len(best.errors) == 0 {
		return best.records, nil
	}
	first := newDiagnostic(best.files, best.errors[0])
	for _, p := range best.errors[1:] {
		first.later = append(first.later, newDiagnostic(best.files, p))
	}
	return best.records, first
}

// An attempt is the outcome of evaluating the input by one set of rules.
type attempt struct {
	rules           eval.Rules
	files           *source.Set
	reports, errors []*source.Problem
	records         *Records
	err             error // of reading the root, or of the context
	progress        int
	next            eval.Rules
	retry           bool
}

func try(ctx context.Context, path string, opts *Options, config eval.Config) *attempt {
	a := &attempt{rules: config.Rules, files: new(source.Set)}
	limits := opts.Limits.resolve()
	reading, stop := context.WithCancel(ctx)
	defer stop()
	lex, err := lexer.New(reading, path, lexer.Config{
		Files:       a.files,
		ReadFile:    opts.ReadFile,
		IncludeDirs: opts.IncludeDirs,
		Defines:     opts.Defines,
		Overrides:   opts.Overrides,
		Libraries:   opts.Libraries,
		Limits:      &limits,
	})
	if a.err = err; err != nil {
		return a
	}
	config.Files, config.Limits = a.files, limits
	config.Report = func(p *source.Problem) { a.reports = append(a.reports, p) }
	editing := opts.Editing
	if editing != nil {
		config.Symbols = new(eval.Symbols)
	}
	if editing != nil && editing.Found != nil {
		config.Found = func(p *source.Problem) { editing.Found(newDiagnostic(a.files, p)) }
	}
	e := eval.New(ctx, config)
	a.errors, a.err = e.Run(syntax.Ahead(syntax.Parse(lex, &limits), stop))
	a.progress = e.Progress()
	a.next, a.retry = e.OtherRules()
	if a.err == nil && (len(a.errors) == 0 || editing != nil && (!a.retry || config.Persist)) {
		a.records = newRecords(e, a.files, config.Symbols)
	}
	return a
}

// diagnose makes a Diagnostic of a problem in the input, and leaves other errors alone.
func diagnose(files *source.Set, err error) error {
	var p *source.Problem
	if errors.As(err, &p) {
		return newDiagnostic(files, p)
	}
	return err
}
