package main

import (
	"unsafe"

	"github.com/tdgen/tdgen/internal/base/float"
)

func omodOffset(format float.Format) uintptr {
	return unsafe.Offsetof(aFrame.AppliesOmod) + 4*uintptr(format)
}

// doubles returns four lanes of a number as doubles: 0, 1, 4 and 5, or the others.
func doubles(n number, others bool) vec {
	switch {
	case n.hi == nil:
		return nil
	case others:
		return binary(asm.VPUNPCKHDQ, n.lo, n.hi)
	}
	return binary(asm.VPUNPCKLDQ, n.lo, n.hi)
}

// wordsOfDoubles undoes doubles.
func wordsOfDoubles(first, others vec) number {
	shuffle := func(order uint8) vec { return compare(asm.VSHUFPS, order, first, others) }
	return number{shuffle(0b10_00_10_00), shuffle(0b11_01_11_01)}
}

func onDoubles(a, b, c number, f func(a, b, c vec) vec) number {
	first := f(doubles(a, false), doubles(b, false), doubles(c, false))
	return wordsOfDoubles(first, f(doubles(a, true), doubles(b, true), doubles(c, true)))
}

// isQuietNaN64 finds the NaNs that the host's arithmetic gives.
func isQuietNaN64(n number) vec { return lessSigned(splat(0x7ff00000), and(n.hi, splat(0x7fffffff))) }

var needsF64 = []float.Format{float.F64}

func doubleHandlers() {
	emit := func(name, signature string, f func(a, b, c vec) vec) {
		kernel{name: name, signatures: over(signature, "f64"), needs: needsF64, suspect: isQuietNaN64,
			compute: func(a, b, c number) number { return onDoubles(a, b, c, f) }}.emit()
	}
	emit("add", "T T T", func(a, b, _ vec) vec { return binary(asm.VADDPD, a, b) })
	emit("sub", "T T T", func(a, b, _ vec) vec { return binary(asm.VSUBPD, a, b) })
	emit("mul", "T T T", func(a, b, _ vec) vec { return binary(asm.VMULPD, a, b) })
	emit("fma", "T T T T", func(a, b, c vec) vec { return fusedMultiplyAdd(asm.VFMADD231PD, a, b, c) })
	emit("sqrt", "T T", func(a, _, _ vec) vec { return unary(asm.VSQRTPD, a) })
	emit("rcp", "T T", func(a, _, _ vec) vec { return binary(asm.VDIVPD, double(1), a) })
	emit("rsq", "T T", func(a, _, _ vec) vec { return binary(asm.VDIVPD, double(1), unary(asm.VSQRTPD, a)) })
	for mode, name := range roundings {
		emit(name, "T T", func(a, _, _ vec) vec { return withImmediate(fixed(asm.VROUNDPD), a, uint8(mode)) })
	}
	// The host gives its second operand for two zeros, so both orders are merged. The
	// sign of -0 then survives an or and not an and.
	extreme := func(host instruction, merge func(a, b vec) vec) func(a, b, _ vec) vec {
		return func(a, b, _ vec) vec {
			return or(merge(binary(host, a, b), binary(host, b, a)), compare(asm.VCMPPD, isUnordered, a, b))
		}
	}
	emit("min", "T T T", extreme(asm.VMINPD, or))
	emit("max", "T T T", extreme(asm.VMAXPD, and))
	kernel{name: "ldexp", signatures: []string{"f64 i32 f64"}, needs: needsF64, suspect: isQuietNaN64, compute: func(a, n, _ number) number {
		exponent := add(n.lo, splat(1023))
		tooFar := lessUnsigned(splat(2045), sub(exponent, splat(1)))
		power := number{splat(0), or(shiftLeft(exponent, 20), tooFar)}
		return onDoubles(a, power, number{}, func(a, b, _ vec) vec { return binary(asm.VMULPD, a, b) })
	}}.emit()
	for _, test := range tests {
		kernel{name: test.name, signatures: []string{"f64 f64 bool"}, needs: needsF64, compute: func(a, b, c number) number {
			return number{lo: onDoubles(a, b, c, func(a, b, _ vec) vec { return compare(asm.VCMPPD, test.predicate, a, b) }).lo}
		}}.emit()
	}
}

// inLaneOrder swaps the middle quarters, which turns the order of doubles into that of toDoubles, and back.
func inLaneOrder(a vec) vec { return withImmediate(asm.VPERMQ, a, 0b11_01_10_00) }

func conversionHandlers() {
	emit := func(signature string, needs []float.Format, suspect func(number) vec, f func(number) number) {
		kernel{name: "convert", signatures: []string{signature}, needs: needs, suspect: suspect,
			compute: func(a, _, _ number) number { return f(a) }}.emit()
	}
	word := func(f func(vec) vec) func(number) number { return func(a number) number { return number{lo: f(a.lo)} } }
	needsF32 := []float.Format{float.F32}
	for _, f := range []narrowFormat{f16, bf16} {
		needs := []float.Format{float.F32, f.format}
		emit(f.name+" f32", needs, f32.suspect, word(f.widen))
		emit("f32 "+f.name, needs, f.suspect, word(f.narrow))
	}

	// The host gives the smallest integer for what is out of range.
	isSmallest := func(n number) vec { return equal(n.lo, splat(1<<31)) }
	emit("i32 f32", needsF32, nil, word(func(a vec) vec { return unary(asm.VCVTDQ2PS, a) }))
	emit("u32 f32", needsF32, nil, word(func(a vec) vec {
		high, low := unary(asm.VCVTDQ2PS, shiftRight(a, 16)), unary(asm.VCVTDQ2PS, and(a, splat(0xffff)))
		return fusedMultiplyAdd(asm.VFMADD231PS, high, single(1<<16), low)
	}))
	emit("f32 i32", nil, isSmallest, word(func(a vec) vec { return unary(asm.VCVTTPS2DQ, a) }))
	emit("f32 u32", nil, nil, word(func(a vec) vec {
		a = binary(asm.VMAXPS, a, splat(0)) // of a NaN too
		small := unary(asm.VCVTTPS2DQ, a)
		large := unary(asm.VCVTTPS2DQ, binary(asm.VSUBPS, a, single(1<<31)))
		saturated := or(or(large, splat(1<<31)), shiftRightSigned(large, 31))
		return choose(small, saturated, small)
	}))

	widen := func(convert instruction) func(number) number {
		return func(a number) number { return wordsOfDoubles(toDoubles(convert, inLaneOrder(a.lo))) }
	}
	narrow := func(convert instruction) func(number) number {
		return func(a number) number {
			return number{lo: inLaneOrder(fromDoubles(convert, doubles(a, false), doubles(a, true)))}
		}
	}
	both := []float.Format{float.F32, float.F64}
	emit("f32 f64", both, isQuietNaN64, widen(asm.VCVTPS2PD))
	emit("f64 f32", both, f32.suspect, narrow(asm.VCVTPD2PSY))
	emit("i32 f64", nil, nil, widen(asm.VCVTDQ2PD))
	emit("f64 i32", nil, isSmallest, narrow(asm.VCVTTPD2DQY))
	emit("u32 f64", nil, nil, func(a number) number {
		// Under the exponent of 2^52, a word is the last place.
		biased := number{a.lo, splat(0x43300000)}
		return onDoubles(biased, number{}, number{}, func(a, _, _ vec) vec { return binary(asm.VSUBPD, a, double(1<<52)) })
	})
}
