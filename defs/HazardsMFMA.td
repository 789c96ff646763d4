// The wait states of matrix and dot products on gfx908 to gfx950. The manuals'
// section is "Dependency Resolution", in the chapter on matrix instructions.

def AccumulatorMoveOps : OpsNamed<["v_accvgpr_*"]>;
def MFMAOps : InstGroup<none = [AccumulatorMoveOps]> { let Traits = ["IsMAI"]; }
def NonMFMAOps : InstGroup<[VALUOps], none = [MFMAOps]>;
def TwoPassOps : InstGroup<[MFMAOps]> { let Latencies = [2]; }

defvar FactorRoles = ["Src0", "Src1", "Index", "Scale0", "Scale1"];
defvar ReadsFactor = "an MFMA reads an MFMA's result as a factor";
defvar ReadsSum = "an MFMA adds to part of an MFMA's result";
defvar OverwritesSum = "the sum that an MFMA reads is overwritten";
defvar MatrixFollowsExec = "a matrix instruction follows a VALU's write of EXEC";
defvar MatrixReadsVALU = "a matrix instruction reads a VALU's result";

class ResultOf<InstGroup group> : Writing<group, InVectorRegisters>;
class SumOf<InstGroup group> : Reading<group, InVectorRegisters, ["Src2"]>;
class FactorOf<InstGroup group> : Reading<group, InVectorRegisters, FactorRoles>;

// gfx908, where sums and results are in AGPRs.

def OnGFX908 : ProcessorScope<9, 9, ["mai-insts"], ["gfx90a-insts"]>;
def AccReadOps : OpsNamed<["v_accvgpr_read*"]>;
def AccWriteOps : OpsNamed<["v_accvgpr_write*"]>;
def AccMoveOps : InstGroup<any = [AccReadOps, AccWriteOps]>;
def IntoAGPROps : InstGroup<any = [MFMAOps, AccWriteOps]>;
def NonMatrixOps : InstGroup<[NonMFMAOps], none = [AccMoveOps]>;

class GFX908Hazard<Party first, Party second, int distance, string what>
    : Hazard<OnGFX908, first, second, distance, what, "CDNA1 7.2; Recognizer">;

def : GFX908Hazard<Writing<VALUOps, ["InExec"]>, Issuing<IntoAGPROps>, 4, MatrixFollowsExec>;
def : GFX908Hazard<Writing<VALUOps, ["InVGPR"]>, Reading<IntoAGPROps, ["InVGPR"]>, 2, MatrixReadsVALU>;
let Match = "Staggered" in
def : GFX908Hazard<ResultOf<MFMAOps>, SumOf<MFMAOps>, 2, ReadsSum>;
def : GFX908Hazard<ResultOf<MFMAOps>, FactorOf<MFMAOps>, 4, ReadsFactor>;
let PlusPasses = true in {
  def : GFX908Hazard<ResultOf<MFMAOps>, Reading<AccReadOps, ["InAGPR"]>, 2, "an MFMA's result is read">;
  def : GFX908Hazard<ResultOf<MFMAOps>, ResultOf<AccWriteOps>, -1, "an MFMA's result is overwritten">;
  def : GFX908Hazard<SumOf<MFMAOps>, ResultOf<AccWriteOps>, -3, OverwritesSum>;
}
def : GFX908Hazard<ResultOf<AccWriteOps>, SumOf<MFMAOps>, 1, "an MFMA adds to a new AGPR">;
def : GFX908Hazard<ResultOf<AccWriteOps>, FactorOf<MFMAOps>, 3, "an MFMA multiplies a new AGPR">;
def : GFX908Hazard<ResultOf<AccWriteOps>, Reading<AccReadOps, ["InAGPR"]>, 3, "a new AGPR is read">;
def : Hazard<OnGFX908, ResultOf<AccReadOps>, Reading<VMEMOrDSOps, ["InVGPR"]>, 2, "memory reads a copy of an AGPR", "Recognizer">;
let Between = [Issuing<AccMoveOps>], BetweenWithin = 2 in
def : Hazard<OnGFX908, ResultOf<NonMatrixOps>, Reading<VMEMOrDSOps, ["InVGPR"]>, 2,
             "memory reads a VALU's result past a move of an AGPR", "Recognizer">;

// From gfx90a. XDL is the unit for narrow factors, which gfx90a does not set apart.

def OnCDNA2Up : ProcessorScope<9, 9, ["gfx90a-insts"]>;
def OnGFX90A : ProcessorScope<9, 9, ["gfx90a-insts"], ["gfx940-insts"]>;
def OnGFX942 : ProcessorScope<9, 9, ["gfx940-insts"], ["gfx950-insts"]>;
def OnGFX90AAnd942 : ProcessorScope<9, 9, ["gfx90a-insts"], ["gfx950-insts"]>;

def DotOps : OpsWithTrait<["IsDOT"]>;
def PlainVALUOps : InstGroup<[NonMFMAOps], none = [DotOps]>;
def F64MatrixOps : OpsWithTrait<["is_dgemm"]>;
def SmallF64Ops : InstGroup<[F64MatrixOps]> { let Latencies = [4]; }
def LargeF64Ops : InstGroup<[F64MatrixOps], none = [SmallF64Ops]>;
def NonF64Ops : InstGroup<[MFMAOps], none = [F64MatrixOps]>;
def XDLOps : OpsWithTrait<["is_gfx940_xdl"]>;
def NonXDLOps : InstGroup<[MFMAOps], none = [XDLOps]>;
def F32MatrixOps : InstGroup<[NonXDLOps, NonF64Ops]>;
def ShortXDLOps : InstGroup<[XDLOps, TwoPassOps]>;
def LongXDLOps : InstGroup<[XDLOps], none = [TwoPassOps]>;
def VGPRMemoryOps : InstGroup<any = [VMEMOrDSOps, ExportOps]>;
def NonMFMAUserOps : InstGroup<any = [NonMFMAOps, VGPRMemoryOps]>;
def F64FMAOps : OpsNamed<["v_fma_f64", "v_fmac_f64"]>;

class MatrixHazard<ProcessorScope on, Party first, Party second, int distance, string what>
    : Hazard<on, first, second, distance, what, "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6; Recognizer">;

def : MatrixHazard<OnCDNA2Up, Writing<NonMFMAOps, ["InExec"]>, Issuing<MFMAOps>, 4, MatrixFollowsExec>;
def : MatrixHazard<OnCDNA2Up, ResultOf<PlainVALUOps>, Reading<MFMAOps, InVectorRegisters>, 2, MatrixReadsVALU>;

defvar UsesDot = "a dot product's result is used, other than as the sum of the same operation";
let OtherOp = true in
def : MatrixHazard<OnCDNA2Up, ResultOf<DotOps>, Touching<NonMFMAUserOps, ["InVGPR"]>, 3, UsesDot>;
let SameOp = true in
def : MatrixHazard<OnCDNA2Up, ResultOf<DotOps>, FactorOf<DotOps>, 3, UsesDot>;
// LLVM leaves this one out.
let Certainty = "Precaution" in
def : Hazard<OnCDNA2Up, ResultOf<DotOps>, Touching<MFMAOps, ["InVGPR"]>, 3, UsesDot, "CDNA4 7.6">;

// A result that is the next sum.

class Accumulates<ProcessorScope on, InstGroup first, InstGroup second, int distance>
    : MatrixHazard<on, ResultOf<first>, SumOf<second>, distance, ReadsSum> {
  let Match = "Staggered";
}

let Match = "Identical", What = "an MFMA adds to a short MFMA's result" in {
  def : Accumulates<OnCDNA2Up, SmallF64Ops, SmallF64Ops, 4>;
  def : Accumulates<OnCDNA3Up, TwoPassOps, MFMAOps, 2>;
}
let PlusPasses = true in {
  def : Accumulates<OnGFX90A, NonF64Ops, NonF64Ops, 0>;
  def : Accumulates<OnGFX90A, NonF64Ops, F64MatrixOps, 1>;
  def : Accumulates<OnCDNA3Up, F32MatrixOps, NonXDLOps, 0>;
  def : Accumulates<OnGFX942, XDLOps, MFMAOps, 1>;
  def : Accumulates<OnGFX950, XDLOps, XDLOps, 2>;
  def : Accumulates<OnGFX950, LongXDLOps, NonXDLOps, 2>;
  def : Accumulates<OnGFX950, ShortXDLOps, NonXDLOps, 1>;
}
def : Accumulates<OnGFX90A, SmallF64Ops, F64MatrixOps, 4>;
def : Accumulates<OnGFX90A, LargeF64Ops, F64MatrixOps, 9>;
def : Accumulates<OnCDNA3Up, SmallF64Ops, NonXDLOps, 4>;
def : Accumulates<OnGFX942, LargeF64Ops, NonXDLOps, 9>;
def : Accumulates<OnGFX950, LargeF64Ops, NonXDLOps, 17>;

// Any other use of a result.

multiclass Commits<ProcessorScope on, InstGroup first, int read, int memoryRead = read, int overwritten = read> {
  def : MatrixHazard<on, ResultOf<first>, FactorOf<MFMAOps>, read, ReadsFactor>;
  def : MatrixHazard<on, ResultOf<first>, Reading<NonMFMAOps, InVectorRegisters>, read, "a VALU reads an MFMA's result">;
  def : MatrixHazard<on, ResultOf<first>, Reading<VGPRMemoryOps, InVectorRegisters>, memoryRead, "memory reads an MFMA's result">;
  def : MatrixHazard<on, ResultOf<first>, ResultOf<NonMFMAUserOps>, overwritten, "an MFMA's result is overwritten">;
}

let PlusPasses = true in {
  defm : Commits<OnGFX90A, NonF64Ops, 3>;
  defm : Commits<OnCDNA3Up, F32MatrixOps, 2>;
  defm : Commits<OnGFX942, XDLOps, 3>;
  defm : Commits<OnGFX950, ShortXDLOps, 3>;
  defm : Commits<OnGFX950, LongXDLOps, 4>;

  def : MatrixHazard<OnGFX90A, SumOf<NonF64Ops>, ResultOf<NonMFMAUserOps>, -1, OverwritesSum>;
  def : MatrixHazard<OnCDNA3Up, SumOf<XDLOps>, ResultOf<NonMFMAUserOps>, -1, OverwritesSum>;
}
defm : Commits<OnCDNA2Up, SmallF64Ops, 6, memoryRead = 9>;
defm : Commits<OnGFX90AAnd942, LargeF64Ops, 11, memoryRead = 18>;
defm : Commits<OnGFX950, LargeF64Ops, 19, memoryRead = 18, overwritten = 11>;

def : Hazard<OnCDNA2Up, Issuing<F64MatrixOps>, Issuing<F64FMAOps>, 2, "an f64 FMA follows an f64 MFMA", "Recognizer">;
let Between = [Issuing<F64MatrixOps>], BetweenWithin = 2 in
def : Hazard<OnGFX90A, ResultOf<VALUOps>, Reading<VMEMOrDSOps, InVectorRegisters>, 2,
             "memory reads a VALU's result past an f64 MFMA", "Recognizer">;
