package mctool_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/mctool"
	"github.com/tdgen/tdgen/gen/mc"
)

// jumper has one instruction: a byte of 0x01, and a signed offset.
func jumper(t *testing.T) *mc.Machine {
	m, err := mc.NewMachine(&mc.Tables{
		Processors: []mc.Processor{{}},
		Types:      []mc.OperandType{{Kind: mc.KindOffset, Signed: true}},
		Instructions: []mc.Instruction{{
			Op: "J", Syntax: "j ${to}", Pattern: "--------00000001",
			Fields: []mc.Field{{Name: "to", Slices: []mc.Slice{{At: 8, Width: 8}}}},
		}},
	}, "", "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func only(m *mc.Machine) mctool.Reader {
	return func(string) (*mc.Machine, error) { return m, nil }
}

// object has seven bytes of code at 0x100, with the symbol f at 0x102.
func object(t *testing.T) []byte {
	const names, code = "\x00.text\x00f\x00$x\x00", "\x01\x04\x01\xfe\xff\xff\x01"
	symbols := []elf.Sym32{{}, {Name: 7, Value: 0x102, Shndx: 1}, {Name: 9, Value: 0x100, Shndx: 1}}
	const sectionsAt, symbolsAt = 52, 52 + 4*40
	const namesAt = symbolsAt + 3*elf.Sym32Size
	header := elf.Header32{Version: 1, Machine: uint16(elf.EM_RISCV), Shoff: sectionsAt, Shentsize: 40, Shnum: 4, Shstrndx: 3}
	copy(header.Ident[:], elf.ELFMAG+"\x01\x01\x01")
	var file bytes.Buffer
	for _, part := range []any{header, []elf.Section32{
		{},
		{Name: 1, Type: uint32(elf.SHT_PROGBITS), Flags: uint32(elf.SHF_EXECINSTR), Addr: 0x100, Off: namesAt + uint32(len(names)), Size: uint32(len(code))},
		{Type: uint32(elf.SHT_SYMTAB), Off: symbolsAt, Size: 3 * elf.Sym32Size, Link: 3},
		{Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint32(len(names))},
	}, symbols, []byte(names + code)} {
		if err := binary.Write(&file, binary.LittleEndian, part); err != nil {
			t.Fatal(err)
		}
	}
	return file.Bytes()
}

func TestList(t *testing.T) {
	o, err := mctool.ReadObject(object(t))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	undecoded, err := o.List(&got, "a.o", only(jumper(t)))
	want := `
a.o:	ELFCLASS32 EM_RISCV

Disassembly of section .text:

00000100 <.text>:
     100: 01 04       	j 0x104 <f+0x2>

00000102 <f>:
     102: 01 fe       	j 0x100 <.text>
     104: ff ff       	<unknown>
     106: 01          	<unknown>
`
	if diff := cmp.Diff(want, got.String()); diff != "" || undecoded != 2 || err != nil {
		t.Errorf("%d undecoded, %v:\n%s", undecoded, err, diff)
	}
}

func TestDamagedObjects(t *testing.T) {
	whole, m := object(t), jumper(t)
	for at := range whole {
		if _, err := mctool.ReadObject(whole[:at]); err == nil {
			t.Errorf("the first %d bytes were accepted", at)
		}
		for _, b := range []byte{0, 0x7f, 0xff} {
			damaged := bytes.Clone(whole)
			damaged[at] = b
			if o, err := mctool.ReadObject(damaged); err == nil {
				if _, err := o.List(io.Discard, "a.o", only(m)); err != nil {
					t.Errorf("byte %d as %#x: %v", at, b, err)
				}
			}
		}
	}
}
