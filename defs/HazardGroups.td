// The groups of instructions that the rules speak of. They go by formats, flags
// and the bits of LLVM's classes, so that a new instruction joins those of its class.

def AllOps : InstGroup;
def NoOps : InstGroup<none = [AllOps]>;

// Scalar instructions.

def SOPPOps : OpsOfFormat<["SOPP"]>;
def SALUOps : OpsOfFormat<["SOP1", "SOP2", "SOPK", "SOPC", "SOPP"]>;
def BranchOps : OpsWithFlags<["Branch"]>;
def WaitOps : OpsNamed<["s_wait*"]>;
def SetregOps : OpsNamed<["s_setreg_*"]>;
def GetregOps : OpsNamed<["s_getreg_*"]>;
def MessageOps : OpsNamed<["s_sendmsg*"]>;

// Vector arithmetic.

def VALUOps : OpsOfFormat<["VOP1", "VOP2", "VOPC", "VOP3", "VOP3P", "VOPD", "VINTRP", "VINTERP"]>;
def ALUOps : InstGroup<any = [SALUOps, VALUOps]>;
def TransOps : OpsWithTrait<["TRANS"]>;
def NonTransOps : InstGroup<[VALUOps], none = [TransOps]>;
def DPPOps : OpsWithFlags<["DPP16"]>;
def PermlaneOps : OpsNamed<["v_permlane*"]>;
def CmpxOps : OpsNamed<["v_cmpx_*", "v_cmpsx_*"]>;
def CarryInOps : OpsNamed<["v_addc_*", "v_subb_*", "v_subbrev_*"]>;
def DivFmasOps : OpsNamed<["v_div_fmas_*"]>;

// Memory.

def PrefetchOps : OpsNamed<["*_prefetch_*"]>;
def SMEMOps : OpsOfFormat<["SMEM"]>;
def DSOps : OpsOfFormat<["DS"]>;
def ExportOps : OpsOfFormat<["EXP"]>;
def LDSDirectOps : OpsOfFormat<["LDSDIR"]>;
def BufferOps : OpsOfFormat<["MUBUF", "MTBUF"]>;
def FlatFamilyOps : OpsOfFormat<["FLAT", "GLOBAL", "SCRATCH"]>;
def VMEMOps : OpsOfFormat<["MUBUF", "MTBUF", "MIMG", "FLAT", "GLOBAL", "SCRATCH"]>;
def VMEMOrDSOps : InstGroup<any = [VMEMOps, DSOps]>;

def LoadingOps : OpsWithFlags<["MayLoad"]>;
def StoringOps : OpsWithFlags<["MayStore"]>;
def ReturningAtomicOps : OpsWithFlags<["AtomicReturn"]>;

def FlatOps : InstGroup<none = [PrefetchOps]> { let Formats = ["FLAT"]; }
def FlatToLDSOps : InstGroup<[FlatOps]> { let InLDS = true; }

def AsyncOps : OpsWithTrait<["ASYNC_CNT"]>;
def TensorOps : OpsWithTrait<["TENSOR_CNT"]>;
def OptionalGDSOps : OpsWithModifier<"gds">;
def AlwaysGDSOps : OpsNamed<["ds_gws_*", "ds_ordered_count", "ds_*_gs_reg_rtn"]>;
def GDSOps : InstGroup<any = [OptionalGDSOps, AlwaysGDSOps]>;
def LDSOps : InstGroup<[DSOps], none = [GDSOps, AsyncOps]>;

// Copies between memory and LDS that pass through no register.
def LDSModifierOps : OpsWithModifier<"lds">;
def NamedCopyToLDSOps : OpsNamed<["*_load_lds_*", "*_to_lds*"]>;
def CopyFromLDSOps : OpsNamed<["buffer_store_lds_*", "*_from_lds*"]>;
def CopyOps : InstGroup<[VMEMOps], any = [LDSModifierOps, NamedCopyToLDSOps, CopyFromLDSOps]>;
def CopyToLDSOps : InstGroup<[CopyOps], none = [CopyFromLDSOps]>;

def ToLDSOps : InstGroup<any = [LDSOps, FlatToLDSOps]>;
def LDSLoadOps : InstGroup<[ToLDSOps, LoadingOps]>;
def LDSStoreOps : InstGroup<[ToLDSOps, StoringOps]>;
def LDSAccessOps : InstGroup<any = [LDSLoadOps, LDSStoreOps]>;

// The checker knows these by name, and VALUOps and CopyOps too.

// They read LDS, or write it, by any means.
def LDSReaderOps : InstGroup<any = [LDSLoadOps, CopyFromLDSOps]>;
def LDSWriterOps : InstGroup<any = [LDSStoreOps, CopyToLDSOps]>;
// They let other waves go on.
def BarrierOps : OpsNamed<["s_barrier", "s_barrier_signal*"]>;
// They wait until nothing is in flight.
def DrainingOps : OpsNamed<["s_wait_idle", "s_trap", "s_endpgm*"]>;
// They load one half of a register, and the second group the high one.
def HalfLoadOps : OpsNamed<["*_load_*byte_d16*", "*_load_short_d16*", "ds_read_*_d16*", "*_load_format_d16_hi_x", "*_load_format_d16_x"]>;
def HighHalfLoadOps : InstGroup<[HalfLoadOps]> { let Ops = ["*_d16_hi*"]; }

// Processors.

def OnAll : ProcessorScope;
def OnGFX6 : ProcessorScope<6, 6>;
def OnGFX9 : ProcessorScope<9, 9>;
def OnGFX10 : ProcessorScope<10, 10>;
def OnGFX6To9 : ProcessorScope<6, 9>;
def OnGFX8And9 : ProcessorScope<8, 9>;
def OnCDNA3Up : ProcessorScope<9, 9, ["gfx940-insts"]>;
def OnGFX950 : ProcessorScope<9, 9, ["gfx950-insts"]>;
def OnGFX125x : ProcessorScope<12, 12, ["gfx1250-insts"]>;
