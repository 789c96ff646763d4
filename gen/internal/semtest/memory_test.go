package semtest

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
)

var (
	plainTransfer = regexp.MustCompile(`^(load|read|store|write)_(lds_|monitor_|addtid_|async_to_lds_|async_from_lds_)?` +
		`([us]?byte|[us]?short|dword(?:x\d+)?|[uib]\d+)(_d16|_d16_hi|_addtid)?$`)
	namedSizes = map[string]string{"ubyte": "u8", "sbyte": "i8", "byte": "b8", "ushort": "u16", "sshort": "i16", "short": "b16", "dword": "b32"}
)

// transferSize returns the bytes that a part of a mnemonic stands for, and whether they are signed.
func transferSize(name string) (size int, signed bool) {
	if words, ok := strings.CutPrefix(name, "dwordx"); ok {
		size, _ = strconv.Atoi(words)
		return 4 * size, false
	}
	if other, ok := namedSizes[name]; ok {
		name = other
	}
	return intType(name).size() / 8, name[0] == 'i'
}

func extendedBytes(data []byte, size int, signed bool) []byte {
	fill := byte(0)
	if signed && data[len(data)-1] >= 0x80 {
		fill = 0xff
	}
	return append(slices.Clone(data), bytes.Repeat([]byte{fill}, max(size-len(data), 0))...)
}

func expectBytes(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("%s: got %x, want %x", what, got, want)
	}
}

func TestLoadsAndStores(t *testing.T) {
	for _, operation := range operations {
		op := string(operation.Op)
		prefix, rest := splitMemoryOp(op)
		parts := plainTransfer.FindStringSubmatch(rest)
		if prefix == "" || parts == nil {
			continue
		}
		size, signed := transferSize(parts[3])
		switch loads := parts[1] == "load" || parts[1] == "read"; {
		case strings.HasSuffix(parts[2], "lds_"):
			checkLDSTransfer(t, op, loads, size, signed)
		case !loads:
			checkStore(t, op, size, parts[4] == "_d16_hi")
		case prefix == "buffer" && parts[4] == "" && parts[3] != "dwordx2":
			checkLDSTransfer(t, op, true, size, signed)
			fallthrough
		default:
			checkLoad(t, op, size, signed, parts[4])
		}
	}
}

func checkLoad(t *testing.T, op string, size int, signed bool, half string) {
	c, before := newMemoryCall(t, op), bytes.Repeat([]byte{0x5a}, 64)
	for lane := range 64 {
		setRegisterBytes(c.Call, "d", lane, before)
	}
	for _, lane := range c.lanes {
		c.put(lane, pattern(lane+1, size))
	}
	c.MustRun()
	for _, lane := range c.lanes {
		want := extendedBytes(pattern(lane+1, size), 4, signed)
		switch half {
		case "_d16":
			want = slices.Concat(want[:2], before[:2])
		case "_d16_hi":
			want = slices.Concat(before[:2], want[:2])
		}
		expectBytes(t, op, registerBytes(c.Call, "d", lane), want)
	}
	if len(c.lanes) > 1 {
		expect(t, op+": an inactive lane", *c.Word("d", 1, 0), 0x5a5a5a5a)
	}
}

func checkStore(t *testing.T, op string, size int, high bool) {
	c := newMemoryCall(t, op)
	for lane := 63; lane >= 0; lane-- {
		setRegisterBytes(c.Call, "data", lane, pattern(lane, 16))
	}
	c.MustRun()
	for _, lane := range c.lanes {
		want := pattern(lane, 16)
		if high {
			want = want[2:]
		}
		expectBytes(t, op, c.bytesOf(lane, size+4), append(want[:size], 0, 0, 0, 0))
	}
}

func checkLDSTransfer(t *testing.T, op string, loads bool, size int, signed bool) {
	c := newMemoryCall(t, op)
	slot, stride := max(size, 4), 4
	if size > 4 {
		stride = 16
	}
	if declares(c.Call, "lds_addr") {
		slot, stride = size, 48
		setLanes(c.Call, "lds_addr", func(lane int) int { return ldsSlots + stride*lane })
	} else if c.Field("lds", 1); loads {
		c.Omit("d")
	} else {
		c.Field("offen", 1)
	}
	inLDS := func(lane int) []byte { return c.Group.LDS[ldsSlots+memoryOffset+stride*lane:][:slot] }
	for _, lane := range c.lanes {
		if loads {
			c.put(lane, pattern(lane, size))
		} else {
			copy(inLDS(lane), pattern(lane, size))
		}
	}
	c.MustRun()
	for _, lane := range c.lanes {
		expectBytes(t, op+" in LDS", inLDS(lane), extendedBytes(pattern(lane, size), slot, signed))
		expectBytes(t, op+" in memory", c.bytesOf(lane, size), pattern(lane, size))
	}
}

func TestBlocks(t *testing.T) {
	const chosen = 0x8000_0405
	for _, prefix := range []string{"global", "scratch"} {
		load, store := newMemoryCall(t, prefix+"_load_block"), newMemoryCall(t, prefix+"_store_block")
		load.put(5, pattern(5, 128))
		setRegisterBytes(store.Call, "data", 5, pattern(5, 128))
		load.Wave.Specials[isa.M0], store.Wave.Specials[isa.M0] = chosen, chosen
		load.MustRun()
		store.MustRun()
		want := pattern(5, 128)
		for i := range want {
			if !bitOf(chosen, i/4) {
				want[i] = 0
			}
		}
		expectBytes(t, prefix+"_load_block", registerBytes(load.Call, "d", 5), want)
		expectBytes(t, prefix+"_store_block", store.bytesOf(5, 128), want)
	}
}

func TestPairsInLDS(t *testing.T) {
	for _, size := range []int{4, 8} {
		for form, stride := range map[string]int{"2": size, "2st64": 64 * size} {
			for _, name := range []string{"read%s_b%d", "write%s_b%d", "wrxchg%s_rtn_b%d"} {
				op := "ds_" + fmt.Sprintf(name, form, 8*size)
				c := callOf(t, gfx9, op)
				c.Wave.SetSpecial64(isa.ExecLo, 1<<7)
				c.Set("addr", 7, 40)
				c.Field(isa.FieldOffset0, 3)
				c.Field(isa.FieldOffset1, 100)
				first, second := c.Group.LDS[40+3*stride:][:size], c.Group.LDS[40+100*stride:][:size]
				copy(first, pattern(1, size))
				copy(second, pattern(2, size))
				if declares(c, "data") {
					setRegisterBytes(c, "data", 7, pattern(3, size))
					setRegisterBytes(c, "data1", 7, pattern(4, size))
				}
				c.MustRun()
				if declares(c, "d") {
					expectBytes(t, op, registerBytes(c, "d", 7), slices.Concat(pattern(1, size), pattern(2, size)))
				}
				if declares(c, "data") {
					expectBytes(t, op, slices.Concat(first, second), slices.Concat(pattern(3, size), pattern(4, size)))
				}
			}
		}
	}
}

// addressLoaded returns how far from memoryBase a lane's first word came from, or -1 if it reads zero.
func addressLoaded(t *testing.T, c *optest.Call, lane, word int) int {
	t.Helper()
	const reach, tag = 1 << 13, 1 << 20
	for at := -reach; at < reach; at += 4 {
		if err := c.Memory.Store(uint64(memoryBase+at), []byte{byte(at + tag), byte((at + tag) >> 8), byte((at + tag) >> 16), 0}); err != nil {
			t.Fatal(err)
		}
	}
	c.MustRun()
	if *c.Word("d", lane, word) == 0 {
		return -1
	}
	return int(*c.Word("d", lane, word)) - tag
}

func TestScalarAndGlobalAddresses(t *testing.T) {
	const scaleOffset = 1 << 11
	for _, row := range []struct {
		name                 string
		p                    optest.Processor
		op                   string
		own, offset, setting int64
		want                 int
	}{
		{"gfx7 counts words", optest.Processor{Gen: 7}, "s_load_dword", 8, 5, 0, 28},
		{"gfx8 counts bytes, and drops low bits", gfx8, "s_load_dword", 11, 23, 0, 28},
		{"a negative immediate", gfx12, "s_load_dword", 8, -20, 0, -12},
		{"a scaled register", gfx1250, "s_load_dwordx3", 5, 4, scaleOffset, 64},
		{"a negative immediate", gfx9, "global_load_dword", 8, -20, 0, -12},
		{"an unsigned register", gfx12, "global_load_dword", -8, 0, 0, -1},
		{"a signed register", gfx1250, "global_load_dword", -8, 0, 0, -8},
		{"a scaled register", gfx1250, "flat_load_dwordx2", -3, 4, scaleOffset, -20},
	} {
		c := callOf(t, row.p, row.op)
		c.Set("saddr", 0, memoryBase)
		c.Field(isa.FieldCachePolicy, row.setting)
		if declares(c, "imm") {
			c.Set("soffset", 0, uint64(row.own))
			c.Set("imm", 0, uint64(row.offset))
		} else {
			c.Operand("addr").Dwords = 1
			c.Set("addr", 0, uint64(row.own))
			c.Field(isa.FieldOffset, row.offset)
		}
		expect(t, row.op+" with "+row.name, addressLoaded(t, c, 0, 0), row.want)
	}
}

func TestBufferAddresses(t *testing.T) {
	const (
		swizzle, addLane, groupsOf64 = 1 << 31, 1 << 23, 3 << 21
		outside                      = -1
		lane, soffset                = 3, 64
	)
	stride := func(n uint32) uint32 { return n << 16 }
	rule := func(n uint32) uint32 { return n << 28 }
	for _, row := range []struct {
		name                  string
		p                     optest.Processor
		word1, records, word3 uint32
		record, offset        int // a record of -1 is none
		want                  [2]int
	}{
		{"raw", gfx9, 0, 112, 0, -1, 40, [2]int{104, 108}},
		{"raw, ending between the words", gfx9, 0, 108, 0, -1, 40, [2]int{104, outside}},
		{"raw, ending within a word", gfx950, 0, 111, 0, -1, 40, [2]int{104, outside}},
		{"raw, with the scalar offset at the end", gfx950, 0, 64, 0, -1, 0, [2]int{outside, outside}},
		{"raw, without the scalar offset", optest.Processor{Gen: 7}, 0, 44, 0, -1, 40, [2]int{104, outside}},
		{"an image's descriptor", gfx11, 0, 200, 2<<30 | rule(3), -1, 40, [2]int{outside, outside}},
		{"an empty descriptor", gfx9, 0, 0, 0, -1, 0, [2]int{outside, outside}},
		{"structured", gfx9, stride(48), 3, 0, 2, 8, [2]int{168, 172}},
		{"past the last record", gfx9, stride(48), 2, 0, 2, 8, [2]int{outside, outside}},
		{"records in bytes", gfx8, stride(48), 172, 0, 2, 8, [2]int{168, outside}},
		{"scratch", gfx8, swizzle, 0, addLane | groupsOf64 | 1<<19, -1, 8, [2]int{64 + 512 + 12, 64 + 768 + 12}},
		{"scratch in elements of 16 bytes", gfx8, swizzle, 0, addLane | groupsOf64 | 3<<19, -1, 12, [2]int{64 + 48 + 12, 64 + 1024 + 48}},
		{"scratch", gfx9, swizzle, 0, addLane | groupsOf64, -1, 8, [2]int{64 + 512 + 12, 64 + 768 + 12}},
		{"scratch for 32 lanes", gfx10, swizzle, 0xffffffff, addLane | 2<<21 | rule(3), -1, 8, [2]int{64 + 256 + 12, 64 + 384 + 12}},
		{"a later group of 8", gfx10, swizzle | stride(16), 99, rule(1), 10, 4, [2]int{64 + 128 + 32 + 8, 64 + 128 + 64 + 8}},
		{"unswizzled scratch", gfx10, stride(32), 1, addLane | rule(2), -1, 4, [2]int{164, 168}},
		{"the end of a record", gfx10, stride(12), 3, rule(0), 2, 8, [2]int{96, outside}},
		{"raw, less the scalar offset", gfx10, 0, 105, rule(3), -1, 40, [2]int{104, outside}},
		{"raw, to the last byte", gfx11, 0, 111, rule(3), -1, 40, [2]int{104, outside}},
		{"elements of 16 bytes", gfx11, 3<<30 | stride(32), 9, rule(3), 1, 12, [2]int{64 + 16 + 12, 64 + 128 + 16}},
		{"a scaled stride", gfx12, stride(2), 9, 3<<18 | rule(1), 2, 0, [2]int{192, 196}},
		{"a swizzled scalar offset", gfx12, 1 << 30, 9, rule(2), 1, 0, [2]int{16*32 + 4, 17*32 + 4}},
		{"a size of 45 bits", gfx1250, 108 << 25, 0, 0, -1, 40, [2]int{104, outside}},
		{"a wide descriptor's records", gfx1250, 0, 2, 16<<12 | 1<<26, 2, 0, [2]int{192, 196}},
		{"a wide descriptor's stride", gfx1250, 0, 9, 72<<12 | 1<<29, 1, 4, [2]int{140, outside}},
	} {
		for word, want := range row.want {
			c := callOf(t, row.p, "buffer_load_dwordx2")
			if row.word3&addLane == 0 && !row.p.HasFeature("gfx1250-insts") {
				row.word3 |= someFormat
			}
			setDescriptor(c, row.word1, row.records, row.word3)
			c.Set("soffset", 0, soffset)
			c.Field("offen", 1)
			c.Set("addr", lane, uint64(row.offset))
			if row.record >= 0 {
				c.Field("idxen", 1)
				c.Set("addr", lane, uint64(row.offset)<<32|uint64(row.record))
			}
			expect(t, fmt.Sprintf("gfx%d, %s: word %d", row.p.Gen, row.name, word), addressLoaded(t, c, lane, word), want)
		}
	}

	c := callOf(t, optest.Processor{Gen: 6}, "buffer_load_dword")
	c.Field("addr64", 1)
	*c.Word("resource", 0, 3) = someFormat
	c.Field(isa.FieldOffset, 12)
	c.Set("addr", 0, memoryBase)
	expect(t, "addr64", addressLoaded(t, c, 0, 0), 12)

	for word, want := range []int{16, 20, outside, outside} {
		c = callOf(t, gfx11, "s_buffer_load_dwordx4")
		setDescriptor(c, stride(8), 3, 0)
		c.Set("imm", 0, 16)
		expect(t, "a scalar load", addressLoaded(t, c, 0, word), want)
	}
}

// Compilers reach scratch through a swizzled buffer at any alignment.
func TestUnalignedAccessesToASwizzledBuffer(t *testing.T) {
	const addLane, groupsOf64, noRange = 1 << 23, 3 << 21, 2 << 28
	for _, row := range []struct {
		p              optest.Processor
		word1, element int
	}{{gfx9, 1 << 31, 4}, {gfx10, 1 << 31, 4}, {gfx11, 1 << 30, 4}, {gfx12, 3 << 30, 16}} {
		for name, size := range map[string]int{"short": 2, "dword": 4, "dwordx3": 12} {
			for _, op := range []string{"buffer_store_" + name, "buffer_load_" + strings.Replace(name, "short", "ushort", 1)} {
				c := &memoryCall{Call: callOf(t, row.p, op), t: t}
				setDescriptor(c.Call, uint32(row.word1), 1<<20, addLane|groupsOf64|noRange)
				c.Field("offen", 1)
				setLanes(c.Call, "addr", func(lane int) int { return lane })
				c.address = func(lane, i int) uint64 {
					own := lane + i
					return memoryBase + uint64((own/row.element*64+lane)*row.element+own%row.element)
				}
				stores := declares(c.Call, "data")
				for lane := range c.Wave.Lanes {
					if stores {
						setRegisterBytes(c.Call, "data", lane, pattern(lane, 16))
					} else {
						c.put(lane, pattern(lane, size))
					}
				}
				c.MustRun()
				for lane := range c.Wave.Lanes {
					got := c.bytesOf(lane, size)
					if !stores {
						got = registerBytes(c.Call, "d", lane)[:size]
					}
					expectBytes(t, fmt.Sprintf("gfx%d, %s at %d", row.p.Gen, op, lane), got, pattern(lane, size))
				}
			}
		}
	}
}

func TestBufferDropsWhatIsOutOfRange(t *testing.T) {
	for _, op := range []string{"buffer_store_dword", "buffer_store_dwordx2", "buffer_atomic_swap"} {
		c := newMemoryCall(t, op)
		setDescriptor(c.Call, 0, 100, 3<<28|someFormat)
		setLanes(c.Call, "data", func(int) int { return 7 })
		c.MustRun()
		expect(t, op, [2]byte{c.bytesOf(0, 1)[0], c.bytesOf(5, 1)[0]}, [2]byte{7, 0})
	}
}

func TestABufferWithoutAFormatIsUnbound(t *testing.T) {
	for _, p := range []optest.Processor{gfx8, gfx950, gfx10, gfx11, gfx12} {
		c := callOf(t, p, "buffer_load_dword")
		setDescriptor(c, 0, 100, 3<<28)
		expect(t, fmt.Sprint("gfx", p.Gen), addressLoaded(t, c, 0, 0), -1)
	}
}

func TestM0LimitsLDSBeforeGFX9(t *testing.T) {
	for _, op := range []string{"ds_read_b32", "ds_write_b8", "ds_add_u32", "ds_read2_b32", "ds_add_src2_u32"} {
		for _, row := range []struct {
			p           optest.Processor
			m0, address uint32
			faults      bool
		}{{gfx8, 0, 0, true}, {gfx8, 64, 64, true}, {gfx8, 64, 60, false}, {gfx8, 0xffff, 0xfffc, false}, {gfx9, 0, 0, false}} {
			c := callOf(t, row.p, op)
			c.Wave.Specials[isa.M0] = row.m0
			c.Wave.SetSpecial64(isa.ExecLo, 1<<9)
			c.Set("addr", 9, uint64(row.address))
			c.Set("addr", 10, 0x8000) // an inactive lane's is not checked
			if err := c.Run(); errors.Is(err, engine.ErrAccess) != row.faults || !row.faults && err != nil {
				t.Errorf("gfx%d: %s at %d with M0 = %d gave %v", row.p.Gen, op, row.address, row.m0, err)
			}
		}
	}
}

func TestAPairWithOneOffsetStoresItsFirstData(t *testing.T) {
	for _, op := range []string{"ds_write2_b32", "ds_write2st64_b32", "ds_wrxchg2_rtn_b32"} {
		c := callOf(t, gfx9, op)
		c.Wave.SetSpecial64(isa.ExecLo, 1)
		c.Set("data", 0, 5)
		c.Set("data1", 0, 6)
		c.MustRun()
		expect(t, op, c.Group.LDS[0], 5)
	}
}

func TestHalfLoadWithECC(t *testing.T) {
	c := callOf(t, optest.Processor{Gen: 9, Features: []string{"sramecc"}}, "ds_read_u16_d16_hi")
	c.Set("d", 0, 0x11112222)
	copy(c.Group.LDS, []byte{0x34, 0x12})
	c.MustRun()
	expect(t, "d", c.Get("d", 0), 0x12340000)
}

// Each row of a tile is loaded by some lanes, and each column ends up in one.
func TestTransposingLoads(t *testing.T) {
	wave32 := optest.Processor{Gen: 12, Lanes: 32}
	eight := []int{8, 9, 10, 11, 12, 13, 14, 15}
	nibbles := []int{8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 26, 27, 28, 29, 30, 31}
	sextets := []int{4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31}
	sixteen := []int{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
	for _, row := range []struct {
		p                 optest.Processor
		op                string
		size, lane, place int
		sources           []int // the lanes whose rows have that lane's elements, at that place
	}{
		{gfx950, "ds_read_b64_tr_b16", 16, 38, 2, []int{33, 37, 41, 45}},
		{gfx950, "ds_read_b64_tr_b8", 8, 27, 3, []int{17, 19, 21, 23, 25, 27, 29, 31}},
		{gfx950, "ds_read_b64_tr_b4", 4, 27, 11, sixteen},
		{gfx950, "ds_read_b96_tr_b6", 6, 26, 10, sixteen},
		{wave32, "global_load_tr_b128", 16, 13, 5, eight},
		{wave32, "global_load_tr_b64", 8, 13, 5, eight},
		{gfx12, "global_load_tr_b128", 16, 13, 5, eight[:4]},
		{gfx12, "global_load_tr_b64", 8, 45, 5, eight[4:]},
		{wave32, "ds_load_tr16_b128", 16, 13, 5, eight},
		{wave32, "ds_load_tr8_b64", 8, 13, 5, []int{4, 5, 6, 7, 12, 13, 14, 15}},
		{wave32, "ds_load_tr4_b64", 4, 19, 3, nibbles},
		{wave32, "global_load_tr4_b64", 4, 19, 3, nibbles},
		{wave32, "ds_load_tr6_b96", 6, 21, 5, sextets},
		{wave32, "global_load_tr6_b96", 6, 21, 5, sextets},
	} {
		c, r := callOf(t, row.p, row.op), seeded()
		c.Operand("d").Dwords = row.size * len(row.sources) / 32
		setLanes(c, "addr", func(lane int) int { return 16 * lane })
		tiles := c.Group.LDS[:64*16]
		for i := range tiles {
			tiles[i] = byte(r.Uint32())
		}
		if err := c.Memory.Store(0, tiles); err != nil {
			t.Fatal(err)
		}
		c.MustRun()
		for j, source := range row.sources {
			first := 128*source + row.size*row.place
			want := bitwise(row.size, func(i int) bool { return bitOf(uint64(tiles[(first+i)/8]), (first+i)%8) })
			expect(t, fmt.Sprintf("%s: element %d", row.op, j), partOf(wideValue(c, "d", row.lane), row.size, j), want)
		}
	}
}
