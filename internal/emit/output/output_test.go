package output

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const text = Header + "\n\npackage p\n"

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestACheckoutOnWindowsIsNotStale(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.go"), "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if changes, err := Plan(dir, map[string][]byte{"a.go": []byte(text)}); err != nil || len(changes) > 0 {
		t.Errorf("got changes %v and error %v", changes, err)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, "a.go")
	write(t, first, text)
	err := Apply(dir, []Change{
		{Path: first, New: []byte("changed")},
		{Path: filepath.Join(first, "cannot-exist.go"), New: []byte(text)},
	})
	after, _ := os.ReadFile(first)
	entries, _ := os.ReadDir(dir)
	if err == nil || string(after) != text || len(entries) != 1 {
		t.Errorf("got error %v, text %q and files %v", err, after, entries)
	}
}

func TestFilesMayShareADirectoryButNoName(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.go"), text+"type T int\nfunc (T) String() string\nconst (_ = iota; C)\n")
	for declaration, clashes := range map[string]bool{
		"func T()": true, "var A, C int": true,
		"type U int\nfunc (U) String() string\nvar _ U": false,
	} {
		if _, err := Plan(dir, map[string][]byte{"b.go": []byte(text + declaration)}); (err != nil) != clashes {
			t.Errorf("%q: got the error %v", declaration, err)
		}
	}
}

func TestGuard(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.td", "def A;")
	write(t, "main.go", "package main")
	write(t, "old_gen.go", text)
	if err := errors.Join(os.Link("a.td", "hard"), os.Symlink("a.td", "soft"), os.Symlink("main.go", "main.txt")); err != nil {
		t.Skip(err)
	}
	var inputs []Input
	for _, name := range []string{"a.td", os.DevNull} {
		info, _ := os.Stat(name)
		inputs = append(inputs, Input{name, info})
	}
	for path, refused := range map[string]bool{
		"a.td": true, "hard": true, "soft": true, "main.go": true, "main.txt": true,
		"new": false, "new.go": false, "old_gen.go": false, os.DevNull: false,
	} {
		if err := Guard(inputs, path); (err != nil) != refused {
			t.Errorf("%s: got the error %v", path, err)
		}
	}
}
