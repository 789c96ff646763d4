package gosrc

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capitalised returns a name with a capital first, and an underscore for each
// character that no identifier may have. It is fit to follow a prefix.
func Capitalised(name string) string {
	id := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	if id == "" {
		return "_"
	}
	first, size := utf8.DecodeRuneInString(id)
	return string(unicode.ToUpper(first)) + id[size:]
}

// Exported is Capitalised, with an X before a name that has no capital to start with.
func Exported(name string) string {
	id := Capitalised(name)
	if first, _ := utf8.DecodeRuneInString(id); !unicode.IsUpper(first) {
		return "X" + id
	}
	return id
}

// A Scope gives out identifiers, each one once. It keeps names as their authors
// wrote them, where a Naming makes them independent of each other.
type Scope struct {
	next map[string]int // for each identifier that is taken, the suffix to try
}

// NewScope returns a scope in which some identifiers are taken.
func NewScope(taken ...string) *Scope {
	s := &Scope{next: map[string]int{}}
	for _, id := range taken {
		s.Claim(id)
	}
	return s
}

// Has reports whether an identifier is taken.
func (s *Scope) Has(id string) bool { return s.next[id] != 0 }

// Claim takes want or, if that is taken, the first of want_2, want_3 and so on that is not.
func (s *Scope) Claim(want string) string {
	id := want
	for s.Has(id) {
		id = want + "_" + strconv.Itoa(s.next[want])
		s.next[want]++
	}
	s.next[id] = 2
	return id
}

// A Wish is an identifier that a name would like.
type Wish struct {
	Want  string
	Exact bool    // Want spells the name as it is written
	Into  *string // receives the identifier
}

// Grant settles wishes together. Of two that are the same, an exact one wins,
// and then the earlier. A suffix never takes what another name wished for.
func (s *Scope) Grant(wishes []Wish) {
	var refused []Wish
	for _, exact := range []bool{true, false} {
		for _, w := range wishes {
			switch {
			case w.Exact != exact:
			case s.Has(w.Want):
				refused = append(refused, w)
			default:
				*w.Into = s.Claim(w.Want)
			}
		}
	}
	for _, w := range refused {
		*w.Into = s.Claim(w.Want)
	}
}
