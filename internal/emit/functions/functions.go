// Package functions writes pure operations as plain Go functions.
//
// An operation's checked tree is first simplified: constants are folded, and
// what only the engine needs is dropped. A flow analysis then finds the values
// that come in and go out, and the rest is a statement-for-statement rewriting.
package functions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// ALUPath is the import path of the arithmetic that the functions call.
const ALUPath = "github.com/tdgen/tdgen/gen/alu"

// A Function is an operation that depends on nothing but its parameters.
type Function struct {
	Name            string
	Op              *semantics.Operation
	Params, Results []Value

	// Origin, if set, says in the doc comment where the record is.
	Origin string

	body     *lang.Node
	operands operands
	packed   bool
}

// A Set is the functions of one package, and the helpers that they share.
type Set struct {
	prefix  string
	helpers map[string]*helper // by their IDs
	ids     map[string]string  // by their contents
	names   map[string]bool    // of the helpers, once they have some
}

// NewSet returns a set whose helpers' names start with prefix.
func NewSet(prefix string) *Set {
	return &Set{prefix: prefix, helpers: map[string]*helper{}, ids: map[string]string{}}
}

// Add returns the function for a checked operation. The error says why there
// can be none, in words that follow "it".
func (s *Set) Add(name string, op *semantics.Operation) (*Function, error) {
	def, err := op.Definition()
	if err != nil {
		return nil, err
	}
	t := newSimplifier(s, def)
	f := &Function{Name: name, Op: op, body: t.body(def.Body), operands: t.operands, packed: def.Scope == lang.Packed}
	used, written := t.uses(f.body)
	for _, v := range written {
		switch {
		case v.Kind == Mode:
			t.refuse("changes MODE")
		case f.packed && v.Kind != Operand, v.Name == "vcc" && slices.Contains(used, ownBitOfVCC):
			t.refuse("changes %s in a way that only a whole wave can", v.Name)
		}
	}
	if len(written) == 0 {
		t.refuse("has no result")
	}
	if t.refusal != nil {
		return nil, t.refusal
	}
	for _, o := range def.Operands { // a source is a parameter even if it is ignored
		if v := (Value{Operand, o.Name, o.Type}); !slices.Contains(used, v) {
			used = append(used, v)
		}
	}
	incoming := t.incoming(f.body, written)
	f.Params = slices.DeleteFunc(used, func(v Value) bool { return slices.Contains(written, v) && !incoming[v] })
	f.Results = written
	t.sort(f.Params)
	return f, nil
}

// Emit writes some of the set's functions. NameHelpers must have been called.
func (s *Set) Emit(f *jen.File, functions []*Function) {
	for _, function := range functions {
		s.emitFunction(f, function)
	}
}

func (s *Set) emitFunction(file *jen.File, f *Function) {
	w := newWriter(s, f.operands)
	w.packed = f.packed
	for _, v := range slices.Concat(f.Params, f.Results) {
		w.nameOf(v)
	}
	isParam := func(v Value) bool { return slices.Contains(f.Params, v) }
	named := !slices.ContainsFunc(f.Results, isParam)

	var body []jen.Code
	if returning, ok := s.withReturns(f.body, f.Results[0].Name); ok && named && !f.packed && len(f.Results) == 1 {
		body, named = w.block(returning), false
	} else {
		var results []jen.Code
		statements := slices.Clone(f.body.Args)
		for _, v := range f.Results {
			switch results = append(results, jen.Id(w.nameOf(v))); {
			case named || isParam(v):
			case f.packed:
				body = append(body, jen.Var().Id(w.nameOf(v)).Add(w.declaredType(v)))
			default: // it is a local, from where it is first needed
				w.locals[v.Name] = w.nameOf(v)
				first := slices.IndexFunc(statements, func(n *lang.Node) bool { return s.touches(n, v.Name) })
				statements = slices.Insert(statements, first, &lang.Node{Form: lang.Declare, Name: v.Name, Type: v.Type})
			}
		}
		body = append(append(body, w.halves(with(f.body, statements...))...), jen.Return(results...))
	}

	results := w.declarations(f.Results)
	if !named {
		results = nil
		for _, v := range f.Results {
			results = append(results, w.declaredType(v))
		}
	}
	file.Line()
	file.Add(gosrc.Comment(f.doc(w))) // at the start of its line, where gofmt tidies it
	file.Func().Id(f.Name).Params(w.declarations(f.Params)...).Params(results...).Block(body...)
}

func (f *Function) doc(w *writer) string {
	var results, notes []string
	for _, v := range f.Results {
		if results = append(results, w.nameOf(v)); slices.Contains(f.Params, v) {
			notes = append(notes, fmt.Sprintf("The parameter %s is the old value.", w.nameOf(v)))
		}
	}
	for _, v := range f.Params {
		if t := v.Type.Element(); t.IsInteger() && isOdd(t) {
			notes = append(notes, fmt.Sprintf("%s must hold values of type %s.", w.nameOf(v), t))
		}
	}
	if last := len(results) - 1; last > 0 {
		notes = slices.Insert(notes, 0, "It returns "+strings.Join(results[:last], ", ")+" and "+results[last]+".")
	} else if results[0] != "d" {
		notes = slices.Insert(notes, 0, "It returns "+results[0]+".")
	}
	return f.Name + " computes the operation " + f.Op.Op + ":\n\n" + Indented(f.Op.Statements) + "\n\n" +
		gosrc.Wrap(strings.Join(notes, " ")+" "+f.Op.Provenance()+" "+f.Origin)
}

// Indented returns statements as a code block of a doc comment.
func Indented(statements string) string { return "  " + strings.ReplaceAll(statements, "\n", "\n  ") }

// withReturns turns the assignments of the one result into returns, if each is
// the last thing that happens and nothing else mentions the result.
func (s *Set) withReturns(n *lang.Node, result string) (returning *lang.Node, ok bool) {
	mentions := func(n *lang.Node) bool { return s.touches(n, result) }
	switch last := len(n.Args) - 1; {
	case n.Form == lang.Assign && n.Args[0].Form == lang.Variable && n.Args[0].Name == result && !mentions(n.Args[1]):
		return returnOf(n.Args[1]), true
	case n.Form == lang.If && last == 2 && !mentions(n.Args[0]):
		yes, yesOK := s.withReturns(n.Args[1], result)
		no, noOK := s.withReturns(n.Args[2], result)
		return with(n, n.Args[0], yes, no), yesOK && noOK
	case n.Form == lang.Block && last >= 0 && !slices.ContainsFunc(n.Args[:last], mentions):
		end, ok := s.withReturns(n.Args[last], result)
		return with(n, append(slices.Clone(n.Args[:last]), end)...), ok
	}
	return nil, false
}

// touches reports whether an operand or state occurs in n, or in a helper that it calls.
func (s *Set) touches(n *lang.Node, name string) bool {
	for inner := range n.All() {
		if inner.Form == lang.Call && slices.ContainsFunc(s.helpers[inner.Name].used, func(v Value) bool { return v.isVariable() && v.Name == name }) {
			return true
		}
	}
	return mentions(n, name)
}
