package instset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func mustLoad(t *testing.T, files ...string) *tdparse.Records {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return in.Records[0]
}

func extract(t *testing.T, recs *tdparse.Records, opts instset.Options) *instset.Set {
	t.Helper()
	set, err := instset.Extract(recs, opts)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestSkipsWhatItCannotDescribe(t *testing.T) {
	set := extract(t, mustLoad(t, filepath.Join("testdata", "odd.td")), instset.Options{CPUs: []string{"gfx900"}})
	got := map[string]string{}
	for _, skip := range set.Skipped {
		got[skip.Record.Name()] = skip.Reason
	}
	want := map[string]string{
		"S_STRANGE":   "unknown kind of operand Strange, printed by printStrange",
		"S_DROPPED":   "its encoding has no bits for $other",
		"S_COMPUTED":  "its Inst computes bits from an operand, and cannot be inverted",
		"S_UNNAMED":   "its AsmString has $other, which is not an operand",
		"S_SHORT":     "its Inst has 32 bits, but its Size is 8 bytes",
		"S_NO_FORMAT": "no field such as VOP3 or SOP1 names its format",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("skipped (-want +got):\n%s", diff)
	}
	target, err := isa.NewTarget(&set.Tables, "gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	if in, err := target.Decode([]byte{7, 0, 0xf0, 0xbf}); err != nil || in.String() != "s_plain 7" {
		t.Errorf("the plain instruction decodes as %q, %v", in, err)
	}
	if in, err := target.Decode([]byte{7, 0, 0xf1, 0xbf}); err == nil {
		t.Errorf("a skipped instruction decodes as %q", in)
	}
}

func TestOptions(t *testing.T) {
	recs := mustLoad(t)
	scans := func(opts instset.Options) (n int) {
		for _, inst := range extract(t, recs, opts).Tables.Instructions {
			if strings.HasPrefix(inst.Mnemonic, "v_exclusive_scan") {
				n++
			}
		}
		return n
	}
	isSum := func(_, pseudo *tdparse.Record) bool { return instset.OpOf(pseudo) == "v_exclusive_scan_sum_i32" }
	got := []int{
		scans(instset.Options{CPUs: []string{"gfx1310"}}),
		scans(instset.Options{CPUs: []string{"gfx1200"}}),
		scans(instset.Options{Keep: isSum}),
	}
	// Four of the thirteen have a true16 and a fake16 form.
	if want := []int{17, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v scans, want %v", got, want)
	}
	if _, err := instset.Extract(recs, instset.Options{CPUs: []string{"gfx9422"}}); err == nil || !strings.Contains(err.Error(), "gfx942'") {
		t.Errorf("got %v, want a suggestion of gfx942", err)
	}
}

func TestOtherRecordsGiveNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.td")
	if err := os.WriteFile(path, []byte("class Instruction { bits<8> Inst = 1; }\ndef NOP : Instruction;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	recs, err := tdparse.Load(t.Context(), path, tdparse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(&instset.Set{}, extract(t, recs, instset.Options{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// TestLLVMsTrees checks that nothing is skipped, and that operations and opcodes are consistent.
func TestLLVMsTrees(t *testing.T) {
	ops := map[string]isa.Op{} // by record, in every tree
	for _, tree := range []string{"llvm-22", "llvm-24"} {
		set := extract(t, mustLoad(t, testenv.Shared(t, tree+"/llvm/lib/Target/AMDGPU/AMDGPU.td")), instset.Options{})
		for _, skip := range set.Skipped {
			t.Errorf("%s: skipped %s: %s", tree, skip.Record.Name(), skip.Reason)
		}
		for _, inst := range set.Tables.Instructions {
			if op, ok := ops[inst.Record]; ok && op != inst.Op {
				t.Errorf("%s is %s in %s, but %s before", inst.Record, inst.Op, tree, op)
			}
			ops[inst.Record] = inst.Op
		}
		for _, p := range set.Tables.Processors {
			target, err := isa.NewTarget(&set.Tables, p.Name, "")
			if err != nil {
				t.Fatal(err)
			}
			checkOpcodes(t, &set.Tables, target)
		}
	}
}

// checkOpcodes requires the opcode field to be all that tells the mnemonics of a format apart.
func checkOpcodes(t *testing.T, tables *isa.Tables, target *isa.Target) {
	mnemonics := map[string]string{}
	for _, inst := range target.Instructions() {
		layout, opcode := &tables.Layouts[inst.Layout], uint64(0)
		for _, r := range layout.Opcode {
			bits := uint64(1)<<r.Width - 1
			if layout.Mask[r.At/64]>>(r.At%64)&bits != bits {
				t.Fatalf("%s: the opcode of %s is not fixed", target.Name(), inst.Record)
			}
			opcode |= inst.Bits[r.At/64] >> (r.At % 64) & bits << r.From
		}
		if inst.AssembleOnly || layout.Format == isa.FormatVOP3P && layout.Size == 16 {
			continue // the latter is a pair, with an opcode in each half
		}
		if inst.Op == "v_dot4_i32_i8" || inst.Op == "v_dot8_i32_i4" {
			continue // LLVM 24 also gives these names to other instructions with both signs set
		}
		key := fmt.Sprint(inst.Namespace, layout.Format, layout.Opcode, opcode)
		if other := mnemonics[key]; other != "" && other != inst.Mnemonic {
			t.Errorf("%s: %s and %s are both %s %#x", target.Name(), other, inst.Mnemonic, layout.Format, opcode)
		}
		mnemonics[key] = inst.Mnemonic
	}
}
