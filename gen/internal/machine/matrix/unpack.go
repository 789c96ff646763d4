package matrix

import (
	"math"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// tableOf returns the numbers of a type of at most 8 bits, and nil for a wider one.
func tableOf(t lang.Type) *[256]float32 {
	if t.Size() > 8 {
		return nil
	}
	table := new([256]float32)
	for pattern := range uint64(1) << t.Bits {
		if t.IsFloat() {
			table[pattern] = float32(t.Format.Value(pattern))
		} else {
			table[pattern] = float32(t.Extend(pattern))
		}
	}
	return table
}

// asSingles returns the same memory as floats.
func asSingles(r *micro.Register) *[len(micro.Register{})]float32 {
	return (*[len(r)]float32)(unsafe.Pointer(r))
}

// unpack writes a matrix's numbers, which a float32 holds exactly.
func (m *part) unpack(numbers []float32, f *micro.Frame, registers []micro.Ref, vectors bool) {
	lanes := f.Lanes
	if m.table != nil {
		m.unpackSmall(numbers, f, registers)
		return
	}
	for i, ref := range registers {
		words := f.Vector(ref)
		if m.element.Bits == 32 {
			copy(numbers[i*lanes:], asSingles(words)[:lanes])
			continue
		}
		halves := numbers[2*i*lanes:][:2*lanes]
		if vectors {
			widenVectors(m.element.Format, halves, words[:lanes])
		} else {
			widen(m.element.Format, halves, words[:lanes])
		}
	}
}

// widen writes the low halves of all the words, and then the high ones.
func widen(format float.Format, numbers []float32, words []uint32) {
	for lane, word := range words {
		numbers[lane] = float32(format.Value(uint64(word & 0xffff)))
		numbers[len(words)+lane] = float32(format.Value(uint64(word >> 16)))
	}
}

func (m *part) unpackSmall(numbers []float32, f *micro.Frame, registers []micro.Ref) {
	width, mask, table := int(m.element.Bits), uint8(m.element.Mask()), m.table
	for item := range m.items {
		// An item of 6 bits may go on in the next register.
		first, last, shift := item*width/32, (item*width+width-1)/32, item*width%32
		low, high := f.Vector(registers[first])[:f.Lanes], f.Vector(registers[last])[:f.Lanes]
		lookUp(numbers[item*f.Lanes:][:len(low)], low, high, shift, mask, table)
	}
}

// lookUp is a function of its own so that its loop has the host's registers to itself.
//
//go:noinline
func lookUp(numbers []float32, low, high []uint32, shift int, mask uint8, table *[256]float32) {
	low, high = low[:len(numbers)], high[:len(numbers)]
	for lane := range numbers {
		numbers[lane] = table[uint8(micro.Join(low[lane], high[lane])>>(shift&31))&mask]
	}
}

func unpackDoubles(numbers []float64, f *micro.Frame, registers []micro.Ref) {
	for item := range len(registers) / 2 {
		low, high := f.Vector(registers[2*item]), f.Vector(registers[2*item+1])
		for lane := range f.Lanes {
			numbers[item*f.Lanes+lane] = math.Float64frombits(micro.Join(low[lane], high[lane]))
		}
	}
}
