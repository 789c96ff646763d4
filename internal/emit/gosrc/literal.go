package gosrc

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// A Literal is a Go expression, with what its parent needs to lay itself out.
type Literal struct {
	Code  jen.Code
	Width int  // roughly, on one line
	rows  bool // it holds a list that is worth breaking into lines
}

func Identifier(name string) Literal { return Literal{Code: jen.Id(name), Width: len(name)} }

func Qualified(path, name string) Literal {
	return Literal{Code: jen.Qual(path, name), Width: len(name) + 6}
}

// lineWidth is the width from which a literal is broken into lines.
const lineWidth = 100

// A LiteralWriter writes plain data as keyed composite literals, without the
// fields that are zero. Old output thus compiles when a type gains a field.
type LiteralWriter struct {
	// special holds the types that are written otherwise, such as by a name.
	special map[reflect.Type]func(reflect.Value) (Literal, bool)
}

// NewLiteralWriter returns a writer that writes every type out.
func NewLiteralWriter() *LiteralWriter {
	return &LiteralWriter{special: map[reflect.Type]func(reflect.Value) (Literal, bool){}}
}

// WriteAs makes w ask write about each T. Where it declines, the T is written out.
func WriteAs[T any](w *LiteralWriter, write func(T) (Literal, bool)) {
	w.special[reflect.TypeFor[T]()] = func(v reflect.Value) (Literal, bool) { return write(v.Interface().(T)) }
}

func (w *LiteralWriter) Of(value any) Literal { return w.Value(reflect.ValueOf(value), true) }

var goStringer = reflect.TypeFor[fmt.GoStringer]()

// Value writes v. An element of a list need not repeat its type.
func (w *LiteralWriter) Value(v reflect.Value, typed bool) Literal {
	if write := w.special[v.Type()]; write != nil {
		if l, ok := write(v); ok {
			return l
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Array:
		return w.Composite(v, typed)
	case kind == reflect.String:
		return Literal{Code: jen.Lit(v.String()), Width: v.Len() + 2}
	case v.Type().NumMethod() > 0 && v.Type().Implements(goStringer):
		return constantExpression(v)
	case kind == reflect.Bool:
		return Identifier(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		return Identifier(strconv.FormatInt(v.Int(), 10))
	case (kind == reflect.Uint32 || kind == reflect.Uint64) && !v.IsZero():
		return Hexadecimal(v.Uint())
	default:
		return Identifier(strconv.FormatUint(v.Uint(), 10))
	}
}

func Hexadecimal(n uint64) Literal { return Identifier("0x" + strconv.FormatUint(n, 16)) }

// constantExpression writes one of the run time's enumerations or sets of flags.
func constantExpression(v reflect.Value) Literal {
	text := v.Interface().(fmt.GoStringer).GoString()
	code := jen.Null()
	for i, term := range strings.Split(text, "|") {
		if i > 0 {
			code.Op("|")
		}
		if _, name, ok := strings.Cut(term, "."); ok {
			code.Qual(v.Type().PkgPath(), name)
		} else {
			code.Id(term)
		}
	}
	return Literal{Code: code, Width: len(text)}
}

// Composite writes a struct, slice or array, with its type if typed.
func (w *LiteralWriter) Composite(v reflect.Value, typed bool) Literal {
	var l Literal
	if v.Kind() == reflect.Struct {
		l = Braces(w.Fields(v))
	} else {
		l = w.list(v)
	}
	if typed {
		l.Code, l.Width = TypeOf(v.Type()).Add(l.Code), l.Width+len(v.Type().String())
	}
	return l
}

// Fields writes the keyed fields of a struct that are not zero.
func (w *LiteralWriter) Fields(v reflect.Value) []Literal {
	var fields []Literal
	for i := range v.NumField() {
		if field := v.Field(i); !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0) {
			name := v.Type().Field(i).Name
			if name == "Opcode" && field.CanInt() {
				fields = append(fields, Keyed(name, Hexadecimal(uint64(field.Int()))))
			} else {
				fields = append(fields, Keyed(name, w.Value(field, true)))
			}
		}
	}
	return fields
}

func (w *LiteralWriter) list(v reflect.Value) Literal {
	items := make([]Literal, v.Len())
	for i := range items {
		items[i] = w.Value(v.Index(i), false)
	}
	if v.Kind() == reflect.Array {
		for len(items) > 0 && v.Index(len(items)-1).IsZero() {
			items = items[:len(items)-1]
		}
	}
	return ListOf(items, v.Type().Elem().Kind() == reflect.Struct)
}

// ListOf writes a list. A long one is broken into lines: one for each item if
// they are rows, and otherwise as many as the items fill.
func ListOf(items []Literal, rows bool) Literal {
	l := Braces(items)
	if l.Width <= lineWidth {
		l.rows = l.rows || rows && len(items) > 2
		return l
	}
	if !rows {
		items = fill(items)
	}
	return Literal{Code: Lines(items), Width: l.Width, rows: true}
}

// fill joins items into lines.
func fill(items []Literal) []Literal {
	var filled []Literal
	for len(items) > 0 {
		count, width := 1, items[0].Width
		for ; count < len(items) && width+items[count].Width < lineWidth-20; count++ {
			width += items[count].Width + 2
		}
		filled, items = append(filled, Literal{Code: jen.List(Codes(items[:count])...)}), items[count:]
	}
	return filled
}

func Keyed(key string, value Literal) Literal {
	value.Code, value.Width = jen.Id(key).Op(":").Add(value.Code), value.Width+len(key)+2
	return value
}

// Braces puts items on one line, unless that is long and there are rows to break it at.
func Braces(items []Literal) Literal {
	l := Literal{Width: 2}
	for _, item := range items {
		l.Width, l.rows = l.Width+item.Width+2, l.rows || item.rows
	}
	if l.rows && l.Width > lineWidth {
		l.Code = Lines(items)
	} else {
		l.Code = jen.Values(Codes(items)...)
	}
	return l
}

// Lines puts each item on a line of its own, in braces.
func Lines(items []Literal) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, Codes(items)...)
}

func Codes(items []Literal) []jen.Code {
	codes := make([]jen.Code, len(items))
	for i, item := range items {
		codes[i] = item.Code
	}
	return codes
}

func TypeOf(t reflect.Type) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return jen.Qual(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(TypeOf(t.Elem()))
	case t.Kind() == reflect.Array:
		return jen.Index(jen.Lit(t.Len())).Add(TypeOf(t.Elem()))
	}
	return jen.Id(t.Name())
}

// Paragraphs writes a string with each of its lines on one of the source's.
func Paragraphs(text string) jen.Code {
	sum := jen.Null()
	// A sum is a tree as deep as it is long, and Go's parser limits depth.
	const maxTerms = 200
	for i, line := range strings.SplitAfterN(text, "\n", maxTerms) {
		if i > 0 {
			sum.Op("+").Line()
		}
		sum.Lit(line)
	}
	return sum
}
