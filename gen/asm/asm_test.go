package asm_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/asm"
	"github.com/tdgen/tdgen/gen/asm/link"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func newKernel(t *testing.T, name string) *amdgpu.Kernel {
	t.Helper()
	target, err := amdgpu.NewTarget("gfx1310", "")
	if err != nil {
		t.Fatal(err)
	}
	return amdgpu.NewKernel(target, name)
}

// run launches a kernel of a file, with every check on.
func run(t *testing.T, name string, kernels []link.Kernel, grid, block launch.Size, args ...launch.Arg) {
	t.Helper()
	file, err := link.CodeObject(kernels...)
	if err != nil {
		t.Fatal(err)
	}
	kernel, err := launch.Open(file, name, "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		t.Fatal(err)
	}
	if err := kernel.Run(t.Context(), launch.Config{Grid: grid, Block: block}, args...); err != nil {
		t.Fatal(err)
	}
}

func TestScanKernel(t *testing.T) {
	k := newKernel(t, "scan")
	n, data := k.Value32("n"), k.Pointer("data")
	i, offset, v := k.VGPR(), k.VGPR(), k.VGPR()
	k.VLshlrevB32(i, asm.Int(5), k.WorkgroupIDX())
	k.VAddU32(i, i, k.WorkItemIDX())
	k.VCmpGtU32(asm.VCC, n, i)
	k.If(asm.VCC, func() {
		k.VLshlrevB32(offset, asm.Int(2), i)
		k.GlobalLoadDword(v, offset, data)
		k.VExclusiveScanSumU32(v, v, asm.Int(-1))
		k.GlobalStoreDword(offset, v, data)
	})

	const used = 40
	got, want := make([]uint32, 96), make([]uint32, 96)
	for i := range got {
		switch got[i] = uint32(i*i + 1); {
		case i >= used:
			want[i] = got[i]
		case i%32 != 0:
			want[i] = want[i-1] + got[i-1]
		}
	}
	run(t, "scan", []link.Kernel{newKernel(t, "empty"), k}, launch.Size{X: 3}, launch.Size{X: 32}, launch.Value[uint32](used), launch.Buffer(got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Two waves swap values through LDS, and a loop doubles them.
func TestLDSAndLoop(t *testing.T) {
	k := newKernel(t, "swap")
	out, at, other, v := k.Pointer("out"), k.VGPR(), k.VGPR(), k.VGPR()
	k.LDS(4)
	shared := asm.Offset(k.LDS(256))
	k.VLshlrevB32(at, asm.Int(5), k.WorkItemIDY())
	k.VAddU32(v, at, k.WorkItemIDX())
	k.VLshlrevB32(at, asm.Int(2), v)
	k.VAddU32(v, k.WorkgroupIDY(), v)
	k.DsWriteB32(at, v, shared)
	k.Barrier()
	k.VXorB32(other, asm.Int(128), at)
	k.DsReadB32(v, other, shared)
	round, again := k.SGPR(), k.NewLabel()
	k.SMovB32(round, asm.Int(0))
	k.Bind(again)
	k.VAddU32(v, v, v)
	k.SAddU32(round, round, asm.Int(1))
	k.SCmpLtU32(round, asm.Int(3))
	k.SCbranchScc1(again)
	k.GlobalStoreDword(at, v, out)

	got := make([]uint32, 64)
	run(t, "", []link.Kernel{k}, launch.Size{X: 1}, launch.Size{X: 32, Y: 2}, launch.Buffer(got))
	for i, n := range got {
		if n != uint32(i^32)*8 {
			t.Fatalf("got %v", got)
		}
	}
}

func TestWaitsComeAsLateAsTheyCan(t *testing.T) {
	for manual, want := range map[bool]string{
		false: "s_load_b64 v_mov_b32 [s_wait_kmcnt 0x0] global_load_b32 global_load_b32 v_mov_b32 [s_wait_loadcnt 0x1] v_mul_f32 [s_wait_loadcnt 0x0] v_mul_f32 s_endpgm",
		true:  "s_load_b64 v_mov_b32 global_load_b32 global_load_b32 v_mov_b32 v_mul_f32 v_mul_f32 s_endpgm",
	} {
		k := newKernel(t, "k")
		if manual {
			k.ManualWaits()
		}
		p, zero, a, b, c := k.Pointer("p"), k.VGPR(), k.VGPR(), k.VGPR(), k.VGPR()
		k.VMovB32(zero, asm.Int(0))
		k.GlobalLoadDword(a, zero, p)
		k.GlobalLoadDword(b, zero, p, asm.Offset(4))
		k.VMovB32(c, asm.Float(2))
		k.VMulF32(c, c, a)
		k.VMulF32(c, c, b)
		code, err := link.Instructions(k)
		var got []string
		for _, in := range code {
			if got = append(got, in.Mnemonic()); strings.HasPrefix(in.Mnemonic(), "s_wait") {
				got[len(got)-1] = fmt.Sprint("[", in, "]")
			}
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("got %v and %v, want %s", got, err, want)
		}
	}
}

func TestOperands(t *testing.T) {
	k := newKernel(t, "k")
	k.ManualWaits()
	v, pair := k.VGPR(), k.VGPR2()
	var pinned asm.SGPR
	k.AllocAt(&pinned, 40)
	k.VMulF32(v, v.Abs().Neg(), asm.Float(2), asm.Clamp)
	k.VMulF32(v, asm.Float(1e6), pair.At(1).Neg().Neg())
	k.VMovB32(v, asm.Bits(0x7f800000))
	k.VMovB32(v, v, asm.RowShr(1), asm.BoundCtrl)
	k.GlobalAtomicAddRtnOff(v, pair, v, asm.ScopeDevice, asm.Offset(-8))
	k.SSetregImm32B32(asm.HardwareRegister{Name: "HW_REG_WAVE_MODE", Offset: 4, Size: 2}, asm.Int(3))
	k.SMovB32(pinned, asm.Exec)
	k.Wait(asm.Count{Counter: isa.LoadCnt, N: 1}, asm.Count{Counter: isa.DSCnt})
	k.Free(v)
	k.VMovB32(k.VGPR(), asm.M0)
	want := []string{
		"v_mul_f32_e64 v1, -|v1|, 2.0 clamp",
		"v_mul_f32_e32 v1, 0x49742400, v3",
		"v_mov_b32_e32 v1, 0x7f800000",
		"v_mov_b32_dpp v1, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1",
		"global_atomic_add_u32 v1, v[2:3], v1, off offset:-8 th:TH_ATOMIC_RETURN scope:SCOPE_DEV",
		"s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 4, 2), 3",
		"s_mov_b32 s40, exec_lo",
		"s_wait_loadcnt_dscnt 0x100",
		"v_mov_b32_e32 v1, m0",
		"s_endpgm",
	}
	code, err := link.Instructions(k)
	var got []string
	for _, in := range code {
		got = append(got, in.String())
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

// Each mistake is made on the line of its function.
func TestMistakesNameTheirLine(t *testing.T) {
	other := newKernel(t, "other")
	for want, mistake := range map[string]func(*amdgpu.Kernel){
		"offset must be from":        func(k *amdgpu.Kernel) { k.DsReadB32(k.VGPR(), k.VGPR(), asm.Offset(1<<20)) },
		"does not take the modifier": func(k *amdgpu.Kernel) { k.VAndB32(k.VGPR(), k.VGPR(), k.VGPR(), asm.GLC) },
		"not handed that register":   func(k *amdgpu.Kernel) { k.VMovB32(asm.VGPR{}, other.VGPR()) },
		"operand 2 of v_mov_b32":     func(k *amdgpu.Kernel) { k.VMovB32(k.VGPR(), nil) },
		"v1 has been freed":          func(k *amdgpu.Kernel) { v := k.VGPR(); k.Free(v); k.VMovB32(v, v) },
		"not within v[2:3]":          func(k *amdgpu.Kernel) { k.VMovB32(k.VGPR2().At(2), asm.Int(0)) },
		"all at once":                func(k *amdgpu.Kernel) { k.Free(k.VGPR2().At(0)) },
		"never bound":                func(k *amdgpu.Kernel) { k.SBranch(k.NewLabel()) },
		"already bound":              func(k *amdgpu.Kernel) { l := k.NewLabel(); k.Bind(l); k.Bind(l) },
		"all 64 bits":                func(k *amdgpu.Kernel) { k.VMaxNumF64(k.VGPR2(), asm.Bits(0x1000), k.VGPR2()) },
		"bytes of LDS":               func(k *amdgpu.Kernel) { k.LDS(1 << 20) },
		"has no counter":             func(k *amdgpu.Kernel) { k.Wait(asm.Count{Counter: isa.VMCnt}) },
		"is taken":                   func(k *amdgpu.Kernel) { k.AllocAt(new(asm.SGPR), 0) },
		"run out of SGPRs":           func(k *amdgpu.Kernel) { k.AllocAt(new(asm.SGPR), 50); repeat(7, func() { k.Alloc(new(asm.SGPR16)) }) },
		"out of range":               func(k *amdgpu.Kernel) { l := k.NewLabel(); k.Bind(l); repeat(1<<15, k.VNop); k.SBranch(l) },
	} {
		k := newKernel(t, "k")
		mistake(k)
		k.SEndpgm()
		entry := reflect.ValueOf(mistake).Pointer()
		file, line := runtime.FuncForPC(entry).FileLine(entry)
		_, err := link.CodeObject(k)
		if fault, ok := errors.AsType[*asm.Error](err); !ok || fault.File != file || fault.Line != line || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q on line %d", err, want, line)
		}
	}
}

func repeat(n int, do func()) {
	for range n {
		do()
	}
}

func TestTheCompilerRejectsWrongOperands(t *testing.T) {
	for _, c := range []struct {
		method         any
		index          int
		takes, refuses []any
	}{
		{(*amdgpu.Kernel).VMulF32, 1, []any{asm.VGPR{}}, []any{asm.SGPR{}, asm.VGPR2{}, asm.AGPR{}, asm.Float(1)}},
		{(*amdgpu.Kernel).VMulF32, 2, []any{asm.SGPR{}, asm.Float(1), asm.Bits(1), asm.Signed32{}}, []any{asm.Int(2), asm.SGPR2{}, asm.AGPR{}, asm.Half{}, asm.Signed64{}}},
		{(*amdgpu.Kernel).VAddU32, 2, []any{asm.Int(2)}, []any{asm.Float(2), asm.Signed32{}}},
		{(*amdgpu.Kernel).VMovB32, 2, []any{asm.Int(2), asm.Float(2)}, []any{asm.VGPR2{}}},
		{(*amdgpu.Kernel).SMovB64, 2, []any{asm.SGPR2{}, asm.Exec, asm.Int(0)}, []any{asm.SGPR{}, asm.VGPR2{}}},
		{(*amdgpu.Kernel).VCmpGtU32, 1, []any{asm.VCC}, []any{asm.VGPR{}, asm.SGPR{}}},
		{(*amdgpu.Kernel).GlobalLoadDword, 2, []any{asm.VGPR{}}, []any{asm.VGPR2{}}},
		{(*amdgpu.Kernel).SLoadDwordx4, 1, []any{asm.SGPR4{}}, []any{asm.SGPR2{}, asm.VGPR4{}}},
		{(*amdgpu.Kernel).SBranch, 1, []any{asm.Label{}}, []any{asm.Int(4)}},
	} {
		parameter := reflect.TypeOf(c.method).In(c.index)
		for i, operand := range append(c.takes, c.refuses...) {
			if got := reflect.TypeOf(operand).AssignableTo(parameter); got != (i < len(c.takes)) {
				t.Errorf("%T: it is %t that parameter %d takes %T", c.method, got, c.index, operand)
			}
		}
	}
}
