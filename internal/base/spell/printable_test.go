package spell

import "testing"

func TestPrintable(t *testing.T) {
	for name, want := range map[string]string{
		"v_add_f32 é 名":   "v_add_f32 é 名",
		"a\x1b[2Jb":       `a\x1b[2Jb`,
		"two\nlines\r\t":  `two\nlines\r\t`,
		"\u009b1m\x9b":    `\u009b1m\x9b`,
		"left\u202eright": `left\u202eright`,
	} {
		if got := Printable(name); got != want {
			t.Errorf("Printable(%q) = %q, want %q", name, got, want)
		}
	}
	if got := PrintableLines("\ta\a\n"); got != "\ta\\a\n" {
		t.Errorf("PrintableLines gives %q", got)
	}
}
