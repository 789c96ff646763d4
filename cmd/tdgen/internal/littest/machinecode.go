package littest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// machineCodeTests returns an instruction's tests for llvm-mc, in each mode that has other lines.
func (s *Suite) machineCodeTests(inst *model.Instruction) (files []File) {
	var written []*samples
	for _, m := range s.modes {
		x := m.sample(inst.Op)
		if len(x.good) == 0 || slices.ContainsFunc(written, x.sameLines) {
			continue
		}
		name := func(kind, ending string) string {
			return fmt.Sprintf("%s_%s_%s%s%s", s.cpu(), kind, inst.Op, m.suffix, ending)
		}
		tool := fmt.Sprintf("llvm-mc -triple=amdgcn -mcpu=%s%s", s.cpu(), attrFlag(m.attrs))
		files = append(files, assemblerTest(tool, x.good).file(name("asm", ".s")))
		if len(x.refused) > 0 {
			files = append(files, refusalTest(tool, x.refused).file(name("asm", "_err.s")))
		}
		if m.target.Generation() >= 8 { // LLVM disassembles nothing older
			files = append(files, disassemblerTest(tool, x.good).file(name("dasm", ".txt")))
		}
		if other := s.nearestWithout(inst, x.plain); other != "" && written == nil {
			var lines []refusal
			for _, p := range x.plain {
				lines = append(lines, refusal{text: p.text})
			}
			files = append(files, refusalTest("llvm-mc -triple=amdgcn -mcpu="+other, lines).file(fmt.Sprintf("%s_unsupported_%s.s", other, inst.Op)))
		}
		written = append(written, x)
	}
	return files
}

func (s *samples) sameLines(other *samples) bool {
	return slices.EqualFunc(s.good, other.good, func(a, b sample) bool { return a.text == b.text })
}

func byteList(code []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% #x", code), " ", ",")
}

func (p *page) expect(text string, code []byte) {
	p.remark("CHECK: %-39s ; encoding: [%s]", text, byteList(code))
}

func assemblerTest(tool string, lines []sample) *page {
	p := &page{comment: "//"}
	p.remark("RUN: %s -show-encoding %%s | FileCheck %%s", tool)
	for _, x := range lines {
		p.line("\n%s", x.text)
		p.expect(assembled(x), x.code)
	}
	return p
}

func disassemblerTest(tool string, lines []sample) *page {
	p := &page{comment: "#"}
	p.remark("RUN: %s -disassemble -show-encoding %%s | FileCheck %%s", tool)
	for _, x := range lines {
		if disassemblesAlike(x.Inst) {
			p.line("\n%s", byteList(x.code))
			p.expect(x.text, x.code)
		}
	}
	return p
}

func refusalTest(tool string, lines []refusal) *page {
	p := &page{comment: "//"}
	p.remark("RUN: not %s -filetype=null %%s 2>&1 | FileCheck --implicit-check-not=error: %%s", tool)
	for _, r := range lines {
		if p.line(""); r.why != "" {
			p.remark("%s.", r.why)
		}
		p.line("%s", r.text)
		p.remark("CHECK: :[[@LINE-1]]:{{[0-9]+}}: error:")
	}
	return p
}

// nearestWithout returns the processor before this one, or else after it, that takes none of some lines.
func (s *Suite) nearestWithout(inst *model.Instruction, lines []sample) string {
	processors := slices.DeleteFunc(slices.Clone(s.model.Processors()), func(p *model.Processor) bool {
		return p.Name != s.cpu() && (!strings.HasPrefix(p.Name, "gfx") || strings.HasSuffix(p.Name, "generic") || !plainWord.MatchString(p.Name))
	})
	slices.SortFunc(processors, func(a, b *model.Processor) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	here := slices.IndexFunc(processors, func(p *model.Processor) bool { return p.Name == s.cpu() })
	slices.Reverse(processors[:max(here, 0)])
	for _, p := range processors {
		if p.HasInstruction(inst) {
			continue
		}
		if s.others[p.Name] == nil {
			s.others[p.Name], _ = isa.NewTarget(&s.model.Set.Tables, p.Name, "") // it is in the tables
		}
		// Another operation may have the mnemonic there.
		if !slices.ContainsFunc(lines, func(x sample) bool { _, err := s.others[p.Name].Parse(x.text); return err == nil }) {
			return p.Name
		}
	}
	return ""
}
