package defs_test

import (
	"bytes"
	"encoding/hex"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func TestLLVMReadsTheSameRecords(t *testing.T) {
	var stderr bytes.Buffer
	tblgen := exec.Command(testenv.Tool(t, "llvm-tblgen"), "AMDGPU.td")
	tblgen.Stderr = &stderr
	want, err := tblgen.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("llvm-tblgen: %v\n%s", err, &stderr)
	}
	recs, err := tdparse.Load(t.Context(), "AMDGPU.td", tdparse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got bytes.Buffer
	if err := recs.WriteText(&got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("records differ (-llvm-tblgen +tdgen):\n%.3000s", diff)
	}
}

func mustLoad(t *testing.T, files ...string) *model.Model {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(model.Options{}, in.Records...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The snippets are LLVM's own definitions of the scans, so they must change nothing but the prose.
func TestSnippetsAgree(t *testing.T) {
	want := summarize(mustLoad(t))
	dir := testenv.Shared(t, "snippets")
	for _, names := range []string{
		"BuiltinsAMDGPU.td", "BuiltinsAMDGPUDocs.td", "IntrinsicsAMDGPU.td", "VOP3Instructions.td", "first-draft/VOP3Instructions.td",
		"BuiltinsAMDGPUDocs.td BuiltinsAMDGPU.td IntrinsicsAMDGPU.td VOP3Instructions.td",
		"first-draft/VOP3Instructions.td IntrinsicsAMDGPU.td BuiltinsAMDGPU.td BuiltinsAMDGPUDocs.td",
	} {
		t.Run(names, func(t *testing.T) {
			var files []string
			for name := range strings.FieldsSeq(names) {
				files = append(files, filepath.Join(dir, name))
			}
			if diff := cmp.Diff(want, summarize(mustLoad(t, files...)), cmpopts.IgnoreFields(catalog.Builtin{}, "Doc")); diff != "" {
				t.Errorf("(-built-in +snippets):\n%s", diff)
			}
		})
	}
}

func summarize(m *model.Model) []any {
	summary := []any{m.Set.Tables}
	for _, b := range m.Builtins {
		summary = append(summary, b.Builtin, b.Intrinsic.Name)
	}
	for _, i := range m.Intrinsics {
		summary = append(summary, i.Intrinsic)
	}
	for _, inst := range m.Instructions {
		summary = append(summary, inst.Instruction)
	}
	return summary
}

func TestAgreesWithLLVM24(t *testing.T) {
	ours, theirs := mustLoad(t), mustLoad(t, testenv.Shared(t, "llvm-24/llvm/lib/Target/AMDGPU/AMDGPU.td"))

	t.Run("features", func(t *testing.T) {
		known := theirs.Processors()
		for _, p := range ours.Processors() {
			llvm, err := model.FindProcessor(known, p.Name)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range ours.Set.Tables.Features {
				// LLVM 24 predates the scans.
				if got, want := p.Modes[0].Has(f.Name), llvm.Modes[0].Has(f.Name); got != want && f.Name != "exclusive-scan-insts" {
					t.Errorf("%s has %s: %v, but in LLVM: %v", p.Name, f.Name, got, want)
				}
			}
		}
	})

	t.Run("intrinsics", func(t *testing.T) {
		for _, i := range ours.Intrinsics {
			if llvm := theirs.Intrinsic(i.Name); llvm != nil {
				if diff := cmp.Diff(llvm.Intrinsic, i.Intrinsic, cmpopts.IgnoreFields(catalog.Intrinsic{}, "Ops")); diff != "" {
					t.Errorf("%s (-LLVM +ours):\n%s", i.Name, diff)
				}
			}
		}
	})

	// This is the only check of the gfx13 opcodes other than the scans'.
	t.Run("encodings", func(t *testing.T) {
		for _, halves := range []string{"true16", "fake16"} {
			m := mode{"gfx1310", halves}
			llvm, err := isa.NewTarget(&theirs.Set.Tables, m.cpu, m.attrs())
			if err != nil {
				t.Fatal(err)
			}
			target, compared := m.target(t), 0
			for _, line := range slices.Concat(candidates(mode{"gfx1250", halves}), kernelCandidates()) {
				got, _ := assemble(target, line)
				want, _ := assemble(llvm, line)
				if strings.Contains(line, "scan") || got == (row{refused, line}) && want == got {
					continue
				}
				// The versions fill unused sources differently, so compare what the bytes mean.
				code, _ := hex.DecodeString(got.Code)
				inst, err := llvm.Decode(code)
				if compared++; got.Text != want.Text || inst.String() != want.Text {
					t.Errorf("%v: %s is %v, which LLVM reads as %q (error %v); LLVM has %v", m, line, got, inst, err, want)
				}
			}
			if compared < 100 {
				t.Errorf("%v: compared only %d lines", m, compared)
			}
		}
	})
}
