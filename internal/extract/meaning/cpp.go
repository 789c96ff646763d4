package meaning

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

var layout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|\s+`) })

// Digest names a piece of C++, whatever its comments and spaces.
func Digest(code string) string {
	sum := sha256.Sum256([]byte(layout().ReplaceAllString(code, "")))
	return hex.EncodeToString(sum[:6])
}

// stillStands fails if the tree has another version of a C++ function that a record stands for.
func (s *Set) stillStands(r *tdparse.Record) error {
	for _, name := range record.Texts(r.Value("StandsFor")) {
		outcome, known := s.lapsed.Load(name)
		if !known {
			outcome, _ = s.lapsed.LoadOrStore(name, s.compare(name))
		}
		if err, lapsed := outcome.(error); lapsed {
			return err
		}
	}
	return nil
}

func (s *Set) compare(function string) error {
	for _, l := range s.layers {
		r := l.cpp[function]
		if r == nil {
			continue
		}
		text := s.file(r.Value("File").Text())
		if text == nil {
			return nil
		}
		if digest := Digest(string(methods(text, function))); !slices.Contains(record.Texts(r.Value("Digests")), digest) {
			return &MissingError{What: function + " (digest " + digest + ")", Why: "its C++ has changed since its meaning was written"}
		}
		return nil
	}
	return &MissingError{What: function, Why: "no CppFunction has its digest"}
}

func (s *Set) file(name string) []byte {
	if s.ReadCpp == nil {
		return nil
	}
	read, _ := s.files.LoadOrStore(name, sync.OnceValue(func() []byte { return s.ReadCpp(name) }))
	return read.(func() []byte)()
}

// methods returns the definitions of every method of a name. In LLVM's style a
// definition starts at the margin, and ends at the next closing brace there.
func methods(text []byte, name string) (found []byte) {
	marker, inside := []byte("::"+name+"("), false
	for line := range bytes.Lines(text) {
		before, _, mentions := bytes.Cut(line, marker)
		if mentions && !bytes.ContainsAny(line[:1], " \t/") && !bytes.Contains(before, []byte("(")) {
			inside = true
		}
		switch {
		case inside && line[0] == '}':
			found, inside = append(found, '}'), false
		case inside:
			found = append(found, line...)
		}
	}
	return found
}
