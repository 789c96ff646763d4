package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

func (s *side) meanings() map[string]*semantics.Operation {
	byOp := map[string]*semantics.Operation{}
	for _, op := range s.semantics {
		byOp[op.Op] = op
	}
	return byOp
}

// looseSemantics compares the semantics that files give to instructions that are defined elsewhere.
func looseSemantics(before, after *side) []Change {
	was, is := before.meanings(), after.meanings()
	either := maps.Clone(was)
	maps.Copy(either, is)
	var changes []Change
	for op := range either {
		if before.Instruction(isa.Op(op)) != nil || after.Instruction(isa.Op(op)) != nil {
			continue
		}
		if details := compareMeanings(was[op], is[op]); len(details) > 0 {
			c := Change{Verb: Changed, Name: op, Details: details}
			for _, meaning := range []*semantics.Operation{was[op], is[op]} {
				if meaning != nil {
					c.records = append(c.records, meaning.Record)
				}
			}
			changes = append(changes, c)
		}
	}
	return changes
}

// compareMeanings describes how an operation's semantics changed. Either may be nil.
func compareMeanings(before, after *semantics.Operation) []string {
	if details := became("semantics", oneLine(before), oneLine(after)); len(details) > 0 || before == nil {
		return details
	}
	// An ID also covers the operation's name, which a rename changes.
	if before.Op != after.Op || before.ID == after.ID {
		return nil
	}
	if before.Source != after.Source || !slices.Equal(before.Assumed, after.Assumed) {
		return []string{"semantics: the same statements, with another Source or other assumptions"}
	}
	return []string{"semantics: the same statements, with other options or functions"}
}

func oneLine(op *semantics.Operation) string {
	if op == nil {
		return ""
	}
	var lines []string
	for line := range strings.Lines(op.Statements) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return "{" + strings.Join(lines, "; ") + "}"
}
