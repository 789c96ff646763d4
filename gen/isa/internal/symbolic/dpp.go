package symbolic

import "github.com/tdgen/tdgen/internal/support/subtarget"

// A dppControl is a run of values of dpp_ctrl that are written name:first to name:last.
type dppControl struct {
	name        string
	code        int64 // that of first
	first, last int64 // both zero if the name stands alone
	on          func(*subtarget.Chip) bool
}

func everywhere(*subtarget.Chip) bool    { return true }
func beforeGFX10(c *subtarget.Chip) bool { return c.Gen < 10 }
func sinceGFX10(c *subtarget.Chip) bool  { return c.Gen >= 10 }
func onGFX90A(c *subtarget.Chip) bool    { return c.GFX90A }

const (
	lastQuadPerm = 0xff
	// RowShare is the first of the 16 controls that broadcast a lane of each row.
	RowShare = 0x150
)

var dppControls = [...]dppControl{
	{"row_shl", 0x101, 1, 15, everywhere},
	{"row_shr", 0x111, 1, 15, everywhere},
	{"row_ror", 0x121, 1, 15, everywhere},
	{"wave_shl", 0x130, 1, 1, beforeGFX10},
	{"wave_rol", 0x134, 1, 1, beforeGFX10},
	{"wave_shr", 0x138, 1, 1, beforeGFX10},
	{"wave_ror", 0x13c, 1, 1, beforeGFX10},
	{"row_mirror", 0x140, 0, 0, everywhere},
	{"row_half_mirror", 0x141, 0, 0, everywhere},
	{"row_bcast", 0x142, 15, 15, beforeGFX10},
	{"row_bcast", 0x143, 31, 31, beforeGFX10},
	{"row_newbcast", RowShare, 0, 15, onGFX90A},
	{"row_share", RowShare, 0, 15, sinceGFX10},
	{"row_xmask", 0x160, 0, 15, sinceGFX10},
}

func findDPPControl(p *Params, v int64) *dppControl {
	for i := range dppControls {
		if c := &dppControls[i]; c.code <= v && v <= c.code+c.last-c.first && c.on(p.Chip) {
			return c
		}
	}
	return nil
}

func dppControlWords(p *Params) {
	p.Words = []string{"quad_perm"}
	for _, c := range dppControls {
		if c.on(p.Chip) {
			p.Words = append(p.Words, c.name)
		}
	}
}

func validDPPControl(p *Params, raw uint64) bool {
	return raw <= lastQuadPerm || findDPPControl(p, int64(raw)) != nil
}

func printDPPControl(b []byte, p *Params, v int64) []byte {
	c := findDPPControl(p, v)
	if c == nil {
		return append(appendList(append(b, " quad_perm:["...), v, 4, 2), ']')
	}
	if b = append(append(b, ' '), c.name...); c.last == 0 {
		return b
	}
	return appendInt(append(b, ':'), c.first+v-c.code)
}

func parseDPPControl(s *Scanner, _ *Params) int64 {
	name := s.Next()
	if name.Text == "quad_perm" {
		s.Expect(":", "[")
		v := s.list(4, 2, "a lane")
		s.Expect("]")
		return v
	}
	var n int64
	if name.Text != "row_mirror" && name.Text != "row_half_mirror" {
		s.Expect(":")
		n = s.Expr()
	}
	for _, c := range dppControls {
		if c.name == name.Text && c.first <= n && n <= c.last {
			return c.code + n - c.first
		}
	}
	s.Fail(name, "%d is not a valid %s", n, name.Text)
	return 0
}

func printDPP8(b []byte, _ *Params, v int64) []byte {
	return append(appendList(append(b, " dpp8:["...), v, 8, 3), ']')
}

func parseDPP8(s *Scanner, _ *Params) int64 {
	s.Expect("dpp8", ":", "[")
	v := s.list(8, 3, "a lane")
	s.Expect("]")
	return v
}

// parseBoundControl keeps an old spelling: before gfx11, bound_ctrl:0 sets the bit too.
func parseBoundControl(s *Scanner, p *Params) int64 {
	v := parseNamed(s, p)
	if v == 0 && p.Chip.Gen < 11 {
		return 1
	}
	return v
}
