package asm

// An Operand is a register, a constant, a label or a name.
type Operand interface {
	text(*Kernel) (string, error)
}

// A source is a VGPR, an SGPR or a constant. That of an instruction on bits, such as v_mov_b32, takes any
// constant. An integer one refuses a [Float]. A float one refuses an [Int], and takes Neg and Abs.
type (
	Src32 interface {
		Operand
		source()
		fits1()
	}
	Src64 interface {
		Operand
		source()
		fits2()
	}
	IntSrc16 interface {
		Operand
		intSource()
		half()
	}
	IntSrc32 interface {
		Operand
		intSource()
		fits1()
	}
	IntSrc64 interface {
		Operand
		intSource()
		fits2()
	}
	FloatSrc16 interface {
		Operand
		floatSource()
		half()
	}
	FloatSrc32 interface {
		Operand
		floatSource()
		fits1()
	}
	FloatSrc64 interface {
		Operand
		floatSource()
		fits2()
	}
)

// A scalar source is a source that is no VGPR.
type (
	ScalarSrc32 interface {
		Src32
		scalar()
	}
	ScalarSrc64 interface {
		Src64
		scalar()
	}
	ScalarIntSrc32 interface {
		IntSrc32
		scalar()
	}
	ScalarIntSrc64 interface {
		IntSrc64
		scalar()
	}
	ScalarFloatSrc32 interface {
		FloatSrc32
		scalar()
	}
	ScalarFloatSrc64 interface {
		FloatSrc64
		scalar()
	}
)

// A scalar is an SGPR or two, a special register, or a [Mask].
type (
	Scalar32 interface {
		Operand
		scalarRegister()
		fits1()
	}
	Scalar64 interface {
		Operand
		scalarRegister()
		fits2()
	}
)

// A vector is a number of VGPRs, or as many AGPRs. Vectors is any number of either, a [List], or [Off].
type (
	Vector interface {
		Operand
		vector()
		fits1()
	}
	Vector2 interface {
		Operand
		vector()
		fits2()
	}
	Vector3 interface {
		Operand
		vector()
		fits3()
	}
	Vector4 interface {
		Operand
		vector()
		fits4()
	}
	Vector8 interface {
		Operand
		vector()
		fits8()
	}
	Vector16 interface {
		Operand
		vector()
		fits16()
	}
	Vector32 interface {
		Operand
		vector()
		fits32()
	}
	Vectors interface {
		Operand
		anyVectors()
	}
)

// An accumulator is a vector or a constant, which a matrix product adds to.
type (
	Accumulator2 interface {
		Operand
		accumulator()
		fits2()
	}
	Accumulator4 interface {
		Operand
		accumulator()
		fits4()
	}
	Accumulator8 interface {
		Operand
		accumulator()
		fits8()
	}
	Accumulator16 interface {
		Operand
		accumulator()
		fits16()
	}
	Accumulator32 interface {
		Operand
		accumulator()
		fits32()
	}
)

// A constant is [Bits], or else an [Int] or a [Float], as its name says.
type (
	Constant interface {
		Operand
		constant()
	}
	IntConstant interface {
		Operand
		constant()
		intSource()
	}
	FloatConstant interface {
		Operand
		constant()
		floatSource()
	}
)

// HalfOrVGPR is a 16-bit operand. A VGPR stands for its low half.
type HalfOrVGPR interface {
	Operand
	halfOrVGPR()
}

// VGPROrOff is a VGPR or [Off].
type VGPROrOff interface {
	Operand
	optionalVGPR()
}

// SGPROrOff is an SGPR or [Off].
type SGPROrOff interface {
	Operand
	optionalSGPR()
}

// BufferAddress is [Off], a VGPR for [Offen] or [Idxen], or a VGPR2 for both.
type BufferAddress interface {
	Operand
	bufferAddress()
}
