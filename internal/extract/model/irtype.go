package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// irNames are the IR's spellings of the value types that are no numbers.
var irNames = map[string]string{
	"MetadataVT": "metadata", "OtherVT": "{}", "x86amx": "x86_amx",
	"Any": "any", "iAny": "anyint", "fAny": "anyfloat", "vAny": "anyvector",
	"pAny": "anyptr", "iPTRAny": "anyptr",
}

// irType reads an LLVMType. Some of its arguments are in no field, and survive
// only in Sig, the bytes of LLVM's own signature table.
func (in *intrinsicReader) irType(r *tdparse.Record) *catalog.IRType {
	sig := r.Value("Sig").List()
	overload, dependent := r.Value("OverloadIndex").Int()
	if !dependent && r.IsA("LLVMMatchType") {
		overload, dependent = r.Value("Number").Int()
	}
	if dependent {
		return in.dependentType(r, int(overload), sig)
	}
	t := valueType(r.Value("VT").Record())
	switch {
	case r.IsA("LLVMQualPointerType") && len(sig) > 1:
		t.AddressSpace = integer(sig[1])
	case t.Kind == catalog.IRAny && strings.HasPrefix(r.Name(), "llvm_any_") && r.Name() != "llvm_any_ty":
		// Narrower forms, such as llvm_any_vector_float_ty, share a value type.
		t.Name = strings.TrimSuffix(strings.TrimPrefix(r.Name(), "llvm_"), "_ty")
	}
	return t
}

func (in *intrinsicReader) dependentType(r *tdparse.Record, overload int, sig []tdparse.Value) *catalog.IRType {
	var rule string
	for _, class := range r.Superclasses() {
		if name, ok := strings.CutPrefix(class.Name(), "LLVM"); ok {
			rule = name
		}
	}
	t := &catalog.IRType{Kind: catalog.IRDerived, Name: rule, Overload: overload}
	switch {
	case rule == "MatchType":
		t.Kind, t.Name = catalog.IRMatch, ""
	case rule == "VectorOfAnyPointersToElt":
		t.Kind, t.Name = catalog.IRAny, "any_vector_ptr"
	case rule == "OneNthElementsVectorType" && len(sig) > 2:
		t.Lanes = integer(sig[2])
	case rule == "ScalarOrSameVectorWidth" && len(sig) > 2:
		isElement := func(r *tdparse.Record) bool { return slices.Equal(r.Value("Sig").List(), sig[2:]) }
		if at := slices.IndexFunc(in.types, isElement); at >= 0 {
			t.Elem = in.irType(in.types[at])
		}
	}
	return t
}

func valueType(vt *tdparse.Record) *catalog.IRType {
	t := scalarType(vt)
	if element := vt.Value("ElementType").Record(); vt.Value("isVector").Bool() && element != nil {
		t.Kind, t.Name, t.Elem = catalog.IRVector, "", scalarType(element)
		t.Lanes, t.Scalable = integer(vt.Value("nElem")), vt.Value("isScalable").Bool()
	}
	return t
}

func scalarType(vt *tdparse.Record) *catalog.IRType {
	t := &catalog.IRType{Kind: catalog.IRSpecial, Name: cmp.Or(irNames[vt.Name()], irtype.Word(vt.Name()))}
	switch {
	case vt.Value("isOverloaded").Bool():
		t.Kind = catalog.IRAny
	case vt.Name() == "iPTR":
		t.Kind, t.Name = catalog.IRPointer, ""
	case vt.Value("isInteger").Bool():
		t.Kind, t.Bits = catalog.IRInt, integer(vt.Value("Size"))
	case vt.Value("isFP").Bool():
		t.Kind, t.Bits = catalog.IRFloat, integer(vt.Value("Size"))
	}
	return t
}
