//go:build !amd64 || purego

package vector

import "github.com/tdgen/tdgen/gen/internal/machine/micro"

// Bind would give each operation its Handler, but this host has none.
func Bind([]micro.Op) {}

// Run leaves every operation to the portable code.
func Run(_ *micro.Frame, _ []micro.Op, first, _ int) (stop int, done uint64) { return first, 0 }

// TakesScalar reports that the portable code takes any argument as a scalar.
func TakesScalar(*micro.Detail, int) bool { return true }
