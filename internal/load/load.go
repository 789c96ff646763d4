// Package load finds the context that a .td file needs, and loads it.
//
// Most files, such as VOP3Instructions.td, are not self-contained. A file is
// read, in this order of preference, under the root that the user gives, under
// the root that includes it in its own tree, by itself, or as a snippet: over
// LLVM's AMDGPU target if the request has one, or else the built-in definitions.
package load

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/tdparse"
)

// A Request names the files that a user asked for.
type Request struct {
	Files []string // none: the root, LLVM's AMDGPU target, or all the built-in definitions
	Root  string   // if set, the context of every file
	LLVM  string   // if set, the release, commit or directory of the tree to use

	// Instructions says that only an instruction set is wanted. Clang's builtins
	// are then left out, and a file that defines none is read as a snippet.
	Instructions bool

	// Options holds the user's include directories, defines, limits and Report.
	// Report may be called from several goroutines.
	Options tdparse.Options

	// Overlay, if not nil, is asked before the disk for each file, by its absolute path
	// without links. It gives fs.ErrNotExist for one that it leaves to the disk. Key does not cover it.
	Overlay func(path string) ([]byte, error)

	Session  *Session          // may be nil
	Fetching func(step string) // told of each step of fetching LLVM; may be nil
}

// Builtin reports whether the request names nothing, and so is for the built-in definitions.
func (r Request) Builtin() bool { return len(r.Files) == 0 && r.Root == "" && r.LLVM == "" }

// An Input is what a Request loaded.
type Input struct {
	Records []*tdparse.Records // one for each root
	Files   []string           // the named files and their includes, as Records spells them; nil for all
	Notice  string             // one line on the context that was used; empty if no file needed one

	evidence []fact // what the result depends on, apart from the request
	disk     *disk
	tooOld   bool
}

// Text returns a file of the Records as it was read.
func (in *Input) Text(file string) string {
	text, _ := in.disk.read(file) // an imaginary file has none
	return string(text)
}

// Builtin loads the built-in definitions.
func Builtin(ctx context.Context) (*tdparse.Records, error) {
	p := newPlanner(Request{})
	return p.load(ctx, new(job), p.req.Options)
}

// SharedBuiltin is Builtin for callers that only read the records. It loads them once.
var SharedBuiltin = sync.OnceValues(func() (*tdparse.Records, error) { return Builtin(context.Background()) })

// Load loads the files of a request, each with its context.
func Load(ctx context.Context, req Request) (*Input, error) {
	p := newPlanner(req)
	if req.Builtin() {
		recs, err := p.load(ctx, new(job), req.Options)
		if err != nil {
			return nil, err
		}
		return &Input{Records: []*tdparse.Records{recs}, evidence: p.facts, disk: p.disk}, nil
	}
	release, err := p.useLLVM(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := p.plan(ctx, p.names()); err != nil {
		return nil, err
	}
	in, err := p.loadJobs(ctx)
	if err != nil && p.moveSnippetsToBuiltins() {
		if in, otherErr := p.loadJobs(ctx); otherErr == nil {
			return in, nil
		}
	}
	return in, err
}

// names returns the files that the request asks for.
func (p *planner) names() []string {
	if len(p.req.Files) == 0 {
		return []string{cmp.Or(p.req.Root, p.llvm.target())}
	}
	return p.req.Files
}

// Alone loads one file as llvm-tblgen does, without looking for its context. If
// the request has a tree, the file and its includes are also looked for there.
func Alone(ctx context.Context, file string, req Request) (*tdparse.Records, error) {
	p := newPlanner(req)
	release, err := p.useLLVM(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	opts := req.Options
	if file == "-" {
		file = stdinName
	}
	if req.LLVM != "" {
		if file, err = p.locate(file); err != nil {
			return nil, err
		}
		opts.IncludeDirs = slices.Concat(opts.IncludeDirs, p.includeDirs(file))
	}
	opts.ReadFile = p.read
	return tdparse.Load(ctx, file, opts)
}

func (p *planner) finishAll(ctx context.Context) ([]*tdparse.Records, []error) {
	records, errs := make([]*tdparse.Records, len(p.jobs)), make([]error, len(p.jobs))
	var loads sync.WaitGroup
	for i, j := range p.jobs {
		loads.Go(func() { records[i], errs[i] = p.finish(ctx, j) })
	}
	loads.Wait()
	return records, errs
}

func (p *planner) loadJobs(ctx context.Context) (*Input, error) {
	records, errs := p.finishAll(ctx)
	in := &Input{Records: records, Files: []string{}, disk: p.disk}
	var notices []string
	for i, j := range p.jobs {
		if errs[i] != nil {
			return nil, errs[i]
		}
		in.Files = append(in.Files, p.wanted(j, in.Records[i])...)
		notices = append(notices, j.notice())
	}
	if in.evidence = p.facts; slices.ContainsFunc(p.jobs, p.givesContext) {
		in.Notice = strings.Join(notices, "; ")
	}
	return in, nil
}
