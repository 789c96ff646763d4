package tdparse

import (
	"slices"
	"sort"
	"strings"

	"github.com/tdgen/tdgen/tdparse/internal/comment"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Doc returns the text of the comment just above a class, multiclass or def, or
// else of the one after its semicolon. For a def that a defm made, the comments
// of the defms come first, each as a paragraph.
func (r *Record) Doc() string {
	if r == nil {
		return ""
	}
	var paragraphs []string
	for _, site := range slices.Backward(r.r.Sites()) {
		// An instance such as Imm<8> is written inside the statement of another record.
		if r.r.Anonymous && site.Inner == nil && !r.rs.startsWith(site.Pos, "def") {
			return ""
		}
		if text := r.rs.commentAt(site.Pos); text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// FieldDoc is Doc for a field. The comment is that of the record's own
// declaration of the field, or else of the nearest ancestor's that has one.
func (r *Record) FieldDoc(field string) string {
	i := r.find(field)
	if i < 0 {
		return ""
	}
	name := r.r.Fields()[i].Name
	for _, event := range r.rs.store.Events(r.r.History) {
		if event.Field != name || event.Kind != ir.Declared {
			continue
		}
		if doc := r.rs.commentAt(event.Pos); doc != "" {
			return doc
		}
	}
	return ""
}

func (rs *Records) startsWith(pos source.Pos, keyword string) bool {
	if pos == 0 {
		return false
	}
	file := rs.files.File(pos)
	rest, found := strings.CutPrefix(file.Text[pos-file.Base:], keyword)
	return found && strings.IndexAny(rest, " \t\r\n:") == 0
}

// commentAt returns the comment of the statement that holds pos.
func (rs *Records) commentAt(pos source.Pos) string {
	if pos == 0 {
		return ""
	}
	file := rs.files.File(pos)
	cached, ok := rs.docs.Load(file)
	if !ok {
		cached, _ = rs.docs.LoadOrStore(file, comment.Scan(file.Text))
	}
	spans, offset := cached.([]comment.Span), int(pos-file.Base)
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	if i == len(spans) || spans[i].Start > offset {
		return ""
	}
	return spans[i].Text
}
