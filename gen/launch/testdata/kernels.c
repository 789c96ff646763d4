// Kernels that between them need all that a dispatch sets up. They use builtins, so no library is linked.
#define kernel __attribute__((amdgpu_kernel))
#define global __attribute__((address_space(1)))
#define local __attribute__((address_space(3)))
#define shared static local __attribute__((loader_uninitialized))
typedef unsigned uint;
typedef unsigned long ulong;

#define LOCAL(axis) __builtin_amdgcn_workitem_id_##axis()
#define GROUP(axis) __builtin_amdgcn_workgroup_id_##axis()
#define BLOCK(axis) __builtin_amdgcn_workgroup_size_##axis()
#define GLOBAL(axis) (GROUP(axis) * BLOCK(axis) + LOCAL(axis))
#define WIDTH(axis) __builtin_amdgcn_grid_size_##axis()

static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Each work-item adds its six coordinates, as hexadecimal digits, to its own element.
kernel void places(char bias, global uint *out, short scale) {
  out[(GLOBAL(z) * WIDTH(y) + GLOBAL(y)) * WIDTH(x) + GLOBAL(x)] +=
      (GROUP(z) << 20 | GROUP(y) << 16 | GROUP(x) << 12 | LOCAL(z) << 8 | LOCAL(y) << 4 | LOCAL(x)) * scale + bias;
}

// Sums each workgroup's numbers in a tree, and all of them atomically.
kernel void reduce(global const uint *in, local uint *partial, global uint *sums, global ulong *total) {
  uint i = LOCAL(x);
  partial[i] = in[GLOBAL(x)];
  for (uint step = 1; step < BLOCK(x); step *= 2) {
    synchronize();
    if ((i & (2 * step - 1)) == 0 && i + step < BLOCK(x))
      partial[i] += partial[i + step];
  }
  if (i == 0) {
    sums[GROUP(x)] = partial[0];
    __atomic_fetch_add(total, partial[0], __ATOMIC_RELAXED);
  }
}

// Counts the low four bits in LDS and then in memory, and multiplies the numbers by compare-and-swap.
kernel void histogram(global const uint *in, global uint *counts, global uint *product) {
  shared uint mine[16];
  uint i = LOCAL(x), n = in[GLOBAL(x)];
  if (i < 16)
    mine[i] = 0;
  synchronize();
  __atomic_fetch_add(&mine[n & 15], 1, __ATOMIC_RELAXED);
  synchronize();
  if (i < 16)
    __atomic_fetch_add(&counts[i], mine[i], __ATOMIC_RELAXED);
  for (uint seen = 0; !__atomic_compare_exchange_n(product, &seen, seen * (n | 1), 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
    ;
}

uint calls;
const uint primes[4] = {2, 3, 5, 7};

// The pointer may lead to scratch, to LDS or to global memory. The recursion needs a dynamic stack.
__attribute__((noinline)) static uint descend(uint *from, uint depth) {
  uint here[4] = {*from, *from + 1, *from + 2, *from + 3};
  return depth == 0 ? *from : descend(&here[depth & 3], depth - 1) * primes[depth & 3] + *from;
}

kernel void generic_pointers(global uint *data, uint depth) {
  shared uint copy[128];
  uint i = GLOBAL(x), own = data[i];
  copy[LOCAL(x)] = own;
  uint *from = i & 1 ? (uint *)&own : i & 2 ? (uint *)&copy[LOCAL(x)] : (uint *)&data[i];
  data[i] = descend(from, depth + (i & 3));
  __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
}

// The work-items with the highest numbers go first, and the others spin until their turn.
kernel void backwards(global uint *turn, global uint *order) {
  if (LOCAL(x) & 63)
    return;
  uint mine = (WIDTH(x) - 1 - GLOBAL(x)) / 64;
  while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != mine)
    ;
  order[mine] = GLOBAL(x);
  __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
}
