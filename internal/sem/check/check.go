// Package check gives the text of an operation its types, and says it in the
// few forms of package lang. It knows nothing of TableGen.
package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// The limits on one operation.
const (
	MaxDepth = 256     // of its expressions and blocks, and of its calls
	MaxCost  = 1 << 22 // its parts, with loops unrolled and functions inlined
)

// A Text is a piece of the language, with the way back to where it is written.
type Text struct {
	Text    string
	ErrorAt func(offset int, message string) error

	// Functions holds what the text can call, or give an alias.
	Functions *Library
}

// Operation checks an operation's signature and statements.
func Operation(scope lang.Scope, signature, statements Text) (def *lang.Definition, err error) {
	c := &checker{
		def:       &lang.Definition{Scope: scope},
		operands:  map[string]*variable{},
		aliases:   map[string]value{},
		instances: map[instanceKey]*instance{},
		names:     map[string]bool{},
		depths:    map[*lang.Node]int{},
		varying:   map[*lang.Node]bool{},
	}
	defer func() {
		if p := recover(); p != nil {
			f, ok := p.(failure)
			if !ok {
				panic(p)
			}
			def, err = nil, f.err
		}
	}()
	c.frame = newFrame(signature, nil)
	c.signature(parsed(c, syntax.ParseSignature))
	c.frame = newFrame(statements, nil)
	c.def.Body = c.block(parsed(c, syntax.ParseBlock)).node
	flatten(c.def.Body)
	c.requireUses()
	slices.SortFunc(c.def.Functions, func(a, b *lang.Function) int { return strings.Compare(a.Name, b.Name) })
	return c.def, nil
}

// A checker checks one operation, and the functions that it calls.
type checker struct {
	*frame
	def       *lang.Definition
	operands  map[string]*variable
	aliases   map[string]value
	instances map[instanceKey]*instance
	names     map[string]bool // of the instances
	depths    map[*lang.Node]int
	varying   map[*lang.Node]bool // the nodes that are known only when the instruction executes
}

// A failure is the panic by which the first error ends the check.
type failure struct{ err error }

// fail reports an error at an offset of the current text, with the calls that led there.
func (c *checker) fail(at int, format string, args ...any) {
	err := c.text.ErrorAt(at, fmt.Sprintf(format, args...))
	if c.caller != nil {
		outermost := c.frame
		for outermost.caller.caller != nil {
			outermost = outermost.caller
		}
		err = errors.Join(err, outermost.caller.text.ErrorAt(outermost.calledAt, "in this call of "+outermost.function.Name))
	}
	panic(failure{err})
}

func parsed[T any](c *checker, parse func(string) (*T, *syntax.Error)) *T {
	tree, err := parse(c.text.Text)
	if err != nil {
		c.fail(err.Offset, "%s", err.Message)
	}
	return tree
}

const operandNames = "d, d1, flag, a, b, c, imm, data, data1, addr, saddr, soffset, resource, lds_addr, index, scale0, scale1 and other"

func (c *checker) signature(s *syntax.Signature) {
	for _, entry := range s.Entries {
		if entry.Alias != nil {
			c.alias(entry)
			continue
		}
		t := c.typeOf(entry.Type)
		if c.def.Scope == lang.Packed && (t.Len != 0 || t.Bits < 16) {
			c.fail(entry.Type.Pos.Offset, "a packed operation declares the type of one half, which cannot be %s", t)
		}
		for _, o := range entry.Names {
			if _, ok := lang.RoleOf(o.Name); !ok && c.def.Scope != lang.Selection {
				c.fail(o.Pos.Offset, "%s is not an operand: they are %s", o.Name, operandNames)
			}
			if c.operands[o.Name] != nil {
				c.fail(o.Pos.Offset, "%s is declared twice", o.Name)
			}
			c.operands[o.Name] = &variable{name: o.Name, typ: t, varying: o.Name != "imm", readOnly: o.Name == "imm"}
			c.def.Operands = append(c.def.Operands, lang.Operand{Name: o.Name, Type: t, Optional: o.Optional})
		}
	}
}

func (c *checker) alias(entry *syntax.Entry) {
	first := entry.Names[0]
	if len(entry.Names) > 1 || first.Optional {
		c.fail(first.Pos.Offset, "an alias has one plain name")
	}
	c.requireFree(first.Pos.Offset, first.Name)
	word := entry.Alias.Word()
	if _, isAlias := c.aliases[word]; !isAlias && reservedFor(word) == "" {
		if f := c.text.Functions.Find(word); f != nil {
			c.aliases[first.Name] = value{function: f}
			return
		}
	}
	v := c.expr(entry.Alias)
	if v.pending != nil && v.number == nil || v.text != "" || v.node != nil && v.node.Form != lang.Const {
		c.fail(v.at, "an alias stands for a type, a space, a constant or a function")
	}
	c.aliases[first.Name] = v
}

// visibleNames yields what a misspelt name may have meant.
func (c *checker) visibleNames(yield func(string) bool) {
	names := slices.Concat(slices.Collect(maps.Keys(c.operands)), slices.Collect(maps.Keys(lang.States)), slices.Collect(maps.Keys(c.locals)))
	slices.Sort(names)
	slices.Values(names)(yield)
}

// build returns a node, and counts it against the limits.
func (c *checker) build(at int, n lang.Node, args ...*lang.Node) *lang.Node {
	n.Args = args
	depth, varying := 0, false
	for _, arg := range args {
		depth, varying = max(depth, c.depths[arg]), varying || c.varying[arg]
	}
	if depth >= MaxDepth {
		c.fail(at, "this nests more than %d deep", MaxDepth)
	}
	c.depths[&n] = depth + 1
	if varying {
		c.varying[&n] = true
	}
	c.spend(at, 1)
	return &n
}

func (c *checker) spend(at int, parts int64) {
	if c.cost += parts * c.repeats; c.cost > MaxCost {
		c.fail(at, "with loops unrolled and functions inlined, the operation has more than %d parts", MaxCost)
	}
}
