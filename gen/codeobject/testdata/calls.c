// Everything that needs a relocation: calls, recursion, and variables of each kind.
int table[4] = {1, 2, 3, 4};
int *pointer = &table[1];
int zeros[10];
__attribute__((visibility("default"))) int exported = 7;
static const char s[] = "a\n\377\"";

__attribute__((noinline)) static int down(int x) {
  volatile int frame[10];
  frame[x & 7] = x;
  return x ? down(x - 1) * frame[1] + *pointer + s[x] + zeros[x] : exported;
}

__attribute__((amdgpu_kernel)) void first(int *out, char n, double y) {
  for (int i = 0; i < n; i++)
    out[__builtin_amdgcn_workgroup_id_y() + i] = down(n + i) + y;
}

__attribute__((amdgpu_kernel)) void second(int *out) { *out = __builtin_amdgcn_workitem_id_z(); }
