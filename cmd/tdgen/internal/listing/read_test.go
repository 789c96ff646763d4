package listing_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/listing"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

// smallObject returns an ELF file for gfx900 that has some words of code at address 0x100.
func smallObject(t *testing.T, machine elf.Machine, words ...uint32) []byte {
	const names, headerSize, sections = "\x00.text\x00", 64, 3
	const namesAt = headerSize * (1 + sections)
	var file bytes.Buffer
	for _, part := range []any{
		elf.Header64{
			Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_DYN), Machine: uint16(machine), Version: 1,
			Flags: 0x12c, Shoff: headerSize, Ehsize: headerSize, Shentsize: headerSize, Shnum: sections, Shstrndx: 1,
		},
		elf.Section64{},
		elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint64(len(names))},
		elf.Section64{
			Name: 1, Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_EXECINSTR), Addr: 0x100,
			Off: namesAt + uint64(len(names)), Size: uint64(4 * len(words)),
		},
		[]byte(names), words,
	} {
		if err := binary.Write(&file, binary.LittleEndian, part); err != nil {
			t.Fatal(err)
		}
	}
	return file.Bytes()
}

func list(tb testing.TB, w io.Writer, name string, object *codeobject.Object, target *isa.Target, style listing.Style) (undecoded int) {
	tb.Helper()
	l := listing.New(w, style)
	if err := l.Object(name, object, func(int) (*isa.Target, error) { return target, nil }); err != nil {
		tb.Fatal(err)
	}
	return l.Undecoded
}

func gfx900(t *testing.T) *isa.Target {
	target, err := amdgpu.NewTarget("gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestListGoesOnPastData(t *testing.T) {
	object, err := codeobject.Read(smallObject(t, elf.EM_AMDGPU, 0xbe8000ff, 0x1234, 0xffffffff, 0xbf810000, 0xbe8000ff))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if undecoded := list(t, &got, "small", object, gfx900(t), listing.Objdump); undecoded != 2 || object.Processor != "gfx900" {
		t.Errorf("got %d words of data for %q, want 2 for gfx900", undecoded, object.Processor)
	}
	want := `
small:	file format elf64-amdgpu

Disassembly of section .text:

0000000000000100 <.text>:
	s_mov_b32 s0, 0x1234                                       // 000000000100: BE8000FF 00001234
	.long 0xffffffff                                           // 000000000108: FFFFFFFF
	s_endpgm                                                   // 00000000010C: BF810000
	.long 0xbe8000ff                                           // 000000000110: BE8000FF
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReadRefusesBadFiles(t *testing.T) {
	if _, err := codeobject.Read(smallObject(t, elf.EM_X86_64, 0)); err == nil || !strings.Contains(err.Error(), "EM_X86_64") {
		t.Errorf("got %v, want the machine named", err)
	}
	file, target := smallObject(t, elf.EM_AMDGPU, 0xbf810000), gfx900(t)
	for n := range file {
		if _, err := codeobject.Read(file[:n]); err == nil {
			t.Errorf("the first %d of %d bytes are accepted", n, len(file))
		}
		damaged := bytes.Clone(file)
		damaged[n] = 0xff
		if object, err := codeobject.Read(damaged); err == nil {
			list(t, io.Discard, "", object, target, listing.Objdump)
			list(t, io.Discard, "", object, target, listing.Labelled)
		}
	}
}
