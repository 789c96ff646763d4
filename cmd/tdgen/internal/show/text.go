package show

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdgen/tdgen/internal/base/spell"
)

const (
	pageWidth  = 100
	labelWidth = 14

	bold   = "1"
	faint  = "2"
	cyan   = "1;36"
	yellow = "33"
)

// Text returns the card for people to read.
func (c *Card) Text(colour bool) string {
	if c.brief {
		return briefText(c.Instructions)
	}
	p := &page{colour: colour}
	for _, f := range c.Builtins {
		p.function("builtin", f)
	}
	for _, f := range c.Intrinsics {
		p.function("intrinsic", f)
	}
	for _, inst := range c.Instructions {
		p.instruction(inst)
	}
	if cpu := c.Processor; cpu != nil {
		p.heading("processor", cpu.Name, cpu.Location)
		if len(cpu.WaveSizes) > 0 {
			p.row("generation", fmt.Sprint("gfx", cpu.Generation))
			p.row("wave size", strings.Trim(fmt.Sprint(cpu.WaveSizes), "[]"))
		}
		p.row("instructions", fmt.Sprint(cpu.Instructions))
		p.row("features", strings.Join(cpu.Features, " "))
	}
	if f := c.Feature; f != nil {
		p.heading("feature", f.Name, f.Location)
		p.row("about", f.Doc)
		p.row("record", f.Record)
		p.row("implies", strings.Join(f.Implies, " "))
		p.processors(f.Processors)
	}
	if c.Record != nil {
		p.record(c.Record)
	}
	for _, r := range c.Namesakes {
		p.record(r)
	}
	return p.text.String()
}

// briefText gives a line to each way that the instructions are encoded.
func briefText(instructions []Instruction) string {
	var rows [][]string
	for _, inst := range instructions {
		for _, e := range inst.Encodings {
			rows = append(rows, []string{e.Format, strings.Fields(e.Syntax + " ?")[0], summarise(e.Processors)})
		}
	}
	slices.SortStableFunc(rows, slices.Compare)
	return columns(slices.CompactFunc(rows, slices.Equal))
}

// summarise shortens a list of processors to fit in a column.
func summarise(names []string) string {
	const shown = 6
	return strings.Join(names[:min(len(names), shown)], " ") + more(len(names)-shown)
}

// columns lines up rows of cells.
func columns(rows [][]string) string {
	var text, trimmed strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, spell.Printable(cell), "\t")
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

type page struct {
	text   strings.Builder
	colour bool
}

func (p *page) function(kind string, f Function) {
	p.heading(kind, f.Signature, f.Location)
	p.row("attributes", strings.Join(f.Attributes, " "))
	if f.Features != "" {
		p.row("needs", f.Features)
		p.processors(f.Processors)
	}
	summary, _, _ := strings.Cut(f.Doc, "\n\n")
	p.row("about", summary)
}

func (p *page) instruction(inst Instruction) {
	p.heading("instruction", strings.Join(inst.Mnemonics, ", "), inst.Location)
	if inst.Convergent {
		p.row("attributes", "convergent")
	}
	p.processors(inst.Processors)
	if inst.Semantics == nil {
		p.row("semantics", "none declared")
	}
	for _, s := range inst.allSemantics() {
		p.verbatim("semantics", s.Formula)
		if !slices.Equal(s.Processors, inst.Processors) {
			p.row("holds on", strings.Join(s.Processors, " "))
		}
		p.row("documented", s.Source)
		p.styledRow(yellow, "assumed", strings.Join(s.Assumed, "; "))
		if !s.BitExact {
			p.styledRow(yellow, "accuracy", "not bit-exact")
		}
		p.styledRow(faint, "declared at", s.Location)
	}
	const mostPatterns = 10
	for _, s := range inst.Patterns[:min(len(inst.Patterns), mostPatterns)] {
		p.row("pattern", s.Source)
		p.row("", "-> "+s.Result)
		if len(s.Conditions) > 0 {
			p.row("", "if "+strings.Join(s.Conditions, ", "))
		}
		p.styledRow(faint, "", "at "+s.Location)
	}
	if rest := len(inst.Patterns) - mostPatterns; rest > 0 {
		p.row("patterns", fmt.Sprintf("%d more, which -json lists", rest))
	}
	for _, e := range inst.Encodings {
		p.heading("encoding", e.Syntax, e.Location)
		p.row("opcode", fmt.Sprintf("%#x in %s, %d bytes", e.Opcode, e.Format, e.Size))
		p.row("records", strings.Join(e.Records[:min(len(e.Records), 4)], " ")+more(len(e.Records)-4))
		p.row("features", e.Features)
		p.processors(e.Processors)
		for _, line := range diagram(e.Fields) {
			p.line(spell.Printable(line))
		}
	}
}

func (p *page) record(r *Record) {
	label := r.Kind
	if r.Kind == "def" {
		label = "record"
	}
	p.heading(label, r.Name, r.Location)
	p.verbatim("about", r.Doc)
	var parameters []string
	for _, f := range r.Parameters {
		parameters = append(parameters, f.Text())
	}
	p.verbatim("parameters", strings.Join(parameters, "\n"))
	p.row("classes", strings.Join(r.Classes, " "))
	if r.Kind == "class" {
		p.row("defs", fmt.Sprint(r.Defs))
	}
	for _, f := range r.Fields {
		p.line(spell.Printable(f.Text()) + p.styled(faint, "  // "+f.Origin.String()))
	}
}

// Text returns the field as it would be declared, without the semicolon.
func (f RecordField) Text() string {
	if f.Value == "" {
		return f.Type + " " + f.Name
	}
	return fmt.Sprintf("%s %s = %.2000s", f.Type, f.Name, f.Value)
}

func more(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

func (p *page) processors(names []string) {
	if len(names) == 0 {
		names = []string{"none"}
	}
	p.row("processors", strings.Join(names, " "))
}

func (p *page) heading(kind, title, location string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	fmt.Fprintf(&p.text, "%s%s\n", p.styled(cyan, fmt.Sprintf("%-*s", labelWidth+2, kind)), p.styled(bold, title))
	p.styledRow(faint, "defined at", location)
}

func (p *page) row(label, text string) { p.styledRow("", label, text) }

// styledRow wraps text beside a label. It prints nothing for empty text.
func (p *page) styledRow(style, label, text string) {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < pageWidth-labelWidth-2 {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for _, line := range lines {
		p.line(fmt.Sprintf("%-*s", labelWidth, label) + p.styled(style, line))
		label = ""
	}
}

// verbatim is row for text whose lines and indents matter.
func (p *page) verbatim(label, text string) {
	for line := range strings.Lines(text) {
		p.line(strings.TrimRight(fmt.Sprintf("%-*s", labelWidth, label)+spell.PrintableLines(line), " \n"))
		label = ""
	}
}

func (p *page) line(text string) { p.text.WriteString("  " + text + "\n") }

func (p *page) styled(style, text string) string {
	if !p.colour || style == "" {
		return spell.Printable(text)
	}
	return "\x1b[" + style + "m" + spell.Printable(text) + "\x1b[0m"
}
