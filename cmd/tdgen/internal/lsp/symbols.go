package lsp

import (
	"context"
	"iter"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdparse"
)

// appearances says how each kind of symbol is shown.
var appearances = [...]struct {
	keyword    string
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}{
	tdparse.ClassSymbol:      {"class", protocol.SymbolKindClass, protocol.CompletionItemKindClass},
	tdparse.MulticlassSymbol: {"multiclass", protocol.SymbolKindInterface, protocol.CompletionItemKindInterface},
	tdparse.DefSymbol:        {"def", protocol.SymbolKindObject, protocol.CompletionItemKindConstant},
	tdparse.DefmSymbol:       {"defm", protocol.SymbolKindArray, protocol.CompletionItemKindConstant},
	tdparse.FieldSymbol:      {"field", protocol.SymbolKindField, protocol.CompletionItemKindField},
	tdparse.ParameterSymbol:  {"template argument", protocol.SymbolKindTypeParameter, protocol.CompletionItemKindTypeParameter},
	tdparse.VariableSymbol:   {"variable", protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	tdparse.TypeSymbol:       {"deftype", protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	tdparse.FileSymbol:       {"file", protocol.SymbolKindFile, protocol.CompletionItemKindFile},
}

// A kindSet is a set of kinds of symbol.
type kindSet uint16

func kinds(list ...tdparse.SymbolKind) (set kindSet) {
	for _, kind := range list {
		set |= 1 << kind
	}
	return set
}

func (s kindSet) has(kind tdparse.SymbolKind) bool { return s&(1<<kind) != 0 }

func (s *server) documentSymbols(ctx context.Context, params *protocol.DocumentSymbolParams) protocol.DocumentSymbolResult {
	for v := range s.ask(ctx, params.TextDocument.URI).ownViews() {
		outline, _ := v.outline(v.records.Index().Declarations(v.name), nil)
		if s.nestsSymbols {
			return protocol.DocumentSymbolSlice(outline)
		}
		return flatten(protocol.SymbolInformationSlice{}, v, outline, nil)
	}
	return protocol.DocumentSymbolSlice{}
}

// outline nests the first symbols, up to an end if there is one, and returns the rest.
func (v *view) outline(symbols []*tdparse.Symbol, end *tdparse.Pos) (nested []protocol.DocumentSymbol, rest []*tdparse.Symbol) {
	nested = []protocol.DocumentSymbol{}
	for len(symbols) > 0 && (end == nil || v.then.at(symbols[0].Where.Start) < v.then.at(*end)) {
		s := symbols[0]
		var children []protocol.DocumentSymbol
		children, symbols = v.outline(symbols[1:], &s.Whole.End)
		name, isIntact := v.span(s.Where)
		if isLoopVariable := s.Kind == tdparse.VariableSymbol && s.Whole == s.Where; isLoopVariable || !isIntact || s.Name == "" {
			nested = append(nested, children...)
			continue
		}
		whole, _ := v.span(s.Whole)
		detail := appearances[s.Kind].keyword
		if s.Type != "" {
			detail = s.Type
		}
		nested = append(nested, protocol.DocumentSymbol{
			Name: s.Name, Detail: &detail, Kind: appearances[s.Kind].symbol, Range: whole, SelectionRange: name, Children: children,
		})
	}
	return nested, symbols
}

func flatten(list protocol.SymbolInformationSlice, v *view, nested []protocol.DocumentSymbol, container *string) protocol.SymbolInformationSlice {
	for _, s := range nested {
		list = append(list, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: s.Name, Kind: s.Kind, ContainerName: container},
			Location:              protocol.Location{URI: v.uri, Range: s.SelectionRange},
		})
		list = flatten(list, v, s.Children, &s.Name)
	}
	return list
}

// maxSymbols bounds the answer to a search of the workspace.
const maxSymbols = 200

func (s *server) workspaceSymbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) []protocol.SymbolInformation {
	q := s.ask(ctx, "")
	var views []*view
	for _, snap := range q.snaps {
		for _, records := range snap.input.Records {
			views = append(views, &view{loadedFile: loadedFile{records: records}, snap: snap})
		}
	}
	type key struct {
		name string
		at   protocol.Location
	}
	found, seen := []protocol.SymbolInformation{}, map[key]bool{}
	for v, symbol := range search(views, strings.TrimSpace(params.Query), ^kinds(tdparse.FieldSymbol)) {
		if at, isIntact := q.locate(v, symbol.Where); isIntact && !seen[key{symbol.Name, at}] {
			seen[key{symbol.Name, at}] = true
			found = append(found, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: appearances[symbol.Kind].symbol}, Location: at,
			})
		}
		if len(found) == maxSymbols {
			break
		}
	}
	return found
}

// search yields the symbols whose names fit what was typed, ignoring case: those that are it,
// then those that start with it, and then those that have its letters in order.
func search(views []*view, typed string, wanted kindSet) iter.Seq2[*view, *tdparse.Symbol] {
	starts := func(name string) bool { return len(name) >= len(typed) && strings.EqualFold(name[:len(typed)], typed) }
	return func(yield func(*view, *tdparse.Symbol) bool) {
		for _, fits := range []func(name string) bool{
			func(name string) bool { return len(name) == len(typed) && starts(name) },
			func(name string) bool { return len(name) > len(typed) && starts(name) },
			func(name string) bool { return hasLetters(name, typed) && !starts(name) },
		} {
			for _, v := range views {
				for s := range v.records.Index().Search(func(kind tdparse.SymbolKind, name string) bool { return wanted.has(kind) && fits(name) }) {
					if !yield(v, s) {
						return
					}
				}
			}
		}
	}
}

func hasLetters(name, letters string) bool {
	for i := 0; letters != "" && len(name)-i >= len(letters); i++ {
		if name[i]|0x20 == letters[0]|0x20 {
			letters = letters[1:]
		}
	}
	return letters == ""
}
