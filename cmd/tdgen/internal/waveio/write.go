package waveio

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdgen/tdgen/gen/engine"
)

// WriteJSON writes an object that has a list for each register: a number for
// each lane, or just one for a scalar register.
func WriteJSON(out io.Writer, w *engine.Wave, registers []Register) error {
	var members []string
	for i, r := range registers {
		if slices.Contains(registers[:i], r) {
			continue
		}
		values := make([]string, r.values(w))
		for lane := range values {
			values[lane] = fmt.Sprint(r.get(w, lane))
		}
		members = append(members, fmt.Sprintf("\n  %q: [%s]", r.name, strings.Join(values, ", ")))
	}
	_, err := fmt.Fprintf(out, "{%s\n}\n", strings.Join(members, ","))
	return err
}

// WriteTable writes a row for each lane, and then one for each scalar register.
// Values are in hexadecimal and in decimal.
func WriteTable(out io.Writer, w *engine.Wave, registers []Register) error {
	var text bytes.Buffer
	value := func(r Register, lane int) string {
		return fmt.Sprintf("0x%0*x\t%[2]d", (r.width(w)+3)/4, r.get(w, lane))
	}
	vectors := slices.DeleteFunc(slices.Clone(registers), func(r Register) bool { return !r.isVector() })
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(vectors) > 0 {
		fmt.Fprint(table, "lane")
		for _, r := range vectors {
			fmt.Fprintf(table, "\t%s\t", r.name)
		}
		for lane := range w.Lanes() {
			fmt.Fprintf(table, "\n%d", lane)
			if w.Exec()>>lane&1 == 0 {
				fmt.Fprint(table, " (off)")
			}
			for _, r := range vectors {
				fmt.Fprint(table, "\t", value(r, lane))
			}
		}
		fmt.Fprintln(table)
	}
	for _, r := range registers {
		if !r.isVector() {
			fmt.Fprintf(table, "%s\t%s\n", r.name, value(r, 0))
		}
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}
