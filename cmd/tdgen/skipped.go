package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse"
)

func verboseFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("v", false, "list every skipped record and every collision")
}

// reportSkipped names the records that were left out.
func (e *env) reportSkipped(skipped []*tdparse.Diagnostic, all bool) {
	e.reportWarnings(skipped, all, "skipped "+spell.Count(len(skipped), "record"))
}

// reportWarnings prints warnings and then their summary. Unless all are asked
// for, it shows the first few for each reason and counts the rest.
func (e *env) reportWarnings(warnings []*tdparse.Diagnostic, all bool, summary string) {
	const examples = 3
	counts := map[string]int{}
	hidden := 0
	for _, d := range warnings {
		if counts[d.Code]++; all || counts[d.Code] <= examples {
			fmt.Fprintf(e.stderr, "%v: warning: %s\n", d.Pos, spell.Printable(d.Message))
		} else {
			hidden++
		}
	}
	switch {
	case hidden > 0:
		fmt.Fprintf(e.stderr, "tdgen: %s; -v lists the other %d\n", summary, hidden)
	case len(warnings) > 0:
		fmt.Fprintln(e.stderr, "tdgen:", summary)
	}
}
