package check

import (
	"strconv"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A variable is a local or an operand.
type variable struct {
	name     string // in the checked form
	written  string // in the text
	at       int
	typ      lang.Type
	readOnly bool
	varying  bool
	unused   bool
}

// A frame is the state of checking one body: the operation's, or a function's.
type frame struct {
	text     Text
	function *Function
	caller   *frame
	calledAt int
	depth    int

	locals   map[string]*variable
	visible  []*variable    // the same, in the order of their declarations
	declared []*variable    // all that there have been
	counts   map[string]int // how often each name was declared
	skipped  bool           // a constant condition left some statements unchecked

	cost, repeats int64
	loops         int
	returns
}

func newFrame(text Text, caller *frame) *frame {
	return &frame{text: text, caller: caller, locals: map[string]*variable{}, counts: map[string]int{}, repeats: 1}
}

// reservedFor says what a name stands for in every operation, if anything.
func reservedFor(name string) string {
	if _, ok := lang.RoleOf(name); ok {
		return "an operand"
	}
	if _, ok := lang.States[name]; ok {
		return "state"
	}
	if _, ok := lang.ParseType(name); ok {
		return "a type"
	}
	if _, ok := lang.SpaceOf(name); ok {
		return "a space"
	}
	if name == "true" || name == "false" || name == "inf" || name == "nan" {
		return "a constant"
	}
	return ""
}

func (c *checker) requireFree(at int, name string) {
	if use := reservedFor(name); use != "" {
		c.fail(at, "%s is the name of %s", name, use)
	}
	if _, isAlias := c.aliases[name]; isAlias || c.locals[name] != nil {
		c.fail(at, "%s is already declared", name)
	}
}

// declare adds a local. In the checked form its name is its own throughout the
// body, and is none that the machine gives a meaning.
func (c *checker) declare(at int, name string, t lang.Type) *variable {
	v := &variable{name: name, written: name, at: at, typ: t}
	if c.counts[name]++; c.counts[name] > 1 || name == lang.OldName || reservedFor(name) != "" || c.operands[name] != nil {
		v.name += "#" + strconv.Itoa(c.counts[name])
	}
	c.locals[name] = v
	c.visible, c.declared = append(c.visible, v), append(c.declared, v)
	return v
}

// openScope returns the function that forgets the locals declared from now on.
func (c *checker) openScope() (closeScope func()) {
	f, outer := c.frame, len(c.visible)
	return func() {
		for _, v := range f.visible[outer:] {
			delete(f.locals, v.written)
		}
		f.visible = f.visible[:outer]
	}
}

// requireUses catches the misspelt assignment, which would only declare a local.
func (c *checker) requireUses() {
	for _, v := range c.declared {
		if v.unused && !c.skipped {
			c.fail(v.at, "%s is assigned and never read%s", v.written, spell.Hint(v.written, c.visibleNames))
		}
	}
}

// lookup returns the local, operand or state of a name, or nil.
func (c *checker) lookup(name string) *variable {
	if v := c.locals[name]; v != nil {
		return v
	}
	if state, ok := lang.States[name]; ok {
		fixed := name == "wave_size" || name == "generation" || name == "clamp"
		return &variable{name: name, typ: state.Type, readOnly: !state.Writable, varying: !fixed}
	}
	return c.operands[name]
}

func (c *checker) nodeOf(at int, v *variable) *lang.Node {
	n := c.build(at, lang.Node{Form: lang.Variable, Name: v.name, Type: v.typ})
	c.varying[n] = v.varying
	return n
}

func (c *checker) unknown(at int, name string) {
	if _, isOperand := lang.RoleOf(name); isOperand {
		c.fail(at, "%s is the name of an operand, which the signature does not declare", name)
	}
	c.fail(at, "there is no %s here%s", name, spell.Hint(name, c.visibleNames))
}
