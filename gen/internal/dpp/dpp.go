// Package dpp knows the values of dpp_ctrl: which a processor has, how they are
// written, and which lane each makes a lane read. The decoder and the engine
// share it. The decoder refuses a control that its processor lacks, so the
// control of an isa.Inst always has a meaning.
package dpp

import "github.com/tdgen/tdgen/internal/subtarget"

const (
	// LastQuadPerm ends the controls from 0 that permute each four lanes, with two bits a lane.
	LastQuadPerm = 0xff
	// RowShare is the first of the 16 controls that broadcast a lane of each row.
	RowShare = 0x150
	// NoLane is the source of a lane that has nothing to read.
	NoLane = -1

	rowLanes  = 16
	waveLanes = 64 // the controls that cross rows exist only where waves are this wide
)

// A Control is a run of values of dpp_ctrl that are written Name:First to Name:Last.
type Control struct {
	Name        string
	Code        int // that of First
	First, Last int // both zero if the name stands alone
	On          func(*subtarget.Chip) bool

	source func(lane, n int) int // for Name:n
}

func everywhere(*subtarget.Chip) bool    { return true }
func beforeGFX10(c *subtarget.Chip) bool { return c.Gen < 10 }
func sinceGFX10(c *subtarget.Chip) bool  { return c.Gen >= 10 }
func onGFX90A(c *subtarget.Chip) bool    { return c.GFX90A }

// Controls lists all but quad_perm.
var Controls = [...]Control{
	{"row_shl", 0x101, 1, 15, everywhere, func(lane, n int) int { return shift(lane, n, rowLanes) }},
	{"row_shr", 0x111, 1, 15, everywhere, func(lane, n int) int { return shift(lane, -n, rowLanes) }},
	{"row_ror", 0x121, 1, 15, everywhere, func(lane, n int) int { return rotate(lane, -n, rowLanes) }},
	{"wave_shl", 0x130, 1, 1, beforeGFX10, func(lane, n int) int { return shift(lane, n, waveLanes) }},
	{"wave_rol", 0x134, 1, 1, beforeGFX10, func(lane, n int) int { return rotate(lane, n, waveLanes) }},
	{"wave_shr", 0x138, 1, 1, beforeGFX10, func(lane, n int) int { return shift(lane, -n, waveLanes) }},
	{"wave_ror", 0x13c, 1, 1, beforeGFX10, func(lane, n int) int { return rotate(lane, -n, waveLanes) }},
	{"row_mirror", 0x140, 0, 0, everywhere, func(lane, _ int) int { return lane ^ (rowLanes - 1) }},
	{"row_half_mirror", 0x141, 0, 0, everywhere, func(lane, _ int) int { return lane ^ (rowLanes/2 - 1) }},
	{"row_bcast", 0x142, 15, 15, beforeGFX10, lastOfPreviousGroup},
	{"row_bcast", 0x143, 31, 31, beforeGFX10, lastOfPreviousGroup},
	{"row_newbcast", RowShare, 0, 15, onGFX90A, laneOfRow},
	{"row_share", RowShare, 0, 15, sinceGFX10, laneOfRow},
	{"row_xmask", 0x160, 0, 15, sinceGFX10, func(lane, n int) int { return lane ^ n }},
}

// shift returns the lane that is by places further up, if it is in the same group of size lanes.
func shift(lane, by, size int) int {
	if at := lane%size + by; at < 0 || at >= size {
		return NoLane
	}
	return lane + by
}

// rotate is shift, but wraps around in the group.
func rotate(lane, by, size int) int {
	first := lane - lane%size
	return first + (lane+by+size)%size
}

// lastOfPreviousGroup is for groups whose first one ends at lane last.
func lastOfPreviousGroup(lane, last int) int {
	first := lane - lane%(last+1)
	if first == 0 {
		return NoLane
	}
	return first - 1
}

func laneOfRow(lane, n int) int { return lane - lane%rowLanes + n }

func (c *Control) has(value int) bool { return c.Code <= value && value <= c.Code+c.Last-c.First }

// Argument returns the n with which a value of this control is written Name:n.
func (c *Control) Argument(value int) int { return c.First + value - c.Code }

// Find returns a processor's control for a value above LastQuadPerm, or nil.
func Find(chip *subtarget.Chip, value int) *Control {
	for i := range Controls {
		if c := &Controls[i]; c.has(value) && c.On(chip) {
			return c
		}
	}
	return nil
}

// Broadcasts reports whether a dpp_ctrl makes the lanes of each row all read the same one.
func Broadcasts(value int) bool { return value&^(rowLanes-1) == RowShare }

// Source returns the lane that a lane reads under a dpp_ctrl, or NoLane.
func Source(value, lane int) int {
	if value <= LastQuadPerm {
		inQuad := lane % 4
		return lane - inQuad + value>>(2*inQuad)&3
	}
	for i := range Controls {
		if c := &Controls[i]; c.has(value) {
			return c.source(lane, c.Argument(value))
		}
	}
	return NoLane
}

// Source8 returns the lane that a lane reads under the selectors of DPP8, which have three bits each.
func Source8(selectors, lane int) int {
	inGroup := lane % 8
	return lane - inGroup + selectors>>(3*inGroup)&7
}

// Enabled returns the lanes that row_mask and bank_mask let write. A bank is four lanes of each row.
func Enabled(rowMask, bankMask int) (lanes uint64) {
	for lane := range waveLanes {
		row, bank := lane/rowLanes, lane%rowLanes/4
		if rowMask>>row&1 != 0 && bankMask>>bank&1 != 0 {
			lanes |= 1 << lane
		}
	}
	return lanes
}
