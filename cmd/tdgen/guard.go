package main

import (
	"io"
	"io/fs"
	"os"

	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/load"
)

// protect keeps the command from writing over a file, under any of its names.
func (e *env) protect(path string) {
	if load.IsStdin(path) {
		e.protectStdin(e.stdin)
	} else if info, err := os.Stat(path); err == nil {
		e.inputs = append(e.inputs, output.Input{Name: path, Info: info})
	}
}

func (e *env) protectStdin(stdin io.Reader) {
	if file, ok := stdin.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil {
			e.inputs = append(e.inputs, output.Input{Name: "<stdin>", Info: info})
		}
	}
}

// guard fails if a path names a file that the command has read so far, or
// hand-written Go. write calls it, so a command does only to fail before long work.
func (e *env) guard(paths ...string) error {
	for _, path := range e.loadedFiles() {
		e.protect(path)
	}
	return output.Guard(e.inputs, paths...)
}

// write is how every command writes files: all of them, or none.
func (e *env) write(files ...output.File) error {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	if err := e.guard(paths...); err != nil {
		return err
	}
	return output.Write(files)
}
