package show

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/support/spell"
	"github.com/tdgen/tdgen/tdparse"
)

// A Shelf is the definitions that cards are made from.
type Shelf struct {
	Model     *model.Model
	Behaviour *model.Behaviour
	Records   []*tdparse.Records

	chosen []*model.Processor
}

// A chain is the builtins, intrinsics and instructions that belong together.
type chain struct {
	builtins     []*model.Builtin
	intrinsics   []*model.Intrinsic
	instructions []*model.Instruction
}

// Find returns the card of a name. If cpu is not empty, the card speaks of that processor alone.
func (s *Shelf) Find(name, cpu string) (*Card, error) {
	all := s.Model.Processors()
	if s.chosen = all; cpu != "" {
		p, err := model.FindProcessor(all, cpu)
		if err != nil {
			return nil, err
		}
		s.chosen = []*model.Processor{p}
	}
	card := &Card{Name: name}
	if p, err := model.FindProcessor(all, name); err == nil {
		card.Processor = s.processor(p)
		return card, nil
	}
	chains := s.chains()
	if c, ok := chains[name]; ok {
		s.fill(card, c)
		return card, nil
	}
	for _, recs := range s.Records {
		if r := cmp.Or(recs.Def(name), recs.Class(name)); r != nil {
			card.Record = record(r)
			return card, nil
		}
	}
	for _, spelling := range respellings(name) {
		if c, ok := chains[spelling]; ok {
			card.Name = spelling
			s.fill(card, c)
			return card, nil
		}
	}
	return nil, s.notFound(name, slices.Concat(slices.Sorted(maps.Keys(chains)), model.Names(all, nil)))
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

// chains returns the chain for each name of a builtin, intrinsic or instruction.
func (s *Shelf) chains() map[string]chain {
	m, chains := s.Model, map[string]chain{}
	for _, inst := range m.Instructions {
		c := chain{intrinsics: inst.Intrinsics, instructions: []*model.Instruction{inst}}
		for _, i := range inst.Intrinsics {
			c.builtins = append(c.builtins, i.Builtins...)
		}
		names := inst.Mnemonics()
		for _, r := range inst.Records {
			names = append(names, r.Name())
		}
		for _, entry := range inst.Entries {
			names = append(names, entry.Record, entry.Mnemonic+entry.Suffix)
		}
		for _, name := range append(names, strings.ToUpper(inst.Mnemonic)) {
			// Generations may give one mnemonic to different operations.
			if other, taken := chains[name]; !taken {
				chains[name] = c
			} else if !slices.Contains(other.instructions, inst) {
				other.instructions = append(slices.Clip(other.instructions), inst)
				chains[name] = other
			}
		}
	}
	for _, i := range m.Intrinsics {
		c := chain{i.Builtins, []*model.Intrinsic{i}, i.Instructions}
		chains[i.Name], chains[i.Record.Name()] = c, c
	}
	for _, b := range m.Builtins {
		c := chain{builtins: []*model.Builtin{b}}
		if i := b.Intrinsic; i != nil {
			c.intrinsics, c.instructions = []*model.Intrinsic{i}, i.Instructions
		}
		chains[b.Name] = c
	}
	return chains
}

func (s *Shelf) fill(card *Card, c chain) {
	for _, b := range c.builtins {
		f := s.function(b.Record, b.Name, b.String(), b.Attributes, b.Features)
		f.Doc = b.Doc
		card.Builtins = append(card.Builtins, f)
	}
	for _, i := range c.intrinsics {
		card.Intrinsics = append(card.Intrinsics, s.function(i.Record, i.Name, i.String(), i.Properties, i.Features))
	}
	for _, inst := range c.instructions {
		card.Instructions = append(card.Instructions, s.instruction(inst))
	}
}

// notFound suggests names that are a few edits away, or else that hold the name.
func (s *Shelf) notFound(name string, names []string) error {
	const limit = 5
	// A record's name would only repeat a mnemonic, unless the user wrote one.
	if name == strings.ToLower(name) {
		names = slices.DeleteFunc(names, func(n string) bool { return n != strings.ToLower(n) })
	} else {
		for _, recs := range s.Records {
			for _, r := range slices.Concat(recs.Classes(), recs.Defs()) {
				if !r.Anonymous() {
					names = append(names, r.Name())
				}
			}
		}
		slices.Sort(names)
		names = slices.Compact(names)
	}
	near := spell.Nearest(name, slices.Values(names), limit)
	for _, n := range names {
		if len(near) < limit && name != "" && strings.Contains(n, name) && !slices.Contains(near, n) {
			near = append(near, n)
		}
	}
	if len(near) == 0 {
		return fmt.Errorf("nothing is called %q", name)
	}
	return fmt.Errorf("nothing is called %q; did you mean\n  %s", name, strings.Join(near, "\n  "))
}
