package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// TestScriptsOnToyTarget runs the commands on a target other than AMDGPU, which each script finds in toy/.
func TestScriptsOnToyTarget(t *testing.T) {
	toy := os.DirFS(filepath.Join(testenv.Checkout(t), "testdata", "toy"))
	params := scriptParams("testdata/othertarget")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := os.CopyFS(filepath.Join(env.WorkDir, "toy"), toy); err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

func TestRISCVExample(t *testing.T) {
	t.Setenv("LLVM", testenv.Shared(t, "llvm-22"))
	// The bytes are llvm-mc's.
	want := `0: 3305b502	mul	a0, a0, a1	writes X10
4: fd15	c.addi	a1, -1	writes X11
6: edfd	c.bnez	a1, 0x0
8: 8280	c.jr	ra
invalid operand: imm12 of ADDI must be an integer from -2048 to 2047
`
	if got := example(t, "riscv").Go("run", "."); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
