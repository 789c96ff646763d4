package spell

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns a name from a user's file as one line that a terminal only
// shows: what it would obey is escaped as in Go, such as \x1b or \n.
func Printable(name string) string { return escape(name, "") }

// PrintableLines is [Printable] for text that may have tabs and several lines.
func PrintableLines(text string) string { return escape(text, "\t\n") }

func escape(text, kept string) string {
	var b strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if invalid := r == utf8.RuneError && size == 1; invalid || isObeyed(r) && !strings.ContainsRune(kept, r) {
			quoted := strconv.QuoteToASCII(text[at : at+size])
			b.WriteString(text[copied:at])
			b.WriteString(quoted[1 : len(quoted)-1])
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

func isObeyed(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
