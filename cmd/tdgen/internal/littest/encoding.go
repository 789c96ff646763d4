package littest

import (
	"encoding/binary"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// An encoding is an instruction's bits, with room for a literal after them.
type encoding [32]byte

func (e encoding) withBit(at uint8) encoding {
	e[at/8] ^= 1 << (at % 8)
	return e
}

func (e encoding) with(spec *isa.OperandSpec, value uint64) encoding {
	for _, r := range spec.Bits {
		for i := range r.Width {
			if at := r.At + i; uint64(e[at/8]>>(at%8)&1) != value>>(r.From+i)&1 {
				e = e.withBit(at)
			}
		}
	}
	return e
}

// mask returns the bits of an operand's value that the instruction holds.
func mask(spec *isa.OperandSpec) (bits uint64) {
	for _, r := range spec.Bits {
		bits |= (1<<r.Width - 1) << r.From
	}
	return bits
}

// A form is one encoding of an operation.
type form struct {
	*isa.Instruction
	size  int
	specs []*isa.OperandSpec
}

// Registers and constants are named by source codes.
const (
	codeMinusOne = 193
	codeHalf     = 240
	codeVector   = 256
	codeAcc      = 512
	codeCount    = 1024
)

// literal is the constant that LLVM's tests use where all of a value must fit in 16 bits.
const literal = 0xfe0b

func isRegister(spec *isa.OperandSpec) bool { return spec.Class != 0 && spec.Kind != "literal" }

// usualModifiers are values that show more than zeros would.
var usualModifiers = map[string]uint64{"dpp_ctrl": 0x1b, "row_mask": 15, "bank_mask": 15, "dmask": 1, "en": 15, "dpp8": 0o01234567}

// plain returns the form with low registers that do not overlap, and default modifiers.
func (s *sampler) plain(f form) (e encoding) {
	binary.LittleEndian.PutUint64(e[:], f.Bits[0])
	binary.LittleEndian.PutUint64(e[8:], f.Bits[1])
	binary.LittleEndian.PutUint32(e[f.size:], literal)
	free, placed := 8, map[uint8]bool{}
	for _, spec := range f.specs {
		switch value, usual := usualModifiers[spec.Name]; {
		case spec.Kind == "literal":
			binary.LittleEndian.PutUint32(e[f.size-4:], literal)
		case isRegister(spec) && (len(spec.Bits) == 0 || placed[spec.Bits[0].At]): // fixed, or tied to another
		case isRegister(spec):
			e, placed[spec.Bits[0].At] = e.with(spec, s.plainRegister(spec, &free)), true
		case usual:
			e = e.with(spec, value)
		case spec.Kind == "sdwa-sel":
			e = e.with(spec, 6)
		case spec.Default != 0:
			e = e.with(spec, uint64(spec.Default))
		}
	}
	return e
}

var usualRegisters = map[isa.Role]int{isa.Dst: 5, isa.Src0: 1, isa.Src1: 2, isa.Src2: 3}

func (s *sampler) plainRegister(spec *isa.OperandSpec, free *int) uint64 {
	class := &s.tables.RegClasses[spec.Class-1]
	n, usual := usualRegisters[spec.Role]
	if !usual || class.Dwords != 1 {
		n = *free
		*free += (max(class.Dwords, 1) + 3) &^ 3
	} else if spec.Second {
		n++ // the halves of a pair must use different banks
	}
	switch {
	case spec.Kind == "sdwa-dst":
		return 0
	case spec.Kind == "sdwa-src":
		return uint64(n)
	case class.VGPRs > 0:
		return uint64(codeVector + n)
	case class.AGPRs > 0:
		return uint64(codeAcc + codeVector + n)
	}
	return uint64(n)
}

// operandOf returns what one of a form's operands is in an instruction.
func (f form) operandOf(in isa.Inst, spec *isa.OperandSpec) (isa.Operand, bool) {
	if x, y, dual := in.Dual(); dual {
		if in = x; spec.Second {
			in = y
		}
	}
	earlier := 0
	for _, other := range f.specs[:slices.Index(f.specs, spec)] {
		if other.Role == spec.Role && other.Second == spec.Second {
			earlier++
		}
	}
	for o := range in.Operands() {
		if o.Role == spec.Role {
			if earlier--; earlier < 0 {
				return o, !o.Implicit
			}
		}
	}
	return isa.Operand{}, false
}
