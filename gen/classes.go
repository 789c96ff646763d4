package gen

import (
	"errors"

	emit "github.com/tdgen/tdgen/internal/emit/classes"
	"github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// generateClasses generates some classes or, if none is named, every GenericEnum and GenericTable.
func generateClasses(opts Options, names []string, records []*tdparse.Records) (*Package, error) {
	if len(opts.CPUs) > 0 {
		return nil, errors.New("a processor was named, but classes and tables do not depend on one")
	}
	set, err := classes.Extract(classes.Options{Names: names, Wanted: model.NewFileSet(opts.Files).Holds}, records...)
	if err != nil {
		return nil, err
	}
	files, err := emit.Files(emit.Options{Package: opts.Package, FileName: opts.FileName}, set)
	if err != nil {
		return nil, err
	}
	return &Package{Files: files, Skipped: set.Warnings}, nil
}
