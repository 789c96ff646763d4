package codeobject_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

const base = 0x12_3456_0000

var le = binary.LittleEndian

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func read(t *testing.T, path string) *codeobject.Object {
	t.Helper()
	return must(codeobject.Read(llvmtest.Read(t, path)))(t)
}

func address(t *testing.T, o *codeobject.Object, name string) uint64 {
	t.Helper()
	s, ok := o.Symbol(name)
	if !ok {
		t.Fatalf("there is no symbol %s", name)
	}
	return s.Address
}

func TestEachVersion(t *testing.T) {
	for version := 4; version <= 6; version++ {
		for _, link := range []string{"-c", "-shared"} {
			o := read(t, llvmtest.Compile(t, "gfx90a:xnack-", "testdata/calls.c", "-O1", link, fmt.Sprint("-mcode-object-version=", version)))
			if o.Version != version || o.Linked != (link != "-c") || o.TargetID != "gfx90a:xnack-" {
				t.Errorf("version %d with %s: got version %d for %s, linked %t", version, link, o.Version, o.TargetID, o.Linked)
			}
			k := must(codeobject.FindKernel("first", o))(t)
			want := []codeobject.Arg{{Kind: codeobject.GlobalBuffer, Size: 8}, {Kind: codeobject.ByValue, Offset: 8, Size: 1}, {Kind: codeobject.ByValue, Offset: 16, Size: 8}}
			if diff := cmp.Diff(want, k.Metadata.Args[:3]); diff != "" {
				t.Errorf("arguments (-want +got):\n%s", diff)
			}
			if s, _ := o.SymbolAt(k.Entry + 8); k.Entry != address(t, o, "first") || s.Name != "first" || int(s.Size) != len(k.Code) {
				t.Errorf("the kernel has %d bytes at %#x, in %+v", len(k.Code), k.Entry, s)
			}
			if !k.Descriptor.DynamicStack {
				t.Errorf("version %d: a recursive kernel has no dynamic stack", version)
			}
			image := must(o.Load(base))(t)
			pointer := le.Uint64(image[address(t, o, "pointer"):])
			if pointer != base+address(t, o, "table")+4 || le.Uint32(image[pointer-base:]) != 2 {
				t.Errorf("version %d with %s: pointer holds %#x", version, link, pointer)
			}
		}
	}
}

// TestObjectsFromROCm compares with llvm-readelf, on version 2 and on version 6.
func TestObjectsFromROCm(t *testing.T) {
	sizes := regexp.MustCompile(`(?m)^[ -]+(?:Size|\.size): +(\d+)`)
	for _, name := range []string{"aes/gfx803", "convolution/gfx803", "transpose/gfx803", "kmeans/gfx942"} {
		path := testenv.Shared(t, "kernels/"+name+".hsaco")
		o := read(t, path)
		var got, want []string
		for _, k := range must(o.Kernels())(t) {
			for _, arg := range k.Metadata.Args {
				got = append(got, strconv.Itoa(arg.Size))
			}
			if last := k.Metadata.Args[len(k.Metadata.Args)-1]; !last.Hidden() || last.Offset+last.Size > int(k.Descriptor.KernargSize) {
				t.Errorf("%s ends with %+v, and has %d bytes of arguments", k.Name, last, k.Descriptor.KernargSize)
			}
		}
		for _, m := range sizes.FindAllSubmatch(llvmtest.Run(t, "llvm-readelf", "--notes", path), -1) {
			want = append(want, string(m[1]))
		}
		if !cmp.Equal(got, want) || !strings.HasSuffix(name, "/"+o.Processor) {
			t.Errorf("%s is for %q, with arguments of sizes %v, want %v", name, o.Processor, got, want)
		}
	}
}

// assemblesAsLLVM compares what is loaded of a file with what is loaded of llvm-mc's object.
func assemblesAsLLVM(t *testing.T, cpu, attrs, path string) {
	got := must(codeobject.Assemble(llvmtest.Target(t, cpu, attrs), llvmtest.Read(t, path)))(t)
	want := read(t, llvmtest.Assemble(t, cpu, path, "-mattr="+attrs))
	gotImage, wantImage := must(got.Load(base))(t), must(want.Load(base))(t)
	for i, s := range got.Sections {
		if other := want.Sections[i]; s.Name != other.Name || s.Address != other.Address || s.Size != other.Size {
			t.Fatalf("%s has %d bytes at %#x, but llvm-mc's %s has %d at %#x", s.Name, s.Size, s.Address, other.Name, other.Size, other.Address)
		}
		for at := s.Address; at < s.Address+s.Size; at += 4 {
			// The table of addresses follows llvm-mc's note, which has no counterpart.
			if a, b := le.Uint32(gotImage[at:]), le.Uint32(wantImage[at:]); a != b && int(b-a) != len(wantImage)-len(gotImage) {
				t.Errorf("%s+%#x holds %#x, want %#x", s.Name, at-s.Address, a, b)
			}
		}
	}
	wantKernels := must(want.Kernels())(t)
	for i, k := range must(got.Kernels())(t) {
		if other := wantKernels[i]; k.Name != other.Name || k.Entry != other.Entry || !cmp.Equal(k.Metadata, other.Metadata) {
			t.Errorf("got %s at %#x, want %s at %#x; metadata (-want +got):\n%s", k.Name, k.Entry, other.Name, other.Entry, cmp.Diff(other.Metadata, k.Metadata))
		}
	}
}

func TestAssembleAsLLVM(t *testing.T) {
	assemblesAsLLVM(t, "gfx900", "", "testdata/directives.s")
	for cpu, flags := range map[string]string{
		"gfx803": "-O0", "gfx900": "-O2 -g", "gfx942": "-O2 -mllvm -amdgpu-kernarg-preload-count=3", "gfx1030": "-O2 -mwavefrontsize64",
		"gfx1100": "-O2 -mllvm -amdgpu-s-branch-bits=5", "gfx1201": "-O0 -ffunction-sections", "gfx1250": "-O2 -mllvm -amdgpu-s-branch-bits=5",
	} {
		t.Run(cpu, func(t *testing.T) {
			attrs := ""
			if strings.Contains(flags, "wavefrontsize64") {
				attrs = "+wavefrontsize64"
			}
			assemblesAsLLVM(t, cpu, attrs, llvmtest.Compile(t, cpu, "testdata/calls.c", append(strings.Fields(flags), "-S", "-fPIC")...))
		})
	}
}

func TestContainersFromLLVM(t *testing.T) {
	objects := map[string]string{}
	bundler := []string{"-type=o", "-bundle-align=4096", "-input=/dev/null"}
	targets := "-targets=host-x86_64-unknown-linux-gnu"
	for _, id := range []string{"gfx90a:xnack+", "gfx90a:xnack-", "gfx11-generic", "gfx1100"} {
		objects[id] = llvmtest.Compile(t, id, "testdata/calls.c", "-O1")
		bundler, targets = append(bundler, "-input="+objects[id]), targets+",hipv4-amdgcn-amd-amdhsa--"+id
	}
	bundle := func(flags ...string) string {
		path := llvmtest.Write(t, "bundle", nil)
		llvmtest.Run(t, "clang-offload-bundler", append(append(flags, targets, "-output="+path), bundler...)...)
		return path
	}
	files := map[string]string{"plain": bundle(), "version 3": bundle("-compress")}
	t.Setenv("COMPRESSED_BUNDLE_FORMAT_VERSION", "2")
	files["version 2"] = bundle("-compress")
	for name, path := range map[string]string{"a HIP object": files["plain"], "a HIP object, compressed": files["version 3"]} {
		host := fmt.Appendf(nil, ".section .hip_fatbin,\"a\"\n.p2align 12\n.incbin %q\n", path)
		files[name] = llvmtest.Make(t, "llvm-mc", "-triple=x86_64-linux", "-filetype=obj", llvmtest.Write(t, "host.s", host))
	}
	copies := map[string]int{"a HIP library": 2, "gnu": 2, "bsd": 2}
	files["a HIP library"] = llvmtest.Make(t, "ld.lld", "-shared", files["a HIP object, compressed"], files["a HIP object"])
	for _, format := range []string{"gnu", "bsd"} {
		files[format] = t.TempDir() + "/lib.a"
		long := llvmtest.Write(t, "a_member_with_a_long_name.o", llvmtest.Read(t, files["a HIP object"]))
		llvmtest.Run(t, "llvm-ar", "qc", "--format="+format, files[format], llvmtest.Write(t, "odd.txt", []byte("odd")), long, files["version 2"])
	}

	for name, path := range files {
		data := llvmtest.Read(t, path)
		for choice, id := range map[string]string{"gfx90a:xnack-": "gfx90a:xnack-", "gfx1100": "gfx1100", "gfx1151": "gfx11-generic"} {
			found := must(codeobject.ReadAll(data, choice))(t)
			if len(found) != max(copies[name], 1) {
				t.Errorf("%s has %d objects for %s", name, len(found), choice)
			}
			for _, o := range found {
				if !bytes.Equal(must(o.Load(base))(t), must(read(t, objects[id]).Load(base))(t)) {
					t.Errorf("%s: %s is not the object for %s", name, o.Name, id)
				}
			}
			if strings.HasSuffix(path, ".a") && !strings.HasPrefix(found[0].Name, "a_member_with_a_long_name.o/") {
				t.Errorf("%s: the first object is called %s", name, found[0].Name)
			}
		}
		for _, choice := range []string{"", "gfx942"} {
			_, err := codeobject.ReadAll(data, choice)
			wantError(t, err, "gfx11-generic, gfx1100, gfx90a:xnack+, gfx90a:xnack-")
		}
	}
	_, err := codeobject.ReadAll(llvmtest.Read(t, llvmtest.Compile(t, "gfx900", "testdata/calls.c", "-c", "-emit-llvm")), "")
	wantError(t, err, "LLVM bitcode")
}
