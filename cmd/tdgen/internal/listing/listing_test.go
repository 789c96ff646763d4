package listing_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/listing"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// compileKernels returns the path of what clang makes of testdata/kernels.cl.
func compileKernels(tb testing.TB, cpu string, args ...string) string {
	return llvmtest.Compile(tb, cpu, "testdata/kernels.cl", append(args, "-cl-std=CL2.0")...)
}

func readObject(tb testing.TB, path string) *codeobject.Object {
	tb.Helper()
	object, err := codeobject.Read(llvmtest.Read(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return object
}

func compareWithObjdump(t *testing.T, path, cpu string) {
	t.Helper()
	object := readObject(t, path)
	if got := object.Processor; got != cpu {
		t.Fatalf("the header names %q, want %q", got, cpu)
	}
	var got strings.Builder
	list(t, &got, path, object, llvmtest.Target(t, cpu, ""), listing.Objdump)
	assemblesAgain(t, object)
	want := string(llvmtest.Run(t, "llvm-objdump", "-d", path))
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got.String(), "\n")); diff != "" {
		t.Errorf("listing differs (-llvm-objdump +tdgen):\n%.4000s", diff)
	}
}

func TestKernels(t *testing.T) {
	for _, cpu := range strings.Fields("gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201 gfx1250 gfx11-generic") {
		t.Run(cpu, func(t *testing.T) {
			t.Parallel()
			compareWithObjdump(t, compileKernels(t, cpu, "-O2"), cpu)
			compareWithObjdump(t, compileKernels(t, cpu, "-O0", "-c"), cpu)
		})
	}
}

func TestLabelsAndData(t *testing.T) {
	path := llvmtest.Assemble(t, "gfx942", "testdata/labels.s")
	compareWithObjdump(t, path, "gfx942")
}

func codeOf(object *codeobject.Object) (code []byte) {
	for _, s := range object.Sections {
		if s.Executable {
			code = append(code, s.Data...)
		}
	}
	return code
}

// assemblesAgain checks that both assemblers make the same bytes of a listing with labels.
func assemblesAgain(t *testing.T, object *codeobject.Object) {
	t.Helper()
	var text bytes.Buffer
	target := llvmtest.Target(t, object.Processor, "")
	list(t, &text, "object", object, target, listing.Labelled)
	file := asmfile.Assemble(text.Bytes(), target, asmfile.Options{})
	code, errs := file.Code()
	if errs = append(errs, file.Errors()...); errs != nil || !bytes.Equal(code, codeOf(object)) {
		t.Errorf("tdgen makes other bytes of the listing: %.500v", errs)
	}
	again := llvmtest.Assemble(t, object.Processor, llvmtest.Write(t, "again.s", text.Bytes()))
	if !bytes.Equal(codeOf(readObject(t, again)), codeOf(object)) {
		t.Error("llvm-mc makes other bytes of the listing")
	}
}

func TestVersion2HeaderIsData(t *testing.T) {
	object := readObject(t, testenv.Shared(t, "kernels/bicg/gfx803.hsaco"))
	assemblesAgain(t, object)
	var text strings.Builder
	list(t, &text, "bicg", object, llvmtest.Target(t, "gfx803", ""), listing.Objdump)
	_, kernel, _ := strings.Cut(text.String(), "<bicgKernel2>:\n")
	header, code, _ := strings.Cut(kernel, "\ts_")
	for line := range strings.Lines(header) {
		if !strings.HasPrefix(line, "\t.long") && line != "\t\t...\n" {
			t.Errorf("the header has %q", line)
		}
	}
	if first, _, _ := strings.Cut(code, "\n"); !strings.Contains(first, "// 000000002300:") {
		t.Errorf("the first instruction is s_%s, want one 256 bytes after 0x2200", first)
	}
}
