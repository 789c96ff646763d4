package launch

import (
	"errors"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
)

// A targetMaker is a generated package's NewTarget.
type targetMaker func(cpu, attrs string) (*isa.Target, error)

func (newTarget targetMaker) with(cpu string, waveSize int, attrs ...string) (*isa.Target, error) {
	if cpu == "" {
		return nil, errors.New("it does not name a known processor, so give one with -mcpu")
	}
	if waveSize == 64 { // wherever there is a choice, the default is 32
		attrs = append(attrs, "+wavefrontsize64")
	}
	return newTarget(cpu, strings.Join(attrs, ","))
}

// forMachineCode returns the target that reads an object as the hardware does.
//
// Only with real-true16 do LLVM's records see the bits that choose a register's
// high half, and nothing in an object says whether its compiler used them. So that
// is the first choice, unless the records are too old to have all of the code that way.
func (newTarget targetMaker) forMachineCode(o *codeobject.Object, cpu string, waveSize int) (*isa.Target, error) {
	withHalves, err := newTarget.with(cpu, waveSize, "+real-true16")
	if err != nil {
		return newTarget.with(cpu, waveSize)
	}
	if !withHalves.HasFeature("true16") {
		return withHalves, nil
	}
	if missed := undecodable(o, withHalves); missed > 0 {
		if usual, err := newTarget.with(cpu, waveSize); err != nil || undecodable(o, usual) < missed {
			return usual, err
		}
	}
	return withHalves, nil
}

// undecodable counts the words of an object's code that are in no instruction.
func undecodable(o *codeobject.Object, target *isa.Target) (words int) {
	for _, s := range o.Sections {
		for code := s.Data; s.Executable && len(code) >= 4; {
			if inst, err := target.Decode(code); err == nil {
				code = code[inst.Len():]
			} else {
				code, words = code[4:], words+1
			}
		}
	}
	return words
}
