// Operations that use what the built-in ones do not: every primitive on integers that
// Go lacks, and statements whose plain rewriting Go would refuse or misread.

foreach t = ["u1", "i1", "i5", "u24", "i40", "i8", "u64", "i64"] in {
  def "t_arithmetic_" # t : VectorOp<"T = " # t # ", d: [12]T, a b: T", [{
    d[0] = a + b; d[1] = a - b; d[2] = a * b; d[3] = a / b; d[4] = a % b; d[5] = -a
    d[6] = abs(a); d[7] = mul_high(a, b); d[8] = saturating_add(a, b); d[9] = saturating_sub(a, b)
    d[10] = min(a, b) / -1; d[11] = max(a, b) % 0
  }]>;
  def "t_bits_" # t : VectorOp<"T = " # t # ", d: [8]T, d1: [4]u32, a b: T, c: i8, flag: bool", [{
    d[0] = a & ~b; d[1] = ~a ^ b; d[2] = a << c; d[3] = a >> c; d[4] = reverse(a); d[5] = a >> 64 | b << 64
    d[6] = T(a[c]); d[7] = saturate(T, c)
    d1[0] = count_ones(a); d1[1] = leading_zeros(a); d1[2] = trailing_zeros(a); d1[3] = u32(a) + u32(saturate(i7, b))
    flag = !(a < b || 0 > a) == (a != b)
  }]>;
  def "t_convert_" # t : VectorOp<"T = " # t # ", d: T, d1: f32, a: f32, b: T", "d = T(a); d1 = f32(b)">;
}

def t_concat : VectorOp<"d: i10, d1: i32, a b: i5, c: i16", "d = concat(a, b); d1 = concat(-1, c)">;
def t_repack : VectorOp<"d: [3]i40, d1: f32, a: [20]u6, b: [4]fp8", "d = reinterpret([3]i40, a); d1 = reinterpret(f32, b)">;
def t_slices : VectorOp<"d a b c: u32", "d[b & 31 : c & 15] = a[c & 31 : 2]">;

def t_constants : VectorOp<"d: [6]f32, d1: f16, a: f32, c: bool", [{
  d[0] = c ? -0.0 : inf; d[1] = c ? 0x1p-149 : 1.0; d[2] = f32(0.1) + f32(0.2); d[3] = f32(f64(1e300)); d[4] = omod(clamp_unit(a), 3)
  d[5] = add_nearest(ldexp(1.0, i32(c)), a); d1 = f16(u32(2049))
}]>;

def t_names : VectorOp<"d a b: u32", [{
  type = a; len = b; bits_ = 1; alu = 2; math = 3; twice = 4; Half = 5; half = 6; _ = 7
  d = twice(type) + len + count_ones(bits_ * alu * math * twice * Half * half * _ * a)
}]>;

def t_guarded_index : VectorOp<"d a: [4]u8", "for i in 0..4 { d[i] = i < 3 ? a[i + 1] : 0 }">;
def t_some_elements : VectorOp<"d a: [4]u8, c: bool", "for i in 1..4 { d[i] = a[i] }; if c { d[0] = 1 }">;
def t_open_loop : VectorOp<"d a: u32", [{ end = u32(field("count")) & 7; for i in 1..end { d = a + i; end = 0 } }]>;
def t_unread_local : VectorOp<"d a: u32", "x = a + 1; y = x; d = u32(1) == u32(2) ? y : a">;
def t_returns : VectorOp<"d a b: u32, flag: bool", "d = classify(a, b); early(a)">;
def t_optional : VectorOp<"d a? b: u32", "d = present(a) && is_vector(b) ? a : b">;
def t_packed : PackedOp<"d a: i16", "half = a >> 1; accumulate(half)">;
def t_state : ScalarOp<"d a: u32", "d = exchange(a); vcc = u64(m0) << 8; scc = !scc">;

def : Functions<[{
  func twice(x) { return 2 * x }
  func classify(x, y) {
    if x[0] {
      if y[0] { return 1 }
    } else if y[1] {
      return 2
    }
    if x < y { return 3 }
    return 4
  }
  func early(x) {
    if x[1] {
      if x[2] { return }
    }
    flag = x[3]
  }
  func accumulate(x) { d += x }
  func exchange(x) { old = m0; m0 = x; return old }
}]>;
