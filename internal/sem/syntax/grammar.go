// Package syntax parses the semantics language: signatures, statements and
// functions. Positions are byte offsets in the text that was parsed.
package syntax

import "github.com/alecthomas/participle/v2/lexer"

// A Signature declares an operation's operands and aliases.
type Signature struct {
	Entries []*Entry `parser:"';'* (@@ (',' ';'* @@)*)? ';'*"`
}

// An Entry is "a b: type", or "T = type".
type Entry struct {
	Names []*OperandName `parser:"@@+"`
	Type  *Expr          `parser:"( ':' @@"`
	Alias *Expr          `parser:"| '=' @@ )"`
}

// An OperandName is a name in a signature.
type OperandName struct {
	Pos      lexer.Position
	Name     string `parser:"@Name"`
	Optional bool   `parser:"@'?'?"`
}

// A Function is a func declaration.
type Function struct {
	Pos    lexer.Position
	Name   string   `parser:"'func' @Name"`
	Params []*Param `parser:"'(' (@@ (',' @@)*)? ')'"`
	Result *Expr    `parser:"(':' @@)?"`
	Body   *Block   `parser:"'{' @@ '}' ';'*"`
}

// A Param is a function's parameter. Without a Type it takes any.
type Param struct {
	Pos  lexer.Position
	Name string `parser:"@Name"`
	Type *Expr  `parser:"(':' @@)?"`
}

// A Block is a list of statements.
type Block struct {
	Statements []*Statement `parser:"(@@? ';')*"` // the scanner supplies the last semicolon
}

// A Statement has one of its parts set.
type Statement struct {
	Pos    lexer.Position
	If     *If     `parser:"( @@"`
	For    *For    `parser:"| @@"`
	Var    *Var    `parser:"| @@"`
	Return *Return `parser:"| @@"`
	Simple *Simple `parser:"| @@ )"`
}

// An If has at most one of ElseIf and Else.
type If struct {
	Condition *Expr  `parser:"'if' @@"`
	Then      *Block `parser:"'{' @@ '}'"`
	ElseIf    *If    `parser:"( 'else' ( @@"`
	Else      *Block `parser:"| '{' @@ '}' ) )?"`
}

// A For counts from From up to, but not including, To.
type For struct {
	Name string `parser:"'for' @Name 'in'"`
	From *Expr  `parser:"@@ '..'"`
	To   *Expr  `parser:"@@"`
	Body *Block `parser:"'{' @@ '}'"`
}

// A Var declares a local with its type.
type Var struct {
	Name  string `parser:"'var' @Name ':'"`
	Type  *Expr  `parser:"@@"`
	Value *Expr  `parser:"('=' @@)?"`
}

// A Return ends a function.
type Return struct {
	Keyword bool  `parser:"@'return'"`
	Value   *Expr `parser:"@@?"`
}

// A Simple is an assignment, or without an Operator a call.
type Simple struct {
	Target   *Expr  `parser:"@@"`
	Operator string `parser:"( @('=' | Update)"`
	Value    *Expr  `parser:"  @@ )?"`
}

// An Expr is a chain of binary operators, not yet grouped by precedence, and
// with Yes and No the condition of a choice. Types are written as expressions.
type Expr struct {
	Pos   lexer.Position
	First *Unary  `parser:"@@"`
	Rest  []*Link `parser:"@@*"`
	Yes   *Expr   `parser:"( '?' @@"`
	No    *Expr   `parser:"  ':' @@ )?"`
}

// A Link is an operator with its right operand.
type Link struct {
	Pos      lexer.Position
	Operator string `parser:"@Binary"`
	Operand  *Unary `parser:"@@"`
}

// A Unary is an operand with its prefixes and indexes. One of Number, Text,
// Group, Array and Name is set.
type Unary struct {
	Pos      lexer.Position
	Prefixes []string  `parser:"@('-' | '!' | '~')*"`
	Name     string    `parser:"( @Name"`
	Call     *Call     `parser:"  ( @@"`
	Memory   *TypeName `parser:"  | '.' @@ )?"` // Name is then a space
	Number   string    `parser:"| @Number"`
	Text     string    `parser:"| @Text"` // with its quotes
	Group    *Expr     `parser:"| '(' @@ ')'"`
	Array    *TypeName `parser:"| @@ )"`
	Indexes  []*Index  `parser:"@@*"`
}

// A Call is a list of arguments.
type Call struct {
	Open bool    `parser:"@'('"`
	Args []*Expr `parser:"(@@ (',' @@)*)? ')'"`
}

// A TypeName is a name, or with a Length an array.
type TypeName struct {
	Pos    lexer.Position
	Length *Expr  `parser:"('[' @@ ']')?"`
	Name   string `parser:"@Name"`
}

// An Index is [High], or the slice [High:Low].
type Index struct {
	Pos  lexer.Position
	High *Expr `parser:"'[' @@"`
	Low  *Expr `parser:"(':' @@)? ']'"`
}

// Operand returns all of e if that has no binary operator, and otherwise nil.
func (e *Expr) Operand() *Unary {
	if len(e.Rest) > 0 || e.Yes != nil {
		return nil
	}
	return e.First
}

// Word returns the name that e consists of, or "".
func (e *Expr) Word() string {
	if u := e.Operand(); u != nil && u.Call == nil && u.Memory == nil && len(u.Prefixes)+len(u.Indexes) == 0 {
		return u.Name
	}
	return ""
}

// Precedence returns how tightly a binary operator binds: as in Go, from 1 to 5.
func Precedence(operator string) int {
	switch operator {
	case "*", "/", "%", "<<", ">>", "&":
		return 5
	case "+", "-", "|", "^":
		return 4
	case "==", "!=", "<", "<=", ">", ">=":
		return 3
	case "&&":
		return 2
	case "||":
		return 1
	}
	return 0
}
