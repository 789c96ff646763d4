// AMDGPU's nodes and intrinsics that look at other lanes.

let Source = NodeComments in
def : FloatMeaning<["AMDGPUISD::SETCC"], [{ d = T(ballot(active && satisfies(a, b, c))) }]>;

let Source = "LLVM's AMDGPUUsage.rst and IntrinsicsAMDGPU.td" in {
  // The last argument numbers the predicate as IR does, from 32 for eq to 41 for sle.
  def : NodeMeaning<["int_amdgcn_icmp"], [{
    d = T(ballot(active && (a == b) == (c == 32)))
    poison = c != 32 && c != 33
  }]>;
  def : NodeMeaning<["int_amdgcn_ballot"], [{ d = T(ballot(active && a != 0)) }]>;
  def : NodeMeaning<["int_amdgcn_inverse_ballot"], [{ d = T(own_bit(u64(a))) }]>;
  def : NodeMeaning<["int_amdgcn_wqm_vote"], [{ d = T(ballot(a != 0) >> (lane & ~3) & 15 != 0) }]>;

  def : NodeMeaning<["int_amdgcn_readfirstlane"], [{
    d = from_lane(a, trailing_zeros(exec))
    poison = exec == 0
  }]>;
  def : NodeMeaning<["int_amdgcn_readlane"], [{ d = from_lane(a, b); poison = b >= wave_size }]>;
  def : NodeMeaning<["int_amdgcn_writelane"], [{ d = lane == b ? a : c; poison = b >= wave_size }]>;
  // In wave32 it "performs no operation", and so has no stated result.
  def : NodeMeaning<["int_amdgcn_permlane64"], [{ d = from_lane(a, lane ^ 32); poison = wave_size == 32 }]>;

  def : NodeMeaning<["int_amdgcn_mbcnt_lo"], [{ d = count_ones(u64(a) & ones(lane)) + b }]>;
  def : NodeMeaning<["int_amdgcn_mbcnt_hi"], [{ d = count_ones(u64(a) << 32 & ones(lane)) + b }]>;
}

// A fold over the lower lanes of the same 32 that b selects. That inactive lanes
// contribute nothing, and that a sum saturates at each step, is assumed.
class ScanMeaning<string name, string type, string identity, string step>
    : NodeMeaning<["int_amdgcn_exclusive_scan_" # name],
                  "var total: " # type # " = " # identity # [{
                   for i in 0..32 {
                     from = lane & 32 | i
                     x = }] # type # [{(from_lane(a, from))
                     if from < lane && b[i] && from_lane(active, from) { total = }] # step # [{ }
                   }
                   d = T(total)
                  }]> {
  let Source = "the documentation of the builtins, in the patch that adds them to LLVM";
}

foreach type = ["i32", "u32"] in
  def : ScanMeaning<"sum_" # type, type, "0", "c != 0 ? saturating_add(total, x) : total + x">;
def : ScanMeaning<"xor_b32", "u32", "0", "total ^ x">;
def : ScanMeaning<"or_b32", "u32", "0", "total | x">;
def : ScanMeaning<"and_b32", "u32", "-1", "total & x">;
foreach size = [16, 32] in {
  defvar half = !shl(1, !sub(size, 1));
  def : ScanMeaning<"min_u" # size, "u" # size, "-1", "min(total, x)">;
  def : ScanMeaning<"max_u" # size, "u" # size, "0", "max(total, x)">;
  def : ScanMeaning<"min_i" # size, "i" # size, !cast<string>(!sub(half, 1)), "min(total, x)">;
  def : ScanMeaning<"max_i" # size, "i" # size, !cast<string>(half), "max(total, x)">;
}

def : NoMeaning<["ISD::READCYCLECOUNTER", "ISD::READSTEADYCOUNTER", "ISD::GET_FPMODE", "AMDGPUISD::IF", "AMDGPUISD::ELSE",
                 "AMDGPUISD::WHOLE_WAVE_SETUP", "int_amdgcn_s_*", "int_amdgcn_groupstaticsize", "int_amdgcn_init_whole_wave",
                 "int_amdgcn_live_mask", "int_amdgcn_ps_live", "int_amdgcn_pops_exiting_wave_id", "int_amdgcn_set_inactive*"],
                "it depends on the state of the wave">;
def : NoMeaning<["int_amdgcn_wave_reduce_*", "SelectMOVRELOffset", "SelectBITOP3"], "C++ does the work, and the pattern only names it">;
