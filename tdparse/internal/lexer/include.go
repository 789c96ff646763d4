package lexer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// openCost is what opening a file counts against the limit on source bytes, so
// that the limit also ends an explosion of tiny includes.
const openCost = 1024

// include reads the file name that follows the keyword and enters that file.
func (l *Lexer) include() {
	l.skipSpace()
	if l.peek(0) != '"' {
		fail(l.pos(), "expected a file name in quotes after 'include'")
	}
	name := l.quoted()
	l.lineStart = false
	l.Poll()
	path, data := l.find(name)
	l.includers = append(l.includers, l.input)
	l.checkCycle(path, name.Pos)
	if nesting := l.config.Limits.Nesting; int64(len(l.includers)) > nesting.Max {
		source.Abort(nesting.Exceeded(name.Pos, "the nesting of includes"))
	}
	l.open(path, name.Text, data, name.Pos)
}

// find looks for a file in the working directory, then in each include directory.
func (l *Lexer) find(name Token) (path string, data []byte) {
	dirs := []string{""}
	if !filepath.IsAbs(name.Text) {
		dirs = append(dirs, l.config.IncludeDirs...)
	}
	var unreadable error
	for _, dir := range dirs {
		if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
			dir += "/"
		}
		data, err := l.config.ReadFile(dir + name.Text)
		if err == nil {
			return dir + name.Text, data
		}
		if isTooLarge(err) {
			source.Abort(l.tooMuchSource(name.Text, name.Pos))
		}
		if unreadable == nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = err
		}
	}
	if unreadable != nil {
		fail(name.Pos, "cannot read include file '%s': %v", name.Text, unreadable)
	}
	if filepath.IsAbs(name.Text) {
		fail(name.Pos, "cannot find include file '%s'", name.Text)
	}
	dirs[0] = "the working directory"
	fail(name.Pos, "cannot find include file '%s'; searched %s", name.Text, strings.Join(dirs, ", "))
	return "", nil
}

// checkCycle refuses to re-enter an open file unless a macro has been defined
// since it was opened: nothing else could make the second reading differ.
func (l *Lexer) checkCycle(path string, pos source.Pos) {
	first := slices.IndexFunc(l.includers, func(in input) bool {
		return in.macroCount == len(l.macros) && in.file.Path == path
	})
	if first < 0 {
		return
	}
	var cycle []string
	for _, in := range l.includers[first:] {
		cycle = append(cycle, in.file.Path)
	}
	fail(pos, "include cycle: %s -> %s", strings.Join(cycle, " -> "), path)
}

func (l *Lexer) open(path, spelling string, data []byte, includedAt source.Pos) {
	if l.bytesRead += int64(len(data)) + openCost; l.bytesRead > l.config.Limits.Source.Max {
		source.Abort(l.tooMuchSource(path, includedAt))
	}
	isThis := func(listed string) bool {
		listed = filepath.Clean(listed)
		return listed == filepath.Clean(path) || listed == filepath.Clean(spelling)
	}
	file := &source.File{
		Path:       path,
		Text:       strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"),
		IncludedAt: includedAt,
		Overrides:  l.file != nil && l.file.Overrides || slices.ContainsFunc(l.config.Overrides, isThis),
		Library:    l.file != nil && l.file.Library || slices.ContainsFunc(l.config.Libraries, isThis),
	}
	l.config.Files.Add(file)
	l.input = input{file: file, text: file.Text, lineStart: true, macroCount: len(l.macros)}
}

func isTooLarge(err error) bool {
	_, is := errors.AsType[*bounded.LimitError](err)
	return is
}

// tooMuchSource blames the include of a file, or the start of the root.
func (l *Lexer) tooMuchSource(path string, includedAt source.Pos) error {
	if includedAt == 0 {
		root := &source.File{Path: path}
		l.config.Files.Add(root)
		includedAt = root.Base
	}
	return l.config.Limits.Source.Exceeded(includedAt, "the number of bytes of source read")
}

// closeFile returns to the including file and reports whether there was one.
func (l *Lexer) closeFile() bool {
	if n := len(l.conditionals); n > 0 {
		source.Abort(source.Errorf(l.pos(), "the file ends without an #endif").With(l.conditionals[n-1].pos, "to match this"))
	}
	n := len(l.includers)
	if n == 0 {
		return false
	}
	l.input, l.includers = l.includers[n-1], l.includers[:n-1]
	return true
}
