package mcset_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func extractFile(root, include string) (*mcset.Set, error) {
	recs, err := tdparse.Load(context.Background(), root, tdparse.Options{IncludeDirs: []string{filepath.Dir(root), include}})
	if err != nil {
		return nil, err
	}
	return mcset.Extract(recs, nil)
}

var extracted sync.Map

// llvmTarget returns one of the targets in LLVM 22's tree, which is read once.
func llvmTarget(t testing.TB, name string) (*mcset.Set, error) {
	root, include := testenv.Shared(t, "llvm-22/llvm/lib/Target/"+name+"/"+name+".td"), testenv.Shared(t, "llvm-22/llvm/include")
	once, _ := extracted.LoadOrStore(name, sync.OnceValues(func() (*mcset.Set, error) { return extractFile(root, include) }))
	return once.(func() (*mcset.Set, error))()
}

func mustLLVMTarget(t testing.TB, name string) *mcset.Set {
	set, err := llvmTarget(t, name)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// riscvChoices groups the extensions that can be on together. A word that
// ends in * stands for all that start so. A group that ends in /32 is only for RV32.
var riscvChoices = map[string]string{
	"base":        "m a",
	"standard":    "m a f d q c v h zb* zk* zv* zi* za* zf* zcb zcmop s* experimental-z* experimental-s* -zfinx -zilsd",
	"in x":        "m zca zcmp zcmt zfinx zdinx zhinx",
	"pairs/32":    "zca zilsd zclsd",
	"embedded":    "e m c zcmp",
	"packed":      "m experimental-p",
	"t-head":      "m d v xthead* xventana*",
	"sifive":      "d v xsf* xsifive*",
	"core-v":      "xcv*",
	"wch/32":      "xwchc",
	"qualcomm/32": "zca xqc* experimental-xqc*",
	"andes":       "d v xandes*",
	"others":      "d v xmips* xsmt* experimental-xrivos* experimental-xsf*",
}

func riscvAttrs(set *mcset.Set, choice string) string {
	var attrs []string
	for word := range strings.FieldsSeq(choice) {
		if word[0] == '-' {
			attrs = append(attrs, word)
		}
		for _, f := range set.Tables.Features {
			prefix, isPrefix := strings.CutSuffix(word, "*")
			if f.Name == word || isPrefix && strings.HasPrefix(f.Name, prefix) {
				attrs = append(attrs, "+"+f.Name)
			}
		}
	}
	return strings.Join(attrs, ",")
}

func TestRISCVAgreesWithLLVM(t *testing.T) {
	set := mustLLVMTarget(t, "RISCV")
	for _, d := range append(set.Skipped, set.Inexact...) {
		t.Error(d)
	}
	for name, choice := range riscvChoices {
		for _, bits := range []string{"32", "64"} {
			name, only, restricted := strings.Cut(name, "/")
			if restricted && only != bits {
				continue
			}
			t.Run(name+"/"+bits, func(t *testing.T) {
				o := oracle{triple: "riscv" + bits, cpu: "generic-rv" + bits, attrs: riscvAttrs(set, choice), flags: []string{"-M", "no-aliases"}, assembles: true}
				c := compare(t, &set.Tables, o, "", 12)
				c.ops.require(t, "operations", 100)
				c.texts.require(t, "texts", 100)
				c.codes.require(t, "bytes", 100)
				// Where an operand of sspush is invalid, LLVM gives up and tdgen finds the mop below it.
				if c.refusals.total > 0 {
					c.refusals.require(t, "invalid words", 90)
				}
			})
		}
	}
}

// Without -M no-aliases, LLVM prints what people write, such as mv and ret.
func TestRISCVAliasesAssemble(t *testing.T) {
	set := mustLLVMTarget(t, "RISCV")
	o := oracle{triple: "riscv64", cpu: "generic-rv64", attrs: riscvAttrs(set, riscvChoices["standard"]), assembles: true}
	compare(t, &set.Tables, o, "", 12).codes.require(t, "bytes", 100)
}

func TestOtherTargetsAgreeWithLLVM(t *testing.T) {
	for _, test := range []struct {
		target string
		oracle
		order      string
		ops, texts float64
	}{
		// LLVM loses the high half of ld_pseudo's constant.
		{"BPF", oracle{triple: "bpfel", cpu: "v4", assembles: true}, "", 100, 99.5},
		{"BPF", oracle{triple: "bpfeb", cpu: "v4", assembles: true}, "+big-endian", 100, 99.5},
		{"BPF", oracle{triple: "bpfel", cpu: "v1", assembles: true}, "", 100, 99.5},
		// LLVM prints aliases, and leaves %g0 out of addresses.
		{"Sparc", oracle{triple: "sparc", cpu: "v8", fragile: true}, "", 100, 90},
		{"Sparc", oracle{triple: "sparcel", cpu: "leon3", fragile: true}, "+little-endian", 100, 90},
		{"Sparc", oracle{triple: "sparcv9", cpu: "niagara4", attrs: "+64bit", fragile: true}, "", 100, 90},
	} {
		t.Run(test.triple+"/"+test.cpu, func(t *testing.T) {
			c := compare(t, &mustLLVMTarget(t, test.target).Tables, test.oracle, test.order, 12)
			c.ops.require(t, "operations", test.ops)
			c.texts.require(t, "texts", test.texts)
			if test.assembles {
				c.codes.require(t, "bytes", 100)
			}
		})
	}
}

// What is decoded at all is the instruction that LLVM finds, or another name for it.
func TestPartlyKnownTargetsAreNotMisread(t *testing.T) {
	for target, o := range map[string]oracle{
		"ARM":     {triple: "armv8a", cpu: "cortex-a78", fragile: true}, // mov pc, lr has a record of its own
		"SystemZ": {triple: "s390x", cpu: "z16", fragile: true},         // LLVM names a branch's condition
	} {
		t.Run(target, func(t *testing.T) {
			compare(t, &mustLLVMTarget(t, target).Tables, o, "", 4).decoded.require(t, "operations", 99.7)
		})
	}
}

func TestX86IsRefused(t *testing.T) {
	_, err := llvmTarget(t, "X86")
	if _, ok := errors.AsType[*mcset.NoEncodingsError](err); !ok {
		t.Errorf("got %v, want a NoEncodingsError", err)
	}
}
