package load

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

var includeDirective = regexp.MustCompile(`include\s*"([^"\n]+)"`)

// reach returns the identities of a file and of all that it includes in a job.
// It scans the text, which is far cheaper than a load and also sees the includes
// that the preprocessor would skip.
func (p *planner) reach(j *job, file string) map[string]bool {
	dirs := p.searchPath(j)
	seen := map[string]bool{}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		id := p.identity(queue[0])
		if seen[id] {
			continue
		}
		seen[id] = true
		names, scanned := p.includes[id]
		if !scanned && !p.isFull() {
			text, _ := p.read(queue[0]) // the load reports a file that cannot be read
			names = includedNames(text)
			p.includes[id] = names
		}
		for _, name := range names {
			if found, ok := p.resolve(name, dirs); ok {
				queue = append(queue, found)
			}
		}
	}
	return seen
}

func includedNames(text []byte) (names []string) {
	previous, commented := 0, false
	for _, at := range includeDirective.FindAllSubmatchIndex(text, -1) {
		before := text[previous:at[0]]
		newline := bytes.LastIndexByte(before, '\n')
		commented = commented && newline < 0 || bytes.Contains(before[newline+1:], []byte("//"))
		if previous = at[1]; !commented {
			names = append(names, string(text[at[2]:at[3]]))
		}
	}
	return names
}

// resolve finds an included file. It spells the path as the load will, so that the file is read once.
func (p *planner) resolve(name string, dirs []string) (string, bool) {
	if isBuiltin(name) {
		return name, true
	}
	if filepath.IsAbs(name) {
		dirs = nil
	}
	for _, dir := range dirs {
		if dir == builtinDir {
			if builtin, ok := findBuiltin(name); ok && !p.exists(name) {
				return builtin, true
			}
		} else if path := strings.TrimSuffix(dir, "/") + "/" + name; p.exists(path) {
			return path, p.kind(path) == regular
		}
	}
	// A pipe that is included in a comment or a dead branch must stay unread.
	return name, p.kind(name) == regular
}
