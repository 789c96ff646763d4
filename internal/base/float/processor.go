package float

// A Chip is a processor as LLVM's records describe it.
type Chip interface {
	Generation() int
	HasFeature(name string) bool
}

// ProcessorOf returns what arithmetic needs to know of a chip.
func ProcessorOf(c Chip) Processor {
	return Processor{Generation: c.Generation(), HasIEEEMode: c.Generation() < 12 && !c.HasFeature("gfx11-7-insts")}
}
