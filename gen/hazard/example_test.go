package hazard_test

import (
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func ExampleCheck() {
	target, err := amdgpu.NewTarget("gfx942", "")
	if err != nil {
		log.Fatal(err)
	}
	code := []byte{
		0x00, 0x05, 0x00, 0x7e, // v_readfirstlane_b32 s0, v0
		0x00, 0x02, 0x02, 0x7e, // v_mov_b32 v1, s0
	}
	findings, err := hazard.Check(target, code, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Printf("%#x: %s\n", f.Consumer.Address, f.Message)
	}
	// Output: 0x4: a VALU reads a VALU's scalar result (s0) after 0 of 2 wait states; put s_nop 1 before this
}

func ExamplePlace() {
	target, err := amdgpu.NewTarget("gfx1310", "")
	if err != nil {
		log.Fatal(err)
	}
	var code []isa.Inst
	for _, text := range []string{"ds_load_b32 v1, v0", "ds_load_b32 v2, v0 offset:4", "v_mov_b32 v3, v1"} {
		in, err := target.Parse(text)
		if err != nil {
			log.Fatal(err)
		}
		code = append(code, in)
	}
	before, err := hazard.Place(target, code, func(int) (int, bool) { return 0, false })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(before)
	// Output: [[] [] [s_wait_dscnt 0x1]]
}
