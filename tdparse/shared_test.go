package tdparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/tdparse"
)

// The evaluator remembers what a formula gave. Each def must still get the result for its own fields.
func TestDefsThatShareAFormula(t *testing.T) {
	records := mustLoad(t, `class Scale<int n> { int by = n; }
class Sum { int a = 0; int b = 0; int sum = 0; int late = 0; bit unset; Scale scale; bits<2> flags;
  let sum = !add(a, !mul(b, scale.by), late);
  let late = !if(b, !sub(a, b), 100);
  let flags = {unset, !gt(a, b)}; }
foreach again = 0...2 in foreach i = 0...3 in foreach j = 0...3 in foreach k = 1...2 in
  def S#again#i#j#k : Sum { let a = i; let b = j; let scale = Scale<k>; }`)
	for n := range 3 * 4 * 4 * 2 {
		again, a, b, by := n/32, n/8%4, n/2%4, 1+n%2
		late, greater := a-b, 0
		if b == 0 {
			late = 100
		}
		if a > b {
			greater = 1
		}
		def := records.Def(fmt.Sprintf("S%d%d%d%d", again, a, b, by))
		if got, want := fmt.Sprint(def.Value("sum"), def.Value("flags")), fmt.Sprintf("%d { unset, %d }", a+b*by+late, greater); got != want {
			t.Errorf("%s has %s, want %s", def.Name(), got, want)
		}
	}
}

func TestWhatIsRememberedFollowsAnOverride(t *testing.T) {
	users := func(prefix string) string {
		return "foreach i = 0...3 in def " + prefix + "#i : User { let n = 1; }\ndef " + prefix + " { list<Big> all = !instances<Big>(); }\n"
	}
	records := files{
		root:      "class Scale { int by = 2; } class Big; def Unit : Scale;\nclass User { int n = 0; Scale s = Unit; int v = !mul(n, s.by); }\n" + users("Old") + `include "mine.td"` + "\n" + users("New"),
		"mine.td": "def Unit : Scale, Big { let by = 5; }",
	}.mustLoad(t, tdparse.Options{Overrides: []string{"mine.td"}})
	var got []string
	for _, name := range []string{"Old", "New"} {
		got = append(got, records.Def(name+"3").Value("v").String(), records.Def(name).Value("all").String())
	}
	if got, want := strings.Join(got, " "), "2 [] 5 [Unit]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
