package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Semantics is an operation's definition, with what translation often asks of it.
type Semantics struct {
	*lang.Definition

	// Native, if set, is Go code that stands in for the statements.
	Native *Native

	functions    map[string]*lang.Function
	asks         map[question]bool
	crossesLanes bool // so values matter in inactive lanes too
}

// A question is a primitive that the statements apply to a name, such as op_sel(a)
// or field("offset"), or a variable that they mention.
type question struct {
	primitive lang.Op
	name      string
}

// NewSemantics returns the semantics of a definition, which native may implement.
func NewSemantics(d *lang.Definition, native *Native) *Semantics {
	m := &Semantics{Definition: d, Native: native, functions: map[string]*lang.Function{}, asks: map[question]bool{}}
	for _, f := range d.Functions {
		m.functions[f.Name] = f
	}
	for n := range d.Nodes() {
		switch {
		case n.Form == lang.Variable:
			m.asks[question{name: n.Name}] = true
		case n.Form == lang.Apply && len(n.Args) > 0 && n.Args[0].Form == lang.Text:
			m.asks[question{n.Primitive.Op, n.Args[0].Name}] = true
		case n.Form == lang.Apply:
			m.asks[question{primitive: n.Primitive.Op}] = true
		}
	}
	m.crossesLanes = native != nil || m.uses(lang.OpFromLane) || ballotsInactiveLanes(d) || m.uses(lang.OpMatrix)
	return m
}

// ballotsInactiveLanes reports whether there is a ballot other than those in "x = ballot(active && …)", outside any if.
func ballotsInactiveLanes(d *lang.Definition) bool {
	applies := func(n *lang.Node, op lang.Op) bool { return n.Form == lang.Apply && n.Primitive.Op == op }
	isActive := func(n *lang.Node) bool { return n.Form == lang.Variable && n.Name == "active" }
	others := 0
	for n := range d.Nodes() {
		others += int(lang.Bit(applies(n, lang.OpBallot)))
	}
	for _, s := range d.Body.Args {
		if s.Form == lang.Assign && applies(s.Args[1], lang.OpBallot) {
			test := s.Args[1].Args[0]
			others -= int(lang.Bit(applies(test, lang.OpAnd) && slices.ContainsFunc(test.Args, isActive)))
		}
	}
	return others > 0
}

func (m *Semantics) uses(primitive lang.Op) bool { return m.asks[question{primitive: primitive}] }

func (m *Semantics) readsField(name isa.Field) bool {
	return m.asks[question{lang.OpField, string(name)}]
}

func (m *Semantics) appliesClamp() bool {
	return m.asks[question{name: "clamp"}] || m.readsField(isa.FieldClamp)
}

func (m *Semantics) appliesOpSel(operand string) bool {
	return m.asks[question{lang.OpOpSel, operand}] || m.asks[question{lang.OpOpSelHi, operand}] || m.readsField(isa.FieldOpSel)
}

func (m *Semantics) appliesSigns(operand string) bool {
	return m.asks[question{lang.OpHasNeg, operand}] || m.asks[question{lang.OpHasNegHi, operand}] || m.asks[question{lang.OpHasAbs, operand}]
}

func (m *Semantics) declares(role isa.Role) bool {
	for _, o := range m.Operands {
		if declared, _ := lang.RoleOf(o.Name); declared == role {
			return true
		}
	}
	return false
}

// knownFields are the modifiers that translation applies, and those that matter only to timing.
var knownFields = map[isa.Field]bool{
	isa.FieldClamp: true, isa.FieldOMod: true, isa.FieldOpSel: true, isa.FieldOpSelHi: true, "neg_lo": true, "neg_hi": true,
	isa.FieldDPPCtrl: true, isa.FieldDPP8: true, isa.FieldRowMask: true, isa.FieldBankMask: true,
	isa.FieldBoundCtrl: true, isa.FieldFetchInactive: true,
	isa.FieldSrc0Sel: true, isa.FieldSrc1Sel: true, isa.FieldDstSel: true, isa.FieldDstUnused: true,

	isa.FieldCachePolicy: true, "matrix_a_reuse": true, "matrix_b_reuse": true,
}

// checkFits refuses an instruction that says something which its semantics would ignore.
func (t *run) checkFits() {
	m := t.semantics
	if m.Native == nil && len(m.Body.Args) == 0 {
		return // it has no effect, whatever it says
	}
	for _, f := range t.inst.Fields {
		if f.Value != 0 && !knownFields[f.Name] && !m.readsField(f.Name) {
			refuse("the modifier %s is not modelled", f.Name)
		}
	}
	for _, o := range t.inst.Operands {
		if !o.Implicit && o.Role != isa.Old && !m.declares(o.Role) {
			refuse("its semantics have no operand for %s", o)
		}
	}
}

// Remember returns a function that finds each operation's semantics only once.
func Remember(find func(isa.Op) (*Semantics, error)) func(isa.Op) (*Semantics, error) {
	found := map[isa.Op]*Semantics{}
	return func(op isa.Op) (m *Semantics, err error) {
		if m = found[op]; m == nil {
			m, err = find(op)
			found[op] = m
		}
		return m, err
	}
}
