package classes

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

// goType returns the Go type for t. With holes, the elements of lists are optional.
func (g *generator) goType(t *model.Type, holes bool) *jen.Statement {
	switch t.Kind {
	case model.Bit:
		return jen.Bool()
	case model.Bits:
		return bitsType(t.Width)
	case model.Int:
		return jen.Int64()
	case model.String, model.Name:
		return jen.String()
	case model.List:
		if holes && !t.Elem.HasNil() {
			return jen.Index().Add(g.use(optionalType)).Types(g.goType(t.Elem, holes))
		}
		return jen.Index().Add(g.goType(t.Elem, holes))
	case model.Dag:
		return jen.Op("*").Add(g.use(dagType))
	case model.Reference:
		return jen.Op("*").Id(g.classes[t.Class].typ)
	case model.Member:
		return jen.Id(g.enums[t.Enum].typ)
	}
	return jen.Any()
}

func bitsType(width int) *jen.Statement {
	for _, size := range []int{8, 16, 32, 64} {
		if width <= size {
			return jen.Id("uint" + strconv.Itoa(size))
		}
	}
	return jen.Index(jen.Lit((width + 63) / 64)).Uint64()
}

// isZero reports whether v is its Go type's zero value, which a struct's literal leaves out.
func isZero(v *model.Value) bool {
	return v.Int == 0 && v.Text == "" && v.Def == nil && v.Entry == nil && v.Elems == nil &&
		!slices.ContainsFunc(v.Words, func(word uint64) bool { return word != 0 })
}

// A place says how a value is to be written, and what to name it after if it is shared.
type place struct {
	holes        bool
	owner, field string
}

type literalKey struct {
	value *model.Value
	holes bool
}

// A value that several places hold gets a name from these widths up. This keeps
// large files buildable, and a dag of dags from growing exponentially.
const (
	sharedWidth     = 40
	sharedTextWidth = 100
)

// literal returns a value that is set.
func (g *generator) literal(v *model.Value, at place) gosrc.Literal {
	if g.uses[v] < 2 {
		return g.writeOut(v, at)
	}
	key := literalKey{v, at.holes && v.Type.Kind == model.List}
	l, known := g.literals[key]
	if known {
		return l
	}
	l = g.writeOut(v, at)
	if l.Width >= sharedTextWidth || l.Width >= sharedWidth && v.Elems != nil {
		keyword := jen.Var()
		if v.Elems == nil {
			keyword = jen.Const()
		}
		name := g.scope.Claim(at.owner + "_" + at.field)
		g.shared = append(g.shared, keyword.Id(name).Op("=").Add(l.Code))
		l = gosrc.Identifier(name)
	}
	g.literals[key] = l
	return l
}

func (g *generator) writeOut(v *model.Value, at place) gosrc.Literal {
	switch v.Type.Kind {
	case model.Bit:
		return gosrc.Identifier(strconv.FormatBool(v.Int != 0))
	case model.Bits:
		return g.bits(v.Type, v.Words)
	case model.Int:
		return gosrc.Identifier(strconv.FormatInt(v.Int, 10))
	case model.Reference:
		return address(g.defs[v.Def].variable)
	case model.Member:
		return gosrc.Identifier(*g.entries[v.Entry])
	case model.List:
		return g.list(v, at)
	case model.Dag:
		return g.dag(v, at)
	}
	return text(v.Text)
}

func text(s string) gosrc.Literal { return gosrc.Literal{Code: jen.Lit(s), Width: len(s) + 2} }

func address(variable string) gosrc.Literal {
	return gosrc.Literal{Code: jen.Op("&").Id(variable), Width: len(variable) + 1}
}

// typed puts a type before a literal in braces.
func typed(typ *jen.Statement, l gosrc.Literal) gosrc.Literal {
	const usualTypeWidth = 12
	l.Code, l.Width = typ.Add(l.Code), l.Width+usualTypeWidth
	return l
}

func (g *generator) bits(t *model.Type, words []uint64) gosrc.Literal {
	items := make([]gosrc.Literal, len(words))
	for i, word := range words {
		items[i] = gosrc.Hexadecimal(word)
	}
	if len(items) == 1 {
		return items[0]
	}
	return typed(bitsType(t.Width), gosrc.ListOf(items, false))
}

func (g *generator) list(v *model.Value, at place) gosrc.Literal {
	elemType := v.Type.Elem
	items := make([]gosrc.Literal, len(v.Elems))
	for i, elem := range v.Elems {
		switch optional := at.holes && !elemType.HasNil(); {
		case elemType.Kind == model.Any:
			items[i] = g.anyLiteral(elem, at)
		case optional && elem.Unset:
			items[i] = gosrc.Braces(nil)
		case optional:
			items[i] = gosrc.Braces([]gosrc.Literal{gosrc.Keyed("Value", g.literal(elem, at)), gosrc.Keyed("Set", gosrc.Identifier("true"))})
		case elem.Unset:
			items[i] = gosrc.Identifier("nil")
		default:
			items[i] = g.literal(elem, at)
		}
	}
	return typed(g.goType(v.Type, at.holes), gosrc.ListOf(items, elemType.Kind == model.Dag || elemType.Kind == model.List))
}

func (g *generator) dag(v *model.Value, at place) gosrc.Literal {
	// part is the fields for the operator or an argument.
	part := func(i int, key string) (fields []gosrc.Literal) {
		if !v.Elems[i].Unset {
			fields = append(fields, gosrc.Keyed(key, g.anyLiteral(v.Elems[i], at)))
		}
		if v.Names[i] != "" {
			fields = append(fields, gosrc.Keyed("Name", text(v.Names[i])))
		}
		return fields
	}
	fields := part(0, "Operator")
	var args []gosrc.Literal
	for i := 1; i < len(v.Elems); i++ {
		args = append(args, gosrc.Braces(part(i, "Value")))
	}
	if args != nil {
		fields = append(fields, gosrc.Keyed("Args", typed(jen.Index().Id(g.helpers[dagArgType]), gosrc.ListOf(args, true))))
	}
	return typed(jen.Op("&").Add(g.use(dagType)), gosrc.Braces(fields))
}

// anyLiteral returns a value for an interface, where nothing else gives it its type.
func (g *generator) anyLiteral(v *model.Value, at place) gosrc.Literal {
	if v.Unset {
		return gosrc.Identifier("nil")
	}
	l := g.literal(v, place{owner: at.owner, field: at.field})
	switch t := v.Type; {
	case t.Kind == model.Name:
		return typed(jen.Id(g.helpers[otherDefType]), parenthesised(l))
	case t.Kind == model.Int || t.Kind == model.Bits && t.Width <= 64:
		return typed(g.goType(t, false), parenthesised(l))
	}
	return l
}

func parenthesised(l gosrc.Literal) gosrc.Literal {
	l.Code = jen.Parens(l.Code)
	return l
}
