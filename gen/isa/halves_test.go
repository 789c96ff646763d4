package isa_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
)

// reading is what an instruction does, apart from how its text names a low half.
func reading(in isa.Inst, err error) string {
	if err != nil {
		return "error"
	}
	var operands []string
	for o := range in.Operands() {
		if o.Role != isa.Old {
			high := o.OpSel && o.File == isa.VGPR
			operands = append(operands, fmt.Sprint(o.Role, o.File, o.Index, high, o.Neg, o.Abs))
		}
	}
	slices.Sort(operands)
	return fmt.Sprint(in.Op(), in.Len(), operands)
}

func TestMachineCodeHasOneReading(t *testing.T) {
	for tr, cpus := range map[tree][]string{builtin: {"gfx1100", "gfx1310"}, llvm22: {"gfx1100", "gfx1200", "gfx1250"}, llvm24: {"gfx1170", "gfx1200", "gfx1310"}} {
		for _, cpu := range cpus {
			t.Run(strings.TrimPrefix(string(tr)+"/"+cpu, "/"), func(t *testing.T) {
				whole, halves := tr.target(t, cpu, "-real-true16"), tr.target(t, cpu, "+real-true16")
				random, failed := sampler{rand.New(rand.NewPCG(*seed, 16)), tr.tablesOf(t, cpu)}, map[isa.Op]bool{}
				for _, target := range []*isa.Target{whole, halves} {
					for _, inst := range target.Instructions() {
						for i := 0; i < 12 && inst.Flags&(isa.True16|isa.Fake16) != 0 && !failed[inst.Op]; i++ {
							code := random.fill(inst)
							if got, want := reading(whole.Decode(code)), reading(halves.Decode(code)); got != want {
								failed[inst.Op] = true
								t.Errorf("%x (%s) is %s without real-true16, and %s with it", code, inst.Record, got, want)
							}
						}
					}
				}
			})
		}
	}
}

// The text is llvm-mc's with +real-true16.
func TestHighHalvesWithoutTheFeature(t *testing.T) {
	target := llvm22.target(t, "gfx1200", "-real-true16")
	for code, want := range map[string]string{
		"004832d501050200": "v_add_f16_e64 v0.h, v1.h, v2.l op_sel:[1,0,1]",
		"01050065":         "v_add_f16_e32 v0.h, v1.l, v2.l",
		"000032d501050200": "v_add_f16_e64 v0, v1, v2",
	} {
		if got := disassemble(target, code); got != want {
			t.Errorf("%s is %q, want %q", code, got, want)
		}
	}
}

// The RDNA4 manual lets the halves of a pair read one VGPR. The RDNA3 manual does not.
func TestAPairMayShareASource(t *testing.T) {
	const pair = "v_dual_add_f32 v4, v8, v1 :: v_dual_mul_f32 v5, v8, v2"
	for cpu, accepted := range map[string]bool{"gfx1100": false, "gfx1200": true, "gfx1250": true} {
		if _, err := llvm22.target(t, cpu, "").Parse(pair); (err == nil) != accepted {
			t.Errorf("%s: got the error %v", cpu, err)
		}
	}
}
