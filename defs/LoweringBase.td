// The language for what LLVM lowers in C++; see docs/reference/lowering.md. Types are spelled as
// in an intrinsic's name: "i32", "bf16", "v2f16".

#ifndef LOWERING_BASE_TD
#define LOWERING_BASE_TD

// Something that a call can name. "T" is the type that its name is overloaded
// on, and "imm " before a type demands a constant.
class Callee<string name, string result, list<string> params> {
  string IRName = name;
  string Result = result;
  list<string> Params = params;
  string Overload = "any"; // what T may be: "any", "integer" or "float"
  string Feature = "";     // the target feature that a call needs

  string Suffix = "";      // what a call's name has after T, such as ".i32"

  // The Opcodes of the SDNodes that stand for it in selection patterns, with the
  // same arguments. If NodeTypes lists elements, they do so only for those.
  list<string> Nodes = [];
  list<string> NodeTypes = [];

  // The builtins that mean the same, each with the T that it stands for, if any.
  list<list<string>> Builtins = [];

  // How a call whose type has no pattern is divided, if at all: by
  // "elements", or into 64-bit or 32-bit "words".
  string Split = "";

  // What the selector may rely on:
  //   "negates", "absolute"  it can become a source modifier
  //   "quiets"               its result is never a signalling NaN
  //   "canonicalizes"        a pattern's use of it is dropped around such a result
  //   "crosses-lanes"        lanes get different results from the same arguments
  //   "updates"              it crosses lanes and overwrites its first argument
  string Trait = "";
}

// A node that LLVM's C++ makes, and that no call can name.
class NodeCallee<string opcode, string result, list<string> params> : Callee<opcode, result, params> {
  let Nodes = [opcode];
}

// An operation that a pattern can emit. The type "i1" is a lane mask.
// A value narrower than its operand sits
// in the low bits. Float operands absorb fneg and fabs.
class Emit<string op, string result, list<string> operands> {
  string Op = op;
  string Result = result;
  list<string> Operands = operands;
}

class LoweringHelper;

def Between   : LoweringHelper; // (Between $x, low, high) matches a constant in that range
def LowWord   : LoweringHelper; // (LowWord $x) is the low half of a 64-bit value
def HighWord  : LoweringHelper;
def JoinWords : LoweringHelper; // (JoinWords low, high)
def WithClamp : LoweringHelper; // (WithClamp instruction, flag)
def LowHalves : LoweringHelper; // (LowHalves instruction) sets op_sel_hi to zeros
def WithDPP   : LoweringHelper; // (WithDPP instruction, old, control, row_mask, bank_mask, bound_ctrl)

// Rewrites a call that returns `type`. An integer in either dag is the bit
// pattern of a constant. A pattern applies only on processors that have every
// operation that it emits. Larger patterns, then those with more conditions,
// are tried first, and all of them before the target's selection patterns.
class Lowering<string type, dag call, dag result> {
  string Type = type;
  dag Call = call;
  dag Result = result;

  bit Uniform = false; // only where every lane has the same arguments
  list<string> Features = [];
  int MinGeneration = 0; // 9 for gfx9; 0 for no limit
  int MaxGeneration = 0;

  bit Fallback = false;    // it is tried after the selection patterns
  bit BuiltinOnly = false; // a Fallback for the built-in definitions, where LLVM has a selection pattern
}

#endif
