package codeobject

import (
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A Descriptor tells the hardware how to start a kernel's waves.
type Descriptor struct {
	Address      uint64
	LDSSize      uint32 // bytes for each workgroup, before what a launch adds
	ScratchSize  uint32 // bytes for each work-item
	KernargSize  uint32 // bytes of arguments, or 0 if it does not say
	WaveSize     int    // 32 or 64
	DynamicStack bool   // the stack may grow past ScratchSize

	// Preloaded words of the arguments, from word PreloadOffset on, start in SGPRs.
	Preloaded, PreloadOffset int

	Rsrc1, Rsrc2, Rsrc3 uint32 // the COMPUTE_PGM_RSRC registers

	userInputs uint16 // a bit for each of userInputs
}

const (
	descriptorSize = 64
	entryField     = 16 // where both forms hold the distance to the code
)

// field returns width bits of a word, from bit first.
func field(word uint32, first, width int) int { return int(word >> first & (1<<width - 1)) }

// readCommon reads what version 2's header shares with later descriptors.
func readCommon(raw []byte, address uint64) (d Descriptor, entry uint64) {
	properties := le.Uint32(raw[56:])
	d = Descriptor{Address: address, Rsrc1: le.Uint32(raw[48:]), Rsrc2: le.Uint32(raw[52:]), WaveSize: 64}
	if field(properties, 10, 1) != 0 {
		d.WaveSize = 32
	}
	d.userInputs = uint16(field(properties, 0, len(userInputs)))
	return d, address + le.Uint64(raw[entryField:])
}

func readDescriptor(raw []byte, address uint64) (d Descriptor, entry uint64) {
	d, entry = readCommon(raw, address)
	d.LDSSize, d.ScratchSize, d.KernargSize = le.Uint32(raw), le.Uint32(raw[4:]), le.Uint32(raw[8:])
	d.Rsrc3 = le.Uint32(raw[44:])
	properties := le.Uint32(raw[56:])
	d.DynamicStack = field(properties, 11, 1) != 0
	d.Preloaded, d.PreloadOffset = field(properties, 16, 7), field(properties, 23, 9)
	return d, entry
}

// readHeader reads version 2's amd_kernel_code_t.
func readHeader(raw []byte, address uint64) (d Descriptor, entry uint64) {
	d, entry = readCommon(raw, address)
	d.ScratchSize, d.LDSSize, d.KernargSize = le.Uint32(raw[60:]), le.Uint32(raw[64:]), le.Uint32(raw[72:])
	d.DynamicStack = field(le.Uint32(raw[56:]), 20, 1) != 0
	return d, entry
}

// VGPRs returns how many vector registers each wave is given. Where AGPRs share
// their file, as on gfx90a, it counts those too.
func (d *Descriptor) VGPRs(target *isa.Target) int {
	granule, _ := objfile.VGPRFile(target, d.WaveSize)
	return (field(d.Rsrc1, 0, 6) + 1) * granule
}

// SGPRs returns how many scalar registers each wave is given, or 0 if it has them all, as it does from gfx10.
func (d *Descriptor) SGPRs(target *isa.Target) int {
	count := uint64(field(d.Rsrc1, 6, 4)+1) * 8
	switch gen := target.Generation(); {
	case gen >= 10:
		return 0
	case gen == 9: // the hardware hands them out in larger blocks than the descriptor counts
		return int(alignUp(count, 16))
	}
	return int(count)
}

// TrapsOnExceptions reports whether the kernel asks for a trap on some floating-point exception, or on division by zero.
func (d *Descriptor) TrapsOnExceptions() bool { return field(d.Rsrc2, 24, 7) != 0 }

// Mode returns the MODE register with which each wave starts.
func (d *Descriptor) Mode(target *isa.Target) uint32 {
	roundingAndDenormals, dx10Clamp, ieee, fp16Overflow := d.Rsrc1>>12&0xff, d.Rsrc1>>21&1, d.Rsrc1>>23&1, d.Rsrc1>>26&1
	mode := roundingAndDenormals | fp16Overflow<<23
	if target.Generation() < 12 && !target.HasFeature("gfx11-7-insts") { // later, these bits mean other things
		mode |= dx10Clamp<<8 | ieee<<9
	}
	return mode
}

// An Input is a value that a wave finds in registers when it starts.
type Input struct {
	Kind     InputKind
	Register isa.Operand
}

// An InputKind says what an [Input] holds.
type InputKind string

// The kinds of input.
const (
	ScratchBuffer   InputKind = "scratch buffer"   // the resource through which buffer instructions reach scratch
	DispatchPointer InputKind = "dispatch pointer" // to the packet that holds the grid's sizes
	QueuePointer    InputKind = "queue pointer"
	KernargPointer  InputKind = "kernarg pointer" // to the arguments
	DispatchID      InputKind = "dispatch ID"
	FlatScratchInit InputKind = "flat scratch init" // from which the kernel sets flat_scratch
	ScratchSize     InputKind = "scratch size"
	WorkgroupCountX InputKind = "workgroup count X" // version 2 only, as are Y and Z
	WorkgroupCountY InputKind = "workgroup count Y"
	WorkgroupCountZ InputKind = "workgroup count Z"
	PreloadedArgs   InputKind = "preloaded arguments"
	WorkgroupX      InputKind = "workgroup X"
	WorkgroupY      InputKind = "workgroup Y"
	WorkgroupZ      InputKind = "workgroup Z"
	WorkgroupYZ     InputKind = "workgroup Y and Z" // 16 bits each
	WorkgroupInfo   InputKind = "workgroup info"    // how many waves it has, whether this is the first, and on some processors which it is
	ClusterInfo     InputKind = "cluster info"      // the workgroup's place in its cluster
	WaveInfo        InputKind = "wave info"         // the wave's number in its workgroup, at bit 25
	WaveNumber      InputKind = "wave number"       // in its workgroup
	ScratchOffset   InputKind = "scratch offset"    // of the wave's part of scratch
	FlatScratch     InputKind = "flat scratch"      // the address of the wave's part of scratch
	Zero            InputKind = "zero"
	WorkitemX       InputKind = "work-item X"
	WorkitemY       InputKind = "work-item Y"
	WorkitemZ       InputKind = "work-item Z"
	WorkitemXYZ     InputKind = "work-item X, Y and Z" // 10 bits each
)

// userInputs is in the order both of the descriptor's bits and of the registers.
var userInputs = [...]struct {
	kind   InputKind
	dwords int
}{
	{ScratchBuffer, 4}, {DispatchPointer, 2}, {QueuePointer, 2}, {KernargPointer, 2}, {DispatchID, 2},
	{FlatScratchInit, 2}, {ScratchSize, 1}, {WorkgroupCountX, 1}, {WorkgroupCountY, 1}, {WorkgroupCountZ, 1},
}

// Inputs returns the registers that are set when a wave starts, apart from EXEC and MODE.
func (d *Descriptor) Inputs(target *isa.Target) []Input {
	var inputs []Input
	add := func(kind InputKind, file isa.File, index, dwords int) {
		inputs = append(inputs, Input{kind, isa.Reg(file, index, dwords)})
	}
	next := 0
	nextSGPRs := func(enabled bool, kind InputKind, dwords int) {
		if enabled {
			add(kind, isa.SGPR, next, dwords)
			next += dwords
		}
	}
	enables := func(bit int) bool { return field(d.Rsrc2, bit, 1) != 0 }

	for bit, input := range userInputs {
		nextSGPRs(d.userInputs>>bit&1 != 0, input.kind, input.dwords)
	}
	nextSGPRs(d.Preloaded > 0, PreloadedArgs, d.Preloaded)

	// The system's inputs follow as many user SGPRs as the descriptor counts, which may be more than it enables.
	if next = field(d.Rsrc2, 1, 5); target.HasFeature("gfx1250-insts") {
		next = field(d.Rsrc2, 1, 6)
	}
	if target.HasFeature("architected-sgprs") {
		if target.HasFeature("clusters") {
			add(ClusterInfo, isa.TTMP, 6, 1)
		}
		if enables(8) || enables(9) {
			add(WorkgroupYZ, isa.TTMP, 7, 1)
		}
		add(WaveInfo, isa.TTMP, 8, 1)
		add(WorkgroupX, isa.TTMP, 9, 1)
	} else {
		nextSGPRs(enables(7), WorkgroupX, 1)
		nextSGPRs(enables(8), WorkgroupY, 1)
		nextSGPRs(enables(9), WorkgroupZ, 1)
	}
	// The manuals of CDNA3, CDNA4 and RDNA3.5 list these.
	if target.HasFeature("gfx940-insts") || target.Generation() == 11 && target.HasFeature("salu-float") {
		add(Zero, isa.TTMP, 4, 2)
		add(DispatchPointer, isa.TTMP, 6, 2)
		for i, kind := range []InputKind{WorkgroupX, WorkgroupY, WorkgroupZ, WaveNumber} {
			add(kind, isa.TTMP, 8+i, 1)
		}
	}
	nextSGPRs(enables(10), WorkgroupInfo, 1)
	if !target.HasFeature("architected-flat-scratch") {
		nextSGPRs(enables(0), ScratchOffset, 1)
	} else if enables(0) {
		add(FlatScratch, isa.Special, isa.FlatScratchLo, 2)
	}

	if target.HasFeature("packed-tid") {
		add(WorkitemXYZ, isa.VGPR, 0, 1)
		return inputs
	}
	for i, kind := range []InputKind{WorkitemX, WorkitemY, WorkitemZ}[:d.WorkitemDimensions()] {
		add(kind, isa.VGPR, i, 1)
	}
	return inputs
}

// WorkitemDimensions returns how many of a work-item's X, Y and Z the kernel asks for.
func (d *Descriptor) WorkitemDimensions() int { return min(field(d.Rsrc2, 11, 2)+1, 3) }
