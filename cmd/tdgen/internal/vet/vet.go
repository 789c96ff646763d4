// Package vet finds mistakes that TableGen accepts, above all where a builtin,
// its intrinsic and their instruction disagree.
package vet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// A Check is a kind of finding.
type Check string

// The checks, beside the kinds of [model.Collision].
const (
	RepeatedLet        Check = "repeated-let"
	ImmArg             Check = "immarg"
	ArgumentCount      Check = "argument-count"
	Width              Check = "width"
	Type               Check = "type"
	Feature            Check = "feature"
	ArgNames           Check = "arg-names"
	MissingBuiltin     Check = "missing-builtin"
	MissingIntrinsic   Check = "missing-intrinsic"
	Semantics          Check = "semantics"
	MissingInstruction Check = "missing-instruction"
	DroppedOperand     Check = "dropped-operand"
)

// A Finding is one mistake.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
	Check   Check  `json:"check"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s [%s]", f.File, f.Line, f.Col, f.Message, f.Check)
}

// Run checks a model of all the records, and the warnings that loading them
// gave. It returns the findings that involve one of files, in source order.
func Run(ctx context.Context, m *model.Model, files model.FileSet, warnings []*tdparse.Diagnostic) ([]Finding, error) {
	v := &vetter{Model: m, files: files, processors: m.Processors(), findings: FromWarnings(warnings, files)}
	for _, f := range m.Set.Tables.Features {
		v.features = append(v.features, f.Name)
	}
	for _, b := range m.Builtins {
		v.checkFeatureNames(b.Name, b.Record, b.Features)
		v.checkBuiltin(b)
	}
	for _, i := range m.Intrinsics {
		v.checkClangBuiltin(i)
		v.checkFeatureNames(i.Name, i.Record, i.Features)
		v.checkFeatures(i)
	}
	for _, inst := range m.Instructions {
		v.checkPatterns(inst)
	}
	collisions, err := m.Collisions(files)
	if err != nil {
		return nil, err
	}
	for _, c := range collisions {
		v.add(c.Pos, Check(c.Code), c.Message)
	}
	v.checkDroppedOperands()
	if err := v.checkSemantics(ctx); err != nil {
		return nil, err
	}
	slices.SortFunc(v.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(v.findings), nil
}

// FromWarnings returns the findings that need only the parser.
func FromWarnings(warnings []*tdparse.Diagnostic, files model.FileSet) []Finding {
	v := vetter{findings: []Finding{}}
	for _, w := range warnings {
		if Check(w.Code) == RepeatedLet && files.Has(w.Pos.File) {
			v.add(w.Pos, RepeatedLet, w.Message)
		}
	}
	return v.findings
}

type vetter struct {
	*model.Model
	files      model.FileSet
	processors []*model.Processor
	features   []string
	findings   []Finding
}

func (v *vetter) add(at tdparse.Pos, check Check, message string) {
	v.findings = append(v.findings, Finding{at.File, at.Line, at.Col, check, message})
}

// report locates a finding at the first of the records that the user asked
// about. If there is none, it is someone else's mistake.
func (v *vetter) report(check Check, records []*tdparse.Record, format string, args ...any) {
	if at, involved := v.files.Locate(records...); involved {
		v.add(at, check, fmt.Sprintf(format, args...))
	}
}

func about(records ...*tdparse.Record) []*tdparse.Record { return records }
