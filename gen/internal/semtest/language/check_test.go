package language

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

const signature = "N = 3, T = u8, S = lds, d a b: u32"

// checked checks a text that is statements, and then any functions. Its errors show the text from their place on.
func checked(signature, text string) (*lang.Definition, error) {
	statements, functions, found := strings.Cut(text, "func ")
	var library check.Library
	piece := func(text string) check.Text {
		return check.Text{Text: text, Functions: &library, ErrorAt: func(offset int, message string) error {
			return fmt.Errorf("%s at `%.12s", message, text[offset:])
		}}
	}
	if found {
		if _, err := library.Add(piece("func " + functions)); err != nil {
			return nil, err
		}
	}
	return check.Operation(lang.Vector, piece(signature), piece(statements))
}

func callOf(tb testing.TB, def *lang.Definition) *optest.Call {
	return optest.New(tb, optest.Processor{Gen: 11}, []engine.Operation{{Op: "v_test", Code: def.Code()}}, "v_test")
}

func either(condition bool, yes, no uint32) uint32 {
	if condition {
		return yes
	}
	return no
}

func single(x float32) uint32 { return math.Float32bits(x) }

// meanings has statements, and what they make of d in Go.
var meanings = map[string]func(a, b uint32) uint32{
	"d = a + b * 3 << 2 | a & 5 ^ b - 1 - 1": func(a, b uint32) uint32 { return a + b*3<<2 | a&5 ^ b - 1 - 1 },
	"d = -a / 3 % (b | 1) + ~b":              func(a, b uint32) uint32 { return -a/3%(b|1) + ^b },
	"d = u32(a > b || a != 7 && !(b >= 9))":  func(a, b uint32) uint32 { return either(a > b || a != 7 && b < 9, 1, 0) },
	"d = a < 5 ? 1 : a <= 33 ? -2 : 3":       func(a, _ uint32) uint32 { return either(a < 5, 1, either(a <= 33, 1<<32-2, 3)) },
	"d = (1 << a) - 1":                       func(a, _ uint32) uint32 { return 1<<a - 1 },
	"d = u32(u64(1 << a) >> 8)":              func(a, _ uint32) uint32 { return uint32(uint64(1) << a >> 8) },
	"d = (1 << 70 >> 68) + 7 / 2 + 0b1_0":    func(_, _ uint32) uint32 { return 4 + 3 + 2 },
	"d = b & ~0x80000000":                    func(_, b uint32) uint32 { return b &^ 0x80000000 },
	"d = u32(i24(b)) + u32(T(b))":            func(_, b uint32) uint32 { return uint32(int32(b<<8)>>8) + b%256 },
	"d = u32(concat(u16(a), u16(b)))":        func(a, b uint32) uint32 { return a<<16 | b%65536 },
	"d = width([N]T) + len([N]T) + width(a)": func(_, _ uint32) uint32 { return 24 + 3 + 32 },

	"d = b[23:16] + b[31:30] + b[3:0] + u32(b[5])": func(_, b uint32) uint32 { return b>>16%256 + b>>30 + b%16 + b>>5%2 },
	"d = i32(b)[31:28]":                            func(_, b uint32) uint32 { return b >> 28 },
	"d = b[a + 3 : a]":                             func(a, b uint32) uint32 { return b >> a % 16 },
	"d = b; d[15:8] = T(a); d[0] = true":           func(a, b uint32) uint32 { return b&^0xff00 | a%256<<8 | 1 },
	"d = b; d[a + 3 : a] = 0x15":                   func(a, b uint32) uint32 { return b&^(15<<a) | 5<<a },
	"d = b; d[a] = false; d[31:30] ^= 1":           func(a, b uint32) uint32 { return b&^(1<<a) ^ 1<<30 },
	"d = a; d += b; d <<= 1; d %= 1000":            func(a, b uint32) uint32 { return (a + b) << 1 % 1000 },

	"d = bits(f32(a) * 0.1 + 0x1p-2)":                        func(a, _ uint32) uint32 { return single(float32(float32(a)*0.1) + 0.25) },
	"d = bits(f32(-0.0)) ^ u32(bits(f16(-inf)))":             func(_, _ uint32) uint32 { return 0x8000fc00 },
	"d = u32(f32(nan) != nan) + bits(f32(-1 / 2))":           func(_, _ uint32) uint32 { return 1 },
	"d = bits(f(f32(a), 1.5)) func f(x, y) { return x * y }": func(a, _ uint32) uint32 { return single(float32(a) * 1.5) },

	"parts = reinterpret([4]T, b)\nvar moved: [4]T\nfor i in 0..N { moved[i + 1] = parts[i] }\nd = bits(moved)": func(_, b uint32) uint32 { return b << 8 },
	"d = 0\nfor i in 1..4 {\n var sum: u32\n for j in 0..i { sum += b }\n d += sum\n}":                          func(_, b uint32) uint32 { return 6 * b },
	"if a < 3 { x = b; d = x }\nelse if a < 9 { x = true; d = u32(x) } else { d = 2 } // the rest": func(a, b uint32) uint32 {
		return either(a < 3, b, either(a < 9, 1, 2))
	},
	"d = max(a,\n b) +\n 1": func(a, b uint32) uint32 { return max(a, b) + 1 },
	"old = 5; S.u32[4 * lane] = b; atomic(S.u32[4 * lane], old + a); d = S.u32[4 * lane] + old": func(a, b uint32) uint32 { return a + b + 5 },

	"d = f(b, a) func f(a, b) { return a - b }": func(a, b uint32) uint32 { return b - a },
	"d = f(a) + u32(f(i8(b))) func f(x) { if width(x) == 8 { return x >> 7 }; return x[20:1] }": func(a, b uint32) uint32 {
		return a>>1 + uint32(int8(b)>>7)
	},
	"d = u32(f()) func f() { if a == 2 { return -1 }; return i16(a) }": func(a, _ uint32) uint32 { return either(a == 2, 1<<32-1, a) },
	"d = 1; f() func f() { if a > 9 { return }; d = 2 }":               func(a, _ uint32) uint32 { return either(a > 9, 1, 2) },
	`d = f() func f(): u32 {
		x = 1
		if a > 9 { if b[0] { return 10 }; x = 2 } else if a > 4 { y = 20; if b[1] { return y } }
		y = x + 30
		if b[2] { return y }
		return 40
	}`: func(a, b uint32) uint32 {
		return either(a > 9 && b&1 != 0, 10, either(a <= 9 && a > 4 && b&2 != 0, 20, either(b&4 != 0, either(a > 9, 32, 31), 40)))
	},
}

func TestWhatStatementsCompute(t *testing.T) {
	for text, want := range meanings {
		def, err := checked(signature, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		c := callOf(t, def)
		for lane := range 64 {
			c.Set("a", lane, uint64(lane))
			c.Set("b", lane, uint64(lane+1)*0x9e3779b97f4a7c15>>29)
		}
		c.MustRun()
		for lane := range 64 {
			if b := *c.Word("b", lane, 0); *c.Word("d", lane, 0) != want(uint32(lane), b) {
				t.Errorf("%s\nwith a = %d and b = %#x gave %#x, want %#x", text, lane, b, c.Get("d", lane), want(uint32(lane), b))
				break
			}
		}
	}
}

// doubling returns functions of which each calls the next twice.
func doubling(count int) string {
	text := "d = g0(a) "
	for i := range count {
		text += fmt.Sprintf("func g%d(x) { return g%d(g%[2]d(x)) }\n", i, i+1)
	}
	return text + fmt.Sprintf("func g%d(x) { return x + 1 }", count)
}

var mistakes = map[string]string{
	"d = a +* 2":                       "unexpected \"*\" at `* 2",
	"d = a b":                          "unexpected \"b\" at `b",
	"d = (a":                           "the text ends too soon",
	"if a > 1\n{ d = 1 }":              "the line ends too soon",
	"d = a @ é":                        "unexpected \"@\"",
	`d = field("x)`:                    `unexpected "\""`,
	"d = 017":                          "cannot start with 0",
	"d = 1x":                           "not a number",
	"d = 1 << 32":                      "4294967296 is not a value of type u32",
	"d = u32(i8(-129))":                "-129 is not a value of type i8",
	"d = bits(f32(1e39))":              "not a value of type f32",
	"x = 1.5; d = x":                   "1.5 is not a value of type u32",
	"d = 1 / 0":                        "divides by zero",
	"d = a + u16(b)":                   "this is u16, but u32 is needed at `u16(b)",
	"d = a < b":                        "this is bool, but u32 is needed",
	"if a { d = 1 }":                   "this is u32, but bool is needed",
	"d = u32(bool(a))":                 "no conversion from u32 to bool",
	"d = u32(f32(a) % 2)":              "% does not work on f32",
	"d = c":                            "c is the name of an operand, which the signature does not declare",
	"flag = true":                      "flag is the name of an operand",
	"sc = true":                        "sc is assigned and never read; did you mean",
	"var a: u32":                       "a is the name of an operand",
	"for lane in 0..2 {}":              "lane is the name of state",
	"x = 1; var x: u32":                "x is already declared",
	"T = 1":                            "T is already declared",
	"if a > 1 { x = 1; d = x }; d = x": "there is no x here",
	"lane = 1":                         "lane cannot be assigned",
	"for i in 0..2 { i = 1 }":          "i cannot be assigned",
	"a + b = 1":                        "this cannot be assigned",
	"a + b":                            "this value is not used",
	"d = yield()":                      "this gives no value",
	"d = u32":                          "a value is needed",
	"d = a[32:0]":                      "u32 has no bit 32",
	"d = a[0:3]":                       "highest bit first",
	"d = u32(f32(a)[3])":               "only an integer has bits",
	"var x: [2]u32; d = x[2]":          "[2]u32 has no element 2",
	"var x: [2]u32; n = a; d = x[n]":   "index must be constant",
	"var x: [33]u32":                   "at most 1024 bits",
	"for i in 0..a {}":                 "bounds must be constant",
	"d = reinterpret(u16, a)":          "the 32 bits of u32 cannot be read as u16",
	"d = u32(concat(u64(a), 1))":       "at most 32 bits",
	"d = saturate(f32, a)":             "saturate cannot give f32",
	"d = min(a)":                       "min takes 2 arguments, not 1",
	"d = mim(a, b)":                    "there is no function mim; did you mean",
	"d = dwords(c)":                    "takes the name of an operand",
	"d = u32(feature(a))":              "takes a string",
	"d = global.u32[a]":                "this is u32, but u64 is needed",
	"d = a.u32[a]":                     "a is not a space",
	"d = lds.u32":                      "needs an address",
	"d = u32(lds.u4[a])":               "whole bytes",
	"atomic(lds.u16[a], old)":          "32 or 64 bits",
	"d = atomic(a, 1)":                 "takes memory first",
	"return a":                         "only a function can return",

	"d = f(a) func f(x) { return g(x) } func g(x) { return f(x) }": "f calls itself",
	"d = f(a) func f(x: u8) { return x }":                          "this is u32, but u8 is needed at `a)",
	"d = f() func f() { if a > 1 { return 1 } }":                   "f can end without returning its u32",
	"d = f() func f() { if a > 1 { return }; return 1 }":           "this must return u32",
	"d = f() func f() { return 1; d = 2 }":                         "never reached",
	"d = f() func f() { for i in 0..2 { return 1 } }":              "inside a loop",
	"d = f(a, b) func f(x, x) { return x }":                        "x is already declared",
	"func f() {} func f() {}":                                      "already a function f",
	"func min() {}":                                                "min is part of the language",

	strings.Repeat(" ", 1<<16) + "d = 1":                                "more than 65536 bytes",
	"d = " + strings.Repeat("(", 9999):                                  "nests more than 64 deep",
	"d = " + strings.Repeat("a > 1 ? 1 : ", 999) + "0":                  "nests more than 64 deep",
	"d = a" + strings.Repeat("+a", 9999):                                "nests more than 256 deep",
	"if a > 1 {}" + strings.Repeat(" else if a > 1 {}", 999):            "nests more than 256 deep",
	"d = 1 << 200 << 200":                                               "more than 256 bits",
	"for i in 0..0xffffffff {}":                                         "more than 4194304 parts",
	"for i in 0..9999 { for j in 0..wave_size { d += a * b + a * b } }": "more than 4194304 parts",
	doubling(60): "more than 4194304 parts",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := checked(signature, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s\ngave %v\nwant %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"d x: u32": "x is not an operand", "d d: u32": "d is declared twice", "d a": "ends too soon", "d: 3": "a type is needed",
		"T U = u8": "one plain name", "T = lane": "a type, a space, a constant or a function", "u8 = u16": "u8 is the name of a type",
	} {
		if _, err := checked(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
}

// Whatever the checker accepts, the machine executes or refuses.
func FuzzOperation(f *testing.F) {
	for text := range meanings {
		f.Add(signature, text)
	}
	for text := range mistakes {
		f.Add("d: [2]f16, a b?: i64, flag: bool", text[:min(len(text), 200)])
	}
	f.Fuzz(func(t *testing.T, signature, text string) {
		def, err := checked(signature, text)
		if err != nil {
			return
		}
		words := 0
		for _, o := range def.Operands {
			words += o.Type.Words() + 1
		}
		if words < 64 { // the harness has only so many registers
			_ = callOf(t, def).Run()
		}
	})
}
