package codeobject_test

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

func compileNames(t *testing.T, flags ...string) (path string) {
	args := []string{"-x", "hip", "--offload-device-only", "--no-gpu-bundle-output", "--offload-arch=gfx942", "-nogpuinc", "-nogpulib", "testdata/names.hip"}
	return llvmtest.Make(t, "clang", append(args, flags...)...)
}

func TestSourceAsLLVMSymbolizer(t *testing.T) {
	for _, flags := range []string{"-O2 -g", "-O0 -gdwarf-4", "-O2 -g -gz=zlib", "-O2 -gline-tables-only"} {
		path := compileNames(t, strings.Fields(flags)...)
		o := read(t, path)
		var addresses []uint64
		args := []string{"--output-style=JSON", "--basenames", "--obj=" + path}
		for _, section := range o.Sections {
			for _, s := range section.Symbols {
				for offset := uint64(0); s.Type == elf.STT_FUNC && offset < s.Size; offset += 4 {
					addresses, args = append(addresses, s.Address+offset), append(args, fmt.Sprintf("%#x", s.Address+offset))
				}
			}
		}
		var answers []struct {
			Symbol []struct {
				FunctionName, FileName string
				Line, Column           int
			}
		}
		if err := json.Unmarshal(llvmtest.Run(t, "llvm-symbolizer", args...), &answers); err != nil || len(answers) < 20 {
			t.Fatalf("llvm-symbolizer gives %d answers: %v", len(answers), err)
		}
		for i, answer := range answers {
			var got, want []string
			for _, f := range answer.Symbol {
				want = append(want, fmt.Sprintf("%s %s:%d:%d", f.FunctionName, f.FileName, f.Line, f.Column))
			}
			for _, f := range o.Source(addresses[i]) {
				got = append(got, fmt.Sprintf("%s %s:%d:%d", f.Function, filepath.Base(f.File), f.Line, f.Column))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("with %s, %#x is at %q, want %q", flags, addresses[i], got, want)
			}
		}
	}
}

func TestSourceOfAnUnlinkedObject(t *testing.T) {
	source := llvmtest.Write(t, "two.cl", []byte("kernel void a(global int *p) { *p = 1; }\ntypedef float real;\nkernel void b(global real *p) { *p = 2; }"))
	k := must(codeobject.FindKernel("b", read(t, llvmtest.Compile(t, "gfx942", source, "-O2", "-g", "-c", "-ffunction-sections"))))(t)
	if f := k.Object.Source(k.Entry)[0]; f.Function != "b" || filepath.Base(f.File) != "two.cl" || f.Line != 3 || !slices.Equal(k.ParameterTypes(), []string{"float*"}) {
		t.Errorf("b starts at %+v, and takes %q", f, k.ParameterTypes())
	}
}

func TestDamagedDWARFCountsAsAbsent(t *testing.T) {
	file := llvmtest.Read(t, compileNames(t, "-O2", "-g"))
	for _, s := range must(elf.NewFile(bytes.NewReader(file)))(t).Sections {
		for at := s.Offset; strings.HasPrefix(s.Name, ".debug_") && at < s.Offset+s.Size; at += 3 {
			damaged := slices.Clone(file)
			damaged[at] ^= 0xff
			k := must(codeobject.FindKernel("length", must(codeobject.Read(damaged))(t)))(t)
			if len(k.Object.Source(k.Entry)) == 0 || len(k.ParameterTypes()) != 2 {
				t.Fatalf("with byte %#x damaged, there is no frame or there are not two types", at)
			}
		}
	}
}

func TestNamesOfKernels(t *testing.T) {
	o := read(t, compileNames(t, "-O2"))
	for name, want := range map[string][]string{
		"_ZN2ns5scaleIiEEvPT_S1_":             {"int*", "int"},
		"void ns::scale<float>(float*,float)": {"float*", "float"},
		"ns::scale<float>(float *, float)":    {"float*", "float"},
		"ns::scale<int>":                      {"int*", "int"},
		"scale<int>":                          {"int*", "int"},
		"length":                              {"float const*", "float*"},
		"length(const float *, float *)":      {"float const*", "float*"},
		"plain":                               {"", ""},
	} {
		if diff := cmp.Diff(want, must(codeobject.FindKernel(name, o))(t).ParameterTypes()); diff != "" {
			t.Errorf("%s takes (-want +got):\n%s", name, diff)
		}
	}
	_, err := codeobject.FindKernel("scale", o)
	wantError(t, err, "2 kernels are called \"scale\", so give more of the name:\n\tvoid ns::scale<float>(float*, float)")
}

func TestEachBundleChoosesForItself(t *testing.T) {
	var bundles []byte
	for i, cpus := range []string{"gfx11-generic", "gfx1100", "gfx11-generic,gfx1100"} {
		source := llvmtest.Write(t, "unit.hip", fmt.Appendf(nil, `extern "C" __attribute__((global)) void k%d() {}`, i))
		bundles = append(bundles, llvmtest.Read(t, llvmtest.Make(t, "clang", "--offload-device-only", "--offload-arch="+cpus, "-nogpuinc", "-nogpulib", source))...)
	}
	objects := must(codeobject.ReadAll(bundles, "gfx1100"))(t)
	for name, want := range map[string]string{"k0": "gfx11-generic", "k1": "gfx1100", "k2": "gfx1100"} {
		if got := must(codeobject.FindKernel(name, objects...))(t).Object.Processor; got != want {
			t.Errorf("%s is for %s, want %s", name, got, want)
		}
	}
}
