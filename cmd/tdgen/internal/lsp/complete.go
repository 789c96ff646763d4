package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdparse"
)

// A target has tens of thousands of defs, so a list may be cut short. The editor then asks again after each letter.
const (
	maxDefs        = 300
	maxCompletions = 4000
	maxDetailed    = 200
)

// A completer gathers what may be written at a cursor, the likeliest first.
type completer struct {
	*cursor
	views []*view
	typed string
	list  protocol.CompletionList
	seen  map[string]bool
}

func (s *server) complete(ctx context.Context, params *protocol.CompletionParams) *protocol.CompletionList {
	q := s.ask(ctx, params.TextDocument.URI)
	c := &completer{views: slices.Collect(q.ownViews()), seen: map[string]bool{}, list: protocol.CompletionList{Items: []protocol.CompletionItem{}}}
	doc := q.docs[q.file]
	if doc == nil {
		return &c.list
	}
	offset := doc.offset(params.Position)
	start, _ := doc.word(offset)
	c.cursor, c.typed = scan(doc.content[:start]), doc.content[start:offset]
	switch wanted := c.expects(); {
	case c.inString && c.castsName():
		c.addGlobals(kinds(tdparse.DefSymbol))
	case c.inComment || c.inString || c.previous == "!" || c.previous == "$":
	case c.previous == ".":
		c.addFields(c.selected())
	default:
		c.addNames(wanted)
	}
	return &c.list
}

func (c *completer) addNames(wanted kindSet) {
	inRecord := c.block().owner.isRecord()
	if inner := c.statement().inner(); inner.open == "<" && (c.previous == "<" || c.previous == ",") && !c.statement().inParameters() {
		for _, p := range c.template(inner.name).Parameters() {
			if item := c.add(p.Name, protocol.CompletionItemKindTypeParameter, declaration(p)); item != nil {
				item.InsertText.Set(p.Name + " = ")
				delete(c.seen, p.Name) // a value may have that name too
			}
		}
	}
	for _, l := range c.locals() {
		if wanted.has(l.kind) {
			c.add(l.name, appearances[l.kind].completion, l.typeName)
		}
	}
	if wanted.has(tdparse.FieldSymbol) {
		for _, parent := range c.parents() {
			c.addFields(c.record((*tdparse.Records).Class, parent))
		}
		// A let around statements may set any field.
		if inRecord || wanted != kinds(tdparse.FieldSymbol) {
			wanted &^= kinds(tdparse.FieldSymbol)
		}
	}
	var keywords []string
	if wanted.has(tdparse.TypeSymbol) {
		keywords = typeKeywords
	}
	if c.isAtStart() && inRecord {
		keywords = slices.Concat([]string{"let", "defvar", "assert", "dump", "field"}, keywords)
	} else if c.isAtStart() {
		keywords = statementKeywords
	}
	for _, keyword := range keywords {
		c.add(keyword, protocol.CompletionItemKindKeyword, "")
	}
	c.addGlobals(wanted)
}

// add returns the new item, or nil if the name is there already or does not fit what was typed.
func (c *completer) add(name string, kind protocol.CompletionItemKind, detail string) *protocol.CompletionItem {
	if c.seen[name] || !hasLetters(name, c.typed) {
		return nil
	}
	item := protocol.CompletionItem{Label: name, Kind: kind, SortText: protocol.NewOptional(fmt.Sprintf("%05d", len(c.list.Items)))}
	if detail != "" {
		item.Detail.Set(detail)
	}
	c.seen[name], c.list.Items = true, append(c.list.Items, item)
	return &c.list.Items[len(c.list.Items)-1]
}

func (c *completer) addFields(r *tdparse.Record) {
	for f := range r.Fields() {
		c.add(f.Name, protocol.CompletionItemKindField, f.Type)
	}
}

func (c *completer) addGlobals(wanted kindSet) {
	limit := maxCompletions
	if wanted.has(tdparse.DefSymbol) {
		limit = len(c.list.Items) + maxDefs
	}
	for _, s := range search(c.views, c.typed, wanted) {
		if c.list.IsIncomplete = len(c.list.Items) >= limit; c.list.IsIncomplete {
			return
		}
		if item := c.add(s.Name, appearances[s.Kind].completion, s.Type); item != nil && len(c.list.Items) <= maxDetailed {
			switch s.Kind {
			case tdparse.DefSymbol:
				item.Detail.Set(lastClass(s.Records()[0]))
			case tdparse.ClassSymbol:
				item.Detail.Set(parameters(c.record((*tdparse.Records).Class, s.Name), ", "))
			}
		}
	}
}

// record finds a record in the best snapshot that has it.
func (c *completer) record(find func(*tdparse.Records, string) *tdparse.Record, name string) *tdparse.Record {
	for _, v := range c.views {
		if r := find(v.records, name); r != nil {
			return r
		}
	}
	return nil
}

// template returns the class or multiclass whose arguments follow a name.
func (c *completer) template(name string) *tdparse.Record {
	s := c.statement()
	if s.inParents && !s.isRecord() && len(s.brackets) == 1 {
		for _, v := range c.views {
			for _, m := range v.records.Multiclasses() {
				if m.Name() == name {
					return m
				}
			}
		}
	}
	return c.record((*tdparse.Records).Class, name)
}

// selected returns the record whose fields may follow the '.' before the cursor, or nil.
func (c *completer) selected() *tdparse.Record {
	if len(c.chain) == 0 {
		return nil
	}
	r := c.valueOf(c.chain[0])
	if c.chainIsClass {
		r = c.record((*tdparse.Records).Class, c.chain[0])
	}
	for _, field := range c.chain[1:] {
		r = fieldOf(r, field)
	}
	return r
}

// valueOf returns the def that a name is, or else the class that it has.
func (c *completer) valueOf(name string) *tdparse.Record {
	for _, l := range c.locals() {
		if class := c.record((*tdparse.Records).Class, l.typeName); l.name == name && class != nil {
			return class
		}
	}
	for _, parent := range c.parents() {
		if r := fieldOf(c.record((*tdparse.Records).Class, parent), name); r != nil {
			return r
		}
	}
	if def := c.record((*tdparse.Records).Def, name); def != nil {
		return def
	}
	// Only a load knows the type of a variable. Of those with this name, the nearest is the likeliest.
	for _, v := range c.views {
		for _, s := range slices.Backward(v.records.Index().Declarations(v.name)) {
			if s.Kind == tdparse.VariableSymbol && s.Name == name && v.drift.forward(v.then.at(s.Where.Start)) < c.length {
				first, _, _ := strings.Cut(strings.Trim(s.Type, "{}"), ",")
				return cmp.Or(s.Value.Record(), v.records.Class(first))
			}
		}
	}
	return nil
}

func fieldOf(r *tdparse.Record, field string) *tdparse.Record {
	return cmp.Or(r.Value(field).Record(), r.FieldType(field).Class)
}
