package load

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
)

// An includeGraph holds the names that each file includes, by its identity. It
// comes from a scan of the text, which is far cheaper than a load and also sees
// the includes that the preprocessor would skip.
type includeGraph map[string][]string

var includeDirective = regexp.MustCompile(`include\s*"([^"\n]+)"`)

// maxScan is the size of the largest file that is scanned. The load reports larger ones.
const maxScan = 64 << 20

// reach returns the identities of a file and of all that it includes.
func (g includeGraph) reach(file string, dirs []string) map[string]bool {
	seen := map[string]bool{}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		id := identity(queue[0])
		if seen[id] {
			continue
		}
		seen[id] = true
		for _, name := range g.namesIn(id) {
			if found, ok := resolve(name, dirs); ok {
				queue = append(queue, found)
			}
		}
	}
	return seen
}

func (g includeGraph) namesIn(id string) []string {
	names, scanned := g[id]
	if scanned {
		return names
	}
	if info, err := os.Stat(id); !isBuiltin(id) && (err != nil || !info.Mode().IsRegular() || info.Size() > maxScan) {
		return nil
	}
	text, _ := readFile(id) // the load reports a file that cannot be read
	previous, commented := 0, false
	for _, at := range includeDirective.FindAllSubmatchIndex(text, -1) {
		before := text[previous:at[0]]
		newline := bytes.LastIndexByte(before, '\n')
		commented = commented && newline < 0 || bytes.Contains(before[newline+1:], []byte("//"))
		if previous = at[1]; !commented {
			names = append(names, string(text[at[2]:at[3]]))
		}
	}
	g[id] = names
	return names
}

func resolve(name string, dirs []string) (string, bool) {
	if isBuiltin(name) || filepath.IsAbs(name) {
		return name, true
	}
	for _, dir := range dirs {
		if dir == builtinDir {
			if _, err := readFile(builtinPath(name)); err == nil && !exists(name) {
				return builtinPath(name), true
			}
		} else if path := filepath.Join(dir, name); exists(path) {
			return path, true
		}
	}
	return name, exists(name)
}
