package show

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// Find returns the card of a name or an opcode. If cpu is not empty, the card speaks of that processor alone.
func (x *Index) Find(name, cpu string) (*Card, error) {
	v, err := x.view(cpu)
	if err != nil {
		return nil, err
	}
	card := &Card{Name: name, Processor: x.processor(name), Feature: v.feature(name)}
	// The name of an instruction's or an intrinsic's def asks for that def too.
	if v.fill(card, name) && card.isCalled(name) || card.Processor != nil {
		return card, nil
	}
	if records := x.Records.find(name); len(records) > 0 {
		card.Record, card.Namesakes = records[0], records[1:]
	}
	if card.Record != nil || card.Feature != nil || len(card.Instructions)+len(card.Intrinsics) > 0 {
		return card, nil
	}
	for _, spelling := range respellings(name) {
		if v.fill(card, spelling) {
			card.Name = spelling
			return card, nil
		}
	}
	if at := strings.LastIndexByte(name, '.'); at >= 0 {
		if records := x.Records.find(name[:at]); len(records) > 0 {
			return fieldCard(name, records[0], name[at+1:])
		}
	}
	if opcode, err := strconv.ParseUint(name, 0, 31); err == nil {
		return v.findOpcode(name, int(opcode))
	}
	return nil, x.notFound(name)
}

// isCalled reports whether a name is that of a builtin, an intrinsic or a mnemonic on the card.
func (c *Card) isCalled(name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Builtins, c.Intrinsics), func(f Function) bool { return f.Name == name }) ||
		slices.ContainsFunc(c.Instructions, func(inst Instruction) bool {
			return slices.Contains(inst.Mnemonics, name) && name == strings.ToLower(name)
		})
}

// fieldCard returns the card of a record with just one of its fields.
func fieldCard(name string, r *Record, field string) (*Card, error) {
	var names []string
	for _, f := range r.Fields {
		if f.Name == field {
			r.Fields = []RecordField{f}
			return &Card{Name: name, Record: r}, nil
		}
		names = append(names, f.Name)
	}
	return nil, fmt.Errorf("%q has no field %q%s", r.Name, field, spell.Hint(field, slices.Values(names)))
}

var overloadSuffix = regexp.MustCompile(`\.(v\d+)?(i|f|bf|p)\d+$`)

// respellings returns what a name is in assembly of either case, or in a call
// of an overloaded intrinsic.
func respellings(name string) []string {
	names := []string{strings.ToLower(name)}
	for name = strings.TrimPrefix(name, "@"); ; {
		names = append(names, name)
		at := overloadSuffix.FindStringIndex(name)
		if at == nil || len(names) > 8 {
			return names
		}
		name = name[:at[0]]
	}
}

// chain returns what belongs with the builtin, intrinsic or instructions of a name.
func (x *Index) chain(name string) (chain Chain, found bool) {
	for _, e := range slices.Concat(x.Builtins, x.Intrinsics) {
		if slices.Contains(e.Names, name) {
			return e.Chain, true
		}
	}
	for at, e := range x.Instructions {
		switch {
		case !slices.Contains(e.Names, name):
		case found: // generations may give one mnemonic to different operations
			chain.Instructions = append(slices.Clip(chain.Instructions), at)
		default:
			chain, found = e.Chain, true
		}
	}
	return chain, found
}

// fill gives a card the chain of a name, and reports whether there is one.
func (v view) fill(card *Card, name string) bool {
	chain, found := v.chain(name)
	for _, at := range chain.Builtins {
		card.Builtins = append(card.Builtins, v.function(v.Builtins[at]))
	}
	for _, at := range chain.Intrinsics {
		card.Intrinsics = append(card.Intrinsics, v.function(v.Intrinsics[at]))
	}
	for _, at := range chain.Instructions {
		card.Instructions = append(card.Instructions, v.instruction(v.Instructions[at], func(Encoding) bool { return true }))
	}
	return found
}

// findOpcode returns the encodings that have an opcode, in any format.
func (v view) findOpcode(name string, opcode int) (*Card, error) {
	card := &Card{Name: name}
	for _, e := range v.Instructions {
		if !slices.Contains(e.Opcodes, opcode) {
			continue
		}
		if inst := v.instruction(e, func(e Encoding) bool { return e.Opcode == opcode }); len(inst.Encodings) > 0 {
			card.Instructions = append(card.Instructions, inst)
		}
	}
	switch {
	case len(card.Instructions) == 0 && v.cpu != "":
		return nil, fmt.Errorf("no instruction of %s has the opcode %#x", v.cpu, opcode)
	case len(card.Instructions) == 0:
		return nil, fmt.Errorf("no instruction has the opcode %#x", opcode)
	}
	card.brief = len(card.Instructions) > 1
	return card, nil
}

// notFound suggests names that are a few edits away, or else that hold the name.
func (x *Index) notFound(name string) error {
	const limit = 5
	names := x.processorNames()
	for _, e := range slices.Concat(x.Builtins, x.Intrinsics, x.Instructions) {
		names = append(names, e.Names...)
	}
	for _, f := range x.Features {
		names = append(names, f.Name)
	}
	// A record's name would only repeat a mnemonic, unless the user wrote one.
	if name == strings.ToLower(name) && len(x.Instructions) > 0 {
		names = slices.DeleteFunc(names, func(n string) bool { return n != strings.ToLower(n) })
	} else {
		names = append(names, x.Records.Names...)
		names = slices.DeleteFunc(names, func(n string) bool { return strings.HasPrefix(n, "anonymous_") })
	}
	slices.Sort(names)
	names = slices.Compact(names)
	near := spell.Nearest(name, slices.Values(names), limit)
	for _, n := range names {
		if len(near) < limit && name != "" && strings.Contains(n, name) && !slices.Contains(near, n) {
			near = append(near, n)
		}
	}
	for i, n := range near {
		near[i] = spell.Printable(n)
	}
	if len(near) == 0 {
		return fmt.Errorf("nothing is called %q", name)
	}
	return fmt.Errorf("nothing is called %q; did you mean\n  %s", name, strings.Join(near, "\n  "))
}
