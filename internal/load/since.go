package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/internal/load/checkout"
)

// Since loads what a request's roots were before a patch. old is the directory
// of another tree, a git revision of the files' own repository, or a release or
// commit of LLVM, in that order of preference.
//
// A file that old lacks is a part of the patch, and is left out, so there may
// be no Records. Files is nil, as a record may have moved between files.
func Since(ctx context.Context, req Request, old string) (*Input, error) {
	if req.Builtin() {
		return nil, errors.New("the built-in definitions have no earlier version: name the files with -i or -llvm")
	}
	report := req.Options.Report
	req.Options.Report = nil
	now := newPlanner(req)
	release, err := now.useLLVM(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := now.plan(ctx, now.names()); err != nil {
		return nil, err
	}
	req.Options.Report = report

	revision, err := now.findRevision(ctx, old)
	if err != nil {
		return nil, err
	}
	if revision != nil {
		req.Overlay = revision.ReadFile
		then := newPlanner(req)
		then.llvm = now.llvm
		return then.redo(ctx, now, func(file string) (string, bool) {
			// Another repository's tree, or a fetched one, is not what the patch changes.
			_, inTree := now.findTree(file)
			path := now.realPath(file)
			return file, revision.Has(path) || inTree && !revision.Has(now.treeMarker(file))
		})
	}
	req.LLVM = old
	then := newPlanner(req)
	if release, err = then.useLLVM(ctx); err != nil {
		return nil, err
	}
	defer release()
	counterpart := func(path string) (string, bool) {
		moved, ok := now.moveTo(then.llvm, path)
		return moved, ok && then.exists(moved)
	}
	then.req.Options.IncludeDirs = nil
	for _, dir := range req.Options.IncludeDirs {
		if moved, ok := counterpart(dir); ok {
			dir = moved
		}
		then.req.Options.IncludeDirs = append(then.req.Options.IncludeDirs, dir)
	}
	return then.redo(ctx, now, counterpart)
}

// findRevision looks for a revision in the repositories of the named files. It
// returns nil if old is something that -llvm takes.
func (p *planner) findRevision(ctx context.Context, old string) (*checkout.Revision, error) {
	isDir := p.kind(old) == directory
	if isDir && (p.isLLVMInclude(filepath.Join(old, "llvm", "include")) || p.isLLVMInclude(filepath.Join(old, "include"))) {
		return nil, nil
	}
	reason := errors.New("none of the files is on disk")
	for _, j := range p.jobs {
		for _, file := range j.named {
			if p.kind(file) != regular {
				continue
			}
			revision, err := checkout.OpenRevision(ctx, filepath.Dir(p.realPath(file)), old)
			if err == nil {
				return revision, nil
			}
			reason = err
		}
	}
	if isDir || checkout.IsVersion(old) {
		return nil, nil
	}
	return nil, fmt.Errorf("%q is not a directory, a release of LLVM or a git revision: %w", old, reason)
}

// treeMarker returns the real path of a file that every version of a file's tree has.
func (p *planner) treeMarker(file string) string {
	t, _ := p.findTree(file)
	return p.realPath(filepath.Join(t.llvm, "llvm", "IR", "Intrinsics.td"))
}

// moveTo returns where a file or directory of one tree would be in another.
func (p *planner) moveTo(other tree, path string) (string, bool) {
	if isImaginary(path) {
		return "", false
	}
	path = p.identity(path)
	for dir := range ancestors(path) {
		rest, _ := filepath.Rel(dir, path) // both are absolute
		switch {
		case p.isLLVMInclude(dir):
			return filepath.Join(other.llvm, rest), true
		case p.isLLVMInclude(filepath.Join(dir, "include")):
			return filepath.Join(other.llvm, "..", rest), true
		case p.isLLVMInclude(filepath.Join(dir, "llvm", "include")):
			return filepath.Join(other.top(), rest), true
		}
	}
	return "", false
}

// redo loads another planner's jobs from the counterparts of their files.
func (p *planner) redo(ctx context.Context, now *planner, counterpart func(file string) (string, bool)) (*Input, error) {
	for _, j := range now.jobs {
		root, found := "", j.root == ""
		if !found {
			root, found = counterpart(j.root)
		}
		if !found {
			// A new root may be a few records on top of LLVM's target.
			included := slices.Sorted(maps.Keys(now.reach(j, j.root)))
			if at := slices.IndexFunc(included, now.isLLVMTarget); at >= 0 {
				root, found = counterpart(included[at])
			}
		}
		if !found {
			continue
		}
		then := p.job(root)
		for _, snippet := range j.snippets {
			if file, found := counterpart(snippet); found {
				then.snippets = append(then.snippets, file)
			}
		}
	}
	in, err := p.loadJobs(ctx)
	if err != nil {
		return nil, err
	}
	in.Files, in.Notice = nil, ""
	return in, nil
}
