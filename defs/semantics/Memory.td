// Loads, stores and atomics. MemoryOperations.td says what each one moves. Its
// statements are put together from an addressing mode, an access, and perhaps
// an atomic function.

include "MemoryOperations.td"
include "semantics/Addressing.td"
include "semantics/Atomics.td"

class AddressingMode<string operands, string space, code address, list<string> assumed = []> {
  string Operands = operands;
  string Space = space;
  code Address = address;
  list<string> Assumed = assumed;

  // For a buffer, the start of the names of its functions _address(skip) and _holds(skip, size).
  string Buffer = "";
  bit IsScalar = false;
}

defvar AssumedEarlyMemory = "gfx6 to gfx8 differ from gfx9 only as the statements say";

let IsScalar = true in {
  def addressing_s : AddressingMode<"saddr: u64, imm?: i32, soffset?: u32", "global", "scalar_address(offset_scale())">;
  def addressing_s_scratch : AddressingMode<"saddr: u64, imm?: i32, soffset?: u32", "global", "scalar_address(64)">;
  let Buffer = "scalar_buffer" in
  def addressing_s_buffer : AddressingMode<"resource: [4]u32, imm?: i32, soffset?: u32", "global", "">;
}
def addressing_global  : AddressingMode<"addr? saddr?: u64", "global", "vector_address()">;
def addressing_flat    : AddressingMode<"addr? saddr?: u64", "flat", "vector_address()">;
def addressing_scratch : AddressingMode<"addr? saddr?: u32", "scratch", "scratch_address()">;
def addressing_ds      : AddressingMode<"addr: u32", "lds", "lds_address()",
                                        ["before gfx9, M0 does not limit the addresses"]>;
let Buffer = "buffer" in
def addressing_buffer  : AddressingMode<"addr?: u64, resource: [4]u32, soffset?: u32", "global", "",
                                        [AssumedEarlyMemory, "a descriptor's type and format do not matter",
                                         "an unaligned word goes on in the next swizzled element, as LLVM expects"]>;

// The lane's number stands in for a register.
def addressing_global_addtid
    : AddressingMode<"saddr?: u64", "global", "u64(4 * lane) + (saddr + u64(immediate_offset()))">;
def addressing_ds_addtid : AddressingMode<"", "lds", "lds_slot()">;

// An access is its operands, with the aliases that they need, and its statements.
class MemoryAccess<string operands, code statements> {
  string Operands = operands;
  code Statements = statements;
}

// The parts from which the accesses of an operation are written.
class MemoryParts<MemoryTransfer t, AddressingMode mode> {
  // T is what memory holds, and R is the registers that it fills.
  string Type = !cond(
    !eq(t.Element, "v2f16")  : "[2]f16",
    !eq(t.Element, "v2bf16") : "[2]bf16",
    !ne(t.Element, "")       : t.Element,
    !gt(t.Bytes, 4)          : !if(t.PairStride, "u64", "[" # !div(t.Bytes, 4) # "]u32"),
    true                     : !if(t.Signed, "i", "u") # !mul(t.Bytes, 8));
  string Registers = !if(!ge(t.Bytes, 4), "T", "u32");
  string Place = mode.Space # ".T[" # !if(!empty(mode.Buffer), mode.Address, mode.Buffer # "_address(0)") # "]";
  string WordPlace = "global.u32[" # mode.Buffer # "_address(4 * i)]"; // within EachWord
  bit MayStraddle = !and(!eq(mode.Buffer, "buffer"), !gt(t.Bytes, 1));
  string InRange = mode.Buffer # "_holds(0, width(T) / 8)";
  string Source = !cond(
    !or(!eq(t.Variant, "src2"), !eq(t.Name, "store_lds_dword"))                      : VegaManual,
    !and(mode.IsScalar, !ne(t.Action, "load"))                                       : CDNA4Manual,
    !eq(!cast<string>(mode), "addressing_s_scratch")                                 : CDNA4Manual,
    !or(!eq(t.Variant, "lds"), !eq(t.Function, "cmpst"), !eq(t.Function, "wrap"))    : CDNA4Manual,
    !and(!eq(t.Function, "cmpswap"), !eq(!substr(t.Element, 0, 1), "f"))             : !if(!eq(mode.Space, "lds"), RDNA3Manual, RDNA2Manual),
    !or(!eq(t.Variant, "async"), !eq(t.Variant, "monitor"), !eq(t.Element, "f64"))   : CDNA5Manual,
    !eq(t.Function, "barrier_arrive")                                                : CDNA5Manual,
    true                                                                             : RDNA4Manual);
  string Half = !if(!eq(t.Half, "hi"), "[31:16]", "[15:0]");
}

// Before a statement that reaches memory, a buffer checks its range.
class InRangeOnly<MemoryParts p, AddressingMode mode, code statement> {
  code Text = !if(!empty(mode.Buffer), statement, "if " # p.InRange # " { " # statement # " }");
}

// A statement that stores a value of at most a word.
class StoreOf<MemoryParts p, code value> {
  code Text = !if(p.MayStraddle, "buffer_store(0, width(T) / 8, u32(" # value # "))", p.Place # " = " # value);
}

// Each word of a wider access to a buffer has its own address and its own check.
class EachWord<AddressingMode mode, code statement> {
  code Text = "for i in 0..len(T) {\nif " # mode.Buffer # "_holds(4 * i, 4) { " # statement # " }\n}";
}

def : Functions<[{
  // A load into half a register keeps the other half, unless the registers have ECC.
  func other_half() { return feature("sramecc") ? 0 : d }

  // A load goes to d, or with the modifier lds and without d to the lane's place in LDS.
  func deliver(value) {
    if field("lds") != 0 || !present(d) { lds.R[lds_slot()] = value } else { d = value }
  }
}]>;

class LoadAccess<MemoryTransfer t, AddressingMode mode, MemoryParts p> : MemoryAccess<"", ""> {
  defvar toLDS = !or(!eq(t.Variant, "lds"), !and(!eq(mode.Buffer, "buffer"), !empty(t.Half)));
  defvar loaded = !if(!empty(mode.Buffer), p.Place, "value");
  defvar value = !if(!lt(t.Bytes, 4), "u32(" # loaded # ")", loaded);
  defvar whole = !if(p.MayStraddle, "T(buffer_load(0, width(T) / 8))", p.Place);
  defvar word = !if(p.MayStraddle, "buffer_load(4 * i, 4)", p.WordPlace);
  defvar fetch = !cond(
    !empty(mode.Buffer) : "",
    !gt(t.Bytes, 4)     : "var value: T\n" # EachWord<mode, "value[i] = " # word>.Text # "\n",
    true                : "var value: T\n" # InRangeOnly<p, mode, "value = " # whole>.Text # "\n");

  let Operands = !if(toLDS, "R = " # p.Registers # ", d?: R", "d: " # p.Registers);
  let Statements = fetch # !cond(
    toLDS           : "deliver(" # value # ")",
    !empty(t.Half)  : "d = " # value,
    true            : "d = other_half()\nd" # p.Half # " = " # value);
}

class StoreAccess<MemoryTransfer t, AddressingMode mode, MemoryParts p> : MemoryAccess<"data: " # p.Registers, ""> {
  defvar value = !cond(!eq(t.Half, "hi") : "T(data >> 16)", !lt(t.Bytes, 4) : "T(data)", true : "data");
  defvar word = !if(p.MayStraddle, "buffer_store(4 * i, 4, data[i])", p.WordPlace # " = data[i]");
  let Statements = !if(!and(!ne(mode.Buffer, ""), !gt(t.Bytes, 4)),
                       EachWord<mode, word>.Text,
                       InRangeOnly<p, mode, StoreOf<p, value>.Text>.Text);
}

// d, if the instruction has it, gets what memory held.
class AtomicAccess<MemoryTransfer t, AddressingMode mode, MemoryParts p> : MemoryAccess<"", ""> {
  defvar plain = AtomicUpdate<t.Function, t.Element>.Value;
  defvar hasSecond = !ge(!find(plain, "data1"), 0);
  defvar isPair = !and(hasSecond, !ne(mode.Space, "lds"));
  defvar update = !if(isPair, "old == data[1] ? data[0] : old", plain);
  defvar result = !if(isPair, "d[0]", "d");
  defvar needsSpace = !ge(!find(plain, "atomic_float_sum"), 0);

  let Operands = !if(needsSpace, "IN_LDS = " # !if(!eq(mode.Space, "lds"), "true", "false") # ", ", "") # !cond(
    isPair : "d? data: [2]T",
    hasSecond : "d? data data1: T",
    !eq(t.Function, "barrier_arrive") : "d? data?: T",
    true : "d? data: T");
  // Out of a buffer's range, the result is zero.
  defvar cleared = !if(!eq(!substr(t.Element, 0, 2), "v2"), "d = reinterpret(T, 0)\n", result # " = 0\n");
  let Statements = !if(!empty(mode.Buffer), "", cleared) #
                   InRangeOnly<p, mode, result # " = atomic(" # p.Place # ", " # update # ")">.Text;
}

// Two addresses in LDS.
class PairAccess<MemoryTransfer t> : MemoryAccess<"", ""> {
  defvar first = "lds.T[addr + " # t.PairStride # [{ * bits(field("offset0"))}] # "]";
  defvar second = !subst("offset0", "offset1", first);
  let Operands = !cond(!eq(t.Action, "load") : "d: [2]T", !eq(t.Action, "store") : "data data1: T",
                       true : "d: [2]T, data data1: T");
  let Statements = !cond(
    !eq(t.Action, "load")  : "d[0] = " # first # "\nd[1] = " # second,
    !eq(t.Action, "store") : first # " = data\n" # second # " = data1",
    true                   : "d[0] = atomic(" # first # ", data)\nd[1] = atomic(" # second # ", data1)");
}

// The operand is in LDS too, some words away. The offset has their number, or says that the register has it.
class SecondAddressAccess<MemoryTransfer t> : MemoryAccess<"IN_LDS = true", [{
  offset = bits(immediate_offset())
  target = offset[15] ? addr[16:0] : addr
  words = i15(offset[15] ? addr[31:17] : offset)
  operand = lds.T[target + 4 * u32(words)]
}] # "atomic(lds.T[target], " # !subst("data", "operand", AtomicUpdate<t.Function, t.Element>.Value) # ")">;

// M0 has a bit for each register that takes part.
class BlockAccess<MemoryTransfer t, AddressingMode mode> : MemoryAccess<!if(!eq(t.Action, "load"), "d: T", "data: T"), ""> {
  defvar word = mode.Space # ".u32[start + convert(type_of(start), 4 * i)]";
  let Statements = "start = " # mode.Address # "\nfor i in 0..32 {\nif m0[i] { " #
                   !if(!eq(t.Action, "load"), "d[i] = " # word, word # " = data[i]") # " }\n}";
}

// The offset is added to both addresses.
class AsyncAccess<MemoryTransfer t, MemoryParts p> : MemoryAccess<"lds_addr: u32", ""> {
  defvar local = "lds.T[lds_addr + bits(immediate_offset())]";
  let Statements = !if(!eq(t.Action, "load"), local # " = " # p.Place, p.Place # " = " # local);
}

multiclass MemorySemantics<MemoryParts p, AddressingMode mode, MemoryAccess access, list<string> assumed = []> {
  defvar signature = !interleave(!filter(part, ["T = " # p.Type, access.Operands, mode.Operands], !ne(part, "")), ", ");
  let Source = p.Source, Assumed = mode.Assumed # assumed in {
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
  defvar p = MemoryParts<t, mode>;

  if t.PairStride then {
    defm "" # m.Op : MemorySemantics<p, mode, PairAccess<t>>;
  } else if !eq(t.Variant, "src2") then {
    defm "" # m.Op : MemorySemantics<p, mode, SecondAddressAccess<t>, AtomicUpdate<t.Function, t.Element>.Assumed>;
  } else if !eq(t.Variant, "block") then {
    defm "" # m.Op : MemorySemantics<p, mode, BlockAccess<t, mode>>;
  } else if !eq(t.Variant, "async") then {
    defm "" # m.Op : MemorySemantics<p, mode, AsyncAccess<t, p>>;
  } else if !eq(t.Variant, "wave") then {
    // The wave counts its active lanes in one access, and each of them gets what was there.
    let Source = RDNA3Manual, Assumed = ["M0 holds the address on every generation, as LLVM has it"] in
    def "" # m.Op : ScalarOp<"d: u32", "d = atomic(lds.u32[lds_base() + bits(immediate_offset())], " #
                                       !subst("data", "count_ones(exec)", AtomicUpdate<t.Function, t.Element>.Value) # ")">;
  } else if !eq(t.Action, "load") then {
    defm "" # m.Op : MemorySemantics<p, mode, LoadAccess<t, mode, p>>;
  } else if !eq(t.Action, "atomic") then {
    defm "" # m.Op : MemorySemantics<p, mode, AtomicAccess<t, mode, p>, AtomicUpdate<t.Function, t.Element>.Assumed>;
  } else if !eq(t.Variant, "lds") then {
    defm "" # m.Op : MemorySemantics<p, mode, MemoryAccess<"", InRangeOnly<p, mode,
      [{if field("lds") != 0 { }] # StoreOf<p, "lds.T[lds_slot()]">.Text # " }">.Text>, ["its place in LDS is that of a load to LDS"]>;
  } else {
    defm "" # m.Op : MemorySemantics<p, mode, StoreAccess<t, mode, p>>;
  }
}
