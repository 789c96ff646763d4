package mcset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// An operand is one value that an instruction reads or writes, or an address made of several.
type operand struct {
	mc.Field
	coding *coding
	parts  []*operand
	twin   *operand // the one that stands for it, if it is tied to one
}

// An operandList is all of one instruction's.
type operandList struct {
	x      *extractor
	values []*operand // those without parts, in order
	byName map[string]*operand
}

// operandArgs returns an instruction's operands, results first, and how many are results.
func operandArgs(r *tdparse.Record) (args []tdparse.DagArg, results int) {
	_, outs := r.Value("OutOperandList").Dag()
	_, ins := r.Value("InOperandList").Dag()
	return slices.Concat(outs, ins), len(outs)
}

func (x *extractor) operandsOf(r *tdparse.Record, e encoding) (*operandList, error) {
	l := &operandList{x: x, byName: map[string]*operand{}}
	args, results := operandArgs(r)
	for i, arg := range args {
		if arg.Value.Record().Name() == "variable_ops" {
			continue
		}
		o, err := x.operand(arg, e)
		if err != nil {
			return nil, err
		}
		l.add(o, i < results)
	}
	// Bits that belong to no operand are for C++ to fill in.
	for _, name := range slices.Sorted(maps.Keys(e.slices)) {
		if l.byName[name] == nil {
			l.add(&operand{Field: mc.Field{Name: name, Slices: e.slices[name]}, coding: x.define("other bits", mc.OperandType{Kind: mc.KindRaw})}, false)
		}
	}
	l.tie(r.Value("Constraints").Text())

	for _, o := range l.values {
		if bits, isFixed := r.Value(o.Name).Int(); isFixed && len(o.Slices) == 0 && r.Value(o.Name).Kind() != tdparse.Int && !o.coding.isConstant() {
			if len(r.Value(o.Name).Bits()) > 0 {
				o.coding = cmp.Or(x.constant(o.coding, bits), o.coding)
			}
		} else if len(o.Slices) > 0 {
			o.coding = x.fitted(o.coding, maskOf(o.Slices))
		}
		isOne := func(bit tdparse.BitValue) bool { return bit.Kind == tdparse.One }
		if len(o.Slices) > 0 && o.coding.usual().Kind != mc.KindRegister && slices.ContainsFunc(r.Value(o.Name).Bits(), isOne) {
			return nil, skip{"fixed operand bits", fmt.Sprintf("it fixes some bits of $%s to 1", o.Name)}
		}
	}
	return l, nil
}

func (l *operandList) add(o *operand, isResult bool) {
	o.Read, o.Written = !isResult, isResult
	l.byName[o.Name] = o
	if len(o.parts) == 0 {
		l.values = append(l.values, o)
		return
	}
	_, declared := o.coding.record.Value("MIOperandInfo").Dag()
	for i, part := range o.parts {
		l.add(part, isResult)
		l.byName[o.Name+"."+declared[i].Name] = part
	}
}

// operand reads "GPR:$rd", "MEMri:$addr" or "(MEMri $base, $offset):$addr".
func (x *extractor) operand(arg tdparse.DagArg, e encoding) (*operand, error) {
	head, named := arg.Value.Dag()
	kind := cmp.Or(arg.Value.Record(), head.Record())
	if kind == nil {
		return nil, fmt.Errorf("its operand $%s has no type", arg.Name)
	}
	o := &operand{Field: mc.Field{Name: arg.Name, Slices: e.slices[arg.Name]}, coding: x.codingOf(kind)}
	_, declared := kind.Value("MIOperandInfo").Dag()
	if o.coding.whole || slices.ContainsFunc(declared, func(part tdparse.DagArg) bool { return part.Value.Record() == nil }) {
		return o, nil
	}
	switch {
	case len(named) > 0 && len(named) == len(declared) && len(o.Slices) == 0:
		for i, part := range named {
			o.parts = append(o.parts, &operand{
				Field:  mc.Field{Name: part.Name, Slices: e.slices[part.Name]},
				coding: x.orNone(x.codingOf(declared[i].Value.Record())),
			})
		}
	case len(declared) == 1 && x.codingOf(declared[0].Value.Record()).usual().Kind == mc.KindRegister:
		o.parts = []*operand{{Field: o.Field, coding: x.codingOf(declared[0].Value.Record())}}
		o.parts[0].Name += "_reg"
	case len(declared) == 2:
		o.parts = x.unpack(o, declared)
	}
	return o, nil
}

var tiedPair = regexp.MustCompile(`\$([\w.]+)\s*=\s*\$([\w.]+)`)

// tie makes one operand of two that a constraint says are the same.
func (l *operandList) tie(constraints string) {
	for _, names := range tiedPair.FindAllStringSubmatch(constraints, -1) {
		a, b := slices.Index(l.values, l.byName[names[1]]), slices.Index(l.values, l.byName[names[2]])
		if a < 0 || b < 0 || a == b {
			continue
		}
		first, second := l.values[min(a, b)], l.values[max(a, b)]
		if len(first.Slices) > 0 && len(second.Slices) > 0 {
			continue
		}
		if len(second.Slices) > 0 {
			first.Name, first.Slices, first.coding = second.Name, second.Slices, second.coding
		}
		first.Read, first.Written = first.Read || second.Read, first.Written || second.Written
		second.twin = first
		l.values = slices.Delete(l.values, max(a, b), max(a, b)+1)
	}
}

func (o *operand) isKnown() bool { return len(o.Slices) > 0 || o.coding.isConstant() }

// fields leaves out the operands that have no bits, which the text cannot have used.
func (l *operandList) fields() []mc.Field {
	var fields []mc.Field
	for _, o := range l.values {
		if o.Type = o.coding.name; o.isKnown() {
			fields = append(fields, o.Field)
		}
	}
	return fields
}

// text returns the syntax for an operand that follows some text.
func (l *operandList) text(before, name string) (string, error) {
	o := l.byName[name]
	if o == nil {
		return "", fmt.Errorf("its AsmString names $%s, which is not an operand", name)
	}
	parts := o.parts
	if len(parts) == 0 {
		parts = []*operand{o}
	}
	var texts []any
	var numbers, registers []string
	for _, part := range parts {
		if part = cmp.Or(part.twin, part); !part.isKnown() {
			return "", skip{"operand without bits", fmt.Sprintf("Inst has no bits of its operand $%s", part.Name)}
		}
		text := "${" + part.Name + "}"
		if part.coding.usual().Kind == mc.KindRaw {
			text = "<" + text + ">" // so that nobody takes it for what LLVM would print, or the other way round
		}
		if texts = append(texts, text); part.coding.usual().Kind == mc.KindRegister {
			registers = append(registers, text)
		} else {
			numbers = append(numbers, text)
		}
	}
	if o.coding.format != "" && strings.Count(o.coding.format, "%") == len(texts) {
		return fmt.Sprintf(o.coding.format, texts...), nil
	}
	if len(o.parts) > 0 && o.coding.unknown != "" && !o.coding.reported {
		o.coding.unknown = "is printed by C++, so its text may differ from LLVM's"
	}
	if len(o.parts) > 0 {
		l.x.reportUnknown(o.coding)
	}
	// A lone register with a printer of its own is an addressing mode, and must not read as the register.
	if len(o.parts) == 1 && !plainPrinter.MatchString(methodOf(o.coding.record, "PrintMethod").name) {
		return fmt.Sprintf("%s<%s>", o.coding.name, texts[0]), nil
	}
	return addressText(before, numbers, registers), nil
}

// addressText writes the parts of an operand as most targets write an address:
// a sum between brackets, and otherwise offset(index,base).
func addressText(before string, numbers, registers []string) string {
	switch {
	case strings.HasSuffix(before, "[") || strings.HasSuffix(before, "("):
		return strings.Join(slices.Concat(registers, numbers), "+")
	case len(numbers) == 0 || len(numbers)+len(registers) == 1:
		return strings.Join(slices.Concat(registers, numbers), ", ")
	}
	slices.Reverse(registers)
	return numbers[0] + "(" + strings.Join(slices.Concat(numbers[1:], registers), ",") + ")"
}
