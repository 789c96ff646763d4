// Kernels that need the host. They declare what HIP's headers would.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
typedef unsigned long ulong;
typedef ulong ulong2 __attribute__((ext_vector_type(2)));
extern "C" {
__device__ int printf(const char *, ...);
__device__ ulong __ockl_fprintf_stderr_begin();
__device__ ulong __ockl_fprintf_append_string_n(ulong message, const char *, ulong size, unsigned last);
__device__ ulong __ockl_fprintf_append_args(ulong message, unsigned count, ulong, ulong, ulong, ulong, ulong, ulong, ulong, unsigned last);
__device__ ulong __ockl_devmem_request(ulong address, ulong size);
__device__ ulong2 __ockl_call_host_function(ulong function, ulong, ulong, ulong, ulong, ulong, ulong, ulong);
}

__global__ void formats(int n, double x) {
#include "formats.h"
}

__global__ void greet(int *lengths) {
  int group = __builtin_amdgcn_workgroup_id_x(), item = __builtin_amdgcn_workitem_id_x();
  if (item % 50 == 1)
    lengths[2 * group + item / 50] = printf("%d.%d\n", group, item);
}

// The format is the caller's, and %n must store nothing.
__global__ void echo(const char *format, int *target) { printf(format, 5, 42, target, 7); }

__device__ static void fail(int line) {
  const char format[] = "assertion failed on line %d\n";
  ulong message = __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), format, sizeof format, 0);
  __ockl_fprintf_append_args(message, 1, line, 0, 0, 0, 0, 0, 0, 1);
  __builtin_trap();
}

__global__ void asserts(int group) {
  printf("before %d\n", __builtin_amdgcn_workgroup_id_x());
  if (__builtin_amdgcn_workgroup_id_x() >= group)
    fail(7);
}

__global__ void requests(ulong *out) { *out = __ockl_devmem_request(0, 4096); }
__global__ void calls(ulong *out) { *out = __ockl_call_host_function(1, 2, 3, 4, 5, 6, 7, 8).x; }
