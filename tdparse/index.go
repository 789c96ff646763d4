package tdparse

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/tdparse/internal/eval"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// SymbolKind says what a Symbol is.
type SymbolKind uint8

// The kinds of Symbol.
const (
	ClassSymbol      = SymbolKind(eval.ClassName)
	MulticlassSymbol = SymbolKind(eval.MulticlassName)
	DefSymbol        = SymbolKind(eval.DefName)
	DefmSymbol       = SymbolKind(eval.DefmName)
	FieldSymbol      = SymbolKind(eval.FieldName)
	ParameterSymbol  = SymbolKind(eval.ParameterName)
	VariableSymbol   = SymbolKind(eval.VariableName) // a defvar, a defset, or that of a loop or operator
	TypeSymbol       = SymbolKind(eval.TypeName)     // a deftype
	FileSymbol       = TypeSymbol + 1                // what an include names
)

// A Range runs from Start to just before End, in one file.
type Range struct{ Start, End Pos }

// An Index knows where the names of a load are declared and used.
type Index struct {
	rs           *Records
	declarations []eval.Declaration // by position
	uses         []eval.Use
	globals      func() []global
}

func newIndex(rs *Records, symbols *eval.Symbols) *Index {
	slices.SortFunc(symbols.Declarations, func(a, b eval.Declaration) int { return cmp.Compare(a.Pos, b.Pos) })
	x := &Index{rs: rs, declarations: symbols.Declarations, uses: symbols.Uses}
	x.globals = sync.OnceValue(x.listGlobals)
	return x
}

// Index returns the index of a load that had Options.Editing, and otherwise nil.
func (rs *Records) Index() *Index { return rs.index }

// Source returns the text that positions in a file refer to: it has no byte order mark, and its lines end in "\n".
func (x *Index) Source(path string) string {
	for file := range x.readings(path) {
		return file.Text
	}
	return ""
}

// readings yields a file each time that it was included.
func (x *Index) readings(path string) iter.Seq[*source.File] {
	return func(yield func(*source.File) bool) {
		for _, file := range x.rs.files.Files() {
			if file.Path == path && !yield(file) {
				return
			}
		}
	}
}

// SymbolAt returns what the name at a place declares or refers to, or nil. The place may be just after the name.
func (x *Index) SymbolAt(at Pos) *Symbol {
	for file := range x.readings(at.File) {
		pos := file.At(at.Line, at.Col)
		if pos == 0 {
			continue
		}
		for i := range x.uses {
			if u := &x.uses[i]; u.Pos <= pos && pos-u.Pos <= maxNameLength && int(pos-u.Pos) <= len(x.rs.store.Name(u.Name)) {
				return x.target(u)
			}
		}
		if d := x.declarationBefore(pos); d != nil && d.Pos >= file.Base && int(pos-d.Pos) <= len(x.written(d)) {
			return x.declared(d)
		}
		for _, included := range x.rs.files.Files() {
			if from := included.IncludedAt; file.Base <= from && from <= pos && strings.Count(file.Text[from-file.Base:pos-file.Base], `"`) < 2 {
				start := position(x.rs.files, included.Base)
				return &Symbol{Kind: FileSymbol, Name: included.Path, Where: Range{start, start}, Whole: Range{start, start}, index: x}
			}
		}
	}
	return nil
}

// maxNameLength spares looking up the name of a use that is far away.
const maxNameLength = 1024

// declarationBefore returns the last declaration whose name starts at or before pos, or nil.
func (x *Index) declarationBefore(pos source.Pos) *eval.Declaration {
	i, _ := slices.BinarySearchFunc(x.declarations, pos+1, func(d eval.Declaration, pos source.Pos) int { return cmp.Compare(d.Pos, pos) })
	if i == 0 {
		return nil
	}
	return &x.declarations[i-1]
}

// statementAt returns the def or defm statement that a site of a record is in, or nil.
func (x *Index) statementAt(pos source.Pos) *eval.Declaration {
	i, _ := slices.BinarySearchFunc(x.declarations, pos, func(d eval.Declaration, pos source.Pos) int { return cmp.Compare(d.Pos, pos) })
	for j := min(i, len(x.declarations)-1); j >= 0; j-- {
		switch d := &x.declarations[j]; {
		case d.Kind != eval.DefName && d.Kind != eval.DefmName:
		case d.Start <= pos && pos <= d.End:
			return d
		case d.Start <= pos:
			return nil
		}
	}
	return nil
}

// target returns what a use refers to.
func (x *Index) target(u *eval.Use) *Symbol {
	switch u.Kind {
	case eval.ClassName, eval.MulticlassName, eval.DefName:
		return x.SymbolOf(x.rs.wrap(x.rs.store.RecordAt(u.Target)))
	case eval.FieldName:
		return x.declared(x.declarationBefore(x.rs.store.Event(x.rs.store.Declarer(u.Name)(ir.History(u.Target))).Pos))
	}
	return x.declared(x.declarationBefore(source.Pos(u.Target)))
}

// SymbolOf returns the symbol of a class, multiclass or def. That of a def that a defm made is at the outermost defm.
func (x *Index) SymbolOf(r *Record) *Symbol {
	d := x.declarationBefore(r.r.Site.Pos)
	if r.r.Class != nil {
		return x.declared(d)
	}
	s := &Symbol{index: x, Where: x.span(r.r.Site.Pos, 0), Whole: x.span(r.r.Site.Pos, 0)}
	if d = x.statementAt(r.r.Site.Pos); d != nil {
		s = x.declared(d)
	}
	s.Kind, s.Name, s.def = DefSymbol, r.Name(), r
	return s
}

// Declarations returns the symbols that a file declares, in order.
func (x *Index) Declarations(path string) []*Symbol {
	var symbols []*Symbol
	for file := range x.readings(path) {
		for i := range x.declarations {
			if d := &x.declarations[i]; file.Base <= d.Pos && int(d.Pos-file.Base) < len(file.Text) {
				symbols = append(symbols, x.declared(d))
			}
		}
		if len(symbols) > 0 {
			break
		}
	}
	return symbols
}

// Search yields the symbols that match, of all that any statement could name: classes,
// multiclasses, fields, top-level variables and types, named defms, and then the defs.
func (x *Index) Search(matches func(kind SymbolKind, name string) bool) iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) {
		for _, g := range x.globals() {
			switch {
			case g.def != nil:
				if matches(DefSymbol, g.name) && !yield(x.SymbolOf(g.def)) {
					return
				}
			case matches(SymbolKind(g.declaration.Kind), g.name) && !yield(x.declared(g.declaration)):
				return
			}
		}
	}
}

// A global is a def or a declaration that Search looks at.
type global struct {
	name        string
	declaration *eval.Declaration
	def         *Record
}

func (x *Index) listGlobals() []global {
	var globals []global
	var enclosing source.Pos // the end of the last record or multiclass
	for i := range x.declarations {
		d := &x.declarations[i]
		isLocal := d.Pos < enclosing || d.Start == d.End || d.Pos == d.After
		if d.Kind <= eval.DefmName {
			enclosing = max(enclosing, d.End)
		}
		if !isLocal && d.Kind != eval.DefName || d.Kind == eval.FieldName {
			globals = append(globals, global{name: x.written(d), declaration: d})
		}
	}
	for _, def := range x.rs.defs() {
		if !def.Anonymous() {
			globals = append(globals, global{name: def.Name(), def: def})
		}
	}
	return globals
}

// written returns the name in a declaration as it is written, or the keyword if there is none.
func (x *Index) written(d *eval.Declaration) string {
	switch {
	case d.Pos != d.After:
		file := x.rs.files.File(d.Pos)
		name, _, _ := strings.Cut(file.Text[d.Pos-file.Base:min(int(d.After-file.Base), len(file.Text))], "\n")
		name, _, _ = strings.Cut(name, "//")
		return strings.TrimRight(name, " \t")
	case d.Kind == eval.DefmName:
		return "defm"
	}
	return "def"
}

func (x *Index) span(pos source.Pos, length int) Range {
	start := position(x.rs.files, pos)
	return Range{start, Pos{start.File, start.Line, start.Col + length}}
}

func (x *Index) declared(d *eval.Declaration) *Symbol {
	s := &Symbol{Kind: SymbolKind(d.Kind), Name: x.written(d), index: x, declaration: d}
	s.Where = x.span(d.Pos, len(s.Name))
	if s.Whole = (Range{position(x.rs.files, d.Start), x.span(d.End, 1).End}); d.Start == d.End || s.Whole.End.File != s.Whole.Start.File {
		s.Whole = s.Where
	}
	if d.Type != nil {
		s.Type = x.rs.store.TypeName(d.Type)
	}
	if d.Value != ir.None && (d.Kind != eval.ParameterName || x.rs.store.Node(d.Value).Complete()) {
		s.Value = Value{x.rs, d.Value}
	}
	return s
}
