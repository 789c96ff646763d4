package main

import (
	"math"
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// What the registers of a memory handler hold.
var (
	data        = reg.R8 // the first register that is loaded or stored
	addressLow  = reg.R10
	addressHigh = reg.R11
	memory      = reg.R9 // plus a lane's addressLow, where it leads in the host's memory
	address     = reg.RDX
	room        = reg.RBX // the last offset in the window at which the access fits
	other       = reg.R12
)

const registerBytes = int(unsafe.Sizeof(micro.Register{}))

func memoryHandlers() {
	for _, form := range []string{"Load", "Store"} {
		for _, size := range []int{1, 2, 4, 8, 12, 16} {
			// A flat address in an aperture is in no window.
			access{form, size, false}.emit(key{form: form, name: "global", variant: size}, key{form: form, name: "flat", variant: size})
			access{form, size, true}.emit(key{form: form, name: "lds", variant: size})
		}
	}
	scalarLoad()
}

// findWindow finds the window of address, and leaves in that only the offset there.
// It jumps to the label outside unless size bytes are at that offset.
func findWindow(inLDS bool, size operand.Op) {
	window := inFrame(unsafe.Offsetof(aFrame.LDS))
	if !inLDS {
		windows := inFrame(unsafe.Offsetof(aFrame.Global))
		asm.MOVQ(address, scratch)
		asm.SHRQ(operand.U8(32), scratch)
		asm.CMPQ(scratch, windows.Offset(8))
		asm.JCC(label("outside"))
		asm.SHLQ(operand.U8(4), scratch)
		asm.ADDQ(windows, scratch)
		window = at(scratch)
	}
	asm.ANDL(address.As32(), address.As32()) // clears the high half; avo would drop a move to itself
	asm.MOVQ(window, memory)
	asm.MOVQ(window.Offset(int(unsafe.Offsetof(aFrame.LDS.Size))), room)
	asm.SUBQ(size, room)
	asm.JCS(label("outside"))
	asm.CMPQ(address, room)
	asm.JHI(label("outside"))
}

// addScalar adds 64 bits of scalar registers to address.
func addScalar(arg int) {
	asm.MOVL(resolve(argRef(arg, 0), room), room.As32())
	asm.ADDQ(room, address)
	asm.MOVL(resolve(argRef(arg, 1), room), room.As32())
	asm.SHLQ(operand.U8(32), room)
	asm.ADDQ(room, address)
}

func scalarLoad() {
	begin(key{form: "LoadOnce", name: "global"})
	asm.XORL(address.As32(), address.As32())
	addScalar(0)
	addScalar(1)
	asm.MOVL(inOp(unsafe.Offsetof(anOp.Size)), other.As32())
	findWindow(false, other)
	asm.ADDQ(address, memory)
	resolve(dstRef(0), data)
	asm.Label("word")
	asm.MOVL(at(memory).Idx(other, 1).Offset(-4), reg.EAX)
	asm.MOVL(reg.EAX, at(data).Idx(other, 1).Offset(-4))
	asm.SUBL(operand.U8(4), other.As32())
	asm.JNZ(label("word"))
	goOn()
	leaveAt("outside")
}

// An access is a Load or a Store of so many bytes in each lane.
//
// The lanes must all lead into the window of the first. If they read one place,
// or their words are side by side, that takes a few instructions for all of them.
type access struct {
	form  string
	size  int
	inLDS bool
}

func (a access) emit(keys ...key) {
	begin(keys...)
	loadMask()
	resolve(argRef(0, 0), addressLow)
	resolve(argRef(0, 1), addressHigh)
	if a.form == "Load" {
		resolve(dstRef(0), data)
	} else {
		resolve(argRef(2, 0), data)
	}
	eachHalf(func() {
		firstLow, firstHigh := a.locateFirstLane()
		asm.CMPL(lanes, operand.I8(-1))
		asm.JNE(label("scattered"))
		if a.size == 4 {
			a.contiguous(firstLow, firstHigh)
		}
		if a.form == "Load" && a.size%4 == 0 {
			a.uniform(firstLow, firstHigh)
		}
		asm.Label("scattered")
		a.checkLanes(firstHigh)
		a.laneByLane()
	})
	giveUpAt("outside")
}

// locateFirstLane finds the window of the first lane in the mask, and leaves that lane's addressLow in other.
func (a access) locateFirstLane() (low, high vec) {
	asm.TZCNTL(lanes, scratch.As32())
	asm.LEAL(at(half).Idx(scratch, 4), scratch.As32())
	low = broadcast(at(addressLow).Idx(scratch, 1))
	asm.MOVL(at(addressLow).Idx(scratch, 1), other.As32())
	if a.inLDS {
		asm.MOVL(resolve(argRef(1, 0), address), address.As32())
		asm.ADDQ(other, address)
	} else {
		high = broadcast(at(addressHigh).Idx(scratch, 1))
		asm.MOVL(at(addressHigh).Idx(scratch, 1), address.As32())
		asm.SHLQ(operand.U8(32), address)
		asm.ADDQ(other, address)
		addScalar(1)
	}
	findWindow(a.inLDS, operand.U8(a.size))
	return low, high
}

// unlessSteps jumps to a label unless each lane's address is step bytes after the one before.
func (a access) unlessSteps(step int, firstLow, firstHigh vec, to string) {
	var differences vec
	for chunk := range chunks {
		expected := firstLow
		if step != 0 {
			expected = add(firstLow, table(func(lane int) uint32 { return uint32((8*chunk + lane) * step) }))
		}
		difference := xor(expected, lanesAt(addressLow, chunk))
		if !a.inLDS {
			difference = or(difference, xor(firstHigh, lanesAt(addressHigh, chunk)))
		}
		if chunk > 0 {
			difference = or(difference, differences)
		}
		differences = difference
	}
	asm.VPTEST(differences, differences)
	asm.JNZ(label(to))
}

func (a access) contiguous(firstLow, firstHigh vec) {
	const span = 31 * 4
	a.unlessSteps(4, firstLow, firstHigh, "apart")
	asm.LEAQ(at(address).Offset(span), scratch)
	asm.CMPQ(scratch, room)
	asm.JHI(label("outside"))
	asm.CMPL(other.As32(), operand.U32(math.MaxUint32-span))
	asm.JHI(label("outside")) // the low words wrap
	for chunk := range chunks {
		from, to := at(memory).Idx(address, 1).Offset(32*chunk), lanesAt(data, chunk)
		if a.form == "Store" {
			from, to = to, from
		}
		asm.VMOVDQU(inRegister(from), to)
	}
	asm.JMP(label("next"))
	asm.Label("apart")
}

func (a access) uniform(firstLow, firstHigh vec) {
	a.unlessSteps(0, firstLow, firstHigh, "scattered")
	for word := range a.size / 4 {
		v := broadcast(at(memory).Idx(address, 1).Offset(4 * word))
		for chunk := range chunks {
			asm.VMOVDQU(v, lanesAt(data, chunk).Offset(word*registerBytes))
		}
	}
	asm.JMP(label("next"))
}

// checkLanes makes sure that every lane in the mask leads into the window, and moves memory so that their addressLow counts from it.
func (a access) checkLanes(firstHigh vec) {
	lowest, highest := other, room // the addressLow of offset 0 and of the last offset, kept within a word
	asm.SUBQ(address, lowest)
	asm.SUBQ(lowest, memory)
	asm.ADDQ(lowest, highest)
	asm.MOVL(operand.U32(math.MaxUint32), scratch.As32())
	asm.CMPQ(highest, scratch)
	asm.CMOVQGT(scratch, highest)
	asm.XORL(scratch.As32(), scratch.As32())
	asm.TESTQ(lowest, lowest)
	asm.CMOVQLT(scratch, lowest)
	asm.SUBL(lowest.As32(), highest.As32())
	start, span := broadcast(lowest.As32()), broadcast(highest.As32())
	var inside [chunks]vec
	for chunk := range inside {
		inside[chunk] = atMostUnsigned(sub(lanesAt(addressLow, chunk), start), span)
		if !a.inLDS {
			inside[chunk] = and(inside[chunk], equal(firstHigh, lanesAt(addressHigh, chunk)))
		}
	}
	gatherSigns(inside, scratch.As32())
	asm.ANDNL(lanes, scratch.As32(), scratch.As32())
	asm.JNZ(label("outside"))
}

func (a access) laneByLane() {
	addresses, registers := other, room
	asm.LEAQ(at(addressLow).Idx(half, 1), addresses)
	asm.LEAQ(at(data).Idx(half, 1), registers)
	asm.CMPL(lanes, operand.I8(-1))
	asm.JNE(label("lane"))
	const unrolled = 8
	asm.MOVL(operand.U32(32/unrolled), lanes)
	asm.Label("group")
	for lane := range unrolled {
		asm.MOVL(at(addresses).Offset(4*lane), address.As32())
		a.move(at(registers).Offset(4 * lane))
	}
	asm.ADDQ(operand.U8(4*unrolled), addresses)
	asm.ADDQ(operand.U8(4*unrolled), registers)
	asm.DECL(lanes)
	asm.JNZ(label("group"))
	asm.JMP(label("next"))

	asm.Label("lane")
	asm.TZCNTL(lanes, scratch.As32())
	asm.MOVL(at(addresses).Idx(scratch, 4), address.As32())
	asm.LEAQ(at(registers).Idx(scratch, 4), scratch)
	a.move(at(scratch))
	asm.BLSRL(lanes, lanes)
	asm.JNZ(label("lane"))
}

// move moves one lane's bytes between its registers and the memory at address.
func (a access) move(register operand.Mem) {
	place := at(memory).Idx(address, 1)
	word := asm.XMM() // no general register is free
	switch {
	case a.size == 1 && a.form == "Load":
		asm.MOVBLZX(place, address.As32())
		asm.MOVL(address.As32(), register)
	case a.size == 2 && a.form == "Load":
		asm.MOVWLZX(place, address.As32())
		asm.MOVL(address.As32(), register)
	case a.size == 1:
		asm.VMOVD(register, word)
		asm.VPEXTRB(operand.U8(0), word, place)
	case a.size == 2:
		asm.VMOVD(register, word)
		asm.VPEXTRW(operand.U8(0), word, place)
	}
	for i := range a.size / 4 {
		from, to := place.Offset(4*i), register.Offset(i*registerBytes)
		if a.form == "Store" {
			from, to = to, from
		}
		asm.VMOVD(from, word)
		asm.VMOVD(word, to)
	}
}
