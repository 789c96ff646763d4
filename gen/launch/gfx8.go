package launch

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// Where code object version 5 keeps the apertures among the hidden arguments.
const (
	hiddenPrivateBase = 0xc0
	hiddenSharedBase  = 0xc4
)

// mendApertureLoad completes the one faulting instruction that a launch forgives.
//
// Before gfx9 a generic pointer needs an aperture from the hidden arguments. In a
// function that is not a kernel, LLVM 22 leaves out their address, and loads from
// the bare offset. Nearly all unoptimised C does this, and hardware would fault.
func (s *slot) mendApertureLoad(err error) (mended bool) {
	fault, ok := errors.AsType[*engine.Fault](err)
	if !ok || !errors.Is(err, engine.ErrAccess) || s.target.Generation() > 8 || s.source.Object.Version < 5 || fault.Inst.Format() != isa.FormatSMEM {
		return false
	}
	w := s.group.Wave(fault.Wave)
	if s.config.Steps != 0 && w.Executed() > s.config.Steps { // a loop of these never ends a turn
		fault.Err = engine.ErrSteps
		return false
	}
	var result isa.Operand
	var address uint64
	for o := range fault.Inst.Operands() {
		if o.Written {
			result = o
		} else if part, err := w.Read(o, 0); err == nil && !o.Implicit {
			address += part
		}
	}
	aperture, known := map[uint64]uint64{
		hiddenPrivateBase: uint64(s.sharedAperture)<<32 | uint64(s.privateAperture), // one load may take both
		hiddenSharedBase:  uint64(s.sharedAperture),
	}[address]
	if !known || w.Write(result, 0, aperture) != nil {
		return false
	}
	w.SetPC(fault.PC + uint64(fault.Inst.Len()))
	if s.config.Warn != nil {
		s.warnOnce.Do(func() {
			s.config.Warn(fmt.Sprintf("%v loads from address %#x, which faults on hardware; it is given the aperture that the compiler meant. "+
				"Compile with -mcode-object-version=4 to avoid this", s.Locate(fault.PC), address))
		})
	}
	return true
}
