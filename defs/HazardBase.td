// The classes that rules are written in. Formats, flags, roles, counters and
// kinds of storage have the names of their constants in package isa.

// An instruction is in a group if it passes each test that the group sets.
class InstGroup<list<InstGroup> all = [], list<InstGroup> any = [], list<InstGroup> none = []> {
  list<InstGroup> All = all;
  list<InstGroup> Any = any;
  list<InstGroup> None = none;

  list<string> Formats = [];
  // Names of operations, in which * stands for any text.
  list<string> Ops = [];
  // Bits of its record or its pseudo, one of which is set. "Pfl.X" is the bit X of its Pfl.
  list<string> Traits = [];
  // It has all of these.
  list<string> Flags = [];
  // Its latency in LLVM's scheduling model. That of an MFMA is its number of passes.
  list<int> Latencies = [];
  // What s_getreg or s_setreg names.
  list<int> HardwareRegisters = [];
  int LeastBytes = 0;
  // The bits Mask of this modifier differ from Usual. "imm" is the operand of an SOPP instruction.
  string Modifier = "";
  int Mask = -1;
  int Usual = 0;
  // op_sel sends its result to the high half of the register.
  bit HighResult = false;
  // The address of some lane is in LDS, which only a run can tell.
  bit InLDS = false;
}

class OpsOfFormat<list<string> formats> : InstGroup { let Formats = formats; }
class OpsNamed<list<string> ops> : InstGroup { let Ops = ops; }
class OpsWithTrait<list<string> traits> : InstGroup { let Traits = traits; }
class OpsWithFlags<list<string> flags> : InstGroup { let Flags = flags; }
class OpsWithModifier<string modifier, int mask = -1, int usual = 0> : InstGroup {
  let Modifier = modifier;
  let Mask = mask;
  let Usual = usual;
}

// A party to a rule is an instruction of a group, with the registers that the rule is about.
class Party<InstGroup group, bit reads, bit writes, list<string> storage, list<string> roles> {
  InstGroup Group = group;
  bit Reads = reads;
  bit Writes = writes;
  list<string> Storage = storage;
  // Without any, every role but Old. A register that only a flag implies has the role Other.
  list<string> Roles = roles;

  int LeastDwords = 0;
  list<int> SGPRs = [];     // only these
  list<string> NoScalarIn = []; // roles that must not be scalar registers
  bit OverwritesSource = false; // its result overlaps one of its sources
}

class Issuing<InstGroup group> : Party<group, false, false, [], []>;
class Reading<InstGroup group, list<string> storage, list<string> roles = []> : Party<group, true, false, storage, roles>;
class Writing<InstGroup group, list<string> storage, list<string> roles = []> : Party<group, false, true, storage, roles>;
class Touching<InstGroup group, list<string> storage, list<string> roles = []> : Party<group, true, true, storage, roles>;

defvar InVectorRegisters = ["InVGPR", "InAGPR"];
defvar InSGPRsOrVCC = ["InSGPR", "InVCC"];
defvar InScalarRegisters = InSGPRsOrVCC # ["InExec", "InM0", "InOtherScalar"];
defvar InAnyRegister = InVectorRegisters # InScalarRegisters;

// The processors that a rule is for.
class ProcessorScope<int since = 6, int until = 99, list<string> with = [], list<string> without = []> {
  int Since = since; // generations
  int Until = until;
  list<string> With = with; // features
  list<string> Without = without;
  // Settings of the target ID that are on, or that it leaves open.
  list<string> Allows = [];
}

class DependenceRule<ProcessorScope on, string source> {
  ProcessorScope On = on;
  string Source = source;

  //   Certain     breaking it gives wrong results
  //   Doubtful    it may: `hazards` reports it, but it does not fail a launch
  //   Precaution  the builder keeps to it, and nothing reports it
  string Certainty = "Certain";

  // Any of these between the two instructions meets the rule.
  list<Party> EndedBy = [];
}

// An instruction that raises a counter, and what it holds until the counter falls.
// What it writes must not be read or written, and what it reads must not be written.
class CountedEvent<ProcessorScope on, string counter, Party holder, InstGroup order, string source>
    : DependenceRule<on, source> {
  string Counter = counter;
  Party Holder = holder;

  // The instructions that finish in the order of their issue, this one among
  // them. After N of them, a wait for N is enough. With NoOps, only 0 is.
  InstGroup Order = order;
  // A wait for one of these counters does as well.
  list<string> AlsoBy = [];
  // Instructions that need not wait, since they stay behind this one.
  InstGroup Except = ?;
  // Such an instruction also makes the hardware wait, for this one and those before it.
  bit ExceptWaits = false;
}

// Two instructions that need something between them. If both parties name
// registers, they must overlap.
class Hazard<ProcessorScope on, Party first, Party second, int distance, string what, string source>
    : DependenceRule<on, source> {
  Party First = first;
  Party Second = second;
  string What = what; // for messages

  // How many must lie between them, or 0 if no number is enough.
  int Distance = distance;
  bit PlusPasses = false; // the latency of First is added
  // What counts, where that is not wait states. Any instruction is one of those, and s_nop N is N+1.
  Party Counted = ?;

  //   Overlapping  the registers overlap
  //   Identical    they are the same tuple
  //   Staggered    they overlap, and are not the same tuple
  //   Unrelated    they need not overlap
  string Match = "Overlapping";
  bit SameOp = false;  // only if the two are one operation
  bit OtherOp = false; // only if they are not

  // The hazard needs these between the two as well, in this order, before
  // BetweenWithin have been counted. One that names vector registers starts the
  // count again, and Second must use those registers too. If Second names none,
  // they must be those of First instead.
  list<Party> Between = [];
  int BetweenWithin = 0;

  // The hazard needs one of these at any time before First, on the same scalar
  // register, with no write since. With Lasting, writes do not matter, the other
  // register of the aligned pair counts too, and a caller or callee may have done it.
  list<Party> After = [];
  bit Lasting = false;

  // A wait for 0 on one of these meets the rule, and the first is the repair.
  list<string> Counters = [];
  bit InOrder = false; // a wait for N does too, once N have been counted
  list<Party> EndedByTwo = [];
  bit EndedByOverwrite = false;
  // The repair, if that is no wait and not s_nop. $src0 is that operand of Second.
  // With Counted, it is repeated as often as is needed.
  string Repair = "";
}
