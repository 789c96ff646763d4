package diff

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// maxDetail is the length at which a detail, mostly a list of processors, is cut.
const maxDetail = 160

// Text returns the report for people to read: a table of counts, then the changes.
func (r *Report) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\t")
	for _, verb := range verbs {
		fmt.Fprintf(table, "%s\t", verb)
	}
	for _, kind := range kinds {
		fmt.Fprintf(table, "\n%ss\t", kind)
		for _, verb := range verbs {
			fmt.Fprintf(table, "%d\t", r.Summary[kind][verb])
		}
	}
	fmt.Fprintln(table)
	table.Flush()

	for n, c := range r.Changes {
		if n == 0 || c.Kind != r.Changes[n-1].Kind || c.Verb != r.Changes[n-1].Verb {
			fmt.Fprintf(&text, "\n%ss %s:\n", c.Kind, c.Verb)
		}
		line := c.Name
		if c.OldName != "" {
			line = c.OldName + " -> " + c.Name
		}
		for i, detail := range c.Details {
			line += map[bool]string{true: ": ", false: "; "}[i == 0] + shorten(detail)
		}
		fmt.Fprintf(&text, "  %s\n", line)
	}
	return text.String()
}

// shorten cuts a long list. The commas of a signature, or of what something became, are not a list's.
func shorten(detail string) string {
	if len(detail) <= maxDetail || strings.HasSuffix(detail, ")") {
		return detail
	}
	cut := strings.LastIndex(detail[:maxDetail], ", ")
	if cut < 0 || strings.Contains(detail, " -> ") && cut < strings.LastIndex(detail, " on ") {
		return detail
	}
	return fmt.Sprintf("%s and %d more", detail[:cut], strings.Count(detail[cut:], ", "))
}
