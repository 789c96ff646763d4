package instset

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// findReals returns the instructions that have an encoding, and indexes the pseudos.
func (x *extractor) findReals() []*tdparse.Record {
	var reals []*tdparse.Record
	for _, r := range x.recs.DerivedFrom("Instruction") {
		switch {
		case flag(r, "isPseudo"):
			if name := text(r, "PseudoInstr"); name != "" && x.pseudos[name] == nil {
				x.pseudos[name] = r
			}
		case !flag(r, "isCodeGenOnly") && r.Value("Inst").Kind() != tdparse.Missing && !isWaveSpelling(r):
			reals = append(reals, r)
			x.fillsUnusedSources = x.fillsUnusedSources || strings.HasPrefix(text(r, "PostEncoderMethod"), fillUnusedSources)
		}
	}
	return reals
}

// isWaveSpelling reports whether a record only repeats another with its implied
// vcc written out for one wave size. The other one serves for both.
func isWaveSpelling(r *tdparse.Record) bool {
	return flag(r, "isAsmParserOnly") && strings.Contains(text(r, "AsmString"), " vcc")
}

func isDecodeOnly(r *tdparse.Record) bool { return text(r, "AsmVariantName") == "NonParsable" }

// sibling turns the name of a real that names no pseudo into that of one that does.
var sibling = strings.NewReplacer("_dpp8", "_dpp", "_format", "", "_IMM_ci", "_IMM_si")

func (x *extractor) pseudoOf(real *tdparse.Record) *tdparse.Record {
	if pseudo := x.pseudos[text(real, "PseudoInstr")]; pseudo != nil {
		return pseudo
	}
	return x.pseudos[text(x.recs.Def(sibling.Replace(real.Name())), "PseudoInstr")]
}

// OpOf returns the operation of a pseudo, or of an instruction that has none.
func OpOf(r *tdparse.Record) isa.Op {
	if isBuiltinPseudo(r) {
		return isa.Op(strings.ToLower(text(r, "Mnemonic")))
	}
	if base := r.Value("BaseOpcode").Record(); base != nil && base.IsA("MIMGBaseOpcode") {
		return opNamed(base.Name())
	}
	for _, field := range [...]string{"Mnemonic", "AsmString"} {
		if mnemonic, _ := cutMnemonic(text(r, field)); mnemonic != "" {
			return opNamed(mnemonic)
		}
	}
	return opNamed(r.Name())
}

// isBuiltinPseudo reports whether a record is of the class in defs/, whose Mnemonic never names a variant.
func isBuiltinPseudo(r *tdparse.Record) bool { return r.IsA("Pseudo") && text(r, "Mnemonic") != "" }

func endsLikeAnEncoding(pseudo *tdparse.Record) bool {
	_, suffix := cutSuffix(text(pseudo, "Mnemonic"))
	return suffix != "" && isBuiltinPseudo(pseudo)
}

// variantWords are what LLVM adds to a name to tell the variants of one operation apart.
var variantWords = []string{
	"t16", "fake16", "nosdst", "pseudo", "opsel", "vop3", "e32", "e64", "e96", "dpp", "sdwa",
	"w32", "w64", "vgprcd", "twoaddr", "threeaddr", "nortn", "a16", "vbuffer",
}

func opNamed(name string) isa.Op {
	name = strings.Replace(strings.ToLower(name), "_op_sel", "_opsel", 1)
	// The rest of such a name is the formats of the two factors.
	if before, _, ok := strings.Cut(name, "_f8f6f4_"); ok {
		return isa.Op(before + "_f8f6f4")
	}
	for {
		i := strings.LastIndexByte(name, '_')
		if word := name[i+1:]; i < 0 || !slices.Contains(variantWords, word) && !strings.HasPrefix(word, "gfx") {
			return isa.Op(name)
		}
		name = name[:i]
	}
}

// cutMnemonic splits an instruction's text after its first word.
func cutMnemonic(asm string) (mnemonic, rest string) {
	asm = strings.TrimLeft(asm, " \t")
	if i := strings.IndexAny(asm, " \t${"); i >= 0 {
		return asm[:i], asm[i:]
	}
	return asm, ""
}

// cutSuffix splits a mnemonic before the suffix that names its encoding.
func cutSuffix(name string) (mnemonic, suffix string) {
	for _, suffix := range [...]string{"_e64_dpp", "_e32", "_e64", "_dpp", "_sdwa"} {
		if mnemonic, ok := strings.CutSuffix(name, suffix); ok {
			return mnemonic, suffix
		}
	}
	return name, ""
}

func mnemonicOf(r *tdparse.Record) string {
	word, _ := cutMnemonic(text(r, "AsmString"))
	mnemonic, _ := cutSuffix(word)
	return mnemonic
}

// operations returns the instruction's operation, or the two of a VOPD pair.
func (d *draft) operations() (first, second isa.Op) {
	if d.layout.Format == isa.FormatVOPD {
		// Only the record's name has the halves under their pseudos' names.
		x, y, _ := strings.Cut(strings.TrimPrefix(d.Real.Name(), "V_DUAL_"), "_X_")
		return opNamed("v_" + x), opNamed("v_" + y)
	}
	named := d.Pseudo
	if text(named, "Mnemonic") == "" {
		named = d.Real
	}
	op := OpOf(named)
	// gfx9 keeps some gfx8 operations, under this name, beside their successors.
	if strings.Replace(d.inst.Mnemonic, "_legacy", "", 1) == string(op) {
		return isa.Op(d.inst.Mnemonic), ""
	}
	return op, ""
}
