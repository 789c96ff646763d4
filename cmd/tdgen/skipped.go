package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/internal/support/spell"
	"github.com/tdgen/tdgen/tdparse"
)

func verboseFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("v", false, "list every skipped record")
}

// reportSkipped names the records that were left out. Unless all are asked
// for, it shows the first few for each reason and counts the rest.
func (e *env) reportSkipped(skipped []*tdparse.Diagnostic, all bool) {
	const examples = 3
	counts := map[string]int{}
	hidden := 0
	for _, d := range skipped {
		if counts[d.Code]++; all || counts[d.Code] <= examples {
			fmt.Fprintf(e.stderr, "%v: warning: %s\n", d.Pos, d.Message)
		} else {
			hidden++
		}
	}
	switch {
	case hidden > 0:
		fmt.Fprintf(e.stderr, "tdgen: skipped %s; -v lists the other %d\n", spell.Count(len(skipped), "record"), hidden)
	case len(skipped) > 0:
		fmt.Fprintf(e.stderr, "tdgen: skipped %s\n", spell.Count(len(skipped), "record"))
	}
}
