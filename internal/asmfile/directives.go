package asmfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type directive func(*assembler, *scanner)

var directives = map[string]directive{
	".text": sectionNamed(".text"), ".data": sectionNamed(".data"), ".rodata": sectionNamed(".rodata"), ".bss": sectionNamed(".bss"),
	".section": (*assembler).enterSection, ".pushsection": (*assembler).pushSection, ".popsection": (*assembler).popSection,

	".set": (*assembler).set, ".equ": (*assembler).set, ".type": (*assembler).setType, ".size": (*assembler).setSize,
	".comm": (*assembler).common, ".lcomm": (*assembler).common,

	".byte": integers(1), ".short": integers(2), ".2byte": integers(2), ".long": integers(4), ".int": integers(4),
	".4byte": integers(4), ".quad": integers(8), ".8byte": integers(8), ".float": floats(32), ".double": floats(64),
	".ascii": text(""), ".asciz": text("\x00"), ".string": text("\x00"), ".uleb128": leb128(false), ".sleb128": leb128(true),
	".zero": (*assembler).space, ".space": (*assembler).space, ".skip": (*assembler).space, ".fill": (*assembler).fill,
	".p2align": align(true, 1), ".p2alignl": align(true, 4), ".balign": align(false, 1), ".align": align(false, 1),

	".amdgcn_target": (*assembler).checkTarget, ".amd_amdgpu_isa": (*assembler).checkTarget,
	".amdhsa_kernel":              (*assembler).kernelDescriptor,
	".amdhsa_code_object_version": func(a *assembler, s *scanner) { a.Version = int(a.number(s, 2, 255)) },
	".amdgpu_metadata":            func(a *assembler, s *scanner) { a.Metadata = append(a.Metadata, s.Statement) },
}

// isInert reports whether a directive has no bearing on what is loaded. An unknown one could, so it is refused.
func isInert(name string) bool {
	return slices.Contains([]string{".addrsig", ".addrsig_sym", ".file", ".global", ".globl", ".hidden", ".ident", ".loc", ".local", ".prefalign", ".protected", ".weak"}, name) ||
		slices.ContainsFunc([]string{".cfi_", ".amdgcn_", ".amdgpu_", ".amd_", ".hsa_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func sectionNamed(name string) directive {
	return func(a *assembler, _ *scanner) { a.switchTo(name, "") }
}

// Flags are "ax", or in an older form #alloc,#execinstr.
var sectionSyntax = regexp.MustCompile(`^\s*("[^"]*"|[^\s,]+)\s*(?:,\s*"([^"]*)")?`)

func (a *assembler) enterSection(s *scanner) {
	rest := s.Text[s.position:]
	m := sectionSyntax.FindStringSubmatch(rest)
	if m == nil {
		s.unexpected("the name of a section")
		return
	}
	flags := m[2]
	for word, flag := range map[string]string{"#alloc": "a", "#execinstr": "x"} {
		if strings.Contains(rest, word) {
			flags += flag
		}
	}
	a.switchTo(strings.Trim(m[1], `"`), flags)
	s.skipRest()
}

func (a *assembler) pushSection(s *scanner) {
	a.pushed = append(a.pushed, a.section)
	a.enterSection(s)
}

func (a *assembler) popSection(s *scanner) {
	if len(a.pushed) == 0 {
		s.fail(0, ".popsection has no .pushsection")
		return
	}
	a.section, a.pushed = a.pushed[len(a.pushed)-1], a.pushed[:len(a.pushed)-1]
}

func (a *assembler) set(s *scanner) {
	at, name := s.peek().at, s.name()
	if !s.accept("=") {
		s.expect(",")
	}
	if definition := a.expression(s); a.lookUp(name).Section != nil {
		s.fail(at, "%s is already a label", name)
	} else if s.fault == nil {
		a.assign(name, definition)
	}
}

func (a *assembler) setType(s *scanner) {
	symbol := a.lookUp(s.name())
	switch kind := strings.ToLower(s.Text[s.position:]); {
	case strings.Contains(kind, "func"):
		symbol.Type = elf.STT_FUNC
	case strings.Contains(kind, "object"):
		symbol.Type = elf.STT_OBJECT
	}
	s.skipRest()
}

func (a *assembler) setSize(s *scanner) {
	symbol := a.lookUp(s.name())
	s.expect(",")
	size := a.expression(s)
	a.later(func() *Error {
		// An excerpt may lack the label that ends a function, and nothing needs the size.
		if n, err := size.number(); err == nil && n > 0 {
			symbol.Size = int(n)
		}
		return nil
	})
}

func (a *assembler) common(s *scanner) {
	name := s.name()
	s.expect(",")
	size, alignment := a.number(s, 0, maxOutput), int64(16)
	if s.accept(",") {
		alignment = a.number(s, 1, maxAlignment)
	}
	current := a.section
	a.switchTo(".bss", "")
	a.alignTo(s, int(alignment), []byte{0})
	if fault := a.defineLabel(s.Statement, name); s.fault == nil {
		s.fault = fault
	}
	a.repeat(s, size, []byte{0})
	a.section = current
}

// each reads a list of operands. Data that is never loaded is not looked at.
func (a *assembler) each(s *scanner, operand func()) {
	if !a.section.Loaded {
		s.skipRest()
	}
	for more := s.peek().kind != endToken; more; more = s.accept(",") {
		operand()
	}
}

func (a *assembler) emit(data ...byte) { a.section.Data = append(a.section.Data, data...) }

func integers(size int) directive {
	return func(a *assembler, s *scanner) {
		a.each(s, func() {
			at, offset, operand := s.peek().at, len(a.section.Data), a.expression(s)
			a.emit(make([]byte, size)...)
			if v, err := operand(); err != nil || v != (value{n: v.n}) || put(a.section.Data[offset:], v.n) != nil {
				a.fixUp(s.Statement, at, blank{offset, size, dataKinds[size]}, operand)
			}
		})
	}
}

func floats(bits int) directive {
	return func(a *assembler, s *scanner) {
		a.each(s, func() {
			at := s.peek().at
			number, _, _ := strings.Cut(s.Text[at:], ",")
			s.position = at + len(number)
			switch f, err := strconv.ParseFloat(strings.TrimSpace(number), bits); {
			case err != nil:
				s.fail(at, "%.40q is not a float of %d bits", number, bits)
			case bits == 32:
				a.emit(binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(f)))...)
			default:
				a.emit(binary.LittleEndian.AppendUint64(nil, math.Float64bits(f))...)
			}
		})
	}
}

func text(end string) directive {
	return func(a *assembler, s *scanner) { a.each(s, func() { a.emit([]byte(s.quoted() + end)...) }) }
}

func leb128(signed bool) directive {
	return func(a *assembler, s *scanner) {
		a.each(s, func() {
			n := a.number(s, math.MinInt64, math.MaxInt64)
			if !signed {
				a.emit(binary.AppendUvarint(nil, uint64(n))...)
				return
			}
			for ; n < -64 || n > 63; n >>= 7 {
				a.emit(byte(n) | 0x80)
			}
			a.emit(byte(n) & 0x7f)
		})
	}
}

// optional reads an operand that may be left out, as the second is in ".p2align 4,,8".
func (a *assembler) optional(s *scanner, low, high, absent int64) int64 {
	if !s.accept(",") || s.peek().text == "," {
		return absent
	}
	return a.number(s, low, high)
}

func littleEndian(n, size int64) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(n))[:size]
}

func (a *assembler) space(s *scanner) {
	count := a.number(s, 0, maxOutput)
	a.repeat(s, count, littleEndian(a.optional(s, math.MinInt8, math.MaxUint8, 0), 1))
}

func (a *assembler) fill(s *scanner) {
	count := a.number(s, 0, maxOutput)
	size := a.optional(s, 0, 8, 1)
	pattern := a.optional(s, math.MinInt32, math.MaxUint32, 0)
	a.repeat(s, count, littleEndian(int64(uint32(pattern)), size))
}

func (a *assembler) repeat(s *scanner, count int64, pattern []byte) {
	size := count * int64(len(pattern))
	if int64(a.filled)+size > maxOutput {
		s.fail(0, "directives may fill at most %d bytes", maxOutput)
	} else if s.fault == nil {
		a.filled += int(size)
		a.emit(bytes.Repeat(pattern, int(count))...)
	}
}

const (
	maxAlignmentLog = 16
	maxAlignment    = 1 << maxAlignmentLog
)

func align(isLog bool, patternSize int64) directive {
	return func(a *assembler, s *scanner) {
		const absent = math.MinInt64
		at, to := s.peek().at, int64(1)
		if isLog {
			to <<= a.number(s, 0, maxAlignmentLog)
		} else if to = max(a.number(s, 0, maxAlignment), 1); to&(to-1) != 0 {
			s.fail(at, "%d is not a power of two", to)
		}
		pattern := []byte{0}
		if n := a.optional(s, math.MinInt32, math.MaxUint32, absent); n != absent {
			pattern = littleEndian(n, patternSize)
		} else if a.section.Executable {
			pattern = littleEndian(0xbf800000, 4) // s_nop 0, on every processor
		}
		if most := a.optional(s, 0, math.MaxInt64, to); int64(padding(len(a.section.Data), int(to))) <= most {
			a.alignTo(s, int(to), pattern)
		}
	}
}

func (a *assembler) alignTo(s *scanner, to int, pattern []byte) {
	a.filled += max(to-a.section.Align, 0) // the gap before the section
	a.section.Align = max(a.section.Align, to)
	missing := padding(len(a.section.Data), to)
	a.emit(make([]byte, missing%len(pattern))...)
	a.repeat(s, int64(missing/len(pattern)), pattern)
}

var processorName = regexp.MustCompile(`gfx[^:+"]+`)

func (a *assembler) checkTarget(s *scanner) {
	at := s.peek().at
	named := processorName.FindString(s.quoted())
	chosen, _, _ := strings.Cut(a.target.Name(), ":")
	// A name such as "fiji" only tells the generation.
	isAlias := !strings.HasPrefix(chosen, "gfx") && strings.HasPrefix(named, "gfx"+strconv.Itoa(a.target.Generation()))
	if named != "" && named != chosen && !isAlias {
		s.fail(at, "this file is for %s, but the processor is %s", named, chosen)
	}
}
