package alu_test

import (
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/alu"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/generated/ops"
)

func Example() {
	fmt.Printf("%#x\n", ops.VBfiB32(0xff, 0x1234, 0x5678))
	fmt.Println(ops.VAddCoU32(0xffffffff, 2, false))
	fmt.Println(ops.VFmaF32(2, 3, 1, nil))
	// Output:
	// 0x5634
	// 1 true
	// 7
}

func ExampleMode() {
	target, err := amdgpu.NewTarget("gfx942", "")
	if err != nil {
		log.Fatal(err)
	}
	const denormal = 0x1p-127
	mode := alu.DefaultMode(target)
	fmt.Println(ops.VMulF32(denormal, 0x1p127, mode))
	mode.SetRegister(mode.Register() &^ 0x30) // flush f32 denormals
	fmt.Println(ops.VMulF32(denormal, 0x1p127, mode))
	// Output:
	// 1
	// 0
}

func ExampleConvert() {
	half := alu.Convert[alu.F16](1.5, nil)
	fmt.Printf("%#x %v\n", half, alu.Convert[float32](ops.VAddF16(half, half, nil), nil))
	// Output: 0x3e00 3
}
