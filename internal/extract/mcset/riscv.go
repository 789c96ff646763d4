package mcset

import (
	"debug/elf"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
)

// This file is all that RISC-V's records leave to C++. It turns that into data,
// so neither the run time nor a generated package has any code for RISC-V.
var riscv = dialect{
	machines:         []elf.Machine{elf.EM_RISCV},
	object:           riscvObject,
	classIsWidth:     true,
	littleEndianCode: always,

	// The embedded base has only 16 integer registers.
	registers: func(m *coding) {
		if regs := m.usual().Regs; regs[0][0] == 'X' && len(regs) > 8 {
			m.when("e", func(t *mc.OperandType) { t.Limit = 16 })
		}
	},

	methods: map[string]func(*extractor, *coding, method){
		"decodeUImmOperandGE":    func(_ *extractor, m *coding, f method) { m.usual().Min = uint64(f.arg(1)) },
		"decodeUImmPlus1Operand": typed(mc.OperandType{Bias: 1}),
		"decodeUImmPlus1OperandGE": func(_ *extractor, m *coding, f method) {
			m.usual().Bias, m.usual().Min = 1, uint64(f.arg(1)-1)
		},
		"decodeUImmLog2XLenOperand":        shiftAmount(0),
		"decodeUImmLog2XLenNonZeroOperand": shiftAmount(1),

		"decodeImmThreeOperand":  typed(mc.OperandType{Values: []int64{3}}),
		"decodeImmFourOperand":   typed(mc.OperandType{Values: []int64{4}}),
		"decodeUImmSlistOperand": typed(mc.OperandType{Values: []int64{0, 1, 2, 4, 8, 16, 15, 31}}),
		"decodeImmZibiOperand":   typed(mc.OperandType{Values: append([]int64{-1}, span(1, 32)...)}),
		"decodeCLUIImmOperand":   typed(mc.OperandType{Values: append(span(0, 32), span(1<<20-32, 1<<20)...), Min: 1}),

		"decodeFRMArg":      typed(mc.OperandType{}),
		"decodeRTZArg":      typed(mc.OperandType{Min: 1, Limit: 2}),
		"printFRMArg":       named(true, append(roundingModes(), mc.ValueName{Bits: 7})),
		"printFRMArgLegacy": named(true, append([]mc.ValueName{{Bits: 0}}, roundingModes()...)),
		"printFenceArg":     named(true, fenceSets()),
		"printFPImmOperand": named(true, floatConstants()),
		"printVMaskReg":     named(true, []mc.ValueName{{Bits: 0, Text: ", v0.t"}, {Bits: 1}}),
		"printVTypeI":       named(false, vectorTypes()),

		"printCSRSystemRegister": controlRegisters,
		"printZeroOffsetMemOp":   func(_ *extractor, m *coding, _ method) { m.format = "(%s)" },
		"printRegReg":            func(_ *extractor, m *coding, _ method) { m.format = "%[2]s(%[1]s)" },

		"decodeZcmpRlist":     savedRegisters(listOfRA),
		"decodeXqccmpRlistS0": savedRegisters(listOfRA + 1),
		"printRegList":        named(true, registerLists()),
		"printStackAdj":       stackAdjustment(1),
		"printNegStackAdj":    stackAdjustment(-1),
	},
}

func span(from, to int64) (values []int64) {
	for ; from < to; from++ {
		values = append(values, from)
	}
	return values
}

func shiftAmount(least uint64) func(*extractor, *coding, method) {
	return func(_ *extractor, m *coding, _ method) {
		m.usual().Min = least
		m.when("-64bit", func(t *mc.OperandType) { t.Limit = 32 })
	}
}

func roundingModes() []mc.ValueName { return numbered(", ", "rne rtz rdn rup rmm - - dyn") }

func fenceSets() []mc.ValueName {
	return numbered("", "0 w r rw o ow or orw i iw ir irw io iow ior iorw")
}

// floatConstants are those that Zfa's fli loads.
func floatConstants() []mc.ValueName {
	return numbered("", `-1.0 min 1.52587890625e-05 3.0517578125e-05 0.00390625 0.0078125 0.0625 0.125
		0.25 0.3125 0.375 0.4375 0.5 0.625 0.75 0.875 1.0 1.25 1.5 1.75 2.0 2.5 3.0 4.0
		8.0 16.0 128.0 256.0 32768.0 65536.0 inf nan`)
}

// vectorTypes names each vtype that is not reserved.
func vectorTypes() (names []mc.ValueName) {
	for _, width := range numbered("e", "8 16 32 64") {
		for _, group := range numbered("m", "1 2 4 8 - f8 f4 f2") {
			for _, tail := range numbered("t", "u a") {
				for _, mask := range numbered("m", "u a") {
					bits := mask.Bits<<7 | tail.Bits<<6 | width.Bits<<3 | group.Bits
					rest := fmt.Sprintf(", %s, %s, %s", group.Text, tail.Text, mask.Text)
					names = append(names, mc.ValueName{Bits: bits, Text: width.Text + rest}, mc.ValueName{
						Bits: 1<<8 | bits, Text: width.Text + "alt" + rest,
						Requires: "experimental-zvfbfa|experimental-zvfofp8min|xsfvfbfexp16e",
					})
				}
			}
		}
	}
	return names
}

var qualifiedFeature = regexp.MustCompile(`RISCV::(\w+)`)

// controlRegisters names the CSRs. Old and other names come last, so that they are only parsed.
func controlRegisters(x *extractor, m *coding, _ method) {
	var current, others []mc.ValueName
	for _, r := range x.inSourceOrder("SysReg") {
		var features []string
		for _, match := range qualifiedFeature.FindAllStringSubmatch(r.Value("FeaturesRequired").Text(), -1) {
			if name := featureName(x.recs.Def(match[1])); name != "" {
				features = append(features, name)
			}
		}
		if r.Value("isRV32Only").Bool() {
			features = append(features, "-64bit")
		}
		encoding, _ := r.Value("Encoding").Int()
		name := mc.ValueName{Bits: uint64(encoding), Text: r.Value("Name").Text(), Requires: allOf(features)}
		if r.Value("isAltName").Bool() || r.Value("isDeprecatedName").Bool() {
			others = append(others, name)
		} else {
			current = append(current, name)
		}
	}
	m.usual().Names = append(current, others...)
}

// The lists that a push saves run from {ra} to {ra, s0-s11}. None ends at s10.
const listOfRA, listOfAll = 4, 15

func savedCount(list int) int {
	if list == listOfAll {
		return 13
	}
	return max(list-listOfRA+1, 0)
}

func savedRegisters(least uint64) func(*extractor, *coding, method) {
	return func(_ *extractor, m *coding, _ method) {
		m.usual().Min = least
		m.when("e", func(t *mc.OperandType) { t.Limit = listOfRA + 3 })
	}
}

func registerLists() []mc.ValueName {
	names := []mc.ValueName{{Bits: listOfRA, Text: "{ra}"}, {Bits: listOfRA + 1, Text: "{ra, s0}"}}
	for list := listOfRA + 2; list <= listOfAll; list++ {
		names = append(names, mc.ValueName{Bits: uint64(list), Text: "{ra, s0-s" + strconv.Itoa(savedCount(list)-2) + "}"})
	}
	return names
}

// stackAdjustment is the field plus the room that the list needs, in whole units of 16 bytes.
func stackAdjustment(sign int64) func(*extractor, *coding, method) {
	room := func(registerSize int) (sizes []int64) {
		for list := range listOfAll + 1 {
			sizes = append(sizes, int64(savedCount(list)*registerSize+15)/16*16)
		}
		return sizes
	}
	return func(_ *extractor, m *coding, _ method) {
		m.usual().Scale, m.usual().BiasByFirst = sign, room(4)
		m.when("64bit", func(t *mc.OperandType) { t.BiasByFirst = room(8) })
	}
}

var (
	archString       = regexp.MustCompile(`rv(?:32|64)([ie]\w*)\x00`)
	extensionVersion = regexp.MustCompile(`\d+p\d+$`)
)

// riscvObject reads the extensions from a file's flags and attributes.
func riscvObject(s *Set, f *elf.File, data []byte) (cpu string, attrs []string) {
	const usesCompressed = 1
	cpu = "generic-rv32"
	if f.Class == elf.ELFCLASS64 {
		cpu = "generic-rv64"
	}
	if flagsOf(f, data)&usesCompressed != 0 {
		attrs = append(attrs, "+zca")
	}
	section := f.Section(".riscv.attributes")
	if section == nil || section.Offset > uint64(len(data)) {
		return cpu, attrs
	}
	attributes := data[section.Offset:]
	return cpu, append(attrs, s.riscvExtensions(string(attributes[:min(section.FileSize, uint64(len(attributes)))]))...)
}

// riscvExtensions returns the features of the first architecture in some text, such as "rv32i2p1_m2p0\x00".
func (s *Set) riscvExtensions(text string) (attrs []string) {
	arch := archString.FindStringSubmatch(text)
	if arch == nil {
		return nil
	}
	for extension := range strings.SplitSeq(arch[1], "_") {
		extension = extensionVersion.ReplaceAllString(extension, "")
		for _, feature := range []string{extension, "experimental-" + extension} {
			if _, known := s.Descriptions[feature]; known {
				attrs = append(attrs, "+"+feature)
			}
		}
	}
	return attrs
}
