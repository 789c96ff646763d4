package undefined

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Follow gives the results of an operation, which is about to be performed, their undefined bits. It does not access memory.
func (r *Registers) Follow(op *micro.Op, pc uint64) {
	r.pc = pc
	switch {
	case op.Form == micro.Lanes:
		r.inLanes(op)
	case op.Form == micro.Once:
		r.once(op)
	case op.Form == micro.Broadcast:
		r.copyLanes(op.Dst.Lo, op.Args[0].Lo, r.wave.Mask(op.Mask))
	case op.Form == micro.ReadLane, op.Form == micro.Shuffle, op.Effect == micro.ToLane:
		r.betweenLanes(op)
	case op.Form == micro.Native:
		r.native(op)
	case op.Effect == micro.ReadRelative, op.Effect == micro.WriteRelative:
		r.relative(op)
	default:
		r.Define(op)
	}
}

// Define makes an operation's results defined.
func (r *Registers) Define(op *micro.Op) {
	lanes := ^uint64(0)
	if op.HasMask() {
		lanes = r.wave.Mask(op.Mask)
	}
	op.Writes(r.wave.Lanes, func(ref micro.Ref) { r.SetLanes(ref, lanes, 0, Origin{}) })
}

func (r *Registers) copyLanes(to, from micro.Ref, lanes uint64) {
	origin, s := r.OriginOf(from, r.pc), r.shadowOf(from)
	undefined, partly := r.Lanes(from)&lanes, s.partly
	if !from.Bank().IsVector() {
		partly = -lang.Bit(uint32(*s.lanes) != ^uint32(0))
	}
	var each micro.Register
	for lane := range micro.LanesOf(undefined & partly) {
		each[lane] = r.Bits(from, lane)
	}
	r.SetLanes(to, lanes, undefined, origin)
	for lane := range micro.LanesOf(undefined & partly) {
		r.Set(to, lane, each[lane], origin)
	}
}

// An argument is a value of a primitive, with its shadow.
type argument struct {
	lang.Type
	micro.Pair
	low, high shadow
	// The lanes in which each word has undefined bits, and in which those are not all. A bool has only the first.
	undefined [2]uint64
	partly    uint64
}

func (r *Registers) argument(a *argument, t lang.Type, p micro.Pair, isLaneMask bool) {
	*a = argument{Type: t, Pair: p, low: r.shadowOf(p.Lo)}
	if t == lang.Bool && isLaneMask {
		a.undefined[0] = r.Mask(p.Lo)
		return
	}
	word := func(i int, ref micro.Ref, s shadow) {
		switch bits := *s.lanes; {
		case ref.Bank().IsVector():
			a.undefined[i], a.partly = bits, a.partly|s.partly&bits
		case bits != 0:
			a.undefined[i], a.partly = ^uint64(0), a.partly|-lang.Bit(uint32(bits) != ^uint32(0))
		}
	}
	if word(0, p.Lo, a.low); t.Bits > 32 {
		a.high = r.shadowOf(p.Hi)
		word(1, p.Hi, a.high)
	}
}

func (r *Registers) wordIn(ref micro.Ref, s shadow, lane int) (value, undefined uint32) {
	if ref.Bank().IsVector() {
		return r.wave.Vector(ref)[lane], s.at(lane)
	}
	return *r.wave.Word(ref), uint32(*s.lanes)
}

func (r *Registers) valueIn(a *argument, lane int, isLaneMask bool) value {
	if a.Type == lang.Bool && isLaneMask {
		return value{r.wave.Mask(a.Lo) >> lane & 1, a.undefined[0] >> lane & 1}
	}
	low, lowBits := r.wordIn(a.Lo, a.low, lane)
	var high, highBits uint32
	if a.Bits > 32 {
		high, highBits = r.wordIn(a.Hi, a.high, lane)
	}
	return value{micro.Join(low, high) & a.Mask(), micro.Join(lowBits, highBits) & a.Mask()}
}

// arguments returns a primitive's arguments, the lanes of some in which any is undefined, and where that comes from.
func (r *Registers) arguments(op *micro.Op, args *[3]argument, lanes uint64) (undefined uint64, origin Origin) {
	for i, p := range op.Arguments() {
		a := &args[i]
		r.argument(a, op.Params[i], p, op.Form == micro.Lanes)
		for word, ref := range [...]micro.Ref{p.Lo, p.Hi} {
			if a.undefined[word]&lanes == 0 {
				continue
			}
			if a.Type == lang.Bool && *a.low.lanes == 0 {
				ref = p.Hi
			}
			// What was computed is the likelier cause than a register's lanes that are merely passed by.
			if o := r.OriginOf(ref, r.pc); undefined == 0 || origin.Source == Register && !origin.Computed && o.Source != Register {
				origin = o
			}
			undefined |= a.undefined[word] & lanes
		}
	}
	origin.Computed = origin.Computed || !movesBits(op.Op)
	return undefined, origin
}

func (r *Registers) resultIn(op *micro.Op, args *[3]argument, lane int) uint64 {
	var values [3]value
	for i := range op.Arguments() {
		values[i] = r.valueIn(&args[i], lane, op.Form == micro.Lanes)
	}
	// A loop of compare-and-swap ends when the word is as it was, whatever its other bytes are.
	if (op.Op == lang.OpEq || op.Op == lang.OpNe) && values[0] == values[1] && (args[0].low.origin.Swapped || args[1].low.origin.Swapped) {
		return 0
	}
	return undefinedBits(op, &r.wave.Env, &values) & op.Result.Mask()
}

func (r *Registers) once(op *micro.Op) {
	var args [3]argument
	var result uint64
	undefined, origin := r.arguments(op, &args, 1)
	if undefined != 0 {
		result = r.resultIn(op, &args, 0)
	}
	if op.Result == lang.Bool {
		result = -result
	}
	// A narrow value's high word is its low one, so the high word is set first.
	r.Set(op.Dst.Hi, 0, uint32(result>>32), origin)
	r.Set(op.Dst.Lo, 0, uint32(result), origin)
}

func (r *Registers) inLanes(op *micro.Op) {
	var args [3]argument
	lanes := r.wave.Mask(op.Mask)
	undefined, origin := r.arguments(op, &args, lanes)
	whole, rest := r.byWholeWords(op, &args, undefined)
	var results [64]uint64
	for lane := range micro.LanesOf(rest) {
		results[lane] = r.resultIn(op, &args, lane)
	}
	if op.Result == lang.Bool {
		for lane := range micro.LanesOf(rest) {
			whole[0] |= results[lane] << lane
		}
		r.setMask(op.Dst.Lo, whole[0], origin)
		return
	}
	for word, ref := range []micro.Ref{op.Dst.Lo, op.Dst.Hi}[:op.Result.Words()] {
		r.SetLanes(ref, lanes, whole[word], origin)
		s := r.shadowOf(ref)
		for lane := range micro.LanesOf(rest) {
			s.set(lane, uint32(results[lane]>>(32*word)))
		}
		if *s.lanes&rest != 0 {
			r.blame(ref, s, origin)
		}
	}
}

// byWholeWords settles many lanes at once, for the primitives through which compilers most often pass
// undefined words. It returns the lanes in which each word of the result is undefined, and those that are left.
func (r *Registers) byWholeWords(op *micro.Op, args *[3]argument, undefined uint64) (whole [2]uint64, rest uint64) {
	a, b, c := &args[0], &args[1], &args[2]
	rest = undefined & (a.partly | b.partly | c.partly)
	switch {
	case undefined == 0:
	case op.Op == lang.OpReinterpret:
		whole = a.undefined
	case op.Op == lang.OpSelect:
		holds := r.wave.Mask(a.Lo)
		whole[0], rest = holds&b.undefined[0]|^holds&c.undefined[0], rest|undefined&a.undefined[0]
	case op.Op == lang.OpAdd && op.Result.IsInteger() && op.Result.Bits >= 32 && !isSame(a.Pair, b.Pair):
		whole[0], whole[1] = a.undefined[0]|b.undefined[0], undefined
	default:
		rest = undefined
	}
	return [2]uint64{whole[0] & undefined &^ rest, whole[1] & undefined &^ rest}, rest
}

// betweenLanes follows the operations that take a word from the lane that their second argument names, or send it there.
func (r *Registers) betweenLanes(op *micro.Op) {
	w, data, which := r.wave, op.Args[0].Lo, op.Args[1].Lo
	lanes, origin := uint64(1), r.OriginOf(data, r.pc)
	if op.HasMask() {
		lanes = w.Mask(op.Mask)
	}
	if r.Lanes(which)&lanes != 0 {
		origin = r.OriginOf(which, r.pc)
	} else if r.Lanes(data) == 0 {
		r.SetLanes(op.Dst.Lo, r.written(op, lanes), 0, origin)
		return
	}
	var results micro.Register
	for lane := range micro.LanesOf(lanes) {
		number, doubt := r.wordIn(which, r.shadowOf(which), lane)
		from, to := int(number)&(w.Lanes-1), lane
		if op.Effect == micro.ToLane {
			from, to = to, from
		}
		results[to] = r.Bits(data, from) | -uint32(lang.Bit(int(doubt)&(w.Lanes-1) != 0))
	}
	r.SetLanes(op.Dst.Lo, r.written(op, lanes), 0, origin)
	for lane := range micro.LanesOf(r.written(op, lanes)) {
		r.Set(op.Dst.Lo, lane, results[lane], origin)
	}
}

func (r *Registers) written(op *micro.Op, lanes uint64) uint64 {
	if op.Effect == micro.ToLane {
		return 1<<r.wave.Lanes - 1
	}
	return lanes
}

// fills are what undefined bits are tried as in Go code: zeros, NaNs, and ordinary numbers in most formats.
var fills = [...]uint32{0, ^uint32(0), 0x3c713c35, 0xc1a2c153}

// native runs Go code, such as a matrix product, for several values of its undefined bits.
func (r *Registers) native(op *micro.Op) {
	w := r.wave
	type saved struct {
		ref   micro.Ref
		value micro.Register
	}
	wordsOf := func(ref micro.Ref) []uint32 {
		if ref.Bank().IsVector() {
			return w.Vector(ref)[:w.Lanes]
		}
		return w.Words(ref, 1)
	}
	save := func(list *[]saved) func(micro.Ref) {
		return func(ref micro.Ref) {
			*list = append(*list, saved{ref: ref})
			copy((*list)[len(*list)-1].value[:], wordsOf(ref))
		}
	}
	var inputs, outputs []saved
	op.Reads(w.Lanes, func(ref micro.Ref) {
		if r.Lanes(ref) != 0 && ref != op.Mask {
			save(&inputs)(ref)
		}
	})
	if inputs == nil {
		r.Define(op)
		return
	}
	op.Writes(w.Lanes, save(&outputs))
	first, differences := make([]micro.Register, len(outputs)), make([]micro.Register, len(outputs))
	for n, fill := range fills {
		for _, in := range inputs {
			for lane, words := 0, wordsOf(in.ref); lane < len(words); lane++ {
				undefined := r.Bits(in.ref, lane)
				words[lane] = in.value[lane]&^undefined | bits.RotateLeft32(fill, 16*lane)&undefined
			}
		}
		op.Native(&w.Frame, op)
		for i, out := range outputs {
			if n == 0 {
				copy(first[i][:], wordsOf(out.ref))
			}
			for lane, word := range wordsOf(out.ref) {
				differences[i][lane] |= word ^ first[i][lane]
			}
			copy(wordsOf(out.ref), out.value[:])
		}
	}
	for _, in := range inputs {
		copy(wordsOf(in.ref), in.value[:])
	}
	origin, lanes := r.OriginOf(inputs[0].ref, r.pc), w.Mask(op.Mask)
	origin.Computed = true
	r.Define(op)
	for i, out := range outputs {
		for lane := range wordsOf(out.ref) {
			if lanes>>lane&1 != 0 || !out.ref.Bank().IsVector() {
				r.Set(out.ref, lane, differences[i][lane], origin)
			}
		}
	}
}

// relative follows an access to the registers some way after an operand's.
func (r *Registers) relative(op *micro.Op) {
	first, count := r.wave.RelativeTo(op)
	bank, lanes := micro.SGPRs, uint64(1)
	if op.Register.File == isa.VGPR {
		bank, lanes = micro.UnmovedVGPRs, r.wave.Mask(op.Mask)
	}
	for i := range op.Words() {
		n := first + uint64(i)
		register := micro.At(bank, int(n*lang.Bit(n < count)))
		switch {
		case op.Effect == micro.WriteRelative && n < count:
			r.copyLanes(register, op.Args[2].Lo.Plus(i), lanes)
		case op.Effect == micro.WriteRelative:
		case r.Lanes(op.Args[0].Lo) != 0:
			r.SetLanes(op.Dst.Lo.Plus(i), ^uint64(0), ^uint64(0), r.OriginOf(op.Args[0].Lo, r.pc))
		case bank == micro.SGPRs:
			r.copyLanes(op.Dst.Lo.Plus(i), register, 1)
		default:
			r.copyLanes(op.Dst.Lo.Plus(i), register, ^uint64(0))
		}
	}
}
