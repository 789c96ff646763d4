package load

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/base/bounded"
)

// stdinName is what messages call the file "-".
const stdinName = "<stdin>"

// IsStdin reports whether a file name means standard input.
func IsStdin(name string) bool {
	return name == "-" || name == stdinName || name == "/dev/stdin" || name == "/dev/fd/0"
}

// A Session is what the requests of one command share: what pipes and devices
// gave, as they cannot be read again, and which of the cache's facts have been
// checked. The zero value is ready for use.
type Session struct {
	// Stdin is called at most once, for standard input. If it is nil, that is os.Stdin.
	Stdin func() io.Reader

	contents  sync.Map // a func() ([]byte, error) for each stream
	confirmed sync.Map // the facts that hold, as keys
	opened    sync.Map // the paths that were read, as keys
}

// Files returns, sorted, every file on disk that the session's requests read, which no
// output may replace. A request that the cache answered counts as if it had been loaded.
// Standard input, which may be redirected from a file, is "/dev/stdin".
func (s *Session) Files() []string {
	var files []string
	for path := range s.opened.Range {
		files = append(files, path.(string))
	}
	slices.Sort(files)
	return files
}

func (s *Session) noteRead(path string) {
	if IsStdin(path) {
		path = "/dev/stdin"
	}
	s.opened.Store(path, nil)
}

func (s *Session) read(path string, limit int64) ([]byte, error) {
	key, _ := filepath.Abs(path)
	read := func() ([]byte, error) { return bounded.ReadFile(path, limit) }
	if IsStdin(path) {
		key, read = stdinName, func() ([]byte, error) { return bounded.ReadAll(s.stdin(), limit) }
	}
	once, _ := s.contents.LoadOrStore(key, sync.OnceValues(read))
	return once.(func() ([]byte, error))()
}

func (s *Session) stdin() io.Reader {
	if s.Stdin == nil {
		return os.Stdin
	}
	return s.Stdin()
}
