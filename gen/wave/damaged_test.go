package wave_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func TestDamagedInstructions(t *testing.T) {
	testDamaged(t, lanetest.Target)
	t.Run("LLVM", func(t *testing.T) { testDamaged(t, lanetest.LLVMTarget) })
}

// Whatever decodes either executes, or is refused and changes nothing.
func testDamaged(t *testing.T, targetOf func(testing.TB, string) *isa.Target) {
	r := rand.New(rand.NewPCG(8, 0))
	for _, name := range testTargets {
		target := targetOf(t, name)
		w := amdgpu.NewWave(target)
		for _, encoding := range target.Instructions() {
			for range 8 {
				code := make([]byte, 24)
				for i := range code {
					code[i] = byte(encoding.Bits[i/8%2]>>(i%8*8)) | byte(r.Uint32()&r.Uint32()&choose[uint32](i == 2 || i == 3, 0, 0xff))
				}
				inst, err := target.Decode(code)
				if err != nil {
					continue
				}
				w.Exec = r.Uint64()
				exec, scalars := w.Exec, w.S
				if err := w.Execute(inst); err != nil && (!errors.Is(err, wave.ErrNoSemantics) || w.Exec != exec || w.S != scalars) {
					t.Errorf("%s: %s: %v", name, inst, err)
				}
			}
		}
	}
}
