package symbolic

import "github.com/tdgen/tdgen/gen/internal/dpp"

func dppControlWords(p *Params) {
	p.Words = []string{"quad_perm"}
	for _, c := range dpp.Controls {
		if c.On(p.Chip) {
			p.Words = append(p.Words, c.Name)
		}
	}
}

func validDPPControl(p *Params, raw uint64) bool {
	return raw <= dpp.LastQuadPerm || dpp.Find(p.Chip, int(raw)) != nil
}

func printDPPControl(b []byte, p *Params, v int64) []byte {
	c := dpp.Find(p.Chip, int(v))
	if c == nil {
		return append(appendList(append(b, " quad_perm:["...), v, 4, 2), ']')
	}
	if b = append(append(b, ' '), c.Name...); c.Last == 0 {
		return b
	}
	return appendInt(append(b, ':'), int64(c.Argument(int(v))))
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
	for _, c := range dpp.Controls {
		if c.Name == name.Text && int64(c.First) <= n && n <= int64(c.Last) {
			return int64(c.Code-c.First) + n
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
