package load

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// commandLine is the file that strings a root and its snippets together.
const commandLine = tdparse.CommandLine

// isImaginary reports whether a path is one of ours, and names nothing on disk.
func isImaginary(path string) bool {
	return path == commandLine || path == stdinName || isBuiltin(path)
}

// A job is one load.
type job struct {
	root     string   // empty for the built-in definitions
	dirs     []string // the include directories inferred for root
	named    []string // files whose records the user wants
	snippets []string // files to read after the root, in place of what they repeat
	others   []string // other roots that would have fitted
	trial    *trial   // the root's load, if planning has done it
	alone    *trial   // the failed load of the one named file, which is why it has been given this context
}

// A trial is a file that was loaded to see whether it is self-contained.
type trial struct {
	records *tdparse.Records
	reports []*tdparse.Diagnostic
	err     *tdparse.Diagnostic
}

// try loads a job, and holds back all that it would report.
func (p *planner) try(ctx context.Context, j *job) (t *trial, err error) {
	t = new(trial)
	opts := p.req.Options
	opts.Report = func(d *tdparse.Diagnostic) { t.reports = append(t.reports, d) }
	if opts.Editing != nil {
		opts.Editing = new(tdparse.Editing)
	}
	t.records, err = p.load(ctx, j, opts)
	return t, err
}

// finish loads a job, unless its trial has.
func (p *planner) finish(ctx context.Context, j *job) (*tdparse.Records, error) {
	t, err := j.trial, error(nil)
	switch {
	case t != nil:
	case j.alone == nil:
		return p.load(ctx, j, p.req.Options)
	default:
		t, err = p.try(ctx, j)
		if d, located := errors.AsType[*tdparse.Diagnostic](err); located && p.wantsNoContext(j.alone.err.All(), d.All()) {
			t, err = j.alone, j.alone.err
		}
	}
	if report := p.req.Options.Report; report != nil {
		for _, d := range t.reports {
			report(d)
		}
	}
	return t.records, err
}

// wantsNoContext compares the errors that a file has alone with those that it has as a snippet.
// It is no snippet if that cures and explains none of them, or adds more in other files.
func (p *planner) wantsNoContext(alone, asSnippet []*tdparse.Diagnostic) bool {
	isCured := func(old *tdparse.Diagnostic) bool {
		return !slices.ContainsFunc(asSnippet, func(d *tdparse.Diagnostic) bool {
			return d.Message == old.Message && d.Pos.Line == old.Pos.Line && d.Pos.Col == old.Pos.Col && p.same(d.Pos.File, old.Pos.File)
		})
	}
	isElsewhere := func(d *tdparse.Diagnostic) bool {
		return !slices.ContainsFunc(alone, func(old *tdparse.Diagnostic) bool { return p.same(d.Pos.File, old.Pos.File) })
	}
	return !slices.ContainsFunc(alone, isCured) || len(asSnippet) > len(alone) && slices.ContainsFunc(asSnippet, isElsewhere)
}

// needsLibrary reports whether a job has snippets over LLVM's AMDGPU target.
func (p *planner) needsLibrary(j *job) bool { return len(j.snippets) > 0 && p.isLLVMTarget(j.root) }

func (p *planner) searchPath(j *job) []string {
	dirs := slices.Concat(p.req.Options.IncludeDirs, j.dirs)
	for _, snippet := range j.snippets {
		dirs = append(dirs, p.includeDirs(snippet)...)
	}
	if _, inTree := p.findTree(j.root); !inTree || p.needsLibrary(j) {
		dirs = append(dirs, builtinDir)
	}
	return dirs
}

func (p *planner) load(ctx context.Context, j *job, opts tdparse.Options) (*tdparse.Records, error) {
	files := slices.Concat([]string{j.root}, j.snippets)
	switch {
	case j.root == "":
		files[0] = builtinPath(definitions)
		files = append(files, builtinPath(targetRoot))
	case p.needsLibrary(j):
		files = slices.Insert(files, 1, library...)
		opts.Libraries = library
	}
	opts.IncludeDirs = p.searchPath(j)
	opts.Overrides = j.snippets
	opts.ReadFile = func(path string) ([]byte, error) {
		switch {
		case path == commandLine:
			return includeAll(files), nil
		case !slices.Contains(files, path) && p.shadows(j, path):
			return nil, fs.ErrNotExist
		}
		return p.read(path)
	}
	switch {
	case len(j.snippets) > 0:
		recs, err := tdparse.Load(ctx, commandLine, opts)
		if err != nil {
			err = fmt.Errorf("%w%s", err, p.contextNote(j))
		}
		return recs, err
	case j.root == "":
		return tdparse.Load(ctx, builtinPath(targetRoot), opts)
	}
	return tdparse.Load(ctx, j.root, opts)
}

// contextNote says that a tree took the place of the built-in definitions, which
// the user may not expect, since an environment variable can ask for it.
func (p *planner) contextNote(j *job) string {
	if p.req.LLVM == "" || p.req.Root != "" || j.root == "" || slices.Contains(j.named, j.root) {
		return ""
	}
	return fmt.Sprintf("\nnote: this was read over LLVM's files (%s); for the built-in definitions, give -llvm=", p.req.LLVM)
}

// shadows reports whether a file in the working directory, which TableGen
// searches first, would hide the root's own file of that name.
func (p *planner) shadows(j *job, path string) bool {
	if j.root == "" || filepath.Base(path) != path || !p.exists(path) {
		return false
	}
	own := filepath.Join(filepath.Dir(j.root), path)
	return !p.same(own, path) && p.exists(own)
}

func includeAll(files []string) []byte {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var text []byte
	for _, file := range files {
		text = append(text, `include "`+escape.Replace(file)+"\"\n"...)
	}
	return text
}

// wanted returns the files of a finished job whose records belong in the output.
func (p *planner) wanted(j *job, recs *tdparse.Records) []string {
	if p.needsLibrary(j) && slices.Contains(j.named, j.root) {
		return recs.Files() // the whole target, with its semantics and lowerings
	}
	var files []string
	for _, named := range j.named {
		reach := p.reach(j, named)
		for _, file := range recs.Files() {
			if reach[p.identity(file)] {
				files = append(files, file)
			}
		}
	}
	return files
}

// givesContext reports whether a job reads a named file under another root.
func (p *planner) givesContext(j *job) bool {
	return slices.ContainsFunc(j.named, func(file string) bool { return !p.same(file, j.root) })
}

func (j *job) notice() string {
	switch {
	case j.root == "" && len(j.snippets) > 0:
		return "reading " + strings.Join(j.snippets, ", ") + " over the built-in definitions"
	case j.root == "":
		return "using the built-in definitions"
	case len(j.others) > 0:
		return fmt.Sprintf("using the root %s (%s also fits: choose with -root)", j.root, strings.Join(j.others, " or "))
	}
	return "using the root " + j.root
}
