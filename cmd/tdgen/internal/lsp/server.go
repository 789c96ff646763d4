// Package lsp is a language server for TableGen.
//
// Open files that share a root make up a project. Each edit cancels the project's work and
// starts a new load, whose result is a snapshot. Questions are answered from snapshots, so they
// never wait for an edit to be checked.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/internal/load"
)

// Serve speaks the Language Server Protocol until the client exits or hangs up. It is an error if
// the client did not ask for a shutdown first. The request says how to read files; its Files are ignored.
func Serve(ctx context.Context, in io.Reader, out, log io.Writer, req load.Request) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// A read of standard input cannot be interrupted, but one of a pipe can.
	input, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, in)
		feed.CloseWithError(err)
	}()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream{input, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{conn: conn, log: log, exit: stop}
	s.workspace = newWorkspace(ctx, req, newPublisher(ctx, conn), s.logf)
	defer s.close()

	handler := protocol.CancelHandler(s.handle)
	conn.Go(ctx, func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		// The library reuses a request's context, so nothing may go on watching that.
		result, err := handler(context.WithoutCancel(ctx), req)
		if err != nil && !req.IsCall() { // it would end the connection
			s.logf("%s: %v", req.Method(), err)
			return nil, nil
		}
		return result, err
	})
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	stop()
	err := conn.Err()
	conn.Close()
	switch {
	case err != nil:
		return fmt.Errorf("reading from the editor: %w", err)
	case s.stage != shutDown:
		return errors.New("the editor left without asking for a shutdown")
	}
	return nil
}

type stream struct {
	io.ReadCloser
	io.Writer
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

type stage uint8

const (
	starting stage = iota
	running
	shutDown
)

// A server handles messages in order. A request lets later ones pass once it has seen the state that it asks about.
type server struct {
	*workspace
	conn jsonrpc2.Conn
	exit func()

	logging sync.Mutex
	log     io.Writer

	stage                      stage
	watchesFiles, nestsSymbols bool // what the client can do
}

var methods = map[string]func(*server, context.Context, []byte) (any, error){
	protocol.MethodInitialize:                     request((*server).initialize),
	protocol.MethodInitialized:                    notification((*server).initialized),
	protocol.MethodTextDocumentDidOpen:            notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:          notification((*server).didChange),
	protocol.MethodTextDocumentDidSave:            notification((*server).didSave),
	protocol.MethodTextDocumentDidClose:           notification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles: notification((*server).didChangeOnDisk),
	protocol.MethodTextDocumentDefinition:         request((*server).definition),
	protocol.MethodTextDocumentReferences:         request((*server).references),
	protocol.MethodTextDocumentDocumentSymbol:     request((*server).documentSymbols),
	protocol.MethodWorkspaceSymbol:                request((*server).workspaceSymbols),
	protocol.MethodTextDocumentCompletion:         request((*server).complete),
	protocol.MethodTextDocumentHover:              request((*server).hover),
}

func request[P, R any](f func(*server, context.Context, *P) R) func(*server, context.Context, []byte) (any, error) {
	return func(s *server, ctx context.Context, data []byte) (any, error) {
		params := new(P)
		if len(data) > 0 {
			if err := protocol.Unmarshal(data, params); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
			}
		}
		result := f(s, ctx, params)
		if ctx.Err() != nil {
			return nil, protocol.ErrRequestCancelled
		}
		return result, nil
	}
}

func notification[P any](f func(*server, *P)) func(*server, context.Context, []byte) (any, error) {
	return request(func(s *server, _ context.Context, params *P) any {
		f(s, params)
		return nil
	})
}

func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	switch name, method := req.Method(), methods[req.Method()]; {
	case name == protocol.MethodExit:
		s.exit()
	case s.stage == starting && name != protocol.MethodInitialize:
		err = jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.stage == shutDown || s.stage == running && name == protocol.MethodInitialize:
		err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "it is too late for "+name)
	case name == protocol.MethodShutdown:
		s.stage = shutDown
		s.close()
	case method != nil:
		if bug := survive(func() { result, err = method(s, ctx, req.Params()) }); bug != nil {
			s.logf("%v", bug)
			err = jsonrpc2.NewError(jsonrpc2.InternalError, bug.Error())
		}
	case req.IsCall():
		err = jsonrpc2.NewError(jsonrpc2.MethodNotFound, "tdgen does not offer "+name)
	}
	return result, err
}

// survive turns a panic into an error: a bug in one answer should not end the session.
func survive(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error: %v\n%s", r, debug.Stack())
		}
	}()
	f()
	return nil
}

func (s *server) logf(format string, args ...any) {
	s.logging.Lock()
	defer s.logging.Unlock()
	fmt.Fprintln(s.log, "tdgen:", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) *protocol.InitializeResult {
	s.stage = running
	isSet := func(b *bool) bool { return b != nil && *b }
	if c := params.Capabilities.Workspace; c != nil && c.DidChangeWatchedFiles != nil {
		s.watchesFiles = isSet(c.DidChangeWatchedFiles.DynamicRegistration)
	}
	if c := params.Capabilities.TextDocument; c != nil && c.DocumentSymbol != nil {
		s.nestsSymbols = isSet(c.DocumentSymbol.HierarchicalDocumentSymbolSupport)
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tdgen"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:        &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
			CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{".", "<"}},
			HoverProvider:           yes,
			DefinitionProvider:      yes,
			ReferencesProvider:      yes,
			DocumentSymbolProvider:  yes,
			WorkspaceSymbolProvider: yes,
		},
	}
}

func (s *server) initialized(*protocol.InitializedParams) {
	if !s.watchesFiles {
		return
	}
	params := &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "td", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*.td"}]}`),
	}}}
	go func() {
		if _, err := s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, params, nil); err != nil && s.ctx.Err() == nil {
			s.logf("changes on disk will be seen only at the next edit: %v", err)
		}
	}()
}
