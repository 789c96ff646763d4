// What each atomic stores, given what memory holds and its operand.

// What Memory.td must know of the function atomic_NAME.
class AtomicUpdate<string name, string element> {
  bit TakesPair = !or(!eq(name, "cmpswap"), !eq(name, "cmpst"), !eq(name, "mskor"), !eq(name, "wrap"));
  list<string> Assumed = !cond(
    !eq(name, "ordered_add")    : ["a turn's number has 12 bits"],
    !eq(name, "barrier_arrive") : ["the pending count has 29 bits"],
    !or(!eq(element, "f32"), !eq(element, "f64")) : ["before gfx11, NaNs and denormals are treated as on CDNA2 or RDNA3"],
    true : []);
}

def : Functions<[{
  func atomic_swap(held, x) { return x }
  func atomic_add(held, x) { return is_float(held) ? float_sums(held, x) : held + x }
  func atomic_sub(held, x) { return held - x }
  func atomic_rsub(held, x) { return x - held }
  func atomic_and(held, x) { return held & x }
  func atomic_or(held, x) { return held | x }
  func atomic_xor(held, x) { return held ^ x }
  func atomic_inc(held, x) { return held >= x ? 0 : held + 1 }
  func atomic_dec(held, x) { return held == 0 || held > x ? x : held - 1 }
  func atomic_cond_sub(held, x) { return held >= x ? held - x : held }
  func atomic_sub_clamp(held, x) { return saturating_sub(held, x) }

  func atomic_min(held, x) { return is_float(held) ? float_choice(held, x, atomic_rank(x) < atomic_rank(held)) : min(held, x) }
  func atomic_max(held, x) { return is_float(held) ? float_choice(held, x, atomic_rank(x) > atomic_rank(held)) : max(held, x) }

  func atomic_mskor(held, pair) { return held & ~pair[0] | pair[1] }
  func atomic_wrap(held, pair) { return held >= pair[0] ? held - pair[0] : held + pair[1] }
  func atomic_cmpswap(held, pair) { return replaced_if_equal(held, pair[1], pair[0]) }
  func atomic_cmpst(held, pair) { return replaced_if_equal(held, pair[0], pair[1]) }

  func replaced_if_equal(held, expected, replacement) {
    if !is_float(held) { return held == expected ? replacement : held }
    x = atomic_flushed(held)
    y = atomic_flushed(expected)
    equal = bits(x) == bits(y) && !is_nan(x) || float_magnitude(x) | float_magnitude(y) == 0
    return equal ? atomic_flushed(replacement) : x
  }

  // Each word is stored if its top bit is set, and without that bit.
  func atomic_condxchg32(held, x) { return concat(if_marked(held >> 32, x >> 32), if_marked(held, x)) }
  func if_marked(kept: u64, offered: u64) { return u32(offered[31] ? offered[30:0] : kept) }

  // The low word says whose turn it is, and the high word is a sum that only they may add to.
  func atomic_ordered_add(state: u64, request: u64) {
    next = concat(u32(state >> 32) + u32(request >> 32), (u32(state) + 1)[11:0])
    return u32(state) == u32(request) ? next : state
  }

  // A barrier has a pending count, a phase above it, and in its high word the count to start from.
  // A count that falls below zero borrows from the phase.
  func atomic_barrier_arrive(state: u64, arrivals: u32) {
    counted = u32(state) - arrivals
    if counted[28] { counted[28:0] = state[47:32] }
    return concat(u32(state >> 32), counted)
  }
}]>;

// Memory has floating-point rules of its own, in which MODE's rounding and IEEE bits have no part.
def : Functions<[{
  // In LDS, MODE says whether denormals of f16 and f32 are flushed. Elsewhere
  // they are kept, except that before gfx12 f32 sources are flushed.
  func float_sum(x, y) {
    if width(x) == 64 { return always_quiet(add_nearest(x, y)) }
    controls = width(x) == 32 ? mode[5:4] : mode[7:6]
    if Space != lds { controls = width(x) == 32 && generation < 12 ? 2 : 3 }
    sum = always_quiet(add_nearest(controls[0] ? x : flush(x), controls[0] ? y : flush(y)))
    return controls[1] ? sum : flush(sum)
  }

  func float_sums(x, y) {
    if len(x) == 1 { return float_sum(x, y) }
    for i in 0..len(x) { x[i] = float_sum(x[i], y[i]) }
    return x
  }

  // Outside IEEE mode, arithmetic passes a signalling NaN on.
  func always_quiet(x) {
    if generation < 12 && !mode[9] {
      if unordered(x, x) { x = reinterpret(type_of(x), bits(x) | bits(convert(type_of(x), nan))) }
    }
    return x
  }

  // A value as a comparison sees it. MODE does not reach the caches of gfx12, nor CDNA's.
  func atomic_flushed(x: T) {
    obeys_mode = Space == lds || generation < 12 && !feature("gfx90a-insts")
    return obeys_mode && !float_keeps_sources() ? flush(x) : x
  }

  // An unsigned number in the order of the floats, with -0 below +0.
  func atomic_rank(x: T) {
    pattern = bits(atomic_flushed(x))
    return pattern >= float_sign() ? ~pattern : pattern | float_sign()
  }

  // A number beats a NaN. Before gfx12 a signalling NaN beats both, and the choice is never flushed.
  func float_choice(held: T, x: T, x_wins: bool) {
    chosen = !is_nan(x) && (x_wins || is_nan(held)) ? x : held
    if generation >= 12 { return is_nan(chosen) ? float_quieted(chosen) : atomic_flushed(chosen) }
    if class_number(held) == 0 { return float_quieted(held) }
    return class_number(x) == 0 ? float_quieted(x) : chosen
  }
}]>;
