package lang

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Decode returns the definition that has the given code. It checks the code's
// form but not its types. A Primitive of the result is one of its name: which
// one applies follows from the type of its operands.
func Decode(code []string) (*Definition, error) {
	if len(code) == 0 {
		return nil, errors.New("the code is empty")
	}
	r := reader{rest: code[0]}
	if version := r.word(); version != codeVersion {
		return nil, fmt.Errorf("the code has version %q, which needs a later tdgen", version)
	}
	d := &Definition{Scope: Scope(r.word())}
	if !slices.Contains([]Scope{Vector, Packed, Scalar}, d.Scope) {
		r.fail("a scope")
	}
	for _, option := range d.options() {
		*option.on = r.accept(option.word)
	}
	for _, word := range r.list() {
		name, t := r.split(word)
		name, optional := strings.CutSuffix(name, "?")
		d.Operands = append(d.Operands, Operand{name, t, optional})
	}
	d.Body = r.node()
	for _, text := range code[1:] {
		r.rest = text
		f := new(Function)
		f.Name, f.Result = r.split(r.word())
		f.Params, f.Body = r.list(), r.node()
		d.Functions = append(d.Functions, f)
	}
	return d, r.err
}

// A reader keeps its first error, and then reads nothing.
type reader struct {
	rest string
	err  error
}

func (r *reader) fail(wanted string) {
	if r.err == nil {
		r.err = fmt.Errorf("the code is damaged: expected %s before %.20q", wanted, r.rest)
	}
	r.rest = ""
}

func (r *reader) accept(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, " "), prefix)
	return found
}

func (r *reader) word() string {
	r.accept("")
	end := strings.IndexAny(r.rest, " ()")
	if end < 0 {
		end = len(r.rest)
	}
	if end == 0 {
		r.fail("a word")
		return "?"
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

// more reports whether a list goes on, and reads its end if not.
func (r *reader) more() bool { return r.err == nil && !r.accept(")") }

func (r *reader) list() (words []string) {
	if !r.accept("(") {
		r.fail("a list")
	}
	for r.more() {
		words = append(words, r.word())
	}
	return words
}

// split returns the parts of name:type. The type may be left out.
func (r *reader) split(word string) (string, Type) {
	name, typeName, hasType := strings.Cut(word, ":")
	t, ok := ParseType(typeName)
	if hasType && !ok {
		r.fail("a type")
	}
	return name, t
}

func (r *reader) node() *Node {
	if r.accept("(") {
		return r.compound()
	}
	if quoted, err := strconv.QuotedPrefix(r.rest); err == nil {
		r.rest = r.rest[len(quoted):]
		text, _ := strconv.Unquote(quoted)
		return &Node{Form: Text, Name: text}
	}
	name, t := r.split(r.word())
	if t.Kind == None {
		return &Node{Form: Variable, Name: name}
	}
	value, err := strconv.ParseUint(name, 0, 64)
	if err != nil {
		r.fail("a number")
	}
	return &Node{Form: Const, Type: t, Value: value}
}

func (r *reader) compound() *Node {
	head, t := r.split(r.word())
	n := &Node{Form: Apply, Type: t}
	if form := slices.Index(formWords[:], head); form > 0 {
		n.Form = Form(form)
	} else if overloads := Overloads(head); overloads != nil {
		n.Primitive = overloads[0]
	} else {
		r.fail("a primitive that this tdgen knows, not " + head + ",")
		return n
	}
	if n.Form == Declare || n.Form == Call || n.Form == For {
		n.Name, n.Type = r.split(r.word())
	}
	for r.more() {
		n.Args = append(n.Args, r.node())
	}
	if !n.hasItsArgs() {
		r.fail("another number of arguments for " + head)
	}
	return n
}

func (n *Node) hasItsArgs() bool {
	switch count := len(n.Args); n.Form {
	case Apply:
		return count == len(n.Primitive.Params)
	case Element, Assign:
		return count == 2
	case If:
		return count == 2 || count == 3
	case For:
		return count == 3
	}
	return true
}
