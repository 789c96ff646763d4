package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/tdparse"
)

func cloned(n *isel.Node) *isel.Node {
	c := *n
	c.Args = nil
	for _, arg := range n.Args {
		c.Args = append(c.Args, cloned(arg))
	}
	return &c
}

// A mutator makes the mistakes that an author of patterns would.
type mutator struct {
	*rand.Rand
	*chip
	lookalikes map[string][]*tdparse.Record // instructions by their operands, and nodes by their profile
}

func (m *mutator) looks(r *tdparse.Record) string {
	if r.IsA("Instruction") {
		return fmt.Sprint(r.Value("OutOperandList"), r.Value("InOperandList"))
	}
	return fmt.Sprint(r.Value("TypeProfile"), r.IsA("CondCode"))
}

func newMutator(ch *chip, variants []isel.Variant) *mutator {
	m := &mutator{rand.New(rand.NewPCG(19, 0)), ch, map[string][]*tdparse.Record{}}
	note := func(n *isel.Node) {
		if n.Kind == isel.Operator && len(n.Args) > 0 || n.Record.IsA("CondCode") || n.Kind == isel.Instruction && ch.encodings[pseudoName(n.Record)] != nil {
			if looks := m.looks(n.Record); !slices.Contains(m.lookalikes[looks], n.Record) {
				m.lookalikes[looks] = append(m.lookalikes[looks], n.Record)
			}
		}
	}
	for _, v := range variants {
		v.Source.Walk(note)
		v.Result.Walk(note)
	}
	return m
}

// mutate makes one change at a random node, and says which. It returns "" if it found none to make there.
func (m *mutator) mutate(v isel.Variant) string {
	var nodes []*isel.Node
	inSource := m.IntN(3) == 0
	map[bool]*isel.Node{true: v.Source, false: v.Result}[inSource].Walk(func(n *isel.Node) { nodes = append(nodes, n) })
	n := nodes[m.IntN(len(nodes))]
	switch kind := m.IntN(2); {
	case n.Kind == isel.Integer && (inSource || n.Int != 0): // a 0 in a result is mostly a modifier that is off
		n.Int = [...]int64{n.Int + 1, n.Int - 1, n.Int ^ 1<<m.IntN(max(n.Type().Bits, 1))}[m.IntN(3)]
		return "constant"
	case n.Record.IsA("SubRegIndex"):
		twin := m.recs.Def(map[string]string{"sub0": "sub1", "sub1": "sub0", "lo16": "hi16", "hi16": "lo16"}[n.Record.Name()])
		if twin != nil {
			n.Record = twin
			return "subregister"
		}
	case kind == 0 && slices.ContainsFunc(n.Predicates, m.isAboutValues):
		n.Predicates = nil
		return "condition"
	case kind == 0 && !inSource && n.Kind == isel.Instruction && m.encodings[pseudoName(n.Record)] != nil:
		return m.swapOperands(n)
	case kind == 1 && n.Record != nil && slices.Contains(m.lookalikes[m.looks(n.Record)], n.Record):
		if others := m.lookalikes[m.looks(n.Record)]; len(others) > 1 {
			at := slices.Index(others, n.Record)
			n.Record = others[(at+1+m.IntN(min(len(others)-1, 3)))%len(others)] // a neighbour is the likeliest slip
			return map[bool]string{true: "node", false: "instruction"}[inSource]
		}
	}
	return ""
}

func (m *mutator) isAboutValues(p isel.Predicate) bool {
	meaning, _ := m.meanings.Predicate(p.Fragment)
	return meaning != nil && strings.TrimSpace(meaning.Record.Value("Statements").Text()) != ""
}

// swapOperands swaps two sources with their modifiers, unless LLVM says that they commute.
func (m *mutator) swapOperands(n *isel.Node) string {
	ins := m.patterns.Instruction(n.Record).Ins
	at := func(name string) int {
		return slices.IndexFunc(ins, func(o isel.Operand) bool { return o.Name == name })
	}
	first, second := "src0", "src1"
	if at("src2") >= 0 && m.IntN(2) == 0 {
		first, second = "src1", "src2"
	}
	reversed := n.Record.Value("RevOp").Text() != "" && strings.Contains(n.Record.Name(), "SUB")
	if at(first) < 0 || at(second) < 0 || first == "src0" && n.Record.Value("isCommutable").Bool() && !reversed && !strings.Contains(n.Record.Name(), "CMP") ||
		n.Args[at(first)].String() == n.Args[at(second)].String() {
		return ""
	}
	for _, suffix := range []string{"", modifiersSuffix} {
		if i, j := at(first+suffix), at(second+suffix); i >= 0 && j >= 0 {
			n.Args[i], n.Args[j] = n.Args[j], n.Args[i]
		}
	}
	return "operands"
}

// judge returns the verdict on a variant of a pattern.
func judge(t *testing.T, ch *chip, p *isel.Pattern, v isel.Variant, prove bool) Result {
	trial := ch.newTrial(t.Context(), nil)
	if !prove {
		trial.solver = nil
	}
	for _, m := range ch.modes {
		if admitted, _ := m.Admits(p); admitted && !trial.examine(ch, m.bits, v.Source, 1, func(pr *problem) error { return pr.statePattern(v) }) {
			break
		}
	}
	if trial.err != nil {
		t.Fatal(trial.err)
	}
	return trial.conclude(Result{}, ch.processors[0])
}

// Testing alone must catch the mutants. One is excused only if z3 proves it right, so
// those that keep their meaning but are beyond z3 count as missed.
func TestMutantsAreCaught(t *testing.T) {
	cpus, wanted := []string{"gfx1100"}, 300
	if *everything {
		cpus, wanted = []string{"gfx942", "gfx1100", "gfx1200"}, 500
	}
	for _, cpu := range cpus {
		opts := z3Options(t, cpu)
		opts.TimeLimit = time.Second
		c := checkerOf(t, "llvm-22", opts)
		chips, _ := c.processors[0].chips()
		ch, arithmetic := chips[0], arithmeticOf(c)
		var origins []*isel.Pattern
		var variants []isel.Variant
		for _, p := range c.patterns.Patterns {
			if admitted, _ := ch.modes[0].Admits(p); admitted && arithmetic[p.Record] {
				if all, _ := p.Variants(ch.modes[0].Processor); len(all) > 0 {
					origins, variants = append(origins, p), append(variants, all[len(all)-1])
				}
			}
		}
		m := newMutator(ch, variants)
		caught, missed := map[string]int{}, 0
		for total := 0; total < wanted; {
			i := m.IntN(len(variants))
			mutant := isel.Variant{Source: cloned(variants[i].Source), Result: cloned(variants[i].Result)}
			kind := m.mutate(mutant)
			if kind == "" || judge(t, ch, origins[i], variants[i], false).Verdict != Tested {
				continue
			}
			switch r := judge(t, ch, origins[i], mutant, false); {
			case r.Verdict == Wrong:
				caught[kind]++
				total++
			case r.Reason == unconfirmed:
				t.Errorf("%v -> %v: %s", mutant.Source, mutant.Result, r.Why())
			case r.Verdict == Skipped: // such as a node given types that it does not take
			default:
				if r = judge(t, ch, origins[i], mutant, true); r.Verdict != Proved {
					t.Logf("missed (%s; with z3, %s): %v -> %v", kind, r.Verdict, mutant.Source, mutant.Result)
					missed++
					total++
				}
			}
		}
		if t.Logf("%s: missed %d of %d; caught %v", cpu, missed, wanted, caught); 100*missed > 5*wanted {
			t.Errorf("that is over 5%%")
		}
	}
}
