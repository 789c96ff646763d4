package lower_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

const proofRounds = 12

// tool runs one of LLVM's tools for a target.
func tool(t *testing.T, name, target, input string, args ...string) string {
	t.Helper()
	cpu, attrs, _ := strings.Cut(target, " ")
	cmd := exec.Command(testenv.Tool(t, name), append(args, "-mcpu="+cpu, "-mattr="+attrs)...)
	var problems strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", cmd, err, &problems)
	}
	return string(out)
}

// compile returns llc's assembly for each function.
func compile(t *testing.T, target string, functions []*function, args ...string) map[string]string {
	var module strings.Builder
	for _, f := range functions {
		fmt.Fprintln(&module, f.text)
	}
	out := tool(t, "llc", target, module.String(), append(args, "-mtriple=amdgcn-amd-amdpal")...)
	bodies := map[string]string{}
	for _, m := range regexp.MustCompile(`(?ms)^(\w+):(.*?)^\.Lfunc_end`).FindAllStringSubmatch(out, -1) {
		bodies[m[1]] = m[2]
	}
	return bodies
}

var finalStore = regexp.MustCompile(`global_store_\w+ [^,]+, v\[?(\d+).*`)

// trialOf follows LLVM's calling convention. Where a function ends by storing
// its result, the result is taken from the store's register instead.
func trialOf(t *testing.T, target *isa.Target, f *function, assembly string) trial {
	c := trial{target: target, meaning: f.result, isLLVMs: true, widened: target.Generation() < 8, noNaNs: strings.Contains(f.text, "nnan")}
	shader := strings.Contains(f.text, "amdgpu_ps")
	next := map[isa.File]int{}
	if !shader && target.Generation() < 11 && target.Name() != "gfx950" {
		next[isa.SGPR] = 16
	}
	for _, p := range f.params {
		_, bits, count := shape(p.typ)
		file, words := isa.VGPR, (bits*count+31)/32
		if p.inreg {
			file = isa.SGPR
		}
		if c.widened {
			words = max(words, count)
		}
		c.arguments = append(c.arguments, lower.Value{Name: p.name, Type: p.typ, Registers: isa.Reg(file, next[file], words)})
		next[file] += words
	}
	c.result = lower.Value{Type: f.result.typ, Registers: isa.Reg(isa.VGPR, 0, 1)}
	if m := finalStore.FindStringSubmatch(assembly); m != nil {
		c.result.Registers.Index, _ = strconv.Atoi(m[1])
	} else if shader && f.result.typ[0] == 'i' {
		c.result.Registers.File = isa.SGPR
	}
	c.program = lanetest.Parse(t, target, finalStore.ReplaceAllString(assembly, ""))
	return c
}

// choices returns a program's instructions that matter to a lowering, without their registers.
func choices(program []isa.Inst, matters *regexp.Regexp) []string {
	var chosen []string
	for _, inst := range program {
		if text := inst.String(); matters.MatchString(text) {
			mnemonic, operands, _ := strings.Cut(text, " ")
			words := strings.Fields(regexp.MustCompile(`\b[sv](\d+(\.[lh])?|\[.*?\])|0x41000000|,\B`).ReplaceAllString(operands, ""))
			slices.Sort(words)
			chosen = append(chosen, strings.TrimSuffix(mnemonic, "_e32")+" "+strings.Join(words, " "))
		}
	}
	slices.Sort(chosen)
	return chosen
}

// prove runs LLVM's code for a function and then ours against the IR's
// meaning, and compares the instructions that matter.
func prove(t *testing.T, name string, f *function, assembly string, matters string) {
	t.Run(f.name, func(t *testing.T) {
		theirs := trialOf(t, lanetest.LLVMTarget(t, name), f, assembly)
		theirs.check(t, proofRounds)

		call := f.result
		if call.word == "bitcast" {
			call = call.args[0]
		}
		if call.word == "fpext" {
			return // there is no pattern for it
		}
		target := lanetest.Target(t, name)
		uniform := !slices.ContainsFunc(f.params, func(p param) bool { return !p.inreg && p.name != "%out" })
		code, err := amdgpu.Lower(target, call.String(), lower.Options{Uniform: uniform})
		if err != nil {
			t.Fatal(err)
		}
		loweredTrial(t, target, code, call).check(t, proofRounds)
		// llc gives max3 its sources as they are, which is right only with nnan.
		if slices.ContainsFunc(theirs.program, func(inst isa.Inst) bool { return strings.HasPrefix(string(inst.Op()), "v_max3") }) {
			if code, err = amdgpu.Lower(target, "nnan "+call.String(), lower.Options{Uniform: uniform}); err != nil {
				t.Fatal(err)
			}
		}
		pattern := regexp.MustCompile(matters)
		if diff := cmp.Diff(choices(theirs.program, pattern), choices(code.Instructions, pattern)); diff != "" {
			t.Errorf("%s (-LLVM +ours):\n%s", call, diff)
		}
	})
}

var runLine = regexp.MustCompile(`(?m)^; RUN: llc (-global-isel=\d).*-mcpu=(\S+)(?: -mattr=(\S+))?.*prefixes=(\S+)`)

// proveFile proves every function on each processor in the RUN lines. Where
// the test spells out the assembly, that is proved too.
func proveFile(t *testing.T, file string, count int, matters string) {
	text := readReference(t, file)
	functions := parseFunctions(text)
	if len(functions) != count {
		t.Fatalf("%d functions, want %d", len(functions), count)
	}
	for _, m := range runLine.FindAllStringSubmatch(text, -1) {
		name := strings.TrimSpace(m[2] + " " + m[3])
		t.Run(name+" "+m[1], func(t *testing.T) {
			compiled := compile(t, name, functions, m[1], "-global-isel-abort=0") // it lacks bfloat
			for _, f := range functions {
				prove(t, name, f, compiled[f.name], matters)
				for prefix := range strings.SplitSeq(m[4], ",") {
					if expected := f.checks[prefix]; expected != "" {
						prove(t, name, f, expected, matters)
					}
				}
			}
		})
	}
}

func TestMax3AgainstLLC(t *testing.T) { proveFile(t, "max3-maximumnum.ll", 34, `max3|minmax`) }

func TestDPPAgainstLLC(t *testing.T) { proveFile(t, "update-dpp-64.ll", 19, `_dpp`) }

// The reference's kernels load their arguments, so these take them in registers.
func TestBitReverseAgainstLLC(t *testing.T) {
	var module strings.Builder
	for _, typ := range []string{"i32", "i64"} {
		for _, head := range []string{"amdgpu_ps %s @uniform_%[1]s(%[1]s inreg", "%s @divergent_%[1]s(%[1]s"} {
			fmt.Fprintf(&module, "define "+head+" %%a) {\n%%r = call %[1]s @llvm.bitreverse.%[1]s(%[1]s %%a)\nret %[1]s %%r\n}\n", typ)
		}
	}
	functions := parseFunctions(module.String())
	for _, name := range []string{"gfx600", "gfx803", "gfx942", "gfx1010", "gfx1100", "gfx1200", "gfx1250"} {
		t.Run(name, func(t *testing.T) {
			compiled := compile(t, name, functions)
			for _, f := range functions {
				prove(t, name, f, compiled[f.name], `rev`)
			}
		})
	}
}

// llc 22 cannot select the clamp with true16, which is what the patch mends, so
// there the patch's own assembly stands in.
func TestBF16AgainstLLC(t *testing.T) {
	const matters = `bf16`
	functions := parseFunctions(patched(readReference(t, "bf16-clamp.patch.txt"))...)
	if len(functions) != 11 {
		t.Fatalf("%d functions, want 11", len(functions))
	}
	compiled := compile(t, "gfx1250 -real-true16", functions)
	for _, f := range functions {
		prove(t, "gfx1250 -real-true16", f, compiled[f.name], matters)
		prove(t, "gfx1250 -real-true16", f, f.checks["FAKE16"], matters)
		prove(t, "gfx1250 +real-true16", f, f.checks["TRUE16"], matters)
	}
}

// No llc knows gfx13, so the scans that we choose are compared with the patch's.
func TestScansAgainstPatch(t *testing.T) {
	patch := readReference(t, "exclusive-scan.patch.txt")
	for _, name := range lanetest.Scans {
		args := map[bool]string{true: "(7, 5, true)", false: "(7, 5)"}[strings.HasPrefix(name, "sum")]
		for _, attrs := range []string{"+real-true16", "-real-true16"} {
			code, err := amdgpu.Lower(lanetest.Target(t, "gfx1310 "+attrs), "__builtin_amdgcn_exclusive_scan_"+name+args, lower.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(code.Instructions) != 1 || !strings.Contains(patch, "-NEXT: "+code.Instructions[0].String()+"\n") {
				t.Errorf("with %s, the patch does not have %s", attrs, code.Instructions)
			}
		}
	}
}

func TestEveryALUInstructionInTheReferencesExecutes(t *testing.T) {
	statement := regexp.MustCompile(`(?m)^\+?; [\w-]+: +([sv]_\w+ [^;\n]*)`)
	for file, targets := range map[string][]string{
		"exclusive-scan.patch.txt": {"gfx1250 +real-true16", "gfx1250 -real-true16"},
		"bf16-clamp.patch.txt":     {"gfx1250 +real-true16", "gfx1250 -real-true16"},
		"max3-maximumnum.ll":       {"gfx700", "gfx803", "gfx950", "gfx1010", "gfx1100 +real-true16", "gfx1200 +real-true16", "gfx1200 -real-true16"},
	} {
		var known []*isa.Target
		for _, name := range targets {
			known = append(known, lanetest.LLVMTarget(t, name))
		}
		known = append(known, lanetest.Target(t, "gfx1310 +real-true16"), lanetest.Target(t, "gfx1310 -real-true16"))
		for _, m := range statement.FindAllStringSubmatch(readReference(t, file), -1) {
			if !strings.HasPrefix(m[1], "s_load") && !slices.ContainsFunc(known, func(target *isa.Target) bool {
				inst, err := target.Parse(m[1])
				return err == nil && amdgpu.NewWave(target).Check(inst) == nil
			}) {
				t.Errorf("%s: cannot execute %s", file, m[1])
			}
		}
	}
}

// llvm-mc knows limits on operands that would show only on hardware.
func TestRandomCallsAssemble(t *testing.T) {
	for _, name := range randomTargets {
		if target := lanetest.Target(t, name); target.Generation() < 13 {
			var text strings.Builder
			lowerRandomCalls(t, target, 200, func(_ *node, code *lower.Code) { text.WriteString(code.String()) })
			tool(t, "llvm-mc", name, text.String(), "-triple=amdgcn")
		}
	}
}
