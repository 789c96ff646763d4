package gen_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// awkwardToy has names and texts that are not fit for Go as they are.
const awkwardToy = `include "Toy.td"
def "a-b" : Short<4, (outs), (ins), "a \"*/ ` + "`" + `">;
def "a.b" : Short<5, (outs), (ins), "b">;
def a_b : Short<6, (outs), (ins), "c">;
def Odd : SubtargetFeature<"Odd.one", "ends\n//go:build ignore\n*/ var">;
`

const toyProgram = `package main

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/mc"

	"user/toy"
)

func main() {
	m, _ := toy.NewMachine(toy.ProcessorSmall, toy.FeatureMul)
	in, err := m.Decode([]byte{0xb0, 0x45, 0, 0})
	fmt.Println(in, in.Op() == toy.OpMUL, err)
	in, err = m.Build(toy.OpLD, toy.RegR3, toy.RegR7, mc.Imm(-4))
	fmt.Printf("%x %v\n", in.Encode(nil), err)
	in, err = m.Parse("inc r2")
	fmt.Println(m.Compress(in), err)
	fmt.Println(m.Build("a-b"))
}
`

func TestGeneratedMachineRuns(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "awkward.td")
	if err := os.WriteFile(path, []byte(awkwardToy), 0o666); err != nil {
		t.Fatal(err)
	}
	recs, err := tdparse.Load(context.Background(), path, tdparse.Options{IncludeDirs: []string{"../testdata/toy"}})
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := gen.Generate(context.Background(), gen.Options{}, recs)
	if err != nil {
		t.Fatal(err)
	}
	module := testenv.NewModule(t)
	module.Write("toy", pkg.Files)
	module.Write(".", map[string][]byte{"main.go": []byte(toyProgram)})
	if got, want := module.Go("run", "."), "mul r4, r5 true <nil>\n9073fffc <nil>\nadd.s r2, 1 <nil>\na \"*/ ` <nil>\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
