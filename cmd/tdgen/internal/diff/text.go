package diff

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdgen/tdgen/internal/base/spell"
)

const (
	maxDetail = 160 // the length at which a detail, mostly a list of processors, is cut
	maxLines  = 100 // in a list of patterns, defs or classes
)

// modelKinds counts the kinds that a target's table always has, and whose lists are never cut.
const modelKinds = 4

func plural(kind string) string {
	if kind == "class" {
		return "classes"
	}
	return kind + "s"
}

// Text returns the report for people to read: a table of counts, then the changes. Unless
// all are asked for, a long list of records is cut, after those that changed alike have been joined.
func (r *Report) Text(all bool) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\t")
	for _, verb := range verbs {
		fmt.Fprintf(table, "%s\t", verb)
	}
	for n, kind := range kinds {
		isUsual := r.isTarget && n < modelKinds || !r.isTarget && kind == "def"
		if !isUsual && !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Kind == kind }) {
			continue
		}
		fmt.Fprintf(table, "\n%s\t", plural(kind))
		for _, verb := range verbs {
			fmt.Fprintf(table, "%d\t", r.Summary[kind][verb])
		}
	}
	fmt.Fprintln(table)
	table.Flush()

	for rest := r.Changes; len(rest) > 0; {
		first := rest[0]
		var section []Change
		section, rest = rest[:r.Summary[first.Kind][first.Verb]], rest[r.Summary[first.Kind][first.Verb]:]
		fmt.Fprintf(&text, "\n%s %s:\n", plural(first.Kind), first.Verb)
		isRecords := slices.Index(kinds, first.Kind) >= modelKinds
		if isRecords && !all && len(section) > maxLines {
			section = joinAlike(section)
		}
		for n, c := range section {
			if isRecords && !all && n == maxLines {
				fmt.Fprintf(&text, "  and %s; -v lists them all\n", spell.Count(len(section)-n, "more line"))
				break
			}
			fmt.Fprintf(&text, "  %s\n", spell.Printable(c.line(!isRecords)))
		}
	}
	return text.String()
}

// joinAlike makes one change of those that have the same details.
func joinAlike(changes []Change) (joined []Change) {
	names := map[string][]string{}
	for _, c := range changes {
		key := strings.Join(c.Details, "\x00")
		if names[key] = append(names[key], c.Name); len(names[key]) == 1 {
			joined = append(joined, c)
		}
	}
	for i, c := range joined {
		joined[i].Name = spell.Abridge(names[strings.Join(c.Details, "\x00")])
	}
	return joined
}

func (c Change) line(shortLists bool) string {
	line := c.Name
	if c.OldName != "" {
		line = c.OldName + " -> " + c.Name
	}
	separator := ": "
	for _, detail := range c.Details {
		if shortLists {
			detail = shorten(detail)
		}
		line, separator = line+separator+detail, "; "
	}
	return line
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
