// Where an instruction's record is wrong or silent about what it reads, writes
// or does. LLVM writes its records for its compiler, which knows the rest in
// C++. tdgen applies these to the built-in instructions and to LLVM's alike.
//
// This file loads by itself, so it names everything by string.

#ifndef TDGEN_INSTRUCTION_FACTS_TD
#define TDGEN_INSTRUCTION_FACTS_TD

include "MemoryOperations.td"

// In the name of an operation, * stands for any text and [iu] for i or u. Flags, roles
// and types have the names of their constants in package isa.
class InstructionCorrection<list<string> ops, string reason> {
  list<string> Ops = ops;
  string Reason = reason;
  int Since = 0; // the generations of the encodings that it is for
  int Until = 99;

  list<string> SetFlags = [];
  list<string> ClearFlags = [];

  // The record has this operand as an input, but it is the result.
  string Result = "";
  // Pairs of an operand's name in the record and its role.
  list<list<string>> Roles = [];
  // Pairs of a role that the record lacks and the role that has the same register.
  list<list<string>> Implied = [];
  // Pairs of a role and the type of its value.
  list<list<string>> Types = [];
  // The roles whose register's number has M0 added to it.
  list<string> Relative = [];
  // Each source is an F32, or with op_sel_hi a 16-bit value of the record's type.
  bit MixedSources = false;
  // It pushes to or pops from the branch stack, which is in the SGPRs.
  bit UsesBranchStack = false;
}

// Registers.

let Implied = [["Old", "Dst"]] in {
  def : InstructionCorrection<["s_cmov_b*", "s_cmovk_i32"], "The destination keeps its value if SCC is 0.">;
  def : InstructionCorrection<["v_cvt_pkaccum_u8_f32", "v_cvt_scalef32_sr_pk_fp4_*"], "It writes one byte.">;
  def : InstructionCorrection<["*_load_block"], "It loads only the registers that M0 has a bit for.">;
  def : InstructionCorrection<["*buffer_load_format_d16_x", "*buffer_load_format_d16_hi_x", "*buffer_load_format_d16_xyz"],
                              "An odd number of 16-bit values leaves half a register as it was.">;
  def : InstructionCorrection<["v_madak_f16", "v_madmk_f16"],
                              "gfx9 keeps the high half.">;
  def : InstructionCorrection<["v_permlane64_b32"], "It does nothing in a wave of 32 lanes.">;
  let Until = 11 in
  def : InstructionCorrection<["v_wmma_f16_*", "v_wmma_bf16_*"], "The result is in one half of each register.">;
}

// What a result of 16 bits leaves in the other half. gfx8 shares its encodings with gfx9, but keeps no half.
let SetFlags = ["KeepsHalf"] in {
  def : InstructionCorrection<["v_mac_f16", "v_madak_f16", "v_madmk_f16"], "LLVM's zeroesHigh16BitsOfDest says that gfx9 keeps it.">;
  def : InstructionCorrection<["v_cvt_pk_[fb][pf]8_f32", "v_cvt_scalef32_pk_[fb][pf]8_*", "v_cvt_scalef32_f16_[fb][pf]8"],
                              "The record's result has 32 bits, of which op_sel chooses a half.">;
}
let ClearFlags = ["KeepsHalf"], Until = 10 in
def : InstructionCorrection<["v_sat_pk_u8_i16"], "The manuals of RDNA1 and RDNA2 have it write 32 bits.">;

let Implied = [["Src2", "Dst"]] in
def : InstructionCorrection<["v_pk_fmac_f16"], "It adds to its destination.">;

let Implied = [["Dst", "Src0"], ["Old", "Src0"]] in
def : InstructionCorrection<["s_subvector_loop_*"], "It may save half of EXEC in its register.">;

let Result = "sdst", Relative = ["Dst"] in
def : InstructionCorrection<["s_movreld_b*"], "LLVM has the destination as an input, as it cannot name the real one.">;
let Result = "vdst", Relative = ["Dst"] in
def : InstructionCorrection<["v_movreld_b32", "v_movrelsd_*"], "As for s_movreld.">;
let Relative = ["Src0"] in
def : InstructionCorrection<["s_movrels_b*", "v_movrels_b32", "v_movrelsd_*"], "M0 is added to the source.">;
let Relative = ["Dst", "Src0", "Dst1", "Src1"] in
def : InstructionCorrection<["s_movrelsd_2_b32", "v_swaprel_b32"], "A part of M0 is added to each register.">;

let SetFlags = ["ReadsExec"] in
def : InstructionCorrection<["v_movrelsd_2_b32", "v_swaprel_b32"], "Only the active lanes move.">;
let SetFlags = ["ReadsFlatScratch"] in
def : InstructionCorrection<["scratch_load_lds_*"], "It finds scratch as the other scratch loads do.">;
let SetFlags = ["ReadsMode"] in
def : InstructionCorrection<["*maximum*", "*minimum*", "v_cvt_flr_*", "v_cvt_rpi_*", "v_cvt_pk_*f*", "v_cvt_sr_*", "v_cvt_scale*",
                             "v_*wmma*_*f*", "v_*mfma*_f*"],
                            "MODE says how it rounds, or what becomes of denormals and overflows.">;
let SetFlags = ["ReadsMode"], Since = 12 in
def : InstructionCorrection<["v_*wmma*_i32_*"], "On gfx1250, FP16_OVFL covers products of 16 bits or fewer, which is taken to include these.">;
let SetFlags = ["ReadsM0"] in
def : InstructionCorrection<["s_set_gpr_idx_mode"], "It keeps the index in M0.">;
let ClearFlags = ["WritesSCC"], SetFlags = ["WritesMode"] in
def : InstructionCorrection<["s_setvskip"], "It has the format of a comparison, but sets a bit of MODE.">;
let ClearFlags = ["ReadsM0"] in
def : InstructionCorrection<["ds_bpermute_fi_b32", "ds_nop", "ds_bvh_stack_*"], "It has no use for M0.">;

// Roles.

let Roles = [["src2", "Index"], ["srcTiedDef", "Src2"]] in
def : InstructionCorrection<["v_swmmac_*"], "The sum is Src2, as in every other matrix product.">;
let Roles = [["src2", "Old"]] in
def : InstructionCorrection<["v_cvt_sr_bf8_f32", "v_cvt_sr_fp8_f32", "v_cvt_scalef32_pk_fp4_*f16"],
                            "It writes one byte, and src2 stands for the other three.">;
let Roles = [["vdst", "LDSAddr"], ["vdata", "LDSAddr"]] in
def : InstructionCorrection<["*_async_to_lds_*", "*_async_from_lds_*"], "The register holds an address, and no data.">;

// Types. A record's types are those that make LLVM's assembler read constants as it does.

let MixedSources = true in
def : InstructionCorrection<["v_mad_mix*", "v_fma_mix*"], "A source without op_sel_hi has 32 bits, and so has a literal.">;

foreach type = ["F16", "F32"] in {
  defvar suffix = "_"#!tolower(type);
  let Types = [["Dst", type], ["Src0", type], ["Src1", type], ["Src2", type]] in
  def : InstructionCorrection<!foreach(op, ["s_add", "s_sub", "s_mul", "s_min*", "s_max*", "s_fma*", "s_cmp_*",
                                            "s_ceil", "s_floor", "s_trunc", "s_rndne", "v_s_*"], op#suffix),
                              "Scalar floats have the operands of integers.">;
}

foreach conversion = [["s_cvt_f32_[iu]32", "F32", "I32"], ["s_cvt_[iu]32_f32", "I32", "F32"], ["s_cvt_f16_f32", "F16", "F32"],
                      ["s_cvt_f32_f16", "F32", "F16"], ["s_cvt_hi_f32_f16", "F32", "V2F16"],
                      ["s_cvt_pk_rtz_f16_f32", "V2F16", "F32"]] in
  let Types = [["Dst", conversion[1]], ["Src0", conversion[2]]] in
  def : InstructionCorrection<[conversion[0]], "Scalar floats have the operands of integers.">;

foreach sum = ["F32", "I32", "F16", "BF16"] in
  let Types = [["Src2", sum]] in
  def : InstructionCorrection<!foreach(op, ["v_mfma_", "v_wmma_", "v_wmma_scale*_"], op#!tolower(sum)#"_*"),
                              "A constant sum has the type of one element, whatever the width of the registers.">;

let Types = [["Src0", "V2BF16"], ["Src1", "V2BF16"]] in
def : InstructionCorrection<["v_*mfma*bf16*", "v_*wmma*_bf16"], "LLVM passes bf16 matrices as integers.">;
let Types = [["Dst", "V2BF16"]] in
def : InstructionCorrection<["v_*wmma*_bf16_*"], "LLVM passes bf16 matrices as integers.">;
let Types = [["Src0", "V2F16"], ["Src1", "V2F16"]] in
def : InstructionCorrection<["v_pk_fmac_f16"], "Its SDWA form has the operands of an f32 instruction.">;
foreach type = ["F16", "BF16"] in
  let Types = [["Dst", "V2"#type]] in
  def : InstructionCorrection<["v_cvt_scalef32_pk_"#!tolower(type)#"_*"], "LLVM mixes up f16 and bf16 in two of these.">;

// Memory. An operation in MemoryOperations.td is atomic if that file says so.

let ClearFlags = ["MayLoad", "MayStore"] in {
  def : InstructionCorrection<["s_wait*", "s_wakeup"], "The flags only keep the compiler from moving accesses past it.">;
  def : InstructionCorrection<["*_prefetch_*"], "It only warms a cache.">;
}
let ClearFlags = ["MayLoad"] in
def : InstructionCorrection<["exp", "export"], "The flag only keeps the last export last.">;
let ClearFlags = ["MayStore"] in
def : InstructionCorrection<["image_sample*"], "The flag only keeps a sample without a result from being dropped.">;
let SetFlags = ["Atomic", "AtomicReturn"] in
def : InstructionCorrection<["ds_ordered_count", "ds_*_gs_reg_rtn"], "It updates a counter and returns the old value.">;

// The function of an image atomic. Its dmask and its descriptor decide the size.
class ImageAtomic<string name, string function, string element> {
  string Op = "image_atomic_"#name;
  string Function = function;
  string Element = element;
}

foreach f = MemoryIntegerFunctions in
  def : ImageAtomic<f[0], f[1], f[2]#"32">;
foreach f = [["rsub", "rsub", "u32"], ["fcmpswap", "cmpswap", "f32"], ["fmin", "min", "f32"], ["fmax", "max", "f32"],
             ["add_flt", "add", "f32"], ["min_flt", "min", "f32"], ["max_flt", "max", "f32"],
             ["pk_add_f16", "add", "v2f16"], ["pk_add_bf16", "add", "v2bf16"]] in
  def : ImageAtomic<f[0], f[1], f[2]>;

// Branches.

let SetFlags = ["Branch"] in
def : InstructionCorrection<["s_rfe_*"], "It jumps to the address in its source.">;
let SetFlags = ["Branch", "Conditional", "ReadsExec", "WritesExec", "ReadsMode", "WritesMode"], UsesBranchStack = true in
def : InstructionCorrection<["s_cbranch_[gi]_fork", "s_cbranch_join"], "It branches by a stack whose depth is in MODE.">;

#endif
