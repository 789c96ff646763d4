//go:build !bootstrap

package main

import (
	"github.com/tdgen/tdgen/gen/engine"
	builtin "github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
)

// operations returns the built-in semantics, with those that a request's files add or change.
func (e *env) operations(req load.Request) ([]engine.Operation, error) {
	if req.Builtin() {
		return builtin.Operations(), nil
	}
	req.Instructions = true
	own, err := cached(e, req, "operations", func(_ *env, in *load.Input) ([]engine.Operation, error) {
		if err := model.RefuseHomeless(load.SharedBuiltin, in.Records...); err != nil {
			return nil, err
		}
		var own []engine.Operation
		for _, recs := range in.Records {
			set, err := semantics.Read(recs)
			if err != nil {
				return nil, err
			}
			changed, err := set.Own(builtin.Operations())
			if err != nil {
				return nil, err
			}
			own = append(own, changed...)
		}
		return own, nil
	})
	return builtin.With(own), err
}
