package model

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/base/featureexpr"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Builtin is a clang builtin with its source and its link.
type Builtin struct {
	catalog.Builtin
	Record    *tdparse.Record
	Intrinsic *Intrinsic // nil if there is none, or only clang's C++ knows it
}

// PassesArguments reports whether a call of the builtin is one of its intrinsic
// with the same arguments. Where clang's C++ builds the call, it may rearrange them.
func (b *Builtin) PassesArguments() bool {
	switch {
	case b.Intrinsic == nil:
		return false
	case b.Intrinsic.Record.Value("ClangBuiltinName").Text() == b.Name:
		return true
	}
	return !definedIn(b.Record, "clang/Basic") && !b.Attributes.Has(catalog.CustomTypeChecking)
}

// readBuiltins returns the builtins that one record stands for: each of its
// spellings, at each type of its template. If it left any out, it says why.
func readBuiltins(r *tdparse.Record) (builtins []*Builtin, skipped string, err error) {
	if err := requireSet(r, "Features", "Attributes", "ArgNames"); err != nil {
		return nil, "", err
	}
	features, err := readFeatures(r, "Features")
	if err != nil {
		return nil, "", err
	}
	spellings := record.Texts(r.Value("Spellings"))
	if len(spellings) == 0 {
		return nil, "", record.Errorf(r, "builtin %s has no Spellings", r.Name())
	}
	if slices.Contains(spellings, "") {
		return nil, "", record.Errorf(r, "one of the Spellings of builtin %s is empty or unset", r.Name())
	}
	instances, err := templateInstances(r)
	if err != nil {
		return nil, "", err
	}
	for _, instance := range instances {
		b := catalog.Builtin{Attributes: builtinAttributes(r), Features: features, Doc: builtinDoc(r)}
		if instance.prototype == "" {
			return nil, "it has no prototype", nil
		}
		var unknown unknownTypeError
		if err := parsePrototype(instance.prototype, &b); errors.As(err, &unknown) {
			skipped = "its prototype has the " + unknown.Error()
			continue
		} else if err != nil {
			return nil, "", record.Errorf(r, "prototype %.200q of %s: %v", instance.prototype, r.Name(), err)
		}
		// Names of another length cannot be matched to parameters; vet reports them.
		if names := record.Texts(r.Value("ArgNames")); len(names) == len(b.Params) {
			for i, name := range names {
				b.Params[i].Name = name
			}
		}
		prefix := r.Value("RequiredNamePrefix").Record().Value("Spelling").Text()
		for _, spelling := range spellings {
			b.Name = prefix + instance.prefix + spelling + instance.suffix
			builtins = append(builtins, &Builtin{Builtin: b, Record: r})
			if r.Value("AddBuiltinPrefixedAlias").Bool() {
				b.Name = "__builtin_" + b.Name
				builtins = append(builtins, &Builtin{Builtin: b, Record: r})
			}
		}
	}
	return builtins, skipped, nil
}

type templateInstance struct{ prototype, prefix, suffix string }

var templateParameter = regexp.MustCompile(`\bT\b`)

func templateInstances(r *tdparse.Record) ([]templateInstance, error) {
	prototype := r.Value("Prototype").Text()
	if !r.IsA("Template") {
		return []templateInstance{{prototype: prototype}}, nil
	}
	types, affixes := record.Texts(r.Value("Substitutions")), record.Texts(r.Value("Affixes"))
	if len(types) != len(affixes) {
		return nil, record.Errorf(r, "%s has %d Substitutions but %d Affixes", r.Name(), len(types), len(affixes))
	}
	instances := make([]templateInstance, len(types))
	for i, t := range types {
		instances[i].prototype = templateParameter.ReplaceAllLiteralString(prototype, t)
		if r.Value("AsPrefix").Bool() {
			instances[i].prefix = affixes[i]
		} else {
			instances[i].suffix = affixes[i]
		}
	}
	return instances, nil
}

func builtinAttributes(r *tdparse.Record) catalog.Attributes {
	var list catalog.Attributes
	for _, a := range record.Defs(r.Value("Attributes")) {
		list = append(list, readAttribute(a))
	}
	return list
}

// lineEnd matches whatever editors leave at the end of a line.
var lineEnd = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)

func builtinDoc(r *tdparse.Record) string {
	var parts []string
	for _, doc := range record.Defs(r.Value("Documentation")) {
		if text := strings.TrimSpace(doc.Value("Content").Text()); text != "" && doc.Name() != "Undocumented" {
			parts = append(parts, lineEnd.ReplaceAllString(text, "\n"))
		}
	}
	return strings.Join(parts, "\n\n")
}

// readAttribute reads a clang attribute or an intrinsic property. One with
// arguments is an anonymous instance of the class that names it.
func readAttribute(r *tdparse.Record) catalog.Attribute {
	a := catalog.Attribute{Kind: catalog.AttributeKind(displayName(r))}
	for field := range r.Fields() {
		if field.Name == "ArgNo" || field.Name == "IsDefault" {
			continue
		}
		for _, v := range append([]tdparse.Value{field.Value}, field.Value.List()...) {
			if n, ok := v.Int(); ok {
				a.Ints = append(a.Ints, n)
			} else if arg := v.Record(); arg != nil {
				a.Names = append(a.Names, displayName(arg))
			}
		}
	}
	return a
}

func readFeatures(r *tdparse.Record, field string) (catalog.Features, error) {
	expr := r.Value(field).Text()
	if _, err := featureexpr.Names(expr); err != nil {
		return "", record.Errorf(r, "%s %.200q of %s: %v", field, expr, r.Name(), err)
	}
	return catalog.Features(expr), nil
}
