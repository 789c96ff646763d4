package lsp

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/tdparse"
)

// quickLoad is how long a load may take for a question to wait for it, and not be answered from the one before.
const quickLoad = 30 * time.Millisecond

// A query is the state that a request is answered from.
type query struct {
	*workspace
	docs  documents
	file  string      // the identity of the file that is asked about, if there is one
	snaps []*snapshot // those that have it, best first
	views map[loadedFile]*view
}

// ask starts to answer a request about a file, or with "" about all.
func (w *workspace) ask(ctx context.Context, u uri.URI) *query {
	q := &query{workspace: w, views: map[loadedFile]*view{}}
	if u != "" {
		q.file = w.builtins.original(realPath(pathOf(u)))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	q.docs = w.docs
	jsonrpc2.Async(ctx)
	for patience := time.After(quickLoad); ctx.Err() == nil && w.ctx.Err() == nil; {
		loaded, isFirst := w.awaited(q.file)
		if loaded == nil || patience == nil && !isFirst {
			break
		}
		w.mu.Unlock()
		select {
		case <-loaded:
		case <-ctx.Done():
		case <-patience:
			patience = nil
		}
		w.mu.Lock()
	}
	roots := slices.Sorted(maps.Keys(w.projects))
	if own := slices.Index(roots, w.roots[q.file]); own > 0 {
		roots[0], roots[own] = roots[own], roots[0]
	}
	for _, root := range roots {
		for _, snap := range w.projects[root].snapshots() {
			if q.file == "" || snap.has(q.file) {
				q.snaps = append(q.snaps, snap)
			}
		}
	}
	return q
}

// awaited returns a load that a question about a file should wait for, or nil: a quick one, or the first.
func (w *workspace) awaited(file string) (loaded chan struct{}, isFirst bool) {
	for _, p := range w.projects {
		if (file == "" || w.roots[file] == p.root) && !p.isLoaded() && (p.latest == nil || p.loadTime <= quickLoad) {
			return p.loaded, p.latest == nil
		}
	}
	return nil, false
}

// A view joins a file as it was loaded to the text that the editor has now.
type view struct {
	loadedFile
	snap      *snapshot
	uri       uri.URI // empty if the editor cannot open it
	then, now *text
	drift     drift
}

func (q *query) view(snap *snapshot, f loadedFile) *view {
	if q.views[f] == nil {
		file, then := identity(f.name), newText(f.source())
		v := &view{loadedFile: f, snap: snap, uri: q.uriOf(q.docs, file, then.content), then: then, now: then}
		if doc := q.docs[file]; doc != nil && doc.content != then.content {
			v.now, v.drift = doc.text, driftOf(then.content, doc.content)
		}
		q.views[f] = v
	}
	return q.views[f]
}

// ownViews yields the file that is asked about, as each snapshot has it.
func (q *query) ownViews() iter.Seq[*view] {
	return func(yield func(*view) bool) {
		for _, snap := range q.snaps {
			if !yield(q.view(snap, snap.files[q.file])) {
				return
			}
		}
	}
}

// span returns where a range is now, and whether it still has the same text.
func (v *view) span(r tdparse.Range) (now protocol.Range, isIntact bool) {
	start, end := v.then.at(r.Start), v.then.at(r.End)
	from := v.drift.forward(start)
	to := from
	if end > start { // what is typed just after it is no part of it
		to = max(from, min(v.drift.forward(end-1)+1, len(v.now.content)))
	}
	return v.now.span(from, to), v.now.content[from:to] == v.then.content[start:max(start, end)]
}

// locate returns where a range of the records that a view is of is now, in whichever file.
func (q *query) locate(from *view, r tdparse.Range) (at protocol.Location, isIntact bool) {
	v := q.view(from.snap, loadedFile{from.records, r.Start.File})
	now, isIntact := v.span(r)
	return protocol.Location{URI: v.uri, Range: now}, isIntact && v.uri != ""
}

// symbolsAt yields what each snapshot takes the name at a position to be. If none knows
// that place, since it is new or in a string, it yields what has that name.
func (q *query) symbolsAt(p protocol.Position) iter.Seq2[*view, *tdparse.Symbol] {
	return func(yield func(*view, *tdparse.Symbol) bool) {
		found := false
		for v := range q.ownViews() {
			if s := v.symbolAt(p); s != nil {
				if found = true; !yield(v, s) {
					return
				}
			}
		}
		for v := range q.ownViews() {
			if found {
				return
			}
			if s := v.namesake(p); s != nil && !yield(v, s) {
				return
			}
		}
	}
}

func (v *view) symbolAt(p protocol.Position) *tdparse.Symbol {
	start, end := v.now.word(v.now.offset(p))
	then, ok := v.drift.back(start)
	if from, to := v.then.word(min(max(then, 0), len(v.then.content))); !ok || v.then.content[from:to] != v.now.content[start:end] {
		return nil
	}
	return v.records.Index().SymbolAt(v.then.pos(v.name, then))
}

func (v *view) namesake(p protocol.Position) *tdparse.Symbol {
	start, end := v.now.word(v.now.offset(p))
	word := v.now.content[start:end]
	c := scan(v.now.content[:start])
	if word == "" || c.inComment || c.inString && !c.castsName() {
		return nil
	}
	if !c.inString && v.snap.err == nil && len(v.drift) == 0 {
		return nil // the load saw this word, and it was no name
	}
	wanted := c.expects()
	if c.inString {
		wanted = kinds(tdparse.DefSymbol)
	}
	for s := range v.records.Index().Search(func(kind tdparse.SymbolKind, name string) bool { return name == word && wanted.has(kind) }) {
		return s
	}
	return nil
}
