package isa

import (
	"iter"
	"math/bits"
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

// aluCounters are those of s_wait_alu.
const aluCounters = HoldCnt | SASDst | VAVDst | VASDst | VASSrc | VAVCC | VMVSrc

// name returns one counter's name in assembly.
func (c Counters) name() string { return counterNames[bits.TrailingZeros32(uint32(c))][1] }

func (c Counters) each() iter.Seq[Counters] {
	return func(yield func(Counters) bool) {
		for ; c != 0 && yield(c&-c); c &= c - 1 {
		}
	}
}

// Counters returns those that the instruction raises, by the rules in defs/HazardCounters.td.
func (in Inst) Counters() (raised Counters) {
	if in.form == nil {
		return 0
	}
	groups := in.Groups(true)
	for _, r := range in.Target().groups().raised {
		if groups.Has(r.group) {
			raised |= r.counter
		}
	}
	return raised
}
