//go:build unix

package jit

import "golang.org/x/sys/unix"

// mapCode returns a copy of code that can be executed, and no longer written.
func mapCode(code []byte) ([]byte, error) {
	text, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	copy(text, code)
	if err := unix.Mprotect(text, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(text)
		return nil, err
	}
	return text, nil
}

func unmapCode(text []byte) { _ = unix.Munmap(text) } // it fails only for what was not mapped
