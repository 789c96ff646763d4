package semantics

import (
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Engine returns the operation as plain data, which the engine executes.
func (o *Operation) Engine() (engine.Operation, error) {
	def, err := o.Definition()
	if err != nil {
		return engine.Operation{}, err
	}
	code := def.Code()
	return engine.Operation{
		Op: isa.Op(o.Op), Statements: o.Statements, Source: o.Source, Assumed: o.Assumed,
		Inexact: o.Inexact(), ID: o.ID, Code: code, Digest: lang.Digest(o.Statements, code),
	}, nil
}

// Own checks and returns the operations that differ from all the built-in ones.
func (s *Set) Own(builtin []engine.Operation) ([]engine.Operation, error) {
	known := make(map[string]bool, len(builtin))
	for _, op := range builtin {
		known[op.ID] = true
	}
	changed := slices.DeleteFunc(slices.Clone(s.Operations), func(op *Operation) bool { return known[op.ID] })
	if err := s.Check(changed); err != nil {
		return nil, err
	}
	own := make([]engine.Operation, len(changed))
	for i, op := range changed {
		own[i], _ = op.Engine() // Check has had its error
	}
	return own, nil
}
