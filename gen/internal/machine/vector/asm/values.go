package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vec is eight lanes of 32 bits, in a register or in memory. The functions here
// let a handler be written as an expression: each emits an instruction into a
// new register, and returns that.
type vec = operand.Op

// An instruction is one of avo's, which takes its operands in reverse order.
type instruction = func(...operand.Op)

func fixed(f func(a, b, c operand.Op)) instruction {
	return func(ops ...operand.Op) { f(ops[0], ops[1], ops[2]) }
}

func inRegister(v vec) reg.VecVirtual {
	if r, ok := v.(reg.VecVirtual); ok {
		return r
	}
	return copied(v)
}

func copied(v vec) reg.VecVirtual {
	return unary(func(ops ...operand.Op) { asm.VMOVDQU(ops[0], ops[1]) }, v)
}

func unary(emit instruction, a vec) reg.VecVirtual {
	result := asm.YMM()
	emit(a, result)
	return result
}

func binary(emit instruction, a, b vec) vec {
	first, result := inRegister(a), asm.YMM()
	emit(b, first, result)
	return result
}

func withImmediate(emit instruction, a vec, n uint8) vec { return binary(emit, a, operand.U8(n)) }

func add(a, b vec) vec    { return binary(asm.VPADDD, a, b) }
func sub(a, b vec) vec    { return binary(asm.VPSUBD, a, b) }
func and(a, b vec) vec    { return binary(fixed(asm.VPAND), a, b) }
func or(a, b vec) vec     { return binary(fixed(asm.VPOR), a, b) }
func xor(a, b vec) vec    { return binary(fixed(asm.VPXOR), a, b) }
func andNot(a, b vec) vec { return binary(fixed(asm.VPANDN), b, a) } // a &^ b
func not(a vec) vec       { return xor(a, splat(0xffffffff)) }

func shiftLeft(a vec, n uint8) vec        { return withImmediate(asm.VPSLLD, a, n) }
func shiftRight(a vec, n uint8) vec       { return withImmediate(asm.VPSRLD, a, n) }
func shiftRightSigned(a vec, n uint8) vec { return withImmediate(asm.VPSRAD, a, n) }

// The comparisons give all ones where they hold.

func equal(a, b vec) vec      { return binary(asm.VPCMPEQD, a, b) }
func lessSigned(a, b vec) vec { return binary(asm.VPCMPGTD, b, a) }

func atMostUnsigned(a, b vec) vec {
	a = inRegister(a)
	return equal(binary(asm.VPMINUD, a, b), a)
}

// choose gives yes in the lanes where condition has its highest bit set.
func choose(condition, yes, no vec) vec {
	condition, no = inRegister(condition), inRegister(no)
	result := asm.YMM()
	asm.VBLENDVPS(condition, yes, no, result)
	return result
}

// broadcast returns a word of memory or of a general register in every lane.
func broadcast(word operand.Op) vec {
	if r, ok := word.(reg.Register); ok {
		x := asm.XMM()
		asm.VMOVD(r, x)
		word = x
	}
	return unary(asm.VPBROADCASTD, word)
}

var tables = map[[8]uint32]operand.Mem{}

// table returns a constant that has the given lanes.
func table(of func(lane int) uint32) operand.Mem {
	var words [8]uint32
	for lane := range words {
		words[lane] = of(lane)
	}
	if _, known := tables[words]; !known {
		tables[words] = asm.StaticGlobal(fmt.Sprint("constant", len(tables)))
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, word := range words {
			asm.AppendDatum(operand.U32(word))
		}
	}
	return tables[words]
}

func splat(word uint32) operand.Mem { return table(func(int) uint32 { return word }) }

// chunks is how many vecs make 32 lanes.
const chunks = 4

// laneBits returns, for a mask in every lane, each lane's own bit of a chunk as its highest bit.
func laneBits(mask vec, chunk int) vec {
	return binary(asm.VPSLLVD, mask, table(func(lane int) uint32 { return uint32(31 - 8*chunk - lane) }))
}

// gatherSigns puts the highest bits of 32 lanes in a general register.
func gatherSigns(v [chunks]vec, into reg.Register) {
	bytes := binary(asm.VPACKSSWB, binary(asm.VPACKSSDW, v[0], v[1]), binary(asm.VPACKSSDW, v[2], v[3]))
	// Packing works within each half of a register, and leaves their words interleaved.
	order := table(func(lane int) uint32 { return uint32(lane/2 + lane%2*4) })
	asm.VPMOVMSKB(binary(asm.VPERMD, order, bytes), into)
}

// lanesAt returns a chunk of the 32 lanes being computed.
func lanesAt(pointer reg.Register, chunk int) operand.Mem {
	return operand.Mem{Base: pointer, Index: half, Scale: 1, Disp: 32 * chunk}
}
