package output

import "path/filepath"

// CountDeclarations returns how often Go files declare each package-level name.
func CountDeclarations(files map[string][]byte) map[string]int {
	counts := map[string]int{}
	for name, text := range files {
		if filepath.Ext(name) == ".go" {
			for _, declared := range declarations(text) {
				counts[declared]++
			}
		}
	}
	return counts
}
