package symbolic

import "github.com/tdgen/tdgen/internal/subtarget"

// A hwreg operand packs a register, the offset of a field in it, and the field's size less one.
const (
	hwregOffsetShift = 6
	hwregSizeShift   = 11
	hwregLastID      = 1<<hwregOffsetShift - 1
	hwregWholeSize   = 32
)

var hardwareRegisters = []symbol{
	{"HW_REG_WAVE_MODE", 1, 12, latest, nil},
	{"HW_REG_MODE", 1, 6, latest, nil},
	{"HW_REG_WAVE_STATUS", 2, 12, latest, nil},
	{"HW_REG_STATUS", 2, 6, latest, nil},
	{"HW_REG_TRAPSTS", 3, 6, 11, nil},
	{"HW_REG_HW_ID", 4, 6, 9, nil},
	{"HW_REG_WAVE_STATE_PRIV", 4, 12, latest, nil},
	{"HW_REG_STATE_PRIV", 4, 12, latest, nil},
	{"HW_REG_WAVE_GPR_ALLOC", 5, 12, latest, nil},
	{"HW_REG_GPR_ALLOC", 5, 6, latest, nil},
	{"HW_REG_WAVE_LDS_ALLOC", 6, 12, latest, nil},
	{"HW_REG_LDS_ALLOC", 6, 6, latest, nil},
	{"HW_REG_IB_STS", 7, 6, latest, nil},
	{"HW_REG_PERF_SNAPSHOT_DATA", 10, 12, latest, nil},
	{"HW_REG_PERF_SNAPSHOT_PC_LO", 11, 12, latest, nil},
	{"HW_REG_PERF_SNAPSHOT_PC_HI", 12, 12, latest, nil},
	{"HW_REG_SH_MEM_BASES", 15, 9, 11, nil},
	{"HW_REG_PERF_SNAPSHOT_DATA1", 15, 12, latest, nil},
	{"HW_REG_TBA_LO", 16, 9, 10, nil},
	{"HW_REG_PERF_SNAPSHOT_DATA2", 16, 12, latest, nil},
	{"HW_REG_TBA_HI", 17, 9, 10, nil},
	{"HW_REG_WAVE_EXCP_FLAG_PRIV", 17, 12, latest, nil},
	{"HW_REG_EXCP_FLAG_PRIV", 17, 12, latest, nil},
	{"HW_REG_TMA_LO", 18, 9, 10, nil},
	{"HW_REG_PERF_SNAPSHOT_PC_LO", 18, 11, 11, nil},
	{"HW_REG_WAVE_EXCP_FLAG_USER", 18, 12, latest, nil},
	{"HW_REG_EXCP_FLAG_USER", 18, 12, latest, nil},
	{"HW_REG_TMA_HI", 19, 9, 10, nil},
	{"HW_REG_PERF_SNAPSHOT_PC_HI", 19, 11, 11, nil},
	{"HW_REG_WAVE_TRAP_CTRL", 19, 12, latest, nil},
	{"HW_REG_TRAP_CTRL", 19, 12, latest, nil},
	{"HW_REG_XCC_ID", 20, 9, 9, onGFX940},
	{"HW_REG_FLAT_SCR_LO", 20, 10, 11, nil},
	{"HW_REG_WAVE_SCRATCH_BASE_LO", 20, 12, latest, nil},
	{"HW_REG_SCRATCH_BASE_LO", 20, 12, latest, nil},
	{"HW_REG_SQ_PERF_SNAPSHOT_DATA", 21, 9, 9, onGFX940},
	{"HW_REG_FLAT_SCR_HI", 21, 10, 11, nil},
	{"HW_REG_WAVE_SCRATCH_BASE_HI", 21, 12, latest, nil},
	{"HW_REG_SCRATCH_BASE_HI", 21, 12, latest, nil},
	{"HW_REG_SQ_PERF_SNAPSHOT_DATA1", 22, 9, 9, onGFX940},
	{"HW_REG_XNACK_MASK", 22, 10, 10, beforeGFX103},
	{"HW_REG_SQ_PERF_SNAPSHOT_PC_LO", 23, 9, 9, onGFX940},
	{"HW_REG_WAVE_HW_ID1", 23, 12, latest, nil},
	{"HW_REG_HW_ID1", 23, 10, latest, nil},
	{"HW_REG_HW_ID", 23, 10, 10, nil},
	{"HW_REG_SQ_PERF_SNAPSHOT_PC_HI", 24, 9, 9, onGFX940},
	{"HW_REG_WAVE_HW_ID2", 24, 12, latest, nil},
	{"HW_REG_HW_ID2", 24, 10, latest, nil},
	{"HW_REG_POPS_PACKER", 25, 10, 10, nil},
	{"HW_REG_WAVE_SCHED_MODE", 26, 12, latest, nil},
	{"HW_REG_PERF_SNAPSHOT_DATA", 27, 11, 11, nil},
	{"HW_REG_IB_STS2", 28, 12, latest, onGFX1250},
	{"HW_REG_SHADER_CYCLES", 29, 10, 11, sinceGFX103},
	{"HW_REG_SHADER_CYCLES_LO", 29, 12, latest, nil},
	{"HW_REG_SHADER_CYCLES_HI", 30, 12, latest, nil},
	{"HW_REG_WAVE_DVGPR_ALLOC_LO", 31, 12, latest, nil},
	{"HW_REG_DVGPR_ALLOC_LO", 31, 12, latest, nil},
	{"HW_REG_WAVE_DVGPR_ALLOC_HI", 32, 12, latest, nil},
	{"HW_REG_DVGPR_ALLOC_HI", 32, 12, latest, nil},
	{"HW_REG_XNACK_STATE_PRIV", 33, 12, latest, onGFX1250},
	{"HW_REG_XNACK_MASK", 34, 12, latest, onGFX1250},
}

// Hwreg returns the parts of a hwreg operand. name is empty for a register without one.
func Hwreg(c *subtarget.Chip, v int64) (name string, id, offset, size int64) {
	id = v & hwregLastID
	return nameOf(hardwareRegisters, c, id), id, v >> hwregOffsetShift & 31, v>>hwregSizeShift&31 + 1
}

func printHwreg(b []byte, p *Params, v int64) []byte {
	name, id, offset, size := Hwreg(p.Chip, v)
	b = append(b, "hwreg("...)
	if name != "" {
		b = append(b, name...)
	} else {
		b = appendInt(b, id)
	}
	if offset != 0 || size != hwregWholeSize {
		b = appendInt(append(appendInt(append(b, ", "...), offset), ", "...), size)
	}
	return append(b, ')')
}

func parseHwreg(s *Scanner, p *Params) int64 {
	id, offset, size := int64(-1), int64(0), int64(hwregWholeSize)
	parseID := func() { id, _ = s.symbolOr(hardwareRegisters, p.Chip, hwregLastID, "a hardware register") }
	parseOffset := func() { offset = s.Between(0, 31, "the offset") }
	parseSize := func() { size = s.Between(1, hwregWholeSize, "the size") }
	switch start := s.Peek(0); {
	case s.Accept("hwreg", "("):
		if parseID(); s.Accept(",") {
			parseOffset()
			s.Expect(",")
			parseSize()
		}
		s.Expect(")")
	case s.Accept("{"):
		for more, seen := true, 0; more; more = s.Accept(",") {
			at, field := s.Peek(0), s.oneOf([]string{"id", "offset", "size"}, "field of a hardware register")
			if seen>>field&1 != 0 {
				s.Fail(at, "%s is given twice", at.Text)
			}
			seen |= 1 << field
			s.Expect(":")
			[...]func(){parseID, parseOffset, parseSize}[field]()
		}
		if s.Expect("}"); id < 0 {
			s.Fail(start, "the hardware register has no id")
		}
	default:
		return s.Expr()
	}
	return id | offset<<hwregOffsetShift | (size-1)<<hwregSizeShift
}
