// gfx13's exclusive scans.

class DocumentedScan<ScanOperator combine, ScanType type, ScanIdentity identity,
                     list<string> assumed = []>
    : ExclusiveScan<combine, type, identity> {
  let Source = "clang's documentation of the exclusive scan builtins";
  let Assumed = !listconcat(
      ["inactive lanes contribute nothing and keep their destination",
       "the value of the identity"],
      !if(!or(!eq(type, I16), !eq(type, U16)),
          ["the other half of the destination register is left alone"], []),
      assumed);
}

class SumScan<ScanType type> : DocumentedScan<Add, type, Zero, ["clamp saturates at each step"]> {
  let Saturating = AddSat;
}

def v_exclusive_scan_sum_i32 : SumScan<I32>;
def v_exclusive_scan_sum_u32 : SumScan<U32>;
def v_exclusive_scan_xor_b32 : DocumentedScan<Xor, U32, Zero>;
def v_exclusive_scan_or_b32  : DocumentedScan<Or,  U32, Zero>;
def v_exclusive_scan_and_b32 : DocumentedScan<And, U32, AllOnes>;
def v_exclusive_scan_min_i32 : DocumentedScan<Min, I32, Largest>;
def v_exclusive_scan_min_i16 : DocumentedScan<Min, I16, Largest>;
def v_exclusive_scan_max_i32 : DocumentedScan<Max, I32, Smallest>;
def v_exclusive_scan_max_i16 : DocumentedScan<Max, I16, Smallest>;
def v_exclusive_scan_min_u32 : DocumentedScan<Min, U32, Largest>;
def v_exclusive_scan_min_u16 : DocumentedScan<Min, U16, Largest>;
def v_exclusive_scan_max_u32 : DocumentedScan<Max, U32, Smallest>;
def v_exclusive_scan_max_u16 : DocumentedScan<Max, U16, Smallest>;
