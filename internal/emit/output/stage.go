package output

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

var errInterrupted = errors.New("interrupted, so nothing was changed")

// tempName matches staged files. The go command ignores a name that starts with a dot.
var tempName = regexp.MustCompile(`^\.tdgen-\d+$`)

// A staging is a set of temporary files that are to replace others together.
// While it lasts, an interrupt stops the writing and not the process.
type staging struct {
	interrupts chan os.Signal
	claimed    map[string]func() // releases each directory
	renames    []rename
}

type rename struct{ from, to string }

func beginStaging() *staging {
	s := &staging{interrupts: make(chan os.Signal, 1), claimed: map[string]func(){}}
	for _, interrupt := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(interrupt) {
			signal.Notify(s.interrupts, interrupt)
		}
	}
	return s
}

func (s *staging) interrupted() error {
	if len(s.interrupts) > 0 {
		return errInterrupted
	}
	return nil
}

func (s *staging) stage(f File) error {
	dir := filepath.Dir(f.Path)
	if s.claimed[dir] == nil {
		s.claimed[dir] = claim(dir)
	}
	// Unlike os.CreateTemp, this leaves a new file's mode to the umask.
	temp, err := os.OpenFile(filepath.Join(dir, fmt.Sprint(".tdgen-", rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s.renames = append(s.renames, rename{temp.Name(), f.Path})
	if old, missing := os.Stat(f.Path); missing == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	return cmp.Or(err, f.Write(interruptible{temp, s}), temp.Close())
}

// commit puts the staged files in place. Once it has begun, it ignores interrupts.
func (s *staging) commit(deleted []string) error {
	if err := s.interrupted(); err != nil {
		return err
	}
	for ; len(s.renames) > 0; s.renames = s.renames[1:] {
		if err := os.Rename(s.renames[0].from, s.renames[0].to); err != nil {
			return err
		}
	}
	for _, path := range deleted {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func (s *staging) end() {
	for _, r := range s.renames {
		os.Remove(r.from)
	}
	for _, release := range s.claimed {
		release()
	}
	signal.Stop(s.interrupts)
}

type interruptible struct {
	file    *os.File
	staging *staging
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.staging.interrupted(); err != nil {
		return 0, err
	}
	return w.file.Write(p)
}

// removeDebris deletes the files that a killed run had staged. No run may be staging in dir.
func removeDebris(dir string) {
	entries, _ := os.ReadDir(dir) // debris that stays does no harm
	for _, entry := range entries {
		if entry.Type().IsRegular() && tempName.MatchString(entry.Name()) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
