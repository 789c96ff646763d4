// Kernels whose code writes parts of registers, and uses the implicit ones.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define LANE __builtin_amdgcn_workitem_id_x()
#define INDEX (__builtin_amdgcn_workgroup_id_x() * 256 + LANE)

#define ARITHMETIC(T)                                                  \
  kernel void arithmetic_##T(global T *out, global const T *in, T k) { \
    T a = in[INDEX], b = in[INDEX + 1];                                \
    out[INDEX] = a < b ? a * k + b : a / (k - b);                      \
  }

ARITHMETIC(uchar4)
ARITHMETIC(short)
ARITHMETIC(long)
ARITHMETIC(half2)
ARITHMETIC(float)
ARITHMETIC(double)

kernel void halves(global short2 *out, global const char *in, local const ushort *table) {
  out[INDEX] = (short2)(in[INDEX], in[3 * INDEX]) + (short2)(table[LANE], table[2 * LANE]);
}

kernel void grid(global uint *out) {
  out[__builtin_amdgcn_workitem_id_y() + __builtin_amdgcn_workitem_id_z()] =
      __builtin_amdgcn_workgroup_id_y() * __builtin_amdgcn_workgroup_id_z() + __builtin_amdgcn_workgroup_size_x();
}

kernel void reduction(global int *out, global const int *in, local int *sums, int n) {
  int sum = 0;
  for (int i = LANE; i < n; i += 256)
    sum += in[i];
  __atomic_fetch_add(sums + LANE % 4, sum, __ATOMIC_SEQ_CST);
  __builtin_amdgcn_s_barrier();
  if (LANE == 0)
    out[1] = __atomic_fetch_max(out, sums[1], __ATOMIC_SEQ_CST);
}

kernel void lanes(global int *p, uint bit) {
  int v = p[LANE];
  v += __builtin_amdgcn_update_dpp(7, v, 0x111, 0xa, 0xf, false);
  v += __builtin_amdgcn_ds_bpermute(v, LANE) + __builtin_amdgcn_readlane(v, 3);
  p[LANE] = v | 1 << bit;
}

kernel void stack(global int *p, int n) {
  int scratch[100];
  for (int i = 0; i < n; i++)
    scratch[p[i]] = i;
  p[LANE] = scratch[p[LANE]];
}
