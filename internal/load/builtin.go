package load

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/defs"
)

const (
	builtinDir = "<built-in>" // stands for defs.FS in paths

	targetRoot = "AMDGPU.td"
	// definitions is the part of the built-in root that snippets build on. The
	// rest follows them, so that it encodes the instructions as they left them.
	definitions = "Definitions.td"
)

// library is what a snippet over LLVM's target gets from the built-in files: the
// layers that the target has no classes for. Each of these loads by itself.
var library = []string{
	builtinPath("BuiltinsBase.td"), builtinPath("InstructionFacts.td"), builtinPath("Semantics.td"), builtinPath("Lowering.td"),
}

// builtinFiles maps each name of a built-in file to its place in defs.FS. A file
// in a folder also goes by its bare name, unless one at the top has that.
var builtinFiles = sync.OnceValue(func() map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{"*/*.td", "*.td"} {
		names, _ := fs.Glob(defs.FS, pattern) // fails only for a bad pattern
		for _, name := range names {
			files[name], files[path.Base(name)] = name, name
		}
	}
	return files
})

func builtinPath(name string) string { return builtinDir + "/" + name }

func isBuiltin(path string) bool { return strings.HasPrefix(filepath.ToSlash(path), builtinDir+"/") }

// findBuiltin returns the path of the built-in file that a name or path means.
func findBuiltin(name string) (string, bool) {
	file, ok := builtinFiles()[strings.TrimPrefix(filepath.ToSlash(name), builtinDir+"/")]
	return builtinPath(file), ok
}

func readBuiltin(path string) ([]byte, error) {
	path, ok := findBuiltin(path)
	if !ok {
		return nil, fs.ErrNotExist
	}
	text, err := defs.FS.ReadFile(strings.TrimPrefix(path, builtinDir+"/"))
	// A built-in file's includes must not find a user's files of the same names.
	text = bytes.ReplaceAll(append([]byte("\n"), text...), []byte("\ninclude \""), []byte("\ninclude \""+builtinDir+"/"))
	return text[1:], err
}
