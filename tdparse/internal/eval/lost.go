package eval

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

type namespace uint8

const (
	valueNames namespace = iota // defs and variables
	typeNames                   // classes and deftypes
	multiclassNames
	namespaces
)

// anything stands in a lost name for a part that is not known.
const anything = "*"

// maxPatterns keeps the search of lost names quick. Past it, all names count as lost.
const maxPatterns = 500

// lostNames are those that errors have kept from being defined.
type lostNames struct {
	exact    map[string]bool
	patterns [][]string // the known parts of each, between which may be anything
}

func (l *lostNames) add(name string) {
	if l.exact[name] {
		return
	}
	if l.exact == nil {
		l.exact = map[string]bool{}
	}
	if l.exact[name] = true; strings.Contains(name, anything) {
		l.patterns = append(l.patterns, strings.Split(name, anything))
	}
}

func (l *lostNames) has(name string) bool {
	return l.exact[name] || len(l.patterns) > maxPatterns ||
		slices.ContainsFunc(l.patterns, func(parts []string) bool { return fits(name, parts) })
}

func fits(name string, parts []string) bool {
	last := len(parts) - 1
	rest, found := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1:last] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[last])
}

// excuse fails silently if a name is lost.
func (e *Evaluator) excuse(space namespace, name string) {
	if e.failed > 0 && e.lost[space].has(name) {
		source.Abort(errFollows)
	}
}

// unknown fails for a name that is not defined. If it is like no other, then it is
// the definition that is missing, and that is one mistake however many uses it has.
func (e *Evaluator) unknown(space namespace, pos source.Pos, kind, name, hint string) {
	if hint == "" {
		e.lost[space].add(name)
	}
	failAt(pos, "unknown %s '%s'%s", kind, name, hint)
}

// lose notes that what a statement defines is missing, or incomplete.
func (e *Evaluator) lose(s syntax.Statement) {
	if e.multiclass != nil {
		e.damage(e.multiclass.header, wrongValues)
	}
	var body []syntax.Statement
	switch s := s.(type) {
	case *syntax.Class:
		e.lost[typeNames].add(s.Name.Text)
	case *syntax.Deftype:
		e.lost[typeNames].add(s.Name.Text)
	case *syntax.Multiclass:
		e.lost[multiclassNames].add(s.Name.Text)
	case *syntax.Defvar:
		e.lost[valueNames].add(s.Name.Text)
	case *syntax.Def:
		if s.Name != nil && e.multiclass == nil {
			e.lost[valueNames].add(e.writtenName(s.Name))
		}
	case *syntax.Defm:
		e.loseDefm(s)
	case *syntax.Defset:
		e.lost[valueNames].add(s.Name.Text)
		body = syntax.Members(s.Body)
	case *syntax.Let:
		body = s.Body.Statements()
	case *syntax.If:
		body = slices.Concat(s.Then.Statements(), s.Else.Statements())
	case *syntax.Foreach:
		e.scope = &scope{outer: e.scope, vars: [2]ir.Ref{e.Var(e.String(s.Var.Text), e.StringType)}}
		defer func() { e.scope = e.scope.outer }()
		body = s.Body.Statements()
	case *syntax.Bad:
		e.loseUnparsed(s)
	}
	for _, inner := range body {
		e.lose(inner)
	}
}

func (e *Evaluator) loseUnparsed(s *syntax.Bad) {
	for _, l := range s.Lost {
		name := l.Name
		if l.Pasted {
			name += anything
		}
		if l.Keyword == "" || l.Keyword == "class" || l.Keyword == "deftype" {
			e.lost[typeNames].add(name)
		}
		if l.Keyword == "" || l.Keyword == "multiclass" {
			e.lost[multiclassNames].add(name)
		}
		switch {
		case l.Keyword == "defvar" || l.Keyword == "defset" || l.Keyword == "def" && e.multiclass == nil:
			e.lost[valueNames].add(name)
		case l.Keyword == "" || l.Keyword == "defm" && e.multiclass == nil:
			e.lost[valueNames].add(name + anything)
		}
	}
}

func (e *Evaluator) loseDefm(s *syntax.Defm) {
	if e.multiclass != nil {
		return
	}
	name := "anonymous_" + anything
	if s.Name != nil {
		name = e.writtenName(s.Name)
	}
	for _, parent := range s.Parents {
		parentName := e.String(parent.(*syntax.ClassRef).Name)
		m := e.multiclasses[parentName]
		if m != nil {
			e.eachDef(m.entries, func(r *ir.Record) { e.lost[valueNames].add(e.madeName(r.Name, m, name)) })
		}
		if m == nil && e.classes[parentName] == nil || m != nil && e.damaged[m.header] != intact {
			e.lost[valueNames].add(name + anything)
		}
	}
}

// writtenName returns what is known of the name of a def or defm without evaluating it.
func (e *Evaluator) writtenName(x syntax.Expr) string {
	switch x := x.(type) {
	case nil:
		return ""
	case *syntax.String:
		return x.Value
	case *syntax.Paste:
		return e.writtenName(x.X) + e.writtenName(x.Y)
	case *syntax.Ident:
		if value, _ := e.findLocal(e.String(x.Name), x.Name); value == ir.None {
			return x.Name
		}
	}
	return anything
}

// madeName returns what is known of the name of a def in a multiclass, given that of the defm.
func (e *Evaluator) madeName(name ir.Ref, m *multiclass, defm string) string {
	e.Spend(1)
	text, isText := e.TextOf(name)
	switch n := e.Node(name); {
	case isText:
		return text
	case name == m.header.Class.NameVar:
		return defm
	case n.Op == ir.OpStrConcat && n.Small():
		return e.madeName(n.Args[0], m, defm) + e.madeName(n.Args[1], m, defm)
	case n.Op == ir.OpAnonymous:
		return "anonymous_" + anything
	}
	return anything
}
