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
