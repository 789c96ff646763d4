package defs_test

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A mode is a processor, with "true16" or "fake16" where it has the choice.
type mode struct{ cpu, halves string }

var modes = []mode{
	{"gfx600", ""}, {"gfx700", ""}, {"gfx803", ""}, {"gfx900", ""}, {"gfx90a", ""}, {"gfx942", ""}, {"gfx950", ""},
	{"gfx9-4-generic", ""}, {"gfx1010", ""}, {"gfx1100", "true16"}, {"gfx1100", "fake16"}, {"gfx1200", "true16"},
	{"gfx1200", "fake16"}, {"gfx1250", "true16"}, {"gfx1250", "fake16"}, {"gfx1310", "true16"}, {"gfx1310", "fake16"},
}

func (m mode) String() string { return strings.TrimSuffix(m.cpu+"."+m.halves, ".") }

func (m mode) attrs() string {
	return map[string]string{"true16": "+real-true16", "fake16": "-real-true16"}[m.halves]
}

func (m mode) golden() string { return filepath.Join("..", "testdata", "encodings", m.String()+".tsv") }

func (m mode) target(t *testing.T) *isa.Target {
	t.Helper()
	target, err := amdgpu.NewTarget(m.cpu, m.attrs())
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// refused stands for the bytes of a line that does not assemble.
const refused = "-"

type row struct{ Code, Text string }

func readRows(t *testing.T, path string) []row {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows []row
	for line := range strings.Lines(string(text)) {
		code, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		rows = append(rows, row{code, text})
	}
	if len(rows) == 0 {
		t.Fatalf("%s is empty", path)
	}
	return rows
}

// assemble returns a line's row on a target.
func assemble(target *isa.Target, line string) (row, error) {
	inst, err := target.Parse(line)
	if err != nil {
		return row{refused, line}, err
	}
	code, err := target.Encode(nil, inst)
	return row{hex.EncodeToString(code), inst.String()}, err
}

func checkRows(t *testing.T, target *isa.Target, rows []row) {
	t.Helper()
	for _, want := range rows {
		if got, err := assemble(target, want.Text); got != want {
			t.Errorf("assembling gives %v (error %v), want %v", got, err, want)
		}
		if want.Code == refused {
			continue
		}
		code, _ := hex.DecodeString(want.Code)
		inst, err := target.Decode(code)
		if got := (row{hex.EncodeToString(code[:inst.Len()]), inst.String()}); got != want {
			t.Errorf("decoding gives %v (error %v), want %v", got, err, want)
		}
	}
}

func TestGoldens(t *testing.T) {
	for _, m := range modes {
		t.Run(m.String(), func(t *testing.T) { checkRows(t, m.target(t), readRows(t, m.golden())) })
	}
}

func TestGoldensCoverEveryOperation(t *testing.T) {
	missing := map[isa.Op]bool{}
	for inst := range amdgpu.Instructions() {
		missing[inst.Op] = true
	}
	for _, m := range modes {
		target := m.target(t)
		for _, r := range readRows(t, m.golden()) {
			inst, _ := target.Parse(r.Text)
			delete(missing, inst.Op())
		}
	}
	if diff := cmp.Diff(map[isa.Op]bool{}, missing); diff != "" {
		t.Errorf("operations that no golden has:\n%s", diff)
	}
}

func TestPublishedScanRows(t *testing.T) {
	rows := readRows(t, testenv.Shared(t, "golden/gfx13-scan.tsv"))
	checkRows(t, mode{"gfx1310", "fake16"}.target(t), rows)

	// The method that makes our own gfx13 goldens must reproduce these.
	var lines []string
	for _, r := range rows {
		lines = append(lines, r.Text)
	}
	if diff := cmp.Diff(rows, assembleScans(t, "fake16", lines)); diff != "" {
		t.Errorf("the sibling method differs (-published +ours):\n%s", diff)
	}
}

var scanLine = regexp.MustCompile(`(?m)^\+; \S+:\s+(v_exclusive_scan_\w+ .*\S)\s*$`)

func TestScanLinesOfThePatchAssemble(t *testing.T) {
	patch, err := os.ReadFile(testenv.Shared(t, "reference/exclusive-scan.patch.txt"))
	if err != nil {
		t.Fatal(err)
	}
	lines := scanLine.FindAllStringSubmatch(string(patch), -1)
	if len(lines) < 100 {
		t.Fatalf("found only %d lines", len(lines))
	}
	targets := map[bool]*isa.Target{true: mode{"gfx1310", "true16"}.target(t), false: mode{"gfx1310", "fake16"}.target(t)}
	for _, line := range lines {
		got, err := assemble(targets[strings.Contains(line[1], ".")], line[1])
		if text, _, _ := strings.Cut(got.Text, " op_sel"); err != nil || text != line[1] {
			t.Errorf("%s gives %v (error %v)", line[1], got, err)
		}
	}
}

func TestEarlierMnemonicsAssembleAsInLLVM(t *testing.T) {
	m := mode{"gfx1250", "fake16"}
	lines := []string{"s_setpc_b64 s[30:31]", "v_max3_f32 v0, v1, v2, v3", "v_max_f16 v0, v1, v2", "v_max_f64 v[0:1], v[2:3], v[4:5]"}
	for i, want := range llvmMC(t, m, lines) {
		if got, err := assemble(m.target(t), lines[i]); got != want {
			t.Errorf("%s gives %v (error %v), want %v", lines[i], got, err, want)
		}
	}
}
