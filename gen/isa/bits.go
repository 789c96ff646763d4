package isa

// maxSize is the length in bytes of the longest instruction that words can hold.
const maxSize = 24

// words holds an instruction, least significant bit first.
type words [maxSize / 8]uint64

// flag returns the bit at a position of OperandSpec, where 0 means none.
func (w *words) flag(at uint8) bool { return at != 0 && w[at>>6]>>(at&63)&1 != 0 }

func (w *words) setFlag(at uint8) { w[at>>6] |= 1 << (at & 63) }

func (w *words) dword(i int) uint32 { return uint32(w[i>>1] >> (i & 1 * 32)) }

func (w *words) setDword(i int, v uint32) {
	shift := i & 1 * 32
	w[i>>1] = w[i>>1]&^(0xffffffff<<shift) | uint64(v)<<shift
}

// A piece is a BitRange that lies within one of the words.
type piece struct {
	mask              uint64
	word, shift, from uint8
}

// A bitField is a value that is scattered over an instruction.
type bitField []piece

// newBitField returns nil and false if a range is out of bounds.
func newBitField(ranges []BitRange) (bitField, bool) {
	f := make(bitField, 0, len(ranges))
	for _, r := range ranges {
		if int(r.At)+int(r.Width) > maxSize*8 || int(r.From)+int(r.Width) > 64 {
			return nil, false
		}
		for r.Width > 0 {
			n := min(r.Width, 64-r.At&63)
			f = append(f, piece{mask: 1<<n - 1, word: r.At >> 6, shift: r.At & 63, from: r.From})
			r = BitRange{At: r.At + n, Width: r.Width - n, From: r.From + n}
		}
	}
	return f, true
}

func (f bitField) get(w *words) (v uint64) {
	for _, p := range f {
		v |= w[p.word] >> (p.shift & 63) & p.mask << (p.from & 63)
	}
	return v
}

func (f bitField) set(w *words, v uint64) {
	for _, p := range f {
		w[p.word] = w[p.word]&^(p.mask<<p.shift) | v>>p.from&p.mask<<p.shift
	}
}

// coverage returns the bits of a value that the field holds.
func (f bitField) coverage() (mask uint64) {
	for _, p := range f {
		mask |= p.mask << p.from
	}
	return mask
}
