package littest

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// A kind is one of the values that LLVM's tests give an operand.
type kind int

const (
	asItIs kind = iota
	lastVGPR
	highHalf
	lowAGPR
	lastAGPR
	lowSGPR
	lastSGPR
	vccLo
	vccHi
	lastTTMP
	m0
	execLo
	execHi
	null
	minusOne
	oneHalf
	scc
	aLiteral
	kindCount
)

// sourceRows are the kinds of Src0, Src1 and Src2 that go together. As in LLVM's
// tests, each source meets each kind in few lines, and most lines mix kinds.
var sourceRows = [][3]kind{
	{lastVGPR, lastVGPR, lastVGPR},
	{lowSGPR, lowSGPR, asItIs},
	{lastSGPR, lastSGPR, lastSGPR},
	{vccLo, lastTTMP, asItIs},
	{vccHi, aLiteral, lastVGPR},
	{lastTTMP, scc, lastTTMP},
	{m0, oneHalf, m0},
	{execLo, minusOne, vccHi},
	{execHi, null, vccLo},
	{null, execLo, aLiteral},
	{minusOne, execHi, scc},
	{oneHalf, m0, oneHalf},
	{scc, vccLo, minusOne},
}

// lastRow goes with the last register as the destination, and with clamp too.
var lastRow = [3]kind{aLiteral, vccHi, null}

var specialKinds = map[int]kind{
	isa.VCCLo: vccLo, isa.VCCHi: vccHi, isa.M0: m0, isa.ExecLo: execLo, isa.ExecHi: execHi, isa.Null: null, isa.SCC: scc,
}

// codesOf returns the source code of each kind that an operand takes. It finds
// them by decoding every code, since they differ between generations.
func (s *sampler) codesOf(f form, base encoding, spec *isa.OperandSpec) map[kind]uint64 {
	if codes, known := s.codes[spec]; known {
		return codes
	}
	codes, highest := map[kind]uint64{}, map[kind]int{}
	low := max(usualRegisters[spec.Role], 1)
	for code := range uint64(codeCount) {
		if code&^mask(spec) != 0 {
			continue
		}
		e := base.with(spec, code)
		in, err := s.target.Decode(e[:])
		if err != nil || in.Record() != f.Record && f.Family == 0 {
			continue
		}
		o, ok := f.operandOf(in, spec)
		if !ok {
			continue
		}
		for _, k := range kindsOf(o, code, low) {
			_, has := codes[k]
			if isLast := slices.Contains([]kind{lastVGPR, lastAGPR, lastSGPR, lastTTMP}, k); !has || isLast && o.Index > highest[k] {
				codes[k], highest[k] = code, o.Index
			}
		}
	}
	s.codes[spec] = codes
	return codes
}

// kindsOf returns the kinds that an operand could serve as. A low register is
// the first from some number on.
func kindsOf(o isa.Operand, code uint64, low int) []kind {
	k, special := specialKinds[o.Index]
	switch {
	case o.File == isa.VGPR && o.Half && o.OpSel:
		return []kind{highHalf}
	case o.File == isa.VGPR:
		return []kind{lastVGPR}
	case o.File == isa.AGPR && o.Index >= low:
		return []kind{lowAGPR, lastAGPR}
	case o.File == isa.SGPR && o.Index >= low:
		return []kind{lowSGPR, lastSGPR}
	case o.File == isa.TTMP:
		return []kind{lastTTMP}
	case o.File == isa.Special && special:
		return []kind{k}
	case o.Literal && code%codeVector == codeVector-1:
		return []kind{aLiteral}
	case o.File == isa.Constant && code%codeVector == codeMinusOne:
		return []kind{minusOne}
	case o.File == isa.Constant && code%codeVector == codeHalf:
		return []kind{oneHalf}
	}
	return nil
}
