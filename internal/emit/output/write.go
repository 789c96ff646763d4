package output

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is an output that may be too large to hold in memory.
type File struct {
	Path      string
	Write     func(io.Writer) error
	IfChanged bool // leave the file alone if it would not change
}

// Write replaces no file until all of them are complete, so a failure such as
// a full disk changes nothing.
func Write(files []File) error {
	staged := make([]string, len(files))
	defer func() {
		for _, temp := range staged {
			if temp != "" {
				os.Remove(temp)
			}
		}
	}()
	for i := range files {
		var err error
		if staged[i], err = files[i].stage(); err != nil {
			return err
		}
	}
	for i, temp := range staged {
		if temp != "" {
			if err := os.Rename(temp, files[i].Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// stage returns the temporary file that is to replace f.Path, if there is one.
func (f *File) stage() (string, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(f.Path); err == nil {
		if !info.Mode().IsRegular() {
			return "", f.writeInPlace()
		}
		if f.IfChanged && f.unchanged() {
			return "", nil
		}
		// Renaming would otherwise replace a link.
		if f.Path, err = filepath.EvalSymlinks(f.Path); err != nil {
			return "", err
		}
		mode = info.Mode().Perm()
	}
	// The go command ignores a name that starts with a dot.
	temp, err := os.CreateTemp(filepath.Dir(f.Path), ".tdgen-*")
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", f.Path, errors.Unwrap(err))
	}
	return temp.Name(), errors.Join(f.Write(temp), temp.Chmod(mode), temp.Close())
}

// writeInPlace writes to a device or a pipe.
func (f *File) writeInPlace() error {
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Write(file), file.Close())
}

func (f *File) unchanged() bool {
	file, err := os.Open(f.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	have, want := sha256.New(), sha256.New()
	_, err = io.Copy(have, file)
	return err == nil && f.Write(want) == nil && bytes.Equal(have.Sum(nil), want.Sum(nil))
}
