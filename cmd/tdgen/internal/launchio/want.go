package launchio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
)

// A Want is what a buffer should hold after the run.
type Want struct {
	File string // "" if the command line has the list itself

	argument *Argument
	array    *array.Array
}

// ParseWant reads "N=FILE" or "N=LIST". N is the number of a buffer, or of an argument that has just one.
func ParseWant(text string, arguments []*Argument) (w *Want, err error) {
	number, source, _ := strings.Cut(text, "=")
	if source == "" {
		return nil, errors.New("expected N=FILE, as in 2=y.npy")
	}
	buffers := slices.DeleteFunc(Buffers(arguments), func(a *Argument) bool { return !strings.HasPrefix(a.Number+".", number+".") })
	switch {
	case len(buffers) == 0:
		return nil, fmt.Errorf("there is no buffer among the arguments with the number %.20q; they count from 1", number)
	case len(buffers) > 1:
		return nil, fmt.Errorf("argument %s has several buffers; name one, as in %s", number, buffers[0].Number)
	case !list.MatchString(source):
		return &Want{File: source, argument: buffers[0]}, nil
	}
	w = &Want{argument: buffers[0]}
	w.array, err = (&parser{listRoom: maxListBytes}).parseArray(source)
	return w, err
}

// Fill gives the Want the contents of its File.
func (w *Want) Fill(file []byte) (err error) {
	w.array, err = decode(w.File, file)
	return err
}

// Apply calls [array.Compare] or [array.Comparable] on the buffer and what is wanted of it.
func (w *Want) Apply(compare func(got, want *array.Array, tolerance array.Tolerance) error, tolerance array.Tolerance) error {
	got, source := *w.argument.buffer, "the list"
	if w.argument.isRaw && w.array.Type != launch.Raw {
		got.Type = launch.Raw
	}
	if w.File != "" {
		source = w.File
	}
	if err := compare(&got, w.array, tolerance); err != nil {
		return fmt.Errorf("argument %s does not match %s: %w", w.argument.Number, source, err)
	}
	return nil
}
