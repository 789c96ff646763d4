package asmfile

import (
	"errors"
	"strings"

	"github.com/tdgen/tdgen/internal/objfile"
)

// maxMetadata bounds the bytes of YAML in a block, whose tree takes far more memory.
const maxMetadata = 16 << 20

func (a *assembler) addMetadata(start Statement, lines []Statement) *Error {
	if a.JoinCode {
		return nil
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	if text.Len() > maxMetadata {
		return start.errorf(0, "metadata may have at most %d bytes", maxMetadata)
	}
	document, err := objfile.ParseMetadata(text.String(), a.Object)
	if fault, ok := errors.AsType[*objfile.MetadataError](err); ok && 0 < fault.Line && fault.Line <= len(lines) {
		return lines[fault.Line-1].fault(fault.Column-1, fault)
	}
	var note []byte
	if err == nil {
		note, err = objfile.EncodeMetadata(document)
	}
	header := objfile.NoteSection()
	a.within(a.sectionFor(sectionKey{name: header.Name}, header), 0, func() { a.emit(note...) })
	return start.fault(0, err)
}
