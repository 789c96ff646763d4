package main

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// graphviz returns the graph in the DOT language. unset is what is live at entry, but has no value there.
func graphviz(name string, blocks []*block, unset isa.RegisterSet) string {
	var out strings.Builder
	fmt.Fprintf(&out, "digraph %q {\n", name)
	fmt.Fprintf(&out, "\tlabel=\"live at entry, but not set up: %v\"\n", unset)
	fmt.Fprintf(&out, "\tnode [shape=box fontname=monospace]\n")
	for _, b := range blocks {
		// \l ends a line that is aligned to the left.
		fmt.Fprintf(&out, "\tb%x [label=\"%#x, live: %v\\l", b.address, b.address, b.live)
		for _, inst := range b.insts {
			fmt.Fprintf(&out, "  %v\\l", inst)
		}
		out.WriteString("\"]\n")
		for _, next := range b.successors {
			fmt.Fprintf(&out, "\tb%x -> b%x\n", b.address, next.address)
		}
	}
	return out.String() + "}\n"
}
