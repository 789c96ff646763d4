package float

import (
	"math"
	"math/bits"
)

// A number is a finite value, significand × 2^(exponent-63). The significand is
// zero or has its top bit set. Its lowest bit is sticky: it also stands for any
// bits below it that were lost.
type number struct {
	significand uint64
	exponent    int
	negative    bool
}

// newNumber returns ±integer × 2^scale.
func newNumber(negative bool, integer uint64, scale int) number {
	zeros := bits.LeadingZeros64(integer)
	return number{integer << (zeros & 63), scale + 63 - zeros, negative}
}

// scaled returns n × 2^scale.
func (n number) scaled(scale int) number {
	const beyondEveryRange = 1 << 13
	n.exponent += max(-beyondEveryRange, min(scale, beyondEveryRange))
	return n
}

// unpack returns the value of a finite number.
func (l *layout) unpack(a uint64) number {
	exponent := int(l.magnitude(a) >> (l.fraction & 63))
	integer := a & (l.smallestNormal() - 1)
	if exponent > 0 || l.format == E8M0 {
		integer |= l.smallestNormal()
	} else {
		exponent = 1
	}
	return newNumber(a&l.sign != 0, integer, exponent-int(l.bias)-int(l.fraction))
}

// split cuts n below its first bits, of which there may be none. The rest is a
// fraction of the last place kept, in units of 2^-64.
func (n number) split(first int) (kept, rest uint64) {
	if first >= 0 {
		return n.significand >> uint(64-first), n.significand << uint(first)
	}
	return 0, wide{0, n.significand}.shiftRight(-first).low
}

// increment returns what a rounding adds to the rest of a number. A carry out of
// that sum rounds the magnitude up.
func (r Rounding) increment(negative bool, kept uint64) uint64 {
	switch r {
	case NearestEven:
		return 1<<63 - 1 + kept&1
	case choose(negative, TowardNegative, TowardPositive):
		return math.MaxUint64
	default:
		return 0
	}
}

// roundTo returns the first bits of n, rounded. They may carry into one more.
func (n number) roundTo(first int, r Rounding) uint64 {
	kept, rest := n.split(first)
	_, carry := bits.Add64(rest, r.increment(n.negative, kept), 0)
	return kept + carry
}

// place returns how many bits of n the format keeps, and what to add to those to
// encode them. Their leading bit, and any carry out of it, adds to the exponent.
func (l *layout) place(n number) (precision int, base uint64) {
	biased := min(n.exponent+int(l.bias), int(l.largest>>(l.fraction&63))+1)
	if biased < 1 {
		return int(l.fraction) + biased, 0
	}
	return int(l.fraction) + 1, uint64(biased-1) << (l.fraction & 63)
}

// round encodes n.
func (f *Arithmetic) round(n number) uint64 {
	precision, base := f.place(n)
	if n.significand == 0 || f.FlushOut && f.isTiny(n) {
		return f.pack(n.negative, 0)
	}
	return f.pack(n.negative, base+n.roundTo(precision, f.Rounding))
}

// isTiny reports whether n, rounded as if the exponent had no lower limit, is
// below the normal numbers. x86's flush-to-zero decides in the same way.
func (f *Arithmetic) isTiny(n number) bool {
	biased, precision := n.exponent+int(f.bias), int(f.fraction)+1
	return biased < 0 || biased == 0 && n.roundTo(precision, f.Rounding)>>precision == 0
}

func (f *Arithmetic) pack(negative bool, magnitude uint64) uint64 {
	switch {
	case magnitude > f.largest:
		return f.overflow(negative)
	case magnitude == 0 && f.specials == negativeZeroIsNaN:
		return 0
	}
	return f.signOf(negative) | magnitude
}

// overflow returns the result for a finite number that is too large.
func (f *Arithmetic) overflow(negative bool) uint64 {
	switch {
	case f.Saturate || f.specials == allFinite || f.Rounding.increment(negative, 0) == 0:
		return f.signOf(negative) | f.largest
	case f.specials == negativeZeroIsNaN:
		return f.sign
	}
	return f.signOf(negative) | f.infinity() // a NaN, in a format without infinities
}

// narrow rounds x to nearest in a format of 32 bits or fewer, if x is zero or
// well inside the normal numbers.
func (f *Arithmetic) narrow(x float64) (result uint64, ok bool) {
	pattern := math.Float64bits(x)
	sign := f.signOf(pattern >= doubleSign)
	dropped := (doubleFraction - f.fraction) & 63
	rebiased := pattern&^doubleSign - uint64(doubleBias-f.bias)<<doubleFraction
	kept := rebiased >> dropped
	if kept-f.smallestNormal() >= f.largest-f.smallestNormal() {
		return sign, x == 0
	}
	belowHalf := uint64(1)<<dropped>>1 - 1
	return sign | (rebiased+belowHalf+kept&1)>>dropped, true
}

// isHalfway reports whether x lies midway between two normal numbers.
func (l *layout) isHalfway(x float64) bool {
	return math.Float64bits(x)<<((64-doubleFraction+l.fraction)&63) == 1<<63
}

// A wide is a 128-bit significand.
type wide struct{ high, low uint64 }

// shiftRight sets the lowest bit if any that it drops is set.
func (w wide) shiftRight(by int) wide {
	var lost uint64
	switch {
	case by >= 128:
		w, lost = wide{}, w.high|w.low
	case by >= 64:
		w, lost = wide{0, w.high >> uint(by-64)}, w.low|w.high<<uint(128-by)
	default:
		w, lost = wide{w.high >> uint(by), w.high<<uint(64-by) | w.low>>uint(by)}, w.low<<uint(64-by)
	}
	w.low |= min(lost, 1)
	return w
}

// number returns ±w × 2^scale.
func (w wide) number(negative bool, scale int) number {
	if w.high == 0 {
		return newNumber(negative, w.low, scale)
	}
	excess := bits.Len64(w.high)
	return newNumber(negative, w.shiftRight(excess).low, scale+excess)
}

// fuse returns x×y + z. A sum that cancels is -0 if downward is set.
func fuse(x, y, z number, downward bool) number {
	// No significand has more than 53 bits, so these shifts lose nothing. They
	// leave room for a carry.
	var product wide
	product.high, product.low = bits.Mul64(x.significand>>1, y.significand)
	productScale, negative := x.exponent+y.exponent-125, x.negative != y.negative
	addend, addendScale := wide{z.significand >> 1, 0}, z.exponent-126

	scale := max(productScale, addendScale)
	if addend.high == 0 {
		scale = productScale
	} else if product.high == 0 {
		scale = addendScale
	}
	product = product.shiftRight(max(scale-productScale, 0))
	addend = addend.shiftRight(max(scale-addendScale, 0))

	if negative == z.negative {
		low, carry := bits.Add64(product.low, addend.low, 0)
		return wide{product.high + addend.high + carry, low}.number(negative, scale)
	}
	if product == addend {
		return number{negative: downward}
	}
	if product.high < addend.high || product.high == addend.high && product.low < addend.low {
		product, addend, negative = addend, product, z.negative
	}
	low, borrow := bits.Sub64(product.low, addend.low, 0)
	return wide{product.high - addend.high - borrow, low}.number(negative, scale)
}
