package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// An Intrinsic is an LLVM intrinsic with its source and its links.
type Intrinsic struct {
	catalog.Intrinsic
	Record       *tdparse.Record
	Builtins     []*Builtin
	Instructions []*Instruction
}

// intrinsicReader reads the intrinsics of one set of records.
type intrinsicReader struct {
	types    []*tdparse.Record // every LLVMType
	defaults []*tdparse.Record // the properties that need no listing
}

func newIntrinsicReader(recs *tdparse.Records) *intrinsicReader {
	in := &intrinsicReader{types: recs.DerivedFrom("LLVMType")}
	for _, p := range recs.DerivedFrom("IntrinsicProperty") {
		if p.Value("IsDefault").Bool() {
			in.defaults = append(in.defaults, p)
		}
	}
	return in
}

func intrinsicName(r *tdparse.Record) string {
	derived := "llvm." + strings.ReplaceAll(strings.TrimPrefix(r.Name(), "int_"), "_", ".")
	return cmp.Or(r.Value("LLVMName").Text(), derived)
}

func (in *intrinsicReader) read(r *tdparse.Record) (*Intrinsic, error) {
	if !strings.HasPrefix(r.Name(), "int_") {
		return nil, record.Errorf(r, "the name of intrinsic %s does not start with int_", r.Name())
	}
	if err := requireSet(r, "RetTypes", "ParamTypes", "IntrProperties", "TargetFeatures", "LLVMName"); err != nil {
		return nil, err
	}
	features, err := readFeatures(r, "TargetFeatures")
	if err != nil {
		return nil, err
	}
	i := &Intrinsic{Record: r, Intrinsic: catalog.Intrinsic{Name: intrinsicName(r), Features: features}}
	if err := in.readSignature(i); err != nil {
		return nil, err
	}
	properties := record.Defs(r.Value("IntrProperties"))
	if !r.Value("DisableDefaultAttributes").Bool() {
		properties = append(properties, in.defaults...)
	}
	for _, p := range properties {
		if err := i.addProperty(p); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(i.Properties, func(a, b catalog.Attribute) int { return cmp.Compare(a.Kind, b.Kind) })
	i.Properties = slices.CompactFunc(i.Properties, func(a, b catalog.Attribute) bool { return a.String() == b.String() })
	return i, nil
}

func (in *intrinsicReader) readSignature(i *Intrinsic) error {
	var all []*catalog.IRType
	read := func(field string) (values []catalog.IRValue) {
		for _, t := range record.Defs(i.Record.Value(field)) {
			if t.Value("VT").Record().Name() == "isVoid" {
				i.Variadic = i.Variadic || t.Name() == "llvm_vararg_ty"
				continue
			}
			values = append(values, catalog.IRValue{Type: in.irType(t)})
			all = append(all, values[len(values)-1].Type)
		}
		return values
	}
	for _, field := range []string{"RetTypes", "ParamTypes"} {
		for _, t := range i.Record.Value(field).List() {
			if t.Record().Value("VT").Record() == nil {
				return record.Errorf(i.Record, "%s of %s holds %v, which is not a type", field, i.Record.Name(), t)
			}
		}
	}
	i.Results, i.Params = read("RetTypes"), read("ParamTypes")

	overloads := 0
	for _, t := range all {
		if t.Kind == catalog.IRAny {
			t.Overload = overloads
			overloads++
		}
	}
	for _, t := range all {
		if (t.Kind == catalog.IRMatch || t.Kind == catalog.IRDerived) && (t.Overload < 0 || t.Overload >= overloads) {
			return record.Errorf(i.Record, "%s refers to overloaded type %d, but has %d", i.Record.Name(), t.Overload, overloads)
		}
	}
	return nil
}

func (i *Intrinsic) addProperty(p *tdparse.Record) error {
	position, positional := p.Value("ArgNo").Int()
	if !positional {
		i.Properties = append(i.Properties, readAttribute(p))
		return nil
	}
	var value *catalog.IRValue
	switch {
	case position == 0 && len(i.Results) > 0:
		value = &i.Results[0]
	case position > 0 && position <= int64(len(i.Params)):
		value = &i.Params[position-1]
	case position == 0:
		return record.Errorf(i.Record, "%s has %s on its result, but returns nothing", i.Record.Name(), displayName(p))
	default:
		return record.Errorf(i.Record, "%s has %s on parameter %d, but only %d parameters, counted from 0",
			i.Record.Name(), displayName(p), position-1, len(i.Params))
	}
	switch {
	case p.IsA("ImmArg"):
		value.ImmArg = true
	case p.IsA("ArgInfo"):
		for _, info := range record.Defs(p.Value("Properties")) {
			value.Name = cmp.Or(info.Value("Name").Text(), value.Name)
		}
	default:
		value.Attributes = append(value.Attributes, readAttribute(p))
	}
	return nil
}
