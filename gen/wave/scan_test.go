package wave_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// partition returns masks that divide each half of the wave into groups.
func partition(r *rand.Rand, groups int) (masks wave.Register) {
	var group [64]int
	for lane := range group {
		group[lane] = r.IntN(groups)
	}
	for lane := range masks {
		for j := range 32 {
			masks[lane] |= uint32(bit(group[lane/32*32+j] == group[lane])) << j
		}
	}
	return masks
}

func TestScanInstructions(t *testing.T) {
	// The commands run a user's scan from its statements.
	uncompiled := slices.Clone(amdgpu.Operations())
	for i := range uncompiled {
		uncompiled[i].Scan = nil
	}
	r := rand.New(rand.NewPCG(2, 0))
	for _, attrs := range []string{"-real-true16", "+real-true16", "-real-true16,+wavefrontsize64", "+real-true16,+wavefrontsize64"} {
		target := lanetest.Target(t, "gfx1310 "+attrs)
		compiled, walked := amdgpu.NewWave(target), wave.New(target, uncompiled)
		for _, name := range lanetest.Scans {
			for round := range 60 {
				w := choose(round%4 == 0, walked, compiled)
				dst, dstHalf, srcHalf := r.IntN(3), r.IntN(2), r.IntN(2)
				clamp := strings.HasPrefix(name, "sum") && r.IntN(2) == 0
				operands, keep := fmt.Sprintf("v%d, v0, v1", dst), uint32(0xffff0000)>>(16*dstHalf)
				switch {
				case clamp:
					operands, keep, dstHalf, srcHalf = operands+" clamp", 0, 0, 0
				case strings.HasSuffix(name, "32"):
					keep, dstHalf, srcHalf = 0, 0, 0
				case attrs[0] == '+':
					operands = fmt.Sprintf("v%d.%c, v0.%c, v1", dst, "lh"[dstHalf], "lh"[srcHalf])
				default:
					operands += fmt.Sprintf(" op_sel:[%d,0,%d]", srcHalf, dstHalf)
				}
				typ := name[len(name)-3:]
				randomize(r, w, 0, typ)
				randomize(r, w, 1, "u32")
				randomize(r, w, 2, "u32")
				if r.IntN(2) == 0 {
					w.V[1] = partition(r, 1+r.IntN(5))
				}
				w.Exec = lanetest.Exec(r, w.Lanes())
				want := w.V[dst]
				for lane := range w.Lanes() {
					if w.Exec>>lane&1 == 1 {
						src := func(j int) uint64 { return uint64(w.V[0][j] >> (16 * srcHalf)) }
						want[lane] = want[lane]&keep | uint32(lanetest.Scan(name, clamp, lane, src, uint64(w.V[1][lane]), w.Exec))<<(16*dstHalf)
					}
				}
				text := "v_exclusive_scan_" + name + " " + operands
				run(t, w, target, text)
				if diff := cmp.Diff(want, w.V[dst]); diff != "" {
					t.Fatalf("%s with %s and EXEC %#x (-want +got):\n%s", text, attrs, w.Exec, diff)
				}
			}
		}
	}
}

func TestScanIsLinearOnPartitions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	for groups := 1; groups <= 32; groups++ {
		var values wave.Register
		masks, steps := partition(r, groups), 0
		wave.Scan(values[:], values[:], masks[:], lanetest.Exec(r, 64), 0, func(a, _ uint32) uint32 { steps++; return a })
		if steps > len(values) {
			t.Errorf("%d groups take %d steps", groups, steps)
		}
	}
}

func TestScanFunctionsAllocateNothing(t *testing.T) {
	masks := partition(rand.New(rand.NewPCG(4, 0)), 3)
	allocations := testing.AllocsPerRun(10, func() {
		var words [64]int32
		var halves [40]uint16
		amdgpu.ExclusiveScanSumI32(words[:], words[:], masks[:], 1<<64-1, true)
		amdgpu.ExclusiveScanMinU16(halves[:], halves[:], masks[:], 1<<64-1)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkScan(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 0))
	var src, dst, arbitrary wave.Register
	for lane := range src {
		src[lane], arbitrary[lane] = r.Uint32(), r.Uint32()
	}
	cases := []struct {
		name  string
		masks wave.Register
	}{{"one group", partition(r, 1)}, {"four groups", partition(r, 4)}, {"arbitrary masks", arbitrary}}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			compareSpeed(b, func() {
				amdgpu.ExclusiveScanSumU32(dst[:], src[:], c.masks[:], 1<<64-1, false)
			}, func() {
				for lane, mask := range &c.masks {
					sum := uint32(0)
					for j := lane &^ 31; j < lane; j++ {
						if mask>>(j&31)&1 != 0 {
							sum += src[j]
						}
					}
					dst[lane] = sum
				}
			})
		})
	}
}
