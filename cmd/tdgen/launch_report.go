//go:build !bootstrap

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/launchio"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse"
)

const maxPrintedFindings = 20

// report says how a run went, given its error, and fails unless all is well.
func (l *launcher) report(err error) error {
	findings, _ := errors.AsType[launch.Findings](err)
	fault, _ := errors.AsType[*launch.Fault](err)
	if err != nil && findings == nil && fault == nil {
		return l.explain(err)
	}
	var mismatches []error
	for i := 0; err == nil && i < len(l.wants); i++ {
		if mismatch := l.wants[i].Apply(array.Compare, l.tolerance); mismatch != nil {
			mismatches = append(mismatches, mismatch)
		}
	}
	if fault != nil {
		l.advise(fault)
	}
	if !*l.json {
		l.printReports(findings, fault, mismatches)
	} else if err := l.printJSON(launchio.Reports(l.name, findings, fault, mismatches)); err != nil {
		return err
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && fault == nil { // findings, and then what is no instruction's fault
		return l.explain(joined.Unwrap()[1])
	}
	if err != nil || mismatches != nil {
		return errReported
	}
	return nil
}

func (l *launcher) printReports(findings launch.Findings, fault *launch.Fault, mismatches []error) {
	for _, f := range findings[:min(len(findings), maxPrintedFindings)] {
		fmt.Fprintln(l.stderr, f.Format(l.name))
	}
	if more := len(findings) - maxPrintedFindings; more > 0 {
		fmt.Fprintf(l.stderr, "tdgen: and %s, which -json lists\n", spell.Count(more, "more finding"))
	}
	if fault != nil {
		fmt.Fprintln(l.stderr, fault.Format(l.name))
	}
	for _, mismatch := range mismatches {
		fmt.Fprintln(l.stderr, "tdgen: error:", mismatch)
	}
}

// advise adds to a fault the flag that may cure it.
func (l *launcher) advise(fault *launch.Fault) {
	switch {
	case errors.Is(fault, engine.ErrSteps):
		fault.Err = fmt.Errorf("%w; raise the limit with -steps", fault.Err)
	case errors.Is(fault, engine.ErrScratch):
		fault.Err = fmt.Errorf("%w; if the kernel recurses, give it more with -stack", fault.Err)
	case errors.Is(fault, isa.ErrUnknown) && l.req.Builtin():
		fault.Err = fmt.Errorf("%w; %s", fault.Err, adviceToUseLLVM)
	}
}

// explain names the file in an error, and shows the lines of faults in assembly.
func (l *launcher) explain(err error) error {
	if _, inDefinitions := errors.AsType[*tdparse.Diagnostic](err); inDefinitions {
		return err
	}
	switch faults := assemblyFaults(err); {
	case faults != nil:
		return l.failWith(l.name, faults, l.req)
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted; no file was changed")
	}
	return fmt.Errorf("%s: %w", l.name, err)
}
