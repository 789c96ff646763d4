package output

import (
	"bytes"
	"slices"
	"strings"
)

// A Kind says what a generated file is part of. Its second line records it, so
// that a command can tell its own stale files from those of another command.
type Kind string

// The kinds.
const (
	Target  Kind = "target"  // a directory's builtins, intrinsics and instructions
	Classes Kind = "classes" // a directory's classes and tables
	Single  Kind = "file"    // a file that holds all of one command's output
)

const (
	kindPrefix   = "//tdgen:output "
	markedHeader = Header + "\n" + kindPrefix
)

func isMarked(text []byte) bool { return bytes.HasPrefix(text, []byte(markedHeader)) }

// unmarked has the files that went into a directory before the kind was recorded.
var unmarked = map[Kind][]string{
	Target: {
		"builtins", "deprecated", "encodings", "instructions", "intrinsics", "layouts", "lowering",
		"machine", "operands", "operations", "processors", "registers", "semantics",
	},
	Classes: {"classes", "defs", "support", "tables"},
}

// kindOf returns the kind of a generated file.
func kindOf(name string, text []byte) Kind {
	if isMarked(text) {
		kind, _, _ := bytes.Cut(text[len(markedHeader):], []byte("\n"))
		return Kind(bytes.TrimSpace(kind))
	}
	if part, isPart := strings.CutSuffix(name, partSuffix); isPart {
		for kind, parts := range unmarked {
			if slices.Contains(parts, part) {
				return kind
			}
		}
	}
	return Single
}
