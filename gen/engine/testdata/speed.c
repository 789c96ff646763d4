// Kernels that compile for an AMD GPU, for the host and as OpenCL C. Each takes an output,
// two inputs and a size.
//
// The code between two barriers is the body of an EACH_ITEM. On the GPU that is
// one work-item's part, and on the host a loop over the workgroup.

#ifdef __AMDGCN__
#define KERNEL(name, Out, In) \
  __attribute__((amdgpu_kernel, visibility("default"))) void name(Out *restrict out, const In *restrict a, const In *restrict b, int n)
#define GROUP ((int)__builtin_amdgcn_workgroup_id_x())
#define EACH_ITEM(item) for (int item = __builtin_amdgcn_workitem_id_x(), once = 1; once; once = 0)
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define BARRIER                                          \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
  __builtin_amdgcn_s_barrier();                          \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#elif defined(__OPENCL_VERSION__)
#define KERNEL(name, Out, In) kernel void name(global Out *restrict out, global const In *restrict a, global const In *restrict b, int n)
#define GROUP ((int)get_group_id(0))
#define EACH_ITEM(item) for (int item = get_local_id(0), once = 1; once; once = 0)
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#else
static int GROUP;
#define KERNEL(name, Out, In) __attribute__((noinline)) void name(Out *restrict out, const In *restrict a, const In *restrict b, int n)
#define EACH_ITEM(item) for (int item = 0; item < BLOCK; item++)
#define SHARED
#define BARRIER
#endif

#define BLOCK 256

// One element of an n by n product for each work-item.
KERNEL(matmul, float, float) {
  EACH_ITEM(item) {
    unsigned id = GROUP * BLOCK + item, row = id / n, column = id % n;
    float sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[row * n + k] * b[k * n + column];
    out[id] = sum;
  }
}

// The pull of n bodies, each four floats, on each of them.
KERNEL(nbody, float, float) {
  EACH_ITEM(item) {
    int id = GROUP * BLOCK + item;
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
      float dx = a[4 * j] - a[4 * id], dy = a[4 * j + 1] - a[4 * id + 1], dz = a[4 * j + 2] - a[4 * id + 2];
      float square = dx * dx + dy * dy + dz * dz + 0.01f;
      float pull = a[4 * j + 3] / (square * __builtin_sqrtf(square));
      x += dx * pull, y += dy * pull, z += dz * pull;
    }
    out[3 * id] = x, out[3 * id + 1] = y, out[3 * id + 2] = z;
  }
}

// How many steps a number takes to reach 1. Each lane leaves the loop at a time of its own.
KERNEL(collatz, unsigned, unsigned) {
  EACH_ITEM(item) {
    int id = GROUP * BLOCK + item;
    unsigned x = a[id], steps = 0;
    for (; x > 1; steps++)
      x = x % 2 ? 3 * x + 1 : x / 2;
    out[id] = steps;
  }
}

// The sum of n numbers for each work-item, and then of those by halving.
KERNEL(reduce, float, float) {
  SHARED float sums[BLOCK];
  EACH_ITEM(item) {
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[(GROUP * n + i) * BLOCK + item];
    sums[item] = sum;
  }
  for (int width = BLOCK / 2; width > 0; width /= 2) {
    BARRIER;
    EACH_ITEM(item) if (item < width) sums[item] += sums[item + width];
  }
  EACH_ITEM(item) if (item == 0) out[GROUP] = sums[0];
}

#ifndef __OPENCL_VERSION__
// a times the transpose of b, both n by n. A workgroup has four tiles of 16 by 16.
KERNEL(tiles, float, _Float16) {
#if defined(__gfx942__)
  typedef _Float16 half4 __attribute__((ext_vector_type(4)));
  typedef float float4 __attribute__((ext_vector_type(4)));
  unsigned item = __builtin_amdgcn_workitem_id_x(), tile = GROUP * 4 + item / 64, lane = item % 64;
  unsigned top = tile / (n / 16) * 16, left = tile % (n / 16) * 16;
  float4 sum = 0;
  for (int k = lane / 16 * 4; k < n; k += 16)
    sum = __builtin_amdgcn_mfma_f32_16x16x16f16(*(const half4 *)&a[(top + lane % 16) * n + k], *(const half4 *)&b[(left + lane % 16) * n + k], sum, 0, 0, 0);
  for (int i = 0; i < 4; i++)
    out[(top + lane / 16 * 4 + i) * n + left + lane % 16] = sum[i];
#elif defined(__gfx1100__)
  typedef _Float16 half16 __attribute__((ext_vector_type(16)));
  typedef float float8 __attribute__((ext_vector_type(8)));
  unsigned item = __builtin_amdgcn_workitem_id_x(), tile = GROUP * 4 + item / 32, lane = item % 32;
  unsigned top = tile / (n / 16) * 16, left = tile % (n / 16) * 16;
  if (item >= 4 * 32)
    return;
  float8 sum = 0;
  for (int k = 0; k < n; k += 16)
    sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(*(const half16 *)&a[(top + lane % 16) * n + k], *(const half16 *)&b[(left + lane % 16) * n + k], sum);
  for (int i = 0; i < 8; i++)
    out[(top + 2 * i + lane / 16) * n + left + lane % 16] = sum[i];
#else
  for (int tile = GROUP * 4; tile < GROUP * 4 + 4; tile++)
    EACH_ITEM(item) {
      int row = tile / (n / 16) * 16 + item / 16, column = tile % (n / 16) * 16 + item % 16;
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += (float)a[row * n + k] * (float)b[column * n + k];
      out[row * n + column] = sum;
    }
#endif
}
#endif

#if !defined(__AMDGCN__) && !defined(__OPENCL_VERSION__)
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// speed GROUPS N OUT_WORDS IN_WORDS runs the kernel that the macro NAME names. It
// reads the input, which is both a and b, and writes the output and then the
// nanoseconds of the best run.
int main(int argc, char **argv) {
  int groups = atoi(argv[1]), n = atoi(argv[2]), outWords = atoi(argv[3]), inWords = atoi(argv[4]);
  void *in = calloc(inWords, 4), *out = calloc(outWords, 4);
  if (fread(in, 4, inWords, stdin) != inWords)
    return 1;
  long long best = 0;
  for (int run = 0; run < 5; run++) {
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (GROUP = 0; GROUP < groups; GROUP++)
      NAME(out, in, in, n);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    long long taken = (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec;
    if (run == 0 || taken < best)
      best = taken;
  }
  fwrite(out, 4, outWords, stdout);
  fwrite(&best, 8, 1, stdout);
}
#endif
