package syntax

import (
	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Statement is anything that may stand at the top level or in braces.
type Statement interface {
	Start() source.Pos
	End() source.Pos
	setExtent(start, end source.Pos)
}

// Block is the statements between two braces. The parser keeps this loop to
// itself, because participle holds on to much memory for each repetition.
type Block interface{ members() []Statement }

// Items is the Block of a class or def, which holds *FieldDeclaration,
// *Assignment, *Defvar, *Assert, *Dump and *Bad.
type Items Block

type block []Statement

func (b block) members() []Statement { return b }

// Members returns the statements of a Block, which is nil if there are no braces.
func Members(b Block) []Statement {
	if b == nil {
		return nil
	}
	return b.members()
}

// Body is what a foreach, an if or a let governs.
type Body struct {
	Block Block     `parser:"  '{' @@ '}'"`
	Only  Statement `parser:"| @@"`
}

// Statements returns the statements of b, in braces or not.
func (b *Body) Statements() []Statement {
	if b.Only != nil {
		return []Statement{b.Only}
	}
	return Members(b.Block)
}

// These productions are parsed by hand, through participle's hooks. Values
// make up most of the input, and reflection would triple the time they take.
type (
	// RecordName is a value that stops at a '{', which opens the body.
	RecordName Expr
	// Parent is a *ClassRef.
	Parent Expr
	// TypeName is a *Type.
	TypeName Expr
	// Ranges is a *RangeList.
	Ranges Expr
	// Domain is what a foreach runs over: a *RangeList or any other value.
	Domain Expr
)

type statement struct{ start, end source.Pos }

// Start returns the position of the first token, and End that of the last.
func (s *statement) Start() source.Pos { return s.start }
func (s *statement) End() source.Pos   { return s.end }

func (s *statement) setExtent(start, end source.Pos) { s.start, s.end = start, end }

// Bad stands for tokens that could not be parsed.
type Bad struct {
	statement
	Err  error // nil if an earlier error explains it
	Lost []Lost
}

// Lost is a name that a Bad was probably meant to define.
type Lost struct {
	Keyword string // that of the statement; empty if it is misspelt
	Name    string
	Pasted  bool // Name is only the start
}

// Warning carries a warning from the lexer.
type Warning struct {
	statement
	Problem *source.Problem
}

// Class is a class statement.
type Class struct {
	statement
	Name    Name           `parser:"'class' @@"`
	Params  []*Declaration `parser:"('<' @@ (',' @@)* '>')?"`
	Parents []Parent       `parser:"(':' @@ (',' @@)*)?"`
	Body    Items          `parser:"(';' | '{' @@ '}')"`
}

// Def is a def statement. Name is nil for an anonymous one.
type Def struct {
	statement
	Name    RecordName `parser:"'def' @@?"`
	Parents []Parent   `parser:"(':' @@ (',' @@)*)?"`
	Body    Items      `parser:"(';' | '{' @@ '}')"`
}

// Multiclass is a multiclass statement.
type Multiclass struct {
	statement
	Name    Name           `parser:"'multiclass' @@"`
	Params  []*Declaration `parser:"('<' @@ (',' @@)* '>')?"`
	Parents []Parent       `parser:"(':' @@ (',' @@)*)?"`
	Body    Block          `parser:"(';' | '{' @@ '}')"`
}

// Defm is a defm statement. Name is nil for an anonymous one.
type Defm struct {
	statement
	Name    RecordName `parser:"'defm' @@?"`
	Parents []Parent   `parser:"':' @@ (',' @@)* ';'"`
}

// Defset is a defset statement.
type Defset struct {
	statement
	Type TypeName `parser:"'defset' @@"`
	Name Name     `parser:"@@ '='"`
	Body Block    `parser:"'{' @@ '}'"`
}

// Deftype is a deftype statement.
type Deftype struct {
	statement
	Name Name     `parser:"'deftype' @@"`
	Type TypeName `parser:"'=' @@ ';'"`
}

// Defvar is a defvar statement.
type Defvar struct {
	statement
	Name  Name `parser:"'defvar' @@"`
	Value Expr `parser:"'=' @@ ';'"`
}

// Foreach is a foreach statement.
type Foreach struct {
	statement
	Var    Name   `parser:"'foreach' @@"`
	Domain Domain `parser:"'=' @@ 'in'"`
	Body   Body   `parser:"@@"`
}

// If is an if statement.
type If struct {
	statement
	Cond Expr `parser:"'if' @@ 'then'"`
	Then Body `parser:"@@"`
	Else Body `parser:"('else' @@)?"`
}

// Let is a let statement, which sets fields of the records in its body.
type Let struct {
	statement
	Bindings []*Binding `parser:"'let' @@ (',' @@)* 'in'"`
	Body     Body       `parser:"@@"`
}

// Binding is one assignment of a let statement.
type Binding struct {
	Target Target `parser:"@@"`
	Bits   Ranges `parser:"('<' @@ '>' | '{' @@ '}')?"`
	Value  Expr   `parser:"'=' @@"`
}

// Assignment is a let in the body of a record.
type Assignment struct {
	statement
	Target Target `parser:"'let' @@"`
	Bits   Ranges `parser:"('{' @@ '}')?"`
	Value  Expr   `parser:"'=' @@ ';'"`
}

// Declaration declares a field or a template parameter.
type Declaration struct {
	Field bool     `parser:"@'field'?"`
	Type  TypeName `parser:"@@"`
	Name  Name     `parser:"@@"`
	Value Expr     `parser:"('=' @@)?"`
}

// FieldDeclaration declares a field in the body of a record.
type FieldDeclaration struct {
	statement
	Declaration *Declaration `parser:"@@ ';'"`
}

// Assert is an assert statement.
type Assert struct {
	statement
	Cond    Expr `parser:"'assert' @@"`
	Message Expr `parser:"',' @@ ';'"`
}

// Dump is a dump statement.
type Dump struct {
	statement
	Message Expr `parser:"'dump' @@ ';'"`
}

// Name is an identifier that is declared or selected, not evaluated.
type Name struct {
	Pos  source.Pos
	Text string
}

// Parse implements participle.Parseable.
func (n *Name) Parse(tokens *plexer.PeekingLexer) error {
	if lexer.Kind(tokens.Peek().Type) != lexer.Ident {
		return participle.NextMatch
	}
	t := tokens.Next()
	*n = Name{positionOf(t), t.Value}
	return nil
}

// Target is the field that a let sets.
type Target struct {
	Name
	Mode string // "", "append" or "prepend"
}

// Parse implements participle.Parseable. The modes are not reserved: they are
// field names unless another name follows.
func (t *Target) Parse(tokens *plexer.PeekingLexer) error {
	if err := t.Name.Parse(tokens); err != nil {
		return err
	}
	if first := t.Text; (first == "append" || first == "prepend") && t.Name.Parse(tokens) == nil {
		t.Mode = first
	}
	return nil
}
