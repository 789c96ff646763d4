package lower_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// The instructions are those of LLVM's tests, in the registers that Lower promises.
func TestInstructions(t *testing.T) {
	const (
		broadcast = " row_newbcast:1 row_mask:0x1 bank_mask:0x1"
		quad      = " quad_perm:[1,0,0,0] row_mask:0x1 bank_mask:0x1"
		clamp     = "llvm.minnum.bf16(llvm.maxnum.bf16(x, 0.0), 1.0)"
	)
	max3 := func(typ, a, b, c string) string {
		return fmt.Sprintf("nnan llvm.maximumnum.%s(llvm.maximumnum.%[1]s(%s, %s), %s)", typ, a, b, c)
	}
	for _, test := range []struct {
		target, call string
		uniform      bool
		want         string
	}{
		{"gfx900", "llvm.bitreverse.i32(a)", true, "s_brev_b32 s0, s0"},
		{"gfx900", "llvm.bitreverse.i64(a)", true, "s_brev_b64 s[0:1], s[0:1]"},
		{"gfx900", "__builtin_bitreverse32(a)", false, "v_bfrev_b32_e32 v0, v0"},
		{"gfx900", "llvm.bitreverse.i64(a)", false, "v_bfrev_b32_e32 v2, v1; v_bfrev_b32_e32 v1, v0; v_mov_b32_e32 v0, v2"},
		{"gfx942", "llvm.amdgcn.update.dpp.i64(old, src, 337, 1, 1, 0)", false, "v_mov_b64_dpp v[0:1], v[2:3]" + broadcast},
		{"gfx9-4-generic", "llvm.amdgcn.update.dpp.p0(poison, src, 337, 1, 1, false)", false, "v_mov_b64_dpp v[0:1], v[0:1]" + broadcast},
		{"gfx90a", "llvm.amdgcn.update.dpp.i64(old, src, 337, 1, 1, 0)", false, "v_mov_b32_dpp v0, v2" + broadcast + "; v_mov_b32_dpp v1, v3" + broadcast},
		{"gfx942", "llvm.amdgcn.update.dpp.i64(old, src, 1, 1, 1, 0)", false, "v_mov_b32_dpp v0, v2" + quad + "; v_mov_b32_dpp v1, v3" + quad},
		{"gfx942", "llvm.amdgcn.update.dpp.i32(a, a, 1, 1, 1, 0)", false, "v_mov_b32_dpp v0, v0" + quad},
		{"gfx942", "llvm.amdgcn.mov.dpp.i64(src, 337, 1, 1, 0)", false, "v_mov_b64_dpp v[0:1], v[0:1]" + broadcast},
		{"gfx900", "__builtin_amdgcn_mov_dpp(src, 1, 1, 1, false);", false, "v_mov_b32_dpp v0, v0" + quad},
		{"gfx1250 -real-true16", clamp, false, "v_pk_max_num_bf16 v0, v0, v0 clamp"},
		{"gfx1250 +real-true16", clamp, false, "v_pk_max_num_bf16 v0, v0, v0 op_sel_hi:[0,0] clamp"},
		{"gfx900", max3("f32", "fneg(a)", "b", "c"), false, "v_max3_f32 v0, -v0, v1, v2"},
		{"gfx942", "llvm.maximumnum.f32(llvm.maximumnum.f32(a, b), 1.0)", false, "v_max_f32_e32 v0, v0, v0; v_max_f32_e32 v1, v1, v1; v_max3_f32 v0, v0, v1, 1.0"},
		{"gfx942", "call nnan float @llvm.maximumnum.f32(call float @llvm.maximumnum.f32(a, 2.0), 1.0)", false, "v_max_f32_e32 v0, v0, v0; v_max3_f32 v0, v0, 2.0, 1.0"},
		{"gfx1200", max3("f32", "fneg(fabs(a))", "llvm.fabs.f32(fneg(b))", "fneg(fneg(c))"), false, "v_max3_num_f32 v0, -|v0|, |v1|, v2"},
		{"gfx900", max3("f32", "a", "8.0", "c"), false, "s_mov_b32 s0, 0x41000000; v_max3_f32 v0, v0, s0, v1"},
		{"gfx1010", max3("f32", "a", "8.0", "fneg(1)"), false, "v_max3_f32 v0, v0, 0x41000000, -1.0"},
		{"gfx1010", max3("f32", "a", "b", "c"), true, "v_mov_b32_e32 v0, s2; v_max3_f32 v0, s0, s1, v0; v_readfirstlane_b32 s0, v0"},
		{"gfx1100 +real-true16", max3("f16", "a", "b", "c"), false, "v_max3_f16 v0.l, v0.l, v1.l, v2.l"},
		{"gfx900", max3("v2f32", "a", "b", "c"), false, "v_max3_f32 v0, v0, v2, v4; v_max3_f32 v1, v1, v3, v5"},
		{"gfx1310", "__builtin_amdgcn_exclusive_scan_sum_i32(a, b, true)", false, "v_exclusive_scan_sum_i32 v0, v0, v1 clamp"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.sum.u32(7, 5, false)", false, "v_exclusive_scan_sum_u32 v0, 7, 5"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.or.b32(a, b)", true, "v_exclusive_scan_or_b32 v0, s0, s1; v_readfirstlane_b32 s0, v0"},
		{"gfx1310 +real-true16", "__builtin_amdgcn_exclusive_scan_min_i16(a, b)", false, "v_exclusive_scan_min_i16 v0.l, v0.l, v1"},
		{"gfx1310 -real-true16", "__builtin_amdgcn_exclusive_scan_min_i16(a, b)", false, "v_exclusive_scan_min_i16 v0, v0, v1"},
	} {
		code, err := amdgpu.Lower(lanetest.Target(t, test.target), test.call, lower.Options{Uniform: test.uniform})
		if err != nil {
			t.Errorf("%s on %s: %v", test.call, test.target, err)
			continue
		}
		var got []string
		for _, inst := range code.Instructions {
			got = append(got, inst.String())
		}
		if diff := cmp.Diff(strings.Split(test.want, "; "), got); diff != "" {
			t.Errorf("%s on %s (-want +got):\n%s", test.call, test.target, diff)
		}
	}
}

// A call may be pasted from IR or from C.
func TestSpellings(t *testing.T) {
	target := lanetest.Target(t, "gfx942")
	for written, plain := range map[string]string{
		" %max = tail call nnan nsz float @llvm.maximumnum.f32(float %a, float 8.000000e+00)":                             "fast llvm.maximumnum.f32(%a, 8)",
		"%2 = tail call noundef float @llvm.maximumnum.f32(float noundef %0, float 0x3FB99999A0000000) #2, !dbg !7 ; max": "llvm.maximumnum.f32(%0, 0.1)",
		"call range(i32 0, 9) i32 @llvm.bitreverse.i32(i32 range(i32 0, -1) %x)":                                          "llvm.bitreverse.i32(%x)",
		"call nofpclass(nan) <2 x half> @llvm.maximumnum.v2f16(<2 x half> %0, <2 x half> splat (half 0xH4000))":           "llvm.maximumnum.v2f16(%0, 2)",
		"call <2 x half> @llvm.maximumnum.v2f16(<2 x half> <half 0xH4000, half 0xH4000>, <2 x half> %0)":                  "llvm.maximumnum.v2f16(2, %0)",
		"llvm.maximumnum(<2 x half> %a, <2 x half> zeroinitializer)":                                                      "llvm.maximumnum.v2f16(%a, 0)",
		"llvm.maximumnum.f32(1.5f, llvm.maximumnum.f32(-1e+1f, -inf));":                                                   "llvm.maximumnum.f32(1.5, llvm.maximumnum.f32(-10, -inf))",
		"llvm.maximumnum.f16(half , half call)":                                                                           "llvm.maximumnum.f16(half, call)",

		"call ptr addrspace(3) @llvm.amdgcn.update.dpp.p3(ptr addrspace(3) poison, ptr addrspace(3) %in, i32 337, i32 1, i32 1, i1 0)": "llvm.amdgcn.update.dpp.p3(poison, %in, 337, 1, 1, 0)",
		"llvm.amdgcn.update.dpp.v2p0(<2 x ptr> a, <2 x ptr> b, i32 337, i32 1, i32 2, i1 false)":                                       "llvm.amdgcn.update.dpp.v2p0(a, b, 337, 1, 2, 0)",
	} {
		got, err := amdgpu.Lower(target, written, lower.Options{})
		want, plainErr := amdgpu.Lower(target, plain, lower.Options{})
		if err := errors.Join(err, plainErr); err != nil {
			t.Errorf("%s: %v", written, err)
		} else if diff := cmp.Diff(want.String(), got.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", written, diff)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ target, call, want string }{
		{"gfx1200", "__builtin_amdgcn_exclusive_scan_sum_i32(a, b, true)", "'__builtin_amdgcn_exclusive_scan_sum_i32' needs target feature exclusive-scan-insts"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.sum.i32(a, b, c)", "column 42: argument 3 of 'llvm.amdgcn.exclusive.scan.sum.i32' must be a constant"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.sum.i32(a, b, poison)", "must be a constant"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.sum.i32(a, b, 2)", "2 does not fit in i1"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.sum.i32(a, b)", "takes 3 arguments, not 2"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.min.i16(a, a)", "a is used as i16 and as i32"},
		{"gfx1310", "llvm.amdgcn.exclusive.scan.min.i16(-32769, a)", "does not fit in i16"},
		{"gfx600", "llvm.amdgcn.update.dpp.i32(a, b, 1, 1, 1, 0)", "needs target feature dpp"},
		{"gfx900", "llvm.amdgcn.update.dpp.i32(a, b, 337, 1, 1, 0)", "gfx900 cannot encode"},
		{"gfx942", "llvm.amdgcn.update.dpp.i32(a, b, 256, 1, 1, 0)", "gfx942 cannot encode"},
		{"gfx942", "llvm.amdgcn.update.dpp.i32(a, b, 1, 16, 1, 0)", "row_mask"},
		{"gfx942", "llvm.bitreverse.i32()", "takes 1 argument, not 0"},
		{"gfx942", "llvm.bitreverse(a)", "needs a type"},
		{"gfx942", "llvm.bitreverse.f32(a)", "works on integer types"},
		{"gfx942", "llvm.bitreverse.i33(a)", "not a supported type"},
		{"gfx942", "llvm.bitreverse.i16(a)", "no pattern for 'llvm.bitreverse.i16'"},
		{"gfx942", "llvm.bitrevers.i32(a)", "llvm.bitreverse.i32"},
		{"gfx942", "llvm.bitreverse.i32(i64 %a)", "%a is written as i64, but i32 is needed"},
		{"gfx942", "llvm.maximumnum.v2f16(a, <2 x half> <half 1.0, half 2.0>)", "must all be one constant"},
		{"gfx942", "call i33 @llvm.bitreverse.i32(a)", "is written as i33, but i32 is needed"},
		{"gfx942", "call i64 @llvm.bitreverse.i32(a)", "returns i32, but i64 is needed"},
		{"gfx942", "llvm.bitreverse.i32(1.5)", "not a constant of type i32"},
		{"gfx942", "llvm.bitreverse.i32(llvm.bitreverse.i64(a))", "returns i64, but i32 is needed"},
		{"gfx942", "llvm.maximumnum.f16(a, 65520)", "does not fit in f16"},
		{"gfx1200", "llvm.minnum.bf16(llvm.maxnum.bf16(x, 0.0), 1.0)", "needs target feature bf16-pk-insts"},
		{"gfx1250", "llvm.minnum.bf16(llvm.maxnum.bf16(x, -0.0), 1.0)", "no pattern"},
		{"gfx942", "", "column 1: expected a name or a number, found the end"},
		{"gfx942", "a", "expected '('"},
		{"gfx942", "llvm.bitreverse.i32(a", "column 22: expected ',' or ')'"},
		{"gfx942", "llvm.bitreverse.i32(a))", "expected the end of the call"},
		{"gfx942", strings.Repeat("f(", 1e6), "limit of 4096 bytes"},
	} {
		_, err := amdgpu.Lower(lanetest.Target(t, test.target), test.call, lower.Options{})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s on %s: got %v, want %q", test.call, test.target, err, test.want)
		} else if errors.Is(err, lower.ErrNoPattern) != strings.Contains(err.Error(), "no pattern") {
			t.Errorf("%s: ErrNoPattern and the text of %q disagree", test.call, err)
		}
	}
}

// A generator makes random calls that a target can lower.
type generator struct {
	*rand.Rand
	target *isa.Target
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (g generator) leaf(typ string) *node {
	element, _, _ := shape(typ)
	switch _, isFloat := lanetest.Formats[element]; {
	case g.IntN(4) > 0:
		return &node{word: pick(g.Rand, "a", "b", "c", "d") + typ, typ: typ}
	case isFloat:
		return &node{word: pick(g.Rand, "1.0", "0.0", "-0.0", "8.0", "0.1", "-3e-7", "-inf", "0.15915494"), typ: typ}
	}
	return &node{word: pick(g.Rand, "0", "7", "-1", "-17", "12345"), typ: typ}
}

func (g generator) float(typ string, depth int) *node {
	if depth == 0 || g.IntN(8) == 0 {
		return g.leaf(typ)
	}
	if g.IntN(3) == 0 {
		return &node{pick(g.Rand, "fneg.", "llvm.fabs.") + typ, typ, []*node{g.float(typ, depth-1)}}
	}
	return &node{"llvm.maximumnum." + typ, typ, []*node{g.float(typ, depth-1), g.float(typ, depth-1)}}
}

func number(n int, typ string) *node { return &node{word: fmt.Sprint(n), typ: typ} }

func (g generator) dpp(typ string, old, src *node) *node {
	control := pick(g.Rand, lanetest.Controls(g.target.Generation(), g.target.HasFeature("gfx90a-insts"))...)
	return &node{"llvm.amdgcn.update.dpp." + typ, typ, []*node{
		old, src, number(control.Code, "i32"), number(g.IntN(16)|g.IntN(16), "i32"), number(g.IntN(16)|g.IntN(16), "i32"), number(g.IntN(2), "i1"),
	}}
}

func (g generator) integer(typ string, depth int) *node {
	switch choice := g.IntN(4); {
	case depth == 0:
		return g.leaf(typ)
	case choice == 0 && g.target.Generation() >= 8:
		return g.dpp(typ, g.integer(typ, depth-1), g.integer(typ, depth-1))
	case choice > 1 && g.target.Generation() == 13 && typ == "i32":
		return g.scan(pick(g.Rand, lanetest.Scans[:6]...), g.integer(typ, depth-1))
	}
	return &node{"llvm.bitreverse." + typ, typ, []*node{g.integer(typ, depth-1)}}
}

func (g generator) scan(name string, src *node) *node {
	word := pick(g.Rand, "__builtin_amdgcn_exclusive_scan_"+name, "llvm.amdgcn.exclusive.scan."+strings.ReplaceAll(name, "_", "."))
	n := &node{word, src.typ, []*node{src, g.leaf("i32")}}
	if strings.HasPrefix(name, "sum") {
		n.args = append(n.args, &node{word: pick(g.Rand, "true", "false"), typ: "i1"})
	}
	return n
}

func (g generator) call() *node {
	switch choice := g.IntN(6); {
	case choice == 0 && g.target.Generation() >= 8:
		typ := pick(g.Rand, "i16", "bf16", "f32", "p3", "p0", "f64", "v3i16", "v3i32", "v8f16", "v2p0", "v3i64", "v3i8")
		return g.dpp(typ, pick(g.Rand, &node{word: "old", typ: typ}, &node{word: "src", typ: typ}, &node{word: "poison", typ: typ}), &node{word: "src", typ: typ})
	case choice == 1 && g.target.Generation() == 13:
		name := pick(g.Rand, lanetest.Scans...)
		return g.scan(name, g.leaf("i"+name[len(name)-2:]))
	case choice == 1 && g.target.HasFeature("bf16-pk-insts"):
		typ := pick(g.Rand, "bf16", "v2bf16", "v3bf16")
		x := pick(g.Rand, g.leaf(typ), &node{pick(g.Rand, "fneg", "llvm.fabs", "llvm.exp2", "llvm.sqrt", "llvm.log2"), typ, []*node{g.leaf(typ)}})
		return &node{"llvm.minnum." + typ, typ, []*node{{"llvm.maxnum." + typ, typ, []*node{x, number(0, typ)}}, number(1, typ)}}
	case choice <= 2:
		return g.integer(pick(g.Rand, "i32", "i64", "v2i32", "v2i64"), 1+g.IntN(3))
	}
	typ := pick(g.Rand, "f32", "f32", "v2f32", "f16", "v2f16", "v3f16", "v4f16", "bf16", "v3bf16", "f64", "v2f64")
	return &node{"llvm.maximumnum." + typ, typ, []*node{g.float(typ, g.IntN(4)), g.float(typ, g.IntN(3))}}
}

var randomTargets = []string{
	"gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1100 +real-true16", "gfx1100 -real-true16",
	"gfx1200 +real-true16", "gfx1200 -real-true16,+wavefrontsize64", "gfx1250 +real-true16", "gfx1250 -real-true16",
	"gfx1310 +real-true16", "gfx1310 -real-true16,+wavefrontsize64",
}

// lowerRandomCalls yields the code of random calls, of which a third are uniform.
func lowerRandomCalls(t *testing.T, target *isa.Target, count int, yield func(*node, *lower.Code)) {
	g := generator{rand.New(rand.NewPCG(2, uint64(target.Generation()))), target}
	for i := range count {
		call := g.call()
		code, err := amdgpu.Lower(target, call.String(), lower.Options{Uniform: i%3 == 0})
		if err != nil {
			t.Fatalf("%s: %v", call, err)
		}
		yield(call, code)
	}
}

func TestRandomCallsKeepTheirMeaning(t *testing.T) {
	for _, name := range randomTargets {
		t.Run(name, func(t *testing.T) {
			target := lanetest.Target(t, name)
			lowerRandomCalls(t, target, 120, func(call *node, code *lower.Code) { loweredTrial(t, target, code, call).check(t, 3) })
		})
	}
}

func FuzzLower(f *testing.F) {
	target := lanetest.Target(f, "gfx1310")
	g := generator{rand.New(rand.NewPCG(3, 0)), target}
	for range 20 {
		f.Add(g.call().String(), g.IntN(2) == 0)
	}
	f.Fuzz(func(t *testing.T, call string, uniform bool) {
		code, err := amdgpu.Lower(target, call, lower.Options{Uniform: uniform})
		if err != nil {
			return
		}
		if err := amdgpu.NewWave(target).Run(lanetest.Parse(t, target, code.String())); err != nil {
			t.Errorf("%s: %v", call, err)
		}
	})
}

func TestNilIsAnError(t *testing.T) {
	target, _ := amdgpu.NewTarget("gfx942", "")
	if _, err := amdgpu.Lower(nil, "llvm.bitreverse.i32(a)", lower.Options{}); err == nil {
		t.Error("a nil target is accepted")
	}
	if _, err := (*lower.Tables)(nil).Lower(target, "llvm.bitreverse.i32(a)", lower.Options{}); err == nil {
		t.Error("nil tables are accepted")
	}
}
