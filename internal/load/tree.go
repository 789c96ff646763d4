package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is an LLVM checkout, whole or sparse, or its installed headers.
type tree struct {
	llvm, clang string // the projects' include directories; either may be absent
}

func (t tree) target() string {
	return filepath.Join(t.llvm, "..", "lib", "Target", "AMDGPU", targetRoot)
}

func (t tree) builtins() string {
	return filepath.Join(t.clang, "clang", "Basic", "BuiltinsAMDGPU.td")
}

// findTree returns the tree that a file is part of. Its paths are relative if
// the file's is.
func findTree(file string) (tree, bool) {
	if file == "" || isBuiltin(file) {
		return tree{}, false
	}
	isLLVM := func(include string) bool { return exists(filepath.Join(include, "llvm", "IR", "Intrinsics.td")) }
	isClang := func(include string) bool { return exists(filepath.Join(include, "clang", "Basic", "BuiltinsBase.td")) }
	for dir := filepath.Dir(file); ; dir = filepath.Join(dir, "..") {
		abs, err := filepath.Abs(dir)
		if err != nil || abs == filepath.Dir(abs) {
			return tree{}, false
		}
		parent := filepath.Join(dir, "..")
		include := filepath.Join(parent, "include")
		switch name := filepath.Base(abs); {
		case (name == "include" || name == "lib") && isLLVM(include):
			return tree{llvm: include, clang: filepath.Join(parent, "..", "clang", "include")}, true
		case name == "include" && isClang(include):
			return tree{llvm: filepath.Join(parent, "..", "llvm", "include"), clang: include}, true
		case name == "llvm" && isLLVM(parent) && filepath.Base(filepath.Dir(abs)) != "include":
			return tree{llvm: parent, clang: parent}, true
		}
	}
}

// includeDirs infers the include directories of a root.
func includeDirs(root string) []string {
	dirs := []string{filepath.Dir(root)}
	if t, ok := findTree(root); ok {
		dirs = append(dirs, t.llvm, t.clang)
	}
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return !exists(dir) })
}

// rootsOf returns the roots that include a file, best first. A file in a tree
// that none of its neighbours includes is its own root. Outside a tree, only a
// neighbouring AMDGPU.td counts, as in a copy of defs/.
func (p *planner) rootsOf(file string) []string {
	dir := filepath.Dir(file)
	reach := func(root string) map[string]bool {
		return p.reach(&job{root: root, dirs: includeDirs(root)}, root)
	}
	includesFile := func(root string) bool { return exists(root) && reach(root)[identity(file)] }
	t, inTree := findTree(file)
	if !inTree || filepath.Base(file) == targetRoot {
		if root := filepath.Join(dir, targetRoot); includesFile(root) {
			return []string{root}
		}
		return nil
	}

	entries, _ := os.ReadDir(dir) // without neighbours the file is its own root
	var includers []string
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); filepath.Ext(name) == ".td" && includesFile(name) {
			includers = append(includers, name)
		}
	}
	roots := slices.DeleteFunc(slices.Clone(includers), func(candidate string) bool {
		return slices.ContainsFunc(includers, func(other string) bool {
			return other != candidate && reach(other)[identity(candidate)]
		})
	})
	if len(roots) == 0 || identity(roots[0]) == identity(file) {
		return []string{file}
	}
	// A target's root is named after its directory.
	main := filepath.Join(dir, filepath.Base(identity(dir))+".td")
	for _, best := range []string{main, t.target()} {
		if includesFile(best) {
			roots = slices.DeleteFunc(roots, func(root string) bool { return identity(root) == identity(best) })
			roots = slices.Insert(roots, 0, best)
		}
	}
	return roots
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// identity is the same for all spellings of a path.
func identity(path string) string {
	if path == "" || isBuiltin(path) {
		return strings.ReplaceAll(path, `\`, "/")
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	// The file's own name stays, as a link may sit in a tree that its target does not.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	return path
}
