package symbolic

import "github.com/tdgen/tdgen/internal/base/asmtext"

var indexModes = []string{"SRC0", "SRC1", "SRC2", "DST"}

func printGPRIndex(b []byte, p *Params, v int64) []byte {
	if v > p.Max {
		return printHex(b, p, v)
	}
	b = append(b, "gpr_idx("...)
	for i, mode := range indexModes {
		if v>>i&1 == 0 {
			continue
		}
		if b = append(b, mode...); v>>(i+1) != 0 {
			b = append(b, ',')
		}
	}
	return append(b, ')')
}

func parseGPRIndex(s *Scanner, _ *Params) (v int64) {
	if !s.Accept("gpr_idx", "(") {
		return s.Expr()
	}
	for more := !s.Sees(")"); more; more = s.Accept(",") {
		at, bit := s.Peek(0), int64(1)<<s.oneOf(indexModes, "index mode")
		if v&bit != 0 {
			s.Fail(at, "%s is given twice", at.Text)
		}
		v |= bit
	}
	s.Expect(")")
	return v
}

// The operand of s_version is a number of one byte and some flags. Expressions know their names.
const versionMask = 0xff

func printVersion(b []byte, p *Params, v int64) []byte {
	const reserved = 0x1f00
	if v&reserved != 0 {
		return printHex(b, p, v)
	}
	// LLVM prints an expression, with each earlier "or" in parentheses.
	for flags := v &^ versionMask; flags&(flags-1) != 0; flags &= flags - 1 {
		b = append(b, '(')
	}
	start := len(b)
	b = appendInt(b, v&versionMask)
	for _, n := range asmtext.Versions {
		switch {
		case n.Value == v&versionMask:
			b = append(b[:start], n.Name...)
		case n.Value > versionMask && v&n.Value != 0:
			if b = append(append(b, '|'), n.Name...); v >= 2*n.Value {
				b = append(b, ')')
			}
		}
	}
	return b
}
