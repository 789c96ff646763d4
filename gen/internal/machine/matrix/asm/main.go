// Asm writes the kernels of package matrix, with avo.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

const output = "kernels_amd64.s"

// These are the constants of the same names in package matrix.
const (
	stripsAtOnce = 4
	singleNaN    = 0xffc00000
)

var asm = build.NewContext()

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if the file is stale")
	flag.Parse()
	asm.ConstraintExpr("!purego")
	widen("widenF16", widenF16)
	widen("widenBF16", widenBF16)
	kernel{width: 16, perVector: 8, newVector: asm.YMM}.write("accumulate16")
	kernel{width: 16, perVector: 8, newVector: asm.YMM, sharesB: true}.write("accumulate16Shared")
	kernel{width: 4, perVector: 4, newVector: asm.XMM}.write("accumulate4")

	file, err := asm.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	var text []byte
	if err == nil {
		text, err = printer.NewGoAsm(printer.Config{Name: "asm"}).Print(file)
	}
	if err == nil && !*check {
		err = os.WriteFile(output, text, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
	if saved, _ := os.ReadFile(output); string(saved) != string(text) {
		log.Fatalf("%s is stale: run go generate", output)
	}
}

func function(name, signature string) {
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr(signature)
}

func parameter(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// element returns the address of an element of an array of 4-byte values.
func element(array, index reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: index, Scale: 4}
}

// widen writes a function that splits words into their halves, eight at a time.
func widen(name string, split func(words reg.VecVirtual) (low, high reg.VecVirtual)) {
	function(name, "func(numbers *float32, words *uint32, lanes int)")
	numbers, words, lanes := parameter("numbers"), parameter("words"), parameter("lanes")
	left, loaded := parameter("lanes"), asm.YMM()
	asm.Label("next")
	asm.VMOVDQU(operand.Mem{Base: words}, loaded)
	low, high := split(loaded)
	asm.VMOVDQU(low, operand.Mem{Base: numbers})
	asm.VMOVDQU(high, element(numbers, lanes))
	asm.ADDQ(operand.Imm(32), words)
	asm.ADDQ(operand.Imm(32), numbers)
	asm.SUBQ(operand.Imm(8), left)
	asm.JNZ(operand.LabelRef("next"))
	asm.VZEROUPPER()
	asm.RET()
}

func widenF16(words reg.VecVirtual) (low, high reg.VecVirtual) {
	low, high = asm.YMM(), asm.YMM()
	// Each 128 bits get their low halves first, and then the middle quadwords change places.
	order := asm.StaticGlobal("halves")
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for range 2 {
		asm.AppendDatum(operand.U64(0x0d0c_0908_0504_0100))
		asm.AppendDatum(operand.U64(0x0f0e_0b0a_0706_0302))
	}
	asm.VPSHUFB(order, words, words)
	asm.VPERMQ(operand.U8(0b11_01_10_00), words, words)
	asm.VCVTPH2PS(words.AsX(), low)
	asm.VEXTRACTI128(operand.U8(1), words, high.AsX())
	asm.VCVTPH2PS(high.AsX(), high)
	return low, high
}

func widenBF16(words reg.VecVirtual) (low, high reg.VecVirtual) {
	low, high = asm.YMM(), asm.YMM()
	asm.VPSLLD(operand.U8(16), words, low)
	asm.VPSRLD(operand.U8(16), words, high)
	asm.VPSLLD(operand.U8(16), high, high)
	return low, high
}

// A kernel adds terms to groups of strips.
type kernel struct {
	width, perVector int // the numbers in a strip, and in a vector
	newVector        func() reg.VecVirtual
	sharesB          bool // B is loaded once for a whole group
}

func (k kernel) write(name string) {
	function(name, "func(sum, a, b *float32, strips, terms *uint16, groups, depth int)")
	sum, a, b := parameter("sum"), parameter("a"), parameter("b")
	strips, terms, groups := parameter("strips"), parameter("terms"), parameter("groups")
	nan, nanBits := k.newVector(), asm.GP32()
	asm.MOVL(operand.U32(singleNaN), nanBits)
	asm.VMOVD(nanBits, nan.AsX())
	asm.VPBROADCASTD(nan.AsX(), nan)

	asm.Label("group")
	var sums [stripsAtOnce][]reg.VecVirtual
	for s := range sums {
		sums[s] = k.loadStrip(sum, operand.Mem{Base: strips, Disp: 2 * s})
	}
	steps := parameter("depth")
	asm.Label("step")
	var fromB []reg.VecVirtual
	for s := range sums {
		if s == 0 || !k.sharesB {
			fromB = k.loadStrip(b, operand.Mem{Base: terms, Disp: 4*s + 2})
		}
		fromA := k.newVector()
		asm.VBROADCASTSS(element(a, loadPlace(operand.Mem{Base: terms, Disp: 4 * s})), fromA)
		for i, vector := range sums[s] {
			asm.VFMADD231PS(fromB[i], fromA, vector)
		}
	}
	asm.ADDQ(operand.Imm(4*stripsAtOnce), terms)
	asm.DECQ(steps)
	asm.JNZ(operand.LabelRef("step"))
	for s := range sums {
		start := loadPlace(operand.Mem{Base: strips, Disp: 2 * s})
		for i, vector := range sums[s] {
			const unordered = operand.U8(3)
			isNaN := k.newVector()
			asm.VCMPPS(unordered, vector, vector, isNaN)
			asm.VBLENDVPS(isNaN, nan, vector, vector)
			asm.VMOVUPS(vector, element(sum, start).Offset(4*k.perVector*i))
		}
	}
	asm.ADDQ(operand.Imm(2*stripsAtOnce), strips)
	asm.DECQ(groups)
	asm.JNZ(operand.LabelRef("group"))
	asm.VZEROUPPER()
	asm.RET()
}

// loadPlace loads a 16-bit position in a matrix.
func loadPlace(from operand.Mem) reg.Register {
	place := asm.GP64()
	asm.MOVWQZX(from, place)
	return place
}

// loadStrip loads the strip of a matrix whose position is stored at place.
func (k kernel) loadStrip(matrix reg.Register, place operand.Mem) (vectors []reg.VecVirtual) {
	start := loadPlace(place)
	for n := 0; n < k.width; n += k.perVector {
		vector := k.newVector()
		asm.VMOVUPS(element(matrix, start).Offset(4*n), vector)
		vectors = append(vectors, vector)
	}
	return vectors
}
