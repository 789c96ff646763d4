package amdgpu

import (
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

var (
	builtinNaming   = gosrc.Naming{Kind: "Builtin", Prefix: "__builtin_", Separator: '_'}
	intrinsicNaming = gosrc.Naming{Kind: "Intrinsic", Prefix: "llvm.", Separator: '.'}
	opNaming        = gosrc.Naming{Kind: "Op", Separator: '_'}
	processorNaming = gosrc.Naming{Kind: "Processor", Separator: '-'}
)
