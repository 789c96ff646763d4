package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/tdgen/tdgen/internal/base/bounded"
	"github.com/tdgen/tdgen/internal/load"
)

const defaultInputLimit = 256 << 20

// inputLimit bounds the bytes of each file that is not TableGen. The flag -limit sets it.
var inputLimit int64 = defaultInputLimit

// readInput reads a file, or standard input for "-", which the command then
// cannot write over. It also returns the name to use in messages.
func (e *env) readInput(path string) (name string, data []byte, err error) {
	e.protect(path)
	return e.readToUpdate(path)
}

// readToUpdate is readInput for a file that the user has asked to have rewritten.
func (e *env) readToUpdate(path string) (name string, data []byte, err error) {
	if name = path; path == standardStream {
		name = "<stdin>"
	}
	if load.IsStdin(path) {
		data, err = bounded.ReadAll(e.takeStdin(), inputLimit)
	} else {
		data, err = bounded.ReadFile(path, inputLimit)
	}
	if _, tooLarge := errors.AsType[*bounded.LimitError](err); tooLarge {
		err = fmt.Errorf("%s: %w (raise it with -limit input=N)", name, err)
	}
	return name, data, err
}

// readOnlyInput reads the one file that a command takes, which by default is standard input.
func (e *env) readOnlyInput(args []string) (name string, data []byte, err error) {
	switch len(args) {
	case 0:
		return e.readInput(standardStream)
	case 1:
		return e.readInput(args[0])
	}
	return "", nil, usagef("expected one file, not %d", len(args))
}

// takeStdin returns standard input. A second taker gets an error, not an empty file.
func (e *env) takeStdin() io.Reader {
	stdin := e.stdin
	e.protectStdin(stdin)
	e.stdin = spentInput{}
	return stdin
}

type spentInput struct{}

func (spentInput) Read([]byte) (int, error) {
	return 0, errors.New("standard input is needed twice; name a file for one of its uses")
}
