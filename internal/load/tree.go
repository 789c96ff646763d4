package load

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/internal/load/checkout"
)

// A tree is an LLVM checkout, whole or sparse, or its installed headers.
type tree struct {
	llvm, clang string // the projects' include directories; either may be absent
}

// checkoutAt returns the tree whose llvm project is in a directory.
func checkoutAt(project string) tree {
	return tree{llvm: filepath.Join(project, "include"), clang: filepath.Join(project, "..", "clang", "include")}
}

func (t tree) top() string { return filepath.Join(t.llvm, "..", "..") }

func (t tree) target() string {
	return filepath.Join(t.llvm, "..", "lib", "Target", "AMDGPU", targetRoot)
}

func (t tree) includeDirs() []string {
	return []string{t.llvm, t.clang, filepath.Join(t.top(), "mlir", "include")}
}

func (d *disk) isLLVMInclude(dir string) bool {
	return d.exists(filepath.Join(dir, "llvm", "IR", "Intrinsics.td"))
}

// useLLVM finds the request's tree, if it has one, and fetches it if need be.
func (p *planner) useLLVM(ctx context.Context) (release func(), err error) {
	dir, release := p.req.LLVM, func() {}
	if dir == "" {
		return release, nil
	}
	if p.kind(dir) != directory {
		if dir, release, err = checkout.Get(ctx, p.req.LLVM, p.req.Fetching); err != nil {
			return nil, err
		}
	}
	for _, project := range []string{filepath.Join(dir, "llvm"), dir} {
		if p.llvm = checkoutAt(project); p.isLLVMInclude(p.llvm.llvm) {
			return release, nil
		}
	}
	release()
	return nil, fmt.Errorf("%s is not an LLVM checkout: it has no llvm/include/llvm/IR/Intrinsics.td", p.req.LLVM)
}

// findTree returns the tree that a file is part of. Its paths are relative if
// the file's is.
func (d *disk) findTree(file string) (tree, bool) {
	if file == "" || isImaginary(file) {
		return tree{}, false
	}
	for dir, name := range ancestors(file) {
		parent := filepath.Join(dir, "..")
		include := filepath.Join(parent, "include")
		switch {
		case (name == "include" || name == "lib") && d.isLLVMInclude(include):
			return checkoutAt(parent), true
		case name == "include" && d.exists(filepath.Join(include, "clang", "Basic", "BuiltinsBase.td")):
			return tree{llvm: filepath.Join(parent, "..", "llvm", "include"), clang: include}, true
		case name == "llvm" && d.isLLVMInclude(parent) && filepath.Base(d.identity(parent)) != "include":
			return tree{llvm: parent, clang: parent}, true
		}
	}
	return tree{}, false
}

// ancestors yields each directory that a file is in, from the nearest, and its name.
func ancestors(file string) iter.Seq2[string, string] {
	return func(yield func(dir, name string) bool) {
		abs, err := filepath.Abs(filepath.Dir(file))
		for dir := filepath.Dir(file); err == nil && abs != filepath.Dir(abs) && yield(dir, filepath.Base(abs)); {
			dir, abs = filepath.Join(dir, ".."), filepath.Dir(abs)
		}
	}
}

func (d *disk) isLLVMTarget(root string) bool {
	t, ok := d.findTree(root)
	return ok && d.same(root, t.target())
}

// includeDirs infers the include directories of a root.
func (p *planner) includeDirs(root string) []string {
	dirs := p.homes(root)
	if t, ok := p.findTree(root); ok {
		dirs = append(dirs, t.llvm, t.clang)
	} else if !isImaginary(root) {
		// Other projects, such as MLIR, also name their files from an include directory.
		for dir, name := range ancestors(root) {
			if name == "include" {
				dirs = append(dirs, dir)
				break
			}
		}
		if p.req.LLVM != "" {
			dirs = append(dirs, p.llvm.includeDirs()...)
		}
		if p.req.Options.Editing != nil {
			dirs = append(dirs, p.likelyIncludeDirs(root)...)
		}
	}
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return !p.exists(dir) })
}

// rootsOf returns the roots that include a file, best first. A file in a tree
// that none of its neighbours includes is its own root. Outside a tree, only a
// neighbouring AMDGPU.td counts, as in a copy of defs/.
func (p *planner) rootsOf(file string) []string {
	dir := filepath.Dir(file)
	reach := func(root string) map[string]bool { return p.reach(p.newJob(root), root) }
	includesFile := func(root string) bool { return p.isIncluder(root, file) }
	t, inTree := p.findTree(file)
	if !inTree || filepath.Base(file) == targetRoot {
		if root := filepath.Join(dir, targetRoot); includesFile(root) {
			return []string{root}
		}
		return nil
	}

	var includers []string
	for _, entry := range p.list(dir) {
		if name := filepath.Join(dir, entry); filepath.Ext(entry) == ".td" && includesFile(name) {
			includers = append(includers, name)
		}
	}
	roots := slices.DeleteFunc(slices.Clone(includers), func(candidate string) bool {
		return slices.ContainsFunc(includers, func(other string) bool {
			return other != candidate && reach(other)[p.identity(candidate)]
		})
	})
	if len(roots) == 0 || p.same(roots[0], file) {
		return []string{file}
	}
	// A target's root is named after its directory.
	main := filepath.Join(dir, filepath.Base(p.identity(dir))+".td")
	for _, best := range []string{main, t.target()} {
		if includesFile(best) {
			roots = slices.DeleteFunc(roots, func(root string) bool { return p.same(root, best) })
			roots = slices.Insert(roots, 0, best)
		}
	}
	return roots
}

// checkVersions refuses to take instructions from an AMDGPU target before LLVM
// 19, whose operands are described in another way. Its intrinsics can be read.
func (p *planner) checkVersions() error {
	for _, j := range p.jobs {
		dir := filepath.Dir(j.root)
		isInTarget := func(file string) bool { return p.same(filepath.Dir(file), dir) }
		wantsInstructions := p.req.Instructions || len(j.snippets) > 0 || slices.ContainsFunc(j.named, isInTarget)
		if !p.isLLVMTarget(j.root) || !wantsInstructions {
			continue
		}
		// A sparse checkout has no version number, but the generic processors came with 19.
		processors, _ := p.read(filepath.Join(dir, "GCNProcessors.td"))
		if bytes.Contains(processors, []byte(`"gfx900"`)) && !bytes.Contains(processors, []byte(`"gfx9-generic"`)) {
			return fmt.Errorf("%s is from LLVM 18 or earlier, whose instructions tdgen cannot read; LLVM 19, 20, 21, 22 and 24 work", j.root)
		}
	}
	return nil
}
