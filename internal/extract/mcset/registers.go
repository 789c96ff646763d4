package mcset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// encodingOf returns a register's number. Targets that are older than HWEncoding call it Num.
func encodingOf(register *tdparse.Record) (encoding int) {
	for _, field := range []string{"HWEncoding", "Num"} {
		for i, bit := range register.Value(field).Bits() {
			if bit.Kind == tdparse.One && i < 16 {
				encoding |= 1 << i
			}
		}
		if encoding != 0 {
			break
		}
	}
	return encoding
}

func (x *extractor) addRegisters() {
	prefix := x.registerPrefix()
	for _, r := range x.recs.DerivedFrom("Register") {
		names := slices.Concat([]string{cmp.Or(r.Value("AsmName").Text(), r.Name())}, record.Texts(r.Value("AltNames")))
		// A set of other names that falls back on the usual ones is meant to be printed.
		printed := slices.IndexFunc(record.Defs(r.Value("RegAltNameIndices")), func(index *tdparse.Record) bool {
			return index.Value("FallbackRegAltNameIndex").Record() != nil
		})
		if printed >= 0 && printed+1 < len(names) && names[printed+1] != "" {
			names[0], names[printed+1] = names[printed+1], names[0]
		}
		names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
		for i := range names {
			names[i] = prefix + names[i]
		}
		x.Tables.Registers = append(x.Tables.Registers, mc.Register{Reg: mc.Reg(r.Name()), Encoding: encodingOf(r), Names: names})
	}
}

func (x *extractor) registerPrefix() string {
	if variants := record.Defs(x.target.Value("AssemblyParserVariants")); len(variants) > 0 && x.dialect.registerPrefix == nil {
		return variants[0].Value("RegisterPrefix").Text()
	}
	return *cmp.Or(x.dialect.registerPrefix, new(""))
}

// classVariants returns the registers of a class, which may depend on a hardware mode.
func (x *extractor) classVariants(class *tdparse.Record) ([]mc.OperandType, error) {
	if !class.IsA("RegClassByHwMode") {
		members, err := x.evaluateSet(class.Value("MemberList"))
		t := mc.OperandType{Kind: mc.KindRegister}
		for _, r := range members {
			// A name with a space is that of a stand-in which only the compiler knows.
			if !strings.Contains(r.Value("AsmName").Text(), " ") {
				t.Regs = append(t.Regs, mc.Reg(r.Name()))
			}
		}
		if err == nil && len(t.Regs) == 0 {
			err = fmt.Errorf("%s has no list of registers", class.Name())
		}
		return []mc.OperandType{t}, err
	}
	var conditional, otherwise []mc.OperandType
	classes := record.Defs(class.Value("Objects"))
	for i, mode := range record.Defs(class.Value("Modes")) {
		requires, prefers, err := x.conditions(mode)
		if err != nil || i >= len(classes) || classes[i].IsA("RegClassByHwMode") {
			return nil, fmt.Errorf("the modes of %s are malformed", class.Name())
		}
		variants, err := x.classVariants(classes[i])
		if err != nil {
			return nil, err
		}
		if otherwise == nil || mode.Name() == "DefaultMode" {
			otherwise = slices.Clone(variants)
		}
		if variants[0].Requires = cmp.Or(requires, prefers); variants[0].Requires != "" {
			conditional = append(conditional, variants[0])
		}
	}
	if otherwise == nil {
		return nil, fmt.Errorf("%s has no modes", class.Name())
	}
	return append(conditional, otherwise...), nil
}

// evaluateSet returns the registers of a set expression, in order and each once.
func (x *extractor) evaluateSet(v tdparse.Value) ([]*tdparse.Record, error) {
	if members, known := x.members[v]; known {
		return members, nil
	}
	x.members[v] = nil // in case it refers to itself
	var members []*tdparse.Record
	var err error
	switch r := v.Record(); {
	case r.IsA("Register"):
		members = []*tdparse.Record{r}
	case r.IsA("RegisterClass"):
		members, err = x.evaluateSet(r.Value("MemberList"))
	case v.Kind() == tdparse.List:
		members, err = x.union(v.List())
	case v.Kind() == tdparse.Dag:
		members, err = x.applySetOperator(v)
	case r != nil:
		err = fmt.Errorf("%s is not a register", r.Name())
	}
	if x.members[v] = members; err != nil {
		delete(x.members, v)
	}
	return members, err
}

func (x *extractor) union(sets []tdparse.Value) ([]*tdparse.Record, error) {
	var all []*tdparse.Record
	for _, set := range sets {
		members, err := x.evaluateSet(set)
		if err != nil {
			return nil, err
		}
		all = append(all, members...)
	}
	return distinct(all), nil
}

func distinct(registers []*tdparse.Record) []*tdparse.Record {
	seen := map[*tdparse.Record]bool{}
	return slices.DeleteFunc(registers, func(r *tdparse.Record) bool {
		repeated := seen[r]
		seen[r] = true
		return repeated
	})
}

func (x *extractor) applySetOperator(dag tdparse.Value) ([]*tdparse.Record, error) {
	op, dagArgs := dag.Dag()
	operator, args := op.Record().Name(), make([]tdparse.Value, len(dagArgs))
	for i, arg := range dagArgs {
		args[i] = arg.Value
	}
	switch {
	case operator == "add" || operator == "interleave" || len(args) == 0:
		return x.union(args)
	case operator == "sequence" && len(args) >= 3:
		return x.sequence(args)
	}
	first, err := x.evaluateSet(args[0])
	if err != nil {
		return nil, err
	}
	if operator == "sub" || operator == "and" {
		others, err := x.union(args[1:])
		return slices.DeleteFunc(slices.Clone(first), func(r *tdparse.Record) bool {
			return slices.Contains(others, r) == (operator == "sub")
		}), err
	}
	count, isNumber := args[len(args)-1].Int()
	n := int(min(count, int64(len(first))))
	switch {
	case !isNumber || count < 0:
	case operator == "shl":
		return first[n:], nil
	case operator == "trunc":
		return first[:n], nil
	case operator == "rotl":
		return slices.Concat(first[n:], first[:n]), nil
	case operator == "rotr":
		return slices.Concat(first[len(first)-n:], first[:len(first)-n]), nil
	case operator == "decimate" && n > 0:
		var kept []*tdparse.Record
		for chunk := range slices.Chunk(first, n) {
			kept = append(kept, chunk[0])
		}
		return kept, nil
	}
	return nil, fmt.Errorf("%q is not an operator on sets of registers", operator)
}

// sequence evaluates (sequence "X%u", from, to), which may also have a stride.
func (x *extractor) sequence(args []tdparse.Value) ([]*tdparse.Record, error) {
	from, _ := args[1].Int()
	to, _ := args[2].Int()
	stride := int64(1)
	if len(args) > 3 {
		stride, _ = args[3].Int()
	}
	if stride = max(stride, -stride, 1); from > to {
		stride = -stride
	}
	before, after, found := strings.Cut(strings.NewReplacer("%i", "%u", "%d", "%u").Replace(args[0].Text()), "%u")
	if !found {
		return nil, fmt.Errorf("the sequence %q has no %%u", args[0].Text())
	}
	var members []*tdparse.Record
	for i := from; min(from, to) <= i && i <= max(from, to); i += stride {
		name := before + strconv.FormatInt(i, 10) + after
		r := x.recs.Def(name)
		if !r.IsA("Register") {
			return nil, fmt.Errorf("%s is not a register", name)
		}
		members = append(members, r)
	}
	return members, nil
}

// distinguishes reports whether some bits of their encodings tell a type's
// registers apart. A few may be other names for one register.
func (x *extractor) distinguishes(t mc.OperandType, mask uint64) bool {
	codes := map[uint64]bool{}
	for _, reg := range t.Regs {
		codes[uint64(encodingOf(x.recs.Def(string(reg))))&mask] = true
	}
	return 4*len(codes) > 3*len(t.Regs)
}
