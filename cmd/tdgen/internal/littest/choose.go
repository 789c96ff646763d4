package littest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// subjects are the things to test, each once.
type subjects struct {
	instructions []*model.Instruction
	intrinsics   []*model.Intrinsic
	builtins     []*builtin
}

// A candidate is something that a name may stand for. It has one of the three.
type candidate struct {
	names       []string
	instruction *model.Instruction
	intrinsic   *model.Intrinsic
	builtin     *builtin
}

func (s *Suite) candidates(builtins []*builtin) (all []candidate) {
	for _, inst := range s.model.Instructions {
		names := append(inst.Mnemonics(), string(inst.Op))
		for _, r := range inst.Records {
			names = append(names, r.Name())
		}
		for _, e := range inst.Entries {
			names = append(names, e.Mnemonic+e.Suffix)
		}
		all = append(all, candidate{names: names, instruction: inst})
	}
	for _, i := range s.model.Intrinsics {
		all = append(all, candidate{names: []string{i.Name, strings.TrimPrefix(i.Name, "llvm."), i.Record.Name()}, intrinsic: i})
	}
	for _, b := range builtins {
		all = append(all, candidate{names: []string{b.Name}, builtin: b})
	}
	return all
}

// choose returns what some names or shell patterns stand for, and what is linked to that.
func (s *Suite) choose(names []string) (*subjects, error) {
	builtins := s.builtins()
	candidates, chosen := s.candidates(builtins), new(subjects)
	for _, name := range names {
		pattern := strings.ToLower(name)
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", name, err)
		}
		var obstacle error
		found := false
		for _, c := range candidates {
			if !slices.ContainsFunc(c.names, func(n string) bool { ok, _ := path.Match(pattern, strings.ToLower(n)); return ok }) {
				continue
			}
			if err := s.obstacle(c); err != nil {
				obstacle = err
			} else {
				found = true
				s.add(chosen, c, builtins)
				s.addSelectors(chosen, c, builtins)
			}
		}
		switch {
		case found:
		case obstacle != nil:
			return nil, obstacle
		default:
			return nil, s.unknown(name, candidates)
		}
	}
	return chosen, nil
}

func (s *Suite) unknown(name string, candidates []candidate) error {
	known := map[string]bool{}
	for _, c := range candidates {
		known[c.names[0]] = true
	}
	hint := spell.Hint(name, slices.Values(slices.Sorted(maps.Keys(known))))
	if strings.HasPrefix(name, "__builtin_amdgcn_") && !s.hasBuiltinRecords() {
		hint = ": these files describe only the builtins that an intrinsic names, so name its intrinsic"
	}
	return fmt.Errorf("no instruction, intrinsic or builtin is called %q%s", name, hint)
}

// obstacle says why something cannot be tested on the processor, or is nil.
func (s *Suite) obstacle(c candidate) error {
	name, target := c.names[0], s.modes[0].target
	if !plainWord.MatchString(name) {
		return fmt.Errorf("%q cannot be a name in a test", name)
	}
	switch {
	case c.instruction != nil && !s.has(c.instruction),
		c.intrinsic != nil && !s.canSelect(c.intrinsic):
		return fmt.Errorf("%s does not have %s", s.cpu(), name)
	case c.intrinsic != nil:
		if err := c.intrinsic.Available(target); err != nil {
			return err
		}
		if slices.Contains(callableOnlyInShaders, name) {
			return fmt.Errorf("cannot write a call of %s: only a shader may call it", name)
		}
		if len(s.signatures(c.intrinsic)) == 0 {
			return fmt.Errorf("cannot write a call of %s on %s: its types are not plain values", name, s.cpu())
		}
	case c.builtin != nil:
		if err := c.builtin.Available(target); err != nil {
			return err
		}
		if c.builtin.derived {
			return s.obstacle(candidate{names: c.names, intrinsic: c.builtin.intrinsic})
		}
		return c.builtin.callable()
	}
	return nil
}

// canSelect reports false if the records show that the processor lacks an intrinsic.
func (s *Suite) canSelect(i *model.Intrinsic) bool {
	if calls, inPatterns := s.selectedCalls(i); inPatterns && len(calls) == 0 {
		return false
	}
	selected := s.instructionsOf(i)
	return len(selected) == 0 || slices.ContainsFunc(selected, s.has)
}

func (s *Suite) has(inst *model.Instruction) bool {
	return slices.ContainsFunc(s.modes, func(m *mode) bool { return len(m.forms[inst.Op]) > 0 })
}

// addSelectors adds the intrinsics that select an instruction and no other.
// Those that select a common instruction along with their own are left out.
func (s *Suite) addSelectors(to *subjects, c candidate, builtins []*builtin) {
	if c.instruction == nil {
		return
	}
	for _, i := range s.model.Intrinsics {
		next := candidate{names: []string{i.Name}, intrinsic: i}
		if slices.Equal(s.instructionsOf(i), []*model.Instruction{c.instruction}) && s.obstacle(next) == nil {
			s.add(to, next, builtins)
		}
	}
}

// instructionsOf returns what an intrinsic selects. Where C++ decides, that is its namesake, if any.
func (s *Suite) instructionsOf(i *model.Intrinsic) []*model.Instruction {
	name, isOurs := strings.CutPrefix(i.Name, "llvm.amdgcn.")
	if len(i.Instructions) > 0 || !isOurs {
		return i.Instructions
	}
	name = strings.ReplaceAll(name, ".", "_")
	for _, op := range []string{name, "v_" + name, "v_" + name + "_b32", name + "_b32"} {
		if inst := s.model.Instruction(isa.Op(op)); inst != nil {
			return []*model.Instruction{inst}
		}
	}
	return nil
}

// add follows the links from builtin to intrinsic to instruction, and from an intrinsic to its builtins.
func (s *Suite) add(to *subjects, c candidate, builtins []*builtin) {
	link := func(next candidate) {
		if s.obstacle(next) == nil {
			s.add(to, next, builtins)
		}
	}
	switch {
	case c.instruction != nil:
		addOnce(&to.instructions, c.instruction)
	case c.intrinsic != nil && addOnce(&to.intrinsics, c.intrinsic):
		for _, inst := range s.instructionsOf(c.intrinsic) {
			link(candidate{names: []string{string(inst.Op)}, instruction: inst})
		}
		for _, b := range builtins {
			if b.intrinsic == c.intrinsic {
				link(candidate{names: []string{b.Name}, builtin: b})
			}
		}
	case c.builtin != nil && addOnce(&to.builtins, c.builtin) && c.builtin.intrinsic != nil:
		link(candidate{names: []string{c.builtin.intrinsic.Name}, intrinsic: c.builtin.intrinsic})
	}
}

func addOnce[T comparable](list *[]T, v T) bool {
	if slices.Contains(*list, v) {
		return false
	}
	*list = append(*list, v)
	return true
}
