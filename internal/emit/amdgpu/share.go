package amdgpu

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

var typeSymbols = strings.NewReplacer("*", " ptr ", "&", " ref ", "_", " ")

// shareTypes makes w write each pointer to a T as the address of a variable.
func shareTypes[T any, P interface {
	*T
	fmt.Stringer
}](w *gosrc.LiteralWriter, types *gosrc.Pool) {
	gosrc.WriteAs(w, func(t P) (gosrc.Literal, bool) {
		text := t.String()
		l := types.Variable(text, typeSymbols.Replace(text), func() jen.Code { return w.Of(*t).Code })
		l.Code = jen.Op("&").Add(l.Code)
		return l, true
	})
}

// shareLists makes w write each L of at least a length as a variable. Most lists
// repeat, so this shortens the source and its compilation.
func shareLists[L ~[]T, T any](w *gosrc.LiteralWriter, prefix string, shortest int) *gosrc.Pool {
	lists := gosrc.NewPool(prefix)
	gosrc.WriteAs(w, func(list L) (gosrc.Literal, bool) {
		if len(list) < shortest {
			return gosrc.Literal{}, false
		}
		value := func() jen.Code { return w.Composite(reflect.ValueOf(list), true).Code }
		return lists.Variable(fmt.Sprintf("%q", any(list)), listHint(list), value), true
	})
	return lists
}

// listHint returns the words that name a list. Those that many lists could share end in a space, so that the pool tells them apart.
func listHint[T any](list []T) string {
	const maxWords = 5
	words, complete := make([]string, len(list)), true
	for i, item := range list {
		switch item := any(item).(type) {
		case string:
			words[i] = strings.ReplaceAll(item, "_", " ")
		case catalog.Attribute:
			words[i] = strings.TrimPrefix(string(item.Kind), "Intr")
		case catalog.Operand:
			words[i], complete = item.Name, false
		case catalog.BuiltinParam:
			words[i], complete = typeSymbols.Replace(item.Type.String()), false
		case catalog.IRValue:
			words[i], complete = item.Type.String(), false
		}
	}
	if complete {
		return strings.Join(words, " ")
	}
	return strings.Join(words[:min(len(words), maxWords)], " ") + " "
}
