// Package mc decodes, prints, parses and encodes the machine code of any LLVM
// target whose instructions are Inst bits, such as RISC-V. It knows no target:
// a package that tdgen generates supplies [Tables], and a [Machine] applies
// those to one processor. AMD GPUs have a run time of their own, package isa.
//
//	m, err := riscv.NewMachine("generic-rv64", "+m,+c")
//	inst, err := m.Decode(code)
//	switch inst.Op() {
//	case riscv.OpADDI:
//		imm, _ := inst.Operand("imm12")
//		...
//	}
//	code = code[inst.Len():]
//
// An [Inst] is a small immutable value. It comes from [Machine.Decode],
// [Machine.Parse] or [Machine.Build], each of which refuses what the encoding
// cannot hold, so every Inst can be printed and encoded.
package mc
