package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/mcset"
)

// AddMachines adds the processors and instructions of two targets other than
// AMDGPU, either of which may be nil. If cpu is not empty, it compares only what
// that processor has with some features switched on or off.
func (r *Report) AddMachines(older, newer *mcset.Set, cpu, attrs string) error {
	before, oldErr := newMachineSide(older, cpu, attrs)
	after, newErr := newMachineSide(newer, cpu, attrs)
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
	r.add("instruction", matcher[machineInstruction]{
		before: before.instructions, after: after.instructions,
		traits: []trait[machineInstruction]{
			{"same bits and operands", func(in machineInstruction) string { return fmt.Sprint(in.Pattern, in.Fields) }},
			{"same syntax", func(in machineInstruction) string { return in.Syntax }},
		},
		compare:  compareMachineInstructions,
		describe: func(in machineInstruction) []string { return []string{mcset.Readable(in.Syntax)} },
	}.changes())
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return nil
}

type machineSide struct {
	processors   map[string]mc.Processor
	instructions map[string]machineInstruction
}

type machineInstruction struct {
	mc.Instruction
	types map[string]string // what each type of its target allows, as text
}

func newMachineSide(set *mcset.Set, cpu, attrs string) (machineSide, error) {
	s := machineSide{map[string]mc.Processor{}, map[string]machineInstruction{}}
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
			s.instructions[string(in.Op)] = machineInstruction{in, types}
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
func (in machineInstruction) layout() string {
	var places []string
	for _, f := range in.Fields {
		for _, s := range f.Slices {
			places = append(places, mcset.SliceName(f, s)+fmt.Sprintf(" %d:%d", s.At+s.Width-1, s.At))
		}
	}
	return join(places)
}

// operands lists the types and directions, as in "out GPR:rd, simm12:imm".
func (in machineInstruction) operands() string {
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

func compareMachineInstructions(a, b machineInstruction) []Change {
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
