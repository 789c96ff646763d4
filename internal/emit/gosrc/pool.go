package gosrc

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
)

// A Pool gives one variable to each value that many table rows share. Names
// come from the values, so that an edit to one row does not rename the rest.
type Pool struct {
	prefix string
	names  map[string]string   // by key
	values map[string]jen.Code // by name
}

func NewPool(prefix string) *Pool {
	return &Pool{prefix: prefix, names: map[string]string{}, values: map[string]jen.Code{}}
}

// maxHint keeps the names of deeply nested types short.
const maxHint = 64

// Variable returns the variable for the value that key identifies. It is named
// after hint and, unless that name could be another value's, a hash of key.
func (p *Pool) Variable(key, hint string, value func() jen.Code) Literal {
	name, known := p.names[key]
	if !known {
		words, _ := CamelCase(hint, ' ')
		_, exact := CamelCase(strings.ToLower(hint), ' ')
		words = strings.ReplaceAll(words, "_", "")
		name = p.prefix + words[:min(len(words), maxHint)]
		sum := sha256.Sum256([]byte(key))
		if !exact || len(words) > maxHint {
			name += fmt.Sprintf("_%x", sum[:3])
		}
		for i := 0; p.values[name] != nil; i++ {
			name += fmt.Sprintf("_%x", sum[i%len(sum)])
		}
		p.names[key], p.values[name] = name, jen.Null() // taken, while value adds the parts
		p.values[name] = value()
	}
	return Identifier(name)
}

// Emit declares the variables one by one. In a group, gofmt would realign them
// all for a name that is longer than the rest.
func (p *Pool) Emit(f *jen.File, keyword func() *jen.Statement, doc string) {
	if len(p.values) == 0 {
		return
	}
	f.Line().Comment(doc).Line()
	for _, name := range slices.Sorted(maps.Keys(p.values)) {
		f.Add(keyword().Id(name).Op("=").Add(p.values[name]))
	}
}
