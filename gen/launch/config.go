package launch

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Size has up to three dimensions. A Y or Z of 0 counts as 1.
type Size struct{ X, Y, Z int }

func (s Size) extents() [3]int { return [3]int{s.X, cmp.Or(s.Y, 1), cmp.Or(s.Z, 1)} }

func (s Size) dimensions() int {
	switch {
	case s.Z != 0:
		return 3
	case s.Y != 0:
		return 2
	}
	return 1
}

// Config describes one run of a kernel.
type Config struct {
	Grid  Size // in workgroups, as in HIP
	Block Size // the work-items of each workgroup
	LDS   int  // bytes for each workgroup, after those that the kernel declares

	// Stack is the bytes of scratch that each work-item gets beyond its fixed size.
	// The default is 16 KiB if the kernel says that it has a dynamic stack, and otherwise none.
	Stack int
	// Steps, if not 0, is how many instructions one wave may execute.
	Steps uint64
	// Workers is how many goroutines run workgroups. The default is GOMAXPROCS.
	// With 1, every run is the same.
	Workers int

	// Observe, if set, is called as each workgroup starts, on the goroutine that will run it.
	Observe func(workgroup [3]int) engine.Observer
	// Progress, if set, is called ten times a second with the number of workgroups that have ended.
	Progress func(ended, total int)
	// Warn, if set, is told of what looks wrong but does not stop the run.
	Warn func(message string)
}

const (
	maxWorkgroupSize = 1024
	maxWorkitems     = math.MaxUint32
	maxWorkgroups    = math.MaxInt32
	maxScratch       = 256 << 10 // for each work-item
	maxKernargSize   = 16 << 20
	defaultStack     = 16 << 10
)

// volume multiplies extents. It reports false if one is not positive, or the product is over a limit.
func volume(extents [3]int, limit int64) (int, bool) {
	product := int64(1)
	for _, n := range extents {
		if n < 1 || int64(n) > limit/product {
			return 0, false
		}
		product *= int64(n)
	}
	return int(product), true
}

func spell(extents [3]int) string { return fmt.Sprintf("%d,%d,%d", extents[0], extents[1], extents[2]) }

// A shape is a checked grid.
type shape struct {
	grid, block           [3]int
	dimensions            int
	workgroups, workitems int // in the grid, and in a workgroup
	waves                 int
}

func (k *Kernel) shapeOf(c *Config) (s shape, err error) {
	s = shape{grid: c.Grid.extents(), block: c.Block.extents(), dimensions: max(c.Grid.dimensions(), c.Block.dimensions())}
	largest := maxWorkgroupSize
	if m := k.source.Metadata; m != nil {
		if m.WorkgroupSize != [3]int{} && m.WorkgroupSize != s.block {
			return s, fmt.Errorf("%s needs a block of %s, not %s", k.source.Name, spell(m.WorkgroupSize), spell(s.block))
		}
		if m.MaxWorkgroupSize > 0 {
			largest = min(largest, m.MaxWorkgroupSize)
		}
	}
	var ok bool
	if s.workitems, ok = volume(s.block, int64(largest)); !ok {
		return s, fmt.Errorf("a block of %s is not possible: a workgroup of %s has from 1 to %d work-items", spell(s.block), k.source.Name, largest)
	}
	if s.workgroups, ok = volume(s.grid, min(maxWorkgroups, maxWorkitems/int64(s.workitems))); !ok {
		return s, fmt.Errorf("a grid of %s is not possible: the limit is %d workgroups, and %d work-items in all", spell(s.grid), maxWorkgroups, int64(maxWorkitems))
	}
	if k.target.HasFeature("architected-sgprs") && max(s.grid[1], s.grid[2]) > math.MaxUint16 {
		return s, fmt.Errorf("a grid of %s is not possible: on %s the limit in Y and Z is %d", spell(s.grid), k.target.Name(), math.MaxUint16)
	}
	s.waves = roundUp(s.workitems, k.target.WaveSize()) / k.target.WaveSize()
	return s, nil
}

// scratchOf returns the bytes that each work-item gets.
func (k *Kernel) scratchOf(c *Config) (int, error) {
	d := &k.source.Descriptor
	if c.Stack < 0 || c.Stack > maxScratch {
		return 0, fmt.Errorf("a stack of %d bytes is not possible: the limit for scratch is %d for each work-item", c.Stack, maxScratch)
	}
	size := int64(d.ScratchSize) + int64(c.Stack)
	if d.DynamicStack && c.Stack == 0 {
		size += defaultStack
	}
	if size > maxScratch {
		return 0, fmt.Errorf("%s needs %d bytes of scratch for each work-item, and the limit is %d", k.source.Name, size, maxScratch)
	}
	return roundUp(int(size), 4), nil
}

// maxLDS returns how many bytes a workgroup can address.
func maxLDS(target *isa.Target) int {
	for _, size := range []int{32 << 10, 160 << 10, 320 << 10} {
		if target.HasFeature(fmt.Sprint("addressablelocalmemorysize", size)) {
			return size
		}
	}
	return 64 << 10
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }
