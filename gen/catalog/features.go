package catalog

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/base/featureexpr"
)

// Features is an expression over target features, such as
// "gfx12-insts,wavefrontsize32". In it "," is and, "|" is or and binds looser,
// parentheses group, and "-name" asks for a feature to be absent.
type Features string

// A FeatureSet tells which features a processor has. An *isa.Target is one.
type FeatureSet interface {
	HasFeature(name string) bool
}

// HoldOn reports whether a processor meets the expression. The empty
// expression always holds, and a malformed one never does.
func (f Features) HoldOn(on FeatureSet) bool {
	holds, err := featureexpr.Eval(string(f), on.HasFeature)
	return holds && err == nil
}

func (f Features) require(name string, on FeatureSet) error {
	if f.HoldOn(on) {
		return nil
	}
	return &FeatureError{Name: name, Features: f}
}

// A FeatureError says that a processor lacks what a builtin or an intrinsic needs.
type FeatureError struct {
	Name     string
	Features Features
}

func (e *FeatureError) Error() string {
	return fmt.Sprintf("'%s' needs target feature %s", e.Name, e.Features)
}
