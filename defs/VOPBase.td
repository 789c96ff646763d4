// The forms of a vector instruction, and the multiclasses that define all of
// them at once.

// A name without the _t16 or _fake16 that marks a variant. Such a word may be
// followed by others, as in v_fma_f16_t16_gfx11, but is never a part of one.
class WithoutVariant<string name> {
  defvar words = !subst("_t16_", "_", !subst("_fake16_", "_", name#"_"));
  string Value = !substr(words, 0, !sub(!size(words), 1));
}

class VOP_Pseudo<string name, string form, VOPProfile p, bit short> : Pseudo<WithoutVariant<name>.Value, name#form> {
  VOPProfile Pfl = p;
  bit HasDst = !ne(p.DstVT, untyped);
  bit IsSingle = false; // there is no other form, so no _e32 or _e64 is printed

  let OutOperandList = !if(!eq(p.DstVT, untyped), (outs),
                           (outs OperandsFor<p, p.DstVT, short>.Result:$vdst));
  let Uses = !if(p.DstVT.isFP, [MODE, EXEC], [EXEC]);
  let VALU = true;
}

// A call passes the sources in order, then an integer instruction's clamp.
class SelectedBy<SDPatternOperator node, VOPProfile p> {
  defvar sources = !dag(node, p.SrcVTs, !foreach(i, !range(p.SrcVTs), "src"#i));
  defvar clamp = !if(!and(p.HasClamp, p.DstVT.isInteger), (node i1:$clamp), (node));
  list<dag> Pattern = [(set p.DstVT:$vdst, !con(sources, clamp))];
}

// VOP1 and VOP2: no modifiers, and src1 is a vector register.
class VOP_e32_Pseudo<string name, VOPProfile p> : VOP_Pseudo<name, "_e32", p, true> {
  defvar operands = !foreach(i, !range(p.SrcVTs),
      !if(i, OperandsFor<p, p.SrcVTs[i], true>.Register, OperandsFor<p, p.SrcVTs[i], true>.Source));
  defvar sources = Sources<p, operands, false, false>;

  let InOperandList = sources.List;
  let AsmOperands = !if(HasDst, "$vdst", "")#sources.Syntax;
  let VOP1 = !le(!size(p.SrcVTs), 1);
  let VOP2 = !not(VOP1);
}

// The same with src0 read from another lane. The lanes that it does not write
// keep the old value. Formats.td adds the operands that say which lane.
class VOP_DPP_Pseudo<string name, VOPProfile p> : VOP_Pseudo<name, "_dpp", p, true> {
  defvar operands = !foreach(vt, p.SrcVTs, OperandsFor<p, vt, true>.Register);
  defvar sources = Sources<p, operands, p.HasModifiers, p.HasModifiers>;

  let InOperandList = !con((ins OperandsFor<p, p.DstVT, true>.Result:$old), sources.List);
  let AsmOperands = "$vdst"#sources.Syntax;
  let Constraints = "$old = $vdst";
  let OtherPredicates = !if(!eq(p.DstVT.Size, 64), [HasDPALU_DPP], []);
  let isConvergent = true;
  let DPP = true;
}

class VOP3_Pseudo<string name, VOPProfile p, SDPatternOperator node> : VOP_Pseudo<name, "_e64", p, false> {
  defvar operands = !foreach(vt, p.SrcVTs, OperandsFor<p, vt, false>.Source);
  defvar sources = Sources<p, operands, !or(p.HasModifiers, p.HasOpSel), p.HasModifiers>;

  let InOperandList = !con(sources.List,
                           !if(p.HasClamp, (ins Clamp0:$clamp), (ins)),
                           !if(p.HasOMod, (ins omod0:$omod), (ins)),
                           !if(p.HasOpSel, (ins op_sel0:$op_sel), (ins)));
  let AsmOperands = !if(HasDst, "$vdst", "")#sources.Syntax#!if(p.HasOpSel, "$op_sel", "")#
                    !if(p.HasClamp, "$clamp", "")#!if(p.HasOMod, "$omod", "");
  let Pattern = SelectedBy<node, p>.Pattern;
  let VOP3 = true;
  let VOP3_OPSEL = p.HasOpSel;
}

// Works on both halves of a register at once.
class VOP3P_Pseudo<string name, VOPProfile p, SDPatternOperator node> : VOP_Pseudo<name, "_e64", p, false> {
  defvar operands = !foreach(vt, p.SrcVTs, OperandsFor<p, vt, false>.Source);
  defvar sources = Sources<p, operands, true, false>;

  let InOperandList = !con(sources.List, (ins Clamp0:$clamp, op_sel0:$op_sel, op_sel_hi0:$op_sel_hi,
                                              neg_lo0:$neg_lo, neg_hi0:$neg_hi));
  let AsmOperands = "$vdst"#sources.Syntax#"$op_sel$op_sel_hi$neg_lo$neg_hi$clamp";
  let Pattern = SelectedBy<node, p>.Pattern;
  let IsSingle = true;
  let IsPacked = true;
  let VOP3 = true;
  let VOP3P = true;
}

// An instruction with a 32-bit encoding, which always has a 64-bit one too.
multiclass VOPInst<string name, VOPProfile p, SDPatternOperator node = null_frag> {
  def _e32 : VOP_e32_Pseudo<name, p>;
  def _e64 : VOP3_Pseudo<name, p, node>;
  if !and(p.HasExtDPP, !empty(!filter(vt, p.ArgVT, !eq(vt.Size, 16)))) then
    def _dpp : VOP_DPP_Pseudo<name, p>;
}

multiclass VOP3Inst<string name, VOPProfile p, SDPatternOperator node = null_frag> {
  let IsSingle = true in
  def _e64 : VOP3_Pseudo<name, p, node>;
}

multiclass VOP3PInst<string name, VOPProfile p, SDPatternOperator node = null_frag> {
  def "" : VOP3P_Pseudo<name, p, node>;
}

// From gfx11 on, an instruction with 16-bit operands has two variants: _t16
// names halves of registers, and _fake16 whole ones.
multiclass VOPInst_t16<string name, VOPProfile p, SDPatternOperator node = null_frag> {
  let True16Predicate = NotHasTrue16BitInsts in
  defm "" : VOPInst<name, p, node>;
  let True16Predicate = UseRealTrue16Insts in
  defm _t16 : VOPInst<name#"_t16", VOP3_Profile_True16<p>, node>;
  let True16Predicate = UseFakeTrue16Insts in
  defm _fake16 : VOPInst<name#"_fake16", VOP3_Profile_Fake16<p>, node>;
}

multiclass VOP3Inst_t16<string name, VOPProfile p, SDPatternOperator node = null_frag> {
  let True16Predicate = NotHasTrue16BitInsts in
  defm "" : VOP3Inst<name, VOP3_Profile<p, VOP3_OPSEL>, node>;
  let True16Predicate = UseRealTrue16Insts in
  defm _t16 : VOP3Inst<name#"_t16", VOP3_Profile_True16<p, VOP3_OPSEL>, node>;
  let True16Predicate = UseFakeTrue16Insts in
  defm _fake16 : VOP3Inst<name#"_fake16", VOP3_Profile_Fake16<p, VOP3_OPSEL>, node>;
}

def srcvalue; // in a pattern, any value

// Selects an instruction for a call that its own Pattern does not cover.
class Pattern<dag call, list<dag> instructions> {
  dag PatternToMatch = call;
  list<dag> ResultInstrs = instructions;
}

class GCNPat<dag call, dag instruction> : Pattern<call, [instruction]>, PredicateControl;
