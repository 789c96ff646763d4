package float

// Unordered reports whether a or b is a NaN.
func (f *Arithmetic) Unordered(a, b uint64) bool {
	return max(f.magnitude(a), f.magnitude(b)) > f.infinity()
}

// ordinal maps the numbers to integers in the same order, with one zero.
func (f *Arithmetic) ordinal(a uint64) int64 {
	magnitude := int64(f.magnitude(f.Source(a)))
	return choose(a&f.sign != 0, -magnitude, magnitude)
}

// Eq reports whether a equals b. Like Lt and Le, it is false of a NaN.
func (f *Arithmetic) Eq(a, b uint64) bool { return f.ordinal(a) == f.ordinal(b) && !f.Unordered(a, b) }

// Lt reports whether a is less than b.
func (f *Arithmetic) Lt(a, b uint64) bool {
	return choose(f.ordinal(a) < f.ordinal(b), !f.Unordered(a, b), false)
}

// Le reports whether a is less than or equal to b.
func (f *Arithmetic) Le(a, b uint64) bool {
	return choose(f.ordinal(a) <= f.ordinal(b), !f.Unordered(a, b), false)
}

// rank maps the numbers to integers in the same order, with -0 below +0.
func (f *Arithmetic) rank(a uint64) uint64 { return a ^ choose(a&f.sign != 0, f.sign<<1-1, f.sign) }

// Min returns the smaller of a and b, where -0 is less than +0. It prefers a
// number to a NaN, except that a signalling NaN wins in IEEE mode.
func (f *Arithmetic) Min(a, b uint64) uint64 {
	if f.Unordered(a, b) {
		return f.chooseNaN(a, b)
	}
	return f.flushChoice(choose(f.rank(a) < f.rank(b), a, b))
}

// Max returns the larger of a and b, under the rules of Min.
func (f *Arithmetic) Max(a, b uint64) uint64 {
	if f.Unordered(a, b) {
		return f.chooseNaN(a, b)
	}
	return f.flushChoice(choose(f.rank(a) > f.rank(b), a, b))
}

// MinMaxFlushes reports whether Min and Max flush denormals.
func (f *Arithmetic) MinMaxFlushes() bool { return f.minMaxFlushes && f.FlushIn }

// flushChoice flushes the result of Min or Max, which is the same as flushing
// their sources, because flushing keeps the order.
func (f *Arithmetic) flushChoice(a uint64) uint64 { return choose(f.MinMaxFlushes(), f.flush(a), a) }

func (f *Arithmetic) chooseNaN(a, b uint64) uint64 {
	switch {
	case f.signalingWins && f.isSignaling(a):
		return a | f.quietBit()
	case f.signalingWins && f.isSignaling(b):
		return b | f.quietBit()
	case !f.isNaN(a):
		return f.flushChoice(a)
	case !f.isNaN(b):
		return f.flushChoice(b)
	case !f.hasIEEEMode:
		return a | f.quietBit()
	case f.firstOfTwo:
		return a
	}
	return b
}

// Class returns the number of the bit that selects a in v_cmp_class: 0 for a
// signalling NaN, 1 for a quiet one, and 2 to 9 for the kinds from -∞ up to +∞.
func (f Format) Class(a uint64) int {
	l, fromZero := &layouts[f], 0
	switch magnitude := l.magnitude(a); {
	case l.isNaN(a):
		return choose(l.isSignaling(a), 0, 1)
	case magnitude > l.largest:
		fromZero = 3
	case magnitude >= l.smallestNormal():
		fromZero = 2
	case magnitude > 0:
		fromZero = 1
	}
	const negativeZero, positiveZero = 5, 6
	return choose(a&l.sign != 0, negativeZero-fromZero, positiveZero+fromZero)
}
