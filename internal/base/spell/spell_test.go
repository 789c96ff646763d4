package spell

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNearest(t *testing.T) {
	names := []string{"gfx1310", "gfx1200", "gfx1201", "Instruction", "v_mov_b32"}
	for name, want := range map[string][]string{
		"gfx1301":     {"gfx1201", "gfx1310"},
		"instruction": {"Instruction"},
		"v_mvo_b32":   {"v_mov_b32"},
		"unrelated":   nil,
		"":            nil,
	} {
		if diff := cmp.Diff(want, Nearest(name, slices.Values(names), 2)); diff != "" {
			t.Errorf("Nearest(%q) (-want +got):\n%s", name, diff)
		}
	}
}
