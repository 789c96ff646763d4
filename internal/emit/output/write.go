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
// a full disk, or an interrupt, changes nothing.
func Write(files []File) error { return replace(files, nil) }

// replace writes files and deletes others, as one step.
func replace(files []File, deleted []string) error {
	var regular []File
	for _, f := range files {
		switch info, err := os.Stat(f.Path); {
		case err != nil:
			regular = append(regular, f)
		case !info.Mode().IsRegular():
			// A pipe may block, so this comes before interrupts are held back.
			if err := f.writeInPlace(); err != nil {
				return err
			}
		case !f.IfChanged || !f.unchanged():
			// Renaming would otherwise replace a link.
			if f.Path, err = filepath.EvalSymlinks(f.Path); err != nil {
				return err
			}
			regular = append(regular, f)
		}
	}
	s := beginStaging()
	defer s.end()
	for _, f := range regular {
		if err := s.stage(f); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, withoutPath(err))
		}
	}
	return s.commit(deleted)
}

// withoutPath drops the name of a temporary file from an error.
func withoutPath(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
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
