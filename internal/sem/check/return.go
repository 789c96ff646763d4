package check

import (
	"slices"

	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// ReturnedName is a local that says whether a function has returned. The checked form
// has no return: the statements after an if that returns move into the branch that
// does not, and where there are several of those they test this local.
const ReturnedName = "#returned"

// returns is what is known of a function's return statements.
type returns struct {
	result    lang.Type
	sites     []returnSite
	needsFlag bool
}

// A returnSite is a return statement, whose block is filled once the function's type is known.
type returnSite struct {
	at    int
	block *lang.Node
	value *value
}

// A flow is a checked statement or block, and how control leaves it.
type flow struct {
	node      *lang.Node
	mayReturn bool
	open      []*lang.Node // if it may return, the blocks at whose ends it has not
}

func (c *checker) returnStatement(at int, r *syntax.Return) flow {
	switch {
	case c.function == nil:
		c.fail(at, "only a function can return")
	case c.loops > 0:
		c.fail(at, "a function cannot return from inside a loop")
	}
	site := returnSite{at: at, block: c.build(at, lang.Node{Form: lang.Block})}
	if r.Value != nil {
		v := c.expr(r.Value)
		if v.pending == nil && c.result.Kind == lang.None {
			c.result = c.typed(v, lang.U32).Type
		}
		site.value = &v
	}
	c.sites = append(c.sites, site)
	return flow{node: site.block, mayReturn: true}
}

// continuation returns the block that runs after f, where f has not returned.
func (c *checker) continuation(at int, current *lang.Node, f flow) *lang.Node {
	if len(f.open) == 1 {
		return f.open[0]
	}
	c.needsFlag = true
	rest := c.build(at, lang.Node{Form: lang.Block})
	goesOn := c.apply(at, "not", lang.Bool, c.returnedFlag(at))
	current.Args = append(current.Args, c.build(at, lang.Node{Form: lang.If}, goesOn, rest))
	return rest
}

func (c *checker) returnedFlag(at int) *lang.Node {
	return c.nodeOf(at, &variable{name: ReturnedName, typ: lang.Bool})
}

// finishReturns fills the blocks of the return statements, and returns the function's body.
func (c *checker) finishReturns(body flow) *lang.Node {
	if c.result.Kind == lang.None && slices.ContainsFunc(c.sites, func(s returnSite) bool { return s.value != nil }) {
		c.result = lang.U32
	}
	if c.result.Kind != lang.None && (!body.mayReturn || len(body.open) > 0) {
		c.fail(len(c.text.Text)-1, "%s can end without returning its %s", c.function.Name, c.result)
	}
	for _, site := range c.sites {
		if c.result.Kind != lang.None {
			if site.value == nil {
				c.fail(site.at, "this must return %s", c.result)
			}
			result := c.nodeOf(site.at, &variable{name: lang.ResultName, typ: c.result})
			site.block.Args = append(site.block.Args, c.assignNode(site.at, result, c.as(*site.value, c.result)))
		}
		if c.needsFlag {
			site.block.Args = append(site.block.Args, c.assignNode(site.at, c.returnedFlag(site.at), c.truth(site.at, true).node))
		}
	}
	if c.needsFlag {
		body.node.Args = slices.Insert(body.node.Args, 0, c.build(0, lang.Node{Form: lang.Declare, Name: ReturnedName, Type: lang.Bool}))
	}
	return body.node
}
