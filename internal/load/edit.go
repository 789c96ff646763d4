package load

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// An editor has no command line to say how a file is read, so it guesses more than Load does.

// RootOf returns the file that [Edit] should load to give a file its context. It may be that file.
func RootOf(ctx context.Context, req Request, file string) string {
	if req.Root != "" {
		return req.Root
	}
	req.LLVM, req.Options.Editing = "", new(tdparse.Editing) // to fetch a tree would take long, and its files include none of the user's
	p := newPlanner(req)
	root := p.throughLinks(file)
	if roots := p.rootsOf(root); len(roots) > 0 {
		root = roots[0]
	}
	t, inTree := p.findTree(root)
	if inTree && (!p.same(root, file) || filepath.Base(file) == filepath.Base(filepath.Dir(file))+".td") {
		return root
	}
	for seen := []string{root}; ; seen = append(seen, root) {
		includer := p.includerOf(root, seen)
		if includer == "" {
			break
		}
		root = includer
	}
	if !inTree || !strings.HasPrefix(root, t.llvm) {
		return root
	}
	// Some of LLVM's headers, such as Combine.td, make sense only within a target.
	if _, err := p.try(ctx, p.newJob(root)); err != nil {
		targets := filepath.Dir(filepath.Dir(t.target()))
		for _, entry := range p.list(targets) {
			if target := filepath.Join(targets, entry, filepath.Base(entry)+".td"); p.isIncluder(target, root) {
				return target
			}
		}
	}
	return root
}

// includerLevels is how many directories, from a file's own upwards, may hold a file that includes it.
const includerLevels = 3

// includerOf returns a nearby file that includes a file and is not one of some others, or "".
func (p *planner) includerOf(file string, others []string) string {
	level := 0
	for dir := range ancestors(file) {
		if level++; level > includerLevels {
			break
		}
		for _, entry := range p.list(dir) {
			if name := filepath.Join(dir, entry); filepath.Ext(entry) == ".td" && !slices.Contains(others, name) && p.isIncluder(name, file) {
				return name
			}
		}
	}
	return ""
}

func (p *planner) isIncluder(root, file string) bool {
	return p.kind(root) == regular && p.reach(p.newJob(root), root)[p.identity(file)]
}

// likelyIncludeDirs returns where the files are that a file outside LLVM's own projects may
// include: in a checkout around it, or else in an installed LLVM, the newest first.
func (p *planner) likelyIncludeDirs(file string) (dirs []string) {
	for dir := range ancestors(file) {
		if project := filepath.Join(dir, "llvm"); p.isLLVMInclude(filepath.Join(project, "include")) {
			dirs = append(dirs, checkoutAt(project).includeDirs()...)
		}
		dirs = append(dirs, filepath.Join(dir, "include"))
	}
	var versions []int
	for _, entry := range p.list("/usr/lib") {
		if version, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry, "llvm-"), "/")); err == nil {
			versions = append(versions, version)
		}
	}
	slices.Sort(versions)
	for _, version := range slices.Backward(versions) {
		dirs = append(dirs, "/usr/lib/llvm-"+strconv.Itoa(version)+"/include")
	}
	return append(dirs, "/opt/homebrew/opt/llvm/include", "/usr/local/opt/llvm/include", "/usr/local/include", "/usr/include")
}

// Edit loads a root for the sake of req.Files, which are open in an editor. req.Options.Editing must be set.
//
// It returns what could be loaded as well as the errors, which are joined; the Input is nil if that is nothing.
func Edit(ctx context.Context, req Request, root string) (*Input, error) {
	p := newPlanner(req)
	release, err := p.useLLVM(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	names := []string{root}
	if req.Root != "" {
		names = req.Files
	}
	if err := p.place(ctx, names); err != nil {
		return nil, err
	}
	for _, file := range req.Files {
		p.name(p.jobs[0], file)
	}
	p.joinClang()
	records, errs := p.finishAll(ctx)
	if records[0] == nil {
		return nil, errs[0]
	}
	records = slices.DeleteFunc(records, func(recs *tdparse.Records) bool { return recs == nil })
	return &Input{Records: records, disk: p.disk, tooOld: p.checkVersions() != nil}, errors.Join(errs...)
}

// CanBeChecked reports whether the instructions that [Edit] loaded are from a version of LLVM that tdgen understands.
func (in *Input) CanBeChecked() bool { return !in.tooOld }

// IsOnDisk reports whether a path in some Records names a real file, and not such as a built-in one.
func IsOnDisk(path string) bool { return !isImaginary(path) }
