package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/show"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse"
)

// How much of a long list a hover shows.
const (
	mostRecords  = 200
	mostPatterns = 20
)

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) *protocol.Hover {
	for v, symbol := range s.ask(ctx, params.TextDocument.URI).symbolsAt(params.Position) {
		var p page
		p.describe(v.snap, symbol)
		return &protocol.Hover{
			Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.TrimSpace(p.String())},
			Range:    new(v.now.span(v.now.word(v.now.offset(params.Position)))),
		}
	}
	return nil
}

// A page is Markdown. All that comes from a file is in code blocks, where it is only text.
type page struct{ strings.Builder }

// section writes some lines, if there are any, under a title, if there is one.
func (p *page) section(title, language string, lines ...string) {
	text := spell.PrintableLines(strings.Join(lines, "\n"))
	if text == "" {
		return
	}
	if title != "" {
		fmt.Fprintf(p, "**%s**\n", title)
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	fmt.Fprintf(p, "%s%s\n%s\n%s\n\n", fence, language, text, fence)
}

func (p *page) describe(snap *snapshot, s *tdparse.Symbol) {
	keyword, records := appearances[s.Kind].keyword, s.Records()
	switch {
	case s.Kind == tdparse.FileSymbol:
		p.section("", "text", s.Name)
	case s.Kind == tdparse.TypeSymbol:
		p.section("", "tablegen", "deftype "+s.Name+" = "+s.Type)
	case s.Kind > tdparse.DefmSymbol:
		p.section("", "tablegen", declaration(tdparse.Field{Name: s.Name, Type: s.Type, Value: s.Value})+"  // "+keyword+", at "+place(s.Where.Start))
	case s.Kind != tdparse.DefmSymbol && len(records) == 1:
		r := records[0]
		p.section("", "tablegen", keyword+" "+r.Name()+parameters(r, ",\n    ")+ancestry(r))
		p.section("", "text", s.Doc())
		p.instruction(snap, records)
		p.section("Fields", "tablegen", fields(r)...)
		return
	default:
		p.section("", "tablegen", strings.TrimSuffix(keyword+" "+s.Name, " "+keyword))
		p.section("", "text", s.Doc())
		var made []string
		for _, r := range records[:min(len(records), mostRecords)] {
			made = append(made, strings.TrimSuffix("def "+r.Name()+" : "+lastClass(r), " : "))
		}
		p.section("Makes "+spell.Count(len(records), "def"), "tablegen", append(made, rest(len(records)-mostRecords)...)...)
		p.instruction(snap, records)
		return
	}
	p.section("", "text", s.Doc())
}

func rest(n int) []string {
	if n <= 0 {
		return nil
	}
	return []string{fmt.Sprintf("// and %d more", n)}
}

func place(at tdparse.Pos) string { return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line) }

func declaration(f tdparse.Field) string {
	return show.RecordField{Type: f.Type, Name: f.Name, Value: f.Value.String()}.Text()
}

func parameters(r *tdparse.Record, separator string) string {
	var list []string
	for _, p := range r.Parameters() {
		list = append(list, declaration(p))
	}
	if len(list) == 0 {
		return ""
	}
	return "<" + strings.Join(list, separator) + ">"
}

func ancestry(r *tdparse.Record) string {
	var names []string
	for _, class := range r.Superclasses() {
		names = append(names, class.Name())
	}
	if len(names) == 0 {
		return ""
	}
	return " : " + strings.Join(names, ", ")
}

func lastClass(r *tdparse.Record) string {
	if classes := r.Superclasses(); len(classes) > 0 {
		return classes[len(classes)-1].Name()
	}
	return ""
}

// fields puts those that a let has set before those that keep the value that they were declared with.
func fields(r *tdparse.Record) []string {
	var set, kept []string
	origins := r.Origins()
	for f := range r.Fields() {
		o := origins[len(set)+len(kept)]
		origin := show.OriginOf(o)
		origin.Location = place(o.Pos())
		if line := spell.Printable(declaration(f)) + ";  // " + origin.String(); o.IsLet() {
			set = append(set, line)
		} else {
			kept = append(kept, line)
		}
	}
	return append(set, kept...)
}

// instruction describes the first of some records that is an instruction.
func (p *page) instruction(snap *snapshot, records []*tdparse.Record) {
	at := slices.IndexFunc(records, func(r *tdparse.Record) bool { return r.IsA("Instruction") })
	if at < 0 {
		return
	}
	cards, err := snap.cards()
	if err != nil {
		p.section("The instructions cannot be read", "text", errorsOf(err)[0].Error())
		return
	}
	inst := cards.Instruction(records[at].Name())
	if inst == nil {
		return
	}
	var encodings, patterns []string
	for _, e := range inst.Encodings {
		encodings = append(encodings, e.Syntax, fmt.Sprintf("  opcode %#x in %s, %d bytes, on %s", e.Opcode, e.Format, e.Size, processors(e.Processors)))
	}
	p.section("Encodings", "text", encodings...)
	for _, s := range append([]*show.Semantics{inst.Semantics}, inst.Variants...) {
		if s == nil {
			continue
		}
		lines := []string{strings.TrimSpace(s.Formula)}
		if len(inst.Variants) > 0 {
			lines = append(lines, "// on "+processors(s.Processors))
		}
		if len(s.Assumed) > 0 {
			lines = append(lines, "// assumed: "+strings.Join(s.Assumed, "; "))
		}
		p.section("Semantics", "text", lines...)
	}
	for _, s := range inst.Patterns[:min(len(inst.Patterns), mostPatterns)] {
		patterns = append(patterns, s.Source, "  -> "+s.Result+"  // "+strings.Join(append([]string{filepath.Base(s.Location)}, s.Conditions...), ", "))
	}
	p.section("Patterns", "tablegen", append(patterns, rest(len(inst.Patterns)-mostPatterns)...)...)
}

func processors(names []string) string {
	if len(names) == 0 {
		return "no processor"
	}
	return spell.Abridge(names)
}
