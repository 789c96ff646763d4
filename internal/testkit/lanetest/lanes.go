package lanetest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// Scans names the exclusive scans, without the prefix that they share.
var Scans = []string{
	"sum_i32", "sum_u32", "xor_b32", "or_b32", "and_b32",
	"min_i32", "min_i16", "max_i32", "max_i16", "min_u32", "min_u16", "max_u32", "max_u16",
}

// Scan returns one lane's result of a scan such as "min_i16".
func Scan(name string, clamp bool, lane int, src func(lane int) uint64, mask, exec uint64) uint64 {
	combine, typ, _ := strings.Cut(name, "_")
	limits := map[string][2]int64{
		"i16": {math.MinInt16, math.MaxInt16}, "u16": {0, math.MaxUint16},
		"i32": {math.MinInt32, math.MaxInt32}, "u32": {0, math.MaxUint32}, "b32": {0, math.MaxUint32},
	}[typ]
	low, high := limits[0], limits[1]
	result := map[string]int64{"and": high, "min": high, "max": low}[combine]
	for j := lane / 32 * 32; j < lane; j++ {
		if mask>>(j%32)&1 == 0 || exec>>j&1 == 0 {
			continue
		}
		v := int64(src(j)) & (high - low)
		if v > high {
			v -= high - low + 1
		}
		switch combine {
		case "sum":
			if result += v; clamp {
				result = max(low, min(result, high))
			}
		case "xor":
			result ^= v
		case "or":
			result |= v
		case "and":
			result &= v
		case "min":
			result = min(result, v)
		case "max":
			result = max(result, v)
		}
	}
	return uint64(result & (high - low))
}

// A Control is a value of dpp_ctrl.
type Control struct {
	Code int
	Text string
	From func(lane int) int // the lane that is read, or -1
}

// Controls returns the DPP16 controls of a generation. rowBroadcast adds gfx90a's.
func Controls(generation int, rowBroadcast bool) []Control {
	var all []Control
	within := func(size, code int, text string, from func(at int) int) {
		all = append(all, Control{code, text, func(lane int) int {
			if at := from(lane % size); 0 <= at && at < size {
				return lane/size*size + at
			}
			return -1
		}})
	}
	for _, p := range [][4]int{{0, 1, 2, 3}, {1, 0, 0, 0}, {3, 2, 1, 0}, {2, 3, 3, 1}} {
		within(4, p[0]+4*p[1]+16*p[2]+64*p[3], fmt.Sprintf("quad_perm:[%d,%d,%d,%d]", p[0], p[1], p[2], p[3]), func(at int) int { return p[at] })
	}
	within(16, 0x140, "row_mirror", func(at int) int { return 15 - at })
	within(8, 0x141, "row_half_mirror", func(at int) int { return 7 - at })
	for n := range 16 {
		if n > 0 {
			within(16, 0x100+n, fmt.Sprint("row_shl:", n), func(at int) int { return at + n })
			within(16, 0x110+n, fmt.Sprint("row_shr:", n), func(at int) int { return at - n })
			within(16, 0x120+n, fmt.Sprint("row_ror:", n), func(at int) int { return (at + 16 - n) % 16 })
		}
		if generation >= 10 {
			within(16, 0x150+n, fmt.Sprint("row_share:", n), func(int) int { return n })
			within(16, 0x160+n, fmt.Sprint("row_xmask:", n), func(at int) int { return at ^ n })
		} else if rowBroadcast {
			within(16, 0x150+n, fmt.Sprint("row_newbcast:", n), func(int) int { return n })
		}
	}
	if generation < 10 {
		within(64, 0x130, "wave_shl:1", func(at int) int { return at + 1 })
		within(64, 0x134, "wave_rol:1", func(at int) int { return (at + 1) % 64 })
		within(64, 0x138, "wave_shr:1", func(at int) int { return at - 1 })
		within(64, 0x13c, "wave_ror:1", func(at int) int { return (at + 63) % 64 })
		within(64, 0x142, "row_bcast:15", func(at int) int { return at/16*16 - 1 })
		within(64, 0x143, "row_bcast:31", func(at int) int { return at/32*32 - 1 })
	}
	return all
}

// Exec returns an EXEC mask: full, empty, sparse or random.
func Exec(r *rand.Rand, lanes int) uint64 {
	masks := []uint64{math.MaxUint64, math.MaxUint64, 0, r.Uint64(), r.Uint64() | r.Uint64(), r.Uint64() & r.Uint64()}
	return masks[r.IntN(len(masks))] >> (64 - lanes)
}
