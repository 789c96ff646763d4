package classes

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

// emitDefs writes the data. Each def is a variable of its own, so that others
// can point to it without any code running at init.
func (g *generator) emitDefs(f *jen.File) {
	var assignments []jen.Code
	for _, c := range g.Classes {
		n := g.classes[c]
		byName := slices.SortedFunc(slices.Values(c.Defs), func(a, b *model.Def) int { return cmp.Compare(a.Name, b.Name) })
		f.Line().Var().Id(n.list).Op("=").Add(g.defList(c, c.Defs))
		f.Line().Var().Id(n.byName).Op("=").Add(g.defList(c, byName))
		for i, d := range c.Defs {
			fields, late := g.defFields(d, i+1)
			f.Line().Var().Id(g.defs[d].variable).Op("=").Id(n.typ).Add(structLiteral(fields).Code)
			assignments = append(assignments, late...)
		}
	}
	if len(assignments) > 0 {
		g.emitLink(f, assignments)
	}
}

func (g *generator) defList(c *model.Class, defs []*model.Def) jen.Code {
	items := make([]gosrc.Literal, len(defs))
	for i, d := range defs {
		items[i] = address(g.defs[d].variable)
	}
	return jen.Index(jen.Op("...")).Op("*").Id(g.classes[c].typ).Add(gosrc.ListOf(items, true).Code)
}

// manyFields is from how many fields a struct is filled into lines, and does not have one on each.
const manyFields = 16

func structLiteral(fields []gosrc.Literal) gosrc.Literal {
	return gosrc.ListOf(fields, len(fields) < manyFields)
}

// defFields returns the keyed fields of a def that are not zero, and an assignment for each that closes a cycle.
func (g *generator) defFields(d *model.Def, id int) (fields []gosrc.Literal, late []jen.Code) {
	n := g.defs[d]
	fields = []gosrc.Literal{
		gosrc.Keyed("defID", gosrc.Identifier(cmp.Or(n.constant, strconv.Itoa(id)))),
		gosrc.Keyed("defName", text(d.Name)),
	}
	for i, v := range d.Values {
		field := d.Class.Fields[i]
		member := g.fields[field]
		if !isZero(v) {
			literal := g.literal(v, place{holes: field.Holes, owner: n.variable, field: member.field})
			if g.late[slot{d, i}] {
				late = append(late, jen.Id(n.variable).Dot(member.field).Op("=").Add(literal.Code))
			} else {
				fields = append(fields, gosrc.Keyed(member.field, literal))
			}
		}
		if member.mask != "" && !v.Unset {
			fields = append(fields, gosrc.Keyed(member.mask, g.bits(v.Type, knownBits(v))))
		}
		if member.has != "" && !v.Complete() {
			fields = append(fields, gosrc.Keyed(member.unset(), gosrc.Identifier("true")))
		}
	}
	return fields, late
}

func knownBits(v *model.Value) []uint64 {
	if v.Known != nil {
		return v.Known
	}
	all := make([]uint64, len(v.Words))
	for i := range v.Type.Width {
		all[i/64] |= 1 << (i % 64)
	}
	return all
}

// linkCall is the statement that must run before a def is handed out.
func (g *generator) linkCall() jen.Code {
	if len(g.late) == 0 {
		return jen.Null()
	}
	return jen.Id(g.helpers[linked]).Dot("Do").Call(jen.Id(g.helpers[link]))
}

// assignmentsPerFunction keeps functions small, as the compiler's time grows faster than their size.
const assignmentsPerFunction = 200

func (g *generator) emitLink(f *jen.File, assignments []jen.Code) {
	body := assignments
	if len(assignments) > assignmentsPerFunction {
		body = nil
		for chunk := range slices.Chunk(assignments, assignmentsPerFunction) {
			name := g.private("linkPart")
			f.Line().Func().Id(name).Params().Block(chunk...)
			body = append(body, jen.Id(name).Call())
		}
	}
	f.Line().Var().Id(g.helpers[linked]).Qual("sync", "Once")
	declare(f, jen.Func().Id(g.helpers[link]).Params().Block(body...),
		"%s sets the fields that close a cycle, which Go does not allow in a variable's initialiser.", g.helpers[link])
}

func (g *generator) emitShared(f *jen.File) {
	f.Line().Comment("The values that several defs or rows share.")
	for _, declaration := range g.shared {
		f.Line().Add(declaration)
	}
}
