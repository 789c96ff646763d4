package functions

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A writer writes the statements of one Go function.
type writer struct {
	*Set
	operands
	scope    *gosrc.Scope
	locals   map[string]string // by their names in the tree
	values   map[Value]string
	ends     map[string]*lang.Node // of the loops, by their counters
	pointers []Value               // the values that the function gets by pointer
	packed   bool                  // each operand is a pair, and the statements are for one half
}

func newWriter(s *Set, o operands) *writer {
	return &writer{Set: s, operands: o, scope: gosrc.NewScope(), locals: map[string]string{}, values: map[Value]string{}, ends: map[string]*lang.Node{}}
}

// identifier joins the words of a name in camel case, and starts it in lower case.
func identifier(name string) string {
	name, _, _ = strings.Cut(name, "#")
	var id strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch {
		case id.Len() > 0:
			id.WriteString(strings.ToUpper(word[:1]))
		case word[0] <= '9':
			id.WriteString("x" + word[:1])
		default:
			id.WriteString(strings.ToLower(word[:1]))
		}
		id.WriteString(word[1:])
	}
	if id.Len() == 0 {
		return "x"
	}
	return id.String()
}

// unreserved keeps a name from hiding what the generated code needs.
func unreserved(id string, helpers map[string]bool) string {
	for token.IsKeyword(id) || types.Universe.Lookup(id) != nil || slices.Contains([]string{"alu", "bits", "math", "init", "main"}, id) || helpers[id] {
		id += "Value"
	}
	return id
}

func (w *writer) claim(name string) string {
	return w.scope.Claim(unreserved(identifier(name), w.names))
}

func (w *writer) local(name string) string {
	if w.locals[name] == "" {
		w.locals[name] = w.claim(name)
	}
	return w.locals[name]
}

func (w *writer) nameOf(v Value) string {
	if w.values[v] == "" {
		w.values[v] = w.claim(v.Name + map[Kind]string{LaneBit: "_bit", Modifiers: "_mods"}[v.Kind])
	}
	return w.values[v]
}

func (w *writer) declaredType(v Value) *jen.Statement {
	switch {
	case v.Kind == Modifiers:
		return jen.Qual(ALUPath, "Modifiers")
	case v.Kind == Processor:
		return jen.Qual(ALUPath, "Processor")
	case v.Kind == Mode:
		return jen.Op("*").Qual(ALUPath, "Mode")
	case v.Kind == Operand && w.packed:
		return jen.Index(jen.Lit(2)).Add(goType(v.Type))
	case slices.Contains(w.pointers, v):
		return jen.Op("*").Add(goType(v.Type))
	}
	return goType(v.Type)
}

func (w *writer) declarations(values []Value) []jen.Code {
	var names []string
	var types []*jen.Statement
	for _, v := range values {
		names, types = append(names, w.nameOf(v)), append(types, w.declaredType(v))
	}
	return grouped(names, types)
}

// grouped declares parameters, and names a type once for neighbours that share it.
func grouped(names []string, types []*jen.Statement) []jen.Code {
	list := make([]jen.Code, len(names))
	for i, name := range names {
		if list[i] = jen.Id(name); i+1 == len(names) || fmt.Sprintf("%#v", types[i]) != fmt.Sprintf("%#v", types[i+1]) {
			list[i] = jen.Id(name).Add(types[i])
		}
	}
	return list
}

// halfName is the counter of a packed operation's loop, as no local is called.
const halfName = "half#packed"

// halves writes an operation's statements, which a packed one runs twice.
func (w *writer) halves(body *lang.Node) []jen.Code {
	if !w.packed {
		return w.block(body)
	}
	return []jen.Code{jen.For(jen.Id(w.local(halfName)).Op(":=").Range().Lit(2)).Block(w.block(body)...)}
}

func (w *writer) block(n *lang.Node) (code []jen.Code) {
	for i := 0; i < len(n.Args); i++ {
		s := n.Args[i]
		if next := n.Args[min(i+1, len(n.Args)-1)]; s.Form == lang.Declare && next.Form == lang.Assign &&
			next.Args[0].Name == s.Name && !w.touches(next.Args[1], s.Name) {
			code = append(code, jen.Id(w.local(s.Name)).Op(":=").Add(w.typed(next.Args[1])))
			i++
			continue
		}
		code = append(code, w.statement(s)...)
	}
	return code
}

func (w *writer) statement(n *lang.Node) []jen.Code {
	switch {
	case n == bareReturn:
		return []jen.Code{jen.Return()}
	case isReturn(n):
		return w.returning(n.Args[1])
	case n.Form == lang.Declare:
		return []jen.Code{jen.Var().Id(w.local(n.Name)).Add(goType(n.Type))}
	case n.Form == lang.Assign:
		return []jen.Code{w.assign(n.Args[0], n.Args[1])}
	case n.Form == lang.If && len(n.Args) == 3 && terminates(n.Args[1]):
		return append([]jen.Code{w.branch(with(n, n.Args[:2]...))}, w.block(n.Args[2])...)
	case n.Form == lang.If:
		return []jen.Code{w.branch(n)}
	case n.Form == lang.For:
		return []jen.Code{w.loop(n)}
	}
	return []jen.Code{w.expression(n)}
}

func (w *writer) returning(value *lang.Node) []jen.Code {
	if !applies(value, lang.OpSelect) {
		return []jen.Code{jen.Return(w.expression(value))}
	}
	return append([]jen.Code{jen.If(w.expression(value.Args[0])).Block(w.returning(value.Args[1])...)}, w.returning(value.Args[2])...)
}

func (w *writer) assign(target, value *lang.Node) jen.Code {
	if value.Form == lang.Apply && value.Type.IsInteger() && !isOdd(value.Type) && len(value.Args) == 2 && same(value.Args[0], target) {
		switch op := value.Primitive.Op; op {
		case lang.OpAdd, lang.OpSub, lang.OpMul, lang.OpAnd, lang.OpOr, lang.OpXor:
			return jen.Add(w.expression(target)).Op(value.Primitive.Operator + "=").Add(w.expression(value.Args[1]))
		}
	}
	return jen.Add(w.expression(target)).Op("=").Add(w.expression(value))
}

func (w *writer) branch(n *lang.Node) *jen.Statement {
	s := jen.If(w.expression(n.Args[0])).Block(w.block(n.Args[1])...)
	if len(n.Args) == 2 {
		return s
	}
	if otherwise := n.Args[2].Args; len(otherwise) == 1 && otherwise[0].Form == lang.If {
		return s.Else().Add(w.branch(otherwise[0]))
	}
	return s.Else().Block(w.block(n.Args[2])...)
}

func (w *writer) loop(n *lang.Node) jen.Code {
	first, end, body := n.Args[0], n.Args[1], n.Args[2]
	if isConstant(first, 0) && !mentions(body, n.Name) {
		return jen.For(jen.Range().Add(w.typed(end))).Block(w.block(body)...)
	}
	i := jen.Id(w.local(n.Name))
	w.ends[n.Name] = end
	switch {
	case isConstant(first, 0):
		return jen.For(jen.Add(i).Op(":=").Range().Add(w.typed(end))).Block(w.block(body)...)
	case end.Form == lang.Const:
		return jen.For(jen.Add(i).Op(":=").Add(w.typed(first)), jen.Add(i).Op("<").Add(w.expression(end)), jen.Add(i).Op("++")).Block(w.block(body)...)
	}
	bound := jen.Id(w.claim("end")) // the body may change what it is made of
	return jen.For(jen.List(i, bound).Op(":=").List(w.typed(first), w.typed(end)), jen.Add(i).Op("<").Add(bound), jen.Add(i).Op("++")).Block(w.block(body)...)
}
