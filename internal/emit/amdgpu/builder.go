package amdgpu

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/builder"
)

func (g *generator) emitBuilder(f *jen.File) {
	builder.Emit(f, &g.Set.Tables, func(op isa.Op) string {
		if g.Instruction(op) == nil {
			return ""
		}
		return opNaming.Identifier(string(op))
	})
}
