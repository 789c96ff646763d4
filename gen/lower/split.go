package lower

import "github.com/tdgen/tdgen/internal/sem/irtype"

// pieceType returns the next smaller type that a call can be divided into.
func (s *selector) pieceType(e *expr) (irtype.Type, bool) {
	switch t := e.typ; {
	case e.callee.Split == ByWords && t.Bits()%64 == 0 && t != irtype.I64:
		return irtype.I64, true
	case e.callee.Split == ByWords:
		return irtype.I32, t != irtype.I32
	case e.callee.Split != ByElements || t.Count == 0 || t.ElementBits < 16:
		return t, false
	case t.ElementBits == 16 && t.Count > 2:
		return t.WithCount(2), true
	case t.Count > 2 && t.Count%2 == 0 && s.find(s.graph.piece(e, t.WithCount(2), 0)).rule != nil:
		return t.WithCount(2), true
	default:
		return t.WithCount(0), true
	}
}

func (s *selector) split(e *expr, t irtype.Type) ([]word, error) {
	var words []word
	for offset := 0; offset < e.typ.Bits(); offset += t.Bits() {
		call := s.graph.piece(e, t, offset)
		// An odd last element goes alone, unless a pair costs no more.
		if t.Count == 2 && offset+t.Bits() > e.typ.Bits() {
			if s.find(call).rule == nil {
				call = s.graph.piece(e, t.WithCount(0), offset)
			}
		}
		piece, err := s.value(call)
		if err != nil {
			return nil, err
		}
		words = append(words, piece...)
	}
	if len(words) > e.typ.Words() {
		return s.joinHalves(words[0], words[1])
	}
	return words, nil
}

func (s *selector) joinHalves(low, high word) ([]word, error) {
	if high.undefined {
		return []word{low}, nil
	}
	if low.undefined || low == (word{}) {
		return s.binary("v_lshlrev_b32", word{bits: 16}, high)
	}
	masked, err := s.binary("v_and_b32", word{bits: 0xffff}, low)
	if err != nil || high == (word{}) {
		return masked, err
	}
	shifted, err := s.binary("v_lshlrev_b32", word{bits: 16}, high)
	if err != nil {
		return nil, err
	}
	return s.binary("v_or_b32", masked[0], shifted[0])
}
