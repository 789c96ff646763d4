package lsp

import (
	"context"
	"io/fs"
	"sync"
	"time"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/show"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A snapshot is the result of one load.
type snapshot struct {
	input    *load.Input
	err      error // its errors, which have spoilt some of the records
	loadTime time.Duration
	warnings []*tdparse.Diagnostic
	files    map[string]loadedFile // by real path, or for a built-in one by its name

	model func() (*model.Model, error)
	cards func() (*show.Source, error)
}

// A loadedFile is a file as some records know it.
type loadedFile struct {
	records *tdparse.Records
	name    string
}

func (f loadedFile) source() string { return f.records.Index().Source(f.name) }

// requestFor returns the request that reads the editor's buffers in place of their files.
func (w *workspace) requestFor(docs documents) load.Request {
	req := w.request
	req.Overlay = func(path string) ([]byte, error) {
		if doc := docs[path]; doc != nil {
			return []byte(doc.content), nil
		}
		return nil, fs.ErrNotExist
	}
	return req
}

// load loads the job's root over some documents. The snapshot is nil if the errors left nothing.
func (j *job) load(docs documents, found func(*tdparse.Diagnostic)) (*snapshot, error) {
	s := &snapshot{files: map[string]loadedFile{}}
	req := j.requestFor(docs)
	req.Files = nil
	for _, file := range j.members {
		req.Files = append(req.Files, j.docs[file].path)
	}
	var reporting sync.Mutex
	req.Fetching = func(step string) { j.logf("%s", step) }
	req.Options.Editing = &tdparse.Editing{Found: found}
	req.Options.Report = func(d *tdparse.Diagnostic) {
		reporting.Lock()
		defer reporting.Unlock()
		s.warnings = append(s.warnings, d)
	}
	if s.input, s.err = load.Edit(j.ctx, req, j.project.root); s.input == nil {
		return nil, s.err
	}
	for _, records := range s.input.Records {
		for _, name := range records.Files() {
			if file := identity(name); !s.has(file) {
				s.files[file] = loadedFile{records, name}
			}
		}
	}
	s.model = sync.OnceValues(func() (*model.Model, error) {
		return model.Build(model.Options{Facts: load.Facts()}, s.input.Records...)
	})
	session := j.workspace.ctx // hover may need the cards long after this job
	s.cards = sync.OnceValues(func() (*show.Source, error) { return s.readCards(session) })
	return s, s.err
}

// identity is the same for all spellings of a file in some records.
func identity(name string) string {
	if load.IsOnDisk(name) {
		return realPath(name)
	}
	return name
}

func (s *snapshot) readCards(ctx context.Context) (*show.Source, error) {
	m, err := s.model()
	if err != nil {
		return nil, err
	}
	var machine *mcset.Set
	if records, _ := mcset.Find(s.input.Records); records != nil {
		machine, _ = mcset.Extract(records, model.FileSet(nil).Holds) // without one, hover lacks only the encodings
	}
	return show.NewSource(ctx, s.input.Records, m, machine, "")
}

// warm does now the work that would slow the first search.
func (s *snapshot) warm() {
	for _, records := range s.input.Records {
		for range records.Index().Search(func(tdparse.SymbolKind, string) bool { return true }) {
			break
		}
	}
}

func (s *snapshot) has(file string) bool { return s.files[file].records != nil }

// isCurrent reports whether the snapshot has the text of a document, which may be nil.
func (s *snapshot) isCurrent(file string, doc *document) bool {
	return doc != nil && s.has(file) && s.files[file].source() == doc.content
}
