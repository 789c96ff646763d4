package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
)

// A Revision is the files of one commit of a user's own repository. Nothing in
// the repository is changed to read them.
type Revision struct {
	top     string
	objects map[string]string // of regular files, by their paths from top
	read    func(object string) ([]byte, error)
}

// OpenRevision finds a revision, such as HEAD~1, in the repository that holds a directory.
func OpenRevision(ctx context.Context, dir, name string) (*Revision, error) {
	own := repository{dir: dir, own: true}
	top, err := own.output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	own.dir = filepath.Clean(strings.TrimSuffix(top, "\n"))
	commit, err := own.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil || strings.HasPrefix(commit, "^") {
		return nil, fmt.Errorf("the repository at %s has no such commit", own.dir)
	}
	listing, err := own.output(ctx, "ls-tree", "-r", "-z", strings.TrimSpace(commit))
	if err != nil {
		return nil, err
	}
	r := &Revision{top: own.dir, objects: map[string]string{}}
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if mode, object, _ := strings.Cut(about, " blob "); strings.HasPrefix(mode, "100") {
			r.objects[path] = object
		}
	}
	var known sync.Map
	r.read = func(object string) ([]byte, error) {
		once, _ := known.LoadOrStore(object, sync.OnceValues(func() (string, error) { return own.output(ctx, "cat-file", "blob", object) }))
		text, err := once.(func() (string, error))()
		return []byte(text), err
	}
	return r, nil
}

func (r *Revision) object(path string) string {
	rest, _ := filepath.Rel(r.top, path) // a path on another drive is not in it
	return r.objects[filepath.ToSlash(rest)]
}

// Has reports whether the revision has a file, whose path is absolute and without links.
func (r *Revision) Has(path string) bool { return r.object(path) != "" }

// ReadFile returns what such a file held, or [fs.ErrNotExist].
func (r *Revision) ReadFile(path string) ([]byte, error) {
	if !r.Has(path) {
		return nil, fs.ErrNotExist
	}
	return r.read(r.object(path))
}
