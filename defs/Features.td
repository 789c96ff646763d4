// The features that these definitions depend on, under LLVM's names, and the
// predicates that test them.

class SubtargetFeature<string name, string member = "", string value = "true", string description = "",
                       list<SubtargetFeature> implies = []> {
  string Name = name;
  string FieldName = member;
  string Value = value;
  string Desc = description;
  list<SubtargetFeature> Implies = implies;
}

class Feature<string name, list<SubtargetFeature> implies = []> : SubtargetFeature<name, implies = implies>;

// Modes, which -mattr switches.
def FeatureWavefrontSize32 : Feature<"wavefrontsize32">;
def FeatureWavefrontSize64 : Feature<"wavefrontsize64">;
def FeatureRealTrue16Insts : Feature<"real-true16">;

// Groups of instructions.
def Feature16BitInsts : Feature<"16-bit-insts">;
def FeatureBF16PackedInsts : Feature<"bf16-pk-insts">;
def FeatureBF16TransInsts : Feature<"bf16-trans-insts">;
def FeatureExclusiveScanInsts : Feature<"exclusive-scan-insts">;
def FeatureMin3Max3PKF16 : Feature<"min3-max3-pkf16">;
def FeatureTrue16BitInsts : Feature<"true16">;
def FeatureVMovB64Inst : Feature<"v-mov-b64-inst">;
def FeatureVOP3PInsts : Feature<"vop3p">;

foreach family = ["8", "9", "90a", "940", "950", "10", "11", "12", "1250", "13"] in
  def FeatureGFX#!toupper(family)#Insts : Feature<"gfx"#family#"-insts">;

// What operands can be.
def Feature64BitLiterals : Feature<"64-bit-literals">;
def FeatureGFX10_BEncoding : Feature<"gfx10_b-encoding">;
def FeatureGloballyAddressableScratch : Feature<"globally-addressable-scratch">;
def FeatureIntClamp : Feature<"int-clamp-insts">;
def FeatureInv2PiInlineImm : Feature<"inv-2pi-inline-imm">;
def FeatureRequiresAlignedVGPRs : Feature<"vgpr-align2">;
def FeatureSupportsXNACK : Feature<"xnack-support">;
def FeatureVOP3Literal : Feature<"vop3-literal">;

def FeatureDPP : Feature<"dpp">;
def FeatureDPP8 : Feature<"dpp8">;
def FeatureDPALU_DPP : Feature<"dpp-64bit">;
def FeatureDPPBroadcasts : Feature<"dpp-row-bcast">;
def FeatureDPPSrc1SGPR : Feature<"dpp-src1-sgpr">;
def FeatureDPPWavefrontShifts : Feature<"dpp-wavefront-shifts">;

// How a wave starts, and what it has.
def Feature1024AddressableVGPRs : Feature<"1024-addressable-vgprs">;
def FeatureArchitectedFlatScratch : Feature<"architected-flat-scratch">;
def FeatureArchitectedSGPRs : Feature<"architected-sgprs">;
def FeatureClusters : Feature<"clusters">;
def FeaturePackedTID : Feature<"packed-tid">;

// The hazards that only some processors of a generation have.
def FeatureLdsBranchVmemWARHazard : Feature<"lds-branch-vmem-war-hazard">;
def FeatureSMEMtoVectorWriteHazard : Feature<"smem-to-vector-write-hazard">;
def FeatureVMEMtoScalarWriteHazard : Feature<"vmem-to-scalar-write-hazard">;
def FeatureVcmpxExecWARHazard : Feature<"vcmpx-exec-war-hazard">;
def FeatureVcmpxPermlaneHazard : Feature<"vcmpx-permlane-hazard">;
def FeatureVALUTransUseHazard : Feature<"valu-trans-use-hazard">;
def FeatureWaitXcnt : Feature<"wait-xcnt">;

// What the semantics ask about.
def Feature45BitNumRecordsBufferResource : Feature<"45-bit-num-records-buffer-resource">;
def FeatureFP8E5M3Insts : Feature<"fp8e5m3-insts">;
def FeatureSALUFloatInsts : Feature<"salu-float">;
def FeatureTrigReducedRange : Feature<"trig-reduced-range">;

// The bytes of LDS, where they are not 65536.
foreach bytes = [32768, 163840, 327680] in
  def FeatureAddressableLocalMemorySize#bytes : Feature<"addressablelocalmemorysize"#bytes>;

// Generations. One does not imply the one before, whose name it would then share.
defvar SinceGFX8 = [FeatureGFX8Insts, Feature16BitInsts, FeatureDPP, FeatureIntClamp, FeatureInv2PiInlineImm];
defvar SinceGFX9 = SinceGFX8 # [FeatureGFX9Insts, FeatureVOP3PInsts];
defvar SinceGFX10 = SinceGFX9 # [FeatureGFX10Insts, FeatureDPP8, FeatureVOP3Literal];
defvar SinceGFX11 = SinceGFX10 # [FeatureGFX11Insts, FeatureGFX10_BEncoding, FeatureTrue16BitInsts,
                                   FeatureArchitectedFlatScratch, FeaturePackedTID, FeatureVcmpxPermlaneHazard];
defvar SinceGFX12 = SinceGFX11 # [FeatureGFX12Insts, FeatureArchitectedSGPRs, FeatureSALUFloatInsts];
defvar UntilGFX9 = [FeatureWavefrontSize64, FeatureDPPBroadcasts, FeatureDPPWavefrontShifts];

def FeatureSouthernIslands : Feature<"southern-islands", [FeatureWavefrontSize64, FeatureTrigReducedRange,
                                                          FeatureAddressableLocalMemorySize32768]>;
def FeatureSeaIslands : Feature<"sea-islands", [FeatureWavefrontSize64, FeatureTrigReducedRange]>;
def FeatureVolcanicIslands : Feature<"volcanic-islands", SinceGFX8 # UntilGFX9 # [FeatureTrigReducedRange]>;
def FeatureGFX9 : Feature<"gfx9", SinceGFX9 # UntilGFX9 # [FeatureSupportsXNACK]>;
def FeatureGFX10 : Feature<"gfx10", SinceGFX10>;
def FeatureGFX11 : Feature<"gfx11", SinceGFX11>;
def FeatureGFX12 : Feature<"gfx12", SinceGFX12>;
def FeatureGFX13 : Feature<"gfx13", SinceGFX12 # [FeatureGFX13Insts]>;

def all_of;
def any_of;
def not;

// tdgen does not read the condition, which is C++. It reads AssemblerCondDag.
class Predicate<string condition = ""> {
  string CondString = condition;
  bit AssemblerMatcherPredicate = false;
  dag AssemblerCondDag = (all_of);
}

class AssemblerPredicate<dag condition> {
  bit AssemblerMatcherPredicate = true;
  dag AssemblerCondDag = condition;
}

class Needs<SubtargetFeature feature> : Predicate, AssemblerPredicate<(all_of feature)>;
class Lacks<SubtargetFeature feature> : Predicate, AssemblerPredicate<(all_of (not feature))>;
class NeedsAndLacks<SubtargetFeature needed, SubtargetFeature lacked>
    : Predicate, AssemblerPredicate<(all_of needed, (not lacked))>;

def TruePredicate : Predicate;

def isGFX6GFX7 : Lacks<FeatureGFX8Insts>;
def isGFX8GFX9 : NeedsAndLacks<FeatureGFX8Insts, FeatureGFX10Insts>;
def isGFX10Only : NeedsAndLacks<FeatureGFX10Insts, FeatureGFX11Insts>;
def isGFX11Only : NeedsAndLacks<FeatureGFX11Insts, FeatureGFX12Insts>;
def isGFX12Not12_50 : NeedsAndLacks<FeatureGFX12Insts, FeatureGFX1250Insts>;
def isGFX125xOnly : NeedsAndLacks<FeatureGFX1250Insts, FeatureGFX13Insts>;
def isGFX13Only : Needs<FeatureGFX13Insts>;

def isGFX8Plus : Needs<FeatureGFX8Insts>;
def isGFX9Plus : Needs<FeatureGFX9Insts>;
def isGFX10Plus : Needs<FeatureGFX10Insts>;
def isGFX11Plus : Needs<FeatureGFX11Insts>;
def isGFX12Plus : Needs<FeatureGFX12Insts>;
def isGFX13Plus : Needs<FeatureGFX13Insts>;

def NotHasTrue16BitInsts : Lacks<FeatureTrue16BitInsts>;
def UseFakeTrue16Insts : NeedsAndLacks<FeatureTrue16BitInsts, FeatureRealTrue16Insts>;
def UseRealTrue16Insts : Predicate, AssemblerPredicate<(all_of FeatureTrue16BitInsts, FeatureRealTrue16Insts)>;

def HasBF16PackedInsts : Needs<FeatureBF16PackedInsts>;
def HasBF16TransInsts : Needs<FeatureBF16TransInsts>;
def HasDPALU_DPP : Needs<FeatureDPALU_DPP>;
def HasExclusiveScanInsts : Needs<FeatureExclusiveScanInsts>;
def HasMin3Max3PKF16 : Needs<FeatureMin3Max3PKF16>;
def HasMovB64 : Needs<FeatureVMovB64Inst>;
