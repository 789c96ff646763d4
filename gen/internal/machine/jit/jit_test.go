package jit

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A world is all that a random program can change.
type world struct {
	vectors  [dataVGPRs + 2]micro.Register // the last two hold addresses
	sgprs    [16]uint32
	specials [micro.SpecialWords]uint32
	memory   [2048]byte
}

const dataVGPRs = 20

type generator struct {
	*rand.Rand
	lanes              int
	edgeRate, execRate int
	constants          micro.Constants
	ops                []micro.Op
	site               uint16
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) word() uint32 {
	switch {
	case g.IntN(g.edgeRate) == 0:
		return pick[uint32](g, 0, 1, 31, 32, 33, 64, 1<<23-1, 1<<23, 0x4f000000, 0x4f800000, 0x7f7fffff, infinity, infinity+1, quietNaN, 1<<31-1, g.Uint32()) ^ pick[uint32](g, 0, signBit)
	case g.IntN(8) == 0:
		return g.Uint32N(40)
	}
	return math.Float32bits(float32(math.Ldexp(g.Float64()-0.2, g.IntN(8))))
}

// details returns every way to apply a primitive to the types that are compiled.
func details(form micro.Form) (all []*micro.Detail) {
	types := []lang.Type{lang.U32, lang.I32, lang.U64, lang.I64, lang.F32}
	c := &compiler{host: hostFor(true), pool: pool{pairs: map[[2]uint32]x86.Operand{}}}
	var constants micro.Constants
	count := constants.Scalar(3)
	c.constants.UseConstants(&constants)
	for _, p := range lang.Primitives() {
		for _, t := range types {
			for _, r := range types {
				d := &micro.Detail{Form: form, Op: p.Op, Result: map[lang.Shape]lang.Type{lang.Fixed: p.Result.Type, lang.Generic: t, lang.Named: r}[p.Result.Shape]}
				isUsed := p.Result.Shape != lang.Named && r == t && (p.Op != lang.OpSelect || t == lang.U32) ||
					p.Op == lang.OpReinterpret && r == t && t.Kind == lang.Unsigned ||
					p.Op == lang.OpMulWide && t.Bits == 32 && r == lang.Type{Kind: t.Kind, Bits: 64} ||
					p.Op == lang.OpConvert && (t == lang.F32) != (r == lang.F32) && t.Bits == 32 && r.Bits == 32
				if p.For == nil || p.Over != 0 && !p.Over.Has(t) || !isUsed || p.Op == lang.OpBit && t != lang.U32 {
					continue
				}
				for i, param := range p.Params {
					d.Params[i] = map[lang.Shape]lang.Type{lang.Fixed: param.Type, lang.Generic: t, lang.AnyInteger: lang.U32}[param.Shape]
				}
				if d.Func = p.For(t, d.Result); c.emitter(&micro.Op{Detail: d, Args: [3]micro.Pair{1: {Lo: count}}}) != nil || p.Op == lang.OpReverse {
					all = append(all, d)
				}
			}
		}
	}
	return all
}

func pairAt(first micro.Ref, words int) micro.Pair {
	return micro.Pair{Lo: first, Hi: first.Plus(words - 1)}
}

func (g *generator) scalar(words int) micro.Pair {
	if g.IntN(g.execRate) == 0 {
		return pairAt(micro.Exec, words)
	}
	return pairAt(micro.At(micro.SGPRs, g.IntN(8)), words)
}

func (g *generator) vector(words int) micro.Pair {
	return pairAt(micro.At(pick(g, micro.Src0VGPRs, micro.DstVGPRs), g.IntN(pick(g, 3, dataVGPRs-3))), words)
}

func (g *generator) mask() micro.Ref {
	return pick(g, micro.Exec, micro.Exec, micro.Exec, micro.Exec, g.constants.Scalar(math.MaxUint64), micro.At(micro.SGPRs, 12))
}

// primitive returns an operation whose sources are registers or constants.
func (g *generator) primitive(d *micro.Detail, mask micro.Ref) micro.Op {
	op := micro.Op{Detail: d, Dst: g.scalar(max(d.Result.Words(), 1))}
	hasScalar := false
	for i := range op.Arguments() {
		switch t := d.Params[i]; {
		case t == lang.Bool && d.Form == micro.Once:
			op.Args[i] = pairAt(micro.At(micro.Specials, micro.SCC), 1)
		case t == lang.Bool:
			op.Args[i] = g.scalar(g.lanes / 32)
		case d.Form == micro.Once && g.IntN(3) == 0:
			op.Args[i] = pairAt(g.constants.Scalar(micro.Join(g.word(), g.word())), t.Words())
		case d.Form == micro.Once, !hasScalar && g.IntN(5) == 0:
			op.Args[i], hasScalar = g.scalar(t.Words()), true
		case g.IntN(5) == 0 || i == 1 && t != d.Params[0] && g.IntN(2) == 0:
			op.Args[i].Lo = g.constants.Filled(pick(g, g.word(), g.Uint32N(33)))
			op.Args[i].Hi = []micro.Ref{op.Args[i].Lo, g.constants.Filled(g.word())}[t.Words()-1]
		default:
			op.Args[i] = g.vector(t.Words())
		}
	}
	switch {
	case d.Form == micro.Once && d.Result == lang.Bool:
		op.Dst = pairAt(micro.At(micro.Specials, micro.SCC), 2)
	case d.Form == micro.Once:
	case d.Result == lang.Bool:
		// The handlers need a result that is all of the mask, or none of it.
		op.Mask, op.Dst = mask, pairAt(micro.At(micro.SGPRs, pick(g, 2*g.IntN(4), 12)), g.lanes/32)
		if g.IntN(g.execRate) < 2 {
			op.Dst = pairAt(micro.Exec, g.lanes/32)
		}
	default:
		op.Mask, op.Dst = mask, g.vector(d.Result.Words())
	}
	return op
}

func (g *generator) add(ops ...micro.Op) {
	for _, op := range ops {
		op.Site = g.site
		g.ops = append(g.ops, op)
	}
	g.site++
}

var lanesDetails, onceDetails = details(micro.Lanes), details(micro.Once)

func detailFor(among []*micro.Detail, op lang.Op, result lang.Type) *micro.Detail {
	for _, d := range among {
		if d.Op == op && d.Result == result {
			return d
		}
	}
	panic("no such primitive is compiled")
}

// branching adds what an if becomes: a value that is computed only where a condition holds, and a choice.
func (g *generator) branching() {
	words, condition := g.lanes/32, g.scalar(g.lanes/32)
	care, value := pairAt(micro.At(micro.ScalarTemporaries, 0), words), pairAt(micro.At(micro.VectorTemporaries, g.IntN(3)), 1)
	body := []micro.Op{{Detail: detailFor(onceDetails, lang.OpAnd, lang.Uint(g.lanes)), Dst: care, Args: [3]micro.Pair{condition, pairAt(micro.Exec, words)}}}
	for wanted := 2 + g.IntN(3); len(body) < wanted; {
		if d := pick(g, lanesDetails...); d.Result.Bits == 32 {
			op := g.primitive(d, care.Lo)
			if op.Dst, op.Spare, op.InExec = value, math.MaxUint32, true; len(body) > 1 && d.Params[0].Bits == 32 {
				op.Args[0] = value
			}
			body = append(body, op)
		}
	}
	choice := g.primitive(detailFor(lanesDetails, lang.OpSelect, lang.U32), micro.Exec)
	choice.Args[0], choice.Args[1] = condition, value
	skip := micro.Op{Detail: &micro.Detail{Form: micro.Skip}, Mask: micro.Exec, Args: [3]micro.Pair{condition}, Distance: int32(len(body) + 1)}
	g.add(append(append([]micro.Op{skip}, body...), choice)...)
}

func (g *generator) access(size int) {
	d := &micro.Detail{Form: pick(g, micro.Load, micro.Load, micro.Store, micro.LoadOnce), Space: pick(g, lang.Global, lang.LDS)}
	base := pick[uint64](g, 0, 64, math.MaxUint64-7)
	op := micro.Op{Detail: d, Size: int32(size), Mask: g.mask(), Dst: g.vector(1), Args: [3]micro.Pair{pairAt(micro.At(micro.Src0VGPRs, dataVGPRs), 2), pairAt(g.constants.Scalar(base), 2), g.vector(1)}}
	if d.Form == micro.LoadOnce {
		d.Space, op.Mask, op.Dst, op.Args[0] = lang.Global, 0, pairAt(micro.At(micro.SGPRs, g.IntN(5)), 1), pairAt(g.constants.Scalar(1<<32+uint64(g.IntN(2100))), 2)
	}
	g.add(op)
}

func (g *generator) program(size int) {
	for range 40 {
		switch g.IntN(16) {
		case 0, 1, 2:
			g.add(g.primitive(pick(g, onceDetails...), 0))
		case 3:
			g.branching()
		case 4:
			g.access(size)
		case 5:
			g.add(micro.Op{Detail: &micro.Detail{Form: micro.Broadcast}, Mask: g.mask(), Dst: g.vector(1), Args: [3]micro.Pair{g.scalar(1)}})
		case 6:
			g.add(micro.Op{Detail: &micro.Detail{Form: micro.ReadLane}, Dst: g.scalar(1), Args: [3]micro.Pair{g.vector(1), g.scalar(1)}})
		default:
			g.add(g.primitive(pick(g, lanesDetails...), g.mask()))
		}
	}
	// A loop goes back until the fuel runs out.
	for back := len(g.ops) - 1; ; back-- {
		if back == 0 || g.ops[back-1].Site != g.ops[back].Site && g.IntN(10) == 0 {
			g.add(micro.Op{Detail: &micro.Detail{Form: micro.Jump}, Mask: g.mask(), Distance: int32(back - len(g.ops)), Repeats: 1})
			break
		}
	}
	g.add(micro.Op{Detail: &micro.Detail{Form: micro.Effect}})
}

func (g *generator) world(size int) (w world) {
	for register := range dataVGPRs {
		for lane := range g.lanes {
			w.vectors[register][lane] = g.word()
		}
	}
	first, stride := pick(g, 8, 100, len(w.memory)-g.lanes*size), pick(g, 0, size, size, -1, -2)
	for lane := range g.lanes {
		address := uint64(1<<32 + first + lane*stride)
		switch stride {
		case -1:
			address = uint64(1<<32 + 8 + g.IntN(1900))
		case -2: // near the first lane of each row
			address = uint64(1<<32 + first + lane/16*32 + min(lane%16, 1)*(4*g.IntN(30)+g.IntN(100)/99))
		}
		if g.IntN(400) == 0 {
			address += pick[uint64](g, 4, 1<<32, 1<<31, 2048, 1<<32-2048)
		}
		w.vectors[dataVGPRs][lane], w.vectors[dataVGPRs+1][lane] = uint32(address), uint32(address>>32)
	}
	for i := range w.sgprs {
		w.sgprs[i] = pick(g, g.word(), g.Uint32())
	}
	for i := range w.memory {
		w.memory[i] = byte(g.Uint32())
	}
	exec := pick(g, math.MaxUint64, math.MaxUint64, g.Uint64(), g.Uint64()|1, 0)
	w.specials[micro.Exec.Index()], w.specials[micro.Exec.Index()+1] = uint32(exec), uint32(exec>>32)
	return w
}

// transfer performs an access lane by lane, and reports whether all were in range.
func (w *world) transfer(f *micro.Frame, op *micro.Op, done uint64) bool {
	lanes := uint64(1)
	word := func(r micro.Ref, _ int) *uint32 { return f.Word(r) }
	if op.HasMask() {
		lanes, word = f.Mask(op.Mask)&^done, func(r micro.Ref, lane int) *uint32 { return &f.Vector(r)[lane] }
	}
	for lane := range micro.LanesOf(lanes) {
		offset := micro.Join(*word(op.Args[0].Lo, lane), *word(op.Args[0].Hi, lane)) + f.Scalar(op.Args[1]) - 1<<32
		if op.Space == lang.LDS {
			offset = uint64(uint32(offset))
		}
		if offset > uint64(len(w.memory)-int(op.Size)) {
			return false
		}
		for i := range op.Words() {
			if bytes := w.memory[int(offset)+4*i:]; op.Form == micro.Store {
				binary.LittleEndian.PutUint32(bytes, *word(op.Args[2].Lo.Plus(i), lane))
			} else {
				*word(op.Dst.Lo.Plus(i), lane) = binary.LittleEndian.Uint32(bytes)
			}
		}
	}
	return true
}

// run runs a program with the portable code, after giving its handlers the chance if it uses them. It returns where it stopped.
func (w *world) run(g *generator, ops []micro.Op, mode uint32, usesHandlers bool) (at int) {
	f := &micro.Frame{Fuel: 2}
	f.SetLanes(g.lanes)
	f.SetMode(float.Processor{Generation: 11, HasIEEEMode: true}, mode)
	f.UseVGPRs(&w.vectors[0])
	f.UseTemporaries(new(micro.Temporaries))
	f.UseConstants(&g.constants)
	f.Banks[micro.SGPRs], f.Banks[micro.Specials] = unsafe.Pointer(&w.sgprs), unsafe.Pointer(&w.specials)
	f.LDS = micro.Window{Data: unsafe.Pointer(&w.memory), Size: uint64(len(w.memory))}
	f.Global = []micro.Window{{}, f.LDS}
	for {
		var done uint64
		if usesHandlers {
			at, done = vector.Run(f, ops, at, len(ops))
		}
		switch op := &ops[at]; {
		case op.Form == micro.Effect, op.Form == micro.Jump && f.Branches(op) && f.Fuel == 0, op.AccessesMemory() && !w.transfer(f, op, done):
			return at
		case (op.Form == micro.Jump || op.Form == micro.Skip) && f.Branches(op):
			f.Fuel -= int64(op.Repeats)
			at += int(op.Distance) - 1
		case op.Form <= micro.ReadLane:
			f.Compute(op, done)
		}
		at++
	}
}

// Compiled code gives the bits of the portable code, on edge cases, under any EXEC, and however its operations share registers.
func TestRandomProgramsAgreeWithPortableCode(t *testing.T) {
	for seed := range uint64(1600) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		g.lanes, g.edgeRate, g.execRate = pick(g, 32, 64), pick(g, 2, 50, 5000), pick(g, 6, 100)
		size, mode := pick(g, 4, 4, 8, 12, 16), pick[uint32](g, 0x3f0, 0x3c0, 0)
		g.program(size)
		vector.Bind(g.ops)
		var code *Code
		if g.ops[0].Handler != 0 {
			code = compileFor(hostFor(hasAVX512 && seed%2 == 0), g.ops, &g.constants, g.lanes, false)
		}
		if code == nil {
			t.Skip("the host runs no generated code")
		}
		want := g.world(size)
		got := want
		gotStop, wantStop := got.run(g, code.Ops, mode, true), want.run(g, g.ops, mode, false)
		runtime.KeepAlive(code)
		if g.ops[wantStop].AccessesMemory() && gotStop == wantStop {
			got.vectors = want.vectors // after a fault, what was about to be overwritten may be missing
		}
		if gotStop != wantStop || got.sgprs != want.sgprs || got.specials != want.specials || got.memory != want.memory {
			t.Fatalf("seed %d stops at %d with the SGPRs\n%x, want %d with\n%x, or EXEC or memory differs", seed, gotStop, got.sgprs, wantStop, want.sgprs)
		}
		for i, register := range got.vectors {
			if register != want.vectors[i] {
				t.Fatalf("seed %d: v%d is\n%x, want\n%x", seed, i, register, want.vectors[i])
			}
		}
	}
}
