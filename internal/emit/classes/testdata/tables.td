// Just the fields of LLVM's classes that these tables use.
class GenericEnum { string FilterClass; string NameField; string ValueField; }
class GenericTable {
  string FilterClass; string FilterClassField; list<string> Fields;
  list<string> PrimaryKey; string PrimaryKeyName; bit PrimaryKeyReturnRange = 0;
}
class SearchIndex { GenericTable Table; list<string> Key; }

class Mode;
def User : Mode;
def Kernel : Mode;
def Mode : GenericEnum { let FilterClass = "Mode"; }

class Reg<string name, bits<12> number, Mode mode, bit listed = 1> {
  string Name = name; bits<12> Number = number; Mode type = mode; bit Listed = listed; bit ReadOnly = number{11};
}
def : Reg<"time", 0xc01, User>;
def : Reg<"status", 0x300, Kernel>;
def : Reg<"clock", 0xc01, User>;
def : Reg<"secret", 7, Kernel, 0>;

def Numbers : GenericEnum { let FilterClass = "Reg"; let NameField = "Name"; let ValueField = "Number"; }
def Regs : GenericTable {
  let FilterClass = "Reg";
  let FilterClassField = "Listed";
  let Fields = ["Name", "Number", "type", "ReadOnly"];
  string TypeOf_type = "Mode";
  let PrimaryKey = ["Number"];
  let PrimaryKeyName = "regsByNumber";
  let PrimaryKeyReturnRange = 1;
}
def regByName : SearchIndex { let Table = Regs; let Key = ["Name"]; }
def regsByNumber : SearchIndex { let Table = Regs; let Key = ["Number", "type"]; }
def regByAccess : SearchIndex { let Table = Regs; let Key = ["ReadOnly", "type"]; }
