package record

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/tdparse"
)

// maxSpelled bounds the text of an anonymous def, which may hold others. A longer one is a digest.
const maxSpelled = 160

// A Printer writes values as TableGen does, except that an anonymous def is its
// class and the fields that its arguments decide, as in Reg{Size = 32}. Unlike
// anonymous_7, that is the same in any load. The zero Printer is ready, and is
// safe for concurrent use.
type Printer struct {
	mu    sync.Mutex
	names map[*tdparse.Record]string
}

// Value returns the text of v.
func (p *Printer) Value(v tdparse.Value) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.value(v)
}

// Name returns the name of a def, or the text of an anonymous one.
func (p *Printer) Name(r *tdparse.Record) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.name(r)
}

func (p *Printer) value(v tdparse.Value) string {
	var items []string
	switch v.Kind() {
	case tdparse.Def:
		return p.name(v.Record())
	case tdparse.List:
		for _, item := range v.List() {
			items = append(items, p.value(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case tdparse.Dag:
		named := func(v tdparse.Value, name string) string {
			if name == "" {
				return p.value(v)
			}
			return p.value(v) + ":$" + name
		}
		op, args := v.Dag()
		for _, arg := range args {
			items = append(items, " "+named(arg.Value, arg.Name))
		}
		return "(" + named(op, v.OperatorName()) + strings.Join(items, ",") + ")"
	}
	return v.String()
}

func (p *Printer) name(r *tdparse.Record) string {
	classes := r.Superclasses()
	if !r.Anonymous() || len(classes) == 0 {
		return r.Name()
	}
	if text, known := p.names[r]; known {
		return text
	}
	if p.names == nil {
		p.names = map[*tdparse.Record]string{}
	}
	class := classes[len(classes)-1]
	p.names[r] = class.Name() // for a def that refers to itself
	var fields []string
	for f := range r.Fields() {
		if f.Value != class.Value(f.Name) {
			// NAME may have been pasted into a string.
			fields = append(fields, f.Name+" = "+strings.ReplaceAll(p.value(f.Value), r.Name(), "NAME"))
		}
	}
	text := strings.Join(fields, "; ")
	if len(text) > maxSpelled {
		sum := sha256.Sum256([]byte(text))
		text = fmt.Sprintf("#%x", sum[:6])
	}
	p.names[r] = class.Name() + "{" + text + "}"
	return p.names[r]
}
