package mcset

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
)

var (
	fieldMark   = regexp.MustCompile(`\$\{([^}]*)\}`)
	syntaxMarks = strings.NewReplacer("$$", "$", "\t", " ")
)

// Readable writes a syntax for people, as in "lw <rd>, <imm12>(<rs1>)".
func Readable(syntax string) string {
	return syntaxMarks.Replace(fieldMark.ReplaceAllString(syntax, "<$1>"))
}

// SliceName names a part of a field, as in "imm{11:5}", or the field if that is all of it.
func SliceName(f mc.Field, s mc.Slice) string {
	switch {
	case len(f.Slices) == 1 && s.From == 0:
		return f.Name
	case s.Width == 1:
		return fmt.Sprintf("%s{%d}", f.Name, s.From)
	}
	return fmt.Sprintf("%s{%d:%d}", f.Name, s.From+s.Width-1, s.From)
}
