package semantics

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// A summary is what is known of a text and of all that it calls, without parsing them.
type summary struct {
	digest  [sha256.Size]byte
	inexact bool // it calls a primitive that the hardware only approximates
}

// A digester reads each function once.
type digester map[*check.Function]summary

// identify gives an operation its ID, and finds whether it is inexact.
func (d digester) identify(op *Operation, b *body) {
	o := b.options
	content := fmt.Sprintf("%q %q %q %q %v", op.Op, op.Statements, op.Source, op.Assumed,
		[]bool{o.IgnoresExec, o.IgnoresClamp, o.IgnoresOmod, o.ClearsHalf, op.inexact})
	s := d.summarize(content, b.statements, append(syntax.Aliased(b.signature.Text), syntax.Callees(b.statements.Text)...), 0)
	op.ID, op.inexact = hex.EncodeToString(s.digest[:8]), op.inexact || s.inexact
}

func (d digester) summarize(content string, text check.Text, callees []string, depth int) (s summary) {
	if depth > check.MaxDepth { // the checker refuses it
		return s
	}
	all := []byte(content)
	for _, name := range callees {
		callee := summary{inexact: slices.ContainsFunc(lang.Overloads(name), func(p *lang.Primitive) bool { return p.Inexact })}
		if f := text.Functions.Find(name); f != nil {
			callee = d.function(f, depth)
			all = append(all, callee.digest[:]...)
		}
		s.inexact = s.inexact || callee.inexact
	}
	s.digest = sha256.Sum256(all)
	return s
}

func (d digester) function(f *check.Function, depth int) summary {
	if _, known := d[f]; !known {
		d[f] = summary{} // for a function that calls itself
		d[f] = d.summarize(tidy(f.Text.Text), f.Text, syntax.Callees(f.Text.Text), depth+1)
	}
	return d[f]
}
