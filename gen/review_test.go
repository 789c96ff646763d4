package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// The instruction in these tests sorts before others, so that it would shift
// their positions. It brings a feature, a predicate, a layout, operands,
// a builtin and an intrinsic, with types that nothing else has.
const (
	newBuiltin = `
def __builtin_amdgcn_aaa : AMDGPUBuiltin<"_ExtVector<7, unsigned long long> const volatile *(int)", [Const], "aaa-insts">;
`
	newIntrinsic = `
def int_amdgcn_aaa : DefaultAttrsIntrinsic<[llvm_double_ty], [llvm_i16_ty, llvm_double_ty, llvm_i64_ty], [IntrNoMem, IntrConvergent]>,
                     ClangBuiltin<"__builtin_amdgcn_aaa">;
`
)

func TestOneMoreInstructionIsReviewable(t *testing.T) {
	tree := sourceTree{read: defs.FS.ReadFile, roots: []string{"AMDGPU.td"}}
	checkReviewable(t, tree.generate(t, nil), tree.generate(t, map[string]string{"AMDGPU.td": newBuiltin + newIntrinsic + `
def AaaInsts : Feature<"aaa-insts">;
def AaaNeeded : Lacks<AaaInsts>;
let SubtargetPredicate = AaaNeeded in
defm AAA : VOP3Inst<"v_aaa", VOPProfile<[f64, i16, f64, i64]>, int_amdgcn_aaa>;
defm AAA : Encode<gfx13 = 0x2f0>;
`}), `"v_aaa"`, "__builtin_amdgcn_aaa", "llvm.amdgcn.aaa", "AaaNeeded")
}

func TestOneMoreInstructionInLLVMIsReviewable(t *testing.T) {
	in := func(path string) string { return testenv.Shared(t, "llvm-24/"+path) }
	tree := sourceTree{
		read:  os.ReadFile,
		dirs:  []string{in("llvm/lib/Target/AMDGPU"), in("llvm/include"), in("clang/include")},
		roots: []string{in("llvm/lib/Target/AMDGPU/AMDGPU.td"), in("clang/include/clang/Basic/BuiltinsAMDGPU.td")},
	}
	before := tree.generate(t, nil)
	t.Run("in every layer", func(t *testing.T) {
		checkReviewable(t, before, tree.generate(t, map[string]string{"BuiltinsAMDGPU.td": newBuiltin, "AMDGPU.td": newIntrinsic + `
def AaaInsts : SubtargetFeature<"aaa-insts", "HasAaa", "true", "">;
def AaaNeeded : Predicate<"">, AssemblerPredicate<(all_of (not AaaInsts))>;
let OtherPredicates = [AaaNeeded] in
defm AAA : VOP3Inst<"v_aaa", VOP3_Profile<VOPProfile<[f64, i16, f64, i64]>>, int_amdgcn_aaa>;
defm AAA : VOP3Only_Real_Base_gfx13<0x2f0>;
`}), `"v_aaa"`, "__builtin_amdgcn_aaa", "llvm.amdgcn.aaa", "AaaNeeded")
	})
	t.Run("with many forms", func(t *testing.T) {
		checkReviewable(t, before, tree.generate(t, map[string]string{"AMDGPU.td": `
defm V_AAA_F16 : VOP1Inst_t16<"v_aaa_f16", VOP_F16_I16>;
defm V_AAA_F16 : VOP1_Real_FULL_t16_and_fake16_gfx1250_gfx13<0x71>;
`}), "V_AAA_F16_t16_e64_dpp8_gfx13")
	})
	t.Run("with a family", func(t *testing.T) {
		checkReviewable(t, before, tree.generate(t, map[string]string{"AMDGPU.td": `
defm AAA : MIMG_NoSampler<mimgopc<0x7d, MIMG.NOP, MIMG.NOP, MIMG.NOP>, "image_aaa", 1>;
`}), `"image_aaa"`, "tdFamily")
	})
}

type sourceTree struct {
	read        func(string) ([]byte, error)
	dirs, roots []string
}

// generate returns the package for gfx1310, with text appended to some files.
func (s sourceTree) generate(t *testing.T, appended map[string]string) map[string][]byte {
	t.Helper()
	var sets []*tdparse.Records
	for _, root := range s.roots {
		recs, err := tdparse.Load(t.Context(), root, tdparse.Options{IncludeDirs: s.dirs, ReadFile: func(path string) ([]byte, error) {
			text, err := s.read(path)
			return append(text, appended[filepath.Base(path)]...), err
		}})
		if err != nil {
			t.Fatal(err)
		}
		sets = append(sets, recs)
	}
	pkg, err := gen.Generate(t.Context(), gen.Options{CPUs: []string{"gfx1310"}}, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Files
}

// checkReviewable limits the difference between two packages, which must mention some words.
func checkReviewable(t *testing.T, before, after map[string][]byte, words ...string) {
	t.Helper()
	var added, changed string
	for name := range after {
		old := string(before[name])
		for _, edit := range udiff.Lines(old, string(after[name])) {
			added, changed = added+edit.New, changed+old[edit.Start:edit.End]
		}
	}
	addedLines, changedLines := strings.Count(added, "\n"), strings.Count(changed, "\n")
	t.Logf("%d lines added, %d changed", addedLines, changedLines)
	if addedLines > 300 || changedLines > 10 {
		t.Errorf("the limits are 300 and 10; the changed lines are:\n%.3000s", changed)
	}
	for _, word := range words {
		if !strings.Contains(added, word) {
			t.Errorf("the added lines lack %s", word)
		}
	}
}
