// Package amdgpu writes the Go package for builtins, intrinsics and AMD GPU
// instructions.
package amdgpu

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/builder"
	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/model"
	extracted "github.com/tdgen/tdgen/internal/extract/semantics"
)

const (
	runtimePath = "github.com/tdgen/tdgen/gen/"
	catalogPath = runtimePath + "catalog"
	isaPath     = runtimePath + "isa"
)

// Options says how the source is packaged.
type Options struct {
	Package  string
	FileName string // if set, the one file that holds everything
}

// Files returns the source of a model's package, by base name.
func Files(opts Options, m *model.Model, behaviour *model.Behaviour) (map[string][]byte, error) {
	if err := m.RequireFit(behaviour); err != nil {
		return nil, err
	}
	g, set := newGenerator(m), functions.NewSet(functions.OwnPrefix)
	g.own, g.functions = behaviour.Own, semantics.PureFunctions(set, behaviour.Own)
	for _, op := range behaviour.Semantics {
		g.semantics[isa.Op(op.Op)] = op
	}
	own := semantics.Listing{Operations: behaviour.Own, Prefix: "tdOwn", InSource: opts.FileName != ""}
	parts := []output.Part{
		{Name: "processors", Emit: g.emitProcessors},
		{Name: "builtins", Emit: g.emitBuiltins},
		{Name: "intrinsics", Emit: g.emitIntrinsics},
		{Name: "instructions", Emit: g.emitInstructions},
		{Name: "encodings", Emit: g.emitEncodings},
		{Name: "layouts", Emit: g.emitLayouts},
		{Name: "semantics", Emit: func(f *jen.File) { emitSemantics(f, behaviour, own) }},
	}
	if len(m.Instructions) > 0 {
		parts = append(parts, output.Part{Name: "builder", Emit: g.emitBuilder})
	}
	if set := behaviour.Patterns; set != nil {
		parts = append(parts, output.Part{Name: "lowering", Emit: func(f *jen.File) { emitLowering(f, set) }})
	}
	return set.Render(output.Package{
		Name: opts.Package, FileName: opts.FileName, Doc: packageDoc(opts.Package, m), Parts: parts, Texts: own.Texts(),
		Imports: []string{catalogPath, isaPath, runtimePath + "lower", builder.Path, semantics.WavePath, functions.ALUPath, semantics.EnginePath, builtinSemanticsPath},
	}, g.functions)
}

// FunctionParts returns the parts that list a model's builtins and intrinsics,
// for a package whose instructions another back end writes. They import [CatalogPath].
func FunctionParts(m *model.Model) []output.Part {
	g := newGenerator(m)
	g.functionsOnly = true
	return []output.Part{{Name: "builtins", Emit: g.emitBuiltins}, {Name: "intrinsics", Emit: g.emitIntrinsics}}
}

// CatalogPath is the import path of the descriptions' types.
const CatalogPath = catalogPath

// A generator emits the declarations for one model.
type generator struct {
	*model.Model
	positions     positions
	functionsOnly bool // the package has no Instruction for an intrinsic to link to

	semantics map[isa.Op]*extracted.Operation
	own       []*extracted.Operation // those that are not built in
	functions []*functions.Function  // of those

	builtinIDs, intrinsicIDs map[string]string // the constants, by the names that they stand for
}

func newGenerator(m *model.Model) *generator {
	var builtins, intrinsics []string
	for _, b := range m.Builtins {
		builtins = append(builtins, b.Name)
	}
	for _, i := range m.Intrinsics {
		intrinsics = append(intrinsics, i.Name)
	}
	return &generator{
		Model: m, semantics: map[isa.Op]*extracted.Operation{}, positions: namePositions(&m.Set.Tables),
		builtinIDs: readableNames(builtinNaming, builtins), intrinsicIDs: readableNames(intrinsicNaming, intrinsics),
	}
}

// packageDoc says what a package holds, which may have nothing to do with GPUs.
func packageDoc(pkg string, m *model.Model) string {
	switch {
	case len(m.Instructions) > 0:
		return gosrc.Wrap("Package " + pkg + " describes AMD GPU builtins, intrinsics and instructions.\n\n" +
			"[Builtins], [Intrinsics] and [Instructions] list them, and each links to the next and back. " +
			"[NewTarget] gives a processor's parser, encoder and decoder, and [NewKernel] builds a kernel for one.")
	case len(m.Builtins) > 0 && len(m.Intrinsics) > 0:
		return gosrc.Wrap("Package " + pkg + " describes clang builtins and LLVM intrinsics.\n\n" +
			"[Builtins] and [Intrinsics] list them, and each links to the other.")
	case len(m.Builtins) > 0:
		return gosrc.Wrap("Package " + pkg + " describes clang builtins, which [Builtins] lists.")
	case len(m.Intrinsics) > 0:
		return gosrc.Wrap("Package " + pkg + " describes LLVM intrinsics, which [Intrinsics] lists.")
	}
	return gosrc.Wrap("Package " + pkg + " describes AMD GPU processors, which [NewTarget] takes.")
}
