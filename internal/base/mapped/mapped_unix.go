//go:build linux || darwin

package mapped

import (
	"os"

	"golang.org/x/sys/unix"
)

func mapFile(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
}

// Release gives back the memory of what has been read. It can still be read again.
func (f File) Release() { _ = unix.Madvise(f, unix.MADV_DONTNEED) } // which is only advice

// Close ends all use of the file's bytes.
func (f File) Close() error { return unix.Munmap(f) }
