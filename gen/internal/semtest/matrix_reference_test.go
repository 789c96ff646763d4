package semtest

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The reference is a plain matrix product. It learns a shape from an operation's
// name, and finds elements with the arithmetic of AMD's manuals and calculator.

// modifiers are an instruction's fields. An array such as neg_lo has a bit for each element.
type modifiers = map[isa.Field]int64

// A matrixProblem is one instruction, random registers for it, and what it must give.
type matrixProblem struct {
	op        string
	processor optest.Processor
	fields    modifiers

	lanes            int
	isMFMA, isSparse bool
	m, n, k, blocks  int
	scaleBlock       int               // how many elements share a scale, or zero
	types            map[string]string // of each operand's items
	registers        map[string]*items // d has its value before the instruction
}

// items is an operand: the bits of each lane's items.
type items struct {
	lang.Type
	width int
	lanes [64][]uint64
}

func (it *items) dwords() int { return (len(it.lanes[0])*it.width + 31) / 32 }

func (it *items) word(lane, i int) (word uint32) {
	for n := 32 * i / it.width; n < len(it.lanes[lane]) && n*it.width < 32*(i+1); n++ {
		if at := n*it.width - 32*i; at >= 0 {
			word |= uint32(it.lanes[lane][n] << at)
		} else {
			word |= uint32(it.lanes[lane][n] >> -at)
		}
	}
	return word
}

var matrixName = regexp.MustCompile(`^v_(mfma|smfmac|wmma|swmmac)(_scale|_scale16)?_([a-z0-9]+)_(\d+)x(\d+)x(\d+)_?([a-z0-9]+)(?:_(\w+))?$`)

func newMatrixProblem(op string, processor optest.Processor, fields modifiers, random *rand.Rand) *matrixProblem {
	name := matrixName.FindStringSubmatch(op)
	p := &matrixProblem{
		op: op, processor: processor, fields: fields, lanes: processor.WaveSize(), blocks: 1,
		isMFMA: strings.Contains(name[1], "mfma"), isSparse: name[1][0] == 's',
		scaleBlock: map[string]int{"_scale": 32, "_scale16": 16}[name[2]], registers: map[string]*items{},
	}
	p.m, _ = strconv.Atoi(name[4])
	p.n, _ = strconv.Atoi(name[5])
	p.k, _ = strconv.Atoi(name[6])
	first, second := name[7], name[8]
	if shortest := map[string]int{"f32": 1, "bf16": 2, "f16": 4, "i8": 4, "bf161k": 4}; p.isMFMA && p.k == shortest[first+second] {
		p.blocks = 64 / p.m
	} else if p.m == 4 {
		p.blocks = 4
	}
	if second == "" || second == "1k" {
		second = first
	}
	p.types = map[string]string{"a": p.factorType(first, 0), "b": p.factorType(second, 1), "c": name[3], "d": name[3]}
	if name[3] == "bf16f32" {
		if p.types["c"], p.types["d"] = "f32", "bf16"; p.isSparse {
			p.types["d"] = "f32"
		}
	}
	p.fill(random)
	return p
}

func (p *matrixProblem) bit(field isa.Field, n int) bool { return p.fields[field]>>n&1 != 0 }

func (p *matrixProblem) isGFX11() bool {
	return p.processor.Gen == 11 && !p.processor.HasFeature("wmma-128b-insts")
}

func (p *matrixProblem) factorType(name string, operand int) string {
	switch name {
	case "iu4", "iu8":
		return name[1-lang.Bit(p.bit("neg_lo", operand)):][:1] + name[2:]
	case "f8f6f4":
		selector := p.fields[[]isa.Field{"cbsz", "blgp"}[operand]] + p.fields[[]isa.Field{"matrix_a_fmt", "matrix_b_fmt"}[operand]]
		return []string{"fp8", "bf8", "fp6", "bf6", "fp4"}[selector]
	case "f4":
		return "fp4"
	case "xf32":
		return "f32"
	case "fp8", "bf8":
		if p.isMFMA && !p.processor.HasFeature("gfx950-insts") {
			return name + "_fnuz"
		}
	}
	return name
}

func (p *matrixProblem) typeOf(operand string) lang.Type { return p.registers[operand].Type }

// fill gives the operands numbers whose sums are exact in any order.
func (p *matrixProblem) fill(random *rand.Rand) {
	fill := func(operand string, count int, next func() uint64) {
		t, _ := lang.ParseType(p.types[operand])
		it := &items{Type: t, width: t.Size()}
		for lane := range it.lanes {
			for range max(count, 32/it.width) {
				it.lanes[lane] = append(it.lanes[lane], next()&t.Mask())
			}
			if p.isGFX11() && (operand == "a" || operand == "b") {
				it.lanes[lane] = it.lanes[lane%16]
			}
		}
		p.registers[operand] = it
	}
	numbers := func(operand string, limit int) func() uint64 {
		if t, _ := lang.ParseType(p.types[operand]); t.IsInteger() {
			return random.Uint64
		}
		f := formatNamed(p.types[operand])
		return func() uint64 { return f.FromFloat64(float64(random.IntN(4*limit+1)-2*limit) / 2) }
	}
	holders, depth := p.lanes, p.k
	if p.isGFX11() {
		holders = 16
	}
	if p.isSparse {
		depth /= 2
		p.types["index"] = "u4"
		fill("index", p.m*depth/holders/2, func() uint64 { return []uint64{4, 8, 12, 9, 13, 14}[random.IntN(6)] })
	}
	fill("a", p.m*depth*p.blocks/holders, numbers("a", 4))
	fill("b", p.n*p.k*p.blocks/holders, numbers("b", 4))
	for _, operand := range []string{"c", "d"} {
		fill(operand, p.m*p.n*p.blocks/p.lanes*p.spacing(), numbers(operand, 60))
	}
	for i, operand := range []string{"scale0", "scale1"} {
		if p.scaleBlock != 0 {
			p.types[operand] = []string{"e8m0", "e5m3", "fp8"}[p.fields[[]isa.Field{"matrix_a_scale_fmt", "matrix_b_scale_fmt"}[i]]]
			f := formatNamed(p.types[operand])
			fill(operand, 128/p.scaleBlock, func() uint64 { return f.FromFloat64([]float64{0.5, 1, 1.5, 2, 4}[random.IntN(5)]) })
		}
	}
}

// spacing is 2 where a 16-bit sum has a register to itself.
func (p *matrixProblem) spacing() int {
	return 1 + int(lang.Bit(p.isGFX11() && strings.HasSuffix(p.types["c"], "16")))
}

func (p *matrixProblem) number(operand string, lane, item int) float64 {
	t, bits := p.typeOf(operand), p.registers[operand].lanes[lane][item]
	if t.IsInteger() {
		return float64(t.Extend(bits))
	}
	return t.Format.Value(bits)
}

// factorPlace finds the k-th of depth elements in a row of A, or in a column of B.
func (p *matrixProblem) factorPlace(operand string, block, outer, k, depth int) (lane, item int) {
	bits := int(p.typeOf(operand).Bits)
	inRuns := func(run, size, groups int) (lane, item int) {
		return outer + size*(block+p.blocks*(k/run%groups)), k%run + run*(k/run/groups)
	}
	switch isGFX1250 := p.processor.HasFeature("gfx1250-insts"); {
	case p.isMFMA:
		groups := 64 / (p.m * p.blocks)
		if bits >= 8 && depth/groups*bits > 128 {
			return inRuns(128/bits, p.m, groups)
		}
		return inRuns(depth/groups, p.m, groups)
	case p.isGFX11():
		return outer, k
	case isGFX1250 && bits < 8:
		return outer%16 + 16*(k/32%2), k%32 + 32*(k/64) + 64*(outer/16)
	case isGFX1250 && strings.HasSuffix(p.op, "f8f6f4"):
		return inRuns(16, 16, 2)
	case isGFX1250 && !p.isSparse:
		return inRuns(min(8, depth/2), 16, 2)
	case bits == 16 && p.lanes == 64:
		return inRuns(depth/4, 16, 4)
	case bits == 16 || isGFX1250:
		return inRuns(depth/4, 16, 2)
	case p.lanes == 32 || depth*bits == 64:
		return inRuns(depth/2, 16, 2)
	}
	quarter := k / (depth / 4)
	return outer + 16*[]int{0, 2, 1, 3}[quarter], k % (depth / 4)
}

func (p *matrixProblem) sumPlace(block, i, j int) (lane, item int) {
	switch {
	case p.isMFMA:
		height := 4
		if p.types["d"] == "f64" {
			height = 1
		}
		blocksPerItem := max(1, 64/(p.n*p.m/height))
		rowsPerItem := 64 / blocksPerItem / p.n
		groups := p.m / (height * rowsPerItem)
		item = i%height + height*(i/(height*rowsPerItem)+groups*(block/blocksPerItem))
		// The calculator has blocks vary faster than rows, which matters only to 4x4x4 doubles.
		return j + p.n*(block%blocksPerItem+blocksPerItem*(i/height%rowsPerItem)), item
	case p.isGFX11():
		rows := p.lanes / 16
		return j + 16*(i%rows), i/rows*p.spacing() + int(lang.Bit(p.bit("op_sel", 2)))
	case p.lanes == 64:
		return i/4%2*32 + i/8*16 + j, i % 4
	}
	return i/8%2*16 + j, i%8 + 8*(i/16)
}

// factor returns an element of A or B, after the modifiers.
func (p *matrixProblem) factor(operand, block, outer, k, depth int) float64 {
	name := []string{"a", "b"}[operand]
	broadcasts := p.isMFMA && !p.isSparse && p.types["d"] != "f64" && !strings.HasSuffix(p.op, "f8f6f4")
	if group := 1 << p.fields["cbsz"]; broadcasts && name == "a" && p.blocks > 1 {
		block = block/group*group + int(p.fields["abid"])
	}
	lane, item := p.factorPlace(name, block, outer, k, depth)
	if broadcasts && name == "b" {
		lane = []int{lane, lane % 32, lane%32 + 32, (lane + 16) % 64, lane % 16, lane%16 + 16, lane%16 + 32, lane%16 + 48}[p.fields["blgp"]]
	}
	x, sign := p.number(name, lane, item), isa.Field("neg_lo")
	if p.typeOf(name).Bits == 16 && item%2 == 1 {
		sign = "neg_hi"
	}
	if p.typeOf(name).HasArithmetic() && (p.bit(sign, operand) || p.bit("neg", operand)) {
		x = -x
	}
	if p.scaleBlock != 0 {
		x *= p.scale(operand, outer, k/p.scaleBlock)
	}
	return x
}

func (p *matrixProblem) scale(operand, outer, block int) float64 {
	name := []string{"scale0", "scale1"}[operand]
	if p.isMFMA {
		return p.number(name, outer+p.m*block, int(2*lang.Bit(p.bit("op_sel_hi", operand))+lang.Bit(p.bit("op_sel", operand))))
	}
	if p.bit([]isa.Field{"matrix_a_scale", "matrix_b_scale"}[operand], 0) && (operand == 1 || p.m == 16) {
		outer += 16
	}
	return p.number(name, outer, block)
}

// rowOfA returns a row with all its K elements, even if it is sparse.
func (p *matrixProblem) rowOfA(block, i int) []float64 {
	row := make([]float64, p.k)
	for k := range row {
		switch {
		case !p.isSparse:
			row[k] = p.factor(0, block, i, k, p.k)
		case k < p.k/2:
			row[k/2*4+p.index(i, k)] = p.factor(0, block, i, k, p.k/2)
		}
	}
	return row
}

// index returns which of four places the k-th stored element of a sparse row has.
func (p *matrixProblem) index(i, k int) int {
	lane, item := p.factorPlace("a", 0, i, k, p.k/2)
	perSet := p.registers["a"].dwords() * 32 / p.registers["a"].width
	switch {
	case p.processor.HasFeature("gfx1250-insts"):
		lane, item = i+16*(k/perSet), k%perSet
	case p.fields["cbsz"] == 0 && perSet < 16:
		item += perSet * (int(p.fields["abid"]+p.fields["index_key"]) % (16 / perSet))
	}
	return int(p.registers["index"].lanes[lane][item/2] >> (item % 2 * 2) & 3)
}

// solve returns d after the instruction.
func (p *matrixProblem) solve() *items {
	want := &items{width: p.registers["d"].width}
	for lane, old := range p.registers["d"].lanes {
		want.lanes[lane] = append(want.lanes[lane], old...)
	}
	round := func(x float64) uint64 { return uint64(uint32(int64(x))) }
	if p.types["d"] != "i32" {
		round = formatNamed(p.types["d"]).FromFloat64
	} else if p.fields["clamp"] != 0 {
		round = func(x float64) uint64 { return uint64(uint32(int64(max(math.MinInt32, min(x, math.MaxInt32))))) }
	}
	abs, neg := p.bit("neg_hi", 2), p.bit("neg_lo", 2) || p.bit("neg", 2)
	for block := range p.blocks {
		columns := make([][]float64, p.n)
		for j := range columns {
			for k := range p.k {
				columns[j] = append(columns[j], p.factor(1, block, j, k, p.k))
			}
		}
		for i := range p.m {
			row := p.rowOfA(block, i)
			for j, column := range columns {
				lane, item := p.sumPlace(block, i, j)
				sum := p.number("c", lane, item)
				if abs {
					sum = math.Abs(sum)
				}
				if neg {
					sum = -sum
				}
				for k, x := range row {
					if x != 0 || !p.isSparse { // a zero that is not stored could change the sign of a zero
						sum += x * column[k]
					}
				}
				want.lanes[lane][item] = round(sum)
			}
		}
	}
	return want
}
