package launch_test

import (
	"encoding/binary"
	"errors"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stepAll runs a kernel as a simulator would, with two workgroups resident and an instruction at a time.
func stepAll(t *testing.T, k *launch.Kernel, memory engine.Memory, config launch.Config, args ...launch.Arg) {
	t.Helper()
	d, err := k.Dispatch(memory, config, args...)
	must(t, err)
	var resident [2]*launch.Workgroup
	for i := range resident {
		resident[i], err = d.NewWorkgroup()
		must(t, err)
	}
	for first := 0; first < d.Workgroups(); first += len(resident) {
		groups := resident[:min(len(resident), d.Workgroups()-first)]
		for i, g := range groups {
			must(t, g.Start(first+i))
		}
		for stepped := true; stepped; must(t, d.Serve()) {
			stepped = false
			for _, g := range groups {
				for i := range g.Waves() {
					if w := g.Wave(i); !w.Ended() && !w.Waiting() {
						must(t, g.Explain(w.Step()))
						stepped = true
					}
				}
			}
		}
	}
	must(t, d.Finish())
}

func TestADispatchInTheCallersMemory(t *testing.T) {
	k, memory, config := assemble(t, storeEach), new(engine.Sparse), launch.Config{Global: launch.Size{X: 70}, Block: launch.Size{X: 32}}
	got, want := make([]uint32, 72), make([]uint32, 72)
	for i := range 70 {
		want[i] = uint32(i)
	}
	stepAll(t, k, memory, config, launch.Buffer(got))
	equal(t, got, want)

	const address = 0x1000
	stepAll(t, k, memory, config, launch.Pointer(address))
	var word [4]byte
	if must(t, memory.Load(address+4*69, word[:])); binary.LittleEndian.Uint32(word[:]) != 69 {
		t.Errorf("through a pointer, the last work-item stored %x", word)
	}

	d, err := k.Dispatch(memory, config, launch.Pointer(address))
	must(t, err)
	g, err := d.NewWorkgroup()
	must(t, err)
	fails(t, g.Start(3), "workgroups 0 to 2")
	if _, err := k.Dispatch(new(engine.Buffers), config, launch.Pointer(address)); !errors.Is(err, engine.ErrAccess) {
		t.Errorf("memory that lacks the addresses gives %v", err)
	}
}
