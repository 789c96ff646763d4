package engine_test

import (
	"bufio"
	"compress/gzip"
	"encoding/hex"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// arithmeticIn returns the instructions of a file of encodings that need only registers, by their operation.
func arithmeticIn(t *testing.T, target *isa.Target, name string) (byOp [][]isa.Inst) {
	file, err := os.Open(testenv.Shared(t, "golden/isa/"+name+".tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	executor, registers, places := engine.NewExecutor(target, semantics.Operations()), new(engine.Registers), map[isa.Op]int{}
	for lines := bufio.NewScanner(must(gzip.NewReader(file))); lines.Scan(); {
		word, _, _ := strings.Cut(lines.Text(), "\t")
		inst, err := target.Decode(must(hex.DecodeString(word)))
		if err != nil || inst.Format() == isa.FormatSOPP || inst.Flags()&isa.WritesMode != 0 {
			continue
		}
		if executor.Reset(registers); executor.Execute(registers, inst) != nil || registers.Ended {
			continue
		}
		if _, known := places[inst.Op()]; !known {
			places[inst.Op()], byOp = len(byOp), append(byOp, nil)
		}
		byOp[places[inst.Op()]] = append(byOp[places[inst.Op()]], inst)
	}
	return byOp
}

// Random instructions give the same registers when they are compiled together as when they are stepped.
func TestCompiledCodeAgreesWithSteps(t *testing.T) {
	defer func(usual int64) { machine.CompileAfter = usual }(machine.CompileAfter)
	machine.CompileAfter = 0
	for cpu, name := range map[string]string{"gfx900": "gfx900", "gfx1100": "gfx1100.w32.true16"} {
		target, r := llvmtest.Target(t, cpu, ""), rand.New(rand.NewPCG(1, 0))
		pool, operations := arithmeticIn(t, target, name), semantics.Operations()
		for range 1000 {
			var code []byte
			var insts []isa.Inst
			for range 12 {
				forms := pool[r.IntN(len(pool))]
				insts = append(insts, forms[r.IntN(len(forms))])
			}
			for _, inst := range append(insts, must(target.Parse("s_endpgm"))) {
				code = must(target.Encode(code, inst))
			}
			g := must(must(engine.Prepare(target, operations, code, engine.Options{VGPRs: 256})).NewWorkgroup(new(engine.Buffers), 3, 0))
			randomize(r, g)
			for g.Wave(0).Step() == nil {
			}
			// The second wave's run has the code compiled for the third.
			if err := g.Run(t.Context(), 0); err != nil {
				continue
			}
			stepped, compiled := g.Wave(0), g.Wave(2)
			if !slices.Equal(stepped.SGPRs(), compiled.SGPRs()) || stepped.Exec() != compiled.Exec() || !slices.Equal(stepped.VGPRs(), compiled.VGPRs()) {
				t.Fatalf("%s: the registers differ after %q", cpu, insts)
			}
		}
	}
}

// randomize gives all waves the same random registers.
func randomize(r *rand.Rand, g *engine.Workgroup) {
	edgeRate, w := 2<<r.IntN(10), g.Wave(0)
	word := func() uint32 {
		if r.IntN(edgeRate) == 0 {
			return uint32(lanetest.Random(r, "f32", 32))
		}
		return math.Float32bits(8*r.Float32() - 2)
	}
	for i := range w.SGPRs() {
		w.SGPRs()[i] = word()
	}
	for _, i := range []int{0, 1, 2, 3, 4, 5, 6, 7, 127, 254, 255} { // those that LLVM's tests use
		for lane := range w.Lanes() {
			w.VGPRs()[i][lane] = word()
		}
	}
	exec := lanetest.Exec(r, w.Lanes())
	for i := range g.Waves() {
		copy(g.Wave(i).SGPRs(), w.SGPRs())
		copy(g.Wave(i).VGPRs(), w.VGPRs())
		g.Wave(i).SetExec(exec)
	}
}

// Waves that hand compiled code on at barriers count their own instructions, and get the blame for their own faults.
func TestWavesAtBarriers(t *testing.T) {
	defer func(usual int64) { machine.CompileAfter = usual }(machine.CompileAfter)
	machine.CompileAfter = 0
	// In each round every lane loads from 4 bytes further on, until the last is beyond the buffer.
	const lanes = 64
	p := prepare(t, llvmtest.Target(t, "gfx900", ""), "v_lshlrev_b32 v1, 2, v0; v_add_u32 v1, 4, v1; global_load_dword v2, v1, s[0:1]; s_barrier; s_branch -5", engine.Options{VGPRs: 4})
	memory := new(engine.Buffers)
	g := newWorkgroup(t, p, memory, 4, memory.Map("words", make([]byte, 4*(4*lanes+20))))
	fault, _ := errors.AsType[*engine.Fault](g.Run(t.Context(), 1000))
	if fault == nil || fault.Wave != 3 || fault.Lane != lanes-1 || g.Wave(3).Executed() != 1+20*4+1 {
		t.Fatalf("after %d instructions: %v", g.Wave(3).Executed(), fault)
	}
	for i := range 3 {
		if n := g.Wave(i).Executed(); n != 20*4 && n != 21*4 {
			t.Errorf("wave %d has executed %d instructions", i, n)
		}
	}
}

// The bits that choose a register's half count whether or not the target has real-true16.
func TestHalvesWhateverTheFeatures(t *testing.T) {
	with := llvmtest.Target(t, "gfx1200", "+real-true16")
	code := must(with.Encode(nil, must(with.Parse("v_add_f16_e64 v2.h, v0.h, v1.h"))))
	for _, attrs := range []string{"+real-true16", "-real-true16"} {
		program := must(engine.Prepare(llvmtest.Target(t, "gfx1200", attrs), semantics.Operations(), code, engine.Options{VGPRs: 3}))
		w := must(program.NewWorkgroup(new(engine.Buffers), 1, 0)).Wave(0)
		v := w.VGPRs()
		v[0][0], v[1][0], v[2][0] = 0x4000_3c00, 0x4400_4400, 0x1234 // 2 and 1, 4 and 4
		if err := w.Step(); err != nil || v[2][0] != 0x4600_1234 {
			t.Errorf("%s: v2 is %#x, %v", attrs, v[2][0], err)
		}
	}
}
