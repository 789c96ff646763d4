package lanetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// Target returns a built-in target, named as in "gfx1100 +real-true16".
func Target(tb testing.TB, name string) *isa.Target {
	tb.Helper()
	cpu, attrs, _ := strings.Cut(name, " ")
	target, err := amdgpu.NewTarget(cpu, attrs)
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

var llvm struct {
	once   sync.Once
	tables *isa.Tables
	err    error
}

// LLVMTarget is Target with all the instructions of LLVM 22. It skips the test where they are missing.
func LLVMTarget(tb testing.TB, name string) *isa.Target {
	tb.Helper()
	dir, include := testenv.Shared(tb, "llvm-22/llvm/lib/Target/AMDGPU"), testenv.Shared(tb, "llvm-22/llvm/include")
	llvm.once.Do(func() { llvm.tables, llvm.err = loadTables(dir, include) })
	if llvm.err != nil {
		tb.Fatal(llvm.err)
	}
	if target, ok := llvmTargets.Load(name); ok {
		return target.(*isa.Target)
	}
	cpu, attrs, _ := strings.Cut(name, " ")
	target, err := isa.NewTarget(llvm.tables, cpu, attrs)
	if err != nil {
		tb.Fatal(err)
	}
	llvmTargets.Store(name, target)
	return target
}

var llvmTargets sync.Map // by name

func loadTables(dir, include string) (*isa.Tables, error) {
	recs, err := tdparse.Load(context.Background(), dir+"/AMDGPU.td", tdparse.Options{IncludeDirs: []string{dir, include}})
	if err != nil {
		return nil, err
	}
	set, err := instset.Extract(recs, instset.Options{Facts: load.Facts()})
	if err != nil {
		return nil, err
	}
	tables := set.Tables // a copy, so that the records can be freed
	return &tables, nil
}

// Parse assembles instructions, one on each line.
func Parse(tb testing.TB, target *isa.Target, text string) []isa.Inst {
	tb.Helper()
	var program []isa.Inst
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, ";")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		inst, err := target.Parse(line)
		if err != nil {
			tb.Fatalf("%s: %s: %v", target.Name(), line, err)
		}
		program = append(program, inst)
	}
	return program
}

// Snippet loads some TableGen, as the file mine.td, over the built-in definitions.
func Snippet(tb testing.TB, text string) *tdparse.Records {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "mine.td")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
	in, err := load.Load(tb.Context(), load.Request{Files: []string{path}})
	if err != nil {
		tb.Fatal(err)
	}
	return in.Records[0]
}

// Refuses checks that extract refuses each line of TableGen at that line, with a message that has some text.
func Refuses(t *testing.T, extract func(*tdparse.Records) error, lines [][2]string) {
	t.Helper()
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line[0] + "\n")
	}
	report := fmt.Sprint(extract(Snippet(t, text.String())))
	for i, line := range lines {
		if !regexp.MustCompile(fmt.Sprintf(`mine\.td:%d:.*%s`, i+1, regexp.QuoteMeta(line[1]))).MatchString(report) {
			t.Errorf("%s\nwant %q", line[0], line[1])
		}
	}
	if t.Failed() {
		t.Log(report)
	}
}
