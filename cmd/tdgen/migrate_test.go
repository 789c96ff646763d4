package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// Its directives are indented here, or go generate would run them in this package.
const migratedProgram = `package main

import (
	"fmt"

	"user/toy"
	"user/vm"
)

	//go:generate go tool tdgen -i SOPInstructions.td -mcpu gfx1310 -o .
	//go:generate go tool tdgen -i ops.td -class Opcode -o vm
	//go:generate go tool tdgen -i Toy.td -o toy

func main() {
	target, _ := NewTarget(ProcessorGfx1310, "")
	inst, _ := target.Parse("s_brev_b32 s0, 1")
	wave := NewWave(target)
	err := wave.Execute(inst)
	fmt.Printf("%#x %v %d %s", wave.S[0], err, vm.OpcodePush.Def().Code, toy.OpMUL)
}
`

// Each release's packages are replaced by go generate, whether or not they still compile.
func TestGenerateMigratesEachFormat(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			stored, err := txtar.ParseFile(filepath.Join("testdata", "migrate", version+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			m := testenv.NewModule(t)
			if err := txtar.Write(stored, m.Dir); err != nil {
				t.Fatal(err)
			}
			m.Write(".", readDir(t, "../../testdata/toy"))
			m.Write(".", map[string][]byte{
				"main.go": []byte(strings.ReplaceAll(migratedProgram, "\t//go:", "//go:")),
				"ops.td":  []byte("class Opcode<int first> { int Code = first; }\ndef Push : Opcode<1>;\n"),
			})
			m.Go("mod", "edit", "-tool="+commandPath)
			m.Go("generate")
			if got, want := m.Go("run", "."), "0x80000000 <nil> 1 MUL"; got != want {
				t.Errorf("the program prints %q, want %q", got, want)
			}
			// Nothing of the old format is left.
			migrated := readDir(t, filepath.Join(m.Dir, "toy"))
			if err := os.RemoveAll(filepath.Join(m.Dir, "toy")); err != nil {
				t.Fatal(err)
			}
			m.Go("generate", "-run", "toy")
			if diff := cmp.Diff(readDir(t, filepath.Join(m.Dir, "toy")), migrated); diff != "" {
				t.Errorf("(-fresh +migrated):\n%.2000s", diff)
			}
			m.Go("tool", "tdgen", "-i", "SOPInstructions.td", "-mcpu", "gfx1310", "-o", ".", "-check")
		})
	}
}
