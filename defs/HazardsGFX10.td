// The hazards of gfx10 and later that corrupt results. Most need a wait or a
// vector instruction, and s_nop does not help.

class OnFeature<string feature> : ProcessorScope<10, with = [feature]>;
class Unbounded<ProcessorScope on, Party first, Party second, string what, string source = "Recognizer">
    : Hazard<on, first, second, 0, what, source>;

def VNopOps : OpsNamed<["v_nop"]>;
def WorkingVALUOps : InstGroup<[VALUOps], none = [VNopOps]>;
def NonZeroImmOps : OpsWithModifier<"imm">;
def FullWaitOps : InstGroup<none = [NonZeroImmOps]> { let Ops = ["s_waitcnt"]; }

let EndedBy = [Issuing<WorkingVALUOps>], Repair = "v_mov_b32 $src0, $src0" in
def : Unbounded<OnFeature<"vcmpx-permlane-hazard">, Issuing<CmpxOps>, Issuing<PermlaneOps>, "v_permlane follows v_cmpx">;

// gfx10.

def ScalarWriterOps : InstGroup<any = [SALUOps, SMEMOps]>;
def ScalarWorkOps : InstGroup<[SALUOps], none = [SOPPOps, WaitOps]>;
def NonVALUOps : InstGroup<none = [VALUOps]>;
def LDSSideOps : InstGroup<any = [DSOps, CopyOps]>;
def VMEMSideOps : InstGroup<[VMEMOps], none = [CopyOps]>;
def LongImageOps : OpsOfFormat<["MIMG"]> { let LeastBytes = 16; }
def OddOffsetBufferOps : OpsWithModifier<"offset", 0b110> { let All = [BufferOps]; }
def FloatAtomicOps : OpsWithTrait<["FPAtomic"]> { let All = [VMEMOps]; }
def DenormModeOps : OpsNamed<["s_denorm_mode"]>;

multiclass ReadsScalarsLate<InstGroup group, string counter> {
  let Counters = ["VMVSrc", counter], EndedBy = [Issuing<VALUOps>, Issuing<FullWaitOps>] in
  def : Unbounded<OnFeature<"vmem-to-scalar-write-hazard">, Reading<group, InScalarRegisters # ["InActiveLanes"]>,
                  Writing<ScalarWriterOps, InScalarRegisters, ["Dst"]>, "a scalar instruction overwrites what memory has yet to read">;
}

defm : ReadsScalarsLate<VMEMLoadOps, "VMCnt">;
defm : ReadsScalarsLate<VMEMStoreOps, "VSCnt">;
defm : ReadsScalarsLate<DSOps, "LGKMCnt">;

let Counters = ["LGKMCnt"], EndedBy = [Issuing<ScalarWorkOps>], Repair = "s_mov_b32 null, 0" in
def : Unbounded<OnFeature<"smem-to-vector-write-hazard">, Reading<SMEMOps, InScalarRegisters>, Writing<VALUOps, InScalarRegisters>,
                "a VALU overwrites what scalar memory has yet to read">;

let Counters = ["SASDst"], EndedBy = [Writing<VALUOps, InScalarRegisters>] in
def : Unbounded<OnFeature<"vcmpx-exec-war-hazard">, Reading<NonVALUOps, ["InExec", "InActiveLanes"]>, Writing<VALUOps, ["InExec"]>,
                "a VALU overwrites EXEC while another unit reads it">;

foreach sides = [[LDSSideOps, VMEMSideOps], [VMEMSideOps, LDSSideOps]] in
  let Between = [Issuing<BranchOps>], Counters = ["VSCnt"], EndedBy = [Issuing<VMEMOrDSOps>] in
  def : Unbounded<OnFeature<"lds-branch-vmem-war-hazard">, Issuing<sides[0]>, Issuing<sides[1]>,
                  "LDS and vector memory follow each other across a branch">;

def : Hazard<OnFeature<"nsa-to-vmem-bug">, Issuing<LongImageOps>, Issuing<OddOffsetBufferOps>, 1,
             "a buffer instruction follows an image instruction with many addresses", "Recognizer">;
let EndedBy = [Issuing<VALUOps>, Issuing<WaitOps>] in
def : Hazard<OnGFX10, Issuing<FloatAtomicOps>, Issuing<DenormModeOps>, 3, "s_denorm_mode follows a float atomic", "Recognizer">;

// gfx11. Memory instructions and exports wait for the VALUs before them.

def OnGFX11Wave64 : ProcessorScope<11, 11, ["wavefrontsize64"]>;

let Counted = Issuing<VALUOps>, Counters = ["VAVDst"], EndedBy = [Issuing<VGPRMemoryOps>] in {
  let EndedByTwo = [Issuing<TransOps>] in
  def : Hazard<OnFeature<"valu-trans-use-hazard">, Writing<TransOps, ["InVGPR"]>, Reading<VALUOps, ["InVGPR"]>, 6,
               "a VALU reads a transcendental's result", "Recognizer">;

  let Between = [Writing<SALUOps, ["InExec"]>, Writing<VALUOps, ["InVGPR"]>], BetweenWithin = 3, EndedByOverwrite = true in
  def : Hazard<OnGFX11Wave64, Writing<VALUOps, ["InVGPR"]>, Reading<VALUOps, ["InVGPR"]>, 5,
               "a VALU reads results from both sides of a change of EXEC", "Recognizer">;

  let InOrder = true in
  def : Hazard<ProcessorScope<11>, Touching<VALUOps, ["InVGPR"]>, Writing<LDSDirectOps, ["InVGPR"]>, 15,
               "a parameter load overwrites what a VALU uses", "RDNA3 12.2.1.2; Recognizer">;
}

let Counters = ["VMVSrc"], EndedBy = [Issuing<VALUOps>, Issuing<ExportOps>, Issuing<FullWaitOps>] in
def : Unbounded<ProcessorScope<11>, Touching<VMEMOrDSOps, ["InVGPR"]>, Writing<LDSDirectOps, ["InVGPR"]>,
                "a parameter load overwrites what memory uses", "RDNA3 12.2.1.2; Recognizer">;

// Once a VALU has read a scalar register, a later result in it is not forwarded.

def SelectOps : OpsNamed<["v_cndmask_*"]>;
def ScalarSettlingOps : InstGroup<any = [SMEMOps, VMEMOps], none = [FlatFamilyOps]>;

multiclass StaleScalars<ProcessorScope on, string source, list<Party> ends, list<Party> sgprEnds, list<Party> vccEnds> {
  defvar what = "a scalar register that a VALU once read is read straight after a write";
  let EndedByOverwrite = true in {
    let Counters = ["SASDst"], EndedBy = ends in
    def : Unbounded<on, Writing<SALUOps, InSGPRsOrVCC>, Reading<ALUOps, InSGPRsOrVCC>, what, source>;
    let Counters = ["VASDst"], EndedBy = ends # sgprEnds in
    def : Unbounded<on, Writing<VALUOps, ["InSGPR"]>, Reading<VALUOps, ["InSGPR"]>, what, source>;
    let Counters = ["VAVCC"], EndedBy = ends # vccEnds in
    def : Unbounded<on, Writing<VALUOps, ["InVCC"]>, Reading<VALUOps, ["InVCC"]>, what, source>;
  }
}

let After = [Reading<CarryInOps, InSGPRsOrVCC, ["Src2"]>, Reading<SelectOps, InSGPRsOrVCC, ["Src2"]>,
             Reading<DivFmasOps, ["InVCC"], ["Other"]>] in
defm : StaleScalars<OnGFX11Wave64, "Recognizer", [], [], []>;

let After = [Reading<VALUOps, InSGPRsOrVCC>], Lasting = true in
defm : StaleScalars<ProcessorScope<12, 12, without = ["gfx1250-insts"]>, "LLVM's AMDGPUWaitSGPRHazards.cpp",
                    [Issuing<ScalarSettlingOps>], [Reading<SALUOps, ["InSGPR"]>], [Reading<SALUOps, ["InVCC"]>]>;

// WMMA, and the instructions that run beside it on gfx1250.

def DenseWMMAOps : OpsWithTrait<["IsWMMA"]>;
def SparseWMMAOps : OpsWithTrait<["IsSWMMAC"]>;
def WMMAOps : InstGroup<any = [DenseWMMAOps, SparseWMMAOps]>;
def XDLWMMAOps : OpsWithTrait<["is_wmma_xdl"]>;
foreach latency = [8, 16, 32] in
  let Latencies = [latency] in {
    def Dense#latency#CycleOps : InstGroup<[XDLWMMAOps, DenseWMMAOps]>;
    def Sparse#latency#CycleOps : InstGroup<[XDLWMMAOps, SparseWMMAOps]>;
  }
def BesideWMMAOps : InstGroup<[NonTransOps], none = [WMMAOps]>;

class Coexecution<ProcessorScope on, Party first, Party second, int distance, string what, string source>
    : Hazard<on, first, second, distance, what, source> {
  let Counted = Issuing<VALUOps>;
  let Repair = "v_nop";
}

defvar WMMAFactors = ["Src0", "Src1", "Index"];
defvar WMMAReadsWMMA = "a WMMA reads a WMMA's result as a factor";
def : Coexecution<ProcessorScope<11>, ResultOf<WMMAOps>, Reading<WMMAOps, ["InVGPR"], WMMAFactors>, 1,
                  WMMAReadsWMMA, "RDNA4 7.12.1; Recognizer">;

multiclass RunsBeside<ProcessorScope on, InstGroup group, int distance> {
  defvar source = "CDNA5 7.12.1; LLVM 24's Recognizer";
  def : Coexecution<on, ResultOf<group>, Reading<XDLWMMAOps, ["InVGPR"], WMMAFactors>, !add(distance, 1), WMMAReadsWMMA, source>;
  def : Coexecution<on, ResultOf<group>, Touching<BesideWMMAOps, ["InVGPR"]>, distance, "a VALU uses a WMMA's result", source>;
  def : Coexecution<on, Reading<group, ["InVGPR"], WMMAFactors>, Writing<BesideWMMAOps, ["InVGPR"]>, distance,
                    "a VALU overwrites a WMMA's factor", source>;
}

defm : RunsBeside<OnGFX125x, Dense8CycleOps, 4>;
defm : RunsBeside<OnGFX125x, Dense16CycleOps, 8>;
defm : RunsBeside<OnGFX125x, Dense32CycleOps, 16>;
defm : RunsBeside<OnGFX125x, Sparse8CycleOps, 2>;
defm : RunsBeside<OnGFX125x, Sparse16CycleOps, 4>;
defm : RunsBeside<OnFeature<"gfx125x-lowest-rate-wmma">, Sparse16CycleOps, 8>;
defm : RunsBeside<OnGFX125x, Sparse32CycleOps, 16>;

defvar InCDNA5 = "CDNA5 5.7.2; Recognizer";
def : Coexecution<OnGFX125x, Writing<TransOps, InAnyRegister>, Reading<NonTransOps, InAnyRegister>, 1,
                  "a VALU reads a transcendental's result", InCDNA5>;
def : Coexecution<OnGFX125x, Reading<TransOps, ["InVGPR"]>, Writing<NonTransOps, ["InVGPR"]>, 1,
                  "a VALU overwrites a transcendental's source", InCDNA5>;

// The state registers of gfx1250.

def GetStatusOps : InstGroup<[GetregOps]> { let HardwareRegisters = [2, 4, 17, 18]; }
def FullALUWaitOps : InstGroup<none = [NonZeroImmOps]> { let Ops = ["s_waitcnt_depctr"]; }
def BusyOps : InstGroup<any = [ScalarWorkOps, VALUOps], none = [GetregOps]>;
def SetModeOps : InstGroup<[SetregOps]> { let HardwareRegisters = [1]; }
def SetVGPRMSBOps : OpsNamed<["s_set_vgpr_msb"]>;

let EndedBy = [Issuing<FullALUWaitOps>], Repair = "s_wait_alu 0" in
def : Unbounded<OnGFX125x, Issuing<BusyOps>, Issuing<GetStatusOps>, "s_getreg reads a status that is still changing", InCDNA5>;
def : Hazard<OnGFX125x, Issuing<SetModeOps>, Issuing<SetVGPRMSBOps>, 1, "s_set_vgpr_msb follows a write of MODE", "CDNA5 5.7.2">;

class WritingScratchAlias<InstGroup group> : Writing<group, ["InSGPR"]> { let SGPRs = [102, 103]; }

multiclass ScratchBase<InstGroup writer, string counter> {
  let Match = "Unrelated", Counted = Writing<ALUOps, InScalarRegisters>, Counters = [counter] in
  def : Hazard<OnGFX125x, WritingScratchAlias<writer>, Reading<ALUOps, ["InScratchBase"]>, 10,
               "the base of scratch is read after a write of s102 or s103", "Recognizer">;
}

defm : ScratchBase<SALUOps, "SASDst">;
defm : ScratchBase<VALUOps, "VASDst">;
