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
	err := Apply([]Change{
		{Path: first, New: []byte("changed")},
		{Path: filepath.Join(first, "cannot-exist.go"), New: []byte(text)},
	})
	after, _ := os.ReadFile(first)
	entries, _ := os.ReadDir(dir)
	if err == nil || string(after) != text || len(entries) != 1 {
		t.Errorf("got error %v, text %q and files %v", err, after, entries)
	}
}
