package tdparse_test

import (
	"bytes"
	"crypto/sha256"

	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

var programs = flag.Uint64("programs", 300, "how many random programs to compare with llvm-tblgen")

type format struct {
	flag, extension string
	write           func(*tdparse.Records, io.Writer) error
}

var (
	asText  = format{"--print-records", ".txt", (*tdparse.Records).WriteText}
	asJSON  = format{"--dump-json", ".json", (*tdparse.Records).WriteJSON}
	formats = []format{asText, asJSON}
)

// An input is a file with the flags to read it.
type input struct {
	path          string
	dirs, defines []string
}

func (in input) flags() []string {
	flags := []string{in.path}
	for _, dir := range in.dirs {
		flags = append(flags, "-I"+dir)
	}
	for _, name := range in.defines {
		flags = append(flags, "-D"+name)
	}
	return flags
}

func (in input) load(t testing.TB) (*tdparse.Records, error) {
	return tdparse.Load(t.Context(), in.path, tdparse.Options{IncludeDirs: in.dirs, Defines: in.defines})
}

var locatedError = regexp.MustCompile(`(?m)^(.*:\d+):\d+: error: `)

// compare requires llvm-tblgen's output, or an error on the line of its first.
// It reports whether llvm-tblgen accepts the input.
func (in input) compare(t *testing.T, f format) bool {
	t.Helper()
	want, got := sha256.New(), sha256.New()
	var stderr bytes.Buffer
	peer := exec.Command(testenv.Tool(t, "llvm-tblgen"), append(in.flags(), f.flag)...)
	peer.Stdout, peer.Stderr = want, &stderr
	peer.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	peerErr := peer.Run()
	records, err := in.load(t)
	if err == nil {
		err = f.write(records, got)
	}
	switch place := locatedError.FindSubmatch(stderr.Bytes()); {
	case peerErr == nil:
		if err != nil || !bytes.Equal(want.Sum(nil), got.Sum(nil)) {
			t.Errorf("%s %s: the output differs (error: %v)", in.flags(), f.flag, err)
		}
	case place == nil && peer.ProcessState.ExitCode() != 1: // it crashed, which says nothing
	case err == nil || place != nil && !strings.HasPrefix(err.Error(), string(place[1])+":"):
		t.Errorf("%s: got %v\nllvm-tblgen: %.1000s", in.flags(), err, &stderr)
	}
	return peerErr == nil
}

func target(t testing.TB, version, dir, file string) input {
	llvm := testenv.Shared(t, version+"/llvm")
	dir = filepath.Join(llvm, "lib", "Target", dir)
	return input{path: filepath.Join(dir, file), dirs: []string{filepath.Join(llvm, "include"), dir}}
}

func tableGenFiles(t *testing.T, dir string) []string {
	var paths []string
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".td") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no .td files in %s: %v", dir, err)
	}
	return paths
}

func TestLLVMTargets(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"AMDGPU/AMDGPU.td", "AMDGPU/R600.td", "X86/X86.td", "RISCV/RISCV.td"} {
		dir, file, _ := strings.Cut(name, "/")
		if !target(t, "llvm-22", dir, file).compare(t, asText) {
			t.Errorf("llvm-tblgen refuses %s", name)
		}
	}
	target(t, "llvm-22", "AMDGPU", "R600.td").compare(t, asJSON)
	records, err := target(t, "llvm-24", "AMDGPU", "AMDGPU.td").load(t)
	if err != nil || !records.Def("V_ADD_F32_e32").IsA("Instruction") {
		t.Errorf("LLVM 24's AMDGPU.td: %v", err)
	}
}

// TestLLVMIncludes reads the intrinsics, builtins and so on, and MLIR's files as Debian installs them.
func TestLLVMIncludes(t *testing.T) {
	t.Parallel()
	dirs := []string{testenv.Shared(t, "llvm-22/llvm/include"), testenv.Shared(t, "llvm-22/clang/include"), "/usr/lib/llvm-22/include"}
	for _, dir := range []string{dirs[0], dirs[1], filepath.Join(dirs[2], "mlir")} {
		for _, path := range tableGenFiles(t, dir) {
			input{path: path, dirs: append([]string{filepath.Dir(path)}, dirs...)}.compare(t, asText)
		}
	}
}

// A run is one RUN line of a test of LLVM's.
type run struct {
	input
	line string
}

var (
	runLine    = regexp.MustCompile(`RUN:((?:.*\\\n)*.*)`)
	defineFlag = regexp.MustCompile(`\s-D\s*(\S+)`)
)

// runs returns a run for each set of -D flags that a test has.
func runs(t *testing.T, version, path string) []run {
	tests := testenv.Shared(t, version+"/llvm/test/TableGen")
	dirs := []string{testenv.Shared(t, version+"/llvm/include"), filepath.Dir(path), tests, filepath.Join(tests, "Common")}
	var all []run
	for _, line := range append(runLine.FindAllString(readFile(t, path), -1), "") {
		r := run{input{path: path, dirs: dirs}, line}
		command, _, _ := strings.Cut(line, "|")
		for _, m := range defineFlag.FindAllStringSubmatch(command, -1) {
			r.defines = append(r.defines, m[1])
		}
		if !slices.ContainsFunc(all, func(other run) bool { return slices.Equal(other.defines, r.defines) }) {
			all = append(all, r)
		}
	}
	return all
}

func TestLLVM22Tests(t *testing.T) {
	for _, path := range tableGenFiles(t, testenv.Shared(t, "llvm-22/llvm/test/TableGen")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, r := range runs(t, "llvm-22", path) {
				// With Target.td, llvm-tblgen takes seconds over the JSON.
				if r.compare(t, asText) && !strings.Contains(readFile(t, path), "include \"") {
					r.compare(t, asJSON)
				}
			}
		})
	}
}

// TestLLVM24Tests finds each CHECK line in the output, in order. Where a test
// expects an error, the wording is LLVM's, so only the line is checked.
func TestLLVM24Tests(t *testing.T) {
	check := regexp.MustCompile(`(?m)^\s*// CHECK(?:-NEXT|-LABEL)?:(.*)`)
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for _, path := range tableGenFiles(t, testenv.Shared(t, "llvm-24/llvm/test/TableGen")) {
		for _, r := range runs(t, "llvm-24", path) {
			records, err := r.load(t)
			switch wantError := strings.Contains(r.line, " not ") && !strings.Contains(r.line, "-gen-"); {
			case wantError != (err != nil):
				t.Errorf("%s: got the error %v", r.flags(), err)
			case wantError:
				if want := expectedLine(t, r); want != 0 && diagnosticOf(t, err).Pos.Line != want {
					t.Errorf("want an error on line %d, got %v", want, err)
				}
			case !strings.Contains(r.line, "-gen-"):
				rest := squeeze(printed(t, records))
				for _, m := range check.FindAllStringSubmatch(readFile(t, path), -1) {
					var found bool
					if _, rest, found = strings.Cut(rest, squeeze(m[1])); !found {
						t.Fatalf("%s: the output lacks %s", path, m[0])
					}
				}
			}
		}
	}
}

// expectedLine returns the line of the error that a run expects, or zero if it names none.
func expectedLine(t *testing.T, r run) int {
	expectation := regexp.MustCompile(`// ` + append(r.defines, "CHECK")[0] + `:.*?:(?:\[\[@LINE\+(\d+)\]\]|(\d+)):`)
	for i, line := range strings.Split(readFile(t, r.path), "\n") {
		if m := expectation.FindStringSubmatch(line); m != nil {
			n, _ := strconv.Atoi(m[1] + m[2])
			if m[1] != "" {
				n += i + 1
			}
			return n
		}
	}
	return 0
}

func writeProgram(t *testing.T, name, text string) input {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return input{path: path}
}

// TestFixturesAgainstLLVM checks that the offline tests expect what llvm-tblgen does.
func TestFixturesAgainstLLVM(t *testing.T) {
	for _, path := range fixtures(t) {
		if in := (input{path: path}); !in.compare(t, asText) || !in.compare(t, asJSON) {
			t.Errorf("llvm-tblgen refuses %s", path)
		}
	}
	for _, p := range badPrograms(t) {
		if p.likeLLVM && writeProgram(t, root, p.text).compare(t, asText) {
			t.Errorf("llvm-tblgen accepts %s", p.text)
		}
	}
}

func TestRandomProgramsAgainstLLVM(t *testing.T) {
	var accepted uint64
	for seed := range *programs {
		text := randomProgram(seed)
		if writeProgram(t, fmt.Sprint("seed", seed, ".td"), text).compare(t, formats[seed%2]) {
			accepted++
		}
		if t.Failed() {
			t.Fatal(text)
		}
	}
	if t.Logf("llvm-tblgen accepts %d of %d", accepted, *programs); accepted < *programs/3 {
		t.Error("too few programs are valid for this test to mean much")
	}
}
