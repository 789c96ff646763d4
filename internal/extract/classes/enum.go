package classes

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// An Enum is a def of GenericEnum.
type Enum struct {
	Name, Doc string
	Class     string // that of the defs that give the entries
	Entries   []*Entry

	entries map[*tdparse.Record]*Entry
}

// An Entry is one constant of an Enum.
type Entry struct {
	Name, Doc string
	Value     int64
}

func (x *extractor) addSearchable(defs []*tdparse.Record) error {
	slices.SortFunc(defs, tdparse.DeclarationOrder)
	indexes := map[*tdparse.Record][]*tdparse.Record{}
	for _, index := range x.recs.DerivedFrom("SearchIndex") {
		table := index.Value("Table").Record()
		indexes[table] = append(indexes[table], index)
	}
	for _, r := range slices.Compact(defs) {
		var err error
		if r.IsA("GenericEnum") {
			_, err = x.enum(r)
		} else {
			err = x.addTable(r, indexes[r])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// filterClass returns the class that an enum or a table is made from, and all its defs in order.
func (x *extractor) filterClass(r *tdparse.Record) (*tdparse.Record, []*tdparse.Record, error) {
	name := r.Value("FilterClass").Text()
	class := x.recs.Class(name)
	if class == nil {
		var known []string
		for _, c := range x.recs.Classes() {
			known = append(known, c.Name())
		}
		return nil, nil, record.Errorf(r, "the FilterClass of %s is %s, which is not a class%s",
			r.Name(), r.Value("FilterClass"), spell.Hint(name, slices.Values(known)))
	}
	defs := x.recs.DerivedFrom(name)
	slices.SortFunc(defs, tdparse.DeclarationOrder)
	return class, defs, nil
}

func (x *extractor) enum(r *tdparse.Record) (*Enum, error) {
	if e := x.enums[r]; e != nil {
		return e, nil
	}
	class, defs, err := x.filterClass(r)
	if err != nil {
		return nil, err
	}
	e := &Enum{Name: r.Name(), Doc: r.Doc(), Class: class.Name(), entries: map[*tdparse.Record]*Entry{}}
	nameField, valueField := r.Value("NameField").Text(), r.Value("ValueField").Text()
	for _, def := range defs {
		entry := &Entry{Name: def.Name(), Doc: def.Doc()}
		if nameField != "" {
			if def.Value(nameField).Kind() != tdparse.String {
				return nil, record.Errorf(def, "%s needs a string in %s, the NameField of the enum %s", def.Name(), nameField, e.Name)
			}
			entry.Name = def.Value(nameField).Text()
		}
		if valueField != "" {
			var known bool
			if entry.Value, known = def.Value(valueField).Int(); !known {
				return nil, record.Errorf(def, "%s needs a number in %s, the ValueField of the enum %s", def.Name(), valueField, e.Name)
			}
		}
		e.entries[def], e.Entries = entry, append(e.Entries, entry)
	}
	if valueField == "" {
		slices.SortStableFunc(e.Entries, func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
		for i, entry := range e.Entries {
			entry.Value = int64(i)
		}
	}
	x.enums[r], x.Enums = e, append(x.Enums, e)
	return e, nil
}
