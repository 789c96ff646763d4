// Loads, stores and atomics. MemoryOperations.td says what each one moves.
//
// An operation's signature says how it differs from the others: T is what memory
// holds, Space and address are where, and update is an atomic's function.

include "MemoryOperations.td"
include "semantics/Addressing.td"
include "semantics/Atomics.td"

//===--- Addressing modes -------------------------------------------------===//

class AddressingMode<string operands, string space, string address> {
  string Signature = "Space = " # space # ", address = " # address # !if(!empty(operands), "", ", " # operands);
  bit IsScalar = false;
  string Source = "";
  list<string> Assumed = [];
}

// A buffer's functions take the number of bytes to skip, and holds checks its range.
class BufferMode<string operands, string address, string holds>
    : AddressingMode<"holds = " # holds # ", resource: [4]u32, " # operands, "global", address>;

let IsScalar = true in {
  def addressing_s : AddressingMode<"saddr: u64, imm?: i32, soffset?: u32", "global", "scalar_address">;
  let Source = CDNA4Manual in
  def addressing_s_scratch : AddressingMode<"saddr: u64, imm?: i32, soffset?: u32", "global", "scalar_scratch_address">;
  def addressing_s_buffer : BufferMode<"imm?: i32, soffset?: u32", "scalar_buffer_address", "scalar_buffer_holds">;
}
def addressing_global  : AddressingMode<"addr? saddr?: u64", "global", "vector_address">;
def addressing_flat    : AddressingMode<"addr? saddr?: u64", "flat", "vector_address">;
def addressing_scratch : AddressingMode<"addr? saddr?: u32", "scratch", "scratch_address">;
def addressing_ds      : AddressingMode<"addr: u32", "lds", "lds_address">;
def addressing_buffer  : BufferMode<"addr?: u64, soffset?: u32", "buffer_address", "buffer_holds"> {
  let Assumed = ["gfx6 to gfx8 differ from gfx9 only as the statements say",
                 "a load through an image's descriptor gives zero",
                 "an unaligned word goes on in the next swizzled element, as LLVM expects"];
}

// The lane's number stands in for a register.
def addressing_global_addtid : AddressingMode<"saddr?: u64", "global", "lane_address">;
def addressing_ds_addtid     : AddressingMode<"", "lds", "lds_slot">;

//===--- Accesses ---------------------------------------------------------===//

// Out of a buffer's range, a read gives zero and a write is dropped. Each word
// of a wider access to a buffer has its own address and its own check.
def : Functions<[{
  func read_memory() {
    if !declares(resource) { return Space.T[address()] }
    var value: T
    if len(T) == 1 {
      if holds(0, width(T) / 8) { value = T(read_buffer(0, width(T) / 8)) }
    } else {
      for i in 0..len(T) {
        if holds(4 * i, 4) { value[i] = read_buffer(4 * i, 4) }
      }
    }
    return value
  }

  func write_memory(value: T) {
    if !declares(resource) {
      Space.T[address()] = value
    } else if len(T) == 1 {
      if holds(0, width(T) / 8) { write_buffer(0, width(T) / 8, u32(value)) }
    } else {
      for i in 0..len(T) {
        if holds(4 * i, 4) { write_buffer(4 * i, 4, value[i]) }
      }
    }
  }

  // Returns what memory held.
  func update_memory(operand) {
    if !declares(resource) { return atomic(Space.T[address()], update(old, operand)) }
    var held: T
    if holds(0, width(T) / 8) { held = atomic(Space.T[address(0)], update(old, operand)) }
    return held
  }

  // Fewer than 32 bits fill a register, with the sign of their type.
  func in_registers(value) { return width(value) < 32 ? u32(value) : value }

  // A load goes to d, or with the modifier lds and without d to the lane's place in LDS.
  func deliver(value: R) {
    if field("lds") != 0 || !present(d) { lds.R[lds_slot()] = value } else { d = value }
  }

  // A load into half a register keeps the other half, unless the registers have ECC.
  func other_half() { return feature("sramecc") ? 0 : d }

  // Outside LDS, the two operands of an atomic are one pair of registers.
  func data_pair() {
    var pair: [2]T
    pair[0] = data
    pair[1] = data1
    return pair
  }

  // The two addresses of a pair in LDS.
  func first_address() { return within_m0(addr + Stride * bits(field("offset0"))) }
  func second_address() { return within_m0(addr + Stride * bits(field("offset1"))) }

  // M0 has a bit for each register of a block that takes part.
  func block_address(word: u32) { return address() + convert(type_of(address()), 4 * word) }

  // The offset is added to both addresses of a copy to or from LDS.
  func async_lds_address() { return lds_addr + bits(immediate_offset()) }
}]>;

// The operands and aliases that an access adds to its addressing mode's, and its statements.
class MemoryAccess<string signature, code statements> {
  string Signature = signature;
  code Statements = statements;
  list<string> Assumed = [];
}

class HalfShift<MemoryTransfer t> {
  string Alias = !if(!eq(t.Half, "hi"), "Shift = 16", "Shift = 0");
}

class LoadAccess<MemoryTransfer t, bit reachesLDS> {
  defvar registers = !if(!lt(t.Bytes, 4), "u32", "T");
  MemoryAccess Access = !cond(
    !ne(t.Half, "") : MemoryAccess<HalfShift<t>.Alias # ", d: u32", "d = other_half(); d[Shift + 15 : Shift] = u32(read_memory())">,
    reachesLDS      : MemoryAccess<"R = " # registers # ", d?: R", "deliver(in_registers(read_memory()))">,
    true            : MemoryAccess<"d: " # registers, "d = in_registers(read_memory())">);
}

class StoreAccess<MemoryTransfer t> {
  MemoryAccess Access = !if(!lt(t.Bytes, 4),
                            MemoryAccess<HalfShift<t>.Alias # ", data: u32", "write_memory(T(data >> Shift))">,
                            MemoryAccess<"data: T", "write_memory(data)">);
}

def store_from_lds : MemoryAccess<"", [{ if field("lds") != 0 { write_memory(lds.T[lds_slot()]) } }]> {
  let Assumed = ["its place in LDS is that of a load to LDS"];
}

// d, if the instruction has it, gets what memory held.
def atomic_of_one : MemoryAccess<"d? data: T", "d = update_memory(data)">;
def atomic_of_two : MemoryAccess<"d? data data1: T", "d = update_memory(data_pair())">;
def atomic_of_pair : MemoryAccess<"d? data: [2]T", "d[0] = update_memory(data)">;
def atomic_of_count : MemoryAccess<"d? data?: T", "d = update_memory(present(data) ? u32(data) : 1)">;

// The operand is in LDS too, some words away. The offset has their number, or says that the register has it.
def atomic_of_src2 : MemoryAccess<"", [{
  offset = bits(immediate_offset())
  target = offset[15] ? addr[16:0] : addr
  words = i15(offset[15] ? addr[31:17] : offset)
  operand = lds.T[within_m0(target + 4 * u32(words))]
  atomic(lds.T[within_m0(target)], update(old, operand))
}]>;

def load_pair : MemoryAccess<"d: [2]T", "d[0] = lds.T[first_address()]; d[1] = lds.T[second_address()]">;
def store_pair : MemoryAccess<"data data1: T", [{
  lds.T[first_address()] = data
  if field("offset0") != field("offset1") { lds.T[second_address()] = data1 }
}]>;
def atomic_pair : MemoryAccess<"d: [2]T, data data1: T", [{
  d[0] = atomic(lds.T[first_address()], data)
  d[1] = field("offset0") == field("offset1") ? d[0] : atomic(lds.T[second_address()], data1)
}]>;

def load_block : MemoryAccess<"d: T", "for i in 0..32 { if m0[i] { d[i] = Space.u32[block_address(i)] } }">;
def store_block : MemoryAccess<"data: T", "for i in 0..32 { if m0[i] { Space.u32[block_address(i)] = data[i] } }">;

def load_async : MemoryAccess<"lds_addr: u32", "lds.T[async_lds_address()] = read_memory()">;
def store_async : MemoryAccess<"lds_addr: u32", "write_memory(lds.T[async_lds_address()])">;

//===--- Operations -------------------------------------------------------===//

class MemoryType<MemoryTransfer t> {
  string Name = !cond(
    !eq(t.Element, "v2f16")  : "[2]f16",
    !eq(t.Element, "v2bf16") : "[2]bf16",
    !ne(t.Element, "")       : t.Element,
    !gt(t.Bytes, 4)          : !if(t.PairStride, "u64", "[" # !div(t.Bytes, 4) # "]u32"),
    true                     : !if(t.Signed, "i", "u") # !mul(t.Bytes, 8));
}

// The newest manual that has a transfer.
class MemoryManual<MemoryTransfer t, AddressingMode mode, bit inLDS> {
  defvar isFloat = !or(!eq(t.Element, "f32"), !eq(t.Element, "f64"));
  string Name = !cond(
    !ne(mode.Source, "")                                                          : mode.Source,
    !or(!eq(t.Variant, "src2"), !eq(t.Name, "store_lds_dword"))                   : VegaManual,
    !and(mode.IsScalar, !ne(t.Action, "load"))                                    : CDNA4Manual,
    !or(!eq(t.Variant, "lds"), !eq(t.Function, "cmpst"), !eq(t.Function, "wrap")) : CDNA4Manual,
    !and(isFloat, !eq(t.Function, "cmpswap"))                                     : !if(inLDS, RDNA3Manual, RDNA2Manual),
    !or(!eq(t.Variant, "async"), !eq(t.Variant, "monitor"), !eq(t.Element, "f64")) : CDNA5Manual,
    !eq(t.Function, "barrier_arrive")                                             : CDNA5Manual,
    true                                                                          : RDNA4Manual);
}

multiclass MemorySemantics<MemoryOperation m, AddressingMode mode, MemoryAccess access, string alias = "", list<string> assumed = []> {
  defvar parts = ["T = " # MemoryType<m.Transfer>.Name, alias, access.Signature, mode.Signature];
  defvar signature = !interleave(!filter(part, parts, !ne(part, "")), ", ");
  let Source = MemoryManual<m.Transfer, mode, !eq(m.Prefix, "ds")>.Name, Assumed = mode.Assumed # access.Assumed # assumed in {
    if mode.IsScalar then
      def NAME : ScalarOp<signature, access.Statements>;
    else
      def NAME : VectorOp<signature, access.Statements>;
  }
}

// Clusters have no semantics. The transposing loads are in Transposes.td.
foreach m = !filter(m, MemoryOperations, !and(!ne(m.Prefix, "cluster"), !ne(m.Transfer.Variant, "transpose"))) in {
  defvar t = m.Transfer;
  defvar mode = !cast<AddressingMode>("addressing_" # m.Prefix # !if(!eq(t.Variant, "addtid"), "_addtid", ""));

  if t.PairStride then {
    defm "" # m.Op : MemorySemantics<m, mode, !cast<MemoryAccess>(t.Action # "_pair"), "Stride = " # t.PairStride>;
  } else if !or(!eq(t.Variant, "block"), !eq(t.Variant, "async")) then {
    defm "" # m.Op : MemorySemantics<m, mode, !cast<MemoryAccess>(t.Action # "_" # t.Variant)>;
  } else if !eq(t.Action, "load") then {
    defm "" # m.Op : MemorySemantics<m, mode, LoadAccess<t, !or(!eq(t.Variant, "lds"), !eq(m.Prefix, "buffer"))>.Access>;
  } else if !eq(t.Action, "store") then {
    defm "" # m.Op : MemorySemantics<m, mode, !if(!eq(t.Variant, "lds"), store_from_lds, StoreAccess<t>.Access)>;
  } else if !eq(t.Variant, "wave") then {
    // The wave counts its active lanes in one access, and each of them gets what was there.
    let Source = RDNA4Manual in
    def "" # m.Op : ScalarOp<"update = atomic_" # t.Function # ", d: u32",
                             "d = atomic(lds.u32[counter_address()], update(old, count_ones(exec)))">;
  } else {
    defvar update = AtomicUpdate<t.Function, t.Element>;
    defvar access = !cond(!eq(t.Variant, "src2")            : atomic_of_src2,
                          !eq(t.Function, "barrier_arrive") : atomic_of_count,
                          !not(update.TakesPair)            : atomic_of_one,
                          !eq(m.Prefix, "ds")               : atomic_of_two,
                          true                              : atomic_of_pair);
    defm "" # m.Op : MemorySemantics<m, mode, access, "update = atomic_" # t.Function, update.Assumed>;
  }
}
