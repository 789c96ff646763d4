package cache

import (
	"fmt"
	"hash/crc32"
)

// Checksum tells apart contents that differ by an edit or by damage. Two CRCs
// give 64 bits at the speed of memory, where SHA-256 of LLVM's files could take
// longer than all else in a warm run. It is no defence against forgery, which
// needs the right to change the files anyway.
func Checksum(data []byte) string {
	var sum Summer
	_, _ = sum.Write(data)
	return sum.String()
}

// A Summer works out the Checksum of what is written to it.
type Summer struct {
	ieee, castagnoli uint32
	size             int64
}

func (s *Summer) Write(data []byte) (int, error) {
	s.ieee = crc32.Update(s.ieee, crc32.IEEETable, data)
	s.castagnoli = crc32.Update(s.castagnoli, crc32.MakeTable(crc32.Castagnoli), data)
	s.size += int64(len(data))
	return len(data), nil
}

func (s *Summer) String() string { return fmt.Sprintf("%08x%08x-%d", s.ieee, s.castagnoli, s.size) }
