package codeobject

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"sort"
	"strconv"

	"github.com/tdgen/tdgen/gen/isa"
)

// commentColumn is where the address goes, counting the leading tab as one.
const commentColumn = 60

const padding = "                                                                "

// List writes the disassembly of the object, which is called name. It returns
// how many words were not instructions of the target, and are shown as data.
func (o *Object) List(w io.Writer, name string, target *isa.Target) (undecoded int, err error) {
	l := lister{w: bufio.NewWriterSize(w, 1<<16), target: target}
	fmt.Fprintf(l.w, "\n%s:\tfile format elf64-amdgpu\n", name)
	for i := range o.Sections {
		l.Section = &o.Sections[i]
		l.listSection()
	}
	return l.undecoded, l.w.Flush()
}

type lister struct {
	*Section
	w         *bufio.Writer
	target    *isa.Target
	line      []byte
	labels    map[uint64]string // the symbols without a type, which branches name
	undecoded int
}

func (l *lister) listSection() {
	l.labels = map[uint64]string{}
	for _, sym := range l.symbols {
		if typeOf(sym) == elf.STT_NOTYPE && l.labels[sym.Value] == "" {
			l.labels[sym.Value] = sym.Name
		}
	}
	fmt.Fprintf(l.w, "\nDisassembly of section %s:\n", l.Name)
	for i, sym := range l.symbols {
		start, end := int(sym.Value-l.Address), len(l.Code)
		if i+1 < len(l.symbols) {
			end = int(l.symbols[i+1].Value - l.Address)
		}
		if start < end {
			fmt.Fprintf(l.w, "\n%016x <%s>:\n", sym.Value, sym.Name)
		}
		for at := start; at < end; {
			at += l.listLine(at, end, typeOf(sym) == elf.STT_OBJECT)
		}
	}
}

// listLine writes one line for the code at an offset, and returns how many bytes it covers.
func (l *lister) listLine(at, end int, isData bool) int {
	code, address := l.Code[at:], l.Address+uint64(at)
	if code[0] == 0 {
		if zeros := end - at - len(bytes.TrimLeft(code[:end-at], "\x00")); zeros >= 8 {
			fmt.Fprintln(l.w, "\t\t...")
			return zeros &^ 3
		}
	}
	b, size := append(l.line[:0], '\t'), min(len(code), 4)
	var destination uint64
	var annotate bool
	switch in, err := l.target.Decode(code); {
	case err == nil && !isData:
		b, size = in.Append(b), in.Len()
		if in.Flags()&(isa.Branch|isa.Call) != 0 {
			b, destination, annotate = l.nameDestination(b, in, address)
		}
	default:
		if b = appendData(b, code[:size]); !isData {
			l.undecoded++
		}
	}
	if len(b) < commentColumn {
		b = append(b, padding[len(b):commentColumn]...)
	}
	b = appendBytes(append(appendUpperHex(append(b, "// "...), address, 12), ':'), code[:size])
	if annotate {
		b = l.appendLocation(b, destination)
	}
	l.line = append(b, '\n')
	_, _ = l.w.Write(l.line) // the error stays for Flush
	return size
}

// nameDestination puts a label in place of a branch's offset. Without a label,
// it asks for the destination to be noted at the end of the line.
func (l *lister) nameDestination(b []byte, in isa.Inst, address uint64) (_ []byte, destination uint64, annotate bool) {
	offset, ok := in.Operand(isa.Imm)
	if !ok {
		return b, 0, false
	}
	destination = address + uint64(in.Len()) + 4*offset.Value
	if label := l.labels[destination]; label != "" {
		return append(b[:bytes.LastIndexByte(b, ' ')+1], label...), 0, false
	}
	return b, destination, in.Format() == isa.FormatSOPP
}

func (l *lister) appendLocation(b []byte, address uint64) []byte {
	i := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].Value > address }) - 1
	if i < 0 {
		return b
	}
	b = append(append(b, " <"...), l.symbols[i].Name...)
	if offset := address - l.symbols[i].Value; offset != 0 {
		b = strconv.AppendUint(append(b, "+0x"...), offset, 16)
	}
	return append(b, '>')
}

func appendData(b, code []byte) []byte {
	if len(code) == 4 {
		return fmt.Appendf(b, ".long 0x%08x", binary.LittleEndian.Uint32(code))
	}
	separator := ".byte "
	for _, c := range code {
		b, separator = fmt.Appendf(b, "%s0x%02x", separator, c), ", "
	}
	return b
}

// appendBytes prints words, or the bytes of less than one.
func appendBytes(b, code []byte) []byte {
	for ; len(code) >= 4; code = code[4:] {
		b = appendUpperHex(append(b, ' '), uint64(binary.LittleEndian.Uint32(code)), 8)
	}
	for _, c := range code {
		b = appendUpperHex(append(b, ' '), uint64(c), 2)
	}
	return b
}

// appendUpperHex prints at least some digits. It is several times faster than package fmt.
func appendUpperHex(b []byte, v uint64, digits int) []byte {
	var buf [16]byte
	i := len(buf)
	for ; v != 0 || i > len(buf)-digits; v >>= 4 {
		i--
		buf[i] = "0123456789ABCDEF"[v&15]
	}
	return append(b, buf[i:]...)
}
