package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// One lane stores a number in a buffer of ours.
func Example() {
	target := must(amdgpu.NewTarget("gfx1310", ""))
	var code []byte
	for _, text := range []string{"v_mov_b32 v1, 42", "global_store_b32 v0, v1, s[0:1]", "s_endpgm"} {
		code = must(target.Encode(code, must(target.Parse(text))))
	}
	program := must(engine.Prepare(target, amdgpu.Operations(), code, engine.Options{VGPRs: 2}))

	memory, out := new(engine.Buffers), make([]byte, 4)
	group := must(program.NewWorkgroup(memory, 1, 0))
	wave := group.Wave(0)
	wave.SetExec(1)
	if err := wave.Write(isa.Reg(isa.SGPR, 0, 2), 0, memory.Map("out", out)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(group.Run(context.Background(), 0), out[0])
	// Output: <nil> 42
}

// v_xor_b32 is given another meaning. The same list can go to [engine.Prepare] and to package launch.
func ExampleFunc() {
	operations := append(amdgpu.Operations(), engine.Operation{Op: "v_xor_b32", Func: &engine.Func{
		Result: engine.U32, Sources: []engine.Type{engine.U32, engine.U32},
		Run: func(c *engine.Call) {
			for lane := range c.Lanes() {
				a, b := c.Src[0][lane], c.Src[1][lane]
				c.Dst[lane] = max(a, b) - min(a, b)
			}
		},
	}})
	target := must(amdgpu.NewTarget("gfx1310", ""))
	executor, registers := engine.NewExecutor(target, operations), new(engine.Registers)
	executor.Reset(registers)
	registers.V[0] = [64]uint32{3, 10, 25}
	err := executor.Execute(registers, must(target.Parse("v_xor_b32 v1, 10, v0")))
	fmt.Println(err, registers.V[1][:3])
	// Output: <nil> [7 0 15]
}
