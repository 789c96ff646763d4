package isa

import (
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// A source code is the hardware's nine-bit name for a register or constant,
// with a tenth bit for accumulation registers.
const (
	codeVector = 256
	codeAcc    = 512
	codeCount  = 1024

	ttmpEnd = 124 // the code after the last TTMP
)

// A special is a scalar register that has a name and no number.
type special struct {
	name, pair string // pair names it together with the next register
	sourceOnly bool   // read like an inline constant, at any width
}

var specials = [256]special{
	FlatScratchLo: {name: "flat_scratch_lo", pair: "flat_scratch"},
	FlatScratchHi: {name: "flat_scratch_hi"},
	XnackMaskLo:   {name: "xnack_mask_lo", pair: "xnack_mask"},
	XnackMaskHi:   {name: "xnack_mask_hi"},
	VCCLo:         {name: "vcc_lo", pair: "vcc"},
	VCCHi:         {name: "vcc_hi"},
	TBALo:         {name: "tba_lo", pair: "tba"},
	TBAHi:         {name: "tba_hi"},
	TMALo:         {name: "tma_lo", pair: "tma"},
	TMAHi:         {name: "tma_hi"},
	M0:            {name: "m0"},
	Null:          {name: "null", pair: "null"},
	ExecLo:        {name: "exec_lo", pair: "exec"},
	ExecHi:        {name: "exec_hi"},

	FlatScratchBaseLo: {"src_flat_scratch_base_lo", "src_flat_scratch_base_lo", true},
	FlatScratchBaseHi: {"src_flat_scratch_base_hi", "", true},
	SharedBase:        {"src_shared_base", "src_shared_base", true},
	SharedLimit:       {"src_shared_limit", "src_shared_limit", true},
	PrivateBase:       {"src_private_base", "src_private_base", true},
	PrivateLimit:      {"src_private_limit", "src_private_limit", true},
	PopsExitingWaveID: {"src_pops_exiting_wave_id", "src_pops_exiting_wave_id", true},
	VCCZ:              {"src_vccz", "src_vccz", true},
	ExecZ:             {"src_execz", "src_execz", true},
	SCC:               {"src_scc", "src_scc", true},
	LDSDirect:         {name: "src_lds_direct"},
}

// specialName returns the name of a special register of some width, or "".
func specialName(index, dwords int) string {
	switch {
	case index < 0 || index >= len(specials):
		return ""
	case dwords == 1 || index == Null:
		return specials[index].name
	case dwords == 2:
		return specials[index].pair
	}
	return ""
}

// specialNamed looks up a register by name. Those that begin with src_ may be written without it.
func specialNamed(name string) (Operand, bool) {
	for i := FlatScratchLo; i < len(specials) && name != ""; i++ {
		switch sp := &specials[i]; name {
		case sp.name, strings.TrimPrefix(sp.name, "src_"):
			return Reg(Special, i, 1), true
		case sp.pair:
			return Reg(Special, i, 2), true
		}
	}
	return Operand{}, false
}

// A scalarReg is the meaning of a source code below codeVector.
type scalarReg struct {
	file  File
	index uint8
}

// scalarMap says what each scalar code means on a processor.
type scalarMap struct {
	regs         [codeVector]scalarReg
	sgprs, ttmps int
}

func newScalarMap(chip *subtarget.Chip) *scalarMap {
	m := &scalarMap{sgprs: 102, ttmps: 12}
	for i, sp := range specials {
		if sp.name != "" {
			m.regs[i] = scalarReg{Special, uint8(i)}
		}
	}
	switch {
	case chip.Gen <= 7:
		m.sgprs = 104
		m.regs[104], m.regs[105] = m.regs[FlatScratchLo], m.regs[FlatScratchHi]
	case chip.Gen >= 10:
		m.sgprs = 106
	}
	if chip.Gen >= 9 {
		m.ttmps = 16
	}
	if chip.Gen >= 11 {
		m.regs[M0], m.regs[Null] = m.regs[Null], m.regs[M0]
	}
	if chip.Literals64 {
		m.regs[codeLiteral64] = scalarReg{} // and not lds_direct, even where there can be no such literal
	}
	for i := range m.sgprs {
		m.regs[i] = scalarReg{SGPR, uint8(i)}
	}
	for i := range m.ttmps {
		m.regs[ttmpEnd-m.ttmps+i] = scalarReg{TTMP, uint8(i)}
	}
	return m
}

// hasSpecial reports whether the assembler accepts a special register.
func hasSpecial(chip *subtarget.Chip, index int) bool {
	switch index {
	case FlatScratchLo, FlatScratchHi:
		return chip.Gen >= 7
	case XnackMaskLo, XnackMaskHi:
		return chip.Has("xnack-support")
	case Null:
		return chip.Gen >= 10
	case FlatScratchBaseLo, FlatScratchBaseHi:
		return chip.Has("globally-addressable-scratch")
	case SharedBase, SharedLimit, PrivateBase, PrivateLimit:
		return chip.Gen >= 9
	case PopsExitingWaveID:
		return chip.Gen == 9 || chip.Gen == 10
	case VCCZ, ExecZ:
		return chip.Gen <= 10
	case LDSDirect:
		return chip.Gen <= 10 && !chip.GFX90A
	}
	return true
}

var filePrefixes = [...]string{VGPR: "v", AGPR: "a", SGPR: "s", TTMP: "ttmp"}

func appendRegister(b []byte, o *Operand) []byte {
	if o.File == Special {
		return append(b, specialName(o.Index, o.Dwords)...)
	}
	if int(o.File) < len(filePrefixes) {
		b = append(b, filePrefixes[o.File]...)
	}
	b = appendNumbered(b, o.Index, o.Dwords)
	switch {
	case o.Half && o.OpSel:
		b = append(b, ".h"...)
	case o.Half:
		b = append(b, ".l"...)
	}
	return b
}

// appendNumbered prints what follows a register file's prefix.
func appendNumbered(b []byte, index, dwords int) []byte {
	if dwords <= 1 {
		return appendIndex(b, index)
	}
	b = append(appendIndex(append(b, '['), index), ':')
	return append(appendIndex(b, index+dwords-1), ']')
}

func appendIndex(b []byte, i int) []byte {
	switch u := uint(i); {
	case u < 10:
		return append(b, '0'+byte(u))
	case u < 100:
		return append(b, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(b, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(b, int64(i), 10)
}
