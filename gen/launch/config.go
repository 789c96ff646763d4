package launch

import (
	"fmt"
	"io"
	"math"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// Config describes one run of a kernel. It needs a Block, and either a Grid or a Global.
type Config struct {
	Grid   Size // in workgroups, as in HIP
	Global Size // in work-items, as in OpenCL, so that the last workgroups may be partial
	Block  Size // the work-items of each workgroup
	LDS    int  // bytes for each workgroup, after those that the kernel declares

	// Stack is the bytes of scratch that each work-item gets beyond its fixed size.
	// The default is 16 KiB if the kernel says that it has a dynamic stack, and otherwise none.
	Stack int
	// Steps is how many instructions one wave may execute: [DefaultSteps] if it is 0, or [NoLimit].
	Steps uint64
	// Workers is how many goroutines run workgroups. The default is GOMAXPROCS.
	// With 1, every run is the same.
	Workers int

	// Skip is the checks to leave out. By default all are made.
	Skip Checks

	// Stdout takes what the kernel prints, in the order of its workgroups, and Stderr
	// its failed assertions. The defaults are the process's.
	Stdout, Stderr io.Writer

	// Trace, if set, prints instructions as they execute, with one worker.
	Trace *Trace
	// Observe, if set, is called as each workgroup starts, on the goroutine that will run it.
	Observe func(workgroup [3]int) engine.Observer
	// Progress, if set, is called ten times a second with the number of workgroups that have ended.
	Progress func(ended, total int)
}

// Values of Config.Steps.
const (
	DefaultSteps = 100_000_000
	NoLimit      = math.MaxUint64
)

const (
	maxScratch     = 256 << 10 // for each work-item
	maxKernargSize = 16 << 20
	defaultStack   = 16 << 10
)

// stepLimit returns the limit as the engine takes it, with 0 for none.
func (c *Config) stepLimit() uint64 {
	switch c.Steps {
	case 0:
		return DefaultSteps
	case NoLimit:
		return 0
	}
	return c.Steps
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
		return 0, fmt.Errorf("%s needs %d bytes of scratch for each work-item, and the limit is %d", k.name, size, maxScratch)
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
