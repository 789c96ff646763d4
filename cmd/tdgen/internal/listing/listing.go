// Package listing disassembles code objects and raw machine code.
package listing

import (
	"bufio"
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Style is a form of listing.
type Style int

// The styles.
const (
	Objdump  Style = iota // as llvm-objdump -d prints
	Source                // assembly that gives the same bytes again
	Labelled              // Source, with a label for each branch's target
)

// commentColumn is where the address goes, counting the leading tab as one.
const commentColumn = 60

const padding = "                                                                "

// A Lister writes listings, whose labels all differ.
type Lister struct {
	Undecoded int // words that were not instructions of the target, and are shown as data

	w     *bufio.Writer
	style Style
	line  []byte
	taken map[string]int // how many labels have asked for each name

	// The section being listed.
	code   []byte
	origin uint64
	runs   []run
	labels map[uint64]string // for branches to name
}

// A run is the bytes from one symbol to the next, or a kernel's header.
type run struct {
	name       string // "" if it continues the one before
	start, end int
	target     *isa.Target // nil for data
}

// New returns a Lister that writes to w.
func New(w io.Writer, style Style) *Lister {
	return &Lister{w: bufio.NewWriterSize(w, 1<<16), style: style, taken: map[string]int{}}
}

// Raw lists machine code that starts at address 0.
func (l *Lister) Raw(code []byte, target *isa.Target) error {
	l.code, l.origin, l.runs = code, 0, []run{{end: len(code), target: target}}
	l.listSource()
	return l.w.Flush()
}

// Object lists an object, which is called name. It asks for a target with each
// wave size that a kernel has, or with 0 if there are no kernels.
func (l *Lister) Object(name string, o *codeobject.Object, targetFor func(waveSize int) (*isa.Target, error)) error {
	kernels, _ := o.Kernels() // code can be listed even if it cannot be launched
	waveSizes, usual := map[uint64]int{}, 0
	for _, k := range kernels {
		waveSizes[k.Entry], usual = k.Descriptor.WaveSize, cmp.Or(usual, k.Descriptor.WaveSize)
	}
	targets := map[int]*isa.Target{}
	for _, size := range append([]int{usual}, slices.Collect(maps.Values(waveSizes))...) {
		if targets[size] == nil {
			var err error
			if targets[size], err = targetFor(size); err != nil {
				return err
			}
		}
	}
	targetAt := func(address uint64) *isa.Target { return targets[cmp.Or(waveSizes[address], usual)] }

	if l.style == Objdump {
		fmt.Fprintf(l.w, "\n%s:\tfile format elf64-amdgpu\n", spell.Printable(name))
	} else {
		fmt.Fprintf(l.w, "// %q, for %s with waves of %d\n", name, targets[usual].Name(), targets[usual].WaveSize())
	}
	for _, s := range o.Sections {
		if !s.Executable || len(s.Data) == 0 {
			continue
		}
		if l.code, l.origin = s.Data, s.Address; !o.Linked {
			l.origin = 0
		}
		l.divide(s, targetAt)
		if l.style == Objdump {
			fmt.Fprintf(l.w, "\nDisassembly of section %s:\n", spell.Printable(s.Name))
			l.listAsObjdump()
		} else {
			fmt.Fprintf(l.w, "\t.section %s,\"ax\",@progbits\n", quoted(s.Name))
			l.listSource()
		}
	}
	return l.w.Flush()
}

// divide finds the runs of a section, and the symbols without a type, which branches name.
func (l *Lister) divide(s codeobject.Section, targetAt func(address uint64) *isa.Target) {
	symbols := slices.DeleteFunc(slices.Clone(s.Symbols), func(sym codeobject.Symbol) bool { return sym.Address-s.Address >= uint64(len(s.Data)) })
	l.runs, l.labels = nil, map[uint64]string{}
	if len(symbols) == 0 || symbols[0].Address != s.Address {
		first := codeobject.Symbol{Address: s.Address, Type: elf.STT_FUNC}
		if l.style == Objdump {
			first.Name = s.Name
		}
		symbols = slices.Insert(symbols, 0, first)
	}
	target := targetAt(s.Address)
	for i, sym := range symbols {
		if l.style == Objdump {
			sym.Name = spell.Printable(sym.Name)
		}
		r := run{name: sym.Name, start: int(sym.Address - s.Address), end: len(s.Data)}
		if i+1 < len(symbols) {
			r.end = int(symbols[i+1].Address - s.Address)
		}
		switch address := l.origin + uint64(r.start); sym.Type {
		case elf.STT_NOTYPE:
			l.labels[address] = cmp.Or(l.labels[address], sym.Name)
		case codeobject.KernelHeader:
			headerEnd := min(r.start+codeobject.KernelHeaderSize, r.end)
			l.runs = append(l.runs, run{name: r.name, start: r.start, end: headerEnd})
			r.name, r.start = "", headerEnd
			fallthrough
		case elf.STT_FUNC:
			target = targetAt(s.Address + uint64(r.start))
		}
		if sym.Type != elf.STT_OBJECT {
			r.target = target
		}
		l.runs = append(l.runs, r)
	}
}

func (l *Lister) listAsObjdump() {
	for _, r := range l.runs {
		if r.name != "" && r.start < r.end {
			fmt.Fprintf(l.w, "\n%016x <%s>:\n", l.origin+uint64(r.start), r.name)
		}
		for at := r.start; at < r.end; {
			at += l.listLine(at, r)
		}
	}
}

// zerosAt returns how many bytes of zeros to list as one line, or 0.
func (l *Lister) zerosAt(at, end int) int {
	if l.code[at] == 0 {
		if zeros := end - at - len(bytes.TrimLeft(l.code[at:end], "\x00")); zeros >= 8 {
			return zeros &^ 3
		}
	}
	return 0
}

// listLine writes one line for the code at an offset, and returns how many bytes it covers.
func (l *Lister) listLine(at int, r run) int {
	if zeros := l.zerosAt(at, r.end); zeros > 0 {
		fmt.Fprintln(l.w, "\t\t...")
		return zeros
	}
	b := append(l.line[:0], '\t')
	in, ok := decode(r.target, l.code[at:])
	if !ok {
		size := min(len(l.code)-at, 4)
		l.writeData(at, size, r)
		return size
	}
	b = in.Append(b)
	destination, isBranch := l.destination(in, at)
	label := ""
	if isBranch {
		label = l.labels[destination]
	}
	b = l.appendComment(withLabel(b, label), at, in.Len())
	if isBranch && label == "" && in.Format() == isa.FormatSOPP {
		b = l.appendLocation(b, destination)
	}
	l.write(b)
	return in.Len()
}

func decode(target *isa.Target, code []byte) (isa.Inst, bool) {
	if target == nil {
		return isa.Inst{}, false
	}
	in, err := target.Decode(code)
	return in, err == nil
}

func (l *Lister) destination(in isa.Inst, at int) (uint64, bool) {
	destination, direct := in.BranchTarget(l.origin + uint64(at))
	if direct { // s_add_pc_i64 takes a number of bytes, and not a label
		_, direct = in.Operand(isa.Imm)
	}
	return destination, direct
}

// withLabel puts a label, if there is one, in place of a branch's offset.
func withLabel(b []byte, label string) []byte {
	if label == "" {
		return b
	}
	return append(b[:bytes.LastIndexByte(b, ' ')+1], label...)
}

func (l *Lister) writeData(at, size int, r run) {
	if r.target != nil {
		l.Undecoded++
	}
	l.write(l.appendComment(appendData(append(l.line[:0], '\t'), l.code[at:at+size]), at, size))
}

func (l *Lister) write(b []byte) {
	l.line = append(b, '\n')
	_, _ = l.w.Write(l.line) // the error stays for Flush
}

func (l *Lister) appendComment(b []byte, at, size int) []byte {
	if len(b) < commentColumn {
		b = append(b, padding[len(b):commentColumn]...)
	}
	b = appendUpperHex(append(b, "// "...), l.origin+uint64(at), 12)
	return appendBytes(append(b, ':'), l.code[at:at+size])
}

func (l *Lister) appendLocation(b []byte, address uint64) []byte {
	i := sort.Search(len(l.runs), func(i int) bool { return l.origin+uint64(l.runs[i].start) > address }) - 1
	if i < 0 {
		return b
	}
	if l.runs[i].name == "" && i > 0 {
		i--
	}
	b = append(append(b, " <"...), l.runs[i].name...)
	if offset := address - l.origin - uint64(l.runs[i].start); offset != 0 {
		b = strconv.AppendUint(append(b, "+0x"...), offset, 16)
	}
	return append(b, '>')
}
