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

// The types and the operators of scans.
class ScanType;
class ScanOperator;

foreach name = ["U16", "U32", "I16", "I32"] in
  def "" # name : ScanType;
foreach name = ["Add", "Sub", "Mul", "AddSat", "SubSat", "Min", "Max", "And", "Or", "Xor"] in
  def "" # name : ScanOperator;

// What a scan yields where no lane contributes.
class ScanIdentity;

foreach name = ["Zero", "One", "AllOnes", "Smallest", "Largest"] in
  def "" # name : ScanIdentity;

// Lane i gets the fold of src0 over the lanes below it, in its own 32-lane
// half, that lane i's src1 selects.
class ExclusiveScan<ScanOperator combine, ScanType type, ScanIdentity identity> : Semantics {
  ScanOperator Combine = combine;
  ScanType Type = type;
  ScanIdentity Identity = identity;
  ScanOperator Saturating = ?; // replaces Combine under clamp
}

#endif
