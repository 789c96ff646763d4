package littest

import (
	"bytes"
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func builtinSuite(t *testing.T, cpu string) *Suite {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(m, cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestScansCoverThePublishedForms(t *testing.T) {
	golden, err := os.ReadFile(testenv.Shared(t, "golden/gfx13-scan.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	files, err := builtinSuite(t, "gfx1310").Files([]string{"v_exclusive_scan_*"})
	if err != nil {
		t.Fatal(err)
	}
	var assembler string
	for _, f := range files {
		if strings.HasSuffix(f.Name, ".s") {
			assembler += strings.Join(strings.Fields(string(f.Text)), " ")
		}
	}
	for row := range strings.Lines(string(golden)) {
		digits, text, _ := strings.Cut(strings.TrimSpace(row), "\t")
		code, _ := hex.DecodeString(digits)
		if want := text + " // CHECK: " + text + " ; encoding: [" + byteList(code) + "]"; !strings.Contains(assembler, want) {
			t.Errorf("no test has %s", want)
		}
	}
}

func TestUntouched(t *testing.T) {
	files, err := builtinSuite(t, "gfx1310").Files([]string{"__builtin_amdgcn_exclusive_scan_or_b32"})
	if err != nil || len(files) != 6 {
		t.Fatalf("%d files, want those of the builtin, the intrinsic and the instruction: %v", len(files), err)
	}
	for _, f := range files {
		if !Untouched(f.Text) || !Untouched(bytes.ReplaceAll(f.Text, []byte("\n"), []byte("\r\n"))) {
			t.Errorf("%s seems edited", f.Name)
		}
		if Untouched(append(f.Text, "s_nop 0\n"...)) {
			t.Errorf("an edit to %s goes unseen", f.Name)
		}
	}
}
