package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/mcset"
)

// AddOtherTargets adds the processors and instructions of two targets other than
// AMDGPU, either of which may be absent. If cpu is not empty, it compares only what
// that processor has with some features switched on or off.
func (r *Report) AddOtherTargets(older, newer Version, cpu, attrs string) error {
	before, oldErr := newOtherSide(older.OtherTarget, cpu, attrs)
	after, newErr := newOtherSide(newer.OtherTarget, cpu, attrs)
	// One side may lack the processor, but not a feature.
	switch {
	case oldErr != nil && len(before.processors) > 0:
		return oldErr
	case newErr != nil && (len(after.processors) > 0 || oldErr != nil):
		return newErr
	}
	r.add("processor", matcher[mc.Processor]{
		before: before.processors, after: after.processors,
		compare: func(a, b mc.Processor) []Change { return changed(gainsAndLosses(a.Features, b.Features)) },
	}.changes())
	r.add("instruction", matcher[otherInstruction]{
		before: before.instructions, after: after.instructions,
		traits: []trait[otherInstruction]{
			{"same bits and operands", func(in otherInstruction) string { return fmt.Sprint(in.Pattern, in.Fields) }},
			{"same syntax", func(in otherInstruction) string { return in.Syntax }},
		},
		compare:  compareOtherInstructions,
		describe: func(in otherInstruction) []string { return []string{mcset.Readable(in.Syntax)} },
	}.changes())
	for _, c := range r.Changes {
		for _, recs := range slices.Concat(older.Input.Records, newer.Input.Records) {
			if c.Kind == "instruction" { // it is named as its record is
				r.told[recs.Def(c.Name)], r.told[recs.Def(c.OldName)] = true, true
			}
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return nil
}

type otherSide struct {
	processors   map[string]mc.Processor
	instructions map[string]otherInstruction
}

type otherInstruction struct {
	mc.Instruction
	types map[string]string // what each type of its target allows, as text
}

func newOtherSide(set *mcset.Set, cpu, attrs string) (otherSide, error) {
	s := otherSide{map[string]mc.Processor{}, map[string]otherInstruction{}}
	set = cmp.Or(set, new(mcset.Set))
	for _, p := range set.Tables.Processors {
		if cpu == "" || p.Name == cpu {
			s.processors[p.Name] = p
		}
	}
	supports := func(mc.Op) bool { return true }
	if cpu != "" {
		m, err := mc.NewMachine(&set.Tables, cpu, attrs)
		if err != nil {
			return s, err
		}
		supports = m.Supports
	}
	types := typeTexts(&set.Tables)
	for _, in := range set.Tables.Instructions {
		if supports(in.Op) {
			s.instructions[string(in.Op)] = otherInstruction{in, types}
		}
	}
	return s, nil
}

func typeTexts(tables *mc.Tables) map[string]string {
	registers := map[mc.Reg]string{}
	for _, r := range tables.Registers {
		registers[r.Reg] = fmt.Sprint(r)
	}
	texts := map[string]string{}
	for _, t := range tables.Types {
		var members []string
		for _, reg := range t.Regs {
			members = append(members, registers[reg])
		}
		slices.Sort(members)
		name := t.Name
		t.Name, t.Regs = "", nil
		texts[name] += fmt.Sprint(t, members)
	}
	return texts
}

// layout says where an instruction's fields are, as in "rd 11:7, imm{4:0} 24:20".
func (in otherInstruction) layout() string {
	var places []string
	for _, f := range in.Fields {
		for _, s := range f.Slices {
			places = append(places, mcset.SliceName(f, s)+fmt.Sprintf(" %d:%d", s.At+s.Width-1, s.At))
		}
	}
	return join(places)
}

// operands lists the types and directions, as in "out GPR:rd, simm12:imm".
func (in otherInstruction) operands() string {
	var operands []string
	for _, f := range in.Fields {
		direction := ""
		if f.Written && f.Read {
			direction = "inout "
		} else if f.Written {
			direction = "out "
		}
		operands = append(operands, direction+f.Type+":"+f.Name)
	}
	return "(" + strings.Join(operands, ", ") + ")"
}

func compareOtherInstructions(a, b otherInstruction) []Change {
	var redefined []string
	for _, f := range b.Fields {
		if old, had := a.types[f.Type]; had && old != b.types[f.Type] {
			redefined = append(redefined, "the values or names of "+f.Type+" differ")
		}
	}
	changes := changed(
		became("syntax", mcset.Readable(a.Syntax), mcset.Readable(b.Syntax)),
		became("operands", a.operands(), b.operands()),
		became("features", a.Requires, b.Requires),
		slices.Compact(redefined))
	if details := slices.Concat(became("bits", a.Pattern, b.Pattern), became("fields", a.layout(), b.layout())); len(details) > 0 {
		changes = append(changes, Change{Verb: Reencoded, Details: details})
	}
	return changes
}
