package tdparse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdparse"
)

func TestFieldType(t *testing.T) {
	records := mustLoad(t, "class R; deftype Byte = bits<8>; class C { bit a; Byte b; int c; code d; dag e; list<list<R>> f; }")
	r := tdparse.Type{Kind: tdparse.Def, Class: records.Class("R")}
	for field, want := range map[string]tdparse.Type{
		"a": {Kind: tdparse.Bit}, "b": {Kind: tdparse.Bits, Width: 8}, "c": {Kind: tdparse.Int}, "d": {Kind: tdparse.String},
		"e": {Kind: tdparse.Dag}, "f": {Kind: tdparse.List, Elem: &tdparse.Type{Kind: tdparse.List, Elem: &r}}, "g": {},
	} {
		sameRecord := cmp.Comparer(func(a, b *tdparse.Record) bool { return a == b })
		if diff := cmp.Diff(want, records.Class("C").FieldType(field), sameRecord); diff != "" {
			t.Errorf("%s:\n%s", field, diff)
		}
	}
}

func TestDeclarationOrder(t *testing.T) {
	records := mustLoad(t, `class Z; class A<Z z> : Z; multiclass M<int n, string s = "x"> { def y : Z; def x : Z; }
def c : Z; foreach i = [2, 1] in def b#i : Z; defm a : M<1>; def d : A<A<c>>;`)
	defs, classes := records.Defs(), records.Classes()
	slices.SortFunc(defs, tdparse.DeclarationOrder)
	slices.SortFunc(classes, tdparse.DeclarationOrder)
	if got, want := fmt.Sprint(names(classes), names(defs)), "[Z A] [c b2 b1 ay ax anonymous_0 d]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(records.Multiclasses()[0].Parameters()), `[{n int } {s string "x"}]`; got != want {
		t.Errorf("got the parameters %s, want %s", got, want)
	}
}

const commented = `// The licence.
#ifndef GUARD
#define GUARD
class Bare;
//===------------------------------------------------------------------===//
// A section
//===------------------------------------------------------------------===//
/// A class.
///   Indented.
class K<list<Bare> b = []> { int sameLine;
  // Above.
  int above; // Loses.
  int after; // After,
             // and on.
  int none;
  code text = [{
  // Code. }];
  string s = "// ;";
  /* A block
   * of two. */
  int block;
}
// Apart.

def Apart : K;
// First.
def First : K<[Bare<>]>; def Second : K;
// Under a let.
let none = 1 in
def Let : K;
// A group.
let none = 1 in { def Grouped : K; }
// A family.
multiclass M {
  // A member.
  def _a : K;
}
// An instance.
defm Made : M;
// Nameless.
def : K;
// An include.
include "empty.td"
def Included : K {
  // Its own.
  int own;
}
#endif`

func TestDoc(t *testing.T) {
	for _, text := range []string{commented, "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n"), strings.ReplaceAll(commented, "\n", "\r")} {
		records := files{root: text, "empty.td": ""}.mustLoad(t, tdparse.Options{})
		got := map[string]string{}
		note := func(name, doc string) {
			if doc != "" {
				got[name] = doc
			}
		}
		for _, r := range slices.Concat(records.Classes(), records.Multiclasses(), records.Defs()) {
			note(r.Name(), r.Doc())
		}
		for f := range records.Def("Included").Fields() {
			note(f.Name, records.Def("Included").FieldDoc(f.Name))
		}
		want := map[string]string{
			"K": "A class.\n  Indented.", "above": "Above.", "after": "After,\nand on.", "block": "A block\nof two.",
			"First": "First.", "Let": "Under a let.", "M": "A family.", "Made_a": "An instance.\n\nA member.",
			"anonymous_1": "Nameless.", "own": "Its own.",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}
