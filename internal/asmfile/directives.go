package asmfile

import (
	"debug/elf"
	"maps"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

type directive func(*assembler, *scanner)

var directives = map[string]directive{
	".text": shorthand(".text"), ".data": shorthand(".data"), ".rodata": shorthand(".rodata"), ".bss": shorthand(".bss"),
	".tdata": shorthand(".tdata"), ".tbss": shorthand(".tbss"),
	".section": (*assembler).enterSection, ".pushsection": (*assembler).pushSection, ".popsection": (*assembler).popSection,
	".previous": (*assembler).previousSection, ".subsection": (*assembler).enterSubsection,

	assignment: set("=", true), ".set": set(",", true), ".equ": set(",", true), ".equiv": set(",", false),
	".globl": bind(elf.STB_GLOBAL), ".global": bind(elf.STB_GLOBAL), ".weak": bind(elf.STB_WEAK), ".local": bind(elf.STB_LOCAL),
	".hidden": show(elf.STV_HIDDEN), ".protected": show(elf.STV_PROTECTED), ".internal": show(elf.STV_INTERNAL),
	".no_dead_strip": attribute(func(*Symbol) {}), ".type": (*assembler).setType, ".size": (*assembler).setSize,
	".comm": common(false), ".common": common(false), ".lcomm": common(true), ".amdgpu_lds": (*assembler).declareLDS,
	".addrsig": (*assembler).listSignificant, ".addrsig_sym": (*assembler).listSignificant, ".reloc": (*assembler).addRelocation,

	".byte": integers(1), ".short": integers(2), ".value": integers(2), ".2byte": integers(2),
	".long": integers(4), ".int": integers(4), ".4byte": integers(4), ".quad": integers(8), ".8byte": integers(8), ".octa": (*assembler).octas,
	".float": floats(4), ".single": floats(4), ".double": floats(8), ".uleb128": leb128(false), ".sleb128": leb128(true),
	".dc": integers(2), ".dc.a": integers(8), ".dc.b": integers(1), ".dc.w": integers(2), ".dc.l": integers(4), ".dc.s": floats(4), ".dc.d": floats(8),
	".ascii": text(""), ".asciz": text("\x00"), ".string": text("\x00"), ".base64": (*assembler).base64, ".incbin": (*assembler).includeBytes,

	".zero": (*assembler).space, ".space": (*assembler).space, ".skip": (*assembler).space, ".fill": (*assembler).fill, ".org": (*assembler).org,
	".ds": zeros(2), ".ds.b": zeros(1), ".ds.w": zeros(2), ".ds.l": zeros(4), ".ds.s": zeros(4), ".ds.d": zeros(8), ".ds.p": zeros(12), ".ds.x": zeros(12),
	".dcb": copies(2, false), ".dcb.b": copies(1, false), ".dcb.w": copies(2, false), ".dcb.l": copies(4, false), ".dcb.s": copies(4, true), ".dcb.d": copies(8, true),
	".p2align": align(true, 1), ".p2alignw": align(true, 2), ".p2alignl": align(true, 4), ".prefalign": ignore,
	".align": align(false, 1), ".align32": align(false, 4), ".balign": align(false, 1), ".balignw": align(false, 2), ".balignl": align(false, 4),

	".amdgcn_target": (*assembler).checkTarget, ".amd_amdgpu_isa": (*assembler).checkTarget, ".amdhsa_kernel": (*assembler).beginKernel,
	".amdhsa_code_object_version": (*assembler).setVersion,
	".hsa_code_object_version":    notInObjects, ".hsa_code_object_isa": notInObjects, ".amdgpu_hsa_kernel": notInObjects, ".amd_amdgpu_pal_metadata": notInObjects,

	".file": debugging((*assembler).declareFile), ".loc": debugging((*assembler).locate), ".ident": (*assembler).identify,
	".extern": ignore, ".line": ignore, ".err": complain, ".error": complain,
}

func (a *assembler) perform(s Statement, name string) *Error {
	do := directives[name]
	switch {
	case strings.HasPrefix(name, ".cfi_"):
		do = func(a *assembler, s *scanner) { a.describeFrame(s, name) }
	case do != nil:
	case strings.HasPrefix(name, ".amdhsa_") || name == endOfKernel:
		return s.errorf(0, "%.60s is not in an .amdhsa_kernel block", name)
	case a.hints < maxHints:
		a.hints++
		return s.errorf(0, "the directive %.40q is not supported%s", name, spell.Hint(name, maps.Keys(directives)))
	default:
		return s.errorf(0, "the directive %.40q is not supported", name)
	}
	return a.scan(s, func(operands *scanner) { do(a, operands) })
}

func ignore(_ *assembler, s *scanner) { s.SkipRest() }

func complain(_ *assembler, s *scanner) { s.Fail(whole, "%s", messageOf(s)) }

const onlyHSA = "this is for PAL, Mesa or a code object of version 2, and tdgen writes only HSA objects of versions 4 to 6"

// notInObjects is for directives that change no instruction.
func notInObjects(a *assembler, s *scanner) {
	if s.SkipRest(); a.Object {
		s.Fail(whole, onlyHSA)
	}
}

// debugging is for a directive of which an excerpt may have only some.
func debugging(do directive) directive {
	return func(a *assembler, s *scanner) {
		if do(a, s); !a.Object {
			s.Fault = nil
			s.SkipRest()
		}
	}
}

// A block is lines of another language.
type block struct {
	end  string
	read func(a *assembler, start Statement, lines []Statement) *Error // nil if no object can hold it
}

var blocks = map[string]block{
	".amdgpu_metadata":         {".end_amdgpu_metadata", (*assembler).addMetadata},
	".amdgpu_pal_metadata":     {end: ".end_amdgpu_pal_metadata"},
	".amd_amdgpu_hsa_metadata": {end: ".end_amd_amdgpu_hsa_metadata"},
	".amd_kernel_code_t":       {end: ".end_amd_kernel_code_t"},
}

func (a *assembler) readBlock(start Statement, b block) {
	var lines []Statement
	for ended := false; !ended; {
		line, text, ok := a.nextOfInput()
		if !ok {
			a.stopAt(start.errorf(0, "%s has no %s", start.directive(), b.end))
			return
		}
		lines, ended = append(lines, Statement{Line: line, Column: 1, Text: text, kind: foreign}), strings.HasPrefix(trimLeft(text), b.end)
	}
	a.add(start, func() *Error {
		switch {
		case b.read != nil && a.survey == nil:
			return b.read(a, start, lines[:len(lines)-1])
		case a.Object:
			return start.errorf(0, onlyHSA)
		}
		return nil
	})
	for _, line := range lines {
		a.add(line, func() *Error { return nil })
	}
}
