package hazard_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/randomc"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var (
	randomPrograms = flag.Uint64("programs", 1, "how many random programs to compile for each processor")
	listMissed     = flag.Bool("missed", false, "list the mutants that were not found")
)

type processor struct {
	cpu      string
	waveSize int
}

var processors = []processor{
	{"gfx600", 64}, {"gfx700", 64}, {"gfx803", 64}, {"gfx900", 64}, {"gfx908", 64}, {"gfx90a", 64}, {"gfx942", 64}, {"gfx950", 64},
	{"gfx1010", 32}, {"gfx1030", 32}, {"gfx1100", 32}, {"gfx1100", 64}, {"gfx1201", 32}, {"gfx1201", 64}, {"gfx1250", 32},
}

func (p processor) String() string { return fmt.Sprintf("%s.w%d", p.cpu, p.waveSize) }

func (p processor) target(tb testing.TB) *isa.Target {
	if p.waveSize == 64 {
		return llvmtest.Target(tb, p.cpu, "+wavefrontsize64")
	}
	return llvmtest.Target(tb, p.cpu, "")
}

func (p processor) compile(tb testing.TB, source string, flags ...string) *codeobject.Object {
	if flags = append(flags, "-c", fmt.Sprint("-DWAVE=", p.waveSize)); p.waveSize == 64 {
		flags = append(flags, "-mwavefrontsize64")
	}
	if p.cpu == "gfx600" { // which HSA does not run on
		flags = append(flags, "--target=amdgcn-amd-amdpal")
	}
	o, err := codeobject.Read(llvmtest.Read(tb, llvmtest.Compile(tb, p.cpu, source, flags...)))
	must(tb, err)
	return o
}

func expectNoFindings(t *testing.T, what string, o *codeobject.Object, target *isa.Target) {
	t.Helper()
	n := 0
	for f, err := range hazard.CheckObject(o, func(int) (*isa.Target, error) { return target, nil }) {
		must(t, err)
		if n++; n <= 3 {
			t.Errorf("%s, %s: %s\n\t%#x %v\n\t%#x %v", what, o.Source(f.Consumer.Address)[0].Function, f.Message, f.Producer.Address, f.Producer.Inst, f.Consumer.Address, f.Consumer.Inst)
		}
	}
}

func TestROCmsKernelsHaveNoFindings(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "kernels"), "*", "*.hsaco"))
	if len(paths) == 0 {
		t.Fatal("there are no kernels")
	}
	for _, path := range paths {
		o, err := codeobject.Read(llvmtest.Read(t, path))
		must(t, err)
		expectNoFindings(t, path, o, processor{o.Processor, 64}.target(t))
	}
}

// isSpacer reports whether an instruction is there only to keep others apart.
func isSpacer(in isa.Inst) bool {
	return in.Op() == "s_nop" || in.Op() == "v_nop" || strings.HasPrefix(string(in.Op()), "s_wait")
}

// isConvention reports whether a spacer is for something other than a dependence in its function.
func (f *function) isConvention(i int) bool {
	atEntry := !f.isKernel
	for _, in := range f.insts[:i] {
		atEntry = atEntry && isSpacer(in)
	}
	if f.insts[i].Op() != "s_nop" {
		return atEntry
	}
	// From gfx10, s_nop aligns loops. A spill of several SGPRs is said to write them, so that they stay live.
	return f.target.Generation() >= 10 || i > 0 && f.insts[i-1].Op() == "v_writelane_b32" && f.insts[i+1].Op() == "v_writelane_b32"
}

// mutantsOf returns what can stand in place of a spacer: nothing, and the same with each count one weaker.
func mutantsOf(tb testing.TB, target *isa.Target, in isa.Inst) [][]isa.Inst {
	mutants := [][]isa.Inst{nil}
	if n, _ := in.Operand(isa.Imm); in.Op() == "s_nop" && n.Value > 0 {
		shorter, err := target.Parse(fmt.Sprint("s_nop ", n.Value-1))
		must(tb, err)
		return append(mutants, []isa.Inst{shorter})
	}
	counts := maps.Collect(in.Waits())
	if len(counts) == 1 {
		for counter := range counts {
			if counts[counter]++; counts[counter] < target.CounterLimit(counter) {
				weaker, err := target.BuildWaits(counts)
				must(tb, err)
				mutants = append(mutants, weaker)
			}
		}
	}
	return mutants
}

type score struct{ found, all int }

func (s *score) mutate(t *testing.T, what string, f *function) {
	for at, in := range f.insts {
		if !isSpacer(in) || f.isConvention(at) {
			continue
		}
		for _, mutant := range mutantsOf(t, f.target, in) {
			findings := f.edited(func(i int, in isa.Inst) []isa.Inst {
				if i == at {
					return mutant
				}
				return []isa.Inst{in}
			}).check(t)
			if s.all++; len(findings) > 0 {
				s.found++
			} else if *listMissed {
				t.Logf("missed in %s %s: %v for %v: %q", what, f.name, mutant, in, f.insts[max(at-3, 0):min(at+4, len(f.insts))])
			}
		}
	}
}

// TestClangsOutput is the proof of the rules. What clang makes has no finding. With any
// one of its waits or no-ops deleted or weakened, it has. Place repairs it when all are deleted.
func TestClangsOutput(t *testing.T) {
	var total score
	ran := 0
	for _, p := range processors {
		t.Run(p.String(), func(t *testing.T) {
			target := p.target(t)
			var s score
			for _, level := range []string{"-O0", "-O2"} {
				if p.cpu == "gfx600" && level == "-O0" { // which needs flat addresses
					continue
				}
				o := p.compile(t, "testdata/kernels.c", level, "-DSYNCHRONIZED")
				expectNoFindings(t, level, o, target)
				for _, f := range functionsOf(t, target, o) {
					if f.name != "reduce" && f.name != "synchronize" {
						s.mutate(t, level, f)
					}
					bare := f.edited(func(_ int, in isa.Inst) []isa.Inst {
						if isSpacer(in) {
							return nil
						}
						return []isa.Inst{in}
					})
					if findings := bare.placed(t).check(t); f.isKernel && len(findings) > 0 {
						t.Errorf("%s %s, once placed: %+v", level, f.name, findings[0])
					}
				}
				for seed := range *randomPrograms {
					if p.cpu != "gfx600" {
						source := llvmtest.Write(t, "random.c", []byte(randomc.Generate(seed).Source))
						expectNoFindings(t, fmt.Sprint(level, " seed ", seed), p.compile(t, source, append([]string{level}, randomc.Flags...)...), target)
					}
				}
			}
			t.Logf("%d of %d mutants are found", s.found, s.all)
			total, ran = score{total.found + s.found, total.all + s.all}, ran+1
		})
	}
	if ran == len(processors) && 100*total.found < 95*total.all {
		t.Errorf("only %d of %d mutants are found", total.found, total.all)
	}
}
