//go:build !amd64 || purego

package matrix

import "github.com/tdgen/tdgen/internal/base/float"

// The functions below are therefore never called.
const hasVectors = false

func widenVectors(float.Format, []float32, []uint32) {}

func (*job) accumulateVectors([]float32, []term) {}
