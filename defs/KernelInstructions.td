// The least that a gfx13 kernel needs around the scans: memory, a barrier,
// branches and comparisons. Other generations have these in LLVM's tree.

// Operands.

def SReg_1 : RegisterClass<32, (add SGPR_32, TTMP_32)>; // a lane mask, as wide as the wave
def SReg_32_XM0_XEXEC : RegisterClass<32, (add SGPR_32, TTMP_32, SGPR_NULL, VCC_LO, VCC_HI)>;
def SReg_64_XEXEC : RegisterClass<64, (add SGPR_32, TTMP_32, SGPR_NULL, VCC)>;
def SReg_64_XEXEC_XNULL : RegisterClass<64, (add SGPR_32, TTMP_32, VCC)>;
def SReg_128 : RegisterClass<128, (add SGPR_32, TTMP_32)>;

def SCSrc_b32 : SourceOperand<SReg_32, "INT32"> { let OperandType = "OPERAND_REG_INLINE_C_INT32"; }
def SplitBarrier : Operand<i32> { let OperandType = "OPERAND_INLINE_SPLIT_BARRIER_INT32"; }
def SOPPBrTarget : Operand<i16> { let OperandType = "OPERAND_PCREL"; }
def SMEMOffset : CustomOperand<i32, "SMEMOffset">;
def flat_offset : CustomOperand<i32, "FlatOffset">;
def DSOffset : CustomOperand<i32, "Offset">;
def CPol : CustomOperand<i32, "CPol">;

// Formats.

class SOP2_Real<Pseudo ps, Generation gen, bits<7> op, string mnemonic> : Real<ps, gen, mnemonic> {
  bits<7> sdst;
  bits<8> src0;
  bits<8> src1;
  field bits<32> Inst = {0b10, op, sdst, src1, src0};
  bit SOP2 = true;

  let Size = 4;
}

class SOPC_Real<Pseudo ps, Generation gen, bits<7> op> : Real<ps, gen, ps.Mnemonic> {
  bits<8> src0;
  bits<8> src1;
  field bits<32> Inst = {0b101111110, op, src1, src0};
  bit SOPC = true;

  let Size = 4;
}

class VOPC_Real<VOP_Pseudo ps, Generation gen, bits<8> op> : VOP_Real<ps, gen, ps.Mnemonic#"_e32"> {
  field bits<32> Inst = {0b0111110, op, src1{7-0}, src0};

  let Size = 4;
}

// In a cache policy, bits 2-0 are the hint, 4-3 the scope, 5 is nv and 11 scale_offset.
class SMEM_Real_gfx13<Pseudo ps, bits<6> op, string mnemonic> : Real<ps, GFX13, mnemonic> {
  defvar noRegister = 0b1111100;
  bits<7> sdst;
  bits<7> sbase;
  bits<24> offset;
  bits<12> cpol;
  field bits<64> Inst;
  bit SMRD = true;

  let Inst{18-0} = {op, sdst, sbase{6-1}};
  let Inst{24-20} = {cpol{1-0}, cpol{4-3}, cpol{5}};
  let Inst{63-26} = {noRegister, cpol{11}, offset, 0b111101};
  let Size = 8;
}

class GLOBAL_Real_gfx13<Pseudo ps, bits<8> op, string mnemonic> : Real<ps, GFX13, mnemonic> {
  defvar noRegister = 0b1111100;
  defvar hasResult = !not(!empty(ps.OutOperandList));
  defvar hasData = !ge(!find(ps.AsmOperands, "$vdata"), 0);
  defvar hasBase = !ge(!find(ps.AsmOperands, "$saddr"), 0);
  defvar returnsOld = !and(hasResult, hasData);
  bits<8> vdst;
  bits<8> vaddr;
  bits<8> vdata;
  bits<7> saddr;
  bits<24> offset;
  bits<12> cpol;
  field bits<96> Inst;
  bit FlatGlobal = true;
  bit IsAtomicRet = returnsOld;

  let Inst{6-0} = !if(hasBase, saddr, noRegister);
  let Inst{7} = cpol{5};
  let Inst{21-14} = op;
  let Inst{31-24} = 0b11101110;
  let Inst{39-32} = !if(hasResult, vdst, ?);
  let Inst{51-48} = {cpol{4-3}, 0, cpol{11}};
  let Inst{54-52} = !if(returnsOld, {cpol{2-1}, 1}, cpol{2-0});
  let Inst{62-55} = !if(hasData, vdata, ?);
  let Inst{95-64} = {offset, vaddr};
  let Size = 12;
}

class DS_Real_gfx13<Pseudo ps, bits<8> op, string mnemonic> : Real<ps, GFX13, mnemonic> {
  defvar loads = !not(!empty(ps.OutOperandList));
  bits<8> vdst;
  bits<8> addr;
  bits<8> data0;
  bits<16> offset;
  field bits<64> Inst;
  bit DS = true;

  let Inst{15-0} = offset;
  let Inst{39-17} = {addr, 0b110110, op, 0};
  let Inst{47-40} = !if(loads, 0, data0);
  let Inst{55-48} = 0;
  let Inst{63-56} = !if(loads, vdst, 0);
  let Size = 8;
}

// Memory.

class MemoryPseudo<string mnemonic, string name, dag results, dag sources, string syntax, bit loads, bit stores>
    : Pseudo<mnemonic, name> {
  bit mayLoad = loads;
  bit mayStore = stores;
  bit VM_CNT = false;
  bit LGKM_CNT = false;

  let OutOperandList = results;
  let InOperandList = sources;
  let AsmOperands = syntax;
  let OnlySomeEncodings = true;
}

multiclass ScalarLoad<string name, string renamed, RegisterClass result, int op> {
  let LGKM_CNT = true in
  def _IMM : MemoryPseudo<name, name#"_IMM", (outs result:$sdst), (ins SReg_64:$sbase, SMEMOffset:$offset, CPol:$cpol),
                          " $sdst, $sbase, $offset$cpol", true, false>;
  def _IMM_gfx13 : SMEM_Real_gfx13<!cast<Pseudo>(NAME#"_IMM"), op, renamed>;
  def _alias_GFX13 : MnemonicAlias<name, renamed, [isGFX13Only]>;
}

defm S_LOAD_DWORD : ScalarLoad<"s_load_dword", "s_load_b32", SReg_32_XM0_XEXEC, 0x00>;
defm S_LOAD_DWORDX2 : ScalarLoad<"s_load_dwordx2", "s_load_b64", SReg_64_XEXEC, 0x01>;
defm S_LOAD_DWORDX4 : ScalarLoad<"s_load_dwordx4", "s_load_b128", SReg_128, 0x02>;

// The address is 64 bits in VGPRs, or 64 in SGPRs plus 32 in a VGPR.
multiclass GlobalAccess<string name, bit hasResult = false, bit hasData = false, bit atomic = false> {
  defvar results = !if(hasResult, (outs VGPROp_32:$vdst), (outs));
  defvar rest = !con(!if(hasData, (ins VGPROp_32:$vdata), (ins)), (ins flat_offset:$offset, CPol:$cpol));
  defvar syntax = !if(hasResult, " $vdst,", "")#" $vaddr,"#!if(hasData, " $vdata,", "");
  defvar loads = !or(hasResult, atomic);
  let VM_CNT = true, Uses = [EXEC] in {
    def "" : MemoryPseudo<name, NAME, results, !con((ins VGPROp_64:$vaddr), rest), syntax#" off$offset$cpol", loads, hasData>;
    def _SADDR : MemoryPseudo<name, NAME#"_SADDR", results, !con((ins VGPROp_32:$vaddr, SReg_64_XEXEC_XNULL:$saddr), rest),
                              syntax#" $saddr$offset$cpol", loads, hasData>;
  }
}

multiclass EncodeGlobal<int op, string renamed> {
  def _gfx13 : GLOBAL_Real_gfx13<!cast<Pseudo>(NAME), op, renamed>;
  def _SADDR_gfx13 : GLOBAL_Real_gfx13<!cast<Pseudo>(NAME#"_SADDR"), op, renamed>;
  def _alias_GFX13 : MnemonicAlias<!cast<Pseudo>(NAME).Mnemonic, renamed, [isGFX13Only]>;
}

defm GLOBAL_LOAD_DWORD : GlobalAccess<"global_load_dword", hasResult = true>;
defm GLOBAL_STORE_DWORD : GlobalAccess<"global_store_dword", hasData = true>;
defm GLOBAL_ATOMIC_ADD : GlobalAccess<"global_atomic_add", hasData = true, atomic = true>;
defm GLOBAL_ATOMIC_ADD_RTN : GlobalAccess<"global_atomic_add", hasResult = true, hasData = true, atomic = true>;

defm GLOBAL_LOAD_DWORD : EncodeGlobal<0x0c, "global_load_b32">;
defm GLOBAL_STORE_DWORD : EncodeGlobal<0x1c, "global_store_b32">;
defm GLOBAL_ATOMIC_ADD : EncodeGlobal<0x32, "global_atomic_add_u32">;
defm GLOBAL_ATOMIC_ADD_RTN : EncodeGlobal<0x32, "global_atomic_add_u32">;

let LGKM_CNT = true, Uses = [EXEC] in {
  def DS_READ_B32 : MemoryPseudo<"ds_read_b32", "ds_read_b32", (outs VGPROp_32:$vdst),
                                 (ins VGPROp_32:$addr, DSOffset:$offset), " $vdst, $addr$offset", true, false>;
  def DS_WRITE_B32 : MemoryPseudo<"ds_write_b32", "ds_write_b32", (outs),
                                  (ins VGPROp_32:$addr, VGPROp_32:$data0, DSOffset:$offset), " $addr, $data0$offset", false, true>;
}

def DS_READ_B32_gfx13 : DS_Real_gfx13<DS_READ_B32, 0x36, "ds_load_b32">;
def DS_WRITE_B32_gfx13 : DS_Real_gfx13<DS_WRITE_B32, 0x0d, "ds_store_b32">;
def DS_READ_B32_alias_GFX13 : MnemonicAlias<"ds_read_b32", "ds_load_b32", [isGFX13Only]>;
def DS_WRITE_B32_alias_GFX13 : MnemonicAlias<"ds_write_b32", "ds_store_b32", [isGFX13Only]>;

// Barriers and branches.

let OnlySomeEncodings = true, isConvergent = true in {
  def S_BARRIER_SIGNAL : SOP1_Pseudo<"s_barrier_signal", (outs), (ins SplitBarrier:$src0), " $src0">;
  def S_BARRIER_WAIT : SOPP_Pseudo<"s_barrier_wait", i16imm>;
}

let OnlySomeEncodings = true, isBranch = true, isTerminator = true in {
  let isBarrier = true in
  def S_BRANCH : SOPP_Pseudo<"s_branch", SOPPBrTarget>;
  foreach condition = ["scc0", "scc1", "execz", "execnz"] in
    let Uses = !if(!eq(!find(condition, "scc"), 0), [SCC], [EXEC]) in
    def S_CBRANCH_#!toupper(condition) : SOPP_Pseudo<"s_cbranch_"#condition, SOPPBrTarget>;
}

let OnlySomeEncodings = true, Uses = [EXEC], Defs = [EXEC, SCC] in
def S_AND_SAVEEXEC_B32 : SOP1_32<"s_and_saveexec_b32">;

defm S_BARRIER_SIGNAL   : Encode<gfx13 = 0x4e>;
defm S_BARRIER_WAIT     : Encode<gfx13 = 0x2b>;
defm S_BRANCH           : Encode<gfx13 = 0x02>;
defm S_CBRANCH_SCC0     : Encode<gfx13 = 0x04>;
defm S_CBRANCH_SCC1     : Encode<gfx13 = 0x05>;
defm S_CBRANCH_EXECZ    : Encode<gfx13 = 0x08>;
defm S_CBRANCH_EXECNZ   : Encode<gfx13 = 0x09>;
defm S_AND_SAVEEXEC_B32 : Encode<gfx13 = 0x3c>;

// Scalar arithmetic and comparisons.

defvar TwoScalarSources = (ins SSrc_b32:$src0, SSrc_b32:$src1);

multiclass ScalarBinary<int op, string mnemonic> {
  let OnlySomeEncodings = true, Defs = [SCC] in
  def "" : SOP_Pseudo<!tolower(NAME), (outs SReg_32:$sdst), TwoScalarSources, " $sdst, $src0, $src1">;
  def _gfx13 : SOP2_Real<!cast<Pseudo>(NAME), GFX13, op, mnemonic>;
}

defm S_ADD_U32 : ScalarBinary<0x00, "s_add_co_u32">;
defm S_AND_B32 : ScalarBinary<0x0e, "s_and_b32">;
defm S_OR_B32 : ScalarBinary<0x10, "s_or_b32">;
def S_ADD_U32_alias_GFX13 : MnemonicAlias<"s_add_u32", "s_add_co_u32", [isGFX13Only]>;

multiclass ScalarComparison<int op> {
  let OnlySomeEncodings = true, Defs = [SCC] in
  def "" : SOP_Pseudo<!tolower(NAME), (outs), TwoScalarSources, " $src0, $src1">;
  def _gfx13 : SOPC_Real<!cast<Pseudo>(NAME), GFX13, op>;
}

// Vector arithmetic and comparisons.

def VOP_I32_I32_I32_ARITH : VOP3_Profile<VOP_I32_I32_I32, VOP3_CLAMP>;
let OnlySomeEncodings = true in
defm V_ADD_U32 : VOPInst<"v_add_u32", VOP_I32_I32_I32_ARITH>;
defm V_ADD_U32 : Encode<gfx13 = 0x25, renamed = "v_add_nc_u32">;

// The short form writes vcc, and the long one any lane mask.
multiclass VectorComparison<int op> {
  let OnlySomeEncodings = true, OutOperandList = (outs), AsmOperands = " $src0, $src1", Defs = [VCC] in
  def _e32 : VOP_e32_Pseudo<!tolower(NAME), VOP_I32_I32_I32>;
  let OnlySomeEncodings = true, OutOperandList = (outs VOPDstOperand<SReg_1>:$vdst) in
  def _e64 : VOP3_Pseudo<!tolower(NAME), VOP_I32_I32_I32, null_frag>;
  def _e32_gfx13 : VOPC_Real<!cast<VOP_Pseudo>(NAME#"_e32"), GFX13, op>;
  def _e64_gfx13 : VOP3_Real<!cast<VOP_Pseudo>(NAME#"_e64"), GFX13, op, !tolower(NAME)>;
}

// Each family's opcodes follow one another, in these orders.
foreach i = !range(6) in {
  defvar scalar = "S_CMP_"#["EQ", "LG", "GT", "GE", "LT", "LE"][i];
  defvar vector = "V_CMP_"#["LT", "EQ", "LE", "GT", "NE", "GE"][i];
  defm scalar#_I32 : ScalarComparison<i>;
  defm scalar#_U32 : ScalarComparison<!add(0x06, i)>;
  defm vector#_I32 : VectorComparison<!add(0x41, i)>;
  defm vector#_U32 : VectorComparison<!add(0x49, i)>;
}

// The short form chooses by vcc. The long one can also negate, as for floats.
let HasModifiers = true in
def VOP_CNDMASK : VOPProfile<[i32, i32, i32, i32]>;

let OnlySomeEncodings = true, Uses = [EXEC, VCC] in
def V_CNDMASK_B32_e32 : VOP_e32_Pseudo<"v_cndmask_b32", VOP_I32_I32_I32>;
let OnlySomeEncodings = true in
def V_CNDMASK_B32_e64 : VOP3_Pseudo<"v_cndmask_b32", VOP_CNDMASK, null_frag> {
  let InOperandList = (ins FPInputMods:$src0_modifiers, VSrc_b32:$src0, FPInputMods:$src1_modifiers, VSrc_b32:$src1, SReg_1:$src2);
  let AsmOperands = "$vdst, $src0_modifiers, $src1_modifiers, $src2";
}

let OnlySomeEncodings = true in
def V_READLANE_B32_e64 : VOP3_Pseudo<"v_readlane_b32", VOP_I32_I32_I32, null_frag> {
  let OutOperandList = (outs RegisterOperand<SReg_32_XM0>:$vdst);
  let InOperandList = (ins VRegOrLdsSrc_32:$src0, SCSrc_b32:$src1);
  let AsmOperands = " $vdst, $src0, $src1";
  let Uses = [];
  let IsSingle = true;
  let isConvergent = true;
}

def V_CNDMASK_B32_e32_gfx13 : VOP_e32_Real<V_CNDMASK_B32_e32, GFX13, 0x01, "v_cndmask_b32">;
def V_CNDMASK_B32_e64_gfx13 : VOP3_Real<V_CNDMASK_B32_e64, GFX13, 0x101, "v_cndmask_b32">;
defm V_READLANE_B32 : Encode<gfx13 = 0x360>;
