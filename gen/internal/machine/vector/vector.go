// Package vector runs micro-operations with AVX2, FMA and F16C, where the host has them.
//
// Each kind of micro-operation has a handler: a piece of assembly that does the
// work for 32 lanes at a time and then jumps to the next operation's handler. No
// handler knows of an instruction. An instruction is quick because its statements
// translate to primitives that have handlers, so a user's semantics are quick too.
//
// A handler gives up on whatever is unusual, such as a NaN, a rounding mode or an
// address outside its buffer, before it has changed those lanes. The portable code
// then performs the operation, and a test holds the two to the same bits.
package vector

//go:generate go run ./asm
