package listing

import (
	"encoding/binary"
	"fmt"
)

func appendData(b, code []byte) []byte {
	if len(code) == 4 {
		return fmt.Appendf(b, ".long 0x%08x", binary.LittleEndian.Uint32(code))
	}
	separator := ".byte "
	for _, c := range code {
		b, separator = fmt.Appendf(b, "%s0x%02x", separator, c), ", "
	}
	return b
}

// appendBytes prints words, or the bytes of less than one.
func appendBytes(b, code []byte) []byte {
	for ; len(code) >= 4; code = code[4:] {
		b = appendUpperHex(append(b, ' '), uint64(binary.LittleEndian.Uint32(code)), 8)
	}
	for _, c := range code {
		b = appendUpperHex(append(b, ' '), uint64(c), 2)
	}
	return b
}

// appendUpperHex prints at least some digits. It is several times faster than package fmt.
func appendUpperHex(b []byte, v uint64, digits int) []byte {
	var buf [16]byte
	i := len(buf)
	for ; v != 0 || i > len(buf)-digits; v >>= 4 {
		i--
		buf[i] = "0123456789ABCDEF"[v&15]
	}
	return append(b, buf[i:]...)
}
