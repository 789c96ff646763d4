package littest

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// An origin is where the arguments of a call come from. It decides which instruction is selected.
type origin string

const (
	divergent origin = "divergent" // a function's parameters, which are in VGPRs
	uniform   origin = "uniform"   // a kernel's, which are in SGPRs
	constant  origin = "constant"
)

var origins = []origin{divergent, uniform, constant}

const triple = "amdgcn-amd-amdhsa"

func (s *Suite) irTest(i *model.Intrinsic) File {
	p := &page{comment: ";"}
	tool := fmt.Sprintf("-mtriple=%s -mcpu=%s%s < %%s | FileCheck -check-prefixes=CHECK", triple, s.cpu(), attrFlag(s.modes[0].attrs))
	p.remark("RUN: llc -global-isel=0 %s,SDAG %%s", tool)
	p.remark("RUN: llc -global-isel=1 -global-isel-abort=2 %s,GISEL %%s", tool)
	if _, inPatterns := s.selectedCalls(i); !inPatterns {
		p.remark("LLVM selects this in C++, so no record says which processors have it or which constants it takes.")
	}
	for _, sig := range s.signatures(i) {
		for _, from := range origins {
			if from != divergent || takesDivergent(i) {
				p.irFunction(i, sig, from)
			}
		}
	}
	return p.file(i.Name + ".ll")
}

func (p *page) irFunction(i *model.Intrinsic, sig signature, from origin) {
	var params, args []string
	if len(sig.results) > 0 {
		params = append(params, "ptr addrspace(1) %out")
	}
	for n, t := range sig.params {
		switch param := fmt.Sprintf("%v %%src%d", t, n); {
		case i.Params[n].ImmArg:
			args = append(args, fmt.Sprintf("%v %s", t, irConstant(t, immediate(i, n))))
		case from == constant && t.Kind != catalog.IRPointer:
			args = append(args, fmt.Sprintf("%v %s", t, irConstant(t, int64(n+1))))
		default:
			params, args = append(params, param), append(args, param)
		}
	}
	name, convention := symbol(sig.name)+"_"+string(from), "amdgpu_kernel "
	if from == divergent {
		convention = ""
	}
	p.line("\ndefine %svoid @%s(%s) {", convention, name, strings.Join(params, ", "))
	p.remark("CHECK-LABEL: %s:", name)
	p.remark("SDAG: ; %%bb.")
	p.remark("GISEL: ; %%bb.")
	call := fmt.Sprintf("call %s @%s(%s)", sig.resultType(), sig.name, strings.Join(args, ", "))
	if len(sig.results) == 0 {
		p.line("  %s", call)
	} else {
		p.line("  %%result = %s\n  store %s %%result, ptr addrspace(1) %%out", call, sig.resultType())
	}
	p.line("  ret void\n}")
}

// symbol returns a function's name for an intrinsic or a builtin.
func symbol(name string) string {
	for _, prefix := range []string{"llvm.", "amdgcn.", "__builtin_", "amdgcn_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return "test_" + strings.NewReplacer(".", "_", "-", "_", "+", "_", ",", "_").Replace(name)
}

func irConstant(t *catalog.IRType, n int64) string {
	switch {
	case t.Kind == catalog.IRVector:
		return fmt.Sprintf("splat (%v %s)", t.Elem, irConstant(t.Elem, n))
	case t.Kind == catalog.IRPointer:
		return "null"
	case t.Kind == catalog.IRFloat:
		return fmt.Sprintf("%d.0", n)
	case t.Bits == 1:
		return fmt.Sprint(n != 0)
	}
	return fmt.Sprint(n)
}
