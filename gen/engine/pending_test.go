package engine_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
)

var errStall = errors.New("stall")

// A stalling memory refuses one call, or all from that on.
type stalling struct {
	engine.Sparse
	calls, refused int
	staysStalled   bool
}

func (m *stalling) refuses() bool {
	m.calls++
	return m.calls == m.refused || m.staysStalled && m.calls > m.refused
}

func (m *stalling) Load(address uint64, into []byte) error {
	if m.refuses() {
		return errStall
	}
	return m.Sparse.Load(address, into)
}

func (m *stalling) Store(address uint64, from []byte) error {
	if m.refuses() {
		return errStall
	}
	return m.Sparse.Store(address, from)
}

func (m *stalling) CompareAndSwap(address uint64, size int, old, updated uint64) (bool, error) {
	if m.refuses() {
		return false, errStall
	}
	return m.Sparse.CompareAndSwap(address, size, old, updated)
}

// An outcome is what an instruction can change.
type outcome struct {
	Memory       [256]byte
	V            [4][64]uint32
	PC, Executed uint64
}

func outcomeOf(m *engine.Sparse, w *engine.Wave) (o outcome) {
	_ = m.Load(0, o.Memory[:])
	o.V, o.PC, o.Executed = [4][64]uint32(w.VGPRs()), w.PC(), w.Executed()
	return o
}

// memoryInstructions use v1, which has the lanes' addresses in pairs.
var memoryInstructions = []string{
	"global_load_b32 v1, v1, s[0:1]",
	"global_store_b32 v1, v0, s[0:1]",
	"global_atomic_add_u32 v1, v1, v0, s[0:1] th:TH_ATOMIC_RETURN",
}

func startPairs(t *testing.T, p *engine.Program, memory engine.Memory, sparse *engine.Sparse) *engine.Workgroup {
	g := newWorkgroup(t, p, memory, 1, 0)
	for lane := range uint32(32) {
		g.Wave(0).VGPRs()[1][lane] = lane / 2 * 4
		_ = sparse.Store(4*uint64(lane), binary.LittleEndian.AppendUint32(nil, 1000+lane))
	}
	return g
}

func TestStalledInstructionLeavesNoEffect(t *testing.T) {
	for _, text := range memoryInstructions {
		p, plain := gfx13(t, text+"; s_endpgm"), new(engine.Sparse)
		g := startPairs(t, p, plain, plain)
		before := outcomeOf(plain, g.Wave(0))
		mustRun(t, g)
		want := outcomeOf(plain, g.Wave(0))
		for refused := 1; refused <= 32; refused++ {
			m := &stalling{refused: refused, staysStalled: refused%3 == 0}
			g := startPairs(t, p, m, &m.Sparse)
			step := g.Wave(0).Step
			if refused%2 == 0 {
				step = func() error { return g.Run(t.Context(), 0) }
			}
			if err := step(); !errors.Is(err, errStall) {
				t.Fatalf("%s, stalled at call %d: %v", text, refused, err)
			}
			if got := outcomeOf(&m.Sparse, g.Wave(0)); got != before && !m.staysStalled {
				t.Fatalf("%s, stalled at call %d, has an effect:\n%s", text, refused, cmp.Diff(before, got))
			}
			m.staysStalled = false
			mustRun(t, g)
			if got := outcomeOf(&m.Sparse, g.Wave(0)); got != want {
				t.Fatalf("%s, stalled at call %d and tried again:\n%s", text, refused, cmp.Diff(want, got))
			}
		}
	}
}

func serve(t *testing.T, m *engine.Sparse, p *engine.Pending) {
	for _, r := range p.Requests {
		if r.Loads {
			_ = m.Load(r.Address, r.Data)
		}
	}
	if err := p.Complete(); err != nil {
		t.Fatal(err)
	}
	for _, r := range p.Requests {
		if r.Stores {
			_ = m.Store(r.Address, r.Data)
		}
	}
}

func TestPendingDoesWhatStepDoes(t *testing.T) {
	for _, text := range memoryInstructions {
		p, plain := gfx13(t, text), new(engine.Sparse)
		w := startPairs(t, p, plain, plain).Wave(0)
		before := outcomeOf(plain, w)
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
		want, m := outcomeOf(plain, w), new(stalling)
		w = startPairs(t, p, m, &m.Sparse).Wave(0)
		pending := must(w.Peek())
		if got := outcomeOf(&m.Sparse, w); got != before {
			t.Errorf("Peek at %s has an effect:\n%s", text, cmp.Diff(before, got))
		}
		if r := pending.Requests; len(r) != 32 || r[7].Lane != 7 || r[7].Address != 12 || r[7].Space != engine.Global || len(r[7].Data) != 4 {
			t.Errorf("%s has the requests %v", text, r)
		}
		serve(t, &m.Sparse, pending)
		if got := outcomeOf(&m.Sparse, w); got != want || m.calls != 0 {
			t.Errorf("%s makes %d calls, and differs:\n%s", text, m.calls, cmp.Diff(want, got))
		}
		if pending.Complete() == nil {
			t.Errorf("%s can be completed twice", text)
		}
	}
}

func TestWaveGoesOnWhileALoadIsOutstanding(t *testing.T) {
	m := new(engine.Sparse)
	g := startPairs(t, gfx13(t, "s_mov_b32 exec_lo, 12; global_load_b32 v2, v1, s[0:1] scope:SCOPE_DEV; s_load_b32 s2, s[0:1], 20; "+
		"s_mov_b32 exec_lo, 3; v_mov_b32 v2, 7; s_mov_b32 exec_lo, 15; v_mov_b32 v1, 9; s_mov_b32 s0, 64; s_endpgm"), m, m)
	w := g.Wave(0)
	var outstanding []*engine.Pending
	for !w.Ended() {
		step := w.Step
		if p := must(w.Peek()); p != nil {
			outstanding, step = append(outstanding, p), p.Issue
		}
		if err := step(); err != nil {
			t.Fatal(err)
		}
	}
	const scopeDevice = 2 << 3
	if len(outstanding) != 2 || outstanding[0].Policy != scopeDevice || w.VGPRs()[2][2] != 0 {
		t.Fatalf("%v are outstanding, and v2 is %v", outstanding, w.VGPRs()[2][:4])
	}
	serve(t, m, outstanding[1])
	serve(t, m, outstanding[0])
	got := slices.Concat(w.VGPRs()[1][:4], w.VGPRs()[2][:4], w.SGPRs()[:3], []uint32{uint32(w.Exec()), uint32(w.Executed())})
	if diff := cmp.Diff([]uint32{9, 9, 9, 9, 7, 7, 1001, 1001, 64, 0, 1005, 15, 9}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPendingRefusesWhatIsStale(t *testing.T) {
	m := new(engine.Sparse)
	g := startPairs(t, gfx13(t, "ds_store_b32 v1, v0; ds_load_b32 v1, v0 offset:1000"), m, m)
	w := g.Wave(0)
	p := must(w.Peek())
	p.Requests = p.Requests[:20]
	if err := p.Complete(); err == nil || slices.Max(g.LDS()) != 0 || w.Executed() != 0 {
		t.Errorf("Complete with half its requests gives %v, and leaves LDS with %v", err, g.LDS()[:8])
	}
	if p = must(w.Peek()); w.Step() != nil || p.Issue() == nil {
		t.Error("an instruction that was stepped can be issued")
	}
	if _, err := w.Peek(); !errors.Is(err, engine.ErrAccess) {
		t.Errorf("Peek beyond LDS gives %v", err)
	}
}
