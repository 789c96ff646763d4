// The classes that say what the source side of a selection pattern computes.
// docs/reference/verify.md describes them, and meanings/ has the built-in records.

#ifndef MEANING_BASE_TD
#define MEANING_BASE_TD

// The statements see the arguments, the result d, its element type T, and the
// number of its elements, Count. Integers are unsigned. They may also set
//   poison     where LLVM allows any result
//   undefined  to the bits of d that may be anything
//   applies    to false where the pattern cannot match
// and read
//   either     where LLVM allows two results, to give one of them
class SelectionMeaning<list<string> names, code statements> {
  list<string> Names = names;
  code Statements = statements;
  list<string> Operands = ["a", "b", "c"]; // what the statements call the arguments
  string Source = "";                      // where the behaviour is stated

  // The C++ functions that the statements stand for, each as the name of a
  // CppFunction. The meaning lapses in a tree where one of them is edited.
  list<string> StandsFor = [];

  bit Whole = false; // the statements see whole vectors, and not each element in turn
}

// What a node computes, as d. A name is an intrinsic's or a pseudo-instruction's
// record, or an SDNode's record or Opcode.
class NodeMeaning<list<string> names, code statements> : SelectionMeaning<names, statements> {
  bit Variadic = false;  // a is an array of all the arguments
  bit OnlyMoves = false; // poison reaches only the elements that it is moved to
}

// Floating-point arithmetic. Where d is a NaN, any NaN that LLVM allows will do.
// Where the function flushes denormals, a denormal result may be left as it is.
class FloatMeaning<list<string> names, code statements> : NodeMeaning<names, statements> {
  list<string> QuietNames = []; // more nodes, which never give a signalling NaN
  bit MayKeepDenormals = false; // even its arguments need not be flushed
  string Format = "";           // the type of d, if the node holds that float in an integer
}

// Where a node can reach selection at all: the statements set applies.
class NodeCondition<list<string> names, code statements, string reason>
    : SelectionMeaning<names, statements> {
  string Reason = reason; // why a pattern is skipped if it never can
}

// A ComplexPattern, backwards: d is the value that it matched, given the
// operands that it gave. A name is its SelectFunc.
class ComplexPatternMeaning<list<string> names, code statements> : SelectionMeaning<names, statements> {
  // For each operand, the constants that it can be, the plainest first, or none if it is a register.
  list<list<int>> Constants = [];
  int RegisterBits = 0; // if not 0, a register operand is so many plain bits, whatever the pattern says
}

// A fragment's C++ condition on the value d. A name is the digest of that C++.
class PredicateMeaning<list<string> names, code statements> : SelectionMeaning<names, statements> {
  // The way from the node to each of Operands: [1, 0] is the first argument of its second.
  list<list<int>> Paths = [[0], [1], [2]];
  bit Uniform = false;      // all lanes have the same value
  bit Divergent = false;    // they may not
  bit ZeroExtended = false; // the rest of the value's register is zero
}

// The u64 that an SDNodeXForm makes of the constant a. A name is the digest of its C++.
class TransformMeaning<list<string> names, code statements> : SelectionMeaning<names, statements>;

// Functions that the statements of meanings may call. Instructions have their own.
class MeaningFunctions<code declarations> {
  code Declarations = declarations;
  string Source = "";
}

// The number that a def such as SETOEQ is, as the argument of a node.
class SymbolMeaning<string name, int value> {
  string Symbol = name;
  int Value = value;
}

// A pseudo-instruction that C++ turns into another, with the same operands.
class PseudoExpansion<string pseudo, string instruction> {
  string Pseudo = pseudo;
  string Instruction = instruction;
  list<string> StandsFor = [];
}

// Nodes that are left without a meaning on purpose. A name may end in *.
class NoMeaning<list<string> names, string reason> {
  list<string> Names = names;
  string Reason = reason;
}

// A function in one of the target's C++ files, with the digests of the versions that were read.
class CppFunction<string file, string name, list<string> digests> {
  string File = file;
  string Function = name;
  list<string> Digests = digests;
}

#endif
