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
//	var tdTableLayouts = []isa.Layout{tdLayout_07c1d2: {…}, tdLayout_9e44b0: {…}}
//	const (tdLayout_07c1d2 = iota; tdLayout_9e44b0)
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
		contents := make([]string, rows.Len())
		for i := range contents {
			contents[i] = p.content(rows.Index(i))
		}
		p.byTable[table] = newNumbering(prefix, first, contents)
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
	var families []string
	for _, inst := range t.Instructions {
		if unseen := inst.Family - len(families); unseen > 0 {
			shared := string(inst.Op) + " " + p.byTable["PredicateSets"].names[inst.Predicates]
			families = append(families, slices.Repeat([]string{shared}, unseen)...)
		}
	}
	p.families = newNumbering("tdFamily", 1, families)
	p.byField[fieldOf[isa.Instruction]("Family")] = p.families
	return p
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

// newNumbering names numbers after their contents. The names are all as long
// as each other, since gofmt would realign a whole table for a longer key.
func newNumbering(prefix string, first int, contents []string) *numbering {
	n := &numbering{first: first, names: make([]string, len(contents)), order: make([]int, len(contents))}
	for i := range n.order {
		n.order[i] = i
	}
	slices.SortStableFunc(n.order, func(a, b int) int { return cmp.Compare(contents[a], contents[b]) })
	taken := map[string]bool{}
	for _, i := range n.order {
		for sum := []byte(contents[i]); n.names[i] == "" || taken[n.names[i]]; {
			next := sha256.Sum256(sum)
			sum = next[:]
			n.names[i] = fmt.Sprintf("%s_%x", prefix, sum[:3])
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
