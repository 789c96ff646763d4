package randomc

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A scalar is one of the prelude's number types.
type scalar struct {
	name          string
	bits          int
	signed, float bool
}

var (
	u32      = scalar{"u32", 32, false, false}
	u64      = scalar{"u64", 64, false, false}
	f16      = scalar{"f16", 16, true, true}
	f32      = scalar{"f32", 32, true, true}
	bf16     = scalar{"bf16", 16, true, true}
	integers = []scalar{
		{"i8", 8, true, false}, {"u8", 8, false, false}, {"i16", 16, true, false}, {"u16", 16, false, false},
		{"i32", 32, true, false}, u32, {"i64", 64, true, false}, u64,
	}
	scalars = append([]scalar{f16, bf16, f32, {"f64", 64, true, true}}, integers...)
)

func (t scalar) String() string          { return t.name }
func (t scalar) vector(lanes int) string { return fmt.Sprint(t.name, "x", lanes) }

// The forms of expressions. $ is a new operand of the type T, which has W bits,
// and K is a number below W.
var (
	vectorIntegerForms = []string{
		"$ + $", "$ - $", "$ * $", "$ * $ + $", "$ & $", "$ | $", "$ ^ $", "~$", "-$", "$ & ~$ | $",
		"$ << ($ & (T)(W - 1))", "$ >> ($ & (T)(W - 1))", "$ << K", "$ >> K", "($ << K) + $",
		"@min($, $)", "@max($, $)", "@min(@max($, $), $)", "@add_sat($, $)", "@sub_sat($, $)",
	}
	integerForms = append([]string{
		"$ / divisor_T($)", "$ % divisor_T($)", "$ / (K + 1)", "$ + $ + $", "($ >> K) & ((1ULL << K) - 1)",
		"((u64)(u32)$ * (u32)$) >> 32", "((i64)(i32)$ * (i32)$) >> K", "((unsigned __int128)(u64)$ * (u64)$) >> 64",
		// Factors of 24 bits. LLVM 22 can lose a mask of 0xffffff on its way to v_mad_u64_u32.
		"((u32)$ >> 8) * ((u32)$ >> 8) + $", "((i32)$ >> 8) * ((i32)$ >> 8)",
		// No 64-bit zero is counted: on gfx8 LLVM 22 can lose the clamp that it needs.
		"__builtin_clzg((uW)($ | (W == 64)), W)", "__builtin_ctzg((uW)($ | 1ULL << 63), W)",
		"__builtin_popcountg((uW)$)", "@abs((iW)$)",
		"__builtin_bitreverseW($)", "__builtin_rotateleftW($, $)", "__builtin_bswap32($)",
		"({ T sum; __builtin_add_overflow($, $, &sum) ? K : sum; })", "({ T product; __builtin_mul_overflow($, $, &product) ? K : product; })",
	}, vectorIntegerForms...)

	// Adding zero hides which of two zeros a min or a max gives.
	vectorFloatForms = []string{
		"$ + $", "$ - $", "$ * $", "$ / $", "-$", "$ * $ + $", "@abs($)", "@min($, $) + (T)zero", "@max($, $) + (T)zero",
	}
	bf16Forms  = append([]string{"@copysign($, number_T($))"}, vectorFloatForms...)
	floatForms = append([]string{
		"fma_T($, $, $)", "fma_T(-$, @abs($), $)", "@sqrt(@abs($))", "@floor($)", "@ceil($)", "@trunc($)", "@roundeven($)", "@round($)",
		"@min(@max($, (T)0.0f), (T)1.0f) + (T)zero", "@min(@min($, $), $) + (T)zero",
	}, bf16Forms...)
)

// fill writes out one of the forms.
func (g *generator) fill(forms []string, t scalar, operand func() string) string {
	var text strings.Builder
	for _, r := range pick(g, forms...) {
		switch r {
		case '$':
			text.WriteString(operand())
		case '@':
			text.WriteString("__builtin_elementwise_")
		case 'T':
			text.WriteString(t.name)
		case 'W':
			text.WriteString(strconv.Itoa(t.bits))
		case 'K':
			text.WriteString(strconv.Itoa(g.IntN(t.bits)))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

// value returns an expression of type t.
func (g *generator) value(t scalar, depth int, uniform bool) string {
	return t.guarded(fmt.Sprintf("((%s)(%s))", t, g.uncast(t, depth, uniform)))
}

// guarded hides the sign of a bf16 zero. On gfx1250 LLVM 22 loses it, by making
// a product a v_fma_mixlo_bf16 that adds +0.
func (t scalar) guarded(value string) string {
	if t == bf16 {
		return "(" + value + " + (bf16)zero)"
	}
	return value
}

func (g *generator) uncast(t scalar, depth int, uniform bool) string {
	operand := func() string { return g.value(t, depth-1-g.IntN(2), uniform) }
	switch kind := g.IntN(16); {
	case depth <= 0:
		return g.leaf(t, uniform)
	case kind < 3:
		from := pick(g, scalars...)
		return converted(g.value(from, depth-1, uniform), from, t)
	case kind == 3:
		from := pick(g, scalars...)
		bits := fmt.Sprintf("bits_%s(%s)", from, g.value(from, depth-1, uniform))
		if t.float && from.bits < 32 {
			// LLVM 22 loses a sign extension that it folds into the SDWA form of a float operation.
			bits = fmt.Sprintf("(u%d)%s", from.bits, bits)
		}
		return fmt.Sprintf("from_bits_%s(%s)", t, bits)
	case kind == 4:
		return fmt.Sprintf("%s ? %s : %s", g.condition(depth-1, uniform), operand(), operand())
	case kind == 5 && len(g.functions) > 0 && !uniform && g.IntN(2) == 0:
		f := pick(g, g.functions...)
		return converted(g.call(f), f.result, t)
	case t == bf16:
		return g.fill(bf16Forms, t, operand)
	case t.float:
		return g.fill(floatForms, t, operand)
	}
	return g.fill(integerForms, t, operand)
}

// converted returns an expression that can be cast to the type to.
func converted(value string, from, to scalar) string {
	switch {
	case from == bf16 || to == bf16 && from != f32:
		// Compilers differ in whether they round twice on the way to a bf16.
		return converted("((f32)"+value+")", f32, to)
	case from == f32 && to == f16:
		// LLVM 22 makes a product a v_fma_mixlo_f16 that adds +0, so the sign of a zero is hidden.
		return "((f16)" + value + " + (f16)zero)"
	case from.float && !to.float && to.signed:
		return fmt.Sprintf("WITHIN(%s, -0x1p%[2]d, 0x1p%[2]d)", value, to.bits-1)
	case from.float && !to.float:
		return fmt.Sprintf("WITHIN(%s, -1, 0x1p%d)", value, to.bits)
	}
	return value
}

func (g *generator) leaf(t scalar, uniform bool) string {
	usable := func(v variable) bool { return v.uniform || !uniform }
	if g.IntN(7) == 0 {
		return g.constant(t)
	}
	v, found := g.variable(func(v variable) bool { return usable(v) && v.typ == t })
	if !found {
		v, _ = g.variable(usable)
	}
	return converted(g.element(v), v.typ, t)
}

// element returns a variable, or one of its elements at an index that is computed.
func (g *generator) element(v variable) string {
	count := max(v.lanes, v.length)
	if count == 0 {
		return v.name
	}
	index, found := g.variable(func(v variable) bool { return !v.typ.float && max(v.lanes, v.length) == 0 })
	if !found || g.IntN(4) == 0 {
		return fmt.Sprintf("%s[%d]", v.name, g.IntN(count))
	}
	return fmt.Sprintf("%s[%s & %d]", v.name, index.name, count-1)
}

// constant returns a number that is often one of the GPU's inline constants.
func (g *generator) constant(t scalar) string {
	if t.float {
		return fmt.Sprintf("%xf", pick(g, 0.5, -1, 1, 2, -4, 1/(2*math.Pi), 3, 1e-5, float32(g.NormFloat64()*50)))
	}
	return fmt.Sprintf("%#xULL", pick(g, g.word(), uint64(g.IntN(81)-16)))
}

func (g *generator) condition(depth int, uniform bool) string {
	t := pick(g, scalars...)
	forms := []string{"$ < $", "$ <= $", "$ > $", "$ >= $", "$ == $", "$ != $", "!($ < $)", "$ < $ && $ != $", "$ > $ || $ > $"}
	if t.float {
		forms = append(forms, "__builtin_isunordered($, $)", "__builtin_islessgreater($, $)", "__builtin_isnormal($)", "__builtin_isfinite($)")
	} else {
		forms = append(forms, "($ >> K & 1)")
	}
	return "(" + g.fill(forms, t, func() string { return g.value(t, depth, uniform) }) + ")"
}

func (g *generator) call(f function) string {
	var args []string
	for _, p := range f.params {
		argument := func() string { return g.value(p.typ, 0, false) }
		if p.length == 0 {
			args = append(args, argument())
		} else {
			args = append(args, fmt.Sprintf("((%s[]){%s})", p.typ, repeat(p.length, argument)))
		}
	}
	return fmt.Sprintf("%s(%s)", f.name, strings.Join(args, ", "))
}

// vector returns an expression of lanes numbers of type t.
func (g *generator) vector(t scalar, lanes, depth int) string {
	name, operand := t.vector(lanes), func() string { return g.vector(t, lanes, depth-1) }
	v, found := g.variable(func(v variable) bool { return v.typ == t && v.lanes != 0 })
	var text string
	switch kind := g.IntN(6); {
	case depth == 0 && found && kind < 4:
		text = fmt.Sprintf("__builtin_shufflevector(%[1]s, %[1]s, %s)", v.name, repeat(lanes, func() string { return strconv.Itoa(g.IntN(v.lanes)) }))
	case depth == 0 && kind == 4:
		text = fmt.Sprintf("(%s)%s", name, g.value(t, 0, g.IntN(2) == 0))
	case depth == 0:
		text = fmt.Sprintf("(%s){%s}", name, repeat(lanes, func() string { return g.value(t, 0, false) }))
	case kind == 0:
		from := pick(g, scalars...)
		if t == bf16 || from == bf16 && t.float {
			from = f32
		} else if from.float && !t.float {
			from = pick(g, integers...)
		}
		text = fmt.Sprintf("__builtin_convertvector(%s, %s)", g.vector(from, lanes, depth-1), name)
	case t.float:
		text = g.fill(vectorFloatForms, t, operand)
	default:
		text = g.fill(vectorIntegerForms, t, operand)
	}
	return t.guarded("(" + text + ")")
}
