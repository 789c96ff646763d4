package asm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/isa"
)

// An Error is a mistake in a kernel. It has the File and the Line of the Go call that made it, and the mistake as Err.
type Error = draft.Error

// A Kernel is one that is being built. It is not safe for concurrent use.
type Kernel struct {
	draft draft.Kernel
	files [isa.SGPR + 1]registerFile
	pair  *[]call // inside Dual

	workgroupIDs [3]SGPR
	workItemIDs  [3]VGPR
}

// Begin starts a kernel, for a generated package's NewKernel. Errors name the caller of that.
func Begin(target *isa.Target, name string) *Kernel {
	k := &Kernel{draft: draft.Kernel{Target: target, Name: name, Site: draft.Caller(1), Registers: map[isa.File]int{}}}
	switch {
	case target == nil:
		k.fail(k.draft.Site, errors.New("the target is nil"))
	case name == "" || name[0] == '.' || strings.Contains(name, "\x00"):
		k.fail(k.draft.Site, fmt.Errorf("%q cannot name a kernel", name))
	}
	k.take(isa.SGPR, 0, draft.ReservedSGPRs)
	k.take(isa.VGPR, 0, 1) // for the work-item's ID
	return k
}

// Draft is for package link.
func (k *Kernel) Draft() *draft.Kernel { return &k.draft }

// Target returns the target that the kernel is for.
func (k *Kernel) Target() *isa.Target { return k.draft.Target }

// Err returns the first mistake so far, as an [*Error], or nil.
func (k *Kernel) Err() error { return k.draft.Err }

func (k *Kernel) fail(at draft.Site, cause error) {
	if k.draft.Err == nil && cause != nil {
		k.draft.Err = at.Blame(cause)
	}
}

// Pointer declares the next argument, an address in global memory, and returns the registers that hold it.
func (k *Kernel) Pointer(name string) (r SGPR2) {
	r.register = k.argument(draft.Caller(0), name, 2, true)
	return r
}

// Value32 declares the next argument, of 32 bits, and returns the register that holds it.
func (k *Kernel) Value32(name string) (r SGPR) {
	r.register = k.argument(draft.Caller(0), name, 1, false)
	return r
}

// Value64 declares the next argument, of 64 bits, and returns the registers that hold it.
func (k *Kernel) Value64(name string) (r SGPR2) {
	r.register = k.argument(draft.Caller(0), name, 2, false)
	return r
}

func (k *Kernel) argument(at draft.Site, name string, dwords int, isPointer bool) register {
	r := k.allocate(at, isa.SGPR, dwords, true)
	a := draft.Argument{Input: draft.Input{Used: true, Register: r.index, Site: at}, Name: name, Size: 4 * dwords, IsPointer: isPointer}
	if n := len(k.draft.Arguments); n > 0 {
		last := k.draft.Arguments[n-1]
		a.Offset = roundUp(last.Offset+last.Size, a.Size)
	}
	k.draft.Arguments = append(k.draft.Arguments, a)
	return r
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }

// WorkgroupIDX returns the register that starts with the workgroup's number in X.
func (k *Kernel) WorkgroupIDX() SGPR { return k.workgroupID(draft.Caller(0), 0) }

// WorkgroupIDY is [Kernel.WorkgroupIDX] for Y.
func (k *Kernel) WorkgroupIDY() SGPR { return k.workgroupID(draft.Caller(0), 1) }

// WorkgroupIDZ is [Kernel.WorkgroupIDX] for Z.
func (k *Kernel) WorkgroupIDZ() SGPR { return k.workgroupID(draft.Caller(0), 2) }

func (k *Kernel) workgroupID(at draft.Site, dimension int) SGPR {
	if in := &k.draft.WorkgroupIDs[dimension]; !in.Used {
		*in = draft.Input{Used: true, Register: draft.FirstWorkgroupID + dimension, Site: at}
		k.workgroupIDs[dimension].register = k.take(isa.SGPR, in.Register, 1)
	}
	return k.workgroupIDs[dimension]
}

// WorkItemIDX returns the register that starts with each work-item's number in its workgroup, in X.
func (k *Kernel) WorkItemIDX() VGPR { return k.workItemID(draft.Caller(0), 0) }

// WorkItemIDY is [Kernel.WorkItemIDX] for Y.
func (k *Kernel) WorkItemIDY() VGPR { return k.workItemID(draft.Caller(0), 1) }

// WorkItemIDZ is [Kernel.WorkItemIDX] for Z.
func (k *Kernel) WorkItemIDZ() VGPR { return k.workItemID(draft.Caller(0), 2) }

func (k *Kernel) workItemID(at draft.Site, dimension int) VGPR {
	in, r := &k.draft.WorkItemIDs[dimension], &k.workItemIDs[dimension].register
	if in.Used {
		return k.workItemIDs[dimension]
	}
	// The hardware may put the three in v0, v1 and v2. One that must move goes past them all.
	if file := &k.files[isa.VGPR]; dimension == 0 || file[dimension] == unused {
		*r = k.take(isa.VGPR, dimension, 1)
	} else {
		file[1], file[2] = max(file[1], freed), max(file[2], freed)
		*r = k.allocate(at, isa.VGPR, 1, true)
	}
	*in = draft.Input{Used: true, Register: r.index, Site: at}
	return k.workItemIDs[dimension]
}

// LDS sets aside some bytes of each workgroup's LDS, and returns their address, which is a multiple of 16.
func (k *Kernel) LDS(bytes int) int {
	const alignment, absurd = 16, 1 << 24 // link knows the processor's own limit
	address := roundUp(k.draft.LDSSize, alignment)
	if bytes < 0 || bytes > absurd || address > absurd {
		k.fail(draft.Caller(0), fmt.Errorf("LDS cannot hold %d more bytes", bytes))
		return 0
	}
	k.draft.LDSSize, k.draft.LDSSite = address+bytes, draft.Caller(0)
	return address
}

// Scratch sets aside some bytes of each work-item's private memory, and returns their offset, which is a
// multiple of 16. It needs a processor that sets scratch up itself: gfx942, gfx950, or gfx11 and later.
func (k *Kernel) Scratch(bytes int) int {
	const alignment, most = 16, 127 << 10 // which a wave of any of them can have
	offset := roundUp(k.draft.ScratchSize, alignment)
	switch t := k.draft.Target; {
	case t != nil && !t.HasFeature("architected-flat-scratch"):
		k.fail(draft.Caller(0), fmt.Errorf("the builder cannot set up scratch memory on %s", t.Name()))
	case bytes < 0 || bytes > most-offset:
		k.fail(draft.Caller(0), fmt.Errorf("a work-item can have at most %d bytes of scratch memory", most))
	default:
		k.draft.ScratchSize = offset + roundUp(bytes, 4)
	}
	return offset
}

// RequireWorkgroupSize says that the kernel is only launched with workgroups of this size.
func (k *Kernel) RequireWorkgroupSize(x, y, z int) {
	const most = 1024
	if k.draft.WorkgroupSize = [3]int{x, y, z}; min(x, y, z) < 1 || max(x, y, z) > most || x*y*z > most {
		k.fail(draft.Caller(0), fmt.Errorf("a workgroup has from 1 to %d work-items, and not %d by %d by %d", most, x, y, z))
	}
}

// ManualWaits keeps package link from placing waits and s_nops. The kernel must then wait for its arguments too.
func (k *Kernel) ManualWaits() { k.draft.ManualWaits = true }

// A Label is a place that a branch goes to.
type Label struct{ label *draft.Label }

func (l Label) text(k *Kernel) (string, error) {
	if l.label == nil || l.label.Kernel != &k.draft {
		return "", errors.New("a label must come from this kernel's NewLabel")
	}
	return "0", nil
}

// NewLabel returns a label that [Kernel.Bind] has yet to place.
func (k *Kernel) NewLabel() Label { return Label{&draft.Label{Kernel: &k.draft}} }

// Bind places a label before the next instruction.
func (k *Kernel) Bind(l Label) {
	switch _, err := l.text(k); {
	case err != nil:
		k.fail(draft.Caller(0), err)
	case l.label.Placed:
		k.fail(draft.Caller(0), errors.New("this label is already bound"))
	default:
		l.label.Step, l.label.Placed = len(k.draft.Steps), true
	}
}

// If runs the instructions that body adds for the active lanes that are in a mask.
// A wave that has none skips them. body must not branch out.
func (k *Kernel) If(lanes Mask, body func()) {
	if k.draft.Target == nil {
		return
	}
	at, end := draft.Caller(0), k.NewLabel()
	var saved Mask
	saved.register = k.allocate(at, isa.SGPR, k.maskDwords(), false)
	width := fmt.Sprint("_b", k.draft.Target.WaveSize())
	k.emit(at, isa.Op("s_and_saveexec"+width), nil, saved, lanes)
	k.emit(at, "s_cbranch_execz", nil, end)
	body()
	k.Bind(end)
	k.emit(at, isa.Op("s_mov"+width), nil, Exec, saved)
	k.Free(saved)
}

// Barrier waits for all the waves of the workgroup, with the instructions that the processor has for that.
func (k *Kernel) Barrier() {
	const workgroup = Int(-1)
	if at := draft.Caller(0); k.draft.Target != nil && k.draft.Target.Generation() >= 12 {
		k.emit(at, "s_barrier_signal", nil, workgroup)
		k.emit(at, "s_barrier_wait", nil, workgroup)
	} else {
		k.emit(at, "s_barrier", nil)
	}
}

// A Count is how far a counter must fall, as in Count{isa.VMCnt, 0} for "vmcnt(0)".
type Count struct {
	Counter isa.Counters
	N       int
}

// Wait adds the instructions that wait for some counters. Most kernels need none, since package link places them.
func (k *Kernel) Wait(counts ...Count) { k.wait(draft.Caller(0), counts) }

// EmitWait is [Kernel.Wait] for a generated method. Errors name the caller of that.
func EmitWait(k *Kernel, counts []Count) { k.wait(draft.Caller(1), counts) }

func (k *Kernel) wait(at draft.Site, counts []Count) {
	if k.draft.Err != nil {
		return
	}
	lowest := map[isa.Counters]int{}
	for _, c := range slices.SortedFunc(slices.Values(counts), func(a, b Count) int { return b.N - a.N }) {
		lowest[c.Counter] = c.N
	}
	waits, err := k.draft.Target.BuildWaits(lowest)
	k.fail(at, err)
	for _, in := range waits {
		k.draft.Steps = append(k.draft.Steps, draft.Step{Inst: in, Site: at})
	}
}
