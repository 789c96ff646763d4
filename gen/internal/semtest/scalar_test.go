package semtest

import (
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// scalarState is all that a scalar operation may read or change.
type scalarState struct {
	a, b, d, imm  uint64
	exec, vcc, pc uint64
	m0, mode      uint32
	scc           bool
}

func readScalars(c *optest.Call) scalarState {
	w := c.Wave
	s := scalarState{
		exec: w.Special64(isa.ExecLo), vcc: w.Special64(isa.VCCLo), pc: w.PC, m0: w.Specials[isa.M0], mode: w.Specials[micro.Mode], scc: c.SCC(),
	}
	for name, v := range map[string]*uint64{"a": &s.a, "b": &s.b, "d": &s.d} {
		if declares(c, name) {
			*v = c.Get(name, 0)
		}
	}
	return s
}

// checkScalar compares all the state after an operation with what a rule makes of it.
func checkScalar(t *testing.T, p optest.Processor, op string, rule func(s *scalarState)) {
	t.Helper()
	r := seeded()
	for range 6 {
		c := callOf(t, p, op)
		imm := uint64(int16(edgyBits(r)))
		if strings.HasSuffix(op, "_u32") {
			imm &= 0xffff
		}
		if declares(c, "imm") {
			c.Set("imm", 0, imm)
		}
		for range 30 {
			v := imm
			for _, name := range []string{"a", "b", "d"} {
				if r.IntN(6) > 0 {
					v = edgyBits(r)
				}
				if declares(c, name) {
					c.Set(name, 0, v)
				}
			}
			c.Wave.SetSpecial64(isa.ExecLo, edgyBits(r))
			c.Wave.SetSpecial64(isa.VCCLo, edgyBits(r))
			c.Wave.Specials[isa.M0] = r.Uint32()
			c.Wave.SetModeRegister(r.Uint32() & 0x3ff)
			c.SetSCC(r.IntN(2) == 0)

			before := readScalars(c)
			before.imm, before.pc = imm, optest.Address+8
			want := before
			rule(&want)
			if declares(c, "d") && c.Operand("d").Dwords == 1 {
				want.d &= 0xffffffff
			}
			c.MustRun()
			got := readScalars(c)
			if got.imm = imm; got != want {
				t.Fatalf("%s\n from %#v\n gave %#v\n want %#v", op, before, got, want)
			}
		}
	}
}

// setTested sets the result, and SCC if that is not zero.
func (s *scalarState) setTested(t intType, d uint64) { s.d, s.scc = d&t.mask(), d&t.mask() != 0 }

// setExact sets the result, and SCC if it does not fit.
func (s *scalarState) setExact(t intType, n *big.Int) { s.d, s.scc = t.wrap(n), !t.holds(n) }

func (s *scalarState) carry() *big.Int { return big.NewInt(int64(lang.Bit(s.scc))) }

func TestScalarArithmetic(t *testing.T) {
	const i32, u32 = intType("i32"), intType("u32")
	rules := map[string]func(s *scalarState){
		"s_addc_u32":     func(s *scalarState) { s.setExact(u32, plus(u32.of(s.a), u32.of(s.b), s.carry())) },
		"s_subb_u32":     func(s *scalarState) { s.setExact(u32, minus(u32.of(s.a), plus(u32.of(s.b), s.carry()))) },
		"s_addk_i32":     func(s *scalarState) { s.setExact(i32, plus(i32.of(s.a), i32.of(s.imm))) },
		"s_add_u64":      func(s *scalarState) { s.d = s.a + s.b },
		"s_sub_u64":      func(s *scalarState) { s.d = s.a - s.b },
		"s_mul_u64":      func(s *scalarState) { s.d = s.a * s.b },
		"s_mul_i32":      func(s *scalarState) { s.d = s.a * s.b },
		"s_mulk_i32":     func(s *scalarState) { s.d = s.a * s.imm },
		"s_movk_i32":     func(s *scalarState) { s.d = s.imm },
		"s_cmovk_i32":    func(s *scalarState) { s.d = []uint64{s.d, s.imm}[lang.Bit(s.scc)] },
		"s_abs_i32":      func(s *scalarState) { s.setTested(u32, new(big.Int).Abs(i32.of(s.a)).Uint64()) },
		"s_absdiff_i32":  func(s *scalarState) { s.setTested(u32, new(big.Int).Abs(i32.of(s.a-s.b)).Uint64()) },
		"s_sext_i32_i8":  func(s *scalarState) { s.d = uint64(int8(s.a)) },
		"s_sext_i32_i16": func(s *scalarState) { s.d = uint64(int16(s.a)) },
		"s_cmp_eq_u64":   func(s *scalarState) { s.scc = s.a == s.b },
		"s_cmp_lg_u64":   func(s *scalarState) { s.scc = s.a != s.b },

		"s_pack_ll_b32_b16": func(s *scalarState) { s.d = s.b<<16 | s.a&0xffff },
		"s_pack_lh_b32_b16": func(s *scalarState) { s.d = s.b&0xffff0000 | s.a&0xffff },
		"s_pack_hl_b32_b16": func(s *scalarState) { s.d = s.b<<16 | s.a>>16 },
		"s_pack_hh_b32_b16": func(s *scalarState) { s.d = s.b&0xffff0000 | s.a>>16 },
	}
	for n := 1; n <= 4; n++ {
		rules["s_lshl"+strconv.Itoa(n)+"_add_u32"] = func(s *scalarState) { s.setExact(u32, plus(times(u32.of(s.a), twoTo(n)), u32.of(s.b))) }
	}
	for _, typ := range []intType{i32, u32} {
		suffix := "_" + string(typ)
		rules["s_add"+suffix] = func(s *scalarState) { s.setExact(typ, plus(typ.of(s.a), typ.of(s.b))) }
		rules["s_sub"+suffix] = func(s *scalarState) { s.setExact(typ, minus(typ.of(s.a), typ.of(s.b))) }
		rules["s_mul_hi"+suffix] = func(s *scalarState) { s.d = typ.wrap(halved(times(typ.of(s.a), typ.of(s.b)), 32)) }
		for _, name := range []string{"eq", "lg", "lt", "le", "gt", "ge"} {
			rules["s_cmp_"+name+suffix] = func(s *scalarState) { s.scc = orderings[name](typ.of(s.a).Cmp(typ.of(s.b))) }
			rules["s_cmpk_"+name+suffix] = func(s *scalarState) { s.scc = orderings[name](typ.of(s.a).Cmp(typ.of(s.imm))) }
		}
		choose := func(ordering string) func(s *scalarState) {
			return func(s *scalarState) {
				s.scc = orderings[ordering](typ.of(s.a).Cmp(typ.of(s.b)))
				s.d = []uint64{s.b, s.a}[lang.Bit(s.scc)]
			}
		}
		rules["s_min"+suffix], rules["s_max"+suffix] = choose("lt"), choose("gt")
		checkScalar(t, gfx950, "s_max"+suffix, choose("ge"))
		checkScalar(t, gfx12, "s_max"+suffix, choose("ge"))
	}
	for op, rule := range rules {
		checkScalar(t, gfx10, op, rule)
	}
}

func TestScalarBits(t *testing.T) {
	logic := map[string]func(a, b uint64) uint64{
		"and": func(a, b uint64) uint64 { return a & b }, "nand": func(a, b uint64) uint64 { return ^a | ^b },
		"or": func(a, b uint64) uint64 { return a | b }, "nor": func(a, b uint64) uint64 { return ^a &^ b },
		"xor": func(a, b uint64) uint64 { return a ^ b }, "xnor": func(a, b uint64) uint64 { return a ^ ^b },
		"andn1": func(a, b uint64) uint64 { return b &^ a }, "andn2": func(a, b uint64) uint64 { return a &^ b },
		"orn1": func(a, b uint64) uint64 { return b | ^a }, "orn2": func(a, b uint64) uint64 { return a | ^b },
	}
	for _, size := range []int{32, 64} {
		n := strconv.Itoa(size)
		bits, signed := intType("u"+n), intType("i"+n)
		place := func(x uint64) int { return int(x % uint64(size)) }
		quad := func(x uint64, i int) bool { return x>>(4*i)%16 != 0 }
		rules := map[string]func(s *scalarState){
			"s_mov_b":     func(s *scalarState) { s.d = s.a },
			"s_cmov_b":    func(s *scalarState) { s.d = []uint64{s.d, s.a}[lang.Bit(s.scc)] },
			"s_cselect_b": func(s *scalarState) { s.d = []uint64{s.b, s.a}[lang.Bit(s.scc)] },
			"s_not_b":     func(s *scalarState) { s.setTested(bits, ^s.a) },
			"s_lshl_b":    func(s *scalarState) { s.setTested(bits, s.a<<place(s.b)) },
			"s_lshr_b":    func(s *scalarState) { s.setTested(bits, s.a>>place(s.b)) },
			"s_ashr_i":    func(s *scalarState) { s.setTested(bits, extracted(signed, s.a, place(s.b), size)) },
			"s_bfe_u":     func(s *scalarState) { s.setTested(bits, extracted(bits, s.a, place(s.b), int(s.b>>16%128))) },
			"s_bfe_i":     func(s *scalarState) { s.setTested(bits, extracted(signed, s.a, place(s.b), int(s.b>>16%128))) },
			"s_bitset0_b": func(s *scalarState) { s.d &^= 1 << place(s.a) },
			"s_bitset1_b": func(s *scalarState) { s.d |= 1 << place(s.a) },
			"s_bitcmp0_b": func(s *scalarState) { s.scc = !bitOf(s.a, place(s.b)) },
			"s_bitcmp1_b": func(s *scalarState) { s.scc = bitOf(s.a, place(s.b)) },

			"s_bfm_b": func(s *scalarState) {
				s.d = bitwise(size, func(i int) bool { return place(s.b) <= i && i < place(s.b)+place(s.a) })
			},
			"s_brev_b":      func(s *scalarState) { s.d = bitwise(size, func(i int) bool { return bitOf(s.a, size-1-i) }) },
			"s_wqm_b":       func(s *scalarState) { s.setTested(bits, bitwise(size, func(i int) bool { return quad(s.a, i/4) })) },
			"s_quadmask_b":  func(s *scalarState) { s.setTested(bits, bitwise(size/4, func(i int) bool { return quad(s.a, i) })) },
			"s_bcnt0_i32_b": func(s *scalarState) { s.setTested(bits, countBits(size, func(i int) bool { return !bitOf(s.a, i) })) },
			"s_bcnt1_i32_b": func(s *scalarState) { s.setTested(bits, countBits(size, func(i int) bool { return bitOf(s.a, i) })) },
			"s_ff0_i32_b":   func(s *scalarState) { s.d = firstBit(size, func(i int) bool { return !bitOf(s.a, i) }) },
			"s_ff1_i32_b":   func(s *scalarState) { s.d = firstBit(size, func(i int) bool { return bitOf(s.a, i) }) },
			"s_flbit_i32_b": func(s *scalarState) { s.d = firstBit(size, func(i int) bool { return bitOf(s.a, size-1-i) }) },
		}
		for name, f := range logic {
			if !strings.HasSuffix(name, "1") {
				rules["s_"+name+"_b"] = func(s *scalarState) { s.setTested(bits, f(s.a, s.b)) }
			}
			writeExec := func(s *scalarState) {
				s.setTested(bits, f(s.a, s.exec))
				s.exec = s.exec&^bits.mask() | s.d
			}
			rules["s_"+name+"_saveexec_b"] = func(s *scalarState) { saved := s.exec; writeExec(s); s.d = saved }
			if strings.HasPrefix(name, "andn") {
				rules["s_"+name+"_wrexec_b"] = writeExec
			}
		}
		for op, rule := range rules {
			checkScalar(t, gfx10, op+n, rule)
		}
		checkScalar(t, gfx10, map[int]string{32: "s_flbit_i32", 64: "s_flbit_i32_i64"}[size], func(s *scalarState) {
			s.d = firstBit(size, func(i int) bool { return bitOf(s.a, size-1-i) != bitOf(s.a, size-1) })
		})
	}
	checkScalar(t, gfx10, "s_bitreplicate_b64_b32", func(s *scalarState) { s.d = bitwise(64, func(i int) bool { return bitOf(s.a, i/2) }) })
}

func TestRelativeScalarMoves(t *testing.T) {
	// d is s4 and a is s6. Each register starts with its number.
	for op, row := range map[string]struct {
		m0   uint32
		want map[int]uint32
	}{
		"s_movrels_b32": {10, map[int]uint32{4: 16}}, "s_movrels_b64": {10, map[int]uint32{4: 16, 5: 17}},
		"s_movreld_b32": {10, map[int]uint32{14: 6}}, "s_movreld_b64": {10, map[int]uint32{14: 6, 15: 7}},
		"s_movrelsd_2_b32": {20<<16 | 10, map[int]uint32{24: 16}},
	} {
		c := callOf(t, gfx10, op)
		for i := range 32 {
			c.Wave.SGPRs[i] = uint32(i)
		}
		c.Wave.Specials[isa.M0] = row.m0
		c.MustRun()
		for i := range 32 {
			want, changed := row.want[i]
			if !changed {
				want = uint32(i)
			}
			expect(t, op+": s"+strconv.Itoa(i), c.Wave.SGPRs[i], want)
		}
	}
}
