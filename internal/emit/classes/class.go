package classes

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

func (g *generator) emitClass(f *jen.File, c *model.Class) {
	g.emitStruct(f, c)
	g.emitIDs(f, c)
	g.emitAccessors(f, c)
	g.emitMethods(f, c)
}

// maxSubclasses keeps a struct's comment short.
const maxSubclasses = 8

func (g *generator) emitStruct(f *jen.File, c *model.Class) {
	n := g.classes[c]
	about := fmt.Sprintf("%s holds a def of the TableGen class %s. It is shared, so do not change it.", n.typ, c.Name)
	if subclasses := c.Subclasses; len(subclasses) > 0 {
		list := strings.Join(subclasses[:min(len(subclasses), maxSubclasses)], ", ")
		if len(subclasses) > maxSubclasses {
			list += fmt.Sprintf(" and %d more", len(subclasses)-maxSubclasses)
		}
		about += " Subclasses add fields, which are in their own structs if tdgen's -class names them: " + list + "."
	}
	declareAs(f, c.Doc, about, jen.Type().Id(n.typ).StructFunc(func(s *jen.Group) {
		g.structFields(s, c.Fields)
		if len(c.Fields) > 0 {
			s.Line()
		}
		s.Id("defID").Id(n.id)
		s.Id("defName").String()
		for _, field := range c.Fields {
			if member := g.fields[field]; member.has != "" {
				s.Id(member.unset()).Bool()
			}
		}
	}))
}

func (g *generator) structFields(s *jen.Group, fields []*model.Field) {
	for _, field := range fields {
		member := g.fields[field]
		var notes []string
		if member.field != gosrc.Capitalised(field.Name) {
			notes = append(notes, fmt.Sprintf("In TableGen it is called %s.", field.Name))
		}
		if field.Type.Width > 64 {
			notes = append(notes, fmt.Sprintf("It has %d bits, the lowest word first.", field.Type.Width))
		}
		s.Add(documented(field.Doc, strings.Join(notes, " "), jen.Id(member.field).Add(g.goType(field.Type, field.Holes))))
		if member.mask != "" {
			about := fmt.Sprintf("%s has a 1 for each bit of %s that is known. The others are 0 in both.", member.mask, member.field)
			s.Add(documented("", about, jen.Id(member.mask).Add(g.goType(field.Type, false))))
		}
	}
}

func (g *generator) emitIDs(f *jen.File, c *model.Class) {
	n := g.classes[c]
	declare(f, jen.Type().Id(n.id).Int(), "%s identifies a def of [%s]. Zero is none, and the numbers change as defs are added.", n.id, n.typ)
	var constants []jen.Code
	previousOffset := 0
	for i, d := range c.Defs {
		name := g.defs[d].constant
		if name == "" {
			continue
		}
		constant := jen.Id(name)
		// An anonymous def has a number but no constant, so iota falls behind.
		if offset := i + 1 - len(constants); offset != previousOffset {
			constant.Id(n.id).Op("=").Iota().Op("+").Lit(offset)
			previousOffset = offset
		}
		constants = append(constants, documented(g.unlessRepeated(d.Doc), renamed(name, n.typ, d.Name), constant))
	}
	if len(constants) > 0 {
		declare(f, jen.Const().Defs(constants...), "The defs of [%s].", n.typ)
	}
}

// longComment is the size from which a comment is written only once.
const longComment = 1000

// unlessRepeated keeps a long comment above a loop from being copied to each def that the loop makes.
func (g *generator) unlessRepeated(doc string) string {
	if g.written[doc] {
		return ""
	}
	g.written[doc] = len(doc) >= longComment
	return doc
}

// renamed returns a note for a constant that does not spell its name in TableGen.
func renamed(constant, prefix, name string) string {
	if strings.EqualFold(constant, prefix+name) {
		return ""
	}
	return fmt.Sprintf("In TableGen it is called %q.", name)
}

func (g *generator) emitAccessors(f *jen.File, c *model.Class) {
	n := g.classes[c]
	pointer := jen.Op("*").Id(n.typ)
	declare(f, jen.Func().Id(n.all).Params().Add(iterator(pointer)).Block(
		g.linkCall(),
		jen.Return(jen.Qual("slices", "Values").Call(jen.Id(n.list).Index(jen.Op(":")))),
	), "%s yields each [%s] in the order of declaration.", n.all, n.typ)

	declare(f, jen.Func().Id(n.lookup).Params(jen.Id("name").String()).Params(pointer, jen.Bool()).Block(
		jen.List(jen.Id("i"), jen.Id("found")).Op(":=").Qual("slices", "BinarySearchFunc").Call(
			jen.Id(n.byName).Index(jen.Op(":")), jen.Id("name"),
			jen.Func().Params(jen.Id("def").Add(pointer), jen.Id("name").String()).Int().Block(
				jen.Return(jen.Qual("strings", "Compare").Call(jen.Id("def").Dot("defName"), jen.Id("name"))),
			)),
		jen.If(jen.Op("!").Id("found")).Block(jen.Return(jen.Nil(), jen.False())),
		g.linkCall(),
		jen.Return(jen.Id(n.byName).Index(jen.Id("i")), jen.True()),
	), "%s returns the [%s] that has a name in TableGen.", n.lookup, n.typ)

	receiver := jen.Id("id").Id(n.id)
	declare(f, jen.Func().Params(receiver).Id("Def").Params().Add(pointer).Block(
		jen.If(jen.Id("id").Op("<").Lit(1).Op("||").Int().Call(jen.Id("id")).Op(">").Len(jen.Id(n.list))).Block(jen.Return(jen.Nil())),
		g.linkCall(),
		jen.Return(jen.Id(n.list).Index(jen.Id("id").Op("-").Lit(1))),
	), "Def returns the def, or nil if id is none.")

	declare(f, jen.Func().Params(receiver).Id("String").Params().String().Block(
		jen.If(jen.Id("def").Op(":=").Id("id").Dot("Def").Call(), jen.Id("def").Op("!=").Nil()).Block(jen.Return(jen.Id("def").Dot("defName"))),
		jen.Return(numbered(n.id, "id")),
	), "String returns the name of the def.")
}

// numbered is the text of a value that has no name, such as "Kind(7)".
func numbered(typ, variable string) jen.Code {
	return jen.Lit(typ+"(").Op("+").Qual("strconv", "FormatInt").Call(jen.Int64().Call(jen.Id(variable)), jen.Lit(10)).Op("+").Lit(")")
}

func (g *generator) emitMethods(f *jen.File, c *model.Class) {
	n := g.classes[c]
	getter := func(name string, result, value jen.Code) jen.Code {
		return jen.Func().Params(jen.Id("d").Op("*").Id(n.typ)).Id(name).Params().Add(result).Values(jen.Return(value))
	}
	declare(f, getter("DefName", jen.String(), jen.Id("d").Dot("defName")), "DefName returns the name of the def in TableGen.")
	declare(f, getter("DefID", jen.Id(n.id), jen.Id("d").Dot("defID")), "DefID returns the constant of the def, for use in a switch.")
	if n.hasString {
		declare(f, getter("String", jen.String(), jen.Id("d").Dot("defName")), "String returns the name of the def.")
	}
	for _, field := range c.Fields {
		member := g.fields[field]
		if member.has == "" {
			continue
		}
		about := "%s reports whether the def sets %s. If not, that is zero."
		if field.Partial {
			about = "%s reports whether every bit of %s is known."
		}
		declare(f, getter(member.has, jen.Bool(), jen.Op("!").Id("d").Dot(member.unset())), about, member.has, member.field)
	}
}
