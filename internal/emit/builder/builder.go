// Package builder writes the typed builder of a generated package: a type Kernel, with a method for each instruction.
package builder

import (
	"go/token"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// Path is the import path of the builder's run time.
const Path = "github.com/tdgen/tdgen/gen/asm"

const isaPath = "github.com/tdgen/tdgen/gen/isa"

// Emit declares the builder for some tables. constantOf returns the name of an
// operation's constant, which starts with "Op", or "" if the package has none.
func Emit(f *jen.File, tables *isa.Tables, constantOf func(isa.Op) string) {
	f.Add(gosrc.Commentf("A Kernel is one that is being built. It has a method for each instruction, named as the " +
		"operation's constant is, and [asm.Kernel] gives it arguments, registers and labels. Package gen/asm/link writes it as a file."))
	f.Type().Id("Kernel").Struct(jen.Op("*").Qual(Path, "Kernel"))
	f.Add(gosrc.Commentf("NewKernel starts a kernel for a target from [NewTarget]."))
	f.Func().Id("NewKernel").Params(jen.Id("target").Op("*").Qual(isaPath, "Target"), jen.Id("name").String()).Op("*").Id("Kernel").Block(
		jen.Return(jen.Op("&").Id("Kernel").Values(jen.Qual(Path, "Begin").Call(jen.Id("target"), jen.Id("name")))),
	)

	methods, names := methodsOf(tables), gosrc.NewScope(embeddedNames...)
	ids, wishes := make([]string, len(methods)), []gosrc.Wish{}
	for i, m := range methods {
		if constant := constantOf(m.op); constant != "" {
			wishes = append(wishes, gosrc.Wish{Want: gosrc.Exported(strings.TrimPrefix(constant, "Op")) + m.suffix, Exact: m.suffix == "", Into: &ids[i]})
		}
	}
	names.Grant(wishes)
	for i, m := range methods {
		if ids[i] != "" {
			m.emit(f, ids[i], constantOf(m.op))
		}
	}
}

// embeddedNames are those that an instruction must not hide. A test holds the list to the type.
var embeddedNames = strings.Fields(`Kernel Alloc AllocAt Barrier Bind Draft Dual Err Free If LDS ManualWaits Mask NewLabel Pointer
	RequireWorkgroupSize Scratch SGPR SGPR2 SGPR4 Target VGPR VGPR2 VGPR4 Value32 Value64 Wait
	WorkItemIDX WorkItemIDY WorkItemIDZ WorkgroupIDX WorkgroupIDY WorkgroupIDZ`)

func (m *method) emit(f *jen.File, name, constant string) {
	names := gosrc.NewScope("k", "modifiers", "asm", "slices", "int", "nil")
	var parameters, operands []jen.Code
	body := jen.Null()
	for _, p := range m.parameters {
		id := strings.ToLower(p.name)
		if !token.IsIdentifier(id) || id == "_" {
			id = "operand"
		}
		switch id, typ := names.Claim(id), m.typeOf(p); {
		case typ == counts && len(m.parameters) == 1:
			parameters, body = append(parameters, jen.Id("counts").Op("...").Qual(Path, "Count")), jen.Qual(Path, "EmitWait").Call(jen.Id("k").Dot("Kernel"), jen.Id("counts"))
			m.hasModifiers = false
		case typ == plainInt || typ == counts:
			parameters, operands = append(parameters, jen.Id(id).Int()), append(operands, jen.Qual(Path, "Int").Call(jen.Id(id)))
		default:
			parameters, operands = append(parameters, jen.Id(id).Qual(Path, typ)), append(operands, jen.Id(id))
		}
	}
	if len(operands) == len(parameters) {
		body = m.call(constant, operands)
	}
	if m.hasModifiers {
		parameters = append(parameters, jen.Id("modifiers").Op("...").Qual(Path, "Modifier"))
	}
	f.Add(gosrc.Commentf("%s adds %s%s. See [%s].", name, strings.Join(m.mnemonics[:min(len(m.mnemonics), 4)], " or "), m.variant.doc, constant))
	f.Func().Params(jen.Id("k").Op("*").Id("Kernel")).Id(name).Params(parameters...).Block(body)
}

func (m *method) call(constant string, operands []jen.Code) *jen.Statement {
	modifiers := jen.Nil()
	switch {
	case m.variant.modifier != "":
		modifiers = jen.Qual("slices", "Concat").Call(jen.Id("modifiers"), jen.Index().Qual(Path, "Modifier").Values(jen.Qual(Path, m.variant.modifier)))
	case m.hasModifiers:
		modifiers = jen.Id("modifiers")
	}
	if m.variant == noBase || m.variant == returningNoBase {
		operands = append(operands, jen.Qual(Path, "Off"))
	}
	return jen.Qual(Path, "Emit").Call(append([]jen.Code{jen.Id("k").Dot("Kernel"), jen.Id(constant), modifiers}, operands...)...)
}
