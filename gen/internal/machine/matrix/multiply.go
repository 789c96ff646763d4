package matrix

import (
	"math"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A result that is not a number is always one of these, whatever the host would make of it.
const (
	singleNaN = 0xffc00000
	doubleNaN = 0xfff8000000000000
)

// scratch is the memory that a job needs. Allocated by itself it starts on a cache line.
type scratch struct {
	numbers [Parts][maxNumbers]float32
	partial [maxNumbers]float32
	doubles [Sum + 1][maxDoubles]float64
	sparse  [maxTerms]term
}

// A job is one execution of a product.
type job struct {
	*Product
	*scratch
	frame     *micro.Frame
	registers [Parts][]micro.Ref
	results   []micro.Ref
	chosen    []term // the terms, after a sparse product has read its indexes
	vectors   bool   // it uses the host's vector instructions
}

// maxDoubles is as many as the widest operand holds.
const maxDoubles = lang.MaxArrayBits / 64 * len(micro.Register{})

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Run is the product as a [micro.Native] operation. It reads the registers of each
// part in turn from In, and from Args[0] whether overflow saturates. It then writes
// every lane of the registers in Out, after the first.
func (p *Product) Run(f *micro.Frame, op *micro.Op) { p.run(f, op, hasVectors) }

func (p *Product) run(f *micro.Frame, op *micro.Op, vectors bool) {
	j := job{Product: p, scratch: scratches.Get().(*scratch), frame: f, results: op.Out[1:], vectors: vectors}
	in := op.In
	for which := range p.parts {
		words := p.parts[which].words
		j.registers[which], in = in[:words], in[words:]
	}
	j.chooseTerms()
	switch saturates := *f.Word(op.Args[0].Lo) != 0; p.parts[Sum].element {
	case lang.F32:
		j.multiplySingles(saturates)
	case lang.I32:
		j.multiplyIntegers(saturates)
	default:
		j.multiplyDoubles()
	}
	scratches.Put(j.scratch)
}

func (j *job) unpack(which Part) []float32 {
	m := &j.parts[which]
	m.unpack(j.numbers[which][:], j.frame, j.registers[which], j.vectors)
	return j.numbers[which][:m.items*j.lanes]
}

func (j *job) chooseTerms() {
	if j.chosen = j.terms; !j.has(Indexes) {
		return
	}
	indexes := j.unpack(Indexes)
	j.chosen = j.sparse[:len(j.terms)]
	for i := range j.choices {
		c := &j.choices[i]
		j.chosen[i] = term{j.terms[i].a, c.b[int(indexes[c.index])&3]}
	}
}

// termAt returns the term of a strip for the k-th step of a pass.
func (j *job) termAt(pass, strip, k int) term {
	group := (pass*len(j.strips) + strip) / stripsAtOnce
	return j.chosen[(group*j.passDepth+k)*stripsAtOnce+strip%stripsAtOnce]
}

// accumulate adds the terms of a pass to sum, in the order of k, and rounds after each.
func (j *job) accumulate(sum []float32, pass int) {
	if j.vectors {
		j.accumulateVectors(sum, j.chosen[pass*len(j.strips)*j.passDepth:])
		return
	}
	a, b := &j.numbers[A], &j.numbers[B]
	// A product of narrower factors has at most 24 bits. Its sum with a float32
	// can be rounded to a float64 on the way without changing the result.
	isNarrow := j.parts[A].element.Bits < 32 && j.parts[B].element.Bits < 32
	for s, start := range j.strips {
		sums := sum[start:][:j.width]
		for k := range j.passDepth {
			t := j.termAt(pass, s, k)
			for n, y := range b[t.b:][:len(sums)] {
				if isNarrow {
					sums[n] = float32(float64(a[t.a])*float64(y) + float64(sums[n]))
				} else {
					sums[n] = fusedMultiplyAdd(a[t.a], y, sums[n])
				}
			}
		}
		for n, x := range sums {
			sums[n] = withPlainNaN(x)
		}
	}
}

// ieee rounds to nearest even, and keeps denormals.
var ieee = func() (env float.Env) {
	env.Set(float.Processor{}, float.Processor{}.DefaultMode())
	return env
}()

func fusedMultiplyAdd(a, b, c float32) float32 {
	bits := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
	return math.Float32frombits(uint32(ieee.F32.Fma(bits(a), bits(b), bits(c))))
}

func withPlainNaN(x float32) float32 {
	if math.IsNaN(float64(x)) {
		return math.Float32frombits(singleNaN)
	}
	return x
}

// partialSum returns the sum of a pass's terms alone.
func (j *job) partialSum(pass int) []float32 {
	partial := j.partial[:len(j.strips)*j.width]
	clear(partial)
	j.accumulate(partial, pass)
	return partial
}

func (j *job) multiplySingles(saturates bool) {
	j.unpack(A)
	j.unpack(B)
	sum := j.unpack(Sum)
	if j.scales == nil {
		j.accumulate(sum, 0)
	} else {
		j.accumulateScaled(sum)
	}
	if saturates {
		j.saturate(sum)
	}
	for i, ref := range j.results {
		copy(asSingles(j.frame.Vector(ref))[:j.lanes], sum[i*j.lanes:])
	}
}

var ones = slices.Repeat([]float32{1}, 16)

// scalesOf returns what a pass's part of a strip is multiplied by: one scale of A, and one of B for each column.
func (j *job) scalesOf(pass, strip int) (ofA float64, ofB []float32) {
	ofA, ofB = 1, ones
	if j.has(AScales) {
		ofA = float64(j.numbers[AScales][j.scales[pass*len(j.strips)+strip].a])
	}
	if j.has(BScales) {
		ofB = j.numbers[BScales][j.scales[pass*len(j.strips)+strip].b:]
	}
	return ofA, ofB[:j.width]
}

func (j *job) accumulateScaled(sum []float32) {
	j.unpack(AScales)
	j.unpack(BScales)
	for pass := range j.passes {
		partial := j.partialSum(pass)
		for s, start := range j.strips {
			ofA, ofB := j.scalesOf(pass, s)
			sums, partials := sum[start:][:len(ofB)], partial[start:][:len(ofB)]
			for n, scale := range ofB {
				sums[n] = withPlainNaN(float32(float64(partials[n])*ofA*float64(scale) + float64(sums[n])))
			}
		}
	}
}

// saturate replaces each result that is not finite only because it overflowed.
func (j *job) saturate(sum []float32) {
	isFinite := func(x float64) bool { return x-x == 0 }
	for s, start := range j.strips {
		for n := range j.width {
			at := int(start) + n
			if isFinite(float64(sum[at])) {
				continue
			}
			wide := float64(asSingles(j.frame.Vector(j.registers[Sum][at/j.lanes]))[at%j.lanes])
			for pass := range j.passes {
				ofA, ofB := j.scalesOf(pass, s)
				for k := range j.passDepth {
					t := j.termAt(pass, s, k)
					product := float64(j.numbers[A][t.a]) * float64(j.numbers[B][int(t.b)+n])
					wide = math.FMA(product, ofA*float64(ofB[n]), wide)
				}
			}
			if isFinite(wide) {
				sum[at] = float32(max(-math.MaxFloat32, min(wide, math.MaxFloat32)))
			}
		}
	}
}

// multiplyIntegers sums the products as floats, which is exact: 128 products of bytes stay below 2^24.
func (j *job) multiplyIntegers(saturates bool) {
	j.unpack(A)
	j.unpack(B)
	products := j.partialSum(0)
	sum := j.unpack(Sum) // only copied, because a result may be one of its registers
	for i, ref := range j.results {
		result := j.frame.Vector(ref)
		for lane, product := range products[i*j.lanes:][:j.lanes] {
			total := int64(int32(math.Float32bits(sum[i*j.lanes+lane]))) + int64(product)
			if saturates {
				total = max(math.MinInt32, min(total, math.MaxInt32))
			}
			result[lane] = uint32(total)
		}
	}
}

func (j *job) multiplyDoubles() {
	for which := range j.doubles {
		unpackDoubles(j.doubles[which][:], j.frame, j.registers[which])
	}
	a, b, sum := &j.doubles[A], &j.doubles[B], &j.doubles[Sum]
	for s, start := range j.strips {
		sums := sum[start:][:j.width]
		for k := range j.passDepth {
			t := j.termAt(0, s, k)
			for n, y := range b[t.b:][:len(sums)] {
				sums[n] = math.FMA(a[t.a], y, sums[n])
			}
		}
	}
	for item := range len(j.results) / 2 {
		low, high := j.frame.Vector(j.results[2*item]), j.frame.Vector(j.results[2*item+1])
		for lane, x := range sum[item*j.lanes:][:j.lanes] {
			bits := math.Float64bits(x)
			if math.IsNaN(x) {
				bits = doubleNaN
			}
			low[lane], high[lane] = uint32(bits), uint32(bits>>32)
		}
	}
}
