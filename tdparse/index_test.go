package tdparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdparse"
)

func TestOrigins(t *testing.T) {
	def := mustLoad(t, `class A { int kept = 1; int reset = 1; int body = 1; int around = 1; int outer = 1; bits<2> part = 0; }
class B : A {
  let body = 2; let reset = 2; }
class Later { int reset; }
multiclass M { let around = 3 in
  def _x : B, Later { int own = 4;
    let part{0} = 1; } }
let outer = 5 in defm X : M;`).Def("X_x")
	var got []string
	origins := def.Origins()
	for f := range def.Fields() {
		o := origins[len(got)]
		got = append(got, fmt.Sprintf("%s line=%d let=%t partial=%t class=%s", f.Name, o.Pos().Line, o.IsLet(), o.IsPartial(), o.Class().Name()))
	}
	want := []string{
		"kept line=1 let=false partial=false class=A",
		"reset line=4 let=false partial=false class=Later",
		"body line=3 let=true partial=false class=B",
		"around line=5 let=true partial=false class=",
		"outer line=8 let=true partial=false class=",
		"part line=7 let=true partial=true class=",
		"own line=6 let=false partial=false class=",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// TestIndex checks each name in a program. One with a ^ before it is the declaration of those of
// that name with a * before them; ^^ and ** are for a second thing of the same name.
func TestIndex(t *testing.T) {
	const marked = `deftype ^Small = bits<4>;
class ^Reg<*Small ^n> { *Small ^size = *n; }
class Other<int ^^n> { int ^^size = **n; }
class ^Wide : *Reg<*n = 2> { let *size = 3; }
defvar ^base = 1;
def ^R : *Wide;
multiclass ^M<*Reg ^r> {
  defvar ^^base = *r.*size;
  foreach ^i = [1] in def _ # *i : *Reg<!add(**base, *i)>;
}
let *size = *base in defm X : *M<*R>;
defset list<*Reg> ^All = { def : *Reg<*R.*size>; }
def { list<int> sizes = !foreach(^^r, *All, **r.*size); }`
	text := strings.NewReplacer("^", "", "*", "").Replace(marked)
	declarations, uses := map[string]tdparse.Pos{}, map[string][]tdparse.Pos{}
	for i, line := range strings.Split(marked, "\n") {
		for col := 1; strings.ContainsAny(line, "^*"); {
			at := strings.IndexAny(line, "^*")
			rest := strings.TrimLeft(line[at:], "^*")
			col += at
			key, pos := fmt.Sprint(rest[:strings.IndexAny(rest, " <>;,.)")], len(line[at:])-len(rest)), tdparse.Pos{File: root, Line: i + 1, Col: col}
			if line[at] == '^' {
				declarations[key] = pos
			} else {
				uses[key] = append(uses[key], pos)
			}
			line = rest
		}
	}
	index := files{root: text}.mustLoad(t, tdparse.Options{Editing: new(tdparse.Editing)}).Index()
	for key, declared := range declarations {
		for _, from := range append(uses[key], declared) {
			s := index.SymbolAt(from)
			if s == nil || s.Where.Start != declared {
				t.Fatalf("%s at %s is %+v, want it at %s", key, from, s, declared)
			}
			var got []tdparse.Pos
			for _, r := range s.References() {
				got = append(got, r.Start)
			}
			if diff := cmp.Diff(uses[key], got); diff != "" {
				t.Errorf("references to %s from %s (-want +got):\n%s", key, from, diff)
			}
		}
	}
}
