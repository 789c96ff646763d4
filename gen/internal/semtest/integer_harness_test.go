package semtest

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

var (
	gfx8    = optest.Processor{Gen: 8}
	gfx9    = optest.Processor{Gen: 9}
	gfx950  = optest.Processor{Gen: 9, Features: []string{"gfx90a-insts", "gfx940-insts", "gfx950-insts"}}
	gfx10   = optest.Processor{Gen: 10}
	gfx11   = optest.Processor{Gen: 11}
	gfx12   = optest.Processor{Gen: 12}
	gfx1250 = optest.Processor{Gen: 12, Lanes: 32, Features: []string{"gfx1250-insts", "45-bit-num-records-buffer-resource"}}
)

func callOf(t *testing.T, p optest.Processor, op string) *optest.Call {
	t.Helper()
	return optest.New(t, p, operations, isa.Op(op))
}

func declaredAs(c *optest.Call, name string) (lang.Type, bool) {
	i := slices.IndexFunc(c.Definition.Operands, func(o lang.Operand) bool { return o.Name == name })
	if i < 0 {
		return lang.Type{}, false
	}
	return c.Definition.Operands[i].Type, true
}

func declares(c *optest.Call, name string) bool {
	role, _ := lang.RoleOf(name)
	return slices.ContainsFunc(c.Inst.Operands, func(o isa.Operand) bool { return o.Role == role })
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// An intType is an integer type as a mnemonic spells it, such as i32, u24 or b16.
type intType string

func (t intType) size() int {
	n, _ := strconv.Atoi(string(t[1:]))
	return n
}

func (t intType) mask() uint64 { return 1<<t.size() - 1 }

// of returns the number that the low bits of x stand for.
func (t intType) of(x uint64) *big.Int {
	n := new(big.Int).SetUint64(x & t.mask())
	if t[0] == 'i' && n.Bit(t.size()-1) == 1 {
		n.Sub(n, twoTo(t.size()))
	}
	return n
}

// wrap returns the low bits of n.
func (t intType) wrap(n *big.Int) uint64 { return new(big.Int).Mod(n, twoTo(t.size())).Uint64() }

func (t intType) holds(n *big.Int) bool { return t.of(t.wrap(n)).Cmp(n) == 0 }

// fit wraps n, or if it saturates gives the nearest value.
func (t intType) fit(n *big.Int, saturates bool) uint64 {
	largest := t.mask()
	if t[0] == 'i' {
		largest /= 2
	}
	switch {
	case !saturates || t.holds(n):
		return t.wrap(n)
	case n.Sign() > 0:
		return largest
	}
	return t.mask() - largest
}

func twoTo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func plus(terms ...*big.Int) *big.Int {
	sum := new(big.Int)
	for _, term := range terms {
		sum.Add(sum, term)
	}
	return sum
}

func minus(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func times(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }

// halved divides by a power of two, and rounds down.
func halved(x *big.Int, count uint64) *big.Int { return new(big.Int).Div(x, twoTo(int(count))) }

func ascending(values ...*big.Int) []*big.Int {
	slices.SortFunc(values, (*big.Int).Cmp)
	return values
}

func bitOf(x uint64, i int) bool { return x>>i&1 == 1 }

// bitwise builds a value of so many bits, one at a time.
func bitwise(size int, bit func(i int) bool) (x uint64) {
	for i := range size {
		x |= lang.Bit(bit(i)) << i
	}
	return x
}

func countBits(size int, bit func(i int) bool) (n uint64) {
	for i := range size {
		n += lang.Bit(bit(i))
	}
	return n
}

// firstBit returns the first i that has a property, or -1.
func firstBit(size int, has func(i int) bool) uint64 {
	for i := range size {
		if has(i) {
			return uint64(i)
		}
	}
	return 0xffffffff
}

// extracted returns a field of x. Beyond its top, a signed x has its sign, and so has the field.
func extracted(t intType, x uint64, offset, size int) uint64 {
	n := t.of(x)
	return bitwise(t.size(), func(i int) bool {
		if i >= size && (t[0] != 'i' || size == 0) {
			return false
		}
		return n.Bit(offset+min(i, size-1)) == 1
	})
}

var orderings = map[string]func(order int) bool{
	"eq": func(o int) bool { return o == 0 }, "ne": func(o int) bool { return o != 0 }, "lg": func(o int) bool { return o != 0 },
	"lt": func(o int) bool { return o < 0 }, "le": func(o int) bool { return o <= 0 },
	"gt": func(o int) bool { return o > 0 }, "ge": func(o int) bool { return o >= 0 },
	"f": func(int) bool { return false }, "t": func(int) bool { return true },
}

// edgyBits returns bits whose parts are often at the limits of their types.
func edgyBits(r *rand.Rand) (x uint64) {
	size := 8 << r.IntN(4)
	for at := 0; at < 64; at += size {
		top := uint64(1) << (size - 1)
		parts := [...]uint64{0, 1, top, top - 1, top + 1, 2*top - 1, 2*top - 2, r.Uint64N(70), r.Uint64(), r.Uint64(), r.Uint64()}
		x |= parts[r.IntN(len(parts))] & (2*top - 1) << at
	}
	return x
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(11, 13)) }
