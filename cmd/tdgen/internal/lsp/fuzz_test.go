package lsp

import (
	"testing"
	"unicode/utf8"
)

func FuzzText(f *testing.F) {
	f.Add("class A<int n> : B<\"é🙂\"> {\n  let x = !cast<C>(\"d\").e;\n}\n", "class A<int n> {\n/* a */\n  let x = [{ \n")
	f.Add("#ifdef A\ndef x;\n", "} > ) . #if")
	f.Fuzz(func(t *testing.T, then, now string) {
		if !utf8.ValidString(then) || !utf8.ValidString(now) {
			t.Skip()
		}
		c := scan(now)
		c.expects()
		c.locals()
		text, d := newText(now), driftOf(then, now)
		for offset := range now {
			if got := text.offset(text.position(offset)); got != offset {
				t.Fatalf("the offset %d comes back as %d", offset, got)
			}
			if old, ok := d.back(offset); ok && (then[old] != now[offset] || d.forward(old) != offset) {
				t.Fatalf("the offset %d goes back to %d, and forward to %d", offset, old, d.forward(old))
			}
		}
	})
}
