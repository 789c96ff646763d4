package lang

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// exact is what the integer primitives do to numbers without limits. Their results then wrap.
var exact = map[string]func(t Type, a, b *big.Int) *big.Int{
	"add":            func(_ Type, a, b *big.Int) *big.Int { return a.Add(a, b) },
	"sub":            func(_ Type, a, b *big.Int) *big.Int { return a.Sub(a, b) },
	"mul":            func(_ Type, a, b *big.Int) *big.Int { return a.Mul(a, b) },
	"div":            func(_ Type, a, b *big.Int) *big.Int { return a.Quo(a, b) },
	"rem":            func(_ Type, a, b *big.Int) *big.Int { return a.Rem(a, b) },
	"abs":            func(_ Type, a, _ *big.Int) *big.Int { return a.Abs(a) },
	"mul_high":       func(t Type, a, b *big.Int) *big.Int { return a.Rsh(a.Mul(a, b), uint(t.Bits)) },
	"saturating_add": func(t Type, a, b *big.Int) *big.Int { return nearest(t, a.Add(a, b)) },
	"saturating_sub": func(t Type, a, b *big.Int) *big.Int { return nearest(t, a.Sub(a, b)) },
	"min":            func(_ Type, a, b *big.Int) *big.Int { return slices.MinFunc([]*big.Int{a, b}, (*big.Int).Cmp) },
	"max":            func(_ Type, a, b *big.Int) *big.Int { return slices.MaxFunc([]*big.Int{a, b}, (*big.Int).Cmp) },
	"lt":             func(_ Type, a, b *big.Int) *big.Int { return a.SetUint64(Bit(a.Cmp(b) < 0)) },
	"le":             func(_ Type, a, b *big.Int) *big.Int { return a.SetUint64(Bit(a.Cmp(b) <= 0)) },
}

func powerOfTwo(n uint8) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func numberOf(t Type, bits uint64) *big.Int {
	n := new(big.Int).SetUint64(bits)
	if t.Kind == Signed && n.Cmp(powerOfTwo(t.Bits-1)) >= 0 {
		n.Sub(n, powerOfTwo(t.Bits))
	}
	return n
}

func nearest(t Type, n *big.Int) *big.Int {
	lowest, beyond := big.NewInt(0), powerOfTwo(t.Bits)
	if t.Kind == Signed {
		lowest, beyond = lowest.Neg(powerOfTwo(t.Bits-1)), powerOfTwo(t.Bits-1)
	}
	ends := []*big.Int{lowest, n, beyond.Sub(beyond, big.NewInt(1))}
	slices.SortFunc(ends, (*big.Int).Cmp)
	return ends[1]
}

func TestIntegerPrimitivesAgreeWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	randomType := func() Type {
		return Type{Kind: Unsigned + Kind(r.IntN(2)), Bits: []uint8{4, 16, 24, 32, 33, 64}[r.IntN(6)]}
	}
	randomBits := func(t Type) uint64 {
		return ([]uint64{0, t.SignBit(), r.Uint64()}[r.IntN(3)] + r.Uint64N(5) - 2) & t.Mask()
	}
	for range 5000 {
		typ, other := randomType(), randomType()
		a, b := randomBits(typ), randomBits(typ)
		check := func(name string, result Type, want *big.Int) {
			if got := Lookup(name, typ).For(typ, result)(nil, a, b, 0) & result.Mask(); got != want.Mod(want, powerOfTwo(result.Bits)).Uint64() {
				t.Fatalf("%s of the %ss %#x and %#x is the %s %#x, want %#x", name, typ, a, b, result, got, want)
			}
		}
		for name, compute := range exact {
			if b != 0 || name != "div" && name != "rem" {
				check(name, typ, compute(typ, numberOf(typ, a), numberOf(typ, b)))
			}
		}
		check("resize", other, numberOf(typ, a))
		check("saturate", other, nearest(other, numberOf(typ, a)))
	}
}

// Users keep generated code, so this text must always decode.
var releasedCode = []string{
	`1 vector ignores-exec clears-half (d:[2]f16 a?:u64) (do (var x:i24) (for i 0:u32 2:u32 (do (= (at d i) (call f 0x3c00:f16)))) (if (feature:bool "a \"b\"") (do (end_program)) (do)))`,
	`f:f16 (x) (do (= return (add:f16 x x)))`,
}

func TestCodeRoundTrips(t *testing.T) {
	d, err := Decode(releasedCode)
	if err != nil {
		t.Fatal(err)
	}
	if got := d.Code(); !slices.Equal(got, releasedCode) {
		t.Errorf("got %q", got)
	}
}

func TestDamagedCodeIsAnError(t *testing.T) {
	damaged := []string{"2 vector () (do)", "1 other () (do)", "1 vector (d:u65) (do)", "1 vector () (do (add:u32 1:u32))", "1 vector () (do (nothing))"}
	for end := range releasedCode[0] {
		damaged = append(damaged, releasedCode[0][:end])
	}
	for _, code := range damaged {
		if _, err := Decode([]string{code}); err == nil {
			t.Errorf("%q decodes", code)
		}
	}
}

func TestEachOpHasOneName(t *testing.T) {
	for op := NoOp + 1; op < opCount; op++ {
		rows := op.Overloads()
		if len(rows) == 0 {
			t.Fatalf("the constant after that of %s has no row", op-1)
		}
		if !slices.Equal(rows, Overloads(op.String())) {
			t.Errorf("%s and its constant have different rows", op)
		}
		for _, p := range rows {
			if (p.Reach == Pure) != (p.For != nil) {
				t.Errorf("%s must have either a computation or a reach", op)
			}
		}
	}
	if len(NoOp.Overloads()) != 0 {
		t.Error("a row has no constant")
	}
}
