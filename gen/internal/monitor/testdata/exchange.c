// Waves hand numbers to each other through LDS. Every path runs, and every barrier is needed.
#define global __attribute__((address_space(1)))
#define local __attribute__((address_space(3)))
#define shared static local __attribute__((loader_uninitialized))
typedef unsigned uint;

static inline __attribute__((always_inline)) void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}

__attribute__((noinline)) static uint fetch(uint *p, uint i) { return p[i] * 3 + p[i ^ 1]; }

__attribute__((amdgpu_kernel)) void exchange(global uint *data, uint rounds) {
  shared uint a[128];
  uint i = __builtin_amdgcn_workitem_id_x(), x = data[i];
#pragma nounroll
  for (uint round = 0; round < rounds; round++) {
    a[i] = x + round + 1;
    synchronize();
    x = a[127 - i] * 5 + fetch((uint *)a, i ^ 64) + data[128 + i + round];
    x += __builtin_amdgcn_update_dpp(0, x, 0x111, 15, 15, 1) + __builtin_amdgcn_readfirstlane(x);
    synchronize();
  }
  data[i] = x;
}
