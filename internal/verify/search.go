package verify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/term"
)

// A search evaluates a problem on a batch of inputs at a time. Each lane is an
// input of its own, unless the terms look at other lanes. Then a batch is one wave.
type search struct {
	sampler
	program    *term.Program
	columns    []column
	wrong, met *term.Lanes
	isWave     bool
	lanes      int

	good  *[][]uint64 // some inputs that met the conditions, each by the ordinals of the named ones
	named int
}

func (p *problem) newSearch(seed uint64) *search {
	s := &search{
		sampler: sampler{PCG: rand.NewPCG(seed, 0)}, program: p.Compile(p.wrong, p.met),
		wrong: p.wrong.Values(), met: p.met.Values(), isWave: term.CrossesLanes(p.wrong, p.met), lanes: len(term.Lanes{}),
		good: &p.choices.good, named: p.named,
	}
	if s.isWave {
		s.lanes = p.Lanes
	}
	for _, t := range term.Inputs(p.wrong, p.met) {
		s.columns = append(s.columns, column{p.inputs[t], t.Values(), edgesOf(p.inputs[t].typ)})
	}
	return s
}

// The most inputs that are tried exhaustively, and as combinations of edge cases.
const (
	mostExhaustive = 1 << 16
	mostEdges      = 1 << 13
)

// search looks for an input that is wrong among so many, and leaves it in the terms' lanes.
func (p *problem) search(inputs int, exhaustively bool, seed uint64) (found, met bool) {
	if met = p.met.Is(1); inputs == 0 || met && p.wrong.Is(0) {
		return false, met
	}
	s := p.newSearch(seed)
	s.constants = term.Constants(p.wrong, p.met)
	isDone := func() bool {
		s.program.Run(s.lanes)
		found, met = slices.Contains(s.wrong[:s.lanes], 1), met || slices.Contains(s.met[:s.lanes], 1)
		return found || met && p.wrong.Is(0)
	}
	if exhaustively && !s.isWave {
		values, count, isAll := s.combinations()
		for first := 0; first < count; first += s.lanes {
			if s.enumerate(values, first); isDone() {
				return found, met
			}
		}
		if isAll {
			return false, met
		}
	}
	// Conditions that few inputs meet get more of them.
	for tried, useful := 0, 0; useful < inputs && tried < 4*inputs; tried += s.lanes {
		if s.randomize(); isDone() {
			break
		}
		useful += s.remember()
	}
	return found, met
}

// combinations returns the values to combine for each column that is not junk: all
// of them if there are few, or else the edge cases. The count is 0 if even those are too many.
func (s *search) combinations() (values [][]uint64, count int, isAll bool) {
	bits, edges := 0, 1
	for _, c := range s.columns {
		if c.name != "" {
			bits, edges = bits+int(c.typ.Bits), min(edges*len(c.edges), 2*mostEdges)
		}
	}
	values = make([][]uint64, len(s.columns))
	isFew := bits < 32 && 1<<bits <= mostExhaustive
	if !isFew && edges > mostEdges {
		return nil, 0, false
	}
	count, isAll = 1, isFew
	for i, c := range s.columns {
		switch {
		case c.name == "":
			isAll = false
			continue
		case isFew:
			values[i] = make([]uint64, 1<<c.typ.Bits)
			for v := range values[i] {
				values[i][v] = uint64(v)
			}
		default:
			values[i] = c.edges
		}
		count *= len(values[i])
	}
	return values, count, isAll
}

func (s *search) enumerate(values [][]uint64, first int) {
	for lane := range s.lanes {
		n := first + lane
		for i, c := range s.columns {
			if values[i] == nil {
				c.lanes[lane] = s.Uint64() & c.typ.Mask()
			} else {
				c.lanes[lane], n = values[i][n%len(values[i])], n/len(values[i])
			}
		}
	}
}

func (s *search) randomize() {
	for lane := range s.lanes {
		// Half of the inputs are small changes to one that met the conditions.
		var near []uint64
		if good := *s.good; len(good) > 0 && lane%2 == 0 {
			near = good[s.below(len(good))]
		}
		for i, c := range s.columns {
			switch {
			case s.isWave && c.uniform && lane > 0:
				c.lanes[lane] = c.lanes[0]
			case c.name != "" && c.ordinal < len(near) && s.below(len(near)+2) > 1:
				c.lanes[lane] = near[c.ordinal] & c.typ.Mask()
			case c.name == "" && c.typ.Bits > 1:
				c.lanes[lane] = s.Uint64() & c.typ.Mask()
			default:
				c.lanes[lane] = s.draw(s.columns, i, lane) & c.typ.Mask()
			}
		}
	}
}

const mostGood = 32

// remember keeps some of the inputs that met the conditions, if not all did. It returns how many did.
func (s *search) remember() (met int) {
	for _, holds := range s.met[:s.lanes] {
		met += int(holds)
	}
	for lane := 0; lane < s.lanes && met < s.lanes/2; lane++ {
		if s.met[lane] == 0 {
			continue
		}
		row := make([]uint64, s.named)
		for _, c := range s.columns {
			if c.name != "" {
				row[c.ordinal] = c.lanes[lane]
			}
		}
		if len(*s.good) < mostGood {
			*s.good = append(*s.good, row)
		} else {
			(*s.good)[s.below(mostGood)] = row
		}
	}
	return met
}

// failingLane evaluates the present inputs, and returns a lane that is wrong, or -1.
func (s *search) failingLane() int {
	s.program.Run(s.lanes)
	return slices.Index(s.wrong[:s.lanes], 1)
}

func fill(lanes *term.Lanes, v uint64) {
	for lane := range lanes {
		lanes[lane] = v
	}
}

// shrink makes the present inputs, which are wrong, as simple as it can. Unless the terms look at
// other lanes, all lanes end up the same. It returns a lane that is wrong.
func (s *search) shrink() int {
	if lane := s.failingLane(); !s.isWave {
		for _, c := range s.columns {
			fill(c.lanes, c.lanes[lane])
		}
		s.lanes = 1
	}
	try := func(c column, change func()) bool {
		before := *c.lanes
		if change(); *c.lanes != before && s.failingLane() >= 0 {
			return true
		}
		*c.lanes = before
		return false
	}
	for _, tried := range []int{math.MaxInt, 2} { // of the edge cases
		for _, c := range s.columns {
			edges := c.edges
			if c.name == "" && c.typ.Bits == 1 { // EXEC is simplest when it is full
				edges = []uint64{1}
			}
			for _, edge := range edges[:min(len(edges), tried)] {
				if c.isOnly(edge, s.lanes) || try(c, func() { fill(c.lanes, edge) }) {
					break
				}
			}
			isEdge := slices.ContainsFunc(edges, func(edge uint64) bool { return c.isOnly(edge, s.lanes) })
			if c.typ.Bits == 1 || isEdge && (c.typ.IsFloat() || c.name == "") {
				continue
			}
			for bit := range c.typ.Bits {
				try(c, func() {
					for lane := range c.lanes {
						c.lanes[lane] &^= 1 << bit
					}
				})
			}
		}
	}
	return s.failingLane()
}

func (c column) isOnly(v uint64, lanes int) bool {
	return !slices.ContainsFunc(c.lanes[:lanes], func(have uint64) bool { return have != v })
}
