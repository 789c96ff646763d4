// Package bounded reads input that may be huge, or have no end.
package bounded

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// A LimitError says that an input has more bytes than it may.
type LimitError struct{ Limit int64 }

func (e *LimitError) Error() string { return fmt.Sprintf("it exceeds the limit of %d bytes", e.Limit) }

// ReadFile reads a file, pipe or device of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil || !info.Mode().IsRegular():
		return ReadAll(file, limit)
	case info.Size() > limit:
		return nil, &LimitError{limit}
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	err = copyAtMost(data, file, limit)
	return data.Bytes(), err
}

// ReadAll reads a stream of at most limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	var data pieces
	if err := copyAtMost(&data, r, limit); err != nil {
		return nil, err
	}
	return bytes.Join(data, nil), nil
}

func copyAtMost(w io.Writer, r io.Reader, limit int64) error {
	if n, err := io.Copy(w, io.LimitReader(r, limit)); err != nil || n < limit {
		return err
	}
	if more, _ := io.ReadFull(r, make([]byte, 1)); more > 0 {
		return &LimitError{limit}
	}
	return nil
}

// pieces grows without moving what it holds, so refusing a stream takes no more memory than the limit.
type pieces [][]byte

func (p *pieces) Write(data []byte) (int, error) {
	*p = append(*p, bytes.Clone(data))
	return len(data), nil
}
