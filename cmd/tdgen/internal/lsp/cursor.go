package lsp

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdgen/tdgen/tdparse"
)

// A cursor is what surrounds a place in a file. It comes from the text before that place
// alone, which is mostly unfinished and so cannot be parsed.
type cursor struct {
	blocks              []*block // the top level first
	previous, earlier   string   // the last two tokens
	closed              bracket  // the last one to close
	inComment, inString bool
	length              int // of the text

	// chain is the names in the last a.b.c. The first is a class if that is such as Class<1>.b.c.
	chain        []string
	chainIsClass bool
}

// A block is the statements in braces.
type block struct {
	owner   *statement // nil at the top level
	current *statement
	locals  []local
}

// A statement is one as far as it has been written.
type statement struct {
	keyword            string // empty for the declaration of a field
	parents            []string
	locals             []local
	brackets           []bracket
	inParents, inValue bool
}

type bracket struct {
	open  string
	name  string // the token before it
	class string // of the value that it ends, if that is plain to see
}

// A local is a name that the text declares.
type local struct {
	kind     tdparse.SymbolKind
	name     string
	typeName string // its class, or the first word of another type
}

var (
	statementKeywords = []string{"assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "foreach", "if", "include", "let", "multiclass"}
	typeKeywords      = []string{"bit", "bits", "code", "dag", "int", "list", "string"}
)

// tokenLength returns the length of the token or comment that some text starts with. One that does not end takes it all.
func tokenLength(text string) int {
	if text == "" {
		return 0
	}
	n := 1
	switch c := text[0]; {
	case isWord(c) || c == '!' || c == '$':
		for n < len(text) && isWord(text[n]) {
			n++
		}
	case c == '"':
		for ; n < len(text) && text[n] != '"' && text[n] != '\n'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		n++
	case strings.HasPrefix(text, "//"):
		n = through(text, "\n")
	case strings.HasPrefix(text, "[{"):
		n = through(text, "}]")
	case strings.HasPrefix(text, "/*"):
		n = 2
		for depth := 1; depth > 0 && n < len(text); n++ {
			if strings.HasPrefix(text[n:], "/*") {
				depth, n = depth+1, n+1
			} else if strings.HasPrefix(text[n:], "*/") {
				depth, n = depth-1, n+1
			}
		}
	default:
		_, n = utf8.DecodeRuneInString(text)
	}
	return min(n, len(text))
}

func through(text, end string) int {
	if at := strings.Index(text, end); at >= 0 {
		return at + len(end)
	}
	return len(text)
}

// scan returns the cursor at the end of some text.
func scan(text string) *cursor {
	c := &cursor{blocks: []*block{{current: new(statement)}}, length: len(text)}
	// A token that reaches the added character is one that the cursor is inside.
	for text += "\x00"; len(text) > 1; {
		token := text[:tokenLength(text)]
		text = text[len(token):]
		switch isComment := len(token) > 1 && token[0] == '/'; {
		case text == "":
			c.inComment, c.inString = isComment, !isComment
		case token[0] <= ' ' || isComment:
		case token == "#" && (strings.HasPrefix(text, "if") || strings.HasPrefix(text, "define") || strings.HasPrefix(text, "else") || strings.HasPrefix(text, "endif")) && c.isAtStart():
			text = text[through(text, "\n")-1:]
		default:
			c.take(token)
			c.extendChain(token)
			c.earlier, c.previous = c.previous, token
		}
	}
	return c
}

func (c *cursor) block() *block         { return c.blocks[len(c.blocks)-1] }
func (c *cursor) statement() *statement { return c.block().current }

func (s *statement) isRecord() bool { return s != nil && (s.keyword == "class" || s.keyword == "def") }

func (s *statement) hasParents() bool {
	return s.isRecord() || s.keyword == "multiclass" || s.keyword == "defm"
}

// inner returns the innermost open bracket, or a zero one.
func (s *statement) inner() bracket {
	if len(s.brackets) == 0 {
		return bracket{}
	}
	return s.brackets[len(s.brackets)-1]
}

// inParameters reports whether the cursor is among the template parameters that s declares.
func (s *statement) inParameters() bool {
	return (s.keyword == "class" || s.keyword == "multiclass") && !s.inParents && len(s.brackets) == 1
}

func (c *cursor) take(token string) {
	b, s := c.block(), c.statement()
	switch token {
	case ";":
		b.current = new(statement)
	case "{":
		if len(s.brackets) == 0 && (s.hasParents() || s.keyword == "defset" || c.isAtStart()) {
			c.blocks, b.current = append(c.blocks, &block{owner: s, current: new(statement)}), new(statement)
			break
		}
		fallthrough
	case "<", "(", "[":
		opened := bracket{open: token, name: c.previous}
		if token == "<" {
			opened.class = c.previous
		} else if token == "(" && c.previous == ">" {
			opened.name, opened.class = c.closed.name, c.closed.class
		}
		s.brackets = append(s.brackets, opened)
	case "}":
		if s.inner().open != "{" && len(c.blocks) > 1 {
			c.blocks = c.blocks[:len(c.blocks)-1]
			break
		}
		fallthrough
	case ">", ")", "]":
		c.closed, s.brackets = s.inner(), s.brackets[:max(len(s.brackets)-1, 0)]
	case ":":
		s.inParents = s.inParents || len(s.brackets) == 0 && s.hasParents()
	case "=", ",":
		if len(s.brackets) == 0 || s.inParameters() {
			s.inValue = token == "="
		}
	default:
		if isWord(token[0]) {
			c.takeWord(token)
		} else if s.keyword == "include" {
			b.current = new(statement)
		}
	}
}

func (c *cursor) extendChain(token string) {
	switch {
	case token == ".":
	case token == ">" || token == ")":
		c.chain, c.chainIsClass = append(c.chain[:0], c.closed.class), true
	case c.previous == "." && len(c.chain) > 0:
		c.chain = append(c.chain, token)
	default:
		c.chain, c.chainIsClass = append(c.chain[:0], token), false
	}
}

func (c *cursor) takeWord(word string) {
	b, s := c.block(), c.statement()
	typeName := c.previous
	if typeName == ">" {
		typeName = c.closed.name
	}
	switch {
	case slices.Contains(statementKeywords, word):
		next := &statement{keyword: word}
		if c.isAtStart() { // it is the body of a foreach
			next.locals = s.locals
		}
		if b.owner.isRecord() && next.hasParents() { // a brace is missing
			c.blocks = c.blocks[:len(c.blocks)-1]
		}
		c.block().current = next
	case s.inParents && len(s.brackets) == 0:
		s.parents = append(s.parents, word)
	case s.inner().name == "!cast" && c.previous == "<":
		s.brackets[len(s.brackets)-1].class = word
	case c.previous == "defvar":
		b.locals = append(b.locals, local{tdparse.VariableSymbol, word, ""})
	case c.previous == "foreach" || c.previous == "(" && (c.earlier == "!foreach" || c.earlier == "!filter"):
		s.locals = append(s.locals, local{tdparse.VariableSymbol, word, ""})
	case s.inValue || typeName == "" || !isWord(typeName[0]) || typeName == "field":
	case s.inParameters():
		s.locals = append(s.locals, local{tdparse.ParameterSymbol, word, typeName})
	case s.keyword == "" && b.owner.isRecord() && len(s.brackets) == 0:
		b.locals = append(b.locals, local{tdparse.FieldSymbol, word, typeName})
	}
}

// isAtStart reports whether a statement may start here.
func (c *cursor) isAtStart() bool {
	switch c.previous {
	case "in", "then", "else":
		return true
	case "", ";", "{", "}":
		return c.statement().keyword == "" && len(c.statement().brackets) == 0 && !c.statement().inValue
	}
	return c.earlier == "include"
}

// castsName reports whether the cursor is in a string that names a def.
func (c *cursor) castsName() bool {
	return c.previous == "(" && (c.statement().inner().name == "!cast" || c.statement().inner().name == "!exists")
}

// locals returns the names that the text has declared and that are in scope, the innermost first.
func (c *cursor) locals() (all []local) {
	for _, b := range slices.Backward(c.blocks) {
		all = slices.Concat(all, b.current.locals, b.locals)
		if b.owner != nil {
			all = append(all, b.owner.locals...)
		}
	}
	return all
}

// parents returns the classes whose fields are in scope.
func (c *cursor) parents() []string {
	if owner := c.block().owner; owner.isRecord() {
		return owner.parents
	}
	return nil
}

// expects returns the kinds of name that may be written here.
func (c *cursor) expects() kindSet {
	types := kinds(tdparse.ClassSymbol, tdparse.TypeSymbol)
	s, isFirstInList := c.statement(), c.previous == "<" || c.previous == ","
	switch inner := s.inner(); {
	case c.previous == ".":
		return kinds(tdparse.FieldSymbol)
	case s.inParents && inner.open == "" && s.isRecord():
		return kinds(tdparse.ClassSymbol)
	case s.inParents && inner.open == "" && s.keyword == "defm" && c.previous == ",":
		return kinds(tdparse.MulticlassSymbol, tdparse.ClassSymbol)
	case s.inParents && inner.open == "":
		return kinds(tdparse.MulticlassSymbol)
	case c.isAtStart() && !c.block().owner.isRecord():
		return 0
	case c.isAtStart(), c.previous == "field", c.previous == "defset", s.inParameters() && isFirstInList,
		c.previous == "<" && (inner.name == "list" || inner.name == "]" || strings.HasPrefix(inner.name, "!")):
		return types
	case s.keyword == "let" && !s.inValue && inner.open == "":
		return kinds(tdparse.FieldSymbol)
	case slices.Contains([]string{"class", "multiclass", "def", "defm", "defvar", "deftype", "foreach"}, c.previous),
		!s.inValue && (s.inParameters() || s.keyword == "" && inner.open == ""):
		return 0 // a new name
	}
	return kinds(tdparse.ParameterSymbol, tdparse.VariableSymbol, tdparse.FieldSymbol, tdparse.DefSymbol, tdparse.ClassSymbol)
}
