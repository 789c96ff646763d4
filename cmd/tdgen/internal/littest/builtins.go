package littest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// A builtin is a clang builtin for AMD GPUs.
type builtin struct {
	catalog.Builtin
	intrinsic *model.Intrinsic // nil if only clang's C++ knows it

	// derived says that only the intrinsic describes it, as in LLVM 22. The signs
	// and the elements of its vectors are then not known.
	derived bool
}

func isAMDGPUBuiltin(name string) bool { return strings.HasPrefix(name, "__builtin_amdgcn_") }

func (s *Suite) hasBuiltinRecords() bool {
	return slices.ContainsFunc(s.model.Builtins, func(b *model.Builtin) bool { return isAMDGPUBuiltin(b.Name) })
}

func (s *Suite) builtins() (all []*builtin) {
	for _, b := range s.model.Builtins {
		if isAMDGPUBuiltin(b.Name) {
			all = append(all, &builtin{Builtin: b.Builtin, intrinsic: b.Intrinsic})
		}
	}
	for _, i := range s.model.Intrinsics {
		name := i.Record.Value("ClangBuiltinName").Text()
		if isAMDGPUBuiltin(name) && s.model.Builtin(name) == nil && !i.Overloaded() && !slices.Contains(neverImplemented, strings.TrimPrefix(name, "__builtin_amdgcn_")) {
			if b, ok := derive(name, i); ok {
				all = append(all, b)
			}
		}
	}
	return all
}

// derive returns the builtin that passes its arguments straight to an intrinsic.
func derive(name string, i *model.Intrinsic) (*builtin, bool) {
	sig, ok := instantiate(i, nil)
	if !ok || len(sig.results) > 1 {
		return nil, false
	}
	b := &builtin{Builtin: catalog.Builtin{Name: name, Result: &catalog.CType{Kind: catalog.CVoid, Name: "void"}}, intrinsic: i, derived: true}
	if len(sig.results) == 1 {
		b.Result = cType(sig.results[0])
	}
	for n, t := range sig.params {
		b.Params = append(b.Params, catalog.BuiltinParam{Type: cType(t), Constant: i.Params[n].ImmArg})
	}
	return b, true
}

var cNames = map[string]string{"i1": "bool", "i8": "char", "i16": "short", "i32": "int", "i64": "long", "bfloat": "__bf16"}

func cType(t *catalog.IRType) *catalog.CType {
	switch {
	case t.Kind == catalog.IRVector:
		return &catalog.CType{Kind: catalog.CVector, Lanes: t.Lanes, Elem: cType(t.Elem)}
	case t.Kind == catalog.IRPointer && t.AddressSpace == bufferResourceSpace:
		return &catalog.CType{Kind: catalog.COpaque, Name: "__amdgpu_buffer_rsrc_t"}
	case t.Kind == catalog.IRPointer:
		return &catalog.CType{Kind: catalog.CPointer, Elem: &catalog.CType{Kind: catalog.CVoid, Name: "void", HasAddressSpace: true, AddressSpace: t.AddressSpace}}
	case cNames[t.Name] != "":
		return &catalog.CType{Kind: catalog.CSigned, Name: cNames[t.Name]}
	}
	return &catalog.CType{Kind: catalog.CFloat, Name: t.Name}
}

// callable says why the prototype is not enough to write a call, or is nil.
func (b *builtin) callable() error {
	wantsText := func(p catalog.BuiltinParam) bool {
		return p.Type.Kind == catalog.CPointer && p.Type.Elem.Name == "char" && p.Type.Elem.Const
	}
	if b.Attributes.Has(catalog.CustomTypeChecking) || slices.ContainsFunc(b.Params, wantsText) {
		return fmt.Errorf("cannot write a call of %s: only clang's C++ knows what it takes", b.Name)
	}
	return nil
}
