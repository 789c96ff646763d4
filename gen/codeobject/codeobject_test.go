package codeobject_test

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// pack writes values one after another, in little-endian order.
func pack(parts ...any) (data []byte) {
	for _, part := range parts {
		if text, ok := part.(string); ok {
			part = []byte(text)
		}
		data, _ = binary.Append(data, le, part)
	}
	return data
}

// smallObject returns an unlinked object for gfx900. Its kernel k starts 4 bytes
// into the code, which starts with a field for the low half of k's address.
func smallObject(metadata []byte) []byte {
	const names, headerSize = "\x00k\x00k.kd\x00", 64
	const relocations = uint32(elf.SHT_RELA) //nolint:misspell // ELF's name
	descriptor := pack(uint32(96), uint32(16), uint32(8), [44]byte{}, uint16(1<<3), [6]byte{})
	sections := []struct {
		elf.Section64
		data []byte
	}{
		{},
		{elf.Section64{Type: uint32(elf.SHT_STRTAB)}, []byte(names)},
		{elf.Section64{Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC), Addralign: 64}, descriptor},
		{elf.Section64{Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addralign: 256}, pack(uint32(0), uint32(0xbf810000))},
		{elf.Section64{Type: uint32(elf.SHT_SYMTAB), Link: 1}, pack(elf.Sym64{},
			elf.Sym64{Name: 1, Info: byte(elf.STT_FUNC), Shndx: 3, Value: 4, Size: 4}, elf.Sym64{Name: 3, Info: byte(elf.STT_OBJECT), Shndx: 2, Size: 64})},
		{elf.Section64{Type: relocations, Link: 4, Info: 2}, pack(elf.Rela64{Off: 16, Info: elf.R_INFO(1, 5), Addend: 16})},
		{elf.Section64{Type: relocations, Link: 4, Info: 3}, pack(elf.Rela64{Info: elf.R_INFO(1, 1)})},
		{elf.Section64{Type: uint32(elf.SHT_NOTE)}, pack(uint32(7), uint32(len(metadata)), uint32(32), "AMDGPU\x00\x00", metadata)},
	}
	var table, contents []byte
	for _, s := range sections {
		s.Off, s.Size = uint64(headerSize*(1+len(sections))+len(contents)), uint64(len(s.data))
		table, contents = append(table, pack(s.Section64)...), append(contents, s.data...)
	}
	return pack(elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1, 64, 1}, Type: uint16(elf.ET_REL), Machine: uint16(elf.EM_AMDGPU), Version: 1,
		Flags: 0x2c, Shoff: headerSize, Ehsize: headerSize, Shentsize: headerSize, Shnum: uint16(len(sections)), Shstrndx: 1,
	}, table, contents)
}

func goodObject() []byte {
	type object = map[string]any
	metadata, _ := msgpack.Marshal(object{"amdhsa.kernels": []object{{
		".symbol": "k.kd", ".args": []object{{".size": 8, ".offset": 0, ".value_kind": "global_buffer"}},
	}}})
	return smallObject(metadata)
}

func bundle(entry []byte) []byte {
	const id = "hipv4-amdgcn-amd-amdhsa--gfx900"
	return pack("__CLANG_OFFLOAD_BUNDLE__", uint64(1), uint64(56+len(id)), uint64(len(entry)), uint64(len(id)), id, entry)
}

// compressed returns a bundle with zlib (method 0) or zstd, that claims to hold size bytes.
func compressed(version, method uint16, data []byte, size int) []byte {
	var packed bytes.Buffer
	if method == 0 {
		w := zlib.NewWriter(&packed)
		_, _ = w.Write(data)
		w.Close()
	} else {
		packed.Write(zstd.EncodeTo(nil, data))
	}
	sizes := map[uint16]any{1: uint32(size), 2: [2]uint32{uint32(24 + packed.Len()), uint32(size)}, 3: [2]uint64{uint64(32 + packed.Len()), uint64(size)}}
	return pack("CCOB", version, method, sizes[version], uint64(0), packed.Bytes())
}

func archive(member []byte) []byte {
	return pack(fmt.Sprintf("!<arch>\n%-48s%-10d`\n", "k.o/", len(member)), member)
}

// containers returns files that hold goodObject.
func containers() [][]byte {
	plain := bundle(goodObject())
	files := [][]byte{goodObject(), plain, archive(plain)}
	for version := range uint16(3) {
		files = append(files, compressed(version+1, 0, plain, len(plain)), compressed(version+1, 1, plain, len(plain)))
	}
	return files
}

func TestSmallObjectInEachContainer(t *testing.T) {
	for _, file := range containers() {
		objects := must(codeobject.ReadAll(file, ""))(t)
		k := must(codeobject.FindKernel("", objects...))(t)
		got := fmt.Sprintf("%s %s v%d at %d: %x, LDS %d, scratch %d, %v", k.Name, k.Object.Processor, k.Object.Version, k.Entry, k.Code,
			k.Descriptor.LDSSize, k.Descriptor.ScratchSize, k.Metadata.Args[0].Kind)
		if want := "k gfx900 v3 at 260: 000081bf, LDS 96, scratch 16, global_buffer"; got != want {
			t.Errorf("%.8q: got %s, want %s", file, got, want)
		}
		if image := must(k.Object.Load(0x1_0000_1000))(t); le.Uint32(image[256:]) != 0x1104 || le.Uint64(image[16:]) != 260 {
			t.Errorf("%.8q is relocated wrongly", file)
		}
		if file[0] == 'C' || file[0] == '_' { // a linker puts one after another
			if twice := must(codeobject.ReadAll(pack(file, [13]byte{}, file, [3]byte{}), ""))(t); len(twice) != 2 {
				t.Errorf("%.8q twice has %d objects", file, len(twice))
			}
		}
	}
}

func TestBadFiles(t *testing.T) {
	plain := bundle(goodObject())
	nested := plain
	for range 10 {
		nested = archive(nested)
	}
	entry := pack(uint64(80), uint64(100), uint64(0))
	for want, file := range map[string][]byte{
		"more than the limit":        compressed(3, 1, plain, 1<<30+1),
		"does not decompress to the": compressed(3, 0, plain, len(plain)-1),
		"neither zlib nor zstd":      compressed(2, 7, plain, len(plain)),
		"shorter than its header":    pack("__CLANG_OFFLOAD_BUNDLE__", uint64(1<<62), [48]byte{}),
		"entries overlap":            pack("__CLANG_OFFLOAD_BUNDLE__", uint64(2), entry, entry, [100]byte{}),
		"containers are nested":      nested,
		"malformed archive":          archive(plain)[:100],
		"k.o: it is LLVM bitcode":    archive([]byte("BC\xc0\xde")),
		"no AMDGPU code objects":     archive([]byte("text")),
		"it is nested too deeply":    smallObject(bytes.Repeat([]byte{0x91}, 1<<20)),
		"malformed metadata":         smallObject([]byte("\x81\xaeamdhsa.kernels\xdd\x7f\xff\xff\xff")),
		"not a code object":          []byte("s_endpgm"),
	} {
		objects, err := codeobject.ReadAll(file, "")
		if err == nil {
			_, err = objects[0].Kernels()
		}
		wantError(t, err, want)
	}
	for _, file := range containers() {
		for n := range len(file) - 4 { // a stream's checksum may be missed
			if _, err := codeobject.ReadAll(file[:n], ""); err == nil {
				t.Errorf("the first %d bytes of %.8q are accepted", n, file)
			}
		}
	}
}

// use does all that can be done with a file, and checks what is promised of the results.
func use(t *testing.T, file []byte) {
	objects, _ := codeobject.ReadAll(file, "")
	for _, o := range objects {
		kernels, err := o.Kernels()
		for _, k := range kernels {
			if o.SymbolAt(k.Entry); err == nil && len(k.Code) == 0 {
				t.Errorf("%s has no code", k.Name)
			}
		}
		if !slices.ContainsFunc(o.Sections, func(s codeobject.Section) bool { return s.Address+s.Size > 1<<24 }) { // to stay quick
			_, _ = o.Load(base)
		}
	}
}

func TestEachByteDamaged(t *testing.T) {
	for _, file := range containers()[:3] {
		for i := range file {
			for _, b := range []byte{0, 3, 0x80, 0xff} {
				damaged := bytes.Clone(file)
				damaged[i] = b
				use(t, damaged)
			}
		}
	}
}

func FuzzReadAll(f *testing.F) {
	for _, file := range containers() {
		f.Add(file)
	}
	f.Fuzz(use)
}

const twoKernels = `
a:	s_nop 0
b:	s_endpgm
	.rodata
	.amdhsa_kernel a
	.amdhsa_user_sgpr_private_segment_buffer 1
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.amdhsa_user_sgpr_count 8
	.amdhsa_system_sgpr_workgroup_id_z 1
	.amdhsa_system_sgpr_private_segment_wavefront_offset 1
	.amdhsa_system_vgpr_workitem_id 1
	.amdhsa_next_free_vgpr 5
	.amdhsa_next_free_sgpr 11
	.end_amdhsa_kernel
	.amdhsa_kernel b
	.amdhsa_next_free_vgpr 1
	.amdhsa_next_free_sgpr 1
	.end_amdhsa_kernel
`

func TestInputs(t *testing.T) {
	target := must(amdgpu.NewTarget("gfx900", ""))(t)
	o := must(codeobject.Assemble(target, []byte(twoKernels)))(t)
	k := must(codeobject.FindKernel("a", o))(t)
	var got []string
	for _, in := range k.Descriptor.Inputs(target) {
		got = append(got, fmt.Sprint(in.Register, " ", in.Kind))
	}
	want := []string{"s[0:3] scratch buffer", "s[4:5] kernarg pointer", "s8 workgroup X", "s9 workgroup Z", "s10 scratch offset", "v0 work-item X", "v1 work-item Y"}
	if diff := cmp.Diff(want, got); diff != "" || k.Descriptor.VGPRs(target) != 8 || o.Line(4) != 3 {
		t.Errorf("%d VGPRs, line %d, and inputs (-want +got):\n%s", k.Descriptor.VGPRs(target), o.Line(4), diff)
	}
	for name, want := range map[string]string{"": "2 kernels, so name one with -kernel:\n\ta\n\tb", "missing": "the kernels are:\n\ta\n\tb"} {
		_, err := codeobject.FindKernel(name, o)
		wantError(t, err, want)
	}
}

func FuzzAssemble(f *testing.F) {
	target := must(amdgpu.NewTarget("gfx900", ""))(f)
	f.Add(twoKernels)
	f.Add("x = 1 + y\n1: s_mov_b32 s[x], z@rel32@lo+4\ns_branch 1b\n.data\nz: .quad z, max(2, x)\n.ascii \"\\1\"\n.p2align 3,,4\ny = 2")
	f.Fuzz(func(t *testing.T, source string) {
		if o, err := codeobject.Assemble(target, []byte(source)); err == nil {
			_, _ = o.Kernels()
			_, _ = o.Load(base)
		}
	})
}
