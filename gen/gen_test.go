package gen_test

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func generateFrom(t testing.TB, opts gen.Options, files ...string) *gen.Package {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	opts.Files = in.Files
	pkg, err := gen.Generate(t.Context(), opts, in.Records...)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestCommittedPackageIsFresh(t *testing.T) {
	paths, _ := filepath.Glob("../generated/amdgpu/*")
	committed := map[string][]byte{}
	for _, path := range paths {
		committed[filepath.Base(path)], _ = os.ReadFile(path)
	}
	if diff := cmp.Diff(committed, generateFrom(t, gen.Options{}, "AMDGPU.td").Files); diff != "" {
		t.Errorf("run go generate ./... (-committed +generated):\n%.3000s", diff)
	}
}

func checkFormatted(t *testing.T, pkg *gen.Package) {
	t.Helper()
	for name, text := range pkg.Files {
		if formatted, err := format.Source(text); err != nil || !bytes.Equal(formatted, text) {
			t.Errorf("gofmt changes %s (error %v)", name, err)
		}
	}
}

func TestEveryBuiltInFileCompiles(t *testing.T) {
	testenv.Slow(t)
	module := testenv.NewModule(t)
	paths, _ := filepath.Glob("../defs/*.td")
	for _, path := range paths {
		name := filepath.Base(path)
		pkg := generateFrom(t, gen.Options{FileName: "all.go", CPUs: []string{"gfx1310"}}, name)
		checkFormatted(t, pkg)
		module.Write(strings.TrimSuffix(name, ".td"), pkg.Files)
	}
	module.Go("vet", "./...")
}

func TestTextStaysText(t *testing.T) {
	const hostile = `*/ ` + "`" + ` \"; func init() { panic(1) } //\n//go:generate rm\n// +build x\n//go:build x\n//line x:1\n/*\t`
	file := filepath.Join(t.TempDir(), "hostile.td")
	text := strings.ReplaceAll(`
def Doc : Documentation { let Content = "@" # [{
//go:embed x
*/ func init() { panic(2) } /*`+"\r \u2028 \ufeff \xff"+`
}]; }
def B : AMDGPUBuiltin<"int(int)"> { let Spellings = ["@"]; let ArgNames = ["@"]; let Documentation = [Doc]; }
def int_hostile : Intrinsic<[], [], [], "@">, ClangBuiltin<"@">;
def F : SubtargetFeature<"@">;
def "P@" : Needs<F>;
def CPU : Processor<"@", [FeatureGFX13, F]>;
let SubtargetPredicate = !cast<Predicate>("P@") in
defm "V@" : VOP3Inst<"v*/\"`+"`"+`\n//go:build", VOP_I32_I32_I32>;
defm "V@" : Encode<gfx13 = 0x2f0>;
`, "@", hostile)
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	pkg := generateFrom(t, gen.Options{Package: "main"}, file)
	checkFormatted(t, pkg)
	for name, text := range pkg.Files {
		f, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range f.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && fn.Name.Name == "init" {
				t.Errorf("%s has an init function", name)
			}
		}
		for line := range strings.Lines(strings.Replace(string(text), "\n//tdgen:output target\n", "\n", 1)) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "//") && line != "//" && !strings.HasPrefix(line, "// ") && !strings.HasPrefix(line, "//\t") ||
				strings.HasPrefix(line, "// +build") {
				t.Errorf("%s has the directive %s", name, line)
			}
		}
	}
	module := testenv.NewModule(t)
	pkg.Files["main.go"] = []byte(`package main
func main() { for b := range Builtins() { print(b.Name, "|", b.Params[0].Name, "|", b.Intrinsic().Name) } }`)
	module.Write(".", pkg.Files)
	plain := strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\t`, "\t").Replace(hostile)
	if diff := cmp.Diff(plain+"|"+plain+"|"+plain, module.Go("run", ".")); diff != "" {
		t.Errorf("(-written +read back):\n%s", diff)
	}
}

func TestFromLLVM(t *testing.T) {
	const target = "/llvm/lib/Target/AMDGPU/"
	module := testenv.NewModule(t)
	for _, c := range []struct {
		dir, file string
		cpus      []string
	}{
		{"gfx942", "llvm-22" + target + "AMDGPU.td", []string{"gfx942"}},
		{"vop3", "llvm-24" + target + "VOP3Instructions.td", []string{"gfx1310"}},
		{"builtins", "llvm-24/clang/include/clang/Basic/BuiltinsAMDGPU.td", nil},
		{"intrinsics", "llvm-24/llvm/include/llvm/IR/IntrinsicsAMDGPU.td", nil},
	} {
		pkg := generateFrom(t, gen.Options{Package: c.dir, CPUs: c.cpus}, testenv.Shared(t, c.file))
		checkFormatted(t, pkg)
		module.Write(c.dir, pkg.Files)
	}
	program, err := os.ReadFile("testdata/llvm_user.go")
	if err != nil {
		t.Fatal(err)
	}
	module.Write(".", map[string][]byte{"main.go": program})
	module.Go("vet", "./...")
	module.Go("build", "-o", "user", ".")
	if symbols := module.Go("tool", "nm", "user"); strings.Contains(symbols, "user/gfx942.init") {
		t.Error("the generated package does work at init")
	}
	// The bytes are llvm-mc's, and the counts are those of LLVM 24's files.
	want := `v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3] true
v_add_f32_e32 v1, v2, v3
true false false
844 1469
'__builtin_amdgcn_ds_bvh_stack_rtn' needs target feature gfx11-insts
`
	if diff := cmp.Diff(want, module.Go("run", ".")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNoRecordsIsAnError(t *testing.T) {
	for _, records := range [][]*tdparse.Records{nil, {nil}} {
		if _, err := gen.Generate(t.Context(), gen.Options{}, records...); err == nil {
			t.Errorf("%v is accepted", records)
		}
	}
}
