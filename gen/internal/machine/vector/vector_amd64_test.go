//go:build !purego

package vector

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// edgeWords are the integers, and the f32s and high words of f64s, at which something changes.
var edgeWords = []uint32{
	0, 1, 2, 3, 7, 8, 12, 31, 32, 33, 63, 64, 65, 126, 127, 128, 1023, 1024, 0xffff, 0x10000, 0x0b0a0908, 0x0e0d0c07,
	0x7fffffff, 0x80000000, 0x80000001, 0xffffffff, 0xffffff81, 0xffffff82, 0xfffffc01, 0xfffffc02,
	0x007fffff, 0x00800000, 0x00800001, 0x01000000, 0x33000000, 0x33800000, 0x387fc000, 0x387fe000, 0x38800000,
	0x3effffff, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x3f801000, 0x3f808000, 0x3fc00000, 0x477fe000, 0x477ff000,
	0x4effffff, 0x4f000000, 0x4f7fffff, 0x4f800000, 0x7e800000, 0x7f000000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000,
	0x000fffff, 0x00100000, 0x380fffff, 0x3ff00000, 0x41dfffff, 0x41e00000, 0x47efffff, 0x7fefffff, 0x7ff00000, 0x7ff80000,
}

var edgeHalves = []uint32{0, 1, 0x7f, 0x80, 0x3ff, 0x400, 0x800, 0x3800, 0x3c00, 0x3c01, 0x3f80, 0x7400, 0x7bff, 0x7c00, 0x7c01, 0x7e00, 0x7f7f, 0x7f80, 0x7fc0}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomValue returns a value that, one time in edgeRate, is at an edge. The
// others are ordinary, so that a handler does not always give up.
func randomValue(r *rand.Rand, t lang.Type, edgeRate int) uint64 {
	sign := uint64(r.IntN(2)) << (t.Bits - 1)
	switch atEdge := r.IntN(edgeRate) == 0; {
	case atEdge && r.IntN(4) == 0:
		return r.Uint64() & t.Mask()
	case atEdge && t.Bits == 16:
		return uint64(pick(r, edgeHalves...)) ^ sign
	case atEdge && t.Bits == 32:
		return uint64(pick(r, edgeWords...)) ^ sign
	case atEdge:
		return micro.Join(pick(r, 0, 1, 0xffffffff, 0x10000000, r.Uint32()), pick(r, edgeWords...)) ^ sign
	case t.IsFloat():
		var env float.Env
		env.Set(float.Processor{Generation: 12}, 0xf0)
		return env.Of(t.Format).FromFloat64(math.Ldexp(r.Float64()+0.5, r.IntN(12)-6))
	}
	return r.Uint64() & t.Mask() >> r.IntN(int(t.Bits))
}

// A testFrame is a frame with registers and memory that can be copied and compared.
type testFrame struct {
	vectors [16]micro.Register
	scalars [32]uint32
}

func (s *testFrame) frame(lanes int, p float.Processor, mode uint32) *micro.Frame {
	f := new(micro.Frame)
	f.SetLanes(lanes)
	f.SetMode(p, mode)
	f.UseVGPRs(&s.vectors[0])
	f.Banks[micro.SGPRs] = unsafe.Pointer(&s.scalars)
	return f
}

func randomMask(r *rand.Rand) uint64 {
	return pick(r, math.MaxUint64, math.MaxUint64, r.Uint64(), r.Uint64()&r.Uint64()&r.Uint64(), r.Uint64()<<32, r.Uint64()>>32, 1<<r.IntN(64), 0)
}

const maskRegister = 30

func (s *testFrame) setMask(register int, mask uint64) {
	s.scalars[register], s.scalars[register+1] = uint32(mask), uint32(mask>>32)
}

// detailOf returns what the operations with a key do.
func detailOf(t *testing.T, k key) *micro.Detail {
	d := &micro.Detail{Form: k.form, Params: [3]lang.Type{lang.U32, lang.U32}, Result: lang.U32}
	if k.name == "" {
		return d
	}
	generic, _ := lang.ParseType(k.first)
	if d.Result, _ = lang.ParseType(k.gives); generic == lang.Bool {
		generic = lang.U32
	}
	p := lang.Lookup(k.name, generic)
	if p == nil {
		t.Fatal("no primitive has this handler's key")
	}
	d.Op, d.Params, d.Func = p.Op, [3]lang.Type{}, p.For(generic, d.Result)
	for i, param := range p.Params {
		d.Params[i] = map[lang.Shape]lang.Type{lang.Fixed: param.Type, lang.Generic: generic, lang.AnyInteger: lang.U32}[param.Shape]
	}
	return d
}

// randomOp fills the registers with arguments, and returns an operation on them whose result may be one of them.
func randomOp(r *rand.Rand, d *micro.Detail, s *testFrame) micro.Op {
	pair := func(isVector bool, i int) micro.Pair {
		first := micro.At(micro.SGPRs, 2*i)
		if isVector {
			first = micro.At(micro.Src0VGPRs, 2*i)
		}
		return micro.Pair{Lo: first, Hi: first.Plus(1)}
	}
	op := micro.Op{Detail: d, Mask: micro.At(micro.SGPRs, maskRegister)}
	s.setMask(maskRegister, randomMask(r))
	edgeRate := pick(r, 1, 8, 100, 10000)
	for i, t := range d.Params {
		isVector := d.Form != micro.Once && d.Form != micro.Broadcast && t != lang.Bool && (d.Form != micro.ReadLane || i == 0)
		switch op.Args[i] = pair(isVector, i); {
		case t.Kind == lang.None:
		case t == lang.Bool && d.Form == micro.Once:
			s.setMask(2*i, -uint64(r.IntN(2)))
		case t == lang.Bool:
			s.setMask(2*i, randomMask(r))
		case !isVector:
			s.setMask(2*i, randomValue(r, t, 2))
		default:
			for lane := range 64 {
				v := randomValue(r, t, edgeRate)
				if d.Op == lang.OpOmod && i == 1 {
					v %= 4
				} else if d.Op == lang.OpLdexp && i == 1 && r.IntN(edgeRate) != 0 {
					v = uint64(uint32(r.IntN(9) - 4))
				} else if i == 1 && t == d.Params[0] && r.IntN(8) == 0 {
					v = micro.Join(s.vectors[0][lane], s.vectors[1][lane]) ^ pick(r, 0, 1, t.SignBit())
				}
				s.vectors[2*i][lane], s.vectors[2*i+1][lane] = uint32(v), uint32(v>>32)
			}
		}
	}
	dst := r.IntN(4)
	if d.Form == micro.Shuffle {
		dst = 3
	}
	op.Dst = pair(d.Form != micro.Once && d.Form != micro.ReadLane && d.Result != lang.Bool, dst)
	return op
}

// Each handler gives the bits of the portable code, on edge cases, under any EXEC and in any MODE.
func TestHandlersAgreeWithPortableCode(t *testing.T) {
	if !available {
		t.Skip("the host has no AVX2")
	}
	for i, keys := range handlerKeys {
		for _, k := range keys {
			if k.form < micro.Lanes || k.form > micro.ReadLane {
				continue
			}
			t.Run(fmt.Sprint(k), func(t *testing.T) { checkHandler(t, rand.New(rand.NewPCG(1, uint64(i))), k) })
		}
	}
}

const rounds = 200

func checkHandler(t *testing.T, r *rand.Rand, k key) {
	d, finished := detailOf(t, k), 0
	for range rounds {
		lanes, generation := pick(r, 32, 64), pick(r, 8, 9, 11, 12)
		p := float.Processor{Generation: generation, HasIEEEMode: generation < 12}
		mode := pick(r, 0x3f0, 0x3f0, 0xf0, 0x3c0, 0, r.Uint32()&(0x3ff|1<<23))
		var before testFrame
		ops := []micro.Op{randomOp(r, d, &before)}
		switch op := &ops[0]; {
		case k.variant == 0:
		case k.form == micro.Shuffle:
			op.Size, lanes = k.variant, max(lanes, int(k.variant))
			for lane, from := range before.vectors[2] {
				between := uint32(64 - k.variant) // the bits that say which block
				before.vectors[2][lane] = from&^between | uint32(lane)&between
			}
		case k.form == micro.Lanes:
			i := int(k.variant - 1)
			before.setMask(20, randomValue(r, d.Params[i], 4))
			op.Args[i] = micro.Pair{Lo: micro.At(micro.SGPRs, 20), Hi: micro.At(micro.SGPRs, 21)}
		case k.form == micro.Broadcast: // to a temporary, of which only the lanes in the mask matter
			op.Spare = math.MaxUint32
			before.setMask(maskRegister, math.MaxUint64)
		default:
			op.Dst.Hi, op.Args[0].Hi = op.Dst.Hi.Plus(8), op.Args[0].Hi.Plus(2)
		}
		if keyOf(&ops[0]) != k {
			t.Fatalf("the operation has the key %v", keyOf(&ops[0]))
		}
		want, got := before, before
		want.frame(lanes, p, mode).Compute(&ops[0], 0)

		Bind(ops)
		f := got.frame(lanes, p, mode)
		if stop, done := Run(f, ops, 0, 1); stop == 0 {
			f.Compute(&ops[0], done)
		} else if f.Mask(ops[0].Mask) != 0 {
			finished++
		}
		if got.scalars != want.scalars {
			t.Fatalf("gfx%d, MODE %#x, %d lanes: the scalars %x become\n%x, want\n%x", generation, mode, lanes, before.scalars, got.scalars, want.scalars)
		}
		for register := range got.vectors {
			for lane, word := range got.vectors[register] {
				if v := &before.vectors; word != want.vectors[register][lane] {
					t.Fatalf("gfx%d, MODE %#x: %#x, %#x and %#x give %#x in v%d, want %#x", generation, mode,
						micro.Join(v[0][lane], v[1][lane]), micro.Join(v[2][lane], v[3][lane]), micro.Join(v[4][lane], v[5][lane]),
						word, register, want.vectors[register][lane])
				}
			}
		}
	}
	if finished < rounds/20 {
		t.Errorf("the handler finished only %d operations of %d", finished, rounds)
	}
}

// A memory handler does what a loop over the lanes does, or gives up before a half that leaves its window.
func TestMemoryHandlers(t *testing.T) {
	if !available {
		t.Skip("the host has no AVX2")
	}
	const windowBytes = 1200
	r, finished := rand.New(rand.NewPCG(2, 0)), 0
	for range 20000 {
		d := &micro.Detail{Form: pick(r, micro.Load, micro.Store), Space: pick(r, lang.Global, lang.Flat, lang.LDS)}
		size, lanes, mask := pick(r, 1, 2, 4, 4, 4, 8, 12, 16), pick(r, 32, 64), randomMask(r)
		start, base := uint64(1<<32), pick(r, 0, 1<<32, 1<<32+100, r.Uint64(), math.MaxUint64-40, 70)
		if d.Space == lang.LDS {
			start, base = 0, uint64(uint32(base))
		}
		var before testFrame
		before.setMask(0, base)
		before.setMask(maskRegister, mask)
		first, step, scatter := uint64(pick(r, 0, 3, 64, windowBytes-size-63*4, windowBytes-size-63*4+1, windowBytes-size)), pick(r, 0, 4, 4, 16), r.IntN(3) == 0
		var offsets [64]uint64
		for lane := range offsets {
			if offsets[lane] = first + uint64(lane*step); scatter {
				offsets[lane] = uint64(r.IntN(windowBytes - size + 1))
			}
			if r.IntN(200) == 0 {
				offsets[lane] = pick(r, math.MaxUint64, uint64(windowBytes-size+1), 1<<31, offsets[lane]+start)
			}
			own := start + offsets[lane] - base
			before.vectors[0][lane], before.vectors[1][lane] = uint32(own), uint32(own>>32)
			for register := 2; register < 6; register++ {
				before.vectors[register][lane] = r.Uint32()
			}
			if d.Space == lang.LDS {
				offsets[lane] = uint64(uint32(offsets[lane]))
			}
		}
		memory := make([]byte, windowBytes)
		for i := range memory {
			memory[i] = byte(i * 7)
		}
		data := pick(r, 0, 2)
		ops := []micro.Op{{Detail: d, Mask: micro.At(micro.SGPRs, maskRegister), Size: int32(size), Dst: micro.Pair{Lo: micro.At(micro.DstVGPRs, data)},
			Args: [3]micro.Pair{
				{Lo: micro.At(micro.Src0VGPRs, 0), Hi: micro.At(micro.Src0VGPRs, 1)},
				{Lo: micro.At(micro.SGPRs, 0), Hi: micro.At(micro.SGPRs, 1)},
				{Lo: micro.At(micro.Src1VGPRs, data)},
			}}}
		Bind(ops)
		got, want, wantMemory := before, before, bytes.Clone(memory)
		f := got.frame(lanes, float.Processor{}, 0xf0)
		f.LDS = micro.Window{Data: unsafe.Pointer(&memory[0]), Size: windowBytes}
		f.Global = []micro.Window{{}, f.LDS}
		stop, done := Run(f, ops, 0, 1)
		if stop == 1 {
			done, finished = math.MaxUint64, finished+1
		}
		for lane, offset := range offsets[:lanes] {
			if mask&done>>lane&1 == 0 {
				continue
			}
			if offset > uint64(windowBytes-size) {
				t.Fatalf("a %s access of %d bytes at the offset %#x was let through", d.Space, size, offset)
			}
			var words [16]byte
			copy(words[:size], wantMemory[offset:])
			for i := range (size + 3) / 4 {
				if register := &want.vectors[data+i][lane]; d.Form == micro.Load {
					*register = binary.LittleEndian.Uint32(words[4*i:])
				} else {
					binary.LittleEndian.PutUint32(words[4*i:], *register)
				}
			}
			copy(wantMemory[offset:], words[:size])
		}
		if got != want || !bytes.Equal(memory, wantMemory) {
			t.Fatalf("form %d, %s, %d bytes, mask %#x, base %#x, offsets %d: the registers or the memory differ", d.Form, d.Space, size, mask, base, offsets)
		}
	}
	if finished < 8000 {
		t.Errorf("the handlers finished only %d accesses", finished)
	}
}
