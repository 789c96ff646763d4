package instset

import (
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// addAbsent recalls what the chosen processors lack: every encoding of their own
// generations, and for each other mnemonic, one from the nearest generation.
func (x *extractor) addAbsent(reals []*tdparse.Record) {
	var byDistance [subtarget.LastGeneration + 1][]*tdparse.Record
	for _, r := range reals {
		if !flag(r, "isAsmParserOnly") && !flag(r, "DPP") && !flag(r, "SDWA") && !isDecodeOnly(r) && !flag(x.pseudoOf(r), "OnlySomeEncodings") {
			distance := x.distanceTo(text(r, "DecoderNamespace"))
			byDistance[distance] = append(byDistance[distance], r)
		}
	}
	named, seen := x.mnemonics(), map[isa.Absent]bool{}
	for distance, reals := range byDistance {
		for _, r := range reals {
			mnemonic := mnemonicOf(r)
			if distance > 0 && named[mnemonic] {
				continue
			}
			e, badEncoding := encodingOf(r)
			cond, badCondition := x.conditionOf(r)
			a := isa.Absent{Mnemonic: mnemonic, Mask: uint32(e.mask[0]), Bits: uint32(e.bits[0])}
			if badEncoding == nil && badCondition == nil && !seen[a] {
				seen[a], named[mnemonic] = true, true
				a.Predicates = x.predicateSet(cond)
				x.Tables.Absent = append(x.Tables.Absent, a)
			}
		}
	}
}

// distanceTo returns how many generations a namespace is from the nearest chosen processor.
func (x *extractor) distanceTo(namespace string) int {
	nearest := subtarget.LastGeneration
	for _, chip := range x.chips {
		nearest = min(nearest, chip.GenerationsFrom(namespace))
	}
	return nearest
}
