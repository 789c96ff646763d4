// What each load, store and atomic moves. LLVM's records say only that one may
// load or store. Inst.Access and the semantics of memory both come from here.
//
// Operations have the names of LLVM's pseudos: global_load_dword is also
// global_load_b32. Images and formatted buffers are left out, because their
// descriptors decide what they move.

#ifndef TDGEN_MEMORY_OPERATIONS_TD
#define TDGEN_MEMORY_OPERATIONS_TD

// An operation, less the prefix that says how it finds its address.
class MemoryTransfer<string name, string action, int bytes> {
  string Name = name;
  string Action = action; // "load", "store" or "atomic"
  int Bytes = bytes;      // for each lane, at each address
  bit Signed = false;     // a load of fewer than 4 bytes extends the sign

  // "lo" or "hi": the data is that half of a register. A load keeps the other half.
  string Half = "";

  // An atomic's function, and the type that it works on, such as "u32" or "v2f16".
  string Function = "";
  string Element = "";

  // If not zero, there are two addresses, and offset0 and offset1 count in this many bytes.
  int PairStride = 0;

  // What sets it apart from a plain transfer between a register and an address:
  //   addtid     the lane's number takes the place of an address register
  //   block      M0 has a bit for each of 32 registers that takes part
  //   transpose  the lanes exchange what they load, as a matrix is transposed
  //   lds        the data is in LDS, at an address that comes from M0
  //   async      the data is in LDS, at an address in a register
  //   cluster    other workgroups may share the load
  //   monitor    the wave can then sleep until the address is written
  //   src2       the operand is at a second address in LDS
  //   wave       the wave as a whole makes one access
  string Variant = "";
}

class MemoryLoad<string name, int bytes, bit signed = false, string half = "", string variant = "">
    : MemoryTransfer<name, "load", bytes> {
  let Signed = signed;
  let Half = half;
  let Variant = variant;
}

class MemoryStore<string name, int bytes, string half = "", string variant = ""> : MemoryTransfer<name, "store", bytes> {
  let Half = half;
  let Variant = variant;
}

class MemoryAtomic<string name, string function, string element, string variant = "">
    : MemoryTransfer<name, "atomic", !if(!or(!eq(element, "u64"), !eq(element, "i64"), !eq(element, "f64")), 8, 4)> {
  let Function = function;
  let Element = element;
  let Variant = variant;
}

class MemoryPair<string name, string action, int bytes, int stride> : MemoryTransfer<name, action, bytes> {
  let PairStride = stride;
  let Function = !if(!eq(action, "atomic"), "swap", "");
  let Element = !if(!eq(action, "atomic"), "u"#!mul(bytes, 8), "");
}

// Prefix is one of s, s_buffer, s_scratch, flat, global, scratch, buffer, cluster and ds.
class MemoryOperation<string prefix, MemoryTransfer transfer> {
  string Op = prefix#"_"#transfer.Name;
  string Prefix = prefix;
  MemoryTransfer Transfer = transfer;
}

multiclass MemoryOperationsOf<list<string> prefixes, list<MemoryTransfer> transfers> {
  foreach prefix = prefixes in
    foreach transfer = transfers in
      def NAME#"access_"#prefix#"_"#transfer.Name : MemoryOperation<prefix, transfer>;
}

// An integer atomic's name outside LDS, its function, and whether it is signed.
defvar MemoryIntegerFunctions = [
  ["swap", "swap", "u"], ["cmpswap", "cmpswap", "u"], ["add", "add", "u"], ["sub", "sub", "u"],
  ["smin", "min", "i"], ["umin", "min", "u"], ["smax", "max", "i"], ["umax", "max", "u"],
  ["and", "and", "u"], ["or", "or", "u"], ["xor", "xor", "u"], ["inc", "inc", "u"], ["dec", "dec", "u"]];

// In LDS: the name before any _rtn or _src2, the rest of it, the function and the type.
defvar MemoryLDSArithmetic = !listflatten(!foreach(size, ["32", "64"], !listconcat(
  !foreach(f, ["add", "sub", "rsub", "inc", "dec", "min", "max"], [f, "u"#size, f, "u"#size]),
  !foreach(f, ["min", "max"], [f, "i"#size, f, "i"#size]),
  !foreach(f, ["min", "max"], [f, "f"#size, f, "f"#size]),
  !foreach(f, ["and", "or", "xor"], [f, "b"#size, f, "u"#size])))) # [["add", "f32", "add", "f32"]];

// ds_cmpst takes the value to compare first, and ds_cmpstore the value to store, as cmpswap does.
defvar MemoryLDSOthers = !listflatten(!foreach(size, ["32", "64"], [
  ["mskor", "b"#size, "mskor", "u"#size],
  ["cmpst", "b"#size, "cmpst", "u"#size], ["cmpst", "f"#size, "cmpst", "f"#size],
  ["cmpstore", "b"#size, "cmpswap", "u"#size], ["cmpstore", "f"#size, "cmpswap", "f"#size]])) # [
  ["add", "f64", "add", "f64"], ["pk_add", "f16", "add", "v2f16"], ["pk_add", "bf16", "add", "v2bf16"],
  ["cond_sub", "u32", "cond_sub", "u32"], ["sub_clamp", "u32", "sub_clamp", "u32"]];

defset list<MemoryOperation> MemoryOperations = {

// Scalar memory.

defm "" : MemoryOperationsOf<["s", "s_buffer", "s_scratch"], [
  MemoryLoad<"load_dword", 4>, MemoryLoad<"load_dwordx2", 8>, MemoryLoad<"load_dwordx4", 16>,
  MemoryStore<"store_dword", 4>, MemoryStore<"store_dwordx2", 8>, MemoryStore<"store_dwordx4", 16>]>;

defm "" : MemoryOperationsOf<["s", "s_buffer"], [
  MemoryLoad<"load_dwordx3", 12>, MemoryLoad<"load_dwordx8", 32>, MemoryLoad<"load_dwordx16", 64>,
  MemoryLoad<"load_u8", 1>, MemoryLoad<"load_i8", 1, true>, MemoryLoad<"load_u16", 2>, MemoryLoad<"load_i16", 2, true>]>;

foreach f = MemoryIntegerFunctions in
  defm "" : MemoryOperationsOf<["s", "s_buffer", "flat", "global", "buffer"], [
    MemoryAtomic<"atomic_"#f[0], f[1], f[2]#"32">, MemoryAtomic<"atomic_"#f[0]#"_x2", f[1], f[2]#"64">]>;

// Vector memory. A buffer load with the modifier lds has the name of the plain one.

defm "" : MemoryOperationsOf<["flat", "global", "scratch", "buffer"], [
  MemoryLoad<"load_ubyte", 1>, MemoryLoad<"load_sbyte", 1, true>,
  MemoryLoad<"load_ushort", 2>, MemoryLoad<"load_sshort", 2, true>,
  MemoryLoad<"load_dword", 4>, MemoryLoad<"load_dwordx2", 8>, MemoryLoad<"load_dwordx3", 12>, MemoryLoad<"load_dwordx4", 16>,
  MemoryLoad<"load_ubyte_d16", 1, false, "lo">, MemoryLoad<"load_ubyte_d16_hi", 1, false, "hi">,
  MemoryLoad<"load_sbyte_d16", 1, true, "lo">, MemoryLoad<"load_sbyte_d16_hi", 1, true, "hi">,
  MemoryLoad<"load_short_d16", 2, false, "lo">, MemoryLoad<"load_short_d16_hi", 2, false, "hi">,
  MemoryStore<"store_byte", 1>, MemoryStore<"store_short", 2>,
  MemoryStore<"store_dword", 4>, MemoryStore<"store_dwordx2", 8>, MemoryStore<"store_dwordx3", 12>, MemoryStore<"store_dwordx4", 16>,
  MemoryStore<"store_byte_d16_hi", 1, "hi">, MemoryStore<"store_short_d16_hi", 2, "hi">]>;

defm "" : MemoryOperationsOf<["flat", "global", "buffer"], [
  MemoryAtomic<"atomic_add_f32", "add", "f32">, MemoryAtomic<"atomic_add_f64", "add", "f64">,
  MemoryAtomic<"atomic_pk_add_f16", "add", "v2f16">, MemoryAtomic<"atomic_pk_add_bf16", "add", "v2bf16">,
  MemoryAtomic<"atomic_fmin", "min", "f32">, MemoryAtomic<"atomic_min_f64", "min", "f64">,
  MemoryAtomic<"atomic_fmax", "max", "f32">, MemoryAtomic<"atomic_max_f64", "max", "f64">,
  MemoryAtomic<"atomic_fcmpswap", "cmpswap", "f32">, MemoryAtomic<"atomic_fcmpswap_x2", "cmpswap", "f64">,
  MemoryAtomic<"atomic_cond_sub_u32", "cond_sub", "u32">]>;

defm "" : MemoryOperationsOf<["global", "buffer"], [MemoryAtomic<"atomic_csub", "sub_clamp", "u32">]>;
defm "" : MemoryOperationsOf<["flat"], [MemoryAtomic<"atomic_csub_u32", "sub_clamp", "u32">]>;
defm "" : MemoryOperationsOf<["buffer"], [MemoryStore<"store_lds_dword", 4, variant = "lds">]>;

defm "" : MemoryOperationsOf<["global", "scratch"], [
  MemoryLoad<"load_block", 128, variant = "block">, MemoryStore<"store_block", 128, variant = "block">,
  MemoryLoad<"load_lds_ubyte", 1, variant = "lds">, MemoryLoad<"load_lds_sbyte", 1, true, variant = "lds">,
  MemoryLoad<"load_lds_ushort", 2, variant = "lds">, MemoryLoad<"load_lds_sshort", 2, true, variant = "lds">,
  MemoryLoad<"load_lds_dword", 4, variant = "lds">]>;

// In a wave of 64 lanes, load_tr_b64 and load_tr_b128 use the addresses of the first 32.
defm "" : MemoryOperationsOf<["global"], [
  MemoryLoad<"load_lds_dwordx3", 12, variant = "lds">, MemoryLoad<"load_lds_dwordx4", 16, variant = "lds">,
  MemoryLoad<"load_dword_addtid", 4, variant = "addtid">, MemoryStore<"store_dword_addtid", 4, variant = "addtid">,
  MemoryLoad<"load_tr4_b64", 8, variant = "transpose">, MemoryLoad<"load_tr6_b96", 12, variant = "transpose">,
  MemoryLoad<"load_tr_b64", 8, variant = "transpose">, MemoryLoad<"load_tr_b128", 16, variant = "transpose">,
  MemoryAtomic<"atomic_ordered_add_b64", "ordered_add", "u64">]>;

foreach width = [8, 32, 64, 128] in {
  defvar bytes = !div(width, 8);
  defm "" : MemoryOperationsOf<["global", "cluster"], [MemoryLoad<"load_async_to_lds_b"#width, bytes, variant = "async">]>;
  defm "" : MemoryOperationsOf<["global"], [MemoryStore<"store_async_from_lds_b"#width, bytes, variant = "async">]>;
  if !gt(width, 8) then {
    defm "" : MemoryOperationsOf<["flat", "global"], [MemoryLoad<"load_monitor_b"#width, bytes, variant = "monitor">]>;
    defm "" : MemoryOperationsOf<["cluster"], [MemoryLoad<"load_b"#width, bytes, variant = "cluster">]>;
  }
}

// LDS.

defm "" : MemoryOperationsOf<["ds"], [
  MemoryLoad<"read_u8", 1>, MemoryLoad<"read_i8", 1, true>, MemoryLoad<"read_u16", 2>, MemoryLoad<"read_i16", 2, true>,
  MemoryLoad<"read_b32", 4>, MemoryLoad<"read_b64", 8>, MemoryLoad<"read_b96", 12>, MemoryLoad<"read_b128", 16>,
  MemoryLoad<"read_u8_d16", 1, false, "lo">, MemoryLoad<"read_u8_d16_hi", 1, false, "hi">,
  MemoryLoad<"read_i8_d16", 1, true, "lo">, MemoryLoad<"read_i8_d16_hi", 1, true, "hi">,
  MemoryLoad<"read_u16_d16", 2, false, "lo">, MemoryLoad<"read_u16_d16_hi", 2, false, "hi">,
  MemoryStore<"write_b8", 1>, MemoryStore<"write_b16", 2>,
  MemoryStore<"write_b32", 4>, MemoryStore<"write_b64", 8>, MemoryStore<"write_b96", 12>, MemoryStore<"write_b128", 16>,
  MemoryStore<"write_b8_d16_hi", 1, "hi">, MemoryStore<"write_b16_d16_hi", 2, "hi">,
  MemoryLoad<"read_addtid_b32", 4, variant = "addtid">, MemoryStore<"write_addtid_b32", 4, variant = "addtid">,
  MemoryLoad<"read_b64_tr_b4", 8, variant = "transpose">, MemoryLoad<"read_b96_tr_b6", 12, variant = "transpose">,
  MemoryLoad<"read_b64_tr_b8", 8, variant = "transpose">, MemoryLoad<"read_b64_tr_b16", 8, variant = "transpose">,
  MemoryLoad<"load_tr4_b64", 8, variant = "transpose">, MemoryLoad<"load_tr6_b96", 12, variant = "transpose">,
  MemoryLoad<"load_tr8_b64", 8, variant = "transpose">, MemoryLoad<"load_tr16_b128", 16, variant = "transpose">,
  MemoryAtomic<"wrap_rtn_b32", "wrap", "u32">, MemoryAtomic<"condxchg32_rtn_b64", "condxchg32", "u64">,
  MemoryAtomic<"append", "add", "u32", "wave">, MemoryAtomic<"consume", "sub", "u32", "wave">,
  MemoryAtomic<"atomic_barrier_arrive_rtn_b64", "barrier_arrive", "u64">,
  MemoryAtomic<"atomic_async_barrier_arrive_b64", "barrier_arrive", "u64">]>;

foreach bytes = [4, 8] in {
  defvar width = !mul(bytes, 8);
  defvar far = !mul(bytes, 64);
  defm "" : MemoryOperationsOf<["ds"], [
    MemoryPair<"read2_b"#width, "load", bytes, bytes>, MemoryPair<"read2st64_b"#width, "load", bytes, far>,
    MemoryPair<"write2_b"#width, "store", bytes, bytes>, MemoryPair<"write2st64_b"#width, "store", bytes, far>,
    MemoryPair<"wrxchg2_rtn_b"#width, "atomic", bytes, bytes>, MemoryPair<"wrxchg2st64_rtn_b"#width, "atomic", bytes, far>,
    MemoryAtomic<"wrxchg_rtn_b"#width, "swap", "u"#width>, MemoryAtomic<"write_src2_b"#width, "swap", "u"#width, "src2">]>;
}

foreach f = MemoryLDSArithmetic # MemoryLDSOthers in
  defm "" : MemoryOperationsOf<["ds"], [MemoryAtomic<f[0]#"_"#f[1], f[2], f[3]>, MemoryAtomic<f[0]#"_rtn_"#f[1], f[2], f[3]>]>;

foreach f = MemoryLDSArithmetic in
  defm "" : MemoryOperationsOf<["ds"], [MemoryAtomic<f[0]#"_src2_"#f[1], f[2], f[3], "src2">]>;

}

#endif
