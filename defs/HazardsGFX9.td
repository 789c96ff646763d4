// The wait states of gfx6 to gfx950, other than those of matrix instructions.
// "Recognizer" is LLVM's GCNHazardRecognizer.cpp. Section 4.5 of AMD's
// instruction set references is "Manually Inserted Wait States".

defvar InVega = "Vega 4.5; Recognizer";
defvar InCDNA = "CDNA4 4.5; Recognizer";

// Scalar results of vector instructions.

def LaneSelectOps : OpsNamed<["v_readlane_b32", "v_writelane_b32"]>;

def : Hazard<OnGFX6, Writing<VALUOps, InScalarRegisters>, Reading<SMEMOps, InScalarRegisters>, 4,
             "scalar memory reads a VALU's result", "Recognizer">;
def : Hazard<OnGFX8And9, Writing<VALUOps, InScalarRegisters>, Reading<VMEMOps, InScalarRegisters>, 5,
             "vector memory reads a VALU's scalar result", InVega>;
def : Hazard<OnGFX6To9, Writing<VALUOps, InScalarRegisters>, Reading<LaneSelectOps, InScalarRegisters, ["Src1"]>, 4,
             "a VALU's result selects a lane", InVega>;
def : Hazard<OnGFX6To9, Writing<VALUOps, ["InVCC"]>, Reading<DivFmasOps, ["InVCC"], ["Other"]>, 4,
             "v_div_fmas reads a VALU's result", InVega>;
def : Hazard<OnGFX8And9, Writing<VALUOps, ["InVCC", "InExec"]>, Reading<VALUOps, ["InZeroFlag"]>, 5,
             "a VALU reads vccz or execz of a VALU's result", "Vega 4.5">;

// DPP.

def : Hazard<OnGFX8And9, Writing<VALUOps, ["InExec"]>, Reading<DPPOps, ["InActiveLanes"]>, 5,
             "DPP follows a VALU's write of EXEC", InVega>;
def : Hazard<OnGFX8And9, Writing<VALUOps, ["InVGPR"]>, Reading<DPPOps, ["InVGPR"], ["Src0", "Src1", "Src2", "Old"]>, 2,
             "DPP reads a VALU's result", InVega>;

// Hardware registers and M0.

def TrapStatusOps : InstGroup<[SetregOps]> { let HardwareRegisters = [3]; }
def GetModeOps : InstGroup<[GetregOps]> { let HardwareRegisters = [1]; }
def ReturnFromTrapOps : OpsNamed<["s_rfe_*"]>;
def SetVSkipOps : OpsNamed<["s_setvskip"]>;

defvar SetsRegister = Writing<SetregOps, ["InHardwareRegister"]>;
def : Hazard<OnGFX6To9, SetsRegister, Reading<GetregOps, ["InHardwareRegister"]>, 2, "s_getreg follows s_setreg", InVega>;
def : Hazard<OnGFX8And9, SetsRegister, SetsRegister, 2, "s_setreg follows s_setreg", InVega>;
def : Hazard<ProcessorScope<6, 7>, SetsRegister, SetsRegister, 1, "s_setreg follows s_setreg", "Recognizer">;
def : Hazard<OnGFX8And9, Issuing<TrapStatusOps>, Issuing<ReturnFromTrapOps>, 1, "s_rfe follows a write of TRAPSTS", InVega>;
def : Hazard<OnGFX8And9, Issuing<SetVSkipOps>, Issuing<GetModeOps>, 2, "MODE is read after s_setvskip", "Vega 4.5">;

def TraceOrMessageOps : OpsNamed<["s_sendmsg", "s_sendmsghalt", "s_ttracedata"]>;
def EarlyM0Ops : InstGroup<any = [TraceOrMessageOps, GDSOps]>;
def IndexedByM0Ops : OpsNamed<["s_movrel*", "ds_*_addtid_*"]>;
def InterpolationOps : OpsOfFormat<["VINTRP"]>;
def EarlyGFX9M0Ops : InstGroup<any = [IndexedByM0Ops, InterpolationOps, CopyOps]>;

defvar SetsM0 = Writing<SALUOps, ["InM0"]>;
def : Hazard<OnGFX8And9, SetsM0, Issuing<EarlyM0Ops>, 1, "a message or GDS uses a new M0", InVega>;
def : Hazard<OnGFX9, SetsM0, Issuing<EarlyGFX9M0Ops>, 1, "an address or an index uses a new M0", InVega>;
def : Hazard<OnGFX9, SetsM0, Reading<VALUOps, ["InLDSDirect"]>, 1, "lds_direct uses a new M0", InVega>;

// A store of more than 64 bits reads its data late.

def NonImageStoreOps : InstGroup<[StoringOps], any = [BufferOps, FlatFamilyOps]>;
class WideStore<list<string> noScalarIn> : Reading<NonImageStoreOps, InVectorRegisters, ["Data"]> {
  let LeastDwords = 3;
  let NoScalarIn = noScalarIn;
}

defvar OverwritesStore = "a VALU overwrites the data of a wide store";
def : Hazard<ProcessorScope<7, 9, without = ["gfx940-insts"]>, WideStore<["SOffset"]>, Writing<VALUOps, InVectorRegisters>, 1,
             OverwritesStore, InVega>;
def : Hazard<OnCDNA3Up, WideStore<["SOffset"]>, Writing<VALUOps, InVectorRegisters>, 2, OverwritesStore, InCDNA>;
let Certainty = "Precaution" in
def : Hazard<OnCDNA3Up, WideStore<[]>, Writing<VALUOps, InVectorRegisters>, 1, OverwritesStore, "LLVM 24's Recognizer">;

// With XNACK, a run of memory instructions is replayed as a whole after a page
// fault, so none may overwrite what one of them reads. LLVM looks five back.

def NonSMEMOps : InstGroup<none = [SMEMOps]>;
def NonVMEMOps : InstGroup<none = [VMEMOps]>;
def ReturningOps : InstGroup<any = [ReturningAtomicOps, VMEMLoadOps, SMEMOps], none = [CopyOps]>;
def ReturningSMEMOps : InstGroup<[SMEMOps, LoadingOps]>;
def ReturningVMEMOps : InstGroup<[VMEMOps, LoadingOps, ReturningOps]>;
def StoringVMEMOps : InstGroup<[VMEMOps, StoringOps]>;

class Overwriting<InstGroup group> : Issuing<group> { let OverwritesSource = true; }

defvar OverwritesOwnSource = "unless the target is xnack-, a run of memory instructions may be replayed, and this one overwrites its own source";

multiclass Clauses<ProcessorScope on, InstGroup all, InstGroup loads, InstGroup others> {
  let EndedBy = [Issuing<others>], Repair = "s_nop 0" in {
    def : Hazard<on, Reading<loads, InAnyRegister>, Writing<all, InAnyRegister>, 5, OverwritesOwnSource, "Recognizer">;
    def : Hazard<on, Overwriting<loads>, Issuing<all>, 1, OverwritesOwnSource, "Recognizer">;
    def : Hazard<on, Issuing<loads>, Overwriting<all>, 5, OverwritesOwnSource, "Recognizer">;
  }
}

class ReplayScope<int until, list<string> with, list<string> without> : ProcessorScope<8, until, with, without> {
  let Allows = ["xnack"];
}

multiclass StoreClauses<ProcessorScope on> {
  let Between = [Writing<VMEMOps, InAnyRegister>], EndedBy = [Issuing<NonVMEMOps>], Repair = "s_nop 0" in
  def : Hazard<on, Reading<StoringVMEMOps, InAnyRegister>, Issuing<VMEMOps>, 5, OverwritesOwnSource, "Recognizer">;
}

defm : Clauses<ReplayScope<10, ["xnack"], []>, SMEMOps, ReturningSMEMOps, NonSMEMOps>;
defm : Clauses<ReplayScope<9, ["xnack"], []>, VMEMOps, ReturningVMEMOps, NonVMEMOps>;
defm : StoreClauses<ReplayScope<9, ["xnack"], []>>;
// A target ID that does not say xnack- promises that the code runs either way.
let Certainty = "Doubtful" in {
  defm : Clauses<ReplayScope<10, ["xnack-support"], ["xnack"]>, SMEMOps, ReturningSMEMOps, NonSMEMOps>;
  defm : Clauses<ReplayScope<9, ["xnack-support"], ["xnack"]>, VMEMOps, ReturningVMEMOps, NonVMEMOps>;
  defm : StoreClauses<ReplayScope<9, ["xnack-support"], ["xnack"]>>;
}
// It matters only if the two have the same address.
let Certainty = "Precaution", EndedBy = [Issuing<NonVMEMOps>], Repair = "s_nop 0" in
def : Hazard<ReplayScope<9, ["xnack-support"], []>, Issuing<ReturningVMEMOps>, Issuing<StoringVMEMOps>, 5,
             "a store follows a load that XNACK may replay", "Recognizer">;

// gfx942 and gfx950 forward fewer results.

def PartialSDWAOps : OpsWithModifier<"dst_sel", usual = 6>;
def HighResultOps : OpsOfFormat<["VOP3"]> { let HighResult = true; }
def ByteResultOps : OpsWithModifier<"op_sel", 0b0100> { let Traits = ["Pfl.HasFP8DstByteSel"]; }
def NibbleResultOps : OpsWithTrait<["Pfl.HasFP4DstByteSel"]>;
def MixHighOps : OpsWithModifier<"op_sel_hi", 1> { let Ops = ["v_*_mixhi_*"]; }
def ShiftedResultOps : InstGroup<any = [PartialSDWAOps, HighResultOps, ByteResultOps, NibbleResultOps, MixHighOps]>;
def ReadLaneOps : OpsNamed<["v_readlane_b32", "v_readfirstlane_b32"]>;
def OneLaneOps : InstGroup<any = [ReadLaneOps, LaneSelectOps]>;
def NonCarryOps : InstGroup<[VALUOps], none = [CarryInOps]>;

def : Hazard<OnCDNA3Up, Writing<TransOps, ["InVGPR"]>, Reading<NonTransOps, ["InVGPR"]>, 1,
             "a VALU reads a transcendental's result", InCDNA>;
def : Hazard<OnCDNA3Up, Writing<ShiftedResultOps, ["InVGPR"]>, Touching<VALUOps, ["InVGPR"]>, 1,
             "a VALU uses a result that went to part of a register", InCDNA>;
def : Hazard<OnCDNA3Up, Writing<VALUOps, ["InVGPR"]>, Reading<ReadLaneOps, ["InVGPR"]>, 1,
             "a lane of a VALU's result is read", InCDNA>;
def : Hazard<OnCDNA3Up, Writing<VALUOps, ["InExec"]>, Issuing<OneLaneOps>, 4,
             "one lane is read or written after a VALU's write of EXEC", InCDNA>;

defvar ReadsScalarResult = "a VALU reads a VALU's scalar result";
def : Hazard<OnCDNA3Up, Writing<VALUOps, InScalarRegisters>, Reading<NonCarryOps, InScalarRegisters>, 2, ReadsScalarResult, InCDNA>;
def : Hazard<OnCDNA3Up, Writing<VALUOps, InScalarRegisters>, Reading<CarryInOps, InScalarRegisters, ["Src0", "Src1"]>, 2,
             ReadsScalarResult, InCDNA>;
let Certainty = "Doubtful" in
def : Hazard<OnCDNA3Up, Writing<VALUOps, InScalarRegisters>, Reading<CarryInOps, InScalarRegisters, ["Src2"]>, 2,
             "LLVM, unlike AMD's manual, does not let a VALU read a new carry", "Recognizer">;

def : Hazard<OnGFX950, Issuing<CmpxOps>, Issuing<PermlaneOps>, 4, "v_permlane follows v_cmpx", InCDNA>;
def : Hazard<OnGFX950, Writing<VALUOps, ["InVGPR"]>, Reading<PermlaneOps, ["InVGPR"]>, 2, "v_permlane reads a VALU's result", InCDNA>;
