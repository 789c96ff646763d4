package builder

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// A method is the encodings of an operation that take one list of operands.
type method struct {
	op           isa.Op
	variant      *variant
	parameters   []parameter
	mnemonics    []string
	hasModifiers bool
	suffix       string
}

// A variant is some encodings of an operation whose operands differ from the usual ones.
type variant struct {
	suffix   string
	modifier string // the constant in package asm that selects them
	doc      string
}

var (
	usual      = &variant{}
	returning  = &variant{"Rtn", "Returning", ", and returns the old value"}
	toLDS      = &variant{"Lds", "LDS", ", which loads into LDS"}
	withStatus = &variant{"Tfe", "TFE", ", with one more register for its status"}
	noBase     = &variant{"Off", "", ", with a whole address in VGPRs and no scalar base"}
	// A global atomic may be both.
	returningNoBase = &variant{"RtnOff", "Returning", noBase.doc + returning.doc}
)

// A parameter is all that some encoding takes at one place in the text.
type parameter struct {
	name                   string
	role                   isa.Role
	kind                   string // of a number
	vgpr, agpr, sgpr       bool
	widths                 []int // in registers; 0 is a lane mask
	half, off, list, signs bool
	integers, floats       bool // constants
}

var syntaxWord = regexp.MustCompile(`\[[^]]*]|\$\d+|\boff\b`)

// methodsOf returns those of an instruction set, by operation. A VOPD pair is made of two calls, so it has none.
func methodsOf(t *isa.Tables) []*method {
	type key struct {
		op      isa.Op
		variant *variant
		count   int
	}
	var methods []*method
	byKey := map[key]*method{}
	for i := range t.Instructions {
		inst := &t.Instructions[i]
		if inst.DecodeOnly || inst.SecondOp != "" {
			continue
		}
		form := formOf(t, inst)
		if form.variant == withStatus && inst.Flags&isa.MayStore != 0 { // LLVM has such records, and its assembler refuses them
			continue
		}
		k := key{inst.Op, form.variant, len(form.parameters)}
		if byKey[k] == nil {
			byKey[k], methods = form, append(methods, form)
		} else {
			byKey[k].merge(form)
		}
	}
	slices.SortFunc(methods, func(a, b *method) int {
		return cmp.Or(cmp.Compare(a.op, b.op), cmp.Compare(a.variant.suffix, b.variant.suffix), len(a.parameters)-len(b.parameters))
	})
	for i, m := range methods {
		if m.suffix = m.variant.suffix; i > 0 && methods[i-1].op == m.op && methods[i-1].variant == m.variant {
			m.suffix += "With" + m.extra(methods[i-1])
		}
	}
	return methods
}

// extra names what a method takes that a shorter one does not.
func (m *method) extra(shorter *method) string {
	if len(m.parameters) == len(shorter.parameters)+1 {
		for _, p := range m.parameters {
			if !slices.ContainsFunc(shorter.parameters, func(q parameter) bool { return q.role == p.role }) && p.role != 0 {
				return p.role.String()
			}
		}
	}
	return strconv.Itoa(len(m.parameters))
}

func formOf(t *isa.Tables, inst *isa.Instruction) *method {
	l := &t.Layouts[inst.Layout]
	m := &method{op: inst.Op, variant: usual, mnemonics: []string{inst.Mnemonic}}
	lacksBase := false
	for _, word := range syntaxWord.FindAllString(l.Syntax, -1) {
		index, err := strconv.Atoi(word[1:])
		switch {
		case word == "off" && l.Format == isa.FormatGLOBAL:
			lacksBase = true
			continue
		case word == "off":
			m.parameters = append(m.parameters, parameter{off: true})
			continue
		case err != nil || index >= len(l.Operands):
			m.parameters = append(m.parameters, parameter{name: "vaddr", role: isa.Addr, list: true})
			continue
		}
		switch spec := &t.Operands[l.Operands[index]]; {
		case spec.Role != 0 && spec.Kind != "endpgm":
			m.parameters = append(m.parameters, parameterOf(t, spec))
		case spec.Role != 0:
		case spec.Const != 0 && spec.Kind == "cpol" && inst.Flags&isa.AtomicReturn != 0:
			m.variant, m.hasModifiers = returning, true
		case spec.Const != 0 && spec.Name == "lds" && !strings.Contains(string(inst.Op), "_lds"):
			m.variant, m.hasModifiers = toLDS, true
		case spec.Const != 0 && spec.Name == "tfe" && l.Format == isa.FormatMUBUF:
			m.variant, m.hasModifiers = withStatus, true
		default:
			m.hasModifiers = true
		}
	}
	if lacksBase && m.variant == returning {
		m.variant = returningNoBase
	} else if lacksBase {
		m.variant = noBase
	}
	return m
}

func parameterOf(t *isa.Tables, spec *isa.OperandSpec) parameter {
	p := parameter{name: spec.Name, role: spec.Role, signs: spec.Signs, off: spec.Kind == "exp-src"}
	if spec.Kind != "literal" && (spec.Class < 1 || spec.Class > len(t.RegClasses)) {
		p.kind = spec.Kind
		return p
	}
	isFloat := !slices.Contains([]isa.Type{0, isa.I16, isa.I32, isa.I64, isa.V2I16}, cmp.Or(spec.Holds, spec.Type))
	if spec.Inline || spec.Literal || spec.Kind == "literal" {
		p.integers, p.floats = !isFloat, isFloat
	}
	if spec.Kind != "literal" {
		class := &t.RegClasses[spec.Class-1]
		p.vgpr, p.agpr, p.widths = class.VGPRs > 0, class.AGPRs > 0, []int{class.Dwords}
		p.sgpr = class.SGPRs || len(class.Specials) > 0 && !p.vgpr && !p.agpr || spec.Kind == "fixed"
		p.half = class.Half || spec.Type == isa.I16 || spec.Type == isa.F16 || spec.Type == isa.BF16
	}
	return p
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (m *method) merge(other *method) {
	m.mnemonics, m.hasModifiers = union(m.mnemonics, other.mnemonics), m.hasModifiers || other.hasModifiers
	for i, q := range other.parameters {
		p := &m.parameters[i]
		if q.widths != nil && (p.widths == nil || p.name == "vcc") { // the more general of the two names
			p.name, p.role = q.name, q.role
		}
		*p = parameter{
			name: cmp.Or(p.name, q.name), role: cmp.Or(p.role, q.role), kind: cmp.Or(p.kind, q.kind), widths: union(p.widths, q.widths),
			vgpr: p.vgpr || q.vgpr, agpr: p.agpr || q.agpr, sgpr: p.sgpr || q.sgpr, half: p.half || q.half, off: p.off || q.off,
			list: p.list || q.list, signs: p.signs || q.signs, integers: p.integers || q.integers, floats: p.floats || q.floats,
		}
	}
}

// Types that are not package asm's own.
const (
	plainInt = "int"
	counts   = "...Count"
	anything = "Operand"
)

var (
	numberTypes = map[string]string{
		"branch": "Label", "hwreg": "HardwareRegister", "waitcnt": counts, "depctr": counts,
		"imm": plainInt, "signed": plainInt, "unsigned": plainInt, "smem-offset": plainInt,
	}
	// The operands of these are bits, which a float may stand for.
	movesBits = regexp.MustCompile(`_b(32|64)$`)

	// The second source of these is an integer, whatever its record says.
	takesInteger = regexp.MustCompile(`^v_(ldexp|cmpx?_class)_`)

	// The widths for which package asm has types.
	vgprWidths        = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32}
	agprWidths        = []int{1, 2, 3, 4, 6, 8, 16, 32}
	sgprWidths        = []int{1, 2, 3, 4, 8, 16}
	vectorWidths      = []int{1, 2, 3, 4, 8, 16, 32}
	accumulatorWidths = []int{2, 4, 8, 16, 32}
)

// typeOf returns the narrowest type in package asm that holds all that a parameter takes.
func (m *method) typeOf(p parameter) string {
	takesConstant, isVector := p.integers || p.floats || p.kind != "", p.vgpr || p.agpr
	constants := "Int"
	switch {
	case p.role == isa.Src1 && takesInteger.MatchString(string(m.op)):
	case p.floats && p.integers, !p.floats && p.integers && (p.signs || movesBits.MatchString(string(m.op))):
		constants = ""
	case p.floats || p.signs:
		constants = "Float"
	}
	width := -1
	if len(p.widths) == 1 {
		width = p.widths[0]
	}
	tuple := func(name string, widths []int, otherwise string) string {
		switch {
		case !slices.Contains(widths, width):
			return otherwise
		case width == 1:
			return name
		}
		return name + strconv.Itoa(width)
	}
	bits := strconv.Itoa(32 * width)
	switch {
	case p.kind != "" && p.widths == nil:
		return cmp.Or(numberTypes[p.kind], "Name")
	case p.widths == nil && takesConstant:
		return constants + "Constant"
	case slices.Contains(p.widths, 0):
		return "Mask"
	case p.off && p.sgpr && !isVector && width == 1:
		return "SGPROrOff"
	case p.off && !p.agpr && !p.sgpr && width == 1 && !p.list:
		return "VGPROrOff"
	case p.off && !p.agpr && !p.sgpr && slices.Equal(p.widths, []int{1, 2}) && !p.list:
		return "BufferAddress"
	case p.list || !p.sgpr && !takesConstant && (p.off || width < 0):
		return "Vectors"
	case width < 0 || p.off || p.agpr && p.sgpr || !isVector && !p.sgpr:
		return anything
	case !isVector && takesConstant && width <= 2:
		return "Scalar" + constants + "Src" + bits
	case !isVector && width <= 2 && p.role != isa.SAddr:
		return "Scalar" + bits
	case !isVector:
		return tuple("SGPR", sgprWidths, anything)
	case takesConstant && (p.agpr || width > 2):
		return tuple("Accumulator", accumulatorWidths, anything)
	case (takesConstant || p.sgpr || p.signs) && width <= 2 && p.half:
		return cmp.Or(constants, "Int") + "Src16"
	case (takesConstant || p.sgpr || p.signs) && width <= 2:
		return constants + "Src" + bits
	case p.sgpr:
		return anything
	case p.vgpr && p.agpr:
		return tuple("Vector", vectorWidths, "Vectors")
	case p.agpr:
		return tuple("AGPR", agprWidths, "Vectors")
	case p.half && width == 1:
		return "HalfOrVGPR"
	}
	return tuple("VGPR", vgprWidths, "Vectors")
}
