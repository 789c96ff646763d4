// Opcodes lists and runs a program for the stack machine that ops.td describes.
// Run it with:
//
//	go generate && go run .
package main

import (
	"fmt"

	"opcodes/vm"
)

//go:generate go tool tdgen -i ops.td -class Opcode -o vm

func main() {
	var byCode [256]*vm.Opcode
	for op := range vm.AllOpcode() {
		byCode[op.Code] = op
	}

	code := []byte{0x01, 3, 0x01, 4, 0x10, 0x01, 6, 0x11}
	var stack []int
	for len(code) > 0 {
		op, size := byCode[code[0]], 1
		for _, operand := range op.Operands {
			size += int(operand.Size)
		}
		switch top := len(stack) - 1; op.DefID() {
		case vm.OpcodePush:
			stack = append(stack, int(code[1]))
		case vm.OpcodeAdd:
			stack = append(stack[:top-1], stack[top-1]+stack[top])
		case vm.OpcodeMul:
			stack = append(stack[:top-1], stack[top-1]*stack[top])
		}
		fmt.Printf("%-4s %v\n", op.DefName(), stack)
		code = code[size:]
	}
}
