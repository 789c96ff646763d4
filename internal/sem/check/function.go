package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// A Library is a set of functions. They hide those of the same names in Outer,
// but only from the texts that use this library.
type Library struct {
	Outer     *Library
	functions map[string]*Function
}

// A Function is the text of a function. It is parsed when it is first needed.
type Function struct {
	Name string
	Text
	tree func() (*syntax.Function, *syntax.Error)
}

// Add adds the functions in a text, and returns them.
func (l *Library) Add(text Text) ([]*Function, error) {
	spans, fault := syntax.Split(text.Text)
	if fault != nil {
		return nil, text.ErrorAt(fault.Offset, fault.Message)
	}
	if l.functions == nil {
		l.functions = map[string]*Function{}
	}
	var added []*Function
	for _, span := range spans {
		f := &Function{
			Name: span.Name,
			Text: Text{Text: span.Text, Functions: l, ErrorAt: func(offset int, message string) error {
				return text.ErrorAt(span.Offset+offset, message)
			}},
			tree: sync.OnceValues(func() (*syntax.Function, *syntax.Error) { return syntax.ParseFunction(span.Text) }),
		}
		if l.functions[f.Name] != nil {
			return nil, f.ErrorAt(0, "there is already a function "+f.Name)
		}
		if isPredefined(f.Name) {
			return nil, f.ErrorAt(0, f.Name+" is part of the language, and cannot be a function's name")
		}
		l.functions[f.Name] = f
		added = append(added, f)
	}
	return added, nil
}

// Find returns the function of a name, or nil. So does a nil Library.
func (l *Library) Find(name string) *Function {
	for ; l != nil; l = l.Outer {
		if f := l.functions[name]; f != nil {
			return f
		}
	}
	return nil
}

// Parse returns the error in the function's syntax, if any. Its types are
// checked only where it is called.
func (f *Function) Parse() error {
	if _, fault := f.tree(); fault != nil {
		return f.ErrorAt(fault.Offset, fault.Message)
	}
	return nil
}

type instanceKey struct {
	function *Function
	name     string
}

// An instance is a function, checked for one list of argument types.
type instance struct {
	*lang.Function
	cost int64
}

func (c *checker) callFunction(at int, f *Function, exprs []*syntax.Expr) *lang.Node {
	for active := c.frame; active != nil; active = active.caller {
		if active.function == f {
			c.fail(at, "%s calls itself, which a function cannot", f.Name)
		}
	}
	if c.depth >= MaxDepth {
		c.fail(at, "calls nest more than %d deep", MaxDepth)
	}
	caller, callee := c.frame, newFrame(f.Text, c.frame)
	callee.function, callee.calledAt, callee.depth = f, at, c.depth+1

	c.frame = callee
	tree := parsed(c, func(string) (*syntax.Function, *syntax.Error) { return f.tree() })
	fixed := make([]lang.Type, len(tree.Params))
	for i, param := range tree.Params {
		if param.Type != nil {
			fixed[i] = c.typeOf(param.Type)
		}
	}
	c.frame = caller
	c.requireCount(at, f.Name, exprs, len(fixed))
	args := c.arguments(exprs, fixed)

	key := instanceKey{f, instanceName(f.Name, args)}
	if c.instances[key] == nil {
		c.frame = callee
		c.instances[key] = c.instance(key.name, tree, args)
		c.frame = caller
	}
	called := c.instances[key]
	c.spend(at, called.cost)
	return c.build(at, lang.Node{Form: lang.Call, Name: called.Name, Type: called.Result}, args...)
}

// arguments gives each argument its parameter's type, if that is fixed. Else an
// integer literal is a u32, and a float literal is like the first float beside it.
func (c *checker) arguments(exprs []*syntax.Expr, fixed []lang.Type) []*lang.Node {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = c.expr(e)
	}
	firstFloat := slices.IndexFunc(values, func(v value) bool { return v.node != nil && v.node.Type.IsFloat() })
	args := make([]*lang.Node, len(exprs))
	for i, v := range values {
		switch {
		case fixed[i].Kind != lang.None:
			args[i] = c.as(v, fixed[i])
		case v.isFloat && firstFloat >= 0:
			args[i] = c.as(v, values[firstFloat].node.Type)
		default:
			args[i] = c.typed(v, lang.U32)
		}
	}
	return args
}

// instanceName returns a name such as median.f32.f32.f32, with 4xu8 for [4]u8.
func instanceName(name string, args []*lang.Node) string {
	for _, arg := range args {
		name += "." + strings.Replace(strings.TrimPrefix(arg.Type.String(), "["), "]", "x", 1)
	}
	return name
}

func (c *checker) instance(name string, tree *syntax.Function, args []*lang.Node) *instance {
	if c.names[name] { // a user's function, and the built-in one that it hides
		name = fmt.Sprintf("%s#%d", name, len(c.names))
	}
	c.names[name] = true
	f := &lang.Function{Name: name}
	for i, param := range tree.Params {
		// Unlike a local, a parameter may hide an operand or state.
		if use := reservedFor(param.Name); use != "an operand" && use != "state" || c.locals[param.Name] != nil {
			c.requireFree(param.Pos.Offset, param.Name)
		}
		f.Params = append(f.Params, c.declare(param.Pos.Offset, param.Name, args[i].Type).name)
	}
	if tree.Result != nil {
		c.result = c.typeOf(tree.Result)
	}
	f.Body = c.finishReturns(c.block(tree.Body))
	flatten(f.Body)
	f.Result = c.result
	c.requireUses()
	c.def.Functions = append(c.def.Functions, f)
	return &instance{f, c.cost}
}
