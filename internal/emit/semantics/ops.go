package semantics

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// OpsPath is the import path of the built-in operations' functions.
const OpsPath = "github.com/tdgen/tdgen/generated/ops"

// FunctionName returns the name of an AMD GPU operation's function: that of its constant, without Op.
func FunctionName(op string) string { return gosrc.Naming{Separator: '_'}.Identifier(op) }

// PureFunctions returns a function for each of some checked operations that can have one.
func PureFunctions(set *functions.Set, ops []*semantics.Operation) (pure []*functions.Function) {
	for _, op := range ops {
		if f, err := set.Add(FunctionName(op.Op), op); err == nil {
			pure = append(pure, f)
		}
	}
	return pure
}

const opsDoc = `Package ops has a function for each AMD GPU operation that computes its results from its
operands alone. A simulator that owns its registers can call them, and a compiler can fold constants
with them. They give the bits that package engine gives, and allocate nothing.

A function is one lane's work, and is named as the operation's constant is, without Op. Its doc comment has the
statements that it was made from. Operations that access memory, reach other lanes or control the wave have none.

# Parameters

The sources come first, as a, b, c and imm. An operation that reads its destination, or writes only a part of it,
also takes the old d. A bool operand is the lane's bit of a mask, such as a carry. A packed operation takes
pairs, with the low half first. These follow, but only where the result depends on them:

  - scc, m0, exec, pc and other state. What the operation writes is also a result. In a wave of 32 lanes the high half of exec and vcc is zero.
  - clamp and other modifiers of the instruction, and an [alu.Modifiers] for an operand whose modifiers have a meaning of their own.
  - cpu, an [alu.Processor] such as an *isa.Target.
  - mode, an [alu.Mode], which says how floats round and whether denormals are flushed. With nil it is IEEE 754's default.

# What is left to the caller

The caller applies what all instructions have in common: neg, abs, op_sel, DPP and SDWA to the sources, and
[alu.Omod] and then [alu.Clamp] to a float result, unless the function takes clamp. It also puts a result of 16 bits
in its half of the register.`

// Ops returns the source of a package of the functions of some checked operations, by
// base name. It has a file for each file of records.
func Ops(name string, ops []*semantics.Operation) (map[string][]byte, error) {
	set := functions.NewSet("")
	all := PureFunctions(set, ops)
	set.NameHelpers(all)
	families := map[string][]*functions.Function{}
	for _, f := range all {
		file := path.Base(filepath.ToSlash(record.Position(f.Op.Record).File))
		f.Origin, families[file] = "Its record is in "+file+".", append(families[file], f)
	}
	parts := []output.Part{{Name: "lookup", Emit: func(f *jen.File) { emitLookup(f, all) }}, {Name: "helpers", Emit: set.EmitHelpers}}
	for _, file := range slices.Sorted(maps.Keys(families)) {
		parts = append(parts, output.Part{
			Name: strings.ToLower(strings.TrimSuffix(file, ".td")), Emit: func(f *jen.File) { set.Emit(f, families[file]) },
		})
	}
	return output.Package{Name: name, Doc: strings.Replace(opsDoc, "ops", name, 1), Imports: []string{aluPath}, Parts: parts}.Render()
}

func emitLookup(f *jen.File, all []*functions.Function) {
	f.Add(gosrc.Commentf("Lookup returns the function of an operation such as \"v_add_f32\", or nil if it has none. " +
		"A type switch on the result handles all the operations of one shape at once."))
	f.Func().Id("Lookup").Params(jen.Id("op").String()).Any().Block(
		jen.Switch(jen.Id("op")).BlockFunc(func(g *jen.Group) {
			for _, function := range all {
				g.Case(jen.Lit(function.Op.Op)).Block(jen.Return(jen.Id(function.Name)))
			}
		}),
		jen.Return(jen.Nil()),
	)
}
