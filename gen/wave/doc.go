// Package wave executes AMD GPU instructions on the registers of one wave. It
// is the simplest way into package engine, which also has memory,
// branches and workgroups.
//
//	target, err := amdgpu.NewTarget("gfx1310", "")
//	w := amdgpu.NewWave(target)
//	w.V[0] = wave.Register{1, 2, 3}
//	inst, err := target.Parse("v_exclusive_scan_sum_u32 v2, v0, -1")
//	err = w.Execute(inst) // w.V[2] is 0, 1, 3, 6, 6...
//
// To give an instruction a meaning in Go, pass [New] an [engine.Operation] that has a Func.
package wave
