package semtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
)

const (
	someLanes = 0xfdff_7ffe_bfff_eff7
	untouched = 0xdead

	// What a lane gets in place of another's value.
	getsZero  = -1
	keepsOwnD = -2
)

func laneValue(lane int) uint64 { return uint64(1000 + lane) }

// checkMoves fills an operand with the lanes' values, and checks which lane's each active one gets.
func checkMoves(t *testing.T, c *optest.Call, operand string, source func(lane int) int) {
	t.Helper()
	for lane := range c.Wave.Lanes {
		c.Set(operand, lane, laneValue(lane))
		c.Set("d", lane, untouched)
	}
	c.Wave.SetSpecial64(isa.ExecLo, someLanes&(1<<c.Wave.Lanes-1))
	c.MustRun()
	for lane := range c.Wave.Lanes {
		want := laneValue(source(lane))
		if !bitOf(someLanes, lane) || source(lane) == keepsOwnD {
			want = untouched
		} else if source(lane) == getsZero {
			want = 0
		}
		expect(t, fmt.Sprintf("%s %v: lane %d", c.Inst.Op, c.Inst.Fields, lane), c.Get("d", lane), want)
	}
}

func ifActive(lane, otherwise int) int {
	if bitOf(someLanes, lane) {
		return lane
	}
	return otherwise
}

func setLanes(c *optest.Call, name string, value func(lane int) int) {
	for lane := range c.Wave.Lanes {
		c.Set(name, lane, uint64(value(lane)))
	}
}

func setShared(c *optest.Call, name string, value uint64) {
	c.Operand(name).File, c.Operand(name).Index = isa.SGPR, 40+int(name[0]-'a')
	c.Set(name, 0, value)
}

func TestOneLane(t *testing.T) {
	for lanes, chosen := range map[int]int{32: 3, 64: 35} {
		p := optest.Processor{Gen: 11, Lanes: lanes}
		c := callOf(t, p, "v_readlane_b32")
		setLanes(c, "a", func(lane int) int { return 1000 + lane })
		setShared(c, "b", 64+35)
		setShared(c, "d", 0)
		c.Wave.SetSpecial64(isa.ExecLo, 0)
		c.MustRun()
		expect(t, "v_readlane_b32", c.Get("d", 0), laneValue(chosen))

		c = callOf(t, p, "v_writelane_b32")
		setShared(c, "a", 7)
		setShared(c, "b", 64+35)
		c.Wave.SetSpecial64(isa.ExecLo, 0)
		c.MustRun()
		expect(t, "v_writelane_b32", bitwise(lanes, func(lane int) bool { return c.Get("d", lane) == 7 }), 1<<chosen)
	}
	for exec, first := range map[uint64]int{0: 0, 1 << 40: 40, 0b1100: 2} {
		c := callOf(t, gfx9, "v_readfirstlane_b32")
		c.Operand("a").File = isa.VGPR
		setLanes(c, "a", func(lane int) int { return 1000 + lane })
		c.Wave.SetSpecial64(isa.ExecLo, exec)
		c.MustRun()
		expect(t, "v_readfirstlane_b32", c.Get("d", 0), laneValue(first))
	}
}

func TestPermutesInRows(t *testing.T) {
	for _, op := range []string{"v_permlane16_b32", "v_permlanex16_b32", "v_permlane16_var_b32", "v_permlanex16_var_b32"} {
		for opSel := range 4 {
			c := callOf(t, gfx12, op)
			c.Field(isa.FieldOpSel, int64(opSel))
			if declares(c, "c") {
				setShared(c, "b", 0x87654321)
				setShared(c, "c", 0x0fedcba9)
			} else {
				setLanes(c, "b", func(lane int) int { return lane + 17 })
			}
			checkMoves(t, c, "a", func(lane int) int {
				row := lane / 16
				if strings.Contains(op, "x16") {
					row = []int{1, 0, 3, 2}[row]
				}
				source := 16*row + (lane+1)%16
				return ifActive(source, []int{keepsOwnD, source, getsZero, source}[opSel])
			})
		}
	}
	checkMoves(t, callOf(t, gfx11, "v_permlane64_b32"), "a", func(lane int) int { return (lane + 32) % 64 })
	checkMoves(t, callOf(t, gfx1250, "v_permlane64_b32"), "a", func(int) int { return keepsOwnD })
}

func TestSwapsOfRows(t *testing.T) {
	for op, size := range map[string]int{"v_permlane16_swap_b32": 16, "v_permlane32_swap_b32": 32} {
		c := callOf(t, gfx950, op)
		c.Operand("d1").Index = c.Operand("a").Index
		var d, a [64]uint64
		for lane := range 64 {
			d[lane], a[lane] = uint64(lane), laneValue(lane)
			c.Set("d", lane, d[lane])
			c.Set("a", lane, a[lane])
		}
		c.MustRun()
		for lane := range 64 {
			if lane/size%2 == 0 {
				a[lane], d[lane+size] = d[lane+size], a[lane]
			}
			expect(t, op, [2]uint64{c.Get("d", lane), c.Get("a", lane)}, [2]uint64{d[lane], a[lane]})
		}
	}
}

func TestPermutesInGroups(t *testing.T) {
	for _, size := range []int{4, 8, 32} {
		for _, by := range []int{0, 3, 5, 9, 40} {
			within := func(lane, other int) int {
				if other < 0 || other/size != lane/size {
					return lane
				}
				return other
			}
			for op, source := range map[string]func(lane int) int{
				"bcast": func(lane int) int { return lane/size*size + by%size },
				"up":    func(lane int) int { return within(lane, lane-by) },
				"down":  func(lane int) int { return within(lane, lane+by) },
				"xor":   func(lane int) int { return min(lane^by, within(lane, lane^by)) }, // an earlier group is within reach
			} {
				c := callOf(t, gfx1250, "v_permlane_"+op+"_b32")
				setShared(c, "b", uint64(by))
				setShared(c, "c", uint64(size))
				checkMoves(t, c, "a", source)
			}
		}
	}
	c := callOf(t, gfx1250, "v_permlane_idx_gen_b32")
	c.Set("a", 21, 11)
	setShared(c, "b", 8)
	c.MustRun()
	expect(t, "the address", c.Get("d", 21), 4*(16+3))
}

func TestPermutesThroughLDS(t *testing.T) {
	for _, row := range []struct {
		p     optest.Processor
		reach int
	}{{gfx9, 64}, {gfx10, 32}, {gfx11, 32}, {gfx12, 64}, {gfx1250, 32}} {
		target := func(lane int) int { return lane/row.reach*row.reach + (6*lane+2)%row.reach }
		call := func(op string) *optest.Call {
			c := callOf(t, row.p, op)
			c.Field(isa.FieldOffset, 8)
			setLanes(c, "addr", func(lane int) int { return 4*6*lane + 1 })
			return c
		}
		checkMoves(t, call("ds_bpermute_b32"), "data", func(lane int) int { return ifActive(target(lane), getsZero) })
		checkMoves(t, call("ds_bpermute_fi_b32"), "data", target)
		checkMoves(t, call("ds_permute_b32"), "data", func(lane int) int {
			for sender := row.p.WaveSize() - 1; sender >= 0; sender-- {
				if bitOf(someLanes, sender) && target(sender) == lane {
					return sender
				}
			}
			return getsZero
		})
	}
}

func TestSwizzle(t *testing.T) {
	// Each has the lanes that the first eight read. The upper half of the wave does as the lower.
	for pattern, sources := range map[int64][8]int{
		0x8000 | 0b00_01_11_10: {2, 3, 1, 0, 6, 7, 5, 4},
		0x10<<10 | 0x1f:        {16, 17, 18, 19, 20, 21, 22, 23}, // swap the halves
		5<<5 | 0x18:            {5, 5, 5, 5, 5, 5, 5, 5},         // broadcast in eights
		0xc000 | 1<<5:          {1, 2, 3, 4, 5, 6, 7, 8},
		0xc400 | 1<<5:          {31, 0, 1, 2, 3, 4, 5, 6},
		0xc000 | 1<<5 | 1:      {0, 3, 2, 5, 4, 7, 6, 9},
		0xe000:                 {0, 16, 8, 24, 4, 20, 12, 28},
		0xe010:                 {0, 8, 4, 12, 2, 10, 6, 14},
		0xe01f:                 {0, 1, 2, 3, 4, 5, 6, 7},
	} {
		c := callOf(t, gfx9, "ds_swizzle_b32")
		c.Field(isa.FieldOffset, pattern)
		setLanes(c, "addr", func(lane int) int { return 1000 + lane })
		c.MustRun()
		for lane, source := range sources {
			expect(t, fmt.Sprintf("%#x: lane %d", pattern, lane), [2]uint64{c.Get("d", lane), c.Get("d", lane+32)},
				[2]uint64{laneValue(source), laneValue(source + 32)})
		}
	}
	c := callOf(t, gfx9, "ds_swizzle_b32")
	c.Field(isa.FieldOffset, 1<<10|0x1f)
	checkMoves(t, c, "addr", func(lane int) int { return ifActive(lane^1, getsZero) })
}

// Each scan runs as compiled Go, and from its statements alone.
func TestScans(t *testing.T) {
	r := seeded()
	for i, op := range operations {
		name, isScan := strings.CutPrefix(string(op.Op), "v_exclusive_scan_")
		if !isScan {
			continue
		}
		function, suffix, _ := strings.Cut(name, "_")
		typ := intType(suffix)
		stated := op
		stated.Scan = nil
		for round := range 4 {
			c, clamp := optest.New(t, gfx12, append(operations[:0:0], operations[i], stated)[round%2:], op.Op), round >= 2
			if clamp {
				c.Field(isa.FieldClamp, 1)
			}
			setLanes(c, "a", func(int) int { return int(edgyBits(r)) })
			setLanes(c, "b", func(int) int { return int(r.Uint32() & r.Uint32()) })
			c.Wave.SetSpecial64(isa.ExecLo, someLanes)
			c.MustRun()
			for lane := range 64 {
				want := map[string]uint64{"and": typ.mask(), "min": typ.fit(twoTo(64), true), "max": typ.fit(minus(twoTo(0), twoTo(64)), true)}[function]
				for other := lane / 32 * 32; other < lane; other++ {
					if x := c.Get("a", other); bitOf(someLanes, other) && bitOf(c.Get("b", lane), other%32) {
						ordered := ascending(typ.of(want), typ.of(x))
						want = map[string]uint64{
							"sum": typ.fit(plus(ordered...), clamp), "and": want & x, "or": want | x, "xor": want ^ x,
							"min": typ.wrap(ordered[0]), "max": typ.wrap(ordered[1]),
						}[function]
					}
				}
				if bitOf(someLanes, lane) {
					expect(t, fmt.Sprintf("%s, round %d, lane %d", op.Op, round, lane), c.Get("d", lane), want)
				}
			}
		}
	}
}
