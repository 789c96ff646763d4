package isa_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func readRows(tb testing.TB, path string) []row {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err == nil && strings.HasSuffix(path, ".gz") {
		var r io.Reader
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(r)
		}
	}
	if err != nil {
		tb.Fatal(err)
	}
	var rows []row
	for line := range strings.Lines(string(data)) {
		code, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows = append(rows, row{code, text})
	}
	return rows
}

var goldenModes = strings.NewReplacer(
	".w32", ",+wavefrontsize32", ".w64", ",+wavefrontsize64", ".true16", ",+real-true16", ".fake16", ",-real-true16", ".tsv.gz", "")

// An exception is a reason why a row cannot match both ways: its text and its bytes do not determine each other.
type exception string

const (
	addressWidth exception = "the width of an image's address is not encoded before gfx10"
	needlessLit  exception = "lit() around a number that is a literal anyway is not encoded"
	droppedClamp exception = "LLVM drops a clamp that has no bit, where tdgen refuses it"
	unprinted    exception = "the bytes have bits, or a length, that the text does not show"
)

var goldenExceptions = map[string]map[exception]int{
	"gfx600.tsv.gz":             {addressWidth: 28, needlessLit: 5, droppedClamp: 2},
	"gfx704.tsv.gz":             {addressWidth: 28, needlessLit: 5, droppedClamp: 2},
	"gfx1310.w32.fake16.tsv.gz": {unprinted: 1},
	"gfx1310.w32.true16.tsv.gz": {unprinted: 2},
}

// exception returns why a row does not match, or "" if there is no good reason.
func (r row) exception(target *isa.Target) exception {
	text, code := disassemble(target, r.code), assemble(target, r.text)
	switch {
	case text == r.text && disassemble(target, code) == r.text:
		return unprinted
	case assemble(target, text) != r.code:
	case code == r.code && strings.HasPrefix(text, "image_") && target.Generation() < 10:
		return addressWidth
	case code == r.code && strings.Contains(r.text, "lit("):
		return needlessLit
	case strings.Replace(r.text, " clamp", "", 1) == text:
		return droppedClamp
	}
	return ""
}

// TestGolden checks LLVM's own test rows in both directions, and that each can be built again from its operands.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "golden/isa"), "*.tsv.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cpu, attrs, _ := strings.Cut(goldenModes.Replace(filepath.Base(path)), ",")
			tr := llvm22
			if cpu == "gfx1310" {
				tr = llvm24
			}
			target, rows, failed := tr.target(t, cpu, attrs), readRows(t, path), 0
			got, checked := map[exception]int{}, map[string]bool{}
			for _, r := range rows {
				if problem := r.mismatch(target); problem != "" {
					failed++
					if got[r.exception(target)]++; r.exception(target) == "" {
						t.Error(problem)
					}
				} else if in, err := target.Parse(r.text); err == nil {
					checkRebuild(t, in)
					if !checked[in.Record()] || in.Flags()&isa.Atomic != 0 {
						checked[in.Record()] = true
						checkFacts(t, in)
					}
				}
			}
			t.Logf("%d of %d rows match", len(rows)-failed, len(rows))
			if diff := cmp.Diff(goldenExceptions[filepath.Base(path)], got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("exceptions (-want +got):\n%s", diff)
			}
		})
	}
}

func TestGoldenScans(t *testing.T) {
	target := builtin.target(t, "gfx1310", "-real-true16")
	rows := readRows(t, testenv.Shared(t, "golden/gfx13-scan.tsv"))
	if len(rows) != 197 {
		t.Errorf("got %d rows, want 197", len(rows))
	}
	for _, r := range rows {
		if problem := r.mismatch(target); problem != "" {
			t.Error(problem)
		}
	}
}
