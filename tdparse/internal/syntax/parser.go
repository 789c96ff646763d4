// Package syntax parses TableGen. Statements are a participle grammar, in
// grammar.go; values are parsed by recursive descent, in value.go.
package syntax

import (
	"errors"
	"iter"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/limit"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

type production func(*plexer.PeekingLexer) (Statement, error)

type parser struct {
	lexer  *lexer.Lexer
	limits *limit.Set

	// Productions by first keyword. Choosing one by table spares participle
	// from trying each in turn.
	statements, items map[string]production
	declaration       production

	// tokens is one top-level statement and the token after it. The Int of an
	// opening bracket is the index of its match.
	tokens []lexer.Token
	at     int
	brackets
	outlines []*plexer.PeekingLexer // by depth

	depth     int64
	truncated bool    // an outline has reached maxOutline
	afterBad  bool    // the last statement had an error
	mistakes  int     // how many errors there have been
	pending   []error // those in the current top-level statement
	err       error   // one that ends the parse
}

// Parse yields the top-level statements one at a time, so that a large input
// is never in memory as a whole. An error is a *Bad at the place where it was
// found, which may be inside a statement, and then another after that statement.
// Nothing follows a fatal one.
func Parse(lex *lexer.Lexer, limits *limit.Set) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		p := parsers.Get().(*parser)
		p.lexer, p.limits = lex, limits
		defer func() {
			*p = parser{statements: p.statements, items: p.items, declaration: p.declaration}
			parsers.Put(p)
		}()
		complete := false
		lex.Scan(func(t lexer.Token) bool {
			p.add(t)
			switch {
			case int64(len(p.tokens)) > limits.Tokens.Max:
				yield(&Bad{Err: limits.Tokens.Exceeded(p.tokens[0].Pos, "the number of tokens in this statement")})
				return false
			case int64(len(p.unclosed)) > limits.Nesting.Max+1: // the parser will refuse it, so read no more
				p.tokens = append(p.tokens, lexer.Token{Kind: lexer.EOF, Pos: t.Pos})
				p.flush(yield)
				return false
			case t.Kind == lexer.EOF || t.Kind == lexer.Invalid || complete && p.startsStatement(&t):
				if !p.flush(yield) {
					return false
				}
				p.tokens, p.at = append(p.tokens[:0], t), 0
			}
			complete = len(p.unclosed) == 0 && (t.Kind == ';' || t.Kind == '}')
			return true
		})
	}
}

// flush parses the tokens gathered so far and reports whether to go on.
func (p *parser) flush(yield func(Statement) bool) bool {
	for _, problem := range p.lexer.TakeWarnings() {
		if !yield(&Warning{Problem: problem}) {
			return false
		}
	}
	for p.err == nil && p.at < len(p.tokens)-1 {
		if !yield(p.member(len(p.tokens)-1, false)) {
			return false
		}
		for _, err := range p.pending { // the evaluator may have passed over them
			if !yield(&Bad{Err: err}) {
				return false
			}
		}
		p.pending = nil
	}
	if p.err == nil && p.peek().Kind == lexer.Invalid {
		p.err = p.lexer.Err()
	}
	if p.err != nil {
		yield(&Bad{Err: p.err})
	}
	return p.err == nil
}

// grammar is the root that makes every production known to participle.
type grammar struct {
	Class       *Class            `parser:"  @@"`
	Def         *Def              `parser:"| @@"`
	Multiclass  *Multiclass       `parser:"| @@"`
	Defm        *Defm             `parser:"| @@"`
	Defset      *Defset           `parser:"| @@"`
	Deftype     *Deftype          `parser:"| @@"`
	Defvar      *Defvar           `parser:"| @@"`
	Foreach     *Foreach          `parser:"| @@"`
	If          *If               `parser:"| @@"`
	Let         *Let              `parser:"| @@"`
	Assert      *Assert           `parser:"| @@"`
	Dump        *Dump             `parser:"| @@"`
	Assignment  *Assignment       `parser:"| @@"`
	Declaration *FieldDeclaration `parser:"| @@"`
}

// parsers saves building the grammar for each load. It cannot be shared, as its hooks hold state.
var parsers = sync.Pool{New: func() any { return newParser() }}

func newParser() *parser {
	p := new(parser)
	g := participle.MustBuild[grammar](
		participle.UseLookahead(0), // with any more, errors blame an earlier token
		hook[Expr](p, p.value),
		hook[RecordName](p, p.recordName),
		hook[Parent](p, p.classRef),
		hook[Domain](p, p.domain),
		hook[TypeName](p, func() Expr { return p.typeName() }),
		hook[Ranges](p, func() Expr { return p.ranges() }),
		participle.ParseTypeWith(func(tokens *plexer.PeekingLexer) (Statement, error) {
			return p.statement(tokens, false), nil
		}),
		participle.ParseTypeWith(func(tokens *plexer.PeekingLexer) (Block, error) {
			return p.block(tokens, false), nil
		}),
		participle.ParseTypeWith(func(tokens *plexer.PeekingLexer) (Items, error) {
			return p.block(tokens, true), nil
		}),
	)
	p.statements = map[string]production{
		"assert": rule[Assert](g), "class": rule[Class](g), "def": rule[Def](g), "defm": rule[Defm](g),
		"defset": rule[Defset](g), "deftype": rule[Deftype](g), "defvar": rule[Defvar](g), "dump": rule[Dump](g),
		"foreach": rule[Foreach](g), "if": rule[If](g), "let": rule[Let](g), "multiclass": rule[Multiclass](g),
	}
	p.items = map[string]production{
		"assert": rule[Assert](g), "defvar": rule[Defvar](g), "dump": rule[Dump](g), "let": rule[Assignment](g),
	}
	p.declaration = rule[FieldDeclaration](g)
	return p
}

// hook hands the production T to a hand-written parser, which returns nil if
// there is no T ahead.
func hook[T any](p *parser, parse func() Expr) participle.Option {
	return participle.ParseTypeWith(func(tokens *plexer.PeekingLexer) (T, error) {
		p.follow(tokens)
		x, ok := parse().(T)
		if !ok {
			return x, participle.NextMatch
		}
		if p.lead(tokens); tokens.Peek().Pos.Offset > p.at { // it stopped within braces, which the outline skips
			p.expected("',' or '}'")
		}
		return x, nil
	})
}

func rule[T any, PT interface {
	*T
	Statement
}](g *participle.Parser[grammar]) production {
	sub, err := participle.ParserForProduction[T](g)
	if err != nil {
		panic(err) // T is missing from grammar
	}
	options := []participle.ParseOption{participle.AllowTrailing(true)}
	return func(tokens *plexer.PeekingLexer) (Statement, error) {
		s, err := sub.ParseFromLexer(tokens, options...)
		return PT(s), err
	}
}

// block parses statements up to a closing brace.
func (p *parser) block(tokens *plexer.PeekingLexer, inRecord bool) block {
	var b block
	p.follow(tokens)
	open, mistakes, clean := p.at-1, p.mistakes, 0
	for end := p.closer(open); p.err == nil && p.at < end; {
		if b = append(b, p.member(end, inRecord)); p.mistakes == mistakes {
			clean++
		}
	}
	if p.err == nil && p.peek().Kind != '}' {
		b = p.unclosedBlock(b, open, clean, inRecord)
	}
	p.lead(tokens)
	return b
}

// member parses the statement ahead, in a block that stops before the token at end.
func (p *parser) member(end int, inRecord bool) (s Statement) {
	first, depth := p.at, p.depth
	if err := source.Catch(func() { s = p.statement(p.outline(), inRecord) }); err != nil {
		s, p.depth = p.bad(err, first, end, inRecord), depth
		s.setExtent(p.tokens[first].Pos, p.tokens[max(p.at-1, first)].Pos)
	}
	_, p.afterBad = s.(*Bad)
	return s
}

func (p *parser) statement(tokens *plexer.PeekingLexer, inRecord bool) Statement {
	first := tokens.Peek()
	p.follow(tokens)
	p.nest()
	p.lexer.Poll()
	var parse production
	if !inRecord {
		parse = p.statements[first.Value]
	} else if parse = p.items[first.Value]; parse == nil && !first.EOF() {
		parse = p.declaration
	}
	if parse == nil {
		p.failStart()
	}
	// After a fatal error inside it, participle returns the statement so far.
	s, err := parse(tokens)
	if err != nil && p.err == nil {
		source.Abort(p.explain(err))
	}
	p.depth--
	p.follow(tokens)
	s.setExtent(positionOf(first), p.tokens[p.at-1].Pos)
	return s
}

func (p *parser) failStart() {
	if p.peek().Kind == ';' && p.at > 0 && p.tokens[p.at-1].Kind == '}' {
		source.Abort(source.Errorf(p.peek().Pos, "a body in braces takes no ';' after it"))
	}
	p.expected("a statement such as def, class, let or defm")
}

// explain rewords participle's error.
func (p *parser) explain(err error) error {
	located, ok := errors.AsType[participle.Error](err)
	if !ok {
		return err
	}
	if p.at = located.Position().Offset; p.truncated {
		return source.Errorf(p.peek().Pos, "this statement has more than %d tokens outside brackets", maxOutline)
	}
	return p.mismatch(expectation(located))
}

// expectation says what participle wanted in place of the token that it refused.
// Only the error's text has that: the rest of the production, in EBNF with the
// names of Go types. Participle does not promise that text, so a test pins it.
func expectation(err participle.Error) string {
	_, rest, ok := strings.Cut(err.Message(), "(expected ")
	switch {
	case !ok:
		return "a statement"
	case strings.HasPrefix(rest, `(";"`):
		return "'{' or ';'"
	case strings.HasPrefix(rest, `"`):
		literal, _, _ := strings.Cut(rest[1:], `"`)
		return "'" + literal + "'"
	}
	return "a name"
}
