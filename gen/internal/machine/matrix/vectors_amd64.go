//go:build !purego

package matrix

import (
	"golang.org/x/sys/cpu"

	"github.com/tdgen/tdgen/internal/base/float"
)

// Every processor with these also has F16C.
var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func widenVectors(format float.Format, numbers []float32, words []uint32) {
	if format == float.F16 {
		widenF16(&numbers[0], &words[0], len(words))
	} else {
		widenBF16(&numbers[0], &words[0], len(words))
	}
}

func (j *job) accumulateVectors(sum []float32, terms []term) {
	kernel := accumulate16
	if j.width == 4 {
		kernel = accumulate4
	} else if j.sharesB {
		kernel = accumulate16Shared
	}
	kernel(&sum[0], &j.numbers[A][0], &j.numbers[B][0], &j.strips[0], &terms[0].a, len(j.strips)/stripsAtOnce, j.passDepth)
}

//go:noescape
func widenF16(numbers *float32, words *uint32, lanes int)

//go:noescape
func widenBF16(numbers *float32, words *uint32, lanes int)

//go:noescape
func accumulate16(sum, a, b *float32, strips, terms *uint16, groups, depth int)

//go:noescape
func accumulate4(sum, a, b *float32, strips, terms *uint16, groups, depth int)

//go:noescape
func accumulate16Shared(sum, a, b *float32, strips, terms *uint16, groups, depth int)
