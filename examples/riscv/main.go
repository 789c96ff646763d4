// Riscv assembles a loop and decodes its bytes again, with tables that are
// generated from LLVM's own files. With LLVM set to a checkout of llvm-project:
//
//	go generate && go run .
package main

import (
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/mc"

	"riscv/rv"
)

//go:generate go tool tdgen -llvm $LLVM -i RISCV.td -mcpu generic-rv64 -o rv

func main() {
	m, err := rv.NewMachine(rv.ProcessorGenericRv64, "+m,+c")
	if err != nil {
		log.Fatal(err)
	}

	var code []byte
	for _, line := range []string{"mul a0, a0, a1", "addi a1, a1, -1", "bnez a1, -6", "ret"} {
		inst, err := m.Parse(line)
		if err != nil {
			log.Fatal(err)
		}
		code = m.Compress(inst).Encode(code)
	}

	for at := 0; at < len(code); {
		inst, err := m.Decode(code[at:])
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d: %x\t%s", at, inst.Encode(nil), inst.AppendAt(nil, uint64(at)))
		for operand := range inst.Operands() {
			if operand.Written {
				fmt.Printf("\twrites %s", operand.Reg)
			}
		}
		fmt.Println()
		at += inst.Len()
	}

	// What the encoding cannot hold is refused.
	_, err = m.Build(rv.OpADDI, rv.RegX10, rv.RegX10, mc.Imm(4096))
	fmt.Println(err)
}
