package isa

import "github.com/tdgen/tdgen/gen/isa/internal/symbolic"

// A HardwareRegister is the field that s_getreg or s_setreg works on.
type HardwareRegister struct {
	ID           int
	Name         string // such as "HW_REG_MODE"; empty if the processor has none for the ID
	Offset, Size int    // in bits
}

// HardwareRegister returns the instruction's hwreg operand, and whether it has one.
func (in Inst) HardwareRegister() (HardwareRegister, bool) {
	s := in.number("hwreg")
	if s == nil {
		return HardwareRegister{}, false
	}
	name, id, offset, size := symbolic.Hwreg(s.params.Chip, s.value(&in.bits))
	return HardwareRegister{int(id), name, int(offset), int(size)}, true
}

// A Message is what s_sendmsg and its like send.
type Message struct {
	ID                int
	Name              string // such as "MSG_INTERRUPT"; empty if the processor has none for the ID
	Operation, Stream int    // zero from gfx11
}

// Message returns the instruction's sendmsg operand, and whether it has one.
func (in Inst) Message() (Message, bool) {
	s := in.number("sendmsg")
	if s == nil {
		return Message{}, false
	}
	name, id, operation, stream := symbolic.Message(s.params.Chip, s.value(&in.bits))
	return Message{int(id), name, int(operation), int(stream)}, true
}

// A Delay is what s_delay_alu says that two later instructions depend on.
type Delay struct {
	First  Dependency // of the next instruction
	Skip   int        // how many instructions after that one the second is; 0 is the same
	Second Dependency
}

// A Dependency is an earlier instruction's result. The zero Dependency is none.
type Dependency struct {
	On    DependencyKind
	Count int // how many such instructions back, or how many cycles
}

// A DependencyKind says what the Count of a [Dependency] counts.
type DependencyKind string

// The kinds of dependency.
const (
	DependsOnVALU        DependencyKind = "VALU_DEP"
	DependsOnTrans       DependencyKind = "TRANS32_DEP"
	DependsOnAccumulator DependencyKind = "FMA_ACCUM_CYCLE"
	DependsOnSALU        DependencyKind = "SALU_CYCLE"
	DependsOnReserved    DependencyKind = "reserved" // Count is the field's value
)

// Delay returns the operand of s_delay_alu, and whether the instruction is that.
func (in Inst) Delay() (Delay, bool) {
	s := in.number("delay")
	if s == nil {
		return Delay{}, false
	}
	fields := symbolic.Delay(s.value(&in.bits))
	return Delay{dependency(int(fields[0])), int(fields[1]), dependency(int(fields[2]))}, true
}

func dependency(code int) Dependency {
	const lastVALU, lastTrans, accumulator, lastSALU = 4, 7, 8, 11
	switch {
	case code == 0:
		return Dependency{}
	case code <= lastVALU:
		return Dependency{DependsOnVALU, code}
	case code <= lastTrans:
		return Dependency{DependsOnTrans, code - lastVALU}
	case code == accumulator:
		return Dependency{DependsOnAccumulator, 1}
	case code <= lastSALU:
		return Dependency{DependsOnSALU, code - accumulator}
	}
	return Dependency{DependsOnReserved, code}
}
