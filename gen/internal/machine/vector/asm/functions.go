package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"

	"github.com/tdgen/tdgen/internal/base/float"
)

// functions are the transcendental primitives on f32s. Each sums a series in
// double precision, to within 2^-43 of its value. That rounds to the same f32 as
// the portable code's double unless it is very near a tie, and then it is a NaN.
var functions = []struct {
	name    string
	compute func(vec) vec
}{{"exp2", exp2}, {"log2", log2}, {"sin", sin}, {"cos", cos}}

// inDoubles applies f to four lanes at a time, and rounds the results.
func inDoubles(a vec, f func(x vec, upper int) vec) vec {
	const dropped, doubt = 1 << 29, 1 << 12 // in a double's last places
	lowWord := func(word uint32) operand.Mem { return table(func(lane int) uint32 { return word * uint32(1-lane%2) }) }
	var halves [2]vec
	halves[0], halves[1] = toDoubles(asm.VCVTPS2PD, a)
	for upper, x := range halves {
		y := f(x, upper)
		fromTie := and(add(y, lowWord(dropped/2+doubt)), lowWord(dropped-2*doubt))
		halves[upper] = or(y, binary(asm.VPCMPEQQ, fromTie, splat(0)))
	}
	return fromDoubles(asm.VCVTPD2PSY, halves[0], halves[1])
}

// series returns the sum of coefficient(n) × x^n for n below terms.
func series(x vec, terms int, coefficient func(n float64) float64) vec {
	x, sum := inRegister(x), copied(double(coefficient(float64(terms-1))))
	for n := terms - 2; n >= 0; n-- {
		asm.VFMADD213PD(double(coefficient(float64(n))), x, sum)
	}
	return sum
}

// oddSeries is series for the odd powers.
func oddSeries(x vec, terms int, coefficient func(power float64) float64) vec {
	return binary(asm.VMULPD, x, series(binary(asm.VMULPD, x, x), terms, func(n float64) float64 { return coefficient(2*n + 1) }))
}

// taylor returns rate^n/n!. It only multiplies and divides, so that every host generates the same constants.
func taylor(rate, n float64) float64 {
	if n == 0 {
		return 1
	}
	return taylor(rate, n-1) * rate / n
}

func nearestWhole(x vec) vec { return withImmediate(fixed(asm.VROUNDPD), x, 0) }

func exp2(a vec) vec {
	// Beyond these every result is zero or infinite. A NaN is kept, as the second operand.
	a = binary(asm.VMINPS, single(200), binary(asm.VMAXPS, single(-200), a))
	return or(isNaN32(a), inDoubles(a, func(x vec, _ int) vec {
		whole := nearestWhole(x)
		power := series(binary(asm.VSUBPD, x, whole), 12, func(n float64) float64 { return taylor(math.Ln2, n) })
		// Added to 1.5 × 2^52, a whole number is the low bits, which go to the exponent.
		return add(power, withImmediate(asm.VPSLLQ, binary(asm.VADDPD, whole, double(0x1.8p52)), 52))
	}))
}

func log2(a vec) vec {
	a = inRegister(a)
	unusual := not(atMostUnsigned(sub(a, splat(f32.smallestNormal)), splat(f32.infinity-f32.smallestNormal-1)))
	// a is mantissa × 2^power, with the mantissa between √½ and √2.
	power := shiftRightSigned(sub(a, single(math.Sqrt2/2)), 23)
	var powers [2]vec
	powers[0], powers[1] = toDoubles(asm.VCVTDQ2PD, power)
	return inDoubles(or(sub(a, shiftLeft(power, 23)), unusual), func(mantissa vec, upper int) vec {
		// The logarithm is twice the inverse hyperbolic tangent of this.
		ratio := binary(asm.VDIVPD, binary(asm.VSUBPD, mantissa, double(1)), binary(asm.VADDPD, mantissa, double(1)))
		return binary(asm.VADDPD, powers[upper], oddSeries(ratio, 9, func(n float64) float64 { return 2 * math.Log2E / n }))
	})
}

// sineOfQuarter returns the sine of at most a quarter of a turn.
func sineOfQuarter(turns vec) vec {
	return oddSeries(turns, 10, func(n float64) float64 { return taylor(2*math.Pi, n) * (2 - math.Mod(n, 4)) })
}

func signOfDouble(x vec) vec { return and(x, double(math.Copysign(0, -1))) }

func sin(a vec) vec {
	a = inRegister(a)
	negativeZero := and(equal(a, splat(f32.sign)), splat(f32.sign))
	tiny := isTiny(and(a, splat(f32.sign-1)), f32.smallestNormal)
	return or(or(negativeZero, tiny), inDoubles(a, func(x vec, _ int) vec {
		turns := binary(asm.VSUBPD, x, nearestWhole(x))
		sign := signOfDouble(turns)
		mirrored := binary(asm.VSUBPD, or(sign, double(0.5)), turns)
		return sineOfQuarter(choose(compare(asm.VCMPPD, isAtMost, xor(turns, sign), double(0.25)), turns, mirrored))
	}))
}

func cos(a vec) vec {
	return inDoubles(a, func(x vec, _ int) vec {
		turns := binary(asm.VSUBPD, x, nearestWhole(x))
		return sineOfQuarter(binary(asm.VSUBPD, double(0.25), xor(turns, signOfDouble(turns))))
	})
}

// fma returns a×b + c, or a NaN where rounding that again to the format may go wrong.
func (f narrowFormat) fma(a, b, c vec) vec {
	sum := fusedMultiplyAdd(asm.VFMADD231PS, a, b, c)
	if f.droppedBits == 0 {
		return sum
	}
	// Ties are common, and harmless if the sum is exact. The product is, unless it
	// is out of range, and then either term can be had from the sum and the other.
	product := binary(asm.VMULPS, a, b)
	recovers := func(term, other vec) vec { return compare(asm.VCMPPS, isEqual, binary(asm.VSUBPS, sum, other), term) }
	exact := and(recovers(product, c), recovers(c, product))
	if f.format == float.BF16 {
		exact = and(exact, compare(asm.VCMPPS, isAtMost, single(0x1p-100), and(product, splat(f32.sign-1))))
	}
	return choose(exact, f.poisonTiny(sum), f.poisonTies(sum))
}

// overridingHandlers are for the conversions that do not round or flush as MODE says.
// They leave denormals, which the host may be flushing, to the portable code.
func overridingHandlers() {
	emit := func(name, signature string, needs []float.Format, suspect func(number) vec, f func(number) number) {
		kernel{name: name, signatures: []string{signature}, needs: needs, suspect: suspect,
			compute: func(a, _, _ number) number { return f(a) }}.emit()
	}
	withoutDenormals := func(a vec) vec { return or(a, isTiny(and(a, splat(f32.sign-1)), f32.smallestNormal)) }
	for _, f := range []narrowFormat{f16, bf16, f32} {
		emit("convert_ieee", f.name+" f64", nil, isQuietNaN64, func(a number) number {
			return wordsOfDoubles(toDoubles(asm.VCVTPS2PD, inLaneOrder(withoutDenormals(f.widen(a.lo)))))
		})
	}
	for _, f := range []narrowFormat{f16, bf16} {
		emit("convert_ieee", f.name+" f32", nil, f32.suspect, func(a number) number { return number{lo: f.widen(a.lo)} })
		emit("convert_ieee", "f32 "+f.name, []float.Format{f.format}, f.suspect, func(a number) number { return number{lo: f.narrow(a.lo)} })
	}
	emit("convert_ieee", "f64 f32", nil, f32.suspect, func(a number) number {
		tiny := isTiny(and(a.hi, splat(f32.sign-1)), uint32(math.Float64bits(0x1p-126)>>32))
		return number{lo: or(tiny, inLaneOrder(fromDoubles(asm.VCVTPD2PSY, doubles(a, false), doubles(a, true))))}
	})
	emit("convert_toward_zero", "f32 f16", []float.Format{float.F16}, f16.suspect, func(a number) number {
		const towardZero = 3
		x, halves := inRegister(a.lo), asm.XMM()
		asm.VCVTPS2PH(operand.U8(towardZero), x, halves)
		return number{lo: or(unary(asm.VPMOVZXWD, halves), isNaN32(x))}
	})
}
