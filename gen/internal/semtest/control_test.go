package semtest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

func (s *scalarState) branchIf(condition bool) { s.pc += 4 * s.imm * lang.Bit(condition) }

func TestBranchesAndModes(t *testing.T) {
	const low = 0xffffffff
	jump := func(s *scalarState) { s.pc = s.a }
	for op, rule := range map[string]func(s *scalarState){
		"s_branch":         func(s *scalarState) { s.branchIf(true) },
		"s_cbranch_scc0":   func(s *scalarState) { s.branchIf(!s.scc) },
		"s_cbranch_scc1":   func(s *scalarState) { s.branchIf(s.scc) },
		"s_cbranch_vccz":   func(s *scalarState) { s.branchIf(s.vcc == 0) },
		"s_cbranch_vccnz":  func(s *scalarState) { s.branchIf(s.vcc != 0) },
		"s_cbranch_execz":  func(s *scalarState) { s.branchIf(s.exec == 0) },
		"s_cbranch_execnz": func(s *scalarState) { s.branchIf(s.exec != 0) },
		"s_getpc_b64":      func(s *scalarState) { s.d = s.pc },
		"s_swappc_b64":     func(s *scalarState) { s.d, s.pc = s.pc, s.a },
		"s_call_b64":       func(s *scalarState) { s.d = s.pc; s.branchIf(true) },
		"s_add_pc_i64":     func(s *scalarState) { s.pc += s.a },
		"s_setpc_b64":      jump, "s_rfe_b64": jump, "s_rfe_restore_b64": jump,

		"s_subvector_loop_begin": func(s *scalarState) {
			switch {
			case s.exec == 0:
				s.branchIf(true)
			case s.exec&low == 0:
				s.d = 0
			default:
				s.d, s.exec = s.exec>>32, s.exec&low
			}
		},
		"s_subvector_loop_end": func(s *scalarState) {
			if s.exec > low {
				s.exec = s.exec&^low | s.a
			} else if s.a != 0 {
				s.d, s.exec = s.exec, s.a<<32
				s.branchIf(true)
			}
		},

		"s_round_mode":  func(s *scalarState) { s.mode = s.mode&^0xf | uint32(s.imm%16) },
		"s_denorm_mode": func(s *scalarState) { s.mode = s.mode&^0xf0 | uint32(s.imm%16*16) },
		"s_setvskip":    func(s *scalarState) { s.mode |= uint32(s.a>>(s.b%32)&1) << 28 },
		"s_alloc_vgpr":  func(s *scalarState) { s.scc = true },

		"s_set_gpr_idx_idx":  func(s *scalarState) { s.m0 = s.m0&^0xff | uint32(s.a%256) },
		"s_set_gpr_idx_mode": func(s *scalarState) { s.m0 = s.m0&^0xf000 | uint32(s.imm%16<<12) },
		"s_set_gpr_idx_on": func(s *scalarState) {
			s.m0, s.mode = s.m0&^0xf0ff|uint32(s.imm%16<<12|s.a%256), s.mode|1<<27
		},
		"s_set_vgpr_msb": func(s *scalarState) {
			src0, src1, src2, dst := s.imm&3, s.imm>>2&3, s.imm>>4&3, s.imm>>6&3
			s.mode |= uint32(dst<<12 | src0<<14 | src1<<16 | src2<<18)
		},
	} {
		checkScalar(t, gfx9, op, rule)
	}

	c := callOf(t, gfx9, "s_set_gpr_idx_off")
	c.Wave.SetModeRegister(1<<27 | 0xf0)
	c.MustRun()
	expect(t, "mode", c.Wave.Specials[micro.Mode], 0xf0)
}

// timingOnly matches the waits, hints and cache operations, and nothing else.
var timingOnly = regexp.MustCompile(`^(._nop|ds_nop|v_pipeflush|s_(wait.*|delay_alu|clause|setprio.*|wakeup.*|version|..cperflevel|.*sleep.*|atc_probe.*|.cache_.*|gl1_inv)` +
	`|.*prefetch.*|buffer_(wb.*|inv.*|gl._inv)|global_(inv|wb|wbinv))$`)

func TestTimingChangesNothing(t *testing.T) {
	for _, op := range operations {
		if timingOnly.MatchString(string(op.Op)) {
			checkScalar(t, gfx12, string(op.Op), func(*scalarState) {})
		} else if op.Statements == "scalar" {
			t.Errorf("%s is declared to have no effect", op.Op)
		}
	}
}

func TestEndsAndTraps(t *testing.T) {
	for _, op := range []string{"s_endpgm", "s_endpgm_saved", "s_endpgm_ordered_ps_done"} {
		c := callOf(t, gfx9, op)
		c.MustRun()
		expect(t, op, c.Wave.Status, machine.Ended)
	}
	for op, row := range map[string]struct {
		imm  uint64
		want string
	}{"s_trap": {2, "trap 2"}, "s_sendmsg": {2, "MSG_DEALLOC_VGPRS"}, "s_sendmsg_rtn_b32": {0x80, "MSG_RTN_GET_REALTIME"}} {
		c := callOf(t, gfx11, op)
		c.Set("imm", 0, row.imm)
		if err := c.Run(); err == nil || !strings.Contains(err.Error(), row.want) {
			t.Errorf("%s %d gave %v, want %q", op, row.imm, err, row.want)
		}
	}
	faulted["s_trap"] = true

	c := callOf(t, gfx11, "s_sendmsg")
	c.Set("imm", 0, 3)
	c.MustRun()
	expect(t, "after MSG_DEALLOC_VGPRS, the status", c.Wave.Status, machine.Ready)
}

func TestClocksAdvance(t *testing.T) {
	for op, imm := range map[string]uint64{
		"s_memtime": 0, "s_memrealtime": 0, "s_get_shader_cycles_u64": 0,
		"s_sendmsg_rtn_b32": 0x83, "s_sendmsg_rtn_b64": 0x83, "s_getreg_b32": hardwareField(29, 0, 32),
	} {
		c := callOf(t, gfx12, op)
		if declares(c, "imm") {
			c.Set("imm", 0, imm)
		}
		c.MustRun()
		first := c.Get("d", 0)
		c.MustRun()
		expect(t, op, c.Get("d", 0)-first, 1)
	}
}

func hardwareField(id, offset, size uint64) uint64 { return id | offset<<6 | (size-1)<<11 }

func TestHardwareRegisters(t *testing.T) {
	for _, op := range []string{"s_setreg_b32", "s_setreg_imm32_b32"} {
		set := func(p optest.Processor, field uint64) *machine.State {
			c := callOf(t, p, op)
			c.Set("imm", 0, field)
			c.Set("a", 0, 0x12345675)
			c.Wave.SetModeRegister(0x3ff)
			c.Wave.SetSpecial64(isa.FlatScratchLo, 0xaaaaaaaa_bbbbbbbb)
			c.MustRun()
			return c.Wave
		}
		expect(t, "mode", set(gfx9, hardwareField(1, 4, 3)).Specials[micro.Mode], 0x3df)
		expect(t, "flat_scratch", set(gfx10, hardwareField(20, 0, 32)).Special64(isa.FlatScratchLo), 0xaaaaaaaa_12345675)
		expect(t, "flat_scratch", set(gfx10, hardwareField(21, 8, 8)).Special64(isa.FlatScratchLo), 0xaaaa75aa_bbbbbbbb)
		expect(t, "on gfx9, register 20", set(gfx9, hardwareField(20, 28, 8)).Hardware[20], 0x50000000)
	}
	for _, row := range []struct {
		p           optest.Processor
		field, want uint64
	}{
		{gfx9, hardwareField(1, 2, 4), 0xc}, {gfx9, hardwareField(7, 16, 16), 0xdead}, {gfx11, hardwareField(21, 0, 32), 5},
		{gfx11, hardwareField(2, 0, 12), 1<<10 | 1}, {gfx12, hardwareField(2, 0, 12), 1 << 10}, {gfx12, hardwareField(4, 9, 1), 1},
	} {
		c := callOf(t, row.p, "s_getreg_b32")
		c.Set("imm", 0, row.field)
		c.Wave.SetModeRegister(0xf0)
		c.Wave.Hardware[7] = 0xdeadbeef
		c.Wave.SetSpecial64(isa.FlatScratchLo, 5<<32)
		c.SetSCC(true)
		c.MustRun()
		expect(t, "the field", c.Get("d", 0), row.want)
	}

	c := callOf(t, gfx9, "v_clrexcp")
	c.Wave.Hardware[3] = 0x10041
	c.MustRun()
	expect(t, "TRAPSTS", c.Wave.Hardware[3], 0x10000)
}

// The workgroup here has one wave. Tests of gen/launch have several.
func TestBarriers(t *testing.T) {
	run := func(op string, number int64, m0 uint32) *optest.Call {
		c := callOf(t, gfx1250, op)
		for _, name := range []string{"a", "imm"} {
			if declares(c, name) {
				c.Operand(name).File = isa.Constant
				c.Set(name, 0, uint64(uint32(number)))
			}
		}
		c.Wave.Specials[isa.M0] = m0
		c.MustRun()
		return c
	}
	expect(t, "after s_barrier, the status", run("s_barrier", 0, 0).Wave.Status, machine.Ready)
	expect(t, "with no signal, the status", run("s_barrier_wait", -1, 0).Wave.Status, machine.Waiting)
	expect(t, "with no barrier joined, the status", run("s_barrier_wait", 1, 0).Wave.Status, machine.Ready)
	expect(t, "being first", run("s_barrier_signal_isfirst", -1, 0).SCC(), true)
	expect(t, "leaving no barrier", run("s_barrier_leave", 0, 0).SCC(), false)
	expect(t, "the workgroup's state", run("s_get_barrier_state", -1, 0).Get("d", 0), 4<<24|1<<4|1)

	// Each of these goes on in the workgroup of the one before.
	c := run("s_barrier_init", 2, 3<<16)
	then := func(op string, a uint64) {
		next := callOf(t, gfx1250, op)
		c.Group.Program, next.Group, next.Wave = next.Group.Program, c.Group, c.Wave
		if c = next; declares(c, "a") {
			c.Set("a", 0, a)
		}
		c.MustRun()
	}
	then("s_barrier_signal", 2)
	then("s_get_barrier_state", 2)
	expect(t, "the state", c.Get("d", 0), 4<<24|1<<16|3<<4|1)
	then("s_barrier_signal_isfirst", 5<<16|2)
	expect(t, "being first", c.SCC(), false)
	then("s_barrier_join", 2)
	then("s_barrier_leave", 0)
	then("s_get_barrier_state", 2)
	expect(t, "the state", c.Get("d", 0), 4<<24|2<<16|4<<4|1)
}
