package instset

import (
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

func (x *extractor) mnemonics() map[string]bool {
	set := map[string]bool{}
	for i := range x.Tables.Instructions {
		set[x.Tables.Instructions[i].Mnemonic] = true
	}
	return set
}

// namesVariant reports whether one of a name's words is t16 or fake16.
func namesVariant(name string) bool {
	return strings.Contains(name+"_", "_t16_") || strings.Contains(name+"_", "_fake16_")
}

// addAliases adds the other names of the tables' instructions. An InstAlias
// that keeps the mnemonic only leaves out vcc, which the parser always allows.
func (x *extractor) addAliases() {
	have, seen := x.mnemonics(), map[isa.Alias]bool{}
	add := func(r *tdparse.Record, from, to string) {
		from, _ = cutSuffix(from)
		if from == to || !have[to] || namesVariant(from) {
			return
		}
		if cond, err := x.conditionOf(r); err == nil && len(cond.chips) > 0 {
			if alias := (isa.Alias{From: from, To: to, Predicates: x.predicateSet(cond)}); !seen[alias] {
				seen[alias] = true
				x.Tables.Aliases = append(x.Tables.Aliases, alias)
			}
		}
	}
	for _, r := range x.recs.DerivedFrom("MnemonicAlias") {
		add(r, text(r, "FromMnemonic"), strings.ToLower(text(r, "ToMnemonic")))
	}
	for _, r := range x.recs.DerivedFrom("InstAlias") {
		result, _ := r.Value("ResultInst").Dag()
		add(r, mnemonicOf(r), mnemonicOf(result.Record()))
	}
}
