package engine

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Wave is one wave of a [Workgroup]. Its registers may be read and set between instructions.
type Wave struct {
	machine *machine.State
}

// Index returns the wave's position in its workgroup.
func (w *Wave) Index() int { return w.machine.Index() }

// Lanes returns the number of lanes, 32 or 64.
func (w *Wave) Lanes() int { return w.machine.Lanes }

// Ended reports whether the wave has reached the end of its program.
func (w *Wave) Ended() bool { return w.machine.Status == machine.Ended }

// Waiting reports whether the wave waits at a barrier.
func (w *Wave) Waiting() bool { return w.machine.Status == machine.Waiting }

// Executed returns how many instructions the wave has executed.
func (w *Wave) Executed() uint64 { return w.machine.Executed }

var errNotReady = errors.New("the wave has ended or waits at a barrier")

// Step executes the instruction at the PC. It is an error if the wave has ended or is waiting.
//
// An instruction that fails has no effect, so a [Memory] can stall the wave by
// returning an error, and Step can be called again later.
func (w *Wave) Step() error {
	if w.machine.Status != machine.Ready {
		return errNotReady
	}
	return faultOf(w.machine, w.machine.Step())
}

// PC returns the address of the next instruction.
func (w *Wave) PC() uint64 { return w.machine.PC }

// Inst returns the next instruction, or the zero Inst if there is none at the PC.
func (w *Wave) Inst() isa.Inst { return w.machine.Inst() }

// Callers returns the addresses of the calls that led to the PC, outermost first, up to 1,024 of them.
func (w *Wave) Callers() []uint64 { return w.machine.Callers() }

// SetPC sets the address of the next instruction.
func (w *Wave) SetPC(address uint64) { w.machine.PC = address }

// VGPRs returns the vector registers themselves, each with a word for every
// lane. A wave of 32 lanes uses the first half.
func (w *Wave) VGPRs() [][64]uint32 { return w.machine.VGPRs }

// AGPRs returns the accumulation registers themselves.
func (w *Wave) AGPRs() [][64]uint32 { return w.machine.AGPRs }

// SGPRs returns the scalar registers themselves.
func (w *Wave) SGPRs() []uint32 { return w.machine.SGPRs }

// Exec returns EXEC, which has a bit for each lane that is active.
func (w *Wave) Exec() uint64 { return w.machine.Special64(isa.ExecLo) }

// SetExec sets EXEC.
func (w *Wave) SetExec(lanes uint64) { w.machine.SetSpecial64(isa.ExecLo, lanes) }

// Mode returns MODE, which controls floating point and register indexing.
func (w *Wave) Mode() uint32 { return w.machine.Specials[micro.Mode] }

// SetMode sets MODE.
func (w *Wave) SetMode(mode uint32) { w.machine.SetModeRegister(mode) }

// HardwareRegisters returns the registers of s_getreg and s_setreg themselves, by
// their numbers. MODE is not among them.
func (w *Wave) HardwareRegisters() *[64]uint32 { return &w.machine.Hardware }

// SetScratch gives the wave its scratch: bytesPerLane for each lane, in [Memory]
// from address, where the lanes' words take turns. It sets flat_scratch, which on
// gfx7 and gfx8 holds an offset from address. An access beyond bytesPerLane
// faults, unless that is zero.
func (w *Wave) SetScratch(address uint64, bytesPerLane uint32) {
	w.machine.SetScratch(address, bytesPerLane)
}

// Read returns the value of an operand of up to 64 bits, without its modifiers.
// The operand may come from an [isa.Inst], or from [isa.Reg]:
//
//	vcc, err := w.Read(isa.Reg(isa.Special, isa.VCCLo, 2), 0)
//
// The lane matters only for a VGPR or an AGPR.
func (w *Wave) Read(o isa.Operand, lane int) (uint64, error) {
	switch {
	case o.File == isa.Constant:
		return o.Value, nil
	case o.File != isa.Special:
	case o.Index == isa.Null:
		return 0, nil
	case o.Index == isa.SCC:
		return uint64(w.machine.Specials[micro.SCC] & 1), nil
	case o.Index == isa.VCCZ:
		return lang.Bit(w.machine.Special64(isa.VCCLo)<<(64-w.Lanes()) == 0), nil
	case o.Index == isa.ExecZ:
		return lang.Bit(w.Exec()<<(64-w.Lanes()) == 0), nil
	}
	words, err := w.words(&o, lane)
	if err != nil {
		return 0, err
	}
	if words[1] == nil {
		return uint64(*words[0]), nil
	}
	return micro.Join(*words[0], *words[1]), nil
}

// Write sets an operand of up to 64 bits, as Read finds it. EXEC does not matter.
func (w *Wave) Write(o isa.Operand, lane int, v uint64) error {
	switch {
	case o.File != isa.Special:
	case o.Index == isa.Null:
		return nil
	case o.Index == isa.SCC:
		w.machine.SetSpecial64(micro.SCC, -lang.Bit(v != 0))
		return nil
	}
	words, err := w.words(&o, lane)
	if err != nil {
		return err
	}
	*words[0] = uint32(v)
	if words[1] != nil {
		*words[1] = uint32(v >> 32)
	}
	return nil
}

// words returns the one or two words of a register operand.
func (w *Wave) words(o *isa.Operand, lane int) (words [2]*uint32, err error) {
	if o.Dwords < 1 || o.Dwords > len(words) {
		return words, fmt.Errorf("%s is not one or two registers", *o)
	}
	for i := range o.Dwords {
		if words[i] = w.word(o, i, lane); words[i] == nil {
			return words, fmt.Errorf("the wave has no %s in lane %d", isa.Reg(o.File, o.Index, o.Dwords), lane)
		}
	}
	return words, nil
}

func (w *Wave) word(o *isa.Operand, i, lane int) *uint32 {
	m, n := w.machine, o.Index+i
	hasLane := 0 <= lane && lane < m.Lanes
	switch {
	case o.Index < 0:
	case o.File == isa.VGPR && n < len(m.VGPRs) && hasLane:
		return &m.VGPRs[n][lane]
	case o.File == isa.AGPR && n < len(m.AGPRs) && hasLane:
		return &m.AGPRs[n][lane]
	case o.File == isa.SGPR && n < len(m.SGPRs):
		return &m.SGPRs[n]
	case o.File == isa.TTMP && n < micro.TTMPs:
		return &m.Specials[micro.TTMP0+n]
	case o.File == isa.Special && o.Index < isa.PopsExitingWaveID:
		return &m.Specials[translate.SpecialWord(o.Index)+i]
	}
	return nil
}
