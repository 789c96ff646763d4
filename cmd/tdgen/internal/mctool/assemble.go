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
	*mc.Machine
	items  []Item
	labels map[string]*Item
}

// Assemble assembles a file of instructions and labels. A statement with a
// fault has it in its item, and the rest is still assembled. comment is what
// starts a comment on the target.
func Assemble(m *mc.Machine, comment string, data []byte) []Item {
	a := &assembler{Machine: m, items: statements(comment, data), labels: map[string]*Item{}}
	for i := range a.items {
		if it := &a.items[i]; it.IsLabel() {
			name := strings.TrimSuffix(it.Text, ":")
			if a.labels[name] != nil {
				it.failf(0, "the label %.40q is already defined", name)
				continue
			}
			a.labels[name] = it
		}
	}
	for i := range a.items {
		switch it := &a.items[i]; {
		case it.Err != nil || it.IsLabel():
		case it.Text[0] == '.':
			checkDirective(it)
		default:
			a.parse(it)
		}
	}
	a.layOut()
	return a.items
}

// compress does as LLVM's assembler does, unless RISC-V's feature for that says not to.
func (a *assembler) compress(in mc.Inst) mc.Inst {
	if a.Has("exact-asm") {
		return in
	}
	return a.Compress(in)
}

var lastName = regexp.MustCompile(`[\s,]([\w.$]+)$`)

func (a *assembler) parse(it *Item) {
	in, err := a.Parse(it.Text)
	if err == nil {
		it.Inst = a.compress(in)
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
	in, err := a.Parse(it.Text[:it.at[0]] + strconv.Itoa(offset))
	_, isBranch := offsetOf(in)
	switch {
	case err != nil && offset != 0:
		it.failf(it.at[0], "the label is %d bytes away: %v", offset, errors.Unwrap(err))
	case err != nil:
		it.fail(err)
	case !isBranch:
		it.failf(it.at[0], "a label can only stand for an offset in bytes from the instruction, and this operand is not known to be one")
	case it.full:
		it.Inst = in
	default:
		it.Inst = a.compress(in)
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
		for i := range a.items {
			a.items[i].address = address
			address += a.items[i].Inst.Len()
		}
		grew = false
		for i := range a.items {
			if it := &a.items[i]; it.target != nil && it.Err == nil {
				size := it.Inst.Len()
				it.full = it.full || round == rounds
				a.resolve(it, it.target.address-it.address)
				grew = grew || it.Inst.Len() > size
			}
		}
	}
	for i := range a.items {
		checkAlignment(&a.items[i])
	}
}

// inertDirectives put no bytes among the instructions.
var inertDirectives = strings.Fields(`.addrsig .addrsig_sym .attribute .balign .file .global .globl .hidden .ident .loc .local
	.p2align .protected .section .size .text .type .weak`)

func checkDirective(it *Item) {
	if name := strings.Fields(it.Text)[0]; !slices.Contains(inertDirectives, name) && !strings.HasPrefix(name, ".cfi_") {
		it.failf(0, "the directive %.40q is not supported", name)
	}
}

// checkAlignment refuses to pad, since no record says which instruction does nothing.
func checkAlignment(it *Item) {
	words := strings.Fields(strings.ReplaceAll(it.Text, ",", " "))
	if len(words) < 2 || words[0] != ".p2align" && words[0] != ".balign" {
		return
	}
	n, err := strconv.ParseUint(words[1], 0, 16)
	if words[0] == ".p2align" {
		n = 1 << min(n, 32)
	}
	if err != nil || n == 0 || uint64(it.address)%n != 0 {
		it.failf(0, "this alignment needs padding, which is not supported")
	}
}
