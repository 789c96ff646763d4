package mctool

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/internal/asmfile"
)

// statements cuts a file into labels, directives and instructions. A semicolon
// separates two of them, unless it starts the target's comments.
func statements(comment string, data []byte) (items []Item) {
	// These are a string, a comment, a label and a separator.
	token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|/\*|//.*|` + regexp.QuoteMeta(comment) + `.*|^\s*#.*|[\w.$]+:|;`)
	var unclosed *Item
	for line := range asmfile.Lines(data) {
		text, start := []byte(line.Text), 0
		add := func(end int) {
			rest := strings.TrimLeft(string(text[start:end]), " \t")
			if statement := strings.TrimSpace(rest); statement != "" {
				items = append(items, Item{Text: statement, line: line, column: end - len(rest) + 1})
			}
			start = end
		}
		blank := func(from, to int) { copy(text[from:to], strings.Repeat(" ", to-from)) }
		for at := 0; at < len(text); {
			if unclosed != nil {
				end := len(text)
				if n := strings.Index(line.Text[at:], "*/"); n >= 0 {
					end, unclosed = at+n+len("*/"), nil
				}
				blank(at, end)
				at = end
				continue
			}
			found := token.FindStringIndex(line.Text[at:])
			if found == nil {
				break
			}
			from, to := at+found[0], at+found[1]
			switch word := line.Text[from:to]; {
			case word[0] == '"':
			case word == "/*":
				unclosed = &Item{line: line, column: from + 1}
				blank(from, to)
			case word == ";" && comment != ";":
				add(from)
				start = to
			case isLabel(word):
				if len(bytes.TrimSpace(text[start:from])) == 0 {
					add(to)
				}
			default:
				blank(from, to)
			}
			at = to
		}
		add(len(text))
	}
	if unclosed != nil {
		unclosed.failf(0, "this comment does not end")
		items = append(items, *unclosed)
	}
	return items
}

var isLabel = regexp.MustCompile(`^[\w.$]+:$`).MatchString
