package isa

import (
	"path"
	"slices"
	"sync/atomic"
)

// MaxGroups is how many groups [Tables] may have.
const MaxGroups = 256

// A GroupSet holds indexes in the Groups of [Tables].
type GroupSet [MaxGroups / 64]uint64

// Has reports whether a group is in the set.
func (s *GroupSet) Has(group int) bool { return s[group/64]>>(group%64)&1 != 0 }

func (s *GroupSet) add(group int) { s[group/64] |= 1 << (group % 64) }

func (s *GroupSet) meets(t *GroupSet) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0
}

func (s *GroupSet) covers(t *GroupSet) bool {
	return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3] == 0
}

// fieldImm stands for the Imm operand in a Group's Modifier.
const fieldImm Field = "imm"

// A groupIndex sorts a target's instructions into groups.
type groupIndex struct {
	groups []linkedGroup
	raised []raise
	plans  []atomic.Pointer[groupPlan] // by the index of a form, once it has come up
}

type linkedGroup struct {
	*Group
	index          int
	all, any, none GroupSet
}

type raise struct {
	group   int
	counter Counters
}

// A groupPlan has what holds for all instructions of a form, and the groups that their bits decide.
type groupPlan struct {
	sure GroupSet
	open []openGroup
}

type openGroup struct {
	*linkedGroup
	testsBits bool
	modifier  *slot
}

func (t *Target) indexGroups() *groupIndex {
	groups, events, _ := t.Rules()
	x := &groupIndex{plans: make([]atomic.Pointer[groupPlan], len(t.tables.Instructions))}
	byName := map[string]int{}
	setOf := func(names []string) (s GroupSet) {
		for _, name := range names {
			s.add(byName[name])
		}
		return s
	}
	for i := range groups[:min(len(groups), MaxGroups)] {
		g := &groups[i]
		x.groups = append(x.groups, linkedGroup{g, i, setOf(g.All), setOf(g.Any), setOf(g.None)})
		byName[g.Name] = i
	}
	for _, e := range events {
		x.raised = append(x.raised, raise{byName[e.Holder.Group], e.Counter})
	}
	return x
}

// Groups returns those that the instruction is in. inLDS says whether a flat address leads to LDS.
func (in Inst) Groups(inLDS bool) GroupSet {
	if in.form == nil {
		return GroupSet{}
	}
	x := in.Target().groups()
	plan := x.plans[in.form.index].Load()
	if plan == nil {
		plan = x.plan(&in)
		x.plans[in.form.index].Store(plan)
	}
	set := plan.sure
	for i := range plan.open {
		if g := &plan.open[i]; g.joins(&set, &set) && (!g.testsBits || g.passes(&in, inLDS)) {
			set.add(g.index)
		}
	}
	return set
}

// joins reports whether the groups that g is made of let an instruction in.
func (g *linkedGroup) joins(included, excluded *GroupSet) bool {
	return included.covers(&g.all) && (len(g.Any) == 0 || included.meets(&g.any)) && !excluded.meets(&g.none)
}

func (x *groupIndex) plan(in *Inst) *groupPlan {
	plan, l := new(groupPlan), in.form.layout
	var possible GroupSet
	for i := range x.groups {
		g := openGroup{linkedGroup: &x.groups[i], modifier: l.field(x.groups[i].Modifier)}
		if g.Modifier == fieldImm {
			g.modifier = l.byRole[0][Imm]
		}
		if !g.joins(&possible, &plan.sure) || !g.admits(in) {
			continue
		}
		possible.add(i)
		g.testsBits = g.Modifier != "" || g.HighResult || g.InLDS || g.LeastBytes > 0 || len(g.HardwareRegisters) > 0 || g.Flags != 0 && l.flagsVary
		if !g.testsBits && g.joins(&plan.sure, &possible) {
			plan.sure.add(i)
		} else {
			plan.open = append(plan.open, g)
		}
	}
	return plan
}

// admits makes the tests that are the same for all instructions of a form.
func (g *openGroup) admits(in *Inst) bool {
	f := in.form
	if g.Modifier != "" && g.modifier == nil || f.Flags&g.Flags != g.Flags {
		return false
	}
	if dst := f.layout.byRole[0][Dst]; g.HighResult && (dst == nil || dst.OpSel == 0) {
		return false
	}
	timing, _ := in.Timing()
	return oneOf(g.Formats, func(format Format) bool { return format == f.layout.Format }) &&
		oneOf(g.Traits, func(trait string) bool { return slices.Contains(f.Traits, trait) }) &&
		oneOf(g.Latencies, func(latency int) bool { return latency == timing.Latency }) &&
		oneOf(g.Ops, func(pattern string) bool { return f.Op.matches(pattern) || f.SecondOp.matches(pattern) })
}

// oneOf holds for an empty list too, which sets no test.
func oneOf[T any](list []T, test func(T) bool) bool {
	return len(list) == 0 || slices.ContainsFunc(list, test)
}

func (op Op) matches(pattern string) bool {
	matches, _ := path.Match(pattern, string(op)) // the extractor has checked the pattern
	return matches
}

// passes makes the tests that an instruction's bits decide.
func (g *openGroup) passes(in *Inst, inLDS bool) bool {
	switch {
	case g.InLDS && !inLDS, in.Len() < g.LeastBytes,
		g.Flags != 0 && in.Flags()&g.Flags != g.Flags,
		g.Modifier != "" && g.modifier.value(&in.bits)&g.Mask == g.Usual,
		g.HighResult && !in.bits.flag(in.form.layout.byRole[0][Dst].OpSel):
		return false
	case len(g.HardwareRegisters) > 0:
		r, ok := in.HardwareRegister()
		return ok && slices.Contains(g.HardwareRegisters, r.ID)
	}
	return true
}
