package asmfile

import (
	"debug/elf"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

func littleEndian(n int64, size int) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(n))[:size]
}

func integers(size int) directive {
	return func(a *assembler, s *scanner) {
		s.each(func() {
			at, e := s.Peek(0), s.Expression()
			if !e.IsConstant() {
				a.emitLater(at.Column-1, size, e)
				return
			}
			var field [8]byte
			s.check(at, put(field[:size], s.Evaluate(at, e)))
			a.emit(field[:size]...)
		})
	}
}

// emitLater emits a field whose value may be an address.
func (a *assembler) emitLater(at, size int, e asmtext.Expr) {
	a.fixUp(at, blank{offset: a.part.offset(), size: size}, e)
	a.emit(make([]byte, size)...)
}

func (a *assembler) octas(s *scanner) {
	const size = 16
	s.each(func() {
		t, n := s.Next(), new(big.Int)
		if _, ok := n.SetString(t.Text[:min(len(t.Text), 10*size)], 0); !ok || len(t.Text) > 10*size || n.BitLen() > 8*size {
			s.Fail(t, "expected an integer of at most 128 bits, found %v", t)
			return
		}
		data := n.FillBytes(make([]byte, size))
		slices.Reverse(data)
		a.emit(data...)
	})
}

// float reads the bytes of one. As in llvm-mc, nan has every bit of its payload set, and too large a number is infinite.
func float(s *scanner, size int) []byte {
	negative := s.Accept("-")
	if !negative {
		s.Accept("+")
	}
	t, sign := s.Next(), int64(1)<<(8*size-1)
	f, err := strconv.ParseFloat(t.Text, 8*size)
	bits := int64(math.Float64bits(f))
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange) || strings.Contains(t.Text, "_"):
		s.Fail(t, "expected a floating-point number, found %v", t)
	case math.IsNaN(f):
		bits = sign - 1
	case size == 4:
		bits = int64(math.Float32bits(float32(f)))
	}
	return littleEndian(bits|sign*asmtext.Bit(negative), size)
}

func floats(size int) directive {
	return func(a *assembler, s *scanner) { s.each(func() { a.emit(float(s, size)...) }) }
}

func text(end string) directive {
	return func(a *assembler, s *scanner) {
		s.each(func() {
			for a.emit([]byte(s.quoted() + end)...); end == "" && s.Peek(0).Kind == asmtext.Quoted; {
				a.emit([]byte(s.quoted())...)
			}
		})
	}
}

func (a *assembler) base64(s *scanner) {
	s.each(func() {
		at := s.Peek(0)
		data, err := base64.StdEncoding.DecodeString(s.quoted())
		s.check(at, err)
		a.emit(data...)
	})
}

func (a *assembler) includeBytes(s *scanner) {
	_, data := a.readIncluded(s)
	data = data[s.optional(0, int64(len(data)), 0, "the number of bytes to skip"):]
	a.repeat(s, 1, data[:min(s.optional(0, math.MaxInt64, math.MaxInt64, "the count"), int64(len(data)))])
}

func (a *assembler) identify(s *scanner) {
	header := impliedBy(".comment")
	header.Flags, header.EntrySize = elf.SHF_MERGE|elf.SHF_STRINGS, 1
	a.within(a.sectionFor(sectionKey{name: header.Name}, header), 0, func() {
		if a.part.offset() == 0 {
			a.emit(0)
		}
		a.emit([]byte(s.quoted() + "\x00")...)
	})
}

// size reads a number that decides how many bytes a directive has. It may depend on later lines.
func (a *assembler) size(s *scanner) int64 {
	at, e := s.at(), s.Expression()
	if n, err := e.Number(); err == nil {
		return n
	}
	return a.guess(at, e.Number)
}

func appendSLEB(b []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

func appendULEB(b []byte, n int64) []byte { return binary.AppendUvarint(b, uint64(n)) }

func leb128(signed bool) directive {
	encode := appendULEB
	if signed {
		encode = appendSLEB
	}
	return func(a *assembler, s *scanner) { s.each(func() { a.emit(encode(nil, a.size(s))...) }) }
}

func filler(s *scanner) []byte {
	return littleEndian(s.optional(math.MinInt8, math.MaxUint8, 0, "the byte"), 1)
}

func (a *assembler) space(s *scanner) {
	at, count := s.Peek(0), a.size(s)
	if count < 0 {
		s.Fail(at, "the size is negative")
	}
	a.repeat(s, count, filler(s))
}

func (a *assembler) fill(s *scanner) {
	count := a.size(s)
	size := s.optional(0, 8, 1, "the size")
	pattern := s.optional(math.MinInt32, math.MaxUint32, 0, "the pattern")
	a.repeat(s, count, littleEndian(int64(uint32(pattern)), int(size)))
}

func zeros(size int) directive {
	return func(a *assembler, s *scanner) { a.repeat(s, s.Expr(), make([]byte, size)) }
}

func copies(size int, isFloat bool) directive {
	return func(a *assembler, s *scanner) {
		count, pattern := s.Expr(), make([]byte, size)
		if s.Expect(","); isFloat {
			pattern = float(s, size)
		} else {
			at := s.Peek(0)
			s.check(at, put(pattern, s.Expr()))
		}
		a.repeat(s, count, pattern)
	}
}

// org fills up to an offset in the section, or to an address in it.
func (a *assembler) org(s *scanner) {
	at, e, section := s.Peek(0), s.Expression(), a.part.section
	offset := func() (int64, error) {
		v, err := e.Value()
		if label, ok := v.Plus.(*Symbol); ok && err == nil && label.Section == section && v.Minus == nil {
			return int64(label.Offset) + v.N, nil
		}
		return e.Number()
	}
	to, err := offset()
	if err != nil {
		to = a.guess(at.Column-1, offset)
	}
	if to < int64(a.part.offset()) {
		s.Fail(at, "this would move back from offset %d to %d", a.part.offset(), to)
	}
	a.repeat(s, to-int64(a.part.offset()), filler(s))
}

// repeat emits copies of a pattern. A negative count is none.
func (a *assembler) repeat(s *scanner, count int64, pattern []byte) {
	size := int(min(max(count, 0), maxOutput+1)) * len(pattern)
	isCode := (a.ToRun || a.JoinCode) && a.part.section.Executable
	switch {
	case a.filled+size > maxOutput:
		s.Fail(whole, "directives may fill at most %d bytes", maxOutput)
	case isCode && a.filledCode+size > maxCodeToRun:
		s.Fail(whole, "directives may fill at most %d bytes of code that is to be run", maxCodeToRun)
	case s.Fault == nil && size > 0:
		a.filled, a.filledCode = a.filled+size, a.filledCode+size*int(asmtext.Bit(isCode))
		start := len(a.part.data)
		a.part.data = append(a.part.data, make([]byte, size)...)
		for added, n := a.part.data[start:], copy(a.part.data[start:], pattern); n < size && !isZero(pattern); {
			n += copy(added[n:], added[:n])
		}
		a.rank()
	}
}

const maxAlignmentLog = 24

func align(isLog bool, patternSize int) directive {
	return func(a *assembler, s *scanner) {
		const absent = math.MinInt64
		at, to := s.Peek(0), 1
		if isLog {
			to <<= s.Between(0, maxAlignmentLog, "the power of two")
		} else if to = max(int(s.Between(0, 1<<maxAlignmentLog, "the alignment")), 1); to&(to-1) != 0 {
			s.Fail(at, "%d is not a power of two", to)
		}
		pattern := []byte{0}
		if n := s.optional(math.MinInt32, math.MaxUint32, absent, "the pattern"); n != absent && !a.part.section.holdsOnlyZeros() {
			pattern = littleEndian(n, patternSize)
		} else if a.part.section.Executable {
			pattern = []byte(objfile.Nop)
		}
		if most := s.optional(1, math.MaxInt64, math.MaxInt64, "the most padding"); s.Fault == nil {
			a.alignTo(s, to, pattern, most)
		}
	}
}

func (a *assembler) alignTo(s *scanner, to int, pattern []byte, most int64) {
	section := a.part.section
	if a.filled += max(to-section.Align, 0); a.filled > maxOutput { // the gap before the section
		s.Fail(whole, "directives may fill at most %d bytes", maxOutput)
		return
	}
	section.Align = max(section.Align, to)
	if missing := padding(a.part.offset(), to); int64(missing) <= most {
		a.emit(make([]byte, missing%len(pattern))...)
		a.repeat(s, int64(missing/len(pattern)), pattern)
	}
}
