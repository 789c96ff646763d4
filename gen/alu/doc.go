// Package alu is the arithmetic that generated operations call, such as those
// of [github.com/tdgen/tdgen/generated/ops].
//
// Floating-point results are exactly those that the engine gives: each function
// takes a [Mode], which says how to round and what becomes of denormals and NaNs.
// Nothing here allocates, except [NewMode] and [DefaultMode].
package alu
