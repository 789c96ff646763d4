package mcset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// featureName falls back on the record's name, since some features that only processors set have none.
func featureName(r *tdparse.Record) string { return cmp.Or(r.Value("Name").Text(), r.Name()) }

func featureNames(list tdparse.Value) []string {
	var names []string
	for _, r := range record.Defs(list) {
		names = append(names, featureName(r))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (x *extractor) addFeatures() error {
	x.featureByField = map[string]string{"littleendian": "little-endian"}
	for _, r := range x.recs.DerivedFrom("SubtargetFeature") {
		name := featureName(r)
		if _, taken := x.Descriptions[name]; taken {
			return record.Errorf(r, "there are two features called %q", name)
		}
		x.Descriptions[name] = r.Value("Desc").Text()
		x.Tables.Features = append(x.Tables.Features, mc.Feature{Name: name, Implies: featureNames(r.Value("Implies"))})
		if r.Value("Value").Text() == "true" {
			x.featureByField[accessorStem(r.Value("FieldName").Text())] = name
		}
	}
	slices.SortFunc(x.Tables.Features, func(a, b mc.Feature) int { return cmp.Compare(a.Name, b.Name) })

	taken := map[string]bool{}
	for _, r := range x.recs.DerivedFrom("Processor") {
		name := r.Value("Name").Text()
		if taken[name] {
			return record.Errorf(r, "there are two processors called %q", name)
		}
		taken[name] = true
		x.Tables.Processors = append(x.Tables.Processors, mc.Processor{Name: name, Features: featureNames(r.Value("Features"))})
	}
	if len(taken) == 0 {
		x.Tables.Processors = []mc.Processor{{Name: "generic"}}
	}
	slices.SortFunc(x.Tables.Processors, func(a, b mc.Processor) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

var (
	accessorPrefix = regexp.MustCompile(`^(get)?(has|is|use)?`)
	accessorCall   = regexp.MustCompile(`^(!?)Subtarget(?:->|\.)(\w+)\(\)$`)
)

// accessorStem gives a feature's C++ field, HasAlu32, and its accessor, getHasAlu32, one name.
func accessorStem(name string) string {
	return accessorPrefix.ReplaceAllString(strings.ToLower(name), "")
}

// conditions returns what a record's predicates ask of the features. The
// assembler's predicates are required. The others are C++ that LLVM's assembler
// ignores, but one that only asks for a feature tells twins apart.
func (x *extractor) conditions(r *tdparse.Record) (requires, prefers string, err error) {
	var required, preferred []string
	for _, p := range record.Defs(r.Value("Predicates")) {
		if p.Value("AssemblerMatcherPredicate").Bool() {
			terms, err := conjunction(p.Value("AssemblerCondDag"), false, 0)
			if err != nil {
				return "", "", fmt.Errorf("its predicate %s %w", p.Name(), err)
			}
			required = append(required, terms...)
		} else if call := accessorCall.FindStringSubmatch(p.Value("CondString").Text()); call != nil {
			if feature := x.featureByField[accessorStem(call[2])]; feature != "" {
				preferred = append(preferred, strings.Replace(call[1], "!", "-", 1)+feature)
			}
		}
	}
	return allOf(required), allOf(preferred), nil
}

func allOf(terms []string) string {
	slices.Sort(terms)
	if terms = slices.Compact(terms); len(terms) == 1 && terms[0][0] == '(' {
		return terms[0][1 : len(terms[0])-1]
	}
	return strings.Join(terms, ",")
}

// maxConditionDepth bounds the nesting of all_of, any_of and not, and maxCondition their text.
const (
	maxConditionDepth = 8
	maxCondition      = 4096
)

// conjunction returns terms that must all hold for a dag of features to be true, or if negated, false.
func conjunction(v tdparse.Value, negated bool, depth int) ([]string, error) {
	if feature := v.Record(); feature.IsA("SubtargetFeature") {
		name := featureName(feature)
		if name[0] == '-' || strings.ContainsAny(name, ",|() ") {
			return nil, fmt.Errorf("names the feature %q, which -mattr cannot spell", name)
		}
		if negated {
			name = "-" + name
		}
		return []string{name}, nil
	}
	op, args := v.Dag()
	operator := op.Record().Name()
	switch {
	case depth > maxConditionDepth:
		return nil, fmt.Errorf("nests deeper than %d", maxConditionDepth)
	case operator == "not" && len(args) == 1:
		return conjunction(args[0].Value, !negated, depth+1)
	case operator != "all_of" && operator != "any_of" || len(args) == 0:
		return nil, fmt.Errorf("is not made of features, all_of, any_of and not")
	}
	var terms, choices []string
	length := 0
	for _, arg := range args {
		inner, err := conjunction(arg.Value, negated, depth+1)
		if err != nil {
			return nil, err
		}
		terms, choices = append(terms, inner...), append(choices, strings.Join(inner, ","))
		if length += len(choices[len(choices)-1]); length > maxCondition {
			return nil, fmt.Errorf("is longer than %d bytes", maxCondition)
		}
	}
	if all := (operator == "all_of") != negated; all || len(choices) == 1 {
		return terms, nil
	}
	return []string{"(" + strings.Join(choices, "|") + ")"}, nil
}
