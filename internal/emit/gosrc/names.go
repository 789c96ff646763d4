package gosrc

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// A Naming turns the names of one kind of thing into Go identifiers.
//
// An Identifier depends on nothing but its own name, and two names never share
// one, so adding a record never renames another.
type Naming struct {
	Kind      string // starts the identifier
	Prefix    string // starts every usual name, and is dropped
	Separator byte   // joins the words of a usual name
}

// Identifier joins the words of a usual name in camel case. Any other name
// would be ambiguous that way, and also gets a hash of itself.
func (n Naming) Identifier(name string) string {
	rest, usual := strings.CutPrefix(name, n.Prefix)
	id, exact := CamelCase(rest, n.Separator)
	if usual && exact && id != "ID" { // BuiltinID and IntrinsicID are types
		return n.Kind + id
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s%s_X%x", n.Kind, id, sum[:6])
}

// CamelCase is exact when text can be recovered from the result: text is words
// of lower-case letters and digits with one separator between each two. A word
// that starts with a digit keeps an underscore before it.
func CamelCase(text string, separator byte) (id string, exact bool) {
	var out strings.Builder
	exact, starting := true, true
	for _, c := range []byte(text) {
		switch {
		case 'a' <= c && c <= 'z':
			if starting {
				c -= 'a' - 'A'
			}
		case '0' <= c && c <= '9':
			if starting {
				out.WriteByte('_')
			}
		case 'A' <= c && c <= 'Z':
			exact = false
		default:
			exact = exact && c == separator && !starting
			starting = true
			continue
		}
		out.WriteByte(c)
		starting = false
	}
	return out.String(), exact && !starting
}
