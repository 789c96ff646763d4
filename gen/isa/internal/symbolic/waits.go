package symbolic

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// A counter is a field of a wait that is written name(value). All ones means not to wait for it.
type counter struct {
	name         string
	shift, width int
	highWidth    int // more bits of the value, from bit 14
}

const highShift = 14

func (c *counter) most() int64 { return 1<<(c.width+c.highWidth) - 1 }

func (c *counter) get(v int64) int64 {
	return v>>c.shift&(1<<c.width-1) | v>>highShift&(1<<c.highWidth-1)<<c.width
}

func (c *counter) place(n int64) int64 {
	return n&(1<<c.width-1)<<c.shift | n>>c.width<<highShift
}

var (
	waitcntGFX6  = []counter{{"vmcnt", 0, 4, 0}, {"expcnt", 4, 3, 0}, {"lgkmcnt", 8, 4, 0}}
	waitcntGFX9  = []counter{{"vmcnt", 0, 4, 2}, {"expcnt", 4, 3, 0}, {"lgkmcnt", 8, 4, 0}}
	waitcntGFX10 = []counter{{"vmcnt", 0, 4, 2}, {"expcnt", 4, 3, 0}, {"lgkmcnt", 8, 6, 0}}
	waitcntGFX11 = []counter{{"vmcnt", 10, 6, 0}, {"expcnt", 0, 3, 0}, {"lgkmcnt", 4, 6, 0}}

	depctrs = []counter{
		{"depctr_hold_cnt", 7, 1, 0}, {"depctr_sa_sdst", 0, 1, 0}, {"depctr_va_vdst", 12, 4, 0}, {"depctr_va_sdst", 9, 3, 0},
		{"depctr_va_ssrc", 8, 1, 0}, {"depctr_va_vcc", 1, 1, 0}, {"depctr_vm_vsrc", 2, 3, 0},
	}
)

func waitCounters(c *subtarget.Chip) []counter {
	switch {
	case c.Gen < 9:
		return waitcntGFX6
	case c.Gen == 9:
		return waitcntGFX9
	case c.Gen == 10:
		return waitcntGFX10
	}
	return waitcntGFX11
}

func dependencyCounters(c *subtarget.Chip) []counter {
	if c.GFX10B {
		return depctrs
	}
	return depctrs[1:]
}

// counterNamed returns a field of an operand of the kind "waitcnt" or "depctr", or nil.
func counterNamed(chip *subtarget.Chip, kind, name string) *counter {
	counters := waitCounters(chip)
	if kind == "depctr" {
		counters = dependencyCounters(chip)
	}
	for i := range counters {
		if counters[i].name == name {
			return &counters[i]
		}
	}
	return nil
}

// Limit returns how far an operand of the kind "waitcnt" or "depctr" lets the
// counter with a name such as "vmcnt" fall, and false if it does not wait for it.
func Limit(chip *subtarget.Chip, kind, name string, v int64) (int64, bool) {
	if c := counterNamed(chip, kind, name); c != nil {
		return c.get(v), c.get(v) != c.most()
	}
	return 0, false
}

// Most returns the largest value of a counter in such an operand, or 0 if it has no such counter.
func Most(chip *subtarget.Chip, kind, name string) int64 {
	if c := counterNamed(chip, kind, name); c != nil {
		return c.most()
	}
	return 0
}

// idle returns the wait for nothing, which has every bit of every counter set.
func idle(counters []counter) (v int64) {
	for i := range counters {
		v |= counters[i].place(counters[i].most())
	}
	return v
}

// printCounters prints those that are waited for, or else all.
func printCounters(b []byte, counters []counter, v int64) []byte {
	all, start := ^v&idle(counters) == 0, len(b)
	for i := range counters {
		c := &counters[i]
		if n := c.get(v); all || n != c.most() {
			if len(b) > start {
				b = append(b, ' ')
			}
			b = append(appendInt(append(append(b, c.name...), '('), n), ')')
		}
	}
	return b
}

func parseCounters(s *Scanner, counters []counter) int64 {
	if s.Peek(0).Kind != Word {
		return s.Expr()
	}
	v, seen := idle(counters), 0
	for more := true; more; more = s.Accept("&") || s.Accept(",") || s.Peek(0).Kind == Word {
		t := s.Next()
		name, saturates := strings.CutSuffix(t.Text, "_sat")
		i := slices.IndexFunc(counters, func(c counter) bool { return c.name == name })
		if i < 0 {
			s.Fail(t, "%v is not a counter of this instruction", t)
			break
		}
		c := &counters[i]
		if seen>>i&1 != 0 {
			s.Fail(t, "%s is given twice", name)
		}
		v, seen = v&^c.place(c.most()), seen|1<<i
		if s.Expect("("); saturates {
			v |= c.place(int64(min(uint64(s.Expr()), uint64(c.most()))))
		} else {
			v |= c.place(s.Between(0, c.most(), name))
		}
		s.Expect(")")
	}
	return v
}

func printWaitcnt(b []byte, p *Params, v int64) []byte {
	return printCounters(b, waitCounters(p.Chip), v)
}

func parseWaitcnt(s *Scanner, p *Params) int64 { return parseCounters(s, waitCounters(p.Chip)) }

func printDepCtr(b []byte, p *Params, v int64) []byte {
	counters := dependencyCounters(p.Chip)
	if v&^idle(counters) != 0 {
		return printHex(b, p, v)
	}
	return printCounters(b, counters, v)
}

func parseDepCtr(s *Scanner, p *Params) int64 { return parseCounters(s, dependencyCounters(p.Chip)) }

// waitEvent returns the name and the bit of the one event that there is to wait for.
func waitEvent(p *Params) (string, int64) {
	if p.Chip.Gen == 11 {
		return "dont_wait_export_ready", 1
	}
	return "export_ready", 2
}

func printWaitEvent(b []byte, p *Params, v int64) []byte {
	name, bit := waitEvent(p)
	if v&^bit != 0 {
		return printHex(b, p, v)
	}
	return append(appendInt(append(append(append(b, "{ "...), name...), ": "...), v/bit), " }"...)
}

func parseWaitEvent(s *Scanner, p *Params) int64 {
	if !s.Accept("{") {
		return s.Expr()
	}
	name, bit := waitEvent(p)
	s.Expect(name, ":")
	v := s.Between(0, 1, name) * bit
	s.Expect("}")
	return v
}
