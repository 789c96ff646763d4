package launch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
)

// scale takes a struct { float *x; float by; }.
const scale = `.amdgcn_target "amdgcn-amd-amdhsa--gfx1310"
scale:
  s_load_b128 s[4:7], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  s_wait_kmcnt 0
  global_load_b32 v1, v0, s[4:5]
  s_wait_loadcnt 0
  v_mul_f32 v1, s6, v1
  global_store_b32 v0, v1, s[4:5]
  s_endpgm
.rodata
.amdhsa_kernel scale
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 2
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel`

func Example() {
	kernel, err := launch.Open([]byte(scale), "", "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		log.Fatal(err)
	}
	x := []float32{1, 2, 3}
	config := launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: len(x)}}
	err = kernel.Run(context.Background(), config, launch.Struct(launch.Buffer(x), launch.Value[float32](1.5)))
	fmt.Println(x, err)
	// Output: [1.5 3 4.5] <nil>
}

// Without its wait, the kernel multiplies a number that may not have arrived.
func ExampleFindings() {
	source := strings.Replace(scale, "s_wait_loadcnt 0", "", 1)
	kernel, err := launch.Open([]byte(source), "", "", amdgpu.NewTarget, amdgpu.Operations())
	if err != nil {
		log.Fatal(err)
	}
	config := launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: 1}}
	err = kernel.Run(context.Background(), config, launch.Buffer([]float32{1}), launch.Value[float32](1.5))
	if findings, ok := errors.AsType[launch.Findings](err); ok {
		f := findings[0]
		fmt.Printf("%v: line %d uses what line %d loads\n", f.Kind, f.At.Location.Line, f.Other.Location.Line)
	}
	// Output: wait: line 8 uses what line 6 loads
}
