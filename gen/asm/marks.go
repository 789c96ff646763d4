package asm

// An operand's type embeds some of these, and so satisfies the interfaces of the parameters that take it.
type (
	anySource        struct{}
	isIntSource      struct{}
	isFloatSource    struct{}
	isScalar         struct{}
	isScalarRegister struct{}
	isVector         struct{}
	isVectors        struct{}
	isEitherWidth    struct{}
	isHalf           struct{}
	isHalfOrVGPR     struct{}
	isOptionalVGPR   struct{}
	isOptionalSGPR   struct{}
	isBufferAddress  struct{}
	x1               struct{}
	x2               struct{}
	x3               struct{}
	x4               struct{}
	x5               struct{}
	x6               struct{}
	x7               struct{}
	x8               struct{}
	x9               struct{}
	x10              struct{}
	x11              struct{}
	x12              struct{}
	x16              struct{}
	x32              struct{}
)

func (anySource) source()                {}
func (anySource) intSource()             {}
func (anySource) floatSource()           {}
func (isIntSource) source()              {}
func (isIntSource) intSource()           {}
func (isFloatSource) source()            {}
func (isFloatSource) floatSource()       {}
func (isScalar) scalar()                 {}
func (isScalarRegister) scalarRegister() {}
func (isVector) vector()                 {}
func (isVector) anyVectors()             {}
func (isVector) accumulator()            {}
func (isVectors) anyVectors()            {}
func (isEitherWidth) fits1()             {}
func (isEitherWidth) fits2()             {}
func (isHalf) half()                     {}
func (isHalfOrVGPR) halfOrVGPR()         {}
func (isOptionalVGPR) optionalVGPR()     {}
func (isOptionalSGPR) optionalSGPR()     {}
func (isBufferAddress) bufferAddress()   {}
func (x1) half()                         {}
func (x1) fits1()                        {}
func (x2) fits2()                        {}
func (x3) fits3()                        {}
func (x4) fits4()                        {}
func (x8) fits8()                        {}
func (x16) fits16()                      {}
func (x32) fits32()                      {}

func (isEitherWidth) width() int { return 0 }
func (x1) width() int            { return 1 }
func (x2) width() int            { return 2 }
func (x3) width() int            { return 3 }
func (x4) width() int            { return 4 }
func (x5) width() int            { return 5 }
func (x6) width() int            { return 6 }
func (x7) width() int            { return 7 }
func (x8) width() int            { return 8 }
func (x9) width() int            { return 9 }
func (x10) width() int           { return 10 }
func (x11) width() int           { return 11 }
func (x12) width() int           { return 12 }
func (x16) width() int           { return 16 }
func (x32) width() int           { return 32 }

// The constants are not structs, so they cannot embed.
func (Int) source()      {}
func (Int) intSource()   {}
func (Int) constant()    {}
func (Int) scalar()      {}
func (Int) accumulator() {}
func (Int) half()        {}
func (Int) fits1()       {}
func (Int) fits2()       {}
func (Int) fits4()       {}
func (Int) fits8()       {}
func (Int) fits16()      {}
func (Int) fits32()      {}

func (Float) source()      {}
func (Float) floatSource() {}
func (Float) constant()    {}
func (Float) scalar()      {}
func (Float) accumulator() {}
func (Float) half()        {}
func (Float) fits1()       {}
func (Float) fits2()       {}
func (Float) fits4()       {}
func (Float) fits8()       {}
func (Float) fits16()      {}
func (Float) fits32()      {}

func (Bits) source()      {}
func (Bits) intSource()   {}
func (Bits) floatSource() {}
func (Bits) constant()    {}
func (Bits) scalar()      {}
func (Bits) accumulator() {}
func (Bits) half()        {}
func (Bits) fits1()       {}
func (Bits) fits2()       {}
func (Bits) fits4()       {}
func (Bits) fits8()       {}
func (Bits) fits16()      {}
func (Bits) fits32()      {}
