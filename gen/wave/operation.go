package wave

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

const maxSources = 3

// An Operation is the meaning of an [isa.Op], in all its encodings.
type Operation struct {
	Op   isa.Op
	Kind Kind

	Formula    string // what it does, in one line
	Provenance string // what is documented, and what is assumed

	Result       Type
	Sources      []Type
	Flag         bool // it also yields a carry or SCC
	IgnoresClamp bool // although its result is a float

	Kernel  func(*Frame)
	Clamped func(*Frame) // if not nil, replaces Kernel under clamp

	adapted *adapted // if Adapt made it
}

// A Kind says how an operation executes.
type Kind uint8

// The kinds. The first four have a kernel. An operation from [Adapt] that is none of these has the Kind 0.
const (
	Lanewise      Kind = iota + 1 // in each active lane
	Packed                        // on both halves of each active lane
	Scalar                        // once, as lane 0
	ExclusiveScan                 // across the lanes
	NoEffect
	EndsProgram
	SetsModeField
	SetsRounding
	SetsDenormals
)

// A Type is the type of a value in one lane.
type Type uint8

// The types. A Bool is a bit of a lane mask, or SCC in a Scalar operation.
const (
	Bool Type = iota + 1
	U16
	I16
	F16
	BF16
	U32
	I32
	F32
	U64
	I64
	F64
)

var langTypes = [...]lang.Type{
	Bool: lang.Bool, U16: lang.U16, I16: lang.Int(16), F16: lang.F16, BF16: lang.BF16,
	U32: lang.U32, I32: lang.I32, F32: lang.F32, U64: lang.U64, I64: lang.I64, F64: lang.F64,
}

// typeOf returns the Type that stands for t, or 0.
func typeOf(t lang.Type) Type { return Type(max(slices.Index(langTypes[:], t), 0)) }
