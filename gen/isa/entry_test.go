package isa_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

// readBeforeWritten returns the registers that some path from a kernel's entry
// reads before it writes them. An operand that only keeps the rest of its
// destination does not count: the compiler need not define what nobody looks at.
func readBeforeWritten(t *testing.T, target *isa.Target, code []byte) (early isa.RegisterSet) {
	written := map[uint64]isa.RegisterSet{} // on every path to an address
	var visit func(address uint64, have isa.RegisterSet)
	visit = func(address uint64, have isa.RegisterSet) {
		if before, seen := written[address]; seen {
			if have = have.Intersect(before); have == before {
				return
			}
		}
		written[address] = have
		in, err := target.Decode(code[address:])
		if err != nil {
			t.Fatal(err)
		}
		usage := in.Registers()
		flow := in.Flow()
		var kept isa.RegisterSet
		if old, ok := in.Operand(isa.Old); ok && in.Flags()&isa.KeepsHalf != 0 {
			kept.Add(old.File, old.Index, old.Dwords)
		}
		early, have = early.Union(usage.Read.Minus(have).Minus(kept)), have.Union(usage.Written)
		if to, ok := in.BranchTarget(address); ok {
			visit(to, have)
		}
		if flow.FallsThrough() {
			visit(address+uint64(in.Len()), have)
		}
	}
	visit(0, isa.RegisterSet{})
	return early
}

var (
	undefinedInMIR = regexp.MustCompile(`undef (?:renamable )?\$\w+|\$\w+ = (?:IMPLICIT_DEF|KILL)`)
	registerInMIR  = regexp.MustCompile(`([vas])gpr(\d+)`)
)

// leftUndefined returns the registers that a function's machine IR marks as having no value.
func leftUndefined(mir, function string) (set isa.RegisterSet) {
	_, body, _ := strings.Cut(mir, "\nname:            "+function+"\n")
	body, _, _ = strings.Cut(body, "\n...\n")
	files := map[string]isa.File{"v": isa.VGPR, "a": isa.AGPR, "s": isa.SGPR}
	for _, operand := range undefinedInMIR.FindAllString(body, -1) {
		for _, match := range registerInMIR.FindAllStringSubmatch(operand, -1) {
			index, _ := strconv.Atoi(match[2])
			set.Add(files[match[1]], index, 1)
		}
	}
	return set
}

func TestKernelsReadOnlyWhatIsSetUp(t *testing.T) {
	source := filepath.Join("testdata", "uninitialized.cl")
	for _, cpu := range []string{"gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"} {
		t.Run(cpu, func(t *testing.T) {
			target := llvm22.target(t, cpu, "")
			object, err := codeobject.Read(llvmtest.Read(t, llvmtest.Compile(t, cpu, source, "-O2", "-c")))
			if err != nil {
				t.Fatal(err)
			}
			kernels, err := object.Kernels()
			if err != nil || len(kernels) < 10 {
				t.Fatalf("got %d kernels, and error %v", len(kernels), err)
			}
			mir := string(llvmtest.Read(t, llvmtest.Compile(t, cpu, source, "-O2", "-S", "-mllvm", "-stop-before=branch-relaxation")))
			for _, k := range kernels {
				var setUp isa.RegisterSet
				for _, input := range k.Descriptor.Inputs(target) {
					setUp.Add(input.Register.File, input.Register.Index, input.Register.Dwords)
				}
				early := readBeforeWritten(t, target, k.Code)
				if early.Intersect(setUp).Len() < 3 {
					t.Errorf("%s reads only %v, which cannot be its arguments and its lane", k.Name, early)
				}
				setUp.Add(isa.Special, isa.ExecLo, 2)
				setUp.Add(isa.Special, isa.Mode, 1)
				if target.Generation() == 8 { // every load is flat, and none of these reaches scratch
					setUp.Add(isa.Special, isa.FlatScratchLo, 2)
				}
				if unset := early.Minus(setUp).Minus(leftUndefined(mir, k.Name)); unset.Len() > 0 {
					t.Errorf("%s reads %v, which nothing sets", k.Name, unset)
				}
			}
		})
	}
}
