package amdgpu

import (
	"go/token"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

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

func TestReadableNames(t *testing.T) {
	want := map[string]string{
		"__builtin_abs":            "BuiltinAbs",
		"abs":                      "Builtin_abs",
		"__nvvm_rcp_rn_f":          "BuiltinNvvmRcpRnF",
		"__builtin_HEXAGON_A2_add": "BuiltinHEXAGONA2Add",
		"_rotl":                    "Builtin__rotl",
		"__rotl":                   "Builtin___rotl",
		"ID":                       "Builtin_ID",
		"__builtin_i_d":            "Builtin_i_d",
	}
	if diff := cmp.Diff(want, readableNames(builtinNaming, slices.Collect(maps.Keys(want)))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
