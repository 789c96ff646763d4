package littest

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// Some intrinsics take less than their records say, and LLVM's C++ refuses the rest.

// neverImplemented are builtins that LLVM 22's intrinsics name and its clang lacks.
var neverImplemented = []string{
	"buffer_wbinvl1_sc", "dispatch_id", "ds_add_gs_reg_rtn", "ds_sub_gs_reg_rtn", "fmul_legacy", "implicit_buffer_ptr",
	"rcp_legacy", "rsq_legacy", "s_dcache_wb_vol", "s_get_waveid_in_workgroup",
}

// callableOnlyInShaders are intrinsics that no kernel or ordinary function may call.
var callableOnlyInShaders = []string{"llvm.amdgcn.init.exec.from.input", "llvm.amdgcn.set.inactive.chain.arg", "llvm.amdgcn.cs.chain"}

// takesDivergent reports whether LLVM compiles a call whose arguments differ between lanes.
func takesDivergent(i *model.Intrinsic) bool { return i.Name != "llvm.amdgcn.s.setreg" }

// requiredType returns the only type that an overload can have, or nil. Results have negative positions.
func requiredType(i *model.Intrinsic, position int, overload *catalog.IRType) *catalog.IRType {
	words := func(n int) *catalog.IRType {
		return &catalog.IRType{Kind: catalog.IRVector, Lanes: n, Elem: &catalog.IRType{Kind: catalog.IRInt, Name: "i32", Bits: 32}}
	}
	isImage, resource := strings.HasPrefix(i.Name, "llvm.amdgcn.image."), resourcePosition(i)
	switch {
	case isImage && position == resource:
		return words(8)
	case isImage && position == resource+1: // the sampler
		return words(4)
	case i.Name == "llvm.amdgcn.icmp" && position >= 0: // its patterns are only for i1
		return words(1).Elem
	case overload.Name != "anyptr":
	case strings.HasPrefix(i.Name, "llvm.amdgcn.ds."):
		return &catalog.IRType{Kind: catalog.IRPointer, AddressSpace: localSpace}
	case strings.HasSuffix(i.Name, ".rsrc") && position < 0:
		return &catalog.IRType{Kind: catalog.IRPointer, AddressSpace: bufferResourceSpace}
	}
	return nil
}

func resourcePosition(i *model.Intrinsic) int {
	if position, ok := i.Record.Value("RsrcArg").Int(); ok {
		return int(position)
	}
	return len(i.Params)
}

// immediate returns a value that an argument which must be a constant can have.
func immediate(i *model.Intrinsic, position int) int64 {
	const dword, floatEqual, integerEqual = 4, 1, 32
	isFirst := slices.IndexFunc(i.Params, func(p catalog.IRValue) bool { return p.ImmArg }) == position
	switch {
	case isFirst && (strings.HasSuffix(i.Name, ".load.lds") || strings.HasSuffix(i.Name, ".load.to.lds")):
		return dword
	case position == 0 && strings.HasPrefix(i.Name, "llvm.amdgcn.image."):
		return 1 // dmask: one channel
	case i.Name == "llvm.amdgcn.fcmp":
		return floatEqual
	case i.Name == "llvm.amdgcn.icmp":
		return integerEqual
	}
	for _, a := range i.Params[position].Attributes {
		if a.Kind == catalog.Range && len(a.Ints) > 0 {
			return a.Ints[0]
		}
	}
	return 0
}
