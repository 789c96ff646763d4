package alu

import "github.com/tdgen/tdgen/internal/base/float"

// Convert returns x in another format, rounded as the mode says.
func Convert[To, From AnyFloat](x From, mode *Mode) To {
	return fromBits[To](arithmeticOf[To](mode).Convert(arithmeticOf[From](mode), bitsOf(x)))
}

// ConvertTowardZero returns x in another format, truncated.
func ConvertTowardZero[To, From AnyFloat](x From, mode *Mode) To {
	to := *arithmeticOf[To](mode)
	to.Rounding = float.TowardZero
	return fromBits[To](to.Convert(arithmeticOf[From](mode), bitsOf(x)))
}

// ConvertIEEE returns x in another format, rounded to nearest even and keeping denormals.
func ConvertIEEE[To, From AnyFloat](x From, mode *Mode) To {
	to, from := *arithmeticOf[To](mode), *arithmeticOf[From](mode)
	to.Rounding, to.FlushOut, from.FlushIn = float.NearestEven, false, false
	return fromBits[To](to.Convert(&from, bitsOf(x)))
}

// ConvertScaled returns x × 2^power in another format, rounded to nearest even.
func ConvertScaled[To, From AnyFloat](x From, power int32, mode *Mode) To {
	to := *arithmeticOf[To](mode)
	to.Rounding = float.NearestEven
	return fromBits[To](to.ConvertScaled(arithmeticOf[From](mode), bitsOf(x), int(power)))
}

// ConvertStochastic returns x × 2^power in another format. It adds the leading
// bits of random below the last place that is kept, and truncates.
func ConvertStochastic[To, From AnyFloat](x From, power int32, random uint32, mode *Mode) To {
	to := *arithmeticOf[To](mode)
	to.Rounding = float.NearestEven
	return fromBits[To](to.ConvertStochastic(arithmeticOf[From](mode), bitsOf(x), int(power), random))
}

// ToInteger truncates x, and gives the nearest value that To has. A NaN gives 0.
func ToInteger[To Integer, From AnyFloat](x From, mode *Mode) To {
	if isSigned[To]() {
		return To(arithmeticOf[From](mode).ToInt(bitsOf(x), widthOf[To]()))
	}
	return To(arithmeticOf[From](mode).ToUint(bitsOf(x), widthOf[To]()))
}

// ToFloat rounds an integer as the mode says.
func ToFloat[To AnyFloat, From Integer](n From, mode *Mode) To {
	if n < 0 {
		return fromBits[To](arithmeticOf[To](mode).FromInt(int64(n)))
	}
	return fromBits[To](arithmeticOf[To](mode).FromUint(uint64(n)))
}
