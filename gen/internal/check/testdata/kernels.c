// Each kernel is right as it stands, and has one mistake if wrong is not zero.
// They run as 3 workgroups of 128 work-items, on buffers of 1,024 words.

#define KERNEL(name) __attribute__((amdgpu_kernel, visibility("default"))) void name(GLOBAL int *out, GLOBAL int *more, int wrong)
#define GLOBAL __attribute__((address_space(1)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define GROUP ((int)__builtin_amdgcn_workgroup_id_x())
#define ITEM ((int)__builtin_amdgcn_workitem_id_x())
#define ID (GROUP * 128 + ITEM)
#define BARRIER                                            \
  do {                                                     \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
  } while (0)
#define BARRIER_IF_RIGHT if (!wrong) BARRIER
#define DEVICE __MEMORY_SCOPE_DEVICE
#define WORKGROUP __MEMORY_SCOPE_WRKGRP

// The first wave loads before the second has stored.
KERNEL(race_store_then_load) {
  SHARED int s[128];
  s[ITEM] = 0;
  BARRIER;
  s[ITEM] = ID + 1;
  BARRIER_IF_RIGHT;
  out[ID] = s[127 - ITEM];
}

KERNEL(race_load_then_store) {
  SHARED int s[128];
  s[ITEM] = ID;
  BARRIER;
  out[ID] = s[127 - ITEM];
  BARRIER_IF_RIGHT;
  s[ITEM] = -1;
  BARRIER;
  more[ID] = s[ITEM];
}

KERNEL(race_within_workgroup_in_global_memory) {
  out[ID] = ID + 1;
  BARRIER_IF_RIGHT;
  more[ID] = out[ID ^ 64];
}

KERNEL(race_with_later_workgroup) { out[ID] = 1 + out[wrong ? ID + 128 : ID]; }

KERNEL(race_with_earlier_workgroup) { out[ID + 128] = 1 + out[wrong ? ID : ID + 128]; }

// Neighbouring bytes are no race.
KERNEL(race_on_bytes) { ((GLOBAL char *)out)[ITEM % 64 * 6 + (wrong ? 0 : GROUP * 2) + ITEM / 64] = GROUP + 1; }

KERNEL(race_unless_all_store_the_same) {
  SHARED int table[32];
  table[ITEM % 32] = ITEM % 32 + 1;
  more[0] = wrong ? GROUP : 7;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "wavefront");
  out[ID] = table[31 - ITEM % 32];
}

KERNEL(race_before_atomics) {
  SHARED int bins[8];
  if (ITEM < 8)
    bins[ITEM] = 0;
  BARRIER;
  if (ITEM < 8)
    bins[ITEM] = 1;
  BARRIER_IF_RIGHT;
  __scoped_atomic_fetch_add(&bins[ID % 8], 1, __ATOMIC_RELAXED, WORKGROUP);
  BARRIER;
  if (ITEM < 8)
    __scoped_atomic_fetch_add(&out[ITEM], bins[ITEM], __ATOMIC_RELAXED, DEVICE);
}

KERNEL(race_after_atomics) {
  SHARED int sum;
  if (ITEM == 0)
    sum = 0;
  BARRIER;
  __scoped_atomic_fetch_add(&sum, ID, __ATOMIC_RELAXED, WORKGROUP);
  BARRIER_IF_RIGHT;
  out[ID] = sum;
}

// The workgroup that arrives last adds up what all have stored.
KERNEL(race_unless_last_to_arrive) {
  SHARED int isLast;
  out[ID] = ID + 1;
  BARRIER;
  if (ITEM == 0)
    isLast = wrong ? GROUP == 2 : __scoped_atomic_fetch_add(more, 1, __ATOMIC_ACQ_REL, DEVICE) == 2;
  BARRIER;
  if (isLast)
    more[1 + ITEM] = out[ITEM] + out[128 + ITEM] + out[256 + ITEM];
}

KERNEL(race_unless_locked) {
  if (ITEM % 64 != 0)
    return;
  while (!wrong && __scoped_atomic_exchange_n(more, 1, __ATOMIC_ACQUIRE, DEVICE) != 0) {
  }
  out[0] += ID + 1;
  if (!wrong)
    __scoped_atomic_store_n(more, 0, __ATOMIC_RELEASE, DEVICE);
}

// Each workgroup waits for the next, and reads what that and the one after it have stored.
KERNEL(race_unless_flagged) {
  if (ITEM != 0)
    return;
  while (!wrong && GROUP < 2 && !__scoped_atomic_load_n(&more[GROUP + 1], __ATOMIC_ACQUIRE, DEVICE))
    __builtin_amdgcn_s_sleep(1);
  out[GROUP] = 1 + out[GROUP + 1] + out[GROUP + 2];
  __scoped_atomic_store_n(&more[GROUP], 1, __ATOMIC_RELEASE, DEVICE);
}

KERNEL(race_unless_flagged_in_lds) {
  SHARED int flag, message;
  if (ITEM == 0)
    flag = message = 0;
  BARRIER;
  if (ITEM == 64 * (GROUP % 2)) {
    message = ID + 1;
    __scoped_atomic_store_n(&flag, 1, __ATOMIC_RELEASE, WORKGROUP);
  } else if (ITEM % 64 == 0) {
    while (!wrong && !__scoped_atomic_load_n(&flag, __ATOMIC_ACQUIRE, WORKGROUP))
      __builtin_amdgcn_s_sleep(1);
    out[GROUP] = message;
  }
}

// Within a workgroup these compile to plain loads and stores.
KERNEL(race_unless_flagged_without_sleeping) {
  SHARED int flag, message;
  if (ITEM == 0)
    flag = message = 0;
  BARRIER;
  if (ITEM == 64 * (GROUP % 2)) {
    message = more[8 + GROUP] = ID + 1;
    __scoped_atomic_store_n((int *)&flag, 1, __ATOMIC_RELEASE, WORKGROUP);
    __scoped_atomic_store_n(&more[GROUP], 1, __ATOMIC_RELEASE, WORKGROUP);
  } else if (ITEM % 64 == 0) {
    if (!wrong)
      while (!__scoped_atomic_load_n((int *)&flag, __ATOMIC_ACQUIRE, WORKGROUP)) {
      }
    out[GROUP] = message;
    while (!__scoped_atomic_load_n(&more[GROUP], __ATOMIC_ACQUIRE, WORKGROUP)) {
    }
    out[8 + GROUP] = more[8 + GROUP];
  }
}

// What the atomics return says nothing of the other waves.
KERNEL(race_after_ranking) {
  SHARED int bins[8];
  if (ITEM < 8)
    bins[ITEM] = 0;
  BARRIER;
  more[ID] = __scoped_atomic_fetch_add(&bins[ID % 8], 1, __ATOMIC_RELAXED, WORKGROUP);
  BARRIER_IF_RIGHT;
  if (ITEM / 8 == 8 * (GROUP % 2))
    out[ID] = bins[ITEM % 8];
}

KERNEL(race_through_volatile_pointer) {
  SHARED int s[128];
  volatile int *p = (int *)s;
  p[ITEM] = 0;
  BARRIER;
  p[ITEM] = ID + 1;
  BARRIER_IF_RIGHT;
  out[ID] = p[127 - ITEM];
}

// Compilers make a loop of compare-and-swap out of this.
KERNEL(race_unless_atomic) {
  if (wrong)
    out[0] += ID;
  else
    __scoped_atomic_fetch_nand(out, ID, __ATOMIC_RELAXED, DEVICE);
}

KERNEL(undefined_lds) {
  SHARED int s[128];
  if (!wrong || ITEM != 77)
    s[ITEM] = ID;
  BARRIER;
  out[ID] = s[127 - ITEM];
}

KERNEL(undefined_sum_in_lds) {
  SHARED int sum;
  if (!wrong && ITEM == 0)
    sum = 0;
  BARRIER;
  __scoped_atomic_fetch_add(&sum, ID, __ATOMIC_RELAXED, WORKGROUP);
  BARRIER;
  out[ID] = sum;
}

KERNEL(undefined_scratch) {
  volatile int own[16];
  for (int i = 0; i < 16 - wrong; i++)
    own[i] = i;
  out[ID] = 3 * own[ITEM % 16];
}

KERNEL(undefined_branch) {
  SHARED int s[2];
  if (ITEM == 0)
    s[0] = 1;
  BARRIER;
  if (s[wrong] == 12345)
    out[ID] = 1;
}

KERNEL(undefined_address) {
  SHARED int s[2];
  if (ITEM == 0)
    s[0] = 1;
  BARRIER;
  out[ID] = more[s[wrong] & 7];
}

KERNEL(undefined_unless_masked) {
  SHARED union { unsigned word; char bytes[4]; } s[128];
  s[ITEM].bytes[1] = ID;
  BARRIER;
  unsigned word = *(volatile __attribute__((address_space(3))) unsigned *)&s[127 - ITEM].word;
  out[ID] = (word >> 8 & (wrong ? 0x1ff : 0xff)) + (word & more[0]);
}

KERNEL(undefined_unless_not_chosen) {
  SHARED float s[128];
  if (ITEM < 100)
    s[ITEM] = ID;
  BARRIER;
  float doubled = 2 * *(volatile __attribute__((address_space(3))) float *)&s[ITEM];
  out[ID] = ITEM < 100 + wrong ? doubled : 0;
}

// A structure's padding is copied along with it.
KERNEL(undefined_unless_padding) {
  struct padded { char a; int b; } own[4];
  for (int i = 0; i < 4 - wrong; i++)
    own[i].a = i, own[i].b = ID;
  ((GLOBAL struct padded *)out)[ID] = own[(ITEM + more[0]) % 4];
}

// Here the compiler copies the padding with instructions of its own.
struct gappy { char a; double b; short c; _Bool d; };

__attribute__((noinline)) static struct gappy gappyOf(int n) {
  struct gappy g;
  g.a = n, g.b = n, g.c = -n, g.d = n & 1;
  return g;
}

KERNEL(undefined_unless_padding_in_lds) {
  SHARED struct gappy s[128];
  if (!wrong || ITEM != 120)
    s[ITEM] = gappyOf(ID);
  BARRIER;
  struct gappy g = s[127 - ITEM];
  if (ITEM < 16)
    ((GLOBAL struct gappy *)out)[GROUP * 16 + ITEM] = g;
  more[ID] = g.a + g.b + g.c + g.d;
}

// A structure of eight bytes has no word of padding.
KERNEL(undefined_field) {
  SHARED struct pair { int a, b; } s[128];
  s[ITEM].a = ID;
  if (!wrong)
    s[ITEM].b = 1;
  BARRIER;
  ((GLOBAL struct pair *)out)[ID] = s[127 - ITEM];
}

// The sum is a loop of compare-and-swap on the whole word.
KERNEL(undefined_sum_of_half_a_word) {
  SHARED short sums[2] __attribute__((aligned(4)));
  if (ITEM == 0)
    sums[wrong] = 0;
  BARRIER;
  __scoped_atomic_fetch_add(&sums[0], 1, __ATOMIC_RELAXED, WORKGROUP);
  BARRIER;
  out[ID] = sums[0];
}

static const int constants[4] = {1, 2, 3, 4};

KERNEL(readonly_constants) {
  int *volatile place = wrong ? (int *)&constants[1] : (int *)&out[ID];
  *place = constants[ITEM % 2 * 2];
}
