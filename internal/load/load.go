package load

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/tdparse"
)

const (
	builtinDir  = "<built-in>"     // stands for defs.FS in paths
	commandLine = "<command line>" // the file that strings a root and its snippets together

	targetRoot = "AMDGPU.td"
	// definitions is the part of the built-in root that snippets build on. The
	// rest follows them, so that it encodes the instructions as they left them.
	definitions = "Definitions.td"
)

func builtinPath(name string) string { return builtinDir + "/" + name }

func isBuiltin(path string) bool { return strings.HasPrefix(filepath.ToSlash(path), builtinDir+"/") }

func builtinNames() []string {
	names, _ := fs.Glob(defs.FS, "*.td") // fails only for a bad pattern
	return names
}

// readFile reads a file on disk or a built-in one.
func readFile(path string) ([]byte, error) {
	if !isBuiltin(path) {
		return os.ReadFile(path)
	}
	text, err := defs.FS.ReadFile(filepath.ToSlash(path)[len(builtinDir)+1:])
	// A built-in file's includes must not find a user's files of the same names.
	return bytes.ReplaceAll(text, []byte("\ninclude \""), []byte("\ninclude \""+builtinDir+"/")), err
}

func (j job) searchPath(opts tdparse.Options) []string {
	dirs := slices.Concat(opts.IncludeDirs, j.dirs)
	for _, snippet := range j.snippets {
		dirs = append(dirs, filepath.Dir(snippet))
	}
	if _, inTree := findTree(j.root); !inTree {
		dirs = append(dirs, builtinDir)
	}
	return dirs
}

func (j job) load(ctx context.Context, opts tdparse.Options) (*tdparse.Records, error) {
	files := slices.Concat([]string{j.root}, j.snippets)
	if j.root == "" {
		files[0] = builtinPath(definitions)
		files = append(files, builtinPath(targetRoot))
	}
	opts.IncludeDirs = j.searchPath(opts)
	opts.Overrides = j.snippets
	opts.ReadFile = func(path string) ([]byte, error) {
		switch {
		case path == commandLine:
			return includeAll(files), nil
		case !slices.Contains(files, path) && j.shadows(path):
			return nil, fs.ErrNotExist
		}
		return readFile(path)
	}
	switch {
	case len(j.snippets) > 0:
		recs, err := tdparse.Load(ctx, commandLine, opts)
		if err != nil {
			return nil, snippetError{err}
		}
		return recs, nil
	case j.root == "":
		return tdparse.Load(ctx, builtinPath(targetRoot), opts)
	}
	return tdparse.Load(ctx, j.root, opts)
}

// A snippetError leaves out of an include chain the file that the user never wrote.
type snippetError struct{ error }

func (e snippetError) Unwrap() error { return e.error }

func (e snippetError) Error() string {
	lines := strings.Split(e.error.Error(), "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, commandLine) && strings.HasSuffix(line, "included from here")
	}), "\n")
}

// shadows reports whether a file in the working directory, which TableGen
// searches first, would hide the root's own file of that name.
func (j job) shadows(path string) bool {
	if j.root == "" || filepath.Base(path) != path {
		return false
	}
	own := filepath.Join(filepath.Dir(j.root), path)
	return identity(own) != identity(path) && exists(own)
}

func includeAll(files []string) []byte {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var text []byte
	for _, file := range files {
		text = append(text, `include "`+escape.Replace(file)+"\"\n"...)
	}
	return text
}
