package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/tdgen/tdgen/internal/base/float"
)

// The predicates of VCMPPS, none of which signals.
const (
	isEqual     = 0x00
	isUnordered = 0x03
	isLess      = 0x11
	isAtMost    = 0x12
)

func compare(emit instruction, predicate uint8, a, b vec) vec {
	first, result := inRegister(a), asm.YMM()
	emit(operand.U8(predicate), b, first, result)
	return result
}

func isNaN32(a vec) vec { return compare(asm.VCMPPS, isUnordered, a, a) }

func single(x float32) operand.Mem { return splat(math.Float32bits(x)) }

func double(x float64) operand.Mem {
	return table(func(lane int) uint32 { return uint32(math.Float64bits(x) >> (lane % 2 * 32)) })
}

// A narrowFormat is a float of one word, which is computed as an f32.
type narrowFormat struct {
	name   string
	format float.Format
	widen  func(vec) vec
	// narrow rounds. Where the result may be wrong, or is a NaN, it gives what suspect finds.
	narrow  func(vec) vec
	suspect func(number) vec

	sign, infinity, one, smallestNormal uint32
	// A second rounding can go wrong where an f32 is a tie in these bits, or is below normalFrom.
	droppedBits uint32
	normalFrom  float32
}

func same(a vec) vec { return a }

// A 16-bit result is suspect if it has the bits above those set.
func isMarked(n number) vec { return n.lo }

var (
	f32 = narrowFormat{
		name: "f32", format: float.F32, widen: same, narrow: same, suspect: func(n number) vec { return isNaN32(n.lo) },
		sign: 1 << 31, infinity: 0x7f800000, one: 0x3f800000, smallestNormal: 1 << 23,
	}
	f16 = narrowFormat{
		name: "f16", format: float.F16, widen: widenF16, narrow: narrowF16, suspect: isMarked,
		sign: 1 << 15, infinity: 0x7c00, one: 0x3c00, smallestNormal: 1 << 10, droppedBits: 0x1fff, normalFrom: 0x1p-14,
	}
	bf16 = narrowFormat{
		name: "bf16", format: float.BF16, widen: func(a vec) vec { return shiftLeft(a, 16) }, narrow: narrowBF16, suspect: isMarked,
		sign: 1 << 15, infinity: 0x7f80, one: 0x3f80, smallestNormal: 1 << 7, droppedBits: 0xffff, normalFrom: 0x1p-126,
	}
)

func widenF16(a vec) vec {
	a = inRegister(a)
	halves := withImmediate(asm.VPERMQ, binary(asm.VPACKUSDW, a, a), 0b1000)
	return unary(asm.VCVTPH2PS, inRegister(halves).AsX())
}

func narrowF16(a vec) vec {
	a, halves := inRegister(a), asm.XMM()
	asm.VCVTPS2PH(operand.U8(0), a, halves)
	return or(unary(asm.VPMOVZXWD, halves), isNaN32(a))
}

func narrowBF16(a vec) vec {
	a = inRegister(a)
	odd := and(shiftRight(a, 16), splat(1))
	return or(shiftRight(add(add(a, odd), splat(0x7fff)), 16), isNaN32(a))
}

// isTiny reports whether a magnitude is below a limit, and not zero.
func isTiny(magnitude vec, limit uint32) vec {
	return atMostUnsigned(sub(magnitude, splat(1)), splat(limit-2))
}

// poisonTiny makes a NaN of an f32 that the format would round again as a denormal.
func (f narrowFormat) poisonTiny(a vec) vec {
	if f.droppedBits == 0 {
		return a
	}
	return or(a, isTiny(and(a, splat(0x7fffffff)), math.Float32bits(f.normalFrom)))
}

// poisonTies does so too where an f32 is halfway between two of the format's numbers.
func (f narrowFormat) poisonTies(a vec) vec {
	if f.droppedBits == 0 {
		return a
	}
	return or(f.poisonTiny(a), equal(and(a, splat(f.droppedBits)), splat(f.droppedBits/2+1)))
}

func fusedMultiplyAdd(emit instruction, a, b, c vec) vec {
	sum := copied(c)
	emit(b, inRegister(a), sum)
	return sum
}

// roundings are the primitives that round to a whole number, by the immediate of VROUNDPS.
var roundings = [...]string{"round_even", "floor", "ceil", "trunc"}

func floatHandlers() {
	for _, f := range []narrowFormat{f32, f16, bf16} {
		f.arithmeticHandlers()
		f.bitHandlers()
	}
	doubleHandlers()
	conversionHandlers()
	overridingHandlers()
}

func (f narrowFormat) arithmeticHandlers() {
	emit := func(name, signature string, compute func(a, b, c vec) vec) {
		k := kernel{name: name, signatures: over(signature, f.name), needs: []float.Format{f.format}, suspect: f.suspect}
		narrow := f.narrow
		if signature == "T T bool" {
			narrow, k.suspect = same, nil
		}
		k.compute = func(a, b, c number) number {
			args := []vec{f.widen(a.lo), b.lo, c.lo}
			for i := 1; i < 3 && signature != "T i32 T" && args[i] != nil; i++ {
				args[i] = f.widen(args[i])
			}
			return number{lo: narrow(compute(args[0], args[1], args[2]))}
		}
		k.emit()
	}
	// An f32 has more than twice the bits of the others, so one of these can be rounded twice.
	emit("add", "T T T", func(a, b, _ vec) vec { return binary(asm.VADDPS, a, b) })
	emit("sub", "T T T", func(a, b, _ vec) vec { return binary(asm.VSUBPS, a, b) })
	emit("mul", "T T T", func(a, b, _ vec) vec { return f.poisonTiny(binary(asm.VMULPS, a, b)) })
	emit("sqrt", "T T", func(a, _, _ vec) vec { return unary(asm.VSQRTPS, a) })
	emit("rcp", "T T", func(a, _, _ vec) vec { return f.poisonTiny(binary(asm.VDIVPS, single(1), a)) })
	emit("fma", "T T T T", f.fma)
	for _, function := range functions {
		emit(function.name, "T T", func(a, _, _ vec) vec { return f.poisonTies(function.compute(a)) })
	}
	if f.format == float.F32 {
		emit("negated_fma", "T T T T", func(a, b, c vec) vec { return fusedMultiplyAdd(asm.VFNMADD231PS, a, b, c) })
	}
	emit("rsq", "T T", func(a, _, _ vec) vec {
		root := func(x vec) vec { return binary(asm.VDIVPD, double(1), unary(asm.VSQRTPD, x)) }
		low, high := toDoubles(asm.VCVTPS2PD, a)
		return f.poisonTies(fromDoubles(asm.VCVTPD2PSY, root(low), root(high)))
	})
	emit("ldexp", "T i32 T", func(a, n, _ vec) vec {
		exponent := add(n, splat(127))
		tooFar := lessUnsigned(splat(253), sub(exponent, splat(1)))
		return f.poisonTiny(binary(asm.VMULPS, or(shiftLeft(exponent, 23), tooFar), a))
	})
	for mode, name := range roundings {
		emit(name, "T T", func(a, _, _ vec) vec { return withImmediate(fixed(asm.VROUNDPS), a, uint8(mode)) })
	}
	for _, test := range tests {
		emit(test.name, "T T bool", func(a, b, _ vec) vec { return compare(asm.VCMPPS, test.predicate, a, b) })
	}
}

var tests = []struct {
	name      string
	predicate uint8
}{{"eq", isEqual}, {"lt", isLess}, {"le", isAtMost}, {"unordered", isUnordered}}

// bitHandlers are for the primitives that round nothing. They leave NaNs and
// denormals, which alone depend on MODE, to the portable code.
func (f narrowFormat) bitHandlers() {
	emit := func(name, signature string, compute func(a, b vec) vec) {
		kernel{name: name, signatures: over(signature, f.name), suspect: f.suspect, compute: func(a, b, _ number) number {
			return number{lo: compute(inRegister(a.lo), b.lo)}
		}}.emit()
	}
	magnitude := func(a vec) vec { return and(a, splat(f.sign-1)) }
	isNaN := func(a vec) vec { return lessSigned(splat(f.infinity), magnitude(a)) }
	// As signed integers the numbers are in order, unless both are negative.
	extreme := func(usually, ifBothNegative instruction) func(a, b vec) vec {
		return func(a, b vec) vec {
			b = inRegister(b)
			unordered := or(isNaN(a), isNaN(b))
			if f.sign != 1<<31 {
				a, b = shiftLeft(a, 16), shiftLeft(b, 16)
			}
			result := choose(and(a, b), binary(ifBothNegative, a, b), binary(usually, a, b))
			if f.sign != 1<<31 {
				result = shiftRight(result, 16)
			}
			return or(or(result, unordered), isTiny(magnitude(result), f.smallestNormal))
		}
	}
	emit("min", "T T T", extreme(asm.VPMINSD, asm.VPMAXSD))
	emit("max", "T T T", extreme(asm.VPMAXSD, asm.VPMINSD))
	emit("clamp_unit", "T T", func(a, _ vec) vec {
		positive := atMostUnsigned(a, splat(f.sign-1))
		result := and(binary(asm.VPMINUD, a, splat(f.one)), positive)
		return or(or(result, isNaN(a)), isTiny(result, f.smallestNormal))
	})
	onWords("class_number", over("T u32", f.name), func(a, _ vec) vec {
		m := magnitude(a)
		reaches := func(limit uint32) vec { return lessSigned(splat(limit-1), m) } // -1 or 0
		below := add(add(reaches(1), reaches(f.smallestNormal)), reaches(f.infinity))
		negative := lessUnsigned(splat(f.sign-1), a)
		ofNumber := choose(negative, add(below, splat(5)), sub(splat(6), below))
		return choose(reaches(f.infinity+1), and(reaches(f.infinity+f.smallestNormal/2), splat(1)), ofNumber)
	})
	onWords("flush", over("T T", f.name), func(a, _ vec) vec {
		a = inRegister(a)
		return andNot(a, and(equal(and(a, splat(f.infinity)), splat(0)), splat(f.sign-1)))
	})
	// Away from the ends of the range, omod changes only the exponent. The rest is suspect.
	kernel{name: "omod", signatures: over("T u32 T", f.name), suspect: f.suspect, compute: func(a, omod, _ number) number {
		x := inRegister(a.lo)
		applies := broadcast(inFrame(omodOffset(f.format)))
		steps := table(func(lane int) uint32 { return []uint32{0, 1, 2, math.MaxUint32}[lane%4] * f.smallestNormal })
		inMiddle := atMostUnsigned(sub(magnitude(x), splat(2*f.smallestNormal)), splat(f.infinity-4*f.smallestNormal-1))
		scaled := or(add(x, binary(asm.VPERMD, omod.lo, steps)), not(inMiddle))
		return number{lo: choose(andNot(applies, equal(x, splat(0))), scaled, x)}
	}}.emit()
}

// toDoubles converts the first and the last four lanes.
func toDoubles(convert instruction, a vec) (low, high vec) {
	whole, upper := inRegister(a), asm.XMM()
	asm.VEXTRACTF128(operand.U8(1), whole, upper)
	return unary(convert, whole.AsX()), unary(convert, upper)
}

func fromDoubles(convert instruction, low, high vec) vec {
	var halves [2]reg.VecVirtual
	for i, doubles := range []vec{low, high} {
		halves[i] = asm.YMM()
		convert(doubles, halves[i].AsX())
	}
	result := asm.YMM()
	asm.VINSERTF128(operand.U8(1), halves[1].AsX(), halves[0], result)
	return result
}
