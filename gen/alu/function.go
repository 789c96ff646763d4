package alu

// The hardware only approximates the functions of this file, so its last bits may differ.

// Rcp returns 1/x.
func Rcp[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Rcp(bitsOf(x))) }

// Sqrt returns the square root of x.
func Sqrt[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Sqrt(bitsOf(x))) }

// Rsq returns 1/√x.
func Rsq[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Rsq(bitsOf(x))) }

// Exp2 returns 2^x.
func Exp2[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Exp2(bitsOf(x))) }

// Log2 returns the logarithm of x to base 2.
func Log2[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Log2(bitsOf(x))) }

// Sin returns the sine of x turns.
func Sin[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Sin(bitsOf(x))) }

// Cos returns the cosine of x turns.
func Cos[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Cos(bitsOf(x))) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Tanh(bitsOf(x))) }

// TwoOverPi returns the 53 bits of 2/π that follow the first so many, times 2^power.
func TwoOverPi(skipped uint32, power int32, mode *Mode) float64 {
	return fromBits[float64](arithmeticOf[float64](mode).TwoOverPi(uint(skipped), int(power)))
}
