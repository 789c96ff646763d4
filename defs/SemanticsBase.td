// The classes that give operations a meaning. docs/reference/semantics.md describes the language.

#ifndef SEMANTICS_BASE_TD
#define SEMANTICS_BASE_TD

defvar VegaManual = "AMD Vega ISA manual";
defvar RDNA1Manual = "AMD RDNA1 ISA manual";
defvar RDNA2Manual = "AMD RDNA2 ISA manual";
defvar RDNA3Manual = "AMD RDNA3 ISA manual";
defvar RDNA4Manual = "AMD RDNA4 ISA manual";
defvar CDNA3Manual = "AMD Instinct MI300 (CDNA3) ISA manual";
defvar CDNA4Manual = "AMD CDNA4 ISA manual";
defvar CDNA5Manual = "AMD CDNA5 ISA manual";

// The meaning of one operation, in all its encodings and on every processor.
// Give a Source, Assumed, or both.
class Semantics {
  string Op = NAME;
  list<string> AlsoOps = []; // LLVM's other names for the same operation
  string Source = "";        // the document that states the behaviour
  list<string> Assumed = []; // what no document states
}

class StatedSemantics<string signature, code statements> : Semantics {
  string Signature = signature; // the operands and aliases, as in "T = u16, d a b: T"
  code Statements = statements;

  bit IgnoresExec = false;  // it writes inactive lanes too
  bit IgnoresClamp = false; // the encoding has clamp, which changes nothing
  bit IgnoresOmod = false;  // likewise
  bit ClearsHalf = false;   // a 16-bit result clears the other half, on every processor
  bit Inexact = false;      // the hardware's last bits may differ
}

// The statements run in every active lane.
class VectorOp<string signature, code statements> : StatedSemantics<signature, statements>;

// They run on both halves of the operands, in every active lane.
class PackedOp<string signature, code statements> : StatedSemantics<signature, statements>;

// They run once. A vector source is read in the first active lane.
class ScalarOp<string signature, code statements> : StatedSemantics<signature, statements>;

// Functions that any statements may call.
class Functions<code declarations> {
  code Declarations = declarations;
}

// The classes below give a meaning as one expression, a dag, or by the class alone.

// A type. Used as an operator it converts: (F32 $a).
class LaneType;

foreach name = ["Bool", "U16", "U32", "U64", "I16", "I32", "I64", "F16", "BF16", "F32", "F64"] in
  def "" # name : LaneType;

class LaneOperator;

foreach name = ["Add", "Sub", "Mul", "Fma", "AddSat", "SubSat", "Min", "Max",
                "And", "Or", "Xor", "Not", "Shl", "Shr", "Reverse", "Permute",
                "Eq", "Ne", "Lt", "Le", "Gt", "Ge", "Unordered", "Select",
                "Sqrt", "Exp2", "Log2"] in
  def "" # name : LaneOperator;

// What a scan yields where no lane contributes.
class ScanIdentity;

foreach name = ["Zero", "One", "AllOnes", "Smallest", "Largest"] in
  def "" # name : ScanIdentity;

// The sources are $a, $b and $c. A Bool source or result is a bit of a lane
// mask in a vector operation, and SCC in a scalar one.
class Computation<LaneType result, list<LaneType> sources, dag value> : Semantics {
  LaneType Result = result;
  list<LaneType> Sources = sources;
  dag Value = value;
  dag Clamped = ?; // replaces Value under an integer operation's clamp
  dag Flag = ?;    // a second, Bool result; $d is the first
}

// Computes Value in every active lane.
class Lanewise<LaneType result, list<LaneType> sources, dag value>
    : Computation<result, sources, value> {
  bit IgnoresClamp = false; // although the result is a float
}

class Unary<LaneType t, dag value> : Lanewise<t, [t], value>;
class Binary<LaneType t, dag value> : Lanewise<t, [t, t], value>;
class Ternary<LaneType t, dag value> : Lanewise<t, [t, t, t], value>;

// Computes Value on both 16-bit halves of every active lane.
class Packed<LaneType type, int count, dag value>
    : Computation<type, !listsplat(type, count), value>;

// Computes Value once. A vector source is read in the first active lane.
class Scalar<LaneType result, list<LaneType> sources, dag value>
    : Computation<result, sources, value>;

// Lane i gets the fold of src0 over the lanes below it, in its own 32-lane
// half, that lane i's src1 selects.
class ExclusiveScan<LaneOperator combine, LaneType type, ScanIdentity identity> : Semantics {
  LaneOperator Combine = combine;
  LaneType Type = type;
  ScanIdentity Identity = identity;
  LaneOperator Saturating = ?; // replaces Combine under clamp
}

// Waits, nops and hints: they matter to timing alone.
class NoEffect : Semantics;

class EndsProgram : Semantics;

// Writes a literal to the field of MODE that a hwreg operand names.
class SetsModeField : Semantics;

// Writes its immediate to MODE's rounding or denormal controls.
class SetsRounding : Semantics;
class SetsDenormals : Semantics;

#endif
