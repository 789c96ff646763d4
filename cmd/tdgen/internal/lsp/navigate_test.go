package lsp_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/editor"
)

const shapes = `class Colour { string hue = "red"; }
def Red : Colour;
// A plane figure.
class Shape<int n, Colour c = Red> {
  int sides = n;
  Colour paint = c;
  bit filled = 0;
}
class Solid<int n> : Shape<n> { let filled = 1; }
multiclass Pair<int count> {
  def _open : Shape<count>;
  def _solid : Solid<count>;
}
`

const uses = "include \"shapes.td\"\r\n" +
	"/* 🙂 */ def Square : Solid<4> { let sides = 5; }\r\n" +
	"defm Tri : Pair<3>;\r\n" +
	"def Best { Shape one = Tri_solid; Shape two = !cast<Shape>(\"Square\"); }\r\n"

func openShapes(t *testing.T) (s *session, library, user *editor.Buffer) {
	s = start(t, "shapes.td", shapes, "uses.td", uses)
	return s, s.open("shapes.td"), s.open("uses.td")
}

type place struct {
	Path  string
	Range editor.Range
}

func at(b *editor.Buffer, marked string) place { return place{b.Path, b.Find(marked)} }

func places(b *editor.Buffer, method, marked string) (found []place) {
	var locations []editor.Location
	b.Ask(method, marked, &locations)
	for _, l := range locations {
		found = append(found, place{editor.Path(l.URI), l.Range})
	}
	slices.SortStableFunc(found, func(a, b place) int { return strings.Compare(a.Path, b.Path) })
	return found
}

func hover(b *editor.Buffer, marked string) string {
	var result struct{ Contents struct{ Value string } }
	b.Ask("hover", marked, &result)
	return result.Contents.Value
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%.3000s", part, text)
		}
	}
}

func TestNavigation(t *testing.T) {
	_, library, user := openShapes(t)
	check := func(when string) {
		for from, want := range map[string]place{
			"So|lid<4>":    at(library, "class |Solid"),
			"Solid|<4>":    at(library, "class |Solid"),
			"let |sides":   at(library, "int |sides"),
			"Pair":         at(library, "Pair"),
			"Tri_solid":    at(user, "defm |Tri"),
			`("|Square`:    at(user, "def |Square"),
			`"sha|pes.td"`: {Path: library.Path},
		} {
			same(t, when+": the definition of "+from, []place{want}, places(user, "definition", from))
		}
		same(t, when+": references", []place{at(library, "_solid : |Solid"), at(user, "Square : |Solid")}, places(library, "references", "class |Solid"))
		same(t, when+": a keyword", nil, places(user, "definition", "defm"))
	}
	check("as saved")

	library.Replace("class Colour {", "// é\n\nclass Colour {{")
	user.Replace("/* 🙂 */", "def Fresh : Shape<\r\n  /* 🙂🙂 */")
	library.Await("")
	check("while broken")
	same(t, "on a new line", []place{at(library, "class |Shape")}, places(user, "definition", "Fresh : |Shape"))
}

func TestSymbols(t *testing.T) {
	s, library, user := openShapes(t)
	library.Replace("class Colour", "oops\nclass Colour")
	library.Await("")
	type symbol struct {
		Name           string
		SelectionRange editor.Range
		Children       []symbol
	}
	var names func(list []symbol) string
	names = func(list []symbol) (text string) {
		for _, s := range list {
			if text += " " + s.Name; len(s.Children) > 0 {
				text += " (" + names(s.Children) + " )"
			}
		}
		return text
	}
	var outline []symbol
	s.Call("textDocument/documentSymbol", library.Params(), &outline)
	same(t, "the outline", " Colour ( hue ) Red Shape ( n c sides paint filled ) Solid ( n ) Pair ( count _open _solid )", names(outline))
	same(t, "a range", library.Find("Red"), outline[1].SelectionRange)

	var found []struct {
		Name     string
		Location editor.Location
	}
	s.Call("workspace/symbol", editor.Object{"query": "solid"}, &found)
	if len(found) != 2 || found[0].Name != "Solid" || found[1].Name != "Tri_solid" || found[1].Location.Range != user.Find("Tri") {
		t.Errorf("found %+v", found)
	}
}

func TestHover(t *testing.T) {
	_, library, user := openShapes(t)
	contains(t, hover(user, "def |Square"), "def Square : Shape, Solid",
		"int sides = 5;  // let at uses.td:2", "bit filled = 1;  // let in class Solid at shapes.td:9", "Colour paint = Red;  // declared in class Shape at shapes.td:6")
	contains(t, hover(user, "defm |Tri"), "2 defs", "def Tri_open : Shape", "def Tri_solid : Solid")
	contains(t, hover(user, "Tri_solid"), "int sides = 3;")
	contains(t, hover(library, "_open : |Shape"), "A plane figure.", "Colour c = Red")
	contains(t, hover(library, "Shape<|count"), "int count")
	same(t, "a comment", "", hover(library, "plane"))
}

func TestInstructions(t *testing.T) {
	s := start(t, "mine.td", `defm V_MINE_U32 : VOP3Inst<"v_mine_u32", VOP_I32_I32_I32>;
defm V_MINE_U32 : Encode<gfx13 = 0x2f0>;
def v_mine_u32 : VectorOp<"d a b: u32", "d = a - b">;
def minus : SDPatternOperator;
def : GCNPat<(minus i32:$a, i32:$b), (V_MINE_U32_e64 $a, $b)>;
`)
	b := s.open("mine.td")
	for _, name := range []string{"V_MINE_U32_e64", "V_MINE_U32"} {
		contains(t, hover(b, name), "v_mine_u32 vdst, src0, src1", "opcode 0x2f0 in VOP3", "d = a - b", "(minus i32:$a, i32:$b)", "mine.td:5")
	}

	// A built-in file can be opened, and followed further.
	found := places(b, "definition", "VOP3Inst")
	text, err := os.ReadFile(found[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	builtin := s.Open(found[0].Path, string(text))
	same(t, "the built-in definition", at(builtin, "multiclass |VOP3Inst").Range.Start.Character, found[0].Range.Start.Character)
	if !slices.Contains(places(builtin, "references", "multiclass |VOP3Inst<"), at(b, "VOP3Inst")) {
		t.Error("a built-in file does not lead back")
	}
}

func TestCompletion(t *testing.T) {
	_, _, user := openShapes(t)
	for _, c := range []struct{ typed, first, never string }{
		{"def X : S", "Shape Solid", "Square sides"},
		{"def X : Colour, ", "Colour Shape Solid", "Pair Red"},
		{"defm X : ", "Pair", "Shape"},
		{"def X : Shape<", "n c", "count"},
		{"def X : Shape<1, c = R", "Red", "Solid"},
		{"defm X : Pair<co", "count", ""},
		{"def X : Solid<1> { let ", "sides paint filled", "hue Red"},
		{"def X : Solid<1> { int own = 1; let sides = 2; let o", "own", "sides"},
		{"let sides = 1, fi", "filled", ""},
		{"class X<int width, list<Shape> others> : Shape<!add(1, wi", "width", ""},
		{"class X<int a = 1, Sh", "Shape", "Square"},
		{"class X<Shape s> { string h = s.", "sides paint filled", "hue"},
		{"class X<Shape s> { string h = s.paint.", "hue", "sides"},
		{"def X : Shape<1> { string h = paint.", "hue", "sides"},
		{"defvar v = Solid<!add(1, 2)>.", "sides", "hue"},
		{`defvar v = !cast<Colour>("R" # "ed").`, "hue", "sides"},
		{`defvar v = !cast<Shape>("Tri_`, "Tri_open Tri_solid", "Shape"},
		{"multiclass M<int deep> { foreach digit = [1] in def X : Shape<!add(d", "digit deep", ""},
		{"class Done<int gone> { int n = gone; }\ndefvar v = g", "", "gone"},
		{"class Open : Colour {\ndef X : Shape<1> { let ", "sides", "hue"},
		{"#ifdef A\n#endif\nmulti", "multiclass", ""},
		{"// def X : S", "", "Shape"},
		{"/* /* */ def X : S", "", "Shape"},
		{`def X { string s = "S`, "", "Shape"},
	} {
		user.Set(uses + c.typed + "§")
		var list struct{ Items []struct{ Label string } }
		user.Ask("completion", "§", &list)
		var labels []string
		for _, item := range list.Items {
			labels = append(labels, item.Label)
		}
		if !strings.HasPrefix(strings.Join(labels, " "), c.first) || slices.ContainsFunc(strings.Fields(c.never), func(name string) bool { return slices.Contains(labels, name) }) {
			t.Errorf("%s: got %s; want %q first, and none of %q", c.typed, labels, c.first, c.never)
		}
	}
}
