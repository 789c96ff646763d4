package gosrc

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

const commentWidth = 76

// Comment returns text, line for line, as // comments. Whatever text holds, it
// stays a comment: it cannot end one, and no line of it is a directive.
func Comment(text string) *jen.Statement {
	s := jen.Null()
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRightFunc(strings.Map(printable, line), unicode.IsSpace)
		// The one directive that allows a space after the slashes.
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = strings.Replace(line, "+", `\+`, 1)
		}
		if i > 0 {
			s.Line()
		}
		s.Comment(strings.TrimSpace("// " + line))
	}
	return s
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Join_Control, r): // invisible, but part of Persian words and of emoji
		return r
	case !unicode.IsGraphic(r):
		return unicode.ReplacementChar
	}
	return r
}

// Commentf formats paragraphs, which blank lines separate, and wraps them.
func Commentf(format string, args ...any) *jen.Statement {
	return Comment(Wrap(fmt.Sprintf(format, args...)))
}

func Wrap(text string) string {
	var out strings.Builder
	for i, paragraph := range strings.Split(text, "\n\n") {
		if i > 0 {
			out.WriteString("\n\n")
		}
		column := 0
		for word := range strings.FieldsSeq(paragraph) {
			switch {
			case column == 0:
			case column+1+len(word) > commentWidth:
				out.WriteByte('\n')
				column = 0
			default:
				out.WriteByte(' ')
				column++
			}
			out.WriteString(word)
			column += len(word)
		}
	}
	return out.String()
}
