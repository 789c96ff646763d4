package show

import (
	"fmt"
	"strings"
	"unicode"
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
		p.row("generation", fmt.Sprint("gfx", cpu.Generation))
		p.row("wave size", strings.Trim(fmt.Sprint(cpu.WaveSizes), "[]"))
		p.row("instructions", fmt.Sprint(cpu.Instructions))
		p.row("features", strings.Join(cpu.Features, " "))
	}
	if r := c.Record; r != nil {
		p.heading("record", r.Name, r.Location)
		p.row("classes", strings.Join(r.Classes, " "))
		for _, f := range r.Fields {
			p.line(plain(fmt.Sprintf("%s %s = %.2000s", f.Type, f.Name, f.Value)))
		}
	}
	return p.text.String()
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
	if s := inst.Semantics; s == nil {
		p.row("semantics", "none declared")
	} else {
		p.row("semantics", s.Formula)
		p.row("documented", s.Source)
		p.styledRow(yellow, "assumed", strings.Join(s.Assumed, "; "))
		if !s.BitExact {
			p.styledRow(yellow, "accuracy", "not bit-exact")
		}
		p.styledRow(faint, "declared at", s.Location)
	}
	for _, e := range inst.Encodings {
		p.heading("encoding", e.Syntax, e.Location)
		p.row("opcode", fmt.Sprintf("%#x in %s, %d bytes", e.Opcode, e.Format, e.Size))
		p.row("records", strings.Join(e.Records[:min(len(e.Records), 4)], " ")+more(len(e.Records)-4))
		p.processors(e.Processors)
		for _, line := range diagram(e.Fields) {
			p.line(plain(line))
		}
	}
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

func (p *page) line(text string) { p.text.WriteString("  " + text + "\n") }

func (p *page) styled(style, text string) string {
	if !p.colour || style == "" {
		return plain(text)
	}
	return "\x1b[" + style + "m" + plain(text) + "\x1b[0m"
}

// plain keeps text from a file from controlling the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
