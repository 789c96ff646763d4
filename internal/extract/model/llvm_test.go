package model_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func build(t *testing.T, file string) (*model.Model, error) {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: []string{file}})
	if err != nil {
		t.Fatal(err)
	}
	return model.Build(model.Options{Files: model.NewFileSet(in.Files)}, in.Records...)
}

func buildShared(t *testing.T, name string) *model.Model {
	t.Helper()
	m, err := build(t, testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, stdin, tool string, args ...string) (output string, err error) {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, tool), args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func submatches(pattern, text string) []string {
	var found []string
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

func TestIntrinsicNames(t *testing.T) {
	names := func(version string) (names []string) {
		for _, i := range buildShared(t, version+"/llvm/include/llvm/IR/IntrinsicsAMDGPU.td").Intrinsics {
			if strings.HasPrefix(i.Name, "llvm.amdgcn.") {
				names = append(names, i.Name)
			}
		}
		return names
	}
	include := testenv.Shared(t, "llvm-22/llvm/include")
	enums, err := run(t, "", "llvm-tblgen", "--gen-intrinsic-enums", "--intrinsic-prefix=amdgcn", "-I", include, include+"/llvm/IR/Intrinsics.td")
	if err != nil {
		t.Fatalf("%v: %.2000s", err, enums)
	}
	want := submatches(`// (llvm\.amdgcn\.\S+)`, enums)
	slices.Sort(want)
	if diff := cmp.Diff(want, names("llvm-22")); diff != "" {
		t.Errorf("(-llvm-tblgen +ours):\n%s", diff)
	}
	// Version 22's backend cannot read version 24's records.
	if got := len(names("llvm-24")); got != 1469 {
		t.Errorf("LLVM 24 has %d intrinsics, want 1469", got)
	}
}

// LLVM's parser declares an intrinsic from a call, if the call's types fit.
func TestIntrinsicTypes(t *testing.T) {
	m := buildShared(t, "llvm-22/llvm/include/llvm/IR/IntrinsicsAMDGPU.td")
	var calls strings.Builder
	for _, i := range m.Intrinsics {
		types := concreteTypes(&i.Intrinsic)
		results, params := types[:len(i.Results)], types[len(i.Results):]
		result := strings.Join(results, ", ")
		if len(results) != 1 {
			result = map[bool]string{true: "void", false: "{" + result + "}"}[len(results) == 0]
		}
		var args []string
		for _, p := range params {
			args = append(args, p+map[bool]string{true: " !{}", false: " poison"}[p == "metadata"])
		}
		if i.Variadic {
			result += " (" + strings.Join(append(params, "..."), ", ") + ")"
		}
		fmt.Fprintf(&calls, "call %s @%s(%s)\n", result, i.Name, strings.Join(args, ", "))
	}
	module, err := run(t, "define void @f() {\n"+calls.String()+"ret void\n}\n", "opt", "-disable-verify", "-S")
	if err != nil {
		t.Fatalf("%v: %.2000s", err, module)
	}
	callees := submatches(`(?m)^  .*call .*@(llvm\.[^(]+)\(`, module)
	if len(callees) != len(m.Intrinsics) {
		t.Fatalf("opt kept %d of %d calls", len(callees), len(m.Intrinsics))
	}
	lines := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)^(?:declare .*@([^(]+)|attributes (#\d+))(.*)$`).FindAllStringSubmatch(module, -1) {
		lines[m[1]+m[2]] = m[3]
	}
	for n, i := range m.Intrinsics {
		declaration := lines[callees[n]]
		_, group, _ := strings.Cut(declaration, "#")
		attributes := strings.Fields(lines["#"+group])
		want, got := map[string]bool{}, map[string]bool{}
		for p, param := range strings.Split(regexp.MustCompile(`range\(.*?\)`).ReplaceAllString(declaration, ""), ", ") {
			want[fmt.Sprint("immarg ", p)], got[fmt.Sprint("immarg ", p)] = strings.Contains(param, "immarg"), p < len(i.Params) && i.Params[p].ImmArg
		}
		for name, kind := range map[string]catalog.AttributeKind{
			"convergent": catalog.IntrConvergent, "nosync": catalog.IntrNoSync, "nofree": catalog.IntrNoFree,
			"willreturn": catalog.IntrWillReturn, "speculatable": catalog.IntrSpeculatable,
		} {
			want[name], got[name] = slices.Contains(attributes, name), i.Properties.Has(kind)
		}
		want["overloaded"], got["overloaded"] = callees[n] != i.Name, i.Overloaded()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-opt +ours):\n%s", i.Name, diff)
		}
	}
}

// concreteTypes spells the results and parameters, with each overload a different type.
func concreteTypes(i *catalog.Intrinsic) []string {
	values := slices.Concat(i.Results, i.Params)
	chosen := map[int]string{}
	for _, v := range values {
		if n := v.Type.Overload; v.Type.Kind == catalog.IRAny {
			format := map[string]string{"anyptr": "ptr addrspace(%d)", "anyfloat": "<%d x float>"}[v.Type.Name]
			if format == "" {
				format = "<%d x i32>"
			}
			chosen[n] = fmt.Sprintf(format, n+2)
		}
	}
	types := make([]string, len(values))
	for n, v := range values {
		if types[n] = v.Type.String(); v.Type.Kind == catalog.IRAny || v.Type.Kind == catalog.IRMatch {
			types[n] = chosen[v.Type.Overload]
		}
	}
	return types
}

// cSpelling writes a type so that C can declare with it.
func cSpelling(c *catalog.CType) string {
	text := c.Name
	switch c.Kind {
	case catalog.CVector:
		text = fmt.Sprintf("VECTOR(%s, %d)", cSpelling(c.Elem), c.Bits/8)
	case catalog.CExtVector:
		text = fmt.Sprintf("EXT(%s, %d)", cSpelling(c.Elem), c.Lanes)
	case catalog.CPointer:
		text = cSpelling(c.Elem) + "*"
	}
	for qualifier, has := range map[string]bool{
		" const": c.Const, " volatile": c.Volatile, " restrict": c.Restrict,
		fmt.Sprintf(" __attribute__((address_space(%d)))", c.AddressSpace): c.HasAddressSpace,
	} {
		if has {
			text += qualifier
		}
	}
	return text
}

// conflicts declares each builtin again, and returns those that clang knows and those that it disputes.
func conflicts(t *testing.T, m *model.Model, triple string, flags ...string) (known, disputed []string) {
	t.Helper()
	program := "#include <stdint.h>\n#include <stddef.h>\n" +
		"#define VECTOR(T, n) typeof(({ typedef T v __attribute__((vector_size(n))); (v){}; }))\n" +
		"#define EXT(T, n) typeof(({ typedef T v __attribute__((ext_vector_type(n))); (v){}; }))\n"
	for n, b := range m.Builtins {
		if b.Attributes.Has(catalog.CustomTypeChecking) { // clang forbids these
			continue
		}
		var params []string
		for _, p := range b.Params {
			params = append(params, cSpelling(p.Type))
		}
		if b.Variadic {
			params = append(params, "...")
		}
		program += fmt.Sprintf("void known%d() { (void)%s; }\nvoid typed%[1]d() { extern %[3]s %[2]s(%[4]s); }\n",
			n, b.Name, cSpelling(b.Result), strings.Join(params, ", "))
		known = append(known, b.Name)
	}
	out, _ := run(t, program, "clang", append(flags, "-target", triple, "-nogpulib", "-ffreestanding", "-std=c23", "-fsyntax-only",
		"-Xclang", "-fnative-half-arguments-and-returns", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics", "-x", "c", "-")...)
	for _, message := range submatches(`error: (.*)`, out) {
		if !regexp.MustCompile(`^(conflicting types|use of undeclared identifier '__|builtin functions must be directly called)`).MatchString(message) {
			t.Fatalf("clang: %s", message)
		}
	}
	unknown := submatches(`undeclared identifier '(\w+)'`, out)
	return slices.DeleteFunc(known, func(name string) bool { return slices.Contains(unknown, name) }), submatches(`conflicting types for '(\w+)'`, out)
}

func TestBuiltinTypes(t *testing.T) {
	// Clang 22 keeps its AMDGPU builtins outside TableGen, so the version that agrees in full is another target's.
	known, disputed := conflicts(t, buildShared(t, "llvm-22/clang/include/clang/Basic/BuiltinsNVPTX.td"), "nvptx64")
	if len(known) < 800 || len(disputed) > 0 {
		t.Errorf("clang knows %d NVPTX builtins and disputes %v", len(known), disputed)
	}

	m := buildShared(t, "llvm-24/clang/include/clang/Basic/BuiltinsAMDGPU.td")
	if len(m.Builtins) != 844 || len(m.SkippedIn(nil)) > 0 {
		t.Errorf("%d builtins, want 844; skipped %v", len(m.Builtins), m.SkippedIn(nil))
	}
	known, disputed = conflicts(t, m, "amdgcn-amd-amdhsa")
	// Since 22, many builtins have changed __fp16 to _Float16, and a few their parameters.
	_, evenAsFP16 := conflicts(t, m, "amdgcn-amd-amdhsa", "-D_Float16=__fp16")
	changed := regexp.MustCompile(`_load_monitor_|_tensor_(load|store)_|_swmmac_.*_16x16x128_`)
	disputed = slices.DeleteFunc(disputed, func(name string) bool { return !slices.Contains(evenAsFP16, name) || changed.MatchString(name) })
	if len(known) < 750 || len(disputed) > 0 {
		t.Errorf("clang knows %d AMDGPU builtins and disputes %v", len(known), disputed)
	}
}

// The expectations are what llc-22 selects.
func TestLinksToInstructions(t *testing.T) {
	m := buildShared(t, "llvm-22/llvm/lib/Target/AMDGPU/AMDGPU.td")
	for name, want := range map[string][]isa.Op{
		"llvm.amdgcn.ds.swizzle":          {"ds_swizzle_b32"},
		"llvm.amdgcn.s.sleep":             {"s_sleep"},
		"llvm.amdgcn.fmed3":               {"v_med3_f16", "v_med3_f32"},
		"llvm.amdgcn.readfirstlane":       {"s_mov_b32", "v_readfirstlane_b32"},
		"llvm.amdgcn.update.dpp":          {"v_mov_b32", "v_mov_b64"},
		"llvm.amdgcn.image.sample.l.2d":   {"image_sample_l"},
		"llvm.amdgcn.mfma.f32.32x32x1f32": {"v_mfma_f32_32x32x1f32"},
		"llvm.bitreverse":                 {"s_brev_b32", "s_brev_b64", "v_bfrev_b32"},
		"llvm.amdgcn.workitem.id.x":       nil,
	} {
		i := m.Intrinsic(name)
		if i == nil {
			t.Fatalf("no %s", name)
		}
		if diff := cmp.Diff(want, i.Ops); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for _, inst := range i.Instructions {
			if !slices.Contains(inst.Intrinsics, i) {
				t.Errorf("%s does not link back to %s", inst.Op, name)
			}
		}
	}
	if m.Intrinsic("llvm.x86.rdtsc") != nil {
		t.Error("the AMDGPU target has another target's intrinsic")
	}
}

// Each count can be confirmed with grep in the target's files.
func TestAnotherTargetHasOnlyItsOwn(t *testing.T) {
	m, err := build(t, testenv.Shared(t, "llvm-22/llvm/lib/Target/BPF/BPF.td"))
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Intrinsics) != 12 || len(m.Builtins) != 4 || m.Builtin("__builtin_btf_type_id").Intrinsic != m.Intrinsic("llvm.bpf.btf.type.id") {
		t.Errorf("BPF has %d intrinsics and %d builtins, or they are not linked", len(m.Intrinsics), len(m.Builtins))
	}
	if m, err = build(t, testenv.Shared(t, "llvm-22/clang/include/clang/Basic/BuiltinsRISCV.td")); err != nil {
		t.Fatal(err)
	}
	// These are clang's choices, in its C++.
	for builtin, want := range map[string]string{
		"__builtin_riscv_sha256sig0": "llvm.riscv.sha256sig0", "__builtin_riscv_clmul_64": "llvm.riscv.clmul", "__builtin_riscv_clz_32": "",
	} {
		got := ""
		if i := m.Builtin(builtin).Intrinsic; i != nil {
			got = i.Name
		}
		if got != want {
			t.Errorf("%s is linked to %q, want %q", builtin, got, want)
		}
	}
}
