// Cachesim is a small timing simulator around the engine. It runs a kernel on one SIMD
// behind a cache, counts cycles, cache lines and hits, and compares the output with launch's.
//
//	go run ./examples/cachesim
//
// For a compiled kernel, use a package that tdgen has generated from LLVM in the place of amdgpu.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

//go:embed stencil.asm
var source []byte

const (
	lineBytes, cacheLines = 64, 256
	hitCycles, missCycles = 4, 100
)

// A simulator has a direct-mapped cache, which holds only tags.
type simulator struct {
	memory                engine.Sparse
	tags                  [cacheLines]uint64
	cycle, accesses, hits int
}

// A wave has the memory instructions that it has issued. They complete in order.
type wave struct {
	*engine.Wave
	inFlight []flight
}

type flight struct {
	*engine.Pending
	due int
}

// latency looks up each line that an instruction touches, and returns the time that the slowest takes.
func (s *simulator) latency(p *engine.Pending) int {
	var lines []uint64
	for _, r := range p.Requests {
		if r.Space != engine.LDS {
			lines = append(lines, r.Address/lineBytes, (r.Address+uint64(len(r.Data))-1)/lineBytes)
		}
	}
	slices.Sort(lines)
	cycles := hitCycles
	for _, line := range slices.Compact(lines) {
		s.accesses++
		if tag := &s.tags[line%cacheLines]; *tag == line {
			s.hits++
		} else {
			*tag, cycles = line, missCycles
		}
	}
	return cycles
}

// complete moves an instruction's data between the simulator's memory and the wave.
func (s *simulator) complete(p *engine.Pending) (err error) {
	for _, r := range p.Requests {
		if r.Loads && r.Space != engine.LDS {
			err = errors.Join(err, s.memory.Load(r.Address, r.Data))
		}
	}
	err = errors.Join(err, p.Complete())
	for _, r := range p.Requests {
		if r.Stores && r.Space != engine.LDS {
			err = errors.Join(err, s.memory.Store(r.Address, r.Data))
		}
	}
	return err
}

// advance completes what is due, and then issues an instruction of the wave if it can.
func (s *simulator) advance(w *wave) error {
	for ; len(w.inFlight) > 0 && w.inFlight[0].due <= s.cycle; w.inFlight = w.inFlight[1:] {
		if err := s.complete(w.inFlight[0].Pending); err != nil {
			return err
		}
	}
	if w.Ended() || w.Waiting() {
		return nil
	}
	inst := w.Inst()
	for range inst.Waits() {
		if len(w.inFlight) > 0 {
			return nil // to keep it simple, every wait is for everything
		}
	}
	p, err := w.Peek()
	switch {
	case err != nil:
		return err
	case p == nil:
		return w.Step()
	}
	w.inFlight = append(w.inFlight, flight{p, s.cycle + s.latency(p)})
	return p.Issue()
}

// run runs one workgroup after another, and gives each cycle to the next of its waves.
func (s *simulator) run(kernel *launch.Kernel, config launch.Config, args ...launch.Arg) error {
	dispatch, err := kernel.Dispatch(&s.memory, config, args...)
	if err != nil {
		return err
	}
	group, err := dispatch.NewWorkgroup()
	for number := 0; err == nil && number < dispatch.Workgroups(); number++ {
		err = group.Start(number)
		waves := make([]wave, group.Waves())
		for i := range waves {
			waves[i].Wave = group.Wave(i)
		}
		for ; err == nil && slices.ContainsFunc(waves, func(w wave) bool { return !w.Ended() || len(w.inFlight) > 0 }); s.cycle++ {
			err = s.advance(&waves[s.cycle%len(waves)])
		}
	}
	return errors.Join(err, dispatch.Finish())
}

func main() {
	kernel, err := launch.Open(source, "", "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		log.Fatal(err)
	}
	const items = 1024
	in, out, want := make([]uint32, items+32), make([]uint32, items), make([]uint32, items)
	for i := range in {
		in[i] = uint32(i * i)
	}
	config := launch.Config{Grid: launch.Size{X: items / 64}, Block: launch.Size{X: 64}}

	s := new(simulator)
	if err := s.run(kernel, config, launch.Buffer(in), launch.Buffer(out)); err != nil {
		log.Fatal(err)
	}
	if err := kernel.Run(context.Background(), config, launch.Buffer(in), launch.Buffer(want)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d cache lines accessed, %.1f%% hits\n", s.accesses, 100*float64(s.hits)/float64(s.accesses))
	fmt.Println("the same output as launch:", slices.Equal(out, want))
	fmt.Println(s.cycle, "cycles")
}
