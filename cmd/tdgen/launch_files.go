//go:build !bootstrap

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/launchio"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
	"github.com/tdgen/tdgen/internal/emit/output"
)

// readFiles reads those of the arguments, and of -want.
func (l *launcher) readFiles() error {
	fill := func(path string, read func(string) (string, []byte, error), fill func([]byte) error) error {
		if err := launchio.CheckFormat(path); err != nil || path == "" {
			return err
		}
		_, file, err := read(path)
		if err != nil {
			return err
		}
		return fill(file)
	}
	for _, a := range launchio.Buffers(l.arguments) {
		read := l.readInput
		if a.Output == standardStream {
			return usagef("argument %s: an output must be a file", a.Number)
		} else if a.Output != "" {
			read = l.readToUpdate
		}
		if err := cmp.Or(launchio.CheckFormat(a.Output), fill(a.Input, read, a.Fill)); err != nil {
			return err
		}
	}
	for _, w := range l.wants {
		if err := fill(w.File, l.readInput, w.Fill); err != nil {
			return err
		}
	}
	return nil
}

// prepareFiles finds before a long run what would keep a buffer from being compared or written.
func (l *launcher) prepareFiles(kernel *launch.Kernel) (outputs []output.File, err error) {
	if err := launchio.SettleTypes(l.arguments, kernel, l.wants); err != nil {
		return nil, err
	}
	for _, w := range l.wants {
		if err := w.Apply(array.Comparable, l.tolerance); err != nil {
			return nil, err
		}
	}
	var places []outputPlace
	for _, a := range launchio.Buffers(l.arguments) {
		if a.Output == "" {
			continue
		}
		place, err := placeOfOutput(a.Output)
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", a.Output, err)
		}
		if slices.ContainsFunc(places, place.isSameAs) {
			return nil, usagef("two arguments would write %s", a.Output)
		}
		if err := l.guard(a.Output); err != nil {
			return nil, err
		}
		places, outputs = append(places, place), append(outputs, output.File{Path: a.Output, Write: a.Write})
	}
	return outputs, nil
}

// An outputPlace is a file, or a name in a directory if there is none yet.
type outputPlace struct {
	info fs.FileInfo
	name string
}

func placeOfOutput(path string) (outputPlace, error) {
	info, err := os.Stat(path)
	if err != nil {
		info, err = os.Stat(filepath.Dir(path))
		return outputPlace{info, filepath.Base(path)}, err
	}
	if info.IsDir() {
		err = errIsDirectory
	}
	return outputPlace{info: info}, err
}

var errIsDirectory = errors.New("it is a directory")

// isSameAs lets several outputs go to a device, such as /dev/null.
func (p outputPlace) isSameAs(other outputPlace) bool {
	return p.name == other.name && os.SameFile(p.info, other.info) && p.info.Mode()&fs.ModeDevice == 0
}
