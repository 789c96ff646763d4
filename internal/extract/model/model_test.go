package model_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
)

func buildSnippet(t *testing.T, text string) (*model.Model, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "snippet.td")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return build(t, file)
}

func TestPrototype(t *testing.T) {
	m, err := buildSnippet(t, `def __builtin_f : AMDGPUBuiltin<
		"_Vector<2, unsigned short>(_ExtVector<4, float> const address_space<3> *, _Constant bool, long long, ...)", [Const], "a|b"> {
		let ArgNames = ["p", "flag", "n"];
	}`)
	if err != nil {
		t.Fatal(err)
	}
	float4 := &catalog.CType{
		Kind: catalog.CExtVector, Bits: 128, Lanes: 4, Elem: &catalog.CType{Kind: catalog.CFloat, Name: "float", Bits: 32},
		Const: true, HasAddressSpace: true, AddressSpace: 3,
	}
	want := catalog.Builtin{
		Name:   "__builtin_f",
		Result: &catalog.CType{Kind: catalog.CVector, Bits: 32, Lanes: 2, Elem: &catalog.CType{Kind: catalog.CUnsigned, Name: "unsigned short", Bits: 16}},
		Params: []catalog.BuiltinParam{
			{Name: "p", Type: &catalog.CType{Kind: catalog.CPointer, Elem: float4}},
			{Name: "flag", Type: &catalog.CType{Kind: catalog.CBool, Name: "bool", Bits: 8}, Constant: true},
			{Name: "n", Type: &catalog.CType{Kind: catalog.CSigned, Name: "long long", Bits: 64}},
		},
		Variadic:   true,
		Attributes: catalog.Attributes{{Kind: catalog.NoThrow}, {Kind: catalog.Const}},
		Features:   "a|b",
	}
	if len(m.Builtins) != 1 {
		t.Fatalf("%d builtins, want 1", len(m.Builtins))
	}
	if diff := cmp.Diff(want, m.Builtins[0].Builtin); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestErrorsAreLocated(t *testing.T) {
	for text, want := range map[string]string{
		`def b : AMDGPUBuiltin<"int()", [], ?>;`:                         "Features of b has an unset value",
		`def int_i : Intrinsic<[], [], [?]>;`:                            "IntrProperties of int_i has an unset value",
		`def b : AMDGPUBuiltin<"int(int">;`:                              "expected ')' at the end",
		`def b : AMDGPUBuiltin<"_Vector<0, int>()">;`:                    "a number from 1",
		`def b : AMDGPUBuiltin<"int(int) int">;`:                         "expected the end",
		`def b : AMDGPUBuiltin<"int()", [], "a,(b">;`:                    "missing ')'",
		`def b : AMDGPUBuiltin<"int*********()">;`:                       "deeper than the limit of 8",
		`def b : Builtin;`:                                               "no Spellings",
		`def int_a : Intrinsic<[], [], [ImmArg<ArgIndex<0>>]>;`:          "on parameter 0, but only 0 parameters",
		`def int_a : Intrinsic<[LLVMMatchType<0>]>;`:                     "refers to overloaded type 0",
		`def a : Intrinsic<[]>;`:                                         "does not start with int_",
		`def int_z : Intrinsic<[], [], [], "llvm.bitreverse">;`:          "llvm.bitreverse is already defined",
		`def b : AMDGPUBuiltin<"int()"> { let Spellings = ["x", "x"]; }`: "builtin x is already defined",

		`def b : AMDGPUBuiltin<"int(` + strings.Repeat("_Vector<2, ", 1e5) + `)">;`: "longer than the limit",
	} {
		_, err := buildSnippet(t, "\n"+text)
		if err == nil || !strings.Contains(err.Error(), "snippet.td:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %.300v, want an error on line 2 with %q", text, err, want)
		}
	}
}

func TestSkipsAreCounted(t *testing.T) {
	m, err := buildSnippet(t, `
def __builtin_new : AMDGPUBuiltin<"__future_t()">;
defm V_NEW_B32 : VOP3Inst<"v_new_b32", VOP_I32_I32_I32>;`)
	if err != nil {
		t.Fatal(err)
	}
	got := map[int]string{}
	for _, d := range m.SkippedIn(nil) {
		got[d.Pos.Line] = d.Code
	}
	want := map[int]string{2: `its prototype has the unknown type "__future_t"`, 3: "no generation gives it an encoding"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(m.Builtins) != 0 || m.Instruction("v_new_b32") == nil {
		t.Errorf("got builtins %v and instructions %v", m.Builtins, m.Instructions)
	}
}

func TestDocumentationIgnoresLineEnds(t *testing.T) {
	const text = "\ufeffdef D : Documentation { let Content = [{\nOne\n\n  two\n}]; }\n" +
		`def b : AMDGPUBuiltin<"int()"> { let Documentation = [D]; }`
	for _, end := range []string{"\n", "\r\n", "\r", " \t\n"} {
		m, err := buildSnippet(t, strings.ReplaceAll(text, "\n", end))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := m.Builtins[0].Doc, "One\n\n  two"; got != want {
			t.Errorf("with %q the documentation is %q, want %q", end, got, want)
		}
	}
}

// The sizes are clang's sizeof for amdgcn.
func TestPrototypesAreReadAsClangReadsThem(t *testing.T) {
	type param struct {
		Kind     catalog.CKind
		Bits     int
		Constant bool
	}
	m, err := buildSnippet(t, `def __builtin_f : AMDGPUBuiltin<"void(unsigned _Constant int, long unsigned int, int long long, " #
		"short unsigned, unsigned__int128_t, objc_super, _ExtVector<3, float>, _Vector<6, char>, _ExtVector<16, bool>, int)">;`)
	if err != nil || len(m.Builtins) != 1 {
		t.Fatal(err, m.SkippedIn(nil))
	}
	var got []param
	for _, p := range m.Builtins[0].Params {
		got = append(got, param{p.Type.Kind, p.Type.Bits, p.Constant})
	}
	want := []param{
		{catalog.CUnsigned, 32, true}, {catalog.CUnsigned, 64, false}, {catalog.CSigned, 64, false},
		{catalog.CUnsigned, 16, false}, {catalog.CUnsigned, 128, false}, {catalog.COpaque, 0, false},
		{catalog.CExtVector, 128, false}, {catalog.CVector, 64, false}, {catalog.CExtVector, 16, false}, {catalog.CSigned, 32, false},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
