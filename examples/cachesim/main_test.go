package main

import (
	"testing"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func TestSimulator(t *testing.T) {
	kernel, err := launch.Open(source, "", "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		t.Fatal(err)
	}
	in, out, s := make([]uint32, 96), make([]uint32, 64), new(simulator)
	for i := range in {
		in[i] = uint32(i)
	}
	if err := s.run(kernel, launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: 64}}, launch.Buffer(in), launch.Buffer(out)); err != nil {
		t.Fatal(err)
	}
	for i, sum := range out {
		if sum != uint32(3*i+33) {
			t.Fatalf("out[%d] is %d", i, sum)
		}
	}
	// Each of two waves touches 1 line of arguments, 2+3+2 of in, and 2 of out. Those are 1, 6 and 4 different ones.
	if s.accesses != 20 || s.accesses-s.hits != 11 || s.cycle < 3*missCycles {
		t.Errorf("%d accesses and %d hits in %d cycles", s.accesses, s.hits, s.cycle)
	}
}
