package wave_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

var testTargets = []string{
	"gfx600", "gfx803", "gfx900", "gfx942", "gfx1010", "gfx1030 +wavefrontsize64", "gfx1100 +real-true16",
	"gfx1100 -real-true16,+wavefrontsize64", "gfx1200 -real-true16", "gfx1250 +real-true16",
}

// Vector instructions with random modifiers do what their text says.
func TestModifiers(t *testing.T) { testModifiers(t, lanetest.Target, 12) }

func TestModifiersOnLLVM(t *testing.T) { testModifiers(t, lanetest.LLVMTarget, 8) }

func testModifiers(t *testing.T, targetOf func(testing.TB, string) *isa.Target, rounds int) {
	for _, name := range testTargets {
		t.Run(name, func(t *testing.T) {
			target := targetOf(t, name)
			w, r := amdgpu.NewWave(target), rand.New(rand.NewPCG(6, 0))
			standard, total := w.Mode, 0
			operations := map[isa.Op]bool{}
			for _, op := range amdgpu.Operations() {
				operations[op.Op] = isLanewise(op)
			}
			for _, encoding := range target.Instructions() {
				want, known := meaningOf(string(encoding.Op))
				if !operations[encoding.Op] || !known || encoding.SecondOp != "" {
					continue
				}
				// Most modifiers are legal on only some instructions, so many tries do not assemble.
				done := 0
				for tries := 0; tries < 40*rounds && done < rounds; tries++ {
					s := newStatement(r, target, encoding, want)
					if inst, err := target.Parse(s.String()); err == nil {
						w.Mode, w.Exec = randomMode(r, standard), lanetest.Exec(r, w.Lanes())
						s.check(t, r, w, inst)
						done++
					}
				}
				if total += done; done == 0 {
					t.Errorf("nothing assembled for %s", encoding.Record)
				}
			}
			t.Logf("%d instructions", total)
		})
	}
}

// A statement is an instruction as the test means it. Sources are from v0, v2
// and v4 or from s0, s2 and s4, lane masks are in vcc, and the result is v6 or v0.
type statement struct {
	meaning
	target   *isa.Target
	encoding *isa.Instruction
	operands []operand // the sources, then the result

	true16, opSel, sdwa bool
	clamp               bool
	omod, unused        int

	control                  *lanetest.Control
	rowMask, bankMask        int
	boundCtrl, fetchInactive bool
}

type operand struct {
	typ                                     string
	register, sel                           int
	scalar, neg, abs, sext, hi, hiHi, negHi bool
}

var (
	sdwaSelects = []string{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"}
	sdwaUnused  = []string{"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"}
)

func newStatement(r *rand.Rand, target *isa.Target, encoding *isa.Instruction, m meaning) *statement {
	chance := func(n int) bool { return r.IntN(n) == 0 }
	s := &statement{
		meaning: m, target: target, encoding: encoding, true16: target.HasFeature("real-true16") && !m.packed,
		sdwa: encoding.Flags&isa.SDWA != 0, clamp: chance(3), unused: r.IntN(3),
	}
	s.opSel = m.packed || !s.true16 && chance(3)
	if isFloat(m.result) && !m.packed && chance(3) {
		s.omod = 1 + r.IntN(3)
	}
	for i, typ := range append(slices.Clone(m.sources), m.result) {
		o := operand{typ: typ, register: 2 * i, sel: len(sdwaSelects) - 1}
		o.hi = width(typ) == 16 && (s.true16 || s.opSel) && chance(2)
		if s.sdwa && typ != "b1" {
			o.sel = r.IntN(len(sdwaSelects))
		}
		if i == len(m.sources) {
			o.register = 6 * r.IntN(2)
		} else if typ != "b1" {
			signed := isFloat(typ) || encoding.Op == "v_cndmask_b32"
			o.neg, o.abs = signed && chance(3), signed && !m.packed && chance(3)
			o.sext, o.scalar = s.sdwa && !signed && chance(2), (!o.hi || !s.true16) && chance(6)
			o.hiHi, o.negHi = chance(2), m.packed && chance(3)
		}
		s.operands = append(s.operands, o)
	}
	s.rowMask, s.bankMask, s.boundCtrl = 15, 15, true
	s.fetchInactive = target.Generation() >= 10 && chance(2)
	switch {
	case encoding.Flags&isa.DPP8 != 0:
		p := r.Perm(8)
		p[0] = r.IntN(8)
		s.control = &lanetest.Control{Text: "dpp8:" + strings.ReplaceAll(fmt.Sprint(p), " ", ","), From: func(lane int) int { return lane/8*8 + p[lane%8] }}
	case encoding.Flags&isa.DPP16 != 0:
		controls := lanetest.Controls(target.Generation(), target.HasFeature("gfx90a-insts"))
		s.control = &controls[r.IntN(len(controls))]
		s.rowMask, s.bankMask, s.boundCtrl = r.IntN(16)|r.IntN(16), r.IntN(16)|r.IntN(16), chance(2)
	}
	return s
}

func (s *statement) carries() bool {
	return strings.Contains(string(s.encoding.Op), "_co_") || s.encoding.Op == "v_addc_u32"
}

func (s *statement) text(o operand) string {
	text := fmt.Sprintf("%c%d", "vs"[bit(o.scalar)], o.register)
	switch {
	case o.typ == "b1":
		return choose(s.target.WaveSize() == 32, "vcc_lo", "vcc")
	case width(o.typ) == 64:
		text = fmt.Sprintf("%c[%d:%d]", text[0], o.register, o.register+1)
	case width(o.typ) == 16 && s.true16 && !o.scalar:
		text += choose(o.hi, ".h", ".l")
	}
	text = fmt.Sprintf(choose(o.sext, "sext(%s)", choose(o.abs, "|%s|", "%s")), text)
	return choose(o.neg && !s.packed, "-", "") + text
}

func (s *statement) String() string {
	sources, dst := s.operands[:len(s.sources)], s.operands[len(s.sources)]
	texts := []string{s.text(dst)}
	if s.carries() {
		texts = append(texts, s.text(operand{typ: "b1"}))
	}
	for _, o := range sources {
		texts = append(texts, s.text(o))
	}
	text := s.encoding.Mnemonic + s.encoding.Suffix + " " + strings.Join(texts, ", ")
	array := func(name string, operands []operand, get func(operand) bool) {
		var bits []string
		for _, o := range operands {
			bits = append(bits, fmt.Sprint(bit(get(o))))
		}
		text += fmt.Sprintf(" %s:[%s]", name, strings.Join(bits, ","))
	}
	if s.opSel {
		array("op_sel", choose(s.packed, sources, s.operands), func(o operand) bool { return o.hi })
	}
	if s.packed {
		array("op_sel_hi", sources, func(o operand) bool { return o.hiHi })
		array("neg_lo", sources, func(o operand) bool { return o.neg })
		array("neg_hi", sources, func(o operand) bool { return o.negHi })
	}
	text += choose(s.clamp, " clamp", "") + []string{"", " mul:2", " mul:4", " div:2"}[s.omod]
	if s.sdwa && s.result != "b1" {
		text += " dst_sel:" + sdwaSelects[dst.sel] + " dst_unused:" + sdwaUnused[s.unused]
	}
	for i, o := range sources {
		if s.sdwa && o.typ != "b1" {
			text += fmt.Sprintf(" src%d_sel:%s", i, sdwaSelects[o.sel])
		}
	}
	if s.control != nil {
		text += " " + s.control.Text
		if s.encoding.Flags&isa.DPP16 != 0 {
			text += fmt.Sprintf(" row_mask:%d bank_mask:%d", s.rowMask, s.bankMask) + choose(s.boundCtrl, " bound_ctrl:1", "")
		}
		text += choose(s.fetchInactive, " fi:1", "")
	}
	return text
}

func (s *statement) check(t *testing.T, r *rand.Rand, w *wave.Wave, inst isa.Inst) {
	t.Helper()
	randomize(r, w, 6, "u64")
	for i, typ := range s.sources {
		randomize(r, w, 2*i, typ)
		w.S[2*i], w.S[2*i+1] = w.V[2*i][0], w.V[2*i+1][0]
	}
	w.VCC = r.Uint64() >> (64 - w.Lanes())
	want, wantVCC := [8]wave.Register(w.V[:8]), choose(s.carries() || s.result == "b1", 0, w.VCC)
	dst := s.operands[len(s.sources)]
	for lane := range w.Lanes() {
		v, flag, written := s.lane(w, lane)
		switch {
		case !written:
		case s.result == "b1":
			wantVCC |= v << lane
		case width(s.result) == 64:
			want[dst.register][lane], want[dst.register+1][lane] = uint32(v), uint32(v>>32)
		default:
			want[dst.register][lane] = s.merge(want[dst.register][lane], uint32(v))
			wantVCC |= bit(flag && s.carries()) << lane
		}
	}
	if err := w.Execute(inst); err != nil {
		t.Errorf("%s: %v", s, err)
	} else if got := [8]wave.Register(w.V[:8]); got != want || w.VCC != wantVCC {
		t.Errorf("%s, MODE %#x, EXEC %#x: VCC is %#x, want %#x; result (-want +got):\n%.600s",
			s, w.Mode, w.Exec, w.VCC, wantVCC, cmp.Diff(want[dst.register], got[dst.register]))
	}
}

// lane returns a lane's result, and whether it writes one.
func (s *statement) lane(w *wave.Wave, lane int) (result uint64, flag, written bool) {
	active := func(lane int) bool { return w.Exec>>lane&1 == 1 }
	from := lane
	if s.control != nil {
		if from = s.control.From(lane); from >= 0 && !active(from) && !s.fetchInactive {
			from = -1
		}
	}
	if !active(lane) || s.rowMask>>(lane/16)&1 == 0 || s.bankMask>>(lane%16/4)&1 == 0 || from < 0 && !s.boundCtrl {
		return 0, false, false
	}
	m := machine{s.target.Generation(), w.Mode}
	for half := range 1 + bit(s.packed) {
		var values []uint64
		for i, o := range s.operands[:len(s.sources)] {
			if half == 1 {
				o.hi, o.neg = o.hiHi, o.negHi
			}
			values = append(values, o.read(w, choose(i == s.movedSource(), from, lane)))
		}
		var v uint64
		if v, flag = s.compute(m, s.clamp, values); isFloat(s.result) {
			v = m.outputModifiers(s.result, v, []float64{0, 2, 4, 0.5}[s.omod], s.clamp && (s.result != "bf16" || s.packed))
		}
		result |= v << (16 * half)
	}
	return result, flag, true
}

// movedSource returns the source that DPP takes from another lane. Before gfx11 a reversed shift has its second moved.
func (s *statement) movedSource() int {
	return int(bit(strings.Contains(string(s.encoding.Op), "rev_") && s.encoding.Op != "v_bfrev_b32" && s.target.Generation() < 11))
}

// field returns the position and the size of an SDWA select.
func field(sel int) (at, size int) {
	return []int{0, 8, 16, 24, 0, 16, 0}[sel], []int{8, 8, 8, 8, 16, 16, 32}[sel]
}

func (o operand) read(w *wave.Wave, lane int) (v uint64) {
	switch {
	case o.typ == "b1":
		return w.VCC >> lane & 1
	case o.scalar:
		v = uint64(w.S[o.register+1])<<32 | uint64(w.S[o.register])
	case lane >= 0:
		v = pair(w, o.register, lane)
	}
	if at, size := field(o.sel); size < 32 {
		if v = v >> at % (1 << size); o.sext && v >= 1<<(size-1) {
			v -= 1 << size
		}
	}
	v = truncate(v>>(16*bit(o.hi)), o.typ)
	sign := uint64(1) << (width(o.typ) - 1)
	return v&^(sign*bit(o.abs)) ^ sign*bit(o.neg)
}

// merge returns a register after a result of up to 32 bits is written to it.
func (s *statement) merge(old, v uint32) (merged uint32) {
	dst := s.operands[len(s.sources)]
	at, size := field(dst.sel)
	unused := s.unused
	if !s.sdwa && width(s.result) == 16 && !s.packed {
		// On gfx9 the operations that keep the other half are those that it added.
		added := slices.Contains([]isa.Op{"v_min3_f16", "v_max3_f16", "v_add_i16", "v_sub_i16"}, s.encoding.Op) ||
			s.encoding.Op == "v_fma_f16" && s.target.Generation() == 9 // gfx8's became v_fma_legacy_f16
		at, size, unused = 16*int(bit(dst.hi)), 16, 2*int(bit(s.target.Generation() >= 10 || added))
	}
	for i := range 32 {
		switch {
		case at <= i && i < at+size:
			merged |= v >> (i - at) & 1 << i
		case unused == 2:
			merged |= old & (1 << i)
		case unused == 1 && i > at:
			merged |= v >> (size - 1) & 1 << i
		}
	}
	return merged
}
