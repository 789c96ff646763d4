package semtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
)

// The other tests of memory make each access through engine.Memory, a lane at a time, as
// the machine does for an observer. This holds the quicker ways to that one.
func TestAccessesAreTheSameUnobserved(t *testing.T) {
	const rounds = 12
	succeeded, faulted := 0, 0
	for _, p := range []optest.Processor{gfx9, {Gen: 12, Lanes: 32}, gfx1250} {
		for _, operation := range operations {
			op := string(operation.Op)
			if prefix, _ := splitMemoryOp(op); !slices.Contains([]string{"flat", "global", "scratch", "ds"}, prefix) {
				continue
			}
			c := callOf(t, p, op)
			if !declares(c, "addr") {
				continue
			}
			if declares(c, "saddr") {
				c.Omit("saddr")
			}
			for seed := range uint64(rounds) {
				want, got := accessAtRandom(c, seed, true), accessAtRandom(c, seed, false)
				if got != want {
					t.Fatalf("%s on %v, seed %d (-observed +unobserved):\n%s", op, p, seed, cmp.Diff(want, got))
				}
				if want.Fault == "" {
					succeeded++
				} else {
					faulted++
				}
			}
		}
	}
	if faulted == 0 || succeeded < faulted {
		t.Errorf("%d accesses succeeded and %d faulted, want mostly the first", succeeded, faulted)
	}
}

const spaceBytes = 128 // of LDS, and of each lane's scratch

type accessOutcome struct {
	Fault  string
	VGPRs  [16]micro.Register
	LDS    [spaceBytes]byte
	Global [64 * spaceBytes]byte // which is also the scratch
}

// accessAtRandom runs c on random data, with addresses so close that lanes collide.
func accessAtRandom(c *optest.Call, seed uint64, observed bool) accessOutcome {
	r, w, out := rand.New(rand.NewPCG(seed, 1)), c.Wave, new(accessOutcome)
	bytes := rand.NewChaCha8([32]byte{byte(seed)})
	_, _ = bytes.Read(out.LDS[:])
	_, _ = bytes.Read(out.Global[:])
	for i := range out.VGPRs {
		for lane := range 64 {
			w.VGPRs[i][lane] = r.Uint32()
		}
	}

	buffers := new(engine.Buffers)
	global := buffers.Map("global", out.Global[:])
	c.Group.Memory, c.Group.LDS, c.Group.Observer.Access = buffers, out.LDS[:], nil
	c.Group.Windows = &[]micro.Window{{}, {Data: unsafe.Pointer(&out.Global), Size: uint64(len(out.Global))}}
	if observed {
		c.Group.Observer.Access = func(int, machine.Access) {}
	}
	w.SetScratch(global, spaceBytes)
	w.Specials[isa.M0] = 0
	w.SetSpecial64(isa.ExecLo, (r.Uint64()|-(seed%2))&(1<<w.Lanes-1))

	bases := []uint64{0}
	switch op := string(c.Inst.Op); {
	case strings.HasPrefix(op, "global"):
		bases = []uint64{global}
	case strings.HasPrefix(op, "flat"):
		bases = []uint64{global, w.Special64(micro.SharedBase), w.Special64(micro.PrivateBase), w.Special64(isa.FlatScratchBaseLo)}
		if first := r.IntN(3); seed%3 != 0 {
			bases = bases[first : first+1]
		}
	}
	for lane := range w.Lanes {
		c.Set("addr", lane, bases[r.IntN(len(bases))]+8*r.Uint64N(12))
	}
	if odd := r.IntN(w.Lanes); seed%4 == 3 { // one lane is unaligned, at the end, or both
		c.Set("addr", odd, bases[0]+spaceBytes-r.Uint64N(9))
	}

	if err := c.Run(); err != nil {
		// What else a faulting instruction has changed is not defined.
		return accessOutcome{Fault: fmt.Sprint(err)}
	}
	copy(out.VGPRs[:], w.VGPRs)
	return *out
}
