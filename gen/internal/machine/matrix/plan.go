// Package matrix multiplies matrices that are spread over a wave's registers.
//
// Nothing is transposed. Each operand is unpacked where it lies, to an array of
// numbers with one item of all the lanes after another. In every layout a row of
// B or of the sum then has its columns side by side, so a product is a list of
// terms: add one number of A, times a strip of B, to a strip of the sum. The list
// is worked out once for each kind of instruction.
package matrix

//go:generate go run ./asm

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Part is one of the matrices that a product reads.
type Part int

// The parts. The first three are always there.
const (
	A Part = iota
	B
	Sum
	Indexes // of a sparse A: for each of its elements, which of four rows of B it meets
	AScales
	BScales

	Parts = iota
)

var partNames = [Parts]string{"the first factor", "the second factor", "the sum", "the indexes", "the first scales", "the second scales"}

// Storage says how a matrix is held. The zero value is for a part that is absent.
type Storage struct {
	Element lang.Type
	Layout  string
	Words   int // the registers that it may use
}

// A Spec is all that a product's plan depends on.
type Spec struct {
	Lanes int
	Parts [Parts]Storage
}

// The limits of a product. The largest instructions reach them.
const (
	maxNumbers = 4096 // in one matrix
	maxTerms   = 4096
)

// A strip is neighbouring columns of a row. A kernel works on a group of this
// many strips of the sum at once, to hide the time that an addition takes.
const stripsAtOnce = 4

// A term is where a number of A is, and the first of a strip of B. The kernels know its layout.
type term struct{ a, b uint16 }

// A choice is the four strips of B that a sparse term picks from, and where its index is.
type choice struct {
	index uint16
	b     [4]uint16
}

// A part is a matrix as a plan sees it.
type part struct {
	layout
	element lang.Type
	items   int // in each lane; zero if the part is absent
	words   int
	table   *[256]float32 // the numbers of a type of at most 8 bits
}

// A Product is the plan of one kind of instruction. It is safe for concurrent use.
type Product struct {
	lanes int
	parts [Parts]part

	width  int      // of a strip
	strips []uint16 // where each starts in the sum
	// sharesB says that the strips of a group always meet the same strip of B.
	sharesB bool

	// The terms that share their scales are a pass, so without scales there is one.
	// Terms are in the order of their pass, their group of strips, k, and their strip.
	passes, passDepth int
	terms             []term
	choices           []choice // for each term, if A is sparse
	scales            []term   // for each pass and strip, if there are any
}

var plans = struct {
	sync.Mutex
	bySpec map[Spec]*Product
}{bySpec: map[Spec]*Product{}}

// Plan returns the product for a Spec, or says why there is none.
func Plan(spec Spec) (*Product, error) {
	plans.Lock()
	defer plans.Unlock()
	if p := plans.bySpec[spec]; p != nil {
		return p, nil
	}
	p := &Product{lanes: spec.Lanes}
	for which, storage := range spec.Parts {
		if storage == (Storage{}) && Part(which) > Sum {
			continue
		}
		var err error
		if p.parts[which], err = newPart(storage, spec.Lanes); err != nil {
			return nil, fmt.Errorf("%s, %s in %q: %w", partNames[which], storage.Element, storage.Layout, err)
		}
	}
	if err := p.checkTypes(); err != nil {
		return nil, err
	}
	if err := p.listTerms(); err != nil {
		return nil, err
	}
	plans.bySpec[spec] = p
	return p, nil
}

// Words returns how many registers of a part the product reads. It writes as many as the Sum has.
func (p *Product) Words(which Part) int { return p.parts[which].words }

func (p *Product) has(which Part) bool { return p.parts[which].items != 0 }

func newPart(s Storage, lanes int) (part, error) {
	l, err := parseLayout(s.Layout)
	switch {
	case err != nil:
		return part{}, err
	case len(l.lane) >= bits.Len(uint(lanes)):
		return part{}, fmt.Errorf("the wave has only %d lanes", lanes)
	case len(l.item) >= bits.Len(uint(maxNumbers/lanes)):
		return part{}, fmt.Errorf("a matrix has at most %d numbers", maxNumbers)
	}
	m := part{layout: l, element: s.Element, items: 1 << len(l.item), table: tableOf(s.Element)}
	if m.words = (m.items*s.Element.Size() + 31) / 32; m.words > s.Words {
		return part{}, fmt.Errorf("it needs %d registers, and has %d", m.words, s.Words)
	}
	return m, nil
}

func (p *Product) checkTypes() error {
	sum := p.parts[Sum].element
	for _, which := range [...]Part{A, B} {
		factor := p.parts[which].element
		switch {
		case sum == lang.F32 && factor.IsFloat() && factor != lang.F64:
		case sum == lang.I32 && factor.IsInteger() && factor.Bits <= 8:
		case sum == lang.F64 && factor == lang.F64:
		default:
			return fmt.Errorf("products of %s cannot be summed in %s", factor, sum)
		}
	}
	for _, which := range [...]Part{AScales, BScales} {
		if p.has(which) && (sum != lang.F32 || !lang.SmallFloats.Has(p.parts[which].element)) {
			return errors.New("scales are floats of at most 8 bits, and need a sum of f32")
		}
	}
	if p.has(Indexes) && p.parts[Indexes].element != lang.Uint(2) {
		return errors.New("the indexes of a sparse matrix are u2")
	}
	return nil
}

// extent returns how many coordinates a part has on an axis.
func (p *Product) extent(which Part, a axis) int { return 1 << bits.Len(uint(p.parts[which].used(a))) }

// place returns where an element is, once its matrix is unpacked.
func (p *Product) place(which Part, at point) uint16 {
	m := &p.parts[which]
	return uint16(gather(m.item, at)*p.lanes + gather(m.lane, at))
}

// listStrips cuts up the sum, and returns where each strip starts.
func (p *Product) listStrips() (starts []point, err error) {
	blocks, rows, columns := p.extent(Sum, block), p.extent(Sum, row), p.extent(Sum, column)
	if p.width = 16; columns < 16 {
		p.width = 4
	}
	for which, m := range p.parts {
		hasColumns := Part(which) == B || Part(which) == Sum || Part(which) == BScales
		if m.items != 0 && hasColumns && !m.keepsColumns(p.width) || !hasColumns && m.used(column) != 0 {
			return nil, fmt.Errorf("%s: only B, its scales and the sum have columns, which must be the low bits of the lane", partNames[which])
		}
	}
	sum := &p.parts[Sum]
	distinctBits := bits.OnesCount(uint(sum.used(block))) + bits.OnesCount(uint(sum.used(row))) + bits.OnesCount(uint(sum.used(column)))
	size := blocks * rows * columns
	if size != 1<<distinctBits || size != sum.items*p.lanes || distinctBits != len(sum.lane)+len(sum.item) || size < stripsAtOnce*p.width {
		return nil, errors.New("the sum must fill its registers, with each element once, and have four rows or more")
	}
	for n := 0; n < size; n += p.width {
		starts = append(starts, point{block: n / columns / rows, row: n / columns % rows, column: n % columns})
	}
	slices.SortStableFunc(starts, func(x, y point) int { return cmp.Compare(p.place(B, x), p.place(B, y)) })
	p.sharesB = !p.has(Indexes)
	for i, start := range starts {
		p.strips = append(p.strips, p.place(Sum, start))
		p.sharesB = p.sharesB && p.place(B, start) == p.place(B, starts[i-i%stripsAtOnce])
	}
	return starts, nil
}

func (p *Product) listTerms() error {
	starts, err := p.listStrips()
	if err != nil {
		return err
	}
	// A sparse A has half the depth of B.
	total, sparsity := p.extent(A, depth), 1+int(lang.Bit(p.has(Indexes)))
	scaleBits := p.parts[AScales].used(depth) | p.parts[BScales].used(depth)
	isScaled := p.has(AScales) || p.has(BScales)
	switch {
	case total*sparsity != p.extent(B, depth):
		return fmt.Errorf("the first factor has %d columns, and the second %d rows", total*sparsity, p.extent(B, depth))
	case total*len(starts) > maxTerms:
		return fmt.Errorf("a product has at most %d multiplications", maxTerms*p.width)
	case isScaled && p.has(Indexes):
		return errors.New("a sparse product has no scales")
	}
	p.passDepth = 1 << bits.TrailingZeros(uint(scaleBits|total))
	p.passes = total / p.passDepth
	for first := 0; first < total; first += p.passDepth {
		for group := 0; group < len(starts); group += stripsAtOnce {
			for k := first; k < first+p.passDepth; k++ {
				for _, at := range starts[group : group+stripsAtOnce] {
					at[depth] = k
					p.addTerm(at)
					if isScaled && k == first {
						p.scales = append(p.scales, term{p.place(AScales, at), p.place(BScales, at)})
					}
				}
			}
		}
	}
	return nil
}

func (p *Product) addTerm(at point) {
	p.terms = append(p.terms, term{p.place(A, at), p.place(B, at)})
	if !p.has(Indexes) {
		return
	}
	// Each two elements of A stand for four.
	c, first := choice{index: p.place(Indexes, at)}, at[depth]/2*4
	for i := range c.b {
		at[depth] = first + i
		c.b[i] = p.place(B, at)
	}
	p.choices = append(p.choices, c)
}
