package codeobject_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/elftext"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

// written describes both kinds of object of a file.
func written(t *testing.T, target *isa.Target, path string) (relocatable, loadable string) {
	t.Helper()
	m := must(codeobject.Sources{}.AssembleModule(target, llvmtest.Read(t, path)))(t)
	return elftext.Describe(t, must(codeobject.WriteRelocatable(m))(t)), elftext.Describe(t, must(codeobject.WriteLoadable(m))(t))
}

func sameLines(t *testing.T, what, want, got string) {
	t.Helper()
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func TestWrite(t *testing.T) {
	relocatable, loadable := written(t, must(amdgpu.NewTarget("gfx942", ""))(t), "testdata/write/kernel.s")
	sameLines(t, "the relocatable object", string(llvmtest.Read(t, "testdata/write/kernel.o.txt")), relocatable)
	sameLines(t, "the loadable object", string(llvmtest.Read(t, "testdata/write/kernel.hsaco.txt")), loadable)
}

func writesAsLLVM(t *testing.T, cpu, attrs, path string) {
	target := llvmtest.Target(t, cpu, attrs)
	object := llvmtest.Assemble(t, cpu, path, "-mattr="+attrs)
	linked := llvmtest.Read(t, llvmtest.Make(t, "ld.lld", "-shared", object))
	relocatable, loadable := written(t, target, path)
	sameLines(t, "beside llvm-mc", elftext.Describe(t, llvmtest.Read(t, object)), relocatable)
	sameLines(t, "beside ld.lld", elftext.Describe(t, linked), loadable)

	ours := must(codeobject.WriteRelocatable(must(codeobject.Sources{}.AssembleModule(target, llvmtest.Read(t, path)))(t)))(t)
	oursLinked := llvmtest.Read(t, llvmtest.Make(t, "ld.lld", "-shared", llvmtest.Write(t, "ours.o", ours)))
	sameLines(t, "linked by ld.lld", elftext.Describe(t, linked), elftext.Describe(t, oursLinked))
}

func TestWriteAsLLVM(t *testing.T) {
	t.Run("kernel", func(t *testing.T) { writesAsLLVM(t, "gfx942", "-xnack", "testdata/write/kernel.s") })
	t.Run("sections", func(t *testing.T) { writesAsLLVM(t, "gfx942", "", "testdata/write/sections.s") })
	for cpu, flags := range map[string]string{
		"gfx700": "-O2 -gdwarf-4", "gfx803": "-O0 -g", "gfx90a": "-O2 -g -ffunction-sections -fdata-sections", "gfx942": "-O2 -mcode-object-version=5",
		"gfx1010": "-O1", "gfx11-generic": "-O2 -g -mllvm -amdgpu-s-branch-bits=5", "gfx1201": "-O0 -g -gembed-source", "gfx1250": "-O2",
	} {
		t.Run(cpu, func(t *testing.T) {
			writesAsLLVM(t, cpu, "", llvmtest.Compile(t, cpu, "testdata/calls.c", append(strings.Fields(flags), "-S", "-fPIC")...))
		})
	}
}

func TestWhatCannotBeLoaded(t *testing.T) {
	const descriptor = ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
	target := must(amdgpu.NewTarget("gfx900", ""))(t)
	for source, want := range map[string]string{
		"s_mov_b32 s0, far@rel32@lo":                                         "1:15: far is not defined",
		"a: s_mov_b32 s0, a@abs32@lo":                                        "1:18: a loader can fill in the address of .text only as a .quad",
		".rodata\na: .quad a":                                                "2:10: a loader can fill in",
		".amdgpu_lds x, 4\ns_mov_b32 s0, x@abs32@lo":                         "2:15: x is in LDS",
		"k: s_endpgm\n.rodata\n" + descriptor:                                "3:1: a loader cannot see this kernel",
		".globl k\ns_nop 0\nk: s_endpgm\n.rodata\n.p2align 6\n" + descriptor: "3:1: a kernel must start at a multiple of 256",
		".globl k\n.p2align 8\nk: s_endpgm\n" + descriptor:                   "4:1: a descriptor must be at a multiple of 64",
	} {
		_, err := codeobject.WriteLoadable(must(codeobject.Sources{}.AssembleModule(target, []byte(source)))(t))
		wantError(t, err, want)
	}
}

func FuzzWrite(f *testing.F) {
	for _, name := range []string{"kernel.s", "sections.s"} {
		f.Add(llvmtest.Read(f, "testdata/write/"+name))
	}
	f.Add([]byte(".altmacro\n.macro m a:req, b=2, c:vararg\n.if a\nm %a-1, <x>\n.elseif b\n.exitm\n.else\n.irpc d, 12\n.byte \\d\\()\\@\n.endr\n.endif\n.endm\n.rept 2\nm 2\n.endr\n"))
	f.Add([]byte(".file"))
	target, err := amdgpu.NewTarget("gfx942", "")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		if o, err := codeobject.Assemble(target, source); err == nil {
			_, _ = o.Load(0)
		}
		m, err := codeobject.Sources{}.AssembleModule(target, source)
		if err != nil {
			return
		}
		for _, write := range []func(*codeobject.Module) ([]byte, error){codeobject.WriteRelocatable, codeobject.WriteLoadable} {
			if file, err := write(m); err == nil {
				if _, err := codeobject.Read(file); err != nil {
					t.Errorf("what was written cannot be read: %v", err)
				}
			}
		}
	})
}
