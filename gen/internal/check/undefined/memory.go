package undefined

import "encoding/binary"

// Bytes follows the bits of LDS or of a wave's scratch. The zero value has none defined, and it grows with what is stored.
type Bytes struct {
	defined []byte
	origins map[uint32]Origin // by word, of undefined bits that were stored there
}

// Reset makes every bit undefined.
func (m *Bytes) Reset() {
	clear(m.defined)
	clear(m.origins)
}

// Blame notes where the undefined bits that are stored at an offset come from, so that a spill
// does not hide it. A register is not noted: functions save those without looking, and the place is then reused.
func (m *Bytes) Blame(offset uint32, from Origin) {
	if from.Source == Register {
		delete(m.origins, offset/4)
		return
	}
	if m.origins == nil {
		m.origins = map[uint32]Origin{}
	}
	from.Computed = false // for the same reason: they may turn up as another variable's padding
	m.origins[offset/4] = from
}

// Blamed returns what Blame has noted for an offset, if anything.
func (m *Bytes) Blamed(offset uint32) (from Origin, ok bool) {
	from, ok = m.origins[offset/4]
	return from, ok
}

// Defined returns a bit for each, up to the last byte that has been stored. It lasts until one after that is.
func (m *Bytes) Defined() []byte { return m.defined }

func (m *Bytes) reach(end int) {
	if end > len(m.defined) {
		m.defined = append(m.defined, make([]byte, end-len(m.defined))...)
	}
}

const (
	ones16     = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
	ones64     = ones16 + ones16 + ones16 + ones16
	allDefined = ones64 + ones64 + ones64 + ones64
)

// Define makes some bytes defined.
func (m *Bytes) Define(offset, size int) {
	m.reach(offset + size)
	for bytes := m.defined[offset:][:size]; len(bytes) > 0; {
		bytes = bytes[copy(bytes, allDefined):]
	}
}

// AreDefined reports whether all of some bytes are.
func (m *Bytes) AreDefined(offset, size int) bool {
	if offset+size > len(m.defined) {
		return false
	}
	for bytes := m.defined[offset:][:size]; len(bytes) > 0; {
		n := min(len(bytes), len(allDefined))
		if string(bytes[:n]) != allDefined[:n] {
			return false
		}
		bytes = bytes[n:]
	}
	return true
}

// Load returns the undefined bits of up to four bytes.
func (m *Bytes) Load(offset, size int) uint32 {
	var word [4]byte
	copy(word[:size], m.defined[min(offset, len(m.defined)):])
	return ^binary.LittleEndian.Uint32(word[:]) & (1<<(8*size) - 1)
}

// Store sets the undefined bits of up to four bytes.
func (m *Bytes) Store(offset, size int, undefined uint32) {
	var word [4]byte
	binary.LittleEndian.PutUint32(word[:], ^undefined)
	m.reach(offset + size)
	copy(m.defined[offset:], word[:size])
}
