package show

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// A RecordTable holds every def, class and multiclass. LLVM's AMDGPU target has
// tens of millions of fields but few distinct ones, so each is stored once.
type RecordTable struct {
	Names []string
	Rows  Heap // for each name, numbers: see addRecord
	Texts Heap // the headings and fields that rows refer to
}

func newRecordTable(sets []*tdparse.Records) RecordTable {
	var b tableBuilder
	for _, recs := range sets {
		b.texts, b.fields, b.origins, b.previous = map[string]int{}, map[tdparse.Field]int{}, map[originKey]int{}, nil
		counts := defCounts(recs)
		for _, r := range recs.Defs() {
			b.addRecord(r, "def", 0)
		}
		for _, r := range recs.Classes() {
			b.addRecord(r, "class", counts[r.Name()])
		}
		for _, r := range recs.Multiclasses() {
			b.addRecord(r, "multiclass", 0)
		}
	}
	b.Rows.flush()
	b.Texts.flush()
	return b.RecordTable
}

// defCounts returns how many defs derive from each class.
func defCounts(recs *tdparse.Records) map[string]int {
	counts := map[string]int{}
	for _, def := range recs.Defs() {
		for _, class := range def.Superclasses() {
			counts[class.Name()]++
		}
	}
	return counts
}

func classNames(r *tdparse.Record) []string {
	names := []string{}
	for _, class := range r.Superclasses() {
		names = append(names, class.Name())
	}
	return names
}

type tableBuilder struct {
	RecordTable
	texts    map[string]int
	fields   map[tdparse.Field]int
	origins  map[originKey]int
	previous []numberedField // the fields of the last record, most of which the next one repeats
	row      []byte
}

type numberedField struct {
	tdparse.Field
	number int

	origin       tdparse.Origin
	originNumber int
}

// An originKey is the same wherever one let or declaration is applied.
type originKey struct {
	pos   tdparse.Pos
	class *tdparse.Record
}

// addRecord writes a row: the kind, location, comment and classes, how many defs
// and parameters there are, the parameters, and then each field and its origin.
func (b *tableBuilder) addRecord(r *tdparse.Record, kind string, defs int) {
	b.row = b.row[:0]
	put := func(n int) { b.row = binary.AppendUvarint(b.row, uint64(n)) }
	for _, text := range []string{kind, Location(r), r.Doc(), strings.Join(classNames(r), " ")} {
		if _, known := b.texts[text]; !known {
			b.texts[text] = b.Texts.add([]byte(text))
		}
		put(b.texts[text])
	}
	parameters := r.Parameters()
	put(defs)
	put(len(parameters))
	for _, f := range parameters {
		put(b.field(f))
	}
	i, origins := 0, r.Origins()
	for f := range r.Fields() {
		if i == len(b.previous) {
			b.previous = append(b.previous, numberedField{})
		}
		last := &b.previous[i]
		if last.Field != f {
			last.Field, last.number = f, b.field(f)
		}
		if last.origin != origins[i] {
			last.origin, last.originNumber = origins[i], b.origin(origins[i])
		}
		put(last.number)
		put(last.originNumber)
		i++
	}
	b.Names = append(b.Names, r.Name())
	b.Rows.add(b.row)
}

// field stores a type, a name and a value. Only the last can hold a tab.
func (b *tableBuilder) field(f tdparse.Field) int {
	number, known := b.fields[f]
	if !known {
		number = b.Texts.add([]byte(f.Type + "\t" + f.Name + "\t" + f.Value.String()))
		b.fields[f] = number
	}
	return number
}

func (b *tableBuilder) origin(o tdparse.Origin) int {
	key := originKey{o.Pos(), o.Class()}
	number, known := b.origins[key]
	if !known {
		number = b.Texts.addJSON(OriginOf(o))
		b.origins[key] = number
	}
	return number
}

// find returns the first def, class and multiclass of a name, in that order.
func (t *RecordTable) find(name string) []*Record {
	var found []*Record
	for at, other := range t.Names {
		if other != name {
			continue
		}
		if r := t.record(at); !slices.ContainsFunc(found, func(earlier *Record) bool { return earlier.Kind == r.Kind }) {
			found = append(found, r)
		}
	}
	return found
}

func (t *RecordTable) record(at int) *Record {
	row := t.Rows.get(at)
	number := func() int {
		n, size := binary.Uvarint(row)
		row = row[size:]
		return int(n)
	}
	text := func() string { return string(t.Texts.get(number())) }
	field := func() RecordField {
		parts := strings.SplitN(text(), "\t", 3)
		return RecordField{Type: parts[0], Name: parts[1], Value: parts[2]}
	}
	r := &Record{Name: t.Names[at], Kind: text(), Location: text(), Doc: text(), Classes: orEmpty(strings.Fields(text())), Defs: number(), Fields: []RecordField{}}
	for range number() {
		r.Parameters = append(r.Parameters, field())
	}
	for len(row) > 0 {
		f := field()
		f.Origin = getJSON[*Origin](&t.Texts, number())
		r.Fields = append(r.Fields, f)
	}
	return r
}
