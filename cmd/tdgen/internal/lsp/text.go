package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdparse"
)

// A text is the contents of a file, with "\n" at the ends of its lines. It converts between
// offsets, TableGen's columns, which count bytes, and the protocol's, which count UTF-16 units.
type text struct {
	content string
	starts  []int // of the lines
}

func newText(content string) *text {
	t := &text{content, make([]int, 1, strings.Count(content, "\n")+1)}
	for at := 0; ; {
		length := strings.IndexByte(content[at:], '\n')
		if length < 0 {
			return t
		}
		at += length + 1
		t.starts = append(t.starts, at)
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// plain returns text from an editor as TableGen should read it, with every character still on its line and column.
func plain(content string) string {
	if rest, marked := strings.CutPrefix(content, "\ufeff"); marked {
		content = " " + rest
	}
	return lineEnds.Replace(content)
}

// offset returns the offset of a position, or of the end of its line or of the text if it is past that.
func (t *text) offset(p protocol.Position) int {
	if int64(p.Line) >= int64(len(t.starts)) {
		return len(t.content)
	}
	start, units := t.starts[p.Line], uint32(0)
	for i, r := range t.content[start:] {
		if units >= p.Character || r == '\n' {
			return start + i
		}
		units += uint32(utf16.RuneLen(r))
	}
	return len(t.content)
}

func (t *text) line(offset int) int {
	next, _ := slices.BinarySearch(t.starts, offset+1)
	return next - 1
}

func (t *text) position(offset int) protocol.Position {
	line, units := t.line(offset), 0
	for _, r := range t.content[t.starts[line]:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

func (t *text) span(start, end int) protocol.Range {
	return protocol.Range{Start: t.position(start), End: t.position(max(start, end))}
}

// at returns the offset of a place that TableGen names.
func (t *text) at(p tdparse.Pos) int {
	return min(t.starts[min(max(p.Line, 1), len(t.starts))-1]+max(p.Col, 1)-1, len(t.content))
}

func (t *text) pos(file string, offset int) tdparse.Pos {
	line := t.line(offset)
	return tdparse.Pos{File: file, Line: line + 1, Col: offset - t.starts[line] + 1}
}

func isWord(c byte) bool { return c == '_' || c-'0' < 10 || (c|0x20)-'a' < 26 }

// word returns the bounds of the name that an offset is in or next to.
func (t *text) word(offset int) (start, end int) {
	for start = offset; start > 0 && isWord(t.content[start-1]); {
		start--
	}
	for end = offset; end < len(t.content) && isWord(t.content[end]); {
		end++
	}
	return start, end
}

// token returns the range to underline for a mistake at a place.
func (t *text) token(p tdparse.Pos) protocol.Range {
	start := t.at(p)
	rest, _, _ := strings.Cut(t.content[start:], "\n")
	return t.span(start, start+tokenLength(rest))
}

func (t *text) edit(change protocol.TextDocumentContentChangeEvent) *text {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangeWholeDocument:
		return newText(plain(change.Text))
	case *protocol.TextDocumentContentChangePartial:
		start := t.offset(change.Range.Start)
		return newText(plain(t.content[:start] + change.Text + t.content[max(start, t.offset(change.Range.End)):]))
	}
	return t
}

// A drift is how a text has changed since it was loaded. Its shifts are in order.
type drift []shift

// A shift is a part of the text that was replaced, by its offsets then and now.
type shift struct{ then, now struct{ start, end int } }

func driftOf(then, now string) drift {
	var d drift
	growth := 0
	for _, e := range udiff.Lines(then, now) {
		old, typed := then[e.Start:e.End], e.New
		for old != "" && typed != "" && old[0] == typed[0] {
			old, typed, e.Start = old[1:], typed[1:], e.Start+1
		}
		for old != "" && typed != "" && old[len(old)-1] == typed[len(typed)-1] {
			old, typed = old[:len(old)-1], typed[:len(typed)-1]
		}
		var s shift
		s.then.start, s.then.end = e.Start, e.Start+len(old)
		s.now.start, s.now.end = e.Start+growth, e.Start+growth+len(typed)
		d, growth = append(d, s), growth+len(typed)-len(old)
	}
	return d
}

// forward returns where an offset is now. One in text that is gone goes to where that was.
func (d drift) forward(offset int) int {
	for _, s := range slices.Backward(d) {
		if offset >= s.then.end {
			return offset - s.then.end + s.now.end
		} else if offset >= s.then.start {
			return s.now.start
		}
	}
	return offset
}

// back returns where an offset was then, unless it is in text that is new.
func (d drift) back(offset int) (int, bool) {
	for _, s := range slices.Backward(d) {
		if offset >= s.now.start {
			return offset - s.now.end + s.then.end, offset >= s.now.end
		}
	}
	return offset, true
}
