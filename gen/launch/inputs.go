package launch

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
)

// A waveStart is the state in which a wave starts, whichever its workgroup.
type waveStart struct {
	sgprs, ttmps []uint32
	vgprs        [][64]uint32
	exec         uint64
	ttmpWords    []uint32 // the wave's own
}

// wordsOf returns a wave's SGPRs or TTMPs themselves. Wave.Write would take a third of the time that starting a wave does.
func wordsOf(g *engine.Workgroup, wave int, file isa.File) []uint32 {
	if file == isa.SGPR {
		return g.Wave(wave).SGPRs()
	}
	return machine.Behind(g).Waves[wave].Specials[micro.TTMP0:][:micro.TTMPs]
}

// A varyingInput is one that depends on the workgroup.
type varyingInput struct {
	value func(workgroup [3]int) uint32
	words []*uint32 // its register in each wave
}

var workgroupInputs = map[codeobject.InputKind]func([3]int) uint32{
	codeobject.WorkgroupX:  func(id [3]int) uint32 { return uint32(id[0]) },
	codeobject.WorkgroupY:  func(id [3]int) uint32 { return uint32(id[1]) },
	codeobject.WorkgroupZ:  func(id [3]int) uint32 { return uint32(id[2]) },
	codeobject.WorkgroupYZ: func(id [3]int) uint32 { return uint32(id[2])<<16 | uint32(id[1]) },
}

func (k *Kernel) varyingInputs(g *engine.Workgroup) (all []varyingInput) {
	for _, in := range k.inputs {
		if v := (varyingInput{value: workgroupInputs[in.Kind]}); v.value != nil {
			for wave := range g.Waves() {
				v.words = append(v.words, &wordsOf(g, wave, in.Register.File)[in.Register.Index])
			}
			all = append(all, v)
		}
	}
	return all
}

// readInputs finds out which registers a wave starts with.
func (k *Kernel) readInputs() error {
	const mostSGPRs = 64 // twice what any processor sets up
	k.inputs, k.mode = k.source.Descriptor.Inputs(k.target), k.source.Descriptor.Mode(k.target)
	for _, in := range k.inputs {
		if r := in.Register; r.File == isa.SGPR && r.Index+r.Dwords > mostSGPRs {
			return fmt.Errorf("the descriptor of %s asks for its %s in %s, which no processor sets up", k.name, in.Kind, r)
		}
		k.defined = append(k.defined, in.Register)
	}
	return nil
}

// findApertures asks a wave, since the engine chooses them.
func (k *Kernel) findApertures() error {
	g, err := k.program.NewWorkgroup(new(engine.Buffers), 1, 0)
	if err != nil {
		return err
	}
	for index, aperture := range map[int]*uint32{isa.SharedBase: &k.sharedAperture, isa.PrivateBase: &k.privateAperture} {
		address, err := g.Wave(0).Read(isa.Reg(isa.Special, index, 2), 0)
		if err != nil {
			return err
		}
		*aperture = uint32(address >> 32)
	}
	return nil
}

func (d *Dispatch) startOf(size [3]int, wave int, scratch uint64) (w waveStart) {
	d.kernel.setWorkitems(&w, size, wave)
	files := map[isa.File]*[]uint32{isa.SGPR: &w.sgprs, isa.TTMP: &w.ttmps}
	for _, in := range d.kernel.inputs {
		if r, words := in.Register, files[in.Register.File]; words != nil {
			*words = append(*words, make([]uint32, max(r.Index+r.Dwords-len(*words), 0))...)
			copy((*words)[r.Index:][:r.Dwords], d.commonInput(in.Kind, wave, d.kernel.wavesOf(size), scratch))
		}
	}
	return w
}

func (k *Kernel) hasInput(kind codeobject.InputKind) bool {
	return slices.ContainsFunc(k.inputs, func(in codeobject.Input) bool { return in.Kind == kind })
}

func (k *Kernel) setWorkitems(w *waveStart, size [3]int, wave int) {
	dimensions, isPacked := k.source.Descriptor.WorkitemDimensions(), k.hasInput(codeobject.WorkitemXYZ)
	if w.vgprs = make([][64]uint32, dimensions); isPacked {
		w.vgprs = w.vgprs[:1]
	}
	first := wave * k.target.WaveSize()
	for lane := range min(k.target.WaveSize(), size[0]*size[1]*size[2]-first) {
		w.exec |= 1 << lane
		id := position(first+lane, size)
		for i, n := range id[:dimensions] {
			if isPacked {
				w.vgprs[0][lane] |= uint32(n) << (10 * i)
			} else {
				w.vgprs[i][lane] = uint32(n)
			}
		}
	}
}

func halves(n uint64) []uint32 { return []uint32{uint32(n), uint32(n >> 32)} }

// commonInput returns the words of an input that is the same in every workgroup of a size.
// The dispatch ID is zero, and so is the scratch offset, since a wave has its own base.
func (d *Dispatch) commonInput(kind codeobject.InputKind, wave, waves int, scratch uint64) []uint32 {
	k := d.kernel
	switch kind {
	case codeobject.ScratchBuffer:
		return scratchResource(k.target, scratch)
	case codeobject.DispatchPointer:
		return halves(d.packetAddress)
	case codeobject.QueuePointer:
		return halves(d.queueAddress)
	case codeobject.KernargPointer:
		return halves(d.kernargAddress)
	case codeobject.FlatScratchInit:
		if k.target.Generation() <= 8 { // an offset from the wave's base, and a size
			return []uint32{0, uint32(d.scratch)}
		}
		return halves(scratch)
	case codeobject.ScratchSize:
		return []uint32{uint32(d.scratch)}
	case codeobject.WorkgroupCountX:
		return []uint32{uint32(d.grid[0])}
	case codeobject.WorkgroupCountY:
		return []uint32{uint32(d.grid[1])}
	case codeobject.WorkgroupCountZ:
		return []uint32{uint32(d.grid[2])}
	case codeobject.PreloadedArgs:
		words := make([]uint32, k.source.Descriptor.Preloaded)
		for i := range words {
			words[i] = le.Uint32(d.kernarg[4*(k.source.Descriptor.PreloadOffset+i):])
		}
		return words
	case codeobject.WorkgroupInfo:
		return []uint32{workgroupInfo(k.target, wave, waves)}
	case codeobject.WaveNumber:
		return []uint32{uint32(wave)}
	case codeobject.WaveInfo:
		if k.hasInput(codeobject.WorkgroupYZ) {
			return []uint32{1<<30 | uint32(wave)<<25}
		}
		return []uint32{uint32(wave) << 25}
	}
	return nil
}

// workgroupInfo follows each manual's table of a compute wave's SGPRs.
func workgroupInfo(target *isa.Target, wave, waves int) uint32 {
	info := uint32(waves)
	if target.Generation() >= 12 {
		return info
	}
	if wave == 0 {
		info |= 1 << 31
	}
	if target.HasFeature("gfx940-insts") || target.HasFeature("gfx10_b-encoding") || target.Generation() == 11 {
		info |= uint32(wave) << 20
	}
	return info
}

// scratchResource returns a buffer resource in which the lanes' words take turns.
func scratchResource(target *isa.Target, address uint64) []uint32 {
	const (
		swizzled     = 1 << 31 // in the second word; the rest are in the last
		channelsXYZW = 0xfac
		wordElements = 1 << 19 // until gfx8; later they always are
		stride32     = 2 << 21
		stride64     = 3 << 21
		addLane      = 1 << 23
		gfx7Format   = 4<<12 | 4<<15          // 32-bit unsigned; with addLane, gfx8 and gfx9 read these bits as more stride
		gfx10Format  = 20<<12 | 1<<24 | 2<<28 // 32-bit unsigned, a bit that must be set, and no range check
	)
	flags := uint32(channelsXYZW | addLane | stride64)
	if target.WaveSize() == 32 {
		flags = channelsXYZW | addLane | stride32
	}
	switch gen := target.Generation(); {
	case gen <= 7:
		flags |= wordElements | gfx7Format
	case gen == 8:
		flags |= wordElements
	case gen >= 10:
		flags |= gfx10Format
	}
	return []uint32{uint32(address), uint32(address>>32) | swizzled, 1<<32 - 1, flags}
}
