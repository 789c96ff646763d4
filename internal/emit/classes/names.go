package classes

import (
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

// names has the identifier of everything that is generated. Private ones start
// with an underscore, to stay clear of hand-written code in the same package.
type names struct {
	scope   *gosrc.Scope
	classes map[*model.Class]*classNames
	defs    map[*model.Def]*defNames
	fields  map[*model.Field]*fieldNames
	enums   map[*model.Enum]*typeNames
	entries map[*model.Entry]*string
	tables  map[*model.Table]*typeNames
	indexes map[*model.Index]*string
	helpers map[helper]string
}

type typeNames struct{ typ, all string }

type classNames struct {
	typeNames
	id, lookup   string
	list, byName string // the private tables
	hasString    bool   // no field has taken the name of the method
}

type defNames struct{ constant, variable string }

type fieldNames struct{ field, has, mask string }

// newNames settles collisions in this order: types, functions, the shared types, constants.
func newNames(set *model.Set) *names {
	n := &names{
		scope: gosrc.NewScope(), classes: map[*model.Class]*classNames{}, defs: map[*model.Def]*defNames{}, fields: map[*model.Field]*fieldNames{},
		enums: map[*model.Enum]*typeNames{}, entries: map[*model.Entry]*string{}, tables: map[*model.Table]*typeNames{},
		indexes: map[*model.Index]*string{}, helpers: map[helper]string{},
	}
	n.nameTypes(set)
	n.nameFunctions(set)
	for _, h := range helpers {
		n.helpers[h] = n.scope.Claim(string(h))
	}
	n.nameConstants(set)
	for _, c := range set.Classes {
		class := n.classes[c]
		class.hasString = !n.nameFields(c.Fields, "DefName", "DefID").Has("String")
		class.list, class.byName = n.private(class.typ+"_all"), n.private(class.typ+"_byName")
		for _, d := range c.Defs {
			n.defs[d].variable = n.private(class.typ + gosrc.Capitalised(d.Name))
		}
	}
	for _, t := range set.Tables {
		n.nameFields(t.Columns)
	}
	return n
}

func (n *names) private(name string) string { return n.scope.Claim("_" + name) }

func exported(name string, into *string) gosrc.Wish {
	id := gosrc.Exported(name)
	return gosrc.Wish{Want: id, Exact: id == name, Into: into}
}

func prefixed(prefix, name string, into *string) gosrc.Wish {
	id := gosrc.Capitalised(name)
	return gosrc.Wish{Want: prefix + id, Exact: id == name, Into: into}
}

func (n *names) nameTypes(set *model.Set) {
	var wishes []gosrc.Wish
	for _, c := range set.Classes {
		n.classes[c] = new(classNames)
		wishes = append(wishes, exported(c.Name, &n.classes[c].typ))
	}
	n.scope.Grant(wishes)
	for _, c := range set.Classes {
		n.classes[c].id = n.scope.Claim(n.classes[c].typ + "ID")
	}
	for _, e := range set.Enums {
		// It is usual to give an enum the name of its class.
		want := gosrc.Exported(e.Name)
		if n.scope.Has(want) {
			want += "Enum"
		}
		n.enums[e] = &typeNames{typ: n.scope.Claim(want)}
	}
	for _, t := range set.Tables {
		n.tables[t] = &typeNames{typ: n.scope.Claim(gosrc.Exported(t.Name) + "Row")}
	}
}

func (n *names) nameFunctions(set *model.Set) {
	for _, c := range set.Classes {
		class := n.classes[c]
		class.all, class.lookup = n.scope.Claim("All"+class.typ), n.scope.Claim("Lookup"+class.typ)
	}
	for _, e := range set.Enums {
		n.enums[e].all = n.scope.Claim("All" + n.enums[e].typ)
	}
	var wishes []gosrc.Wish
	overloaded := map[string]bool{}
	for _, t := range set.Tables {
		wishes = append(wishes, prefixed("All", t.Name, &n.tables[t].all))
		for _, index := range t.Indexes {
			// C++ lets lookups share a name if their keys differ.
			name := index.Name
			if overloaded[name] {
				name += "By"
				for _, column := range index.Key {
					name += gosrc.Capitalised(t.Columns[column].Name)
				}
			}
			overloaded[index.Name], n.indexes[index] = true, new(string)
			wishes = append(wishes, exported(name, n.indexes[index]))
		}
	}
	n.scope.Grant(wishes)
}

func (n *names) nameConstants(set *model.Set) {
	var wishes []gosrc.Wish
	for _, c := range set.Classes {
		for _, d := range c.Defs {
			if n.defs[d] = new(defNames); !d.Anonymous {
				wishes = append(wishes, prefixed(n.classes[c].typ, d.Name, &n.defs[d].constant))
			}
		}
	}
	for _, e := range set.Enums {
		for _, entry := range e.Entries {
			n.entries[entry] = new(string)
			wishes = append(wishes, prefixed(n.enums[e].typ, entry.Name, n.entries[entry]))
		}
	}
	n.scope.Grant(wishes)
}

// nameFields names the members of one struct, and returns their scope.
func (n *names) nameFields(fields []*model.Field, methods ...string) *gosrc.Scope {
	scope := gosrc.NewScope(methods...)
	var wishes []gosrc.Wish
	for _, f := range fields {
		n.fields[f] = new(fieldNames)
		wishes = append(wishes, exported(f.Name, &n.fields[f].field))
	}
	scope.Grant(wishes)
	for _, f := range fields {
		member := n.fields[f]
		if f.MayBeUnset && !f.Type.HasNil() {
			member.has = scope.Claim("Has" + member.field)
		}
		if f.Partial {
			member.mask = scope.Claim(member.field + "Mask")
		}
	}
	return scope
}

// unset names the private field that is true where the method has returns false.
func (f *fieldNames) unset() string { return "unset" + f.field }
