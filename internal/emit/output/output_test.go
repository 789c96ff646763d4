package output

import (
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
	if changes, err := Plan(dir, map[string][]byte{"a.go": []byte(text)}, true); err != nil || len(changes) > 0 {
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
		if _, err := Plan(dir, map[string][]byte{"b.go": []byte(text + declaration)}, false); (err != nil) != clashes {
			t.Errorf("%q: got the error %v", declaration, err)
		}
	}
}

func TestAnInputIsProtectedByAnyName(t *testing.T) {
	dir := t.TempDir()
	input, link := filepath.Join(dir, "a.td"), filepath.Join(dir, "link")
	write(t, input, "def A;")
	if err := os.Link(input, link); err != nil {
		t.Skip(err)
	}
	if Protect([]string{"<built-in>/x.td", input}, filepath.Join(dir, "new"), link) == nil {
		t.Error("a link to the input may be overwritten")
	}
	if err := Protect([]string{input, os.DevNull}, filepath.Join(dir, "new"), os.DevNull); err != nil {
		t.Error(err)
	}
}
