package diff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/tdparse"
)

// An instruction is what is compared of an operation.
type instruction struct {
	on         map[string][]*encoding // for each processor that has it
	convergent bool
	meaning    *semantics.Operation // nil if it has none
	records    []*tdparse.Record
}

type encoding struct {
	mnemonic string
	form     string // such as "VOP3 DPP16"
	opcode   string // with the form
	bits     string // the opcode, the other fixed bits, and where the operands go

	operands, modifiers, flags []string
}

func instructions(before, after *side) []Change {
	// A processor that only one side has is one change, not one for each of its instructions.
	shared := model.Names(after.processors, func(p *model.Processor) bool {
		return slices.ContainsFunc(before.processors, func(old *model.Processor) bool { return old.Name == p.Name })
	})
	everywhere := slices.Concat(model.Names(after.processors, nil), without(model.Names(before.processors, nil), shared))
	return matcher[instruction]{
		before: before.instructions(), after: after.instructions(),
		traits: []trait[instruction]{{"the same opcodes", func(inst instruction) string {
			var key strings.Builder
			for _, cpu := range shared {
				if opcodes := distinct(inst.on[cpu], opcodeOf); len(opcodes) > 0 {
					fmt.Fprint(&key, cpu, opcodes)
				}
			}
			return key.String()
		}}},
		compare: func(a, b instruction) []Change { return compareInstruction(a, b, shared) },
		records: func(inst instruction) []*tdparse.Record { return inst.records },
		describe: func(inst instruction) []string {
			if on := slices.DeleteFunc(slices.Clone(everywhere), func(cpu string) bool { return inst.on[cpu] == nil }); len(on) > 0 {
				return []string{"on " + join(on)}
			}
			return nil
		},
	}.changes()
}

func (s *side) instructions() map[string]instruction {
	all, meanings := map[string]instruction{}, s.meanings()
	for _, inst := range s.Instructions {
		placed := map[string][]*encoding{}
		records := slices.Clone(inst.Records)
		if meaning := meanings[string(inst.Op)]; meaning != nil {
			records = append(records, meaning.Record)
		}
		for _, entry := range inst.Entries {
			e := describeEntry(entry)
			records = append(records, entry.Real)
			s.absent[entry.Real] = s.narrowed && !slices.ContainsFunc(s.processors, func(p *model.Processor) bool { return p.HasEntry(entry) })
			for _, p := range s.processors {
				if p.HasEntry(entry) {
					placed[p.Name] = append(placed[p.Name], e)
				}
			}
		}
		if !s.narrowed || len(placed) > 0 {
			all[string(inst.Op)] = instruction{on: placed, convergent: inst.Convergent, meaning: meanings[string(inst.Op)], records: records}
			continue
		}
		for _, r := range records {
			s.absent[r] = true
		}
	}
	return all
}

func describeEntry(entry *model.Entry) *encoding {
	l := entry.Layout
	e := &encoding{mnemonic: entry.Mnemonic, form: string(l.Format)}
	if extension := entry.Flags & (isa.DPP16 | isa.DPP8 | isa.SDWA); extension != 0 {
		e.form += " " + extension.String()
	}
	e.opcode = fmt.Sprintf("%s opcode %#x", e.form, entry.Opcode())
	var fields []string
	for _, o := range entry.Registers() {
		if len(o.Bits) > 0 {
			fields = append(fields, fmt.Sprint(o.Role, o.Bits))
		}
	}
	slices.Sort(fields)
	e.bits = fmt.Sprint(e.opcode, l.Size, entry.Bits[0]&l.Mask[0], entry.Bits[1]&l.Mask[1], slices.Compact(fields))
	e.operands, e.modifiers, e.flags = describeOperands(entry), describeModifiers(entry), describeFlags(entry)
	return e
}

func opcodeOf(e *encoding) string { return e.opcode }

func distinct(encodings []*encoding, aspect func(*encoding) string) []string {
	set := map[string]bool{}
	for _, e := range encodings {
		set[aspect(e)] = true
	}
	return slices.Sorted(maps.Keys(set))
}

// replaced returns what only the old encodings have and what only the new have.
func replaced(before, after []*encoding, aspect func(*encoding) string) (lost, gained []string) {
	a, b := distinct(before, aspect), distinct(after, aspect)
	return without(a, b), without(b, a)
}

// compareInstruction says each difference once, with the processors that it holds on.
func compareInstruction(before, after instruction, processors []string) []Change {
	type difference struct {
		verb                Verb
		text, oldName, name string
	}
	var order []difference
	where := map[difference][]string{}
	for _, cpu := range processors {
		note := func(d difference) {
			if where[d] == nil {
				order = append(order, d)
			}
			where[d] = append(where[d], cpu)
		}
		a, b := before.on[cpu], after.on[cpu]
		if (a == nil) != (b == nil) {
			note(difference{verb: Changed, text: map[bool]string{true: "now ", false: "no longer "}[a == nil]})
			continue
		}
		if lost, gained := replaced(a, b, func(e *encoding) string { return e.mnemonic }); len(lost) > 0 && len(gained) > 0 {
			note(difference{verb: Renamed, oldName: lost[0], name: gained[0]})
		}
		lost, gained := replaced(a, b, opcodeOf)
		switch lostBits, gainedBits := replaced(a, b, func(e *encoding) string { return e.bits }); {
		case len(lost) > 0 && len(gained) > 0:
			note(difference{verb: Reencoded, text: join(lost) + " -> " + join(gained) + " "})
		case len(lost)+len(gained) > 0:
			note(difference{verb: Changed, text: gainsAndLosses(lost, gained)[0] + " "})
		case len(lostBits) > 0 && len(gainedBits) > 0:
			note(difference{verb: Reencoded, text: "the same opcode with other fixed bits or fields "})
		}
		for _, text := range compareShapes(a, b) {
			note(difference{verb: Changed, text: text + " "})
		}
	}
	changes := changed(became("convergent", strconv.FormatBool(before.convergent), strconv.FormatBool(after.convergent)),
		compareMeanings(before.meaning, after.meaning))
	for _, d := range order {
		at := slices.IndexFunc(changes, func(c Change) bool { return c.Verb == d.verb && c.OldName == d.oldName && c.Name == d.name })
		if at < 0 {
			at, changes = len(changes), append(changes, Change{Verb: d.verb, Name: d.name, OldName: d.oldName})
		}
		changes[at].Details = append(changes[at].Details, d.text+"on "+join(where[d]))
	}
	return changes
}
