// A kind of operand.
//go:build ignore
// +build ignore
// */ func init() { panic("code") }
class Operand<int width> {
  int Width = width; // In bits.
}
def reg : Operand<32>;
def Reg : Operand<64>;
def "a+b" : Operand<-1>;
def "a-b" : Operand<0x7fffffffffffffff>;
def ID : Operand<0>;

def ins;

// An instruction.
class Opcode<bits<8> byte, list<Operand> operands = []> {
  // Its first byte.
  bits<8> Code = byte;
  list<Operand> Operands = operands;
  bit pure = 0;
  bit Pure = 1;
  string DefName = "field";
  string String = "\"`\n";
  code type = [{ }{ }];
  bits<70> Wide = 0;
  bits<2> rd;
  bits<4> Inst = 9;
  int Cost;
  list<int> Holes = [];
  list<list<string>> Rows = [];
  Opcode Next;
  dag Pattern = ?;
  int _hidden = 1;
}

class Jump<bits<8> byte> : Opcode<byte> { int Reach = 16; }

// Adds.
def Add : Opcode<1, [reg, Reg, Operand<8>]> {
  let Wide{69} = 1;
  let Wide{0} = 1;
  let Inst{1-0} = rd;
  let Cost = 0;
  let Holes = [0, ?, 2];
  let Rows = [["a"], [], ["b", "c"]];
  let Pattern = (ins:$all reg:$a, $b, 3, "s", 0b101, [reg, Reg], (ins), !eq(1, 1));
}
def : Opcode<2>;
def Loop : Jump<3> {
  let Next = !cast<Opcode>("Loop");
  let Pattern = (ins !cast<Opcode>("Loop"), Add);
}
def After : Opcode<4> { let Next = Loop; }

// The shared types give way to classes.
class Dag;
class Empty { Dag D; }
def Nothing : Empty;
