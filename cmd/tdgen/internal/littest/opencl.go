package littest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

func (s *Suite) openCLTest(b *builtin) File {
	var body page
	types := new(typedefs)
	for _, from := range origins {
		body.openCLFunction(b, from, types)
	}
	flags := ""
	for attr := range strings.SplitSeq(s.modes[0].attrs, ",") {
		if attr != "" && !featureset.Switches(attr, "real-true16") {
			flags += " -target-feature " + attr
		}
	}
	if b.derived && len(*types) > 0 {
		flags += " -flax-vector-conversions=all"
	}
	p := &page{comment: "//"}
	p.remark("REQUIRES: amdgpu-registered-target")
	p.remark("RUN: %%clang_cc1 -cl-std=CL2.0 -triple %s -target-cpu %s%s -emit-llvm -o - %%s | FileCheck %%s", triple, s.cpu(), flags)
	p.line("\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
	for _, line := range *types {
		p.line("%s", line)
	}
	p.Write(body.Bytes())
	return p.file("builtins-amdgcn-" + strings.ReplaceAll(strings.TrimPrefix(b.Name, "__builtin_amdgcn_"), "_", "-") + ".cl")
}

func (p *page) openCLFunction(b *builtin, from origin, types *typedefs) {
	var params, args []string
	result := ""
	if b.Result.Kind != catalog.CVoid {
		params, result = append(params, types.name(b.Result)+" global *out"), "*out = "
	}
	for n, param := range b.Params {
		name, t := fmt.Sprintf("src%d", n), param.Type
		isNumber := t.Kind != catalog.CPointer && t.Kind != catalog.COpaque
		switch {
		case param.Constant:
			args = append(args, fmt.Sprint(b.immediate(n)))
		case from == constant && isNumber:
			args = append(args, types.constant(t, n+1))
		case from != divergent && !isKernelParameter(t) && t.Kind == catalog.CPointer:
			params, args = append(params, "unsigned long "+name), append(args, fmt.Sprintf("(%s)%s", types.name(t), name))
		case from != divergent && !isKernelParameter(t):
			params, args = append(params, types.name(t)+" global *"+name), append(args, "*"+name)
		default:
			params, args = append(params, types.name(t)+" "+name), append(args, name)
		}
	}
	name, kernel := symbol(b.Name)+"_"+string(from), "kernel "
	if from == divergent {
		kernel = ""
	}
	p.line("\n// CHECK-LABEL: define {{.*}}@%s(", name)
	p.line("%svoid %s(%s) {\n  %s%s(%s);\n}", kernel, name, strings.Join(params, ", "), result, b.Name, strings.Join(args, ", "))
}

func (b *builtin) immediate(param int) int64 {
	if b.intrinsic != nil && len(b.intrinsic.Params) == len(b.Params) {
		return immediate(b.intrinsic, param)
	}
	return 0
}

var addressSpaces = map[int]string{0: "generic", 1: "global", 3: "local", 4: "constant", 5: "private"}

// isKernelParameter reports whether OpenCL lets a kernel take a type.
func isKernelParameter(t *catalog.CType) bool {
	if t.Kind == catalog.CPointer {
		return slices.Contains([]string{"global", "local", "constant"}, addressSpaces[t.Elem.AddressSpace])
	}
	return t.Kind != catalog.COpaque && t.Name != "bool" && t.Name != "size_t"
}

// typedefs are the declarations of the vector types that a file uses.
type typedefs []string

// openCLNames are for the types that OpenCL lacks or spells otherwise.
var openCLNames = strings.NewReplacer("__fp16", "half", "long long int", "long", "long long", "long",
	"uint64_t", "unsigned long", "int64_t", "long", "uint32_t", "unsigned int", "int32_t", "int", "size_t", "unsigned long")

func (d *typedefs) name(t *catalog.CType) string {
	switch t.Kind {
	case catalog.CPointer:
		return fmt.Sprintf("%s %s *", d.name(t.Elem), addressSpaces[t.Elem.AddressSpace])
	case catalog.CVector, catalog.CExtVector:
		element := d.name(t.Elem)
		name := fmt.Sprintf("v%d%s", t.Lanes, strings.NewReplacer("unsigned ", "u", " ", "", "_", "").Replace(strings.ToLower(element)))
		shape := fmt.Sprintf("ext_vector_type(%d)", t.Lanes)
		if t.Kind == catalog.CVector {
			shape = fmt.Sprintf("vector_size(%d * sizeof(%s))", t.Lanes, element)
		}
		addOnce((*[]string)(d), fmt.Sprintf("typedef %s __attribute__((%s)) %s;", element, shape, name))
		return name
	}
	return openCLNames.Replace(t.Name)
}

func (d *typedefs) constant(t *catalog.CType, n int) string {
	if t.Name == "bool" {
		return "true"
	} else if t.Elem == nil {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("(%s){%s%d}", d.name(t), strings.Repeat(fmt.Sprintf("%d, ", n), t.Lanes-1), n)
}
