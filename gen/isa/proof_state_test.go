package isa_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

const (
	vectorRegisters = 256
	ldsBytes        = 1 << 16
	// floatModes are the bits of MODE that control rounding, denormals, clamping and NaNs.
	// The others renumber registers, which no fact of one instruction can follow.
	floatModes = 0x8003ff
)

// A state is all of a wave that a RegisterSet can name.
type state struct {
	vectors [2 * vectorRegisters][64]uint32 // the VGPRs, then the AGPRs
	scalars []uint32                        // one for each of bench.scalars
}

func vectorAt(i int) isa.Register {
	return isa.Register{File: isa.VGPR + isa.File(i/vectorRegisters), Index: i % vectorRegisters}
}

// An outcome is what one instruction did.
type outcome struct {
	state
	pc       uint64
	ended    bool
	accesses []engine.Access
}

// A bench runs single instructions on one wave.
type bench struct {
	*rand.Rand
	group   *engine.Workgroup
	wave    *engine.Wave
	scalars []isa.Register
	lds     []byte
	current *outcome
}

func newBench(random *rand.Rand, program *engine.Program) (*bench, error) {
	group, err := program.NewWorkgroup(noise{}, 1, ldsBytes)
	if err != nil {
		return nil, err
	}
	b := &bench{Rand: random, group: group, wave: group.Wave(0), lds: make([]byte, ldsBytes)}
	_ = noise{}.Load(0, b.lds)
	var set isa.RegisterSet
	set.Add(isa.SGPR, 0, len(b.wave.SGPRs()))
	set.Add(isa.TTMP, 0, 16)
	for _, index := range []int{isa.FlatScratchLo, isa.FlatScratchHi, isa.VCCLo, isa.VCCHi, isa.M0, isa.ExecLo, isa.ExecHi, isa.SCC, isa.Mode} {
		set.Add(isa.Special, index, 1)
	}
	b.scalars = slices.Collect(set.All())
	group.Observe(engine.Observer{Access: func(_ *engine.Wave, a engine.Access) {
		a.Data = slices.Clone(a.Data)
		b.current.accesses = append(b.current.accesses, a)
	}})
	return b, nil
}

// noise is a memory whose bytes are a function of their address, and which forgets what is stored.
type noise struct{}

func (noise) Load(address uint64, into []byte) error {
	for i := range into {
		into[i] = byte((address + uint64(i)) * 0x9e3779b97f4a7c15 >> 56)
	}
	return nil
}

func (noise) Store(uint64, []byte) error                               { return nil }
func (noise) CompareAndSwap(uint64, int, uint64, uint64) (bool, error) { return true, nil }

// word favours the values at which modes and carries make a difference.
func (b *bench) word() uint32 {
	switch v := b.Uint32(); v % 8 {
	case 0:
		return v >> 26
	case 1:
		return v & 0x807f_83ff // a denormal, as an f32 and as an f16
	case 2:
		return v | 0x7ff0_7c00 // a NaN
	case 3:
		return math.Float32bits(float32(b.NormFloat64()))
	}
	return b.Uint32()
}

func (b *bench) scalar(s *state, file isa.File, index int) *uint32 {
	if i := slices.Index(b.scalars, isa.Register{File: file, Index: index}); i >= 0 {
		return &s.scalars[i]
	}
	return new(uint32)
}

// randomize gives new values to the scalar registers, and to the vector ones in a set.
func (b *bench) randomize(s *state, vectors isa.RegisterSet) {
	for r := range vectors.All() {
		if r.File <= isa.AGPR && r.Index < vectorRegisters {
			for lane := range b.wave.Lanes() {
				s.vectors[int(r.File-isa.VGPR)*vectorRegisters+r.Index][lane] = b.word()
			}
		}
	}
	s.scalars = s.scalars[:0]
	for range b.scalars {
		s.scalars = append(s.scalars, b.word())
	}
	*b.scalar(s, isa.Special, isa.SCC) &= 1
	*b.scalar(s, isa.Special, isa.Mode) = b.Uint32() & floatModes
	*b.scalar(s, isa.Special, isa.M0) = [...]uint32{0, 4, 0x40004, 0xfff0}[b.IntN(4)]
	for _, mask := range []int{isa.ExecLo, isa.VCCLo} {
		lanes := [...]uint64{b.Uint64(), b.Uint64(), math.MaxUint64, 0}[b.IntN(4)]
		*b.scalar(s, isa.Special, mask), *b.scalar(s, isa.Special, mask+1) = uint32(lanes), uint32(lanes>>32)
	}
}

// aim makes the registers of an instruction's address small and aligned, so that the access succeeds.
func (b *bench) aim(s *state, in isa.Inst) {
	const small, aligned = 0x3f0, 0x1000
	*b.scalar(s, isa.Special, isa.FlatScratchLo), *b.scalar(s, isa.Special, isa.FlatScratchHi) = aligned, 1
	for o := range in.Operands() {
		isAddress := slices.Contains([]isa.Role{isa.Addr, isa.SAddr, isa.SOffset, isa.LDSAddr}, o.Role)
		for i := range o.Dwords {
			switch {
			case o.Role == isa.Resource: // a base, no stride, many records, and a format
				*b.scalar(s, o.File, o.Index+i) = [...]uint32{aligned, 0, math.MaxUint32, 0x3002_7fac}[i%4]
			case isAddress && o.File == isa.VGPR && o.Index+i < vectorRegisters:
				for lane := range b.wave.Lanes() {
					s.vectors[o.Index+i][lane] &= small >> (16 * i)
				}
			case isAddress:
				*b.scalar(s, o.File, o.Index+i) &= small >> (16 * i)
			}
		}
	}
}

// invertAllBut makes to a copy of from in which every bit differs, except in the registers that are kept.
func (b *bench) invertAllBut(to, from *state, kept isa.RegisterSet) {
	for i := range from.vectors {
		to.vectors[i] = from.vectors[i]
		if r := vectorAt(i); !kept.Has(r.File, r.Index) {
			for lane := range b.wave.Lanes() {
				to.vectors[i][lane] ^= math.MaxUint32
			}
		}
	}
	to.scalars = append(to.scalars[:0], from.scalars...)
	for i, r := range b.scalars {
		switch {
		case kept.Has(r.File, r.Index):
		case r == isa.Register{File: isa.Special, Index: isa.SCC}:
			to.scalars[i] ^= 1
		case r == isa.Register{File: isa.Special, Index: isa.Mode}:
			to.scalars[i] ^= floatModes
		default:
			to.scalars[i] ^= math.MaxUint32
		}
	}
}

// run executes the instruction at an address. It leaves in before what the
// registers really held, as not all of their bits exist on every processor.
func (b *bench) run(address uint64, before *state, after *outcome) error {
	w := b.wave
	b.group.Reset()
	copy(b.group.LDS(), b.lds)
	copy(w.VGPRs(), before.vectors[:vectorRegisters])
	copy(w.AGPRs(), before.vectors[vectorRegisters:])
	for i, r := range b.scalars {
		if r == (isa.Register{File: isa.Special, Index: isa.Mode}) {
			w.SetMode(before.scalars[i])
		} else if err := w.Write(isa.Reg(r.File, r.Index, 1), 0, uint64(before.scalars[i])); err != nil {
			return err
		}
	}
	b.readScalars(before)
	w.SetPC(address)
	b.current, after.accesses = after, after.accesses[:0]
	if err := w.Step(); err != nil {
		return err
	}
	copy(after.vectors[:vectorRegisters], w.VGPRs())
	copy(after.vectors[vectorRegisters:], w.AGPRs())
	b.readScalars(&after.state)
	after.pc, after.ended = w.PC(), w.Ended()
	return nil
}

func (b *bench) readScalars(s *state) {
	s.scalars = s.scalars[:0]
	for _, r := range b.scalars {
		v := uint64(b.wave.Mode())
		if r != (isa.Register{File: isa.Special, Index: isa.Mode}) {
			v, _ = b.wave.Read(isa.Reg(r.File, r.Index, 1), 0) // run has written it
		}
		s.scalars = append(s.scalars, uint32(v))
	}
}

// value returns an operand of one or two registers in a lane.
func (b *bench) value(s *state, o isa.Operand, lane int) uint64 {
	var words [8]byte
	for i := range min(o.Dwords, 2) {
		word := *b.scalar(s, o.File, o.Index+i)
		if o.File <= isa.AGPR {
			word = s.vectors[int(o.File-isa.VGPR)*vectorRegisters+o.Index+i][lane]
		}
		binary.LittleEndian.PutUint32(words[4*i:], word)
	}
	return binary.LittleEndian.Uint64(words[:])
}
