// Package mapped reads a large file without holding all of it in memory.
package mapped

import (
	"errors"
	"math"
	"os"
)

// A File is a file's bytes, which are read when they are first used. They must not be changed.
type File []byte

// Open fails for what cannot be mapped, such as a pipe or an empty file.
func Open(path string) (File, error) {
	info, err := os.Stat(path) // opening a pipe would use it up
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > math.MaxInt:
		return nil, errors.ErrUnsupported
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mapFile(file, int(info.Size()))
}
