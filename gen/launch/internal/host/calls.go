// Package host is the host's side of the two ways in which ROCm's device libraries
// print: host calls, as HIP makes them, and a buffer of records, as OpenCL fills it.
package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
)

var le = binary.LittleEndian

// A Message is what one call of printf prints.
type Message struct {
	Text    []byte
	IsError bool // it is for standard error, as an assertion's is
}

// A cursor reads and writes words of memory, and keeps the first error.
type cursor struct {
	memory engine.Memory
	word   [8]byte
	err    error
}

func (c *cursor) load(address uint64) uint64 {
	if c.err == nil {
		c.err = c.memory.Load(address, c.word[:])
	}
	if c.err != nil {
		return 0
	}
	return le.Uint64(c.word[:])
}

func (c *cursor) store(address, value uint64) {
	if le.PutUint64(c.word[:], value); c.err == nil {
		c.err = c.memory.Store(address, c.word[:])
	}
}

// swap reports whether there is no need to try again.
func (c *cursor) swap(address, old, updated uint64) (done bool) {
	if c.err == nil {
		done, c.err = c.memory.CompareAndSwap(address, 8, old, updated)
	}
	return done || c.err != nil
}

// The buffer for host calls starts with these words. A wave takes a packet from
// the free stack, fills it, pushes it on the ready stack, and sleeps until the
// host clears the packet's flag. A stack holds a packet's index, with a tag above it.
const (
	headersField = 8 * iota
	payloadsField
	doorbellField
	freeStackField
	readyStackField
	indexMaskField

	signalOffset  = 64 // with no mailbox, so a wave raises no interrupt
	headersOffset = 128
)

// A packet's header has these words, and its payload has eight for each lane.
const (
	nextField = 8 * iota
	lanesField
	serviceField // the flag is in its high half
	headerSize

	laneSize    = 8 * 8
	payloadSize = 64 * laneSize
)

const printService = 2

var otherServices = map[uint32]string{
	1: "to call a function (__ockl_call_host_function)",
	3: "for memory, as malloc and new do (__ockl_devmem_request)",
	4: "to report for the address sanitizer (__ockl_sanitizer_report)",
}

// Calls serves the host calls in one buffer.
type Calls struct {
	cursor
	address, capacity, packets uint64

	unfinished map[uint64][]byte // by ID
	lastID     uint64
}

func capacityFor(waves int) uint64 { return 1 << bits.Len(uint(waves-1)) }

// CallsSize returns the bytes of a buffer for so many waves.
func CallsSize(waves int) int {
	return headersOffset + int(capacityFor(waves))*(headerSize+payloadSize)
}

// NewCalls sets up a buffer that can grow to serve so many waves at once.
func NewCalls(memory engine.Memory, address uint64, waves int) (*Calls, error) {
	c := &Calls{cursor: cursor{memory: memory}, address: address, capacity: capacityFor(waves), unfinished: map[uint64][]byte{}}
	c.err = memory.Store(address, make([]byte, headersOffset))
	c.store(address+headersField, c.header(0))
	c.store(address+payloadsField, c.payload(0))
	c.store(address+doorbellField, address+signalOffset)
	c.store(address+indexMaskField, c.capacity-1)
	return c, c.err
}

func (c *Calls) header(packet uint64) uint64 {
	return c.address + headersOffset + packet%c.capacity*headerSize
}

func (c *Calls) payload(packet uint64) uint64 {
	return c.address + headersOffset + c.capacity*headerSize + packet%c.capacity*payloadSize
}

// AddWaves adds a packet for each, since a wave assumes that one is free.
func (c *Calls) AddWaves(waves int) error {
	if c.packets+uint64(waves) > c.capacity {
		return fmt.Errorf("at most %d waves can make host calls at once", c.capacity)
	}
	for range waves {
		packet := c.capacity + c.packets // the tag keeps it from being 0, which ends a stack
		for done := false; !done; {
			top := c.load(c.address + freeStackField)
			c.store(c.header(packet)+nextField, top)
			done = c.swap(c.address+freeStackField, top, packet)
		}
		c.packets++
	}
	return c.err
}

// Serve answers the waves that wait, in the order in which they called.
func (c *Calls) Serve(emit func(Message)) error {
	top := c.load(c.address + readyStackField)
	for top != 0 && !c.swap(c.address+readyStackField, top, 0) {
		top = c.load(c.address + readyStackField)
	}
	var ready []uint64
	for ; top != 0; top = c.load(c.header(top) + nextField) {
		if ready = append(ready, top); uint64(len(ready)) > c.packets {
			return errors.New("the kernel has damaged the buffer for host calls")
		}
	}
	for _, packet := range slices.Backward(ready) {
		service := uint32(c.load(c.header(packet) + serviceField))
		if what, known := otherServices[service]; known {
			return fmt.Errorf("%w: a host call asks %s, and only printf is served", errors.ErrUnsupported, what)
		} else if service != printService {
			return fmt.Errorf("%w: a host call asks for service %d, and only printf is served", errors.ErrUnsupported, service)
		}
		for lanes := c.load(c.header(packet) + lanesField); lanes != 0; lanes &= lanes - 1 {
			c.addToMessage(c.payload(packet)+uint64(bits.TrailingZeros64(lanes))*laneSize, emit)
		}
		c.store(c.header(packet)+serviceField, uint64(service))
	}
	return c.err
}

// addToMessage takes a lane's next words. The first describes the rest, and is replaced by the answer.
func (c *Calls) addToMessage(payload uint64, emit func(Message)) {
	const begins, ends, countShift, idShift = 1, 2, 5, 8
	descriptor := c.load(payload)
	id := descriptor >> idShift
	if descriptor&begins != 0 {
		c.lastID++
		id = c.lastID
	}
	words := c.unfinished[id]
	for i := range descriptor >> countShift & 7 {
		words = le.AppendUint64(words, c.load(payload+8+8*i))
	}
	if descriptor&ends == 0 || len(words) == 0 {
		c.unfinished[id] = words
		c.store(payload, id<<idShift)
		return
	}
	delete(c.unfinished, id)
	m := Message{Text: formatWords(words[8:]), IsError: words[0]&1 != 0}
	emit(m)
	c.store(payload, uint64(len(m.Text)))
}
