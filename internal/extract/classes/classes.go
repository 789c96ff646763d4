// Package classes reads any TableGen as plain typed data: the defs of some
// classes, and the enums and tables that LLVM's GenericEnum and GenericTable ask for.
package classes

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// Options chooses a part of the records.
type Options struct {
	// Names are classes, enums and tables. None stands for every enum and table.
	Names []string

	// Wanted reports whether a def is in the files that the user named. Any
	// other is kept only if one of those refers to it. Nil wants all.
	Wanted func(*tdparse.Record) bool
}

// A Set is what goes in one package.
type Set struct {
	Classes []*Class // those that were named first
	Enums   []*Enum
	Tables  []*Table

	// Warnings has the values that were left unset because Go's type cannot hold them.
	Warnings []*tdparse.Diagnostic
}

// A Class is a TableGen class with its defs.
type Class struct {
	Name, Doc string
	Fields    []*Field
	Defs      []*Def // in the order of declaration

	// Subclasses names those that give some of the defs more fields.
	Subclasses []string

	record *tdparse.Record
	named  bool
	defs   map[*tdparse.Record]*Def
}

// A Field is a field of a class, or a column of a table.
type Field struct {
	Name, Doc string
	Type      *Type

	MayBeUnset bool // the class gives it no value, or some def's is not complete
	Partial    bool // it is bits, of which some def knows some but not all
	Holes      bool // it is a list, in which some def has an unset element
}

// A Def is a def as a member of one class. It has a Def for each class of the Set that it derives from.
type Def struct {
	Class     *Class
	Name, Doc string
	Anonymous bool
	Values    []*Value // one for each of the class's fields

	record *tdparse.Record
}

// Extract reads what opts names from sets of records.
func Extract(opts Options, sets ...*tdparse.Records) (*Set, error) {
	if opts.Wanted == nil {
		opts.Wanted = func(*tdparse.Record) bool { return true }
	}
	requests, err := resolve(opts, sets)
	if err != nil {
		return nil, err
	}
	set := new(Set)
	for i, recs := range sets {
		x := &extractor{
			Set: set, recs: recs, wanted: opts.Wanted,
			classes: map[string]*Class{}, enums: map[*tdparse.Record]*Enum{}, types: map[Type]*Type{}, values: map[typedValue]*Value{},
		}
		added := x.addClasses(requests[i].classes)
		if err := x.addSearchable(requests[i].searchable); err != nil {
			return nil, err
		}
		x.addDefs(added)
	}
	return set, nil
}

// An extractor adds one set of records to a Set.
type extractor struct {
	*Set
	recs   *tdparse.Records
	wanted func(*tdparse.Record) bool

	classes map[string]*Class
	enums   map[*tdparse.Record]*Enum
	types   map[Type]*Type
	values  map[typedValue]*Value
	unread  []*Def
}

// addClasses adds some classes and those that their fields name, and returns them all.
func (x *extractor) addClasses(named []*tdparse.Record) []*Class {
	first := len(x.Classes)
	for _, r := range named {
		x.class(r).named = true
	}
	// Reading the type of a field may add a class to the list.
	for i := first; i < len(x.Classes); i++ {
		x.readFields(x.Classes[i])
	}
	return x.Classes[first:]
}

func (x *extractor) addDefs(classes []*Class) {
	if len(classes) == 0 {
		return
	}
	for _, r := range x.recs.Defs() {
		for _, ancestor := range r.Superclasses() {
			if c := x.classes[ancestor.Name()]; c != nil && x.wanted(r) {
				x.def(c, r)
			}
		}
	}
	// Reading a value may add a def from a file that was not named.
	for i := 0; i < len(x.unread); i++ {
		x.readValues(x.unread[i])
	}
	for _, c := range classes {
		slices.SortFunc(c.Defs, func(a, b *Def) int { return tdparse.DeclarationOrder(a.record, b.record) })
		c.Subclasses = widerSubclasses(c)
		if c.named && len(c.Defs) == 0 {
			x.warn(c.record, "no defs", "class %s has no defs in the files that were named", c.Name)
		}
	}
}

func (x *extractor) class(r *tdparse.Record) *Class {
	c := x.classes[r.Name()]
	if c == nil {
		c = &Class{Name: r.Name(), Doc: r.Doc(), record: r, defs: map[*tdparse.Record]*Def{}}
		x.classes[c.Name], x.Classes = c, append(x.Classes, c)
	}
	return c
}

func (x *extractor) readFields(c *Class) {
	for f := range c.record.Fields() {
		c.Fields = append(c.Fields, &Field{
			Name: f.Name, Doc: c.record.FieldDoc(f.Name), Type: x.fieldType(c.record.FieldType(f.Name)),
			MayBeUnset: f.Value.Kind() == tdparse.Unset || slices.Contains(f.Value.Bits(), tdparse.BitValue{Kind: tdparse.Unknown}),
		})
	}
}

func (x *extractor) def(c *Class, r *tdparse.Record) *Def {
	d := c.defs[r]
	if d == nil {
		d = &Def{Class: c, Name: r.Name(), Doc: r.Doc(), Anonymous: r.Anonymous(), record: r}
		c.defs[r], c.Defs, x.unread = d, append(c.Defs, d), append(x.unread, d)
	}
	return d
}

func (x *extractor) readValues(d *Def) {
	d.Values = make([]*Value, len(d.Class.Fields))
	for i, f := range d.Class.Fields {
		v := x.value(d.record.Value(f.Name), f.Type)
		d.Values[i] = v
		f.MayBeUnset = f.MayBeUnset || !v.Complete()
		f.Partial = f.Partial || v.Known != nil
		f.Holes = f.Holes || v.Holes
		if v.lost != "" {
			x.warn(d.record, v.lost, "left all or part of %s.%s unset: %s", d.Name, f.Name, v.lost)
		}
	}
}

func (x *extractor) warn(r *tdparse.Record, code, format string, args ...any) {
	x.Warnings = append(x.Warnings, &tdparse.Diagnostic{
		Pos: record.Position(r), Severity: tdparse.Warning, Code: code, Message: fmt.Sprintf(format, args...),
	})
}

// widerSubclasses returns the subclasses of c that have defs and fields of their own, sorted.
func widerSubclasses(c *Class) []string {
	var names []string
	seen := map[*tdparse.Record]bool{}
	for _, d := range c.Defs {
		for _, class := range d.record.Superclasses() {
			if !seen[class] && class.IsA(c.Name) && addsFields(class) {
				names = append(names, class.Name())
			}
			seen[class] = true
		}
	}
	slices.Sort(names)
	return names
}

// addsFields reports whether a class has more fields than any one of its ancestors.
func addsFields(class *tdparse.Record) bool {
	count := func(r *tdparse.Record) (n int) {
		for range r.Fields() {
			n++
		}
		return n
	}
	own := count(class)
	for _, ancestor := range slices.Backward(class.Superclasses()) {
		if count(ancestor) == own {
			return false
		}
	}
	return true
}
