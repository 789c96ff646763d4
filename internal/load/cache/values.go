package cache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/tdgen/tdgen/internal/base/bounded"
)

const (
	// MaxBytes bounds the size of all values together.
	MaxBytes = 256 << 20
	// blockSize is the least that a file takes on disk, which also bounds their number.
	blockSize = 4096
)

// Get returns what this build of the program last put under a key.
func Get(key string) ([]byte, bool) {
	path, ok := pathOf(key)
	if !ok {
		return nil, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	entry, err := bounded.ReadFile(path, MaxBytes)
	first, data, _ := bytes.Cut(entry, []byte("\n"))
	if err != nil || string(first) != header(path, data) {
		return nil, false
	}
	Touch(path)
	return data, true
}

// Put keeps data under a key, if it can. Another run sees all of it or none.
func Put(key string, data []byte) {
	path, ok := pathOf(key)
	if !ok || len(data) > MaxBytes/2 || os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	defer Values.Trim(MaxBytes, func(info fs.FileInfo) int64 { return info.Size() + blockSize })
	temp, err := os.CreateTemp(filepath.Dir(path), TempPattern)
	if err != nil {
		return
	}
	_, err = fmt.Fprintf(temp, "%s\n%s", header(path, data), data)
	if errors.Join(err, temp.Close()) != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name())
	}
}

// header is the first line of an entry. It ties the data to its key.
func header(path string, data []byte) string { return filepath.Base(path) + " " + Checksum(data) }

func pathOf(key string) (string, bool) {
	if Off() {
		return "", false
	}
	dir, dirErr := Values.Dir()
	build, buildErr := buildID()
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(build+"\n"+key)))
	return filepath.Join(dir, name), dirErr == nil && buildErr == nil
}

// buildID differs between any two builds of the program. The go command writes a
// hash of each executable near its start, which spares reading the rest.
var buildID = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	start := make([]byte, 32<<10)
	if _, err := io.ReadFull(program, start); err != nil {
		return "", err
	}
	if id := regexp.MustCompile(`/[\w-]{20}/[\w-]{20}/[\w-]{20}`).Find(start); id != nil {
		return string(id), nil
	}
	rest, err := io.ReadAll(program)
	return Checksum(start) + Checksum(rest), err
})
