package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// TestExtendingLLVM runs a script on the file that the manual shows.
func TestExtendingLLVM(t *testing.T) {
	shared := testenv.Shared(t, ".")
	page, err := os.ReadFile("../../docs/reference/definitions.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Extending LLVM's target")
	_, example, _ := strings.Cut(section, "```tablegen\n")
	example, _, _ = strings.Cut(example, "```")

	params := scriptParams("testdata/extend")
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SHARED", shared)
		if err := isolate(env); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(env.WorkDir, "absdiff.td"), []byte(example), 0o666)
	}
	testscript.Run(t, params)
}
