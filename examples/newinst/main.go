// Newinst follows the instruction that absdiff.td adds from its builtin to its
// bytes, executes it, and calls it as a Go function. Run it with:
//
//	go generate && go run .
package main

import (
	"fmt"
	"log"

	"newinst/amdgpu"
)

//go:generate go tool tdgen -i absdiff.td -mcpu gfx1310 -o amdgpu

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	builtin := amdgpu.BuiltinAmdgcnAbsdiffU32.Builtin()
	mnemonic := builtin.Intrinsic().Instructions()[0].Mnemonic
	fmt.Println(builtin.Name, "->", builtin.Intrinsic().Name, "->", mnemonic)

	target, err := amdgpu.NewTarget(amdgpu.ProcessorGfx1310, "")
	if err != nil {
		return err
	}
	inst, err := target.Parse(mnemonic + " v1, v0, 10")
	if err != nil {
		return err
	}
	code, err := target.Encode(nil, inst)
	if err != nil {
		return err
	}
	fmt.Printf("%v is % x\n", inst, code)

	wave := amdgpu.NewWave(target)
	copy(wave.V[0][:], []uint32{3, 10, 25})
	if err := wave.Execute(inst); err != nil {
		return err
	}
	fmt.Println(wave.V[0][:3], "gives", wave.V[1][:3])
	fmt.Println("VAbsdiffU32(3, 10) =", amdgpu.VAbsdiffU32(3, 10))
	return nil
}
