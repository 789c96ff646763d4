package engine

import (
	"encoding/binary"
	"fmt"
	"sync"
)

// Memory is what global addresses lead to. Scratch lies in it too, but LDS does
// not. Workgroups that run at once call it from their own goroutines. An error
// becomes the [Fault] of the lane that made the access.
//
// So that an instruction which fails can be taken back, each Store comes after a
// Load of the same bytes. A [Pending] makes no calls at all.
//
// [Buffers] is the quick one, since the engine reaches into it directly.
type Memory interface {
	Load(address uint64, into []byte) error
	Store(address uint64, from []byte) error
	// CompareAndSwap stores updated if memory holds old, as one step. The size is
	// 4 or 8, the address is a multiple of it, and numbers are little-endian.
	CompareAndSwap(address uint64, size int, old, updated uint64) (swapped bool, err error)
}

// Sparse is a [Memory] in which every address exists and starts as zero. The
// zero value is ready to use.
type Sparse struct {
	// Limit, if not zero, is how many bytes may come into use. A store beyond it fails.
	Limit uint64

	mu    sync.Mutex
	pages map[uint64]*[pageSize]byte
}

const pageSize = 4096

// Load implements [Memory].
func (m *Sparse) Load(address uint64, into []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.load(address, into)
	return nil
}

// Store implements [Memory].
func (m *Sparse) Store(address uint64, from []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.store(address, from)
}

// CompareAndSwap implements [Memory].
func (m *Sparse) CompareAndSwap(address uint64, size int, old, updated uint64) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var bytes [8]byte
	if m.load(address, bytes[:size]); binary.LittleEndian.Uint64(bytes[:]) != old {
		return false, nil
	}
	binary.LittleEndian.PutUint64(bytes[:], updated)
	return true, m.store(address, bytes[:size])
}

func (m *Sparse) load(address uint64, into []byte) {
	for len(into) > 0 {
		n := min(len(into), int(pageSize-address%pageSize))
		if page := m.pages[address/pageSize]; page != nil {
			copy(into[:n], page[address%pageSize:])
		} else {
			clear(into[:n])
		}
		address, into = address+uint64(n), into[n:]
	}
}

func (m *Sparse) store(address uint64, from []byte) error {
	for len(from) > 0 {
		page := m.pages[address/pageSize]
		if page == nil {
			if m.Limit != 0 && uint64(len(m.pages))*pageSize >= m.Limit {
				return fmt.Errorf("%w: more than %d bytes of memory would be in use", ErrAccess, m.Limit)
			}
			if m.pages == nil {
				m.pages = map[uint64]*[pageSize]byte{}
			}
			page = new([pageSize]byte)
			m.pages[address/pageSize] = page
		}
		n := copy(page[address%pageSize:], from)
		address, from = address+uint64(n), from[n:]
	}
	return nil
}
