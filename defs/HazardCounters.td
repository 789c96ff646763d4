// Which counter an instruction raises, in what order it returns, and what it
// holds until then. "Waitcnts" is LLVM's SIInsertWaitcnts.cpp. The manuals are
// AMD's instruction set references, whose section is "Data Dependency Resolution".

def OnGFX6To11 : ProcessorScope<6, 11>;
def OnGFX10And11 : ProcessorScope<10, 11>;
def OnGFX12Up : ProcessorScope<12>;

// Vector memory.

def CountedVMEMOps : InstGroup<[VMEMOps], none = [PrefetchOps, AsyncOps, TensorOps]>;
def WriteBackOps : OpsNamed<["global_wb", "global_wbinv"]>;
def PlainStoreOps : InstGroup<[StoringOps], none = [ReturningAtomicOps, CopyToLDSOps]>;
def VMEMStoreOps : InstGroup<[CountedVMEMOps], any = [PlainStoreOps, WriteBackOps]>;
def VMEMLoadOps : InstGroup<[CountedVMEMOps], none = [VMEMStoreOps]>;

def BVHOps : OpsWithTrait<["BaseOpcode.BVH"]>;
def SamplerOps : OpsWithTrait<["VSAMPLE", "BaseOpcode.Sampler", "BaseOpcode.MSAA"]>;
def PlainLoadOps : InstGroup<[VMEMLoadOps], none = [BVHOps, SamplerOps]>;
def PlainNonFlatLoadOps : InstGroup<[PlainLoadOps], none = [FlatOps]>;
def DMAOps : InstGroup<[CountedVMEMOps, CopyToLDSOps]>;

// No manual gives the order of these, so a wait must not rely on them.
def BufferInvalidateOps : OpsNamed<["buffer_inv*", "buffer_wbinvl1*", "buffer_gl[01]_inv"]>;
def OrderedGFX9VMEMOps : InstGroup<[CountedVMEMOps], none = [BufferInvalidateOps, FlatToLDSOps]>;
def OrderedLoadOps : InstGroup<[VMEMLoadOps], none = [BufferInvalidateOps]>;
def OrderedGFX9PlainOps : InstGroup<[CountedVMEMOps], none = [SamplerOps, FlatToLDSOps]>;

multiclass VMCntEvents<ProcessorScope on, InstGroup plain, InstGroup order> {
  // A load may overwrite the result of an earlier one of its kind.
  foreach kind = [[plain, PlainNonFlatLoadOps], [SamplerOps, SamplerOps], [BVHOps, BVHOps]] in
    let Except = kind[1] in
    def : CountedEvent<on, "VMCnt", Writing<kind[0], InVectorRegisters>, order, "Waitcnts; RDNA2 4.4">;
  let Except = DMAOps in
  def : CountedEvent<on, "VMCnt", Writing<DMAOps, ["InLDS"]>, order, "Waitcnts; CDNA3 4.4">;
}

defm : VMCntEvents<OnGFX6To9, OrderedGFX9PlainOps, OrderedGFX9VMEMOps>;
defm : VMCntEvents<OnGFX10And11, PlainLoadOps, OrderedLoadOps>;

foreach counter = ["VMCnt", "LGKMCnt"] in
  def : CountedEvent<OnGFX6To9, counter, Writing<FlatToLDSOps, InVectorRegisters>, NoOps, "Waitcnts, on early completion">;

def : CountedEvent<OnGFX12Up, "LoadCnt", Writing<PlainLoadOps, InVectorRegisters>, PlainLoadOps, "Waitcnts; RDNA4 5.7.1">;
def : CountedEvent<OnGFX12Up, "SampleCnt", Writing<SamplerOps, InVectorRegisters>, SamplerOps, "Waitcnts; RDNA4 5.7.1">;
def : CountedEvent<OnGFX12Up, "BVHCnt", Writing<BVHOps, InVectorRegisters>, BVHOps, "Waitcnts; RDNA4 5.7.1">;

// The waves of a workgroup may be on two compute units, so a barrier alone does not order their stores.
let Certainty = "Precaution" in {
  def : CountedEvent<OnGFX10And11, "VSCnt", Writing<VMEMStoreOps, ["InMemory"]>, VMEMStoreOps, "AMDGPUUsage, memory model of GFX10">;
  def : CountedEvent<OnGFX12Up, "StoreCnt", Writing<VMEMStoreOps, ["InMemory"]>, VMEMStoreOps, "AMDGPUUsage, memory model of GFX12">;
}

// LDS, scalar memory and messages.

def LDSOrFlatOps : InstGroup<any = [LDSOps, FlatOps]>;
def LDSReadOps : InstGroup<[LDSLoadOps], none = [StoringOps]>;
def GFX9LDSWriteOps : InstGroup<[LDSStoreOps, LDSOps]>;
def GFX9LDSReadOps : InstGroup<[LDSReadOps, LDSOps]>;

multiclass LDSEvents<ProcessorScope on, string counter, InstGroup all, InstGroup writes, InstGroup reads, InstGroup order> {
  def : CountedEvent<on, counter, Writing<all, InVectorRegisters>, order, "Waitcnts; CDNA5 5.7.1.3 and 5.7.1.4">;
  let Except = LDSAccessOps in {
    def : CountedEvent<on, counter, Writing<writes, ["InLDS"]>, order, "AMDGPUUsage, release at workgroup scope">;
    let Certainty = "Precaution" in
    def : CountedEvent<on, counter, Reading<reads, ["InLDS"]>, order, "AMDGPUUsage, release at workgroup scope">;
  }
}

defm : LDSEvents<OnGFX6To9, "LGKMCnt", LDSOps, GFX9LDSWriteOps, GFX9LDSReadOps, LDSOps>;
defm : LDSEvents<OnGFX10And11, "LGKMCnt", ToLDSOps, LDSStoreOps, LDSReadOps, LDSOrFlatOps>;
defm : LDSEvents<OnGFX12Up, "DSCnt", ToLDSOps, LDSStoreOps, LDSReadOps, LDSOrFlatOps>;

def FlatLDSWriteOps : InstGroup<[FlatToLDSOps, StoringOps]>;
let Except = LDSAccessOps in
def : CountedEvent<OnGFX6To9, "LGKMCnt", Writing<FlatLDSWriteOps, ["InLDS"]>, NoOps, "AMDGPUUsage, release at workgroup scope">;

def : CountedEvent<OnGFX6To11, "LGKMCnt", Writing<GDSOps, InVectorRegisters>, GDSOps, "Waitcnts; RDNA3 5.6">;

def UncountedSMEMOps : OpsNamed<["s_atc_probe*", "*_prefetch_*"]>;
def CountedSMEMOps : InstGroup<[SMEMOps], none = [UncountedSMEMOps]>;
def BarrierStateOps : OpsNamed<["s_get_barrier_state"]>;
def UnorderedScalarOps : InstGroup<any = [CountedSMEMOps, BarrierStateOps]>;

multiclass ScalarEvents<ProcessorScope on, string counter> {
  def : CountedEvent<on, counter, Writing<UnorderedScalarOps, InScalarRegisters>, NoOps, "Waitcnts; CDNA5 5.7.1.1">;
  def : CountedEvent<on, counter, Writing<MessageOps, InScalarRegisters>, MessageOps, "Waitcnts; CDNA5 5.7.1.5">;
}

defm : ScalarEvents<OnGFX6To11, "LGKMCnt">;
defm : ScalarEvents<OnGFX12Up, "KMCnt">;

def BarrierFirstOps : OpsNamed<["s_barrier_signal_isfirst"]>;
def BarrierLeaveOps : OpsNamed<["s_barrier_leave"]>;
def BarrierWaitOps : OpsNamed<["s_barrier_wait"]>;
let EndedBy = [Issuing<BarrierWaitOps>] in
def : CountedEvent<OnGFX12Up, "KMCnt", Writing<BarrierFirstOps, ["InSCC"]>, NoOps, "Waitcnts, on late writes of SCC">;
def : CountedEvent<OnGFX12Up, "KMCnt", Writing<BarrierLeaveOps, ["InSCC"]>, NoOps, "Waitcnts, on late writes of SCC">;

// Instructions that read their sources late.

def GFX6StoreOps : InstGroup<[CountedVMEMOps, StoringOps], none = [CopyOps]>;
let AlsoBy = ["VMCnt"] in
def : CountedEvent<OnGFX6, "ExpCnt", Reading<GFX6StoreOps, ["InVGPR"], ["Data"]>, GFX6StoreOps, "Waitcnts">;
let AlsoBy = ["LGKMCnt"] in
def : CountedEvent<OnGFX6To11, "ExpCnt", Reading<GDSOps, ["InVGPR", "InActiveLanes"]>, GDSOps, "Waitcnts">;
def : CountedEvent<OnAll, "ExpCnt", Reading<ExportOps, ["InVGPR", "InActiveLanes"]>, ExportOps, "Waitcnts; RDNA3 5.6">;
def : CountedEvent<ProcessorScope<11>, "ExpCnt", Writing<LDSDirectOps, ["InVGPR"]>, LDSDirectOps, "Waitcnts; RDNA3 5.6">;

// An access may be replayed until its address is translated, and then reads its sources again.

def OnXCnt : ProcessorScope<12, with = ["wait-xcnt"]>;
def TranslatedVMEMOps : InstGroup<[VMEMOps], any = [LoadingOps, StoringOps]>;
def TranslatedLoadOps : InstGroup<[TranslatedVMEMOps, VMEMLoadOps]>;
def TranslatedStoreOps : InstGroup<[TranslatedVMEMOps, VMEMStoreOps]>;
def TranslatedCopyOps : InstGroup<[TranslatedVMEMOps], none = [CountedVMEMOps]>;
def TranslatedSMEMOps : InstGroup<[SMEMOps, LoadingOps]>;
def CallOps : OpsWithFlags<["Call"]>;
def XCntDrainOps : InstGroup<any = [BranchOps, CallOps, GetregOps, SetregOps, MessageOps, BarrierOps, BarrierWaitOps]>;

defvar XCntSource = "Waitcnts; LLVM 24's isXcntDrain";
defvar Replayed = InAnyRegister # ["InActiveLanes"];
let Except = TranslatedVMEMOps, ExceptWaits = true, EndedBy = [Issuing<SMEMOps>, Issuing<XCntDrainOps>] in {
  let AlsoBy = ["LoadCnt"] in
  def : CountedEvent<OnXCnt, "XCnt", Reading<TranslatedLoadOps, Replayed>, TranslatedVMEMOps, XCntSource>;
  let AlsoBy = ["StoreCnt"] in
  def : CountedEvent<OnXCnt, "XCnt", Reading<TranslatedStoreOps, Replayed>, TranslatedVMEMOps, XCntSource>;
  // LLVM 22 does not wait for these.
  let Certainty = "Precaution" in
  def : CountedEvent<OnXCnt, "XCnt", Reading<TranslatedCopyOps, Replayed>, TranslatedVMEMOps, XCntSource>;
}
let AlsoBy = ["KMCnt"], EndedBy = [Issuing<VMEMOps>, Issuing<XCntDrainOps>] in
def : CountedEvent<OnXCnt, "XCnt", Reading<TranslatedSMEMOps, InScalarRegisters>, NoOps, XCntSource>;

// Asynchronous copies. An arrival at a barrier in LDS takes the place of a wait.

def AsyncLoadOps : InstGroup<[AsyncOps, CopyToLDSOps]>;
def AsyncStoreOps : InstGroup<[AsyncOps, CopyFromLDSOps]>;
def AsyncArriveOps : InstGroup<[AsyncOps, DSOps]>;
def TensorLoadOps : InstGroup<[TensorOps, CopyToLDSOps]>;
def TensorStoreOps : InstGroup<[TensorOps, CopyFromLDSOps]>;

let Except = CopyToLDSOps, EndedBy = [Issuing<AsyncArriveOps>] in
def : CountedEvent<OnGFX12Up, "AsyncCnt", Writing<AsyncLoadOps, ["InLDS"]>, AsyncLoadOps, "CDNA5 5.7.1">;
let EndedBy = [Issuing<AsyncArriveOps>] in
def : CountedEvent<OnGFX12Up, "AsyncCnt", Reading<AsyncStoreOps, ["InLDS"]>, AsyncStoreOps, "CDNA5 5.7.1">;
def : CountedEvent<OnGFX12Up, "AsyncCnt", Issuing<AsyncArriveOps>, NoOps, "CDNA5 5.7.1">;
let Except = CopyToLDSOps in
def : CountedEvent<OnGFX12Up, "TensorCnt", Writing<TensorLoadOps, ["InLDS"]>, TensorOps, "CDNA5 5.7.1">;
def : CountedEvent<OnGFX12Up, "TensorCnt", Reading<TensorStoreOps, ["InLDS"]>, TensorOps, "CDNA5 5.7.1">;
