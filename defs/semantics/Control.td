// Branches, barriers, hardware registers, messages and waits.

// Branches. pc is the address of the next instruction, and imm counts words from there.

class BranchIf<code condition> : ScalarOp<"imm: i16", "if " # condition # " { pc += 4 * u64(imm) }">;

let Source = RDNA4Manual in {
  def s_branch         : ScalarOp<"imm: i16", "pc += 4 * u64(imm)">;
  def s_cbranch_scc0   : BranchIf<"!scc">;
  def s_cbranch_scc1   : BranchIf<"scc">;
  def s_cbranch_vccz   : BranchIf<"vcc == 0">;
  def s_cbranch_vccnz  : BranchIf<"vcc != 0">;
  def s_cbranch_execz  : BranchIf<"exec == 0">;
  def s_cbranch_execnz : BranchIf<"exec != 0">;

  def s_getpc_b64  : ScalarOp<"d: u64", "d = pc">;
  def s_setpc_b64  : ScalarOp<"a: u64", "pc = a">;
  def s_swappc_b64 : ScalarOp<"d a: u64", "d = pc; pc = a">;
  def s_call_b64   : ScalarOp<"d: u64, imm: i16", "d = pc; pc += 4 * u64(imm)">;

  def s_endpgm : ScalarOp<"imm?: u32", "end_program()">;
}

// Number 3 is llvm.debugtrap, from which the handler returns if there is no debugger.
let Source = !strconcat(RDNA4Manual, ", and LLVM's AMDGPUUsage") in
def s_trap : ScalarOp<"imm: u32", "if imm[7:0] != 3 { trap(imm[7:0]) }">;

let Source = CDNA5Manual in
def s_add_pc_i64 : ScalarOp<"a: i64", "pc += u64(a)">;

let Source = VegaManual, Assumed = ["there is no trap handler, and so no privilege to give up"] in {
  def s_rfe_b64         : ScalarOp<"a: u64", "pc = a">;
  def s_rfe_restore_b64 : ScalarOp<"a: u64, b: u32", "pc = a">;
}

let Source = VegaManual, Assumed = ["nothing waits for the signal that it sends"] in {
  def s_endpgm_saved           : ScalarOp<"", "end_program()">;
  def s_endpgm_ordered_ps_done : ScalarOp<"", "end_program()">;
}

// A loop that runs once for each half of EXEC that has active lanes. Its register holds the other half.
let Source = RDNA2Manual in {
  def s_subvector_loop_begin : ScalarOp<"d a: u32, imm: i16", [{
    if exec == 0 {
      pc += 4 * u64(imm)
    } else if u32(exec) == 0 {
      d = 0
    } else {
      d = u32(exec >> 32)
      exec = exec[31:0]
    }
  }]>;
  def s_subvector_loop_end : ScalarOp<"d a: u32, imm: i16", [{
    if exec >> 32 != 0 {
      exec[31:0] = a
    } else if a != 0 {
      d = u32(exec)
      exec = u64(a) << 32
      pc += 4 * u64(imm)
    }
  }]>;
}

// Barriers. Number -1 is the workgroup's, and the named ones count from 1.

def : Functions<[{
  // The operand is a constant or M0, which may also hold a number of members.
  func barrier_number() { return is_constant(a) ? a : a & 31 }

  func arrive() {
    members = bits(a)[22:16]
    if !is_constant(a) && members != 0 { set_barrier_members(barrier_number(), members) }
    return barrier_signal(barrier_number())
  }
}]>;

let Source = RDNA3Manual in
def s_barrier : ScalarOp<"", "barrier_signal(-1); barrier_wait(-1)">;

let Source = CDNA5Manual in {
  def s_barrier_signal         : ScalarOp<"a: i32", "arrive()">;
  def s_barrier_signal_isfirst : ScalarOp<"a: i32", "scc = arrive()">;
  def s_barrier_wait           : ScalarOp<"imm: i16", "barrier_wait(i32(imm))">;
  def s_barrier_join           : ScalarOp<"a: i32", "barrier_join(barrier_number())">;
  def s_barrier_leave          : ScalarOp<"imm?: u32", "scc = barrier_leave()">;

  let Assumed = ["the barrier has no signals that it would forget"] in
  def s_barrier_init : ScalarOp<"a: i32", [{
    if m0[22:16] != 0 { set_barrier_members(barrier_number(), m0[22:16]) }
  }]>;

  let Assumed = ["the barrier is valid, and a workgroup of gfx1250 has all 16 named ones"] in
  def s_get_barrier_state : ScalarOp<"d: u32, a: i32", [{
    d = 1
    d[10:4] = barrier_members(barrier_number())
    d[22:16] = barrier_signals(barrier_number())
    if feature("gfx1250-insts") { d[26:24] = 16 / 4 }
  }]>;
}

// Hardware registers. The operand has a register's number, a first bit, and a size less one.

def : Functions<[{
  func is_scratch_base(id: u32) { return generation >= 10 && (id == 20 || id == 21) }

  func hardware_register(id: u32) {
    if id == 1 { return mode }
    if is_scratch_base(id) { return u32(flat_scratch >> (32 * (id - 20))) }
    // SHADER_CYCLES has 20 bits before gfx12, and then a second register.
    if id == 29 && generation >= 10 { return generation >= 12 ? u32(clock()) : u32(clock()[19:0]) }
    if id == 30 && generation >= 12 { return u32(clock() >> 32) }

    value = hwreg(id)
    if id == 2 { // STATUS
      value[9] = exec == 0
      value[10] = vcc == 0
      if generation < 12 { value[0] = scc }
    }
    if id == 4 && generation >= 12 { value[9] = scc } // STATE_PRIV
    return value
  }

  func set_hardware_register(id: u32, value: u32) {
    if id == 1 {
      mode = value
    } else if is_scratch_base(id) {
      flat_scratch[32 * (id - 20) + 31 : 32 * (id - 20)] = value
    } else {
      set_hwreg(id, value)
    }
  }
}]>;

let Source = RDNA4Manual,
    Assumed = ["every bit can be written", "a register that nothing describes holds what was put there, from zero"] in {
  def s_getreg_b32 : ScalarOp<"d imm: u32", "d = hardware_register(imm[5:0])[imm[10:6] + imm[15:11] : imm[10:6]]">;

  foreach name = ["s_setreg_b32", "s_setreg_imm32_b32"] in
    def "" # name : ScalarOp<"imm a: u32", [{
      value = hardware_register(imm[5:0])
      value[imm[10:6] + imm[15:11] : imm[10:6]] = a
      set_hardware_register(imm[5:0], value)
    }]>;
}

let Source = RDNA4Manual in {
  def s_round_mode  : ScalarOp<"imm: u32", "mode[3:0] = imm">;
  def s_denorm_mode : ScalarOp<"imm: u32", "mode[7:4] = imm">;
}

// MODE has the destination's two bits first, and the operand has them last.
let Source = CDNA5Manual in
def s_set_vgpr_msb : ScalarOp<"imm: u32", "mode[19:12] = imm[5:0] << 2 | imm[7:6]">;

let Source = CDNA4Manual in {
  def s_set_gpr_idx_on   : ScalarOp<"a imm: u32", "mode[27] = true; m0[7:0] = a; m0[15:12] = imm">;
  def s_set_gpr_idx_off  : ScalarOp<"", "mode[27] = false">;
  def s_set_gpr_idx_idx  : ScalarOp<"a: u32", "m0[7:0] = a">;
  def s_set_gpr_idx_mode : ScalarOp<"imm: u32", "m0[15:12] = imm">;
  def s_setvskip         : ScalarOp<"a b: u32", "mode[28] = a[b & 31]">;
}

// The exceptions are the low bits of TRAPSTS.
let Source = RDNA2Manual in
def v_clrexcp : ScalarOp<"", "set_hwreg(3, hwreg(3) & ~0x1ff)">;

let Source = RDNA4Manual, Assumed = ["the registers are always free"] in
def s_alloc_vgpr : ScalarOp<"a: u32", "scc = true">;

// Clocks and messages.

defvar AssumedClock = "the clock counts the wave's instructions";

let Assumed = [AssumedClock] in {
  let Source = RDNA2Manual in
  foreach name = ["s_memtime", "s_memrealtime"] in
    def "" # name : ScalarOp<"d: u64", "d = clock()">;

  let Source = CDNA5Manual in
  def s_get_shader_cycles_u64 : ScalarOp<"d: u64", "d = clock()">;

  let Source = RDNA4Manual in
  foreach size = ["32", "64"] in
    def "s_sendmsg_rtn_b" # size : ScalarOp<"T = u" # size # ", d: T, imm: u32", [{
      if imm[7:0] != 0x83 { unsupported("only MSG_RTN_GET_REALTIME has someone to answer it") }
      d = T(clock())
    }]>;
}

let Source = RDNA4Manual, Assumed = ["a wave does not use the VGPRs that it gave up", "the host ignores an interrupt"] in
def s_sendmsg : ScalarOp<"imm: u32", [{
  message = generation < 11 ? imm[3:0] : imm[7:0]
  interrupts = message == 1
  gives_up_vgprs = message == 3 && generation >= 11
  if !interrupts && !gives_up_vgprs { unsupported("only MSG_INTERRUPT and MSG_DEALLOC_VGPRS need nobody to receive them") }
}]>;

// A sleep lets the other waves run, and ends by itself.

let Source = RDNA4Manual in {
  def s_sleep     : ScalarOp<"imm: u32", "yield()">;
  def s_sleep_var : ScalarOp<"a: u32", "yield()">;
}
let Source = CDNA5Manual in
def s_monitor_sleep : ScalarOp<"imm: u32", "yield()">;

// These matter to timing alone. Each instruction completes before the next starts.

multiclass TimingOnly<string source, list<string> names> {
  foreach name = names in
    let Source = source in
    def NAME # name : ScalarOp<"", "">;
}

defm "" : TimingOnly<RDNA3Manual, [
  "v_nop", "v_pipeflush", "ds_nop", "s_nop", "s_delay_alu", "s_clause", "s_setprio", "s_wakeup", "s_version",
  "s_incperflevel", "s_decperflevel", "s_inst_prefetch", "s_wait_idle", "s_wait_event",
  "s_waitcnt", "s_waitcnt_vscnt", "s_waitcnt_vmcnt", "s_waitcnt_expcnt", "s_waitcnt_lgkmcnt"]>;

defm "" : TimingOnly<RDNA4Manual, [
  "s_waitcnt_depctr", // gfx12 calls it s_wait_alu
  "s_wait_loadcnt", "s_wait_storecnt", "s_wait_samplecnt", "s_wait_bvhcnt", "s_wait_expcnt", "s_wait_dscnt",
  "s_wait_kmcnt", "s_wait_loadcnt_dscnt", "s_wait_storecnt_dscnt"]>;

defm "" : TimingOnly<CDNA5Manual, [
  "s_wait_xcnt", "s_wait_asynccnt", "s_wait_tensorcnt", "s_setprio_inc_wg", "s_wakeup_barrier"]>;

// So do these, because every access goes straight to memory.

let Assumed = ["memory has no caches"] in {
  defm "" : TimingOnly<VegaManual, [
    "s_icache_inv", "s_dcache_inv", "s_dcache_inv_vol", "s_dcache_wb", "s_dcache_wb_vol", "s_dcache_discard",
    "s_dcache_discard_x2", "s_atc_probe", "s_atc_probe_buffer", "buffer_wbinvl1", "buffer_wbinvl1_vol"]>;
  defm "" : TimingOnly<"", ["buffer_wbinvl1_sc", "buffer_invl2"]>;
  defm "" : TimingOnly<CDNA3Manual, ["buffer_inv", "buffer_wbl2"]>;
  defm "" : TimingOnly<RDNA3Manual, ["s_gl1_inv", "buffer_gl0_inv", "buffer_gl1_inv"]>;
  defm "" : TimingOnly<RDNA4Manual, [
    "global_inv", "global_wb", "global_wbinv", "s_prefetch_inst", "s_prefetch_inst_pc_rel", "s_prefetch_data",
    "s_prefetch_data_pc_rel", "s_buffer_prefetch_data"]>;
  defm "" : TimingOnly<CDNA5Manual, ["flat_prefetch_b8", "global_prefetch_b8"]>;
}
