package classes

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Table is a def of GenericTable.
type Table struct {
	Name, Doc string
	Class     string // that of the defs that give the rows
	Columns   []*Field
	Rows      []*Row // in the order that llvm-tblgen gives them
	Indexes   []*Index
}

// A Row is one def of a Table.
type Row struct {
	Values []*Value // one for each column

	record *tdparse.Record
}

// An Index is a table's primary key, or a def of SearchIndex.
type Index struct {
	Name, Doc string
	Key       []int // columns
	Primary   bool
	Range     bool // a lookup gives every row with the key, not just the first

	// Order is the positions of the rows, sorted by key: false before true,
	// numbers and names as Go orders them, and strings as if in ASCII upper case.
	Order []int
}

func (x *extractor) addTable(r *tdparse.Record, indexes []*tdparse.Record) error {
	class, defs, err := x.filterClass(r)
	if err != nil {
		return err
	}
	if defs, err = keptRows(r, defs); err != nil {
		return err
	}
	t := &Table{Name: r.Name(), Doc: r.Doc(), Class: class.Name()}
	for _, def := range defs {
		t.Rows = append(t.Rows, &Row{record: def})
	}
	var all []int
	for _, name := range record.Texts(r.Value("Fields")) {
		if t.column(name) >= 0 {
			continue // a C++ struct may want one field twice, but a Go one has no use for that
		}
		all = append(all, len(all))
		if err := x.addColumn(t, r, class, name); err != nil {
			return err
		}
	}
	if len(all) == 0 {
		return record.Errorf(r, "the table %s has no Fields", t.Name)
	}
	t.sortRows(all)

	if key := r.Value("PrimaryKey"); key.Kind() == tdparse.List {
		primary := &Index{Name: cmp.Or(r.Value("PrimaryKeyName").Text(), "lookup"+t.Name), Primary: true, Range: r.Value("PrimaryKeyReturnRange").Bool()}
		if err := t.addIndex(primary, r, key); err != nil {
			return err
		}
		t.sortRows(primary.Key)
	}
	for _, s := range indexes {
		if err := t.addIndex(&Index{Name: s.Name(), Doc: s.Doc(), Range: s.Value("ReturnRange").Bool()}, s, s.Value("Key")); err != nil {
			return err
		}
	}
	for _, index := range t.Indexes {
		index.Order = t.keyOrder(index.Key)
	}
	x.Tables = append(x.Tables, t)
	return nil
}

// keptRows applies a table's FilterClassField.
func keptRows(table *tdparse.Record, defs []*tdparse.Record) ([]*tdparse.Record, error) {
	filter := table.Value("FilterClassField").Text()
	if filter == "" {
		return defs, nil
	}
	var kept []*tdparse.Record
	for _, def := range defs {
		if _, known := def.Value(filter).Int(); !known {
			return nil, record.Errorf(def, "%s needs a bit in %s, the FilterClassField of the table %s", def.Name(), filter, table.Name())
		}
		if def.Value(filter).Bool() {
			kept = append(kept, def)
		}
	}
	return kept, nil
}

func (t *Table) column(name string) int {
	return slices.IndexFunc(t.Columns, func(c *Field) bool { return c.Name == name })
}

func (x *extractor) addColumn(t *Table, table, class *tdparse.Record, name string) error {
	// A column may be a field that the class lacks, and every def has.
	owner := class
	if len(t.Rows) > 0 && class.Value(name).Kind() == tdparse.Missing {
		owner = t.Rows[0].record
	}
	declared := owner.FieldType(name)
	if declared.Kind == tdparse.Missing {
		var known []string
		for f := range owner.Fields() {
			known = append(known, f.Name)
		}
		return record.Errorf(table, "the table %s has the field %q, which %s lacks%s", t.Name, name, owner.Name(), spell.Hint(name, slices.Values(known)))
	}
	for _, row := range t.Rows {
		declared.Width = max(declared.Width, row.record.FieldType(name).Width)
	}
	enum, err := x.columnEnum(table, name)
	if err != nil {
		return err
	}
	column := &Field{Name: name, Doc: owner.FieldDoc(name), Type: x.columnType(declared, enum)}
	for _, row := range t.Rows {
		given := row.record.Value(name)
		v := x.value(given, column.Type)
		switch {
		case v.lost == otherType:
			return record.Errorf(row.record, "%s.%s is %.100s, which does not suit that column of the table %s", row.record.Name(), name, given, t.Name)
		case !v.Complete() || v.Holes || v.lost != "":
			return record.Errorf(row.record, "%s has no value for %s, which the table %s needs", row.record.Name(), name, t.Name)
		}
		row.Values = append(row.Values, v)
	}
	t.Columns = append(t.Columns, column)
	return nil
}

// columnEnum returns the enum that a table's TypeOf_ field gives a column, or nil.
func (x *extractor) columnEnum(table *tdparse.Record, column string) (*Enum, error) {
	typeOf := table.Value("TypeOf_" + column)
	if typeOf.Kind() == tdparse.Missing || typeOf.Text() == "code" {
		return nil, nil
	}
	enum := x.recs.Def(typeOf.Text())
	if !enum.IsA("GenericEnum") {
		return nil, record.Errorf(table, `%s.TypeOf_%s is %s; it must name a GenericEnum or be "code"`, table.Name(), column, typeOf)
	}
	return x.enum(enum)
}

// columnType is like fieldType, but brings no class along: a table is a small view of large records.
func (x *extractor) columnType(t tdparse.Type, enum *Enum) *Type {
	switch {
	case t.Kind == tdparse.List:
		return x.intern(Type{Kind: List, Elem: x.columnType(*t.Elem, enum)})
	case t.Kind != tdparse.Def:
		return x.fieldType(t)
	case enum != nil:
		return x.intern(Type{Kind: Member, Enum: enum})
	}
	return x.intern(Type{Kind: Name})
}

func (t *Table) addIndex(index *Index, r *tdparse.Record, key tdparse.Value) error {
	for _, name := range record.Texts(key) {
		at := t.column(name)
		if at < 0 {
			return record.Errorf(r, "the key of %s has %q, which is not among the Fields of the table %s", index.Name, name, t.Name)
		}
		if c := t.Columns[at].Type; c.Kind == List || c.Kind == Dag || c.Width > 64 {
			return record.Errorf(r, "the key of %s has %s, but a list, a dag or more than 64 bits cannot be a key", index.Name, name)
		}
		index.Key = append(index.Key, at)
	}
	if len(index.Key) == 0 {
		return record.Errorf(r, "the key of %s is empty", index.Name)
	}
	t.Indexes = append(t.Indexes, index)
	return nil
}
