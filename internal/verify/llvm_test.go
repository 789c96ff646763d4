package verify

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

var (
	everything = flag.Bool("all", false, "check every generation, and take larger samples; it needs -timeout 0")
	update     = flag.Bool("update", false, "with -all, rewrite testdata/confirmed-operations.txt")
)

var trees sync.Map

func checkerOf(t testing.TB, tree string, opts Options) *Checker {
	dir := testenv.Shared(t, tree)
	recs, known := trees.Load(tree)
	if !known {
		in, err := load.Load(t.Context(), load.Request{LLVM: dir, Instructions: true})
		if err != nil {
			t.Fatal(err)
		}
		recs, _ = trees.LoadOrStore(tree, in.Records[0])
	}
	c, err := New(t.Context(), recs.(*tdparse.Records), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func run(t testing.TB, c *Checker, keep func(*tdparse.Record) bool) []Result {
	results, err := c.Run(t.Context(), keep)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// arithmeticOf returns the patterns whose results are more than a bit cast or subregisters.
func arithmeticOf(c *Checker) map[*tdparse.Record]bool {
	arithmetic := map[*tdparse.Record]bool{}
	for _, p := range c.patterns.Patterns {
		arithmetic[p.Record] = !slices.ContainsFunc(p.Instructions(), accessesMemory) &&
			slices.ContainsFunc(p.Instructions(), func(r *tdparse.Record) bool { return r.IsA("InstSI") })
	}
	return arithmetic
}

// documented returns the places in one column of the reference's table of LLVM's mistakes, as in "SI:806".
func documented(t *testing.T, column int) (places []string) {
	page, err := os.ReadFile("../../docs/reference/verify.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## LLVM's wrong patterns")
	for row := range strings.Lines(table) {
		if cells := strings.Split(row, "|"); len(cells) > 4 {
			file := ""
			for _, match := range regexp.MustCompile(`(?:(\w+):)?\b(\d{3,})`).FindAllStringSubmatch(cells[len(cells)-3+column], -1) {
				if match[1] != "" {
					file = match[1]
				}
				places = append(places, file+":"+match[2])
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

const confirmedFile = "../../testdata/confirmed-operations.txt"

var generations = []string{
	"gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx1250",
}

func TestLLVM22(t *testing.T) {
	cpus := []string{"gfx942", "gfx1100", "gfx1200"}
	if *everything {
		cpus = generations
	}
	c := checkerOf(t, "llvm-22", Options{CPUs: cpus})
	results := run(t, c, nil)
	checkFindings(t, results, documented(t, 0))

	arithmetic, verdicts, confirmed := arithmeticOf(c), map[string]int{}, map[string]bool{}
	for _, r := range results {
		if r.Kind == Selection && r.Verdict != Skipped && arithmetic[r.Record] {
			verdicts[r.CPU]++
		}
		for _, op := range r.Operations {
			confirmed[string(op)] = true
		}
	}
	if t.Log("arithmetic patterns with a verdict:", verdicts); min(verdicts["gfx942"], verdicts["gfx1100"], verdicts["gfx1200"]) < 750 {
		t.Error("that is under 750")
	}

	operations := slices.Sorted(maps.Keys(confirmed))
	if *everything && *update {
		if err := os.WriteFile(confirmedFile, []byte(strings.Join(operations, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := os.ReadFile(confirmedFile)
	kept := strings.Fields(string(text))
	if !*everything {
		kept = slices.DeleteFunc(kept, func(op string) bool { return !confirmed[op] })
	}
	if diff := cmp.Diff(kept, operations); diff != "" {
		t.Errorf("%s is out of date; run the test with -all -update:\n%s", confirmedFile, diff)
	}
}

func TestLLVM24(t *testing.T) {
	cpus := []string{"gfx1310"}
	if *everything {
		cpus = append(slices.Clone(generations), "gfx1170", "gfx1251", "gfx1310")
	}
	checkFindings(t, run(t, checkerOf(t, "llvm-24", Options{CPUs: cpus}), nil), documented(t, 1))
}

// checkFindings holds the findings to those that the reference lists with their counterexamples.
func checkFindings(t *testing.T, results []Result, listed []string) {
	found := map[string]bool{}
	for _, r := range results {
		if r.Reason == unconfirmed {
			t.Errorf("%s on %s: %s", r.Pos, r.CPU, r.Why())
		}
		place := fmt.Sprintf("%s:%d", strings.TrimSuffix(filepath.Base(r.Pos.File), "Instructions.td"), r.Pos.Line)
		if r.Verdict == Wrong && !found[place] {
			if found[place] = true; !slices.Contains(listed, place) {
				t.Errorf("the reference lacks %s on %s: %s -> %s: %s", place, r.CPU, r.Source, r.Result, r.Summary())
			}
		}
	}
	for _, place := range listed {
		if *everything && !found[place] {
			t.Errorf("the reference lists %s, which is not found", place)
		}
	}
}

// These were seen in llc's output before there was a checker.
func TestKnownMistakesAreFound(t *testing.T) {
	c := checkerOf(t, "llvm-22", Options{CPUs: []string{"gfx950"}})
	for _, mnemonic := range []string{"v_mad_u64_u32", "v_fma_mixlo_f16", "v_ashr_pk_u8_i32"} {
		keep, err := c.Giving([]string{mnemonic})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(run(t, c, keep), func(r Result) bool { return r.Verdict == Wrong }) {
			t.Errorf("no pattern for %s is wrong", mnemonic)
		}
	}
}

func z3Options(t testing.TB, cpus ...string) Options {
	testenv.Slow(t)
	path, err := exec.LookPath("z3")
	if err != nil {
		t.Fatal(err)
	}
	return Options{CPUs: cpus, Z3: path, TimeLimit: 5 * time.Second}
}

func hasFloats(p *isel.Pattern) (floats bool) {
	variants, _ := p.AnyVariants()
	for _, v := range variants {
		v.Source.Walk(func(n *isel.Node) { floats = floats || n.Type().Float })
	}
	return floats
}

func TestZ3DecidesIntegerPatterns(t *testing.T) {
	cpus := []string{"gfx1200"}
	if *everything {
		cpus = []string{"gfx942", "gfx1100", "gfx1200"}
	}
	c := checkerOf(t, "llvm-22", z3Options(t, cpus...))
	chosen := arithmeticOf(c)
	for i, p := range c.patterns.Patterns {
		chosen[p.Record] = chosen[p.Record] && !hasFloats(p) && (*everything || i%3 == 0)
	}
	decided, all := map[string]int{}, map[string]int{}
	for _, r := range run(t, c, func(r *tdparse.Record) bool { return chosen[r] }) {
		if r.Kind != Selection || r.Verdict == Skipped {
			continue
		}
		if all[r.CPU]++; r.Verdict != Tested {
			decided[r.CPU]++
		} else {
			t.Logf("%s on %s: %s", r.Pos, r.CPU, r.Reason)
		}
	}
	for _, cpu := range cpus {
		if t.Logf("%s: %d of %d are decided", cpu, decided[cpu], all[cpu]); all[cpu] < 100 || 100*decided[cpu] < 80*all[cpu] {
			t.Errorf("that is under 80%%")
		}
	}
}

func TestAMeaningLapsesWithItsCpp(t *testing.T) {
	c := checkerOf(t, "llvm-22", Options{CPUs: []string{"gfx942"}})
	c.meanings.ReadCpp = func(string) []byte {
		return []byte("bool AMDGPUDAGToDAGISel::SelectVOP3ModsImpl(SDValue In) const {\n  return false;\n}\n")
	}
	keep, _ := c.Giving([]string{"v_add_f32_e64"})
	results := run(t, c, keep)
	if !slices.ContainsFunc(results, func(r Result) bool { return r.Kind == Selection }) {
		t.Error("v_add_f32 has no pattern")
	}
	for _, r := range results {
		if r.Kind == Selection && (r.Verdict != Skipped || !strings.HasPrefix(r.About, "SelectVOP3ModsImpl")) {
			t.Errorf("%s is %s: %s", r.Source, r.Verdict, r.Why())
		}
	}
}

func BenchmarkOneProcessor(b *testing.B) {
	c := checkerOf(b, "llvm-22", Options{CPUs: []string{"gfx1200"}})
	for b.Loop() {
		run(b, c, nil)
	}
}
