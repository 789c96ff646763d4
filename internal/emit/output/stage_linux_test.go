package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()] = string(text)
	}
	return files
}

func saying(path, text string) File {
	return File{Path: path, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

func TestAnInterruptLeavesTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a"), "old")
	err := Write([]File{saying(filepath.Join(dir, "a"), "new"), {Path: filepath.Join(dir, "b"), Write: func(w io.Writer) error {
		err := syscall.Kill(os.Getpid(), syscall.SIGTERM)
		for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			_, err = io.WriteString(w, "more")
		}
		return err
	}}})
	if diff := cmp.Diff(map[string]string{"a": "old"}, contents(t, dir)); diff != "" || !errors.Is(err, errInterrupted) {
		t.Errorf("got the error %v and (-want +got):\n%s", err, diff)
	}
}

func TestDebrisIsClearedAndLiveFilesAreNot(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".tdgen-123"), "left by a kill")
	write(t, filepath.Join(dir, ".tdgen-notes"), "mine")
	if err := Apply(dir, nil); err != nil || len(contents(t, dir)) != 1 {
		t.Fatalf("got the error %v and the files %v", err, contents(t, dir))
	}
	// A second run starts and ends while the first has a file staged.
	err := Write([]File{saying(filepath.Join(dir, "a"), "first"), {Path: filepath.Join(dir, "empty"), Write: func(io.Writer) error {
		return Write([]File{saying(filepath.Join(dir, "b"), "second")})
	}}})
	want := map[string]string{".tdgen-notes": "mine", "a": "first", "b": "second", "empty": ""}
	if diff := cmp.Diff(want, contents(t, dir)); diff != "" || err != nil {
		t.Errorf("got the error %v and (-want +got):\n%s", err, diff)
	}
}

func TestNewFilesObeyTheUmaskAndOldOnesKeepTheirMode(t *testing.T) {
	dir := t.TempDir()
	defer syscall.Umask(syscall.Umask(0o022))
	write(t, filepath.Join(dir, "old"), "")
	syscall.Umask(0o077)
	for name, want := range map[string]os.FileMode{"old": 0o644, "new": 0o600} {
		path := filepath.Join(dir, name)
		if err := Write([]File{saying(path, "text")}); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode() != want {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode(), want)
		}
	}
}
