// A big-endian machine for tests. An instruction has 2 bytes if its first bit
// is 0, and otherwise 4 or 10.

include "Base.td"

def Mul : SubtargetFeature<"mul", "Multiplication">;
def Sat : SubtargetFeature<"sat", "Multiplication that saturates", [Mul]>;
def Tiny : SubtargetFeature<"tiny", "No long constants">;
def : Processor<"small", [Tiny]>;
def : Processor<"large", [Mul]>;

def HasMul : Predicate<(all_of Mul)>;
def HasSat : Predicate<(all_of Sat)>;
def HasLong : Predicate<(any_of (not Tiny), Sat)>;

foreach n = 0...6 in def R#n : Register<"r"#n, n>;
def R7 : Register<"sp", 7, ["r7"]>;
def GPR : RegisterClass<(sequence "R%u", 0, 7)>;
def NotSP : RegisterClass<(sub GPR, R7)>;

def simm9 : Operand<"decodeSImmNonZeroOperand<9>">;
def simm16 : Operand<"decodeSImmOperand<16>">;
def imm64 : Operand;
def colour : Operand<"decodeColour">;
let OperandType = "OPERAND_PCREL" in {
  def near : Operand<"decodeSImmOperandAndLslN<5, 1>">;
  def far : Operand<"decodeSImmOperandAndLslN<25, 1>">;
}
def address : Operand { let MIOperandInfo = (ops GPR, simm16); }

class Short<bits<4> opcode, dag results, dag sources, string text> : Instruction<2, results, sources, text> {
  bits<16> Inst;
  let Inst{15-12} = opcode;
}

class Long<bits<8> opcode, dag results, dag sources, string text> : Instruction<4, results, sources, text> {
  bits<32> Inst;
  let Inst{31-24} = opcode;
}

def MOV : Short<1, (outs GPR:$rd), (ins GPR:$rs), "{mov|move} $rd, $rs"> {
  bits<3> rd;
  bits<3> rs;
  let Inst{11-0} = {rd, rs, 0b000000};
}
def NOP : Short<1, (outs), (ins), "nop"> { let Inst{11-0} = 0; }

def ADD_S : Short<2, (outs NotSP:$result), (ins NotSP:$rd, simm9:$imm), "add.s $rd, $imm"> {
  bits<3> rd;
  bits<9> imm;
  let Inst{11-0} = {imm{3-0}, rd, imm{8-4}};
  let Constraints = "$rd = $result";
}

def BR_S : Short<3, (outs), (ins near:$to), "br.s $to"> {
  bits<4> to;
  let Inst{3-0} = to; // the bits between are ignored
}

def ADD : Long<0x80, (outs GPR:$rd), (ins GPR:$rs, simm16:$imm), "add $rd, $rs, $imm"> {
  bits<3> rd;
  bits<3> rs;
  bits<16> imm;
  let Inst{23-0} = {0, rd, 0, rs, imm};
}

def LD : Long<0x90, (outs GPR:$rd), (ins address:$from), "ld $rd, $from"> {
  bits<3> rd;
  bits<19> from;
  let Inst{23-0} = {0, from{18-16}, 0, rd, from{15-0}};
}

def BR : Long<0xa0, (outs), (ins far:$to), "br $to"> {
  bits<24> to;
  let Inst{23-0} = to;
}

class Product<string name> : Long<0xb0, (outs GPR:$rd), (ins GPR:$rs), name # " $rd, $rs"> {
  bits<3> rd;
  bits<3> rs;
  let Inst{23-0} = {0, rd, 0, rs, 0b0000000000000000};
}
let Predicates = [HasMul] in def MUL : Product<"mul">;
let Predicates = [HasSat], DecoderNamespace = "Sat" in def MULS : Product<"muls">;

def PAINT : Long<0xc0, (outs), (ins colour:$c), "paint $$$c"> {
  bits<24> c;
  let Inst{23-0} = c;
}

def LI : Instruction<10, (outs GPR:$rd), (ins imm64:$imm), "li $rd, $imm"> {
  bits<3> rd;
  bits<64> imm;
  bits<80> Inst = {0b1111000000000, rd, imm};
  let Predicates = [HasLong];
}

#ifdef HIDDEN_OPERAND
// C++ would have to encode its operand.
def HIDDEN : Long<0xd0, (outs GPR:$rd), (ins), "hidden $rd">;
#endif

let isPseudo = 1 in def CALL : Instruction<0, (outs), (ins), "call">;

def : InstAlias<"inc $rd", (ADD GPR:$rd, GPR:$rd, 1)>;
def : InstAlias<"pop", (ADD R7, R7, 4)>;
def : CompressPat<(ADD NotSP:$rd, NotSP:$rd, simm9:$imm), (ADD_S NotSP:$rd, simm9:$imm)>;
def : CompressPat<(BR near:$to), (BR_S near:$to)>;

def Toy : Target<InstrInfo<>> {
#ifndef NO_ORDER
  bit BigEndian = 1;
#endif
}
