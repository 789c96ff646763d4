package launchio

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
)

// A Tracer prints each instruction, and under it what it changed. It is for one goroutine.
type Tracer struct {
	w      *bufio.Writer
	kernel *launch.Kernel
	texts  map[uint64]string // of the instructions so far, by PC

	// The wave as it was before the instruction.
	vgprs, agprs [][64]uint32
	sgprs        []uint32
	specials     []uint64
	mode         uint32
}

// NewTracer returns a Tracer that writes to w.
func NewTracer(w io.Writer, kernel *launch.Kernel) *Tracer {
	return &Tracer{w: bufio.NewWriter(w), kernel: kernel, texts: map[uint64]string{}, specials: make([]uint64, len(specials))}
}

type special struct {
	name     string
	register isa.Operand
}

var specials = []special{
	{"exec", isa.Reg(isa.Special, isa.ExecLo, 2)}, {"vcc", isa.Reg(isa.Special, isa.VCCLo, 2)}, {"scc", isa.Reg(isa.Special, isa.SCC, 1)},
	{"m0", isa.Reg(isa.Special, isa.M0, 1)}, {"flat_scratch", isa.Reg(isa.Special, isa.FlatScratchLo, 2)},
}

func init() {
	for i := range 16 {
		specials = append(specials, special{fmt.Sprint("ttmp", i), isa.Reg(isa.TTMP, i, 1)})
	}
}

// Observer returns the observer for a workgroup.
func (t *Tracer) Observer(workgroup [3]int) engine.Observer {
	return engine.Observer{
		Before: func(w *engine.Wave, pc uint64, inst isa.Inst) {
			if t.texts[pc] == "" {
				t.texts[pc] = fmt.Sprintf("%v: %v", t.kernel.Locate(pc), inst)
			}
			fmt.Fprintf(t.w, "%d,%d,%d wave %d %s\n", workgroup[0], workgroup[1], workgroup[2], w.Index(), t.texts[pc])
			t.remember(w)
		},
		After:  func(w *engine.Wave, _ uint64, _ isa.Inst) { t.printChanges(w) },
		Access: t.printStore,
	}
}

// Flush writes what is left, and returns the first error in writing.
func (t *Tracer) Flush() error { return t.w.Flush() }

func (t *Tracer) remember(w *engine.Wave) {
	t.vgprs, t.agprs = append(t.vgprs[:0], w.VGPRs()...), append(t.agprs[:0], w.AGPRs()...)
	t.sgprs, t.mode = append(t.sgprs[:0], w.SGPRs()...), w.Mode()
	for i, s := range specials {
		t.specials[i], _ = w.Read(s.register, 0) // every wave has them
	}
}

func (t *Tracer) printChanges(w *engine.Wave) {
	t.printVectors("v", t.vgprs, w.VGPRs(), w.Lanes())
	t.printVectors("a", t.agprs, w.AGPRs(), w.Lanes())
	for i, now := range w.SGPRs() {
		if now != t.sgprs[i] {
			fmt.Fprintf(t.w, "\ts%d = %#x\n", i, now)
		}
	}
	for i, s := range specials {
		if now, _ := w.Read(s.register, 0); now != t.specials[i] {
			fmt.Fprintf(t.w, "\t%s = %#x\n", s.name, now)
		}
	}
	if w.Mode() != t.mode {
		fmt.Fprintf(t.w, "\tmode = %#x\n", w.Mode())
	}
}

// printVectors prints every lane of a register that changed. As in a list of arguments, 0x7*3 is three sevens.
func (t *Tracer) printVectors(file string, before, after [][64]uint32, lanes int) {
	for i := range after {
		rest := after[i][:lanes]
		if slices.Equal(before[i][:lanes], rest) {
			continue
		}
		fmt.Fprintf(t.w, "\t%s%d = ", file, i)
		for separator := "["; len(rest) > 0; separator = "," {
			n := 1
			for n < len(rest) && rest[n] == rest[0] {
				n++
			}
			if fmt.Fprintf(t.w, "%s%#x", separator, rest[0]); n > 1 {
				fmt.Fprint(t.w, "*", n)
			}
			rest = rest[n:]
		}
		fmt.Fprintln(t.w, "]")
	}
}

func (t *Tracer) printStore(_ *engine.Wave, a engine.Access) {
	if !a.Stores {
		return
	}
	fmt.Fprintf(t.w, "\t%v[%#x] = bytes:%x", a.Space, a.Address, a.Data)
	if a.Lane != engine.NoLane {
		fmt.Fprint(t.w, " from lane ", a.Lane)
	}
	fmt.Fprintln(t.w)
}
