package symbolic

var (
	dependencies = []string{
		"NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
		"FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
	}
	skips = []string{"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"}

	delayNames  = []string{"instid0", "instskip", "instid1"}
	delayFields = [...]struct {
		shift  int
		mask   int64
		values *[]string
	}{{0, 15, &dependencies}, {4, 7, &skips}, {7, 15, &dependencies}}
)

// Delay returns the fields instid0, instskip and instid1 of s_delay_alu.
func Delay(v int64) (fields [len(delayFields)]int64) {
	for i, f := range delayFields {
		fields[i] = v >> f.shift & f.mask
	}
	return fields
}

// printDelay falls back to a number where LLVM would print a comment and lose the value.
func printDelay(b []byte, p *Params, v int64) []byte {
	start := len(b)
	for i, n := range Delay(v) {
		switch f := &delayFields[i]; {
		case n >= int64(len(*f.values)):
			return printHex(b[:start], p, v)
		case n != 0:
			if len(b) > start {
				b = append(b, " | "...)
			}
			b = append(append(append(append(b, delayNames[i]...), '('), (*f.values)[n]...), ')')
		}
	}
	if len(b) == start {
		return append(b, '0')
	}
	return b
}

func parseDelay(s *Scanner, _ *Params) (v int64) {
	if s.Peek(0).Kind != Word {
		return s.Expr()
	}
	for more := true; more; more = s.Accept("|") {
		i := s.oneOf(delayNames, "field of s_delay_alu")
		s.Expect("(")
		v |= s.oneOf(*delayFields[i].values, delayNames[i]) << delayFields[i].shift
		s.Expect(")")
	}
	return v
}
