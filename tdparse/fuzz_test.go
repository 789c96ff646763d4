package tdparse_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/tdparse"
)

// FuzzLoad checks that any input gives records that can be read, or a located error.
func FuzzLoad(f *testing.F) {
	for _, path := range fixtures(f) {
		for part := range strings.SplitSeq(readFile(f, path), "\n\n") {
			f.Add(part)
		}
		f.Add(readFile(f, path))
	}
	for _, p := range badPrograms(f) {
		f.Add(p.text)
	}
	for seed := range uint64(20) {
		f.Add(randomProgram(seed))
	}
	for text := range strings.SplitSeq(readFile(f, "testdata/recovery.txt"), "---\n") {
		f.Add(text)
	}
	f.Add(sample)
	f.Fuzz(checkAnyInput)
}

// FuzzEvaluate reaches deeper into the evaluator, with programs that are mostly well typed.
func FuzzEvaluate(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { checkAnyInput(t, randomProgram(seed)) })
}

func checkAnyInput(t *testing.T, text string) {
	limits := tdparse.Limits{Steps: 1 << 20, Memory: 1 << 24, Output: 1 << 20, Depth: 2000, Elements: 1 << 14, String: 1 << 16, Source: 1 << 20}
	records, err := files{root: text}.load(t, tdparse.Options{Limits: limits, Editing: new(tdparse.Editing)})
	if records != nil {
		askEverything(records.Index(), text)
	}
	var out strings.Builder
	if err == nil {
		err = records.WriteJSON(&out)
	}
	if err == nil {
		if !json.Valid([]byte(out.String())) && !strings.Contains(out.String(), strings.Repeat("[", 50)) {
			t.Errorf("invalid JSON: %s", out.String())
		}
		err = records.WriteText(&out)
	}
	if err != nil {
		for _, d := range diagnosticOf(t, err).All() {
			if d.Pos.Line == 0 {
				t.Errorf("the error has no position: %v", d)
			}
		}
		return
	}
	for _, r := range records.Defs() {
		for f := range r.Fields() {
			f.Value.Bits()
			r.Resolve(f.Name, map[string]int64{"i0": 1, "x": 0})
		}
	}
}

// askEverything uses an index as an editor might, also one of a load with errors.
func askEverything(index *tdparse.Index, text string) {
	symbols := slices.Concat(index.Declarations(root), slices.Collect(index.Search(func(tdparse.SymbolKind, string) bool { return true })))
	for line := range min(strings.Count(text, "\n")+1, 20) {
		for col := 1; col < 80; col += 5 {
			if s := index.SymbolAt(tdparse.Pos{File: root, Line: line + 1, Col: col}); s != nil {
				symbols = append(symbols, s)
			}
		}
	}
	for _, s := range symbols[:min(len(symbols), 100)] {
		s.Doc()
		s.References()
		for _, r := range s.Records() {
			for _, origin := range r.Origins() {
				origin.Pos()
			}
		}
	}
}
