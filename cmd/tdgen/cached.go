package main

import (
	"bytes"
	"io"

	"github.com/tdgen/tdgen/internal/load"
)

// A cacheEntry is a value, and what was printed on the way to it.
type cacheEntry[T any] struct {
	Notices  []byte // of loading
	Warnings []byte // of computing
	Value    T
}

// cached returns what compute makes of some definitions. A later run gets the
// value without loading them, if no file has changed, and prints the same on
// standard error. Errors are not kept.
//
// The name must differ for each value, so it includes any flag that compute uses.
// T goes through encoding/gob: only exported fields are kept, and an empty slice
// comes back nil.
func cached[T any](e *env, req load.Request, name string, compute func(*env, *load.Input) (T, error)) (T, error) {
	req = e.connect(req)
	if entry := new(cacheEntry[T]); load.Recall(req, name, entry) {
		e.announce(req, entry.Notices)
		_, _ = e.stderr.Write(entry.Warnings)
		return entry.Value, nil
	}
	l := e.loadOnce(req)
	if l.err != nil {
		var none T
		return none, l.err
	}
	printed := &transcript{screen: e.stderr}
	e.stderr = printed
	value, err := compute(e, l.input)
	e.stderr = printed.screen
	if err != nil {
		return value, err
	}
	return value, load.Remember(req, l.input, name, cacheEntry[T]{l.notices, printed.text.Bytes(), value})
}

// A transcript keeps a copy of what is printed.
type transcript struct {
	screen io.Writer
	text   bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.text.Write(data)
	return t.screen.Write(data)
}
