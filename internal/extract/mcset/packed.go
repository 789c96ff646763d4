package mcset

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// Some targets pack a register and an offset into one variable, and leave it to
// C++ to take them apart. Inst still shows where they meet, since it puts them
// in different places.

// findCuts notes, for each kind of operand, the bits of it at which a slice starts or ends.
func (x *extractor) findCuts(records []*tdparse.Record, encodings []encoding) {
	x.cuts = map[*tdparse.Record]uint64{}
	for i, r := range records {
		args, _ := operandArgs(r)
		for _, arg := range args {
			for _, s := range encodings[i].slices[arg.Name] {
				x.cuts[arg.Value.Record()] |= 1<<s.From | 1<<(s.From+s.Width)
			}
		}
	}
}

// unpack returns the two parts of an operand, or nil if it is not clear where each is.
func (x *extractor) unpack(o *operand, declared []tdparse.DagArg) []*operand {
	register, number := x.codingOf(declared[0].Value.Record()), x.codingOf(declared[1].Value.Record())
	if register.usual().Kind != mc.KindRegister || number.usual().Kind == mc.KindRegister {
		return nil
	}
	highest := 0
	for _, reg := range register.usual().Regs {
		highest = max(highest, encodingOf(x.recs.Def(string(reg))))
	}
	total, width := bits.Len64(maskOf(o.Slices)), bits.Len(uint(highest))
	// C++ numbers a small class afresh, so its encodings do not give its width.
	if width == 0 || width >= total || 2*len(register.usual().Regs) <= 1<<width {
		return nil
	}
	cuts := x.cuts[o.coding.record]
	isLow, isHigh := cuts>>width&1 != 0, cuts>>(total-width)&1 != 0
	if isLow == isHigh {
		return nil
	}
	if o.coding.record.Value("DecoderMethod").Text() != "" && !number.usual().Signed {
		number = x.define("other bits", mc.OperandType{Kind: mc.KindRaw}) // nothing says whether C++ extends or scales it
	}
	base := &operand{Field: mc.Field{Name: o.Name + "_base"}, coding: register}
	offset := &operand{Field: mc.Field{Name: o.Name + "_offset"}, coding: number}
	if isLow {
		base.Slices, offset.Slices = window(o.Slices, 0, width), window(o.Slices, width, total)
	} else {
		base.Slices, offset.Slices = window(o.Slices, total-width, total), window(o.Slices, 0, total-width)
	}
	return []*operand{base, offset}
}

// window returns the slices for bits low up to high of a field, as a field of their own.
func window(runs []mc.Slice, low, high int) []mc.Slice {
	var inside []mc.Slice
	for _, s := range runs {
		if from, to := max(s.From, low), min(s.From+s.Width, high); from < to {
			inside = append(inside, mc.Slice{At: s.At + from - s.From, From: from - low, Width: to - from})
		}
	}
	return inside
}
