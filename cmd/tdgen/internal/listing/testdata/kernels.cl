// Kernels that between them use most instruction formats. They need no device library.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define INDEX (GROUP * 256 + LANE)

#define ARITHMETIC(T)                                                  \
  kernel void arithmetic_##T(global T *out, global const T *in, T k) { \
    T a = in[INDEX], b = in[INDEX + 1], c = in[INDEX + 700];           \
    out[INDEX] = (a * b + c) / (k - a) + (a < b ? -c : c * (T)37);     \
  }

ARITHMETIC(char)
ARITHMETIC(ushort)
ARITHMETIC(short2)
ARITHMETIC(int)
ARITHMETIC(uint4)
ARITHMETIC(long)
ARITHMETIC(half)
ARITHMETIC(half4)
ARITHMETIC(float)
ARITHMETIC(float8)
ARITHMETIC(double)
ARITHMETIC(double2)

kernel void conversions(global double *d, global float *f, global half *h, global long *l, global uchar *c) {
  d[INDEX] = __builtin_sqrt(d[INDEX] * 3.141592653589793) + l[INDEX] + __builtin_floor(d[0]);
  f[INDEX] = __builtin_fmaxf(__builtin_fabsf(f[INDEX]), -f[1]) + c[LANE] * 0.15915494f + __builtin_amdgcn_sinf(h[LANE]);
  h[INDEX] = (half)f[2] * 1.5h + (half)c[3];
  l[INDEX] = (long)d[5] ^ __builtin_popcountl(l[1]) << __builtin_clz(c[0]) ^ 0x123456789abcdef;
}

kernel void reduction(global int *out, global const int *in, local int *shared, int n) {
  int sum = 0;
  for (int i = LANE; i < n; i += 256)
    sum += in[i];
  shared[LANE] = sum;
  for (int step = 128; step; step /= 2) {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    if (LANE < step)
      shared[LANE] += shared[LANE + step];
  }
  if (LANE == 0)
    __atomic_fetch_add(out, shared[0], __ATOMIC_SEQ_CST);
}

kernel void atomics(global int *i, global ulong *l, local uint *shared, global float *f) {
  int expected = LANE;
  __atomic_compare_exchange_n(i + 1, &expected, 7, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  l[1] = __atomic_fetch_max(l + LANE, expected, __ATOMIC_RELAXED);
  i[LANE] = __atomic_exchange_n(shared + LANE, 9, __ATOMIC_RELEASE);
  __atomic_fetch_add(f + LANE, 1.25f, __ATOMIC_RELAXED);
  __builtin_nontemporal_store(__builtin_nontemporal_load(i + 9), i + 3 * LANE);
}

kernel void lanes(global int *p) {
  int v = p[LANE];
  v += __builtin_amdgcn_update_dpp(0, v, 0x111, 0xf, 0xf, true);
  v ^= __builtin_amdgcn_mov_dpp(v, 0x1b, 0xa, 0x5, false);
  v += __builtin_amdgcn_ds_swizzle(v, 0x41f) + __builtin_amdgcn_ds_bpermute(v, LANE);
  v += __builtin_amdgcn_readlane(v, 3) + __builtin_amdgcn_readfirstlane(v) + __builtin_amdgcn_s_getreg(0x1801);
  __builtin_amdgcn_s_sleep(2);
  __builtin_amdgcn_s_sendmsg(1, v);
  p[LANE] = v;
}

__attribute__((noinline)) int callee(generic int *p, int n) { return n < 2 ? *p : callee(p + 1, n - 1) * p[n]; }

kernel void stack(global int *p, int n) {
  int scratch[100];
  for (int i = 0; i < n; i++)
    switch (p[i] % 5) {
    case 0: scratch[p[i + 1]] = i; break;
    case 1: scratch[i] = callee(scratch, i); break;
    case 3: if (p[LANE]) return;
    }
  p[LANE] = scratch[p[LANE]];
}

#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
kernel void matrix(global float4 *c, global float *a) {
  c[LANE] = __builtin_amdgcn_mfma_f32_16x16x4f32(a[LANE], a[LANE + 64], c[LANE], 1, 2, 3);
}
#elif defined(__GFX11__)
kernel void matrix(global float8 *c, global half16 *a) {
  c[LANE] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a[LANE], a[LANE + 32], c[LANE]);
}
#endif
