package asm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/isa"
)

// A registerFile has the state of each register.
type registerFile [256]state

type state uint8

const (
	unused state = iota // so it can be given a value when the kernel starts
	freed
	taken
)

// A block is some registers that were handed out together.
type block struct {
	kernel        *Kernel
	index, dwords int
	freed         bool
}

// A Register is one or more that a kernel has handed out.
type Register interface {
	Operand
	registers() register
}

// A Variable is a pointer to a [Register], for a kernel to fill.
type Variable interface {
	kind() isa.File
	width() int // 0 for a mask
	set(register)
}

// Alloc hands out registers of any kind:
//
//	var sum asm.AGPR16
//	k.Alloc(&sum)
func (k *Kernel) Alloc(variables ...Variable) { k.alloc(draft.Caller(0), variables...) }

func (k *Kernel) alloc(at draft.Site, variables ...Variable) {
	for _, v := range variables {
		v.set(k.allocate(at, v.kind(), k.dwordsOf(v), false))
	}
}

func allocated[R any, P interface {
	*R
	Variable
}](k *Kernel) (r R) {
	k.alloc(draft.Caller(1), P(&r))
	return r
}

// VGPR hands out a vector register.
func (k *Kernel) VGPR() VGPR { return allocated[VGPR](k) }

// VGPR2 hands out a pair of vector registers.
func (k *Kernel) VGPR2() VGPR2 { return allocated[VGPR2](k) }

// VGPR4 hands out four vector registers. [Kernel.Alloc] gives other numbers of them.
func (k *Kernel) VGPR4() VGPR4 { return allocated[VGPR4](k) }

// SGPR hands out a scalar register.
func (k *Kernel) SGPR() SGPR { return allocated[SGPR](k) }

// SGPR2 hands out a pair of scalar registers.
func (k *Kernel) SGPR2() SGPR2 { return allocated[SGPR2](k) }

// SGPR4 hands out four scalar registers.
func (k *Kernel) SGPR4() SGPR4 { return allocated[SGPR4](k) }

// Mask hands out scalar registers with a bit for each lane.
func (k *Kernel) Mask() Mask { return allocated[Mask](k) }

// AllocAt is [Kernel.Alloc] for a caller that chooses the first register's number. v0 and s0 to s4 are always taken.
func (k *Kernel) AllocAt(v Variable, index int) {
	file, dwords := v.kind(), k.dwordsOf(v)
	if index < 0 || index > k.limit(file)-dwords || slices.Contains(k.files[file][index:index+dwords], taken) {
		k.fail(draft.Caller(0), fmt.Errorf("%v is taken, or does not exist", isa.Reg(file, index, dwords)))
		return
	}
	v.set(k.take(file, index, dwords))
}

// Free gives registers back, to be handed out again. To use them afterwards is an error. In
// a loop, free a register only once no later round can read what it holds.
func (k *Kernel) Free(registers ...Register) {
	for _, each := range registers {
		r := each.registers()
		_, err := r.text(k)
		if err == nil && (r.block == nil || r.dwords != r.block.dwords) {
			err = errors.New("only registers that were handed out together can be freed, and only all at once")
		}
		if k.fail(draft.Caller(0), err); err == nil {
			r.block.freed = true
			for i := range r.dwords {
				k.files[r.file][r.index+i] = freed
			}
		}
	}
}

func (k *Kernel) maskDwords() int {
	if k.draft.Target == nil {
		return 1
	}
	return k.draft.Target.WaveSize() / 32
}

func (k *Kernel) dwordsOf(v Variable) int {
	if v.width() == 0 {
		return k.maskDwords()
	}
	return v.width()
}

// limit returns how many registers of a file can be handed out.
func (k *Kernel) limit(file isa.File) int {
	switch t := k.draft.Target; {
	case file != isa.SGPR:
		return len(registerFile{})
	case t != nil && t.Generation() >= 10:
		return 106
	}
	return 102
}

// allocate finds the first registers that are free, or for an input, that have never been used.
func (k *Kernel) allocate(at draft.Site, file isa.File, dwords int, isInput bool) register {
	alignment := min(dwords, 2)
	if file == isa.SGPR && dwords > 2 {
		alignment = 4
	}
	isBusy := func(s state) bool { return s == taken || isInput && s == freed }
	for index := 0; index+dwords <= k.limit(file); index += alignment {
		if !slices.ContainsFunc(k.files[file][index:index+dwords], isBusy) {
			return k.take(file, index, dwords)
		}
	}
	k.fail(at, fmt.Errorf("the kernel has run out of %vs; give some back with Free, and declare arguments first", file))
	return register{}
}

func (k *Kernel) take(file isa.File, index, dwords int) register {
	for i := range dwords {
		k.files[file][index+i] = taken
	}
	k.draft.Registers[file] = max(k.draft.Registers[file], index+dwords)
	return register{block: &block{kernel: k, index: index, dwords: dwords}, file: file, index: index, dwords: dwords}
}
