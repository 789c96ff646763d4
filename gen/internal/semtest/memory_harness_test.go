package semtest

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
)

const (
	memoryBase   = 0x7_ffff_ff00 // so that adding to it carries
	laneStride   = 256
	memoryOffset = 24
	ldsSlots     = 0x8000  // where M0 points
	someFormat   = 1 << 17 // in a descriptor's last word, on every generation that has formats
)

// A memoryCall is an access that has its addresses set, and that knows where they lead.
type memoryCall struct {
	*optest.Call
	t       *testing.T
	inLDS   bool
	lanes   []int                    // the active ones
	address func(lane, i int) uint64 // of a lane's byte i
}

// splitMemoryOp returns how an operation finds its address, and the rest of its name.
func splitMemoryOp(op string) (prefix, rest string) {
	for _, prefix := range []string{"s_buffer", "s_scratch", "s", "flat", "global", "scratch", "buffer", "ds"} {
		if rest, ok := strings.CutPrefix(op, prefix+"_"); ok {
			return prefix, rest
		}
	}
	return "", op
}

// setDescriptor gives a buffer its base, and the bits above that in each word.
func setDescriptor(c *optest.Call, word1, records, word3 uint32) {
	for i, word := range []uint32{memoryBase & 0xffffffff, memoryBase>>32 | word1, records, word3} {
		*c.Word("resource", 0, i) = word
	}
}

func newMemoryCall(t *testing.T, op string) *memoryCall {
	t.Helper()
	c := &memoryCall{Call: callOf(t, gfx10, op), t: t, lanes: []int{0, 5, 63}}
	c.Wave.SetSpecial64(isa.ExecLo, 1<<63|1<<5|1)
	c.Wave.Specials[isa.M0] = ldsSlots
	c.Field(isa.FieldOffset, memoryOffset)
	base, stride := uint64(memoryBase), laneStride
	c.address = func(lane, i int) uint64 { return base + uint64(stride*lane+memoryOffset+i) }
	if declares(c.Call, "addr") {
		setLanes(c.Call, "addr", func(lane int) int { return laneStride * lane })
	} else {
		stride = 4
	}
	prefix, _ := splitMemoryOp(op)
	switch prefix {
	case "s", "s_scratch", "s_buffer":
		c.lanes = []int{0}
		c.Set("soffset", 0, 8)
		if base += 8; prefix == "s_scratch" {
			base += 8 * 63
		}
		if prefix == "s_buffer" {
			setDescriptor(c.Call, 0, 1000, 0)
		} else {
			c.Set("saddr", 0, memoryBase)
		}
	case "global":
		c.Set("saddr", 0, memoryBase)
	case "flat":
		c.Omit("saddr")
		setLanes(c.Call, "addr", func(lane int) int { return memoryBase + laneStride*lane })
	case "buffer":
		c.Field("offen", 1)
		c.Set("soffset", 0, 8)
		base += 8
		setDescriptor(c.Call, 0, 1<<20, 3<<28|someFormat)
	case "scratch":
		c.Wave.SetScratch(memoryBase, 0)
		c.Set("saddr", 0, 8)
		c.address = func(lane, i int) uint64 {
			own := 8 + laneStride*lane + memoryOffset + i
			return memoryBase + uint64((own/4*64+lane)*4+own%4)
		}
	case "ds":
		if c.inLDS, base = true, 0; !declares(c.Call, "addr") {
			base = ldsSlots
		}
	}
	return c
}

// bytesOf returns the bytes at a lane's address.
func (c *memoryCall) bytesOf(lane, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		if c.inLDS {
			data[i] = c.Group.LDS[c.address(lane, i)]
		} else if err := c.Memory.Load(c.address(lane, i), data[i:i+1]); err != nil {
			c.t.Fatal(err)
		}
	}
	return data
}

func (c *memoryCall) put(lane int, data []byte) {
	for i := range data {
		if c.inLDS {
			c.Group.LDS[c.address(lane, i)] = data[i]
		} else if err := c.Memory.Store(c.address(lane, i), data[i:i+1]); err != nil {
			c.t.Fatal(err)
		}
	}
}

func registerBytes(c *optest.Call, name string, lane int) (data []byte) {
	for i := range 4 * c.Operand(name).Dwords {
		data = append(data, byte(*c.Word(name, lane, i/4)>>(i%4*8)))
	}
	return data
}

func setRegisterBytes(c *optest.Call, name string, lane int, data []byte) {
	for i := range 4 * c.Operand(name).Dwords {
		word := c.Word(name, lane, i/4)
		*word = *word&^(0xff<<(i%4*8)) | uint32(data[i])<<(i%4*8)
	}
}

// pattern returns bytes that differ from lane to lane, and are negative in odd ones.
func pattern(lane, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte((3*lane+i+1)%128 + lane%2*128)
	}
	return data
}
