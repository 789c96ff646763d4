package semtest

import (
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// laneInput is what one lane's registers hold.
type laneInput struct {
	a, b, c uint64
	lane    int
	clamp   bool
}

// A laneRule gives a lane's result, and its flag if it has one.
type laneRule func(x laneInput) (d uint64, flag bool)

func onlyD(f func(x laneInput) uint64) laneRule {
	return func(x laneInput) (uint64, bool) { return f(x), false }
}

func onHalves(rule laneRule) laneRule {
	return onlyD(func(x laneInput) uint64 {
		low, _ := rule(x)
		high, _ := rule(laneInput{x.a >> 16, x.b >> 16, x.c >> 16, x.lane, x.clamp})
		return high<<16 | low&0xffff
	})
}

// checkLanes runs an operation on edge values, with and without clamp, in some of the lanes.
func checkLanes(t *testing.T, op string, rule laneRule, prepare ...func(*optest.Call)) {
	t.Helper()
	r := seeded()
	for _, clamp := range []bool{false, true} {
		c := callOf(t, gfx11, op)
		c.Field(isa.FieldClamp, int64(lang.Bit(clamp)))
		for _, f := range prepare {
			f(c)
		}
		result, hasResult := declaredAs(c, "d")
		hasFlag := declares(c, "flag")
		for range 6 {
			var before [64][4]uint64
			for i, name := range []string{"a", "b", "c", "d"} {
				for lane := 0; lane < 64 && declares(c, name); lane++ {
					v := edgyBits(r)
					if i == 1 && r.IntN(8) == 0 {
						v = before[lane][0]
					}
					c.Set(name, lane, v)
					before[lane][i] = c.Get(name, lane)
				}
			}
			exec, newExec := r.Uint64()|r.Uint64(), uint64(0)
			c.Wave.SetSpecial64(isa.ExecLo, exec)
			c.MustRun()
			for lane, in := range before {
				x := laneInput{in[0], in[1], in[2], lane, clamp}
				d, flag := rule(x)
				if !bitOf(exec, lane) {
					d, flag = in[3], false
				}
				if result.Size() == 16 && c.Definition.Scope != lang.Packed && bitOf(exec, lane) {
					d = d&0xffff | in[3]&0xffff0000*lang.Bit(!strings.Contains(op, "legacy"))
				} else if result.Words() == 1 {
					d &= 0xffffffff
				}
				if hasResult && c.Get("d", lane) != d || hasFlag && c.Get("flag", lane) != lang.Bit(flag) {
					t.Fatalf("%s of %#v should give %#x and %t", op, x, d, flag)
				}
				newExec |= lang.Bit(flag) << lane
			}
			if strings.Contains(op, "cmpx") {
				exec = newExec
			}
			expect(t, op+": exec", c.Wave.Special64(isa.ExecLo), exec)
		}
	}
}

func checkEach(t *testing.T, rule laneRule, ops ...string) {
	t.Helper()
	for _, op := range ops {
		if strings.HasPrefix(op, "v_pk_") {
			checkLanes(t, op, onHalves(rule))
		} else {
			checkLanes(t, op, rule)
		}
	}
}

// exactly is the rule for a formula on sources of one type. Its flag says that the result does not fit.
func exactly(to, from intType, saturates bool, formula func(a, b, c *big.Int) *big.Int) laneRule {
	return func(x laneInput) (uint64, bool) {
		n := formula(from.of(x.a), from.of(x.b), from.of(x.c))
		return to.fit(n, saturates && x.clamp), !to.holds(n)
	}
}

func TestVectorSums(t *testing.T) {
	sum := func(a, b, c *big.Int) *big.Int { return plus(a, b, c) }
	difference := func(a, b, c *big.Int) *big.Int { return minus(a, plus(b, c)) }
	reversed := func(a, b, c *big.Int) *big.Int { return minus(b, plus(a, c)) }
	for typ, names := range map[intType]string{
		"i16": "v_?_i16 v_pk_?_i16", "u16": "v_?_u16 v_?_nc_u16 v_pk_?_u16", "i32": "v_?_i32", "u32": "v_?_u32 v_?_co_u32", "u64": "v_?_nc_u64",
	} {
		checkEach(t, exactly(typ, typ, true, sum), strings.Fields(strings.ReplaceAll(names, "?", "add"))...)
		checkEach(t, exactly(typ, typ, true, difference), strings.Fields(strings.ReplaceAll(names, "?", "sub"))...)
	}
	checkEach(t, exactly("u32", "u32", true, sum), "v_addc_u32")
	checkEach(t, exactly("u32", "u32", false, sum), "v_add3_u32")
	checkEach(t, exactly("u32", "u32", true, difference), "v_subb_u32")
	checkEach(t, exactly("u32", "u32", true, reversed), "v_subrev_u32", "v_subrev_co_u32", "v_subbrev_u32")
	checkEach(t, exactly("u16", "u16", true, reversed), "v_subrev_u16")
}

func TestVectorProducts(t *testing.T) {
	mad := func(to, factor intType, saturates bool) laneRule {
		return func(x laneInput) (uint64, bool) {
			n := plus(times(factor.of(x.a), factor.of(x.b)), to.of(x.c))
			return to.fit(n, saturates && x.clamp), n.Bit(64) == 1
		}
	}
	high := func(a, b, _ *big.Int) *big.Int { return halved(times(a, b), 32) }
	for _, s := range []string{"i", "u"} {
		t16, t24, t32, t64 := intType(s+"16"), intType(s+"24"), intType(s+"32"), intType(s+"64")
		named := func(names string) []string { return strings.Fields(strings.ReplaceAll(names, "?", s)) }
		checkEach(t, mad(t16, t16, true), named("v_mad_?16 v_mad_legacy_?16 v_pk_mad_?16")...)
		checkEach(t, mad(t32, t16, true), named("v_mad_?32_?16")...)
		checkEach(t, mad(t32, t24, true), named("v_mad_?32_?24 v_mul_?32_?24")...)
		checkEach(t, mad(t64, t32, true), named("v_mad_?64_?32 v_mad_nc_?64_?32")...)
		checkEach(t, mad(t32, t32, false), named("v_mul_lo_?32")...)
		checkEach(t, exactly(t32, t32, false, high), named("v_mul_hi_?32")...)
		checkEach(t, exactly(t32, t24, false, high), named("v_mul_hi_?32_?24")...)
	}
	checkEach(t, mad("u16", "u16", false), "v_mul_lo_u16", "v_pk_mul_lo_u16")
	checkEach(t, mad("u32", "u32", false), "v_mad_u32")
	checkEach(t, mad("u64", "u64", false), "v_mul_u64")
}

func TestVectorOrder(t *testing.T) {
	for _, typ := range []intType{"i16", "u16", "i32", "u32", "i64", "u64"} {
		suffix := "_" + string(typ)
		for name, holds := range orderings {
			if name != "lg" {
				rule := func(x laneInput) (uint64, bool) { return 0, holds(typ.of(x.a).Cmp(typ.of(x.b))) }
				checkEach(t, rule, "v_cmp_"+name+suffix, "v_cmpx_"+name+suffix)
			}
		}
		pick := func(f func(a, b, c *big.Int) *big.Int) laneRule { return exactly(typ, typ, false, f) }
		rectified := func(f func(a, b, c *big.Int) *big.Int) laneRule {
			return onlyD(func(x laneInput) uint64 {
				n := f(typ.of(x.a), typ.of(x.b), typ.of(x.c))
				return typ.wrap(n) * lang.Bit(!x.clamp || n.Sign() >= 0)
			})
		}
		for rank, name := range []string{"min", "max"} {
			ofTwo := func(a, b, _ *big.Int) *big.Int { return ascending(a, b)[rank] }
			ofThree := func(a, b, c *big.Int) *big.Int { return ascending(a, b, c)[2*rank] }
			ofSum := func(a, b, c *big.Int) *big.Int { return ascending(typ.of(typ.fit(plus(a, b), true)), c)[rank] }
			checkEach(t, pick(ofTwo), "v_"+name+suffix)
			switch typ.size() {
			case 16:
				checkEach(t, pick(ofTwo), "v_pk_"+name+suffix)
				checkEach(t, pick(ofThree), "v_"+name+"3"+suffix)
				checkEach(t, rectified(ofThree), "v_pk_"+name+"3"+suffix)
				checkEach(t, rectified(ofSum), "v_pk_add_"+name+suffix)
			case 32:
				checkEach(t, pick(ofThree), "v_"+name+"3"+suffix)
				checkEach(t, rectified(ofSum), "v_add_"+name+suffix)
				checkEach(t, pick(func(a, b, c *big.Int) *big.Int { return ascending(ascending(a, b)[rank], c)[1-rank] }),
					"v_"+name+[]string{"max", "min"}[rank]+suffix)
			}
		}
		if typ.size() < 64 {
			checkEach(t, pick(func(a, b, c *big.Int) *big.Int { return ascending(a, b, c)[1] }), "v_med3"+suffix)
		}
	}
}

func TestVectorShifts(t *testing.T) {
	for _, size := range []string{"16", "32", "64"} {
		for name, typ := range map[string]intType{"lshl": intType("b" + size), "lshr": intType("b" + size), "ashr": intType("i" + size)} {
			shift := func(value, count uint64) uint64 {
				if count %= uint64(typ.size()); name == "lshl" {
					return typ.wrap(times(typ.of(value), twoTo(int(count))))
				}
				return typ.wrap(halved(typ.of(value), count))
			}
			reversed := onlyD(func(x laneInput) uint64 { return shift(x.b, x.a) })
			checkEach(t, reversed, "v_"+name+"rev_"+string(typ))
			if size == "16" {
				checkEach(t, reversed, "v_pk_"+name+"rev_"+string(typ))
			} else {
				checkEach(t, onlyD(func(x laneInput) uint64 { return shift(x.a, x.b) }), "v_"+name+"_"+string(typ))
			}
		}
	}
}

func shiftedSum(a, b, c uint64) uint64 { return a*[]uint64{1, 2, 4, 8, 16, 1, 1, 1}[b%8] + c }

// eachPart packs the results of f for each of some parts.
func eachPart(count, size int, f func(i int) uint64) (packed uint64) {
	for i := range count {
		packed |= f(i) & (1<<size - 1) << (size * i)
	}
	return packed
}

func TestVectorBits(t *testing.T) {
	narrowed := func(to, from intType, count int) func(x laneInput) uint64 {
		return func(x laneInput) uint64 {
			return eachPart(count, to.size(), func(i int) uint64 { return to.fit(from.of((x.b<<32|x.a)>>(from.size()*i)), true) })
		}
	}
	shiftedPair := func(to intType) func(x laneInput) uint64 {
		return func(x laneInput) uint64 {
			return eachPart(2, 8, func(i int) uint64 { return to.fit(halved(intType("i32").of([]uint64{x.a, x.b}[i]), x.c%32), true) })
		}
	}
	for names, f := range map[string]func(x laneInput) uint64{
		"v_mov_b16 v_mov_b32 v_mov_b64 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32 v_swap_b16 v_swap_b32": func(x laneInput) uint64 { return x.a },

		"v_not_b16 v_not_b32":            func(x laneInput) uint64 { return ^x.a },
		"v_and_b16 v_and_b32":            func(x laneInput) uint64 { return x.a & x.b },
		"v_or_b16 v_or_b32 v_or3_b32":    func(x laneInput) uint64 { return x.a | x.b | x.c },
		"v_xor_b16 v_xor_b32 v_xor3_b32": func(x laneInput) uint64 { return x.a ^ x.b ^ x.c },
		"v_xnor_b32":                     func(x laneInput) uint64 { return x.a ^ ^x.b },
		"v_cndmask_b16 v_cndmask_b32":    func(x laneInput) uint64 { return []uint64{x.a, x.b}[x.c] },
		"v_and_or_b32":                   func(x laneInput) uint64 { return (x.a & x.b) | x.c },
		"v_xad_u32":                      func(x laneInput) uint64 { return (x.a ^ x.b) + x.c },
		"v_lshl_or_b32":                  func(x laneInput) uint64 { return (x.a << (x.b % 32)) | x.c },
		"v_lshl_add_u32":                 func(x laneInput) uint64 { return (x.a << (x.b % 32)) + x.c },
		"v_add_lshl_u32":                 func(x laneInput) uint64 { return (x.a + x.b) << (x.c % 32) },
		"v_lshl_add_u64":                 func(x laneInput) uint64 { return shiftedSum(x.a, x.b, x.c) },
		"v_bfi_b32":                      func(x laneInput) uint64 { return (x.a & x.b) | (^x.a & x.c) },
		"v_bfe_u32":                      func(x laneInput) uint64 { return extracted("u32", x.a, int(x.b%32), int(x.c%32)) },
		"v_bfe_i32":                      func(x laneInput) uint64 { return extracted("i32", x.a, int(x.b%32), int(x.c%32)) },
		"v_alignbit_b32":                 func(x laneInput) uint64 { return (x.a<<32 | x.b) >> (x.c % 32) },
		"v_alignbyte_b32":                func(x laneInput) uint64 { return (x.a<<32 | x.b) >> (x.c % 4 * 8) },
		"v_cvt_u32_u16":                  func(x laneInput) uint64 { return uint64(uint16(x.a)) },
		"v_cvt_i32_i16":                  func(x laneInput) uint64 { return uint64(int16(x.a)) },
		"v_cvt_pk_u16_u32":               narrowed("u16", "u32", 2),
		"v_cvt_pk_i16_i32":               narrowed("i16", "i32", 2),
		"v_sat_pk_u8_i16":                narrowed("u8", "i16", 2),
		"v_sat_pk4_i4_i8":                narrowed("i4", "i8", 4),
		"v_sat_pk4_u4_u8":                narrowed("u4", "u8", 4),
		"v_ashr_pk_i8_i32":               shiftedPair("i8"),
		"v_ashr_pk_u8_i32":               shiftedPair("u8"),

		"v_bfm_b32": func(x laneInput) uint64 {
			return bitwise(32, func(i int) bool { return int(x.b%32) <= i && i < int(x.b%32+x.a%32) })
		},
		"v_bfrev_b32":    func(x laneInput) uint64 { return bitwise(32, func(i int) bool { return bitOf(x.a, 31-i) }) },
		"v_bcnt_u32_b32": func(x laneInput) uint64 { return x.b + countBits(32, func(i int) bool { return bitOf(x.a, i) }) },
		"v_ffbl_b32":     func(x laneInput) uint64 { return firstBit(32, func(i int) bool { return bitOf(x.a, i) }) },
		"v_ffbh_u32":     func(x laneInput) uint64 { return firstBit(32, func(i int) bool { return bitOf(x.a, 31-i) }) },
		"v_ffbh_i32": func(x laneInput) uint64 {
			return firstBit(32, func(i int) bool { return bitOf(x.a, 31-i) != bitOf(x.a, 31) })
		},
		"v_mbcnt_lo_u32_b32": func(x laneInput) uint64 {
			return x.b + countBits(32, func(i int) bool { return bitOf(x.a, i) && i < x.lane })
		},
		"v_mbcnt_hi_u32_b32": func(x laneInput) uint64 {
			return x.b + countBits(32, func(i int) bool { return bitOf(x.a, i) && i+32 < x.lane })
		},
		"v_lerp_u8": func(x laneInput) uint64 {
			return eachPart(4, 8, func(i int) uint64 { return (x.a>>(8*i)%256 + x.b>>(8*i)%256 + x.c>>(8*i)%2) / 2 })
		},
		"v_perm_b32": func(x laneInput) uint64 {
			pair := x.a<<32 | x.b
			choices := []uint64{8: -(pair >> 15 & 1), -(pair >> 31 & 1), -(pair >> 47 & 1), -(pair >> 63), 0, 0xff}
			for i := range 8 {
				choices[i] = pair >> (8 * i)
			}
			return eachPart(4, 8, func(i int) uint64 { return choices[min(x.c>>(8*i)%256, 13)] })
		},
	} {
		checkEach(t, onlyD(f), strings.Fields(names)...)
	}

	for _, table := range []uint64{0x00, 0xff, 0xea, 0x96, 0x1b, 0xc4} {
		rule := onlyD(func(x laneInput) uint64 {
			return bitwise(32, func(i int) bool { return bitOf(table, int(x.a>>i&1*4+x.b>>i&1*2+x.c>>i&1)) })
		})
		for _, op := range []string{"v_bitop3_b16", "v_bitop3_b32"} {
			checkLanes(t, op, rule, func(c *optest.Call) { c.Field("bitop3", int64(table)) })
		}
		checkLanes(t, "v_bitop2_b32", rule, func(c *optest.Call) {
			c.Field("bitop3", int64(table))
			c.Omit("c")
		})
	}

	checkLanes(t, "v_pk_mov_b32", onlyD(func(x laneInput) uint64 { return x.b<<32 | x.a>>32 }), func(c *optest.Call) {
		c.MakePacked()
		c.Operand("a").OpSel = true
	})
}

func sumOfDistances(a, b uint64, part intType, masked bool) *big.Int {
	sum := new(big.Int)
	for at := 0; at < 32; at += part.size() {
		if x, y := part.of(a>>at), part.of(b>>at); !masked || y.Sign() != 0 {
			sum.Add(sum, new(big.Int).Abs(minus(x, y)))
		}
	}
	return sum
}

func TestSumsOfDistances(t *testing.T) {
	const word, half = intType("u32"), intType("u16")
	for op, part := range map[string]intType{"v_sad_u8": "u8", "v_sad_hi_u8": "u8", "v_msad_u8": "u8", "v_sad_u16": "u16", "v_sad_u32": "u32"} {
		checkEach(t, onlyD(func(x laneInput) uint64 {
			sum := sumOfDistances(x.a, x.b, part, op == "v_msad_u8")
			if op == "v_sad_hi_u8" {
				sum = times(sum, twoTo(16))
			}
			return word.fit(plus(sum, word.of(x.c)), x.clamp)
		}), op)
	}
	for op, masked := range map[string]bool{"v_qsad_pk_u16_u8": false, "v_mqsad_pk_u16_u8": true} {
		checkEach(t, onlyD(func(x laneInput) uint64 {
			return eachPart(4, 16, func(i int) uint64 {
				return half.fit(plus(sumOfDistances(x.a>>(8*i), x.b, "u8", masked), half.of(x.c>>(16*i))), x.clamp)
			})
		}), op)
	}
}

func TestIntegerDots(t *testing.T) {
	dot := func(result, ofA, ofB intType) laneRule {
		return onlyD(func(x laneInput) uint64 {
			sum := result.of(x.c)
			for at := 0; at < 32; at += ofA.size() {
				sum.Add(sum, times(ofA.of(x.a>>at), ofB.of(x.b>>at)))
			}
			return result.fit(sum, x.clamp)
		})
	}
	for _, count := range []int{2, 4, 8} {
		name, size := "v_dot"+strconv.Itoa(count), strconv.Itoa(32/count)
		signed, unsigned := intType("i"+size), intType("u"+size)
		checkEach(t, dot("u32", unsigned, unsigned), name+"_u32_u"+size)
		checkEach(t, dot("i32", signed, signed), name+"_i32_i"+size, name+"c_i32_i"+size)
		if count > 2 {
			checkLanes(t, name+"_i32_iu"+size, dot("i32", signed, unsigned), func(c *optest.Call) { c.Operand("a").Neg = true })
			checkLanes(t, name+"_i32_iu"+size, dot("i32", unsigned, signed), func(c *optest.Call) { c.Operand("b").Neg = true })
		}
	}
}

// wideValue returns all of an operand in a lane.
func wideValue(c *optest.Call, name string, lane int) *big.Int {
	n := new(big.Int)
	for i := range c.Operand(name).Dwords {
		n.Add(n, times(big.NewInt(int64(*c.Word(name, lane, i))), twoTo(32*i)))
	}
	return n
}

func partOf(n *big.Int, size, i int) uint64 {
	return intType("u" + strconv.Itoa(size)).wrap(halved(n, uint64(size*i)))
}

func TestOperandsOfManyRegisters(t *testing.T) {
	lookup := func(size int) func(a, b, c *big.Int, i int) uint64 {
		return func(a, b, c *big.Int, i int) uint64 {
			table := plus(times(a, twoTo(min(64, (size-2)*16))), b)
			return partOf(table, size, int(partOf(c, 4, i)))
		}
	}
	for op, result := range map[string]struct {
		count, size int
		part        func(a, b, c *big.Int, i int) uint64
	}{
		"v_perm_pk16_b4_u4": {16, 4, lookup(4)},
		"v_perm_pk16_b6_u4": {16, 6, lookup(6)},
		"v_perm_pk16_b8_u4": {16, 8, lookup(8)},
		"v_pk_add_nc_u64":   {2, 64, func(a, b, _ *big.Int, i int) uint64 { return partOf(a, 64, i) + partOf(b, 64, i) }},
		"v_pk_sub_nc_u64":   {2, 64, func(a, b, _ *big.Int, i int) uint64 { return partOf(a, 64, i) - partOf(b, 64, i) }},
		"v_pk_lshl_add_u64": {2, 64, func(a, b, c *big.Int, i int) uint64 {
			return shiftedSum(partOf(a, 64, i), partOf(b, 32, i), partOf(c, 64, i))
		}},
		"v_mqsad_u32_u8": {4, 32, func(a, b, c *big.Int, i int) uint64 {
			return (sumOfDistances(a.Uint64()>>(8*i), b.Uint64(), "u8", true).Uint64() + partOf(c, 32, i)) % (1 << 32)
		}},
	} {
		c, r := callOf(t, gfx12, op), seeded()
		for i := range c.Wave.VGPRs[:24] {
			for lane := range 64 {
				c.Wave.VGPRs[i][lane] = uint32(edgyBits(r))
			}
		}
		c.MustRun()
		for lane := range 64 {
			third := new(big.Int)
			if declares(c, "c") {
				third = wideValue(c, "c", lane)
			}
			for i := range result.count {
				want := result.part(wideValue(c, "a", lane), wideValue(c, "b", lane), third, i)
				expect(t, op, partOf(wideValue(c, "d", lane), result.size, i), want)
			}
		}
	}
}

func TestDPPOfReversedOperations(t *testing.T) {
	const swapNeighbours = 0b10_11_00_01
	for _, row := range []struct {
		p    optest.Processor
		op   string
		want uint64
	}{
		{gfx10, "v_lshlrev_b32", 20 << 1}, {gfx11, "v_lshlrev_b32", 10 << 2},
		{gfx9, "v_lshrrev_b16", 20 >> 1}, {gfx12, "v_ashrrev_i32", 10 >> 2},
		{gfx9, "v_subrev_u32", 20 - 1}, {gfx12, "v_subrev_co_u32", 20 - 1}, {gfx12, "v_sub_u32", 1<<32 + 2 - 10},
	} {
		c := callOf(t, row.p, row.op)
		c.Inst.Flags |= isa.DPP16
		c.Field(isa.FieldDPPCtrl, swapNeighbours)
		c.Field(isa.FieldRowMask, 15)
		c.Field(isa.FieldBankMask, 15)
		for lane := range 2 {
			c.Set("a", lane, uint64(lane+1))
			c.Set("b", lane, uint64(10*lane+10))
		}
		c.MustRun()
		expect(t, row.op, c.Get("d", 0), row.want)
	}
}

func TestRelativeVectorMoves(t *testing.T) {
	// d is v2 and a is v4, or v6 in a swap. Each register starts with its number.
	for op, row := range map[string]struct {
		m0   uint32
		want map[int]uint32
	}{
		"v_movrels_b32":    {10, map[int]uint32{2: 14}},
		"v_movreld_b32":    {10, map[int]uint32{12: 4}},
		"v_movrelsd_b32":   {10, map[int]uint32{12: 14}},
		"v_movrelsd_2_b32": {20<<16 | 10, map[int]uint32{22: 14}},
		"v_swaprel_b32":    {20<<16 | 10, map[int]uint32{22: 16, 16: 22}},
		"v_swap_b32":       {0, map[int]uint32{2: 6, 4: 8}},
	} {
		c := callOf(t, gfx10, op)
		if op == "v_swaprel_b32" { // an encoding names these with one field
			c.Operand("d1").Index = c.Operand("a").Index
		}
		for i := range c.Wave.VGPRs {
			c.Wave.VGPRs[i][3] = uint32(i)
		}
		c.Wave.Specials[isa.M0] = row.m0
		c.MustRun()
		for i := range c.Wave.VGPRs {
			want, changed := row.want[i]
			if !changed {
				want = uint32(i)
			}
			expect(t, op+": v"+strconv.Itoa(i), c.Wave.VGPRs[i][3], want)
		}
	}
}
