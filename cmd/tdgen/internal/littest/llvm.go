package littest

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// LLVM's assembler and printer are partly C++, which the records do not
// describe. The tests leave out the lines on which that differs from tdgen.

// portable reports whether llvm-mc reads and prints an instruction as tdgen does.
func portable(in isa.Inst, text string) bool {
	return !strings.Contains(text, "/*") && usualPolicy(in) && usualDelay(in) && usualSDWA(in) && !hasOddOperand(in)
}

func usualPolicy(in isa.Inst) bool {
	const hintAndScope, bypass, nonVolatile, scaleOffset = 31, 3 | 3<<3, 1 << 5, 1 << 11
	policy, _ := in.Field(isa.FieldCachePolicy)
	_, hasBase := in.Operand(isa.SAddr)
	_, hasIndex := in.Operand(isa.Addr)
	switch t := in.Target(); {
	case t.Generation() < 12:
		return true
	case policy&(nonVolatile|scaleOffset) != 0 && !t.HasFeature("gfx1250-insts"), policy&scaleOffset != 0 && (!hasBase || !hasIndex):
		return false
	}
	return in.Flags()&isa.Atomic == 0 || policy&hintAndScope != bypass
}

func usualDelay(in isa.Inst) bool {
	d, _ := in.Delay()
	return d.First.On != isa.DependsOnReserved && d.Second.On != isa.DependsOnReserved && d.Skip < 6
}

// usualSDWA rules out sext on a float, or on a byte that is converted as one.
func usualSDWA(in isa.Inst) bool {
	for o := range in.Operands() {
		if o.Sext && (o.Type != isa.I32 && o.Type != isa.I16 || strings.HasSuffix(string(in.Op()), "8")) {
			return false
		}
	}
	return true
}

// hasOddOperand knows the few instructions that LLVM's assembler treats unlike their relatives.
func hasOddOperand(in isa.Inst) bool {
	op, generation, scalars := string(in.Op()), in.Target().Generation(), 0
	if x, y, _ := in.Dual(); generation == 12 && in.Target().HasFeature("gfx1250-insts") && (x.Op() == "v_dot2c_f32_bf16" || y.Op() == "v_dot2c_f32_bf16") {
		first, _ := x.Operand(isa.Src0)
		second, _ := y.Operand(isa.Src0)
		return in.Len() == 8 || isInlineFloat(first) || isInlineFloat(second) // it picks the other encoding
	}
	for o := range in.Operands() {
		if o.File != isa.VGPR && (o.File != isa.Constant || o.Literal) && o.Read && !o.Implicit {
			scalars++
		}
		switch {
		case op == "v_pk_fmac_f16" && isInlineFloat(o),
			op == "v_fmac_f16" && in.Format() == isa.FormatVOP3 && o.Role == isa.Dst && o.OpSel,
			op == "v_cvt_f32_f16" && in.Format() == isa.FormatVOP3 && generation < 8 && o.File == isa.Constant,
			strings.Contains(op, "barrier") && o.File == isa.Special && o.Index == isa.SCC && !o.Implicit,
			o.File == isa.TTMP && o.Dwords == 3:
			return true
		}
	}
	return op == "v_lshlrev_b64" && scalars > 1
}

func isInlineFloat(o isa.Operand) bool {
	return o.File == isa.Constant && !o.Literal && o.Role != isa.Imm && int16(o.Value) != -1
}

// assembled returns an instruction as llvm-mc prints it after it has read its text.
func assembled(x sample) string {
	if version, _ := x.Operand(isa.Imm); x.Op() == "s_version" {
		return fmt.Sprintf("s_version %#x", uint16(version.Value))
	}
	return x.text
}

// disassemblesAlike reports whether llvm-mc prints an instruction's bytes as tdgen does.
func disassemblesAlike(in isa.Inst) bool {
	for o := range in.Operands() {
		switch {
		case isInlineFloat(o) && (o.Type == isa.I16 || o.Type == isa.F16 && in.Format() == isa.FormatSOPC),
			isDPP(in) && o.File == isa.Constant && strings.HasPrefix(string(in.Op()), "v_fmac"),
			isDPP(in) && o.Abs && o.Role == isa.Src1 && in.Format() == isa.FormatVOP2 && strings.HasPrefix(string(in.Op()), "v_cndmask"):
			return false
		}
	}
	return true
}

func isDPP(in isa.Inst) bool { return in.Flags()&(isa.DPP16|isa.DPP8) != 0 }

// checksOperand reports whether llvm-mc refuses the wrong kind of value for an operand.
func checksOperand(in isa.Inst, o isa.Operand) bool {
	lax := (isDPP(in) || in.Op() == "v_pk_fmac_f16" || in.Op() == "v_cvt_scalef32_sr_pk_fp4_f32") && o.Read || in.Format() == isa.FormatMIMG && o.Role == isa.Addr ||
		strings.HasPrefix(string(in.Op()), "v_s_") || in.Op() == "s_get_barrier_state"
	return !lax
}
