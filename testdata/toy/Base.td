// As much of LLVM's Target.td as a decoder needs, under the same names.

def outs; def ins; def ops; def add; def sub; def sequence;
def all_of; def any_of; def not;

class SubtargetFeature<string name, string desc, list<SubtargetFeature> implies = []> {
  string Name = name;
  string Desc = desc;
  list<SubtargetFeature> Implies = implies;
}

class Processor<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}

class Predicate<dag features> {
  bit AssemblerMatcherPredicate = 1;
  dag AssemblerCondDag = features;
}

class Register<string name, bits<16> number, list<string> others = []> {
  string AsmName = name;
  bits<16> HWEncoding = number;
  list<string> AltNames = others;
}

class RegisterClass<dag members> { dag MemberList = members; }

class Operand<string decoder = ""> {
  string DecoderMethod = decoder;
  string OperandType = "";
  dag MIOperandInfo = (ops);
}

class Instruction<int size, dag results, dag sources, string text> {
  int Size = size;
  dag OutOperandList = results;
  dag InOperandList = sources;
  string AsmString = text;
  string Constraints = "";
  string DecoderNamespace = "";
  list<Predicate> Predicates = [];
  bit isPseudo = 0;
}

class InstAlias<string text, dag result> {
  string AsmString = text;
  dag ResultInst = result;
}

class CompressPat<dag long, dag short> {
  dag Input = long;
  dag Output = short;
}

class InstrInfo;
class Target<InstrInfo instructions> { InstrInfo InstructionSet = instructions; }
