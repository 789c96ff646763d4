// Package semantics reads and type-checks the records that say what operations
// do. The classes are those of defs/SemanticsBase.td.
package semantics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// Kind is the TableGen class that says how an operation executes.
type Kind string

// The kinds of Operation.
const (
	Lanewise      Kind = "Lanewise"
	Packed        Kind = "Packed"
	Scalar        Kind = "Scalar"
	Scan          Kind = "ExclusiveScan"
	NoEffect      Kind = "NoEffect"
	EndsProgram   Kind = "EndsProgram"
	SetsModeField Kind = "SetsModeField"
	SetsRounding  Kind = "SetsRounding"
	SetsDenormals Kind = "SetsDenormals"
)

var kinds = []Kind{Lanewise, Packed, Scalar, Scan, NoEffect, EndsProgram, SetsModeField, SetsRounding, SetsDenormals}

// Operation is the checked meaning of one operation.
type Operation struct {
	Op      string // the isa.Op that it describes
	Record  *tdparse.Record
	Kind    Kind
	Source  string   // the document that states the behaviour, if one does
	Assumed []string // what no document states

	Result  Type
	Sources []Type
	// Value is the result. In a scan it is one step of the fold, of the
	// running value $a and a lane's value $b.
	Value        *Expr
	Clamped      *Expr // replaces Value under clamp; may be nil
	Flag         *Expr // the carry or SCC; may be nil
	Identity     *Expr // a scan's first value
	IgnoresClamp bool
}

// Inexact reports whether the hardware only approximates the operation, so
// that its last bits may differ from ours.
func (o *Operation) Inexact() bool {
	return slices.ContainsFunc([]*Expr{o.Value, o.Flag}, func(e *Expr) bool {
		return e.Contains(func(n *Expr) bool { return n.Operator == Sqrt || n.Operator == Exp2 || n.Operator == Log2 })
	})
}

// Formula says in one line all that the operation does. Two operations with
// the same formula behave alike.
func (o *Operation) Formula() string {
	switch o.Kind {
	case NoEffect:
		return "no effect"
	case EndsProgram:
		return "ends the program"
	case SetsModeField:
		return "writes a field of MODE"
	case SetsRounding:
		return "sets MODE's rounding"
	case SetsDenormals:
		return "sets MODE's denormal handling"
	}
	var text strings.Builder
	if o.Kind == Scan {
		fmt.Fprintf(&text, "exclusive %s scan by %s from %s", o.Result, o.Value, o.Identity)
	} else {
		params := make([]string, len(o.Sources))
		for i, t := range o.Sources {
			params[i] = fmt.Sprintf("%s %s", SourceNames[i], t)
		}
		prefix := map[Kind]string{Packed: "packed ", Scalar: "scalar "}[o.Kind]
		fmt.Fprintf(&text, "%s(%s) %s = %s", prefix, strings.Join(params, ", "), o.Result, o.Value)
	}
	if o.Clamped != nil {
		fmt.Fprintf(&text, "; with clamp %s", o.Clamped)
	}
	if o.Flag != nil {
		fmt.Fprintf(&text, "; flag = %s", o.Flag)
	}
	if o.IgnoresClamp {
		text.WriteString("; ignores clamp")
	}
	return text.String()
}

// Provenance says in one line what is documented and what is assumed.
func (o *Operation) Provenance() string {
	var parts []string
	if o.Source != "" {
		parts = append(parts, "Documented in "+o.Source+".")
	}
	if len(o.Assumed) > 0 {
		parts = append(parts, "Assumed: "+strings.Join(o.Assumed, "; ")+".")
	}
	if o.Inexact() {
		parts = append(parts, "Not bit-exact.")
	}
	return strings.Join(parts, " ")
}
