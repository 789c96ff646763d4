// Package compact_test runs compact.s from Go.
package compact_test

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

//go:embed compact.s
var source []byte

func compact(in []int32) ([]int32, error) {
	kernel, err := launch.Open(source, "compact", "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		return nil, err
	}
	out, count := make([]int32, len(in)), []uint32{0}
	config := launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: 128}}
	err = kernel.Run(context.Background(), config,
		launch.Buffer(in), launch.Value(uint32(len(in))), launch.Buffer(out), launch.Buffer(count))
	return out[:count[0]], err
}

func Example() {
	kept, err := compact([]int32{3, -1, 4, 0, 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kept)
	// Output: [3 4 5]
}

func TestAgainstAFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 31, 33, 128, 129, 1000} {
		for _, lowest := range []int32{-100, -90, -50, 1} { // from none kept to all
			in := make([]int32, n)
			for i := range in {
				in[i] = lowest + random.Int32N(100)
			}
			want := slices.DeleteFunc(slices.Clone(in), func(x int32) bool { return x <= 0 })
			if got, err := compact(in); err != nil || !slices.Equal(got, want) {
				t.Errorf("%d numbers from %d: got %v and %v, want %v", n, lowest, got, err, want)
			}
		}
	}
}
