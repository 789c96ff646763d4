// Instructions that the extractor must leave out, beside one that it can describe.

class Odd<bits<7> op, string text, dag inputs = (ins i16imm:$imm16)> : InstSI<NAME> {
  bits<16> imm16;
  field bits<32> Inst = {0b101111111, op, imm16};

  let AsmString = !tolower(NAME)#" "#text;
  let InOperandList = inputs;
  let Size = 4;
  let SOPP = true;
}

def Strange : Operand<i16> { let PrintMethod = "printStrange"; }

def S_PLAIN : Odd<0x70, "$imm16">;
def S_STRANGE : Odd<0x71, "$imm16", (ins Strange:$imm16)>;
def S_DROPPED : Odd<0x72, "$imm16, $other", (ins i16imm:$imm16, i16imm:$other)>;
def S_COMPUTED : Odd<0x73, "$imm16"> { let Inst{0} = !not(imm16{0}); }
def S_UNNAMED : Odd<0x74, "$other">;
def S_SHORT : Odd<0x75, "$imm16"> { let Size = 8; }
def S_NO_FORMAT : Odd<0x76, "$imm16"> { let SOPP = false; }
