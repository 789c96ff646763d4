package amdgpu

import (
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// The catalog's constants. A value that has none is written as a string.
var (
	cKindNames = map[catalog.CKind]string{
		catalog.CVoid: "CVoid", catalog.CBool: "CBool", catalog.CSigned: "CSigned", catalog.CUnsigned: "CUnsigned",
		catalog.CFloat: "CFloat", catalog.COpaque: "COpaque", catalog.CVector: "CVector", catalog.CExtVector: "CExtVector",
		catalog.CComplex: "CComplex", catalog.CPointer: "CPointer", catalog.CReference: "CReference",
	}
	irKindNames = map[catalog.IRKind]string{
		catalog.IRInt: "IRInt", catalog.IRFloat: "IRFloat", catalog.IRVector: "IRVector", catalog.IRPointer: "IRPointer",
		catalog.IRSpecial: "IRSpecial", catalog.IRAny: "IRAny", catalog.IRMatch: "IRMatch", catalog.IRDerived: "IRDerived",
	}
	attributeKinds = []catalog.AttributeKind{
		catalog.Const, catalog.Constexpr, catalog.CustomTypeChecking, catalog.NoReturn, catalog.NoThrow, catalog.Pure,
		catalog.Commutative, catalog.IntrArgMemOnly, catalog.IntrCold, catalog.IntrConvergent, catalog.IntrHasSideEffects,
		catalog.IntrInaccessibleMemOnly, catalog.IntrInaccessibleMemOrArgMemOnly, catalog.IntrNoCallback,
		catalog.IntrNoCreateUndefOrPoison, catalog.IntrNoDuplicate, catalog.IntrNoFree, catalog.IntrNoMem,
		catalog.IntrNoMerge, catalog.IntrNoReturn, catalog.IntrNoSync, catalog.IntrReadMem, catalog.IntrSpeculatable,
		catalog.IntrWillReturn, catalog.IntrWriteMem,
		catalog.Align, catalog.Dereferenceable, catalog.NoAlias, catalog.NoCapture, catalog.NonNull, catalog.NoUndef,
		catalog.Range, catalog.ReadNone, catalog.ReadOnly, catalog.Returned, catalog.WriteOnly,
	}
)

// newWriter returns a writer that prefers constants to strings.
func (g *generator) newWriter() *gosrc.LiteralWriter {
	w := gosrc.NewLiteralWriter()
	gosrc.WriteAs(w, func(k catalog.CKind) (gosrc.Literal, bool) {
		return gosrc.Qualified(catalogPath, cKindNames[k]), cKindNames[k] != ""
	})
	gosrc.WriteAs(w, func(k catalog.IRKind) (gosrc.Literal, bool) {
		return gosrc.Qualified(catalogPath, irKindNames[k]), irKindNames[k] != ""
	})
	gosrc.WriteAs(w, func(k catalog.AttributeKind) (gosrc.Literal, bool) {
		return gosrc.Qualified(catalogPath, string(k)), slices.Contains(attributeKinds, k)
	})
	// The extractor chooses formats among the constants, never from a file's text.
	gosrc.WriteAs(w, func(f isa.Format) (gosrc.Literal, bool) { return gosrc.Qualified(isaPath, "Format"+string(f)), f != "" })
	gosrc.WriteAs(w, func(op isa.Op) (gosrc.Literal, bool) {
		return gosrc.Identifier(opNaming.Identifier(string(op))), g.Instruction(op) != nil
	})
	return w
}
