package launch

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/diagnostic"
)

// A Fault is why a kernel stopped. Its kind, such as [engine.ErrAccess], is for errors.Is.
type Fault struct {
	engine.Fault
	Location  Location
	Callers   []codeobject.Frame // innermost first, inlined ones included
	Workgroup [3]int
	Exec      uint64 // the lanes that were active
}

func (f *Fault) Error() string { return f.Format("") }

// Format returns the fault as a compiler prints an error. The file is the one that the
// kernel came from, which is named where DWARF names no other.
func (f *Fault) Format(file string) string {
	lane := "no lane active"
	if f.Lane != engine.NoLane {
		lane = fmt.Sprint("lane ", f.Lane)
	} else if f.Exec != 0 {
		lane = fmt.Sprint("first active lane ", bits.TrailingZeros64(f.Exec))
	}
	b := diagnostic.Text{File: file}
	b.Say("error", f.Err.Error(), f.Location, textOf(f.Inst), fmt.Sprintf("workgroup %s, wave %d, %s", triple(f.Workgroup), f.Wave, lane))
	b.SayCallers(f.Callers)
	return b.String()
}

func textOf(inst isa.Inst) string {
	if inst.Len() == 0 {
		return ""
	}
	return inst.String()
}

// Explain makes a [*Fault] of the error from one of the workgroup's waves. It returns any other as it is.
func (g *Workgroup) Explain(err error) error {
	fault, ok := errors.AsType[*engine.Fault](err)
	if !ok {
		return err
	}
	k, w := g.dispatch.kernel, g.Wave(fault.Wave)
	f := &Fault{Fault: *fault, Location: k.Locate(fault.PC), Workgroup: g.id, Exec: w.Exec() & (1<<w.Lanes() - 1)}
	f.Callers = k.stack(f.Location, w.Callers())

	const abortTrap = 2
	if stub, ok := k.printfStub(); ok && fault.PC == imageAddress+stub {
		f.Err = errPrintfStub
	} else if trap, ok := errors.AsType[*engine.TrapError](err); ok && trap.ID == abortTrap {
		f.Err = fmt.Errorf("%w: the kernel has aborted, as it does when an assertion fails", f.Err)
	} else if access, ok := errors.AsType[*engine.AccessError](err); ok {
		f.Err = g.explainAccess(access, f)
	}
	return f
}

// A scratchError is an access beyond scratch by way of its global address.
type scratchError struct{ error }

func (e scratchError) Unwrap() []error { return []error{e.error, engine.ErrScratch} }

func readsHostBuffer(f codeobject.Frame) bool {
	return f.Function == "__ockl_hostcall_internal" || f.Function == "__printf_alloc"
}

func (g *Workgroup) explainAccess(access *engine.AccessError, f *Fault) error {
	const (
		near, pageSize = 1 << 30, 4096
		// Where code object version 5 keeps the apertures among the hidden arguments.
		hiddenPrivateBase, hiddenSharedBase = 0xc0, 0xc4
	)
	k, isNear := g.dispatch.kernel, access.Address-access.Nearest < near
	switch r := g.dispatch.regionAt(access.Nearest); {
	case isNear && slices.ContainsFunc(g.scratch, func(s scratch) bool { return s.address == access.Nearest }):
		return scratchError{f.Err}
	case isNear && r != nil && r.lack != "":
		return fmt.Errorf("%w: %s", errors.ErrUnsupported, r.lack)
	case (access.Address == hiddenPrivateBase || access.Address == hiddenSharedBase) && len(g.Wave(f.Wave).Callers()) > 0 &&
		k.target.Generation() <= 8 && k.source.Object.Version >= 5 && f.Inst.Format() == isa.FormatSMEM:
		return fmt.Errorf("%w; before gfx9, LLVM 22 loads an aperture from this address by mistake, which -mcode-object-version=4 avoids", f.Err)
	case access.Address < pageSize && slices.ContainsFunc(append(f.Callers, f.Location.Frame), readsHostBuffer):
		return fmt.Errorf("%w; the device library has found no buffer for printf or host calls among the hidden arguments, "+
			"so check that its oclc_abi_version is for code object version %d", f.Err, k.source.Object.Version)
	case access.Address < pageSize:
		return fmt.Errorf("%w; it looks like a null pointer", f.Err)
	}
	return f.Err
}
