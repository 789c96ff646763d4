package isa

import (
	"iter"
	"strings"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// Counters is a set of a wave's counters of unfinished work. An instruction
// raises some when it starts, and a wait stops the wave until they have fallen.
type Counters uint32

// The counters.
const (
	VMCnt   Counters = 1 << iota // before gfx12: vector memory, and from gfx10 only what returns data
	VSCnt                        // gfx10 and gfx11: vector memory that returns no data
	LGKMCnt                      // before gfx12: LDS, GDS, scalar memory and messages
	ExpCnt                       // exports, and other instructions that have yet to read their data

	// From gfx12.
	LoadCnt
	StoreCnt
	SampleCnt
	BVHCnt
	DSCnt
	KMCnt // scalar memory and messages
	XCnt  // addresses that have yet to be translated
	AsyncCnt
	TensorCnt

	// The counters of s_wait_alu, for hazards. [Inst.Counters] leaves them out.
	HoldCnt
	SASDst
	VAVDst
	VASDst
	VASSrc
	VAVCC
	VMVSrc
)

// counterNames has each counter's constant, and its name in assembly.
var counterNames = [...][2]string{
	{"VMCnt", "vmcnt"}, {"VSCnt", "vscnt"}, {"LGKMCnt", "lgkmcnt"}, {"ExpCnt", "expcnt"},
	{"LoadCnt", "loadcnt"}, {"StoreCnt", "storecnt"}, {"SampleCnt", "samplecnt"}, {"BVHCnt", "bvhcnt"},
	{"DSCnt", "dscnt"}, {"KMCnt", "kmcnt"}, {"XCnt", "xcnt"}, {"AsyncCnt", "asynccnt"}, {"TensorCnt", "tensorcnt"},
	{"HoldCnt", "depctr_hold_cnt"}, {"SASDst", "depctr_sa_sdst"}, {"VAVDst", "depctr_va_vdst"}, {"VASDst", "depctr_va_sdst"},
	{"VASSrc", "depctr_va_ssrc"}, {"VAVCC", "depctr_va_vcc"}, {"VMVSrc", "depctr_vm_vsrc"},
}

// String returns the counters' names, as in "VMCnt|LGKMCnt".
func (c Counters) String() string { return c.join("") }

// GoString returns the counters as a Go expression.
func (c Counters) GoString() string { return c.join("isa.") }

func (c Counters) join(prefix string) string {
	var names [len(counterNames)]string
	for i, name := range counterNames {
		names[i] = name[0]
	}
	return joinBits(prefix, names[:], uint64(c))
}

// Counters returns those that the instruction raises.
func (in Inst) Counters() Counters {
	if in.form == nil {
		return 0
	}
	raised, flags, chip := in.form.Counters, in.Flags(), in.Target().chip
	if in.form.Flags&^flags&AtomicReturn != 0 { // an image atomic that returns nothing is a store
		switch {
		case chip.Gen >= 12:
			raised = StoreCnt
		case chip.Gen >= 10:
			raised = VSCnt
		}
	}
	switch access, accesses := in.Access(); {
	case access.Space == SpaceGDS, chip.Gen == 6 && raised&VMCnt != 0 && access.Store:
		raised |= ExpCnt
	case accesses && access.Space != SpaceLDS && chip.Has("wait-xcnt"):
		raised |= XCnt
	}
	return raised
}

// Waits yields each counter that the instruction waits for, with the value that
// it must have fallen to. That of s_waitcnt_vmcnt and its like is their Imm, to
// which the hardware adds Src0 unless it is null.
func (in Inst) Waits() iter.Seq2[Counters, int] {
	return func(yield func(Counters, int) bool) {
		f := in.shape()
		if !strings.HasPrefix(string(f.Op), "s_wait") {
			return
		}
		for i := range counterNames {
			if limit, waits := in.limit(1<<i, counterNames[i][1]); waits && !yield(1<<i, int(limit)) {
				return
			}
		}
	}
}

// limit is for the instructions whose names start with s_wait.
func (in *Inst) limit(counter Counters, name string) (limit int64, waits bool) {
	chip, op, s := in.Target().chip, string(in.form.Op), in.form.layout.byRole[0][Imm]
	switch {
	case op == "s_wait_idle":
		return 0, in.Target().memoryCounters()&counter != 0
	case s == nil:
		return 0, false
	}
	v := int64(s.raw(&in.bits))
	switch {
	case s.Kind == "waitcnt" && chip.Gen >= 12: // which ignores its operand, and waits for all
		return 0, in.Target().memoryCounters()&counter != 0
	case s.Kind == "waitcnt" || s.Kind == "depctr":
		return symbolic.Limit(chip, s.Kind, name, v)
	}
	// The rest name their counters, as in s_waitcnt_vscnt and s_wait_loadcnt_dscnt.
	_, names, _ := strings.Cut(op[len("s_wait"):], "_")
	first, second, both := strings.Cut(names, "_")
	const fieldMask, firstShift = 63, 8
	switch {
	case !both:
		return v, name == first
	case name == first:
		return v >> firstShift & fieldMask, true
	}
	return v & fieldMask, name == second
}

// memoryCounters returns the counters that the processor has, other than those of s_wait_alu.
func (t *Target) memoryCounters() Counters {
	const sinceGFX12 = LoadCnt | StoreCnt | DSCnt | KMCnt
	switch {
	case t.chip.Gen < 12:
		return VMCnt | VSCnt | LGKMCnt | ExpCnt
	case t.chip.Gen == 12 && t.chip.GFX1250:
		return sinceGFX12 | XCnt | AsyncCnt | TensorCnt
	}
	return sinceGFX12 | ExpCnt | SampleCnt | BVHCnt
}
