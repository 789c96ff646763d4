// Turns opcodes into reals.

// The reals of one pseudo. An instruction that has a 32-bit encoding finds its
// VOP3 opcode at a fixed distance from that one.
multiclass EncodePseudo<Pseudo ps, Generation gen, int op, string mnemonic> {
  defvar suffix = "_"#!tolower(!cast<string>(gen));
  defvar isVector = !not(!or(ps.SOP1, ps.SOPP, ps.SOPK));
  defvar sources = !if(isVector, !size(!cast<VOP_Pseudo>(NAME).Pfl.SrcVTs), 0);
  defvar isLong = !and(ps.VOP3, !not(ps.VOP3P));
  defvar distance = !if(!not(isLong), 0, !cond(!cast<VOP_Pseudo>(NAME).IsSingle : 0, !eq(sources, 2) : 0x100,
                                               !eq(gen, GFX8) : 0x140, true : 0x180));
  // A larger opcode is too wide for its field, or is the start of another format.
  defvar largest = !cond(ps.SOP1 : 0xff, ps.SOPP : 0x7f, ps.SOPK : 0x1c, ps.VOP3P : 0x7f,
                         isLong : !sub(!if(!eq(gen, GFX6), 0x1ff, 0x3ff), distance), !le(sources, 1) : 0xff, true : 0x3d);
  if !gt(op, largest) then
    assert false, "the "#!tolower(!cast<string>(gen))#" opcode of "#mnemonic#" is "#op#", but its format has room for only 0 to "#largest;
  else if ps.SOP1 then
    def NAME#suffix : SOP1_Real<ps, gen, op, mnemonic>;
  else if ps.SOPP then
    def NAME#suffix : SOPP_Real<ps, gen, op, mnemonic>;
  else if ps.SOPK then
    def NAME#suffix : SOPK_Real64<ps, gen, op, mnemonic>;
  else {
    defvar vop = !cast<VOP_Pseudo>(NAME);
    if ps.VOP3P then
      def NAME#suffix : VOP3P_Real<vop, gen, op, mnemonic>;
    else if isLong then {
      if !eq(gen, GFX6) then
        def NAME#suffix : VOP3_Real_gfx6<vop, gen, !add(op, distance), mnemonic>;
      else
        def NAME#suffix : VOP3_Real<vop, gen, !add(op, distance), mnemonic>;
    } else if ps.DPP then {
      if !ne(gen, GFX6) then
        def NAME#suffix : VOP_DPP16_Real<vop, gen, op, mnemonic>;
      if !and(!ge(gen.Number, 10), !eq(vop.Pfl.DstVT.Size, 32)) then
        def NAME#"8"#suffix : VOP_DPP8_Real<vop, gen, op, mnemonic>;
    } else
      def NAME#suffix : VOP_e32_Real<vop, gen, op, mnemonic>;
  }
}

// Lets the assembler take an instruction's earlier name.
class MnemonicAlias<string from, string to, list<Predicate> predicates = []> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  list<Predicate> Predicates = predicates;
}

// Encodes every form and variant of the instruction that the defm is named
// after, in one generation. The mnemonic is the pseudo's unless one is given.
multiclass EncodeIn<Generation gen, int op, string mnemonic = ""> {
  defvar names = !foldl([]<string>, ["", "_t16", "_fake16"], earlier, variant,
                        earlier # !foreach(form, ["", "_e32", "_e64", "_dpp"], variant#form));
  foreach name = names in
    if !exists<Pseudo>(NAME#name) then {
      defvar ps = !cast<Pseudo>(NAME#name);
      defvar needsTrue16 = !ne(ps.True16Predicate, NotHasTrue16BitInsts);
      if !or(!eq(ps.True16Predicate, TruePredicate), !eq(needsTrue16, !ge(gen.Number, 11))) then {
        defm NAME#name : EncodePseudo<ps, gen, op, !if(!empty(mnemonic), ps.Mnemonic, mnemonic)>;
        if !not(!empty(mnemonic)) then
          def NAME#name#"_alias_"#gen : MnemonicAlias<ps.Mnemonic, mnemonic, [gen.Predicate]>;
      }
    }
}

// Takes an opcode for each generation that has the instruction: gfx6 covers
// gfx7, and gfx8 covers gfx9. From gfx12 on, the mnemonic is renamed if given.
multiclass Encode<int gfx6 = -1, int gfx8 = -1, int gfx10 = -1, int gfx11 = -1, int gfx12 = -1,
                  int gfx1250 = -1, int gfx13 = -1, string renamed = ""> {
  defvar generations = [GFX6, GFX8, GFX10, GFX11, GFX12, GFX1250, GFX13];
  defvar opcodes = [gfx6, gfx8, gfx10, gfx11, gfx12, gfx1250, gfx13];
  if !not(!or(!exists<Pseudo>(NAME), !exists<Pseudo>(NAME#"_e32"), !exists<Pseudo>(NAME#"_e64"),
              !exists<Pseudo>(NAME#"_t16_e64"))) then
    assert false, "there is no instruction "#NAME#" to encode";
  foreach i = !range(generations) in
    if !lt(opcodes[i], -1) then
      assert false, "an opcode of "#NAME#" is "#opcodes[i]#", but the only negative one is -1, for none";
    else if !ge(opcodes[i], 0) then
      defm "" : EncodeIn<generations[i], opcodes[i], !if(!ge(generations[i].Number, 12), renamed, "")>;
}
