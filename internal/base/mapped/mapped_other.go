//go:build !linux && !darwin

package mapped

import (
	"errors"
	"os"
)

func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

// Release gives back the memory of what has been read. It can still be read again.
func (f File) Release() {}

// Close ends all use of the file's bytes.
func (f File) Close() error { return nil }
