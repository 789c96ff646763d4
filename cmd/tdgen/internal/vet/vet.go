// Package vet finds mistakes that TableGen accepts, above all where a builtin,
// its intrinsic and their instruction disagree.
package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A Check is a kind of finding.
type Check string

// The checks, beside the kinds of [model.Collision] and of [isel.Fault].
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
	PatternPredicate   Check = "pattern-predicate"
	Skipped            Check = "skipped"
	Error              Check = "error"
)

// A Finding is one mistake.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
	Check   Check  `json:"check"`
	Message string `json:"message"`

	// keys say what is wrong, and not where. There is one for each processor that the message lists.
	keys []string
	// family is shared by the findings of one file that [Report.Abridged] prints as one.
	family string
}

func (f Finding) String() string {
	return spell.Printable(fmt.Sprintf("%s:%d:%d: %s [%s]", f.File, f.Line, f.Col, f.Message, f.Check))
}

// A Report is the outcome of [Run].
type Report struct {
	Findings []Finding             // in source order
	Skipped  []*tdparse.Diagnostic // LLVM's own records that could not be read, and so were not checked

	input *load.Input
}

// Abridged returns the findings, with one for all the patterns in a file of LLVM's that let in the same processors.
func (r *Report) Abridged() []Finding {
	findings, first, others := []Finding{}, map[[2]string]int{}, map[int]int{}
	for _, f := range r.Findings {
		if at, seen := first[[2]string{f.File, f.family}]; seen && f.family != "" {
			others[at]++
			continue
		}
		first[[2]string{f.File, f.family}], findings = len(findings), append(findings, f)
	}
	for at, count := range others {
		findings[at].Message += fmt.Sprintf("; -v lists %d more like it in this file", count)
	}
	return findings
}

// Run checks an input, and the warnings that loading it gave. It reports what involves the input's Files.
func Run(ctx context.Context, in *load.Input, warnings []*tdparse.Diagnostic) (*Report, error) {
	m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
	if err != nil {
		return nil, err
	}
	return RunOn(ctx, m, in, warnings)
}

// RunOn is [Run] for a caller that has built the model of all the input's records.
func RunOn(ctx context.Context, m *model.Model, in *load.Input, warnings []*tdparse.Diagnostic) (*Report, error) {
	files := model.NewFileSet(in.Files)
	v := &vetter{Model: m, files: files, processors: m.Processors(), findings: fromWarnings(warnings, files), miscalled: map[*tdparse.Record]bool{}}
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
		v.checkCalls(inst)
	}
	for _, recs := range in.Records {
		if err := v.checkPatterns(ctx, recs); err != nil {
			return nil, err
		}
	}
	collisions, err := m.Collisions(files)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	for _, c := range collisions {
		v.add(c.Pos, Check(c.Code), c.Message)
	}
	v.checkDroppedOperands()
	if err := v.checkSemantics(ctx); err != nil {
		return nil, err
	}
	skipped := v.checkSkips()
	return &Report{Findings: inOrder(v.findings), Skipped: skipped, input: in}, nil
}

// checkSkips reports the records that generate would refuse to leave out, and returns the others.
func (v *vetter) checkSkips() (tolerated []*tdparse.Diagnostic) {
	dropping := map[tdparse.Pos]bool{}
	for _, f := range v.findings {
		if f.Check == DroppedOperand {
			dropping[tdparse.Pos{File: f.File, Line: f.Line, Col: f.Col}] = true
		}
	}
	for _, skip := range v.SkippedIn(v.files) {
		if model.Refuse([]*tdparse.Diagnostic{skip}) == nil {
			tolerated = append(tolerated, skip)
		} else if !dropping[skip.Pos] {
			v.add(skip.Pos, Skipped, skip.Message)
		}
	}
	return tolerated
}

// inOrder sorts findings, and joins those that read the same.
func inOrder(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col, cmp.Compare(a.Message, b.Message), cmp.Compare(a.Check, b.Check))
	}
	slices.SortFunc(findings, compare)
	joined := []Finding{}
	for _, f := range findings {
		if last := len(joined) - 1; last >= 0 && compare(joined[last], f) == 0 {
			joined[last].keys = append(joined[last].keys, f.keys...)
		} else {
			joined = append(joined, f)
		}
	}
	return joined
}

// FromFailure returns the findings of a load or a [Run] that failed: its errors,
// and the warnings in the same files, which may have led to them.
func FromFailure(err error, warnings []*tdparse.Diagnostic) []Finding {
	var v vetter
	var add func(err error)
	add = func(err error) {
		if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // it is this error's parts that count
			for _, part := range joined.Unwrap() {
				add(part)
			}
		} else if located, ok := errors.AsType[*tdparse.Diagnostic](err); ok {
			for _, d := range located.All() {
				v.add(d.Pos, Error, d.Message)
			}
		} else if err != nil {
			v.add(tdparse.Pos{}, Error, err.Error())
		}
	}
	add(err)
	broken := model.FileSet{}
	for _, f := range v.findings {
		broken[f.File] = true
	}
	return inOrder(append(v.findings, fromWarnings(warnings, broken)...))
}

func fromWarnings(warnings []*tdparse.Diagnostic, files model.FileSet) []Finding {
	var v vetter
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
	miscalled  map[*tdparse.Record]bool // instructions whose own patterns have been reported
}

func (v *vetter) add(at tdparse.Pos, check Check, message string) {
	v.findings = append(v.findings, Finding{File: at.File, Line: at.Line, Col: at.Col, Check: check, Message: message, keys: []string{message}})
}

// These arguments of a message are special to [Report.Since].
type (
	onProcessors []string // each is a finding by itself
	aside        string   // is printed, but is no part of what is wrong
	subject      string   // is a part of what is wrong, but is not printed
)

func (p onProcessors) String() string { return spell.Abridge(p) }
func (subject) String() string        { return "" }

// report locates a finding at the first of the records that the user asked
// about. If there is none, it is someone else's mistake.
func (v *vetter) report(check Check, records []*tdparse.Record, format string, args ...any) {
	at, involved := v.files.Locate(records...)
	if !involved {
		return
	}
	key, each := format, []string{""}
	for _, arg := range args {
		switch arg := arg.(type) {
		case aside:
		case onProcessors:
			each = arg
		case subject:
			key += "\x00" + string(arg)
		default:
			key += fmt.Sprint("\x00", arg)
		}
	}
	f := Finding{File: at.File, Line: at.Line, Col: at.Col, Check: check, Message: fmt.Sprintf(format, args...)}
	for _, processor := range each {
		f.keys = append(f.keys, key+"\x00"+processor)
	}
	v.findings = append(v.findings, f)
}

func about(records ...*tdparse.Record) []*tdparse.Record { return records }
