package tdparse

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Unmarshal stores the record's fields in the struct that v points to.
//
// Each exported Go field takes the TableGen field of its name, or failing that
// the one that differs only in case. The fields of an embedded struct count as
// the outer struct's. A tag changes this:
//
//	Text string `td:"AsmString"`  // another field
//	Name string `td:"NAME"`       // the name of the record
//	Size int    `td:",optional"`  // left as it is if missing or unset
//	Seen bool   `td:"-"`          // ignored
//
// The Go types are:
//
//	bool                     a bit, or a number that is 0 or 1
//	any integer, big.Int     a bit, an int, or bits that are all known; it must fit
//	[]BitValue               bits, known or not
//	string                   a string or code
//	a slice                  a list
//	a struct                 a def, whose fields are stored in turn
//	*Record                  a def
//	Value                    anything, such as a dag
//	a pointer                what it points to, or nil for an unset value
//
// Pointers to one def are equal, so records may refer to each other in a cycle.
//
// A field that is missing, unset or of the wrong type gives a [*Diagnostic] at
// the record that has it. Then v may have been filled in part.
func (r *Record) Unmarshal(v any) error {
	target := reflect.ValueOf(v)
	switch {
	case r == nil:
		return fmt.Errorf("tdparse: Unmarshal of a nil record into %T", v)
	case target.Kind() != reflect.Pointer || target.IsNil() || target.Elem().Kind() != reflect.Struct:
		return fmt.Errorf("tdparse: Unmarshal needs a non-nil pointer to a struct, not %T", v)
	}
	return unmarshaller{}.begin(r, target)
}

// An unmarshaller holds the struct that each def has become, so that it is read once.
type unmarshaller map[reading]*filling

type reading struct {
	record *Record
	into   reflect.Type
}

type filling struct {
	pointer reflect.Value
	done    bool
}

func (u unmarshaller) begin(r *Record, pointer reflect.Value) error {
	f := &filling{pointer: pointer}
	u[reading{r, pointer.Type().Elem()}] = f
	err := u.fields(r, pointer.Elem())
	f.done = true
	return err
}

func (u unmarshaller) fields(r *Record, into reflect.Value) error {
	for field, target := range into.Fields() {
		tag := field.Tag.Get("td")
		name, option, _ := strings.Cut(tag, ",")
		var err error
		switch {
		case tag == "-":
		case field.Anonymous && name == "" && field.Type.Kind() == reflect.Struct:
			err = u.fields(r, target)
		case !field.IsExported():
		case option != "" && option != "optional":
			err = fmt.Errorf("tdparse: the tag of %s.%s has the unknown option %q", into.Type(), field.Name, option)
		case name == "NAME" && target.Kind() == reflect.String:
			target.SetString(r.Name())
		default:
			err = u.field(r, cmp.Or(name, field.Name), target, option == "optional")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u unmarshaller) field(r *Record, name string, into reflect.Value, optional bool) error {
	value := r.Value(name)
	if value.Kind() == Missing {
		for f := range r.Fields() {
			if strings.EqualFold(f.Name, name) {
				name, value = f.Name, f.Value
				break
			}
		}
	}
	switch {
	case optional && (value.Kind() == Missing || value.isUnset()):
		return nil
	case value.Kind() == Missing:
		return r.errorf("'%s' has no field '%s'%s", r.Name(), name, spell.Hint(name, r.fieldNames))
	}
	return u.value(slot{r, name}, value, into)
}

func (r *Record) fieldNames(yield func(string) bool) {
	for f := range r.Fields() {
		if !yield(f.Name) {
			return
		}
	}
}

// errorf places an error where a user would look for r: at its def, or the outermost defm.
func (r *Record) errorf(format string, args ...any) error {
	return newDiagnostic(r.rs.files, source.Errorf(r.r.Site.Pos, format, args...))
}

// isUnset reports whether v is ?, or bits that are all ?.
func (v Value) isUnset() bool {
	bits := v.Bits()
	return v.Kind() == Unset || len(bits) > 0 && !slices.ContainsFunc(bits, func(b BitValue) bool { return b.Kind != Unknown })
}

// A slot says where a value is, for errors.
type slot struct {
	record *Record
	path   string // such as Operands[2]
}

func (s slot) refuse(v Value, why string) error {
	return s.record.errorf("'%s' of '%s' is %s, which %s", s.path, s.record.Name(), v.rs.store.Brief(v.ref), why)
}

func (u unmarshaller) value(at slot, v Value, into reflect.Value) error {
	t := into.Type()
	switch {
	case t == reflect.TypeFor[Value]():
		into.Set(reflect.ValueOf(v))
	case t == reflect.TypeFor[[]BitValue]() && (v.Kind() == Bits || v.Kind() == Bit):
		into.Set(reflect.ValueOf(v.Bits()))
	case v.isUnset() && t.Kind() == reflect.Pointer:
		into.SetZero()
	case v.isUnset():
		return at.record.errorf("'%s' of '%s' is unset; use a pointer, or tag the Go field as optional", at.path, at.record.Name())
	case t == reflect.TypeFor[*Record]() && v.Kind() == Def:
		into.Set(reflect.ValueOf(v.Record()))
	case v.Kind() == Def && holdsFields(t):
		return u.def(at, v, into)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return u.value(at, v, into.Elem())
	case t.Kind() == reflect.String && v.Kind() == String:
		into.SetString(v.Text())
	case t.Kind() == reflect.Slice && v.Kind() == List:
		elems := v.List()
		into.Set(reflect.MakeSlice(t, len(elems), len(elems)))
		for i, elem := range elems {
			if err := u.value(slot{at.record, fmt.Sprintf("%s[%d]", at.path, i)}, elem, into.Index(i)); err != nil {
				return err
			}
		}
	case v.Kind() == Bit || v.Kind() == Bits || v.Kind() == Int:
		return storeNumber(at, v, into)
	default:
		return at.refuse(v, "a Go "+t.String()+" cannot hold")
	}
	return nil
}

// holdsFields reports whether t is a struct of the user's, or a pointer to one.
func holdsFields(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && !slices.Contains([]reflect.Type{
		reflect.TypeFor[big.Int](), reflect.TypeFor[Value](), reflect.TypeFor[BitValue](), reflect.TypeFor[Record](),
	}, t)
}

// def stores a def in a struct or a pointer to one.
func (u unmarshaller) def(at slot, v Value, into reflect.Value) error {
	key, byPointer := reading{v.Record(), into.Type()}, into.Kind() == reflect.Pointer
	if byPointer {
		key.into = key.into.Elem()
	}
	if u[key] == nil {
		if err := u.begin(key.record, reflect.New(key.into)); err != nil {
			return err
		}
	}
	switch f := u[key]; {
	case byPointer:
		into.Set(f.pointer)
	case !f.done:
		return at.refuse(v, "closes a cycle and so needs a pointer, not a "+key.into.String())
	default:
		into.Set(f.pointer.Elem())
	}
	return nil
}

func storeNumber(at slot, v Value, into reflect.Value) error {
	n := new(big.Int)
	if v.Kind() == Int {
		small, _ := v.Int()
		n.SetInt64(small)
	}
	for i, bit := range v.Bits() {
		switch bit.Kind {
		case Zero:
		case One:
			n.SetBit(n, i, 1)
		default:
			return at.refuse(v, "has unknown bits; a []tdparse.BitValue can hold it")
		}
	}
	switch {
	case into.Type() == reflect.TypeFor[big.Int]():
		into.Set(reflect.ValueOf(n).Elem())
	case into.Kind() == reflect.Bool && n.IsUint64() && n.Uint64() <= 1:
		into.SetBool(n.Uint64() == 1)
	case into.CanInt() && n.IsInt64() && !into.OverflowInt(n.Int64()):
		into.SetInt(n.Int64())
	case into.CanUint() && n.IsUint64() && !into.OverflowUint(n.Uint64()):
		into.SetUint(n.Uint64())
	default:
		return at.refuse(v, "a Go "+into.Type().String()+" cannot hold")
	}
	return nil
}
