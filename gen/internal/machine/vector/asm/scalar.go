package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A scalar handler has its arguments in these, extended to 64 bits as their types
// say, and leaves its result in the first. A bool is zero or all ones.
var scalarArgs = [3]reg.GPPhysical{reg.RAX, reg.RDX, reg.RBX}

// highWord returns the word after low, which the Ref names too unless the two are apart.
func highWord(low, ref operand.Mem, apart bool) operand.Mem {
	if apart {
		return resolve(ref, reg.R9)
	}
	return low.Offset(4)
}

func loadScalar(arg int, typeName string, into reg.GPPhysical, apart bool) {
	low := resolve(argRef(arg, 0), reg.R8)
	switch typeName {
	case "i32":
		asm.MOVLQSX(low, into)
	case "u64", "i64":
		asm.MOVL(highWord(low, argRef(arg, 1), apart), into.As32())
		asm.MOVL(low, reg.R8L)
		asm.SHLQ(operand.U8(32), into)
		asm.ORQ(reg.R8, into)
	default:
		asm.MOVL(low, into.As32())
	}
}

// once emits the handlers of each signature: one for values whose words are neighbours, and if need be one for others.
func once(name string, signatures []string, compute func(isSigned bool, bits uint8)) {
	for _, signature := range signatures {
		keys, args, result := keysOf("Once", name, []string{signature})
		givesPair := result == "bool" || wordsOf(result) == 2
		for variant, apart := range []bool{false, true} {
			if apart && !givesPair && wordsOf(args[0]) == 1 {
				continue
			}
			k := keys[0]
			k.variant = variant
			begin(k)
			for i, t := range args {
				loadScalar(i, t, scalarArgs[i], apart)
			}
			compute(args[0][0] == 'i', uint8(32*wordsOf(args[0])))
			low := resolve(dstRef(0), reg.R8)
			if asm.MOVL(reg.EAX, low); givesPair {
				asm.SHRQ(operand.U8(32), reg.RAX)
				asm.MOVL(reg.EAX, highWord(low, dstRef(1), apart))
			}
			goOn()
		}
	}
}

type twoOperands = func(from, to operand.Op)

func pickBySign(isSigned bool, signed, unsigned twoOperands) twoOperands {
	if isSigned {
		return signed
	}
	return unsigned
}

func scalarHandlers() {
	a, b, c := scalarArgs[0], scalarArgs[1], scalarArgs[2]
	all := func(signature string) []string { return over(signature, "u32", "i32", "u64", "i64") }
	for _, simple := range []struct {
		name string
		emit twoOperands
	}{{"add", asm.ADDQ}, {"sub", asm.SUBQ}, {"and", asm.ANDQ}, {"or", asm.ORQ}, {"xor", asm.XORQ}} {
		once(simple.name, all("T T T"), func(bool, uint8) { simple.emit(b, a) })
	}
	once("and_not", over("T T T", "u32", "u64"), func(bool, uint8) { asm.ANDNQ(a, b, a) })
	once("bit", []string{"u32 u32 bool"}, func(bool, uint8) {
		asm.SHRXL(b.As32(), a.As32(), a.As32())
		asm.CMPL(b.As32(), operand.U8(32))
		asm.SBBL(c.As32(), c.As32())
		asm.ANDL(c.As32(), a.As32())
		asm.ANDL(operand.U8(1), a.As32())
		asm.NEGQ(a)
	})
	once("reinterpret", over("T T", "u32", "u64"), func(bool, uint8) {})
	once("mul", all("T T T"), func(bool, uint8) { asm.IMULQ(b, a) })
	once("mul_high", over("T T T", "u32", "i32"), func(bool, uint8) {
		asm.IMULQ(b, a)
		asm.SHRQ(operand.U8(32), a)
	})
	once("select", []string{"bool u32 u32 u32"}, func(bool, uint8) {
		asm.TESTL(a.As32(), a.As32())
		asm.MOVQ(c, a)
		asm.CMOVQNE(b, a)
	})

	// The host takes a count modulo 64.
	shift := func(emit func(count, from, to operand.Op), fill func()) {
		fill()
		emit(b, a, a)
		asm.CMPQ(b, operand.U8(64))
		asm.CMOVQCC(c, a)
	}
	zeros := func() { asm.XORL(c.As32(), c.As32()) }
	once("shl", all("T u32 T"), func(bool, uint8) { shift(asm.SHLXQ, zeros) })
	once("shr", over("T u32 T", "u32", "u64"), func(bool, uint8) { shift(asm.SHRXQ, zeros) })
	once("shr", over("T u32 T", "i32", "i64"), func(bool, uint8) {
		shift(asm.SARXQ, func() {
			asm.MOVQ(a, c)
			asm.SARQ(operand.U8(63), c)
		})
	})

	for _, test := range []struct {
		name             string
		signed, unsigned twoOperands
	}{{"eq", asm.CMOVQEQ, asm.CMOVQEQ}, {"ne", asm.CMOVQNE, asm.CMOVQNE}, {"lt", asm.CMOVQLT, asm.CMOVQCS}, {"le", asm.CMOVQLE, asm.CMOVQLS}} {
		once(test.name, all("T T bool"), func(isSigned bool, _ uint8) {
			asm.CMPQ(a, b)
			asm.MOVL(operand.U32(0), a.As32())
			asm.MOVQ(operand.I32(-1), c)
			pickBySign(isSigned, test.signed, test.unsigned)(c, a)
		})
	}
	once("min", all("T T T"), func(isSigned bool, _ uint8) {
		asm.CMPQ(a, b)
		pickBySign(isSigned, asm.CMOVQGT, asm.CMOVQHI)(b, a)
	})
	once("max", all("T T T"), func(isSigned bool, _ uint8) {
		asm.CMPQ(a, b)
		pickBySign(isSigned, asm.CMOVQLT, asm.CMOVQCS)(b, a)
	})
	once("count_ones", over("T u32", "u32", "u64"), func(bool, uint8) { asm.POPCNTQ(a, a) })
	once("trailing_zeros", over("T u32", "u32", "u64"), func(_ bool, bits uint8) {
		if bits == 32 {
			asm.TZCNTL(a.As32(), a.As32())
		} else {
			asm.TZCNTQ(a, a)
		}
	})
}
