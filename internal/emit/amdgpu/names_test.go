package amdgpu

import (
	"go/token"
	"math/rand/v2"
	"testing"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

func TestUsualNames(t *testing.T) {
	for _, c := range []struct {
		naming     gosrc.Naming
		name, want string
	}{
		{builtinNaming, "__builtin_amdgcn_exclusive_scan_sum_i32", "BuiltinAmdgcnExclusiveScanSumI32"},
		{intrinsicNaming, "llvm.amdgcn.image.load.2d", "IntrinsicAmdgcnImageLoad_2d"},
		{opNaming, "v_max3_f32", "OpVMax3F32"},
		{processorNaming, "gfx9-4-generic", "ProcessorGfx9_4Generic"},
		// The hash is the start of `printf %s abs | sha256sum`.
		{builtinNaming, "abs", "BuiltinAbs_X78da4a596a88"},
	} {
		if got := c.naming.Identifier(c.name); got != c.want {
			t.Errorf("%s is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestNamesAreIdentifiersAndNeverCollide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "A", "1", "_", ".", "é", " ", "X", "i", "d", "s"}
	owners := map[string]string{"IntrinsicID": "the type", "Intrinsics": "the function", "Intrinsic": "the type"}
	for range 100_000 {
		name := []string{"", "llvm."}[random.IntN(2)]
		for range random.IntN(6) {
			name += pieces[random.IntN(len(pieces))]
		}
		id := intrinsicNaming.Identifier(name)
		if owner, taken := owners[id]; taken && owner != name || !token.IsIdentifier(id) {
			t.Fatalf("%q is %s, which is malformed or also %q", name, id, owner)
		}
		owners[id] = name
	}
}
