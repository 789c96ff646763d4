package load

import (
	"context"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/tdparse"
)

// A planner sorts the files of a request into jobs.
type planner struct {
	*disk
	req      Request
	llvm     tree                // the request's; zero if it has none
	includes map[string][]string // the names that each file includes, by its identity
	jobs     []*job
}

func newPlanner(req Request) *planner {
	return &planner{disk: newDisk(req), req: req, includes: map[string][]string{}}
}

// A stray is a file that no root includes, and that is not a root of AMDGPU's layers itself.
type stray struct {
	file  string
	trial *trial // nil if it includes built-in files
}

func (p *planner) plan(ctx context.Context, names []string) error {
	if err := p.place(ctx, names); err != nil {
		return err
	}
	p.joinClang()
	return p.checkVersions()
}

// place gives each file a job.
func (p *planner) place(ctx context.Context, names []string) error {
	var strays []stray
	for _, name := range names {
		file, err := p.locate(name)
		if err != nil {
			return err
		}
		placed, err := p.placeUnderRoot(file)
		if err != nil {
			return err
		} else if placed {
			continue
		}
		switch t, isRoot, err := p.tryAlone(ctx, file); {
		case err != nil:
			return err
		case isRoot:
			p.name(p.job(file), file).trial = t
		default:
			strays = append(strays, stray{file, t})
		}
	}
	p.placeStrays(strays)
	return nil
}

// placeUnderRoot adds a file to the job of the root that is given for it, or that includes it.
func (p *planner) placeUnderRoot(file string) (placed bool, err error) {
	switch {
	case p.req.Root != "":
		root, err := p.locate(p.req.Root)
		if err != nil {
			return false, err
		}
		if j := p.name(p.job(root), file); !p.reach(j, root)[p.identity(file)] {
			j.snippets = p.appendFile(j.snippets, file)
		}
	case isBuiltin(file):
		p.name(p.job(""), file)
	default:
		roots := p.rootsOf(file)
		if len(roots) == 0 {
			return false, nil
		}
		p.name(p.job(roots[0]), file).others = roots[1:]
	}
	return true, nil
}

// tryAlone finds out whether a file outside any tree brings its own classes. It
// is a root if it includes a tree's files, or has builtins, intrinsics or instructions.
func (p *planner) tryAlone(ctx context.Context, file string) (t *trial, isRoot bool, err error) {
	j := p.newJob(file)
	includesTree, includesSemantics := false, false
	for included := range p.reach(j, file) {
		if included == builtinPath("SemanticsBase.td") { // which any target may use
			includesSemantics = true
		} else if isBuiltin(included) {
			return nil, false, nil
		}
		_, inTree := p.findTree(included)
		includesTree = includesTree || inTree
	}
	if includesTree {
		return nil, true, nil
	}
	t, err = p.try(ctx, j)
	if d, located := errors.AsType[*tdparse.Diagnostic](err); located && d.Code != "limit" {
		t.err = d
		return t, false, nil
	} else if err != nil {
		return nil, false, err // no context would help
	}
	defines := func(class string) bool { return len(t.records.DerivedFrom(class)) > 0 }
	if isRoot = slices.ContainsFunc([]string{"Builtin", "Intrinsic", "Instruction"}, defines); !isRoot && includesSemantics {
		return nil, false, nil
	}
	return t, isRoot, nil
}

// placeStrays reads self-contained files alone. But a file of helper classes
// loads alone too, so if any file is a snippet, all of them are.
func (p *planner) placeStrays(strays []stray) {
	areSnippets := p.req.Instructions && len(p.jobs) == 0 || p.usesBuiltins() ||
		slices.ContainsFunc(strays, func(s stray) bool { return s.trial == nil || s.trial.err != nil })
	for _, s := range strays {
		if areSnippets {
			j := p.name(p.snippetJob(), s.file)
			j.snippets = p.appendFile(j.snippets, s.file)
			if len(strays) == 1 && s.trial != nil && s.trial.err != nil {
				j.alone = s.trial
			}
		} else {
			p.name(p.job(s.file), s.file).trial = s.trial
		}
	}
}

// snippetJob returns the job that snippets go over.
func (p *planner) snippetJob() *job {
	target := slices.IndexFunc(p.jobs, func(j *job) bool { return p.isLLVMTarget(j.root) })
	switch {
	case p.usesBuiltins():
	case target >= 0:
		return p.jobs[target]
	case p.req.LLVM != "":
		return p.job(p.llvm.target())
	}
	return p.job("")
}

func (p *planner) usesBuiltins() bool {
	return slices.ContainsFunc(p.jobs, func(j *job) bool { return j.root == "" })
}

// moveSnippetsToBuiltins gives snippets that do not load over LLVM's target the
// built-in definitions instead, and reports whether it did. That suits a command
// that takes its instructions from the one and its semantics from the other, if
// the user only named the files side by side.
func (p *planner) moveSnippetsToBuiltins() bool {
	at := slices.IndexFunc(p.jobs, p.needsLibrary)
	if at < 0 || !p.req.Instructions || p.req.Root != "" || p.req.LLVM != "" {
		return false
	}
	target, builtin := p.jobs[at], p.job("")
	builtin.snippets, target.snippets = target.snippets, nil
	builtin.named = append(builtin.named, builtin.snippets...)
	return true
}

// name notes that the user wants the records of one of a job's files.
func (p *planner) name(j *job, file string) *job {
	j.named = p.appendFile(j.named, file)
	return j
}

func (p *planner) appendFile(files []string, file string) []string {
	if slices.ContainsFunc(files, func(f string) bool { return p.same(f, file) }) {
		return files
	}
	return append(files, file)
}

// job returns the job of a root, which it starts if there is none.
func (p *planner) job(root string) *job {
	if p.identity(root) == builtinPath(targetRoot) {
		root = ""
	}
	for _, j := range p.jobs {
		if p.same(j.root, root) {
			return j
		}
	}
	j := p.newJob(root)
	p.jobs = append(p.jobs, j)
	return j
}

func (p *planner) newJob(root string) *job {
	if root == "" {
		return new(job)
	}
	return &job{root: root, dirs: p.includeDirs(root)}
}
