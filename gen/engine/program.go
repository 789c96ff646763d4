package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
)

// Options describes a program.
type Options struct {
	Address uint64 // of the code's first byte
	Entry   uint64 // where waves start, as an offset in the code

	// VGPRs and AGPRs are how many of each a wave has. An instruction that names
	// one beyond them faults. If both are zero, a wave has all that there can be.
	VGPRs, AGPRs int
	// SGPRs is likewise how many an instruction may name. If it is zero, that is all 106.
	SGPRs int
}

// A Program is code that is ready to execute. It is safe for concurrent use.
type Program struct {
	machine *machine.Program
	entry   uint64
}

const maxAGPRs = 256

// Prepare decodes and translates the code that the entry leads to. Code that
// only a call or an indirect branch reaches is prepared when a wave first gets
// there. Bytes that are never executed need not be instructions.
//
// Of two operations with one Op, the later counts. The caller must not change
// code or operations afterwards.
func Prepare(target *isa.Target, operations []Operation, code []byte, opts Options) (*Program, error) {
	if target == nil {
		return nil, errors.New("a program needs a target")
	}
	mostVGPRs := machine.MaxVGPRs(target)
	if opts.VGPRs == 0 && opts.AGPRs == 0 {
		opts.VGPRs, opts.AGPRs = mostVGPRs, maxAGPRs
	}
	if opts.VGPRs < 0 || opts.VGPRs > mostVGPRs || opts.AGPRs < 0 || opts.AGPRs > maxAGPRs {
		return nil, fmt.Errorf("a wave of %s has up to %d VGPRs and %d AGPRs, not %d and %d",
			target.Name(), mostVGPRs, maxAGPRs, opts.VGPRs, opts.AGPRs)
	}
	if opts.SGPRs < 0 || opts.SGPRs > micro.SGPRCount {
		return nil, fmt.Errorf("a wave has up to %d SGPRs, not %d", micro.SGPRCount, opts.SGPRs)
	}
	p := &Program{entry: opts.Address + opts.Entry, machine: machine.NewProgram(machine.Config{
		Processor: target, Decode: target.Decode, SemanticsOf: translate.Remember(semanticsAmong(operations)), Address: opts.Address, Code: code,
		VGPRs: cmp.Or(opts.VGPRs, 1), AGPRs: opts.AGPRs, SGPRs: opts.SGPRs,
	})}
	if _, err := p.Inst(p.entry); errors.Is(err, ErrOutsideCode) {
		return nil, fmt.Errorf("the entry: %w", err)
	}
	return p, nil
}

// Inst returns the instruction at an address. If a wave that reached it would
// fault, as for want of semantics, the error says why.
func (p *Program) Inst(address uint64) (isa.Inst, error) { return p.machine.Inst(address) }
