package classes

import model "github.com/tdgen/tdgen/internal/extract/classes"

// A graph says how the values and the defs refer to each other.
type graph struct {
	// uses counts the fields, lists and dags that hold each value.
	uses map[*model.Value]int

	// late has the fields that lead back to the def that holds them. Go cannot
	// initialise a variable with its own address, so they are assigned on first use.
	late map[slot]bool

	closesCycle map[*model.Value]bool
	finished    map[*model.Def]bool // false while the def is being visited
}

// A slot is one field of one def.
type slot struct {
	def   *model.Def
	field int
}

func newGraph(set *model.Set) *graph {
	g := &graph{uses: map[*model.Value]int{}, late: map[slot]bool{}, closesCycle: map[*model.Value]bool{}, finished: map[*model.Def]bool{}}
	for _, c := range set.Classes {
		for _, d := range c.Defs {
			g.visitDef(d)
		}
	}
	for _, t := range set.Tables {
		for _, row := range t.Rows {
			for _, v := range row.Values {
				g.visitValue(v)
			}
		}
	}
	return g
}

// visitDef reports whether d was already being visited.
func (g *graph) visitDef(d *model.Def) (cycle bool) {
	if finished, seen := g.finished[d]; seen {
		return !finished
	}
	g.finished[d] = false
	for i, v := range d.Values {
		if g.visitValue(v) {
			g.late[slot{d, i}] = true
		}
	}
	g.finished[d] = true
	return false
}

func (g *graph) visitValue(v *model.Value) (cycle bool) {
	if v.Def != nil {
		return g.visitDef(v.Def)
	}
	if v.Elems == nil && v.Text == "" {
		return false
	}
	if g.uses[v]++; g.uses[v] > 1 {
		return g.closesCycle[v]
	}
	g.closesCycle[v] = true // in case it is reached again from within
	for _, elem := range v.Elems {
		cycle = g.visitValue(elem) || cycle
	}
	g.closesCycle[v] = cycle
	return cycle
}
