// A processor with eight registers and instructions of 16 bits: their encodings, and what they compute.

include "SemanticsBase.td" // tdgen's own, for ScalarOp

// As much of LLVM's Target.td as this needs, under the same names. Including that file works too.

def outs; def ins; def sequence;
class Register<string name, bits<16> number> { string AsmName = name; bits<16> HWEncoding = number; }
class RegisterClass<dag members> { dag MemberList = members; }
class Operand<string decoder> { string DecoderMethod = decoder; }
class Instruction<dag results, dag sources, string text> {
  dag OutOperandList = results;
  dag InOperandList = sources;
  string AsmString = text;
  int Size = 2;
  bits<16> Inst;
}
class InstrInfo;
class Target { InstrInfo InstructionSet = InstrInfo<>; bit BigEndian = true; }
class Processor<string name> { string Name = name; }

def Tiny : Target;
def : Processor<"tiny">;

foreach n = 0...7 in def R#n : Register<"r"#n, n>;
def GPR : RegisterClass<(sequence "R%u", 0, 7)>;
def simm9 : Operand<"decodeSImmOperand<9>">;

// An instruction that is also a ScalarOp has semantics, and tdgen makes a Go function of those.

class Arithmetic<bits<4> opcode, string name, code statements>
    : Instruction<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), name # " $rd, $rs, $rt">, ScalarOp<"rd rs rt: u32", statements> {
  bits<3> rd;
  bits<3> rs;
  bits<3> rt;
  let Inst = {opcode, rd, rs, rt, 0b000};
  let Source = "this file";
}

def ADD  : Arithmetic<1, "add", [{ rd = rs + rt }]>;
def SUB  : Arithmetic<2, "sub", [{ rd = rs - rt }]>;
def MUL  : Arithmetic<3, "mul", [{ rd = rs * rt }]>;
def DIST : Arithmetic<4, "dist", [{ rd = max(rs, rt) - min(rs, rt) }]>;

let Source = "this file" in {
  def LI : Instruction<(outs GPR:$rd), (ins simm9:$imm), "li $rd, $imm">, ScalarOp<"rd: u32, imm: i16", [{ rd = u32(imm) }]> {
    bits<3> rd;
    bits<9> imm;
    let Inst = {0b0101, rd, imm};
  }

  // pc is the address of the next instruction, and imm counts instructions from there.
  def BNZ : Instruction<(outs), (ins GPR:$rs, simm9:$imm), "bnz $rs, $imm">, ScalarOp<"rs: u32, imm: i16", [{
    if rs != 0 { pc += 2 * u64(imm) }
  }]> {
    bits<3> rs;
    bits<9> imm;
    let Inst = {0b0110, rs, imm};
  }
}
