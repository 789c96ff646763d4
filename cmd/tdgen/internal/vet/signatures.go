package vet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

func (v *vetter) checkBuiltin(b *model.Builtin) {
	if names := len(b.Record.Value("ArgNames").List()); names > 0 && names != len(b.Params) {
		v.report(ArgNames, about(b.Record), "%s has %d ArgNames for %s", b.Name, names, spell.Count(len(b.Params), "parameter"))
	}
	i := b.Intrinsic
	if name := b.Record.Value("IntrinsicName").Text(); name != "" && v.Intrinsic(name) == nil && len(v.Intrinsics) > 0 {
		v.report(MissingIntrinsic, about(b.Record), "the IntrinsicName of %s is %s, which is not defined", b.Name, name)
	}
	if !b.PassesArguments() {
		return
	}
	both := about(b.Record, i.Record)
	if len(b.Params) != len(i.Params) {
		if !b.Variadic && !i.Variadic {
			v.report(ArgumentCount, both, "%s takes %s, but %s takes %d", b.Name, spell.Count(len(b.Params), "argument"), i.Name, len(i.Params))
		}
		return
	}
	for n, p := range b.Params {
		place := fmt.Sprint("argument ", n+1)
		if p.Name != "" {
			place += " (" + p.Name + ")"
		}
		if i.Params[n].ImmArg && !p.Constant {
			v.report(ImmArg, both, "%s of %s is not _Constant, but it is an ImmArg of %s", place, b.Name, i.Name)
		}
		if check := mismatch(p.Type, i.Params[n].Type); check != "" {
			v.report(check, both, "%s of %s is %v, but of %s it is %v", place, b.Name, p.Type, i.Name, i.Params[n].Type)
		}
	}
	switch {
	case len(i.Results) == 0 && b.Result.Kind != catalog.CVoid:
		v.report(Width, both, "%s returns %v, but %s returns nothing", b.Name, b.Result, i.Name)
	case len(i.Results) == 1:
		if check := mismatch(b.Result, i.Results[0].Type); check != "" {
			v.report(check, both, "%s returns %v, but %s returns %v", b.Name, b.Result, i.Name, i.Results[0].Type)
		}
	}
}

// mismatch returns the check that two types fail, if any. Clang would pass a
// float as an integer of its size, but the caller's value would not be converted.
func mismatch(c *catalog.CType, ir *catalog.IRType) Check {
	if !fits(c, ir) {
		return Width
	}
	isInteger := c.Kind == catalog.CSigned || c.Kind == catalog.CUnsigned
	if c.Kind == catalog.CFloat && ir.Kind == catalog.IRInt || isInteger && ir.Kind == catalog.IRFloat {
		return Type
	}
	return ""
}

// fits reports whether clang can pass one type as the other, which it does by
// reinterpreting the bits. It passes what has no fixed size.
func fits(c *catalog.CType, ir *catalog.IRType) bool {
	switch {
	case c.Kind == catalog.CVoid:
		return false
	case ir.Kind == catalog.IRPointer:
		return c.Bits == 0
	case ir.Bits == 0 || c.Kind == catalog.COpaque:
		return true
	case c.Kind == catalog.CBool:
		return ir.Bits == 1
	case c.Lanes > 0 && c.Elem.Kind != catalog.CBool:
		return c.Lanes*c.Elem.Bits == ir.Bits // without the padding
	}
	return c.Bits == ir.Bits
}

func (v *vetter) checkClangBuiltin(i *model.Intrinsic) {
	name := i.Record.Value("ClangBuiltinName").Text()
	if name == "" || v.Builtin(name) != nil || !v.CouldHaveBuiltin(i) {
		return
	}
	hint := spell.Hint(name, func(yield func(string) bool) {
		for _, b := range v.Builtins {
			if b.Intrinsic == nil || b.Intrinsic == i {
				if !yield(b.Name) {
					return
				}
			}
		}
	})
	v.report(MissingBuiltin, about(i.Record), "the ClangBuiltin of %s is %s, which is not defined%s", i.Name, name, aside(hint))
}

// checkCalls compares an instruction with the intrinsics in its own patterns.
func (v *vetter) checkCalls(inst *model.Instruction) {
	for _, r := range inst.Records {
		for _, pattern := range r.Value("Pattern").List() {
			result, call := tdparse.Value{}, pattern
			if op, args := pattern.Dag(); op.Record() != nil && op.Record().Name() == "set" && len(args) == 2 {
				result, call = args[0].Value, args[1].Value
			}
			op, args := call.Dag()
			at := slices.IndexFunc(inst.Intrinsics, func(i *model.Intrinsic) bool { return i.Record == op.Record() })
			if at >= 0 {
				before := len(v.findings)
				v.checkCall(inst, r, inst.Intrinsics[at], result, args)
				v.miscalled[r] = len(v.findings) > before
			}
		}
	}
}

func (v *vetter) checkCall(inst *model.Instruction, r *tdparse.Record, i *model.Intrinsic, result tdparse.Value, args []tdparse.DagArg) {
	both := about(r, i.Record)
	if len(args) != len(i.Params) {
		if !i.Variadic {
			v.report(ArgumentCount, both, "%s takes %s, but %s takes %d", i.Name, spell.Count(len(i.Params), "argument"), inst.Mnemonic, len(args))
		}
		return
	}
	for n, arg := range args {
		want := i.Params[n].Type
		if check, got := patternMismatch(arg.Value, want); check != "" {
			v.report(check, both, "argument %d of %s is %v, but of %s it %s", n+1, i.Name, want, inst.Mnemonic, got)
		}
	}
	if len(i.Results) == 1 {
		want := i.Results[0].Type
		if check, got := patternMismatch(result, want); check != "" {
			v.report(check, both, "%s returns %v, but the result of %s %s", i.Name, want, inst.Mnemonic, got)
		}
	}
}

// patternMismatch compares the type that a pattern's operand states, if any,
// with an intrinsic's. It returns the check that fails, and what the operand is.
func patternMismatch(operand tdparse.Value, want *catalog.IRType) (Check, string) {
	if operand.Kind() == tdparse.Dag {
		operand, _ = operand.Dag()
	}
	vt := operand.Record()
	bits, _ := vt.Value("Size").Int()
	element := cmp.Or(want.Elem, want)
	switch {
	case !vt.IsA("ValueType") || bits == 0 || want.Bits == 0:
		return "", ""
	case int(bits) != want.Bits:
		return Width, fmt.Sprintf("has %d bits", bits)
	case vt.Value("isFP").Bool() != (element.Kind == catalog.IRFloat):
		return Type, "is " + vt.Name()
	}
	return "", ""
}
