package mc

import (
	"strconv"
	"strings"
)

// A scanner reads assembly. It ignores case, and space that does not separate words.
type scanner struct {
	text string
	at   int
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.'
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) skipSpace() {
	for s.at < len(s.text) && isSpace(s.text[s.at]) {
		s.at++
	}
}

func (s *scanner) insideWord() bool {
	return s.at > 0 && s.at < len(s.text) && isWordByte(s.text[s.at-1]) && isWordByte(s.text[s.at])
}

func (s *scanner) take(prefix string) bool {
	if rest := s.rest(); len(rest) < len(prefix) || !strings.EqualFold(rest[:len(prefix)], prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

// takeLiteral stops where the text differs, if it does.
func (s *scanner) takeLiteral(literal string) bool {
	for i := range len(literal) {
		c := literal[i]
		if isSpace(c) {
			if s.insideWord() {
				return false
			}
			continue
		}
		if i == 0 || !isWordByte(c) || !isWordByte(literal[i-1]) {
			s.skipSpace()
		}
		// An address that has no room for an offset may still be written as 0(reg).
		if c == '(' && strings.HasSuffix(literal[:i], ", ") && s.take("0(") {
			continue
		}
		if s.rest() != "" && s.text[s.at] == c {
			s.at++
		} else if !s.take(literal[i : i+1]) {
			return false
		}
	}
	return true
}

// takeOperand takes the longest text that a field can hold, and returns its code.
func (s *scanner) takeOperand(f *field, w word) (code uint64, ok bool) {
	start, end := *s, -1
	consider := func(after scanner, candidate uint64, valid bool) {
		cutsWord := after.at > start.at && after.insideWord() && after.text[after.at] != '.'
		if valid && after.at > end && !cutsWord {
			code, end = candidate, after.at
		}
	}
	for _, name := range f.typ.names {
		if next := start; next.takeLiteral(name.Text) {
			consider(next, name.Bits, f.valid(name.Bits))
		}
	}
	if !f.typ.OnlyNames {
		for _, r := range f.typ.registers {
			for _, name := range r.Names {
				if next := start; next.take(name) {
					candidate, valid := f.codeOf(w, r.Reg)
					consider(next, candidate, valid)
				}
			}
		}
		next := start
		if n, isNumber := next.takeNumber(); isNumber {
			candidate, valid := f.codeOf(w, Imm(n))
			consider(next, candidate, valid)
		}
	}
	s.at = max(end, s.at)
	return code, end >= 0
}

// takeNumber reads an integer as C writes it. An offset may start with a dot, as in ".+8".
func (s *scanner) takeNumber() (int64, bool) {
	if s.take("+") || s.take(".+") {
		s.skipSpace()
	}
	negative := s.take("-") || s.take(".-")
	s.skipSpace()
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) && s.text[s.at] != '.' {
		s.at++
	}
	n, err := strconv.ParseUint(s.text[start:s.at], 0, 64)
	if negative {
		return -int64(n), err == nil && n <= 1<<63
	}
	return int64(n), err == nil
}
