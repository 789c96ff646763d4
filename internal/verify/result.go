package verify

import (
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// A Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Proved  Verdict = "proved" // no input can make the sides differ
	Tested  Verdict = "tested" // none of those that were tried did
	Wrong   Verdict = "wrong"
	Skipped Verdict = "skipped"
)

// A Kind says what was checked.
type Kind string

// The kinds.
const (
	Selection  Kind = "pattern"
	Commutable Kind = "commutable" // an instruction's isCommutable
	Lowering   Kind = "lowering"   // one of tdgen's own Lowering records
)

// A Result is the verdict on one record on one processor.
type Result struct {
	Kind           Kind
	Record         *tdparse.Record
	Pos            tdparse.Pos
	Key            string // the same across edits that only move the record
	CPU            string
	Source, Result string // the sides, as TableGen prints them

	Verdict Verdict
	// Reason says why it is skipped, why the solver left it only tested, or what
	// is wrong if no input is needed to show that. About is the part that Reason
	// applies to, which it leaves out so that many results share it.
	Reason, About  string
	Counterexample *Counterexample

	Operations []isa.Op // those whose results were compared
}

// Why returns the reason, with what it is about.
func (r Result) Why() string {
	if r.About == "" {
		return r.Reason
	}
	return r.About + ": " + r.Reason
}

// Summary returns the reason or the counterexample, in one line.
func (r Result) Summary() string {
	if r.Counterexample == nil {
		return r.Why()
	}
	return r.Counterexample.String()
}

// A Counterexample is an input on which the two sides differ.
type Counterexample struct {
	Inputs       []Binding // in the pattern's names
	Setting      string    // what differs from a compute kernel's defaults, in words
	Means, Gives string    // the source's value, and the result's

	// The program that gives it, as tdgen run takes it.
	Attrs    string
	Assembly []string
	Set      []Binding
	Print    []string
}

// A Binding is a name or a register, and its value.
type Binding struct{ Name, Value string }

// With returns the inputs and the setting, as in "$a = 0x1, $b = 0x0, in wave64".
func (c *Counterexample) With() string {
	var parts []string
	for _, in := range c.Inputs {
		parts = append(parts, in.Name+" = "+in.Value)
	}
	if c.Setting != "" {
		parts = append(parts, c.Setting)
	}
	return strings.Join(parts, ", ")
}

func (c *Counterexample) String() string {
	text := "it means " + c.Means + ", but gives " + c.Gives
	if with := c.With(); with != "" {
		return "with " + with + ", " + text
	}
	return text
}
