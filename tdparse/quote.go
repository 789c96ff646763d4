package tdparse

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// ErrorIn returns an error about one byte of a field that holds a string or
// code, for a back end that reads a language of its own there. It points at the
// place where that text is written, in the record's file or an ancestor's. For
// text that was pasted together it points at the record, and quotes the line.
func (r *Record) ErrorIn(field string, offset int, message string) *Diagnostic {
	if r == nil {
		return &Diagnostic{Message: message}
	}
	text := r.Value(field).Text()
	offset = min(max(offset, 0), len(text))
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[lineStart:], "\n")

	problem := &source.Problem{Message: message}
	if pos := r.findText(text); pos != 0 {
		problem.Pos = pos + source.Pos(offset)
	} else if pos := r.findText(line); pos != 0 {
		problem.Pos = pos + source.Pos(offset-lineStart)
	} else if sites := r.r.Sites(); len(sites) > 0 {
		problem.Pos = sites[len(sites)-1].Pos
		problem.Message += ", in `" + strings.TrimSpace(line[:min(len(line), 2*excerptReach)]) + "`"
	}
	return newDiagnostic(r.rs.files, problem)
}

// findText returns the position of text, or zero. It looks first after the start
// of the record and of each ancestor, and then before, where a let or defvar is.
func (r *Record) findText(text string) source.Pos {
	if strings.TrimSpace(text) == "" {
		return 0
	}
	var starts []source.Pos
	for _, owner := range slices.Backward(append(r.Superclasses(), r)) {
		for _, site := range owner.r.Sites() {
			if site.Pos != 0 {
				starts = append(starts, site.Pos)
			}
		}
	}
	for _, start := range starts {
		file := r.rs.files.File(start)
		if at := strings.Index(file.Text[start-file.Base:], text); at >= 0 {
			return start + source.Pos(at)
		}
		if at := strings.LastIndex(file.Text, text); at >= 0 {
			return file.Base + source.Pos(at)
		}
	}
	return 0
}
