package main

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var listedLine = regexp.MustCompile(`(?m)^ *([0-9a-f]+):[^\t\n]*\t+(\S+)(.*)`)

// listed returns the words of each instruction of a listing, by its address. llvm-objdump counts BPF's in words.
func listed(listing string, byWords bool) map[uint64][]string {
	lines := map[uint64][]string{}
	for _, m := range listedLine.FindAllStringSubmatch(listing, -1) {
		if m[2] == "<data>" || m[2][0] == '.' {
			continue
		}
		address, _ := strconv.ParseUint(m[1], 16, 64)
		if byWords {
			address, _ = strconv.ParseUint(m[1], 10, 64)
			address *= 8
		}
		lines[address] = append([]string{m[2]}, strings.Fields(m[3])...)
	}
	return lines
}

// Each target goes through the commands, and its listing of clang's code keeps step with llvm-objdump's.
func TestOtherTargetsThroughTheCommands(t *testing.T) {
	llvm, source := testenv.Shared(t, "llvm-22"), filepath.Join(testenv.Checkout(t), "cmd/tdgen/testdata/objects.c")
	for _, test := range []struct {
		target, triple, flag string
		sameMnemonics        float64 // the least share; the rest are LLVM's aliases, or for Thumb unknown
	}{
		{"RISCV", "riscv32", "--disassembler-options=no-aliases", 1},
		{"RISCV", "riscv64-linux", "--disassembler-options=no-aliases", 1},
		{"BPF", "bpfeb", "--no-show-raw-insn", 1},
		{"Sparc", "sparcv9", "-z", 0.6},
		{"SystemZ", "s390x-linux", "-z", 0.9},
		{"ARM", "armv7a-linux-gnueabihf", "-z", 0.7},
		{"ARM", "thumbv7m-none-eabi", "-z", 0},
	} {
		t.Run(test.triple, func(t *testing.T) {
			t.Parallel()
			m := testenv.ModuleAt(t, t.TempDir())
			tdgen := func(command string, args ...string) string {
				return m.Run("tdgen", append([]string{command, "-llvm", llvm, "-i", test.target + ".td"}, args...)...)
			}
			m.Run(testenv.Tool(t, "clang"), "--target="+test.triple, "-O2", "-c", "-o", "a.o", source)
			want, got := listed(m.Run(testenv.Tool(t, "llvm-objdump"), "-d", test.flag, "a.o"), test.target == "BPF"), listed(tdgen("disasm", "a.o"), false)
			if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" || len(want) < 40 {
				t.Fatalf("of %d addresses (-llvm-objdump +tdgen):\n%s", len(want), diff)
			}
			same := 0
			for address, words := range got {
				theirs := want[address]
				if words[0] == theirs[0] {
					same++
				}
				if isBranch := strings.Contains(words[len(words)-1], "+0x"); isBranch && test.target != "BPF" && !slices.Contains(theirs, words[len(words)-2]) {
					t.Errorf("at %#x, %q should be %q", address, words, theirs)
				}
			}
			if float64(same) < test.sameMnemonics*float64(len(want)) {
				t.Errorf("only %d of %d mnemonics are llvm-objdump's", same, len(want))
			}
			if test.sameMnemonics == 0 || test.triple == "riscv32" {
				return // another row has the target
			}
			if tdgen("generate", "-o", "pkg"); len(readDir(t, filepath.Join(m.Dir, "pkg"))) < 5 || strings.Count(tdgen("list", "processors"), "\n") < 5 {
				t.Error("the package or the list of processors is nearly empty")
			}
		})
	}
}
