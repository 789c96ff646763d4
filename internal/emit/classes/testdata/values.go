// This program compares generated packages with llvm-tblgen --dump-json. The
// test adds a file that fills in the packages.
package main

import (
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"
)

type def interface{ DefName() string }

type class struct {
	name   string
	fields []string // as TableGen names them
	defs   []def
	lookup func(string) def
}

func newClass[T def](name string, fields []string, all iter.Seq[T], lookup func(string) (T, bool)) class {
	c := class{name: name, fields: fields, lookup: func(name string) def { d, _ := lookup(name); return d }}
	for d := range all {
		c.defs = append(c.defs, d)
	}
	return c
}

func main() {
	values := 0
	for path, classes := range packages {
		file, err := os.Open(path)
		if err != nil {
			panic(err)
		}
		var dump map[string]any
		decoder := json.NewDecoder(file)
		decoder.UseNumber()
		if err := decoder.Decode(&dump); err != nil {
			panic(err)
		}
		for _, c := range classes {
			if want := dump["!instanceof"].(map[string]any)[c.name].([]any); len(want) != len(c.defs) {
				fmt.Println(path, c.name, "has", len(c.defs), "defs, want", len(want))
			}
			for _, d := range c.defs {
				if c.lookup(d.DefName()) != d {
					fmt.Println(path, c.name, "does not look up", d.DefName())
				}
				values += compareDef(c, d, dump[d.DefName()].(map[string]any))
			}
		}
	}
	fmt.Println("compared", values)
}

func compareDef(c class, d def, want map[string]any) int {
	pointer := reflect.ValueOf(d)
	fields, at := pointer.Elem(), 0
	for _, name := range c.fields {
		goName, got := fields.Type().Field(at).Name, fields.Field(at)
		at++
		var mask reflect.Value
		if next := fields.Type().Field(at).Name; next == goName+"Mask" && !slices.Contains(c.fields, next) {
			mask = fields.Field(at)
			at++
		}
		has := true
		if method := pointer.MethodByName("Has" + goName); method.IsValid() {
			has = method.Call(nil)[0].Bool()
		} else if method := pointer.MethodByName("Has" + goName + "_2"); method.IsValid() {
			has = method.Call(nil)[0].Bool()
		}
		if !strings.Contains(strings.ToLower(goName), strings.ToLower(name)) || !sameField(got, mask, has, want[name]) {
			fmt.Printf("%s.%s is %s = %.200v (set: %t), want %.200v\n", d.DefName(), name, goName, fmt.Sprint(got), has, fmt.Sprint(want[name]))
		}
	}
	return len(c.fields)
}

func sameField(got, mask reflect.Value, has bool, want any) bool {
	if bits, ok := want.([]any); ok && (got.CanUint() || got.Kind() == reflect.Array) {
		complete := true
		for i, bit := range bits {
			_, known := bit.(json.Number)
			complete = complete && known
			if bitAt(got, i) != (bit == json.Number("1")) || known != (has || mask.IsValid() && bitAt(mask, i)) || mask.IsValid() && bitAt(mask, i) != known {
				return false
			}
		}
		return has == complete
	}
	if !has {
		object, _ := want.(map[string]any)
		return got.IsZero() && (want == nil || object["kind"] == "complex" || object["kind"] == "var")
	}
	return same(got, want)
}

func bitAt(v reflect.Value, i int) bool {
	if v.Kind() == reflect.Array {
		v = v.Index(i / 64)
	}
	return v.Uint()>>(i%64)&1 == 1
}

func same(got reflect.Value, want any) bool {
	if got.Kind() == reflect.Interface && !got.IsNil() {
		got = got.Elem()
	}
	if got.Kind() == reflect.Struct { // an Optional
		return got.Field(1).Bool() == (want != nil) && (want == nil || same(got.Field(0), want))
	}
	switch want := want.(type) {
	case nil:
		return (got.Kind() == reflect.Pointer || got.Kind() == reflect.Interface) && got.IsNil()
	case json.Number:
		return got.Kind() == reflect.Bool && got.Bool() == (want == "1") || got.CanInt() && fmt.Sprint(got.Int()) == string(want)
	case string:
		return got.Type() == reflect.TypeFor[string]() && got.String() == want
	case []any:
		if got.Kind() != reflect.Slice {
			return (got.CanUint() || got.Kind() == reflect.Array) && sameField(got, reflect.Value{}, true, want)
		}
		for i := range min(got.Len(), len(want)) {
			if !same(got.Index(i), want[i]) {
				return false
			}
		}
		return got.Len() == len(want)
	case map[string]any:
		if got.IsZero() {
			return want["kind"] == "complex" || want["kind"] == "var"
		}
		if d, ok := got.Interface().(def); ok {
			return want["def"] == d.DefName()
		}
		return want["kind"] == "dag" && sameDag(got.Elem(), want)
	}
	return false
}

func sameDag(got reflect.Value, want map[string]any) bool {
	sameName := func(got reflect.Value, want any) bool {
		name, _ := want.(string)
		return got.FieldByName("Name").String() == name
	}
	args, wantArgs := got.FieldByName("Args"), want["args"].([]any)
	for i := range min(args.Len(), len(wantArgs)) {
		if arg, pair := args.Index(i), wantArgs[i].([]any); !same(arg.FieldByName("Value"), pair[0]) || !sameName(arg, pair[1]) {
			return false
		}
	}
	return args.Len() == len(wantArgs) && same(got.FieldByName("Operator"), want["operator"]) && sameName(got, want["name"])
}
