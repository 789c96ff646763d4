package vet

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/support/spell"
	"github.com/tdgen/tdgen/tdparse"
)

func (v *vetter) checkBuiltin(b *model.Builtin) {
	if names := len(b.Record.Value("ArgNames").List()); names > 0 && names != len(b.Params) {
		v.report(ArgNames, about(b.Record), "%s has %d ArgNames for %s", b.Name, names, spell.Count(len(b.Params), "parameter"))
	}
	// Without a ClangBuiltin, clang's C++ builds the call and may rearrange it.
	i := b.Intrinsic
	if i == nil || i.Record.Value("ClangBuiltinName").Text() != b.Name {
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
		if !fits(p.Type, i.Params[n].Type) {
			v.report(Width, both, "%s of %s is %v, but of %s it is %v", place, b.Name, p.Type, i.Name, i.Params[n].Type)
		}
	}
	switch {
	case len(i.Results) == 0 && b.Result.Kind != catalog.CVoid:
		v.report(Width, both, "%s returns %v, but %s returns nothing", b.Name, b.Result, i.Name)
	case len(i.Results) == 1 && !fits(b.Result, i.Results[0].Type):
		v.report(Width, both, "%s returns %v, but %s returns %v", b.Name, b.Result, i.Name, i.Results[0].Type)
	}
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
	v.report(MissingBuiltin, about(i.Record), "the ClangBuiltin of %s is %s, which is not defined%s", i.Name, name, hint)
}

// checkPatterns compares an instruction with the intrinsics in its own patterns.
func (v *vetter) checkPatterns(inst *model.Instruction) {
	for _, r := range inst.Records {
		for _, pattern := range r.Value("Pattern").List() {
			result, call := tdparse.Value{}, pattern
			if op, args := pattern.Dag(); op.Record() != nil && op.Record().Name() == "set" && len(args) == 2 {
				result, call = args[0].Value, args[1].Value
			}
			op, args := call.Dag()
			at := slices.IndexFunc(inst.Intrinsics, func(i *model.Intrinsic) bool { return i.Record == op.Record() })
			if at >= 0 {
				v.checkCall(inst, r, inst.Intrinsics[at], result, args)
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
		if bits, want := patternBits(arg.Value), i.Params[n].Type; bits != 0 && want.Bits != 0 && bits != want.Bits {
			v.report(Width, both, "argument %d of %s is %v, but of %s it has %d bits", n+1, i.Name, want, inst.Mnemonic, bits)
		}
	}
	if bits := patternBits(result); len(i.Results) == 1 && bits != 0 && i.Results[0].Type.Bits != 0 && bits != i.Results[0].Type.Bits {
		v.report(Width, both, "%s returns %v, but the result of %s has %d bits", i.Name, i.Results[0].Type, inst.Mnemonic, bits)
	}
}

// patternBits returns the size of a pattern's operand, or 0 if it states no type.
func patternBits(operand tdparse.Value) int {
	if operand.Kind() == tdparse.Dag {
		operand, _ = operand.Dag()
	}
	if r := operand.Record(); r != nil && r.IsA("ValueType") {
		bits, _ := r.Value("Size").Int()
		return int(bits)
	}
	return 0
}
