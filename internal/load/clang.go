package load

import (
	"path/filepath"
	"slices"
	"strings"
)

// joinClang pairs a target's instructions and intrinsics with its builtins,
// which clang keeps under a root of their own.
func (p *planner) joinClang() {
	for _, j := range p.jobs {
		t, inTree := p.findTree(j.root)
		if !inTree {
			continue
		}
		if target, ok := targetIn(j.root, "Builtins"); ok {
			p.addIntrinsics(t, target)
		} else if !p.req.Instructions {
			p.addBuiltins(t, j)
		}
	}
}

// targetIn returns the target in the name of a file such as BuiltinsX86.td.
func targetIn(file, prefix string) (string, bool) {
	target, ok := strings.CutPrefix(strings.TrimSuffix(filepath.Base(file), ".td"), prefix)
	return target, ok && target != ""
}

// addIntrinsics loads what a target's builtins call.
func (p *planner) addIntrinsics(t tree, target string) {
	root := filepath.Join(t.llvm, "llvm", "IR", "Intrinsics.td")
	if target == "AMDGPU" {
		root = t.target() // for the instructions too
	} else if p.req.Instructions || slices.ContainsFunc(p.jobs, func(j *job) bool { return p.reach(j, j.root)[p.identity(root)] }) {
		return
	}
	if p.exists(root) {
		p.job(root)
	}
}

// addBuiltins loads the builtins that go with a job. They are wanted in the
// output only if the whole target is.
func (p *planner) addBuiltins(t tree, j *job) {
	target := filepath.Base(p.identity(filepath.Dir(j.root)))
	if filepath.Base(j.root) == target+".td" {
		isWhole := slices.Contains(j.named, j.root)
		for _, file := range p.builtinsOf(t, target) {
			if isWhole {
				p.name(p.job(file), file)
			} else if target == "AMDGPU" {
				p.job(file)
			}
		}
	}
	for _, named := range j.named {
		if target, ok := targetIn(named, "Intrinsics"); ok && target != "AMDGPU" {
			for _, file := range p.builtinsOf(t, target) {
				p.job(file)
			}
		}
	}
}

// builtinsOf returns clang's roots for a target. X86 has a second for 64 bits.
func (p *planner) builtinsOf(t tree, target string) []string {
	stem := filepath.Join(t.clang, "clang", "Basic", "Builtins"+target)
	return slices.DeleteFunc([]string{stem + ".td", stem + "_64.td"}, func(file string) bool { return !p.exists(file) })
}
