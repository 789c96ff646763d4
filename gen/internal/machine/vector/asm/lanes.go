package main

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A number is a value in eight lanes. One of up to 32 bits has no hi.
type number struct{ lo, hi vec }

// A kernel is a primitive in all lanes.
type kernel struct {
	name string
	// Each signature is the types of the arguments and of the result, as in "u32 u32 bool".
	// All have the same widths.
	signatures []string
	compute    func(a, b, c number) number

	// needs is the formats for which the host must be able to follow MODE.
	needs []float.Format
	// suspect, if set, has its highest bit set in the lanes whose result the portable code must compute.
	suspect func(result number) vec
}

func wordsOf(typeName string) int {
	t, _ := lang.ParseType(typeName)
	return t.Words()
}

// keysOf returns a primitive's keys, and the types of its arguments and of its result.
func keysOf(form, name string, signatures []string) (keys []key, args []string, result string) {
	for _, signature := range signatures {
		types := strings.Fields(signature)
		args, result = types[:len(types)-1], types[len(types)-1]
		keys = append(keys, key{form: form, name: name, first: args[0], gives: result})
	}
	return keys, args, result
}

// withScalars are the primitives that often have a scalar argument, by the types of their first.
var withScalars = map[string]string{
	"u32": "add sub mul and or xor shl shr min max eq ne lt le bit shift_add mul_wide",
	"i32": "shr min max lt le mul_wide",
	"f32": "add sub mul fma negated_fma min max lt le",
	"u64": "add shift_add",
}

// emit emits a handler for vectors, and perhaps one more for each argument as a scalar.
func (k kernel) emit() {
	k.emitVariant(0)
	types := strings.Fields(k.signatures[0])
	if slices.Contains(strings.Fields(withScalars[types[0]]), k.name) {
		for i := range len(types) - 1 {
			k.emitVariant(i + 1)
		}
	}
}

func (k kernel) emitVariant(variant int) {
	keys, args, result := keysOf("Lanes", k.name, k.signatures)
	for i := range keys {
		keys[i].variant = variant
	}
	begin(keys...)
	scalarAt := variant - 1
	var scalar number
	if scalarAt >= 0 {
		if scalar.lo = broadcast(resolve(argRef(scalarAt, 0), reg.R8)); wordsOf(args[scalarAt]) == 2 {
			scalar.hi = broadcast(resolve(argRef(scalarAt, 1), reg.R8))
		}
	}
	for _, format := range k.needs {
		asm.CMPB(inFrame(unsafe.Offsetof(aFrame.OnHost)+uintptr(format)), operand.U8(0))
		asm.JEQ(label("leave"))
	}
	loadMask()
	for word := range wordsOf(result) {
		resolve(dstRef(word), dstPointers[word])
	}
	for i, t := range args {
		for word := range wordsOf(t) {
			if i != scalarAt && argPointers[i][word] != scratch {
				resolve(argRef(i, word), argPointers[i][word])
			}
		}
	}
	compute := func() (results [chunks]number) {
		if len(args) == 3 && wordsOf(args[2]) == 2 && scalarAt != 2 {
			resolveIntoScratch(argRef(2, 1))
		}
		for chunk := range results {
			var in [3]number
			for i, t := range args {
				if in[i].lo = lanesAt(argPointers[i][0], chunk); wordsOf(t) == 2 {
					in[i].hi = lanesAt(argPointers[i][1], chunk)
				}
			}
			if scalarAt >= 0 {
				in[scalarAt] = scalar
			}
			results[chunk] = k.compute(in[0], in[1], in[2])
		}
		return results
	}
	if result == "bool" {
		storeBools(compute)
	} else {
		storeNumbers(compute, k.suspect)
	}
	if k.needs != nil {
		leaveAt("leave")
	}
}

// resolveIntoScratch is resolve for the one pointer that has no register of its own.
func resolveIntoScratch(ref operand.Mem) {
	saved := asm.XMM()
	asm.VMOVQ(reg.RAX, saved)
	resolve(ref, reg.RAX)
	asm.MOVQ(reg.RAX, scratch)
	asm.VMOVQ(saved, reg.RAX)
}

// eachHalf runs body for each half of the wave that has lanes in the mask, and
// then goes on to the next operation. The body may jump to the label next.
func eachHalf(body func()) {
	asm.XORL(half.As32(), half.As32())
	asm.TESTL(lanes, lanes)
	asm.JZ(label("next"))
	asm.Label("half")
	body()
	asm.Label("next")
	asm.MOVL(nextLanes, lanes)
	asm.XORL(nextLanes, nextLanes)
	asm.MOVL(operand.U32(halfBytes), half.As32())
	asm.TESTL(lanes, lanes)
	asm.JNZ(label("half"))
	goOn()
}

func (n number) words() []vec {
	if n.hi == nil {
		return []vec{n.lo}
	}
	return []vec{n.lo, n.hi}
}

// storeNumbers is the rest of a handler whose pointers and mask are ready.
func storeNumbers(compute func() [chunks]number, suspect func(number) vec) {
	var results [chunks]number
	suspects := func() (v [chunks]vec) {
		for chunk, result := range results {
			v[chunk] = suspect(result)
		}
		return v
	}
	eachHalf(func() {
		results = compute()
		for chunk, result := range results {
			if results[chunk].lo = inRegister(result.lo); result.hi != nil {
				results[chunk].hi = inRegister(result.hi)
			}
		}
		if suspect != nil {
			v := suspects()
			asm.VMOVMSKPS(or(or(v[0], v[1]), or(v[2], v[3])), scratch.As32())
			asm.TESTL(scratch.As32(), scratch.As32())
			asm.JNZ(label("suspect"))
			asm.Label("sound")
		}
		asm.MOVL(inOp(unsafe.Offsetof(anOp.Spare)), scratch.As32())
		asm.ORL(lanes, scratch.As32())
		asm.INCL(scratch.As32())
		asm.JNZ(label("some"))
		for chunk, result := range results {
			for i, word := range result.words() {
				asm.VMOVDQU(word, lanesAt(dstPointers[i], chunk))
			}
		}
	})

	asm.Label("some")
	mask := broadcast(lanes)
	for chunk, result := range results {
		written := laneBits(mask, chunk)
		for i, word := range result.words() {
			dst := lanesAt(dstPointers[i], chunk)
			asm.VMOVDQU(choose(written, word, dst), dst)
		}
	}
	asm.JMP(label("next"))

	if suspect != nil {
		asm.Label("suspect")
		gatherSigns(suspects(), scratch.As32())
		asm.TESTL(lanes, scratch.As32())
		asm.JZ(label("sound"))
		jumpOut(symbol("giveUp"))
	}
}

// storeBools is storeNumbers for a mask, which is written in a half with no lanes too.
func storeBools(compute func() [chunks]number) {
	asm.XORL(half.As32(), half.As32())
	asm.Label("half")
	var holds [chunks]vec
	for chunk, result := range compute() {
		holds[chunk] = result.lo
	}
	gatherSigns(holds, scratch.As32())
	asm.ANDL(lanes, scratch.As32())
	asm.MOVL(scratch.As32(), at(dstPointers[0]))
	asm.ADDQ(operand.U8(4), dstPointers[0])
	asm.MOVL(nextLanes, lanes)
	asm.XORL(operand.U32(halfBytes), half.As32())
	asm.TESTL(half.As32(), inFrame(unsafe.Offsetof(aFrame.HighLanes)))
	asm.JNZ(label("half"))
	goOn()
}

// laneHandlers are for the operations that move words between the lanes and the scalars.
func laneHandlers() {
	start := func(k key, args int) {
		begin(k)
		loadMask()
		resolve(dstRef(0), dstPointers[0])
		for i := range args {
			resolve(argRef(i, 0), argPointers[i][0])
		}
	}
	first, second, third := argPointers[0][0], argPointers[1][0], argPointers[2][0]

	start(key{form: "Broadcast"}, 1)
	storeNumbers(func() [chunks]number {
		n := number{lo: broadcast(at(first))}
		return [...]number{n, n, n, n}
	}, nil)

	// A temporary is filled whatever the mask.
	begin(key{form: "Broadcast", variant: 1})
	word, dst := broadcast(resolve(argRef(0, 0), first)), resolve(dstRef(0), dstPointers[0])
	for chunk := range 2 * chunks {
		if chunk == chunks {
			asm.CMPL(inFrame(unsafe.Offsetof(aFrame.HighLanes)), operand.U8(0))
			asm.JEQ(label("filled"))
		}
		asm.VMOVDQU(word, dst.Offset(32*chunk))
	}
	asm.Label("filled")
	goOn()

	// The first argument of these is a bool, which holds has in its highest bit.
	conditional := func(name string, args int, compute func(holds, b, c vec) vec) {
		start(key{form: "Lanes", name: name, first: "bool", gives: "u32"}, args)
		storeNumbers(func() (results [chunks]number) {
			asm.RORXL(operand.U8(5), half.As32(), scratch.As32()) // from an offset in a register to one in a mask
			condition := broadcast(operand.Mem{Base: first, Index: scratch, Scale: 1})
			for chunk := range results {
				results[chunk].lo = compute(laneBits(condition, chunk), lanesAt(second, chunk), lanesAt(third, chunk))
			}
			return results
		}, nil)
	}
	conditional("select", 3, choose)
	conditional("add_bit", 2, func(holds, b, _ vec) vec { return add(shiftRight(holds, 31), b) })

	for _, block := range []int{8, 16, 32, 64} {
		start(key{form: "Shuffle", variant: block}, 2)
		storeNumbers(func() (results [chunks]number) {
			for chunk := range results {
				words := at(first)
				if block < 64 {
					words = lanesAt(first, chunk&^(block/8-1))
				}
				results[chunk].lo = pick(words, block, inRegister(lanesAt(second, chunk)))
			}
			return results
		}, nil)
	}

	begin(key{form: "ReadLane"})
	asm.MOVL(resolve(argRef(1, 0), second), reg.EAX)
	asm.MOVL(inFrame(unsafe.Offsetof(aFrame.Lanes)), reg.EDX)
	asm.DECL(reg.EDX)
	asm.ANDL(reg.EDX, reg.EAX)
	asm.MOVL(resolve(argRef(0, 0), first).Idx(reg.RAX, 4), reg.EAX)
	asm.MOVL(reg.EAX, resolve(dstRef(0), dstPointers[0]))
	goOn()
}

// pick returns the words that from names, among count in memory. A permute reaches
// eight, and each higher bit of from chooses between two such results.
func pick(words operand.Mem, count int, from vec) vec {
	if count == 8 {
		return binary(asm.VPERMD, from, words)
	}
	lower, upper := pick(words, count/2, from), pick(words.Offset(count/2*4), count/2, from)
	toHighestBit := map[int]uint8{16: 28, 32: 27, 64: 26}[count]
	return choose(shiftLeft(from, toHighestBit), upper, lower)
}
