package alu

import (
	"cmp"
	"sync"

	"github.com/tdgen/tdgen/internal/base/float"
)

// A Processor is what an operation may ask about the chip that it runs on.
// A generated package's NewTarget returns one.
type Processor interface {
	Generation() int // 9 for gfx942, and so on
	HasFeature(name string) bool
}

// A Mode is a processor's floating-point arithmetic under one value of the MODE register.
//
// A nil or zero Mode is IEEE 754's default, as gfx12 has it: results round to nearest
// even, denormals are kept, and signalling NaNs are quieted.
type Mode struct {
	env       float.Env
	processor float.Processor
	register  uint32
}

// NewMode returns a processor's arithmetic under a value of MODE.
func NewMode(cpu Processor, register uint32) *Mode {
	m := &Mode{processor: float.ProcessorOf(cpu)}
	m.SetRegister(register)
	return m
}

// DefaultMode returns the arithmetic that a compute kernel starts with.
func DefaultMode(cpu Processor) *Mode { return NewMode(cpu, float.ProcessorOf(cpu).DefaultMode()) }

// SetRegister changes the value of MODE. m must not be nil.
func (m *Mode) SetRegister(register uint32) {
	m.processor, m.register = cmp.Or(m.processor, ieeeProcessor), register
	m.env.Set(m.processor, register)
}

// Register returns the value of MODE.
func (m *Mode) Register() uint32 { return m.orIEEE().register }

var ieeeProcessor = float.Processor{Generation: 12}

var ieee struct {
	sync.Once
	Mode
}

func (m *Mode) orIEEE() *Mode {
	if m != nil && m.processor.Generation != 0 {
		return m
	}
	ieee.Do(func() { ieee.SetRegister(ieeeProcessor.DefaultMode()) })
	return &ieee.Mode
}
