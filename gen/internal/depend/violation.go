package depend

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Violation is a broken rule.
type Violation struct {
	Kind               finding.Kind
	Producer, Consumer uint64
	Before             uint64 // where the repair goes: at the consumer, or at a barrier between the two
	Repair             []isa.Inst
	Problem            string // what is wrong, at the consumer
	Note               string // what the producer is
	Source             string
	Doubtful           bool
}

// Message returns the problem with its repair.
func (v *Violation) Message() string {
	place := "this"
	if v.Before != v.Consumer {
		place = "the barrier"
	}
	var parts []string
	for i := 0; i < len(v.Repair); {
		text, n := v.Repair[i].String(), 1
		for i+n < len(v.Repair) && v.Repair[i+n] == v.Repair[i] {
			n++
		}
		if i += n; n > 1 {
			text = fmt.Sprintf("%s %d times", text, n)
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 {
		return v.Problem + "; the instruction that repairs it is not in the tables"
	}
	return fmt.Sprintf("%s; put %s before %s", v.Problem, strings.Join(parts, " and "), place)
}

func instsOf(ops []Op) (insts []isa.Inst) {
	for i := range ops {
		insts = append(insts, ops[i].Inst)
	}
	return insts
}

func (w *Walker) describeAll(insts []isa.Inst) []Op {
	ops := make([]Op, len(insts))
	for i, in := range insts {
		w.Describe(&ops[i], in, 0, new(State), false)
	}
	return ops
}

// remembered returns a repair, which is made only once. It is empty if the tables lack an instruction.
func (w *Walker) remembered(key string, build func() ([]isa.Inst, error)) []Op {
	ops, known := w.repairs[key]
	if !known {
		insts, err := build()
		if err != nil {
			w.fault = fmt.Errorf("a dependence cannot be repaired: %w", err)
		}
		ops = w.describeAll(insts)
		w.repairs[key] = ops
	}
	return ops
}

// Err returns the reason if some repair could not be made.
func (w *Walker) Err() error { return w.fault }

func (w *Walker) waitFor(counts map[isa.Counters]int) []Op {
	return w.remembered(fmt.Sprint(counts), func() ([]isa.Inst, error) { return w.target.BuildWaits(counts) })
}

func (w *Walker) parse(text string) []Op {
	return w.remembered(text, func() ([]isa.Inst, error) {
		in, err := w.target.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text, err)
		}
		return []isa.Inst{in}, nil
	})
}

// separate returns the instructions that end a hazard.
func (w *Walker) separate(e *entry, op *Op) (repair []Op) {
	rule, short := &w.hazards[e.rule], int(e.need-e.age)
	switch {
	case rule.Repair != "":
		src0, _ := op.Inst.Operand(isa.Src0)
		once := w.parse(strings.ReplaceAll(rule.Repair, "$src0", isa.Reg(src0.File, src0.Index, 1).String()))
		if rule.counted.group < 0 {
			return once
		}
		for range short {
			repair = append(repair, once...)
		}
	case rule.Counter != 0:
		return w.waitFor(map[isa.Counters]int{rule.Counter: 0})
	default:
		for ; short > 0; short -= w.mostNopCount {
			repair = append(repair, w.parse(fmt.Sprint("s_nop ", min(short, w.mostNopCount)-1))...)
		}
	}
	return repair
}

func (w *Walker) missingWait(m *shortfall, op *Op) *Violation {
	rule := &w.events[m.rule]
	v := &Violation{
		Kind: finding.Wait, Producer: m.producer, Consumer: op.Address, Before: op.Address, Note: "the load is here", Source: rule.Source,
		// Where paths join, LLVM lets a later access stand for the wait if it would on any of them.
		Doubtful: rule.Certainty == isa.Doubtful || rule.ExceptWaits && m.count > 0,
		Repair:   instsOf(w.waitFor(map[isa.Counters]int{rule.Counter: m.count})),
	}
	switch {
	case rule.inLDS:
		v.Problem = "LDS is read while its load is outstanding, and nothing else has written it"
		if m.stage > 0 {
			v.Before = m.producer + uint64(m.detail)
		}
	case m.by == nil:
		v.Problem = fmt.Sprintf("the function returns while the load of %v is outstanding", m.at)
	case !rule.holder.Writes:
		v.Problem, v.Note = fmt.Sprintf("%v is overwritten while an earlier instruction may still read it", m.by.intersect(m.at)), "that instruction is here"
	case m.by.read && m.by.role != isa.Old:
		v.Problem = fmt.Sprintf("%v is read while its load is outstanding", m.by.intersect(m.at))
	default:
		v.Problem = fmt.Sprintf("%v is overwritten while its load is outstanding", m.by.intersect(m.at))
	}
	return v
}

// MissingWait returns the violation of a consumer that uses a byte of a transfer. The wait goes before an address.
func (w *Walker) MissingWait(t Transfer, consumer, before uint64, offset uint32, overwrites bool) *Violation {
	rule := &w.events[t.rule]
	verb, noun := "read", "store"
	if overwrites {
		verb = "overwritten"
	}
	if t.Copies {
		noun = "load"
	}
	if !t.Writes {
		noun = "copy to memory"
	}
	whose := "its"
	if before != consumer {
		whose = "another wave's"
	}
	return &Violation{
		Kind: finding.Wait, Producer: t.Address, Consumer: consumer, Before: before, Source: rule.Source,
		Problem: fmt.Sprintf("LDS byte %#x is %s while %s %s is outstanding", offset, verb, whose, noun), Note: "the " + noun + " is here",
		Repair: instsOf(w.waitFor(map[isa.Counters]int{rule.Counter: t.count})),
	}
}

func (w *Walker) tooClose(e *entry, on span, op *Op, repair []Op) *Violation {
	rule := &w.hazards[e.rule]
	problem := rule.What
	if name := on.String(); name != "" {
		problem += " (" + name + ")"
	}
	if rule.bounded && rule.counted.group < 0 && rule.Repair == "" {
		problem += fmt.Sprintf(" after %d of %d wait states", e.age, e.need)
	}
	return &Violation{
		Kind: finding.Hazard, Producer: e.producer, Consumer: op.Address, Before: op.Address,
		Repair: instsOf(repair), Problem: problem, Note: "the first of the two is here", Source: rule.Source, Doubtful: rule.Certainty == isa.Doubtful,
	}
}
