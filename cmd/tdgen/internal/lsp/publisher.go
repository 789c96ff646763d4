package lsp

import (
	"context"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A publisher sends diagnostics without making anyone wait for the client to read them.
type publisher struct {
	mu      sync.Mutex
	pending []*protocol.PublishDiagnosticsParams // the newest for each file
	wake    chan struct{}
}

func newPublisher(ctx context.Context, conn jsonrpc2.Conn) *publisher {
	p := &publisher{wake: make(chan struct{}, 1)}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-p.wake:
			}
			p.mu.Lock()
			batch := p.pending
			p.pending = nil
			p.mu.Unlock()
			for _, params := range batch {
				_ = conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, params) // if it fails, the connection ends
			}
		}
	}()
	return p
}

// publish replaces the diagnostics of a file. doc is nil if that is not open.
func (p *publisher) publish(u uri.URI, doc *document, diagnostics []protocol.Diagnostic) {
	params := &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: append([]protocol.Diagnostic{}, diagnostics...)}
	if doc != nil {
		params.Version.Set(doc.version)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending = append(slices.DeleteFunc(p.pending, func(old *protocol.PublishDiagnosticsParams) bool { return old.URI == u }), params)
	select {
	case p.wake <- struct{}{}:
	default:
	}
}
