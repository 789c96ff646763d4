// Package vector runs micro-operations with the host's vector instructions.
package vector

import "github.com/tdgen/tdgen/internal/support/machine/micro"

// Bind gives each operation its Handler.
func Bind(ops []micro.Op) {}

// Run runs ops from first up to end, for as long as it has the code.
func Run(f *micro.Frame, ops []micro.Op, first, end int) (stop int, done uint64) { return first, 0 }
