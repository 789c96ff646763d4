package lsp

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A document is one version of an open file.
type document struct {
	*text
	uri     uri.URI
	path    string // as the editor knows it
	version int32
	saved   string // what was on disk when it was opened
}

// documents are the open files, by their real paths. The map is replaced, never changed, so work may keep it.
type documents map[string]*document

// A workspace is the open files and their projects.
type workspace struct {
	ctx       context.Context
	stop      func()
	request   load.Request
	publisher *publisher
	logf      func(format string, args ...any)
	builtins  builtinCopies

	mu       sync.Mutex
	docs     documents
	roots    map[string]string   // of each open file that is checked, by its real path
	projects map[string]*project // by root
}

func newWorkspace(ctx context.Context, req load.Request, p *publisher, logf func(string, ...any)) *workspace {
	w := &workspace{request: req, publisher: p, logf: logf, docs: documents{}, roots: map[string]string{}, projects: map[string]*project{}}
	w.ctx, w.stop = context.WithCancel(ctx)
	return w
}

func (w *workspace) close() {
	w.stop()
	w.builtins.remove()
}

// pathOf gives a buffer that has no file a place in the working directory.
func pathOf(u uri.URI) string {
	if u.IsFile() {
		return u.FsPath()
	}
	path, _ := filepath.Abs(url.QueryEscape(string(u)) + ".td")
	return path
}

// realPath is the same for all spellings of a file, which need not exist.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

// onDisk returns what has been saved of a file, which is nothing if it cannot be read.
func onDisk(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	saved, _ := bounded.ReadFile(path, tdparse.DefaultLimits().Source)
	return plain(string(saved))
}

func (w *workspace) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	doc := &document{newText(plain(item.Text)), item.URI, pathOf(item.URI), item.Version, onDisk(pathOf(item.URI))}
	file := realPath(doc.path)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.setDocument(file, doc)
	if w.builtins.holds(file) {
		w.publisher.publish(doc.uri, doc, nil)
		return
	}
	w.assign(file, load.RootOf(w.ctx, w.requestFor(w.docs), doc.path))
	w.changed(file, true)
}

func (w *workspace) didChange(params *protocol.DidChangeTextDocumentParams) {
	file := realPath(pathOf(params.TextDocument.URI))
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.docs[file] == nil {
		return
	}
	doc := *w.docs[file]
	doc.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		doc.text = doc.edit(change)
	}
	w.setDocument(file, &doc)
	w.changed(file, false)
}

// didSave matters only to a project that lacked the file: a load reads the buffer either way.
func (w *workspace) didSave(*protocol.DidSaveTextDocumentParams) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.projects {
		if p.isBroken() && p.isLoaded() {
			w.restart(p, true)
		}
	}
}

func (w *workspace) didClose(params *protocol.DidCloseTextDocumentParams) {
	file := realPath(pathOf(params.TextDocument.URI))
	w.mu.Lock()
	defer w.mu.Unlock()
	doc, p := w.docs[file], w.projects[w.roots[file]]
	w.setDocument(file, nil)
	w.publisher.publish(params.TextDocument.URI, nil, nil)
	if w.assign(file, ""); p != nil && (doc.content != onDisk(file) || p.isBroken() || !p.isLoaded()) {
		w.changed(file, false)
	}
}

func (w *workspace) didChangeOnDisk(params *protocol.DidChangeWatchedFilesParams) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, change := range params.Changes {
		if file := realPath(pathOf(change.URI)); w.docs[file] == nil {
			w.changed(file, true)
		}
	}
}

// setDocument replaces a document, or with nil removes it.
func (w *workspace) setDocument(file string, doc *document) {
	w.docs = maps.Clone(w.docs)
	if w.docs[file] = doc; doc == nil {
		delete(w.docs, file)
	}
}

// assign puts a file in the project of a root, or with "" in none. A project ends with its last file.
func (w *workspace) assign(file, root string) {
	old := w.projects[w.roots[file]]
	if w.roots[file] = root; root == "" {
		delete(w.roots, file)
	} else if w.projects[root] == nil {
		w.projects[root] = &project{root: root, checking: make(chan struct{}, 1)}
	}
	if old != nil && len(w.members(old)) == 0 {
		old.cancel()
		w.publishElsewhere(old, nil)
		delete(w.projects, old.root)
	}
}

// members returns the real paths of a project's open files.
func (w *workspace) members(p *project) (files []string) {
	for file, root := range w.roots {
		if root == p.root {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// changed restarts the projects that a file matters to. One that has just appeared may be what a broken project lacks.
func (w *workspace) changed(file string, appeared bool) {
	for _, p := range w.projects {
		switch isMember := w.roots[file] == p.root; {
		case p.isLoaded() && p.latest != nil && p.latest.isCurrent(file, w.docs[file]):
			if isMember {
				w.restart(p, false)
			}
		case isMember || p.latest == nil || p.latest.has(file) || appeared && p.isBroken():
			w.restart(p, true)
		}
	}
}
