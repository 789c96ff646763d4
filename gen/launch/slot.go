package launch

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// A slot is room for one workgroup at a time. All that is the same for each of
// them is worked out once, so starting one is little more than copying.
type slot struct {
	*dispatch
	group  *engine.Workgroup
	starts []waveStart
	mode   uint32

	number   int // of the workgroup that is in it, counting along X first
	id       [3]int
	executed uint64 // by its waves so far
}

// A waveStart is the state in which a wave starts, whichever its workgroup.
type waveStart struct {
	sgprs []uint32
	vgprs [][64]uint32
	exec  uint64

	scratch        []byte
	scratchAddress uint64
}

func (d *dispatch) newSlot() (*slot, error) {
	memory := new(engine.Buffers)
	for _, r := range d.regions {
		memory.Map(r.name, r.data)
	}
	s := &slot{dispatch: d, starts: make([]waveStart, d.waves), mode: d.initialMode()}
	for i := range s.starts {
		// Each wave's scratch is a buffer of its own, so that a stack that overflows faults.
		w := &s.starts[i]
		w.scratch = make([]byte, d.scratch*d.target.WaveSize())
		w.scratchAddress = memory.Map(fmt.Sprintf("the scratch of wave %d", i), w.scratch)
		d.setWorkitems(w, i)
		for _, in := range d.inputs {
			if r := in.Register; r.File == isa.SGPR {
				w.sgprs = append(w.sgprs, make([]uint32, max(r.Index+r.Dwords-len(w.sgprs), 0))...)
				copy(w.sgprs[r.Index:][:r.Dwords], d.commonInput(in.Kind, i, w.scratchAddress))
			}
		}
	}
	var err error
	s.group, err = d.program.NewWorkgroup(memory, d.waves, d.lds)
	return s, err
}

// footprint returns roughly how many bytes a slot takes.
func (d *dispatch) footprint() int {
	const perSlot, perRegister = 32 << 10, 64 * 4
	vgprs, agprs := vectorRegisters(&d.source.Descriptor, d.target)
	return perSlot + d.lds + d.waves*((vgprs+agprs)*perRegister+d.scratch*d.target.WaveSize())
}

// initialMode moves the descriptor's floating-point settings to their places in MODE.
func (d *dispatch) initialMode() uint32 {
	rsrc1 := d.source.Descriptor.Rsrc1
	roundingAndDenormals, dx10Clamp, ieee, fp16Overflow := rsrc1>>12&0xff, rsrc1>>21&1, rsrc1>>23&1, rsrc1>>26&1
	mode := roundingAndDenormals | fp16Overflow<<23
	if d.target.Generation() < 12 { // later, these bits of the descriptor mean other things
		mode |= dx10Clamp<<8 | ieee<<9
	}
	return mode
}

// position returns the coordinates of the nth of some extents, counting along X first.
func position(n int, extents [3]int) [3]int {
	if n < extents[0] { // saves the divisions
		return [3]int{n}
	}
	return [3]int{n % extents[0], n / extents[0] % extents[1], n / extents[0] / extents[1]}
}

func (d *dispatch) setWorkitems(w *waveStart, wave int) {
	dimensions, isPacked := d.source.Descriptor.WorkitemDimensions(), d.inputs[len(d.inputs)-1].Kind == codeobject.WorkitemXYZ
	if w.vgprs = make([][64]uint32, dimensions); isPacked {
		w.vgprs = w.vgprs[:1]
	}
	first := wave * d.target.WaveSize()
	for lane := range min(d.target.WaveSize(), d.workitems-first) {
		w.exec |= 1 << lane
		id := position(first+lane, d.block)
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

// commonInput returns the words of an input that is the same in every workgroup.
// The dispatch ID is zero, and so is the scratch offset, since a wave has its own base.
func (d *dispatch) commonInput(kind codeobject.InputKind, wave int, scratch uint64) []uint32 {
	switch kind {
	case codeobject.ScratchBuffer:
		return d.scratchResource(scratch)
	case codeobject.DispatchPointer:
		return halves(d.packetAddress)
	case codeobject.QueuePointer:
		return halves(d.queueAddress)
	case codeobject.KernargPointer:
		return halves(d.kernargAddress)
	case codeobject.FlatScratchInit:
		if d.target.Generation() <= 8 { // an offset from the wave's base, and a size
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
		words := make([]uint32, d.source.Descriptor.Preloaded)
		for i := range words {
			words[i] = le.Uint32(d.kernarg[4*(d.source.Descriptor.PreloadOffset+i):])
		}
		return words
	case codeobject.WorkgroupInfo:
		if wave == 0 {
			return []uint32{1<<31 | uint32(d.waves)}
		}
		return []uint32{uint32(d.waves)}
	}
	return nil
}

// scratchResource returns a buffer resource in which the lanes' words take turns.
func (d *dispatch) scratchResource(address uint64) []uint32 {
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
	if d.target.WaveSize() == 32 {
		flags = channelsXYZW | addLane | stride32
	}
	switch gen := d.target.Generation(); {
	case gen <= 7:
		flags |= wordElements | gfx7Format
	case gen == 8:
		flags |= wordElements
	case gen >= 10:
		flags |= gfx10Format
	}
	return []uint32{uint32(address), uint32(address>>32) | swizzled, 1<<32 - 1, flags}
}

// start puts a workgroup in the slot.
func (s *slot) start(number int) {
	s.number, s.id, s.executed = number, position(number, s.grid), 0
	s.group.Reset()
	for i := range s.starts {
		from, w := &s.starts[i], s.group.Wave(i)
		copy(w.SGPRs(), from.sgprs)
		copy(w.VGPRs(), from.vgprs)
		w.SetExec(from.exec)
		w.SetMode(s.mode)
		w.SetScratch(from.scratchAddress, uint32(s.scratch))
		clear(from.scratch[:int(s.source.Descriptor.ScratchSize)*w.Lanes()])
		for _, in := range s.varying {
			_ = w.Write(in.Register, 0, in.value(s.id, i)) // Prepare has checked the register
		}
	}
	if s.config.Observe != nil {
		s.group.Observe(s.config.Observe(s.id))
	}
}

// A varyingInput is one that commonInput cannot give.
type varyingInput struct {
	codeobject.Input
	value func(workgroup [3]int, wave int) uint64
}

func varyingInputs(inputs []codeobject.Input) (varying []varyingInput) {
	var hasYZ uint64
	for _, in := range inputs {
		v := varyingInput{Input: in}
		switch in.Kind {
		case codeobject.WorkgroupX:
			v.value = func(id [3]int, _ int) uint64 { return uint64(id[0]) }
		case codeobject.WorkgroupY:
			v.value = func(id [3]int, _ int) uint64 { return uint64(id[1]) }
		case codeobject.WorkgroupZ:
			v.value = func(id [3]int, _ int) uint64 { return uint64(id[2]) }
		case codeobject.WorkgroupYZ:
			hasYZ, v.value = 1, func(id [3]int, _ int) uint64 { return uint64(id[2])<<16 | uint64(id[1]) }
		case codeobject.WaveInfo:
			v.value = func(_ [3]int, wave int) uint64 { return hasYZ<<30 | uint64(wave)<<25 }
		default:
			continue
		}
		varying = append(varying, v)
	}
	return varying
}

// turn runs the waves for a while, and returns how many instructions they executed.
func (s *slot) turn() (ended bool, executed uint64, err error) {
	if ended, err = s.group.Turn(s.config.Steps); ended {
		return true, 0, nil
	}
	if err != nil && !s.mendApertureLoad(err) {
		return false, 0, s.locate(err)
	}
	before := s.executed
	s.executed = 0
	for i := range s.starts {
		s.executed += s.group.Wave(i).Executed()
	}
	return false, s.executed - before, nil
}
