package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// literal is the bank of a word whose bits are known.
const literal micro.Bank = 0xff

// A word is 32 bits of a value: a register, a part of a temporary, or a literal.
type word struct {
	bank micro.Bank
	part uint8  // of a temporary
	n    uint32 // the register's or the temporary's number, the literal's bits, or a constant's Ref
}

func literalWord(bits uint32) word { return word{bank: literal, n: bits} }

func (w word) isTemporary() bool {
	return w.bank == micro.VectorTemporaries || w.bank == micro.ScalarTemporaries
}

// plus returns the word n further on. A literal's neighbours are the same as it is.
func (w word) plus(n int) word {
	switch {
	case w.isTemporary():
		w.part += uint8(n)
	case w.bank == micro.ScalarConstants:
		w.n = uint32(micro.Ref(w.n).Plus(n))
	case w.bank != literal:
		w.n += uint32(n)
	}
	return w
}

// same reports whether two words are one register, through whichever view.
func (w word) same(other word) bool {
	return w == other || w.bank.IsVGPR() && other.bank.IsVGPR() && w.n == other.n
}

// A value is what an expression stands for. It is never changed.
type value struct {
	lang.Type
	words    []word  // lowest first, with zeros above the type's bits. A bool has one for each 32 lanes
	elements []value // of an array, which has no words
	perLane  bool    // of a bool: the lanes may differ
}

// varies reports whether the lanes may have different values.
func (v value) varies() bool {
	return v.perLane || slices.ContainsFunc(v.words, func(w word) bool { return w.bank.IsVector() }) ||
		slices.ContainsFunc(v.elements, value.varies)
}

// known returns the bits of a value that is fixed.
func (v value) known() (bits uint64, ok bool) {
	for i, w := range v.words {
		if w.bank != literal {
			return 0, false
		}
		bits |= uint64(w.n) << (32 * i)
	}
	return bits & v.Mask(), len(v.words) > 0
}

func (v value) is(bits uint64) bool {
	known, ok := v.known()
	return ok && known == bits
}

func (v value) equal(other value) bool {
	return slices.Equal(v.words, other.words) && slices.EqualFunc(v.elements, other.elements, value.equal)
}

// as returns the same words as another type, which is not an array.
func (v value) as(typ lang.Type) value { return value{Type: typ, words: v.words} }

// word returns one word as a u32.
func (v value) word(i int) value { return value{Type: lang.U32, words: v.words[i : i+1]} }

// take returns n zero elements from the end of a pool. Earlier ones stay valid when it grows.
func take[T any](pool *[]T, n int) []T {
	if len(*pool)+n > cap(*pool) {
		*pool = make([]T, 0, 2*cap(*pool)+n+64)
	}
	*pool = (*pool)[:len(*pool)+n]
	taken := slices.Clip((*pool)[len(*pool)-n:])
	clear(taken)
	return taken
}

func (t *run) newValues(n int) []value { return take(&t.valuePool, n) }

func (t *run) valueOf(typ lang.Type, words ...word) value {
	v := value{Type: typ, words: take(&t.wordPool, len(words))}
	copy(v.words, words)
	return v
}

// consecutive returns n words from first.
func (t *run) consecutive(first word, n int) []word {
	words := take(&t.wordPool, n)
	for i := range words {
		words[i] = first.plus(i)
	}
	return words
}

func areConsecutive(words []word) bool {
	for i, w := range words {
		if w != words[0].plus(i) {
			return false
		}
	}
	return true
}

func (t *run) constant(typ lang.Type, bits uint64) value {
	bits &= typ.Mask()
	switch {
	case typ == lang.Bool:
		return t.truth(bits != 0)
	case typ.Len != 0:
		v := value{Type: typ, elements: t.newValues(int(typ.Len))}
		for i := range v.elements {
			v.elements[i] = t.constant(typ.Element(), bits)
		}
		return v
	case typ.Bits > 32:
		return t.valueOf(typ, literalWord(uint32(bits)), literalWord(uint32(bits>>32)))
	}
	return t.valueOf(typ, literalWord(uint32(bits)))
}

func (t *run) u32(n int) value { return t.constant(lang.U32, uint64(n)) }

// maskType is the integer that has a bit for each lane.
func (t *run) maskType() lang.Type { return lang.Uint(t.lanes) }

func (t *run) truth(holds bool) value {
	return t.constant(t.maskType(), -lang.Bit(holds)).as(lang.Bool)
}

// laneMask returns the bool that is each lane's bit of an integer, which all lanes share.
func (t *run) laneMask(mask value) value {
	if mask.varies() {
		refuse("a lane mask differs between the lanes")
	}
	mask = t.resize(t.maskType(), mask)
	switch bits, known := mask.known(); {
	case known && (bits == 0 || bits == mask.Mask()):
		return t.truth(bits != 0)
	case known:
		mask.words = t.scalarConstant(bits, t.lanes/32)
	case !areConsecutive(mask.words):
		mask = t.emit(micro.Once, move, mask.Type, mask)
	}
	return value{Type: lang.Bool, words: mask.words, perLane: true}
}

func (t *run) scalarConstant(bits uint64, words int) []word {
	return t.consecutive(word{bank: micro.ScalarConstants, n: uint32(t.Constants.Scalar(bits))}, words)
}

// laneConstant returns a u32 that is fixed, but differs between the lanes.
func (t *run) laneConstant(of func(lane int) int) value {
	var lanes micro.Register
	for lane := range t.lanes {
		lanes[lane] = uint32(of(lane))
	}
	return t.valueOf(lang.U32, word{bank: micro.VectorConstants, n: uint32(t.Constants.Vector(&lanes))})
}

func (t *run) withElement(array value, i int, element value) value {
	elements := t.newValues(len(array.elements))
	copy(elements, array.elements)
	elements[i] = element
	return value{Type: array.Type, elements: elements}
}

// unpack returns the value of a type that lies at a bit offset in some words.
// Unless clean, the words have other bits above it.
func (t *run) unpack(typ lang.Type, words []word, offset int, clean bool) value {
	if typ.Len != 0 {
		v := value{Type: typ, elements: t.newValues(int(typ.Len))}
		for i := range v.elements {
			v.elements[i] = t.unpack(typ.Element(), words, offset+i*int(typ.Bits), clean && i == len(v.elements)-1)
		}
		return v
	}
	source, v := value{words: words}, value{Type: typ, words: take(&t.wordPool, typ.Words())}
	for i := range v.words {
		at, shift, width := offset/32+i, offset%32, min(int(typ.Bits)-32*i, 32)
		bits := t.apply(lang.OpShr, lang.U32, source.word(at), t.u32(shift))
		if shift+width > 32 {
			bits = t.binary(lang.OpOr, bits, t.binary(lang.OpShl, source.word(at+1), t.u32(32-shift)))
		}
		if !clean && shift+width != 32 {
			bits = t.binary(lang.OpAnd, bits, t.u32(1<<width-1))
		}
		v.words[i] = bits.words[0]
	}
	return v
}

// pack returns the words of a value, with an array's elements side by side.
func (t *run) pack(v value) []word {
	if v.Len == 0 {
		return v.words
	}
	packed := value{words: t.consecutive(literalWord(0), v.Words())}
	merge := func(at int, bits value) {
		packed.words[at] = t.binary(lang.OpOr, t.valueOf(lang.U32, packed.words[at]), bits).words[0]
	}
	for i, element := range v.elements {
		offset := i * int(v.Bits)
		for j := range element.words {
			at, shift, width := offset/32+j, offset%32, min(int(v.Bits)-32*j, 32)
			merge(at, t.binary(lang.OpShl, element.word(j), t.u32(shift)))
			if shift+width > 32 {
				merge(at+1, t.binary(lang.OpShr, element.word(j), t.u32(32-shift)))
			}
		}
	}
	return packed.words
}
