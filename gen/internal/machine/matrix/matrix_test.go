package matrix

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The products themselves are tested with their instructions, in defs/semantics.

func held(element, layout string) Storage {
	t, _ := lang.ParseType(element)
	return Storage{Element: t, Layout: layout, Words: 16}
}

// square is a product of 16 by 16 by 16 in a wave of 64 lanes.
func square(factor, sum string) Spec {
	return Spec{Lanes: 64, Parts: [Parts]Storage{
		A:   held(factor, "lane k[3:2] i[3:0], item k[1:0]"),
		B:   held(factor, "lane k[3:2] j[3:0], item k[1:0]"),
		Sum: held(sum, "lane i[3:2] j[3:0], item i[1:0]"),
	}}
}

func (s Spec) with(which Part, element, layout string) Spec {
	s.Parts[which] = held(element, layout)
	return s
}

// setUp returns an operation that reads the first registers, and writes those after them.
func setUp(p *Product, registers []micro.Register) (*micro.Frame, *micro.Op) {
	f, constants := new(micro.Frame), new(micro.Constants)
	op := &micro.Op{Detail: &micro.Detail{Out: []micro.Ref{0}}}
	op.Args[0].Lo = constants.Scalar(0)
	f.SetLanes(p.lanes)
	f.UseVGPRs(&registers[0])
	f.UseConstants(constants)
	for which := range Part(Parts) {
		for range p.Words(which) {
			op.In = append(op.In, micro.At(micro.Src0VGPRs, len(op.In)))
		}
	}
	for i := range p.Words(Sum) {
		op.Out = append(op.Out, micro.At(micro.DstVGPRs, len(op.In)+i))
	}
	return f, op
}

func TestVectorsGiveThePortableBits(t *testing.T) {
	if !hasVectors {
		t.Skip("the host has no vector code")
	}
	specs := []Spec{
		square("f16", "f32"), square("bf16", "f32"), square("f32", "f32"), square("bf8", "f32"), square("i8", "i32"),
		square("f16", "f32").with(B, "f16", "lane k[4:3] j[3:0], item k[2:0]").with(Indexes, "u2", "lane k[3:2] i[3:0], item k[1:0]"),
		square("fp6", "f32").with(AScales, "e8m0", "lane k[3:2] i[3:0]").with(BScales, "e5m3", "lane k[3] j[3:0]"),
		{Lanes: 32, Parts: [Parts]Storage{
			held("bf16", "lane b[2:0] i[1:0], item k[1:0]"), held("f32", "lane b[2:0] j[1:0], item k[1:0]"), held("f32", "lane b[2:0] j[1:0], item i[1:0]"),
		}},
	}
	// Masks that make numbers of any size, of like size, denormal, zero, and infinite or NaN.
	kinds := []struct{ keep, set uint32 }{
		{0xffffffff, 0}, {0x83ff83ff, 0x3c003c00}, {0x807f807f, 0}, {0x9fff9fff, 0}, {0x80008000, 0}, {0x80018001, 0x7f807c00},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, spec := range specs {
		p, err := Plan(spec)
		if err != nil {
			t.Fatal(err)
		}
		for round := range 60 {
			portable := make([]micro.Register, 32)
			for i := range portable {
				for lane := range spec.Lanes {
					kind := kinds[round%len(kinds)]
					if random.IntN(60) < round {
						kind = kinds[random.IntN(len(kinds)-round%2)]
					}
					portable[i][lane] = random.Uint32()&kind.keep | kind.set
				}
			}
			vectors := slices.Clone(portable)
			f, op := setUp(p, portable)
			p.run(f, op, false)
			f, op = setUp(p, vectors)
			p.run(f, op, true)
			for i := range portable {
				if portable[i] != vectors[i] {
					t.Fatalf("%v, round %d: register %d is\n%08x, and without vectors\n%08x", spec, round, i, vectors[i], portable[i])
				}
			}
		}
	}
}

func TestPlanRefusesWhatDoesNotFit(t *testing.T) {
	plain := square("f16", "f32")
	for want, spec := range map[string]Spec{
		"the word lane is missing":            plain.with(A, "f16", "k[3:2]"),
		"the word item is missing":            plain.with(A, "f16", "lane k[3:2], k[1:0]"),
		"m[3:0] is not bits":                  plain.with(A, "f16", "lane m[3:0]"),
		"k[0:3] is not bits":                  plain.with(A, "f16", "lane k[0:3]"),
		"only 64 lanes":                       plain.with(A, "f16", "lane k[2:0] i[3:0]"),
		"at most 4096 numbers":                plain.with(A, "fp4", "lane i[3:0], item k[6:0]"),
		"needs 32 registers, and has 16":      plain.with(A, "f16", "lane i[3:0], item k[5:0]"),
		"i8 cannot be summed in f32":          square("i8", "f32"),
		"i16 cannot be summed in i32":         square("i16", "i32"),
		"f16 cannot be summed in f16":         square("f16", "f16"),
		"has 8 columns, and the second 16":    plain.with(A, "f16", "lane k[2] i[3:0], item k[1:0]"),
		"the second factor: only B":           plain.with(B, "f16", "lane j[3:0] k[3:2], item k[1:0]"),
		"the first factor: only B":            plain.with(A, "f16", "lane k[3:2] j[3:0], item k[1:0]"),
		"the sum must fill":                   plain.with(Sum, "f32", "lane i[1:0] j[3:0], item i[1:0]"),
		"with each element once":              plain.with(Sum, "f32", "lane i[2] j[3:0], item i[1:0]"),
		"are u2":                              plain.with(Indexes, "u4", "lane i[3:0]"),
		"scales are floats of at most 8 bits": plain.with(AScales, "f32", "lane i[3:0]"),
		"at most 65536 multiplications": plain.with(A, "fp4", "lane k[6:5] i[3:0], item k[4:0]").
			with(B, "fp4", "lane k[6:5] j[3:0], item k[4:0]").with(Sum, "f32", "lane i[3:2] j[3:0], item b[1:0] i[1:0]"),
	} {
		if _, err := Plan(spec); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %q, want %q", err, want)
		}
	}
}
