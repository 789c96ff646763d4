// A user's program, as written against the first release. Do not modernise it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/tdparse"

	"user/stored"
)

func main() {
	target := must(stored.NewTarget(stored.ProcessorGfx1390, "+real-true16"))
	describe(target)
	encode(target)
	execute(target)
	addOperation(target)
	wrapOperation("stored", target, stored.Semantics(), stored.OpVAbsdiffU32, "v_absdiff_u32 v2, v0, v1")
	builtIn()
	generate()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func describe(target *isa.Target) {
	builtin := stored.BuiltinAmdgcnAbsdiffU32.Builtin()
	intrinsic := builtin.Intrinsic()
	inst := intrinsic.Instructions()[0]
	fmt.Println(builtin, builtin.Attributes.Has(catalog.Const), builtin.Available(target))
	fmt.Println(intrinsic, inst.Op == stored.OpVAbsdiffU32, inst.Variants[0].Name, inst.Variants[0].Encodings[0].Opcode)
	fmt.Println(builtin.Available(must(amdgpu.NewTarget(amdgpu.ProcessorGfx1200, ""))))
	fmt.Print(must(stored.Lower(target, "llvm.amdgcn.absdiff.u32(a, 7)", lower.Options{})))
}

func encode(target *isa.Target) {
	for _, text := range []string{"v_absdiff_u32 v1, s2, 1000", "v_hypot_f32 v1, -v2, |v3|", "s_lowbit_b32 s1, s2", "s_hint 3"} {
		code := must(target.Encode(nil, must(target.Parse(text))))
		inst := must(target.Decode(code))
		src, _ := inst.Operand(isa.Src0)
		fmt.Printf("%x %v %s %#x %v\n", code, inst, inst.Format(), inst.Opcode(), src)
	}
	operands := []isa.Operand{isa.Reg(isa.VGPR, 4, 1), isa.Reg(isa.SGPR, 5, 1), isa.Const(6)}
	fmt.Println(must(target.Build(stored.OpVAdd2U32, operands, map[isa.Field]int64{isa.FieldClamp: 1})))
	_, err := target.Parse("v_nothing v0")
	fmt.Println(errors.Is(err, isa.ErrUnknown))
}

// run executes one instruction on three lanes of v0 and v1, and prints v2.
func run(w *wave.Wave, target *isa.Target, text string, v0, v1 [3]uint32) {
	w.V[2] = wave.Register{}
	copy(w.V[0][:], v0[:])
	copy(w.V[1][:], v1[:])
	check(w.Execute(must(target.Parse(text))))
	fmt.Printf("%s: %x\n", text, w.V[2][:3])
}

func floats(a, b, c float32) [3]uint32 {
	return [3]uint32{math.Float32bits(a), math.Float32bits(b), math.Float32bits(c)}
}

func execute(target *isa.Target) {
	w := stored.NewWave(target)
	all := [3]uint32{0xffffffff, 0xffffffff, 0xffffffff}
	run(w, target, "v_absdiff_u32 v2, v0, v1", [3]uint32{3, 10, 25}, [3]uint32{10, 10, 10})
	run(w, target, "v_add2_u32 v2, v0, v1", [3]uint32{1, 2, 3}, [3]uint32{4, 5, 0x80000000})
	run(w, target, "v_add2_u32 v2, v0, v1 clamp", [3]uint32{1, 2, 3}, [3]uint32{4, 5, 0x80000000})
	run(w, target, "v_hypot_f32 v2, v0, -v1", floats(3, 5, 8), floats(4, 12, 15))
	run(w, target, "v_pk_sqdiff_f16 v2, v0, v1", [3]uint32{0x42004400}, [3]uint32{0x3c003c00})
	run(w, target, "v_min_magnitude_i16 v2.h, v0.l, v1", [3]uint32{0xfffd, 9, 9}, [3]uint32{0, 4, 20})
	run(w, target, "v_exclusive_scan_mul_i32 v2, v0, v1", [3]uint32{3, 5, 7}, all)
	run(w, target, "v_exclusive_scan_total_u32 v2, v0, v1 clamp", [3]uint32{0xfffffff0, 0x20, 1}, all)
	w.Exec = 0b101
	run(w, target, "v_absdiff_u32 v2, v0, 1", [3]uint32{3, 10, 25}, all)

	w.S[2] = 0x28
	check(w.Run([]isa.Inst{must(target.Parse("s_hint 0")), must(target.Parse("s_lowbit_b32 s1, s2"))}))
	fmt.Println(w.S[1], w.SCC, w.Lanes(), w.Ended)
	fmt.Println(errors.Is(w.Check(must(target.Parse("v_popdiff_u32 v2, v0, v1"))), wave.ErrNoSemantics))

	products := make([]int32, 4)
	stored.ExclusiveScanMulI32(products, []int32{2, -3, 4, 5}, []uint32{15, 15, 15, 5}, 15)
	fmt.Println(products)
}

// addOperation gives an instruction a meaning in Go.
func addOperation(target *isa.Target) {
	popdiff := wave.Operation{
		Op: stored.OpVPopdiffU32, Kind: wave.Lanewise, Result: wave.U32, Sources: []wave.Type{wave.U32, wave.U32},
		Kernel: func(x *wave.Frame) {
			for lane := range x.Active() {
				x.Dst.Lo[lane] = uint32(bits.OnesCount32(x.Src[0].Lo[lane] ^ x.Src[1].Lo[lane]))
			}
		},
	}
	twice := wave.Operation{
		Op: stored.OpVHypotF32, Kind: wave.Lanewise, Result: wave.F32, Sources: []wave.Type{wave.F32, wave.F32},
		Kernel: func(x *wave.Frame) {
			for lane := range x.Active() {
				a, b := uint64(x.Src[0].Lo[lane]), uint64(x.Src[1].Lo[lane])
				x.Dst.Lo[lane] = uint32(x.F32.Add(a, x.F32.Add(b, b)))
			}
		},
	}
	w := wave.New(target, append(stored.Semantics(), popdiff, twice))
	run(w, target, "v_popdiff_u32 v2, v0, v1", [3]uint32{0xff, 5, 0}, [3]uint32{0x0f, 6, 0})
	run(w, target, "v_hypot_f32 v2, v0, -v1", floats(3, 5, 8), floats(1, 2, 3))
}

// wrapOperation counts the lanes that an operation computes, and changes its result.
func wrapOperation(label string, target *isa.Target, operations []wave.Operation, op isa.Op, text string) {
	entry := &operations[slices.IndexFunc(operations, func(o wave.Operation) bool { return o.Op == op })]
	inner, lanes := entry.Kernel, 0
	entry.Kernel = func(x *wave.Frame) {
		inner(x)
		for lane := range x.Active() {
			x.Dst.Lo[lane] += 0x100
			lanes++
		}
	}
	w := wave.New(target, operations)
	w.Exec = 0b011
	run(w, target, text, [3]uint32{3, 10, 25}, [3]uint32{6, 7, 8})
	fmt.Println(label, lanes, entry.Kind == wave.Lanewise, entry.Result == wave.U32, len(entry.Sources), entry.Formula != "", entry.Provenance != "")
}

func builtIn() {
	target := must(amdgpu.NewTarget(amdgpu.ProcessorGfx1310, ""))
	wrapOperation("built-in", target, amdgpu.Semantics(), amdgpu.OpVXorB32, "v_xor_b32 v2, v0, v1")
	wrapOperation("scan", target, amdgpu.Semantics(), amdgpu.OpVExclusiveScanSumU32, "v_exclusive_scan_sum_u32 v2, v0, -1")

	// A wave has only the operations that it is given.
	without := slices.DeleteFunc(amdgpu.Semantics(), func(o wave.Operation) bool { return o.Op == amdgpu.OpVXorB32 })
	fmt.Println(errors.Is(wave.New(target, without).Execute(must(target.Parse("v_xor_b32 v2, v0, v1"))), wave.ErrNoSemantics))

	w := amdgpu.NewWave(target)
	run(w, target, "v_max3_num_f32 v2, v0, -v1, 2.0", floats(1, 5, 1), floats(-3, 0, 0))
	run(w, target, "v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf", [3]uint32{1, 2, 3}, [3]uint32{})
	check(w.Run([]isa.Inst{must(target.Parse("s_endpgm")), must(target.Parse("s_mov_b32 s0, 1"))}))
	fmt.Println(w.Ended, w.S[0])

	sums := make([]int32, 4)
	amdgpu.ExclusiveScanSumI32(sums, []int32{1, 2, 3, 4}, []uint32{15, 15, 15, 15}, 15, false)
	fmt.Println(sums)
	fmt.Print(must(amdgpu.Lower(target, "llvm.bitreverse.i32(a)", lower.Options{Uniform: true})))
}

func generate() {
	ctx := context.Background()
	records := must(tdparse.Load(ctx, "AMDGPU.td", tdparse.Options{ReadFile: defs.FS.ReadFile}))
	fmt.Println(records.Def("S_MOV_B32").Value("Mnemonic").Text(), records.Def("int_bitreverse").IsA("Intrinsic"))
	pkg := must(gen.Generate(ctx, gen.Options{Package: "p", CPUs: []string{"gfx1250"}, Files: []string{"VOP3PInstructions.td"}, FileName: "p.go"}, records))
	fmt.Println(len(pkg.Files), len(pkg.Skipped), pkg.Empty)
}
