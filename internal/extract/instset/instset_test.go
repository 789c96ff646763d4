package instset_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/record"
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
	flags := map[isa.Op]isa.Flags{}
	for _, tree := range []string{"llvm-22", "llvm-24"} {
		set := extract(t, mustLoad(t, testenv.Shared(t, tree+"/llvm/lib/Target/AMDGPU/AMDGPU.td")), instset.Options{Facts: load.Facts()})
		for _, skip := range set.Skipped {
			t.Errorf("%s: skipped %s: %s", tree, skip.Record.Name(), skip.Reason)
		}
		for _, inst := range set.Tables.Instructions {
			if op, ok := ops[inst.Record]; ok && op != inst.Op {
				t.Errorf("%s is %s in %s, but %s before", inst.Record, inst.Op, tree, op)
			}
			ops[inst.Record] = inst.Op
			flags[inst.Op] |= inst.Flags
		}
		for _, p := range set.Tables.Processors {
			target, err := isa.NewTarget(&set.Tables, p.Name, "")
			if err != nil {
				t.Fatal(err)
			}
			checkOpcodes(t, &set.Tables, target)
		}
	}
	checkFactsApply(t, flags)
}

var sizedByState = regexp.MustCompile(`^image_|format|^tensor_|^exp|gws|bvh|_gs_reg_|ordered_count|_(param|direct)_load`)

// checkFactsApply requires each fact to name operations that exist, and each plain access to have its facts.
func checkFactsApply(t *testing.T, flags map[isa.Op]isa.Flags) {
	ops := slices.Sorted(maps.Keys(flags))
	for _, r := range load.Facts().DerivedFrom("InstructionCorrection") {
		if !slices.ContainsFunc(record.Texts(r.Value("Ops")), func(pattern string) bool {
			return slices.ContainsFunc(ops, func(op isa.Op) bool { matches, _ := path.Match(pattern, string(op)); return matches })
		}) {
			t.Errorf("no operation is one of %v", r.Value("Ops"))
		}
	}
	described := map[isa.Op]bool{}
	for _, r := range slices.Concat(load.Facts().DerivedFrom("MemoryOperation"), load.Facts().DerivedFrom("ImageAtomic")) {
		op := isa.Op(r.Value("Op").Text())
		if described[op] = true; flags[op]&(isa.MayLoad|isa.MayStore) == 0 {
			t.Errorf("%s is no access", op)
		}
	}
	for _, op := range ops {
		needsFacts := !sizedByState.MatchString(string(op)) || strings.HasPrefix(string(op), "image_atomic")
		if flags[op]&(isa.MayLoad|isa.MayStore) != 0 && needsFacts && !described[op] {
			t.Errorf("nothing says what %s moves", op)
		}
	}
}

func TestMistakesAreLocatedErrors(t *testing.T) {
	const vop2, vop3 = `defm V_X : VOPInst<"v_x", VOP_I32_I32_I32>; `, `defm V_X : VOP3Inst<"v_x", VOP_I32_I32_I32>; `
	const sopp = `def S_X : SOPP_Pseudo<"s_x", i16imm>; `
	for text, want := range map[string]string{
		vop3 + `defm V_X : Encode<gfx13 = 0x12f0>;`:                                        "only 0 to 1023",
		vop3 + `defm V_X : Encode<gfx6 = 0x200>;`:                                          "only 0 to 511",
		vop3 + `defm V_X : Encode<gfx13 = -2>;`:                                            "the only negative one",
		vop2 + `defm V_X : Encode<gfx13 = 0x3e>;`:                                          "only 0 to 61",
		sopp + `defm S_X : Encode<gfx13 = 0x80>;`:                                          "only 0 to 127",
		sopp + `def R : SOPP_Real<S_X, GFX13, 0x70, "s_x"> { let Inst{17} = ?; }`:          "part of the opcode",
		sopp + `def R : SOPP_Real<S_X, GFX13, 0, "s_x"> { bit b; let Inst{0} = !not(b); }`: "has no value",
		`let SetFlags = ["Brunch"] in def : InstructionCorrection<["s_nop"], "">;`:         `"Brunch" is not a flag`,
		`let Types = [["Dst"]] in def : InstructionCorrection<["s_nop"], "">;`:             "not a pair",
		`def : InstructionCorrection<["s_[nop"], "">;`:                                     "not a pattern",
	} {
		_, err := extractText(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "own.td:1:") {
			t.Errorf("%s\ngives %v, want an error in own.td with %q", text, err, want)
		}
	}
}

func extractText(t *testing.T, text string) (*instset.Set, error) {
	file := filepath.Join(t.TempDir(), "own.td")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := load.Load(t.Context(), load.Request{Files: []string{file}})
	if err != nil {
		return nil, err
	}
	return instset.Extract(in.Records[0], instset.Options{CPUs: []string{"gfx1310", "gfx600"}})
}

func TestNamesThatLookLikeVariantsStay(t *testing.T) {
	names := []string{"v_cvt_t16x2_f32", "v_fake16bit_f32", "v_sum_w32", "v_sum_gfxish"}
	var text strings.Builder
	for i, name := range names {
		fmt.Fprintf(&text, "defm V%d : VOP3Inst<%q, VOP_F32_F32>; defm V%[1]d : Encode<gfx13 = 0x2f%[1]d>;\n", i, name)
	}
	set, err := extractText(t, text.String())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if !slices.ContainsFunc(set.Tables.Instructions, func(i isa.Instruction) bool { return i.Mnemonic == name && i.Op == isa.Op(name) }) {
			t.Errorf("%s has lost its name", name)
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
