package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// inGo returns a Func that computes each lane from its first two sources and its old result.
func inGo(f engine.Func, compute func(a, b, old uint64) (uint64, bool)) *engine.Func {
	f.Run = func(c *engine.Call) {
		for lane := range c.Lanes() {
			c.Dst[lane], c.Flag[lane] = compute(c.Src[0][lane], c.Src[1][lane], c.Dst[lane])
		}
	}
	return &f
}

// Only lane 1 is active. It starts with 0x40002 in v0 and 0x90002 in v1.
func TestFuncs(t *testing.T) {
	two := func(t engine.Type) engine.Func { return engine.Func{Result: t, Sources: []engine.Type{t, t}} }
	difference := func(a, b, _ uint64) (uint64, bool) { return a - b, a < b }
	packed, scalar, test := two(engine.F16), two(engine.U32), two(engine.U32)
	packed.Packed, scalar.Scalar, scalar.Flag, test.Result = true, true, true, engine.Bool
	type outcome struct {
		v0, s0 uint32
		vcc    uint64
		scc    bool
	}
	for _, c := range []struct {
		text string
		f    *engine.Func
		want outcome
	}{
		{"v_xor_b32 v0, v1, v0", inGo(two(engine.U32), difference), outcome{v0: 0x50000}},
		{"v_xor_b32 v0, 1, v1", inGo(two(engine.U32), func(a, _, old uint64) (uint64, bool) { return a + old, false }), outcome{v0: 0x40003}},
		{"v_pk_max_f16 v0, v0, v1 op_sel:[1,0]", inGo(packed, difference), outcome{v0: 0xfffb0002}},
		{"v_max_f32_e64 v0, -4.0, |v1| clamp", inGo(two(engine.F32), func(a, _, _ uint64) (uint64, bool) { return a ^ 1<<31, false }), outcome{v0: 0x3f800000}},
		{"v_cmp_lt_u32 vcc_lo, v1, v0", inGo(test, func(a, b, _ uint64) (uint64, bool) { return lang.Bit(a > b), false }), outcome{v0: 0x40002, vcc: 2}},
		{"s_add_u32 s0, 1, 3", inGo(scalar, difference), outcome{v0: 0x40002, s0: 0xfffffffe, scc: true}},
	} {
		target := lanetest.LLVMTarget(t, "gfx1030")
		inst := lanetest.Parse(t, target, c.text)[0]
		r := &engine.Registers{V: [256][64]uint32{{7, 0x40002}, {0, 0x90002}}, Exec: 2}
		if err := engine.NewExecutor(target, []engine.Operation{{Op: inst.Op(), Func: c.f}}).Execute(r, inst); err != nil {
			t.Fatalf("%s: %v", c.text, err)
		}
		if got := (outcome{r.V[0][1], r.S[0], r.VCC, r.SCC}); got != c.want || r.V[0][0] != 7 {
			t.Errorf("%s: got %#v, and %d in the inactive lane", c.text, got, r.V[0][0])
		}
	}
}

func TestAnEditIsNeverIgnored(t *testing.T) {
	if amdgpu.Operations()[0].Digest == "" {
		t.Skip("the operations have no digests")
	}
	target := lanetest.Target(t, "gfx1310")
	inst := lanetest.Parse(t, target, "v_xor_b32 v0, 1, v0")[0]
	for name, edit := range map[string]func(*engine.Operation){
		"statements":      func(o *engine.Operation) { o.Statements = "d a b: u32\nd = a + b" },
		"code":            func(o *engine.Operation) { o.Code = []string{strings.ReplaceAll(o.Code[0], "xor", "add")} },
		"only statements": func(o *engine.Operation) { *o = engine.Operation{Op: o.Op, Statements: o.Statements} },
		"no Run":          func(o *engine.Operation) { o.Func = &engine.Func{Result: engine.U32} },
		"no Result":       func(o *engine.Operation) { o.Func = &engine.Func{Run: func(*engine.Call) {}} },
	} {
		operations := amdgpu.Operations()
		edit(&operations[slices.IndexFunc(operations, func(o engine.Operation) bool { return o.Op == inst.Op() })])
		if err := engine.NewExecutor(target, operations).Execute(new(engine.Registers), inst); !errors.Is(err, engine.ErrNoSemantics) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
