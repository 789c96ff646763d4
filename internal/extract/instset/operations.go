package instset

import (
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// OperationsByName returns the operation that each mnemonic of any processor
// stands for, and each operation under its own name. It extracts no encoding.
func OperationsByName(recs *tdparse.Records) map[string]isa.Op {
	x := &extractor{recs: recs, pseudos: map[string]*tdparse.Record{}}
	ops := map[string]isa.Op{}
	for _, real := range x.findReals() {
		named := x.pseudoOf(real)
		if text(named, "Mnemonic") == "" {
			named = real
		}
		op := OpOf(named)
		if mnemonic := mnemonicOf(real); ops[mnemonic] == "" {
			ops[mnemonic] = op
		}
		ops[string(op)] = op
	}
	for _, pseudo := range x.pseudos {
		ops[string(OpOf(pseudo))] = OpOf(pseudo)
	}
	return ops
}
