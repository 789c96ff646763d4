package symbolic

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/subtarget"
)

// bind returns an operand of a kind, on a chip with some features, the first of which names its generation.
func bind(t *testing.T, kind, features string, width int) (*Kind, *Params) {
	t.Helper()
	chip, err := subtarget.New(nil, "test", strings.Fields(features), "")
	if err != nil {
		t.Fatal(err)
	}
	name := map[string]string{"swizzle": "offset", "flat-offset": "offset", "sdwa-sel": "dst_sel"}[kind]
	if name == "" {
		name = kind
	}
	p := &Params{Chip: chip, Name: name, Width: width, Traits: Traits{Segment: true}}
	return Bind(kind, p), p
}

func parse(k *Kind, p *Params, text string) (int64, *Fault) {
	tokens, _ := asmtext.Tokenize(nil, text, 100)
	s := Scanner{asmtext.Scanner{Tokens: tokens}}
	v := k.Parse(&s, p)
	if rest := s.Peek(0); rest.Kind != End {
		s.Fail(rest, "left over")
	}
	return v, s.Fault
}

// The values and their text are from llvm-mc 22.
func TestBothWays(t *testing.T) {
	for _, c := range []struct {
		kind, features string
		value          int64
		text           string
	}{
		{"waitcnt", "gfx9", 0x4f71, "vmcnt(17)"},
		{"waitcnt", "gfx9", 0xcf7f, "vmcnt(63) expcnt(7) lgkmcnt(15)"},
		{"waitcnt", "gfx11", 0xfc07, "lgkmcnt(0)"},
		{"depctr", "gfx11 gfx10_b-encoding", 0x0f9f, "depctr_va_vdst(0)"},
		{"depctr", "gfx10", 0xffff, "0xffff"},
		{"delay", "gfx11", 0xa1, "instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)"},
		{"delay", "gfx11", 0, "0"},
		{"hwreg", "gfx9", 0x1801, "hwreg(HW_REG_MODE, 0, 4)"},
		{"hwreg", "gfx12", 0xf801, "hwreg(HW_REG_WAVE_MODE)"},
		{"hwreg", "gfx9", 0xf814, "hwreg(20)"},
		{"hwreg", "gfx9 gfx940-insts", 0xf814, "hwreg(HW_REG_XCC_ID)"},
		{"sendmsg", "gfx9", 0x122, "sendmsg(MSG_GS, GS_OP_EMIT, 1)"},
		{"sendmsg", "gfx9", 0x2, "sendmsg(2, 0, 0)"},
		{"sendmsg", "gfx11", 0x3, "sendmsg(MSG_DEALLOC_VGPRS)"},
		{"gpr-idx", "gfx9", 0x9, "gpr_idx(SRC0,DST)"},
		{"version", "gfx11", 0x6006, "(UC_VERSION_GFX11|UC_VERSION_W64_BIT)|UC_VERSION_W32_BIT"},
		{"swizzle", "gfx9", 0x80e4, " offset:swizzle(QUAD_PERM,0,1,2,3)"},
		{"swizzle", "gfx9", 0x041f, " offset:swizzle(SWAP,1)"},
		{"swizzle", "gfx9", 0x1c1f, " offset:swizzle(REVERSE,8)"},
		{"swizzle", "gfx9", 0x0078, " offset:swizzle(BROADCAST,8,3)"},
		{"swizzle", "gfx9", 0x0907, ` offset:swizzle(BITMASK_PERM,"01pip")`},
		{"swizzle", "gfx9", 0xc4a0, " offset:swizzle(ROTATE,1,5)"},
		{"format", "gfx9", 0x74, " format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]"},
		{"format", "gfx10", 77, " format:[BUF_FMT_32_32_32_32_FLOAT]"},
		{"format", "gfx11", 63, " format:[BUF_FMT_32_32_32_32_FLOAT]"},
		{"cpol", "gfx10", 5, " glc dlc"},
		{"cpol", "gfx9 gfx940-insts", 0x13, " sc0 nt sc1"},
		{"cpol", "gfx12", 0x1b, " th:TH_LOAD_BYPASS scope:SCOPE_SYS"},
		{"dpp-ctrl", "gfx9", 0x1b, " quad_perm:[3,2,1,0]"},
		{"dpp-ctrl", "gfx9", 0x143, " row_bcast:31"},
		{"dpp-ctrl", "gfx10", 0x16f, " row_xmask:15"},
		{"sdwa-sel", "gfx9", 5, " dst_sel:WORD_1"},
		{"omod", "gfx9", 3, " div:2"},
		{"dim", "gfx10", 5, " dim:SQ_RSRC_IMG_2D_ARRAY"},
		{"flat-offset", "gfx9", -8, " offset:-8"},
		{"exp-target", "gfx9", 13, "pos1"},
		{"interp-attr", "gfx9", 14, "attr3.z"},
	} {
		k, p := bind(t, c.kind, c.features, 16)
		if got := string(k.Print(nil, p, c.value)); got != c.text {
			t.Errorf("%s on %s: %#x prints as %q, want %q", c.kind, c.features, c.value, got, c.text)
		}
		if got, fault := parse(k, p, c.text); fault != nil || got != c.value {
			t.Errorf("%s on %s: %q parses as %#x (%v), want %#x", c.kind, c.features, c.text, got, fault, c.value)
		}
	}
}

// Text can leave out bits that mean nothing, but must then read back as the same text.
func TestEveryValuePrintsStably(t *testing.T) {
	for kind, width := range map[string]int{
		"waitcnt": 16, "depctr": 16, "delay": 11, "hwreg": 16, "sendmsg": 16, "version": 16,
		"wait-event": 16, "swizzle": 16, "format": 7, "dpp-ctrl": 9,
	} {
		for _, features := range []string{"sea-islands", "gfx10", "gfx12 gfx10_b-encoding"} {
			k, p := bind(t, kind, features, width)
			for v := int64(0); v <= p.Max; v += 1 + v>>9 {
				if k.Valid != nil && !k.Valid(p, uint64(v)) || p.Quiet && v == p.Default {
					continue
				}
				text := string(k.Print(nil, p, v))
				again, fault := parse(k, p, text)
				// A mask of lanes has several spellings, and LLVM prefers the named ones.
				if fault != nil || string(k.Print(nil, p, again)) != text && !strings.Contains(text, "BITMASK_PERM") {
					t.Fatalf("%s on %s: %#x prints as %q, which parses as %#x (%v)", kind, features, v, text, again, fault)
				}
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range [][3]string{ // a ^ marks the column
		{"waitcnt", "gfx9", "vmcnt(0) ^frobcnt(0)"},
		{"waitcnt", "volcanic-islands", "vmcnt(^16)"},
		{"depctr", "gfx10", "^depctr_hold_cnt(0)"},
		{"depctr", "gfx10", "depctr_va_vcc(0) ^depctr_va_vcc(0)"},
		{"delay", "gfx11", "instid0(^NEXT)"},
		{"hwreg", "gfx12", "hwreg(^HW_REG_TRAPSTS)"},
		{"hwreg", "gfx9", "hwreg(1, 0, ^33)"},
		{"hwreg", "gfx9", "^{offset: 1}"},
		{"sendmsg", "gfx9", "sendmsg(^MSG_INTERRUPT, 0)"},
		{"swizzle", "gfx9", "offset:swizzle(SWAP,^3)"},
		{"swizzle", "volcanic-islands", "offset:swizzle(^FFT,1)"},
		{"format", "gfx11", "format:[^BUF_FMT_10_11_11_UNORM]"},
		{"cpol", "gfx9", "glc slc ^noglc"},
		{"dpp-ctrl", "gfx9", "^row_shl:0"},
		{"dpp8", "gfx10", "dpp8:[0,1,2^]"},
		{"omod", "gfx9", "^mul:3"},
		{"imm", "gfx9", "(1 + 2^"},
	} {
		k, p := bind(t, c[0], c[1], 16)
		if _, fault := parse(k, p, strings.Replace(c[2], "^", "", 1)); fault == nil || fault.Column != strings.Index(c[2], "^")+1 {
			t.Errorf("%s on %s: %s: got %#v", c[0], c[1], c[2], fault)
		}
	}
}
