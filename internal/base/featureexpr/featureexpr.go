// Package featureexpr evaluates the target feature expressions of builtins and
// intrinsics: "," is and, "|" is or and binds looser, parentheses group, and
// "-name" asks for a feature to be absent.
package featureexpr

import (
	"errors"
	"fmt"
	"strings"
)

const maxDepth = 100

// Eval reports whether expr holds. The empty expression always does. Eval calls
// has once for every name in expr, in order.
func Eval(expr string, has func(feature string) bool) (bool, error) {
	if expr == "" {
		return true, nil
	}
	e := evaluator{rest: expr, has: has}
	holds := e.anyOf(0)
	if e.err == nil && e.rest != "" {
		e.err = fmt.Errorf("unexpected %q", e.rest[:1])
	}
	return holds && e.err == nil, e.err
}

// Names returns the features that expr mentions.
func Names(expr string) ([]string, error) {
	var names []string
	_, err := Eval(expr, func(name string) bool {
		names = append(names, name)
		return true
	})
	return names, err
}

type evaluator struct {
	rest string
	has  func(string) bool
	err  error
}

func (e *evaluator) accept(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(e.rest, " "), token)
	e.rest = rest
	return ok && e.err == nil
}

func (e *evaluator) anyOf(depth int) bool {
	holds := e.allOf(depth)
	for e.accept("|") {
		holds = e.allOf(depth) || holds
	}
	return holds
}

func (e *evaluator) allOf(depth int) bool {
	holds := e.term(depth)
	for e.accept(",") {
		holds = e.term(depth) && holds
	}
	return holds
}

func (e *evaluator) term(depth int) bool {
	if e.accept("(") {
		if depth == maxDepth {
			e.err = fmt.Errorf("parentheses nest deeper than %d", maxDepth)
			return false
		}
		holds := e.anyOf(depth + 1)
		if !e.accept(")") && e.err == nil {
			e.err = errors.New("missing ')'")
		}
		return holds
	}
	absent := e.accept("-")
	end := strings.IndexAny(e.rest, ",|() ")
	if end < 0 {
		end = len(e.rest)
	}
	if end == 0 {
		e.err = errors.New("expected a feature name")
		return false
	}
	name := e.rest[:end]
	e.rest = e.rest[end:]
	return e.has(name) != absent
}
