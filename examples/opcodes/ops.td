// What follows an opcode in the code.
class Operand<int size> {
  int Size = size; // In bytes.
}

def Byte : Operand<1>;

// An instruction of a stack machine.
class Opcode<bits<8> first, list<Operand> operands = []> {
  // The instruction's first byte.
  bits<8> Code = first;
  list<Operand> Operands = operands;
}

// Pushes its operand.
def Push : Opcode<0x01, [Byte]>;
// Replaces the top two values with their sum.
def Add : Opcode<0x10>;
// Replaces the top two values with their product.
def Mul : Opcode<0x11>;
