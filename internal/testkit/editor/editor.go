// Package editor is the client side of the Language Server Protocol, for tests. It shares
// no code with the server, so that it can catch that server's mistakes.
package editor

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// An Object is a JSON object.
type Object = map[string]any

// A Position counts lines and UTF-16 units from zero.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range ends just before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Location is a range of a file.
type Location struct {
	URI   string
	Range Range
}

// A Diagnostic is what the server says of a range.
type Diagnostic struct {
	Range              Range
	Severity           int
	Source, Message    string
	Code               any
	RelatedInformation []struct{ Location Location }
}

type message struct {
	ID     *int
	Method string
	Params struct {
		URI         string
		Version     *int
		Diagnostics *[]Diagnostic
	}
	Result json.RawMessage
	Error  *struct{ Code int }
}

// An Editor talks to one server. Its methods fail the test if the server is silent for too long.
type Editor struct {
	t        testing.TB
	w        io.Writer
	received chan message
	lastID   int
	notices  []message // the diagnostics that have not been looked at
	buffers  map[string]*Buffer
}

// Connect returns an editor that has not yet said anything.
func Connect(t testing.TB, fromServer io.Reader, toServer io.Writer) *Editor {
	e := &Editor{t: t, w: toServer, received: make(chan message, 4096), buffers: map[string]*Buffer{}}
	go func() {
		defer close(e.received)
		for r := textproto.NewReader(bufio.NewReader(fromServer)); ; {
			header, err := r.ReadMIMEHeader()
			length, _ := strconv.Atoi(header.Get("Content-Length"))
			body, m := make([]byte, length), message{}
			if _, bodyErr := io.ReadFull(r.R, body); err != nil || bodyErr != nil || json.Unmarshal(body, &m) != nil {
				return
			}
			e.received <- m
		}
	}()
	return e
}

// Initialize begins the session.
func (e *Editor) Initialize() {
	e.Call("initialize", Object{"processId": nil, "rootUri": nil, "capabilities": Object{
		"textDocument": Object{"documentSymbol": Object{"hierarchicalDocumentSymbolSupport": true}},
	}}, nil)
	e.Notify("initialized", Object{})
}

func (e *Editor) send(m Object) {
	e.t.Helper()
	m["jsonrpc"] = "2.0"
	body, _ := json.Marshal(m)
	if _, err := fmt.Fprintf(e.w, "Content-Length: %d\r\n\r\n%s", len(body), body); err != nil {
		e.t.Fatal(err)
	}
}

func (e *Editor) receive() message {
	e.t.Helper()
	select {
	case m, ok := <-e.received:
		if !ok {
			e.t.Fatal("the server has hung up")
		}
		if m.Method == "textDocument/publishDiagnostics" {
			e.notices = append(e.notices, m)
		}
		return m
	case <-time.After(3 * time.Minute):
		e.t.Fatal("the server is silent")
	}
	return message{}
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	e.send(Object{"method": method, "params": params})
}

// Try makes a request, and returns the code of its error or zero. result may be nil.
func (e *Editor) Try(method string, params, result any) int {
	e.t.Helper()
	e.lastID++
	request := Object{"id": e.lastID, "method": method}
	if params != nil {
		request["params"] = params
	}
	for e.send(request); ; {
		switch m := e.receive(); {
		case m.Method != "" || m.ID == nil || *m.ID != e.lastID:
		case m.Error != nil:
			return m.Error.Code
		case m.Result == nil || result != nil && json.Unmarshal(m.Result, result) != nil:
			e.t.Fatalf("%s gave the result %q", method, m.Result)
		default:
			return 0
		}
	}
}

// Call makes a request that must succeed.
func (e *Editor) Call(method string, params, result any) {
	e.t.Helper()
	if code := e.Try(method, params, result); code != 0 {
		e.t.Fatalf("%s failed with the code %d", method, code)
	}
}

// Diagnostics returns the next ones that are published for a file, and if it is open, for its present version.
func (e *Editor) Diagnostics(path string) []Diagnostic {
	e.t.Helper()
	for seen := 0; ; seen++ {
		for seen == len(e.notices) {
			e.receive()
		}
		p, b := e.notices[seen].Params, e.buffers[path]
		if Path(p.URI) == path && (b == nil || p.Version == nil || *p.Version == b.version) {
			if e.notices = append(e.notices[:seen], e.notices[seen+1:]...); p.Diagnostics == nil {
				e.t.Fatal("the diagnostics are null")
			}
			return *p.Diagnostics
		}
	}
}

// URI returns that of a file.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Path is the inverse of URI.
func Path(uri string) string {
	u, err := url.Parse(uri)
	if err != nil {
		return uri
	}
	if rest := filepath.FromSlash(strings.TrimPrefix(u.Path, "/")); filepath.IsAbs(rest) { // it has a drive
		return rest
	}
	return filepath.FromSlash(u.Path)
}

// A Buffer is an open file.
type Buffer struct {
	*Editor
	Path, Text string
	version    int
}

// Open opens a file with some text, whatever is on disk.
func (e *Editor) Open(path, text string) *Buffer {
	e.buffers[path] = &Buffer{e, path, text, 1}
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": URI(path), "languageId": "tablegen", "version": 1, "text": text}})
	return e.buffers[path]
}

// Close closes the file without saving it.
func (b *Buffer) Close() {
	delete(b.buffers, b.Path)
	b.Notify("textDocument/didClose", b.Params())
}

// Params returns those of a request about the whole file.
func (b *Buffer) Params() Object { return Object{"textDocument": Object{"uri": URI(b.Path)}} }

// Find returns the range of the first occurrence of some text. If that has a | in it, the range starts there.
func (b *Buffer) Find(marked string) Range {
	b.t.Helper()
	text := strings.Replace(marked, "|", "", 1)
	at := strings.Index(b.Text, text)
	if at < 0 {
		b.t.Fatalf("%s has no %q", b.Path, text)
	}
	position := func(offset int) Position {
		before := b.Text[:offset]
		return Position{strings.Count(before, "\n"), len(utf16.Encode([]rune(before[strings.LastIndex(before, "\n")+1:])))}
	}
	return Range{position(at + max(strings.Index(marked, "|"), 0)), position(at + len(text))}
}

// Replace changes the first occurrence of some text, and sends only that change.
func (b *Buffer) Replace(old, typed string) {
	b.t.Helper()
	b.change(Object{"range": b.Find(old), "text": typed})
	b.Text = strings.Replace(b.Text, old, typed, 1)
}

// Set sends a whole new text.
func (b *Buffer) Set(text string) {
	b.Text = text
	b.change(Object{"text": text})
}

func (b *Buffer) change(change Object) {
	b.version++
	b.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": URI(b.Path), "version": b.version}, "contentChanges": []Object{change}})
}

// Ask makes a request, such as "hover", about the place that Find gives.
func (b *Buffer) Ask(method, marked string, result any) {
	b.t.Helper()
	params := b.Params()
	params["position"], params["context"] = b.Find(marked).Start, Object{"includeDeclaration": false, "triggerKind": 1}
	b.Call("textDocument/"+method, params, result)
}

// Await returns the next diagnostics of the file that include one from a source, or with "" any.
func (b *Buffer) Await(source string) []Diagnostic {
	b.t.Helper()
	for {
		diagnostics := b.Diagnostics(b.Path)
		for _, d := range diagnostics {
			if source == "" || d.Source == source {
				return diagnostics
			}
		}
	}
}
