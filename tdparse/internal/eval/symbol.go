package eval

import (
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// Kind says what a name stands for. tdparse.SymbolKind has the same values.
type Kind uint8

// The kinds of name.
const (
	ClassName Kind = iota + 1
	MulticlassName
	DefName
	DefmName
	FieldName
	ParameterName
	VariableName
	TypeName
)

// Symbols is where names are declared and used. Each expression is read once,
// however often it is instantiated, so this is no larger than the source.
type Symbols struct {
	Declarations []Declaration
	Uses         []Use
}

// A Declaration is a name where it is introduced.
type Declaration struct {
	Kind       Kind
	Pos, After source.Pos // the name as it is written; both are Start if there is none
	Start, End source.Pos // the first and last tokens of the whole
	Type       *ir.Type
	Value      ir.Ref // of a variable, or the default of a parameter
}

// A Use is a name that refers to something.
type Use struct {
	Kind Kind
	Pos  source.Pos
	Name ir.Ref
	// Target is the ID of a record, the History of the record that has a field,
	// and for other kinds the position of the declaration.
	Target uint32
}

// A meaning is the Kind and Target of a Use.
type meaning struct {
	kind   Kind
	target uint32
}

func (e *Evaluator) use(pos source.Pos, name ir.Ref, m meaning) {
	if s := e.config.Symbols; s != nil && m.kind != 0 {
		s.Uses = append(s.Uses, Use{m.kind, pos, name, m.target})
	}
}

func (e *Evaluator) useField(pos source.Pos, name ir.Ref, owner *ir.Record) {
	e.use(pos, name, meaning{FieldName, uint32(owner.History)})
}

// useSelected notes the use of a field of a value.
func (e *Evaluator) useSelected(pos source.Pos, name, value ir.Ref) {
	if e.config.Symbols == nil {
		return
	}
	for _, owner := range e.owners(value) {
		if owner.Find(name) >= 0 {
			e.useField(pos, name, owner)
			return
		}
	}
}

// introduce notes a declaration. s is nil if it is no statement of its own.
func (e *Evaluator) introduce(kind Kind, name syntax.Name, s syntax.Statement, t *ir.Type, value ir.Ref) {
	if e.config.Symbols == nil {
		return
	}
	d := Declaration{kind, name.Pos, name.Pos + source.Pos(len(name.Text)), name.Pos, name.Pos, t, value}
	if s != nil {
		d.Start, d.End = s.Start(), s.End()
	}
	e.config.Symbols.Declarations = append(e.config.Symbols.Declarations, d)
}

// introduceDefs notes a def or defm, whose name may be any expression, or nil.
func (e *Evaluator) introduceDefs(kind Kind, name syntax.Expr, s syntax.Statement) {
	if e.config.Symbols == nil {
		return
	}
	d := Declaration{Kind: kind, Pos: s.Start(), After: s.Start(), Start: s.Start(), End: s.End()}
	if name != nil {
		d.Pos, d.After = start(name), name.Extent().Next
	}
	e.config.Symbols.Declarations = append(e.config.Symbols.Declarations, d)
}
