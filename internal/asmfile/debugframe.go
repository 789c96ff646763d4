package asmfile

import (
	"debug/elf"
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// callFrames is what the .cfi_ directives say, for a debugger that walks the stack.
type callFrames struct {
	sections []string // nil for the default
	done     []*frame
	open     *frame
}

// A frame describes one function.
type frame struct {
	item       int
	start      *Symbol
	size, last int // in bytes from start: of the function, and to where the program has come
	program    []byte
	offset     int64   // of the frame's address from its register
	remembered []int64 // offsets
}

// The opcodes of DWARF's call frame instructions. The first three hold a small operand.
const (
	frameAdvance, frameOffset, frameRestore = 0x40, 0x80, 0xc0

	frameAdvance1, frameAdvance2, frameAdvance4 = 2, 3, 4

	frameOffsetExtended, frameRestoreExtended, frameUndefined, frameSameValue = 5, 6, 7, 8
	frameRegister, frameRememberState, frameRestoreState                      = 9, 10, 11
	frameDefine, frameDefineRegister, frameDefineOffset                       = 12, 13, 14
	frameOffsetSigned, frameDefineInSpace                                     = 0x11, 0x30

	smallOperands = 64
	returnAddress = 16 // DWARF's number for the program counter
)

func (a *assembler) describeFrame(s *scanner, name string) {
	f := a.frames.open
	switch {
	case !a.Object:
		s.SkipRest()
	case name == ".cfi_sections":
		a.frames.sections = []string{}
		s.each(func() { a.frames.sections = append(a.frames.sections, s.Name()) })
	case name == ".cfi_startproc":
		if s.Accept("simple"); f != nil {
			s.Fail(whole, "the last .cfi_startproc has no .cfi_endproc")
		}
		a.frames.open = &frame{item: a.current(), start: a.here()}
	case f == nil || f.start.Section != a.part.section:
		s.Fail(whole, "%.60s has no .cfi_startproc in this section", name)
	case name == ".cfi_endproc":
		f.size, a.frames.done, a.frames.open = a.part.offset()-f.start.Offset, append(a.frames.done, f), nil
	default:
		f.advanceTo(a.part.offset() - f.start.Offset)
		f.add(s, name)
	}
}

func (f *frame) advanceTo(offset int) {
	words := int64(offset-f.last) / wordSize
	switch f.last = offset; {
	case words <= 0:
	case words < smallOperands:
		f.program = append(f.program, frameAdvance|byte(words))
	case words <= math.MaxUint8:
		f.program = append(f.program, frameAdvance1, byte(words))
	case words <= math.MaxUint16:
		f.program = append(append(f.program, frameAdvance2), littleEndian(words, 2)...)
	default:
		f.program = append(append(f.program, frameAdvance4), littleEndian(words, 4)...)
	}
}

func (f *frame) write(opcode byte, operands ...int64) {
	f.program = append(f.program, opcode)
	for _, n := range operands {
		f.program = appendULEB(f.program, n)
	}
}

func (f *frame) add(s *scanner, name string) {
	next := func() int64 {
		defer s.Accept(",")
		return s.Expr()
	}
	switch name[len(".cfi_"):] {
	case "def_cfa":
		register := next()
		f.offset = next()
		f.write(frameDefine, register, f.offset)
	case "llvm_def_aspace_cfa":
		register := next()
		f.offset = next()
		f.write(frameDefineInSpace, register, f.offset, next())
	case "def_cfa_register":
		f.write(frameDefineRegister, next())
	case "def_cfa_offset":
		f.offset = next()
		f.write(frameDefineOffset, f.offset)
	case "adjust_cfa_offset":
		f.offset += next()
		f.write(frameDefineOffset, f.offset)
	case "offset":
		f.save(next(), next())
	case "rel_offset":
		f.save(next(), next()-f.offset)
	case "restore":
		if register := next(); register < smallOperands {
			f.write(frameRestore | byte(register))
		} else {
			f.write(frameRestoreExtended, register)
		}
	case "undefined":
		f.write(frameUndefined, next())
	case "same_value":
		f.write(frameSameValue, next())
	case "register":
		f.write(frameRegister, next(), next())
	case "remember_state":
		f.remembered = append(f.remembered, f.offset)
		f.write(frameRememberState)
	case "restore_state":
		if last := len(f.remembered) - 1; last >= 0 {
			f.offset, f.remembered = f.remembered[last], f.remembered[:last]
		}
		f.write(frameRestoreState)
	case "escape":
		s.each(func() { f.write(byte(s.Expr())) })
	default:
		s.Fail(whole, "the directive %.40q is not supported", name)
	}
}

// save says where in the frame a register is kept.
func (f *frame) save(register, offset int64) {
	switch words := offset / wordSize; {
	case words < 0:
		f.write(frameOffsetSigned, register)
		f.program = appendSLEB(f.program, words)
	case register < smallOperands:
		f.write(frameOffset|byte(register), words)
	default:
		f.write(frameOffsetExtended, register, words)
	}
}

func (a *assembler) addFrameSections() {
	if f := a.frames.open; f != nil {
		a.Items[f.item].Err = a.Items[f.item].errorf(0, ".cfi_startproc has no .cfi_endproc")
	}
	if a.frames.sections == nil {
		a.frames.sections = []string{".eh_frame"}
	}
	if len(a.frames.done) > 0 && slices.Contains(a.frames.sections, ".eh_frame") {
		header := impliedBy(".eh_frame")
		header.Flags = elf.SHF_ALLOC
		a.within(a.sectionFor(sectionKey{name: header.Name}, header), 0, a.emitUnwindTable)
	}
	if len(a.frames.done) > 0 && slices.Contains(a.frames.sections, ".debug_frame") {
		a.within(a.sectionNamed(".debug_frame"), 0, a.emitDebugFrames)
	}
}

// emitEntry emits one entry of a table of frames, after its length.
func (a *assembler) emitEntry(align int, emit func()) {
	a.part.section.Align = max(a.part.section.Align, align)
	a.emitCounted(func() {
		emit()
		a.emit(make([]byte, padding(a.part.offset(), align))...)
	})
}

func (a *assembler) emitDebugFrames() {
	const version, addressSize = 4, 8
	shared := a.here()
	a.emitEntry(addressSize, func() { a.emit(0xff, 0xff, 0xff, 0xff, version, 0, addressSize, 0, wordSize, wordSize, returnAddress) })
	for _, f := range a.frames.done {
		a.emitEntry(addressSize, func() {
			a.emitAddress(shared, wordSize)
			a.emitAddress(f.start, addressSize)
			a.emit(append(littleEndian(int64(f.size), addressSize), f.program...)...)
		})
	}
}

// emitUnwindTable is emitDebugFrames for a table that is loaded, and so holds distances in place of addresses.
func (a *assembler) emitUnwindTable() {
	const version, relativeWord = 1, 0x1b
	shared := a.part.offset()
	a.emitEntry(wordSize, func() { a.emit(0, 0, 0, 0, version, 'z', 'R', 0, wordSize, wordSize, returnAddress, 1, relativeWord) })
	for i, f := range a.frames.done {
		a.emitEntry(wordSize<<asmtext.Bit(i == len(a.frames.done)-1), func() {
			a.emit(littleEndian(int64(a.part.offset()-shared), wordSize)...)
			distance := asmtext.Value{Plus: f.start, Minus: a.here()}
			a.emitLater(0, wordSize, asmtext.Late(func() (asmtext.Value, error) { return distance, nil }))
			a.emit(append(append(littleEndian(int64(f.size), wordSize), 0), f.program...)...)
		})
	}
}
