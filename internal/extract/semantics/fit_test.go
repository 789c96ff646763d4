package semantics_test

import (
	"testing"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func misfits(t *testing.T, files ...string) []error {
	t.Helper()
	in, err := load.Load(t.Context(), load.Request{Files: files, Instructions: true})
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
	if err != nil {
		t.Fatal(err)
	}
	behaviour, err := m.Behaviour(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(behaviour.Semantics) == 0 {
		t.Fatal("no instruction has semantics")
	}
	return m.Misfits(behaviour.Semantics)
}

func TestBuiltinSemanticsFitTheirInstructions(t *testing.T) {
	for _, tree := range []string{"built-in", "llvm-22", "llvm-24"} {
		t.Run(tree, func(t *testing.T) {
			var files []string
			if tree != "built-in" {
				files = append(files, testenv.Shared(t, tree+"/llvm/lib/Target/AMDGPU/AMDGPU.td"))
			}
			for _, err := range misfits(t, files...) {
				t.Error(err)
			}
		})
	}
}
