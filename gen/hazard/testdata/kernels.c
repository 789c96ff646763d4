// Code that makes clang place every kind of wait and no-op that it can.
// Without SYNCHRONIZED it has no fence, so that each of them is for a dependence.
#define kernel __attribute__((amdgpu_kernel))
#define global __attribute__((address_space(1)))
#define local __attribute__((address_space(3)))
#define constant __attribute__((address_space(4)))
#define shared static local __attribute__((loader_uninitialized))
#define vector(n) __attribute__((ext_vector_type(n)))
#define LANE __builtin_amdgcn_workitem_id_x()
#define CDNA2_UP (__gfx90a__ || __gfx942__ || __gfx950__)
typedef unsigned uint;
typedef unsigned long ulong;
typedef float vector(4) float4;
typedef float vector(8) float8;
typedef float vector(16) float16;
typedef double vector(4) double4;
typedef _Float16 vector(2) half2;
typedef _Float16 vector(4) half4;
typedef _Float16 vector(8) half8;
typedef _Float16 vector(16) half16;
typedef short vector(2) short2;

kernel void loads(global const float *restrict a, global const float4 *restrict b, global float4 *restrict out, int n) {
  float4 sum = 0;
#pragma unroll 4
  for (int i = LANE; i < n; i += 64)
    sum += a[i] * b[i * 3] + a[i + n];
  out[LANE] = sum;
  out[LANE + 64] = sum * sum;
}

kernel void chase(global const uint *next, constant uint *table, global uint *out, uint n) {
  uint at = LANE, uniform = n;
  for (uint i = 0; i < n; i++) {
    uniform = table[uniform] + table[i];
    at = at & 1 ? next[at] : next[at + uniform] + next[i];
    if (at == 7)
      break;
  }
  out[LANE] = at + uniform;
}

kernel void through_lds(global const uint *in, global uint *out, uint n) {
  shared uint a[512];
  for (uint i = 0; i < 8; i++)
    a[LANE * 8 + i] = in[LANE + i * n];
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < 6; i++)
    sum = sum * 3 + a[LANE * 8 + (n >> i & 7)];
  out[LANE] = sum;
}

kernel void halves(global const short *in, global short2 *out, global const _Float16 *h, global _Float16 *hs, int n) {
  out[LANE] = (short2){in[LANE], in[LANE + n]} + out[LANE + 64];
  hs[LANE] = h[LANE] * h[LANE + n] / h[LANE + 2 * n];
}

kernel void arithmetic(global float *f, global double *d, global ulong *u, uint n) {
  float x = f[LANE], y = f[LANE + n];
  f[LANE] = x / y + __builtin_sqrtf(x) * __builtin_amdgcn_sinf(y) + __builtin_amdgcn_rcpf(x + 1);
  d[LANE] = d[LANE + n] / __builtin_sqrt(d[LANE]);
  u[LANE] = u[LANE] / n + (u[LANE + n] > 9 ? LANE : n);
}

kernel void lanes(global int *p, global int *q, int n) {
  int x = p[LANE] + n;
#if __GFX8__ || __GFX9__ || __GFX10__ || __GFX11__ || __GFX12__
  x += __builtin_amdgcn_update_dpp(0, x, 0x111, 15, 15, 1);
  x += __builtin_amdgcn_update_dpp(0, x, 0x112, 15, 15, 1);
  x ^= __builtin_amdgcn_ds_bpermute(LANE * 8, x);
#endif
  int first = __builtin_amdgcn_readfirstlane(x);
  x += __builtin_amdgcn_readlane(x * 3, first & 31) + __builtin_amdgcn_ds_swizzle(x, 0x1f);
  if (x > 3) {
#if __GFX10__ || __GFX11__ || __GFX12__
    x = __builtin_amdgcn_permlane16(x, x, n, n, 0, 0);
#endif
#if __gfx950__
    x = __builtin_amdgcn_permlane32_swap(x + 1, x * 5, 0, 0)[0];
#endif
    q[__builtin_amdgcn_readfirstlane(x) * 1024L + LANE] = x;
  }
}

kernel void indexed(global float16 *p, global uint *out, uint n) {
  float16 v = p[LANE];
  v[n & 15] += v[out[LANE] & 15];
  p[LANE] = v;
  uint stack[80];
  for (uint i = 0; i < 80; i++)
    stack[i] = out[i] + LANE;
  out[LANE] = stack[LANE] + stack[n];
}

kernel void modes(global uint *out, uint n) {
  __builtin_amdgcn_s_setreg(1 | 3 << 11, 5);
  out[LANE] = __builtin_amdgcn_s_getreg(1 | 31 << 11);
}

kernel void products(global float16 *c, global half8 *a, global double4 *d, int n) {
  float16 wide = c[LANE];
  float4 narrow = wide.lo.lo;
  half8 x = a[LANE];
  for (int i = 0; i < n; i++) {
#if __gfx908__ || CDNA2_UP || __gfx1030__ || __GFX11__
    narrow.x = __builtin_amdgcn_fdot2(x.lo.lo, x.hi.hi, narrow.x, 0) * 3;
#endif
#if __gfx908__ || CDNA2_UP
    wide = __builtin_amdgcn_mfma_f32_32x32x8f16(x.lo, x.hi, wide, 0, 0, 0);
    narrow = __builtin_amdgcn_mfma_f32_16x16x4f32(wide.x, narrow.y + 1, narrow, 0, 0, 0);
    narrow = __builtin_amdgcn_mfma_f32_4x4x1f32(narrow.x, 2, narrow, 0, 0, 0);
    narrow = __builtin_amdgcn_mfma_f32_4x4x1f32(3, 2, narrow, 0, 0, 0);
    narrow = __builtin_amdgcn_mfma_f32_16x16x16f16(x.hi, x.lo, narrow, 0, 0, 0);
#endif
#if CDNA2_UP
    d[LANE + i] = __builtin_amdgcn_mfma_f64_16x16x4f64(narrow.x, __builtin_amdgcn_mfma_f64_4x4x4f64(i, n, 1, 0, 0, 0), d[i], 0, 0, 0);
#endif
    half16 both = __builtin_shufflevector(x, x, 0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0);
#if __gfx1100__ && WAVE == 32
    wide.lo = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(both, both, wide.lo);
    wide.hi = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32((half16)wide.lo, both, wide.hi);
#elif __gfx1201__ && WAVE == 32
    wide.lo = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, x, wide.lo);
    wide.hi = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12((half8)wide.lo.lo, x, wide.hi);
#elif __gfx1250__
    wide.lo = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, both, 0, both, 0, wide.lo, 0, 0);
    wide.hi = __builtin_amdgcn_wmma_f32_16x16x32_f16(0, (half16)wide.lo, 0, both, 0, wide.hi, 0, 0);
#endif
    x += (_Float16)(narrow.z + wide.hi.hi.w);
  }
  c[LANE] = wide + narrow.w;
}

#if __gfx942__ || __gfx950__
kernel void copy(global uint *in, global uint *out) {
  shared uint a[64];
  __builtin_amdgcn_global_load_lds(in + LANE, a, 4, 0, 0);
  __builtin_amdgcn_s_waitcnt(0xf70); // vmcnt(0), which clang 22 leaves out
  out[LANE] = a[LANE ^ 1];
}
#endif

#if !__GFX6__
__attribute__((noinline)) static uint fetch(uint *p, uint i) { return p[i] + p[i * i]; }
__attribute__((noinline)) static uint last(global uint *p, uint i) { return p[i]; }

kernel void calls(global uint *p, uint n) { p[LANE] = fetch((uint *)p, LANE) + last(p, p[n]); }
#endif

#if SYNCHRONIZED
static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void reduce(global uint *in, global uint *total, global volatile ulong *clock) {
  shared uint partial[256];
  partial[LANE] = in[LANE];
  for (uint step = 128; step > 0; step /= 2) {
    synchronize();
    if (LANE < step)
      partial[LANE] += partial[LANE + step];
  }
  in[LANE] = __atomic_fetch_add(total, partial[0], __ATOMIC_SEQ_CST) + __atomic_fetch_max(&partial[1], LANE, __ATOMIC_RELAXED);
  *clock = __builtin_readcyclecounter() + *clock;
}
#endif
