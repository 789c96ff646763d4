package asm_test

import (
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/asm"
	"github.com/tdgen/tdgen/gen/asm/link"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func Example() {
	target, err := amdgpu.NewTarget("gfx1310", "")
	if err != nil {
		log.Fatal(err)
	}
	k := amdgpu.NewKernel(target, "fill")
	out, at := k.Pointer("out"), k.VGPR()
	k.VLshlrevB32(at, asm.Int(2), k.WorkItemIDX())
	k.GlobalStoreDword(at, k.WorkItemIDX(), out)

	code, err := link.Instructions(k) // or link.CodeObject, for a file
	if err != nil {
		log.Fatal(err)
	}
	for _, in := range code {
		fmt.Println(in)
	}
	// Output:
	// s_load_b64 s[6:7], s[0:1], 0x0
	// v_lshlrev_b32_e32 v1, 2, v0
	// s_wait_kmcnt 0x0
	// global_store_b32 v1, v0, s[6:7]
	// s_endpgm
}
