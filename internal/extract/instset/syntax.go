package instset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// keywords are the words in an AsmString that are modifiers which are always set.
var keywords = []string{"offen", "idxen", "addr64", "tfe", "lds", "gds", "done", "row_en"}

// A syntaxWriter turns an AsmString into a Layout's Syntax, and adds a slot for each operand in it.
type syntaxWriter struct {
	*draft
	out        []byte
	impliesVCC bool // LLVM's printer adds vcc where the AsmString has none
}

func (d *draft) readSyntax() error {
	asm := strings.Join(strings.Fields(withoutBraces(text(d.Real, "AsmString"))), " ")
	// LLVM's printer moves the format, and prints an attribute with its channel.
	asm = strings.Replace(asm, ",$format $soffset", ", $soffset$format", 1)
	asm = strings.Replace(asm, "$attr$attrchan", "$attr", 1)
	if channel := d.operand("attrchan"); channel != nil {
		channel.placed = true
	}
	word, rest := cutMnemonic(asm)
	_, d.inst.Suffix = cutSuffix(word)
	w := syntaxWriter{draft: d, impliesVCC: !strings.Contains(rest, " vcc") && !strings.Contains(rest, "$sdst")}
	if w.implies(isa.FormatVOPC, isa.WritesVCC) {
		w.write(" ")
		w.add(d.vccSpec(isa.SDst))
		w.write(",")
	}
	for rest != "" {
		n := 1 + wordLength(rest[1:])
		switch {
		case rest[0] == '$':
			if err := w.addOperand(rest[1:n]); err != nil {
				return err
			}
		case wordLength(rest) > 0:
			w.addWord(rest[:n])
		default:
			n = 1
			w.write(rest[:n])
		}
		rest = rest[n:]
	}
	d.layout.Syntax = strings.TrimRight(string(w.out), " ")
	return nil
}

func wordLength(s string) int {
	for i, c := range []byte(s) {
		if c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(s)
}

// withoutBraces resolves {a|b} to a, and ${name} to $name.
func withoutBraces(asm string) string {
	var out strings.Builder
	for {
		before, inside, found := strings.Cut(asm, "{")
		if !found {
			return out.String() + asm
		}
		inside, asm, _ = strings.Cut(inside, "}")
		first, _, _ := strings.Cut(inside, "|")
		out.WriteString(before + first)
	}
}

func (w *syntaxWriter) write(s string) { w.out = append(w.out, s...) }

func (w *syntaxWriter) implies(format isa.Format, effect isa.Flags) bool {
	return w.impliesVCC && w.layout.Format == format && w.inst.Flags&effect != 0
}

func (w *syntaxWriter) add(s isa.OperandSpec) {
	if n := len(w.out) - 1; s.Role == 0 && n >= 0 && w.out[n] == ' ' {
		w.out = w.out[:n]
	}
	w.out = strconv.AppendInt(append(w.out, '$'), int64(len(w.slots)), 10)
	w.slots = append(w.slots, s)
}

func (w *syntaxWriter) addWord(word string) {
	switch {
	case word == "vcc" && slices.ContainsFunc(w.slots, func(s isa.OperandSpec) bool { return s.Role == isa.Src0 }):
		w.add(w.vccSpec(isa.Src2))
	case word == "vcc":
		w.add(w.vccSpec(isa.SDst))
	case word == "m0":
		class := isa.RegClass{Name: "M0", Dwords: 1, Specials: []string{word}}
		w.add(isa.OperandSpec{Name: word, Kind: "fixed", Role: isa.Src0, Const: isa.M0, Class: w.classIndex(class), Read: true})
	case slices.Contains(keywords, word):
		w.add(isa.OperandSpec{Name: word, Kind: "flag", Const: 1})
	default:
		w.write(word)
	}
}

func (w *syntaxWriter) addOperand(name string) error {
	o := w.operand(name)
	if o != nil && o.category == sourceMods {
		o.placed = true
		o = w.operand(strings.TrimSuffix(name, modsSuffix))
	}
	if o == nil || o.category == sourceMods {
		return fmt.Errorf("its AsmString has $%s, which is not an operand", name)
	}
	o.placed = true
	if o.category >= immediate {
		return w.addNumber(o)
	}
	s, err := w.registerSpec(o)
	if o == w.operands[0] && (o.print == "printVOPDst" || o.print == "printVINTRPDst") {
		w.inst.Suffix += w.suffix()
		w.write(" ")
	}
	w.add(s)
	switch {
	case s.Role == isa.Dst && w.implies(isa.FormatVOP2, isa.WritesVCC):
		w.write(", ")
		w.add(w.vccSpec(isa.SDst))
	case s.Role == isa.Src1 && w.implies(isa.FormatVOP2, isa.ReadsVCC):
		w.write(", ")
		w.add(w.vccSpec(isa.Src2))
	}
	return err
}

func (w *syntaxWriter) addNumber(o *operand) error {
	s := w.numberSpec(o)
	switch {
	case s.Bits == nil && o.category == immediate:
		return droppedError(o.name)
	case s.Bits == nil && s.Const == 0:
		w.Dropped = append(w.Dropped, o.name)
		return nil
	case s.Kind == "exp-target":
		w.write(" ")
	}
	w.add(s)
	return nil
}

// suffix returns what LLVM prints before a vector instruction's result to name the encoding.
func (d *draft) suffix() string {
	dpp := d.inst.Flags&(isa.DPP16|isa.DPP8) != 0
	single := flag(d.Real, "IsSingle") || d.Real.Value("IsSingle").Kind() == tdparse.Missing
	switch format := d.layout.Format; {
	case format == isa.FormatVINTRP && d.generation >= 8:
		return "_e32"
	case dpp && d.is("VOP3"):
		return "_e64_dpp"
	case dpp:
		return "_dpp"
	case d.inst.Flags&isa.SDWA != 0:
		return "_sdwa"
	case single:
		return ""
	case d.is("VOP3"):
		return "_e64"
	}
	return "_e32"
}
