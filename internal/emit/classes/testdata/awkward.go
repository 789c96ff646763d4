package main

import (
	"fmt"
	"slices"

	vm "user/p0"
)

func main() {
	after := vm.OpcodeAfter.Def()
	fmt.Println(after.Next.DefName(), after.Next.Next == after.Next, after.Next.Pattern.Args[0].Value == vm.JumpLoop.Def())
	for op := range vm.AllOpcode() {
		fmt.Println(op.DefID(), op.Code, op.Operands, op.HasCost(), op.Pattern)
	}
	add, ok := vm.LookupOpcode("Add")
	_, wrongCase := vm.LookupOpcode("add")
	fmt.Println(ok, wrongCase, add.DefID() == vm.OpcodeAdd, add.Operands[2].Width, add.Pure, add.Pure_2, add.DefName_2, add.X_hidden)
	fmt.Printf("%q %q %x %v %q\n", add.String, add.Type, add.Wide, add.Holes, add.Rows)
	fmt.Printf("%04b %04b %t, %04b %04b %t, %t\n", add.Inst, add.InstMask, add.HasInst(), after.Inst, after.InstMask, after.HasInst(), add.HasRd())
	for _, arg := range add.Pattern.Args {
		fmt.Printf("%T ", arg.Value)
	}
	fmt.Printf("%T\n", add.Pattern.Operator)
	fmt.Println(vm.OperandReg, vm.OperandReg_2, vm.OperandA_b, vm.OperandA_b_2, vm.OperandID_2, vm.OperandID(0), vm.OperandID(99).Def() == nil)
	fmt.Println(vm.OperandA_b.Def().Width, vm.OperandA_b_2.Def().Width, vm.JumpLoop.Def().Reach, vm.JumpLoop.Def().Code, slices.Collect(vm.AllEmpty()))
}
