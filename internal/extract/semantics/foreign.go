package semantics

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// ReadForeign returns the checked semantics of an instruction set that is not
// AMD's. Their operands may have any names, and each Op is one of the instructions.
func ReadForeign(recs *tdparse.Records, instructions []string) ([]*Operation, error) {
	if len(OwnRecords(recs)) == 0 {
		return nil, nil
	}
	set, err := (&recordReader{foreign: instructions, isForeign: true}).read(recs)
	if err != nil {
		return nil, err
	}
	if err := set.Check(set.Operations); err != nil {
		return nil, err
	}
	var errs []error
	for _, op := range set.Operations {
		def, _ := op.Definition()
		for _, o := range def.Operands {
			if _, isState := lang.States[o.Name]; isState {
				errs = append(errs, record.Errorf(op.Record, "%s is the name of state, which statements use without declaring it", o.Name))
			}
		}
	}
	return set.Operations, errors.Join(errs...)
}

// foreignInstruction returns the instruction that a record of semantics names. Two records
// cannot have one name, so semantics called add are those of the instruction ADD.
func (r *recordReader) foreignInstruction(name string) (string, error) {
	for _, spelling := range []string{name, strings.ToUpper(name)} {
		if slices.Contains(r.foreign, spelling) {
			return spelling, nil
		}
	}
	return "", errors.New("there is no instruction " + spell.Printable(name) + spell.Hint(strings.ToUpper(name), slices.Values(r.foreign)))
}
