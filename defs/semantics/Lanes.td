// Operations that move values between lanes, or count lanes.

def : Functions<[{
  func from_active_lane(x: u32, source: u32) { return from_lane(active ? x : 0, source) }

  // Reads a in a lane of a row of 16. op_sel holds DPP's fi and bound_ctrl.
  func gather_from_row(row: u32, position: u32) {
    source = row & ~15 | position & 15
    value = from_lane(a, source)
    if field("op_sel")[0] || from_lane(active, source) {
      d = value
    } else if field("op_sel")[1] {
      d = 0
    }
  }

  // Before gfx12, the two halves of a wave of 64 lanes are apart from gfx10 on.
  func permuted_lane() {
    wanted = (addr + bits(field("offset"))) >> 2
    return generation == 10 || generation == 11 ? lane & 32 | wanted & 31 : wanted
  }

  // The lane, of 32, that a pattern of ds_swizzle gives.
  func swizzled_lane(pattern: u32, own: u32) {
    mask = pattern[4:0]
    if pattern >= 0xe000 { return reverse(own) >> (27 + count_ones(mask)) | own & mask } // the order of an FFT
    if pattern >= 0xc000 {
      rotated = pattern[10] ? own - pattern[9:5] : own + pattern[9:5]
      return own & mask | rotated & ~mask & 31
    }
    if pattern[15] { return own & ~3 | pattern >> (2 * (own & 3)) & 3 } // within each four
    return (own & mask | pattern[9:5]) ^ pattern[14:10]
  }
}]>;

let Source = RDNA4Manual in {
  def v_readfirstlane_b32 : ScalarOp<"d a: u32", "d = a">;
  let IgnoresExec = true in {
    def v_readlane_b32  : VectorOp<"d a b: u32", "d = from_lane(a, b)">;
    def v_writelane_b32 : VectorOp<"d a b: u32", "if lane == b & (wave_size - 1) { d = a }">;
  }

  // b, plus the bits of a that stand for lower lanes: lanes 0 to 31, or 32 to 63.
  def v_mbcnt_lo_u32_b32 : VectorOp<"d a b: u32", "d = count_ones(a & ((1 << lane) - 1)) + b">;
  def v_mbcnt_hi_u32_b32 : VectorOp<"d a b: u32", "d = count_ones(a & ((1 << saturating_sub(lane, 32)) - 1)) + b">;

  def v_permlane16_b32      : VectorOp<"d a b c: u32", "gather_from_row(lane, u32(concat(c, b) >> (4 * (lane & 15))))">;
  def v_permlanex16_b32     : VectorOp<"d a b c: u32", "gather_from_row(lane ^ 16, u32(concat(c, b) >> (4 * (lane & 15))))">;
  def v_permlane16_var_b32  : VectorOp<"d a b: u32", "gather_from_row(lane, b)">;
  def v_permlanex16_var_b32 : VectorOp<"d a b: u32", "gather_from_row(lane ^ 16, b)">;
  def v_permlane64_b32      : VectorOp<"d a: u32", "if wave_size == 64 { d = from_lane(a, lane ^ 32) }">;

  def ds_permute_b32     : VectorOp<"d addr data: u32", "d = to_lane(data, permuted_lane())">;
  def ds_bpermute_b32    : VectorOp<"d addr data: u32", "d = from_active_lane(data, permuted_lane())">;
  def ds_bpermute_fi_b32 : VectorOp<"d addr data: u32", "d = from_lane(data, permuted_lane())">;

  // Its one register is the data.
  let Assumed = ["gfx6 to gfx8 have the patterns from 0xc000 too"] in
  def ds_swizzle_b32 : VectorOp<"d addr: u32", [{
    d = from_active_lane(addr, lane & 32 | swizzled_lane(bits(field("offset")), lane & 31))
  }]>;
}

// The odd groups of N lanes of d change places with the even groups of a, whose register d1 is.
let Source = CDNA4Manual, Assumed = ["inactive lanes are read whatever fi and bound_ctrl say, as on gfx1250"] in
foreach n = [16, 32] in
  def "v_permlane" # n # "_swap_b32" : VectorOp<"N = " # n # ", d d1 a: u32", [{
    partner = from_lane(lane & N != 0 ? d : a, lane ^ N)
    if lane & N != 0 { d = partner } else { d1 = partner }
  }]>;

// These work in groups of c lanes. A lane with nothing to read keeps its own a.
let Source = CDNA5Manual in {
  def v_permlane_bcast_b32 : VectorOp<"d a b c: u32", "d = from_lane(a, lane & -c | b & (c - 1))">;
  def v_permlane_up_b32    : VectorOp<"d a b c: u32", "d = from_lane(a, b <= lane & (c - 1) ? lane - b : lane)">;
  def v_permlane_down_b32  : VectorOp<"d a b c: u32", "d = from_lane(a, b <= ~lane & (c - 1) ? lane + b : lane)">;
  def v_permlane_xor_b32   : VectorOp<"d a b c: u32", "d = from_lane(a, lane ^ b <= lane | (c - 1) ? lane ^ b : lane)">;

  // The address for ds_bpermute of lane a, in a group of b lanes.
  def v_permlane_idx_gen_b32 : VectorOp<"d a b: u32", "d = 4 * (lane & -b | a & 63 & (b - 1))">;
}
