package tdparse

import (
	"iter"
	"strings"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
)

// Record is a def or a class. Each has one address, so pointers can be compared
// and used as keys. A nil *Record has no name, classes, locations or fields.
type Record struct {
	rs    *Records
	r     *ir.Record
	order int // of a def, how many were completed before it
}

// Field is one field of a record.
type Field struct {
	Name  string
	Type  string // as it is written, such as "bits<8>" or "list<Register>"; see Record.FieldType
	Value Value
}

// Name returns the name. That of an anonymous def is like "anonymous_7".
func (r *Record) Name() string {
	if r == nil {
		return ""
	}
	return r.rs.store.Name(r.r.Name)
}

// Anonymous reports whether the record is a def that was given no name.
func (r *Record) Anonymous() bool { return r != nil && r.r.Anonymous }

// IsA reports whether the class is among the record's ancestors.
func (r *Record) IsA(class string) bool {
	if r == nil {
		return false
	}
	_, names := r.rs.store.Ancestors(r.r.Lineage)
	return names[class]
}

// Superclasses returns each of the record's ancestors once, after its own.
func (r *Record) Superclasses() []*Record {
	if r == nil {
		return nil
	}
	ancestors, _ := r.rs.store.Ancestors(r.r.Lineage)
	classes := make([]*Record, len(ancestors))
	for i, class := range ancestors {
		classes[i] = r.rs.wrap(class)
	}
	return classes
}

// Locations returns where the record is written, and then each defm that
// instantiated it, from the innermost out.
func (r *Record) Locations() []Pos {
	if r == nil {
		return nil
	}
	sites := r.r.Sites()
	locations := make([]Pos, len(sites))
	for i, site := range sites {
		locations[i] = position(r.rs.files, site.Pos)
	}
	return locations
}

func (r *Record) find(field string) int {
	if r == nil {
		return -1
	}
	return r.rs.store.FindText(r.r, field)
}

// Value returns the value of a field. Its Kind is Missing if there is no such field.
func (r *Record) Value(field string) Value {
	if i := r.find(field); i >= 0 {
		return Value{r.rs, r.r.Values[i]}
	}
	return Value{}
}

// Fields yields the fields in the order they were declared.
func (r *Record) Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		if r == nil {
			return
		}
		s := r.rs.store
		for i, f := range r.r.Fields() {
			if !yield(Field{s.Name(f.Name), s.TypeName(f.Type), Value{r.rs, r.r.Values[i]}}) {
				return
			}
		}
	}
}

// Parameters returns the template parameters of a class or multiclass. The
// Value of each is its default, or Missing if it has none.
func (r *Record) Parameters() []Field {
	if r == nil || r.r.Class == nil {
		return nil
	}
	s := r.rs.store
	var parameters []Field
	for _, p := range r.r.Class.Params {
		qualified := s.Name(p.Name) // as in "Class:name"
		f := Field{Name: qualified[strings.LastIndexByte(qualified, ':')+1:], Type: s.TypeName(p.Type)}
		if s.Node(p.Default).Complete() {
			f.Value = Value{r.rs, p.Default}
		}
		parameters = append(parameters, f)
	}
	return parameters
}

// Resolve returns what a field would be if the unset fields that it refers to
// had the given values, such as an encoding for given operands. It ignores
// names that are not fields. The result is Missing if there is no such field,
// if a value does not suit its field, or if evaluation fails.
func (r *Record) Resolve(field string, with map[string]int64) Value {
	i := r.find(field)
	if i < 0 {
		return Value{}
	}
	given := make(map[int]int64, len(with))
	for name, v := range with {
		if j := r.find(name); j >= 0 {
			given[j] = v
		}
	}
	r.rs.mu.Lock()
	defer r.rs.mu.Unlock()
	value, err := r.rs.evaluator.Resolve(r.r, i, given)
	if err != nil {
		return Value{}
	}
	return Value{r.rs, value}
}
