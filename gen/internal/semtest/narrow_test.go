package semtest

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// llvmSet returns the instructions of some processors in one of the shared trees.
func llvmSet(t *testing.T, tree string, cpus ...string) *instset.Set {
	root := testenv.Shared(t, tree+"/llvm/lib/Target/AMDGPU/AMDGPU.td")
	in, err := load.Load(t.Context(), load.Request{Files: []string{root}, Instructions: true})
	mustSucceed(t, err)
	set, err := instset.Extract(in.Records[0], instset.Options{CPUs: cpus, Facts: load.Facts()})
	mustSucceed(t, err)
	return set
}

// tiedInput is how LLVM's constraints tie a result to an input that stands for its old bits.
var tiedInput = regexp.MustCompile(`\$vdst_in\b|\$vdata_in\b`)

// tiedWhole matches what LLVM ties for another reason: a lane may be left out, or the register is an atomic's operand.
var tiedWhole = regexp.MustCompile(`^v_(permlane|writelane|swap)|^buffer_atomic_`)

func isTied(r *tdparse.Record) bool { return tiedInput.MatchString(r.Value("Constraints").Text()) }

// Where LLVM ties the destination to an input, some of its old bits survive. Where they
// survive, the tables say that the destination is read, or that a half is kept.
func TestNarrowResultsAgreeWithTiedOperands(t *testing.T) {
	for tree, cpus := range map[string][]string{
		"llvm-22": {
			"gfx900", "gfx906", "gfx908:sramecc-", "gfx90a:sramecc-", "gfx942:sramecc-", "gfx950:sramecc-",
			"gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx1250",
		},
		"llvm-24": {"gfx950:sramecc-", "gfx1170", "gfx1250", "gfx1310"},
	} {
		set := llvmSet(t, tree, cpus...)
		tied := map[string]bool{}
		for _, source := range set.Sources {
			tied[source.Real.Name()] = isTied(source.Real) || isTied(source.Pseudo)
		}
		for _, cpu := range cpus {
			target, err := isa.NewTarget(&set.Tables, cpu, "")
			mustSucceed(t, err)
			ties := 0
			for _, row := range target.Instructions() {
				inst, code, ok := withOwnDestination(target, row)
				if !ok || semanticsOf(inst.Op()) == nil || tiedWhole.MatchString(string(inst.Op())) {
					continue
				}
				survivors, err := survivingBits(t, target, inst, code)
				isHalfLoad := inst.Flags()&isa.MayLoad != 0 && target.HasFeature("sramecc")
				switch name := fmt.Sprintf("%s, %s: %s", tree, cpu, inst); {
				case err != nil || isHalfLoad:
				case tied[inst.Record()] && survivors == 0:
					t.Errorf("%s: LLVM ties its destination, and no bit of that survives", name)
				case tied[inst.Record()]:
					ties++
				case survivors != 0 && inst.Flags()&isa.KeepsHalf == 0 && !readsDestination(inst):
					t.Errorf("%s: the bits %#x survive, and the tables do not say so", name, survivors)
				}
			}
			if ties == 0 {
				t.Errorf("%s, %s: no instruction is tied", tree, cpu)
			}
		}
	}
}

// withOwnDestination returns a row's plainest instruction, if that writes one VGPR, with v8 for it.
func withOwnDestination(target *isa.Target, row *isa.Instruction) (inst isa.Inst, code []byte, ok bool) {
	code = append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, row.Bits[0]), row.Bits[1]), make([]byte, 8)...)
	inst, err := target.Decode(code)
	if err != nil || inst.Flags()&(isa.DPP16|isa.DPP8|isa.SDWA) != 0 || row.SecondOp != "" {
		return inst, nil, false
	}
	dst, ok := inst.Operand(isa.Dst)
	if !ok || dst.File != isa.VGPR || dst.Dwords != 1 || dst.Relative {
		return inst, nil, false
	}
	mnemonic, operands, _ := strings.Cut(inst.String(), " ")
	if inst, err = target.Parse(mnemonic + " " + strings.Replace(operands, "v0", "v8", 1)); err == nil {
		code, err = target.Encode(nil, inst)
	}
	return inst, code, err == nil
}

// survivingBits returns the bits of v8 that an instruction leaves as it finds them.
func survivingBits(t *testing.T, target *isa.Target, inst isa.Inst, code []byte) (uint32, error) {
	var after [2]uint32
	for i, old := range []uint32{0, 0xffffffff} {
		w := workgroupFor(t, target, code).Wave(0)
		w.VGPRs()[8][0] = old
		if err := w.Step(); err != nil {
			return 0, err
		}
		after[i] = w.VGPRs()[8][0]
	}
	return ^after[0] & after[1], nil
}

func readsDestination(inst isa.Inst) bool {
	for o := range inst.Operands() {
		if o.Read && o.File == isa.VGPR && o.Index == 8 {
			return true
		}
	}
	return false
}
