package amdgpu

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// positions names the numbers by which the rows of isa.Tables refer to each other.
//
// Written as numbers, one new row would change every reference to those after
// it. So rows are sorted and named by their contents, and the compiler counts:
//
//	var tdTableLayouts = []isa.Layout{tdLayoutSOP1: {…}, tdLayoutVOP3_9e44b0: {…}}
//	const (tdLayoutSOP1 = iota; tdLayoutVOP3_9e44b0)
type positions struct {
	byTable  map[string]*numbering // by the field of isa.Tables that it orders
	byField  map[field]*numbering  // by each field that holds its numbers
	families *numbering
}

type field struct {
	owner reflect.Type
	name  string
}

func fieldOf[T any](name string) field { return field{reflect.TypeFor[T](), name} }

func namePositions(t *isa.Tables) positions {
	p := positions{byTable: map[string]*numbering{}, byField: map[field]*numbering{}}
	add := func(table, prefix string, first int, holders ...field) {
		rows := reflect.ValueOf(t).Elem().FieldByName(table)
		contents, hints := make([]string, rows.Len()), make([]string, rows.Len())
		for i := range contents {
			contents[i], hints[i] = p.content(rows.Index(i)), prefix+hintOf(rows.Index(i).Interface())
		}
		p.byTable[table] = newNumbering(first, contents, hints)
		for _, holder := range holders {
			p.byField[holder] = p.byTable[table]
		}
	}
	// Each table comes after those that it refers to.
	add("PredicateSets", "tdNeeds", 0,
		fieldOf[isa.Instruction]("Predicates"), fieldOf[isa.Alias]("Predicates"), fieldOf[isa.Absent]("Predicates"))
	add("RegClasses", "tdRegs", 1, fieldOf[isa.OperandSpec]("Class"))
	add("Operands", "tdSpec", 0, fieldOf[isa.Layout]("Operands"))
	add("Layouts", "tdLayout", 0, fieldOf[isa.Instruction]("Layout"))

	// A family is known by what its members share, so that one more does not rename it.
	var families, hints []string
	for _, inst := range t.Instructions {
		if unseen := inst.Family - len(families); unseen > 0 {
			shared := string(inst.Op) + " " + p.byTable["PredicateSets"].names[inst.Predicates]
			families = append(families, slices.Repeat([]string{shared}, unseen)...)
			hints = append(hints, slices.Repeat([]string{"tdFamily" + hintOf(inst.Op)}, unseen)...)
		}
	}
	p.families = newNumbering(1, families, hints)
	p.byField[fieldOf[isa.Instruction]("Family")] = p.families
	return p
}

// hintOf returns the words by which a reader would know a row.
func hintOf(row any) string {
	var text string
	switch row := row.(type) {
	case isa.RegClass:
		text = row.Name
	case isa.OperandSpec:
		text = row.Name
	case isa.Layout:
		text = string(row.Format)
	default:
		text = fmt.Sprint(row)
	}
	words, _ := gosrc.CamelCase(text, ' ')
	return strings.ReplaceAll(words, "_", "")
}

// content spells a row without any number that another row could shift.
func (p positions) content(row reflect.Value) string {
	if row.Kind() != reflect.Struct {
		return fmt.Sprintf("%q", row)
	}
	var text strings.Builder
	for f, value := range row.Fields() {
		if n := p.byField[field{row.Type(), f.Name}]; n != nil {
			fmt.Fprintln(&text, f.Name, n.namesOf(value))
		} else if !value.IsZero() {
			fmt.Fprintln(&text, f.Name, value)
		}
	}
	return text.String()
}

// rows writes a table, in an order that depends only on the rows themselves.
func (p positions) rows(w *gosrc.LiteralWriter, name string, table reflect.Value) []gosrc.Literal {
	if predicates, ok := table.Interface().([]isa.Predicate); ok { // they come in the order of their first use
		byName := func(a, b isa.Predicate) int { return cmp.Compare(a.Name, b.Name) }
		table = reflect.ValueOf(slices.SortedFunc(slices.Values(predicates), byName))
	}
	rows := make([]gosrc.Literal, table.Len())
	n := p.byTable[name]
	for i := range rows {
		if n == nil {
			rows[i] = p.row(w, table.Index(i))
			continue
		}
		key := n.names[n.order[i]]
		if n.first > 0 {
			key += " - 1"
		}
		rows[i] = gosrc.Keyed(key, p.row(w, table.Index(n.order[i])))
	}
	return rows
}

// row writes a row's plain fields, and then its references.
func (p positions) row(w *gosrc.LiteralWriter, row reflect.Value) gosrc.Literal {
	if row.Kind() != reflect.Struct {
		return w.Value(row, false)
	}
	plain := reflect.New(row.Type()).Elem()
	plain.Set(row)
	var references []jen.Code
	for i := range row.NumField() {
		name, value := row.Type().Field(i).Name, row.Field(i)
		n := p.byField[field{row.Type(), name}]
		if n == nil {
			continue
		}
		plain.Field(i).SetZero()
		switch names := n.namesOf(value); {
		case len(names) == 0:
		case value.Kind() == reflect.Slice:
			references = append(references, jen.Id(name).Op(":").Index().Int().Values(jen.Id(strings.Join(names, ", "))))
		default:
			references = append(references, jen.Id(name).Op(":").Id(names[0]))
		}
	}
	if len(references) == 0 {
		return w.Value(plain, false)
	}
	return gosrc.Literal{Code: jen.Values(append(gosrc.Codes(w.Fields(plain)), references...)...)}
}

// A numbering gives a constant to each of some consecutive numbers.
type numbering struct {
	first int      // 1 where zero means none
	names []string // of the numbers from first on
	order []int    // indexes in names, in the order of the constants
}

// newNumbering names numbers after their hints. Those that share one are told apart by
// a digest of their contents, which unlike a count stays the same when a row is added.
func newNumbering(first int, contents, hints []string) *numbering {
	n := &numbering{first: first, names: make([]string, len(contents)), order: make([]int, len(contents))}
	for i := range n.order {
		n.order[i] = i
	}
	slices.SortStableFunc(n.order, func(a, b int) int { return cmp.Compare(contents[a], contents[b]) })
	taken, sharers := map[string]bool{}, map[string]int{}
	for _, hint := range hints {
		sharers[hint]++
	}
	for _, i := range n.order {
		if sharers[hints[i]] == 1 {
			n.names[i] = hints[i]
		}
		for sum := []byte(contents[i]); n.names[i] == "" || taken[n.names[i]]; {
			next := sha256.Sum256(sum)
			sum = next[:]
			n.names[i] = fmt.Sprintf("%s_%x", hints[i], sum[:3])
		}
		taken[n.names[i]] = true
	}
	return n
}

// namesOf returns the constants for a number, or for a list of them.
func (n *numbering) namesOf(numbers reflect.Value) []string {
	list, isList := numbers.Interface().([]int)
	if !isList {
		list = []int{int(numbers.Int())}
	}
	var names []string
	for _, number := range list {
		if number >= n.first {
			names = append(names, n.names[number-n.first])
		}
	}
	return names
}

func (n *numbering) emit(f *jen.File, doc string) {
	if len(n.order) == 0 {
		return
	}
	f.Line().Comment(doc)
	f.Const().DefsFunc(func(group *jen.Group) {
		for at, i := range n.order {
			switch constant := group.Id(n.names[i]); {
			case at > 0:
			case n.first == 0:
				constant.Op("=").Iota()
			default:
				constant.Op("=").Iota().Op("+").Lit(n.first)
			}
		}
	})
}
