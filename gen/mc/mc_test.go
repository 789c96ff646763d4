package mc_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/tdparse"
)

func tablesOf(root string, include ...string) (*mc.Tables, error) {
	recs, err := tdparse.Load(context.Background(), root, tdparse.Options{IncludeDirs: include})
	if err != nil {
		return nil, err
	}
	set, err := mcset.Extract(recs, nil)
	if err != nil {
		return nil, err
	}
	return &set.Tables, nil
}

var toyTables = sync.OnceValues(func() (*mc.Tables, error) { return tablesOf("../../testdata/toy/Toy.td", "../../testdata/toy") })

func toy(t testing.TB, cpu, attrs string) *mc.Machine {
	t.Helper()
	tables, err := toyTables()
	if err != nil {
		t.Fatal(err)
	}
	m, err := mc.NewMachine(tables, cpu, attrs)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func fromHex(t testing.TB, text string) []byte {
	t.Helper()
	code, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// The bytes are worked out from the layouts in Toy.td.
var toyRows = []struct {
	code string
	op   mc.Op
	text string
}{
	{"13c0", "MOV", "mov r1, sp"},
	{"1000", "NOP", "nop"},
	{"2540", "ADD_S", "add.s r2, 5"},
	{"2e3f", "ADD_S", "add.s r1, -2"},
	{"300f", "BR_S", "br.s -2"},
	{"80128000", "ADD", "add r1, r2, -32768"},
	{"9073fffc", "LD", "ld r3, -4(sp)"},
	{"a0010203", "BR", "br 132102"},
	{"b0450000", "MUL", "mul r4, r5"},
	{"c0ff0000", "PAINT", "paint $<16711680>"},
	{"f0060123456789abcdef", "LI", "li r6, 81985529216486895"},
	{"f000ffffffffffffffff", "LI", "li r0, -1"},
}

func TestBothWaysInEitherOrder(t *testing.T) {
	for _, order := range []string{"", "+little-endian"} {
		m := toy(t, "large", order)
		for _, row := range toyRows {
			code := fromHex(t, row.code)
			if order != "" {
				slices.Reverse(code)
			}
			in, err := m.Decode(code)
			if err != nil || in.Op() != row.op || in.String() != row.text || in.Len() != len(code) {
				t.Errorf("%s %x: got %s %q, %v; want %q", order, code, in.Op(), in, err, row.text)
			}
			if parsed, err := m.Parse(row.text); err != nil || parsed != in || !bytes.Equal(parsed.Encode(nil), code) {
				t.Errorf("%s %q: got %x, %v; want %x", order, row.text, parsed.Encode(nil), err, code)
			}
		}
	}
}

func TestErrorIsOfTheSpellingThatWasMeant(t *testing.T) {
	tables, err := toyTables()
	if err != nil {
		t.Fatal(err)
	}
	// Now inc takes a register or, as br.s does, an offset.
	both := *tables
	branch := mc.Alias{Op: "BR_S", Syntax: "inc ${to}", Bindings: []mc.Binding{{Var: "to"}}}
	both.Aliases = append(slices.Clone(tables.Aliases), branch)
	m, err := mc.NewMachine(&both, "small", "")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"inc 100": "a multiple of 2", "inc r12": "one of r0"} {
		if _, err := m.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOperands(t *testing.T) {
	m := toy(t, "large", "")
	for code, want := range map[string][]mc.Operand{
		"2e3f": {
			{Name: "rd", Kind: mc.KindRegister, Reg: "R1", Value: 1, Read: true, Written: true},
			{Name: "imm", Value: -2, Read: true},
		},
		"9073fffc": {
			{Name: "rd", Kind: mc.KindRegister, Reg: "R3", Value: 3, Written: true},
			{Name: "from_base", Kind: mc.KindRegister, Reg: "R7", Value: 7, Read: true},
			{Name: "from_offset", Value: -4, Read: true},
		},
		"300f":     {{Name: "to", Kind: mc.KindOffset, Value: -2, Read: true}},
		"c0ff0000": {{Name: "c", Kind: mc.KindRaw, Value: 0xff0000, Read: true}},
	} {
		in, _ := m.Decode(fromHex(t, code))
		if diff := cmp.Diff(want, slices.Collect(in.Operands())); diff != "" {
			t.Errorf("%s: %s", code, diff)
		}
		if got, ok := in.Operand(want[0].Name); !ok || got != want[0] {
			t.Errorf("%s: Operand(%q) = %v, %v", code, want[0].Name, got, ok)
		}
	}
	in, _ := m.Parse("br -16")
	if got := string(in.AppendAt(nil, 0x100)); got != "br 0xf0" {
		t.Errorf("at an address: %q", got)
	}
}

func TestDecodeErrors(t *testing.T) {
	m := toy(t, "small", "")
	for _, test := range []struct {
		code string
		want error
		skip int
	}{
		{"", mc.ErrTruncated, 0},
		{"80", mc.ErrTruncated, 1},
		{"801280", mc.ErrTruncated, 3},
		{"2040" + "0000", mc.ErrUnknown, 2}, // add.s cannot add 0,
		{"21e0" + "0000", mc.ErrUnknown, 2}, // nor take sp
		{"e0000000" + "00", mc.ErrUnknown, 4},
		{"d0000000", mc.ErrUnknown, 4}, // it was skipped
		{"b0450000", mc.ErrUnsupported, 4},
		{"f0060123456789abcdef", mc.ErrUnsupported, 10},
	} {
		code := fromHex(t, test.code)
		if in, err := m.Decode(code); !errors.Is(err, test.want) || in != (mc.Inst{}) || m.Skip(code) != test.skip {
			t.Errorf("%s: got %q, %v, skip %d; want %v, skip %d", test.code, in, err, m.Skip(code), test.want, test.skip)
		}
	}
}

func TestFeatures(t *testing.T) {
	for attrs, want := range map[string][]mc.Op{"": nil, "+mul": {"MUL"}, "sat": {"LI", "MUL", "MULS"}, "+sat,-mul": nil, "-TINY": {"LI"}} {
		m := toy(t, "small", attrs)
		if got := slices.DeleteFunc([]mc.Op{"LI", "MUL", "MULS"}, func(op mc.Op) bool { return !m.Supports(op) }); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", attrs, got, want)
		}
	}
	if in, _ := toy(t, "small", "+sat").Decode(fromHex(t, "b0450000")); in.Op() != "MULS" {
		t.Errorf("an extension did not take over its bits: got %q", in)
	}
	tables, _ := toyTables()
	for choice, want := range map[[2]string]string{
		{"smal", ""}:                            "did you mean 'small'?",
		{"small", "+mull"}:                      "did you mean 'mul'?",
		{"small", "+big-endian,+little-endian"}: "exclude each other",
	} {
		if _, err := mc.NewMachine(tables, choice[0], choice[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", choice, err, want)
		}
	}
}

func TestParse(t *testing.T) {
	m := toy(t, "small", "")
	for text, want := range map[string]string{
		"  ADD\tR1,r7,0x10 ":   "add r1, sp, 16",
		"ld r0, - 0b11 ( r1 )": "ld r0, -3(r1)",
		"inc r3":               "add r3, r3, 1",
		"pop":                  "add sp, sp, 4",

		"":                  `column 1: unknown instruction ""`,
		"nopp":              `column 1: unknown instruction "nopp"; did you mean 'nop'?`,
		"mul r1, r2":        "column 1: instruction not supported on this processor: mul needs the features mul",
		"add r1, r2, 32768": "column 13: invalid operand: expected an integer from -32768 to 32767",
		"add.s r1, 0":       "column 11: invalid operand: expected an integer from -256 to 255, but not 0",
		"add.s sp, 1":       "column 7: invalid operand: expected one of r0, r1, r2, r3, r4, r5, r6",
		"br.s 3":            "column 6: invalid operand: expected a multiple of 2 from -16 to 14",
		"mov r12, r2":       "column 5: invalid operand: expected one of r0, r1, r2, r3, r4, r5, r6, sp",
		"mov r1 r2":         `column 8: invalid operand: expected ","`,
		"nop r1":            "column 5: invalid operand: expected the end of the instruction",
	} {
		in, err := m.Parse(text)
		got := in.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestBuildAndCompress(t *testing.T) {
	m := toy(t, "small", "")
	r1, r7 := mc.Reg("R1"), mc.Reg("R7")
	for want, args := range map[string][]mc.Arg{
		"add.s r1, -256":  {r1, r1, mc.Imm(-256)},
		"add r1, r1, 256": {r1, r1, mc.Imm(256)},
		"add r1, r1, 0":   {r1, r1, mc.Imm(0)},
		"add r1, sp, 1":   {r1, r7, mc.Imm(1)},
		"add sp, sp, 1":   {r7, r7, mc.Imm(1)},
	} {
		if in, err := m.Build("ADD", args...); err != nil || m.Compress(in).String() != want {
			t.Errorf("got %q, %v; want %q", m.Compress(in), err, want)
		}
	}
	for _, args := range [][]mc.Arg{{r1, r1}, {r1, mc.Imm(1), mc.Imm(1)}, {r1, r1, r1}, {r1, mc.Reg(""), mc.Imm(1)}, {r1, r1, mc.Imm(1 << 15)}, {r1, r1, nil}} {
		if _, err := m.Build("ADD", args...); !errors.Is(err, mc.ErrOperand) {
			t.Errorf("%v: got %v", args, err)
		}
	}
	if _, err := m.Build("MUL", r1, r1); !errors.Is(err, mc.ErrUnsupported) {
		t.Errorf("MUL: got %v", err)
	}
	if got := m.Compress(mc.Inst{}); got.Len()+len(got.String())+len(got.Encode(nil)) != 0 {
		t.Errorf("the zero Inst became %q", got)
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	m, code, text := toy(t, "small", ""), fromHex(t, "9073fffc"+"b0450000"+"e0000000"+"2e3f"+"80"), make([]byte, 0, 64)
	sum := int64(0)
	allocations := testing.AllocsPerRun(10, func() {
		for rest := code; len(rest) > 0; rest = rest[m.Skip(rest):] {
			in, _ := m.Decode(rest)
			for o := range in.Operands() {
				sum += o.Value
			}
			text = in.Append(text[:0])
		}
	})
	if allocations != 0 || sum == 0 {
		t.Errorf("%v allocations, and operands that sum to %d", allocations, sum)
	}
}

// The tree must find what a search of the patterns in order would.
func TestTreeAgreesWithSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	tables := &mc.Tables{Processors: []mc.Processor{{}}}
	for i := range 300 {
		pattern := make([]byte, 16)
		for bit := range pattern {
			pattern[bit] = "0101-"[rng.IntN(5)]
		}
		tables.Instructions = append(tables.Instructions, mc.Instruction{Op: mc.Op(pattern), Pattern: string(pattern), Rank: -i})
	}
	m, err := mc.NewMachine(tables, "", "")
	if err != nil {
		t.Fatal(err)
	}
	for word := 0; word < 1<<16; word += 3 {
		var want mc.Op
		if i := slices.IndexFunc(tables.Instructions, func(in mc.Instruction) bool {
			for bit, c := range []byte(in.Pattern) {
				if c != '-' && int(c-'0') != word>>(15-bit)&1 {
					return false
				}
			}
			return true
		}); i >= 0 {
			want = tables.Instructions[i].Op
		}
		if in, _ := m.Decode([]byte{byte(word), byte(word >> 8)}); in.Op() != want {
			t.Fatalf("%#x is %s, want %s", word, in.Op(), want)
		}
	}
}

func TestMalformedTables(t *testing.T) {
	const pattern = "0000----"
	for want, in := range map[string]mc.Instruction{
		"its pattern has 3 bits": {Pattern: "010"},
		"there is no type":       {Pattern: pattern, Fields: []mc.Field{{Type: "other"}}},
		"does not fit":           {Pattern: pattern, Fields: []mc.Field{{Slices: []mc.Slice{{At: 6, Width: 4}}}}},
		"its syntax names":       {Pattern: pattern, Syntax: "op ${x}"},
	} {
		tables := &mc.Tables{Processors: []mc.Processor{{}}, Types: []mc.OperandType{{}}, Instructions: []mc.Instruction{in}}
		if _, err := mc.NewMachine(tables, "", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever is accepted as bytes or as text prints a text that parses to itself.
func FuzzRoundTrip(f *testing.F) {
	for _, row := range toyRows {
		f.Add(fromHex(f, row.code))
		f.Add([]byte(row.text))
	}
	m := toy(f, "large", "")
	f.Fuzz(func(t *testing.T, data []byte) {
		decoded, _ := m.Decode(data)
		parsed, _ := m.Parse(string(data))
		for _, in := range []mc.Inst{decoded, parsed} {
			if again, err := m.Parse(in.String()); in.Len() > 0 && (err != nil || again.String() != in.String()) {
				t.Errorf("%q became %q, %v", in, again, err)
			}
		}
	})
}
