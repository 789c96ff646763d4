package asmfile

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// undecodable stands where an instruction could not be assembled, so that labels
// keep their order and nothing runs through the gap.
const undecodable = "\xff\xff\xff\xff"

// maxHints is for how many unknown names a likely one is sought, which is slow.
const maxHints = 20

// WantsHint reports whether to search for what an unknown mnemonic meant.
func (a *assembler) WantsHint() bool {
	a.hints++
	return a.hints <= maxHints
}

func (a *assembler) instruction() *Error {
	it := &a.Items[a.current()]
	in, hole, err := a.target.ParseInFile(it.Text, a)
	if err != nil {
		a.emit([]byte(undecodable)...)
		return &Error{Line: it.Line, Column: it.Column + err.Column - 1, Message: err.Message, Cause: err.Err}
	}
	a.markLine()
	if hole != nil {
		a.fixUp(hole.Column-1, blank{it.Offset + hole.Offset, hole.Size, hole}, hole.Expr)
	}
	a.part.data, _ = a.target.Encode(a.part.data, in) // its own target can always encode it
	if a.rank(); hole != nil && hole.Branch && objfile.HasBadBranch(a.target) {
		a.avoidBadBranch(hole.Expr)
	}
	a.countRegisters(in)
	if a.Listing && hole != nil {
		it.Text = hole.Text
	} else if a.Listing {
		it.Text = in.String()
	}
	return nil
}

// avoidBadBranch puts s_nop after a branch that would have the offset which the processor gets wrong.
func (a *assembler) avoidBadBranch(to asmtext.Expr) {
	next, padded := a.here(), int64(0)
	padded = a.guess(0, func() (int64, error) {
		v, _ := to.Value() // the branch's own fixup reports any error
		label, _ := v.Plus.(*Symbol)
		isBad := label != nil && label.Section == next.Section && int64(label.Offset-next.Offset)+v.N == objfile.BadBranch*wordSize
		return padded | asmtext.Bit(isBad), nil
	})
	if padded != 0 {
		a.emit([]byte(objfile.Nop)...)
	}
}

// The symbols in which the assembler counts the registers that have been used.
var registerCounters = [...]string{isa.VGPR: ".amdgcn.next_free_vgpr", isa.SGPR: ".amdgcn.next_free_sgpr"}

func (a *assembler) countRegisters(in isa.Inst) {
	var ends [len(registerCounters)]int
	for o := range in.Operands() {
		if int(o.File) < len(ends) && !o.Implicit {
			ends[o.File] = max(ends[o.File], o.Index+o.Dwords)
		}
	}
	for file, name := range registerCounters {
		if name == "" || ends[file] == 0 {
			continue
		}
		if used, _ := a.Constant(name); int64(ends[file]) > used {
			a.assign(name, asmtext.Constant(int64(ends[file])))
		}
	}
}

func (a *assembler) predefineVersion() {
	major, minor, stepping := a.id.Version()
	for name, n := range map[string]int64{
		".amdgcn.gfx_generation_number": major, ".amdgcn.gfx_generation_minor": minor, ".amdgcn.gfx_generation_stepping": stepping,
		".option.machine_version_major": major, ".option.machine_version_minor": minor, ".option.machine_version_stepping": stepping,
	} {
		a.assign(name, asmtext.Constant(n)).predefined = true
	}
}

func (a *assembler) predefine() {
	a.predefineVersion()
	for _, file := range []isa.File{isa.VGPR, isa.SGPR} {
		a.assign(registerCounters[file], asmtext.Constant(0)).predefined = true
	}
	// These are statements, so that a listing stands on its own.
	for _, name := range slices.Sorted(maps.Keys(a.Symbols)) {
		text := ".set " + name + ", " + strconv.FormatInt(a.Symbols[name], 10)
		a.statement(Statement{Line: Line{1, text, &origin{file: "<command line>"}}, Column: 1, Text: text})
	}
}
