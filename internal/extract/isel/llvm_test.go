package isel

import (
	"fmt"
	"hash/maphash"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func loadTarget(t testing.TB, tree, target string) (root string, includes []string, set *Set) {
	llvm := testenv.Shared(t, tree+"/llvm")
	dir := filepath.Join(llvm, "lib/Target", target)
	root, includes = filepath.Join(dir, target+".td"), []string{dir, filepath.Join(llvm, "include")}
	recs, err := tdparse.Load(t.Context(), root, tdparse.Options{IncludeDirs: includes})
	if err != nil {
		t.Fatal(err)
	}
	return root, includes, Read(recs)
}

func TestLLVMsPatternsAreWellFormed(t *testing.T) {
	for _, name := range []string{"llvm-22/AMDGPU", "llvm-24/AMDGPU", "llvm-22/ARM", "llvm-22/X86", "llvm-22/RISCV"} {
		t.Run(name, func(t *testing.T) {
			tree, target, _ := strings.Cut(name, "/")
			_, _, set := loadTarget(t, tree, target)
			if len(set.Patterns) < 1000 {
				t.Errorf("only %d patterns", len(set.Patterns))
			}
			failures := 0
			for _, p := range set.Patterns {
				if err := p.Check(); err != nil {
					if failures++; failures <= 6 {
						t.Errorf("%v\n%s\n%s", err, p.SourceText(), p.ResultText())
					}
				}
			}
			if target != "AMDGPU" {
				return
			}
			on := set.On(Subtarget{Has: func(string) bool { return true }})
			for _, r := range set.recs.DerivedFrom("Predicate") {
				if code := r.Value("CondString").Text(); code != "" {
					if _, err := on.run(code); err != nil {
						t.Errorf("%s: %v", r.Name(), err)
					}
				}
			}
		})
	}
}

var tblgenNode = regexp.MustCompile(`\((\w+)(?::\{ \*:\[(\w+)\] \})?`)

// An outline is a pattern's complexity, and the operators of each side with
// their types. The source's are sorted, as llvm-tblgen also lists it commuted.
func outline(complexity any, source, result []string) string {
	slices.Sort(source)
	return fmt.Sprintf("%v %v %v", complexity, source, result)
}

func TestAgainstTblgen(t *testing.T) {
	for _, target := range []string{"BPF", "SystemZ", "AMDGPU"} {
		t.Run(target, func(t *testing.T) {
			root, includes, set := loadTarget(t, "llvm-22", target)
			matcher := llvmtest.Run(t, "llvm-tblgen", "-gen-dag-isel", "-I", includes[0], "-I", includes[1], root)
			label := func(operator, vt string) string {
				switch r := set.recs.Def(operator); {
				case r.IsA("Intrinsic") || strings.HasPrefix(operator, "intrinsic_"):
					return "intrinsic:" + vt
				case r.IsA("SDNode") && len(set.profileOf(r).rules) > 0 && set.profileOf(r).operands == 0:
					return operator
				case r.IsA("ComplexPattern") || r.IsA("SDNodeXForm"):
					return operator
				}
				return operator + ":" + strings.ToLower(strings.TrimSuffix(vt, "VT"))
			}
			want, seen, seed := map[string]bool{}, map[string]bool{}, maphash.MakeSeed()
			for _, entry := range strings.Split(string(matcher), "// Src: ")[1:] {
				src, rest, _ := strings.Cut(entry, " - Complexity = ")
				complexity, rest, _ := strings.Cut(rest, "\n")
				dst, _, _ := strings.Cut(rest, "\n")
				// Commuted copies, of which some patterns have thousands, have the same operators.
				var operators uint64
				for part := range strings.SplitSeq(src, "(") {
					operator, _, _ := strings.Cut(part, "}")
					operators += maphash.String(seed, operator)
				}
				key := fmt.Sprint(operators, complexity, dst)
				if seen[key] {
					continue
				}
				seen[key] = true
				side := func(text string, keep func(*tdparse.Record) bool) (labels []string) {
					for _, n := range tblgenNode.FindAllStringSubmatch(text, -1) {
						if keep(set.recs.Def(n[1])) {
							labels = append(labels, label(n[1], n[2]))
						}
					}
					return labels
				}
				source := side(src, func(r *tdparse.Record) bool { return r.IsA("SDNode") })
				want[outline(complexity, source, side(dst, func(r *tdparse.Record) bool { return !r.IsA("SDNode") }))] = true
			}
			got := map[string]bool{}
			for _, p := range set.Patterns {
				for _, mode := range append(slices.Clone(set.modes()), nil) {
					for _, v := range p.in(mode).variants {
						side := func(root *Node, kinds ...Kind) (labels []string) {
							root.Walk(func(n *Node) {
								if slices.Contains(kinds, n.Kind) {
									labels = append(labels, label(n.Record.Name(), n.Type().Name))
								}
							})
							return labels
						}
						got[outline(v.Complexity, side(v.Source, Operator, Intrinsic), side(v.Result, Instruction, Transform))] = true
					}
				}
			}
			missing, extra := 0, 0
			for key := range want {
				if !got[key] {
					if missing++; missing <= 8 {
						t.Errorf("only llvm-tblgen has %s", key)
					}
				}
			}
			for key := range got {
				if !want[key] {
					if extra++; extra <= 8 {
						t.Errorf("only tdgen has %s", key)
					}
				}
			}
			t.Logf("%d outlines, %d missing, %d extra", len(want), missing, extra)
		})
	}
}
