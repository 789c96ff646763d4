package show

import (
	"cmp"
	"maps"
	"slices"
)

// A Spelling is an instruction under one of its mnemonics.
type Spelling struct {
	Name       string   `json:"name"`
	Op         string   `json:"op"`
	Executes   bool     `json:"executes"` // on any of the processors
	Source     string   `json:"source,omitempty"`
	Assumed    []string `json:"assumed,omitempty"`
	Processors []string `json:"processors"`
}

// spellings returns a Spelling for each mnemonic and meaning, and one for the processors that have no meaning.
func (x *Index) spellings(card Instruction) []Spelling {
	all := view{Index: x}
	having := map[string][]string{}
	for _, e := range card.Encodings {
		having[e.Mnemonic] = append(having[e.Mnemonic], e.Processors...)
	}
	var spellings []Spelling
	for _, mnemonic := range card.Mnemonics {
		// An operation's own name may be no processor's mnemonic.
		if _, used := having[mnemonic]; !used && slices.ContainsFunc(card.Mnemonics, func(m string) bool { return having[m] != nil }) {
			continue
		}
		rest := all.keep(having[mnemonic])
		if len(having[mnemonic]) == 0 {
			rest = all.keep(slices.Collect(maps.Values(having))...)
		}
		unencoded := len(rest) == 0
		for _, s := range card.allSemantics() {
			var these, others []string
			for _, name := range rest {
				if slices.Contains(s.Processors, name) {
					these = append(these, name)
				} else {
					others = append(others, name)
				}
			}
			if rest = others; len(these) > 0 {
				spellings = append(spellings, Spelling{mnemonic, card.Op, true, s.Source, s.Assumed, these})
			}
		}
		if len(rest) > 0 || unencoded {
			spellings = append(spellings, Spelling{Name: mnemonic, Op: card.Op, Processors: rest})
		}
	}
	return spellings
}

func (v view) listInstructions(l *Listing, matches Pattern) {
	byName := map[string]*Spelling{}
	for at := range v.Instructions {
		for _, s := range getJSON[[]Spelling](&v.Rows, at) {
			switch first := byName[s.Name]; {
			case !matches(s.Name) || !v.sees(s.Processors):
			case first == nil:
				byName[s.Name] = &s
			default:
				first.Executes, first.Source = first.Executes || s.Executes, cmp.Or(first.Source, s.Source)
				first.Assumed, first.Processors = append(first.Assumed, s.Assumed...), append(first.Processors, s.Processors...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s := byName[name]
		slices.Sort(s.Assumed)
		s.Assumed, s.Processors = slices.Compact(s.Assumed), v.keep(s.Processors)
		l.add(s, s.Name, s.status())
	}
}

func (s *Spelling) status() string {
	switch {
	case !s.Executes:
		return ""
	case len(s.Assumed) == 0 && s.Source != "":
		return "executes"
	case s.Source == "":
		return "executes (assumed)"
	}
	return "executes (partly assumed)"
}
