// Package source maps compact positions to files and lines, and carries the
// problems that the other phases find at them.
package source

import (
	"sort"
	"strings"
	"sync"
)

// Pos is a byte offset into the concatenation of every file read. The zero Pos
// is no position.
type Pos uint32

// File is one reading of a file: a file included twice is two Files.
type File struct {
	Path       string
	Text       string
	Base       Pos  // position of the first byte
	IncludedAt Pos  // zero for the root
	Overrides  bool // its definitions win over those of other files
	Library    bool // it sees no names but those of libraries

	index      sync.Once
	lineStarts []uint32
}

// Line returns the 1-based line and byte column of pos, and the line's text.
func (f *File) Line(pos Pos) (line, col int, text string) {
	f.index.Do(f.findLines)
	offset := uint32(pos - f.Base)
	line = sort.Search(len(f.lineStarts), func(i int) bool { return f.lineStarts[i] > offset })
	start := f.lineStarts[line-1]
	text, _, _ = strings.Cut(f.Text[start:], "\n")
	return line, int(offset-start) + 1, text
}

// At is the inverse of Line. It returns zero for a place that the file does not have.
func (f *File) At(line, col int) Pos {
	f.index.Do(f.findLines)
	if line < 1 || line > len(f.lineStarts) || col < 1 || col-1 > len(f.Text)-int(f.lineStarts[line-1]) {
		return 0
	}
	return f.Base + Pos(f.lineStarts[line-1]) + Pos(col-1)
}

func (f *File) findLines() {
	f.lineStarts = make([]uint32, 1, strings.Count(f.Text, "\n")+1)
	for i := range len(f.Text) {
		if f.Text[i] == '\n' {
			f.lineStarts = append(f.lineStarts, uint32(i+1))
		}
	}
}

// Set holds the files of one load. The lexer adds to it while the evaluator
// reads it.
type Set struct {
	mu    sync.RWMutex
	files []*File
	end   Pos
}

// Add gives f the next free range of positions, which includes one for its end.
func (s *Set) Add(f *File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.Base = s.end + 1
	s.end = f.Base + Pos(len(f.Text))
	s.files = append(s.files, f)
}

// File returns the file that holds pos, which must not be zero.
func (s *Set) File(pos Pos) *File {
	files := s.Files()
	return files[sort.Search(len(files), func(i int) bool { return files[i].Base > pos })-1]
}

// Files returns the files in the order they were opened.
func (s *Set) Files() []*File {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.files
}
