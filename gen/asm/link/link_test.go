package link_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/asm"
	"github.com/tdgen/tdgen/gen/asm/link"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/elftext"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// A target has all of LLVM's instructions, so Emit reaches those that the built-in package has no method for.
func newKernel(t *testing.T, cpu string) *amdgpu.Kernel {
	cpu, attrs, _ := strings.Cut(cpu, " ")
	return amdgpu.NewKernel(llvmtest.Target(t, cpu, attrs), "k")
}

// Each work-item stores its number in the grid, from six IDs of one bit each.
func TestIDsOnEachGeneration(t *testing.T) {
	for _, cpu := range []string{"gfx900", "gfx942", "gfx1030 +wavefrontsize64", "gfx1100", "gfx1201", "gfx1250"} {
		t.Run(cpu, func(t *testing.T) {
			k := newKernel(t, cpu)
			number := k.VGPR() // which takes v1, so that Y must move
			out := k.Pointer("out")
			k.VMovB32(number, asm.Int(0))
			for _, id := range []asm.Src32{k.WorkgroupIDZ(), k.WorkgroupIDY(), k.WorkgroupIDX(), k.WorkItemIDY(), k.WorkItemIDZ(), k.WorkItemIDX()} {
				asm.Emit(k.Kernel, "v_lshl_or_b32", nil, number, number, asm.Int(1), id)
			}
			at := k.VGPR()
			k.VLshlrevB32(at, asm.Int(2), number)
			if k.Target().HasFeature("architected-flat-scratch") {
				slot := []asm.Modifier{asm.Offset(k.Scratch(4))}
				asm.Emit(k.Kernel, "scratch_store_dword", slot, asm.Off, number, asm.Off)
				number = k.VGPR()
				asm.Emit(k.Kernel, "scratch_load_dword", slot, number, asm.Off, asm.Off)
			}
			k.GlobalStoreDword(at, number, out)

			file := must(link.CodeObject(k))(t)
			newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
			got, two := make([]uint32, 64), launch.Size{X: 2, Y: 2, Z: 2}
			if err := must(launch.Open(file, "", "", newTarget, amdgpu.Operations()))(t).Run(t.Context(), launch.Config{Grid: two, Block: two}, launch.Buffer(got)); err != nil {
				t.Fatal(err)
			}
			for i, n := range got {
				if n != uint32(i) {
					t.Fatalf("got %v", got)
				}
			}

			linked := llvmtest.Make(t, "ld.lld", "-shared", llvmtest.Write(t, "k.o", must(link.Relocatable(k))(t)))
			if want, got := elftext.Describe(t, llvmtest.Read(t, linked)), elftext.Describe(t, file); got != want {
				t.Errorf("got:\n%s\nbut ld.lld makes:\n%s", got, want)
			}
		})
	}
}

func listing(t *testing.T, k *amdgpu.Kernel) (lines []string) {
	t.Helper()
	for _, in := range must(link.Instructions(k))(t) {
		lines = append(lines, in.String())
	}
	return lines
}

func TestWhatDependsOnTheProcessor(t *testing.T) {
	for _, c := range []struct {
		cpu   string
		build func(*amdgpu.Kernel)
		want  string
	}{
		{"gfx942", func(k *amdgpu.Kernel) { // CDNA3 needs one wait state between these
			v := k.VGPR()
			k.VMovB32(v, asm.Int(0))
			k.VReadfirstlaneB32(k.SGPR(), v)
		}, "s_nop 0"},
		{"gfx942", func(k *amdgpu.Kernel) { k.GlobalAtomicAddRtnOff(k.VGPR(), k.VGPR2(), k.VGPR(), asm.SC1, asm.Offset(4)) }, "global_atomic_add v1, v[2:3], v4, off offset:4 sc0 sc1"},
		{"gfx942", func(k *amdgpu.Kernel) { k.VCvtF32F16(k.VGPR(), k.VGPR().Lo()) }, "v_cvt_f32_f16_e32 v1, v2"},
		{"gfx1100 +real-true16", func(k *amdgpu.Kernel) { k.VMovB16(k.VGPR().Hi(), k.VGPR()) }, "v_mov_b16_e32 v1.h, v2.l"},
		{"gfx1100", func(k *amdgpu.Kernel) {
			a, b := k.VGPR(), k.VGPR()
			k.Dual(func() {
				k.VMulF32(a, asm.Float(2), a)
				k.VCndmaskB32(b, asm.Int(0), b, asm.VCC)
			})
		}, "v_dual_mul_f32 v1, 2.0, v1 :: v_dual_cndmask_b32 v2, 0, v2"},
		{"gfx1010", func(k *amdgpu.Kernel) { // which must not branch 63 words
			end := k.NewLabel()
			k.SBranch(end)
			for range 63 {
				k.VNop()
			}
			k.Bind(end)
		}, "s_branch 64"},
	} {
		k := newKernel(t, c.cpu)
		if c.build(k); !slices.Contains(listing(t, k), c.want) {
			t.Errorf("%s: got %q, want %q in it", c.cpu, listing(t, k), c.want)
		}
	}
}
