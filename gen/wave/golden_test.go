package wave_test

import (
	"compress/gzip"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// documented matches the refusals that the manual lists, and operations without semantics.
var documented = regexp.MustCompile(`^no semantics for \w+(: a wave has no memory)?$|is not modelled|op_sel is undefined|MODE bits`)

// LLVM's tests spell each instruction with every kind of operand. None may
// fail to fit the semantics of its operation.
func TestLLVMsRowsFitTheirSemantics(t *testing.T) {
	for file, name := range map[string]string{
		"gfx704": "gfx704", "gfx900": "gfx900", "gfx1010.w64": "gfx1010 +wavefrontsize64",
		"gfx1100.w32.true16": "gfx1100 +real-true16", "gfx1200.w32.fake16": "gfx1200 -real-true16", "gfx1250.w32.true16": "gfx1250 +real-true16",
	} {
		target := lanetest.LLVMTarget(t, name)
		w, executed := amdgpu.NewWave(target), 0
		for row := range strings.Lines(readGzip(t, testenv.Shared(t, "golden/isa/"+file+".tsv.gz"))) {
			code, _ := hex.DecodeString(strings.Fields(row)[0])
			inst, err := target.Decode(code)
			if err != nil {
				continue
			}
			if err := w.Execute(inst); err == nil {
				executed++
			} else if !documented.MatchString(err.Error()) {
				t.Errorf("%s: %s: %v", name, inst, err)
			}
		}
		if executed < 500 {
			t.Errorf("%s: only %d rows executed", name, executed)
		}
	}
}

func readGzip(t *testing.T, path string) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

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
					code[i] = byte(encoding.Bits[i/8%2]>>(i%8*8)) | byte(r.Uint32()&r.Uint32()&wave.Select[uint32](i == 2 || i == 3, 0, 0xff))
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
