// Package spell suggests the names that a mistyped one may have meant.
package spell

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// maxLength keeps the quadratic comparison cheap on hostile input.
const maxLength = 200

// Nearest returns up to limit candidates that are a few edits from name,
// closest first. Case is ignored.
func Nearest(name string, candidates iter.Seq[string], limit int) []string {
	if len(name) > maxLength {
		return nil
	}
	type match struct {
		name  string
		edits int
	}
	var matches []match
	folded := strings.ToLower(name)
	allowed := min((len(name)+2)/4, 4)
	for candidate := range candidates {
		if gap := len(candidate) - len(name); candidate == name || max(gap, -gap) > allowed {
			continue
		}
		if n := edits(folded, strings.ToLower(candidate)); n <= allowed {
			matches = append(matches, match{candidate, n})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.edits, b.edits), cmp.Compare(a.name, b.name))
	})
	matches = slices.Compact(matches)
	var names []string
	for _, m := range matches[:min(limit, len(matches))] {
		names = append(names, m.name)
	}
	return names
}

// Hint returns "; did you mean 'x'?" to end an error message, or "" when no
// candidate is close.
func Hint(name string, candidates iter.Seq[string]) string {
	nearest := Nearest(name, candidates, 1)
	if len(nearest) == 0 {
		return ""
	}
	return "; did you mean '" + nearest[0] + "'?"
}

// edits counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func edits(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := previous[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
