package mcset

import (
	"slices"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// outline returns what tells an instruction's bits from others, or nil if it has none.
func (x *extractor) outline(r *tdparse.Record, e encoding) *mc.Instruction {
	requires, prefers, err := x.conditions(r)
	if e.err != nil || err != nil || r.Value("isAsmParserOnly").Bool() {
		return nil
	}
	return &mc.Instruction{Op: mc.Op(r.Name()), Pattern: e.pattern, Requires: requires, Prefers: prefers}
}

// addUndescribed keeps, of the instructions that are left out, those whose bits the decoder might take for another's.
func (x *extractor) addUndescribed(outlines []*mc.Instruction) {
	for _, out := range outlines {
		mistakable := func(in mc.Instruction) bool {
			return len(in.Pattern) != len(out.Pattern) || overlap(in.Pattern, out.Pattern)
		}
		if slices.ContainsFunc(x.Tables.Instructions, mistakable) {
			x.Tables.Undescribed = append(x.Tables.Undescribed,
				mc.Undescribed{Name: string(out.Op), Pattern: out.Pattern, Requires: out.Requires, Rank: out.Rank, Prefers: out.Prefers})
		}
	}
}

func overlap(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && a[i] != '-' && b[i] != '-' {
			return false
		}
	}
	return true
}
