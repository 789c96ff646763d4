package launch_test

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// withLibraries returns the flags that link ROCm's device libraries, which know no processor after gfx1036.
func withLibraries(t *testing.T, cpu string, flags []string) []string {
	testenv.Tool(t, "clang")
	found, _ := filepath.Glob("/usr/lib/*/amdgcn/bitcode")
	if len(found) == 0 {
		t.Fatal("Debian's rocm-device-libs is not installed")
	}
	version, wave64, abi := "1030", "off", "500"
	if len(cpu) == len("gfx900") {
		version, wave64 = "900", "on"
	}
	if strings.Contains(strings.Join(flags, " "), "version=4") {
		abi = "400"
	}
	for _, name := range []string{"opencl", "ockl", "oclc_isa_version_" + version, "oclc_wavefrontsize64_" + wave64, "oclc_abi_version_" + abi} {
		flags = append(flags, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", filepath.Join(found[0], name+".bc"))
	}
	return append(flags, "-w")
}

func compileHIP(t *testing.T, cpu, source string, flags ...string) []byte {
	t.Helper()
	args := []string{"-x", "hip", "--offload-device-only", "--offload-arch=" + cpu, "-nogpuinc", "-nogpulib", source}
	return llvmtest.Read(t, llvmtest.Make(t, "clang", append(args, flags...)...))
}

// printed runs a kernel, and returns what it prints on each stream.
func printed(t *testing.T, k *launch.Kernel, config launch.Config, args ...launch.Arg) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	config.Stdout, config.Stderr = &out, &errs
	err = k.Run(t.Context(), config, args...)
	return out.String(), errs.String(), err
}

func prints(t *testing.T, want string, k *launch.Kernel, config launch.Config, args ...launch.Arg) {
	t.Helper()
	if got, stderr, err := printed(t, k, config, args...); got != want || stderr != "" || err != nil {
		t.Errorf("got %v, and %q on standard error, and\n%swant\n%s", err, stderr, got, want)
	}
}

func TestPrintf(t *testing.T) {
	source := llvmtest.Write(t, "main.c", []byte("#include <stdio.h>\nint main() { volatile int n = -42; volatile double x = 1234.5678;\n#include \"formats.h\"\n}"))
	onHost, err := exec.CommandContext(t.Context(), llvmtest.Make(t, "clang", "-w", "-Itestdata", source)).Output()
	if err != nil {
		t.Fatal(err)
	}
	var greetings string
	for group := range 9 {
		greetings += fmt.Sprintf("%d.1\n%[1]d.51\n", group)
	}
	for _, build := range []string{
		"host.hip gfx942 -O2", "host.hip gfx1100 -O0", "host.hip gfx900 -O2 -mcode-object-version=4", "host.hip gfx1201 -O2 -mprintf-kind=buffered",
		"host.cl gfx942 -O0", "host.cl gfx1030 -O2", "host.cl gfx803 -O2 -mcode-object-version=4",
	} {
		t.Run(strings.ReplaceAll(build, " ", ""), func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(build)
			path, cpu, flags := filepath.Join("testdata", words[0]), words[1], withLibraries(t, words[1], words[2:])
			var file []byte
			if words[0] == "host.hip" {
				file = compileHIP(t, cpu, path, flags...)
				testHostCalls(t, file, !strings.Contains(build, "buffered"))
			} else {
				file = llvmtest.Read(t, llvmtest.Compile(t, cpu, path, append(flags, "-cl-std=CL2.0", "-Xclang", "-mlink-builtin-bitcode-postopt")...))
				prints(t, "1.5,2.0,3.0,4.0 -1,2,3 0xfa,0xfe 1.500000 -2\n", openCompiled(t, file, "vectors"), linear(1, 1), launch.Value[float32](1.5), launch.Value[int8](-2))
				prints(t, "name=65 hello 12345678||last\nhello name=7\n", openCompiled(t, file, "strings"), linear(1, 1), launch.Value[int32](65))
				testPartialWorkgroups(t, openCompiled(t, file, "sizes"))
			}
			prints(t, string(onHost), openCompiled(t, file, "formats"), linear(1, 1), launch.Value[int32](-42), launch.Value(1234.5678))
			greet := openCompiled(t, file, "greet")
			prints(t, greetings, greet, linear(9, 64), launch.Buffer(make([]int32, 18)))

			var stdout strings.Builder
			config := linear(9, 64)
			config.Stdout = &stdout
			if stepAll(t, greet, new(engine.Sparse), config, launch.Buffer(make([]int32, 18))); stdout.Len() != len(greetings) || !strings.Contains(stdout.String(), "8.51\n") {
				t.Errorf("in the caller's memory it prints\n%s", &stdout)
			}
		})
	}
}

func testHostCalls(t *testing.T, file []byte, returnsLength bool) {
	lengths, target := make([]int32, 2), []int32{9}
	prints(t, "0.1\n0.51\n", openCompiled(t, file, "greet"), linear(1, 64), launch.Buffer(lengths))
	if returnsLength {
		equal(t, lengths, []int32{4, 5})
	}
	prints(t, "   42 7 %d %y\n", openCompiled(t, file, "echo"), linear(1, 1), launch.Buffer([]byte("%*d %n%d %d %y\n\x00")), launch.Buffer(target))
	equal(t, target, []int32{9})

	stdout, stderr, err := printed(t, openCompiled(t, file, "asserts"), linear(9, 1), launch.Value[int32](2))
	if stdout != "before 0\nbefore 1\nbefore 2\n" || stderr != "assertion failed on line 7\n" || !errors.Is(err, engine.ErrTrap) {
		t.Errorf("a failed assertion prints %q and %q, with %v", stdout, stderr, err)
	}
	for name, service := range map[string]string{"requests": "malloc", "calls": "__ockl_call_host_function"} {
		err := openCompiled(t, file, name).Run(t.Context(), linear(1, 1), launch.Buffer([]uint64{0}))
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), service) {
			t.Errorf("%s gives %v, want an error that names %s", name, err, service)
		}
	}
}

func testPartialWorkgroups(t *testing.T, k *launch.Kernel) {
	global, block := launch.Size{X: 50, Y: 11}, launch.Size{X: 20, Y: 8}
	var want []uint32
	for y := range global.Y {
		for x := range global.X {
			width, height := []int{20, 20, 10}[x/block.X], []int{8, 3}[y/block.Y]
			want = append(want, uint32(3<<28|y/block.Y<<24|width<<16|height<<8|width*height))
		}
	}
	got := make([]uint32, len(want))
	run(t, k, launch.Config{Global: global, Block: block}, launch.Buffer(got))
	equal(t, got, want)
}

func TestWhatTheHostCannotDoIsNamed(t *testing.T) {
	source := llvmtest.Write(t, "lacks.cl", []byte(`global void *__ockl_dm_alloc(ulong);
		kernel void k(global ulong *out) { *out = (ulong)__ockl_dm_alloc(16); }
		kernel void stub(void) { printf("lost"); }`))
	file := llvmtest.Read(t, llvmtest.Compile(t, "gfx942", source, withLibraries(t, "gfx942", []string{"-O2"})...))
	fails(t, openCompiled(t, file, "k").Run(t.Context(), linear(1, 1), launch.Buffer([]uint64{0})), "the kernel calls malloc")
	fails(t, openCompiled(t, file, "stub").Run(t.Context(), linear(1, 1)), "-mlink-builtin-bitcode-postopt", "called from stub")

	flags := withLibraries(t, "gfx942", []string{"-O2", "-mcode-object-version=4"})
	file = compileHIP(t, "gfx942", "testdata/host.hip", append(flags, "-mcode-object-version=5")...)
	fails(t, openCompiled(t, file, "requests").Run(t.Context(), linear(1, 1), launch.Buffer([]uint64{0})), "oclc_abi_version is for code object version 5")
}

func TestConstructorsAndDestructors(t *testing.T) {
	source := llvmtest.Write(t, "variables.c", []byte(`volatile int n = 1;
		__attribute__((constructor(200))) void second(void) { n *= 10; }
		__attribute__((constructor(101))) void first(void) { n += 3; }
		__attribute__((destructor)) void last(void) { n = 7; }
		__attribute__((amdgpu_kernel)) void k(int *out) { *out = n++; }`))
	for _, form := range []string{"-O0", "-c", "-S"} {
		k, got := openCompiled(t, llvmtest.Read(t, llvmtest.Compile(t, "gfx942", source, "-O2", form)), ""), make([]int32, 2)
		run(t, k, linear(1, 1), launch.Buffer(got))
		run(t, k, linear(1, 1), launch.Buffer(got[1:]))
		equal(t, got, []int32{40, 41})
		err := k.Unload(t.Context(), launch.Config{})
		if n, _ := k.Variable("n"); err != nil || n[0] != 7 {
			t.Errorf("with %s, unloading leaves %v and gives %v", form, n, err)
		}
	}
}
