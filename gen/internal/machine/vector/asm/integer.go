package main

import (
	"math/bits"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// over returns a signature for each of some types, which T stands for.
func over(signature string, types ...string) (signatures []string) {
	for _, t := range types {
		signatures = append(signatures, strings.ReplaceAll(signature, "T", t))
	}
	return signatures
}

// onWords emits a primitive whose arguments and result have one word each.
func onWords(name string, signatures []string, f func(a, b vec) vec) {
	kernel{name: name, signatures: signatures, compute: func(a, b, _ number) number { return number{lo: f(a.lo, b.lo)} }}.emit()
}

func by(emit instruction) func(a, b vec) vec { return func(a, b vec) vec { return binary(emit, a, b) } }

func lessUnsigned(a, b vec) vec { return not(atMostUnsigned(b, a)) }

func integerHandlers() {
	both := func(signature string) []string { return over(signature, "u32", "i32") }
	unsigned := func(signature string) []string { return over(signature, "u32") }
	signed := func(signature string) []string { return over(signature, "i32") }

	onWords("reinterpret", unsigned("T T"), func(a, _ vec) vec { return a })
	onWords("add", both("T T T"), add)
	onWords("sub", both("T T T"), sub)
	onWords("mul", both("T T T"), by(asm.VPMULLD))
	onWords("and", both("T T T"), and)
	onWords("or", both("T T T"), or)
	onWords("xor", both("T T T"), xor)
	onWords("shl", both("T u32 T"), by(asm.VPSLLVD))
	onWords("shr", unsigned("T u32 T"), by(asm.VPSRLVD))
	onWords("shr", signed("T u32 T"), by(asm.VPSRAVD))
	onWords("min", unsigned("T T T"), by(asm.VPMINUD))
	onWords("min", signed("T T T"), by(asm.VPMINSD))
	onWords("max", unsigned("T T T"), by(asm.VPMAXUD))
	onWords("max", signed("T T T"), by(asm.VPMAXSD))
	onWords("abs", signed("T T"), func(a, _ vec) vec { return unary(asm.VPABSD, a) })
	onWords("mul_high", unsigned("T T T"), func(a, b vec) vec { return product(asm.VPMULUDQ, a, b).hi })
	onWords("mul_high", signed("T T T"), func(a, b vec) vec { return product(asm.VPMULDQ, a, b).hi })

	onWords("and_not", unsigned("T T T"), andNot)
	onWords("bit", unsigned("T u32 bool"), func(a, n vec) vec { return shiftLeft(binary(asm.VPSRLVD, a, n), 31) })
	kernel{name: "shift_add", signatures: both("T u32 T T"), compute: func(a, n, c number) number {
		return number{lo: add(binary(asm.VPSLLVD, a.lo, and(n.lo, splat(31))), c.lo)}
	}}.emit()

	onWords("ne", both("T T bool"), func(a, b vec) vec { return not(equal(a, b)) })
	onWords("eq", both("T T bool"), equal)
	onWords("lt", unsigned("T T bool"), lessUnsigned)
	onWords("le", unsigned("T T bool"), atMostUnsigned)
	onWords("lt", signed("T T bool"), lessSigned)
	onWords("le", signed("T T bool"), func(a, b vec) vec { return not(lessSigned(b, a)) })

	onWords("saturating_add", unsigned("T T T"), func(a, b vec) vec { return add(binary(asm.VPMINUD, not(b), a), b) })
	onWords("saturating_sub", unsigned("T T T"), func(a, b vec) vec { return sub(binary(asm.VPMAXUD, a, b), b) })
	limitToward := func(a vec) vec { return xor(shiftRightSigned(a, 31), splat(0x7fffffff)) }
	onWords("saturating_add", signed("T T T"), func(a, b vec) vec {
		sum := add(a, b)
		return choose(and(xor(sum, a), xor(sum, b)), limitToward(a), sum)
	})
	onWords("saturating_sub", signed("T T T"), func(a, b vec) vec {
		difference := sub(a, b)
		return choose(and(xor(difference, a), xor(a, b)), limitToward(a), difference)
	})

	onWords("reverse", both("T T"), reverse)
	onWords("count_ones", both("T u32"), countOnes)
	kernel{name: "permute_bytes", signatures: unsigned("T T T T"), compute: permuteBytes}.emit()
	wideIntegerHandlers()
}

// product returns all 64 bits of a product. The instruction multiplies only the even lanes.
func product(multiply instruction, a, b vec) number {
	a, b = inRegister(a), inRegister(b)
	even := binary(multiply, a, b)
	odd := binary(multiply, withImmediate(asm.VPSRLQ, a, 32), withImmediate(asm.VPSRLQ, b, 32))
	interleave := func(evens, odds vec) vec {
		result := asm.YMM()
		asm.VPBLENDD(operand.U8(0xaa), odds, evens, result)
		return result
	}
	return number{interleave(even, withImmediate(asm.VPSLLQ, odd, 32)), interleave(withImmediate(asm.VPSRLQ, even, 32), odd)}
}

// byteTable returns a constant that has the given bytes in each of its halves.
func byteTable(of func(i uint8) uint8) vec {
	return table(func(lane int) (word uint32) {
		for i := range 4 {
			word |= uint32(of(uint8(lane%4*4+i))) << (8 * i)
		}
		return word
	})
}

// byNibbles looks up the low and the high four bits of each byte.
func byNibbles(a vec, low, high func(nibble uint8) uint8) (ofLow, ofHigh vec) {
	a, nibbles := inRegister(a), splat(0x0f0f0f0f)
	return binary(asm.VPSHUFB, byteTable(low), and(a, nibbles)), binary(asm.VPSHUFB, byteTable(high), and(shiftRight(a, 4), nibbles))
}

func reverse(a, _ vec) vec {
	bytes := or(byNibbles(a, bits.Reverse8, func(nibble uint8) uint8 { return bits.Reverse8(nibble << 4) }))
	return binary(asm.VPSHUFB, bytes, byteTable(func(i uint8) uint8 { return i ^ 3 }))
}

func countOnes(a, _ vec) vec {
	count := func(nibble uint8) uint8 { return uint8(bits.OnesCount8(nibble)) }
	ofPairs := binary(asm.VPMADDUBSW, add(byNibbles(a, count, count)), splat(0x01010101))
	return binary(asm.VPMADDWD, ofPairs, splat(0x00010001))
}

func permuteBytes(high, low, selectors number) number {
	selector := binary(asm.VPMINUB, selectors.lo, splat(0x0d0d0d0d))
	lookUp := func(of func(selector uint8) uint8) vec { return binary(asm.VPSHUFB, byteTable(of), selector) }
	// source is the byte, of eight, that a selector takes whole or takes the sign of.
	source := func(selector uint8) uint8 {
		if selector >= 8 {
			return 2*(selector-8) + 1
		}
		return selector
	}
	from := func(word vec, first uint8) vec {
		const none = 0x80
		within := lookUp(func(selector uint8) uint8 {
			if selector >= 12 || source(selector)&4 != first {
				return none
			}
			return source(selector) & 3
		})
		return binary(asm.VPSHUFB, word, or(within, byteTable(func(i uint8) uint8 { return i &^ 3 })))
	}
	chosen := or(from(low.lo, 0), from(high.lo, 4))
	signs := binary(asm.VPCMPGTB, splat(0), chosen)
	isWhole := binary(asm.VPCMPGTB, splat(0x08080808), selector)
	isOnes := binary(asm.VPCMPEQB, selector, splat(0x0d0d0d0d))
	return number{lo: or(or(and(isWhole, chosen), andNot(signs, isWhole)), isOnes)}
}

func wideIntegerHandlers() {
	emit := func(name string, signatures []string, f func(a, b number) number) {
		kernel{name: name, signatures: signatures, compute: func(a, b, _ number) number { return f(a, b) }}.emit()
	}
	both := func(signature string) []string { return over(signature, "u64", "i64") }
	sum := func(a, b number) number {
		first := inRegister(a.lo)
		lo := add(first, b.lo)
		noCarry := atMostUnsigned(first, lo) // -1 or 0
		return number{lo, add(add(add(noCarry, splat(1)), a.hi), b.hi)}
	}
	emit("add", both("T T T"), sum)
	emit("mul_wide", []string{"u32 u32 u64"}, func(a, b number) number { return product(asm.VPMULUDQ, a.lo, b.lo) })
	emit("mul_wide", []string{"i32 i32 i64"}, func(a, b number) number { return product(asm.VPMULDQ, a.lo, b.lo) })
	kernel{name: "shift_add", signatures: both("T u32 T T"), compute: func(a, n, c number) number {
		count, lo := and(n.lo, splat(31)), inRegister(a.lo)
		carried := binary(asm.VPSRLVD, lo, sub(splat(32), count))
		return sum(number{binary(asm.VPSLLVD, lo, count), or(binary(asm.VPSLLVD, a.hi, count), carried)}, c)
	}}.emit()
	emit("sub", both("T T T"), func(a, b number) number {
		return number{sub(a.lo, b.lo), add(sub(a.hi, b.hi), lessUnsigned(a.lo, b.lo))}
	})
	emit("mul", both("T T T"), func(a, b number) number {
		low := product(asm.VPMULUDQ, a.lo, b.lo)
		return number{low.lo, add(low.hi, add(binary(asm.VPMULLD, a.lo, b.hi), binary(asm.VPMULLD, a.hi, b.lo)))}
	})

	// A shift by 32 or more leaves nothing, and a negative count is a large one.
	left, right := by(asm.VPSLLVD), by(asm.VPSRLVD)
	counts := func(n number) (count, upTo32, past32 vec) {
		count = binary(asm.VPMINUD, n.lo, splat(64))
		return count, sub(splat(32), count), sub(count, splat(32))
	}
	emit("shl", both("T u32 T"), func(a, n number) number {
		count, upTo32, past32 := counts(n)
		lo := inRegister(a.lo)
		return number{left(lo, count), or(left(a.hi, count), or(right(lo, upTo32), left(lo, past32)))}
	})
	shiftedRight := func(a, n number) number {
		count, upTo32, past32 := counts(n)
		hi := inRegister(a.hi)
		return number{or(right(a.lo, count), or(left(hi, upTo32), right(hi, past32))), right(hi, count)}
	}
	emit("shr", over("T u32 T", "u64"), shiftedRight)
	emit("shr", over("T u32 T", "i64"), func(a, n number) number {
		// A negative number is shifted as its complement.
		sign := shiftRightSigned(a.hi, 31)
		shifted := shiftedRight(number{xor(sign, a.lo), xor(sign, a.hi)}, n)
		return number{xor(shifted.lo, sign), xor(shifted.hi, sign)}
	})

	emit("eq", both("T T bool"), func(a, b number) number { return number{lo: and(equal(a.lo, b.lo), equal(a.hi, b.hi))} })
	for _, order := range []struct {
		t        string
		lessHigh func(a, b vec) vec
	}{{"u64", lessUnsigned}, {"i64", lessSigned}} {
		less := func(a, b number) vec {
			return choose(equal(a.hi, b.hi), lessUnsigned(a.lo, b.lo), order.lessHigh(a.hi, b.hi))
		}
		either := func(first vec, a, b number) number {
			return number{choose(first, a.lo, b.lo), choose(first, a.hi, b.hi)}
		}
		emit("lt", over("T T bool", order.t), func(a, b number) number { return number{lo: less(a, b)} })
		emit("le", over("T T bool", order.t), func(a, b number) number { return number{lo: not(less(b, a))} })
		emit("min", over("T T T", order.t), func(a, b number) number { return either(less(a, b), a, b) })
		emit("max", over("T T T", order.t), func(a, b number) number { return either(less(a, b), b, a) })
	}
}
