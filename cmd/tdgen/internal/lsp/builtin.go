package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/internal/load"
)

// builtinCopies are read-only copies of the built-in files, which an editor could not otherwise open.
type builtinCopies struct {
	mu      sync.Mutex
	dir     string
	names   map[string]string // by the real path of the copy
	removed bool
}

// path returns the copy of a built-in file, or "" if there can be none.
func (b *builtinCopies) path(name, content string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, inside, isBuiltin := strings.Cut(name, "/")
	if !isBuiltin || b.removed {
		return ""
	}
	if b.dir == "" {
		dir, err := os.MkdirTemp("", "tdgen-built-in-")
		if err != nil {
			return ""
		}
		b.dir, b.names = realPath(dir), map[string]string{}
	}
	path := filepath.Join(b.dir, inside)
	if b.names[path] == "" {
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(content), 0o444) != nil {
			return ""
		}
		b.names[path] = name
	}
	return path
}

// original returns the name of the built-in file that a file is a copy of, or else the file.
func (b *builtinCopies) original(file string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if name := b.names[file]; name != "" {
		return name
	}
	return file
}

func (b *builtinCopies) holds(file string) bool { return b.original(file) != file }

func (b *builtinCopies) remove() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.removed = true; b.dir != "" {
		_ = os.RemoveAll(b.dir) // it is temporary, so the system will in the end
	}
}

// uriOf returns how the editor can open a file that has some content, or "".
func (w *workspace) uriOf(docs documents, file, content string) uri.URI {
	if doc := docs[file]; doc != nil {
		return doc.uri
	}
	if !load.IsOnDisk(file) {
		if file = w.builtins.path(file, content); file == "" {
			return ""
		}
	}
	return uri.File(file)
}
