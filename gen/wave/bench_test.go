package wave_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// compareSpeed times two functions in turns, and reports the best turn of each
// and their ratio, which holds up on a busy machine.
func compareSpeed(b *testing.B, ours, plain func()) {
	const turn = 200
	best := [2]time.Duration{time.Hour, time.Hour}
	b.ReportAllocs()
	for b.Loop() {
		for i, f := range [...]func(){ours, plain} {
			start := time.Now()
			for range turn {
				f()
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[0])/turn, "ns/op")
	b.ReportMetric(float64(best[1])/turn, "plain-ns/op")
	b.ReportMetric(float64(best[0])/float64(best[1]), "x-plain")
}

func f32(v uint32) float32 { return math.Float32frombits(v) }

func f16(v uint32) float32 { return float16.Frombits(uint16(v)).Float32() }

// A plainLoop is written for its one instruction, with its registers and
// modifiers fixed. It tests EXEC, and ignores NaNs and MODE.
type plainLoop struct {
	name, target, text string
	loop               func(w *wave.Wave, lanes uint, exec uint64)
}

var plainLoops = []plainLoop{
	{"and", "gfx942", "v_and_b32 v3, v0, v1", andLoop},
	{"and wave32", "gfx1200", "v_and_b32 v3, v0, v1", andLoop},
	{"shift by constant", "gfx942", "v_lshlrev_b32 v3, 16, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.V[1][i] << 16
			}
		}
	}},
	{"bfrev", "gfx942", "v_bfrev_b32 v3, v0", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = bits.Reverse32(w.V[0][i])
			}
		}
	}},
	{"mul f32", "gfx942", "v_mul_f32 v3, v0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(f32(w.V[0][i]) * f32(w.V[1][i]))
			}
		}
	}},
	{"max3 f32", "gfx942", "v_max3_f32 v3, v0, v1, v2", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(max(f32(w.V[0][i]), f32(w.V[1][i]), f32(w.V[2][i])))
			}
		}
	}},
	{"max3 f32 modifiers", "gfx942", "v_max3_f32 v3, -v0, |v1|, v2 clamp", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(min(max(-f32(w.V[0][i]), f32(w.V[1][i]&^(1<<31)), f32(w.V[2][i]), 0), 1))
			}
		}
	}},
	{"max f64", "gfx942", "v_max_f64 v[4:5], v[0:1], v[2:3]", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				v := math.Float64bits(max(math.Float64frombits(pair(w, 0, int(i))), math.Float64frombits(pair(w, 2, int(i)))))
				w.V[4][i], w.V[5][i] = uint32(v), uint32(v>>32)
			}
		}
	}},
	{"max3 f16", "gfx1200 +real-true16", "v_max3_num_f16 v3.l, v0.h, v1.l, v2.l", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				v := float16.Fromfloat32(max(f16(w.V[0][i]>>16), f16(w.V[1][i]), f16(w.V[2][i])))
				w.V[3][i] = w.V[3][i]&^0xffff | uint32(v)
			}
		}
	}},
	{"convert to f16", "gfx942", "v_cvt_f16_f32 v3, v0", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = uint32(float16.Fromfloat32(f32(w.V[0][i])))
			}
		}
	}},
	{"convert from f16", "gfx942", "v_cvt_f32_f16 v3, v0", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(f16(w.V[0][i]))
			}
		}
	}},
	{"packed bf16 clamp", "gfx1250", "v_pk_max_num_bf16 v3, v0, v1 clamp", func(w *wave.Wave, lanes uint, exec uint64) {
		half := func(a, b uint32) uint32 { return math.Float32bits(min(max(f32(a), f32(b), 0), 1)) }
		for i := range min(lanes, 64) {
			if a, b := w.V[0][i], w.V[1][i]; exec&(1<<i) != 0 {
				w.V[3][i] = half(a&^0xffff, b&^0xffff) | half(a<<16, b<<16)>>16
			}
		}
	}},
	{"sqrt bf16", "gfx1250 -real-true16", "v_sqrt_bf16 v3, v4", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				v := math.Float32bits(float32(math.Sqrt(float64(f32(w.V[4][i] << 16)))))
				w.V[3][i] = w.V[3][i]&^0xffff | (v+0x7fff+v>>16&1)>>16
			}
		}
	}},
	{"packed f16", "gfx942", "v_pk_max_f16 v3, v0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				a, b := w.V[0][i], w.V[1][i]
				w.V[3][i] = uint32(float16.Fromfloat32(max(f16(a>>16), f16(b>>16))))<<16 | uint32(float16.Fromfloat32(max(f16(a), f16(b))))
			}
		}
	}},
	{"log bf16", "gfx1250 -real-true16", "v_log_bf16 v3, v4", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				v := math.Float32bits(float32(math.Log2(float64(f32(w.V[4][i] << 16)))))
				w.V[3][i] = w.V[3][i]&^0xffff | (v+0x7fff+v>>16&1)>>16
			}
		}
	}},
	{"exp bf16", "gfx1250 -real-true16", "v_exp_bf16 v3, v4", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				v := math.Float32bits(float32(math.Exp2(float64(f32(w.V[4][i] << 16)))))
				w.V[3][i] = w.V[3][i]&^0xffff | (v+0x7fff+v>>16&1)>>16
			}
		}
	}},
	{"move a literal", "gfx1200", "v_mov_b32 v3, 0x12345", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = 0x12345
			}
		}
	}},
	{"and with an SGPR", "gfx1200", "v_and_b32 v3, s0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.S[0] & w.V[1][i]
			}
		}
	}},
	{"move a half", "gfx1200 +real-true16", "v_mov_b16 v3.l, v1.h", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.V[3][i]&^0xffff | w.V[1][i]>>16
			}
		}
	}},
	{"omod", "gfx1200", "v_mul_f32 v3, v0, v1 mul:2", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(f32(w.V[0][i]) * f32(w.V[1][i]) * 2)
			}
		}
	}},
	{"scalar bf16 clamp", "gfx1250", "v_pk_max_num_bf16 v3, v0, v0 op_sel_hi:[0,0] clamp", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(min(max(f32(w.V[0][i]<<16), 0), 1)) >> 16 * 0x10001
			}
		}
	}},
	{"dpp", "gfx942", "v_mov_b32_dpp v3, v0 row_ror:1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if from := i&0x30 | (i-1)&15; exec&(1<<i) != 0 && exec&(1<<from) != 0 {
				w.V[3][i] = w.V[0][from]
			}
		}
	}},
	{"dpp 64", "gfx942", "v_mov_b64_dpp v[4:5], v[0:1] row_newbcast:1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if from := i&0x30 | 1; exec&(1<<i) != 0 && exec&(1<<from) != 0 {
				w.V[4][i], w.V[5][i] = w.V[0][from], w.V[1][from]
			}
		}
	}},
	{"scan", "gfx1310", "v_exclusive_scan_sum_u32 v3, v0, -1", func(w *wave.Wave, lanes uint, exec uint64) {
		scanLoop(w, lanes, exec, &allLanes)
	}},
	{"scan arbitrary masks", "gfx1310", "v_exclusive_scan_sum_u32 v3, v0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		scanLoop(w, lanes, exec, &w.V[1])
	}},
}

var allLanes = wave.Register(slices.Repeat([]uint32{math.MaxUint32}, 64))

// scanLoop visits only the lanes that contribute.
func scanLoop(w *wave.Wave, lanes uint, exec uint64, masks *wave.Register) {
	for i := range min(lanes, 32) {
		sum := uint32(0)
		for rest := masks[i] & uint32(exec) & (1<<i - 1); rest != 0; rest &= rest - 1 {
			sum += w.V[0][bits.TrailingZeros32(rest)]
		}
		if exec&(1<<i) != 0 {
			w.V[3][i] = sum
		}
	}
}

var plainLoopsOnLLVM = []plainLoop{
	{"compare", "gfx942", "v_cmp_gt_f32 vcc, v0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		var vcc uint64
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				vcc |= bit(f32(w.V[0][i]) > f32(w.V[1][i])) << i
			}
		}
		w.VCC = vcc
	}},
	{"cndmask", "gfx942", "v_cndmask_b32 v3, v0, v1, vcc", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.V[w.VCC>>i&1][i]
			}
		}
	}},
	{"bfe", "gfx942", "v_bfe_u32 v3, v0, 10, 10", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.V[0][i] >> 10 & 1023
			}
		}
	}},
	{"perm", "gfx1200", "v_perm_b32 v3, v0, v1, v2", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = permuteWords(w.V[0][i], w.V[1][i], w.V[2][i])
			}
		}
	}},
	{"add f16", "gfx942", "v_add_f16 v3, v0, v1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = uint32(float16.Fromfloat32(f16(w.V[0][i]) + f16(w.V[1][i])))
			}
		}
	}},
	{"fma f32", "gfx942", "v_fma_f32 v3, v0, v1, v2", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = math.Float32bits(float32(math.FMA(float64(f32(w.V[0][i])), float64(f32(w.V[1][i])), float64(f32(w.V[2][i])))))
			}
		}
	}},
	{"sdwa f16", "gfx803", "v_max_f16_sdwa v3, v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = uint32(float16.Fromfloat32(max(f16(w.V[0][i]>>16), f16(w.V[1][i]>>16)))) << 16
			}
		}
	}},
	{"sdwa or", "gfx803", "v_or_b32_sdwa v3, v0, v1 src0_sel:WORD_0", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i] = w.V[0][i]&0xffff | w.V[1][i]
			}
		}
	}},
	{"pair", "gfx1200", "v_dual_mov_b32 v3, v0 :: v_dual_add_nc_u32 v4, v1, v2", func(w *wave.Wave, lanes uint, exec uint64) {
		for i := range min(lanes, 64) {
			if exec&(1<<i) != 0 {
				w.V[3][i], w.V[4][i] = w.V[0][i], w.V[1][i]+w.V[2][i]
			}
		}
	}},
}

func andLoop(w *wave.Wave, lanes uint, exec uint64) {
	for i := range min(lanes, 64) {
		if exec&(1<<i) != 0 {
			w.V[3][i] = w.V[0][i] & w.V[1][i]
		}
	}
}

// ordinaryWave has words that are numbers near 1 as floats of every type.
func ordinaryWave(target *isa.Target) *wave.Wave {
	w, r := amdgpu.NewWave(target), rand.New(rand.NewPCG(7, 0))
	for v := range 4 {
		for lane := range w.V[v] {
			w.V[v][lane] = r.Uint32()&0x83ff83ff | 0x3c003c00
			w.V[4][lane] = w.V[v][lane] & 0x7fff7fff
		}
	}
	return w
}

func BenchmarkExecute(b *testing.B) { benchmarkExecute(b, lanetest.Target, plainLoops) }

func BenchmarkExecuteOnLLVM(b *testing.B) { benchmarkExecute(b, lanetest.LLVMTarget, plainLoopsOnLLVM) }

func benchmarkExecute(b *testing.B, targetOf func(testing.TB, string) *isa.Target, loops []plainLoop) {
	for _, c := range loops {
		for i, exec := range []uint64{math.MaxUint64, 0x5a7ed2b6_93cf6e1b} {
			b.Run(c.name+[]string{"", " partial EXEC"}[i], func(b *testing.B) {
				target := targetOf(b, c.target)
				w, inst := ordinaryWave(target), lanetest.Parse(b, target, c.text)[0]
				w.Exec &= exec
				compareSpeed(b, func() { _ = w.Execute(inst) }, func() { c.loop(w, uint(w.Lanes()), w.Exec) })
			})
		}
	}
}

// longLoop returns many different instructions.
func longLoop(t testing.TB, target *isa.Target) (program [1024]isa.Inst) {
	for i := range program {
		program[i] = lanetest.Parse(t, target, fmt.Sprintf("v_and_b32 v%d, v%d, v1", i%32, i/32))[0]
	}
	return program
}

func BenchmarkExecuteLongLoop(b *testing.B) {
	target := lanetest.Target(b, "gfx942")
	program, w, next := longLoop(b, target), ordinaryWave(target), 0
	compareSpeed(b, func() { _ = w.Execute(program[next%len(program)]); next++ }, func() { andLoop(w, 64, w.Exec) })
}

// BenchmarkFirstExecute times instructions that a new wave has not seen, although another has.
func BenchmarkFirstExecute(b *testing.B) {
	target := lanetest.Target(b, "gfx942")
	program := longLoop(b, target)
	for b.Loop() {
		w := amdgpu.NewWave(target)
		for _, inst := range program {
			_ = w.Execute(inst)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(program)), "ns/op")
}

// The benchmark is fair only if both sides do the same.
func TestPlainLoopsAgreeAndNothingAllocates(t *testing.T) {
	testPlainLoops(t, lanetest.Target, plainLoops)
	t.Run("LLVM", func(t *testing.T) { testPlainLoops(t, lanetest.LLVMTarget, plainLoopsOnLLVM) })
}

func testPlainLoops(t *testing.T, targetOf func(testing.TB, string) *isa.Target, loops []plainLoop) {
	for _, c := range loops {
		target := targetOf(t, c.target)
		got, want, inst := ordinaryWave(target), ordinaryWave(target), lanetest.Parse(t, target, c.text)[0]
		c.loop(want, uint(want.Lanes()), want.Exec)
		fresh := *got
		allocations := testing.AllocsPerRun(3, func() {
			*got = fresh
			if err := got.Execute(inst); err != nil {
				t.Fatal(err)
			}
		})
		if got.V != want.V || got.VCC != want.VCC || allocations != 0 {
			t.Errorf("%s: same result %t, %v allocations", c.text, got.V == want.V, allocations)
		}
	}
}

func permuteWords(high, low, selectors uint32) uint32 {
	return uint32(lang.PermuteBytes(uint64(high)<<32|uint64(low), uint64(selectors)))
}
