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
	params := scriptParams("testdata/machine")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := os.CopyFS(filepath.Join(env.WorkDir, "toy"), toy); err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}
