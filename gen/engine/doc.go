// Package engine executes AMD GPU machine code, from gfx6 to gfx13. It is for
// simulators and tools that set up waves themselves; package launch does that for
// a kernel in a code object.
//
//	program, err := engine.Prepare(target, amdgpu.Operations(), code, engine.Options{VGPRs: 8})
//	memory := new(engine.Buffers)
//	out := memory.Map("out", make([]byte, 256))
//
//	group, err := program.NewWorkgroup(memory, 1, 0)
//	group.Wave(0).Write(isa.Reg(isa.SGPR, 0, 2), 0, out)
//	err = group.Run(ctx, 0)
//
// A [Program] is prepared once and shared. A [Workgroup] belongs to one
// goroutine, on which its waves take turns, and several may run at once over one
// [Memory]. The engine has no timing: every access has finished when its instruction
// has, unless a simulator takes it over as a [Pending].
//
// docs/reference/execution.md says what the machine does at its edges.
package engine
