package instset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// formatFlags lists the fields that name a format. The first one that is set wins.
var formatFlags = [...]struct {
	field  string
	format isa.Format
}{
	{"SOP1", isa.FormatSOP1}, {"SOP2", isa.FormatSOP2}, {"SOPK", isa.FormatSOPK},
	{"SOPC", isa.FormatSOPC}, {"SOPP", isa.FormatSOPP}, {"SMRD", isa.FormatSMEM},
	{"FlatGlobal", isa.FormatGLOBAL}, {"FlatScratch", isa.FormatSCRATCH}, {"FLAT", isa.FormatFLAT},
	{"MTBUF", isa.FormatMTBUF}, {"MUBUF", isa.FormatMUBUF}, {"DS", isa.FormatDS}, {"EXP", isa.FormatEXP},
	{"MIMG", isa.FormatMIMG}, {"VIMAGE", isa.FormatMIMG}, {"VSAMPLE", isa.FormatMIMG}, {"TENSOR_CNT", isa.FormatMIMG},
	{"LDSDIR", isa.FormatLDSDIR}, {"VINTERP", isa.FormatVINTERP},
	{"VOP3P", isa.FormatVOP3P}, {"IsMAI", isa.FormatVOP3P}, {"VOP3", isa.FormatVOP3}, {"VINTRP", isa.FormatVINTRP},
}

// format returns "" if the records name none.
func (d *draft) format() isa.Format {
	// The DPP and SDWA records of the short vector formats have no flag for them.
	switch top := uint32(d.bits[0]) >> 25; {
	case top == 0b0111111:
		return isa.FormatVOP1
	case top == 0b0111110:
		return isa.FormatVOPC
	case top < 0b0111110:
		return isa.FormatVOP2
	case d.operand("vdstX") != nil:
		return isa.FormatVOPD
	}
	for _, f := range formatFlags {
		if d.is(f.field) {
			return f.format
		}
	}
	return ""
}

// opcodeFields gives each format's opcode field, from a generation on. The
// records have only the bits, with the format's own mixed in.
var opcodeFields = map[isa.Format][]struct {
	since int
	bits  ranges
}{
	isa.FormatSOP1:    {{6, span(8, 8)}},
	isa.FormatSOP2:    {{6, span(23, 7)}},
	isa.FormatSOPK:    {{6, span(23, 5)}},
	isa.FormatSOPC:    {{6, span(16, 7)}},
	isa.FormatSOPP:    {{6, span(16, 7)}},
	isa.FormatSMEM:    {{6, span(22, 5)}, {8, span(18, 8)}, {12, span(13, 6)}},
	isa.FormatVOP1:    {{6, span(9, 8)}},
	isa.FormatVOP2:    {{6, span(25, 6)}},
	isa.FormatVOPC:    {{6, span(17, 8)}},
	isa.FormatVOP3:    {{6, span(17, 9)}, {8, span(16, 10)}},
	isa.FormatVOP3P:   {{6, span(16, 7)}, {10, span(16, 8)}},
	isa.FormatVINTRP:  {{6, span(16, 2)}},
	isa.FormatVINTERP: {{6, span(16, 5)}},
	isa.FormatLDSDIR:  {{6, span(20, 2)}},
	isa.FormatDS:      {{6, span(18, 8)}, {8, span(17, 8)}, {10, span(18, 8)}},
	isa.FormatFLAT:    {{6, span(18, 7)}, {12, span(14, 8)}},
	isa.FormatGLOBAL:  {{6, span(18, 7)}, {12, span(14, 8)}},
	isa.FormatSCRATCH: {{6, span(18, 7)}, {12, span(14, 8)}},
	isa.FormatMUBUF:   {{6, span(18, 7)}, {10, span(18, 8)}, {12, span(14, 8)}},
	isa.FormatMTBUF:   {{6, span(16, 3)}, {8, span(15, 4)}, {10, span(16, 3).with(53, 3)}, {11, span(15, 4)}, {12, span(14, 4)}},
	isa.FormatMIMG:    {{6, span(18, 7).with(0, 7)}, {11, span(18, 8)}, {12, span(14, 8)}},
}

func span(at, width uint8) ranges { return ranges{{At: at, Width: width}} }

func (d *draft) placeOpcode() error {
	l := &d.layout
	switch {
	case l.Format == isa.FormatVOPD && d.is("VOPD3"):
		l.Opcode, l.SecondOpcode = span(18, 6), span(12, 6)
	case l.Format == isa.FormatVOPD:
		l.Opcode, l.SecondOpcode = span(22, 4), span(17, 5)
	case l.Format == isa.FormatVOP3P && l.Size == 16: // the first half only loads scales
		l.Opcode = span(64+16, 7)
	default:
		for _, f := range opcodeFields[l.Format] {
			if d.generation >= f.since {
				l.Opcode = f.bits
			}
		}
	}
	for _, r := range slices.Concat(l.Opcode, l.SecondOpcode) {
		for at := r.At; at < r.At+r.Width; at++ {
			if d.reachable && !d.isFixed(at) {
				return unresolvedError(fmt.Sprintf("bit %d of its Inst is part of the opcode, but has no value", at))
			}
		}
	}
	return nil
}

// fillUnusedSources starts the name of a PostEncoderMethod. Its three template
// arguments say which sources the instruction has.
const fillUnusedSources = "postEncodeVOP3<"

// presetUnusedBits sets the ignored bits that LLVM's encoder does not leave zero.
func (d *draft) presetUnusedBits() {
	if d.layout.Format == isa.FormatVOP3P && d.layout.Size < 16 && d.operand("matrix_b_reuse") == nil {
		for _, opSelHi := range [...]uint8{59, 60, 14} {
			d.preset(opSelHi)
		}
	}
	if d.layout.Format == isa.FormatVOP3 && d.inst.Flags&isa.WritesExec != 0 && d.operand("sdst") == nil {
		for at := range uint8(6) { // v_cmpx names exec_lo, 0b1111110, as its destination
			d.preset(1 + at)
		}
	}
	method := text(d.Real, "PostEncoderMethod")
	if method == "postEncodeVOPCX" && d.fillsUnusedSources {
		method = fillUnusedSources + "1,1,0>"
	}
	if args, ok := strings.CutPrefix(method, fillUnusedSources); ok && d.generation >= 10 {
		for i, has := range strings.SplitN(args, ",", 3) {
			if has = strings.Trim(has, " >"); has == "0" || has == "false" {
				d.preset(32 + 9*uint8(i) + 7)
			}
		}
	}
}
