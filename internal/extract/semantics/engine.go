package semantics

import (
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// Engine returns the operation as plain data, which the engine executes.
func (o *Operation) Engine() (engine.Operation, error) {
	def, err := o.Definition()
	if err != nil {
		return engine.Operation{}, err
	}
	return engine.Operation{
		Op: isa.Op(o.Op), Statements: o.Statements, Source: o.Source, Assumed: o.Assumed,
		Inexact: o.Inexact(), ID: o.ID, Code: def.Code(),
	}, nil
}

// Without returns the operations whose IDs are not among some others'.
func (s *Set) Without(ids []string) []*Operation {
	known := make(map[string]bool, len(ids))
	for _, id := range ids {
		known[id] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Operations), func(op *Operation) bool { return known[op.ID] })
}

// Own checks and returns the operations that differ from all the built-in ones.
func (s *Set) Own(builtin []engine.Operation) ([]engine.Operation, error) {
	ids := make([]string, len(builtin))
	for i, op := range builtin {
		ids[i] = op.ID
	}
	changed := s.Without(ids)
	if err := s.Check(changed); err != nil {
		return nil, err
	}
	own := make([]engine.Operation, len(changed))
	for i, op := range changed {
		own[i], _ = op.Engine() // Check has had its error
	}
	return own, nil
}
