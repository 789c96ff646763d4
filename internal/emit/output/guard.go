package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An Input is a file that a command has read.
type Input struct {
	Name string
	Info fs.FileInfo
}

// Guard fails if writing to one of some paths would lose an input or hand-written Go.
func Guard(inputs []Input, paths ...string) error {
	for _, path := range paths {
		written, err := os.Stat(path)
		if err != nil || !written.Mode().IsRegular() {
			continue
		}
		for _, input := range inputs {
			if os.SameFile(input.Info, written) {
				return fmt.Errorf("writing %s would overwrite the input %s", path, input.Name)
			}
		}
		if err := guardGo(path); err != nil {
			return err
		}
	}
	return nil
}

func guardGo(path string) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !strings.EqualFold(filepath.Ext(resolved), ".go") {
		return nil // a file that cannot be found cannot be replaced
	}
	text, err := read(path)
	if err == nil && !IsGenerated(text) {
		return handWritten(path)
	}
	return err
}

func handWritten(path string) error {
	return fmt.Errorf("%s does not start with tdgen's header, so it is left alone; move it or choose another output", path)
}
