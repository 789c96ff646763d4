// An instruction is defined twice. A pseudo says what it is, on every
// processor. A real gives a pseudo its bits in one generation.

def ins;
def outs;
def set;

// The conditions under which an instruction or a pattern applies.
class PredicateControl {
  Predicate SubtargetPredicate = TruePredicate;
  Predicate True16Predicate = TruePredicate;
  list<Predicate> OtherPredicates = [];
  list<Predicate> Predicates =
      !filter(p, [SubtargetPredicate, True16Predicate], !ne(p, TruePredicate)) # OtherPredicates;
}

class Instruction : PredicateControl {
  dag OutOperandList = (outs);
  dag InOperandList = (ins);
  string AsmString = "";
  string Constraints = "";
  list<Register> Uses = [];
  list<Register> Defs = [];
  string DecoderNamespace = "";
  int Size = 0;

  // The calls that select the instruction.
  list<dag> Pattern = [];

  bit isPseudo = false;
  bit isCommutable = false; // src0 and src1 may change places
  bit isConvergent = false;
  bit isBranch = false;
  bit isReturn = false;
  bit isTerminator = false;
  bit isBarrier = false;
}

class InstSI<string name> : Instruction {
  // What a pseudo and its reals have in common.
  string PseudoInstr = name;

  bit SALU = false;
  bit SOP1 = false;
  bit SOPK = false;
  bit SOPP = false;
  bit VALU = false;
  bit VOP1 = false;
  bit VOP2 = false;
  bit VOP3 = false;
  bit VOP3P = false;
  bit DPP = false;
  bit VOP3_OPSEL = false;
  bit IsPacked = false;

  // The classes that Hazards.td has rules for.
  bit TRANS = false; // a transcendental function
  bit IsDOT = false; // a dot product
}

class Pseudo<string mnemonic, string name = mnemonic> : InstSI<name> {
  string Mnemonic = mnemonic;
  string AsmOperands = "";
  // Processors that get no encoding for it here have it too, so tdgen must not say that they lack it.
  bit OnlySomeEncodings = false;

  let isPseudo = true;
}

// The processors that share opcodes and layouts.
class Generation<int number, Predicate predicate, string namespace = NAME> {
  int Number = number;
  Predicate Predicate = predicate;
  string DecoderNamespace = namespace;
}

def GFX6 : Generation<6, isGFX6GFX7, "GFX6GFX7">;
def GFX8 : Generation<8, isGFX8GFX9>;
def GFX10 : Generation<10, isGFX10Only>;
def GFX11 : Generation<11, isGFX11Only>;
def GFX12 : Generation<12, isGFX12Not12_50>;
def GFX1250 : Generation<12, isGFX125xOnly>;
def GFX13 : Generation<13, isGFX13Only>;

class Real<Pseudo ps, Generation gen, string mnemonic> : InstSI<ps.PseudoInstr> {
  let OutOperandList = ps.OutOperandList;
  let InOperandList = ps.InOperandList;
  let AsmString = mnemonic#ps.AsmOperands;
  let Constraints = ps.Constraints;
  let Uses = ps.Uses;
  let Defs = ps.Defs;
  let OtherPredicates = ps.Predicates # [gen.Predicate];
  let isConvergent = ps.isConvergent;
  let isBranch = ps.isBranch;
  let isReturn = ps.isReturn;
  let isTerminator = ps.isTerminator;
  let isBarrier = ps.isBarrier;

  // A fake16 form has the bits of its true16 twin, which a decoder tries first.
  let DecoderNamespace = gen.DecoderNamespace#!if(!eq(ps.True16Predicate, UseFakeTrue16Insts), "_FAKE16", "");
}
