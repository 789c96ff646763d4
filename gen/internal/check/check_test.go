package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/check"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// A trial is instructions that "; " separates. They start with each lane's number in its
// workgroup in v0, four times that in v1, a buffer's address in s[0:1], and the workgroup's number in s2.
type trial struct {
	code          string
	waves, groups int
	want          []string
}

// run returns the different findings, with instructions counted from 1.
func (tr trial) run(t *testing.T, observer engine.Observer, newMonitor func(finding.Reporter) finding.Monitor) (found []string) {
	target, numbers := lanetest.Target(t, "gfx1310"), map[uint64]int{}
	var code []byte
	for i, inst := range lanetest.Parse(t, target, strings.ReplaceAll(tr.code+"; s_endpgm", "; ", "\n")) {
		numbers[uint64(len(code))] = i + 1
		code, _ = target.Encode(code, inst)
	}
	program, err := engine.Prepare(target, amdgpu.Operations(), code, engine.Options{VGPRs: 8})
	if err != nil {
		t.Fatal(err)
	}
	memory := new(engine.Buffers)
	address := memory.Map("out", make([]byte, 1024))
	g, err := program.NewWorkgroup(memory, max(tr.waves, 1), 1024)
	if err != nil {
		t.Fatal(err)
	}
	g.Observe(observer)
	seen := map[[3]uint64]bool{}
	region := check.Region{Name: "out", Address: address, Size: 1024, ReadOnly: []check.Span{{Name: "the table", Offset: 900, Size: 4}}}
	c := check.NewRun(finding.Race|finding.Undefined|finding.ReadOnly, []check.Region{region}).Watch(g, func(kind finding.Kind, pc, other uint64, details func() finding.Details) {
		if key := [...]uint64{uint64(kind), pc, other}; !seen[key] {
			d := details()
			text := fmt.Sprintf("%d: %s", numbers[d.At.PC], d.Message)
			if d.Note != "" {
				text += fmt.Sprintf(" (%d)", numbers[d.Other.PC])
			}
			seen[key], found = true, append(found, text)
		}
	}, newMonitor)
	for number := range max(tr.groups, 1) {
		g.Reset()
		for i := range g.Waves() {
			w := g.Wave(i)
			for lane := range uint32(w.Lanes()) {
				id := uint32(i*w.Lanes()) + lane
				w.VGPRs()[0][lane], w.VGPRs()[1][lane] = id, 4*id
			}
			copy(w.SGPRs(), []uint32{uint32(address), uint32(address >> 32), uint32(number)})
		}
		c.Start(number, []isa.Operand{isa.Reg(isa.VGPR, 0, 2), isa.Reg(isa.SGPR, 0, 3)})
		if err := g.Run(t.Context(), 100_000); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

const (
	barrier = "s_barrier_signal -1; s_barrier_wait -1; "
	output  = "global_store_b32 v1, v2, s[0:1]"
)

var stepped = engine.Observer{Before: func(*engine.Wave, uint64, isa.Inst) {}}

func TestFindings(t *testing.T) {
	for _, tr := range []trial{
		{code: output, want: []string{"1: what this stores at offset 0 of out depends on v2, which nothing has written"}},
		{code: "v_add_nc_u32 v2, s9, v0; " + output, want: []string{"2: what this stores at offset 0 of out depends on s9, which nothing has written (1)"}},
		{code: "v_mov_b32 v2, v3; v_add_nc_u32 v4, v2, v2"},
		{code: "v_xor_b32 v2, v3, v3; " + output},
		{code: "v_and_b32 v2, 0xff00, v3; v_or_b32 v2, 0xf000, v2; v_lshrrev_b32 v2, 12, v2; " + output},
		{code: "v_and_b32 v2, 0xff00, v3; v_or_b32 v2, 0xf000, v2; v_lshrrev_b32 v2, 11, v2; " + output,
			want: []string{"4: what this stores at offset 0 of out depends on v3, which nothing has written (1)"}},
		{code: "s_mov_b32 exec_lo, 3; v_mov_b32 v2, 1; " + output},
		{code: "s_mov_b32 exec_lo, 3; v_mov_b32 v2, 1; s_mov_b32 exec_lo, 7; " + output,
			want: []string{"4: what this stores at offset 8 of out depends on v2, which nothing has written"}},
		{code: "s_cbranch_scc1 1; s_nop 0", want: []string{"1: this branch depends on scc, which nothing has written"}},
		{code: "s_and_b32 exec_lo, exec_lo, s7", want: []string{"1: which lanes are active depends on s7, which nothing has written"}},
		{code: "global_load_b32 v2, v3, s[0:1]", want: []string{"1: this address depends on v3, which nothing has written"}},
		{code: "ds_store_b32 v1, v3; ds_load_b32 v2, v1; " + output,
			want: []string{"3: what this stores at offset 0 of out depends on LDS at offset 0, where nothing has stored a value (2)"}},
		// A copy in memory does not take the blame.
		{code: "ds_load_b32 v2, v1; ds_store_b32 v1, v2 offset:512; ds_load_b32 v2, v1 offset:512; " + output,
			want: []string{"4: what this stores at offset 0 of out depends on LDS at offset 0, where nothing has stored a value (1)"}},
		{code: "s_load_b64 s[4:5], s[0:1], 1020; v_mov_b32 v2, s4; " + output},
		{code: "s_load_b64 s[4:5], s[0:1], 1020; v_mov_b32 v2, s5; " + output,
			want: []string{"3: what this stores at offset 0 of out depends on bytes past the end of a buffer (1)"}},

		{code: "global_store_b32 v1, v0, s[0:1] offset:772"},
		{code: "global_store_b32 v1, v0, s[0:1] offset:773", want: []string{"1: this stores at offset 0 of the table, which is read-only"}},

		{code: "ds_store_b32 v1, v0; " + barrier + "v_xor_b32 v2, 128, v1; ds_load_b32 v2, v2", waves: 2, groups: 2},
		{code: barrier + "ds_store_b32 v1, v0; v_xor_b32 v2, 128, v1; ds_load_b32 v2, v2", waves: 2,
			want: []string{"3: this stores LDS at offset 0, which wave 1 loads with no barrier or atomic in between (5)"}},
		// What comes between a signal and its wait is before neither.
		{code: "s_barrier_signal -1; ds_store_b32 v1, v0; s_barrier_wait -1; v_xor_b32 v2, 128, v1; ds_load_b32 v2, v2", waves: 2,
			want: []string{"5: this loads LDS at offset 0, which wave 0 stores with no barrier or atomic in between (2)"}},
		{code: "v_mov_b32 v2, 5; " + output + "; global_load_b32 v2, v1, s[0:1]", groups: 5},
		// The first workgroup stores the zeros that are there.
		{code: "v_mov_b32 v2, s2; " + output, groups: 2,
			want: []string{"2: this stores offset 0 of out, which another workgroup stores with no atomic in between (2)"}},
		{code: "s_load_b32 s3, s[0:1], 8; s_cmp_lg_u32 s2, 4; s_cbranch_scc1 3; global_store_b32 v1, v1, s[0:1]", groups: 5,
			want: []string{"4: this stores offset 8 of out, which another workgroup loads with no atomic in between (1)"}},
		{code: "global_atomic_add_u32 v2, v1, v0, s[0:1] th:TH_ATOMIC_RETURN", waves: 2, groups: 3},
	} {
		for _, observer := range []engine.Observer{{}, stepped} {
			if diff := cmp.Diff(tr.want, tr.run(t, observer, nil)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", tr.code, diff)
			}
		}
	}
}

// A recorder is a monitor that lists what it is told.
type recorder struct{ events []string }

func (r *recorder) Start(int) {}

func (r *recorder) Ran(wave int, path []*finding.Block) {
	for _, block := range path {
		for _, inst := range block.Insts {
			r.events = append(r.events, fmt.Sprint(wave, " ", inst.PC))
		}
	}
}

func (r *recorder) AccessedLDS(wave int, a *finding.LDSAccess) {
	r.events = append(r.events, fmt.Sprint(wave, " stores ", a.Offsets[1]))
}

func TestMonitorIsToldWhatAnObserverSees(t *testing.T) {
	tr := trial{code: "s_mov_b32 s3, 300; v_mov_b32 v2, s3; s_add_co_u32 s3, s3, -1; s_cmp_lg_u32 s3, 0; s_cbranch_scc1 -4; ds_store_b32 v1, v2; " + barrier + "s_branch 1; s_nop 0", waves: 2, groups: 2}
	var want []string
	tr.run(t, engine.Observer{
		Before: func(w *engine.Wave, pc uint64, _ isa.Inst) { want = append(want, fmt.Sprint(w.Index(), " ", pc)) },
		Access: func(w *engine.Wave, a engine.Access) {
			if a.Lane == 1 {
				want = append(want, fmt.Sprint(w.Index(), " stores ", a.Address))
			}
		},
	}, nil)
	for _, observer := range []engine.Observer{{}, stepped} {
		r := new(recorder)
		tr.run(t, observer, func(finding.Reporter) finding.Monitor { return r })
		if diff := cmp.Diff(want, r.events); diff != "" || len(want) < 4*1200 {
			t.Errorf("of %d events (-want +got):\n%s", len(want), diff)
		}
	}
}
