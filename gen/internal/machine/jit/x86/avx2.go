package x86

// AVX2 makes an Assembler say each Vector in the instructions of AVX2, on 8 words. A mask is then a vector, of whose
// words only the highest bit counts. There is no VPick, VFloatOf or VTruncate, and VLogic has only OrDifference.
type AVX2 struct {
	Scratch     Operand // a vector register for its own use
	Zeros, Ones Operand // vectors in memory
}

// The instructions that only AVX2 has.
var (
	VBlendByConstant = vector(p66, t0F3A, 0x02) // the second where the immediate has a bit
	VTestSigns       = vector(p66, t0F38, 0x0e) // sets Zero if the destination and the second have none in common

	equal        = vector(p66, t0F, 0x76)
	greater      = vector(p66, t0F, 0x66)
	blendBySigns = vector(p66, t0F3A, 0x4a)
	storeBySigns = vector(p66, t0F38, 0x8e)
	fromGeneral  = Vector{encoding: encoding{p66, t0F, 0, 0x6e}, narrow: true}
)

// Signs puts the highest bit of each word in a general register.
func (a *Assembler) Signs(into, from Operand) { a.vex(vector(0, t0F, 0x50), into, None, from) }

func (a *Assembler) vex(v Vector, dst, first, b Operand) {
	long := byte(1)
	if v.narrow {
		long = 0
	}
	v.wide = 0
	if a.Mask(Mask{v.encoding, long}, dst, first, b); v.hasImmediate {
		a.bytes(v.immediate)
	}
}

// inRegister returns a source in a register.
func (a *Assembler) inRegister(b Operand) Operand {
	switch {
	case b.IsRegister():
		return b
	case b.isBroadcast:
		a.vex(VFill, a.AVX2.Scratch, None, b)
	default:
		a.vex(VLoad, a.AVX2.Scratch, None, b)
	}
	return a.AVX2.Scratch
}

func (a *Assembler) inAVX2(v Vector, dst, first, b Operand) {
	scratch, mask, isMasked := a.AVX2.Scratch, R(int(v.mask)), v.mask != 0
	if b.isBroadcast && !v.element {
		b = a.inRegister(b)
	}
	result := dst
	if isMasked {
		result = scratch
	}
	switch v.encoding {
	case VBlend.encoding:
		a.vex(blendBySigns.With(mask.number<<4), dst, first, b)
	case VGather.encoding:
		a.vex(v, dst, mask, b)
	case VLogic.encoding:
		a.vex(VXor, scratch, first, b)
		a.vex(VOr, dst, dst, scratch)
	case VFillGeneral.encoding:
		a.vex(fromGeneral, dst, None, b)
		a.vex(VFill, dst, None, dst)
	case VStore.encoding:
		if isMasked {
			v, first = storeBySigns, mask
		}
		a.vex(v, dst, first, b)
	case VCompare.encoding, VCompareSigned.encoding, VCompareFloat.encoding, VTest.encoding, VTestNone.encoding:
		if a.compare(v, result, first, b); isMasked {
			a.vex(VAnd, dst, result, mask)
		}
	default:
		if a.vex(v, result, first, b); isMasked {
			a.vex(blendBySigns.With(mask.number<<4), dst, dst, result)
		}
	}
}

// compare needs a dst that is not the first source.
func (a *Assembler) compare(v Vector, dst, first, b Operand) {
	isOpposite := false
	switch predicate := v.immediate; {
	case v.encoding == VCompareFloat.encoding:
		a.vex(v, dst, first, b)
	case v.encoding == VTest.encoding, v.encoding == VTestNone.encoding:
		a.vex(VAnd, dst, first, b)
		a.vex(equal, dst, dst, a.AVX2.Zeros)
		isOpposite = v.encoding == VTest.encoding
	case predicate == Equal, predicate == NotEqual:
		a.vex(equal, dst, first, b)
		isOpposite = predicate == NotEqual
	case v.encoding == VCompare.encoding:
		extreme := VMax
		if predicate == LessOrEqual || predicate == GreaterThan {
			extreme = VMin
		}
		a.vex(extreme, dst, first, b)
		a.vex(equal, dst, dst, first)
		isOpposite = predicate == LessThan || predicate == GreaterThan
	case predicate == LessThan, predicate == AtLeast:
		a.vex(greater, dst, a.inRegister(b), first)
		isOpposite = predicate == AtLeast
	default:
		a.vex(greater, dst, first, b)
		isOpposite = predicate == LessOrEqual
	}
	if isOpposite {
		a.vex(VXor, dst, dst, a.AVX2.Ones)
	}
}
