package meaning_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func read(t *testing.T, text string) (*meaning.Set, *tdparse.Records, error) {
	t.Helper()
	recs, err := tdparse.Load(t.Context(), "mine.td", tdparse.Options{ReadFile: func(name string) ([]byte, error) {
		if name == "mine.td" {
			return []byte("include \"MeaningBase.td\"\n" + text), nil
		}
		return defs.FS.ReadFile(name)
	}})
	if err != nil {
		t.Fatal(err)
	}
	set, err := meaning.Read(load.Meanings(), recs)
	return set, recs, err
}

func TestAMeaningLastsUntilItsFunctionIsEdited(t *testing.T) {
	const function = "bool Selector::Pick(int N) {\n  if (N) {\n    return true;\n  }\n  return Other::Pick(N);\n}\n"
	td := `let StandsFor = ["Pick"] in def : NodeMeaning<["mine"], [{ d = a }]>;
	       def : CppFunction<"Select.cpp", "Pick", ["` + meaning.Digest(function) + `"]>;`
	for _, c := range []struct {
		name, cpp string
		lapses    bool
	}{
		{"among others", "void Selector::Before() {\n  Selector::Pick(1);\n}\n\n" + function + "void Selector::PickMore() {\n}\n", false},
		{"with a comment and CRLF", strings.ReplaceAll(strings.Replace(function, "true;", "true; // yes", 1), "\n", "\r\n"), false},
		{"edited after a block", strings.Replace(function, "Pick(N);", "Pick(N + 1);", 1), true},
		{"with a new overload", function + "bool Selector::Pick() {\n}\n", true},
		{"removed", "// nothing\n", true},
	} {
		set, _, err := read(t, td)
		if err != nil {
			t.Fatal(err)
		}
		set.ReadCpp = func(string) []byte { return []byte(c.cpp) }
		_, err = set.Named("mine")
		if _, lapsed := errors.AsType[*meaning.MissingError](err); lapsed != c.lapses {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestAUsersMeaningComesFirst(t *testing.T) {
	set, recs, err := read(t, `def Mine : NodeMeaning<["ISD::ADD", "int_amdgcn_lerp"], [{ d = a }]>;`)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"ISD::ADD", "int_amdgcn_lerp"} {
		if m, err := set.Named(name); err != nil || m.Record != recs.Def("Mine") {
			t.Errorf("%s: got %v, %v", name, m, err)
		}
	}
	_, _, err = read(t, "def : NodeMeaning<[\"x\"], [{ }]>;\ndef : NodeMeaning<[\"x\"], [{ }]>;")
	if err == nil || !strings.HasPrefix(err.Error(), "mine.td:3:") {
		t.Errorf("two meanings of one node give %v", err)
	}
}

func TestPredicatesOnConstants(t *testing.T) {
	set, recs, err := read(t, `def Small { code ImmediateCode = [{ return Imm < 32; }]; }`)
	if err != nil {
		t.Fatal(err)
	}
	m, err := set.Predicate(recs.Def("Small"))
	if err != nil {
		t.Fatal(err)
	}
	// Imm is signed in C++.
	for bits, want := range map[uint64]bool{31: true, 32: false, 0xffffffff: true} {
		if holds, known := m.Holds(isel.Type{Name: "i32", Bits: 32, Integer: true}, bits); holds != want || !known {
			t.Errorf("%#x: got %v, %v", bits, holds, known)
		}
	}
}
