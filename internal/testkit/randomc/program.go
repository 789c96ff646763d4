// Package randomc writes random C programs that have no undefined behaviour, and
// so give the same bits on a GPU and on the host.
//
// Compiled for amdgcn, a program is a kernel that takes the buffers Uniform, Own
// and the results. Compiled for the host, it reads the first two from its standard
// input, and writes the results of every work-item to its standard output.
package randomc

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// The shape of a launch. A workgroup's last wave is a partial one.
const (
	Groups = 2
	Block  = 80

	inputs = 16 // words, for each workgroup and for each work-item
)

// Flags are what clang needs on both sides for the results to be defined and equal.
var Flags = []string{
	"-w", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-Xclang", "-fdenormal-fp-math-f32=ieee",
	"-Xclang", "-ffloat16-excess-precision=none", "-Xclang", "-fbfloat16-excess-precision=none",
}

//go:embed prelude.c.txt
var prelude string

// A Program is C source and its input.
type Program struct {
	Source       string
	Uniform, Own []uint64

	// Statements has the assignment that each of a work-item's results comes from.
	Statements []string
}

// A variable is a number, a vector of lanes of them, or an array.
type variable struct {
	name    string
	typ     scalar
	lanes   int  // of a vector
	length  int  // of an array
	uniform bool // it is assigned only what a workgroup shares
}

// A function is one that the compiler may not inline. Its last parameter points to two numbers.
type function struct {
	name   string
	result scalar
	params []variable
}

type generator struct {
	*rand.Rand
	text       strings.Builder
	variables  []variable
	functions  []function
	statements []string
	loops      int // around the statement being written
}

// Generate returns the program of a seed.
func Generate(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 3 {
		g.function()
	}
	g.line("__attribute__((always_inline)) static void run(const u64 *restrict uniform, const u64 *restrict own, u64 *restrict out) {")
	g.declare()
	for range 40 {
		g.statement(2, g.IntN(3) == 0)
	}
	g.line("}")
	sizes := fmt.Sprintf("enum { GROUPS = %d, BLOCK = %d, INPUTS = %d, OUTPUTS = %d };\n", Groups, Block, inputs, len(g.statements))
	return &Program{sizes + prelude + g.text.String(), g.words(Groups * inputs), g.words(Groups * Block * inputs), g.statements}
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

// word returns bits that are apt to matter as an integer or as a float, of some width.
func (g *generator) word() uint64 {
	bit, moderate := uint64(1)<<g.IntN(64), g.NormFloat64()*100
	return pick(g, g.Uint64(), g.Uint64(), g.Uint64()>>g.IntN(64), -(g.Uint64() >> g.IntN(64)), bit, bit-1, -bit,
		uint64(g.IntN(70)), math.Float64bits(moderate), uint64(math.Float32bits(float32(moderate))))
}

func (g *generator) words(count int) []uint64 {
	words := make([]uint64, count)
	for i := range words {
		words[i] = g.word()
	}
	return words
}

func (g *generator) function() {
	f := function{name: fmt.Sprint("function", len(g.functions)), result: pick(g, scalars...)}
	var params []string
	for i := range 2 + g.IntN(3) {
		f.params = append(f.params, variable{name: fmt.Sprint("p", i), typ: pick(g, scalars...)})
		params = append(params, fmt.Sprint(f.params[i].typ, " p", i))
	}
	array := variable{name: "pair", typ: pick(g, scalars...), length: 2}
	f.params = append(f.params, array)
	g.variables = f.params
	g.line("__attribute__((noinline)) static %s %s(%s, const %s *pair) {", f.result, f.name, strings.Join(params, ", "), array.typ)
	g.line("if (%s) return %s;", g.condition(1, false), g.value(f.result, 2, false))
	g.line("return %s;\n}", g.value(f.result, 3, false))
	g.functions, g.variables = append(g.functions, f), nil
}

// declare writes a uniform and a divergent variable of each type, and some vectors and arrays.
func (g *generator) declare() {
	var all []variable
	for _, typ := range scalars {
		all = append(all, variable{typ: typ}, variable{typ: typ, uniform: true})
	}
	for range 5 {
		all = append(all, variable{typ: pick(g, scalars...), lanes: pick(g, 2, 4)}, variable{typ: pick(g, scalars...), length: pick(g, 4, 4, 8, 32)})
	}
	for i, v := range all {
		v.name = fmt.Sprint("v", i)
		from := map[bool]string{true: "uniform", false: "own"}[v.uniform]
		initial := func(index string) string {
			word := fmt.Sprintf("%s[(%d + %s) %% INPUTS]", from, g.IntN(inputs), index)
			if v.typ.float && g.IntN(3) != 0 {
				return fmt.Sprintf("(%s)((f32)(i16)%s / 97)", v.typ, word)
			}
			return fmt.Sprintf("from_bits_%s(%s)", v.typ, word)
		}
		switch {
		case v.lanes != 0:
			g.line("%s %s = {%s};", v.typ.vector(v.lanes), v.name, repeat(v.lanes, func() string { return initial("0") }))
		case v.length != 0:
			g.line("%s %s[%d];\nfor (u32 i = 0; i < %[3]d; i++) %[2]s[i] = %[4]s;", v.typ, v.name, v.length, initial("i"))
		default:
			g.line("%s %s = %s;", v.typ, v.name, initial("0"))
		}
		g.variables = append(g.variables, v)
	}
}

func repeat(count int, item func() string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}

// statement writes one that, if uniform is set, a whole workgroup executes alike.
func (g *generator) statement(depth int, uniform bool) {
	block := func() {
		for range 1 + g.IntN(2) {
			g.statement(depth-1, uniform)
		}
	}
	steersUniformly := uniform || g.IntN(4) == 0
	switch kind := g.IntN(14); {
	case depth == 0 || kind > 3:
		g.assignment(uniform)
	case kind <= 1:
		g.line("if (%s) {", g.condition(1, steersUniformly))
		block()
		g.line("} else {")
		block()
		g.line("}")
	case kind == 2:
		g.loops++
		counter := fmt.Sprint("i", g.loops)
		g.line("for (u32 %[1]s = 0, n = %[2]s %% 6; %[1]s < n; %[1]s++) {", counter, g.value(u32, 1, steersUniformly))
		block()
		g.line("if (%s) %s;", g.condition(1, steersUniformly), pick(g, "break", "continue"))
		g.observe(counter, counter)
		g.line("}")
		g.loops--
	default:
		g.line("switch (%s %% 4) {", g.value(u32, 1, steersUniformly))
		for label := range 3 {
			g.line("case %d:", label)
			g.assignment(uniform)
			g.line("%s;", pick(g, "break", "break", ""))
		}
		g.line("}")
	}
}

func (g *generator) assignment(uniform bool) {
	v, _ := g.variable(func(v variable) bool { return v.uniform == uniform })
	if v.lanes != 0 {
		statement := fmt.Sprintf("%s = %s;", v.name, g.vector(v.typ, v.lanes, 2))
		g.line("%s", statement)
		for lane := range v.lanes {
			g.observe(fmt.Sprintf("bits_%s(%s[%d])", v.typ, v.name, lane), statement)
		}
		return
	}
	statement := fmt.Sprintf("%s value = %s; %s = value;", v.typ, g.value(v.typ, 3, uniform), g.element(v))
	g.line("{ %s", statement)
	g.observe(fmt.Sprintf("bits_%s(value)", v.typ), statement)
	g.line("}")
}

// observe adds bits to a result of their own.
func (g *generator) observe(bits, statement string) {
	g.line("out[%d] += %s;", len(g.statements), bits)
	g.statements = append(g.statements, statement)
}

// variable returns one of those in scope that suit, if any does.
func (g *generator) variable(suits func(variable) bool) (variable, bool) {
	for _, i := range g.Perm(len(g.variables)) {
		if suits(g.variables[i]) {
			return g.variables[i], true
		}
	}
	return variable{}, false
}
