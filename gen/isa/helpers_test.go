package isa_test

import (
	"context"
	"encoding/hex"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// A tree names a set of definitions.
type tree string

const (
	builtin tree = ""
	llvm22  tree = "llvm-22"
	llvm24  tree = "llvm-24"
)

var (
	loaded    sync.Map // from a tree to the function that loads it once
	extracted sync.Map // from a tree and a processor to its tables
)

func (tr tree) records(tb testing.TB) *tdparse.Records {
	tb.Helper()
	var req load.Request
	if tr != builtin {
		req.Files = []string{testenv.Shared(tb, string(tr)+"/llvm/lib/Target/AMDGPU/AMDGPU.td")}
	}
	once, _ := loaded.LoadOrStore(tr, sync.OnceValues(func() (*load.Input, error) { return load.Load(context.Background(), req) }))
	in, err := once.(func() (*load.Input, error))()
	if err != nil {
		tb.Fatal(err)
	}
	return in.Records[0]
}

// tables extracts the tables of some processors, or of all.
func (tr tree) tables(tb testing.TB, cpus ...string) *isa.Tables {
	tb.Helper()
	set, err := instset.Extract(tr.records(tb), instset.Options{CPUs: cpus, Facts: load.Facts()})
	if err != nil {
		tb.Fatal(err)
	}
	for _, skip := range set.Skipped {
		tb.Errorf("skipped %s: %s", skip.Record.Name(), skip.Reason)
	}
	return &set.Tables
}

func (tr tree) target(tb testing.TB, cpu, attrs string) *isa.Target {
	tb.Helper()
	return newTarget(tb, tr.tablesOf(tb, cpu), cpu, attrs)
}

// tablesOf is tables for one processor, extracted once.
func (tr tree) tablesOf(tb testing.TB, cpu string) *isa.Tables {
	tb.Helper()
	tables, known := extracted.Load([2]string{string(tr), cpu})
	if !known {
		tables = tr.tables(tb, cpu)
		extracted.Store([2]string{string(tr), cpu}, tables)
	}
	return tables.(*isa.Tables)
}

func newTarget(tb testing.TB, tables *isa.Tables, cpu, attrs string) *isa.Target {
	tb.Helper()
	target, err := isa.NewTarget(tables, cpu, attrs)
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

func unhex(tb testing.TB, digits string) []byte {
	tb.Helper()
	code, err := hex.DecodeString(digits)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

// A row is an instruction's bytes, in hexadecimal, and its text.
type row struct{ code, text string }

// disassemble returns the text of exactly these bytes, or an error's.
func disassemble(target *isa.Target, digits string) string {
	code, _ := hex.DecodeString(digits)
	switch in, err := target.Decode(code); {
	case err != nil:
		return "error: " + err.Error()
	case in.Len() != len(code):
		return "error: wrong length for " + in.String()
	default:
		return in.String()
	}
}

// assemble returns the bytes of an instruction in hexadecimal, or an error's text.
func assemble(target *isa.Target, text string) string {
	in, err := target.Parse(text)
	if err != nil {
		return "error: " + err.Error()
	}
	return encoded(in)
}

func encoded(in isa.Inst) string {
	code, err := in.Target().Encode(nil, in)
	if err != nil {
		return "error: " + err.Error()
	}
	return hex.EncodeToString(code)
}

// mismatch says how a row fails in either direction, or returns "".
func (r row) mismatch(target *isa.Target) string {
	if text := disassemble(target, r.code); text != r.text {
		return r.code + " " + r.text + "\n\tdecodes as " + text
	}
	if code := assemble(target, r.text); code != r.code {
		return r.code + " " + r.text + "\n\tassembles to " + code
	}
	return ""
}
