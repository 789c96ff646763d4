package mcset

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/mc"
)

// chooseByteOrder takes the order from a bit called BigEndian in the target's
// record, which LLVM's do not have, or else from the dialect. Failing both, it
// guesses and says so.
func (x *extractor) chooseByteOrder() {
	_, known := dialects[x.target.Name()]
	big, declared := x.target.Value("BigEndian").Int()
	if declared || known {
		x.Tables.BigEndian = big != 0 || !declared && x.dialect.bigEndian
		return
	}
	x.Tables.BigEndian = clashes(x.Tables.Instructions, true) < clashes(x.Tables.Instructions, false)
	order, value := "little", 0
	if x.Tables.BigEndian {
		order, value = "big", 1
	}
	x.Inexact = slices.Insert(x.Inexact, 0, warning(x.target, ByteOrderCode, fmt.Sprintf(
		"%s is taken to be %s-endian; confirm it with `bit BigEndian = %d;` in its record, or choose with -mattr", x.target.Name(), order, value)))
}

// ByteOrderCode is the Code of the warning that a byte order is a guess.
const ByteOrderCode = "byte order"

// clashes counts the pairs of instructions where, in some byte order, a longer
// one could start with a shorter one. A real machine has few or none.
func clashes(instructions []mc.Instruction, big bool) (n int) {
	const enough = 1000
	instructions = instructions[:min(len(instructions), enough)]
	for _, short := range instructions {
		for _, long := range instructions {
			if len(short.Pattern) >= len(long.Pattern) {
				continue
			}
			start := long.Pattern[len(long.Pattern)-len(short.Pattern):]
			if big {
				start = long.Pattern[:len(short.Pattern)]
			}
			if overlap(short.Pattern, start) {
				n++
			}
		}
	}
	return n
}

func overlap(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && a[i] != '-' && b[i] != '-' {
			return false
		}
	}
	return true
}
