package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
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

const (
	maxWorkgroupSize = 1024
	maxWorkitems     = math.MaxUint32
	maxWorkgroups    = math.MaxInt32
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

func triple(extents [3]int) string {
	return fmt.Sprintf("%d,%d,%d", extents[0], extents[1], extents[2])
}

// position returns the coordinates of the nth of some extents, counting along X first.
func position(n int, extents [3]int) [3]int {
	if n < extents[0] { // saves the divisions
		return [3]int{n}
	}
	return [3]int{n % extents[0], n / extents[0] % extents[1], n / extents[0] / extents[1]}
}

// A shape is a checked grid.
type shape struct {
	grid, global, block [3]int
	dimensions          int
	workgroups          int
	waves               int // in a whole workgroup
}

// sizeOf returns the work-items of a workgroup, which at the grid's far edges may be fewer than the block's.
func (s *shape) sizeOf(workgroup [3]int) (size [3]int) {
	for i := range size {
		size[i] = min(s.block[i], s.global[i]-workgroup[i]*s.block[i])
	}
	return size
}

func (k *Kernel) wavesOf(size [3]int) int {
	return roundUp(size[0]*size[1]*size[2], k.target.WaveSize()) / k.target.WaveSize()
}

func (k *Kernel) shapeOf(c *Config) (s shape, err error) {
	s = shape{grid: c.Grid.extents(), block: c.Block.extents(), dimensions: max(c.Grid.dimensions(), c.Global.dimensions(), c.Block.dimensions())}
	workitems, err := k.checkBlock(s.block)
	if err != nil {
		return s, err
	}
	hasGlobal := c.Global != Size{}
	if hasGlobal {
		if c.Grid != (Size{}) {
			return s, errors.New("a launch has a grid or a global size, and not both")
		}
		s.global = c.Global.extents()
		if _, ok := volume(s.global, maxWorkitems); !ok {
			return s, fmt.Errorf("a global size of %s is not possible: a grid has from 1 to %d work-items", triple(s.global), int64(maxWorkitems))
		}
		for i := range s.grid {
			s.grid[i] = (s.global[i]-1)/s.block[i] + 1
		}
		workitems = 1
	}
	var ok bool
	if s.workgroups, ok = volume(s.grid, min(maxWorkgroups, maxWorkitems/int64(workitems))); !ok {
		return s, fmt.Errorf("a grid of %s is not possible: the limit is %d workgroups, and %d work-items in all", triple(s.grid), maxWorkgroups, int64(maxWorkitems))
	}
	for i := 0; !hasGlobal && i < len(s.global); i++ {
		s.global[i] = s.grid[i] * s.block[i]
	}
	s.waves = k.wavesOf(s.block)
	return s, k.checkGrid(&s)
}

func (k *Kernel) checkBlock(block [3]int) (workitems int, err error) {
	largest := maxWorkgroupSize
	if m := k.source.Metadata; m != nil {
		if m.WorkgroupSize != [3]int{} && m.WorkgroupSize != block {
			return 0, fmt.Errorf("%s needs a block of %s, not %s", k.name, triple(m.WorkgroupSize), triple(block))
		}
		if m.MaxWorkgroupSize > 0 {
			largest = min(largest, m.MaxWorkgroupSize)
		}
	}
	workitems, ok := volume(block, int64(largest))
	if !ok {
		return 0, fmt.Errorf("a block of %s is not possible: a workgroup of %s has from 1 to %d work-items", triple(block), k.name, largest)
	}
	return workitems, nil
}

func (k *Kernel) checkGrid(s *shape) error {
	if k.target.HasFeature("architected-sgprs") && max(s.grid[1], s.grid[2]) > math.MaxUint16 {
		return fmt.Errorf("a grid of %s is not possible: on %s the limit in Y and Z is %d", triple(s.grid), k.target.Name(), math.MaxUint16)
	}
	m := k.source.Metadata
	for i := 0; m != nil && i < len(s.grid); i++ {
		if most := m.MaxWorkgroups[i]; most > 0 && s.grid[i] > most {
			return fmt.Errorf("a grid of %s is not possible: %s was compiled for at most %d workgroups in %c", triple(s.grid), k.name, most, 'X'+i)
		}
		if m.Uniform && s.global[i]%s.block[i] != 0 {
			return fmt.Errorf("%s was compiled for whole workgroups, and a block of %s does not divide %s; compile it with -cl-std=CL2.0 or -fno-offload-uniform-block",
				k.name, triple(s.block), triple(s.global))
		}
	}
	return nil
}
