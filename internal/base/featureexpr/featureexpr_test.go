package featureexpr

import (
	"strings"
	"testing"
)

func TestEval(t *testing.T) {
	for expr, want := range map[string]func(a, b, c bool) bool{
		"":            func(_, _, _ bool) bool { return true },
		"a":           func(a, _, _ bool) bool { return a },
		"-a":          func(a, _, _ bool) bool { return !a },
		"a,b":         func(a, b, _ bool) bool { return a && b },
		"a,b|c":       func(a, b, c bool) bool { return a && b || c },
		"a|b,c":       func(a, b, c bool) bool { return a || b && c },
		"(a | b), -c": func(a, b, c bool) bool { return (a || b) && !c },
	} {
		for set := range 8 {
			has := func(name string) bool { return set>>(name[0]-'a')&1 != 0 }
			if got, err := Eval(expr, has); err != nil || got != want(has("a"), has("b"), has("c")) {
				t.Errorf("Eval(%q) with features %03b = %v, %v", expr, set, got, err)
			}
		}
	}
}

func TestMalformed(t *testing.T) {
	for expr, want := range map[string]string{
		"a,":                         "expected a feature name",
		"(a":                         "missing ')'",
		"a)":                         `unexpected ")"`,
		"a b":                        `unexpected "b"`,
		strings.Repeat("(", 1000000): "nest deeper than 100",
	} {
		if _, err := Names(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Names(%.10q) = %v, want %q", expr, err, want)
		}
	}
}
