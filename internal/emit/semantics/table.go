// Package semantics writes operations as Go: the tables that the engine takes,
// the compiled scans, and the package of the built-in ones.
package semantics

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// The import paths of the run time.
const (
	EnginePath = "github.com/tdgen/tdgen/gen/engine"
	ALUPath    = "github.com/tdgen/tdgen/gen/alu"
	WavePath   = "github.com/tdgen/tdgen/gen/wave"
)

// A Table writes rows of operations, and then what they share.
type Table struct {
	literals                        *gosrc.LiteralWriter
	sources, assumptions, functions *gosrc.Pool
	scanNaming                      gosrc.Naming
	scans                           []*semantics.Operation
	namesFiles                      bool
}

// NewTable returns a table whose identifiers start with prefix.
func NewTable(prefix string) *Table {
	return &Table{
		literals: gosrc.NewLiteralWriter(),
		sources:  gosrc.NewPool(prefix + "Source"), assumptions: gosrc.NewPool(prefix + "Assumed"), functions: gosrc.NewPool(prefix + "Func"),
		scanNaming: gosrc.Naming{Kind: prefix + "Scan", Prefix: scanPrefix, Separator: '_'},
	}
}

// fileOf returns the name of the file that holds an operation's record.
func fileOf(op *semantics.Operation) string {
	return path.Base(filepath.ToSlash(record.Position(op.Record).File))
}

// Rows returns a slice of operations, which must have been checked.
func (t *Table) Rows(ops []*semantics.Operation) *jen.Statement {
	return jen.Index().Qual(EnginePath, "Operation").ValuesFunc(func(g *jen.Group) {
		for _, op := range ops {
			origin := op.Record.Name()
			if op.Record.Anonymous() {
				origin = op.Op
			}
			// A user's package must not depend on what their file is called, as it may be a pipe.
			if t.namesFiles {
				origin += " in " + fileOf(op)
			}
			g.Line().Add(gosrc.Comment(origin)).Line().Add(gosrc.Lines(t.fields(op)))
		}
		if len(ops) > 0 {
			g.Line()
		}
	})
}

func (t *Table) fields(op *semantics.Operation) []gosrc.Literal {
	plain, _ := op.Engine()
	fields := []gosrc.Literal{
		gosrc.Keyed("Op", t.literals.Of(op.Op)), gosrc.Keyed("ID", t.literals.Of(plain.ID)),
		gosrc.Keyed("Statements", t.literals.Of(plain.Statements)),
	}
	if plain.Source != "" {
		fields = append(fields, gosrc.Keyed("Source", t.shared(t.sources, plain.Source)))
	}
	if len(plain.Assumed) > 0 {
		var assumed []gosrc.Literal
		for _, text := range plain.Assumed {
			assumed = append(assumed, t.shared(t.assumptions, text))
		}
		fields = append(fields, gosrc.Keyed("Assumed", stringList(assumed)))
	}
	if plain.Inexact {
		fields = append(fields, gosrc.Keyed("Inexact", gosrc.Identifier("true")))
	}
	code := []gosrc.Literal{t.literals.Of(plain.Code[0])}
	for _, function := range plain.Code[1:] {
		code = append(code, t.shared(t.functions, function))
	}
	fields = append(fields, gosrc.Keyed("Code", stringList(code)))
	if op.Scan != nil {
		t.scans = append(t.scans, op)
		fields = append(fields, gosrc.Keyed("Scan", gosrc.Identifier(t.scanNaming.Identifier(op.Op))))
	}
	return fields
}

func stringList(items []gosrc.Literal) gosrc.Literal {
	return gosrc.Literal{Code: jen.Index().String().Add(gosrc.ListOf(items, false).Code)}
}

// shared returns the constant for a text, which is named after its first words.
func (t *Table) shared(pool *gosrc.Pool, text string) gosrc.Literal {
	const wordsInName = 4
	start, _, _ := strings.Cut(text, "(")
	words := strings.FieldsFunc(strings.ToLower(start), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	hint := strings.Join(words[:min(len(words), wordsInName)], "_")
	return pool.Variable(text, hint, func() jen.Code { return t.literals.Of(text).Code })
}

// EmitShared writes what the rows so far refer to.
func (t *Table) EmitShared(f *jen.File) {
	for _, op := range t.scans {
		emitLaneScan(f, t.scanNaming.Identifier(op.Op), op)
	}
	t.sources.Emit(f, jen.Const, "The documents that state what operations do.")
	t.assumptions.Emit(f, jen.Const, "What no document states.")
	t.functions.Emit(f, jen.Const, "The code of the functions that operations call.")
}
