package mcset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// A coding is what the bits of one kind of operand stand for, and how it is written.
type coding struct {
	name     string
	record   *tdparse.Record
	variants []mc.OperandType // the last applies to every processor
	format   string           // of the whole operand, with a %[n]s for each part; "" for the usual
	whole    bool             // it is one number, although it is declared with parts

	unknown  string // what C++ does to it that tdgen cannot, if anything
	reported bool
	fits     map[uint64]bool // whether a field with these bits can tell its registers apart
}

// usual returns the variant that applies unless the features choose another.
func (m *coding) usual() *mc.OperandType { return &m.variants[len(m.variants)-1] }

// when adds a variant of the usual type for some features.
func (m *coding) when(requires string, change func(*mc.OperandType)) {
	t := *m.usual()
	t.Requires = requires
	change(&t)
	m.variants = slices.Insert(m.variants, 0, t)
}

// define makes a type that no record has, unless it has been made.
func (x *extractor) define(name string, t mc.OperandType) *coding {
	if x.types[name] == nil {
		x.types[name] = &coding{name: name, variants: []mc.OperandType{t}}
	}
	return x.types[name]
}

func (x *extractor) reportUnknown(m *coding) {
	if m.unknown != "" && !m.reported {
		m.reported = true
		x.Inexact = append(x.Inexact, warning(m.record, "operand", fmt.Sprintf("the operand %s %s", m.record.Name(), m.unknown)))
	}
}

// A method is the C++ function that a record names, such as decodeSImmOperand<12>.
type method struct {
	name string
	args []int64
}

func methodOf(r *tdparse.Record, field string) method {
	name, args, _ := strings.Cut(r.Value(field).Text(), "<")
	m := method{name: name}
	for arg := range strings.SplitSeq(strings.TrimSuffix(args, ">"), ",") {
		if n, err := strconv.ParseInt(strings.TrimSpace(arg), 0, 16); err == nil {
			m.args = append(m.args, n)
		}
	}
	return m
}

// arg returns a template argument, or 0.
func (m method) arg(i int) int64 {
	if i < len(m.args) {
		return m.args[i]
	}
	return 0
}

// LLVM's targets name their C++ functions alike, and the names say what they do.
var (
	numberDecoder = regexp.MustCompile(`(?i)^decode([SU])\d*Imm\d*(NonZero)?(?:Operand)?(AndLslN|WithOffset|WithOffsetAndScale)?$`)
	plainPrinter  = regexp.MustCompile(`^(|printOperand|print[SU]\d*Imm(Operand)?)$`)
	signedName    = regexp.MustCompile(`(?i)(^|_|print)s\d*imm`)
	biasedName    = regexp.MustCompile(`(?i)plus|sub\d|minus`)
)

// codingOf reads an operand's record, or that of a register class.
func (x *extractor) codingOf(r *tdparse.Record) *coding {
	if m := x.codings[r]; m != nil {
		return m
	}
	m := &coding{name: r.Name(), record: r, variants: []mc.OperandType{{}}}
	x.codings[r] = m
	decoder, printer := methodOf(r, "DecoderMethod"), methodOf(r, "PrintMethod")
	decode, print := x.dialect.methods[decoder.name], x.dialect.methods[printer.name]

	class := cmp.Or(r.Value("RegClass").Record(), r)
	isRegister := r.IsA("RegisterOperand") || r.IsA("RegisterClass") || r.IsA("RegClassByHwMode") || r.IsA("PointerLikeRegClass")
	switch {
	case isRegister && class != r && decode == nil && print == nil && plainPrinter.MatchString(printer.name):
		m = x.codingOf(class)
		x.codings[r] = m
		return m
	case isRegister:
		x.readRegisters(m, class)
	case decode != nil:
	case decoder.name == "":
		m.usual().Signed = signedName.MatchString(r.Name()) || signedName.MatchString(printer.name)
		if print == nil && (isOffset(r) || !plainPrinter.MatchString(printer.name)) {
			m.usual().Kind = mc.KindRaw
		}
	case !readNumber(m, decoder):
		m.usual().Kind = mc.KindRaw
	}
	if decode != nil {
		decode(x, m, decoder)
	}
	if print != nil {
		print(x, m, printer)
	}
	switch {
	case m.unknown != "":
	case m.usual().Kind == mc.KindRaw:
		m.unknown = fmt.Sprintf("gets its meaning from C++ (%s), so tdgen writes its bits as <N>", cmp.Or(decoder.name, printer.name, "a fixup"))
	case print == nil && !plainPrinter.MatchString(printer.name) && m.usual().Kind != mc.KindOffset:
		m.unknown = fmt.Sprintf("is printed by C++ (%s), so its text may differ from LLVM's", printer.name)
	}
	x.types[m.name] = m
	return m
}

func (x *extractor) readRegisters(m *coding, class *tdparse.Record) {
	variants, err := x.classVariants(class)
	if err != nil {
		m.usual().Kind, m.unknown = mc.KindRaw, fmt.Sprintf("is written as <N>, since %v", err)
		return
	}
	m.variants = variants
	if x.dialect.registers != nil {
		x.dialect.registers(m)
	}
}

func isOffset(r *tdparse.Record) bool {
	return r.Value("OperandType").Text() == "OPERAND_PCREL" || r.Value("Type").Record().Name() == "OtherVT"
}

// readNumber reads the name of a decoder, and reports whether it is one of the usual.
func readNumber(m *coding, decoder method) bool {
	parts := numberDecoder.FindStringSubmatch(decoder.name)
	if parts == nil {
		return false
	}
	t := m.usual()
	t.Signed = strings.EqualFold(parts[1], "S")
	if parts[2] != "" {
		t.Min = 1
	}
	// After the width comes a bias or a shift. The encoder, which undoes it, says which.
	second := decoder.arg(1)
	switch {
	case strings.HasPrefix(parts[3], "WithOffset"):
		t.Bias, t.Scale = second, decoder.arg(2)
	case biasedName.MatchString(m.record.Value("EncoderMethod").Text()):
		t.Bias = second
	case second > 0:
		t.Scale = 1 << second
	}
	if t.Signed && isOffset(m.record) {
		t.Kind = mc.KindOffset
	}
	const widestShift = 32
	if t.Bias != 0 && t.Scale > 1 || t.Bias == 0 && (second < 0 || second > widestShift) {
		*t = mc.OperandType{}
		return false
	}
	return true
}

// fitted returns the meaning for a field that has some bits. That is a raw
// number if those bits of the registers' encodings do not tell them apart.
func (x *extractor) fitted(m *coding, mask uint64) *coding {
	if m.usual().Kind != mc.KindRegister {
		return m
	}
	fits, known := m.fits[mask]
	if !known {
		fits = x.distinguishes(*m.usual(), mask)
		if m.fits == nil {
			m.fits = map[uint64]bool{}
		}
		m.fits[mask] = fits
	}
	if fits {
		return m
	}
	raw := x.define(m.name+" bits", mc.OperandType{Kind: mc.KindRaw})
	raw.record, raw.unknown = m.record, "is written as <N>, since its registers have no distinct encodings"
	return raw
}

// orNone returns the meaning of a register in an address, where a 0 that is no
// register stands for none.
func (x *extractor) orNone(m *coding) *coding {
	t := *m.usual()
	isZero := func(reg mc.Reg) bool { return encodingOf(x.recs.Def(string(reg))) == 0 }
	if t.Kind != mc.KindRegister || len(m.variants) > 1 || len(t.Regs) < 2 || slices.ContainsFunc(t.Regs, isZero) {
		return m
	}
	t.Names = []mc.ValueName{{Bits: 0, Text: "0"}}
	optional := x.define(m.name+" or none", t)
	optional.record = m.record
	return optional
}

// constant returns the meaning of an operand whose bits the record fixes, or nil.
func (x *extractor) constant(m *coding, bits int64) *coding {
	name, t := fmt.Sprintf("%s %d", m.name, bits), m.usual()
	if t.Kind == mc.KindImmediate && len(t.Values) == 0 && !t.Signed {
		return x.define(name, mc.OperandType{Values: []int64{(bits + t.Bias) * cmp.Or(t.Scale, 1)}})
	}
	for _, reg := range t.Regs {
		if int64(encodingOf(x.recs.Def(string(reg)))) == bits {
			return x.define(name, mc.OperandType{Kind: mc.KindRegister, Regs: []mc.Reg{reg}})
		}
	}
	return nil
}

// isConstant reports whether an operand has one possible value, and so needs no bits.
func (m *coding) isConstant() bool { return len(m.usual().Regs) == 1 || len(m.usual().Values) == 1 }
