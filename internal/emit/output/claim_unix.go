//go:build unix && !aix

package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// claim marks a directory as one where files are being staged. Several runs can
// hold that mark, as under make -j, and one that finds itself alone clears debris.
func claim(dir string) (release func()) {
	file, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		removeDebris(dir)
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_SH) // where there are no locks, nobody clears debris either
	return func() { file.Close() }
}
