package instset

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// A category says how an operand takes part in an instruction.
type category uint8

const (
	register   category = iota // a register, or a constant in its place
	literal                    // a constant that always follows the instruction
	immediate                  // a number with a place in the text
	modifier                   // a number with a name
	sourceMods                 // the bits that go with a source
)

// An operandType is what an operand's def says, whatever the instruction.
type operandType struct {
	category category
	kind     string // the OperandSpec.Kind
	field    string // of a modifier, if it is not the operand's name
	print    string // the PrintMethod
	err      error

	class           isa.RegClass
	constant        isa.Type
	inline, literal bool
	initial         int64
}

// printMethods gives the kind of number that each of LLVM's printers stands for.
var printMethods = map[string]operandType{
	"printOperand":           {category: immediate, kind: "imm"},
	"printU16ImmOperand":     {category: immediate, kind: "unsigned"},
	"printU32ImmOperand":     {category: immediate, kind: "unsigned"},
	"printSMRDOffset8":       {category: immediate, kind: "smem-offset"},
	"printSMRDLiteralOffset": {category: immediate, kind: "smem-offset"},
	"printSMEMOffset":        {category: immediate, kind: "smem-offset"},
	"printEndpgm":            {category: immediate, kind: "endpgm"},
	"printSWaitCnt":          {category: immediate, kind: "waitcnt"},
	"printDepCtr":            {category: immediate, kind: "depctr"},
	"printSDelayALU":         {category: immediate, kind: "delay"},
	"printWaitEvent":         {category: immediate, kind: "wait-event"},
	"printHwreg":             {category: immediate, kind: "hwreg"},
	"printSendMsg":           {category: immediate, kind: "sendmsg"},
	"printGPRIdxMode":        {category: immediate, kind: "gpr-idx"},
	"printExpTgt":            {category: immediate, kind: "exp-target"},
	"printInterpSlot":        {category: immediate, kind: "interp-slot"},
	"printInterpAttr":        {category: immediate, kind: "interp-attr"},
	"printInterpAttrChan":    {category: immediate, kind: "interp-attr"},

	"printOffset":          {category: modifier, kind: "offset"},
	"printFlatOffset":      {category: modifier, kind: "flat-offset"},
	"printSMEMOffsetMod":   {category: modifier, kind: "named-smem-offset"},
	"printSwizzle":         {category: modifier, kind: "swizzle"},
	"printCPol":            {category: modifier, kind: "cpol"},
	"printFORMAT":          {category: modifier, kind: "format"},
	"printDim":             {category: modifier, kind: "dim"},
	"printR128A16":         {category: modifier, kind: "r128"},
	"printOModSI":          {category: modifier, kind: "omod"},
	"printOpSel":           {category: modifier, kind: "array", field: "op_sel"},
	"printOpSelHi":         {category: modifier, kind: "array", field: "op_sel_hi"},
	"printNegLo":           {category: modifier, kind: "array", field: "neg_lo"},
	"printNegHi":           {category: modifier, kind: "array", field: "neg_hi"},
	"printDPPCtrl":         {category: modifier, kind: "dpp-ctrl"},
	"printDPP8":            {category: modifier, kind: "dpp8"},
	"printDppBoundCtrl":    {category: modifier, kind: "bound-ctrl"},
	"printDppFI":           {category: modifier, kind: "int"},
	"printSDWADstSel":      {category: modifier, kind: "sdwa-sel"},
	"printSDWASrc0Sel":     {category: modifier, kind: "sdwa-sel"},
	"printSDWASrc1Sel":     {category: modifier, kind: "sdwa-sel"},
	"printSDWADstUnused":   {category: modifier, kind: "sdwa-unused"},
	"printBLGP":            {category: modifier, kind: "int"},
	"printBitOp3":          {category: modifier, kind: "bitop3"},
	"printIndexKey8bit":    {category: modifier, kind: "int", field: "index_key"},
	"printIndexKey16bit":   {category: modifier, kind: "int", field: "index_key"},
	"printIndexKey32bit":   {category: modifier, kind: "int", field: "index_key"},
	"printMatrixAFMT":      {category: modifier, kind: "matrix-fmt"},
	"printMatrixBFMT":      {category: modifier, kind: "matrix-fmt"},
	"printMatrixAScale":    {category: modifier, kind: "matrix-scale"},
	"printMatrixBScale":    {category: modifier, kind: "matrix-scale"},
	"printMatrixAScaleFmt": {category: modifier, kind: "matrix-scale-fmt"},
	"printMatrixBScaleFmt": {category: modifier, kind: "matrix-scale-fmt"},

	// LLVM 19 names a printer where later versions say how to print.
	"printOffset0":     {category: modifier, kind: "int"},
	"printOffset1":     {category: modifier, kind: "int"},
	"printCBSZ":        {category: modifier, kind: "int"},
	"printABID":        {category: modifier, kind: "int"},
	"printByteSel":     {category: modifier, kind: "int"},
	"printDMask":       {category: modifier, kind: "hex"},
	"printDppRowMask":  {category: modifier, kind: "hex-always", initial: 0xf},
	"printDppBankMask": {category: modifier, kind: "hex-always", initial: 0xf},
	"printWaitEXP":     {category: modifier, kind: "int-always", field: "wait_exp"},
	"printWaitVDST":    {category: modifier, kind: "int-always", field: "wait_vdst"},
	"printWaitVAVDst":  {category: modifier, kind: "int-always", field: "wait_va_vdst"},
	"printWaitVMVSrc":  {category: modifier, kind: "int-always", field: "wait_vm_vsrc"},

	// The built-in definitions name a printer here, and LLVM says how to print.
	"printClamp0": {category: modifier, kind: "flag"},
}

// constantTypes is keyed by the end of an OperandType. Pairs of 32 and 64 bits
// read a constant as one element does.
var constantTypes = map[string]isa.Type{
	"INT16": isa.I16, "INT32": isa.I32, "INT64": isa.I64, "V2INT16": isa.V2I16, "V2INT32": isa.I32, "V2INT64": isa.I64,
	"FP16": isa.F16, "FP32": isa.F32, "FP64": isa.F64, "V2FP16": isa.V2F16, "V2FP32": isa.F32, "V2FP64": isa.F64,
	"BF16": isa.BF16, "V2BF16": isa.V2BF16, "V2FP16_SPLAT": isa.V2F16Splat,
}

var literalTypes = map[string]isa.Type{"OPERAND_KIMM16": isa.F16, "OPERAND_KIMM32": isa.F32, "OPERAND_KIMM64": isa.F64}

var (
	sourceType = regexp.MustCompile(`^OPERAND_REG_(IMM|IMM_NOINLINE|INLINE_A?C)_((?:V2)?(?:INT|FP|BF)\d+(?:_SPLAT)?)(?:_DEFERRED)?$`)
	anySource  = regexp.MustCompile(`^FP\d+InputMods$`) // modifiers whose parser takes a literal
	namedBit   = regexp.MustCompile(`printNamedBit\(.*"(\w+)"\)`)
	namedInt   = regexp.MustCompile(`printNamedInt\(.*"(\w+)", (true|false), (true|false)\)`)
)

func (x *extractor) typeOf(def *tdparse.Record) *operandType {
	t := x.types[def]
	if t == nil {
		t = new(operandType)
		switch class := def.Value("RegClass").Record(); {
		case class != nil:
			t.err = x.readRegisterType(t, def, class)
		case def.IsA("RegisterClass") || def.IsA("RegClassByHwMode"):
			t.err = x.readRegisterType(t, def, def)
		default:
			t.err = t.readNumberType(def)
		}
		t.print = text(def, "PrintMethod")
		x.types[def] = t
	}
	return t
}

func (x *extractor) readRegisterType(t *operandType, def, class *tdparse.Record) (err error) {
	t.kind = "reg"
	switch printer, typ := text(def, "PrintMethod"), text(def, "OperandType"); {
	case typ == "OPERAND_SDWA_VOPC_DST":
		t.kind = "sdwa-dst"
	case text(def, "DecoderMethod") == "decodeOperandVOPDDstY":
		t.kind = "dual-dst"
	case strings.HasPrefix(printer, "printExpSrc"):
		t.kind = "exp-src"
	case !plainRegisterPrinters[printer]:
		return fmt.Errorf("unknown kind of operand %s, printed by %s", def.Name(), printer)
	case typ != "" && typ != "OPERAND_REGISTER":
		m := sourceType.FindStringSubmatch(typ)
		if m == nil || constantTypes[m[2]] == 0 {
			return fmt.Errorf("unknown kind of operand %s, of type %s", def.Name(), typ)
		}
		t.constant, t.inline, t.literal = constantTypes[m[2]], m[1] != "IMM_NOINLINE", strings.HasPrefix(m[1], "IMM")
		if text(def, "EncoderMethod") == "getSDWASrcEncoding" {
			t.kind = "sdwa-src"
		}
	}
	t.class, err = x.regClassOf(class, strings.Contains(def.Name(), "Align1"))
	return err
}

var plainRegisterPrinters = map[string]bool{
	"": true, "printOperand": true, "printRegularOperand": true,
	"printVOPDst": true, "printVINTRPDst": true, "printAVLdSt32Align2RegOp": true,
}

func (t *operandType) readNumberType(def *tdparse.Record) error {
	printer, typ, decoder := text(def, "PrintMethod"), text(def, "OperandType"), text(def, "DecoderMethod")
	known, isKnown := printMethods[printer]
	bit, named := namedBit.FindStringSubmatch(printer), namedInt.FindStringSubmatch(printer)
	switch {
	case typ == "OPERAND_INPUT_MODS":
		t.category, t.literal = sourceMods, anySource.MatchString(def.Name())
	case literalTypes[typ] != 0:
		*t = operandType{category: literal, kind: "literal", constant: literalTypes[typ]}
	case typ == "OPERAND_INLINE_SPLIT_BARRIER_INT32":
		*t = operandType{kind: "reg", class: isa.RegClass{Name: "none", Dwords: 1}, constant: isa.I32, inline: true}
	case typ == "OPERAND_PCREL":
		*t = operandType{category: immediate, kind: "branch"}
	case decoder == "decodeVersionImm":
		*t = operandType{category: immediate, kind: "version"}
	case decoder == "decodeDpp8FI":
		*t = operandType{category: modifier, kind: "dpp8-fi"}
	case def.Name() == "s16imm":
		*t = operandType{category: immediate, kind: "signed"}
	case named != nil && decoder == "decodeSMEMOffset":
		*t = printMethods["printSMEMOffsetMod"]
	case named != nil:
		*t = operandType{category: modifier, kind: namedIntKinds[[2]string(named[2:])], field: named[1]}
		t.initial, _ = strconv.ParseInt(text(def, "DefaultValue"), 0, 64) // C++ may stand for zero
	case bit != nil:
		*t = operandType{category: modifier, kind: "flag", field: bit[1]}
	case isKnown:
		*t = known
	default:
		return fmt.Errorf("unknown kind of operand %s, printed by %s", def.Name(), printer)
	}
	return nil
}

// namedIntKinds is keyed by whether a number is printed in hexadecimal, and whether always.
var namedIntKinds = map[[2]string]string{
	{"false", "false"}: "int", {"false", "true"}: "int-always",
	{"true", "false"}: "hex", {"true", "true"}: "hex-always",
}
