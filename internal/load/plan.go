// Package load finds the context that a .td file needs, and loads it.
//
// Most files, such as VOP3Instructions.td, are not self-contained. A file is
// read, in this order of preference, under the root that the user gives, under
// the root that includes it in its own tree, by itself, or over the built-in
// definitions.
package load

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/support/spell"
	"github.com/tdgen/tdgen/tdparse"
)

// A Request names the files that a user asked for.
type Request struct {
	Files []string // none: all the built-in definitions
	Root  string   // if set, the context of every file

	// Options holds the user's include directories, defines, limits and Report.
	// Report may be called from several goroutines.
	Options tdparse.Options
}

// An Input is what a Request loaded.
type Input struct {
	Records []*tdparse.Records // one for each root
	Files   []string           // the named files and their includes, as Records spells them; nil for all
	Notice  string             // one line on the context that was used; empty if no file was named
}

// A job is one load.
type job struct {
	root     string   // empty for the built-in definitions
	dirs     []string // the include directories inferred for root
	named    []string // files whose records the user wants
	snippets []string // files to read after the root, in place of what they repeat
	others   []string // other roots that would have fitted
}

// Load loads the files of a request, each with its context.
func Load(ctx context.Context, req Request) (*Input, error) {
	if len(req.Files) == 0 && req.Root == "" {
		recs, err := job{}.load(ctx, req.Options)
		if err != nil {
			return nil, err
		}
		return &Input{Records: []*tdparse.Records{recs}}, nil
	}
	if len(req.Files) == 0 {
		req.Files = []string{req.Root}
	}
	p := planner{req: req, includes: includeGraph{}}
	for _, name := range req.Files {
		if err := p.place(ctx, name); err != nil {
			return nil, err
		}
	}
	p.joinClang()

	in := &Input{Records: make([]*tdparse.Records, len(p.jobs)), Files: []string{}}
	errs := make([]error, len(p.jobs))
	var loads sync.WaitGroup
	for i, j := range p.jobs {
		loads.Go(func() { in.Records[i], errs[i] = j.load(ctx, req.Options) })
	}
	loads.Wait()
	var notices []string
	for i, j := range p.jobs {
		if errs[i] != nil {
			return nil, errs[i]
		}
		in.Files = append(in.Files, p.wanted(j, in.Records[i])...)
		notices = append(notices, j.notice())
	}
	in.Notice = strings.Join(notices, "; ")
	return in, nil
}

// Builtin loads the built-in definitions.
func Builtin(ctx context.Context) (*tdparse.Records, error) {
	return job{}.load(ctx, tdparse.Options{})
}

type planner struct {
	req      Request
	includes includeGraph
	jobs     []*job
}

// place adds a named file to the job that can read it.
func (p *planner) place(ctx context.Context, name string) error {
	file, err := p.locate(name)
	if err != nil {
		return err
	}
	var j *job
	switch {
	case p.req.Root != "":
		root, err := p.locate(p.req.Root)
		if err != nil {
			return err
		}
		j = p.job(root)
		if !p.reach(j, root)[identity(file)] {
			j.snippets = appendFile(j.snippets, file)
		}
	case isBuiltin(file):
		j = p.job("")
	default:
		if roots := p.rootsOf(file); len(roots) > 0 {
			j = p.job(roots[0])
			j.others = roots[1:]
		} else if p.standsAlone(ctx, file) {
			j = p.job(file)
		} else {
			j = p.job("")
			j.snippets = appendFile(j.snippets, file)
		}
	}
	j.named = appendFile(j.named, file)
	return nil
}

func appendFile(files []string, file string) []string {
	if slices.ContainsFunc(files, func(f string) bool { return identity(f) == identity(file) }) {
		return files
	}
	return append(files, file)
}

// job returns the job of a root, which it starts if there is none.
func (p *planner) job(root string) *job {
	if identity(root) == builtinPath(targetRoot) {
		root = ""
	}
	for _, j := range p.jobs {
		if identity(j.root) == identity(root) {
			return j
		}
	}
	j := &job{root: root}
	if root != "" {
		j.dirs = includeDirs(root)
	}
	p.jobs = append(p.jobs, j)
	return j
}

// locate looks for a file where it is named, in the include directories and
// among the built-in ones.
func (p *planner) locate(name string) (string, error) {
	places := []string{name}
	if !filepath.IsAbs(name) {
		for _, dir := range p.req.Options.IncludeDirs {
			places = append(places, filepath.Join(dir, name))
		}
	}
	for _, place := range places {
		switch info, err := os.Stat(place); {
		case err == nil && info.IsDir():
			return "", fmt.Errorf("%s is a directory; name a .td file", place)
		case err == nil:
			return place, nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		}
	}
	builtins := builtinNames()
	if slices.Contains(builtins, name) {
		return builtinPath(name), nil
	}
	if filepath.Base(name) != name {
		return "", fmt.Errorf("no file %s", strings.Join(places, " or "))
	}
	return "", fmt.Errorf("no file %s, and no built-in one of that name%s",
		strings.Join(places, " or "), spell.Hint(name, slices.Values(builtins)))
}

// standsAlone reports whether a file outside any tree brings its own classes.
func (p *planner) standsAlone(ctx context.Context, file string) bool {
	j := &job{root: file, dirs: includeDirs(file)}
	for included := range p.reach(j, file) {
		if isBuiltin(included) {
			return false
		}
		if _, inTree := findTree(included); inTree {
			return true
		}
	}
	quiet := p.req.Options
	quiet.Report = nil
	recs, err := j.load(ctx, quiet)
	if err != nil {
		return false
	}
	// A file of helper classes loads alone too, but belongs with the snippets that use them.
	return slices.ContainsFunc([]string{"Builtin", "Intrinsic", "Instruction"},
		func(class string) bool { return len(recs.DerivedFrom(class)) > 0 })
}

// joinClang pairs a tree's AMDGPU target with its builtins, which clang keeps
// under a root of their own.
func (p *planner) joinClang() {
	for _, j := range p.jobs {
		t, ok := findTree(j.root)
		if !ok || !exists(t.target()) || !exists(t.builtins()) {
			continue
		}
		switch identity(j.root) {
		case identity(t.builtins()):
			p.job(t.target())
		case identity(t.target()):
			builtins := p.job(t.builtins())
			if slices.Contains(j.named, j.root) {
				builtins.named = appendFile(builtins.named, builtins.root)
			}
		}
	}
}

// reach returns the identities of a file and of all that it includes.
func (p *planner) reach(j *job, file string) map[string]bool {
	return p.includes.reach(file, j.searchPath(p.req.Options))
}

// wanted returns the files of a finished job whose records belong in the output.
func (p *planner) wanted(j *job, recs *tdparse.Records) []string {
	var files []string
	for _, named := range j.named {
		reach := p.reach(j, named)
		for _, file := range recs.Files() {
			if reach[identity(file)] {
				files = append(files, file)
			}
		}
	}
	return files
}

func (j job) notice() string {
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
