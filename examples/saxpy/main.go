// Saxpy writes a code object whose kernel saxpy(x, y, a, n) computes y = a*x + y,
// with 64 work-items to a workgroup. The builder is generated from LLVM's own
// files. LLVM names a release, which tdgen fetches, or a checkout of llvm-project:
//
//	LLVM=22.1.3 go generate
//	go run . gfx942 saxpy.hsaco
//	go tool tdgen launch -llvm 22.1.3 -grid 1 -block 64 saxpy.hsaco 'f32[1,2,3]' 'f32[10,20,30]' f32:2 u32:3
package main

import (
	"log"
	"os"

	"github.com/tdgen/tdgen/gen/asm"
	"github.com/tdgen/tdgen/gen/asm/link"
	"github.com/tdgen/tdgen/gen/isa"

	"saxpy/amdgpu"
)

//go:generate go tool tdgen -llvm $LLVM -mcpu gfx942,gfx1100,gfx1201 -o amdgpu

// saxpy is the same for every processor. Its offsets have 32 bits, so n is at most 2³⁰.
func saxpy(target *isa.Target) *amdgpu.Kernel {
	k := amdgpu.NewKernel(target, "saxpy")
	k.RequireWorkgroupSize(64, 1, 1)
	x, y, a, n := k.Pointer("x"), k.Pointer("y"), k.Value32("a"), k.Value32("n")

	i := k.VGPR()
	k.VLshlAddU32(i, k.WorkgroupIDX(), asm.Int(6), k.WorkItemIDX())
	k.VCmpGtU32(asm.VCC, n, i)
	k.If(asm.VCC, func() {
		offset, xi, yi := k.VGPR(), k.VGPR(), k.VGPR()
		k.VLshlrevB32(offset, asm.Int(2), i)
		k.GlobalLoadDword(xi, offset, x)
		k.GlobalLoadDword(yi, offset, y)
		k.VFmaF32(yi, a, xi, yi)
		k.GlobalStoreDword(offset, yi, y)
	})
	return k
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: saxpy gfx942|gfx1100|gfx1201 OUT.hsaco")
	}
	target, err := amdgpu.NewTarget(os.Args[1], "")
	if err != nil {
		log.Fatal(err)
	}
	file, err := link.CodeObject(saxpy(target))
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], file, 0o666); err != nil {
		log.Fatal(err)
	}
}
