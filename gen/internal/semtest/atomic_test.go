package semtest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

var (
	atomicName = regexp.MustCompile(`^atomic_(?:pk_)?([suf]??)(swap|cmpswap|add|sub|min|max|and|or|xor|inc|dec|cond_sub|csub)(?:_(b?f\d+|u32))?(_x2)?$`)
	ldsAtomic  = regexp.MustCompile(`^(?:pk_)?(add|sub|rsub|inc|dec|min|max|and|or|xor|mskor|cmpst|cmpstore|wrxchg|wrap|cond_sub|sub_clamp|write)` +
		`(_rtn|_src2)?_([uibf]32|[uibf]64|b?f16)$`)
)

// wholeFloat returns the bits of a small whole number in a float type, in both halves if that has 16 bits.
func wholeFloat(typ string, n int) uint64 {
	single := uint64(math.Float32bits(float32(n)))
	switch typ {
	case "f64":
		return math.Float64bits(float64(n))
	case "bf16":
		return single >> 16 * 0x10001
	case "f16":
		return (single>>31<<15 | (single&0x7fffffff>>13-(127-15)<<10)*lang.Bit(n != 0)) * 0x10001
	}
	return single
}

// atomicCase returns a value in memory, two operands, and what memory then holds.
func atomicCase(r *rand.Rand, function, typ string) (old, x, y, want uint64) {
	if strings.Contains(typ, "f") {
		o, a, b := r.IntN(5)-2, r.IntN(5)-2, r.IntN(5)-2
		results := map[string]int{"add": o + a, "min": min(o, a), "max": max(o, a), "cmpswap": o, "cmpst": o}
		if o == b {
			results["cmpswap"] = a
		}
		if o == a {
			results["cmpst"] = b
		}
		return wholeFloat(typ, o), wholeFloat(typ, a), wholeFloat(typ, b), wholeFloat(typ, results[function])
	}
	t := intType(typ)
	values := []uint64{edgyBits(r) & t.mask(), edgyBits(r) & t.mask(), edgyBits(r) & t.mask()}
	old, x, y = values[0], values[r.IntN(3)], values[r.IntN(3)]
	either := func(condition bool, yes, no uint64) uint64 { return []uint64{no, yes}[lang.Bit(condition)] }
	less := t.of(old).Cmp(t.of(x)) < 0
	want = map[string]uint64{
		"swap": x, "add": old + x, "sub": old - x, "rsub": x - old, "and": old & x, "or": old | x, "xor": old ^ x, "mskor": old&^x | y,
		"min": either(less, old, x), "max": either(less, x, old), "inc": either(less, old+1, 0), "dec": either(old-1 < x, old-1, x),
		"cond_sub": either(less, old, old-x), "sub_clamp": either(less, 0, old-x), "wrap": either(less, old+y, old-x),
		"cmpswap": either(old == y, x, old), "cmpst": either(old == x, y, old),
	}[function]
	return old, x, y, want & t.mask()
}

// atomicParts returns the function and the type that an atomic's name gives.
func atomicParts(op string) (function, typ string, ok bool) {
	prefix, rest := splitMemoryOp(op)
	synonyms := map[string]string{"csub": "sub_clamp", "cmpstore": "cmpswap", "wrxchg": "swap", "write": "swap"}
	if parts := ldsAtomic.FindStringSubmatch(rest); prefix == "ds" && parts != nil {
		return cmp.Or(synonyms[parts[1]], parts[1]), parts[3], parts[1] != "write" || parts[2] != ""
	}
	parts := atomicName.FindStringSubmatch(rest)
	if parts == nil {
		return "", "", false
	}
	typ = map[string]string{"": "u", "u": "u", "s": "i", "f": "f"}[parts[1]] + map[string]string{"": "32", "_x2": "64"}[parts[4]]
	return cmp.Or(synonyms[parts[2]], parts[2]), cmp.Or(parts[3], typ), true
}

func littleEndian(size int, values ...uint64) (data []byte) {
	for _, v := range values {
		data = append(data, binary.LittleEndian.AppendUint64(nil, v)[:size]...)
	}
	return data
}

func TestAtomics(t *testing.T) {
	for _, operation := range operations {
		op := string(operation.Op)
		function, typ, ok := atomicParts(op)
		if !ok {
			continue
		}
		c, r, size := newMemoryCall(t, op), seeded(), 4
		if strings.HasSuffix(typ, "64") {
			size = 8
		}
		lane, second := c.lanes[len(c.lanes)/2], strings.Contains(op, "src2")
		if second { // the offset counts words to the operand
			c.address = func(lane, i int) uint64 { return uint64(laneStride*lane + i) }
		}
		for range 40 {
			old, x, y, want := atomicCase(r, function, typ)
			c.put(lane, littleEndian(size, old))
			if second {
				copy(c.Group.LDS[laneStride*lane+4*memoryOffset:], littleEndian(size, x))
			} else {
				setRegisterBytes(c.Call, "data", lane, littleEndian(size, x, y))
			}
			if declares(c.Call, "data1") {
				c.Set("data1", lane, y)
			}
			c.MustRun()
			expectBytes(t, op+" in memory", c.bytesOf(lane, size), littleEndian(size, want))
			if !second {
				expectBytes(t, op+" returns", registerBytes(c.Call, "d", lane)[:size], littleEndian(size, old))
			}
		}
	}
}

func TestOddAtomics(t *testing.T) {
	for _, row := range []struct {
		op              string
		old, data, want uint64
	}{
		{"ds_condxchg32_rtn_b64", 0x11111111_22222222, 0x80000005_00000006, 0x00000005_22222222},
		{"ds_condxchg32_rtn_b64", 0x11111111_22222222, 0x00000005_80000006, 0x11111111_00000006},
		{"global_atomic_ordered_add_b64", 100<<32 | 7, 5<<32 | 7, 105<<32 | 8},
		{"global_atomic_ordered_add_b64", 100<<32 | 7, 5<<32 | 8, 100<<32 | 7},
		{"global_atomic_ordered_add_b64", 100<<32 | 0xfff, 5<<32 | 0xfff, 105 << 32},
		{"ds_atomic_barrier_arrive_rtn_b64", 9<<32 | 2<<29 | 5, 3, 9<<32 | 2<<29 | 2},
		{"ds_atomic_barrier_arrive_rtn_b64", 9<<32 | 2<<29 | 2, 3, 9<<32 | 1<<29 | 9},
		{"ds_atomic_async_barrier_arrive_b64", 9 << 32, 0, 9<<32 | 7<<29 | 9},
	} {
		c := newMemoryCall(t, row.op)
		c.put(5, littleEndian(8, row.old))
		if c.Set("data", 5, row.data); row.data == 0 {
			c.Omit("data")
		}
		c.MustRun()
		expectBytes(t, row.op, c.bytesOf(5, 8), littleEndian(8, row.want))
		expect(t, row.op, c.Get("d", 5), row.old)
	}
	for op, want := range map[string]uint64{"ds_append": 103, "ds_consume": 97} {
		c := newMemoryCall(t, op)
		c.Operand("d").File = isa.VGPR
		c.put(0, littleEndian(4, 100))
		c.MustRun()
		expectBytes(t, op, c.bytesOf(0, 4), littleEndian(4, want))
		expect(t, op, [3]uint64{c.Get("d", 0), c.Get("d", 1), c.Get("d", 63)}, [3]uint64{100, 0, 100})
	}
}

func TestNewerCountersIgnoreM0(t *testing.T) {
	for _, p := range []optest.Processor{gfx950, gfx12} {
		c := callOf(t, p, "ds_append")
		c.Wave.Specials[isa.M0] = 16
		c.Field(isa.FieldOffset, 4)
		c.MustRun()
		expect(t, "the counter", c.Group.LDS[4], 64)
	}
}

func TestFloatAtomics(t *testing.T) {
	const one, threeQuartersOfAPlace, towardZero, keepsDenormals = 0x3f800000, 0x33c00000, 0x3, 0x30
	const signaling, quieted, quiet, minusZero = 0x7f800001, 0x7fc00001, 0x7fc00002, 0x80000000
	for _, row := range []struct {
		p               optest.Processor
		op              string
		mode            uint32
		old, data, want uint64
	}{
		{gfx12, "global_atomic_add_f32", towardZero, one, threeQuartersOfAPlace, one + 1},
		{gfx12, "ds_add_f32", towardZero, one, threeQuartersOfAPlace, one + 1},
		{gfx12, "global_atomic_add_f32", 0, 1, 2, 3},
		{gfx11, "global_atomic_add_f32", keepsDenormals, 1, 2, 0},
		{gfx11, "ds_add_f32", keepsDenormals, 1, 2, 3},
		{gfx11, "ds_add_f32", 0, 1, 2, 0},
		{gfx950, "global_atomic_pk_add_f16", 0, 0x3c00_0001, 0x4000_0002, 0x4200_0003},
		{gfx11, "ds_add_f32", 0, signaling, one, quieted},

		// RDNA3 flushes only to compare, and RDNA4 only in LDS.
		{gfx11, "ds_min_f32", 0, 5, one, 5},
		{gfx11, "ds_min_f32", 0, one, 5, 5},
		{gfx11, "ds_max_f32", 0, 3, 5, 3},
		{gfx11, "ds_max_f32", keepsDenormals, 3, 5, 5},
		{gfx11, "global_atomic_fmin", 0, one, 5, 5},
		{gfx12, "ds_min_f32", 0, one, 5, 0},
		{gfx12, "global_atomic_fmax", 0, 3, 5, 5},
		{gfx950, "global_atomic_max_f64", 0, 3, 5, 5},

		{gfx11, "ds_min_f32", 0, 0, minusZero, minusZero},
		{gfx11, "ds_max_f32", 0, minusZero, 0, 0},
		{gfx11, "ds_max_f32", 0, quiet, one, one},
		{gfx11, "ds_min_f32", 0, one, quiet, one},
		{gfx11, "ds_max_f32", 0, one, signaling, quieted},
		{gfx11, "ds_min_f32", 0, signaling, one, quieted},
		{gfx12, "ds_max_f32", 0, one, signaling, one},
		{gfx12, "ds_min_f32", 0, signaling, quiet, quieted},

		// These compare with zero.
		{gfx11, "ds_cmpstore_f32", 0, 0, 5, 0},
		{gfx11, "ds_cmpstore_f32", keepsDenormals, minusZero, 5, 5},
		{gfx11, "ds_cmpstore_f32", 0, 5, one, one},
		{gfx11, "ds_cmpstore_f32", keepsDenormals, 5, one, 5},
		{gfx11, "global_atomic_fcmpswap", 0, 0, 5, 0},
	} {
		c := callOf(t, row.p, row.op)
		c.Wave.SetModeRegister(row.mode)
		c.Wave.SetSpecial64(isa.ExecLo, 0b111)
		// The lanes share address 0, so the second returns the sum of the first.
		copy(c.Group.LDS, littleEndian(4, row.old))
		if err := c.Memory.Store(0, littleEndian(4, row.old)); err != nil {
			t.Fatal(err)
		}
		c.Set("data", 0, row.data)
		c.MustRun()
		expect(t, fmt.Sprintf("gfx%d: %s of %#x and %#x", row.p.Gen, row.op, row.old, row.data), c.Get("d", 1), row.want)
	}
}
