package functions

import (
	"errors"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/record"
)

// OwnPrefix starts the names of helpers in a user's package, as it does all that is unexported there.
const OwnPrefix = "td"

// Render renders a user's package, with a part for some of the set's functions if there are any.
// It fails for one whose name the rest of the package has.
func (s *Set) Render(p output.Package, functions []*Function) (map[string][]byte, error) {
	if len(functions) == 0 {
		return p.Render()
	}
	s.NameHelpers(functions)
	p.Imports = append(p.Imports, ALUPath)
	p.Parts = append(p.Parts, output.Part{Name: "functions", Emit: func(f *jen.File) {
		s.Emit(f, functions)
		s.EmitHelpers(f)
	}})
	files, err := p.Render()
	errs, declared := []error{err}, output.CountDeclarations(files)
	for _, f := range functions {
		if declared[f.Name] > 1 {
			errs = append(errs, record.Errorf(f.Op.Record, "the function for %s would be called %s, as something else in the package is; rename it", f.Op.Op, f.Name))
		}
	}
	return files, errors.Join(errs...)
}
