package load

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/internal/load/cache"
	"github.com/tdgen/tdgen/tdparse"
)

// A disk is the only way by which a load looks at files. It asks each question
// once, so a load sees one state of each file, and it keeps the answers: while
// they stay the same, so does the result.
type disk struct {
	session *Session
	limit   int64 // on the bytes of one file
	overlay func(path string) ([]byte, error)

	mu      sync.Mutex
	answers map[question]answer
	facts   []fact // the same, in the order they were learnt
	held    int64  // the bytes of all contents
}

type question struct {
	About topic
	Path  string
}

type topic uint8

const (
	aboutKind topic = iota
	aboutContent
	aboutEntries
	aboutRealPath
)

type answer struct {
	text    string // for a content, its checksum or its error
	content []byte
	err     error
}

// A fact is an answer as the cache keeps it.
type fact struct {
	Question question
	Answer   string
}

// The kinds of file. One that cannot be examined has the reason as its kind.
const (
	missing   = "missing"
	regular   = "regular"
	directory = "directory"
	stream    = "stream"
)

func newDisk(req Request) *disk {
	return &disk{
		session: cmp.Or(req.Session, new(Session)),
		limit:   cmp.Or(max(req.Options.Limits.Source, 0), tdparse.DefaultLimits().Source),
		overlay: req.Overlay,
		answers: map[question]answer{},
	}
}

func (d *disk) ask(about topic, path string) answer {
	q := question{about, path}
	d.mu.Lock()
	defer d.mu.Unlock()
	a, known := d.answers[q]
	if !known {
		a = d.look(q)
		d.answers[q], d.facts = a, append(d.facts, fact{q, a.text})
		d.held += int64(len(a.content))
	}
	return a
}

// confirms reports whether facts still hold. It stops at the first that does
// not, as a load that got another answer might never ask the later questions.
func (d *disk) confirms(facts []fact) bool {
	buffer := make([]byte, 64<<10)
	for _, f := range facts {
		if _, checked := d.session.confirmed.Load(f); checked {
			continue
		}
		unchanged := f.Question.About == aboutContent && d.overlay == nil && d.hasChecksum(f.Question.Path, f.Answer, buffer)
		if !unchanged && d.look(f.Question).text != f.Answer {
			return false
		}
		d.session.confirmed.Store(f, nil)
	}
	return true
}

// hasChecksum checks a regular file through a buffer, to spare the memory that reading it whole would take.
func (d *disk) hasChecksum(path, want string, buffer []byte) bool {
	if kindOf(path) != regular {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	d.session.noteRead(path)
	var sum cache.Summer
	_, err = io.CopyBuffer(&sum, io.LimitReader(file, d.limit), buffer)
	return err == nil && sum.String() == want
}

// overlaid answers a question on a file that the overlay has.
func (d *disk) overlaid(q question) (a answer, ok bool) {
	if d.overlay == nil || q.About != aboutKind && q.About != aboutContent || isImaginary(q.Path) {
		return a, false
	}
	// The file may be gone from the disk, so its directory's links are followed first.
	dir, name := filepath.Split(q.Path)
	switch content, err := d.overlay(realPathOf(filepath.Join(realPathOf(cmp.Or(dir, ".")), name))); {
	case errors.Is(err, fs.ErrNotExist):
		return a, false
	case q.About == aboutKind:
		return answer{text: regular}, true
	case err != nil:
		return answer{text: err.Error(), err: err}, true
	default:
		return answer{text: cache.Checksum(content), content: content}, true
	}
}

func (d *disk) look(q question) answer {
	if a, ok := d.overlaid(q); ok {
		return a
	}
	switch q.About {
	case aboutKind:
		return answer{text: kindOf(q.Path)}
	case aboutEntries:
		return answer{text: strings.Join(entriesOf(q.Path), "\x00")}
	case aboutRealPath:
		return answer{text: realPathOf(q.Path)}
	}
	read := bounded.ReadFile
	if kindOf(q.Path) == stream {
		read = d.session.read
	}
	content, err := read(q.Path, d.limit)
	if err != nil {
		return answer{text: err.Error(), err: err}
	}
	d.session.noteRead(q.Path)
	return answer{text: cache.Checksum(content), content: content}
}

func kindOf(path string) string {
	if IsStdin(path) {
		return stream
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return missing
	case err != nil:
		return cmp.Or(errors.Unwrap(err), err).Error()
	case info.IsDir():
		return directory
	case info.Mode().IsRegular():
		return regular
	}
	return stream
}

func entriesOf(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // one that cannot be read offers nothing
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name()+"/")
		} else if filepath.Ext(entry.Name()) == ".td" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func realPathOf(path string) string {
	// Links come first, since ".." from a link leads to the parent of its target.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if filepath.IsAbs(path) {
		return path
	}
	here, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(here); err == nil {
		here = resolved
	}
	return filepath.Join(here, path)
}

func (d *disk) kind(path string) string { return d.ask(aboutKind, path).text }

func (d *disk) exists(path string) bool {
	kind := d.kind(path)
	return kind == regular || kind == directory || kind == stream
}

// read reads a file on disk, a stream or a built-in file.
func (d *disk) read(path string) ([]byte, error) {
	if isBuiltin(path) {
		return readBuiltin(path)
	}
	a := d.ask(aboutContent, path)
	return a.content, a.err
}

// isFull reports whether more has been read than a load may read.
func (d *disk) isFull() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.held > d.limit
}

// list returns the .td files in a directory, and its directories with a slash after each.
func (d *disk) list(dir string) []string {
	return strings.FieldsFunc(d.ask(aboutEntries, dir).text, func(r rune) bool { return r == 0 })
}

// realPath returns an absolute path without links.
func (d *disk) realPath(path string) string { return d.ask(aboutRealPath, path).text }

// identity is the same for all spellings of a path.
func (d *disk) identity(path string) string {
	switch {
	case isBuiltin(path):
		path, _ = findBuiltin(path)
		return path
	case IsStdin(path):
		return stdinName
	case path == "" || path == commandLine || filepath.IsAbs(path) && d.kind(path) == stream:
		return path
	}
	// The file's own name stays, as a link may sit in a tree that its target does not.
	return filepath.Join(d.realPath(filepath.Dir(path)), filepath.Base(path))
}

func (d *disk) same(a, b string) bool { return d.identity(a) == d.identity(b) }
