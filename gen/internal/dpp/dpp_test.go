package dpp_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/internal/dpp"
)

func TestSource(t *testing.T) {
	const none = dpp.NoLane
	lanes := []int{0, 1, 15, 16, 34, 63}
	for value, want := range map[int][]int{
		0x01b: {3, 2, 12, 19, 33, 60},           // quad_perm:[3,2,1,0]
		0x102: {2, 3, none, 18, 36, none},       // row_shl:2
		0x112: {none, none, 13, none, 32, 61},   // row_shr:2
		0x122: {14, 15, 13, 30, 32, 61},         // row_ror:2
		0x130: {1, 2, 16, 17, 35, none},         // wave_shl:1
		0x134: {1, 2, 16, 17, 35, 0},            // wave_rol:1
		0x138: {none, 0, 14, 15, 33, 62},        // wave_shr:1
		0x13c: {63, 0, 14, 15, 33, 62},          // wave_ror:1
		0x140: {15, 14, 0, 31, 45, 48},          // row_mirror
		0x141: {7, 6, 8, 23, 37, 56},            // row_half_mirror
		0x142: {none, none, none, 15, 31, 47},   // row_bcast:15
		0x143: {none, none, none, none, 31, 31}, // row_bcast:31
		0x153: {3, 3, 3, 19, 35, 51},            // row_share:3
		0x165: {5, 4, 10, 21, 39, 58},           // row_xmask:5
	} {
		var got []int
		for _, lane := range lanes {
			got = append(got, dpp.Source(value, lane))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("dpp_ctrl %#x (-want +got):\n%s", value, diff)
		}
	}
	if got := dpp.Source8(0o01234567, 42); got != 45 {
		t.Errorf("under dpp8:[7,6,5,4,3,2,1,0] lane 42 reads %d, want 45", got)
	}
	if got, want := dpp.Enabled(0b1010, 0b0110), uint64(0x0ff0_0000_0ff0_0000); got != want {
		t.Errorf("Enabled gives %#x, want %#x", got, want)
	}
}
