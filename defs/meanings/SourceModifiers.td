// The ComplexPatterns that fold negations, absolute values and choices of halves into source modifiers.

def : MeaningFunctions<[{
  // Bit 1 of the modifiers takes the absolute value, and then bit 0 negates.
  func with_modifiers(x, modifiers) { return negated_if(modifiers[1] ? with_sign(x, false) : x, modifiers[0]) }
}]>;

defvar InRegister = []<int>;
defvar Signs = [0, 1, 2, 3];

let Source = "LLVM's AMDGPUISelDAGToDAG.cpp" in {
  let Constants = [InRegister, Signs, [0], [0]], Operands = ["a", "b", "clamps", "scales"] in {
    let StandsFor = ["SelectVOP3ModsImpl", "SelectVOP3Mods", "SelectVOP3Mods0", "SelectVOP3OpSelMods"] in
    def : ComplexPatternMeaning<["SelectVOP3Mods", "SelectVOP3Mods0", "SelectVOP3OpSelMods"], [{
      d = with_modifiers(a, b)
      applies = is_float(a) || b == 0
    }]>;

    // It also finds the masks that do the same to an integer.
    let StandsFor = ["SelectVOP3ModsImpl", "SelectVOP3ModsNonCanonicalizing"] in
    def : ComplexPatternMeaning<["SelectVOP3ModsNonCanonicalizing"], [{
      d = with_modifiers(a, b)
      applies = is_float(a) || width(a) >= 32 || b == 0
    }]>;
  }

  foreach name = ["SelectVOP3NoMods", "SelectVOP3OMods", "SelectVOP3OpSel", "SelectVOP3PNoModsDOT", "SelectVOP3PNoModsF32"] in
    let Constants = [InRegister, [0], [0]], StandsFor = [name] in
    def : ComplexPatternMeaning<[name], [{ d = a }]>;

  let Constants = [InRegister, [8, 9, 10, 11]], StandsFor = ["SelectVOP3ModsImpl", "SelectVOP3PModsF32"] in
  def : ComplexPatternMeaning<["SelectVOP3PModsF32"], [{ d = with_modifiers(a, b) }]>;

  // Bits 2 and 3 choose the halves that become d[0] and d[1], and bits 0 and 1 negate those.
  let Constants = [InRegister, [8, 0, 4, 12, 9, 10, 11, 1, 2, 3, 5, 6, 7, 13, 14, 15]], Whole = true,
      StandsFor = ["SelectVOP3PMods", "SelectVOP3PModsDOT"] in
  def : ComplexPatternMeaning<["SelectVOP3PMods", "SelectVOP3PModsDOT"], [{
    if Count == 2 {
      for i in 0..2 { d[i] = negated_if(b[2 + i] ? a[1] : a[0], b[i]) }
      applies = (is_float(a[0]) || b & 3 == 0) && (width(T) < 64 || b & 12 == 8)
    } else {
      d = negated_if(a, b[0])
      applies = b == 8 || is_float(a) && b == 11
    }
  }]>;

  // Bit 3 says that the value is extended from a half, and bit 2 which half.
  foreach type = ["f16", "bf16"] in
    foreach extended = ["", "Ext"] in {
      defvar name = "SelectVOP3PMadMix" # !if(!eq(type, "bf16"), "BF16", "") # "Mods" # extended;
      let Constants = [InRegister, !if(!empty(extended), Signs, []<int>) # !range(8, 16)], RegisterBits = 32,
          StandsFor = ["SelectVOP3ModsImpl", "SelectVOP3PMadMixModsImpl", name] in
      def : ComplexPatternMeaning<[name],
          "d = with_modifiers(b[3] ? f32(reinterpret(" # type # ", u16(b[2] ? a >> 16 : a))) : reinterpret(f32, a), b)">;
    }
}
