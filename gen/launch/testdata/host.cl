// Kernels that need OpenCL's library.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void formats(int n, double x) {
#include "formats.h"
}

kernel void vectors(float x, char c) {
  printf("%.1v4hlf %v3hld %#v2hhx %f %d\n", (float4)(x, 2, 3, 4), (int3)(-1, 2, 3), (uchar2)(0xfa, c), x, c);
}

// LLVM 22 stores no NUL after four or eight characters.
kernel void strings(int n) {
  printf("%s=%d %s %s|%s|%s\n", "name", n, "hello", "12345678", "", "last");
  printf("%s %s=%d\n", "hello", "name", n - 58);
}

kernel void greet(global int *lengths) {
  if (get_local_id(0) % 50 == 1)
    printf("%d.%d\n", (int)get_group_id(0), (int)get_local_id(0));
}

// Each work-item writes its workgroup's size and number, and how many work-items met at the barrier.
kernel void sizes(global uint *out) {
  local uint count;
  if (get_local_linear_id() == 0)
    count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_linear_id()] += get_num_groups(0) << 28 | get_group_id(1) << 24 | get_local_size(0) << 16 | get_local_size(1) << 8 | count;
}
