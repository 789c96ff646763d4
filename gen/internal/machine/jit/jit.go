// Package jit compiles micro-operations that run often to the host's machine code,
// with AVX-512 or AVX2.
//
// The code keeps results in the host's registers from one operation to the next, so
// a value that is soon overwritten never reaches memory. It knows no
// instruction, only the commonest primitives and the usual ways to access memory.
// For all else it stores what it holds and jumps to the operation's handler in
// package vector. The handlers in turn jump back, because wherever the code can be
// entered, its address replaces the operation's Handler.
package jit

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// Code is operations of which some lead into machine code. That lasts as long as the
// Code is reachable. It needs a frame in which the host can do f32 arithmetic and no
// VGPR is moved, and it does not stop at the frame's End.
type Code struct{ Ops []micro.Op }

// maxOps limits the code for one body of operations, to some 30 MB. The rest of them keep their handlers.
const maxOps = 1 << 16

// Compile compiles operations that have their handlers, for waves of so many lanes. With
// logs, it logs loads and leaves other accesses to the caller. It returns nil if the
// host cannot run such code.
func Compile(ops []micro.Op, constants *micro.Constants, lanes int, logs bool) *Code {
	if ops[0].Handler == 0 {
		return nil
	}
	return compileFor(hostFor(hasAVX512), ops, constants, lanes, logs)
}

// GODEBUG=cpu.avx512f=off leaves AVX2, which every host with handlers has.
var hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL

func compileFor(h host, ops []micro.Op, constants *micro.Constants, lanes int, logs bool) *Code {
	code := &Code{Ops: slices.Clone(ops)}
	c := &compiler{host: h, ops: code.Ops, lanes: lanes, chunks: lanes / h.chunkLanes, logs: logs, split: map[micro.Ref]bool{},
		targets: map[int][2]x86.Label{}, resumes: map[int]x86.Label{}, fallbacks: map[int]func(){}, entries: map[int]x86.Label{}}
	c.constants.UseConstants(constants)
	c.pool = pool{label: c.NewLabel(), pairs: map[[2]uint32]x86.Operand{}, vectors: map[micro.Register]x86.Operand{}}
	if !h.isWide {
		c.AVX2 = &x86.AVX2{Scratch: x86.R(15), Zeros: c.filled(0), Ones: c.filled(1<<32 - 1)}
	}
	c.compile()
	text, err := mapCode(c.Finish())
	if err != nil {
		return nil
	}
	runtime.AddCleanup(code, unmapCode, text)
	for at, entry := range c.entries {
		code.Ops[at].Handler = uintptr(unsafe.Pointer(&text[c.Offset(entry)]))
	}
	return code
}

// The general registers. The first two are those of the handlers, and AX, BX, CX, DX, SI and spare are free.
var (
	frame   = x86.DI
	current = x86.SI

	vgprs, agprs, temporaries, literals = x86.R(8), x86.R(9), x86.R(10), x86.R(11)
	sgprs, specials, scalarTemporaries  = x86.R(12), x86.R(13), x86.R(15)
	spare                               = x86.R(14)
)

var aFrame micro.Frame

func inFrame(offset uintptr) x86.Operand { return x86.At(frame, int(offset)) }

type compiler struct {
	x86.Assembler
	host
	held // at the end of the code so far

	ops           []micro.Op
	constants     micro.Frame
	lanes, chunks int
	logs          bool

	at        int  // the operation being compiled
	reachable bool // the code so far can go on to it
	clock     int  // counts uses of the host's registers
	pool      pool
	split     map[micro.Ref]bool // scalar words that were last stored singly

	version   version
	targets   map[int][2]x86.Label // of jumps, in each version
	resumes   map[int]x86.Label    // where fullExec goes on after a handler
	fallbacks map[int]func()       // what leads to anyExec after an operation that writes EXEC
	skips     []skip               // that have not ended, innermost last
	entries   map[int]x86.Label
	cold      []func() // code for what is unusual, which goes after the rest
}

type version int

const (
	anyExec version = iota
	fullExec
)

// A skip is where a Skip leads, and what the host's registers hold if it is taken.
type skip struct {
	to    int
	label x86.Label
	held  held
}

// compile makes two versions of the code: one for any EXEC, and a quicker one for when every
// lane is active. A wave changes to the second where a block starts, and back when EXEC does.
func (c *compiler) compile() {
	for at := range c.ops {
		if op := &c.ops[at]; op.Form == micro.Jump && !op.Portable {
			c.targets[at+int(op.Distance)] = [2]x86.Label{c.NewLabel(), c.NewLabel()}
		}
	}
	live := liveTemporaries(c.ops, c.lanes)
	for _, c.version = range []version{anyExec, fullExec} {
		for c.at, c.reachable = 0, false; c.at < len(c.ops); c.at++ {
			op := &c.ops[c.at]
			emit := c.emitter(op)
			c.arrive(emit != nil)
			if emit != nil {
				emit(op)
				c.forgetDead(&live[c.at])
				c.followExec(op)
			} else if c.reachable {
				c.leave()
			}
			if op.Form == micro.Atomic {
				c.at += int(op.Distance) - 1 // the machine runs these, and must be able to stop after them
			}
		}
		for i := 0; i < len(c.cold); i++ {
			c.cold[i]()
		}
		c.cold = nil
	}
	c.Data(c.pool.label, c.pool.words)
}

// emitter returns the function that compiles an operation, or nil if its handler is to perform it.
func (c *compiler) emitter(op *micro.Op) func(*micro.Op) {
	if c.at >= maxOps {
		return nil
	}
	switch op.Form {
	case micro.Lanes:
		return c.lanesEmitter(op)
	case micro.Broadcast:
		return c.broadcast
	case micro.Once:
		return c.scalarEmitter(op)
	case micro.ReadLane:
		return c.readLane
	case micro.Skip:
		return c.skip
	case micro.Jump:
		if !op.Portable {
			return c.jump
		}
	case micro.Load, micro.Store, micro.LoadOnce:
		return c.accessEmitter(op)
	case micro.Note:
		return c.note
	case micro.Guard:
		return c.guard
	}
	return nil
}

// arrive joins the ways that lead to the current operation.
func (c *compiler) arrive(isCompiled bool) {
	targets, isTarget := c.targets[c.at]
	endsSkip := func() bool { return len(c.skips) > 0 && c.skips[len(c.skips)-1].to == c.at }
	if !c.reachable && (isCompiled || isTarget || endsSkip()) {
		c.held, c.reachable = held{}, true
		if c.version == anyExec {
			c.enter(c.at)
			c.become(&c.atBlock)
			c.resumes[c.at] = c.NewLabel()
			full, _ := c.testFull()
			c.JumpIf(full, c.resumes[c.at])
		} else {
			c.Place(c.resumes[c.at])
			c.held = c.atBlock
		}
	}
	for ; endsSkip(); c.skips = c.skips[:len(c.skips)-1] {
		s := &c.skips[len(c.skips)-1]
		c.become(&s.held)
		c.Place(s.label)
	}
	if isTarget {
		c.become(&c.atBlock)
		c.Place(targets[c.version])
		if c.reenter(c.at); c.version == anyExec {
			full, _ := c.testFull()
			c.JumpIf(full, targets[fullExec])
		}
	}
}

// followExec leads back to the version for any EXEC, if an operation has switched lanes off.
func (c *compiler) followExec(op *micro.Op) {
	switch {
	case !writesExec(op, c.lanes):
	case c.version == anyExec:
		here, wanted := c.NewLabel(), c.held
		c.Place(here)
		c.fallbacks[c.at] = func() {
			c.become(&wanted)
			c.Jump(here)
		}
	default:
		_, notFull := c.testFull()
		c.JumpIf(notFull, c.later(c.fallbacks[c.at]))
	}
}

func writesExec(op *micro.Op, lanes int) (writes bool) {
	op.Writes(lanes, func(r micro.Ref) { writes = writes || r == micro.Exec || r == micro.Exec.Plus(1) })
	return writes
}

// enter makes the code that follows the way in from handlers to an operation.
func (c *compiler) enter(at int) {
	c.entries[at] = c.NewLabel()
	c.Place(c.entries[at])
	for _, bank := range [...]micro.Bank{micro.Src0VGPRs, micro.AGPRs, micro.VectorTemporaries, micro.SGPRs, micro.Specials, micro.ScalarTemporaries} {
		c.Do(x86.Mov, x86.W64, baseOf(bank), inFrame(unsafe.Offsetof(aFrame.Banks)).Plus(8*int(bank)))
	}
	c.AddressOf(literals, c.pool.label)
}

// reenter is enter in the middle of the code. That way in loads what the host's registers hold here.
func (c *compiler) reenter(at int) {
	if c.version == fullExec {
		return
	}
	here, wanted := c.NewLabel(), c.held
	c.Place(here)
	c.cold = append(c.cold, func() {
		if _, exists := c.entries[at]; !exists {
			c.held = held{}
			c.enter(at)
			c.become(&wanted)
			c.Jump(here)
		}
	})
}

// leave leaves the current operation to its handler.
func (c *compiler) leave() {
	c.storeAll()
	c.Set(current, uint64(uintptr(unsafe.Pointer(&c.ops[c.at]))))
	c.Set(x86.AX, uint64(c.ops[c.at].Handler))
	c.JumpTo(x86.AX)
	c.reachable = false
}

// later returns the label of code that body will append out of the way, starting with what is held now.
func (c *compiler) later(body func()) x86.Label {
	label, at, now := c.NewLabel(), c.at, c.held
	c.cold = append(c.cold, func() {
		c.Place(label)
		c.at, c.held = at, now
		body()
	})
	return label
}

func (c *compiler) skip(op *micro.Op) {
	taken := c.testNowhere(op.Args[0].Lo, op.Inverted, op.Mask)
	s := skip{to: c.at + int(op.Distance), label: c.NewLabel(), held: c.held}
	c.JumpIf(taken, s.label)
	c.skips = append(c.skips, s)
}

func (c *compiler) jump(op *micro.Op) {
	to := c.at + int(op.Distance)
	take := func() {
		fuel := inFrame(unsafe.Offsetof(aFrame.Fuel))
		if op.Repeats != 0 {
			c.DoConstant(x86.Sub, x86.W64, fuel, op.Repeats)
		}
		if op.Repeats > 0 {
			c.JumpIf(x86.Negative, c.later(func() {
				c.DoConstant(x86.Add, x86.W64, fuel, op.Repeats)
				c.leave()
			}))
		}
		c.forgetOverwritten(to)
		c.become(&c.atBlock)
		c.Jump(c.targets[to][c.version])
	}
	if op.Mask.IsConstant() && c.isEveryLane(op.Mask) && !op.Inverted {
		take()
		c.reachable = false
		return
	}
	notTaken := c.NewLabel()
	if c.testMask(op.Mask); op.Inverted {
		c.JumpIf(x86.NotZero, notTaken)
	} else {
		c.JumpIf(x86.Zero, notTaken)
	}
	now := c.held
	take()
	c.held = now
	c.Place(notTaken)
}
