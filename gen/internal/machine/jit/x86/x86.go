// Package x86 encodes the x86-64 instructions that package jit needs, as
// volume 2 of Intel's Software Developer's Manual describes them. The destination comes first.
package x86

import "encoding/binary"

// An Operand is a register of any file, or a place in memory.
type Operand struct {
	kind        kind
	number      uint8 // of the register, or of the base
	index       uint8
	scale       uint8 // in bytes; 0 if there is no index
	offset      int32
	isBroadcast bool
}

type kind uint8

const (
	none kind = iota
	register
	memory
)

// R returns a register: general, vector or mask, as the instruction has it.
func R(number int) Operand { return Operand{kind: register, number: uint8(number)} }

// The general registers that have names.
var (
	AX, CX, DX, BX = R(0), R(1), R(2), R(3)
	SI, DI         = R(6), R(7)
)

// None is an operand that an instruction lacks.
var None Operand

// At returns the memory at an offset from a general register.
func At(base Operand, offset int) Operand {
	return Operand{kind: memory, number: base.number, offset: int32(offset)}
}

// Plus returns the memory so many bytes further on.
func (o Operand) Plus(bytes int) Operand {
	o.offset += int32(bytes)
	return o
}

// Indexed adds a register times 1, 2, 4 or 8 to the address.
func (o Operand) Indexed(index Operand, scale uint8) Operand {
	o.index, o.scale = index.number, scale
	return o
}

// Broadcast returns the word in memory as a vector that has it in every lane.
func (o Operand) Broadcast() Operand {
	o.isBroadcast = true
	return o
}

// IsRegister reports whether o is not in memory.
func (o Operand) IsRegister() bool { return o.kind == register }

// IsBroadcast reports whether o came from Broadcast.
func (o Operand) IsBroadcast() bool { return o.isBroadcast }

// An Assembler collects code.
type Assembler struct {
	AVX2 *AVX2 // nil for AVX-512

	code   []byte
	labels []int
	uses   []use
}

// A Label is a place in the code.
type Label int

// A use is four bytes, before end, that hold the distance to a label.
type use struct {
	end   int
	label Label
}

// NewLabel returns a label that is yet to be placed.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, -1)
	return Label(len(a.labels) - 1)
}

// Place puts a label before the next instruction.
func (a *Assembler) Place(l Label) { a.labels[l] = len(a.code) }

// Offset returns where a label was placed.
func (a *Assembler) Offset(l Label) int { return a.labels[l] }

// Data appends words, aligned to a cache line, at a label.
func (a *Assembler) Data(l Label, words []uint32) {
	a.code = append(a.code, make([]byte, -len(a.code)&63)...)
	a.Place(l)
	for _, w := range words {
		a.word(w)
	}
}

// Finish returns the code. Every label that is used must have been placed.
func (a *Assembler) Finish() []byte {
	for _, u := range a.uses {
		if a.labels[u.label] < 0 {
			panic("x86: a label was not placed")
		}
		binary.LittleEndian.PutUint32(a.code[u.end-4:], uint32(a.labels[u.label]-u.end))
	}
	return a.code
}

func (a *Assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *Assembler) word(w uint32) { a.code = binary.LittleEndian.AppendUint32(a.code, w) }

func (a *Assembler) distanceTo(l Label) {
	a.word(0)
	a.uses = append(a.uses, use{len(a.code), l})
}

// operands appends ModRM and what follows it. A short displacement counts in units of so many bytes.
func (a *Assembler) operands(reg uint8, rm Operand, unit int32) {
	const needsSIB, needsDisplacement, noIndex = 4, 5, 4
	if rm.kind == register {
		a.bytes(0xc0 | reg&7<<3 | rm.number&7)
		return
	}
	mod, short := byte(2), rm.offset/unit
	switch {
	case rm.offset == 0 && rm.number&7 != needsDisplacement:
		mod = 0
	case rm.offset%unit == 0 && short == int32(int8(short)):
		mod = 1
	}
	switch first := mod<<6 | reg&7<<3; {
	case rm.scale != 0:
		a.bytes(first|needsSIB, [...]byte{1: 0, 2: 1, 4: 2, 8: 3}[rm.scale]<<6|rm.index&7<<3|rm.number&7)
	case rm.number&7 == needsSIB:
		a.bytes(first|needsSIB, noIndex<<3|needsSIB)
	default:
		a.bytes(first | rm.number&7)
	}
	switch mod {
	case 1:
		a.bytes(byte(short))
	case 2:
		a.word(uint32(rm.offset))
	}
}

// extensions returns the bits R, X and B, which extend the numbers of registers to four bits.
func extensions(reg, rm Operand) byte { return reg.number>>3&1<<2 | rm.index>>3&1<<1 | rm.number>>3&1 }
