// Cfg writes the control-flow graph of a kernel for Graphviz, with the registers
// that are live at the start of each block. With LLVM set to a checkout of llvm-project:
//
//	go generate
//	clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -c kernel.cl
//	go run . kernel.o | dot -Tsvg >kernel.svg
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"

	"cfg/amdgpu"
)

//go:generate go tool tdgen -llvm $LLVM -mcpu gfx942,gfx1100 -o amdgpu

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 && len(os.Args) != 3 {
		log.Fatal("usage: cfg FILE [KERNEL]")
	}
	name := ""
	if len(os.Args) == 3 {
		name = os.Args[2]
	}
	if err := run(os.Args[1], name); err != nil {
		log.Fatal(err)
	}
}

func run(path, name string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	object, err := codeobject.Read(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	kernel, err := codeobject.FindKernel(name, object)
	if err != nil {
		return err
	}
	target, err := amdgpu.NewTarget(object.TargetID, fmt.Sprint("+wavefrontsize", kernel.Descriptor.WaveSize))
	if err != nil {
		return err
	}
	blocks, err := buildGraph(target, kernel.Code, kernel.Entry)
	if err != nil {
		return err
	}
	computeLiveness(blocks)
	unset := blocks[0].live.Minus(setAtLaunch(target, kernel))
	_, err = os.Stdout.WriteString(graphviz(kernel.Name, blocks, unset))
	return err
}

// setAtLaunch returns the registers that have a value when a wave starts.
func setAtLaunch(target *isa.Target, kernel *codeobject.Kernel) (set isa.RegisterSet) {
	set.Add(isa.Special, isa.ExecLo, 2)
	set.Add(isa.Special, isa.Mode, 1)
	set.Add(isa.Special, isa.SharedBase, isa.PrivateLimit-isa.SharedBase+1)
	for _, input := range kernel.Descriptor.Inputs(target) {
		set.Add(input.Register.File, input.Register.Index, input.Register.Dwords)
	}
	return set
}
