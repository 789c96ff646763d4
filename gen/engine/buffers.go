package engine

import (
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// Buffers is a [Memory] made of the caller's byte slices. They lie gigabytes
// apart, so an access that misses its buffer is an error, which names the nearest.
// The zero value has none.
type Buffers struct {
	// Each buffer starts at a multiple of 4 GB, so an address's high half is an index.
	windows []micro.Window
	buffers []buffer
}

// unaligned guards atomics on slices whose words the host does not find aligned. Several Buffers may share a slice.
var unaligned sync.Mutex

type buffer struct {
	name    string
	address uint64
	size    uint64
}

const (
	windowSize = 1 << 32
	maxWindows = 1 << 16 // the apertures start there
)

// Map makes data a buffer, and returns its address. Kernels read and write data
// itself. Map must not be called while a workgroup is running. It returns 0 if
// there is no address left, which is after some 30,000 buffers.
func (m *Buffers) Map(name string, data []byte) (address uint64) {
	first := len(m.windows) + 1
	if first+len(data)>>16>>16 >= maxWindows {
		return 0
	}
	address = uint64(first) * windowSize
	m.buffers = append(m.buffers, buffer{name, address, uint64(len(data))})
	m.windows = append(m.windows, micro.Window{}) // the gap before it
	for offset := uint64(0); offset == 0 || offset < uint64(len(data)); offset += windowSize {
		rest := data[offset:]
		m.windows = append(m.windows, micro.Window{Data: unsafe.Pointer(unsafe.SliceData(rest)), Size: uint64(len(rest))})
	}
	return address
}

// Slice returns the bytes at an address, which must all be in one buffer.
func (m *Buffers) Slice(address uint64, size int) ([]byte, error) {
	if index, offset := address/windowSize, address%windowSize; index < uint64(len(m.windows)) && size >= 0 {
		if w := m.windows[index]; offset+uint64(size) <= w.Size {
			return unsafe.Slice((*byte)(w.Data), w.Size)[offset:][:size:size], nil
		}
	}
	e := &AccessError{Address: address, Size: size}
	for i := range m.buffers {
		if b := &m.buffers[i]; e.nearest == nil || b.distance(address) < e.nearest.distance(address) {
			e.nearest, e.Nearest = b, b.address
		}
	}
	return nil, e
}

// An AccessError is an access that is not all in one of the [Buffers]. It wraps [ErrAccess].
type AccessError struct {
	Address uint64
	Size    int
	Nearest uint64 // the address of the nearest buffer, or 0 if there is none

	nearest *buffer
}

// Unwrap returns ErrAccess.
func (e *AccessError) Unwrap() error { return ErrAccess }

func (e *AccessError) Error() string {
	text, b := fmt.Sprintf("%v: %s at %#x", ErrAccess, spell.Count(e.Size, "byte"), e.Address), e.nearest
	switch {
	case b == nil:
		return text + ", and there are no buffers"
	case b.distance(e.Address) >= windowSize/2:
		return fmt.Sprintf("%s, far from any buffer (the nearest is %s, at %#x)", text, b.name, b.address)
	}
	return fmt.Sprintf("%s, which is offset %d of %s, which has %s", text, int64(e.Address-b.address), b.name, spell.Count(int(b.size), "byte"))
}

func (b *buffer) distance(address uint64) uint64 {
	if address < b.address {
		return b.address - address
	}
	return address - min(address, b.address+b.size)
}

// Aligned words are loaded and stored atomically, because kernels use plain
// instructions to signal between workgroups.

// Load implements [Memory].
func (m *Buffers) Load(address uint64, into []byte) error {
	from, err := m.Slice(address, len(into))
	if needsLock(address, from) {
		unaligned.Lock()
		defer unaligned.Unlock()
	}
	for len(from) > 0 {
		n := wordAt(from)
		switch p := unsafe.Pointer(&from[0]); n {
		case 8:
			binary.NativeEndian.PutUint64(into, atomic.LoadUint64((*uint64)(p)))
		case 4:
			binary.NativeEndian.PutUint32(into, atomic.LoadUint32((*uint32)(p)))
		default:
			into[0] = from[0]
		}
		from, into = from[n:], into[n:]
	}
	return err
}

// Store implements [Memory].
func (m *Buffers) Store(address uint64, from []byte) error {
	to, err := m.Slice(address, len(from))
	if needsLock(address, to) {
		unaligned.Lock()
		defer unaligned.Unlock()
	}
	for len(to) > 0 {
		n := wordAt(to)
		switch p := unsafe.Pointer(&to[0]); n {
		case 8:
			atomic.StoreUint64((*uint64)(p), binary.NativeEndian.Uint64(from))
		case 4:
			atomic.StoreUint32((*uint32)(p), binary.NativeEndian.Uint32(from))
		default:
			to[0] = from[0]
		}
		from, to = from[n:], to[n:]
	}
	return err
}

// needsLock reports whether bytes are an aligned word for the kernel, but not for the host.
func needsLock(address uint64, bytes []byte) bool {
	size := len(bytes)
	return (size == 4 || size == 8) && address&uint64(size-1) == 0 && wordAt(bytes) != size
}

// wordAt returns the size of the largest aligned word that bytes start with: 8, 4 or 1.
func wordAt(bytes []byte) int {
	for size := 8; size >= 4; size /= 2 {
		if len(bytes) >= size && uintptr(unsafe.Pointer(&bytes[0]))&uintptr(size-1) == 0 {
			return size
		}
	}
	return 1
}

// CompareAndSwap implements [Memory].
func (m *Buffers) CompareAndSwap(address uint64, size int, old, updated uint64) (bool, error) {
	bytes, err := m.Slice(address, size)
	if err != nil {
		return false, err
	}
	var expected, replacement [8]byte
	binary.LittleEndian.PutUint64(expected[:], old)
	binary.LittleEndian.PutUint64(replacement[:], updated)
	switch host, word := binary.NativeEndian, wordAt(bytes); {
	case word == 8:
		return atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(&bytes[0])), host.Uint64(expected[:]), host.Uint64(replacement[:])), nil
	case word == 4 && size == 4:
		return atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(&bytes[0])), host.Uint32(expected[:]), host.Uint32(replacement[:])), nil
	}
	unaligned.Lock()
	defer unaligned.Unlock()
	if string(bytes) != string(expected[:size]) {
		return false, nil
	}
	copy(bytes, replacement[:])
	return true, nil
}
