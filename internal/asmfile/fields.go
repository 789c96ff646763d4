package asmfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A field is a byte, a word or a bracket in a list of bytes.
type field struct {
	column int
	text   string
	value  uint64
	size   int // 0 for a bracket
}

var (
	// In a listing, the code is in a comment, after its address.
	listedCode    = regexp.MustCompile(`// [[:xdigit:]]{12,16}:((?: [[:xdigit:]]{8})*(?: [[:xdigit:]]{2}\b)*)`)
	listingHeader = regexp.MustCompile(`^(?:.*:\s+file format |Disassembly of section |[[:xdigit:]]{16} <.*>:$|\s*\.\.\.$|; )`)
)

func fieldsOf(line Line) ([]field, *Error) {
	text, start, base := line.Text, 0, 0
	if m := listedCode.FindStringSubmatchIndex(text); m != nil {
		text, start, base = text[:m[3]], m[2], 16
	} else if listingHeader.MatchString(text) {
		return nil, nil
	}
	fields := splitFields(text, start)
	// 0x00000001 has always been a byte, so it is a word only beside one that must be.
	hasWords := slices.ContainsFunc(fields, func(f field) bool {
		n, ok := parseWord(f.text)
		return ok && (n > 0xff || len(f.text) == 8)
	})
	for i := range fields {
		f := &fields[i]
		if word, ok := parseWord(f.text); ok && hasWords {
			f.value, f.size = word, 4
		} else if b, err := strconv.ParseUint(f.text, base, 8); err == nil {
			f.value, f.size = b, 1
		} else if f.text != "[" && f.text != "]" {
			message := fmt.Sprintf("expected a byte such as 0x7e, found %.40q", f.text)
			if _, err := strconv.ParseUint(f.text, 16, 8); err == nil {
				message += "; if these bytes are hexadecimal, write 0x before each"
			}
			return nil, &Error{Line: line, Column: f.column, Message: message}
		}
	}
	return fields, nil
}

func parseWord(text string) (uint64, bool) {
	digits := strings.TrimPrefix(text, "0x")
	if len(digits) != 8 {
		return 0, false
	}
	n, err := strconv.ParseUint(digits, 16, 32)
	return n, err == nil
}

func splitFields(text string, start int) (fields []field) {
	const separators = " \t,"
	for rest := text[start:]; ; {
		if rest = strings.TrimLeft(rest, separators); rest == "" || rest[0] == '#' {
			return fields
		}
		n := strings.IndexAny(rest, separators+"[]#")
		if n < 0 {
			n = len(rest)
		}
		n = max(n, 1)
		fields, rest = append(fields, field{column: len(text) - len(rest) + 1, text: rest[:n]}), rest[n:]
	}
}

// looksHexadecimal reports whether a line is like "10 03 00 02": two digits for each byte, and no 0x.
func looksHexadecimal(fields []field) bool {
	pairs, padded := 0, false
	for _, f := range fields {
		if f.size > 0 && len(f.text) != 2 {
			return false
		}
		pairs, padded = pairs+f.size, padded || f.text[0] == '0'
	}
	return pairs >= 4 || padded
}
