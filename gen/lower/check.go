package lower

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// A checker turns syntax into typed expressions.
type checker struct {
	tables    *Tables
	target    *isa.Target
	graph     graph
	arguments []*expr
}

var (
	untyped    irtype.Type
	nameSyntax = regexp.MustCompile(`^(%[\w.]+|[A-Za-z_][\w.]*)$`)

	// constantWords look like names.
	constantWords = []string{"true", "false", "inf", "nan", "zeroinitializer", "null"}
)

func (c *checker) root(s *syntax) (*expr, error) {
	t, err := c.typeOf(s)
	if err == nil && t == untyped {
		err = s.errorf("'%s' needs a type, such as .i32 or .f32, at the end of its name", s.word)
	}
	if err != nil {
		return nil, err
	}
	return c.value(s, t)
}

// lookup returns what a call names, and the result's type if the name gives it.
func (c *checker) lookup(s *syntax) (*Callee, irtype.Type, error) {
	var names []string
	var overloaded *Callee
	var overload string
	for i := range c.tables.Callees {
		callee := &c.tables.Callees[i]
		if strings.Contains(callee.Name, "::") {
			continue
		}
		names = append(names, callee.Name)
		if callee.Name == s.word || callee.Name == "llvm."+s.word {
			return callee, irtype.Resolve(callee.Result, untyped), nil
		}
		for _, b := range callee.Builtins {
			if names = append(names, b.Name); b.Name == s.word {
				return callee, irtype.Resolve(callee.Result, irtype.Resolve(b.Type, untyped)), nil
			}
		}
		word := strings.TrimSuffix(s.word, callee.Suffix)
		if dot := strings.LastIndexByte(word, '.'); dot >= 0 && callee.Result == irtype.Overloaded {
			names = append(names, callee.Name+word[dot:])
			if callee.Name == word[:dot] || callee.Name == "llvm."+word[:dot] {
				overloaded, overload = callee, word[dot+1:]
			}
		}
	}
	if overloaded == nil {
		return nil, untyped, s.errorf("%w for '%s'%s", ErrNoPattern, s.word, spell.Hint(s.word, slices.Values(names)))
	}
	t, err := irtype.Parse(overload)
	if err != nil {
		return nil, untyped, s.errorf("%w", err)
	}
	return overloaded, t, nil
}

// typeOf returns the type that s has whatever surrounds it, if any.
func (c *checker) typeOf(s *syntax) (irtype.Type, error) {
	if written := irtype.Resolve(s.typ, untyped); written != untyped || !s.isCall {
		return written, nil
	}
	callee, t, err := c.lookup(s)
	for i := 0; err == nil && t == untyped && i < min(len(s.args), len(callee.Params)); i++ {
		if callee.Params[i].Type == irtype.Overloaded {
			t, err = c.typeOf(s.args[i])
		}
	}
	return t, err
}

func (c *checker) call(s *syntax, want irtype.Type) (*expr, error) {
	callee, t, err := c.lookup(s)
	switch {
	case err != nil:
		return nil, err
	case !catalog.Features(callee.Feature).HoldOn(c.target):
		return nil, s.errorf("'%s' needs target feature %s", s.word, callee.Feature)
	case t != untyped && t != want:
		return nil, s.errorf("'%s' returns %s, but %s is needed", s.word, t, want)
	case !want.Is(callee.Overload):
		return nil, s.errorf("'%s' works on %s types, not on %s", callee.Name, callee.Overload, want)
	case len(s.args) == len(callee.Params):
	case len(callee.Params) == 1:
		return nil, s.errorf("'%s' takes 1 argument, not %d", s.word, len(s.args))
	default:
		return nil, s.errorf("'%s' takes %d arguments, not %d", s.word, len(callee.Params), len(s.args))
	}
	args := make([]*expr, len(s.args))
	for i, param := range callee.Params {
		if args[i], err = c.value(s.args[i], irtype.Resolve(param.Type, want)); err != nil {
			return nil, err
		}
		if param.Immediate && args[i].kind != constant {
			return nil, s.args[i].errorf("argument %d of '%s' must be a constant", i+1, s.word)
		}
	}
	return c.graph.call(callee, want, args, s.noNaNs), nil
}

func (c *checker) value(s *syntax, t irtype.Type) (*expr, error) {
	switch {
	case s.typ != "" && s.typ != t.String():
		return nil, s.errorf("%s is written as %s, but %s is needed", s.word, s.typ, t)
	case s.isCall:
		return c.call(s, t)
	case s.word == "poison" || s.word == "undef":
		return c.graph.add(&expr{kind: poison, typ: t}), nil
	case !nameSyntax.MatchString(s.word) || slices.Contains(constantWords, s.word):
		bits, err := t.ParseConstant(s.word)
		if err != nil {
			return nil, s.errorf("%w", err)
		}
		return c.graph.splat(t, bits), nil
	}
	i := slices.IndexFunc(c.arguments, func(e *expr) bool { return e.name == s.word })
	if i < 0 {
		i, c.arguments = len(c.arguments), append(c.arguments, c.graph.add(&expr{kind: argument, typ: t, name: s.word}))
	}
	if c.arguments[i].typ != t {
		return nil, s.errorf("%s is used as %s and as %s", s.word, c.arguments[i].typ, t)
	}
	return c.arguments[i], nil
}
