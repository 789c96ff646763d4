package asm

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/isa"
)

// A register is one or more in a row.
type register struct {
	block         *block // nil for a special register
	file          isa.File
	index, dwords int  // dwords is 0 for a special mask, which is as wide as the wave
	outside       bool // it was asked for as a part of a tuple that has no such part
}

func (r register) registers() register { return r }
func (r *register) set(to register)    { *r = to }

func (r register) text(k *Kernel) (string, error) {
	switch {
	case r.file == isa.Special && r.dwords == 0:
		r.dwords = k.maskDwords()
	case r.file == isa.Special:
	case r.block == nil || r.block.kernel != k:
		return "", errors.New("this kernel has not handed that register out")
	case r.outside:
		return "", fmt.Errorf("it is not within %v", isa.Reg(r.file, r.block.index, r.block.dwords))
	case r.block.freed:
		return "", fmt.Errorf("%v has been freed", isa.Reg(r.file, r.index, r.dwords))
	}
	return isa.Reg(r.file, r.index, r.dwords).String(), nil
}

func (r register) part(first, dwords int) register {
	r.outside = r.outside || first < 0 || first > r.dwords-dwords
	r.index, r.dwords = r.index+first, dwords
	return r
}

type vgprs struct {
	anySource
	isVector
	register
}

func (vgprs) kind() isa.File { return isa.VGPR }

// At returns the register at an index, from 0.
func (t vgprs) At(i int) (r VGPR) {
	r.register = t.part(i, 1)
	return r
}

// Pair returns two registers, from an index on.
func (t vgprs) Pair(i int) (r VGPR2) {
	r.register = t.part(i, 2)
	return r
}

// Quad returns four registers, from an index on.
func (t vgprs) Quad(i int) (r VGPR4) {
	r.register = t.part(i, 4)
	return r
}

// One vector register, and several in a row.
type (
	VGPR struct {
		isHalfOrVGPR
		isOptionalVGPR
		isBufferAddress
		x1
		vgprs
	}
	VGPR2 struct {
		isBufferAddress
		x2
		vgprs
	}
	VGPR3 struct {
		x3
		vgprs
	}
	VGPR4 struct {
		x4
		vgprs
	}
	VGPR5 struct {
		x5
		vgprs
	}
	VGPR6 struct {
		x6
		vgprs
	}
	VGPR7 struct {
		x7
		vgprs
	}
	VGPR8 struct {
		x8
		vgprs
	}
	VGPR9 struct {
		x9
		vgprs
	}
	VGPR10 struct {
		x10
		vgprs
	}
	VGPR11 struct {
		x11
		vgprs
	}
	VGPR12 struct {
		x12
		vgprs
	}
	VGPR16 struct {
		x16
		vgprs
	}
	VGPR32 struct {
		x32
		vgprs
	}
)

type agprs struct {
	isVector
	register
}

func (agprs) kind() isa.File { return isa.AGPR }

// At returns the register at an index, from 0.
func (t agprs) At(i int) (r AGPR) {
	r.register = t.part(i, 1)
	return r
}

// Pair returns two registers, from an index on.
func (t agprs) Pair(i int) (r AGPR2) {
	r.register = t.part(i, 2)
	return r
}

// Quad returns four registers, from an index on.
func (t agprs) Quad(i int) (r AGPR4) {
	r.register = t.part(i, 4)
	return r
}

// One accumulation register, and several in a row.
type (
	AGPR struct {
		x1
		agprs
	}
	AGPR2 struct {
		x2
		agprs
	}
	AGPR3 struct {
		x3
		agprs
	}
	AGPR4 struct {
		x4
		agprs
	}
	AGPR6 struct {
		x6
		agprs
	}
	AGPR8 struct {
		x8
		agprs
	}
	AGPR16 struct {
		x16
		agprs
	}
	AGPR32 struct {
		x32
		agprs
	}
)

type sgprs struct {
	anySource
	isScalar
	isScalarRegister
	register
}

func (sgprs) kind() isa.File { return isa.SGPR }

// At returns the register at an index, from 0.
func (t sgprs) At(i int) (r SGPR) {
	r.register = t.part(i, 1)
	return r
}

// Pair returns two registers, from an index on.
func (t sgprs) Pair(i int) (r SGPR2) {
	r.register = t.part(i, 2)
	return r
}

// Quad returns four registers, from an index on.
func (t sgprs) Quad(i int) (r SGPR4) {
	r.register = t.part(i, 4)
	return r
}

// One scalar register, and several in a row.
type (
	SGPR struct {
		isOptionalSGPR
		x1
		sgprs
	}
	SGPR2 struct {
		x2
		sgprs
	}
	SGPR3 struct {
		x3
		sgprs
	}
	SGPR4 struct {
		x4
		sgprs
	}
	SGPR8 struct {
		x8
		sgprs
	}
	SGPR16 struct {
		x16
		sgprs
	}
)

// A Mask is scalar registers with a bit for each lane: one in a wave of 32 lanes, and two
// in a wave of 64. A scalar instruction of either width takes it, and the processor decides.
type Mask struct {
	anySource
	isScalar
	isScalarRegister
	isEitherWidth
	register
}

func (Mask) kind() isa.File { return isa.SGPR }

// AsMask returns the register as a mask, for a wave of 32 lanes.
func (r SGPR) AsMask() Mask { return Mask{register: r.register} }

// AsMask returns the registers as a mask, for a wave of 64 lanes.
func (r SGPR2) AsMask() Mask { return Mask{register: r.register} }

// The special registers.
var (
	VCC  = Mask{register: register{file: isa.Special, index: isa.VCCLo}}
	Exec = Mask{register: register{file: isa.Special, index: isa.ExecLo}}
	Null = Mask{register: register{file: isa.Special, index: isa.Null}} // from gfx10: it reads as 0, and drops a result

	M0     = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.M0, dwords: 1}}}
	VCCLo  = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.VCCLo, dwords: 1}}}
	VCCHi  = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.VCCHi, dwords: 1}}}
	ExecLo = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.ExecLo, dwords: 1}}}
	ExecHi = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.ExecHi, dwords: 1}}}
	SCC    = SGPR{sgprs: sgprs{register: register{file: isa.Special, index: isa.SCC, dwords: 1}}}
)
