// Package subtarget works out a processor's features, and which of LLVM's
// decoder namespaces apply to it. The extractor and the run time share it.
package subtarget

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

// The features that choose the wave size.
const (
	Wave32 = "wavefrontsize32"
	Wave64 = "wavefrontsize64"
)

// A Chip is a processor with some features switched on or off.
type Chip struct {
	features featureset.Set

	Gen      int
	WaveSize int
	Settings Settings // those that the target ID or the features gave

	// Features that decoding and printing consult.
	GFX90A, GFX940, GFX10B, GFX1250 bool
	AlignedVGPRs, Literals64        bool
	PackedD16, G16                  bool
}

// generations lists the feature that marks each generation, from the first.
var generations = [...]string{"southern-islands", "sea-islands", "volcanic-islands", "gfx9", "gfx10", "gfx11", "gfx12", "gfx13"}

const firstGeneration = 6

// LastGeneration is the newest generation that is known.
const LastGeneration = firstGeneration + len(generations) - 1

// New applies attrs, such as "+a,-b", to a processor's features. id is its
// name or a target ID. implies has an entry for every feature there is.
func New(implies map[string][]string, id string, features []string, attrs string) (*Chip, error) {
	cpu := ProcessorOf(id)
	c := &Chip{features: featureset.Set{}}
	for _, f := range features {
		c.features.Enable(implies, f)
	}
	for i, f := range generations {
		if c.Has(f) {
			c.Gen = firstGeneration + i
		}
	}
	if c.Gen == 0 {
		return nil, fmt.Errorf("processor %q has none of the features that name a generation, such as gfx9", cpu)
	}
	// Before gfx12, a wave size that a processor declares is only its default.
	only32, only64 := c.Has(Wave32) && c.Gen >= 12, c.Gen < 10
	delete(c.features, Wave32)
	if err := c.features.Apply(implies, attrs); err != nil {
		return nil, err
	}
	if err := c.settle(implies, id, attrs); err != nil {
		return nil, err
	}
	switch {
	case only64 && c.Has(Wave32):
		return nil, fmt.Errorf("%s does not support %s", cpu, Wave32)
	case only32 && c.Has(Wave64):
		return nil, fmt.Errorf("%s does not support %s", cpu, Wave64)
	case c.Has(Wave32) && c.Has(Wave64):
		return nil, fmt.Errorf("%s and %s exclude each other", Wave32, Wave64)
	case only64 || c.Has(Wave64):
		c.WaveSize, c.features[Wave64] = 64, true
	default:
		c.WaveSize, c.features[Wave32] = 32, true
	}
	c.GFX90A, c.GFX940 = c.Has("gfx90a-insts"), c.Has("gfx940-insts")
	c.GFX10B, c.GFX1250 = c.Has("gfx10_b-encoding"), c.Has("gfx1250-insts")
	c.AlignedVGPRs = c.Has("vgpr-align2") || c.GFX90A
	c.Literals64 = c.Has("64-bit-literals")
	c.PackedD16 = c.Gen >= 8 && !c.Has("unpacked-d16-vmem")
	c.G16 = c.Has("g16")
	return c, nil
}

// Has reports whether a feature is on.
func (c *Chip) Has(feature string) bool { return c.features[feature] }

// Satisfies reports whether all features in with are on and all in without are off.
func (c *Chip) Satisfies(with, without []string) bool {
	return !slices.ContainsFunc(with, func(f string) bool { return !c.Has(f) }) && !slices.ContainsFunc(without, c.Has)
}
