// The values of -mcpu. gfx1170 to gfx1172 are left out: they rename
// instructions within a generation, which Encode.td cannot say.

class Processor<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}

multiclass Processors<list<string> versions, list<SubtargetFeature> features> {
  foreach version = versions in
    def NAME#"gfx"#version : Processor<"gfx"#version, features>;
}

defvar CDNA2 = [FeatureGFX9, FeatureGFX90AInsts, FeatureDPALU_DPP, FeatureRequiresAlignedVGPRs, FeaturePackedTID];
defvar CDNA3 = CDNA2 # [FeatureGFX940Insts, FeatureVMovB64Inst, FeatureArchitectedFlatScratch];
defvar RDNA1 = [FeatureGFX10, FeatureSupportsXNACK, FeatureLdsBranchVmemWARHazard, FeatureSMEMtoVectorWriteHazard,
                FeatureVMEMtoScalarWriteHazard, FeatureVcmpxExecWARHazard, FeatureVcmpxPermlaneHazard];
defvar RDNA3 = [FeatureGFX11, FeatureRealTrue16Insts];
defvar SinceGFX1250 = [FeatureGFX1250Insts, Feature64BitLiterals, FeatureBF16PackedInsts, FeatureBF16TransInsts,
                       FeatureDPPSrc1SGPR, FeatureGloballyAddressableScratch, FeatureClusters];
defvar GFX125x = SinceGFX1250 # [FeatureGFX12, FeatureMin3Max3PKF16, FeatureRealTrue16Insts,
                                 Feature45BitNumRecordsBufferResource, FeatureFP8E5M3Insts,
                                 FeatureRequiresAlignedVGPRs, FeatureSupportsXNACK, FeatureVMovB64Inst, FeatureWaitXcnt,
                                 FeatureWavefrontSize32, Feature1024AddressableVGPRs, FeatureAddressableLocalMemorySize327680];

defm "" : Processors<["600", "601", "602"], [FeatureSouthernIslands]>;
defm "" : Processors<["700", "701", "702", "703", "704", "705"], [FeatureSeaIslands]>;
defm "" : Processors<["802", "803", "805"], [FeatureVolcanicIslands]>;
defm "" : Processors<["801", "810"], [FeatureVolcanicIslands, FeatureSupportsXNACK]>;
defm "" : Processors<["900", "902", "904", "906", "908", "909", "90c", "9-generic"], [FeatureGFX9]>;
defm "" : Processors<["90a"], CDNA2>;
defm "" : Processors<["942", "9-4-generic"], CDNA3>;
defm "" : Processors<["950"], CDNA3 # [FeatureGFX950Insts, FeatureAddressableLocalMemorySize163840]>;
defm "" : Processors<["1010", "1011", "1012", "1013", "10-1-generic"], RDNA1>;
defm "" : Processors<["1030", "1031", "1032", "1033", "1034", "1035", "1036", "10-3-generic"],
                     [FeatureGFX10, FeatureGFX10_BEncoding]>;
defm "" : Processors<["1100", "1101", "1102", "1103", "11-generic"], RDNA3 # [FeatureVALUTransUseHazard]>;
defm "" : Processors<["1150", "1151", "1152", "1153", "1154"], RDNA3 # [FeatureDPPSrc1SGPR, FeatureSALUFloatInsts]>;
defm "" : Processors<["1200", "1201", "12-generic"], [FeatureGFX12, FeatureDPPSrc1SGPR, FeatureRealTrue16Insts]>;
defm "" : Processors<["1250", "12-5-generic"], GFX125x>;
defm "" : Processors<["1251"], GFX125x # [FeatureDPALU_DPP]>;
defm "" : Processors<["1310", "13-generic"], SinceGFX1250 # [FeatureGFX13, FeatureExclusiveScanInsts]>;
