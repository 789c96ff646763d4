// Kernels with overloads, templates and inlined calls.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
typedef float real;

__device__ static inline __attribute__((always_inline)) real square(const real *x, int i) { return x[i] * x[i]; }
__device__ __attribute__((noinline)) real norm(const real *x) { return square(x, 0) + square(x, 1); }

namespace ns {
template <class T> __global__ void scale(T *x, T by) { *x *= by; }
template __global__ void scale<float>(float *, float);
template __global__ void scale<int>(int *, int);
__global__ void length(const real *x, real *out) { *out = norm(x); }
}
extern "C" __global__ void plain(real *x, unsigned short n) { *x = n; }
