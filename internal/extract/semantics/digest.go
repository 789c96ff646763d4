package semantics

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/tdgen/tdgen/internal/extract/semantics/check"
	"github.com/tdgen/tdgen/internal/extract/semantics/syntax"
)

// A digester gives operations their IDs. It reads each function once.
type digester struct {
	functions map[*check.Function]string
}

func (d *digester) of(op *Operation, b *body) string {
	hash, o := sha256.New(), b.options
	fmt.Fprintf(hash, "%q %q %q %q", op.Op, op.Statements, op.Source, op.Assumed)
	fmt.Fprint(hash, o.IgnoresExec, o.IgnoresClamp, o.IgnoresOmod, o.ClearsHalf, op.Record.Value("Inexact").Bool())
	d.writeCallees(hash, b.statements, 0)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (d *digester) writeCallees(w io.Writer, text check.Text, depth int) {
	if depth > check.MaxDepth { // the checker refuses it
		return
	}
	for _, name := range syntax.Callees(text.Text) {
		if f := text.Functions.Find(name); f != nil {
			_, _ = io.WriteString(w, d.function(f, depth)) // a hash takes any write
		}
	}
}

func (d *digester) function(f *check.Function, depth int) string {
	if digest, ok := d.functions[f]; ok {
		return digest
	}
	if d.functions == nil {
		d.functions = map[*check.Function]string{}
	}
	d.functions[f] = "recursive"
	hash := sha256.New()
	hash.Write([]byte(tidy(f.Text.Text)))
	d.writeCallees(hash, f.Text, depth+1)
	d.functions[f] = string(hash.Sum(nil))
	return d.functions[f]
}
