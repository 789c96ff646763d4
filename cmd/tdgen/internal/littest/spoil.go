package littest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// spoil makes the mistakes that people make in a valid line, and keeps those that are refused.
func (s *samples) spoil(x sample) {
	if at := strings.LastIndex(x.text, ", "); at >= 0 && !strings.Contains(x.text[at:], ")") {
		s.refuse(x.text[:at], "An operand is missing")
	}
	if x.Format() != isa.FormatMIMG { // where LLVM stops reading
		s.refuse(x.text+", v0", "There is one operand too many")
	}
	if strings.HasPrefix(string(x.Format()), "VOP") && !strings.HasPrefix(string(x.Op()), "v_div_scale") { // where LLVM drops clamp
		s.refuse(x.text+" clamp", "It does not take clamp")
		s.refuse(x.text+" mul:2", "It does not take omod")
	}
	for o := range x.Operands() {
		if o.Implicit || o.File != isa.VGPR && o.File != isa.SGPR || !checksOperand(x.Inst, o) {
			continue
		}
		place := regexp.MustCompile(`[ \[](` + regexp.QuoteMeta(o.String()) + `)($|[ ,\]])`).FindStringSubmatchIndex(x.text)
		if place == nil {
			continue
		}
		with := func(text string) string { return x.text[:place[2]] + text + x.text[place[3]:] }
		put := func(text, why string) { s.refuse(with(text), fmt.Sprintf("%v %s", o.Role, why)) }
		otherFile, otherWidth := isa.VGPR, 1
		if o.File == isa.VGPR {
			otherFile = isa.SGPR
		}
		if o.Dwords == 1 {
			otherWidth = 2
		}
		put(isa.Reg(otherFile, 64, o.Dwords).String(), "cannot be in the other register file")
		put(isa.Reg(o.File, 64, otherWidth).String(), "has another width")
		if o.Read {
			put(fmt.Sprintf("%#x", literal), "cannot be a literal")
			if _, err := s.target.Parse(with("-" + o.String())); err != nil { // with neg, LLVM takes abs and drops it
				put("|"+o.String()+"|", "does not take abs")
			}
		} else {
			put("1", "cannot be a constant")
		}
		if o.File == isa.SGPR && o.Dwords > 1 {
			put(isa.Reg(o.File, 65, o.Dwords).String(), "must be aligned")
		}
	}
}
