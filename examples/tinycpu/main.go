// Tinycpu assembles and interprets a program for the instruction set in tiny.td.
// The assembler, the decoder and the arithmetic are all generated. Run it with:
//
//	go generate && go run .
package main

import (
	"fmt"
	"log"

	"github.com/tdgen/tdgen/gen/mc"

	"tinycpu/tiny"
)

//go:generate go tool tdgen -i tiny.td -o tiny

// factorial leaves 10! in r0.
var factorial = []string{"li r0, 1", "li r1, 10", "li r2, 1", "mul r0, r0, r1", "sub r1, r1, r2", "bnz r1, -3"}

var arithmetic = map[mc.Op]func(rs, rt uint32) uint32{
	tiny.OpADD: tiny.ADD, tiny.OpSUB: tiny.SUB, tiny.OpMUL: tiny.MUL, tiny.OpDIST: tiny.DIST,
}

func main() {
	machine, err := tiny.NewMachine(tiny.ProcessorTiny, "")
	if err != nil {
		log.Fatal(err)
	}
	var code []byte
	for _, line := range factorial {
		inst, err := machine.Parse(line)
		if err != nil {
			log.Fatal(err)
		}
		code = inst.Encode(code)
	}
	fmt.Printf("%x\n", code)

	var r [8]uint32
	for pc := uint64(0); pc < uint64(len(code)); {
		inst, err := machine.Decode(code[pc:])
		if err != nil {
			log.Fatal(err)
		}
		field := func(name string) int64 {
			operand, _ := inst.Operand(name)
			return operand.Value // a number, or a register's
		}
		switch pc += uint64(inst.Len()); inst.Op() {
		case tiny.OpLI:
			r[field("rd")] = tiny.LI(int16(field("imm")))
		case tiny.OpBNZ:
			pc = tiny.BNZ(r[field("rs")], int16(field("imm")), pc)
		default:
			r[field("rd")] = arithmetic[inst.Op()](r[field("rs")], r[field("rt")])
		}
	}
	fmt.Println("r0 =", r[0])
}
