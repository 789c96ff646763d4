package show

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse"
)

// Topics are what an Index lists.
var Topics = []string{"instructions", "intrinsics", "builtins", "processors", "features"}

// A Listing is a list of things, for people and for scripts.
type Listing struct {
	Items []any // for JSON
	rows  [][]string
}

func (l *Listing) add(item any, cells ...string) {
	l.Items, l.rows = append(l.Items, item), append(l.rows, cells)
}

// Text returns a line for each thing, which starts with its name.
func (l *Listing) Text() string { return columns(l.rows) }

// A Pattern chooses names.
type Pattern func(name string) bool

// NewPattern reads a pattern, which ignores case. It is a regular expression if
// it looks like one, a shell pattern if it has *, ? or [, and otherwise part of a name.
func NewPattern(text string) (Pattern, error) {
	lower := strings.ToLower(text)
	switch {
	case strings.ContainsAny(text, `^$|(\`) || strings.HasPrefix(text, ".*"):
		expression, err := regexp.Compile("(?i)" + text)
		if err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", text, err)
		}
		return expression.MatchString, nil
	case strings.ContainsAny(text, "*?["):
		if _, err := path.Match(lower, ""); err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", text, err)
		}
		return func(name string) bool {
			matches, _ := path.Match(lower, strings.ToLower(name))
			return matches
		}, nil
	}
	return func(name string) bool { return strings.Contains(strings.ToLower(name), lower) }, nil
}

// List lists one of the Topics. If cpu is not empty, it keeps what that processor has.
func (x *Index) List(topic, cpu string, matches Pattern) (*Listing, error) {
	v, err := x.view(cpu)
	if err != nil {
		return nil, err
	}
	l := &Listing{Items: []any{}}
	switch topic {
	case "instructions":
		v.listInstructions(l, matches)
	case "intrinsics":
		v.listFunctions(l, x.Intrinsics, matches)
	case "builtins":
		v.listFunctions(l, x.Builtins, matches)
	case "processors":
		for _, p := range x.Processors {
			if matches(p.Name) && v.sees([]string{p.Name}) {
				l.add(x.processor(p.Name), p.Name, spell.Count(p.Instructions, "instruction"))
			}
		}
	case "features":
		for _, f := range x.Features {
			if matches(f.Name) && v.sees(f.Processors) {
				l.add(v.feature(f.Record), f.Name, firstLine(f.Doc))
			}
		}
	}
	return l, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func (v view) listFunctions(l *Listing, entries []Entry, matches Pattern) {
	for _, e := range entries {
		if !matches(e.Names[0]) {
			continue
		}
		if f := v.function(e); v.sees(f.Processors) {
			l.add(f, f.Name, f.Signature)
		}
	}
}

// A listedRecord is a class or a def in a Listing.
type listedRecord struct {
	Name     string   `json:"name"`
	Doc      string   `json:"doc,omitempty"`
	Classes  []string `json:"classes"`
	Defs     *int     `json:"defs,omitempty"`
	Location string   `json:"location"`
}

// ListClasses lists the classes, with how many defs each has.
func ListClasses(sets []*tdparse.Records, matches Pattern) *Listing {
	l := &Listing{Items: []any{}}
	for _, recs := range sets {
		counts := defCounts(recs)
		for _, r := range recs.Classes() {
			if defs := counts[r.Name()]; matches(r.Name()) {
				l.add(listedRecord{r.Name(), r.Doc(), classNames(r), &defs, Location(r)}, r.Name(), spell.Count(defs, "def"), Location(r))
			}
		}
	}
	return l
}

// ListDefs lists the defs of a class in the order of declaration. It returns nil if there is no such class.
func ListDefs(sets []*tdparse.Records, class string, matches Pattern) *Listing {
	if !slices.ContainsFunc(sets, func(recs *tdparse.Records) bool { return recs.Class(class) != nil }) {
		return nil
	}
	l := &Listing{Items: []any{}}
	for _, recs := range sets {
		for _, r := range slices.SortedFunc(slices.Values(recs.DerivedFrom(class)), tdparse.DeclarationOrder) {
			if matches(r.Name()) {
				l.add(listedRecord{r.Name(), r.Doc(), classNames(r), nil, Location(r)}, r.Name(), Location(r))
			}
		}
	}
	return l
}
