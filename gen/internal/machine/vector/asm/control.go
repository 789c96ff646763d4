package main

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// Handlers jump to one another, so they agree on what these registers hold.
var (
	frame   = reg.RDI
	current = reg.RSI // the micro.Op

	lanes     = reg.EAX  // the mask of the 32 lanes being computed
	nextLanes = reg.R14L // that of the 32 after them
	half      = reg.R13  // their offset in a register: 0 or halfBytes
	scratch   = reg.RCX

	dstPointers = [2]reg.GPPhysical{reg.R8, reg.R9}
	// The last is scratch, so it is resolved last.
	argPointers = [3][2]reg.GPPhysical{{reg.R10, reg.R11}, {reg.R12, reg.RBX}, {reg.RDX, reg.RCX}}
)

const halfBytes = 32 * 4

// The layouts of micro.Op and micro.Frame.
var (
	anOp   micro.Op
	aFrame micro.Frame
)

func inOp(offset uintptr) operand.Mem    { return operand.Mem{Base: current, Disp: int(offset)} }
func inFrame(offset uintptr) operand.Mem { return operand.Mem{Base: frame, Disp: int(offset)} }

const refBytes = unsafe.Sizeof(micro.Ref(0))

func dstRef(word int) operand.Mem { return inOp(unsafe.Offsetof(anOp.Dst) + uintptr(word)*refBytes) }

func argRef(arg, word int) operand.Mem {
	return inOp(unsafe.Offsetof(anOp.Args) + uintptr(2*arg+word)*refBytes)
}

func at(pointer reg.Register) operand.Mem { return operand.Mem{Base: pointer} }

// resolve puts in pointer the address of the register that a micro.Ref names.
func resolve(ref operand.Mem, pointer reg.GPPhysical) operand.Mem {
	asm.MOVL(ref, pointer.As32())
	asm.MOVBLZX(pointer.As8(), scratch.As32())
	asm.SHRL(operand.U8(8), pointer.As32())
	asm.ADDQ(operand.Mem{Base: frame, Index: scratch, Scale: 8, Disp: int(unsafe.Offsetof(aFrame.Banks))}, pointer)
	return at(pointer)
}

// loadMask loads the operation's Mask into lanes and nextLanes. It loads two
// words, because the processor is slow to read as one what was stored as two.
func loadMask() {
	mask := resolve(inOp(unsafe.Offsetof(anOp.Mask)), reg.R14)
	asm.MOVL(mask, lanes)
	asm.MOVL(mask.Offset(4), nextLanes)
	asm.ANDL(inFrame(unsafe.Offsetof(aFrame.HighLanes)), nextLanes)
}

// patches turn returns into jumps out of a handler, once avo has allocated its registers.
var patches []func()

func jumpOut(target operand.Op) {
	ret, err := x86.RET()
	must(err)
	asm.Instruction(ret)
	patches = append(patches, func() { ret.Opcode, ret.Operands = "JMP", []operand.Op{target} })
}

func symbol(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name, Static: true}, 0)
}

func label(name string) operand.LabelRef { return operand.LabelRef(name) }

const runSignature = "func(f, op *byte) (stop uintptr, done uint64)"

// piece starts some assembly that shares the stack frame of run.
func piece(name string) {
	asm.Function(name + "<>")
	asm.Attributes(attr.NOSPLIT | attr.NOFRAME)
	asm.SignatureExpr(runSignature)
}

// begin starts a handler, which is named after its first key.
func begin(keys ...key) {
	k := keys[0]
	name := strings.Join(strings.Fields(strings.Join([]string{k.form, k.name, k.first, k.gives}, " ")), "_")
	if k.variant != 0 {
		name += fmt.Sprint("_", k.variant)
	}
	piece(name)
	handlers = append(handlers, handler{name, keys})
}

// goOn goes on to the next operation.
func goOn() {
	asm.ADDQ(operand.U8(unsafe.Sizeof(anOp)), current)
	dispatch()
}

var dispatches int

func dispatch() {
	dispatches++
	end := fmt.Sprint("end", dispatches)
	asm.CMPQ(current, inFrame(unsafe.Offsetof(aFrame.End)))
	asm.JEQ(label(end))
	jumpOut(inOp(unsafe.Offsetof(anOp.Handler)))
	asm.Label(end)
	jumpOut(symbol("leave"))
}

// giveUpAt places the label at which a handler leaves the lanes from half on to the portable code.
func giveUpAt(name string) {
	asm.Label(name)
	jumpOut(symbol("giveUp"))
}

// leaveAt is giveUpAt for a handler that has done nothing.
func leaveAt(name string) {
	asm.Label(name)
	jumpOut(symbol("leave"))
}

// The values of MXCSR: as Go has it, and with denormal sources and results flushed.
const (
	usualMXCSR    = 0x1f80
	flushingMXCSR = usualMXCSR | 1<<6 | 1<<15
)

func setMXCSRIfFlushing(value uint32) {
	asm.CMPB(inFrame(unsafe.Offsetof(aFrame.Flushes)), operand.U8(0))
	asm.JEQ(label("keeps"))
	asm.VLDMXCSR(splat(value))
	asm.Label("keeps")
}

func controlHandlers() {
	asm.Function("run")
	asm.Attributes(attr.NOSPLIT | attr.NOFRAME)
	asm.SignatureExpr(runSignature)
	asm.Load(asm.Param("f"), frame)
	asm.Load(asm.Param("op"), current)
	setMXCSRIfFlushing(flushingMXCSR)
	dispatch()

	piece("leave")
	handlers = append(handlers, handler{"leave", []key{{}}})
	asm.XORL(half.As32(), half.As32())
	jumpOut(symbol("giveUp"))

	piece("giveUp")
	setMXCSRIfFlushing(usualMXCSR)
	asm.Store(current, asm.Return("stop"))
	asm.Comment("In the second half, the first 32 lanes are done.")
	asm.NEGL(half.As32())
	asm.SBBL(half.As32(), half.As32())
	asm.Store(half, asm.Return("done"))
	asm.VZEROUPPER()
	asm.RET()

	for variant, inverted := range []bool{false, true} {
		skipHandler(variant, inverted)
		jumpHandler(variant, inverted)
	}
}

func skipHandler(variant int, inverted bool) {
	begin(key{form: "Skip", variant: variant})
	loadMask()
	condition := resolve(argRef(0, 0), reg.R8)
	for i, mask := range []reg.Register{lanes, nextLanes} {
		if asm.MOVL(condition.Offset(4*i), reg.EDX); inverted {
			asm.ANDNL(mask, reg.EDX, mask)
		} else {
			asm.ANDL(reg.EDX, mask)
		}
	}
	asm.ORL(nextLanes, lanes)
	asm.JZ(label("skip"))
	goOn()
	asm.Label("skip")
	goByDistance()
}

func jumpHandler(variant int, inverted bool) {
	begin(key{form: "Jump", variant: variant})
	loadMask()
	if asm.ORL(nextLanes, lanes); inverted {
		asm.JZ(label("taken"))
	} else {
		asm.JNZ(label("taken"))
	}
	goOn()
	asm.Label("taken")
	asm.MOVLQSX(inOp(unsafe.Offsetof(anOp.Repeats)), scratch)
	asm.MOVL(inOp(unsafe.Offsetof(anOp.Distance)), reg.EAX)
	asm.ORL(scratch.As32(), reg.EAX)
	asm.JZ(label("leave"))
	asm.MOVQ(inFrame(unsafe.Offsetof(aFrame.Fuel)), reg.RAX)
	asm.SUBQ(scratch, reg.RAX)
	asm.JS(label("leave"))
	asm.MOVQ(reg.RAX, inFrame(unsafe.Offsetof(aFrame.Fuel)))
	goByDistance()
	leaveAt("leave")
}

func goByDistance() {
	asm.MOVLQSX(inOp(unsafe.Offsetof(anOp.Distance)), scratch)
	asm.IMUL3Q(operand.U32(unsafe.Sizeof(anOp)), scratch, scratch)
	asm.ADDQ(scratch, current)
	dispatch()
}

func listHandlers() {
	asm.Function("listHandlers")
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func(addresses *uintptr)")
	asm.Load(asm.Param("addresses"), reg.RAX)
	for i, h := range handlers {
		asm.LEAQ(symbol(h.symbol), scratch)
		asm.MOVQ(scratch, at(reg.RAX).Offset(8*i))
	}
	asm.RET()
}
