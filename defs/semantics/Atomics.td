// What each atomic stores, given old, the value in memory.

// The ones that compare take their operands from data and data1 in LDS. Elsewhere data is a pair.
class AtomicUpdate<string function, string element> {
  defvar isFloat = !ge(!find(element, "f"), 0);
  code Value = !cond(
    !eq(function, "swap")      : "data",
    !eq(function, "add")       : !if(isFloat, "atomic_float_sum(old, data)", "old + data"),
    !eq(function, "sub")       : "old - data",
    !eq(function, "rsub")      : "data - old",
    !eq(function, "min")       : "min(old, data)",
    !eq(function, "max")       : "max(old, data)",
    !eq(function, "and")       : "old & data",
    !eq(function, "or")        : "old | data",
    !eq(function, "xor")       : "old ^ data",
    !eq(function, "mskor")     : "old & ~data | data1",
    !eq(function, "inc")       : "old >= data ? 0 : old + 1",
    !eq(function, "dec")       : "old == 0 || old > data ? data : old - 1",
    !eq(function, "cond_sub")  : "old >= data ? old - data : old",
    !eq(function, "sub_clamp") : "saturating_sub(old, data)",
    !eq(function, "wrap")      : "old >= data ? old - data : old + data1",
    !eq(function, "cmpswap")   : "old == data1 ? data : old",
    !eq(function, "cmpst")     : "old == data ? data1 : old",
    !eq(function, "condxchg32") : "concat(if_marked(old >> 32, data >> 32), if_marked(old, data))",
    !eq(function, "ordered_add") : "sum_in_turn(old, data)",
    !eq(function, "barrier_arrive") : "after_arrival(old, present(data) ? u32(data) : 1)");

  list<string> Assumed = !cond(
    !eq(function, "ordered_add") : ["a turn's number has 12 bits"],
    !eq(function, "barrier_arrive") : ["the pending count has 29 bits"],
    !and(isFloat, !ne(function, "add")) : ["NaNs and denormals are treated as the vector ALU treats them"],
    true : []);
}

def : Functions<[{
  // A sum always rounds to nearest even. In LDS, MODE says whether denormals of f16 and f32
  // are flushed. Elsewhere they are kept, except that before gfx12 f32 sources are flushed.
  func atomic_element_sum(x, y) {
    if width(x) == 64 { return add_nearest(x, y) }
    controls = width(x) == 32 ? mode[5:4] : mode[7:6]
    if !IN_LDS { controls = width(x) == 32 && generation < 12 ? 2 : 3 }
    sum = add_nearest(controls[0] ? x : flush(x), controls[0] ? y : flush(y))
    return controls[1] ? sum : flush(sum)
  }

  func atomic_float_sum(x, y) {
    if len(x) == 1 { return atomic_element_sum(x, y) }
    for i in 0..len(x) { x[i] = atomic_element_sum(x[i], y[i]) }
    return x
  }

  // A word is stored if its top bit is set, and without that bit.
  func if_marked(kept: u64, offered: u64) { return u32(offered[31] ? offered[30:0] : kept) }

  // The low word says whose turn it is, and the high word is a sum that only they may add to.
  func sum_in_turn(state: u64, request: u64) {
    next = concat(u32(state >> 32) + u32(request >> 32), (u32(state) + 1)[11:0])
    return u32(state) == u32(request) ? next : state
  }

  // A barrier has a pending count, a phase above it, and in its high word the count to start from.
  // A count that falls below zero borrows from the phase.
  func after_arrival(state: u64, arrivals: u32) {
    counted = u32(state) - arrivals
    if counted[28] { counted[28:0] = state[47:32] }
    return concat(u32(state >> 32), counted)
  }
}]>;
