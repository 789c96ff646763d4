// Package asm has the operands and the bookkeeping of the typed builder. A generated
// package's Kernel embeds this package's [Kernel], and adds a method for each instruction:
//
//	k := amdgpu.NewKernel(target, "fill")
//	out, at := k.Pointer("out"), k.VGPR()
//	k.VLshlrevB32(at, asm.Int(2), k.WorkItemIDX())
//	k.GlobalStoreDword(at, k.WorkItemIDX(), out)
//	file, err := link.CodeObject(k)
//
// Operands come in the order of the assembly. The Go compiler checks their number,
// file and width. What only the processor can decide, such as whether it has an instruction or
// how many SGPRs one may read, is an [*Error] that package link returns. After a
// mistake the builder carries on, so that no call needs a check.
//
// Package link, which writes files, is apart so that a program that only decodes does not hold it.
package asm
