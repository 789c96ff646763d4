// Kernels whose arguments have parts and types.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

struct View { float *data; short stride; };
struct Problem { char scale; View in; float *out; double bias; int count; };

__global__ void scale(Problem p) {
  int i = __builtin_amdgcn_workitem_id_x();
  if (i < p.count)
    p.out[i] = p.in.data[i * p.in.stride] * p.scale + p.bias;
}

struct Only { int *pointer; };
__global__ void wrapped(Only only) { *only.pointer = 5; }

namespace rows {
template <class T> __global__ void add(const T **rows, T *sums, T bias) {
  int i = __builtin_amdgcn_workitem_id_x();
  sums[i] = rows[i][0] + rows[i][1] + bias;
}
template __global__ void add<float>(const float **, float *, float);
template __global__ void add<int>(const int **, int *, int);
}

__device__ static inline __attribute__((always_inline)) int at(const int *p, int i) {
  return p[i]; // the fault
}
__device__ __attribute__((noinline)) int pick(const int *p, int i) {
  return at(p, i) + 1; // the inlined call
}
__global__ void outer(int *p, int i) {
  *p = pick(p, i); // the call
}
