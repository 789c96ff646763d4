package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdparse"
)

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) []protocol.Location {
	q := s.ask(ctx, params.TextDocument.URI)
	for v, symbol := range q.symbolsAt(params.Position) {
		if at, _ := q.locate(v, symbol.Where); at.URI != "" {
			return []protocol.Location{at}
		}
	}
	return []protocol.Location{}
}

func (s *server) references(ctx context.Context, params *protocol.ReferenceParams) []protocol.Location {
	q := s.ask(ctx, params.TextDocument.URI)
	locations, seen := []protocol.Location{}, map[protocol.Location]bool{}
	for v, symbol := range q.symbolsAt(params.Position) {
		ranges := symbol.References()
		if params.Context.IncludeDeclaration {
			ranges = append([]tdparse.Range{symbol.Where}, ranges...)
		}
		for _, r := range ranges {
			if at, isIntact := q.locate(v, r); isIntact && !seen[at] {
				locations, seen[at] = append(locations, at), true
			}
		}
	}
	return locations
}
