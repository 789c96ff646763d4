// Package mctool assembles files and lists machine code for the targets that
// package mc describes.
package mctool

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/asmfile"
)

// An Item is an instruction, a label or a directive, or else a fault.
type Item struct {
	Text string  // as it is written
	Inst mc.Inst // zero unless it is an instruction
	Err  *asmfile.Error

	line    asmfile.Line
	column  int
	address int
	section int
	machine *mc.Machine

	target *Item  // the label that it branches to
	at     [2]int // where Text names that label
	full   bool   // it has been found not to fit in a shorter form
}

// IsLabel reports whether the item defines a label.
func (it *Item) IsLabel() bool { return isLabel(it.Text) }

func (it *Item) failf(at int, format string, args ...any) {
	it.Inst, it.Err = mc.Inst{}, &asmfile.Error{Line: it.line, Column: it.column + at, Message: fmt.Sprintf(format, args...)}
}

type assembler struct {
	labels map[string]*Item
	code   []*Item // what is in sections of code, by address

	section      int
	sections     map[string]int // their order
	machine      *mc.Machine
	machines     map[string]*mc.Machine
	architecture Architecture
}

// Assemble assembles a file of instructions and labels. A statement with a
// fault has it in its item, and the rest is still assembled. comment is what
// starts a comment on the target. The code has the sections one after another.
func Assemble(m *mc.Machine, comment string, data []byte, architecture Architecture) (items []Item, code []byte) {
	items = statements(comment, data)
	a := &assembler{labels: map[string]*Item{}, sections: map[string]int{".text": 0}, machine: m, machines: map[string]*mc.Machine{}, architecture: architecture}
	for i := range items {
		it := &items[i]
		if it.Err == nil && !it.IsLabel() && it.Text[0] == '.' {
			a.directive(it)
		}
		if it.section, it.machine = a.section, a.machine; it.section != notCode {
			a.code = append(a.code, it)
		}
		if it.IsLabel() {
			name := strings.TrimSuffix(it.Text, ":")
			if a.labels[name] != nil {
				it.failf(0, "the label %.40q is already defined", name)
				continue
			}
			a.labels[name] = it
		}
	}
	for i := range items {
		switch it := &items[i]; {
		case it.Err != nil || it.IsLabel() || it.Text[0] == '.':
		case it.section == notCode:
			it.failf(0, "this instruction is not in a section of code: write .text before it")
		default:
			a.parse(it)
		}
	}
	slices.SortStableFunc(a.code, func(x, y *Item) int { return x.section - y.section })
	a.layOut()
	for _, it := range a.code {
		code = it.Inst.Encode(code)
	}
	return items, code
}

// compress does as LLVM's assembler does, unless RISC-V's feature for that says not to.
func (it *Item) compress(in mc.Inst) mc.Inst {
	if it.machine.Has("exact-asm") {
		return in
	}
	return it.machine.Compress(in)
}

var lastName = regexp.MustCompile(`[\s,]([\w.$]+)$`)

func (a *assembler) parse(it *Item) {
	in, err := it.machine.Parse(it.Text)
	if err == nil {
		it.Inst = it.compress(in)
		return
	}
	if at := lastName.FindStringSubmatchIndex(it.Text); at != nil && a.labels[it.Text[at[2]:]] != nil {
		it.target, it.at = a.labels[it.Text[at[2]:]], [2]int{at[2], at[3]}
		a.resolve(it, 0)
		return
	}
	it.fail(err)
}

func (it *Item) fail(err error) {
	fault, _ := errors.AsType[*mc.SyntaxError](err) // Parse gives no other
	it.failf(fault.Column-1, "%v", fault.Err)
}

// resolve assembles a branch whose label is some bytes away.
func (a *assembler) resolve(it *Item, offset int) {
	in, err := it.machine.Parse(it.Text[:it.at[0]] + strconv.Itoa(offset))
	_, isBranch := offsetOf(in)
	switch {
	case err != nil && offset != 0:
		it.failf(it.at[0], "the label is %d bytes away: %v", offset, errors.Unwrap(err))
	case err != nil:
		it.fail(err)
	case it.target.section == notCode:
		it.failf(it.at[0], "this label is not in a section of code")
	case !isBranch:
		it.failf(it.at[0], "a label can only stand for an offset in bytes from the instruction, and this operand is not known to be one")
	case it.full:
		it.Inst = in
	default:
		it.Inst = it.compress(in)
		it.full = it.Inst == in
	}
}

func offsetOf(in mc.Inst) (int64, bool) {
	for o := range in.Operands() {
		if o.Kind == mc.KindOffset {
			return o.Value, true
		}
	}
	return 0, false
}

// layOut gives each branch its offset. Branches start short and only grow, so it
// ends. After a few rounds the rest all grow at once, so it ends soon.
func (a *assembler) layOut() {
	const rounds = 16
	for round, grew := 0, true; grew; round++ {
		address := 0
		for _, it := range a.code {
			it.address = address
			address += it.Inst.Len()
		}
		grew = false
		for _, it := range a.code {
			if it.target != nil && it.Err == nil {
				size := it.Inst.Len()
				it.full = it.full || round == rounds || it.target.section != it.section
				a.resolve(it, it.target.address-it.address)
				grew = grew || it.Inst.Len() > size
			}
		}
	}
	for _, it := range a.code {
		checkAlignment(it)
	}
}
