package load

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// locate looks for a file where it is named, in the include directories, in the
// request's tree and among the built-in files.
func (p *planner) locate(name string) (string, error) {
	if name == "-" {
		return stdinName, nil
	}
	places := []string{name}
	if !filepath.IsAbs(name) {
		for _, dir := range p.req.Options.IncludeDirs {
			places = append(places, filepath.Join(dir, name))
		}
	}
	for _, place := range places {
		switch kind := p.kind(place); kind {
		case missing:
		case directory:
			return "", fmt.Errorf("%s is a directory; name a .td file", place)
		case regular:
			return p.throughLinks(place), nil
		case stream:
			return place, nil
		default:
			return "", fmt.Errorf("cannot read %s: %s", place, kind)
		}
	}
	known := slices.Sorted(maps.Keys(builtinFiles()))
	nowhere := "no built-in one"
	if p.req.LLVM != "" && !filepath.IsAbs(name) {
		found, seen := p.searchTree(name)
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return "", fmt.Errorf("LLVM %s has several files called %s; name one: %s", p.req.LLVM, name, strings.Join(found, ", "))
		}
		known, nowhere = append(known, seen...), "none in LLVM "+p.req.LLVM
	}
	if builtin, ok := findBuiltin(name); ok {
		return builtin, nil
	}
	if filepath.Base(name) != name {
		return "", fmt.Errorf("no file %s", strings.Join(places, " or "))
	}
	return "", fmt.Errorf("no file %s, and %s of that name%s", strings.Join(places, " or "), nowhere, spell.Hint(name, slices.Values(known)))
}

// searchTree returns the files that a name could mean in the request's tree,
// where AMDGPU's come first. If there are none, seen has the names that it has.
func (p *planner) searchTree(name string) (found, seen []string) {
	amdgpu := filepath.Dir(p.llvm.target())
	targets := filepath.Dir(amdgpu)
	for _, dir := range slices.Concat([]string{amdgpu, targets, p.llvm.top()}, p.llvm.includeDirs()) {
		if file := filepath.Join(dir, name); p.kind(file) == regular {
			return []string{file}, nil
		}
	}
	var walk func(dir string)
	walk = func(dir string) {
		for _, entry := range p.list(dir) {
			switch path := filepath.Join(dir, entry); {
			case strings.HasSuffix(entry, "/"):
				walk(path)
			case entry == name:
				found = append(found, path)
			default:
				seen = append(seen, entry)
			}
		}
	}
	for _, dir := range slices.Concat([]string{targets}, p.llvm.includeDirs()) {
		if walk(dir); len(found) > 0 {
			break
		}
	}
	return found, seen
}

// throughLinks returns the file that a path leads to, if only that has a context.
func (p *planner) throughLinks(path string) string {
	hasContext := func(file string) bool { return len(p.rootsOf(file)) > 0 }
	target := p.realPath(path)
	if abs, _ := filepath.Abs(path); target == abs {
		return path
	}
	_, linkInTree := p.findTree(path)
	if _, targetInTree := p.findTree(target); !linkInTree && (targetInTree || !hasContext(path) && hasContext(target)) {
		return target
	}
	return path
}

// homes returns the directories where the files beside a file are: its own and,
// for a link, that of its target.
func (p *planner) homes(file string) []string {
	dirs := []string{filepath.Dir(file)}
	if p.kind(file) == regular {
		if target := p.realPath(file); target != p.identity(file) {
			dirs = append(dirs, filepath.Dir(target))
		}
	}
	return dirs
}
