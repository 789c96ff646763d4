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
	text, start, base := strings.TrimRight(line.Text, " \t\v\f\x1a"), 0, 0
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

// checkBase refuses a file such as "10 03 00 02", which llvm-mc reads as decimal and a dump of bytes
// means as hexadecimal. A file that has a byte with one or three digits, or with 0x, is no such dump.
func checkBase(data []byte) (fault *Error) {
	for line := range Lines(data) {
		fields, malformed := fieldsOf(line)
		if malformed != nil {
			return fault
		}
		for _, f := range fields {
			if f.size > 0 && (len(f.text) != 2 || listedCode.MatchString(line.Text)) {
				return nil
			}
			if fault == nil && f.size > 0 && f.text[0] != '0' {
				fault = &Error{Line: line, Column: f.column, Message: fmt.Sprintf(
					"%[1]s could be decimal, as llvm-mc reads it, or hexadecimal: write 0x before every byte, so that it is 0x%[1]s for hexadecimal or %#02[2]x for decimal", f.text, f.value)}
			}
		}
	}
	return fault
}
