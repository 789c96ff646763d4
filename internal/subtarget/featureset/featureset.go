// Package featureset switches a processor's features on and off as LLVM's
// -mattr does.
package featureset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Set holds the features that are on.
type Set map[string]bool

// Implications has an entry for every feature there is: those that it switches on.
type Implications map[string][]string

// Apply makes the changes in a list such as "+a,-b", from left to right.
func (s Set) Apply(implies Implications, attrs string) error {
	for attr := range strings.SplitSeq(attrs, ",") {
		if attr = strings.TrimSpace(attr); attr == "" {
			continue
		}
		name, off := strings.CutPrefix(strings.TrimPrefix(attr, "+"), "-")
		if _, known := implies[name]; !known {
			name = strings.ToLower(name)
		}
		if _, known := implies[name]; !known {
			return fmt.Errorf("unknown feature %q%s", name, spell.Hint(name, slices.Values(slices.Sorted(maps.Keys(implies)))))
		}
		if off {
			s.disable(implies, name)
		} else {
			s.Enable(implies, name)
		}
	}
	return nil
}

// Switches reports whether a list such as "+a,-b" switches one of some features, either way.
func Switches(attrs string, features ...string) bool {
	for attr := range strings.SplitSeq(attrs, ",") {
		if slices.Contains(features, strings.ToLower(strings.TrimLeft(strings.TrimSpace(attr), "+-"))) {
			return true
		}
	}
	return false
}

// Enable switches on a feature and all that it implies.
func (s Set) Enable(implies Implications, name string) {
	if !s[name] {
		s[name] = true
		for _, f := range implies[name] {
			s.Enable(implies, f)
		}
	}
}

// disable also switches off the features that imply this one.
func (s Set) disable(implies Implications, name string) {
	if s[name] {
		delete(s, name)
		for f, implied := range implies {
			if slices.Contains(implied, name) {
				s.disable(implies, f)
			}
		}
	}
}
